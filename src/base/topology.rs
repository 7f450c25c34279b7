//! Which places lie next to which: the one home of the rim and of wrapping.

use super::geometry::{Heading, Headings, Place, Shape};

/// A row and a column, on the board or anywhere off it.
pub type RowCol = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    pub shape: Shape,
    /// The four or the eight headings.
    pub compass: Headings,
    /// Whether each edge is joined to its opposite, so that there is no rim.
    pub wraps: bool,
}

impl Topology {
    /// Stands for an infinite row or column, which is off every board, even one that wraps.
    pub const FAR: i64 = i64::MAX;

    pub fn position(self, place: Place) -> RowCol {
        let (row, col) = self.shape.coordinates(place);
        (row as i64, col as i64)
    }

    /// A position, brought back onto the board if that wraps.
    pub fn wrapped(self, (row, col): RowCol) -> RowCol {
        let wrap = |number: i64, size: usize| (number.rem_euclid(size as i64) + size as i64 - 1) % size as i64 + 1;
        match self.wraps && row != Self::FAR && col != Self::FAR {
            true => (wrap(row, self.shape.rows), wrap(col, self.shape.cols)),
            false => (row, col),
        }
    }

    /// The position one step on.
    pub fn ahead(self, (row, col): RowCol, heading: Heading) -> RowCol {
        let (down, right) = heading.delta();
        let add = |number: i64, change: isize| {
            if number == Self::FAR { number } else { number.saturating_add(change as i64) }
        };
        self.wrapped((add(row, down), add(col, right)))
    }

    pub fn is_cell(self, (row, col): RowCol) -> bool {
        (1..=self.shape.rows as i64).contains(&row) && (1..=self.shape.cols as i64).contains(&col)
    }

    /// The cell or the place of the rim at a position, if there is one.
    pub fn place_at(self, position: RowCol) -> Option<Place> {
        let (row, col) = self.wrapped(position);
        let is_corner = !self.is_cell((row, 1)) && !self.is_cell((1, col));
        self.shape.checked_place(row, col).filter(|_| !is_corner || self.compass == Headings::EIGHT)
    }

    /// The place one step from a cell.
    #[inline]
    pub fn step(self, cell: Place, heading: Heading) -> Place {
        let next = self.shape.step(cell, heading);
        if !self.wraps || self.shape.is_cell(next) {
            return next;
        }
        let (row, col) = self.ahead(self.position(cell), heading);
        self.shape.place(row as usize, col as usize)
    }

    /// The cell so many rows down and columns right of another, unless that is off the board.
    #[inline]
    pub fn jump(self, cell: Place, (down, right): (i64, i64)) -> Option<Place> {
        let (row, col) = self.position(cell);
        let reduced = |change: i64, size: usize| if self.wraps { change % size as i64 } else { change };
        let row = row.checked_add(reduced(down, self.shape.rows))?;
        let (row, col) = self.wrapped((row, col.checked_add(reduced(right, self.shape.cols))?));
        self.is_cell((row, col)).then(|| self.shape.place(row as usize, col as usize))
    }

    /// The places one step from a position, the rim's included. Each comes once, with the first heading that reaches it.
    pub fn neighbours(self, from: RowCol) -> impl Iterator<Item = (Heading, Place)> {
        self.distinct_headings()
            .iter()
            .filter_map(move |heading| Some((heading, self.place_at(self.ahead(from, heading))?)))
    }

    /// The headings, less those that lead where an earlier one does, as on a board that wraps and is two cells wide.
    pub fn distinct_headings(self) -> Headings {
        if !self.wraps || self.shape.rows.min(self.shape.cols) > 2 {
            return self.compass;
        }
        let target = |heading| self.ahead((1, 1), heading);
        let is_first =
            |&heading: &Heading| self.compass.iter().find(|&first| target(first) == target(heading)) == Some(heading);
        self.compass.iter().filter(is_first).collect()
    }

    /// The places of the rim, anticlockwise from `(1, 0)`.
    pub fn rim(self) -> impl Iterator<Item = Place> {
        self.shape.rim(self.compass).filter(move |_| !self.wraps)
    }
}
