//! The operators that apply to a state, as a bit for each that was tried.
//!
//! Which of them apply cannot be predicted. With bits, that decides neither a branch nor the address of a store, and
//! a processor has to wait for either.

use crate::base::bits::ones;

/// So many operators are tried together. Their tags make a **group**.
pub const AT_ONCE: usize = 4;
const GROUPS_IN_A_WORD: usize = 64 / AT_ONCE;

#[derive(Default)]
pub struct PickedTags {
    /// The groups that were tried, and a bit for each of their members.
    groups: Vec<[u32; GROUPS_IN_A_WORD]>,
    members: Vec<u64>,
    words_used: usize,
}

/// [`PickedTags`] while they are being added.
pub struct TagPicking<'p> {
    groups: &'p mut [u32],
    members: &'p mut [u64],
    words_used: &'p mut usize,
    /// How many groups there are so far, and the word of members that is being filled.
    count: usize,
    word: u64,
}

impl PickedTags {
    /// With room to try so many operators, even one by one.
    pub fn new(operators: usize) -> Self {
        let words = operators / GROUPS_IN_A_WORD + 1;
        Self { groups: vec![[0; GROUPS_IN_A_WORD]; words], members: vec![0; words], words_used: 0 }
    }

    #[inline(always)]
    pub fn begin(&mut self) -> TagPicking<'_> {
        let Self { groups, members, words_used } = self;
        TagPicking { groups: groups.as_flattened_mut(), members, words_used, count: 0, word: 0 }
    }

    #[inline(always)]
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        for (word, groups) in self.members[..self.words_used].iter_mut().zip(&self.groups) {
            let mut kept = 0;
            for bit in ones(*word) {
                kept |= u64::from(keeps(tag(groups, bit))) << bit;
            }
            *word = kept;
        }
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (&word, groups) in self.members[..self.words_used].iter().zip(&self.groups) {
            for bit in ones(word) {
                visit(tag(groups, bit));
            }
        }
    }
}

#[inline(always)]
fn tag(groups: &[u32; GROUPS_IN_A_WORD], bit: usize) -> usize {
    groups[bit / AT_ONCE] as usize * AT_ONCE + bit % AT_ONCE
}

impl TagPicking<'_> {
    /// Adds some members of a group, the first in the lowest bit.
    #[inline(always)]
    pub fn add(&mut self, group: u32, members: u64) {
        self.groups[self.count] = group;
        self.word |= members << (self.count % GROUPS_IN_A_WORD * AT_ONCE);
        self.count += 1;
        if self.count.is_multiple_of(GROUPS_IN_A_WORD) {
            self.members[self.count / GROUPS_IN_A_WORD - 1] = std::mem::take(&mut self.word);
        }
    }

    #[inline(always)]
    pub fn end(self) {
        self.members[self.count / GROUPS_IN_A_WORD] = self.word;
        *self.words_used = self.count / GROUPS_IN_A_WORD + 1;
    }
}
