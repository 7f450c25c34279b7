//! Breadth-first search over cells whose moves are the same everywhere.
//!
//! On open ground the front is dense, and [`by_squares`] moves all its cells in a square of 8 by 8 at once. In
//! corridors it seldom has two cells in one square, and [`by_cells`] is twice as fast. The caller may name *notable*
//! cells, such as a finish or a teleporter. It hears when one is reached, and says what happens there.

mod by_cells;
mod by_squares;
mod layout;
mod levels;

pub use self::levels::{SquareLevels, WaveLevels};
use crate::base::bits::{Plane, accelerated};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::base::watch::Watch;

/// The most rows or columns that one move may go: no further than the next square.
pub const MAX_REACH: i64 = super::squares::SIDE as i64;
/// A board's [`openness`] is below the first if it is mostly corridors, and above the second if it has few walls.
const CORRIDORS: f64 = 0.17;
const OPEN_GROUND: f64 = 0.75;
/// A front of at most so many cells for each of a few starts, for so many levels, is taken to be in corridors.
const NARROW_FRONT: usize = 12;
const FEW_STARTS: usize = 8;
const TRIAL_LEVELS: usize = 256;

/// Where moves may go.
pub struct Ways {
    /// The cells that can be entered in some heading.
    pub open: Plane,
    /// By the index of a heading, the cells that can be entered that way. Empty if the heading makes no difference.
    pub by_heading: Vec<Plane>,
    pub notable: Option<Plane>,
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
    /// Rows down and columns right. Where the heading makes a difference, they are the four steps.
    pub moves: &'w [(i64, i64)],
    pub rival: Option<&'w Rival>,
    pub notes_levels: bool,
}

/// What a search found out. The first two hold for one that had no rival, and was not stopped.
pub struct Extent {
    pub last_level: u32,
    /// Whether it entered every open cell.
    pub is_complete: bool,
    /// If they were to be noted.
    pub levels: Option<WaveLevels>,
}

/// Gets each notable cell with its level, and says whether the wave's moves go on from there.
pub type OnNotable<'v> = &'v mut dyn FnMut(Place, u64, &mut Orders) -> Result<bool>;

impl Wave<'_> {
    /// Searches until nothing more can be reached, or the orders say to stop.
    pub fn run(self, shape: Shape, ways: Ways, watch: &Watch, visit: OnNotable) -> Result<Extent> {
        let suits_cells = self.takes_four_steps() && self.rival.is_none_or(|rival| rival.delay == 0);
        let openness = openness(shape, &ways.open);
        let is_narrow = || openness < CORRIDORS || openness < OPEN_GROUND && self.starts_narrowly(shape, &ways.open);
        match !ways.by_heading.is_empty() || suits_cells && is_narrow() {
            true => by_cells::search(shape, ways, self, watch, visit),
            false => by_squares::search(shape, ways, openness < OPEN_GROUND, self, watch, visit),
        }
    }

    /// Whether the front stays a few cells wide, as it does in a corridor that is too broad for [`openness`] to tell.
    /// Only a large board is worth this trial.
    fn starts_narrowly(&self, shape: Shape, open: &Plane) -> bool {
        if shape.cell_count() < TRIAL_LEVELS * TRIAL_LEVELS || self.starts.len() > FEW_STARTS {
            return false;
        }
        let (mut front, mut before) = (self.starts.to_vec(), Vec::new());
        front.sort_unstable();
        for _ in 0..TRIAL_LEVELS {
            let cells = front.iter().filter(|&&cell| shape.is_cell(cell));
            let mut next =
                Vec::from_iter(cells.flat_map(|&cell| Headings::FOUR.iter().map(move |to| shape.step(cell, to))));
            next.retain(|cell| {
                open.contains(*cell) && [&front, &before].iter().all(|old| old.binary_search(cell).is_err())
            });
            next.sort_unstable();
            next.dedup();
            if next.len() > NARROW_FRONT * self.starts.len() {
                return false;
            }
            before = std::mem::replace(&mut front, next);
        }
        !front.is_empty()
    }

    fn takes_four_steps(&self) -> bool {
        let mut steps = Headings::FOUR.iter().map(Heading::delta).map(|(down, right)| (down as i64, right as i64));
        self.moves.len() == 4 && steps.all(|step| self.moves.contains(&step))
    }
}

/// The share of the open cells that are the top left corner of an open square of 2 by 2, in a sample of words.
fn openness(shape: Shape, open: &Plane) -> f64 {
    let (mut cells, mut corners) = (0, 0);
    accelerated(
        #[inline(always)]
        || {
            for start in (0..shape.place_count()).step_by(64 * (open.words().len() / 4096) + 63) {
                let pairs = |start| open.window(start) & open.window(start + 1);
                cells += open.window(start).count_ones();
                corners += (pairs(start) & pairs(start + shape.stride())).count_ones();
            }
        },
    );
    f64::from(corners) / f64::from(cells.max(1))
}
