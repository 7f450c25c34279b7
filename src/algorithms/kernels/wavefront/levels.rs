//! The level of each cell. It is held as a *mark*: one more than the level, or 0 for a place that was not entered.
//!
//! A search crosses a square in a few levels. So a byte for each cell, counted from the square's first level, nearly
//! always does, and the square's bytes are one cache line that two vector operations bring up to date.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::super::squares::SIDE;
use super::layout::SquareLayout;
use crate::base::bits::{Buffer, accelerated, ones};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::base::watch::Watch;

/// With fewer places than this for each late cell, a list of those takes longer to sort than an array takes to fill.
const PLACES_FOR_A_LATE_CELL: usize = 64;

pub enum WaveLevels {
    ByPlace(Buffer<u32>),
    BySquare(SquareLevels),
}

pub struct SquareLevels {
    layout: SquareLayout,
    /// By square, the first mark that it got.
    firsts: Buffer<u32>,
    /// By square and cell, one more than the levels since then. It is 0 for a cell that was not entered, or is late.
    offsets: Buffer<[u8; 64]>,
    /// The cells that came too late for a byte, and their marks. They are put in order at the end.
    late: Vec<(u32, u32)>,
    /// Takes the place of all the rest once that list grows long, as it does along a winding way.
    by_place: Option<Buffer<u32>>,
}

impl WaveLevels {
    /// Room for a mark at each place.
    pub fn room(shape: Shape, watch: &Watch) -> Result<Buffer<u32>> {
        watch.afford(shape.place_count() * size_of::<u32>())?;
        let marks = Buffer::zeroed(shape.place_count())?;
        marks.warm_up(marks.len(), || watch.threads() > 1);
        Ok(marks)
    }

    pub fn mark(&self, place: Place) -> u32 {
        match self {
            Self::ByPlace(marks) => marks[place.index()],
            Self::BySquare(levels) => levels.mark(place.index()),
        }
    }

    pub fn into_marks(self, watch: &Watch) -> Result<Buffer<u32>> {
        match self {
            Self::ByPlace(marks) => Ok(marks),
            Self::BySquare(levels) => {
                let (shape, mut marks) = (levels.layout.shape, Self::room(levels.layout.shape, watch)?);
                marks.chunks_mut(shape.stride()).enumerate().for_each(|(row, marks)| levels.write_row(row, marks));
                Ok(marks)
            }
        }
    }
}

impl SquareLevels {
    pub(super) fn new(layout: SquareLayout, watch: &Watch) -> Result<Self> {
        let count = layout.count();
        watch.afford(count * size_of::<([u8; 64], u32)>())?;
        Ok(Self {
            layout,
            firsts: Buffer::zeroed(count)?,
            offsets: Buffer::zeroed(count)?,
            late: Vec::new(),
            by_place: None,
        })
    }

    /// Notes the cells of one level, by square.
    #[inline(never)]
    pub(super) fn note(&mut self, front: &[(u32, u64)], level: u32) {
        if let Some(marks) = &mut self.by_place {
            for &(square, cells) in front {
                ones(cells).for_each(|bit| marks[self.layout.place(square, bit).index()] = level + 1);
            }
            return;
        }
        let (firsts, offsets) = (&mut self.firsts[..], &mut self.offsets[..]);
        dispatch!(Level::new(), simd => {
            for &(square, cells) in front {
                let first = firsts[square as usize].wrapping_sub(1).min(level);
                firsts[square as usize] = first + 1;
                let Ok(offset) = u8::try_from(level - first + 1) else {
                    self.late.extend(ones(cells).map(|bit| (self.layout.place(square, bit).0, level + 1)));
                    continue;
                };
                let known = &mut offsets[square as usize];
                let entered = mask8x64::from_bitmask(simd, cells);
                entered.select(u8x64::splat(simd, offset), u8x64::load_array_ref(simd, known)).store_array(known);
            }
        });
        if self.late.len() > self.layout.shape.place_count() / PLACES_FOR_A_LATE_CELL {
            self.go_on_by_place();
        }
    }

    #[cold]
    fn go_on_by_place(&mut self) {
        let (shape, late) = (self.layout.shape, std::mem::take(&mut self.late));
        let mut marks = Buffer::modest(shape.place_count());
        marks.chunks_mut(shape.stride()).enumerate().for_each(|(row, marks)| self.write_row(row, marks));
        late.into_iter().for_each(|(cell, mark)| marks[cell as usize] = mark);
        (self.by_place, self.offsets) = (Some(marks), Buffer::modest(0));
    }

    pub(super) fn finish(mut self) -> WaveLevels {
        self.late.sort_unstable();
        self.by_place.take().map_or(WaveLevels::BySquare(self), WaveLevels::ByPlace)
    }

    /// The late cells from a place's index on.
    fn late_from(&self, index: usize) -> &[(u32, u32)] {
        &self.late[self.late.partition_point(|&(cell, _)| (cell as usize) < index)..]
    }

    /// The mark of the place with this index. Any index may be given.
    pub fn mark(&self, index: usize) -> u32 {
        if index >= self.layout.shape.place_count() {
            return 0;
        }
        let (square, bit) = self.layout.locate(Place::from_index(index));
        match (self.offsets[square][bit], self.firsts[square]) {
            (0, _) => self.late_from(index).first().filter(|late| late.0 as usize == index).map_or(0, |late| late.1),
            (offset, first) => first + u32::from(offset) - 1,
        }
    }

    /// Writes the marks of a row's cells, given all its places.
    pub fn write_row(&self, row: usize, marks: &mut [u32]) {
        let SquareLayout { shape, stride } = self.layout;
        let (first_square, line) = (row.div_ceil(SIDE) * stride + 1, (row + SIDE - 1) % SIDE);
        let (firsts, offsets) = (&self.firsts[first_square..], &self.offsets[first_square..]);
        let (whole, rest) = marks[1..=shape.cols].as_chunks_mut::<SIDE>();
        let mut last = [0; SIDE];
        accelerated(
            #[inline(always)]
            || {
                let skipped = whole.len();
                for (marks, skipped) in [(whole, 0), (std::slice::from_mut(&mut last), skipped)] {
                    for (marks, (&first, offsets)) in
                        marks.iter_mut().zip(firsts[skipped..].iter().zip(&offsets[skipped..]))
                    {
                        let (offsets, mut eight) = (offsets.as_chunks::<SIDE>().0[line], [0; SIDE]);
                        for at in 0..SIDE {
                            let offset = u32::from(offsets[at]);
                            eight[at] = (first + offset).wrapping_sub(1) & u32::from(offset != 0).wrapping_neg();
                        }
                        *marks = eight;
                    }
                }
            },
        );
        rest.copy_from_slice(&last[..rest.len()]);
        let start = row * shape.stride();
        for &(cell, mark) in self.late_from(start).iter().take_while(|late| (late.0 as usize) < start + shape.stride())
        {
            marks[cell as usize - start] = mark;
        }
    }
}
