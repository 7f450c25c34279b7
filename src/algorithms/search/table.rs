//! A hash table of packed states and their costs, each in a few words side by side, so that a look-up
//! touches one line of memory.

use super::Words;
use crate::base::bits::{Buffer, prefetch};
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
pub struct StateTable<const K: usize, const R: usize> {
    words: Buffer<u64>,
    /// The count of slots is two to this power.
    power: u32,
    pub len: usize,
}

pub const UNREACHED: u32 = u32::MAX;

impl<const K: usize, const R: usize> StateTable<K, R> {
    const WIDTH: usize = 1 + K + R;
    /// Up to here a table is mostly empty and grows in large steps. Beyond it, memory matters more.
    const SMALL_POWER: u32 = 17;

    pub fn new() -> Self {
        Self { words: Buffer::modest(Self::WIDTH << 11), power: 11, len: 0 }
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
        let first = self.home(state.key) * Self::WIDTH;
        prefetch(&self.words, first);
        if Self::WIDTH > 2 {
            // A look-up often goes on to the next slot, and few wide ones share a line.
            prefetch(&self.words, first + 2 * Self::WIDTH - 1);
        }
    }

    #[inline(always)]
    pub fn state(&self, slot: usize) -> Packed<K, R> {
        Self::unpack(&self.words[slot * Self::WIDTH..][..Self::WIDTH])
    }

    #[inline(always)]
    fn unpack(words: &[u64]) -> Packed<K, R> {
        let (key, region) = (std::array::from_fn(|at| words[1 + at]), std::array::from_fn(|at| words[1 + K + at]));
        Packed { key: Words(key), region: Words(region) }
    }

    /// The slot that holds a state or where it belongs, and its cost from each end.
    #[inline(always)]
    pub fn find(&self, state: &Packed<K, R>) -> (usize, [u32; 2]) {
        let mut slot = self.home(state.key);
        loop {
            let words = &self.words[slot * Self::WIDTH..][..Self::WIDTH];
            if words[0] == 0 || Self::unpack(words).is_like(state) {
                return (slot, [!words[0] as u32, (!words[0] >> 32) as u32]);
            }
            slot = (slot + 1) & ((1 << self.power) - 1);
        }
    }

    /// Fills the slot that [`StateTable::find`] gave. One of the costs must be reached.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, state: &Packed<K, R>, costs: [u32; 2]) {
        let words = &mut self.words[slot * Self::WIDTH..][..Self::WIDTH];
        self.len += usize::from(words[0] == 0);
        words[0] = !(u64::from(costs[1]) << 32 | u64::from(costs[0]));
        words[1..=K].copy_from_slice(&state.key.0);
        words[1 + K..].copy_from_slice(&state.region.0);
    }

    /// Makes room for this many more states.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize, watch: &Watch) -> Result<()> {
        while 8 * (self.len + more) > (if self.power < Self::SMALL_POWER { 3 } else { 5 }) << self.power {
            self.grow(watch)?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, watch: &Watch) -> Result<()> {
        let power = self.power + if self.power < Self::SMALL_POWER { 2 } else { 1 };
        let len = Self::WIDTH.saturating_mul(1 << power);
        watch.afford(len.saturating_mul(8))?;
        let old = std::mem::replace(&mut self.words, Buffer::zeroed(len)?);
        self.power = power;
        for words in old.chunks_exact(Self::WIDTH).filter(|words| words[0] != 0) {
            let mut slot = self.home(Self::unpack(words).key);
            while self.words[slot * Self::WIDTH] != 0 {
                slot = (slot + 1) & ((1 << power) - 1);
            }
            self.words[slot * Self::WIDTH..][..Self::WIDTH].copy_from_slice(words);
        }
        Ok(())
    }
}
