//! Numbers as text, many at a time: each number's digits are worked out side by side in one word.

use crate::base::bits::accelerated;

/// The numbers that are spelled in one go.
pub const CHUNK: usize = 256;
/// With a sign and a gap, these take no more than a word.
pub const SHORT: std::ops::RangeInclusive<i64> = -999_999..=9_999_999;

/// Adds up to [`CHUNK`] numbers that are [`SHORT`] to a text, each followed by a gap of one byte or none.
pub fn append(numbers: &[i32], gap: Option<u8>, text: &mut Vec<u8>) {
    let (mut words, mut lengths, mut buffer) = ([0; CHUNK], [0; CHUNK], [0; 8 * CHUNK + 8]);
    let (last_byte, gap_length) = (u64::from(gap.unwrap_or(0)) << 56, u32::from(gap.is_some()));
    let end = accelerated(
        #[inline(always)]
        || {
            for ((word, length), &number) in words.iter_mut().zip(&mut lengths).zip(numbers) {
                let (size, sign) = (number.unsigned_abs(), u32::from(number < 0));
                let mut characters = 1 + sign;
                for power in [10, 100, 1000, 10_000, 100_000, 1_000_000] {
                    characters += u32::from(size as i32 >= power);
                }
                // Seven digits, and then a zero whose place the gap takes.
                let (high, low) = (four_digits(size / 1000), four_digits(size % 1000 * 10));
                let padded = u64::from(high) | u64::from(low) << 32 | 0x0030_3030_3030_3030 | last_byte;
                *word = (padded >> (8 * (7 - characters) % 64)) - u64::from(sign * u32::from(b'0' - b'-'));
                *length = characters + gap_length;
            }
            let mut end = 0;
            for (words, lengths) in
                words.as_chunks::<4>().0.iter().zip(lengths.as_chunks::<4>().0).take(numbers.len().div_ceil(4))
            {
                for (word, length) in words.iter().zip(*lengths) {
                    buffer[end % (8 * CHUNK)..][..8].copy_from_slice(&word.to_le_bytes());
                    end += length as usize;
                }
            }
            end
        },
    );
    text.extend_from_slice(&buffer[..end]);
}

/// The digits of a number below 10,000, with the first in the lowest byte.
#[inline(always)]
fn four_digits(number: u32) -> u32 {
    let hundreds = (number * 5243) >> 19;
    let pairs = hundreds | (number - 100 * hundreds) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f;
    tens | (pairs - 10 * tens) << 8
}
