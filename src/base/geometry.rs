//! Headings, places and the shape of a board.
//!
//! A board is stored row by row inside a frame one place wide. The frame is the language's rim, so
//! a step from any cell lands on a valid index and needs no bounds test.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range};

/// The symbol, and the tile, of every place in the frame round the cells.
pub const RIM: u8 = 0;

/// A direction of travel, in eighths of a turn clockwise from up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Heading(u8);

impl Heading {
    pub const UP: Self = Self(0);
    pub const RIGHT: Self = Self(2);
    pub const DOWN: Self = Self(4);
    pub const LEFT: Self = Self(6);

    pub const NAMES: [&str; 8] = ["up", "upright", "right", "downright", "down", "downleft", "left", "upleft"];

    /// The heading `index` eighths of a turn clockwise from up.
    pub const fn from_index(index: usize) -> Self {
        Self((index % 8) as u8)
    }

    /// The heading `quarter` quarter turns clockwise from up.
    pub const fn from_quarter(quarter: usize) -> Self {
        Self::from_index(2 * quarter)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(Self::from_index)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Up, right, down and left as 0 to 3.
    pub const fn quarter(self) -> usize {
        self.index() / 2
    }

    pub const fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    /// This heading after `quarters` quarter turns clockwise.
    pub const fn turned(self, quarters: usize) -> Self {
        Self::from_index(self.index() + 2 * quarters)
    }

    pub const fn opposite(self) -> Self {
        self.turned(2)
    }

    /// The change of row and of column in one step.
    pub const fn delta(self) -> (isize, isize) {
        [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)][self.index()]
    }
}

/// A set of headings: bit `i` stands for the heading with index `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Headings(pub u8);

impl Headings {
    pub const NONE: Self = Self(0);
    pub const FOUR: Self = Self(0b0101_0101);
    pub const EIGHT: Self = Self(0xff);

    pub const fn only(heading: Heading) -> Self {
        Self(1 << heading.0)
    }

    pub const fn contains(self, heading: Heading) -> bool {
        self.0 >> heading.0 & 1 == 1
    }

    /// Adds a heading, and says whether it was new.
    pub fn insert(&mut self, heading: Heading) -> bool {
        let fresh = !self.contains(heading);
        *self |= Self::only(heading);
        fresh
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Every heading after `quarters` quarter turns clockwise.
    pub const fn turned(self, quarters: usize) -> Self {
        Self(self.0.rotate_left(2 * quarters as u32))
    }

    /// The headings, clockwise from up.
    pub fn iter(self) -> impl Iterator<Item = Heading> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let first = (rest != 0).then(|| Heading(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            first
        })
    }
}

impl BitOr for Headings {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Headings {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Headings {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Heading> for Headings {
    fn from_iter<I: IntoIterator<Item = Heading>>(headings: I) -> Self {
        headings.into_iter().map(Self::only).fold(Self::NONE, BitOr::bitor)
    }
}

/// A cell or a place on the rim, as its index in the framed board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub u32);

impl Place {
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The size of a board. Cells have rows `1..=rows` and columns `1..=cols`; the rest is rim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
}

impl Shape {
    /// The distance between the indices of two places, one above the other.
    pub const fn stride(self) -> usize {
        self.cols + 2
    }

    /// How many places there are, rim included.
    pub const fn place_count(self) -> usize {
        (self.rows + 2) * self.stride()
    }

    pub const fn cell_count(self) -> usize {
        self.rows * self.cols
    }

    pub const fn place(self, row: usize, col: usize) -> Place {
        Place::from_index(row * self.stride() + col)
    }

    /// The cell or rim place at these coordinates, if there is one.
    pub fn checked_place(self, row: i64, col: i64) -> Option<Place> {
        let (row, col) = (usize::try_from(row).ok()?, usize::try_from(col).ok()?);
        (row <= self.rows + 1 && col <= self.cols + 1).then(|| self.place(row, col))
    }

    /// The row and the column of a place.
    pub const fn coordinates(self, place: Place) -> (usize, usize) {
        (place.index() / self.stride(), place.index() % self.stride())
    }

    pub fn is_cell(self, place: Place) -> bool {
        let (row, col) = self.coordinates(place);
        (1..=self.rows).contains(&row) && (1..=self.cols).contains(&col)
    }

    /// The indices of one row's cells.
    pub const fn row(self, row: usize) -> Range<usize> {
        let first = self.place(row, 1).index();
        first..first + self.cols
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Place> {
        (1..=self.rows).flat_map(move |row| self.row(row)).map(Place::from_index)
    }

    /// What one step adds to an index.
    pub const fn offset(self, heading: Heading) -> isize {
        let (down, right) = heading.delta();
        down * self.stride() as isize + right
    }

    /// The place one step from a cell.
    pub const fn step(self, cell: Place, heading: Heading) -> Place {
        Place::from_index(cell.index().wrapping_add_signed(self.offset(heading)))
    }

    /// The cell one step from any place, if that is a cell.
    pub fn cell_ahead(self, place: Place, heading: Heading) -> Option<Place> {
        let ((row, col), (down, right)) = (self.coordinates(place), heading.delta());
        self.checked_place(row as i64 + down as i64, col as i64 + right as i64).filter(|&next| self.is_cell(next))
    }

    /// The rim, anticlockwise from `(1, 0)`. Its corners count only with eight headings.
    pub fn rim(self, compass: Headings) -> impl Iterator<Item = Place> {
        let (bottom, right) = (self.rows + 1, self.cols + 1);
        let corner = usize::from(compass == Headings::EIGHT);
        let left_side = (1..bottom + corner).map(|row| (row, 0));
        let bottom_side = (1..right + corner).map(move |col| (bottom, col));
        let right_side = (1 - corner..bottom).rev().map(move |row| (row, right));
        let top_side = (1 - corner..right).rev().map(|col| (0, col));
        let sides = left_side.chain(bottom_side).chain(right_side).chain(top_side);
        sides.map(move |(row, col)| self.place(row, col))
    }

    /// Where a place stands in [`Shape::rim`], from 1.
    pub fn rim_number(self, place: Place, compass: Headings) -> usize {
        let (row, col) = self.coordinates(place);
        let corner = usize::from(compass == Headings::EIGHT);
        let (height, width) = (self.rows + corner, self.cols + corner);
        if col == 0 && row > 0 {
            row
        } else if row > self.rows {
            height + col
        } else if col > self.cols {
            height + width + self.rows + 1 - row
        } else {
            2 * height + width + self.cols + 1 - col
        }
    }

    /// The headings away from each side that a rim place or an outermost cell lies on.
    pub fn inward(self, place: Place) -> Headings {
        if !self.is_cell(place) {
            let enters = |heading: &Heading| self.cell_ahead(place, *heading).is_some();
            let square = Headings::FOUR.iter().find(enters);
            return square.or_else(|| Headings::EIGHT.iter().find(enters)).into_iter().collect();
        }
        let faces_in = |heading: &Heading| self.cell_ahead(place, heading.opposite()).is_none();
        Headings::FOUR.iter().filter(faces_in).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rim_numbers_follow_the_rim() {
        let shape = Shape { rows: 2, cols: 3 };
        for (compass, length) in [(Headings::FOUR, 10), (Headings::EIGHT, 14)] {
            let numbers = shape.rim(compass).map(|place| shape.rim_number(place, compass));
            assert!(numbers.eq(1..=length));
        }
    }

    #[test]
    fn inward_leads_away_from_each_side() {
        let shape = Shape { rows: 3, cols: 3 };
        let names = |row, col| -> Vec<_> { shape.inward(shape.place(row, col)).iter().map(Heading::name).collect() };
        assert_eq!(names(1, 0), ["right"]);
        assert_eq!(names(0, 0), ["downright"]);
        assert_eq!(names(3, 1), ["up", "right"]);
        assert!(names(2, 2).is_empty());
    }
}
