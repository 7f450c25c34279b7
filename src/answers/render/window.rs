//! The part of a board that is drawn.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::base::geometry::{Place, Shape};

/// A rectangle of places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    pub rows: RangeInclusive<usize>,
    pub cols: RangeInclusive<usize>,
}

impl Window {
    pub const WHOLE: Self = Self { rows: 1..=usize::MAX, cols: 1..=usize::MAX };

    /// Some cells and their surroundings, which on a small board are all of it.
    pub(super) fn around(cells: &[Place], shape: Shape) -> Self {
        const REACH: usize = 12;
        let (rows, cols): (Vec<_>, Vec<_>) = cells.iter().map(|&cell| shape.coordinates(cell)).unzip();
        let span = |all: Vec<usize>| {
            let (first, last) = all.iter().fold((usize::MAX, 0), |(low, high), &one| (one.min(low), one.max(high)));
            first.saturating_sub(REACH).max(1)..=last + REACH
        };
        Self { rows: span(rows), cols: span(cols) }
    }

    /// The nearest cells of a board: at least one.
    pub(super) fn within(self, shape: Shape) -> Self {
        let clamp = |range: RangeInclusive<usize>, size: usize| size.min(*range.start())..=size.min(*range.end());
        Self { rows: clamp(self.rows, shape.rows), cols: clamp(self.cols, shape.cols) }
    }

    pub(super) fn height(&self) -> usize {
        self.rows.end() + 1 - self.rows.start()
    }

    pub(super) fn width(&self) -> usize {
        self.cols.end() + 1 - self.cols.start()
    }

    /// Each place with its row and column, in reading order.
    pub(super) fn places(&self, shape: Shape) -> impl Iterator<Item = (usize, usize, Place)> {
        self.rows.clone().flat_map(move |row| self.cols.clone().map(move |col| (row, col, shape.place(row, col))))
    }

    /// Which part of the board this is, in words, unless it is all of it.
    pub(super) fn describe(&self, shape: Shape) -> Option<String> {
        let Self { rows, cols } = self;
        (self.height() < shape.rows || self.width() < shape.cols)
            .then(|| format!("rows {}..{}, columns {}..{}", rows.start(), rows.end(), cols.start(), cols.end()))
    }
}

impl FromStr for Window {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |text: &str| {
            let (first, last) = text.split_once("..")?;
            let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
            (*range.start() > 0 && !range.is_empty()).then_some(range)
        };
        let window =
            text.split_once(',').and_then(|(rows, cols)| Some(Self { rows: range(rows)?, cols: range(cols)? }));
        window.ok_or("give the rows and then the columns, counted from 1, such as 1..20,31..60")
    }
}
