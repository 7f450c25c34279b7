//! A place and a heading, packed for speed.

use crate::base::geometry::{Heading, Place};

/// A place and a heading in one word, so that a move is an addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pose(pub u32);

/// What a move adds to a [`Pose`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PoseShift(u32);

impl Pose {
    #[inline(always)]
    pub fn new(place: Place, heading: Heading) -> Self {
        Self(place.0 << 3 | heading.index() as u32)
    }

    #[inline(always)]
    pub fn place(self) -> Place {
        Place(self.0 >> 3)
    }

    #[inline(always)]
    pub fn heading(self) -> Heading {
        Heading::from_index(self.0 as usize)
    }

    #[inline(always)]
    pub fn shifted(self, shift: PoseShift) -> Self {
        Self(self.0.wrapping_add(shift.0))
    }
}

impl PoseShift {
    /// Goes `offset` places on, and turns from one heading to another.
    #[inline(always)]
    pub fn new(offset: isize, from: Heading, to: Heading) -> Self {
        Self((8 * offset + to.index() as isize - from.index() as isize) as u32)
    }

    #[inline(always)]
    pub fn times(self, count: u32) -> Self {
        Self(self.0.wrapping_mul(count))
    }
}
