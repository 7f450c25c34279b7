//! Rows of one-character symbols in any script, with any spacing, faster than by decoding them.

use crate::base::bits::{ByteSet, ones};
use crate::language::rules::{RIM, TileId};

const SLOTS: usize = 4096;

/// A table from a character's UTF-8 bytes to its symbol, with [`RIM`] for a separator. Of two
/// characters that share a slot one is missing, and a row that holds it is read the slow way.
pub struct Characters {
    slots: Vec<(u32, TileId)>,
    /// The bytes at which a character begins that is not an ASCII separator.
    openers: ByteSet,
    continuations: ByteSet,
    marks: Vec<u64>,
}

/// The first character of some bytes as a number, and its length.
#[inline]
fn key(bytes: &[u8]) -> (u32, usize) {
    let padded = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
    let four = bytes.first_chunk().copied().unwrap_or_else(padded);
    let length = four[0].leading_ones().clamp(1, 4);
    (u32::from_le_bytes(four) & u32::MAX >> (32 - 8 * length), length as usize)
}

#[inline]
fn slot(key: u32) -> usize {
    (key.wrapping_mul(0x9e37_79b1) >> 16) as usize % SLOTS
}

impl Characters {
    pub fn new<'a>(known: impl Iterator<Item = (&'a str, TileId)>, is_separator: impl Fn(u8) -> bool) -> Self {
        let mut slots = vec![(u32::MAX, TileId::MAX); SLOTS];
        for (text, symbol) in known {
            let (key, _) = key(text.as_bytes());
            slots[slot(key)] = (key, symbol);
        }
        let openers = (0..0x80).filter(|&byte| !is_separator(byte)).chain(0xc0..=0xff).collect();
        Self { slots, openers, continuations: (0x80..0xc0).collect(), marks: Vec::new() }
    }

    /// Fills a row, if the line holds just that many known symbols. Then it gives how many of those
    /// follow another with nothing between.
    pub fn read(&mut self, line: &[u8], row: &mut [TileId]) -> Option<usize> {
        self.marks.resize(line.len().div_ceil(64), 0);
        self.continuations.mark(line, &mut self.marks);
        let mut unexplained: usize = self.marks.iter().map(|word| word.count_ones() as usize).sum();
        self.openers.mark(line, &mut self.marks);
        let (mut found, mut joined, mut end) = (0, 0, usize::MAX);
        for (block, &word) in self.marks.iter().enumerate() {
            for start in ones(word).map(|bit| 64 * block + bit) {
                let (key, length) = key(&line[start..]);
                let (known, symbol) = self.slots[slot(key)];
                if known != key || symbol == TileId::MAX {
                    return None;
                }
                unexplained -= length - 1;
                if symbol != RIM {
                    *row.get_mut(found)? = symbol;
                    (found, joined, end) = (found + 1, joined + usize::from(start == end), start + length);
                }
            }
        }
        (found == row.len() && unexplained == 0).then_some(joined)
    }
}
