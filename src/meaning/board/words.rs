//! Rows of words, such as `-1 0 1` or wide numbers, without looking at each byte in turn.
//!
//! The separators of a line are marked 64 bytes at a time, and each word is then loaded as one
//! integer. That integer is a key in a small table of symbols, or is turned into the number that it
//! spells with three multiplications.

use std::ops::{Range, RangeInclusive};

use super::rows::RowTarget;
use crate::base::bits::{ByteSet, ShortWords, accelerated, ones};
use crate::language::rules::{Glyphs, Legend, RIM, TileId, plain_number};

#[derive(Clone, Copy)]
pub struct InputWord<'a> {
    pub text: &'a [u8],
    /// Its first eight bytes, lowest first. Those past its end may be anything.
    front: u64,
}

impl<'a> InputWord<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        Self { text, front: eight_bytes(text) }
    }

    /// A number that no other word shares, or 0 if the word is too long for that.
    #[inline(always)]
    fn key(self) -> u64 {
        let length = self.text.len();
        if (1..8).contains(&length) { self.front << (64 - 8 * length) | length as u64 } else { 0 }
    }

    /// As [`plain_number`].
    #[inline(always)]
    pub fn plain_number(self) -> Option<i64> {
        let length = self.text.len();
        if !(1..=16).contains(&length) {
            return plain_number(str::from_utf8(self.text).ok()?);
        }
        let sign = usize::from(self.front as u8 == b'-');
        let front = self.front >> (8 * sign);
        let is_plain = (length == 1 || front as u8 != b'0') && length > sign;
        let number = match self.text.last_chunk() {
            _ if !is_plain => return None,
            Some(last) if length > 8 + sign => {
                digits(front, length - 8 - sign)? * 100_000_000 + digits(u64::from_le_bytes(*last), 8)?
            }
            Some(last) if length > 8 => digits(u64::from_le_bytes(*last), 8)?,
            _ => digits(front, length - sign)?,
        };
        Some(if sign == 1 { -number } else { number })
    }
}

/// The number that the first `count` of eight bytes spell, if they are digits.
#[inline(always)]
fn digits(bytes: u64, count: usize) -> Option<i64> {
    const EACH: u64 = u64::MAX / 255;
    let values = (bytes ^ (EACH * 0x30)) << (64 - 8 * count);
    let are_digits = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80) == 0;
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    are_digits.then_some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

#[inline(always)]
fn eight_bytes(bytes: &[u8]) -> u64 {
    let short = || bytes.iter().rfold(0, |later, &byte| later << 8 | u64::from(byte));
    bytes.first_chunk().copied().map_or_else(short, u64::from_le_bytes)
}

/// Finds the words of a line.
pub struct Splitter {
    in_words: ByteSet,
    marks: Vec<u64>,
}

impl Splitter {
    pub fn new(is_separator: impl Fn(u8) -> bool) -> Self {
        Self { in_words: (0..=u8::MAX).filter(|&byte| !is_separator(byte)).collect(), marks: Vec::new() }
    }

    pub fn count(&mut self, line: &[u8]) -> usize {
        let mut count = 0;
        self.find(line, |_| {
            count += 1;
            false
        });
        count
    }

    /// The bytes of the first word that passes the test.
    #[inline(always)]
    pub fn find<'a>(&mut self, line: &'a [u8], mut test: impl FnMut(InputWord<'a>) -> bool) -> Option<Range<usize>> {
        // The spare block ends the last word.
        self.marks.clear();
        self.marks.resize(line.len().div_ceil(64) + 1, 0);
        self.in_words.mark(line, &mut self.marks);
        let mut carried = 0;
        for (block, &[here, next]) in self.marks.array_windows().enumerate() {
            for bit in ones(here & !(here << 1 | carried)) {
                let start = 64 * block + bit;
                let rest = &line[start..];
                let mut length = (here >> bit | next << 1 << (63 - bit)).trailing_ones() as usize;
                if length == 64 {
                    length = rest.iter().take_while(|&&byte| self.in_words.contains(byte)).count();
                }
                if test(InputWord { text: &rest[..length], front: eight_bytes(rest) }) {
                    return Some(start..start + length);
                }
            }
            carried = here >> 63;
        }
        None
    }
}

/// Reads the rows whose words are short symbols, or members of wide ranges of numbers.
pub struct WordTable {
    splitter: Splitter,
    /// A quicker way for long rows, if no symbol has more than two bytes.
    short: Option<ShortWords>,
    /// Keys and their symbols. A key is in its own slot, or in the next one that was free.
    slots: Vec<(u64, TileId)>,
    ranges: Vec<(RangeInclusive<i64>, TileId)>,
}

impl WordTable {
    pub fn new(legend: &Legend, is_separator: impl Fn(u8) -> bool) -> Self {
        let mut slots = vec![(0, RIM); (16 * legend.symbols.len()).next_power_of_two()];
        let mut ranges = Vec::new();
        for (id, symbol) in legend.cell_symbols() {
            match &symbol.text {
                Glyphs::One(text) if let key @ 1.. = InputWord::of(text.as_bytes()).key() => {
                    let slot = slot(&slots, key);
                    slots[slot] = (key, id);
                }
                Glyphs::Numbers(range) => ranges.push((range.clone(), id)),
                Glyphs::One(_) | Glyphs::Letters(_) | Glyphs::Pattern(_) => {}
            }
        }
        let plain = legend.cell_symbols().map(|(id, symbol)| match &symbol.text {
            Glyphs::One(text) => Some((text.as_bytes(), id)),
            Glyphs::Numbers(_) | Glyphs::Letters(_) | Glyphs::Pattern(_) => None,
        });
        let short = plain.collect::<Option<Vec<_>>>().and_then(|words| ShortWords::new(&words, &is_separator));
        Self { splitter: Splitter::new(is_separator), short, slots, ranges }
    }

    /// False, with the counts unchanged, unless the line is a row of such words.
    pub fn read(&mut self, line: &[u8], row: &mut RowTarget) -> bool {
        if let Some(short) = self.short.as_mut().filter(|_| line.len() >= 32) {
            let Some(symbols) = short.translate(line).filter(|symbols| symbols.len() == row.symbols.len()) else {
                return false;
            };
            row.symbols.copy_from_slice(symbols);
            count(row.symbols, row.counts);
            return true;
        }
        let (slots, ranges) = (&self.slots[..], &self.ranges[..]);
        let (symbols, offsets) = (&mut *row.symbols, &mut *row.offsets);
        let mut found = 0;
        let stray = accelerated(
            #[inline(always)]
            || match ranges {
                [] => self.splitter.find(
                    line,
                    #[inline(always)]
                    |word| {
                        let Some(cell) = symbols.get_mut(found) else { return true };
                        *cell = slots[slot(slots, word.key())].1;
                        found += 1;
                        *cell == RIM
                    },
                ),
                _ => self.splitter.find(
                    line,
                    #[inline(always)]
                    |word| {
                        let (Some(cell), Some(offset)) = (symbols.get_mut(found), offsets.get_mut(found)) else {
                            return true;
                        };
                        let member = word.plain_number().and_then(|number| {
                            let (range, id) = ranges.iter().find(|(range, _)| range.contains(&number))?;
                            Some((*id, number.abs_diff(*range.start()) as u32))
                        });
                        (*cell, *offset) = member.unwrap_or_else(|| (slots[slot(slots, word.key())].1, 0));
                        found += 1;
                        *cell == RIM
                    },
                ),
            },
        );
        let is_read = stray.is_none() && found == row.symbols.len();
        if is_read {
            count(row.symbols, row.counts);
        }
        is_read
    }
}

/// Where a key is, or else a free slot.
#[inline(always)]
fn slot(slots: &[(u64, TileId)], key: u64) -> usize {
    let mask = slots.len() - 1;
    let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - slots.len().ilog2())) as usize;
    while slots[slot].0 != key && slots[slot].0 != 0 {
        slot = (slot + 1) & mask;
    }
    slot
}

/// Adds a row to the counts. Among few symbols, each addition to a counter would wait for the one before.
fn count(row: &[TileId], counts: &mut [usize]) {
    const FEW: usize = 12;
    if counts.len() > FEW || row.len() < 64 {
        return row.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1);
    }
    for (symbol, count) in counts.iter_mut().enumerate().skip(1) {
        *count += memchr::memchr_iter(symbol as TileId, row).count();
    }
}
