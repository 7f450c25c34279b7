//! The fewest turns among walls: breadth-first search over straight runs, in squares of 8 by 8 cells.
//!
//! A square is one word for each fact, so a few shifts spread any number of seeds along their runs
//! inside it. What spills over its edge is queued for the same level, and the turning cells that
//! were swept seed the other axis at the next. The inner loop does not branch on the board.
//!
//! Going straight is free both ways and all turns cost the same, so the search from the finish is
//! the same as the one from the start. The two take turns, whichever has less to do, and meet when
//! one sweeps a turning cell that the other has swept along the other axis. That run was the
//! other's next level, so the number of levels swept before this one is the number of turns.

use super::junctions::Turns;
use super::terminals::Terminals;
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::meaning::Problem;

const SIDE: usize = 8;
const SPARE_SLOTS: usize = 64;
const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
/// By axis, the cells at which runs enter a square from lower indices, and from higher ones.
const EDGES: [[u64; 2]; 2] = [[0xff, 0xff << 56], [LEFT_COLUMN, LEFT_COLUMN << 7]];
/// By axis, the shift from one cell to the next.
const SHIFTS: [usize; 2] = [SIDE, 1];

/// Four sets of cells, a byte to a row. The first two are, by axis, the open cells that have not
/// been swept along it.
type Square = [u64; 4];
const TURNING: usize = 2;
/// The turning cells that the search from the finish has swept.
const FROM_FINISH: usize = 3;

/// Cells of one square whose runs are to be swept.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Seed {
    square: u32,
    cells: u64,
}

/// Seeds, then spare room that can be written before it is known whether there is a seed to add.
#[derive(Default)]
struct Queue {
    slots: Vec<Seed>,
    len: usize,
}

/// The board in squares, row by row, with closed squares all round.
struct Mosaic {
    squares: Buffer<Square>,
    stride: usize,
}

pub fn fewest_turns(problem: &Problem, turns: &Turns, terminals: &Terminals) -> Result<Option<i64>> {
    let mut mosaic = Mosaic::new(problem, turns)?;
    let mut fronts = terminals.runs(problem, turns).map(|runs| mosaic.seeds(problem.shape, &runs));
    let (squares, stride) = (&mut mosaic.squares[..], mosaic.stride);
    let mut next: [Queue; 2] = Default::default();
    let size = |front: &[Queue; 2]| front[0].len + front[1].len;
    for level in 0.. {
        problem.watch.tick()?;
        let is_backward = level == 1 || level > 1 && size(&fronts[1]) < size(&fronts[0]);
        let side = if is_backward { u64::MAX } else { 0 };
        let front = &mut fronts[usize::from(is_backward)];
        if size(front) == 0 {
            break;
        }
        let met = sweep::<0>(squares, stride, side, &mut front[0], &mut next[1])
            | sweep::<1>(squares, 1, side, &mut front[1], &mut next[0]);
        std::mem::swap(front, &mut next);
        let is_swept = |axis: usize| {
            fronts[1][axis].slots.iter().any(|seed| seed.cells & !squares[seed.square as usize][axis] != 0)
        };
        if met || level == 0 && (is_swept(0) || is_swept(1)) {
            return Ok(Some(level as i64));
        }
    }
    Ok(None)
}

/// Sweeps the runs of `queue` along one axis, on which squares lie `step` apart, and fills `turned`
/// with the seeds for the other. `side` is all ones for the search from the finish. True on meeting.
#[inline]
fn sweep<const AXIS: usize>(
    squares: &mut [Square],
    step: usize,
    side: u64,
    queue: &mut Queue,
    turned: &mut Queue,
) -> bool {
    let ([low_edge, high_edge], across) = (EDGES[AXIS], (SIDE - 1) * SHIFTS[AXIS]);
    let (mut done, mut queued, mut turns, mut met) = (0, queue.len, 0, 0);
    while done < queued && met == 0 {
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

            let (turning, crossable) = (swept & square[TURNING], square[1 - AXIS]);
            met |= turning & !crossable & (square[FROM_FINISH] ^ side);
            square[FROM_FINISH] |= turning & side;
            turned[turns] = Seed::new(at, turning & crossable);
            turns += usize::from(turning & crossable != 0);

            let onward = (swept & high_edge) >> across & open_after;
            let back = (swept & low_edge) << across & open_before;
            seeds[queued] = Seed::new(after, onward);
            queued += usize::from(onward != 0);
            seeds[queued] = Seed::new(before, back);
            queued += usize::from(back != 0);
        }
    }
    turned.len = turns;
    met != 0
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

impl Seed {
    fn new(square: usize, cells: u64) -> Self {
        Self { square: square as u32, cells }
    }
}

impl Queue {
    /// The slots, with room to spare beyond the first `used`.
    #[inline]
    fn with_room(&mut self, used: usize) -> &mut [Seed] {
        if self.slots.len() < used + used / 8 + SPARE_SLOTS {
            self.slots.resize(used + used / 4 + 2 * SPARE_SLOTS, Seed::default());
        }
        &mut self.slots
    }
}

impl Mosaic {
    fn new(problem: &Problem, turns: &Turns) -> Result<Self> {
        let (shape, symbols) = (problem.shape, problem.board.symbols());
        let stride = shape.cols.div_ceil(SIDE) + 1;
        let count = (shape.rows.div_ceil(SIDE) + 2) * stride;
        problem.watch.afford(count * size_of::<Square>())?;
        let mut squares: Buffer<Square> = Buffer::zeroed(count)?;
        let words = shape.cols.div_ceil(64);
        let (mut open, mut turning) = (vec![0; SIDE * words], vec![0; SIDE * words]);
        for (band, top) in squares[stride..].chunks_mut(stride).zip((1..=shape.rows).step_by(SIDE)) {
            for (bits, set) in [(&mut open, &turns.open), (&mut turning, &turns.turning)] {
                for (row, line) in (top..).zip(bits.chunks_mut(words)) {
                    match row <= shape.rows {
                        true => set.mark(&symbols[shape.row(row)], line),
                        false => line.fill(0),
                    }
                }
            }
            for (word, block) in band[..stride - 1].chunks_mut(SIDE).enumerate() {
                let [open, turning] =
                    [&open, &turning].map(|bits| transpose_bytes(std::array::from_fn(|row| bits[row * words + word])));
                for (square, (open, turning)) in block.iter_mut().zip(open.into_iter().zip(turning)) {
                    *square = [open, open, turning, 0];
                }
            }
        }
        Ok(Self { squares, stride })
    }

    /// By axis, the seeds for these runs.
    fn seeds(&self, shape: Shape, runs: &[(Place, usize)]) -> [Queue; 2] {
        let mut queues: [Queue; 2] = Default::default();
        for &(cell, axis) in runs {
            let (row, col) = shape.coordinates(cell);
            let (row, col) = (row - 1, col - 1);
            let square = (row / SIDE + 1) * self.stride + col / SIDE;
            queues[axis].slots.push(Seed::new(square, 1 << (row % SIDE * SIDE + col % SIDE)));
            queues[axis].len += 1;
        }
        queues
    }
}

/// Turns eight rows of 64 cells into eight squares, by swapping ever smaller blocks of bytes.
#[inline(always)]
fn transpose_bytes(mut words: [u64; SIDE]) -> [u64; SIDE] {
    for (apart, mask) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for first in (0..SIDE).filter(|first| first & apart == 0) {
            let difference = (words[first] >> (8 * apart) ^ words[first + apart]) & mask;
            words[first] ^= difference << (8 * apart);
            words[first + apart] ^= difference;
        }
    }
    words
}
