//! What a circuit takes on trust, and checks as it runs.

use rustc_hash::FxHashMap;

use crate::algorithms::automata::Sliced;
use crate::engines::automata::Decline;
use crate::language::rules::{Fingerprint, ThingId};

/// A number whose range is guessed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Guessed {
    ValueOf(ThingId),
    Expression(Fingerprint),
}

/// Something that a circuit was not built for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surprise {
    Below(Guessed),
    Above(Guessed),
    /// A line of sight goes on past a cell that is counted.
    LongSight,
    Stacked,
}

#[derive(Default)]
pub struct Guesses {
    ranges: FxHashMap<Guessed, (i64, i64)>,
    pub has_long_sight: bool,
    is_improved: bool,
}

impl Guesses {
    /// The least and the greatest value. `first` gives them where there has been no guess yet.
    pub fn range(&mut self, number: Guessed, first: impl FnOnce() -> (i64, i64)) -> (i64, i64) {
        *self.ranges.entry(number).or_insert_with(first)
    }

    /// Takes a surprise into account, and gives the reason to stop.
    pub fn learn(&mut self, surprise: Surprise) -> Decline {
        match surprise {
            Surprise::Stacked => return crate::engines::automata::STACKED,
            Surprise::LongSight => (self.has_long_sight, self.is_improved) = (true, true),
            Surprise::Below(number) | Surprise::Above(number) => {
                let (low, high) = self.ranges.entry(number).or_default();
                // The digits grow quickly, so that there are few false starts.
                let (old, width) = ((*low, *high), Sliced::width(0, (*high).max(-*low - 1)));
                let size = (1 << (width + (width / 2).clamp(2, 5))).min(Sliced::LARGEST);
                let is_signed = *low < 0 || surprise == Surprise::Below(number);
                (*low, *high) = (if is_signed { -size } else { 0 }, (*high).max(size - 1));
                self.is_improved = (*low, *high) != old;
            }
        }
        Decline::because("a number is too large for a circuit")
    }

    pub fn take_if_improved(&mut self) -> Option<Self> {
        std::mem::take(&mut self.is_improved).then(|| std::mem::take(self))
    }
}
