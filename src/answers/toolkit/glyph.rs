//! What a cell of a made board holds.
//!
//! A board that is read numbers the texts of its patterns as it meets them. A board that is made needs
//! to know them beforehand, so here the offset of a pattern holds its holes, each in a few bits.

use std::borrow::Cow;

use fastrand::Rng;

use crate::language::rules::{Legend, SymbolPart, SymbolPattern, TileId};

/// A symbol, and the offset in it if it is wide.
pub type CellSymbol = (TileId, u32);

fn holes(pattern: &SymbolPattern) -> impl Iterator<Item = &SymbolPart> {
    pattern.parts.iter().filter(|part| !matches!(part, SymbolPart::Text(_)))
}

fn hole_bits(pattern: &SymbolPattern) -> u32 {
    30 / holes(pattern).count().max(1) as u32
}

/// The offset at which a pattern's holes hold these numbers, if they fit. A heading is given by its index.
pub fn pattern_offset(pattern: &SymbolPattern, numbers: impl IntoIterator<Item = i64>) -> Option<u32> {
    let bits = hole_bits(pattern);
    let placed =
        |(hole, number): (u32, i64)| Some(u32::try_from(number).ok().filter(|it| it >> bits == 0)? << (hole * bits));
    (0..).zip(numbers).map(placed).sum()
}

pub fn glyph_text(legend: &Legend, (symbol, mut offset): CellSymbol) -> Cow<'_, str> {
    let glyphs = &legend.symbols[usize::from(symbol)].text;
    let Some(pattern) = glyphs.pattern() else { return glyphs.text(offset) };
    let mut next_hole = || {
        let number = offset % (1 << hole_bits(pattern));
        offset >>= hole_bits(pattern);
        number as usize
    };
    let texts = pattern.parts.iter().map(|part| match part {
        SymbolPart::Text(text) => text.clone(),
        SymbolPart::Number(_) => next_hole().to_string(),
        SymbolPart::Heading(_, spellings) => {
            let index = next_hole();
            let nearest = spellings.iter().min_by_key(|(_, heading)| heading.index().abs_diff(index));
            nearest.map_or(String::new(), |(text, _)| text.to_owned())
        }
    });
    texts.collect::<String>().into()
}

/// Any member of a symbol. The numbers in a pattern have one digit.
pub fn any_member(legend: &Legend, symbol: TileId, rng: &mut Rng) -> CellSymbol {
    let glyphs = &legend.symbols[usize::from(symbol)].text;
    let offset = match (glyphs.pattern(), glyphs.count()) {
        (Some(pattern), _) => {
            let numbers = holes(pattern).map(|hole| match hole {
                SymbolPart::Heading(_, spellings) => {
                    rng.choice(spellings.iter()).map_or(0, |(_, it)| it.index() as i64)
                }
                _ => rng.i64(0..10),
            });
            pattern_offset(pattern, numbers).unwrap_or(0)
        }
        (None, 1) => 0,
        (None, count) => rng.u32(..count.try_into().unwrap_or(u32::MAX)),
    };
    (symbol, offset)
}
