//! Translating words of one or two bytes, such as `-1 0 1`, a block of 64 bytes at a time.
//!
//! Every byte is translated as if a word ended there, by a table that the byte before it picks. Then the codes at
//! which words really end are moved together.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x16, u8x16, u8x64};

use super::bytes::{BLOCK, ByteSet, Translation};

pub struct ShortWords {
    in_words: ByteSet,
    /// For the words of one byte.
    lone: Translation,
    /// For each byte that opens a longer word, the table of second bytes.
    by_first: Vec<(u8, Translation)>,
    /// A separator, the line, and at least a block of separators.
    padded: Vec<u8>,
    separator: u8,
    marks: Vec<u64>,
    codes: Vec<u8>,
}

impl ShortWords {
    /// From each word and its code, which is not zero. `None` unless all are short and ASCII.
    pub fn new(words: &[(&[u8], u8)], is_separator: impl Fn(u8) -> bool) -> Option<Self> {
        words.iter().all(|(word, _)| (1..=2).contains(&word.len()) && word.is_ascii()).then_some(())?;
        let after = |first: &[u8]| {
            Translation::new(words.iter().filter_map(|&(word, code)| match word.strip_prefix(first)? {
                &[last] => Some((last, code)),
                _ => None,
            }))
        };
        let firsts = (0..128).filter(|&first| words.iter().any(|(word, _)| word.len() == 2 && word[0] == first));
        Some(Self {
            in_words: (0..=u8::MAX).filter(|&byte| !is_separator(byte)).collect(),
            lone: after(&[]),
            by_first: firsts.map(|first| (first, after(&[first]))).collect(),
            padded: Vec::new(),
            separator: (0..128).find(|&byte| is_separator(byte))?,
            marks: Vec::new(),
            codes: Vec::new(),
        })
    }

    /// The code of each word of a line, unless some word has none.
    pub fn translate(&mut self, line: &[u8]) -> Option<&[u8]> {
        let blocks = line.len().div_ceil(BLOCK);
        self.padded.clear();
        self.padded.push(self.separator);
        self.padded.extend_from_slice(line);
        self.padded.resize(1 + (blocks + 1) * BLOCK, self.separator);
        self.marks.resize(blocks + 1, 0);
        self.in_words.mark(&self.padded[1..], &mut self.marks);
        self.codes.resize(line.len() + BLOCK, 0);
        let count = dispatch!(Level::new(), simd => self.translate_blocks(simd))?;
        Some(&self.codes[..count])
    }

    #[inline(always)]
    fn translate_blocks<S: Simd>(&mut self, simd: S) -> Option<usize> {
        let (mut count, mut earlier, mut strays) = (0, 0_u64, 0);
        for (block, &[here, next]) in self.marks.array_windows().enumerate() {
            let text = &self.padded[block * BLOCK..][..BLOCK + 1];
            let (befores, bytes) = (u8x64::from_slice(simd, &text[..BLOCK]), u8x64::from_slice(simd, &text[1..]));
            let (mut codes, mut opened) = (self.lone.translate(simd, bytes), 0);
            for (first, seconds) in &self.by_first {
                let follows = befores.simd_eq(*first);
                codes = follows.select(seconds.translate(simd, bytes), codes);
                opened |= follows.to_bitmask();
            }
            let (ends, seconds) = (here & !(here >> 1 | next << 63), here & (here << 1 | earlier >> 63));
            strays |= seconds & !(ends & opened) | ends & codes.simd_eq(0).to_bitmask();
            earlier = here;
            for (first, codes) in (0..).step_by(16).zip(codes.to_array().as_chunks::<16>().0) {
                let ends = ends >> first & 0xffff;
                let kept = u8x16::load_array_ref(simd, codes).compress(mask8x16::from_bitmask(simd, ends));
                kept.store_slice(&mut self.codes[count..count + 16]);
                count += ends.count_ones() as usize;
            }
        }
        (strays == 0).then_some(count)
    }
}
