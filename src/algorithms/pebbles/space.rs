//! The boards that IDA* walks. Each is seen twice, as it is and in the mirror, and the greater estimate counts.

use super::Pebbles;
use super::database::{CellSet, Filler, GroupPlacement, Rows, change_plus_one, code};
use crate::algorithms::search::{Deepened, StateSpace, deepen};
use crate::base::bits::{Buffer, accelerated, ones};
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;

#[derive(Clone, Copy)]
struct PebbleBoard<const WORDS: usize> {
    /// By view, a digit for each thing's cell. Those of a group lie together, and spell its placement.
    cells: [[u64; WORDS]; 2],
    /// By view.
    estimates: [u16; 2],
    hole: u16,
    /// Where the hole was a step ago. No route steps straight back.
    before: u16,
}

/// Where a group's digits are in their word, and where its placements begin in the databases.
#[derive(Clone, Copy, Default)]
struct PebbleGroup {
    shift: u32,
    mask: u32,
    first: u32,
}

struct Boards<'a, T, const CELLS: usize, const WORDS: usize> {
    neighbours: [u64; CELLS],
    /// By view and cell, the cell that it is there.
    images: [[usize; CELLS]; 2],
    /// By word, the lowest bit of each digit that is in use.
    units: [u64; WORDS],
    /// By word, and by the lowest bit of a thing's digit.
    groups: [[PebbleGroup; 64]; WORDS],
    rows: &'a Rows<T, CELLS>,
}

/// All the groups but the last are of one size.
pub fn search<T: CellSet, const CELLS: usize, const WORDS: usize>(
    pebbles: &Pebbles,
    groups: &[Vec<usize>],
    least: u64,
    most_states: u64,
    watch: &Watch,
) -> Result<Deepened<usize>> {
    let sizes = || groups.iter().map(|group| CELLS.pow(group.len() as u32));
    let (placements, largest) = (sizes().sum::<usize>(), sizes().max().unwrap_or(0));
    watch.afford(2 * (placements + largest) * size_of::<T>())?;
    let mut databases = Buffer::<T>::zeroed(2 * placements)?;
    let rows = databases.as_chunks_mut::<CELLS>().0.as_chunks_mut().0;
    let Some((mut boards, start)) = Boards::<T, CELLS, WORDS>::new(pebbles, groups, rows, watch)? else {
        return Ok(Deepened::NoRoute);
    };
    let found = accelerated(
        #[inline(always)]
        || deepen(&mut boards, start, least, most_states, watch),
    )?;
    Ok(match found {
        Deepened::Route(steps, route) => Deepened::Route(steps, route.iter().map(|board| board.hole.into()).collect()),
        Deepened::NoRoute => Deepened::NoRoute,
        Deepened::GaveUp(least) => Deepened::GaveUp(least),
    })
}

impl<'a, T: CellSet, const CELLS: usize, const WORDS: usize> Boards<'a, T, CELLS, WORDS> {
    const DIGIT: usize = CELLS.ilog2() as usize;

    /// Fills the databases, and gives the first board too, unless some group cannot get home even alone.
    fn new(
        pebbles: &Pebbles,
        groups: &[Vec<usize>],
        rows: &'a mut Rows<T, CELLS>,
        watch: &Watch,
    ) -> Result<Option<(Self, PebbleBoard<WORDS>)>> {
        let Pebbles { neighbours, mirror, starts, homes } = pebbles;
        let images: [[usize; CELLS]; 2] =
            [std::array::from_fn(|cell| cell), std::array::from_fn(|cell| mirror.get(cell).map_or(0, |&its| its))];
        let (hole, mut units, mut by_digit) = (pebbles.hole(starts), [0; WORDS], [[PebbleGroup::default(); 64]; WORDS]);
        let mut start =
            PebbleBoard { cells: [[0; WORDS]; 2], estimates: [0; 2], hole: hole as u16, before: hole as u16 };
        let mut filler = Filler::new(neighbours, CELLS.pow(groups[0].len() as u32))?;
        let (mut word, mut shift, mut first) = (0, 0, 0);
        for group in groups {
            let width = group.len() * Self::DIGIT;
            if shift + width > 64 {
                (word, shift) = (word + 1, 0);
            }
            let spelt = |cell_of: &dyn Fn(usize) -> usize| {
                group.iter().rev().fold(0, |digits, &thing| digits * CELLS + cell_of(thing))
            };
            // In the mirror, each thing plays the part of the one whose home is the image of its own.
            let placements = images.map(|image| {
                let player = |part: usize| homes.iter().position(|&home| image[home] == homes[part]).unwrap_or(part);
                GroupPlacement { things: spelt(&|part| image[starts[player(part)]]), hole: image[hole] }
            });
            let home = GroupPlacement { things: spelt(&|thing| homes[thing]), hole: pebbles.hole(homes) };
            let own_rows = &mut rows[first / CELLS..][..(1 << width) / CELLS];
            for (view, distance) in filler.fill(own_rows, home, placements, watch)?.into_iter().enumerate() {
                let Some(distance) = distance else { return Ok(None) };
                start.estimates[view] += distance;
                start.cells[view][word] |= (placements[view].things as u64) << shift;
            }
            for digit in (shift..shift + width).step_by(Self::DIGIT) {
                units[word] |= 1 << digit;
                by_digit[word][digit] =
                    PebbleGroup { shift: shift as u32, mask: (1 << width) - 1, first: first as u32 };
            }
            (shift, first) = (shift + width, first + (1 << width));
        }
        let neighbours = std::array::from_fn(|cell| neighbours.get(cell).map_or(0, |&joined| joined));
        Ok(Some((Self { neighbours, images, units, groups: by_digit, rows }, start)))
    }

    /// The word and the lowest bit of the digit that is this cell.
    #[inline(always)]
    fn digit_of(&self, cells: &[u64; WORDS], cell: usize) -> (usize, usize) {
        let (mut word, mut zeros) = (0, 0);
        for (at, &units) in self.units.iter().enumerate() {
            // Taking 1 from each digit of the difference borrows from one that is 0, and from none below that.
            let difference = cells[at] ^ (units * cell as u64);
            let found = (difference.wrapping_sub(units) & !difference) >> (Self::DIGIT - 1) & units;
            (word, zeros) = (word + at * usize::from(found != 0), zeros | found);
        }
        (word % WORDS, zeros.trailing_zeros() as usize % 64)
    }

    /// Lets the thing on a cell step into the hole, in one view.
    #[inline(always)]
    fn step(&self, board: &mut PebbleBoard<WORDS>, view: usize, from: usize, hole: usize) {
        let (from, hole) = (self.images[view][from], self.images[view][hole]);
        let (word, digit) = self.digit_of(&board.cells[view], from);
        let (PebbleGroup { shift, mask, first }, before) = (self.groups[word][digit], board.cells[view][word]);
        let after = before ^ ((from ^ hole) as u64) << digit;
        let things = |cells: u64| (first + ((cells >> shift) as u32 & mask)) as usize;
        let old = code(self.rows, GroupPlacement { things: things(before), hole });
        let new = code(self.rows, GroupPlacement { things: things(after), hole: from });
        board.cells[view][word] = after;
        board.estimates[view] = board.estimates[view] + change_plus_one(old, new) as u16 - 1;
    }
}

impl<T: CellSet, const CELLS: usize, const WORDS: usize> StateSpace for Boards<'_, T, CELLS, WORDS> {
    type State = PebbleBoard<WORDS>;
    type Error = Error;

    #[inline(always)]
    fn expand(&mut self, board: &Self::State, mut next: impl FnMut(Self::State, u64)) -> Result<bool> {
        if board.estimates[0] == 0 {
            return Ok(true);
        }
        let hole = usize::from(board.hole) % CELLS;
        for from in ones(self.neighbours[hole] & !(1 << board.before)) {
            let mut after = PebbleBoard { hole: from as u16, before: board.hole, ..*board };
            self.step(&mut after, 0, from % CELLS, hole);
            self.step(&mut after, 1, from % CELLS, hole);
            next(after, 1);
        }
        Ok(false)
    }

    #[inline(always)]
    fn estimate(&mut self, board: &Self::State) -> Option<u64> {
        Some(board.estimates[0].max(board.estimates[1]).into())
    }
}
