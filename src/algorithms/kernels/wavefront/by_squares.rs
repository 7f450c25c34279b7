//! The search in squares of 8 by 8. A square is one word, so a few shifts move all the front's cells in it at once.

use super::super::squares::{LEFT_COLUMN, SIDE, transpose_bytes};
use super::layout::SquareLayout;
use super::levels::SquareLevels;
use super::{Extent, OnNotable, Orders, Wave, Ways};
use crate::base::bits::{Buffer, accelerated, ones};
use crate::base::error::{Error, Result};
use crate::base::geometry::{Place, Shape};
use crate::base::watch::Watch;

const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;
/// In squares.
const WIDE_FRONT: usize = 32;

/// The words of a square. Each has a byte for each row.
type Square = [u64; 3];
/// The cells that can be entered, and were in no earlier level.
const OPEN: usize = 0;
/// The cells that have been entered for the next level.
const ARRIVING: usize = 1;
const NOTABLE: usize = 2;

struct Wavefront<'a> {
    squares: Buffer<Square>,
    layout: SquareLayout,
    is_rough: bool,
    watch: &'a Watch,
}

/// `is_rough` says that there are many walls.
pub fn search(shape: Shape, ways: Ways, is_rough: bool, wave: Wave, watch: &Watch, visit: OnNotable) -> Result<Extent> {
    Wavefront::new(shape, ways, is_rough, watch)?.run(wave, visit)
}

/// The cells of one level, by square.
#[derive(Default)]
struct LevelCells {
    entries: Vec<(u32, u64)>,
}

/// The squares that have cells arriving, then spare room that can be written before it is known whether there is one to add.
#[derive(Default)]
struct Arrivals {
    squares: Vec<u32>,
    len: usize,
    is_rough: bool,
}

/// Enters those of some cells that are open, and says whether they are the first to arrive in their square.
#[inline(always)]
fn enter(square: &mut Square, cells: u64) -> bool {
    let (new, earlier) = (cells & square[OPEN], square[ARRIVING]);
    square[ARRIVING] = earlier | new;
    (earlier == 0) & (new != 0)
}

impl Arrivals {
    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.squares.len() <= self.len + more {
            self.squares.resize(2 * (self.len + more) + 1, 0);
        }
    }

    #[inline(always)]
    fn enter(&mut self, squares: &mut [Square], at: usize, cells: u64) {
        self.squares[self.len] = at as u32;
        self.len += usize::from(enter(&mut squares[at], cells));
    }

    /// Moves every cell of a front. `spread` gives the cells that it reaches in the squares at `offsets`.
    #[inline(always)]
    fn spread<const N: usize>(
        &mut self,
        squares: &mut [Square],
        front: &LevelCells,
        offsets: [isize; N],
        spread: &impl Fn(u64) -> [u64; N],
    ) {
        self.make_room(N * front.entries.len());
        let (arrived, mut len) = (&mut self.squares[..], self.len);
        // These branches are foreseen, unless the front is wide and meets many walls.
        if !self.is_rough || front.entries.len() < WIDE_FRONT {
            for &(at, cells) in &front.entries {
                let reached = spread(cells);
                for side in 0..N {
                    if side == 0 || reached[side] != 0 {
                        let to = (at as usize).wrapping_add_signed(offsets[side]);
                        let is_first = enter(&mut squares[to], reached[side]);
                        arrived[len] = to as u32;
                        len += usize::from(is_first);
                    }
                }
            }
        } else {
            let mut firsts = [0_u16; 64];
            for entries in front.entries.chunks(firsts.len()) {
                for (&(at, cells), firsts) in entries.iter().zip(&mut firsts) {
                    let (reached, mut sides) = (spread(cells), 0);
                    for side in 0..N {
                        let square = &mut squares[(at as usize).wrapping_add_signed(offsets[side])];
                        sides |= u16::from(enter(square, reached[side])) << side;
                    }
                    *firsts = sides;
                }
                // Kept apart, since a load waits until it is known where all the earlier stores go.
                for (&(at, _), &sides) in entries.iter().zip(&firsts) {
                    let (room, mut count) = (&mut arrived[len..len + N], 0);
                    for (side, &offset) in offsets.iter().enumerate() {
                        room[count] = at.wrapping_add(offset as u32);
                        count += usize::from(sides >> side & 1);
                    }
                    len += count;
                }
            }
        }
        self.len = len;
    }

    /// Makes the arriving cells a front, and says whether any of them is notable.
    #[inline(always)]
    fn gather(&mut self, squares: &mut [Square], front: &mut LevelCells) -> bool {
        let mut notable = 0;
        let arrived = &self.squares[..std::mem::take(&mut self.len)];
        front.entries.resize(arrived.len(), (0, 0));
        for (entry, &at) in front.entries.iter_mut().zip(arrived) {
            let square = &mut squares[at as usize];
            let cells = std::mem::take(&mut square[ARRIVING]);
            square[OPEN] &= !cells;
            notable |= cells & square[NOTABLE];
            *entry = (at, cells);
        }
        notable != 0
    }
}

impl<'a> Wavefront<'a> {
    fn new(shape: Shape, Ways { open, notable, .. }: Ways, is_rough: bool, watch: &'a Watch) -> Result<Self> {
        let layout = SquareLayout::of(shape);
        let (stride, count) = (layout.stride, layout.count());
        watch.afford(count * size_of::<Square>())?;
        let mut squares = Buffer::<Square>::zeroed(count)?;
        for (word, cells) in [(OPEN, &open)].into_iter().chain(notable.iter().map(|cells| (NOTABLE, cells))) {
            for (squares, top) in squares[stride..].chunks_mut(stride).zip((1..=shape.rows).step_by(SIDE)) {
                for (eight, left) in squares[1..stride - 1].chunks_mut(SIDE).zip((1..).step_by(64)) {
                    let on_board = u64::MAX >> 64_usize.saturating_sub(shape.cols + 1 - left);
                    let rows = std::array::from_fn(|row| cells.window((top + row) * shape.stride() + left) & on_board);
                    eight.iter_mut().zip(transpose_bytes(rows)).for_each(|(square, cells)| square[word] = cells);
                }
            }
        }
        Ok(Self { squares, layout, is_rough, watch })
    }

    /// Enters cells whether or not they are open.
    fn force(&mut self, arrivals: &mut Arrivals, cells: &[Place]) {
        arrivals.make_room(cells.len());
        for &cell in cells {
            let (at, bit) = self.layout.locate(cell);
            self.squares[at][OPEN] |= 1 << bit;
            arrivals.enter(&mut self.squares, at, 1 << bit);
        }
    }

    /// Enters those of some cells that are open, and empties the list.
    #[inline(never)]
    fn enter_all(&mut self, arrivals: &mut Arrivals, cells: &mut Vec<Place>) {
        arrivals.make_room(cells.len());
        for cell in cells.drain(..) {
            let (at, bit) = self.layout.locate(cell);
            arrivals.enter(&mut self.squares, at, 1 << bit);
        }
    }

    fn run(mut self, wave: Wave, visit: OnNotable) -> Result<Extent> {
        let stride = self.layout.stride as isize;
        if wave.takes_four_steps() {
            let spread = |cells: u64| {
                let within = cells << SIDE | cells >> SIDE | (cells & !RIGHT_COLUMN) << 1 | (cells & !LEFT_COLUMN) >> 1;
                [within, cells << 56, cells >> 56, (cells & LEFT_COLUMN) << 7, (cells & RIGHT_COLUMN) >> 7]
            };
            return self.run_with(wave, [0, -stride, stride, -1, 1], spread, visit);
        }
        let shifts = shifts(wave.moves);
        let spread = |cells: u64| {
            let mut reached = [0; 9];
            for (reached, shifts) in reached.iter_mut().zip(&shifts) {
                *reached = shifts.iter().fold(0, |all, &(mask, turn)| all | (cells & mask).rotate_left(turn));
            }
            reached
        };
        self.run_with(wave, AROUND.map(|(down, right)| down as isize * stride + right as isize), spread, visit)
    }

    #[inline(always)]
    fn run_with<const N: usize>(
        &mut self,
        Wave { starts, rival, notes_levels, .. }: Wave,
        offsets: [isize; N],
        spread: impl Fn(u64) -> [u64; N],
        visit: OnNotable,
    ) -> Result<Extent> {
        let mut noted = notes_levels.then(|| SquareLevels::new(self.layout, self.watch)).transpose()?;
        let mut last_level = 0;
        let (mut arrivals, mut orders) =
            (Arrivals { is_rough: self.is_rough, ..Arrivals::default() }, Orders::default());
        let (mut front, mut rivals, mut work) = (LevelCells::default(), LevelCells::default(), 0);
        accelerated(
            #[inline(always)]
            || {
                for level in 0.. {
                    if let Some(rival) = rival {
                        arrivals.spread(&mut self.squares, &rivals, offsets, &spread);
                        if level == rival.delay {
                            self.force(&mut arrivals, &rival.cells);
                        }
                        arrivals.gather(&mut self.squares, &mut rivals);
                    }
                    if level == 0 {
                        self.force(&mut arrivals, starts);
                    }
                    if !orders.cells.is_empty() {
                        self.enter_all(&mut arrivals, &mut orders.cells);
                    }
                    arrivals.spread(&mut self.squares, &front, offsets, &spread);
                    let has_notable = arrivals.gather(&mut self.squares, &mut front);
                    if let Some(noted) = &mut noted {
                        noted.note(&front.entries, level as u32);
                    }
                    if has_notable {
                        self.visit_notable(&mut front, level, &mut orders, visit)?;
                    }
                    if orders.stop || front.entries.is_empty() {
                        break;
                    }
                    last_level = level as u32;
                    work += front.entries.len();
                    if work > 1 << 12 {
                        self.watch.spend(std::mem::take(&mut work))?;
                    }
                }
                Ok::<(), Error>(())
            },
        )?;
        let is_complete = self.squares.iter().all(|square| square[OPEN] == 0);
        Ok(Extent { last_level, is_complete, levels: noted.map(SquareLevels::finish) })
    }

    #[inline(never)]
    fn visit_notable(&self, front: &mut LevelCells, level: u64, orders: &mut Orders, visit: OnNotable) -> Result<()> {
        for (at, cells) in &mut front.entries {
            for bit in ones(*cells & self.squares[*at as usize][NOTABLE]) {
                if !visit(self.layout.place(*at, bit), level, orders)? {
                    *cells ^= 1 << bit;
                }
            }
        }
        Ok(())
    }
}

/// A square, and the eight around it.
const AROUND: [(i64, i64); 9] = [(0, 0), (-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// For each square of [`AROUND`], the cells from which some move leads into it, and how far their bits then rotate.
fn shifts(moves: &[(i64, i64)]) -> [Vec<(u64, u32)>; 9] {
    let side = SIDE as i64;
    AROUND.map(|square| {
        let shift = |&(down, right): &(i64, i64)| {
            let leads_there =
                |bit: &i64| ((bit / side + down).div_euclid(side), (bit % side + right).div_euclid(side)) == square;
            let mask = (0..64).filter(leads_there).fold(0, |mask, bit| mask | 1 << bit);
            (mask, (side * down + right - side * square.1).rem_euclid(64) as u32)
        };
        moves.iter().map(shift).filter(|&(mask, _)| mask != 0).collect()
    })
}
