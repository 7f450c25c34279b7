//! Numbers for states, so that everything else about them can lie in flat arrays.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::base::bits::{Buffer, prefetch};
use crate::base::error::{Error, Result, Stop};
use crate::base::limits::MAX_STATES;

/// A state's number.
pub type Id = u32;

/// Gives each state a small number of its own.
pub trait Numbering<S> {
    /// The state's number, which is assigned now if the state is new.
    fn number(&mut self, state: S) -> Result<Id>;

    fn state(&self, id: Id) -> S;

    /// A hint that this state will be numbered soon.
    fn prefetch(&self, _state: &S) {}
}

/// For states that are small numbers already.
pub struct OwnNumbers;

impl Numbering<Id> for OwnNumbers {
    #[inline(always)]
    fn number(&mut self, state: Id) -> Result<Id> {
        Ok(state)
    }

    #[inline(always)]
    fn state(&self, id: Id) -> Id {
        id
    }
}

/// Numbers any states from 0, in the order that they are met.
///
/// With millions of states a search waits mostly for this table. Unlike a library's, it can be
/// prefetched, so the look-ups for all the moves from one state overlap.
pub struct HashNumbering<S> {
    states: Vec<S>,
    /// Open addressing. A slot is 0, or half of a state's hash above one more than its number.
    slots: Buffer<u64>,
}

impl<S> Default for HashNumbering<S> {
    fn default() -> Self {
        Self { states: Vec::new(), slots: Buffer::modest(64) }
    }
}

impl<S: Hash + Eq> HashNumbering<S> {
    /// Every state met, by number.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// Forgets every state, and keeps room for about as many.
    pub fn clear(&mut self) {
        match self.slots.len() > 16 * self.states.len().max(4) {
            true => self.slots = Buffer::modest(self.slots.len() / 4),
            false => self.slots.fill(0),
        }
        self.states.clear();
    }

    #[inline(always)]
    fn tag(state: &S) -> u32 {
        // The multiplication spreads packed states, which often differ in only a few bits.
        let hash = FxBuildHasher.hash_one(state);
        ((hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    /// The first slot to try. It rises with the tag, so a larger table is filled in order.
    #[inline(always)]
    fn home(tag: u32, slots: usize) -> usize {
        ((u64::from(tag) * slots as u64) >> 32) as usize
    }

    /// The state's number, or else the empty slot where it belongs.
    #[inline(always)]
    fn find(&self, state: &S, tag: u32) -> Result<Id, usize> {
        let mut index = Self::home(tag, self.slots.len());
        loop {
            let slot = self.slots[index];
            if slot == 0 {
                return Err(index);
            }
            let id = slot as u32 - 1;
            if (slot >> 32) as u32 == tag && self.states[id as usize] == *state {
                return Ok(id);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        if self.states.len() > MAX_STATES {
            return Err(Error::Stopped(Stop::Memory));
        }
        let len = 2 * self.slots.len();
        let mut slots = Buffer::zeroed(len)?;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut index = Self::home((slot >> 32) as u32, len);
            while slots[index] != 0 {
                index = (index + 1) & (len - 1);
            }
            slots[index] = slot;
        }
        self.slots = slots;
        Ok(())
    }
}

impl<S: Hash + Eq + Clone> Numbering<S> for HashNumbering<S> {
    #[inline(always)]
    fn number(&mut self, state: S) -> Result<Id> {
        let tag = Self::tag(&state);
        let index = match self.find(&state, tag) {
            Ok(id) => return Ok(id),
            Err(index) => index,
        };
        let id = self.states.len() as Id;
        self.states.push(state);
        self.slots[index] = u64::from(tag) << 32 | u64::from(id + 1);
        if 8 * self.states.len() > 5 * self.slots.len() {
            self.grow()?;
        }
        Ok(id)
    }

    #[inline(always)]
    fn state(&self, id: Id) -> S {
        self.states[id as usize].clone()
    }

    #[inline(always)]
    fn prefetch(&self, state: &S) {
        prefetch(&self.slots, Self::home(Self::tag(state), self.slots.len()));
    }
}
