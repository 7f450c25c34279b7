//! What a board holds beside its symbols: the fields that were read, and the texts of its patterns.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Board;
use crate::base::bits::Numbers;
use crate::base::geometry::{Heading, Place, Shape};
use crate::language::rules::{FieldSort, Format, Glyphs, Legend, ReadField, TileId, Value};

/// The fields of one board.
#[derive(Clone, Default)]
pub struct Fields {
    numbers: Vec<Numbers>,
    lists: Vec<Value>,
}

impl Fields {
    /// Each field of a format, missing everywhere.
    pub fn empty(format: &Format, shape: Shape) -> Self {
        Self { numbers: format.place_fields.iter().map(|_| Numbers::empty(shape)).collect(), lists: Vec::new() }
    }

    /// A field at every place. A heading is held as its index, and a list as a number that is its own.
    pub fn numbers(&self, field: ReadField) -> &Numbers {
        &self.numbers[field.index]
    }

    pub(super) fn numbers_mut(&mut self, field: ReadField) -> &mut Numbers {
        &mut self.numbers[field.index]
    }

    /// `None` where the field is missing.
    pub fn value(&self, field: ReadField, place: Place) -> Option<Value> {
        let number = self.numbers(field).get(place)?;
        Some(match field.sort {
            FieldSort::Number => Value::Int(number),
            FieldSort::Heading => Value::Heading(Heading::from_index(number as usize)),
            FieldSort::List => self.lists[number as usize].clone(),
        })
    }

    pub fn set(&mut self, field: ReadField, place: Place, value: Value) {
        let number = match field.sort {
            FieldSort::Number => value.to_int().unwrap_or(0),
            FieldSort::Heading => value.to_heading().map_or(0, Heading::index) as i64,
            FieldSort::List => {
                self.lists.push(value);
                self.lists.len() as i64 - 1
            }
        };
        self.numbers[field.index].set(place, number);
    }
}

/// Numbers the texts that patterns have matched on one board, so that equal texts have equal offsets.
/// A text of one byte is numbered by that byte, which lets a row of such cells be read by a table.
#[derive(Clone, Default, PartialEq)]
pub struct PatternTexts {
    longer: Vec<String>,
    offsets: FxHashMap<String, u32>,
}

const FIRST_LONGER: u32 = 128;

impl PatternTexts {
    pub fn offset(&mut self, text: &str) -> u32 {
        match (text.as_bytes(), self.offsets.get(text)) {
            ([byte], _) => (*byte).into(),
            (_, Some(known)) => *known,
            (_, None) => {
                let offset = FIRST_LONGER + self.longer.len() as u32;
                self.longer.push(text.to_owned());
                self.offsets.insert(text.to_owned(), offset);
                offset
            }
        }
    }

    /// The symbol and the offset that a cell with this text would have.
    pub fn find(&self, legend: &Legend, text: &str) -> Option<(TileId, u32)> {
        let offset =
            || if let [byte] = text.as_bytes() { Some((*byte).into()) } else { self.offsets.get(text).copied() };
        legend.find(text).or_else(|| legend.find_pattern(text).zip(offset()))
    }

    /// The text of any symbol at an offset.
    pub fn spell<'a>(&self, legend: &'a Legend, (symbol, offset): (TileId, u32)) -> Cow<'a, str> {
        match (&legend.symbols[usize::from(symbol)].text, offset.checked_sub(FIRST_LONGER)) {
            (Glyphs::Pattern(_), Some(index)) => self.longer[index as usize].clone().into(),
            (Glyphs::Pattern(_), None) => char::from(offset as u8).to_string().into(),
            (plain, _) => plain.text(offset),
        }
    }
}

impl Board {
    /// Gives each cell whose symbol is a pattern the fields in its holes.
    pub fn fill_pattern_fields(&mut self, legend: &Legend) {
        for (id, symbol) in legend.cell_symbols().filter(|(id, _)| self.counts[usize::from(*id)] > 0) {
            let Some(pattern) = symbol.text.pattern() else { continue };
            let mut known = FxHashMap::default();
            for index in memchr::memchr_iter(id, &self.symbols[..self.shape.place_count()]) {
                let offset = self.offsets[index];
                let holes =
                    known.entry(offset).or_insert_with(|| pattern.holes(&self.texts.spell(legend, (id, offset))));
                for &(field, number) in holes.iter().flatten() {
                    self.fields.numbers[field].set(Place::from_index(index), number);
                }
            }
        }
    }
}
