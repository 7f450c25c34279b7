//! A flood along straight runs, a square at a time.
//!
//! A few shifts spread any number of seeds along their runs inside a square. What spills over its edge is
//! queued for the next one. The inner loop does not branch on the board. The first two words of a square
//! are, by axis, the open cells that have not been swept along it.

use bytemuck::Pod;

use super::RunThrough;
use crate::algorithms::kernels::squares::{LEFT_COLUMN, SIDE, Seed, SeedQueue, Squares};

/// By axis, the cells at which runs enter a square from lower indices, and from higher ones.
const EDGES: [[u64; 2]; 2] = [[0xff, 0xff << 56], [LEFT_COLUMN, LEFT_COLUMN << 7]];
/// By axis, the shift from one cell to the next.
const SHIFTS: [usize; 2] = [SIDE, 1];

/// By axis, where a search goes on.
#[derive(Default)]
pub struct Seeds([SeedQueue; 2]);

/// Sweeps the runs of `queue` along one axis, on which squares lie `step` apart, and fills `turned`
/// with the seeds for the other. It is [`Squares::sweep`] for one axis.
#[inline(always)]
fn sweep<const AXIS: usize, const N: usize>(
    squares: &mut [[u64; N]],
    step: usize,
    queue: &mut SeedQueue,
    turned: &mut SeedQueue,
    visit: impl Fn(&mut [u64; N], usize, u64) -> (u64, u64),
) -> bool {
    let ([low_edge, high_edge], across) = (EDGES[AXIS], (SIDE - 1) * SHIFTS[AXIS]);
    let (mut done, mut queued, mut turns, mut found) = (0, queue.len, 0, 0);
    while done < queued && found == 0 {
        // The slots of the seeds that are done are used again, which keeps the queues small.
        if done > 0 {
            queue.slots.copy_within(done..queued, 0);
            (done, queued) = (0, queued - done);
        }
        let (seeds, turned) = (queue.with_room(queued), turned.with_room(turns));
        while done < queued && queued + 2 <= seeds.len() && turns < turned.len() {
            let (at, cells) = (seeds[done].square as usize, seeds[done].cells);
            done += 1;
            let [after, before] = [at + step, at - step];
            let [open_after, open_before] = [squares[after][AXIS], squares[before][AXIS]];
            let square = &mut squares[at];
            let swept = spread::<AXIS>(cells, square[AXIS]);
            square[AXIS] &= !swept;

            let (turning, sought) = visit(square, AXIS, swept);
            let crossing = turning & square[1 - AXIS];
            found |= sought;
            turned[turns] = Seed::new(at, crossing);
            turns += usize::from(crossing != 0);

            let onward = (swept & high_edge) >> across & open_after;
            let back = (swept & low_edge) << across & open_before;
            seeds[queued] = Seed::new(after, onward);
            queued += usize::from(onward != 0);
            seeds[queued] = Seed::new(before, back);
            queued += usize::from(back != 0);
        }
    }
    turned.len = turns;
    found != 0
}

/// The cells of `open` that are joined to an open seed along an axis, by doubling the reach thrice.
#[inline]
fn spread<const AXIS: usize>(seeds: u64, open: u64) -> u64 {
    let mut swept = seeds & open;
    // The cells that are joined to the one a shift below them.
    let mut joined = open & open << SHIFTS[AXIS] & !EDGES[AXIS][0];
    for shift in [1, 2, 4].map(|cells| cells * SHIFTS[AXIS]) {
        swept |= joined & swept << shift | (joined & swept) >> shift;
        joined &= joined << shift;
    }
    swept
}

impl Seeds {
    pub fn count(&self) -> usize {
        self.0[0].len + self.0[1].len
    }
}

impl<const N: usize> Squares<N>
where
    [u64; N]: Pod,
{
    pub fn seeds(&self, runs: impl IntoIterator<Item = RunThrough>) -> Seeds {
        let mut queues: [SeedQueue; 2] = Default::default();
        for (cell, axis) in runs {
            let (square, bit) = self.locate(cell);
            queues[axis].push(Seed::new(square, 1 << bit));
        }
        Seeds(queues)
    }

    /// Whether the run of some seed has been swept.
    pub fn has_swept(&self, Seeds(queues): &Seeds) -> bool {
        let is_swept = |seed: &Seed, axis: usize| seed.cells & !self.words[seed.square as usize][axis] != 0;
        (0..2).any(|axis| queues[axis].slots[..queues[axis].len].iter().any(|seed| is_swept(seed, axis)))
    }

    /// Sweeps the runs of some seeds, and replaces those by the seeds of the runs that are one turn further.
    ///
    /// `visit` gets a square, an axis and the cells just swept along it. It gives those of them that
    /// allow a turn, and those that the search is looking for. Finding one ends the sweep, with true.
    #[inline(always)]
    pub fn sweep(
        &mut self,
        seeds: &mut Seeds,
        spare: &mut Seeds,
        visit: impl Fn(&mut [u64; N], usize, u64) -> (u64, u64) + Copy,
    ) -> bool {
        let in_columns = sweep::<0, N>(&mut self.words, self.stride, &mut seeds.0[0], &mut spare.0[1], visit);
        let in_rows = sweep::<1, N>(&mut self.words, 1, &mut seeds.0[1], &mut spare.0[0], visit);
        std::mem::swap(seeds, spare);
        in_columns || in_rows
    }
}
