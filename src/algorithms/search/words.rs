//! A set of small numbers in a fixed count of words.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, Debug, Eq)]
pub struct Words<const N: usize>(pub [u64; N]);

impl<const N: usize> Words<N> {
    pub const NONE: Self = Self([0; N]);

    /// The members that do not fit are left out.
    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::NONE;
        members
            .into_iter()
            .filter(|member| *member < 64 * N)
            .for_each(|member| set.0[member / 64] |= 1 << (member % 64));
        set
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The same members in another count of words.
    #[inline(always)]
    pub fn resized<const M: usize>(self) -> Words<M> {
        Words(from_fn(|at| if at < N { self.0[at] } else { 0 }))
    }

    /// Each member raised by a number in `1..64`.
    #[inline(always)]
    pub fn raised(self, by: u32) -> Self {
        Self(from_fn(|at| self.0[at] << by | if at > 0 { self.0[at - 1] >> (64 - by) } else { 0 }))
    }

    #[inline(always)]
    pub fn lowered(self, by: u32) -> Self {
        Self(from_fn(|at| self.0[at] >> by | if at + 1 < N { self.0[at + 1] << (64 - by) } else { 0 }))
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        (0..N).find(|&at| self.0[at] != 0).map(|at| 64 * at + self.0[at].trailing_zeros() as usize)
    }
}

impl<const N: usize> PartialEq for Words<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_empty()
    }
}

impl<const N: usize> std::hash::Hash for Words<N> {
    #[inline(always)]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for at in 0..N {
                    self.0[at] = self.0[at].$method(other.0[at]);
                }
                self
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; N])
    }
}
