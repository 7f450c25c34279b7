//! Reading the clues that stand outside a grid.

use std::ops::Range;

use super::Board;
use super::header::{parts_words, words};
use super::reader::Reader;
use super::rows::skip;
use crate::base::error::{Diagnostic, Result};
use crate::base::limits::MAX_LIST_ITEMS;
use crate::language::rules::{FieldSort, ReadField, Side, Value, letter_value};

/// What one side holds of one field.
pub struct SideValues {
    field: ReadField,
    pub side: Side,
    pub values: Vec<Option<Value>>,
}

impl Reader<'_> {
    /// Reads one side. If its length is not known, a side of lists runs to a blank line.
    pub(super) fn side(&mut self, field: ReadField, side: Side, length: Option<usize>) -> Result<()> {
        let name = self.puzzle.format.field_name(field);
        let mut values = Vec::new();
        match (field.sort, length) {
            (FieldSort::List, Some(length)) => {
                for _ in 0..length {
                    values.push(self.side_list(name)?);
                }
            }
            (FieldSort::List, None) => loop {
                values.push(self.side_list(name)?);
                if !self.lines.advance()? || skip(self.lines.line(), 0, parts_words) == self.lines.line().len() {
                    self.take_line();
                    break;
                }
                self.taken = 0;
            },
            (FieldSort::Number | FieldSort::Heading, _) => {
                let label = format!("`{name}` at the {}", side.name());
                for word in self.words_of_line(name, length, &label)? {
                    values.push(self.side_word(field, word)?);
                }
            }
        }
        self.sides.push(SideValues { field, side, values });
        Ok(())
    }

    /// The words of the next line, of which there must be `length`. Single characters may run together.
    fn words_of_line(&mut self, name: &str, length: Option<usize>, what: &str) -> Result<Vec<Range<usize>>> {
        let bytes = self.rest_of_line(name)?;
        let line = self.lines.line();
        let mut all = words(line, bytes.clone(), parts_words);
        let found: Vec<_> = all.by_ref().take(MAX_LIST_ITEMS).collect();
        if let Some(extra) = all.next() {
            self.check_list_length(found.len(), extra)?;
        }
        match (length, &found[..]) {
            (Some(length), [only]) if length > 1 && only.len() == length && line[only.clone()].is_ascii() => {
                Ok(only.clone().map(|at| at..at + 1).collect())
            }
            (Some(length), _) if length != found.len() => {
                let error = Diagnostic::error(format!("expected {length} words for {what}, but found {}", found.len()));
                let hint = self.header_hint("write a word for each place, and `-` where there is none");
                Err(self.lines.point(error.hint(hint), bytes, "on this line"))
            }
            _ => Ok(found),
        }
    }

    fn side_word(&self, field: ReadField, word: Range<usize>) -> Result<Option<Value>> {
        let name = self.puzzle.format.field_name(field);
        Ok(match (&self.lines.line()[word.clone()], field.sort) {
            (text, FieldSort::Heading) if text != b"-" || self.spellings.find(text).is_some() => {
                Some(self.heading_at(word, name)?)
            }
            (b"-", _) => None,
            (text, _) if let Some(number) = letter_value(text) => Some(Value::Int(number)),
            (text, _) if !text.iter().any(u8::is_ascii_digit) => {
                let error = Diagnostic::error(format!("expected a number or a letter for `{name}`"));
                return Err(self.lines.point(error.hint("write `-` where there is none"), word, "neither"));
            }
            _ => Some(Value::Int(self.field_number_at(word, name)?)),
        })
    }

    fn side_list(&mut self, name: &str) -> Result<Option<Value>> {
        if !self.find_word()? {
            let error = Diagnostic::error(format!("the input ends before `{name}`"));
            return Err(self.at_end(error.hint("each place has a line; write `0` for an empty list, not a blank line")));
        }
        let bytes = self.rest_of_line(name)?;
        let line = self.lines.line();
        if words(line, bytes.clone(), parts_words).map(|word| &line[word]).eq([b"-"]) {
            return Ok(None);
        }
        let mut items = self.integers_at(bytes, name)?;
        self.side_items += items.len().max(1);
        items.retain(|item| *item != Value::Int(0));
        Ok(Some(Value::list(items)))
    }

    /// Puts the sides that have been read on the rim of their board.
    pub(super) fn place_sides(&mut self, board: &mut Board) -> Result<()> {
        self.side_items = 0;
        for SideValues { field, side, values } in std::mem::take(&mut self.sides) {
            let places = side.places(board.shape);
            if places.len() != values.len() {
                let (name, lines) = (self.puzzle.format.field_name(field), ["rows", "columns"][side.axis()]);
                let (given, wanted) = (values.len(), places.len());
                let error = Diagnostic::error(format!(
                    "`{name}` is given for {given} places at the {}, but the board has {wanted} {lines}",
                    side.name()
                ));
                let error = error.hint("give one for each place, and `-` where there is none");
                return Err(board
                    .point_at(self.puzzle, board.shape.place(1, 1), error, "the board starts here")
                    .into());
            }
            for (place, value) in places.zip(values) {
                value.into_iter().for_each(|value| board.fields.set(field, place, value));
            }
        }
        Ok(())
    }
}
