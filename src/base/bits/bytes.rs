//! Classifying bytes in bulk, a block of 64 at a time.
//!
//! Tables are looked up with byte shuffles, 16 entries to a shuffle. A last, partial block is done
//! as a whole one that overlaps its neighbour.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x16, u8x32, u8x64};
use smallvec::SmallVec;

pub(super) const BLOCK: usize = 64;
/// How many codes are counted in one go: they are read again for every few distinct codes, and a byte counts a lane of them.
const CACHED_BYTES: usize = 127 * BLOCK;

/// A set of byte values, such as the tiles that meet a condition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ByteSet([u8; 32]);

impl ByteSet {
    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 8)] |= 1 << (byte % 8);
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 8)] >> (byte % 8) & 1 == 1
    }

    /// Sets bit `i` of `words` to whether `bytes[i]` is a member, and clears the rest of that word.
    pub fn mark(&self, bytes: &[u8], words: &mut [u64]) {
        let mut padded = [0; BLOCK];
        let last = bytes.last_chunk().unwrap_or_else(|| {
            padded[BLOCK - bytes.len()..].copy_from_slice(bytes);
            &padded
        });
        dispatch!(Level::new(), simd => self.mark_blocks(simd, bytes, last, words));
    }

    #[inline(always)]
    fn mark_blocks<S: Simd>(self, simd: S, bytes: &[u8], last: &[u8; BLOCK], words: &mut [u64]) {
        // One shuffle does for a set of small bytes, as most sets of tiles are.
        let low = u16::from_le_bytes([self.0[0], self.0[1]]);
        let table = u8x16::from_fn(simd, |byte| (low >> byte & 1) as u8).to_array();
        let small = (low >> 15 == 0 && self.0[2..] == [0; 30]).then_some(&table);
        let (blocks, rest) = bytes.as_chunks();
        for (word, block) in words.iter_mut().zip(blocks) {
            *word = self.members(simd, small, block);
        }
        if !rest.is_empty() {
            words[blocks.len()] = self.members(simd, small, last) >> (BLOCK - rest.len());
        }
    }

    #[inline(always)]
    fn members<S: Simd>(&self, simd: S, small: Option<&[u8; 16]>, block: &[u8; BLOCK]) -> u64 {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        let bytes = u8x64::load_array_ref(simd, block);
        if let Some(table) = small {
            return look_up(simd, table, bytes.min(15)).simd_ne(0).to_bitmask();
        }
        let group = (bytes >> 3) & 15;
        let groups =
            bytes.simd_lt(128).select(look_up(simd, &self.0[..16], group), look_up(simd, &self.0[16..], group));
        (groups & look_up(simd, &BITS, bytes & 7)).simd_ne(0).to_bitmask()
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        let mut set = Self::default();
        bytes.into_iter().for_each(|byte| set.insert(byte));
        set
    }
}

/// Writes a byte of 0 or 1 for each bit of some words, from the lowest.
#[inline]
pub fn unpack(words: impl Iterator<Item = u64>, bytes: &mut [u8]) {
    dispatch!(Level::new(), simd => {
        for (bytes, word) in bytes.chunks_mut(BLOCK).zip(words) {
            let block = mask8x64::from_bitmask(simd, word).select(u8x64::splat(simd, 1), u8x64::splat(simd, 0));
            match bytes.first_chunk_mut() {
                Some(whole) => block.store_array(whole),
                None => bytes.copy_from_slice(&block.as_slice()[..bytes.len()]),
            }
        }
    });
}

/// The entries of a table of 16 at some indices, which are below 16.
#[inline(always)]
fn look_up<S: Simd>(simd: S, table: &[u8], indices: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(indices)
}

/// Turns ASCII text into codes, and counts each code on the way.
pub struct Translation {
    /// Zero for a byte that has no code.
    codes: [u8; 256],
    /// The part of `codes` for each high half of a byte that has any.
    pages: Vec<(u8, [u8; 16])>,
    distinct: Vec<u8>,
}

impl Translation {
    /// From pairs of an ASCII byte and its code, which is not zero. Bytes may share a code.
    pub fn new(pairs: impl IntoIterator<Item = (u8, u8)>) -> Self {
        let (mut codes, mut distinct) = ([0; 256], Vec::new());
        for (byte, code) in pairs {
            codes[usize::from(byte)] = code;
            if !distinct.contains(&code) {
                distinct.push(code);
            }
        }
        let pages = (0..=u8::MAX).step_by(16).zip(codes.as_chunks().0.iter().copied());
        Self { pages: pages.filter(|(_, page)| *page != [0; 16]).collect(), codes, distinct }
    }

    /// Writes the code of each byte of `text`, which is as long as `codes`, and adds to `counts`.
    /// False, with `counts` unchanged, if some byte has no code.
    #[inline]
    pub fn packed(&self, text: &[u8], codes: &mut [u8], counts: &mut [usize]) -> bool {
        if codes.len() < BLOCK {
            return self.one_by_one(text.iter(), codes, counts);
        }
        dispatch!(Level::new(), simd => self.packed_blocks(simd, text, codes, counts))
    }

    /// The code of one byte, or 0.
    #[inline(always)]
    pub fn code(&self, byte: u8) -> u8 {
        self.codes[usize::from(byte)]
    }

    /// Like [`Translation::packed`], for text with one `separator` between every two symbols.
    #[inline]
    pub fn spaced(&self, text: &[u8], separator: u8, codes: &mut [u8], counts: &mut [usize]) -> bool {
        if codes.len() <= BLOCK {
            return text.iter().skip(1).step_by(2).all(|&byte| byte == separator)
                && self.one_by_one(text.iter().step_by(2), codes, counts);
        }
        dispatch!(Level::new(), simd => self.spaced_blocks(simd, text, separator, codes, counts))
    }

    #[inline]
    fn one_by_one<'a>(&self, text: impl Iterator<Item = &'a u8>, codes: &mut [u8], counts: &mut [usize]) -> bool {
        let mut known = true;
        for (code, &byte) in codes.iter_mut().zip(text) {
            *code = self.codes[usize::from(byte)];
            known &= *code != 0;
        }
        if known {
            codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
        }
        known
    }

    #[inline(always)]
    fn packed_blocks<S: Simd>(&self, simd: S, text: &[u8], codes: &mut [u8], counts: &mut [usize]) -> bool {
        let mut least = u8x64::splat(simd, u8::MAX);
        for start in block_starts(codes.len()) {
            let block = self.translate(simd, u8x64::from_slice(simd, &text[start..start + BLOCK]));
            block.store_slice(&mut codes[start..start + BLOCK]);
            least = least.min(block);
        }
        let known = least.simd_ne(0).all_true();
        if known {
            self.count(simd, codes, counts);
        }
        known
    }

    #[inline(always)]
    fn spaced_blocks<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        separator: u8,
        codes: &mut [u8],
        counts: &mut [usize],
    ) -> bool {
        let (mut least, mut strays) = (u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0));
        let last = codes.len() - 1;
        for start in block_starts(last) {
            let (front, back) = text[2 * start..2 * (start + BLOCK)].split_at(BLOCK);
            let (symbols, gaps) = u8x64::from_slice(simd, front).deinterleave(u8x64::from_slice(simd, back));
            let block = self.translate(simd, symbols);
            block.store_slice(&mut codes[start..start + BLOCK]);
            least = least.min(block);
            strays |= gaps ^ separator;
        }
        codes[last] = self.codes[usize::from(text[2 * last])];
        let known = codes[last] != 0 && least.simd_ne(0).all_true() && strays.simd_eq(0).all_true();
        if known {
            self.count(simd, codes, counts);
        }
        known
    }

    #[inline(always)]
    pub(super) fn translate<S: Simd>(&self, simd: S, bytes: u8x64<S>) -> u8x64<S> {
        let (high, low) = (bytes & 0xf0, bytes & 15);
        let mut codes = u8x64::splat(simd, 0);
        for (first, page) in &self.pages {
            codes = high.simd_eq(*first).select(look_up(simd, page, low), codes);
        }
        codes
    }

    /// Adds at least a block of known codes to `counts`.
    #[inline(always)]
    fn count<S: Simd>(&self, simd: S, codes: &[u8], counts: &mut [usize]) {
        // The codes that have been common so far go first, and often leave nothing for the others.
        let (mut order, mut common) = (SmallVec::<[u8; 64]>::from_slice(&self.distinct), 0);
        for at in 0..order.len() {
            if counts[usize::from(order[at])] > codes.len() {
                order.swap(common, at);
                common += 1;
            }
        }
        let Some((&last_code, others)) = order.split_last() else { return };
        for start in (0..codes.len()).step_by(CACHED_BYTES) {
            let end = codes.len().min(start + CACHED_BYTES);
            let (blocks, rest) = codes[start..end].as_chunks::<BLOCK>();
            let tail = u8x64::from_slice(simd, &codes[end - BLOCK..end]);
            let (mut left, (threes, few)) = (end - start, others.as_chunks::<3>());
            let tail = (tail, rest.len());
            for three in threes {
                if left > 0 {
                    left -= count_codes(simd, *three, blocks, tail, counts);
                }
            }
            for &code in few {
                if left > 0 {
                    left -= count_codes(simd, [code], blocks, tail, counts);
                }
            }
            counts[usize::from(last_code)] += left;
        }
    }
}

/// Counts some codes in up to 127 blocks, and in the last bytes of one more. Gives how many it found in all.
#[inline(always)]
fn count_codes<S: Simd, const N: usize>(
    simd: S,
    codes: [u8; N],
    blocks: &[[u8; BLOCK]],
    (tail, tail_length): (u8x64<S>, usize),
    counts: &mut [usize],
) -> usize {
    let (mut by_lane, mut total) = ([u8x32::splat(simd, 0); N], 0);
    for block in blocks {
        let (low, high) = u8x64::load_array_ref(simd, block).split();
        for at in 0..N {
            // A match is all ones, which is minus one.
            by_lane[at] -= (low.simd_eq(codes[at]).to_vector() + high.simd_eq(codes[at]).to_vector()).to_bytes();
        }
    }
    for at in 0..N {
        let in_tail = tail.simd_eq(codes[at]).to_bitmask().unbounded_shr((BLOCK - tail_length) as u32).count_ones();
        let found = usize::from(by_lane[at].pairwise_widening_add().reduce_sum()) + in_tail as usize;
        counts[usize::from(codes[at])] += found;
        total += found;
    }
    total
}

/// The starts of blocks that cover `len` items, which is at least one block.
#[inline(always)]
fn block_starts(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(BLOCK)).map(move |block| (block * BLOCK).min(len - BLOCK))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LENGTHS: [usize; 10] = [1, 2, 63, 64, 65, 66, 128, 129, 1000, CACHED_BYTES + 3];
    const PAIRS: [(u8, u8); 5] = [(b'.', 1), (b'#', 2), (b'\\', 3), (b'|', 200), (b'a', 2)];

    #[test]
    fn marks_exactly_the_members() {
        let mut random = fastrand::Rng::with_seed(1);
        for (len, most) in LENGTHS.into_iter().flat_map(|len| [(len, 14), (len, 15), (len, 255)]) {
            let set: ByteSet = (0..most / 2).map(|_| random.u8(..=most)).chain([most]).collect();
            let bytes: Vec<u8> = (0..len).map(|_| random.u8(..=most.saturating_mul(2))).collect();
            let mut words = vec![u64::MAX; len.div_ceil(64)];
            set.mark(&bytes, &mut words);
            for at in 0..64 * words.len() {
                let is_member = bytes.get(at).is_some_and(|&byte| set.contains(byte));
                assert_eq!(words[at / 64] >> (at % 64) & 1 == 1, is_member, "bit {at} of {len}");
            }
        }
    }

    #[test]
    fn translates_and_counts_or_else_counts_nothing() {
        let (translation, mut random) = (Translation::new(PAIRS), fastrand::Rng::with_seed(2));
        for (len, is_spaced) in LENGTHS.into_iter().flat_map(|len| [(len, false), (len, true)]) {
            let read = |text: &[u8]| {
                let (mut codes, mut counts) = (vec![0; len], vec![0; 256]);
                let known = match is_spaced {
                    true => translation.spaced(text, b' ', &mut codes, &mut counts),
                    false => translation.packed(text, &mut codes, &mut counts),
                };
                (known.then_some(codes), counts)
            };
            let (mut text, codes): (Vec<u8>, Vec<u8>) = (0..len).map(|_| PAIRS[random.usize(..5)]).unzip();
            if is_spaced {
                text = text.iter().flat_map(|&byte| [b' ', byte]).skip(1).collect();
            }
            let mut counts = vec![0; 256];
            codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
            assert_eq!(read(&text), (Some(codes), counts));

            let last = text.len() - 1;
            for (at, stray) in [(0, b'/'), (last / 2, b'.' + 128), (last.saturating_sub(1), 0), (last, b'\n')] {
                let mut spoilt = text.clone();
                spoilt[at] = stray;
                assert_eq!(read(&spoilt), (None, vec![0; 256]), "byte {at} of {len}");
            }
        }
    }
}
