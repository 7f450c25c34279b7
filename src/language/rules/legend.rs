//! The symbols of a board.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::{KindId, SymbolPattern, TileId};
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
/// stays whole is *wide*, and the board keeps each cell's offset in it. A pattern is wide too, but its
/// offsets number the texts that one board holds, so only that board can spell them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Glyphs {
    One(String),
    Letters(RangeInclusive<char>),
    Numbers(RangeInclusive<i64>),
    Pattern(SymbolPattern),
}

impl Glyphs {
    /// How many texts this stands for. A pattern counts as one.
    pub fn count(&self) -> u64 {
        match self {
            Self::One(_) | Self::Pattern(_) => 1,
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
            Self::Pattern(pattern) => pattern.is_single(),
        }
    }

    pub fn pattern(&self) -> Option<&SymbolPattern> {
        if let Self::Pattern(pattern) = self { Some(pattern) } else { None }
    }

    /// A member, or a pattern as it is written.
    pub fn text(&self, offset: u32) -> Cow<'_, str> {
        match self {
            Self::One(text) => text.into(),
            Self::Letters(range) => String::from_iter(char::from_u32(u32::from(*range.start()) + offset)).into(),
            Self::Numbers(range) => (range.start() + i64::from(offset)).to_string().into(),
            Self::Pattern(pattern) => pattern.written.as_str().into(),
        }
    }

    /// The offset at which `text` is a member. A pattern has no members.
    pub fn find(&self, text: &str) -> Option<u32> {
        match self {
            Self::One(own) => (own == text).then_some(0),
            Self::Pattern(_) => None,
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
        letter_value(text.as_bytes()).or_else(|| text.parse().ok()).unwrap_or(0)
    }
}

/// The place in the alphabet of a text that is one letter.
pub fn letter_value(text: &[u8]) -> Option<i64> {
    match text {
        [letter] if letter.is_ascii_alphabetic() => Some(i64::from(letter.to_ascii_lowercase() - b'a') + 1),
        _ => None,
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

    /// The name of a symbol's kind. The rim has none.
    pub fn kind_name(&self, symbol: &Symbol) -> Option<&str> {
        symbol.kind.map(|kind| self.kinds[kind.0].as_str())
    }

    /// The symbol that is written as `text`, and the offset in it.
    pub fn find(&self, text: &str) -> Option<(TileId, u32)> {
        self.cell_symbols().find_map(|(id, symbol)| Some((id, symbol.text.find(text)?)))
    }

    /// The first pattern that `text` has the shape of.
    pub fn find_pattern(&self, text: &str) -> Option<TileId> {
        self.cell_symbols().find_map(|(id, symbol)| symbol.text.pattern()?.holes(text).map(|_| id))
    }

    /// Whether a character is a symbol or a part of one, so that it separates nothing.
    pub fn uses_character(&self, letter: char) -> bool {
        self.cell_symbols().any(|(_, symbol)| match &symbol.text {
            Glyphs::One(text) => text.contains(letter),
            Glyphs::Letters(range) => range.contains(&letter),
            Glyphs::Numbers(range) => letter.is_ascii_digit() || letter == '-' && *range.start() < 0,
            Glyphs::Pattern(pattern) => pattern.holds_character(|own| own == letter),
        })
    }

    /// Whether two cells of one symbol can differ in `value`.
    pub fn has_wide_range(&self) -> bool {
        self.symbols.iter().any(|symbol| matches!(symbol.text, Glyphs::Letters(_) | Glyphs::Numbers(_)))
    }

    pub fn has_wide_symbol(&self) -> bool {
        self.symbols.iter().any(|symbol| !matches!(symbol.text, Glyphs::One(_)))
    }
}
