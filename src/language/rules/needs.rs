//! What the value of an expression depends on.
//!
//! The same set also says what a place in a spec offers, so checking that an expression may stand
//! there is a test for a subset.

use std::ops::BitOr;

/// The low half holds flags. The high half holds two bits for each enclosing cell, nearest first:
/// one for the cell and one for its heading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs(u64);

impl Needs {
    pub const NOTHING: Self = Self(0);
    /// The tile on the current cell: its kind, value or piece.
    pub const TILE: Self = Self(1);
    /// Which cell the current one is, beyond its tile.
    pub const PLACE: Self = Self(1 << 1);
    /// The heading by which the current cell was reached.
    pub const HEADING: Self = Self(1 << 2);
    pub const REGISTERS: Self = Self(1 << 3);
    /// Header values, the board's size or the case's number.
    pub const HEADER: Self = Self(1 << 4);
    /// Cells other than the current one.
    pub const BOARD: Self = Self(1 << 5);
    /// Which piece stands on the current cell or any other; `price` too.
    pub const PIECES: Self = Self(1 << 6);
    pub const LIGHT: Self = Self(1 << 7);
    pub const TRAVELLER: Self = Self(1 << 8);
    pub const ANSWER: Self = Self(1 << 9);
    /// Every case of a file.
    pub const TOTALS: Self = Self(1 << 10);
    /// A chosen number, link or part.
    pub const CHOSEN: Self = Self(1 << 15);

    /// The nearest enclosing cell.
    pub const OUTER: Self = Self(1 << 32);
    pub const OUTER_HEADING: Self = Self(1 << 33);
    /// Any enclosing cell, or its heading.
    pub const ENCLOSING: Self = Self(u64::MAX << 32);

    /// The current cell.
    pub const CELL: Self = Self::TILE.with(Self::PLACE);
    /// All that can differ between two evaluations in one scene.
    pub const VIEWPOINT: Self = Self::CELL.with(Self::HEADING).with(Self::REGISTERS).with(Self::ENCLOSING);
    /// All that a choice can change.
    pub const CONFIGURATION: Self = Self::PIECES.with(Self::CHOSEN).with(Self::LIGHT).with(Self::TRAVELLER);
    /// All that an expression may need and still be tabulated by tile and registers for one board.
    pub const TABULATED: Self = Self::TILE.with(Self::PIECES).with(Self::REGISTERS).with(Self::HEADER);

    pub const fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub const fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub const fn any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub const fn within(self, allowed: Self) -> bool {
        self.0 & !allowed.0 == 0
    }

    /// These needs, as seen from a cell that the current one encloses. It turns X's needs into `outer.X`'s.
    pub fn seen_from_within(self) -> Self {
        let further = Self((self.0 & Self::ENCLOSING.0) << 2);
        let own = self.implies(Self::CELL, Self::OUTER) | self.implies(Self::HEADING, Self::OUTER_HEADING);
        self.of_no_cell() | further | own
    }

    /// These needs, as seen from the enclosing cell. It turns the needs of an argument into its function's.
    pub fn seen_from_without(self) -> Self {
        let nearer = Self((self.0 >> 34) << 32);
        let own = self.implies(Self::OUTER, Self::PLACE) | self.implies(Self::OUTER_HEADING, Self::HEADING);
        self.of_no_cell() | nearer | own
    }

    /// How many enclosing cells lie between the current one and the furthest that is needed, that one included.
    pub const fn reach(self) -> usize {
        (u32::BITS - ((self.0 >> 32) as u32).leading_zeros()).div_ceil(2) as usize
    }

    /// Those of these needs that are about neither the current cell nor an enclosing one.
    pub const fn of_no_cell(self) -> Self {
        self.without(Self::CELL.with(Self::HEADING).with(Self::ENCLOSING))
    }

    /// `then` if any of `these` is needed, and otherwise nothing.
    pub const fn implies(self, these: Self, then: Self) -> Self {
        if self.any(these) { then } else { Self::NOTHING }
    }
}

impl BitOr for Needs {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

impl FromIterator<Needs> for Needs {
    fn from_iter<I: IntoIterator<Item = Needs>>(all: I) -> Self {
        all.into_iter().fold(Self::NOTHING, Self::with)
    }
}
