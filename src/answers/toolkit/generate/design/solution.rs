//! The solution that a board is being made for. It outlives edits to the board, and changes as little as they allow.

use std::rc::Rc;

use fastrand::Rng;

use super::edits::gap;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::engines::constraint::{nearest, rivals};
use crate::engines::{Attempt, Halt};
use crate::meaning::{Choice, Config, Problem};

/// Numbers are wished for from this many of the lowest of a range.
const USUAL_NUMBERS: u64 = 9;
/// A solution that writes on no more than one in this many cells is dull.
const CELLS_PER_FILLED_CELL: usize = 10;
/// Of the squares whose numbers are all low or all high.
const PATCH_SIDE: usize = 5;
/// Ranks that are otherwise equal are told apart by a random number below this.
const TIES: u32 = 1 << 10;

#[derive(Clone)]
pub struct Intent {
    pub config: Config,
    /// By place. Unlike a tile, a piece stays the same when a clue changes.
    pieces: Vec<usize>,
}

/// A cell at which another solution takes another option.
pub struct Doubt {
    pub cell: Place,
    pub rival: Rc<Intent>,
}

/// Whether a choice is the one that a random number picks for its cell.
fn is_picked(problem: &Problem, cell: Place, choice: Choice, dice: u64) -> bool {
    match choice {
        Choice::Tile(tile) => {
            problem.options_at(cell).nth(dice as usize % problem.options_at(cell).count()) == Some(tile)
        }
        Choice::Number { field, number } => {
            let ranges = &problem.open_fields[field].ranges;
            let [low, high] = ranges[ranges.partition_point(|(other, _)| *other < cell)].1;
            number.abs_diff(low) == (dice >> (8 * (field % 4))) % (high.abs_diff(low) + 1).min(USUAL_NUMBERS)
        }
        Choice::Join { heading, is_joined, .. } => is_joined != (dice >> (8 * heading.quarter())).is_multiple_of(3),
    }
}

impl Intent {
    fn new(problem: &Problem, config: Config) -> Self {
        let pieces = problem.scene(&config).tiles.iter().map(|&tile| problem.rules.tile(tile).piece).collect();
        Self { config, pieces }
    }

    /// If it is to be extreme, each patch of the board has numbers that are all low or all high: their sums tell most.
    pub fn random(problem: &Problem, is_extreme: bool, rng: &mut Rng) -> Attempt<Option<Self>> {
        let (shape, dice): (_, Vec<u64>) =
            (problem.shape, (0..problem.shape.place_count()).map(|_| rng.u64(..)).collect());
        let rank = |cell: Place, choice| match choice {
            Choice::Number { number, .. } if is_extreme => {
                let (row, col) = shape.coordinates(cell);
                let is_high = dice[shape.place(row / PATCH_SIDE, col / PATCH_SIDE).index()] & 1 == 1;
                let order = number.clamp(0, TIES.into()) as u32;
                let from_end = if is_high { (USUAL_NUMBERS as u32 + 1).saturating_sub(order) } else { order };
                Some(from_end * TIES + rng.u32(..TIES))
            }
            _ => is_picked(problem, cell, choice, dice[cell.index()]).then(|| rng.u32(..)),
        };
        Ok(nearest(problem, rank)?.map(|config| Self::new(problem, config)))
    }

    /// One for each option that this does not take and some other solution does. It stops soon after `most`.
    pub fn doubts(&self, problem: &Problem, most: usize) -> Attempt<Vec<Doubt>> {
        let mut doubts = Vec::new();
        // The clues may have changed the symbols that this one's tiles stand on.
        let Some(config) = self.config_on(problem) else { return Err(Halt::Unrelated) };
        for (rival, cells) in rivals(problem, &config, most)? {
            let rival = Rc::new(Self::new(problem, rival));
            doubts.extend(cells.into_iter().map(|cell| Doubt { cell, rival: Rc::clone(&rival) }));
        }
        Ok(doubts)
    }

    /// The same pieces and fields on another board, if that offers them.
    fn config_on(&self, problem: &Problem) -> Option<Config> {
        let with_piece = |cell: Place| {
            let mut options = problem.options_at(cell);
            Some((cell, options.find(|&tile| problem.rules.tile(tile).piece == self.pieces[cell.index()])?))
        };
        let tiles: Vec<_> = problem.open_cells().iter().map(with_piece).collect::<Option<_>>()?;
        let config = Config { chosen: self.config.chosen.clone(), ..problem.config(tiles, self.config.start) };
        problem.offers(&config).then_some(config)
    }

    /// The same solution on an edited board, if it still is one.
    pub fn kept(&self, problem: &Problem) -> Result<Option<Self>> {
        let Some(config) = self.config_on(problem) else { return Ok(None) };
        Ok(problem.scene(&config).score()?.map(|_| Self::new(problem, config)))
    }

    /// A solution that differs from this one as near to a cell as it can. If it is shaken, it is random at that cell.
    pub fn changed(&self, problem: &Problem, centre: Place, is_shaken: bool, rng: &mut Rng) -> Attempt<Option<Self>> {
        let (shape, dice) = (problem.shape, rng.u64(..));
        let rank = |cell: Place, choice| {
            let is_made = match choice {
                Choice::Tile(tile) => problem.rules.tile(tile).piece == self.pieces[cell.index()],
                Choice::Number { field, .. } | Choice::Join { field, .. } => {
                    self.config.chosen[field].get(cell).is_some() && problem.makes(&self.config, cell, choice)
                }
            };
            if is_shaken && cell == centre {
                let is_pick = matches!(choice, Choice::Number { .. }) && is_picked(problem, cell, choice, dice);
                return (!is_made).then(|| if is_pick { 0 } else { rng.u32(1..TIES) });
            }
            let nearness = (shape.rows + shape.cols - gap(shape, cell, centre)) as u32;
            is_made.then(|| nearness * TIES + rng.u32(..2 * TIES))
        };
        Ok(nearest(problem, rank)?.map(|config| Self::new(problem, config)))
    }

    /// Whether the solver has hardly any cell to write on, or mostly writes one piece of the many that a cell may show.
    pub fn is_dull(&self, problem: &Problem) -> bool {
        let has_number =
            |cell: &Place| self.config.chosen.iter().any(|field| field.get(*cell).is_some_and(|it| it != 0));
        let filled = self.config.changes.len() + problem.shape.cells().filter(has_number).count();
        let (mut counts, mut varied) = (vec![0; problem.rules.pieces.len()], 0);
        for cell in problem.open_cells().iter().filter(|&cell| problem.options_at(cell).count() > 2) {
            let piece = self.pieces[cell.index()];
            counts[piece] += usize::from(problem.rules.pieces[piece].shown.is_some());
            varied += 1;
        }
        filled * CELLS_PER_FILLED_CELL <= problem.shape.cell_count()
            || counts.iter().any(|count| 5 * count > 3 * varied)
    }
}
