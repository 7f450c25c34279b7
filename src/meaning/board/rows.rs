//! From a line of text to a row of symbols.
//!
//! Spaces, tabs, commas and semicolons separate cells unless they are symbols. A row of ASCII
//! symbols is translated in bulk, and other rows of single characters, or of short words, by a table.
//! Long words, patterns of several characters, and every mistake, go cell by cell.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::PatternTexts;
use super::characters::Characters;
use super::squeeze::Squeezer;
use super::words::WordTable;
use crate::base::bits::Translation;
use crate::language::rules::{Cases, Glyphs, Layout, Legend, Puzzle, RIM, TileId};

/// Why a line is not a row.
pub enum RowFlaw {
    /// These bytes are no symbol.
    Unknown(Range<usize>),
    /// The row has this many cells; these bytes are its surplus, or its end.
    Length(usize, Range<usize>),
    /// Some cells are separated and some are not, where that could be read in two ways.
    Mixed(Range<usize>),
}

/// Where a row is written to.
pub struct RowTarget<'a> {
    pub symbols: &'a mut [TileId],
    /// Empty unless the legend has a wide symbol.
    pub offsets: &'a mut [u32],
    pub counts: &'a mut [usize],
    pub texts: &'a mut PatternTexts,
}

/// How one grid departs from the layout that its spec names.
#[derive(Clone, Copy, Default)]
pub struct RowStyle {
    /// Each character is a cell, even in a grid of words.
    pub runs_together: bool,
    /// The upright strokes that are not symbols separate cells.
    pub has_bars: bool,
}

pub const BARS: [char; 4] = ['|', '│', '┃', '║'];

pub struct RowReader<'a> {
    legend: &'a Legend,
    by_text: FxHashMap<&'a str, TileId>,
    /// For the cells of one byte, unless a cell is a word.
    bulk: Option<Translation>,
    /// By byte, the offset of such a cell. Empty unless the legend has a wide symbol.
    byte_offsets: Vec<u32>,
    /// These three are built for the first row that needs them.
    squeezer: Option<Squeezer>,
    characters: Option<Characters>,
    words: Option<WordTable>,
    /// The symbols of several code points in a grid of chars, longest first.
    clusters: Vec<&'a str>,
    /// Whether a cell runs to the next separator, rather than being one character.
    pub by_words: bool,
    /// Whether a row must separate all its cells or none.
    is_words_layout: bool,
    has_bars: bool,
    /// Whether a line of spaces is blank, though a space is a symbol.
    skips_spaces: bool,
    is_separator_byte: [bool; 256],
    /// The symbol for a space. Short rows are padded with it.
    pub padding: Option<(TileId, u32)>,
}

impl<'a> RowReader<'a> {
    pub fn new(puzzle: &'a Puzzle, style: RowStyle) -> Self {
        let legend = &puzzle.legend;
        let plain = legend.cell_symbols().filter_map(|(id, symbol)| match &symbol.text {
            Glyphs::One(text) => Some((text.as_str(), id)),
            _ => None,
        });
        let by_text: FxHashMap<&str, TileId> = plain.collect();
        let is_words_layout = puzzle.format.layout() == Layout::Words && !style.runs_together;
        let by_words = is_words_layout && !legend.cell_symbols().all(|(_, symbol)| symbol.text.is_single());
        let mut clusters: Vec<&str> = by_text.keys().copied().filter(|text| text.chars().count() > 1).collect();
        clusters.sort_by_cached_key(|text| usize::MAX - text.len());

        let mut is_separator_byte = [false; 256];
        // The fifth is the end-of-file mark that Windows tools leave.
        for separator in [' ', '\t', ',', ';', '\x1a'].into_iter().chain(style.has_bars.then_some('|')) {
            is_separator_byte[separator as usize] = !legend.uses_character(separator);
        }
        if puzzle.format.layout() == Layout::Words {
            clusters.clear();
        }
        let mut reader = Self {
            legend,
            by_text,
            bulk: None,
            byte_offsets: Vec::new(),
            squeezer: None,
            characters: None,
            words: None,
            clusters,
            by_words,
            is_words_layout,
            has_bars: style.has_bars,
            skips_spaces: matches!(puzzle.format.cases, Cases::ToEnd),
            is_separator_byte,
            padding: legend.find(" "),
        };
        if !by_words {
            reader.tabulate_bytes();
        }
        reader
    }

    fn tabulate_bytes(&mut self) {
        if !self.legend.has_wide_symbol() {
            let bytes = self.by_text.iter().filter(|(text, _)| text.len() == 1);
            self.bulk = Some(Translation::new(bytes.map(|(text, id)| (text.as_bytes()[0], *id))));
            return;
        }
        let cells: Vec<_> = (0..128).map(|byte| self.cell(&[byte], &mut PatternTexts::default())).collect();
        self.bulk = Some(Translation::new((0..).zip(&cells).filter_map(|(byte, cell)| Some((byte, (*cell)?.0)))));
        self.byte_offsets = cells.iter().map(|cell| cell.map_or(0, |(_, offset)| offset)).collect();
    }

    /// The symbol that some text is, and its offset unless it is a pattern.
    fn find(&self, text: &str) -> Option<(TileId, u32)> {
        let known = self.by_text.get(text).map(|&id| (id, 0)).or_else(|| self.legend.find(text));
        let known = known.or_else(|| self.legend.find_pattern(text).map(|id| (id, 0)));
        known.or(self.padding.filter(|_| text == "\u{a0}"))
    }

    /// The symbol that some bytes are, and its offset.
    pub fn cell(&self, bytes: &[u8], texts: &mut PatternTexts) -> Option<(TileId, u32)> {
        let text = str::from_utf8(bytes).ok()?;
        let (symbol, offset) = self.find(text)?;
        let is_pattern = self.legend.symbols[usize::from(symbol)].text.pattern().is_some();
        Some((symbol, if is_pattern { texts.offset(text) } else { offset }))
    }

    fn is_separator(&self, letter: char) -> bool {
        match u8::try_from(letter) {
            Ok(byte @ ..128) => self.is_separator_byte[usize::from(byte)],
            _ => {
                (is_gap(letter) || self.has_bars && BARS.contains(&letter))
                    && self.find(letter.encode_utf8(&mut [0; 4])).is_none()
            }
        }
    }

    /// The table for cells of one byte, if it is all that such cells need, and whether a space separates them.
    pub fn plain_bytes(&self) -> Option<(&Translation, bool)> {
        let is_enough = self.padding.is_none() && self.byte_offsets.is_empty() && self.clusters.is_empty();
        Some((self.bulk.as_ref().filter(|_| is_enough)?, self.is_separator_byte[usize::from(b' ')]))
    }

    /// Whether a line holds no cell.
    #[inline]
    pub fn is_blank(&self, line: &[u8]) -> bool {
        match self.trimmed(line).first() {
            None => true,
            Some(b' ' | 0xc2) if self.skips_spaces => skip(line, 0, is_gap) == line.len(),
            Some(first) => !first.is_ascii() && self.cells(line).next().is_none(),
        }
    }

    #[inline]
    fn trimmed<'l>(&self, line: &'l [u8]) -> &'l [u8] {
        let is_kept = |byte: &u8| !self.is_separator_byte[usize::from(*byte)];
        let start = line.iter().position(is_kept).unwrap_or(line.len());
        &line[start..line.iter().rposition(is_kept).map_or(start, |last| last + 1)]
    }

    /// The bytes of each cell of a line.
    pub fn cells<'l>(&'l self, line: &'l [u8]) -> impl Iterator<Item = Range<usize>> + 'l {
        let mut at = 0;
        std::iter::from_fn(move || {
            at = skip(line, at, |letter| self.is_separator(letter));
            let start = at;
            let (_, length) = character(line, at)?;
            at = match self.by_words {
                true => skip(line, at, |letter| !self.is_separator(letter)),
                false => {
                    at + self
                        .clusters
                        .iter()
                        .find(|text| line[at..].starts_with(text.as_bytes()))
                        .map_or(length, |text| text.len())
                }
            };
            Some(start..at)
        })
    }

    /// How many cells a line holds.
    pub fn width(&self, line: &[u8]) -> usize {
        match self.bulk.is_some() && line.is_ascii() {
            true => line.iter().filter(|&&byte| !self.is_separator_byte[usize::from(byte)]).count(),
            false => self.cells(line).count(),
        }
    }

    /// The first word that holds several cells, if white space alone parts a line into this many words.
    pub fn split_word(&self, line: &[u8], cols: usize) -> Option<Range<usize>> {
        let mut words = Vec::new();
        let mut at = skip(line, 0, is_gap);
        while at < line.len() && words.len() <= cols {
            let end = skip(line, at, |letter| !is_gap(letter));
            words.push(at..end);
            at = skip(line, end, is_gap);
        }
        let is_split = |word: &Range<usize>| self.cells(&line[word.clone()]).nth(1).is_some();
        words.iter().find(|word| is_split(word)).filter(|_| self.is_words_layout && words.len() == cols).cloned()
    }

    /// Whether a line could be a row of some grid.
    pub fn is_row(&self, line: &[u8]) -> bool {
        self.cells(line).all(|cell| str::from_utf8(&line[cell]).is_ok_and(|text| self.find(text).is_some()))
    }

    #[inline]
    pub fn read(&mut self, line: &[u8], mut row: RowTarget) -> Result<(), RowFlaw> {
        let is_read = match self.by_words {
            true => self.read_words(line, &mut row),
            false => self.read_in_bulk(line, &mut row) || self.read_characters(line, &mut row),
        };
        if is_read { Ok(()) } else { self.read_slowly(line, row) }
    }

    fn read_words(&mut self, line: &[u8], row: &mut RowTarget) -> bool {
        let is_separator = |byte| self.is_separator_byte[usize::from(byte)];
        self.words.get_or_insert_with(|| WordTable::new(self.legend, is_separator)).read(line, row)
    }

    fn read_characters(&mut self, line: &[u8], row: &mut RowTarget) -> bool {
        const SPACES: [&str; 3] = ["\u{a0}", "\u{202f}", "\u{3000}"];
        if self.padding.is_some() || !self.clusters.is_empty() || !row.offsets.is_empty() {
            return false;
        }
        let characters = self.characters.get_or_insert_with(|| {
            let symbols = self
                .by_text
                .iter()
                .filter(|(text, _)| text.chars().count() == 1)
                .map(|(text, symbol)| (*text, *symbol));
            let known = SPACES.map(|space| (space, RIM)).into_iter().chain(symbols);
            Characters::new(known, |byte| self.is_separator_byte[usize::from(byte)])
        });
        let cols = row.symbols.len();
        let is_read =
            characters.read(line, row.symbols).is_some_and(|joined| is_even(self.is_words_layout, joined, cols));
        if is_read {
            row.symbols.iter().for_each(|&symbol| row.counts[usize::from(symbol)] += 1);
        }
        is_read
    }

    /// Reads a row whose cells are one byte each.
    #[inline]
    fn read_in_bulk(&mut self, line: &[u8], row: &mut RowTarget) -> bool {
        let Some(bulk) = &self.bulk else { return false };
        let text = if self.padding.is_some() { line } else { self.trimmed(line) };
        let cols = row.symbols.len();
        let offset = |(slot, &byte): (&mut u32, &u8)| *slot = self.byte_offsets[usize::from(byte)];
        if text.len() <= cols {
            let is_read = text.len() == cols && bulk.packed(text, row.symbols, row.counts);
            if is_read {
                row.offsets.iter_mut().zip(text).for_each(offset);
            }
            return is_read;
        }
        let is_spaced = text.len() == 2 * cols - 1 && self.is_separator_byte[usize::from(text[1])];
        if is_spaced && bulk.spaced(text, text[1], row.symbols, row.counts) {
            row.offsets.iter_mut().zip(text.iter().step_by(2)).for_each(offset);
            return true;
        }
        // A symbol that is not ASCII could be a non-breaking space, or be swallowed with one.
        if self.padding.is_some() || self.by_text.keys().any(|symbol| !symbol.is_ascii()) || !row.offsets.is_empty() {
            return false;
        }
        let squeezer =
            self.squeezer.get_or_insert_with(|| Squeezer::new(|byte| self.is_separator_byte[usize::from(byte)]));
        squeezer.squeeze(text).is_some_and(|(cells, joined)| {
            cells.len() == cols
                && is_even(self.is_words_layout, joined, cols)
                && bulk.packed(cells, row.symbols, row.counts)
        })
    }

    #[cold]
    fn read_slowly(&self, line: &[u8], row: RowTarget) -> Result<(), RowFlaw> {
        let cols = row.symbols.len();
        let mut write = |col: usize, (symbol, offset): (TileId, u32)| {
            row.symbols[col] = symbol;
            row.counts[usize::from(symbol)] += 1;
            if let Some(slot) = row.offsets.get_mut(col) {
                *slot = offset;
            }
        };
        let (mut found, mut end, mut first_gap, mut surplus) = (0, 0, None, None);
        for cell in self.cells(line) {
            let symbol = self.cell(&line[cell.clone()], row.texts).ok_or_else(|| RowFlaw::Unknown(cell.clone()))?;
            // In words, `1 11` may be a slip for three cells or for two. Where a space is a symbol,
            // a tab or an empty field may stand for any number of them.
            let gap = if self.padding.is_some() { cell.start - end } else { usize::from(cell.start > end) };
            let is_uneven = if found == 0 {
                self.padding.is_some() && gap > 0
            } else {
                *first_gap.get_or_insert(gap) != gap || gap > 1
            };
            if is_uneven && (self.is_words_layout || self.padding.is_some()) {
                return Err(RowFlaw::Mixed(cell));
            }
            if found < cols {
                write(found, symbol);
            } else if Some(symbol) != self.padding {
                surplus.get_or_insert(cell.start);
            }
            (found, end) = (found + 1, cell.end);
        }
        match (surplus, self.padding) {
            (Some(start), _) => Err(RowFlaw::Length(found, start..end)),
            (None, None) if found < cols => Err(RowFlaw::Length(found, end..end)),
            (None, padding) => {
                (found..cols).zip(padding.into_iter().cycle()).for_each(|(col, space)| write(col, space));
                Ok(())
            }
        }
    }
}

/// Whether a row's spacing will do, given how many of its cells touch the one before.
fn is_even(is_words_layout: bool, joined: usize, cols: usize) -> bool {
    !is_words_layout || joined == 0 || joined + 1 == cols
}

/// Whether a character is white space, or the invisible kind that copying text leaves behind.
pub fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

/// The character at an offset and its length. A byte that is not UTF-8 is a character of its own.
#[inline]
pub fn character(line: &[u8], at: usize) -> Option<(char, usize)> {
    let first = *line.get(at)?;
    if first.is_ascii() {
        return Some((first.into(), 1));
    }
    let letter = line[at..line.len().min(at + 4)].utf8_chunks().next()?.valid().chars().next();
    Some(letter.map_or((char::REPLACEMENT_CHARACTER, 1), |letter| (letter, letter.len_utf8())))
}

/// The offset of the first character from `at` on that fails the test.
#[inline]
pub fn skip(line: &[u8], mut at: usize, test: impl Fn(char) -> bool) -> usize {
    while let Some((_, length)) = character(line, at).filter(|(letter, _)| test(*letter)) {
        at += length;
    }
    at
}
