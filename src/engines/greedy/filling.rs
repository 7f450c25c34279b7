//! Filling the cells in reading order, and redoing a patch wherever that gets stuck.
//!
//! Each cell keeps the residual of the window around it. A look suits a cell if every window that holds the cell allows
//! it, so choosing one takes a look-up for each slot, and no branch on the board.

use std::array::from_fn;
use std::cell::Cell;
use std::ops::Range;

use super::STUCK;
use super::palette::{CellPalette, MAX_OPTIONS};
use super::residuals::{BOX, CROSS, IS_KNOWN, MET, ResidualId, Residuals};
use super::window::{LocalGoal, MAX_REACH};
use crate::base::bits::{Buffer, Numbers, ones};
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::meaning::{Config, Problem};

/// How far the patches reach, one after another, from a cell that is stuck.
const PATCH_RADII: [usize; 5] = [1, 2, 3, 5, 8];
/// The board lies inside a margin this wide, so that no window or patch needs a bounds test.
const MARGIN: usize = 8;
const _: () = assert!(MARGIN >= MAX_REACH && MARGIN >= PATCH_RADII[PATCH_RADII.len() - 1]);
/// A patch is given up after about so many times the steps that it takes to fill it with no backtracking.
const PASSES: usize = 8;
/// The work on terms, and that on patches, may each come to so many steps for the board and for each cell.
/// On a large board that is less than it takes to write the goal out as constraints.
const STEPS_FOR_BOARD: usize = 1 << 17;
const STEPS_PER_CELL: usize = 16;

/// The pick of an open cell that has not been filled. That of a cell with one option is 0.
const UNFILLED: u8 = u8::MAX;

/// A configuration that meets the requirement around every cell.
pub fn fill(problem: &Problem, goal: &LocalGoal, palette: &CellPalette) -> Attempt<Config> {
    let spots = (problem.shape.rows + 2 * MARGIN) * (problem.shape.cols + MARGIN) + MARGIN;
    problem.watch.afford(4 * spots)?;
    // As one buffer, the three lists are soon large enough for a huge page.
    let mut storage = Buffer::zeroed(2 * spots)?;
    Filling::new(problem, goal, palette, &mut storage)?.complete()
}

/// A *spot* here is an index into the board with its margin.
struct Filling<'a> {
    problem: &'a Problem<'a>,
    palette: &'a CellPalette<'a>,
    table: Residuals<'a>,
    stride: usize,
    /// By slot, what it adds to the centre's spot.
    offsets: Vec<usize>,
    /// By sort, a bit for each look on offer, and [`IS_KNOWN`]. It is 0 if there is nothing to choose.
    offers: [u64; 256],
    /// By sort, the look of the first option. It is preferred, so that few cells change.
    firsts: [u8; 256],
    /// By spot: the sort, the look that has been picked, and the residual of the window around it.
    sorts: &'a mut [u8],
    picks: &'a mut [u8],
    residuals: &'a mut [ResidualId],
    /// The work on patches so far. A step is a look at one cell.
    steps: usize,
}

/// A look if it is among some, and otherwise the next one that is, going round.
#[inline(always)]
fn next_among(looks: u64, wanted: u8) -> u8 {
    (looks.rotate_right(wanted.into()).trailing_zeros() as u8 + wanted) % 64
}

impl<'a> Filling<'a> {
    fn new(
        problem: &'a Problem<'a>,
        goal: &LocalGoal,
        palette: &'a CellPalette,
        storage: &'a mut [ResidualId],
    ) -> Attempt<Self> {
        let shape = problem.shape;
        let allowance = STEPS_FOR_BOARD + STEPS_PER_CELL * shape.cell_count();
        let table = Residuals::new(&goal.requirement, palette, problem.watch, allowance)?;
        let stride = shape.cols + MARGIN;
        let offsets = table.offsets().map(|(down, right)| (down * stride as isize + right) as usize).collect();
        let (mut offers, mut firsts) = ([0; 256], [0; 256]);
        for (index, sort) in palette.sorts.iter().enumerate().filter(|(_, sort)| sort.options.len() > 1) {
            offers[index] = sort.options.iter().fold(IS_KNOWN, |all, option| all | 1 << option.look);
            firsts[index] = sort.options[0].look as u8;
        }
        let (residuals, bytes) = storage.split_at_mut(storage.len() / 2);
        let (sorts, picks) = bytemuck::cast_slice_mut(bytes).split_at_mut(residuals.len());
        residuals.fill(MET);
        let filling =
            Self { problem, palette, table, stride, offsets, offers, firsts, sorts, picks, residuals, steps: 0 };
        for row in 1..=shape.rows {
            let spots = filling.row(row);
            filling.sorts[spots].copy_from_slice(&palette.sort_at[shape.row(row)]);
        }
        Ok(filling)
    }

    fn row(&self, row: usize) -> Range<usize> {
        let first = (row - 1 + MARGIN) * self.stride + MARGIN;
        first..first + self.problem.shape.cols
    }

    fn is_open(&self, spot: usize) -> bool {
        self.offers[usize::from(self.sorts[spot])] != 0
    }

    fn complete(mut self) -> Attempt<Config> {
        let shape = self.problem.shape;
        self.open_windows()?;
        for row in 1..=shape.rows {
            self.problem.watch.spend(shape.cols)?;
            let mut rest = self.row(row);
            while let Some(spot) = self.fill_quickly(rest.clone()) {
                match self.suitable_looks(spot)? {
                    0 => self.repair(spot)?,
                    looks => self.pick(spot, next_among(looks, self.firsts[usize::from(self.sorts[spot])]).into()),
                }
                rest.start = spot + 1;
            }
        }
        Ok(self.config())
    }

    /// Puts in what each window holds from the start.
    fn open_windows(&mut self) -> Attempt<()> {
        let (palette, mut givens) = (self.palette, [0; 256]);
        givens
            .iter_mut()
            .zip(&palette.sorts)
            .for_each(|(given, sort)| *given = (sort.given - palette.offered_looks) as u8);
        let looks = std::mem::take(&mut self.picks);
        looks.iter_mut().zip(&*self.sorts).for_each(|(look, &sort)| *look = givens[usize::from(sort)]);
        // A window that is like the one before it is not read again.
        let mut differs = vec![0; self.problem.shape.cols];
        for row in 1..=self.problem.shape.rows {
            let spots = self.row(row);
            self.problem.watch.spend(spots.len())?;
            differs.fill(0);
            differs[spots.len() - 1] = 1;
            for start in self.offsets.iter().map(|&offset| spots.start.wrapping_add(offset)) {
                let pairs = looks[start..].iter().zip(&looks[start + 1..]);
                differs.iter_mut().zip(pairs).for_each(|(differs, (own, next))| *differs |= u8::from(own != next));
            }
            let mut first = spots.start;
            for last in memchr::memchr_iter(1, &differs).map(|index| spots.start + index) {
                let residual = self.opening(first)?;
                self.table.can_be_met(residual)?.then_some(()).ok_or(STUCK)?;
                self.residuals[std::mem::replace(&mut first, last + 1)..=last].fill(residual);
            }
        }
        looks.fill(0);
        self.picks = looks;
        Ok(())
    }

    /// The residual around a cell before any is filled.
    fn opening(&mut self, centre: usize) -> Attempt<ResidualId> {
        let mut residual = self.table.first;
        for (slot, &offset) in self.offsets.iter().enumerate() {
            let sort = &self.palette.sorts[usize::from(self.sorts[centre.wrapping_add(offset)])];
            residual = self.table.after(residual, slot, sort.given)?;
        }
        Ok(residual)
    }

    /// Fills some spots of a row as far as that is quick. Gives the first open one that it has not filled.
    fn fill_quickly(&mut self, mut spots: Range<usize>) -> Option<usize> {
        match self.offsets.len() {
            CROSS => self.fill_from_table::<CROSS>(spots),
            BOX => self.fill_from_table::<BOX>(spots),
            _ => spots.find(|&spot| self.is_open(spot)),
        }
    }

    /// [`Filling::suitable_looks`] and [`Filling::pick`], up to the first spot for which the table has no look.
    #[inline(never)]
    fn fill_from_table<const SLOTS: usize>(&mut self, spots: Range<usize>) -> Option<usize> {
        let (allowed, steps) = (self.table.allowed.as_chunks::<SLOTS>().0, &self.table.steps[..]);
        let (all, looks) = (Cell::from_mut(&mut self.residuals[..]).as_slice_of_cells(), self.palette.looks.len());
        let (sorts, picks) = (&self.sorts[spots.clone()], &mut self.picks[spots.clone()]);
        let around: [_; SLOTS] = from_fn(|slot| &all[spots.start.wrapping_sub(self.offsets[slot])..][..sorts.len()]);
        for (index, (&sort, pick)) in sorts.iter().zip(picks).enumerate() {
            let mut suitable = self.offers[usize::from(sort)];
            if suitable == 0 {
                continue;
            }
            let mut before = [0; SLOTS];
            for slot in 0..SLOTS {
                before[slot] = usize::from(around[slot][index].get());
                suitable &= allowed[before[slot]][slot];
            }
            if suitable <= IS_KNOWN {
                return Some(spots.start + index);
            }
            *pick = next_among(suitable & !IS_KNOWN, self.firsts[usize::from(sort)]);
            for slot in 0..SLOTS {
                around[slot][index].set(steps[(before[slot] * SLOTS + slot) * looks + usize::from(*pick)]);
            }
        }
        None
    }

    fn suitable_looks(&mut self, spot: usize) -> Attempt<u64> {
        let mut suitable = self.offers[usize::from(self.sorts[spot])] & !IS_KNOWN;
        for (slot, &offset) in self.offsets.iter().enumerate() {
            suitable &= self.table.allowed_looks(self.residuals[spot.wrapping_sub(offset)], slot)?;
        }
        Ok(suitable)
    }

    /// Gives a cell one of its [`Filling::suitable_looks`].
    fn pick(&mut self, spot: usize, look: usize) {
        let (slots, looks) = (self.offsets.len(), self.palette.looks.len());
        for (slot, &offset) in self.offsets.iter().enumerate() {
            let residual = &mut self.residuals[spot.wrapping_sub(offset)];
            *residual = self.table.steps[(usize::from(*residual) * slots + slot) * looks + look];
        }
        self.picks[spot] = look as u8;
    }

    /// Fills a cell that no look suits, by emptying ever more of the cells before it and searching those again.
    fn repair(&mut self, stuck: usize) -> Attempt<()> {
        for radius in PATCH_RADII {
            let rows = (0..=radius).map(|up| stuck - up * self.stride);
            let near = rows.flat_map(|middle| (middle - radius..=stuck.min(middle + radius)).rev());
            let mut patch = Vec::from_iter(near.filter(|&spot| self.is_open(spot)));
            self.empty(&patch, stuck)?;
            let limit = self.steps + PASSES * (patch.len() + 4).pow(2) / 2;
            if self.search(&mut patch, limit.min(STEPS_FOR_BOARD + STEPS_PER_CELL * stuck))? {
                return Ok(());
            }
        }
        Err(STUCK.into())
    }

    /// Takes the looks off a patch. No cell after the one that is stuck has been filled.
    fn empty(&mut self, patch: &[usize], stuck: usize) -> Attempt<()> {
        patch.iter().for_each(|&spot| self.picks[spot] = UNFILLED);
        let mut centres =
            Vec::from_iter(patch.iter().flat_map(|spot| self.offsets.iter().map(|&own| spot.wrapping_sub(own))));
        centres.sort_unstable();
        centres.dedup();
        self.steps += centres.len();
        for centre in centres {
            if self.sorts[centre] == 0 {
                continue;
            }
            let mut residual = self.opening(centre)?;
            for (slot, spot) in self.offsets.iter().map(|&offset| centre.wrapping_add(offset)).enumerate() {
                if spot < stuck && self.is_open(spot) && self.picks[spot] != UNFILLED {
                    residual = self.table.after(residual, slot, self.picks[spot].into())?;
                }
            }
            self.residuals[centre] = residual;
        }
        Ok(())
    }

    /// Fills some cells by backtracking, each time the one with the fewest looks left, until the steps come to a limit.
    /// If it fails, they are left to be emptied.
    fn search(&mut self, cells: &mut [usize], limit: usize) -> Attempt<bool> {
        let mut tightest: Option<(usize, u64)> = None;
        for (index, &spot) in cells.iter().enumerate() {
            let looks = self.suitable_looks(spot)?;
            tightest = tightest.filter(|(_, own)| own.count_ones() <= looks.count_ones()).or(Some((index, looks)));
        }
        let Some((index, looks)) = tightest else { return Ok(true) };
        self.steps += cells.len();
        self.problem.watch.spend(cells.len())?;
        cells[..=index].rotate_right(1);
        let (spot, rest) = (cells[0], &mut cells[1..]);
        let mut before = [MET; (2 * MAX_REACH + 1).pow(2)];
        before
            .iter_mut()
            .zip(&self.offsets)
            .for_each(|(own, &offset)| *own = self.residuals[spot.wrapping_sub(offset)]);
        for look in ones(looks) {
            if self.steps > limit {
                break;
            }
            self.pick(spot, look);
            if self.search(rest, limit)? {
                return Ok(true);
            }
            self.offsets.iter().zip(before).for_each(|(&offset, own)| self.residuals[spot.wrapping_sub(offset)] = own);
        }
        Ok(false)
    }

    fn config(&self) -> Config {
        let (shape, sorts) = (self.problem.shape, &self.palette.sorts);
        // By sort and look, the option's tile and its index.
        let mut options = vec![[(0, 0); MAX_OPTIONS + 1]; sorts.len()];
        for (by_look, sort) in options.iter_mut().zip(sorts) {
            sort.options.iter().zip(0_u8..).for_each(|(option, index)| by_look[option.look] = (option.tile, index));
        }
        let mut chosen = vec![Numbers::empty(shape); self.problem.open_fields.len()];
        let (mut changes, mut changed) = (Vec::with_capacity(shape.cell_count()), vec![(Place(0), 0); shape.cols]);
        for row in 1..=shape.rows {
            let filled = self.sorts[self.row(row)].iter().zip(&self.picks[self.row(row)]);
            let filled = filled.map(|(&sort, &look)| (usize::from(sort), usize::from(look) % (MAX_OPTIONS + 1)));
            let (cells, mut count) = (shape.row(row).map(Place::from_index).zip(filled), 0);
            for ((cell, (sort, look)), &symbol) in cells.clone().zip(&self.problem.board.symbols()[shape.row(row)]) {
                changed[count] = (cell, options[sort][look].0);
                count += usize::from(options[sort][look].0 != symbol);
            }
            changes.extend_from_slice(&changed[..count]);
            for (field, numbers) in chosen.iter_mut().enumerate() {
                for (cell, (sort, look)) in cells.clone() {
                    let number = sorts[sort].options[usize::from(options[sort][look].1)].numbers[field];
                    number.into_iter().for_each(|number| numbers.set(cell, number));
                }
            }
        }
        Config { changes, chosen: chosen.into(), ..Config::default() }
    }
}
