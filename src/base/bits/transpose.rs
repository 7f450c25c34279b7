//! Transposing a matrix of bits, a square of 64 by 64 at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

/// The 64 bits from bit `start` on, of the words that `word` gives by index. It is asked for the
/// word that holds `start` and for the next one.
#[inline(always)]
pub fn window(word: impl Fn(usize) -> u64, start: usize) -> u64 {
    let pair = u128::from(word(start / 64 + 1)) << 64 | u128::from(word(start / 64));
    (pair >> (start % 64)) as u64
}

/// The two words that 64 bits from bit `start` on fall in, each with its share of them.
#[inline(always)]
pub fn straddle(start: usize, bits: u64) -> [(usize, u64); 2] {
    let pair = u128::from(bits) << (start % 64);
    [(start / 64, pair as u64), (start / 64 + 1, (pair >> 64) as u64)]
}

/// Transposes a matrix of `rows` by `cols` bits, however it is stored.
///
/// `read(row, col)` gives the 64 bits of a row from `col` on; those past the row's end are ignored.
/// `write(col, row, bits)` takes the 64 bits of a column from `row` on, with zeros past its end. In
/// both, the second number is a multiple of 64. Squares that hold only zeros are not written.
#[inline(always)]
pub fn transpose(
    rows: usize,
    cols: usize,
    read: impl Fn(usize, usize) -> u64,
    mut write: impl FnMut(usize, usize, u64),
) {
    dispatch!(Level::new(), simd => {
        for top in (0..rows).step_by(64) {
            for left in (0..cols).step_by(64) {
                let (mut square, mut any) = ([0; 64], 0);
                for (word, row) in square.iter_mut().zip(top..rows) {
                    *word = read(row, left);
                    any |= *word;
                }
                if any != 0 {
                    flip(simd, &mut square);
                    for (&word, col) in square.iter().zip(left..cols) {
                        write(col, top, word);
                    }
                }
            }
        }
    });
}

/// Transposes a square by swapping its off-diagonal quarters, then those of each quarter, and so
/// on. The steps commute. Three act between vectors, and the other three do once the words have
/// been shuffled.
#[inline(always)]
fn flip<S: Simd>(simd: S, square: &mut [u64; 64]) {
    let mut vectors = [u64x8::splat(simd, 0); 8];
    for (vector, words) in vectors.iter_mut().zip(square.as_chunks().0) {
        *vector = u64x8::load_array_ref(simd, words);
    }
    for unit in [8, 1] {
        swap_quarters(&mut vectors, 4, 4 * unit);
        swap_quarters(&mut vectors, 2, 2 * unit);
        swap_quarters(&mut vectors, 1, unit);
        vectors = shuffle(shuffle(shuffle(vectors)));
    }
    for (vector, words) in vectors.iter().zip(square.as_chunks_mut().0) {
        vector.store_array(words);
    }
}

/// Swaps fields of `width` bits between vectors that lie `gap` apart.
#[inline(always)]
fn swap_quarters<S: Simd>(vectors: &mut [u64x8<S>; 8], gap: usize, width: u32) {
    let low_fields = u64::MAX / ((1 << width) + 1);
    for upper in 0..8 {
        if upper & gap == 0 {
            let differing = ((vectors[upper] >> width) ^ vectors[upper | gap]) & low_fields;
            vectors[upper] ^= differing << width;
            vectors[upper | gap] ^= differing;
        }
    }
}

/// A perfect shuffle of the 64 words. Three of them transpose the words as an 8 by 8 matrix.
#[inline(always)]
fn shuffle<S: Simd>(vectors: [u64x8<S>; 8]) -> [u64x8<S>; 8] {
    let mut shuffled = vectors;
    for at in 0..4 {
        (shuffled[2 * at], shuffled[2 * at + 1]) = vectors[at].interleave(vectors[at + 4]);
    }
    shuffled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_each_bit_across_the_diagonal() {
        let mut random = fastrand::Rng::with_seed(3);
        for (rows, cols) in [(1, 1), (3, 200), (200, 3), (64, 64), (65, 63), (130, 577)] {
            let words: Vec<u64> = (0..rows * cols / 64 + 2).map(|_| random.u64(..)).collect();
            let read = |row, col| window(|at| words[at], row * cols + col);
            let mut columns = vec![vec![0; usize::div_ceil(rows, 64)]; cols];
            transpose(rows, cols, read, |col, row, bits| columns[col][row / 64] = bits);
            for (col, column) in columns.iter().enumerate() {
                for row in 0..64 * column.len() {
                    let expected = if row < rows { read(row, col) & 1 } else { 0 };
                    assert_eq!(column[row / 64] >> (row % 64) & 1, expected);
                }
            }
        }
    }
}
