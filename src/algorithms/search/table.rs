//! A hash table of packed states and their costs, each in a few words side by side, so that a look-up
//! touches one line of memory.

use super::Words;
use crate::base::bits::{Buffer, ones, prefetch};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// A key of `K` words. If `R` is not 0, it stands for a state for each member of the region, all of which
/// reach one another at no cost. So two with one key are the same if their regions meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed<const K: usize, const R: usize> {
    pub key: Words<K>,
    pub region: Words<R>,
}

impl<const K: usize, const R: usize> Packed<K, R> {
    #[inline(always)]
    pub fn is_like(&self, other: &Self) -> bool {
        self.key == other.key && (R == 0 || self.region.meets(other.region))
    }
}

/// A slot holds a word of costs, then the key and the region. Each half of the first word is a cost from one
/// end, inverted, so that 0 means unreached and a slot of zeros is empty.
///
/// A **narrow** slot is one word: a short key, and above it one more than a small cost from the start.
pub struct StateTable<const K: usize, const R: usize> {
    words: Buffer<u64>,
    /// The count of slots is two to this power.
    power: u32,
    is_narrow: bool,
    pub len: usize,
}

pub const UNREACHED: u32 = u32::MAX;
const NARROW_KEY_BITS: u32 = 48;
const MOST_NARROW_COST: u32 = (1 << (64 - NARROW_KEY_BITS)) - 2;

impl<const K: usize, const R: usize> StateTable<K, R> {
    const WIDTH: usize = 1 + K + R;
    /// Up to here a table is mostly empty and grows in large steps. Beyond it, memory matters more.
    const SMALL_POWER: u32 = 17;
    const FIRST_POWER: u32 = 11;

    /// For keys that use so many of their lowest bits.
    pub fn new(key_bits: u32, has_two_ends: bool) -> Self {
        let is_narrow = Self::WIDTH == 2 && key_bits <= NARROW_KEY_BITS && !has_two_ends;
        let words = Buffer::modest(Self::width(is_narrow) << Self::FIRST_POWER);
        Self { words, power: Self::FIRST_POWER, is_narrow, len: 0 }
    }

    #[inline(always)]
    fn width(is_narrow: bool) -> usize {
        if is_narrow { 1 } else { Self::WIDTH }
    }

    /// It is known without a look where keys are long.
    #[inline(always)]
    fn is_narrow(&self) -> bool {
        Self::WIDTH == 2 && self.is_narrow
    }

    #[inline(always)]
    fn home(&self, key: Words<K>) -> usize {
        let mix = |hash: u64, &word: &u64| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        (key.0.iter().fold(0, mix) >> (64 - self.power)) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, state: &Packed<K, R>) {
        let first = self.home(state.key) * Self::width(self.is_narrow());
        prefetch(&self.words, first);
        if Self::WIDTH > 2 {
            // A look-up often goes on to the next slot, and few wide ones share a line.
            prefetch(&self.words, first + 2 * Self::WIDTH - 1);
        }
    }

    /// The state in a slot, and its cost from each end, unless the slot is empty.
    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<(Packed<K, R>, [u32; 2])> {
        if self.is_narrow() {
            let word = self.words[slot];
            let state = Packed { key: Words([word & !(u64::MAX << NARROW_KEY_BITS); K]), region: Words::NONE };
            return if word == 0 { None } else { Some((state, [(word >> NARROW_KEY_BITS) as u32 - 1, UNREACHED])) };
        }
        let words = &self.words[slot * Self::WIDTH..][..Self::WIDTH];
        let (key, region) = (std::array::from_fn(|at| words[1 + at]), std::array::from_fn(|at| words[1 + K + at]));
        let costs = [!words[0] as u32, (!words[0] >> 32) as u32];
        (words[0] != 0).then_some((Packed { key: Words(key), region: Words(region) }, costs))
    }

    /// The slot that holds a state or where it belongs, and its cost from each end.
    #[inline(always)]
    pub fn find(&self, state: &Packed<K, R>) -> (usize, [u32; 2]) {
        let mut slot = self.home(state.key);
        loop {
            match self.get(slot) {
                None => return (slot, [UNREACHED; 2]),
                Some((own, costs)) if own.is_like(state) => return (slot, costs),
                Some(_) => slot = (slot + 1) & ((1 << self.power) - 1),
            }
        }
    }

    /// Fills the slot that [`StateTable::find`] gave. One of the costs must be reached.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, state: &Packed<K, R>, costs: [u32; 2]) {
        self.len += usize::from(self.get(slot).is_none());
        if self.is_narrow() {
            self.words[slot] = u64::from(costs[0] + 1) << NARROW_KEY_BITS | state.key.0[0];
            return;
        }
        let words = &mut self.words[slot * Self::WIDTH..][..Self::WIDTH];
        words[0] = !(u64::from(costs[1]) << 32 | u64::from(costs[0]));
        words[1..=K].copy_from_slice(&state.key.0);
        words[1 + K..].copy_from_slice(&state.region.0);
    }

    /// Makes room for this many more states, at up to some cost.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize, cost: u32, watch: &Watch) -> Result<()> {
        if self.is_narrow() && cost > MOST_NARROW_COST {
            self.rebuild(self.power, false, watch)?;
        }
        while 8 * (self.len + more) > (if self.power < Self::SMALL_POWER { 3 } else { 5 }) << self.power {
            self.rebuild(self.power + if self.power < Self::SMALL_POWER { 2 } else { 1 }, self.is_narrow, watch)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn rebuild(&mut self, power: u32, is_narrow: bool, watch: &Watch) -> Result<()> {
        let len = Self::width(is_narrow).saturating_mul(1 << power);
        watch.afford(len.saturating_mul(8))?;
        let mut new = Self { words: Buffer::zeroed(len)?, power, is_narrow, len: 0 };
        for first in (0..1 << self.power).step_by(64) {
            // A branch on each slot would be guessed wrong half of the time.
            let filled = (0..64).fold(0, |filled, at| filled | u64::from(self.get(first + at).is_some()) << at);
            for (state, costs) in ones(filled).filter_map(|at| self.get(first + at)) {
                new.set(new.find(&state).0, &state, costs);
            }
        }
        *self = new;
        Ok(())
    }
}
