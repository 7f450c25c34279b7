//! Taking the separators out of a line, 64 bytes at a time, however they are spread.

use crate::base::bits::{ByteSet, ones};

/// A non-breaking space in UTF-8.
const HARD_SPACE: [u8; 2] = [0xc2, 0xa0];

pub struct Squeezer {
    /// The bytes that are kept, then each of the two in a non-breaking space.
    sets: [ByteSet; 3],
    marks: [Vec<u64>; 3],
    kept: Vec<u8>,
}

impl Squeezer {
    pub fn new(is_separator: impl Fn(u8) -> bool) -> Self {
        let kept = (0..=u8::MAX).filter(|byte| !is_separator(*byte) && !HARD_SPACE.contains(byte)).collect();
        let [lead, trail] = HARD_SPACE.map(|byte| ByteSet::from_iter([byte]));
        Self { sets: [kept, lead, trail], marks: Default::default(), kept: Vec::new() }
    }

    /// The other bytes of a line, and how many of them follow another with nothing between. `None` if
    /// a byte of a non-breaking space is part of something else.
    pub fn squeeze(&mut self, line: &[u8]) -> Option<(&[u8], usize)> {
        for (set, marks) in self.sets.iter().zip(&mut self.marks) {
            // The spare word takes what the last one carries over.
            marks.clear();
            marks.resize(line.len().div_ceil(64) + 1, 0);
            set.mark(line, marks);
        }
        let [kept, leads, trails] = &self.marks;
        if !followers(leads).eq(trails.iter().copied()) {
            return None;
        }
        self.kept.resize(line.len(), 0);
        let mut free = self.kept.iter_mut();
        for (block, &word) in line.chunks(64).zip(kept) {
            ones(word).zip(&mut free).for_each(|(bit, slot)| *slot = block[bit]);
        }
        let count = line.len() - free.len();
        let joined = followers(kept).zip(kept).map(|(after, own)| (after & own).count_ones() as usize).sum();
        Some((&self.kept[..count], joined))
    }
}

/// The bits that come just after those that are set.
fn followers(words: &[u64]) -> impl Iterator<Item = u64> {
    words.iter().zip([0].iter().chain(words)).map(|(word, before)| word << 1 | before >> 63)
}
