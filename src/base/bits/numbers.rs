//! A number for each of some places.

use super::Buffer;
use crate::base::geometry::{Place, Shape};

/// Places start with no number. Most boards need only 32 bits for each.
#[derive(Clone, Debug)]
pub enum Numbers {
    /// Each number plus one, or 0 for none.
    Narrow(Buffer<u32>),
    /// Each number with its top bit flipped, or 0 for none. So `i64::MIN` cannot be held.
    Wide(Buffer<i64>),
}

impl Numbers {
    pub fn empty(shape: Shape) -> Self {
        Self::Narrow(Buffer::modest(shape.place_count()))
    }

    #[inline]
    pub fn get(&self, place: Place) -> Option<i64> {
        match self {
            Self::Narrow(stored) => stored[place.index()].checked_sub(1).map(i64::from),
            Self::Wide(stored) => Some(stored[place.index()] ^ i64::MIN).filter(|&number| number != i64::MIN),
        }
    }

    #[inline]
    pub fn set(&mut self, place: Place, number: i64) {
        match self {
            Self::Narrow(stored) if (0..i64::from(u32::MAX)).contains(&number) => {
                stored[place.index()] = number as u32 + 1
            }
            Self::Narrow(_) => {
                self.widen();
                self.set(place, number);
            }
            Self::Wide(stored) => stored[place.index()] = number ^ i64::MIN,
        }
    }

    /// The number at each place, in order of index.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<i64>> {
        let places = match self {
            Self::Narrow(stored) => stored.len(),
            Self::Wide(stored) => stored.len(),
        };
        (0..places).map(|index| self.get(Place::from_index(index)))
    }

    #[cold]
    fn widen(&mut self) {
        let mut wide = Buffer::modest(self.iter().len());
        wide.iter_mut()
            .zip(self.iter())
            .for_each(|(stored, number)| *stored = number.map_or(0, |number| number ^ i64::MIN));
        *self = Self::Wide(wide);
    }
}

impl PartialEq for Numbers {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Numbers {}
