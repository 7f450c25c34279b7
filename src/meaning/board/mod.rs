//! A board as read from an input file.

mod bare;
mod characters;
mod fields;
mod grid;
mod header;
mod json;
mod layer;
mod lines;
mod narrow;
mod pasted;
mod points;
mod reader;
mod rows;
mod sides;
mod slips;
mod squeeze;
mod words;

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, Mutex};

pub use fields::{Fields, PatternTexts};
pub use lines::{decoded, without_pauses};
pub use reader::{Input, Reader};

use crate::base::bits::{Buffer, ByteSet};
use crate::base::error::{Diagnostic, Source};
use crate::base::geometry::{Place, Shape};
use crate::language::rules::{Atom, Layout, Legend, Puzzle, TileId, Value};

/// One case of an input: its header values and its grid.
pub struct Board {
    pub shape: Shape,
    /// May be longer than the board.
    symbols: Buffer<TileId>,
    /// By place, the offset in a wide symbol. Empty if the legend has none.
    offsets: Buffer<u32>,
    /// What the offsets of pattern symbols stand for.
    pub texts: PatternTexts,
    pub fields: Fields,
    /// By symbol, how many cells hold it.
    pub counts: Vec<usize>,
    /// By field of the format.
    pub header: Vec<Value>,
    /// From 1.
    pub case: usize,
    pub file: Arc<str>,
    /// The line of the file that holds the first row.
    pub first_line: usize,
    /// For each row that follows a blank line, that row and its line.
    gaps: Vec<(usize, usize)>,
    /// The rows have no lines of their own.
    is_run_on: bool,
    /// Something dear that one goal has worked out, and the next may want too. Whoever takes it checks that it fits.
    pub keepsake: Mutex<Option<Arc<dyn Any + Send + Sync>>>,
}

/// How many cells an excerpt shows on each side of the one that it is about.
const EXCERPT_REACH: usize = 40;

/// The value of an atom that needs only [`crate::language::rules::Needs::HEADER`].
pub fn header_value(atom: Atom, header: &[Value], shape: Shape, case: usize) -> Value {
    match atom {
        Atom::Header(field) => header[field].clone(),
        Atom::Rows => shape.rows.into(),
        Atom::Cols => shape.cols.into(),
        _ => case.into(),
    }
}

impl Board {
    /// A board that was made rather than read. Each cell, in reading order, is a symbol and its offset.
    pub fn of_cells(legend: &Legend, shape: Shape, cells: &[(TileId, u32)], header: Vec<Value>, case: usize) -> Self {
        let mut symbols = Buffer::modest(shape.place_count());
        let mut offsets = Buffer::modest(if legend.has_wide_symbol() { shape.place_count() } else { 0 });
        let mut counts = vec![0; legend.symbols.len()];
        for (place, &(symbol, offset)) in shape.cells().zip(cells) {
            symbols[place.index()] = symbol;
            counts[usize::from(symbol)] += 1;
            if let Some(slot) = offsets.get_mut(place.index()) {
                *slot = offset;
            }
        }
        let (texts, fields) = Default::default();
        let (file, gaps) = ("<board>".into(), Vec::new());
        Self {
            shape,
            symbols,
            offsets,
            texts,
            fields,
            counts,
            header,
            case,
            file,
            first_line: 1,
            gaps,
            is_run_on: false,
            keepsake: Default::default(),
        }
    }

    /// The value of a header field, `rows`, `cols` or `case`.
    pub fn header_value(&self, atom: Atom) -> Value {
        header_value(atom, &self.header, self.shape, self.case)
    }

    /// The symbol at each place. The rim holds [`crate::language::rules::RIM`].
    pub fn symbols(&self) -> &[TileId] {
        &self.symbols[..self.shape.place_count()]
    }

    /// The symbols that some cell holds.
    pub fn present(&self) -> ByteSet {
        let held = self.counts.iter().enumerate().filter(|(_, count)| **count > 0);
        held.map(|(symbol, _)| symbol as TileId).collect()
    }

    /// The offset of a cell's text in its symbol; 0 unless that is wide.
    pub fn offset(&self, place: Place) -> u32 {
        self.offsets.get(place.index()).copied().unwrap_or(0)
    }

    /// [`Board::offset`] for every place; empty if no symbol is wide.
    pub fn offsets(&self) -> &[u32] {
        &self.offsets[..self.offsets.len().min(self.shape.place_count())]
    }

    /// A cell as it was written.
    pub fn text<'a>(&self, legend: &'a Legend, place: Place) -> Cow<'a, str> {
        self.texts.spell(legend, (self.symbols[place.index()], self.offset(place)))
    }

    /// The line of the file that holds a row.
    pub fn line_of(&self, row: usize) -> usize {
        let latest_gap = self.gaps.iter().rfind(|(after, _)| *after <= row);
        let (known_row, known_line) = latest_gap.copied().unwrap_or((1, self.first_line));
        known_line + row - known_row
    }

    /// Puts a label on a cell, in its row as the file has it.
    pub fn point_at(&self, puzzle: &Puzzle, cell: Place, diagnostic: Diagnostic, label: &str) -> Diagnostic {
        let (row, col) = self.shape.coordinates(cell);
        let gap = if puzzle.format.layout() == Layout::Words { " " } else { "" };
        let written = |col| self.text(&puzzle.legend, self.shape.place(row, col)).into_owned() + gap;
        let first = col.saturating_sub(EXCERPT_REACH).max(1);
        let mut text: String = (first..col).map(written).collect();
        let cause = text.len()..text.len() + written(col).len() - gap.len();
        text.extend((col..=self.shape.cols.min(col + EXCERPT_REACH)).map(written));

        let column = 1 + (1..first).map(|col| written(col).chars().count()).sum::<usize>();
        let origin = match self.is_run_on {
            true => (self.first_line, column + (row - 1) * self.shape.cols * (1 + gap.len())),
            false => (self.line_of(row), column),
        };
        let source = Arc::new(Source { name: self.file.to_string(), text, origin });
        diagnostic.label(cause.into(), label).within(&source)
    }
}
