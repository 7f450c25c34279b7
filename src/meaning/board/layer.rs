//! Reading a layer: a second grid, of numbers or of labels.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Board;
use super::header::parts_words;
use super::reader::Reader;
use super::rows::character;
use super::slips::disguise;
use super::words::{InputWord, Splitter};
use crate::base::bits::{Numbers, accelerated};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Place;
use crate::language::rules::{Layout, ReadField};

/// A layer so far. Labels get their numbers at the end, once the greatest number is known.
struct LayerReader<'a> {
    numbers: &'a mut Numbers,
    greatest: Option<i64>,
    /// Each label's place in the order of first appearance.
    labels: FxHashMap<Vec<u8>, u32>,
    labelled: Vec<(Place, u32)>,
}

impl LayerReader<'_> {
    /// False for a number that a field cannot hold, and for a word that would be a label only by accident.
    #[inline(always)]
    fn put(&mut self, place: Place, word: InputWord) -> bool {
        match word.plain_number() {
            Some(number) => self.put_number(place, number),
            None => self.put_other(place, word.text),
        }
    }

    #[inline(always)]
    fn put_number(&mut self, place: Place, number: i64) -> bool {
        self.numbers.set(place, number);
        self.greatest = self.greatest.max(Some(number));
        number != i64::MIN
    }

    fn put_other(&mut self, place: Place, text: &[u8]) -> bool {
        let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) {
            return String::from_utf8_lossy(text).parse().is_ok_and(|number| self.put_number(place, number));
        }
        if text != b"-" {
            let (known, next) = (self.labels.get(text).copied(), self.labels.len() as u32);
            if known.is_none() && disguise(&String::from_utf8_lossy(text)).is_some() {
                return false;
            }
            self.labelled.push((place, known.unwrap_or_else(|| *self.labels.entry(text.to_vec()).or_insert(next))));
        }
        true
    }
}

impl Reader<'_> {
    pub(super) fn layer(&mut self, board: &mut Board, field: ReadField, layout: Layout) -> Result<()> {
        let (name, shape) = (self.puzzle.format.field_name(field), board.shape);
        let numbers = board.fields.numbers_mut(field);
        let mut layer = LayerReader { numbers, greatest: None, labels: FxHashMap::default(), labelled: Vec::new() };
        let mut splitter = Splitter::new(|byte| byte.is_ascii() && parts_words(byte.into()));
        let mut by_characters = layout == Layout::Chars;
        for row in 1..=shape.rows {
            if !self.find_word()? {
                return Err(self.cut_off_layer(name, row - 1, shape.rows));
            }
            let rest = self.rest_of_line(name)?;
            let line = with_plain_spaces(&self.lines.line()[rest.clone()]);
            let (mut places, mut found) = (shape.row(row).map(Place::from_index), 0);
            by_characters |= row == 1 && shape.cols > 1 && splitter.count(&line) == 1;
            let refused = accelerated(
                #[inline(always)]
                || {
                    splitter.find(
                        &line,
                        #[inline(always)]
                        |word| {
                            let mut put = |word| {
                                found += 1;
                                places.next().is_none_or(|place| layer.put(place, word))
                            };
                            !if by_characters {
                                characters(word.text).all(|one| put(InputWord::of(one)))
                            } else {
                                put(word)
                            }
                        },
                    )
                },
            );
            if let Some(Range { start, end }) = refused {
                let word = rest.start + start..rest.start + end;
                if let Some(hint) = disguise(&String::from_utf8_lossy(&line[start..end])) {
                    let error = Diagnostic::error(format!("expected a number, a label or `-` for `{name}`"));
                    return Err(self.lines.point(error.hint(hint), word, "none of them"));
                }
                self.field_number_at(word, name)?;
            }
            if found != shape.cols {
                let cells = if found == 1 { "cell" } else { "cells" };
                let error = Diagnostic::error(format!("row {row} of `{name}` has {found} {cells}, not {}", shape.cols));
                let error = error.hint("a layer has the size of the grid; write `-` where a cell has nothing");
                return Err(self.lines.point(error, rest, "this row"));
            }
        }
        let greatest = layer.greatest.unwrap_or(0);
        if greatest.checked_add(layer.labels.len() as i64).is_none() {
            let error = Diagnostic::error(format!("the labels of `{name}` cannot be numbered"));
            let error = error.hint("they are numbered from one above the layer's greatest number, in 64 bits");
            return Err(self.lines.point(error, 0..self.lines.line().len(), "the layer ends here"));
        }
        layer.labelled.iter().for_each(|&(place, label)| layer.numbers.set(place, greatest + 1 + i64::from(label)));
        Ok(())
    }

    fn cut_off_layer(&self, name: &str, read: usize, rows: usize) -> Error {
        let error = Diagnostic::error(format!("the input ends after {read} of the {rows} rows of `{name}`"));
        self.at_end(error.hint(match read == 0 && (self.is_bare || self.puzzle.format.written_size().is_none()) {
            true => "a grid with no size runs to a blank line, so put one between the grid and its layer",
            false => "a layer has the size of the grid; is the file cut off?",
        }))
    }
}

/// The bytes of each character.
fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at;
        at += character(text, at)?.1;
        Some(&text[start..at])
    })
}

/// A line in which each byte of a separator is an ASCII one.
fn with_plain_spaces(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() {
        return line.into();
    }
    let is_space = |one| character(one, 0).is_some_and(|(letter, _)| parts_words(letter));
    characters(line).flat_map(|one| if is_space(one) { &b"    "[..one.len()] } else { one }).copied().collect()
}
