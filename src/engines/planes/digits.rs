//! Numbers as text, many at a time. Each step splits every part of every number in two, in lanes of 16 bits.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::base::bits::accelerated;

/// The numbers that are spelled in one go.
pub const CHUNK: usize = 256;
/// With a sign and a gap, these take no more than a word.
pub const SHORT: std::ops::RangeInclusive<i64> = -999_999..=9_999_999;
/// The most bytes that a chunk takes.
pub const ROOM: usize = 8 * CHUNK;

/// A chunk of numbers, and room to spell them in.
pub struct Spelling {
    /// The text of each, from the lowest byte.
    words: [u64; CHUNK],
    lengths: [u32; CHUNK],
    pub numbers: [i32; CHUNK],
    /// Seven digits and a zero, whose place the gap takes, as two numbers of four digits.
    fours: [u32; CHUNK],
}

impl Spelling {
    pub fn new() -> Box<Self> {
        Box::new(Self { words: [0; CHUNK], lengths: [0; CHUNK], numbers: [0; CHUNK], fours: [0; CHUNK] })
    }

    /// Adds the first numbers, which are [`SHORT`], to a text. Each is followed by a gap of one byte or none.
    pub fn append(&mut self, count: usize, gap: Option<u8>, text: &mut Vec<u8>) {
        self.spell(count, gap);
        self.lengths[count..count.next_multiple_of(4)].fill(0);
        let (start, mut end) = (text.len(), 0);
        let (room, fours) = (room_in(text), self.words.as_chunks::<4>().0.iter().zip(self.lengths.as_chunks::<4>().0));
        for (words, lengths) in fours.take(count.div_ceil(4)) {
            for (word, length) in words.iter().zip(*lengths) {
                room[end % ROOM..][..8].copy_from_slice(&word.to_le_bytes());
                end += length as usize;
            }
        }
        text.truncate(start + end);
    }

    /// Adds the texts of the first numbers, out of a table that starts at `low`, unless some are not known.
    /// The last item of the table is not, and stands for all the numbers outside it.
    pub fn append_from(&mut self, count: usize, low: i32, table: &[ShortText], text: &mut Vec<u8>) -> bool {
        let Some(last) = table.len().checked_sub(1) else { return false };
        let look_up = |number: i32| table[(number.wrapping_sub(low) as u32 as usize).min(last)];
        let (start, mut end, mut all) = (text.len(), 0, u64::MAX);
        let (room, (fours, rest)) = (room_in(text), self.numbers[..count].as_chunks::<4>());
        let mut add = |shorts: &[ShortText]| {
            let (room, mut length) = (&mut room[end % ROOM..][..32], 0);
            for short in shorts {
                room[length..length + 8].copy_from_slice(&short.0.to_le_bytes());
                (length, all) = (length + short.len(), all & short.0);
            }
            end += length;
        };
        for &[first, second, third, fourth] in fours {
            add(&[look_up(first), look_up(second), look_up(third), look_up(fourth)]);
        }
        rest.iter().for_each(|&number| add(&[look_up(number)]));
        text.truncate(if ShortText(all).is_known() { start + end } else { start });
        ShortText(all).is_known()
    }

    fn spell(&mut self, count: usize, gap: Option<u8>) {
        let Self { words, lengths, numbers, fours } = self;
        let (count, last_byte) = (count.next_multiple_of(32).min(CHUNK), u64::from(gap.unwrap_or(0)) << 56);
        accelerated(
            #[inline(always)]
            || {
                for at in 0..count {
                    let size = numbers[at].unsigned_abs() % (1 << 24);
                    let mut characters = 1 + u32::from(numbers[at] < 0);
                    for power in [10, 100, 1000, 10_000, 100_000, 1_000_000] {
                        characters += u32::from(size as i32 >= power);
                    }
                    (fours[at], lengths[at]) = ((size / 1000) | (size % 1000 * 10) << 16, characters);
                }
                let pairs: &mut [u32] = cast_slice_mut(&mut words[..count]);
                for (pairs, &four) in pairs.iter_mut().zip(cast_slice::<u32, u16>(&fours[..count])) {
                    *pairs = u32::from(four / 100) | u32::from(four % 100) << 16;
                }
                for pair in cast_slice_mut::<u32, u16>(pairs) {
                    let tens = ((u32::from(*pair) * 6554) >> 16) as u16;
                    *pair = tens | (*pair - 10 * tens) << 8;
                }
                for at in 0..count {
                    let padded = words[at] | 0x0030_3030_3030_3030 | last_byte;
                    let to_sign = u64::from(u32::from(numbers[at] < 0) * u32::from(b'0' - b'-'));
                    words[at] = (padded >> (56_u32.wrapping_sub(8 * lengths[at]) % 64)).wrapping_sub(to_sign);
                    lengths[at] += u32::from(gap.is_some());
                }
            },
        );
    }
}

/// Lengthens a text by enough for a chunk, and gives the new bytes.
fn room_in(text: &mut Vec<u8>) -> &mut [u8; ROOM + 32] {
    text.resize(text.len() + ROOM + 32, 0);
    text.last_chunk_mut().expect("it has just been added")
}

/// Up to seven bytes, from the lowest. The highest byte says that they are known, and how many they are.
#[derive(Clone, Copy, Default)]
pub struct ShortText(u64);

impl ShortText {
    const IS_KNOWN: u64 = 1 << 56;
    const LENGTH_SHIFT: u32 = 61;

    pub fn of(text: &str) -> Option<Self> {
        let mut bytes = [0; 8];
        bytes[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Self(u64::from_le_bytes(bytes) | Self::IS_KNOWN | (text.len() as u64) << Self::LENGTH_SHIFT))
    }

    /// A number of up to six digits and a gap. The digits are shifted in from the last, so that the first ends up lowest.
    #[inline]
    pub fn of_number(number: i64, gap: &str) -> Option<Self> {
        let mut number = u64::try_from(number).ok().filter(|&number| number < 1_000_000)?;
        let (mut bytes, mut length) = (gap.bytes().next().map_or(0, u64::from), gap.len() as u64);
        loop {
            (bytes, length, number) = (bytes << 8 | (u64::from(b'0') + number % 10), length + 1, number / 10);
            if number == 0 {
                return Some(Self(bytes | Self::IS_KNOWN | length << Self::LENGTH_SHIFT));
            }
        }
    }

    pub fn is_known(self) -> bool {
        self.0 & Self::IS_KNOWN != 0
    }

    #[inline(always)]
    fn len(self) -> usize {
        (self.0 >> Self::LENGTH_SHIFT) as usize
    }

    #[inline]
    pub fn append_to(self, text: &mut Vec<u8>) {
        let end = text.len() + self.len();
        text.extend_from_slice(&self.0.to_le_bytes());
        text.truncate(end);
    }
}
