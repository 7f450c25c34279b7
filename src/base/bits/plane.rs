//! Sets of places.

use std::ops::Range;

use super::{Buffer, ByteSet, accelerated, straddle, window};
use crate::base::geometry::{Place, Shape};

/// One bit for each place of a board, at the place's index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plane {
    words: Buffer<u64>,
}

/// The positions of the set bits of a word, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

impl Plane {
    pub fn empty(shape: Shape) -> Self {
        Self { words: Buffer::modest(shape.place_count().div_ceil(64)) }
    }

    pub fn of(shape: Shape, places: &[Place]) -> Self {
        let mut plane = Self::empty(shape);
        places.iter().for_each(|&place| plane.insert(place));
        plane
    }

    /// The places whose byte is in the set.
    pub fn matching(bytes: &[u8], set: &ByteSet) -> Self {
        let mut words = Buffer::modest(bytes.len().div_ceil(64));
        set.mark(bytes, &mut words);
        Self { words }
    }

    /// Place `i` is bit `i % 64` of word `i / 64`.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The bits past the last place must stay clear.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    pub fn contains(&self, place: Place) -> bool {
        self.words[place.index() / 64] >> (place.index() % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, place: Place) {
        self.words[place.index() / 64] |= 1 << (place.index() % 64);
    }

    #[inline]
    pub fn remove(&mut self, place: Place) {
        self.words[place.index() / 64] &= !(1 << (place.index() % 64));
    }

    pub fn count(&self) -> usize {
        accelerated(
            #[inline(always)]
            || {
                let mut count = 0;
                for word in self.words() {
                    count += word.count_ones() as usize;
                }
                count
            },
        )
    }

    /// The 64 bits from an index on, with zeros past the end.
    #[inline(always)]
    pub fn window(&self, start: usize) -> u64 {
        window(|at| self.words.get(at).copied().unwrap_or(0), start)
    }

    /// Adds the places of 64 bits from an index on.
    #[inline(always)]
    pub fn insert_window(&mut self, start: usize, bits: u64) {
        for (at, share) in straddle(start, bits) {
            if let Some(word) = self.words.get_mut(at) {
                *word |= share;
            }
        }
    }

    /// How many members a range of indices has.
    pub fn count_within(&self, range: Range<usize>) -> usize {
        accelerated(
            #[inline(always)]
            || {
                let mut count = 0;
                for start in range.clone().step_by(64) {
                    count += (self.window(start) << 64_usize.saturating_sub(range.end - start)).count_ones() as usize;
                }
                count
            },
        )
    }

    /// The places, in reading order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Place> {
        let occupied = self.words.iter().enumerate().filter(|(_, word)| **word != 0);
        occupied.flat_map(|(at, &word)| ones(word).map(move |bit| Place::from_index(64 * at + bit)))
    }

    /// The first place and the last, which may be the same, unless there are none.
    pub fn first_and_last(&self) -> impl Iterator<Item = Place> + use<> {
        let last = self.words.iter().rposition(|&word| word != 0);
        let last = last.map(|at| Place::from_index(64 * at + self.words[at].ilog2() as usize));
        self.iter().next().into_iter().chain(last)
    }

    /// The places from which `offset` leads to a member. Past the last place it may hold strays.
    pub fn pulled(&self, offset: isize) -> Self {
        let (skipped, bit) = (offset.div_euclid(64), offset.rem_euclid(64) as usize);
        let word = |at: usize| self.words.get(at.wrapping_add_signed(skipped)).copied().unwrap_or(0);
        let mut words = Buffer::modest(self.words.len());
        words.iter_mut().enumerate().for_each(|(at, bits)| *bits = window(word, 64 * at + bit));
        Self { words }
    }

    pub fn union(self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours | theirs)
    }

    pub fn intersection(self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & theirs)
    }

    pub fn difference(self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & !theirs)
    }

    fn combine(mut self, other: &Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        for (ours, &theirs) in self.words.iter_mut().zip(other.words()) {
            *ours = merge(*ours, theirs);
        }
        self
    }
}
