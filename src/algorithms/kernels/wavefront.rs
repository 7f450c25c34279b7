//! Breadth-first search over cells, in squares of 8 by 8.
//!
//! A square is one word, so a few shifts move all the front's cells in it at once. The caller may name
//! *notable* cells, such as a finish or a teleporter. It hears when one is reached, and says what happens there.

use super::TileGrid;
use crate::base::bits::{Buffer, ByteSet, accelerated, ones};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::base::watch::Watch;

const SIDE: usize = 8;
const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// The most rows or columns that one move may go: no further than the next square.
pub const MAX_REACH: i64 = SIDE as i64;

/// The words of a square. Each has a byte for each row.
type Square = [u64; 3];
/// The cells that can be entered, and have not been.
const OPEN: usize = 0;
/// The cells that have been entered for the next level.
const ARRIVING: usize = 1;
const NOTABLE: usize = 2;

/// The board in squares, row by row, with closed squares all round.
pub struct Wavefront<'a> {
    squares: Buffer<Square>,
    stride: usize,
    shape: Shape,
    watch: &'a Watch,
}

/// Another wave, which enters its first cells at level `delay`. It closes cells, and wins a tie.
pub struct Rival {
    pub cells: Vec<Place>,
    pub delay: u64,
}

/// What the caller wants done after the notable cells of a level.
#[derive(Default)]
pub struct Orders {
    /// To be entered for the next level, where they are open.
    pub cells: Vec<Place>,
    pub stop: bool,
}

/// Where a search begins, how it moves, and what it writes down.
pub struct Wave<'w> {
    pub starts: &'w [Place],
    /// Rows down and columns right.
    pub moves: &'w [(i64, i64)],
    pub rival: Option<&'w Rival>,
    /// By place, to be set to one more than the level at which it is entered.
    pub levels: Option<&'w mut [u32]>,
}

/// The cells of one level, by square.
#[derive(Default)]
struct Front {
    entries: Vec<(u32, u64)>,
}

/// The squares that have cells arriving, then spare room that can be written before it is known whether there is one to add.
#[derive(Default)]
struct Arrivals {
    squares: Vec<u32>,
    len: usize,
}

impl Arrivals {
    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.squares.len() <= self.len + more {
            self.squares.resize(2 * (self.len + more) + 1, 0);
        }
    }

    /// Enters those of some cells that are open. It does not branch on the board.
    #[inline(always)]
    fn enter(&mut self, squares: &mut [Square], at: usize, cells: u64) {
        let square = &mut squares[at];
        let (new, earlier) = (cells & square[OPEN], square[ARRIVING]);
        square[OPEN] ^= new;
        square[ARRIVING] = earlier | new;
        self.squares[self.len] = at as u32;
        self.len += usize::from((earlier == 0) & (new != 0));
    }

    /// Moves every cell of a front. `spread` gives the cells that it reaches in the squares at `offsets`.
    #[inline(always)]
    fn spread<const N: usize>(
        &mut self,
        squares: &mut [Square],
        front: &Front,
        offsets: [isize; N],
        spread: &impl Fn(u64) -> [u64; N],
    ) {
        self.make_room(N * front.entries.len());
        for &(at, cells) in &front.entries {
            let reached = spread(cells);
            for side in 0..N {
                if side == 0 || reached[side] != 0 {
                    self.enter(squares, (at as usize).wrapping_add_signed(offsets[side]), reached[side]);
                }
            }
        }
    }

    /// Makes the arriving cells a front, and says whether any of them is notable.
    #[inline(always)]
    fn gather(&mut self, squares: &mut [Square], front: &mut Front) -> bool {
        let mut notable = 0;
        front.entries.clear();
        front.entries.extend(self.squares[..std::mem::take(&mut self.len)].iter().map(|&at| {
            let square = &mut squares[at as usize];
            notable |= square[ARRIVING] & square[NOTABLE];
            (at, std::mem::take(&mut square[ARRIVING]))
        }));
        notable != 0
    }
}

impl<'a> Wavefront<'a> {
    /// The cells start as open or notable by their tiles.
    pub fn new(TileGrid { tiles, shape, watch }: TileGrid<'a>, open: &ByteSet, notable: &ByteSet) -> Result<Self> {
        let stride = shape.cols.div_ceil(SIDE) + 2;
        let count = stride * (shape.rows.div_ceil(SIDE) + 2);
        watch.afford(count * size_of::<Square>())?;
        let (mut squares, mut bits) = (Buffer::<Square>::zeroed(count)?, vec![0; shape.cols.div_ceil(64)]);
        let sets = [(OPEN, open), (NOTABLE, notable)].into_iter().filter(|(_, set)| **set != ByteSet::default());
        for row in 0..shape.rows {
            let squares = &mut squares[(row / SIDE + 1) * stride + 1..][..stride - 2];
            for (word, set) in sets.clone() {
                set.mark(&tiles[shape.row(row + 1)], &mut bits);
                for (squares, bits) in squares.chunks_mut(64 / SIDE).zip(&bits).filter(|(_, bits)| **bits != 0) {
                    for (square, byte) in squares.iter_mut().zip(bits.to_le_bytes()) {
                        square[word] |= u64::from(byte) << (SIDE * (row % SIDE));
                    }
                }
            }
        }
        Ok(Self { squares, stride, shape, watch })
    }

    pub fn close(&mut self, cell: Place) {
        let (at, bit) = self.locate(cell);
        self.squares[at][OPEN] &= !bit;
    }

    pub fn make_notable(&mut self, cell: Place) {
        let (at, bit) = self.locate(cell);
        self.squares[at][NOTABLE] |= bit;
    }

    /// A cell's square, and its bit there.
    #[inline(always)]
    fn locate(&self, cell: Place) -> (usize, u64) {
        let stride = self.shape.stride() as u32;
        let (row, col) = ((cell.0 / stride) as usize - 1, (cell.0 % stride) as usize - 1);
        ((row / SIDE + 1) * self.stride + col / SIDE + 1, 1 << (SIDE * (row % SIDE) + col % SIDE))
    }

    /// The place of each bit of a square.
    #[inline(always)]
    fn places(&self, at: u32) -> impl Fn(usize) -> Place + use<> {
        let (row, col) = ((at / self.stride as u32) as usize - 1, (at % self.stride as u32) as usize - 1);
        let (first, stride) = (self.shape.place(SIDE * row + 1, SIDE * col + 1).index(), self.shape.stride());
        move |bit| Place::from_index(first + bit / SIDE * stride + bit % SIDE)
    }

    /// Enters cells whether or not they are open.
    fn force(&mut self, arrivals: &mut Arrivals, cells: &[Place]) {
        arrivals.make_room(cells.len());
        for &cell in cells {
            let (at, bit) = self.locate(cell);
            self.squares[at][OPEN] |= bit;
            arrivals.enter(&mut self.squares, at, bit);
        }
    }

    /// Enters those of some cells that are open, and empties the list.
    #[inline(never)]
    fn enter_all(&mut self, arrivals: &mut Arrivals, cells: &mut Vec<Place>) {
        arrivals.make_room(cells.len());
        for cell in cells.drain(..) {
            let (at, bit) = self.locate(cell);
            arrivals.enter(&mut self.squares, at, bit);
        }
    }

    /// Searches until nothing more can be reached, or the orders say to stop. `visit` gets each notable cell
    /// with its level, and says whether the wave's moves go on from there.
    pub fn run(mut self, wave: Wave, visit: &mut dyn FnMut(Place, u64, &mut Orders) -> Result<bool>) -> Result<()> {
        let stride = self.stride as isize;
        let steps = Headings::FOUR.iter().map(Heading::delta).map(|(down, right)| (down as i64, right as i64));
        if wave.moves.len() == 4 && steps.into_iter().all(|step| wave.moves.contains(&step)) {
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
        Wave { starts, rival, mut levels, .. }: Wave,
        offsets: [isize; N],
        spread: impl Fn(u64) -> [u64; N],
        visit: &mut dyn FnMut(Place, u64, &mut Orders) -> Result<bool>,
    ) -> Result<()> {
        let (mut arrivals, mut orders) = (Arrivals::default(), Orders::default());
        let (mut front, mut rivals, mut work) = (Front::default(), Front::default(), 0);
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
                    if let Some(levels) = &mut levels {
                        self.write_level(&front, level, levels);
                    }
                    if has_notable {
                        self.visit_notable(&mut front, level, &mut orders, visit)?;
                    }
                    if orders.stop || front.entries.is_empty() {
                        break;
                    }
                    work += front.entries.len();
                    if work > 1 << 12 {
                        self.watch.spend(std::mem::take(&mut work))?;
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn write_level(&self, front: &Front, level: u64, levels: &mut [u32]) {
        for &(at, cells) in &front.entries {
            ones(cells).map(self.places(at)).for_each(|cell| levels[cell.index()] = level as u32 + 1);
        }
    }

    #[inline(never)]
    fn visit_notable(
        &self,
        front: &mut Front,
        level: u64,
        orders: &mut Orders,
        visit: &mut dyn FnMut(Place, u64, &mut Orders) -> Result<bool>,
    ) -> Result<()> {
        for (at, cells) in &mut front.entries {
            for bit in ones(*cells & self.squares[*at as usize][NOTABLE]) {
                if !visit(self.places(*at)(bit), level, orders)? {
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
