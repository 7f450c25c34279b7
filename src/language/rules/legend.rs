//! The symbols of a board, and the format of the input that holds it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::{Expr, KindId, TileId};
use crate::base::error::Span;

/// The symbols of a spec. A symbol's index is also the tile of its first option.
#[derive(Debug, Default)]
pub struct Legend {
    /// The first stands for the rim and matches no text.
    pub symbols: Vec<Symbol>,
    pub kinds: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub text: Glyphs,
    /// `None` for the rim.
    pub kind: Option<KindId>,
    pub span: Span,
}

/// How a symbol is written. A range is split into its members while they fit in a byte; one that
/// stays whole is *wide*, and the board keeps each cell's offset in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Glyphs {
    One(String),
    Letters(RangeInclusive<char>),
    Numbers(RangeInclusive<i64>),
}

impl Glyphs {
    /// How many texts this stands for.
    pub fn count(&self) -> u64 {
        match self {
            Self::One(_) => 1,
            Self::Letters(range) => u64::from(*range.end()) - u64::from(*range.start()) + 1,
            Self::Numbers(range) => range.end().abs_diff(*range.start()).saturating_add(1),
        }
    }

    /// Whether every member is one character.
    pub fn is_single(&self) -> bool {
        match self {
            Self::One(text) => text.chars().count() == 1,
            Self::Letters(_) => true,
            Self::Numbers(range) => *range.start() >= 0 && *range.end() <= 9,
        }
    }

    pub fn text(&self, offset: u32) -> Cow<'_, str> {
        match self {
            Self::One(text) => text.into(),
            Self::Letters(range) => String::from_iter(char::from_u32(u32::from(*range.start()) + offset)).into(),
            Self::Numbers(range) => (range.start() + i64::from(offset)).to_string().into(),
        }
    }

    /// The offset at which `text` is a member.
    pub fn find(&self, text: &str) -> Option<u32> {
        match self {
            Self::One(own) => (own == text).then_some(0),
            Self::Letters(range) => {
                let letter = text.parse::<char>().ok().filter(|letter| range.contains(letter))?;
                Some(u32::from(letter) - u32::from(*range.start()))
            }
            Self::Numbers(range) => {
                let number = plain_number(text).filter(|number| range.contains(number))?;
                u32::try_from(number.abs_diff(*range.start())).ok()
            }
        }
    }

    /// A member's number, or its letter's place in the alphabet, or else 0.
    pub fn value(&self, offset: u32) -> i64 {
        if let Self::Numbers(range) = self {
            return range.start() + i64::from(offset);
        }
        let text = self.text(offset);
        match text.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => i64::from(letter.to_ascii_lowercase() - b'a') + 1,
            _ => text.parse().unwrap_or(0),
        }
    }
}

/// The number that is written exactly so: with no plus sign and no leading zero.
pub fn plain_number(text: &str) -> Option<i64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_plain = text == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
    text.parse().ok().filter(|_| is_plain)
}

impl Legend {
    /// The symbols that cells can hold, each with its tile.
    pub fn cell_symbols(&self) -> impl Iterator<Item = (TileId, &Symbol)> {
        self.symbols.iter().enumerate().skip(1).map(|(id, symbol)| (id as TileId, symbol))
    }

    /// The symbol that is written as `text`, and the offset in it.
    pub fn find(&self, text: &str) -> Option<(TileId, u32)> {
        self.cell_symbols().find_map(|(id, symbol)| Some((id, symbol.text.find(text)?)))
    }

    pub fn has_wide_symbol(&self) -> bool {
        self.symbols.iter().any(|symbol| !matches!(symbol.text, Glyphs::One(_)))
    }
}

/// What an input file holds, in order.
#[derive(Debug, Default)]
pub struct Format {
    /// Every value that is read, by the index that [`super::Atom::Header`] holds.
    pub fields: Vec<HeaderField>,
    /// What is read once, before the cases.
    pub preamble: Vec<Step>,
    pub cases: Cases,
    /// What is read for each case. Exactly one step is a grid, and any points come after it.
    pub steps: Vec<Step>,
    /// The symbol of each `points` that has an `on`, and the symbol that the rows promise to hold there.
    pub beneath_points: Vec<[(TileId, u32); 2]>,
}

#[derive(Clone, Debug)]
pub struct HeaderField {
    pub name: String,
    pub is_heading: bool,
    /// Whether anything but the format and the limits reads it.
    pub matters: bool,
    /// The value given with `--set`, which replaces the one that is read.
    pub supplied: Option<super::Value>,
}

#[derive(Debug, Default)]
pub enum Cases {
    #[default]
    One,
    Counted(Expr),
    /// Up to a line with these words, or the end.
    Until(Vec<String>),
}

#[derive(Debug)]
pub enum Step {
    /// One `read` statement: the indices of its fields.
    Read(Vec<usize>),
    /// The rows and the columns, unless the grid runs to a blank line.
    Grid { size: Option<[Expr; 2]>, layout: Layout },
    /// Pairs of a row and a column, and the symbol (with its offset) to write there.
    Points { count: Expr, symbol: (TileId, u32) },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Chars,
    Words,
    /// Nothing is read: every cell holds this symbol, at this offset.
    Filled(TileId, u32),
}

impl Format {
    /// The fields that are read once, for all the cases.
    pub fn shared_fields(&self) -> impl Iterator<Item = usize> {
        self.preamble.iter().flat_map(|step| if let Step::Read(fields) = step { &fields[..] } else { &[] }).copied()
    }

    /// The symbol that a point has to be written over, if the format says.
    pub fn beneath(&self, point: (TileId, u32)) -> Option<(TileId, u32)> {
        self.beneath_points.iter().find(|[symbol, _]| *symbol == point).map(|[_, beneath]| *beneath)
    }

    pub fn reads_rows(&self) -> bool {
        !matches!(self.layout(), Layout::Filled(..))
    }

    /// Whether there is anything to read that `--set` has not supplied.
    pub fn needs_input(&self) -> bool {
        self.reads_rows()
            || !matches!(self.cases, Cases::One)
            || self.fields.iter().any(|field| field.supplied.is_none())
            || self.steps.iter().any(|step| matches!(step, Step::Points { .. }))
    }

    pub fn layout(&self) -> Layout {
        let layout = self.steps.iter().find_map(|step| match step {
            Step::Grid { layout, .. } => Some(*layout),
            _ => None,
        });
        layout.unwrap_or(Layout::Chars)
    }
}
