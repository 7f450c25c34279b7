//! Numbers as text, many at a time. Each step splits every part of every number in two, in lanes of 16 bits.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::base::bits::accelerated;

/// The numbers that are spelled in one go.
pub const CHUNK: usize = 256;
/// With a sign and a gap, these take no more than a word.
pub const SHORT: std::ops::RangeInclusive<i64> = -999_999..=9_999_999;

/// A chunk of texts of up to eight bytes, and room to spell them in.
pub struct Spelling {
    /// The first byte of each is the lowest.
    pub words: [u64; CHUNK],
    pub lengths: [u32; CHUNK],
    pub numbers: [i32; CHUNK],
    /// Seven digits and a zero, whose place the gap takes, as two numbers of four digits.
    fours: [u32; CHUNK],
}

impl Spelling {
    pub fn new() -> Box<Self> {
        Box::new(Self { words: [0; CHUNK], lengths: [0; CHUNK], numbers: [0; CHUNK], fours: [0; CHUNK] })
    }

    /// Spells the first numbers, which are [`SHORT`]. Each is followed by a gap of one byte or none.
    pub fn spell(&mut self, count: usize, gap: Option<u8>) {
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

    /// Adds the first texts to another.
    pub fn append_to(&mut self, count: usize, text: &mut Vec<u8>) {
        const ROOM: usize = 8 * CHUNK;
        let (start, mut end) = (text.len(), 0);
        text.resize(start + ROOM + 8, 0);
        let room = &mut text[start..][..ROOM + 8];
        self.lengths[count..count.next_multiple_of(4)].fill(0);
        for (words, lengths) in
            self.words.as_chunks::<4>().0.iter().zip(self.lengths.as_chunks::<4>().0).take(count.div_ceil(4))
        {
            for (word, length) in words.iter().zip(*lengths) {
                room[end % ROOM..][..8].copy_from_slice(&word.to_le_bytes());
                end += length as usize;
            }
        }
        text.truncate(start + end);
    }
}
