//! Vectors of 8 to 64 bits to a lane, and what can be made of one.

use bytemuck::Pod;
use num_traits::{PrimInt, Signed, WrappingAdd, WrappingMul, WrappingSub};

use super::bounds::INFINITE;
use super::machine::LONGEST_BATCH;
use crate::base::bits::{ByteSet, accelerated, ones};

/// The bytes of a lane. A condition has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    Byte = 1,
    Short = 2,
    Word = 4,
    Long = 8,
}

impl Width {
    /// There is no narrower width than a byte.
    pub fn halved(self) -> Self {
        match self {
            Self::Byte | Self::Short => Self::Byte,
            Self::Word => Self::Short,
            Self::Long => Self::Word,
        }
    }
}

/// The bounds of a program show that its results fit. The greatest value stands for `infinite`.
pub trait Lane: Pod + PrimInt + Signed + WrappingAdd + WrappingSub + WrappingMul + Into<i64> {
    /// The low bits of a finite number.
    fn wrapping_from(value: i64) -> Self;

    #[inline(always)]
    fn narrow(value: i64) -> Self {
        Self::wrapping_from(value.min(Self::max_value().into()))
    }

    #[inline(always)]
    fn widen(self) -> i64 {
        if self == Self::max_value() { INFINITE } else { self.into() }
    }
}

macro_rules! lanes {
    ($($integer:ty),*) => {$(
        impl Lane for $integer {
            #[inline(always)]
            fn wrapping_from(value: i64) -> Self {
                value as Self
            }
        }
    )*};
}
lanes!(i8, i16, i32, i64);

/// Compiles some code for each width, with a name for the type of its lanes.
macro_rules! for_width {
    ($width:expr, $lane:ident => $work:expr) => {
        match $width {
            $crate::engines::planes::lanes::Width::Byte => {
                type $lane = i8;
                $work
            }
            $crate::engines::planes::lanes::Width::Short => {
                type $lane = i16;
                $work
            }
            $crate::engines::planes::lanes::Width::Word => {
                type $lane = i32;
                $work
            }
            $crate::engines::planes::lanes::Width::Long => {
                type $lane = i64;
                $work
            }
        }
    };
}
pub(super) use for_width;

/// A register's lanes in one batch.
#[derive(Clone, Copy)]
pub struct Lanes<'a> {
    pub bytes: &'a [u8],
    pub width: Width,
}

impl<'a> Lanes<'a> {
    /// `T` is of the lanes' own width.
    #[inline(always)]
    pub fn items<T: Pod>(self) -> &'a [T] {
        bytemuck::cast_slice(self.bytes)
    }

    #[inline(always)]
    pub fn get(self, lane: usize) -> i64 {
        for_width!(self.width, T => self.items::<T>()[lane].widen())
    }

    /// Replaces the contents of a list with the lanes.
    pub fn widen_into(self, values: &mut Vec<i64>) {
        values.clear();
        for_width!(self.width, T => values.extend(self.items::<T>().iter().map(|lane| lane.widen())));
    }

    /// The caller has made sure that the total is finite, and fits.
    pub fn sum(self) -> i64 {
        accelerated(
            #[inline(always)]
            || match self.width {
                Width::Byte => sum::<i8, i16>(self.items(), 256),
                Width::Short => sum::<i16, i32>(self.items(), LONGEST_BATCH),
                Width::Word => sum::<i32, i64>(self.items(), LONGEST_BATCH),
                Width::Long => sum::<i64, i64>(self.items(), LONGEST_BATCH),
            },
        )
    }

    pub fn least(self) -> i64 {
        for_width!(self.width, T => extreme(self.items(), T::MAX, T::min))
    }

    /// There is at least one lane.
    pub fn greatest(self) -> i64 {
        for_width!(self.width, T => extreme(self.items(), T::MIN, T::max))
    }

    /// Hands over a condition as bits: each word with the lane that it starts at.
    #[inline]
    pub fn words(self) -> impl Iterator<Item = (usize, u64)> {
        assert_eq!(self.width, Width::Byte, "a condition is 0 or 1");
        let mut words = [0; LONGEST_BATCH / 64];
        ByteSet::from_iter([1]).mark(self.bytes, &mut words);
        (0..self.bytes.len()).step_by(64).zip(words)
    }

    /// Visits the lanes where a condition holds.
    #[inline]
    pub fn each_true(self, mut visit: impl FnMut(usize) -> super::Attempt<()>) -> super::Attempt<()> {
        for (first, word) in self.words() {
            for bit in ones(word) {
                visit(first + bit)?;
            }
        }
        Ok(())
    }
}

/// `Total` holds the sum of so many lanes.
#[inline(always)]
fn sum<T: Lane, Total: Lane>(lanes: &[T], most: usize) -> i64 {
    let mut total = 0;
    for chunk in lanes.chunks(most) {
        let mut own = Total::zero();
        for &lane in chunk {
            own = own + Total::wrapping_from(lane.into());
        }
        total += own.into();
    }
    total
}

fn extreme<T: Lane>(lanes: &[T], first: T, pick: impl Fn(T, T) -> T) -> i64 {
    accelerated(
        #[inline(always)]
        || {
            let mut picked = first;
            for &lane in lanes {
                picked = pick(picked, lane);
            }
            picked.widen()
        },
    )
}
