//! Levels for a spec in which a player picks each move.
//!
//! A board that is painted at random has far too many things to search, or none that can move. So a level starts with
//! about one of each sort of symbol, and grows by small edits while it stays quick to solve. Joined things are laid
//! down and taken away whole.

use fastrand::Rng;

use super::unless_invalid;
use super::{Aim, Generator, SampledCase};
use crate::answers::toolkit::case::{Case, CaseNumber, CellSymbol, is_point, is_solid};
use crate::answers::toolkit::glyph::any_member;
use crate::base::error::Result;
use crate::language::rules::{Goal, Puzzle, TileId};

/// The checks of its watch that solving one level may take. That is some tens of thousands of states.
pub const LEVEL_RATION: i64 = 96;
/// The checks that the climbs of one input may take, on average, for each of their steps.
const CHECKS_PER_STEP: i64 = 4;
/// However many cases share the budget, each keeps that of so many steps.
const UNSHARED_STEPS: usize = 1000;
/// Before a search begins, its level is studied. That takes about a check's time for so many cells.
const CELLS_PER_CHECK: usize = 32;
/// A level that takes no more checks than this is quick to solve.
const FEW_CHECKS: i64 = 4;
/// A changed level may take this many times the checks of the level before it.
const GROWTH: i64 = 3;
/// The levels that may be passed over for having no route, or a trivial one.
pub const DULL_LEVELS: usize = 600;

/// Levels of one size differ so much that this many have to be too hard before the size is given up.
pub const TOO_HARD_LEVELS: usize = 4;

/// Symbols that differ only in the value or the identity of what they hold.
struct SymbolFamily {
    symbols: Vec<TileId>,
    is_joined: bool,
    is_wall: bool,
}

/// What a level is made of.
pub struct LevelKit {
    ground: CellSymbol,
    /// All but the ground.
    families: Vec<SymbolFamily>,
}

impl LevelKit {
    /// `None` unless some goal's actions choose among matches, and the grid is read as rows.
    pub fn of(puzzle: &Puzzle, goals: &[Goal], ground: CellSymbol) -> Option<Self> {
        let mut actions = goals.iter().flat_map(|goal| &goal.rules.actions).flat_map(|all| &all.actions);
        let has_choice = actions.any(|action| action.stage.first_choice().is_some());
        let (rules, legend) = (&goals.first()?.rules, &puzzle.legend);
        let likeness = |symbol: TileId| {
            let piece = rules.piece(symbol);
            let held: Vec<_> = piece.holds.iter().map(|held| (held.thing, held.is_joined)).collect();
            (legend.symbols[usize::from(symbol)].kind, held)
        };
        let mut families: Vec<SymbolFamily> = Vec::new();
        for (symbol, about) in legend.cell_symbols().filter(|(symbol, _)| likeness(*symbol) != likeness(ground.0)) {
            match families.iter_mut().find(|family| likeness(family.symbols[0]) == likeness(symbol)) {
                _ if about.kind.is_none() || is_point(&puzzle.format, (symbol, 0)) => {}
                Some(family) => family.symbols.push(symbol),
                None => families.push(SymbolFamily {
                    symbols: vec![symbol],
                    is_joined: rules.piece(symbol).holds.iter().any(|held| held.is_joined),
                    is_wall: is_solid(puzzle, symbol),
                }),
            }
        }
        let has_rows = puzzle.format.reads_rows() && puzzle.format.points().next().is_none();
        (has_choice && has_rows && !families.is_empty()).then_some(Self { ground, families })
    }

    /// Gives a blank case some walls, and one or a few of most other families.
    pub fn paint(&self, puzzle: &Puzzle, case: &mut Case, rng: &mut Rng) {
        case.cells = vec![self.ground; case.shape.cell_count()];
        let (walls, others): (Vec<_>, Vec<_>) = self.families.iter().partition(|family| family.is_wall);
        for family in walls {
            (0..rng.usize(..=case.cells.len() / 4)).for_each(|_| self.lay(family, puzzle, case, rng));
        }
        for family in others {
            let count = if rng.u8(..4) == 0 { rng.usize(..=3) } else { 1 };
            (0..count).for_each(|_| self.lay(family, puzzle, case, rng));
        }
    }

    /// Adds something, takes something away, or exchanges two cells.
    pub fn edit(&self, puzzle: &Puzzle, case: &mut Case, rng: &mut Rng) {
        let (cell, cols) = (rng.usize(..case.cells.len()), case.shape.cols);
        // Half of the exchanges are with a neighbour in reading order, or in the column.
        let other = (cell + [1, cols, rng.usize(..case.cells.len())][rng.usize(..4).min(2)]) % case.cells.len();
        match rng.u8(..4) {
            0 => self.clear(case, cell),
            1 => self.lay(&self.families[rng.usize(..self.families.len())], puzzle, case, rng),
            _ => match self.joined_family(case.cells[cell]).or(self.joined_family(case.cells[other])) {
                Some(family) => {
                    [cell, other].into_iter().for_each(|cell| self.clear(case, cell));
                    (0..rng.usize(1..=2)).for_each(|_| self.lay(family, puzzle, case, rng));
                }
                None => case.cells.swap(cell, other),
            },
        }
    }

    fn joined_family(&self, (symbol, _): CellSymbol) -> Option<&SymbolFamily> {
        self.families.iter().find(|family| family.is_joined && family.symbols.contains(&symbol))
    }

    /// Takes away what is on a cell: all of it, if it is joined.
    fn clear(&self, case: &mut Case, cell: usize) {
        let glyph = std::mem::replace(&mut case.cells[cell], self.ground);
        if self.joined_family(glyph).is_some() {
            case.cells.iter_mut().filter(|own| **own == glyph).for_each(|own| *own = self.ground);
        }
    }

    /// Puts a member of a family on bare ground, if it finds room. A joined one is a bar, under the first unused symbol.
    fn lay(&self, family: &SymbolFamily, puzzle: &Puzzle, case: &mut Case, rng: &mut Rng) {
        const TRIES: usize = 16;
        let (glyph, length) = if family.is_joined {
            let members = |&symbol: &TileId| {
                let count = puzzle.legend.symbols[usize::from(symbol)].text.count();
                (0..count.try_into().unwrap_or(u32::MAX)).map(move |offset| (symbol, offset))
            };
            (family.symbols.iter().flat_map(members).find(|glyph| !case.cells.contains(glyph)), rng.usize(..4).max(2))
        } else {
            (rng.choice(&family.symbols).map(|&symbol| any_member(&puzzle.legend, symbol, rng)), 1)
        };
        let (rows, cols) = (case.shape.rows, case.shape.cols);
        let any_bar = |_| {
            let (row, col, down) = (rng.usize(..rows), rng.usize(..cols), rng.usize(..2));
            let places = (0..length).map(|along| (row + along * down, col + along * (1 - down)));
            let cells = places.map(|(row, col)| (row < rows && col < cols).then_some(row * cols + col));
            cells.map(|cell| cell.filter(|&cell| case.cells[cell] == self.ground)).collect::<Option<Vec<_>>>()
        };
        if let Some((glyph, bar)) = glyph.zip((0..TRIES).find_map(any_bar)) {
            bar.into_iter().for_each(|cell| case.cells[cell] = glyph);
        }
    }
}

impl Generator<'_> {
    /// A header for the next board. A level that is to be hard needs room, so it takes the largest of a few.
    pub(super) fn roomy_header(
        &mut self,
        side: usize,
        later: Option<(&Case, CaseNumber)>,
    ) -> Result<(Case, CaseNumber)> {
        let others = if self.levels.is_some() && matches!(self.recipe.aim, Aim::Hard(_)) { 3 } else { 0 };
        (0..others).try_fold(self.header(side, later)?, |largest, _| {
            let other = self.header(side, later)?;
            Ok(if other.0.shape.cell_count() > largest.0.shape.cell_count() { other } else { largest })
        })
    }

    /// Edits a level towards a longer solution, within a budget of checks, and then tidies it.
    ///
    /// Most edits leave the answer as it is. Those are kept, so that the climb can cross a plain, but only if the level
    /// does not get slower to solve: freedom that plays no part would soon use up the budget.
    pub(super) fn grow_level(&mut self, first: SampledCase, position: CaseNumber, steps: usize) -> Result<SampledCase> {
        let sharers = if self.recipe.cases.is_some() { 1 } else { position.cases };
        let share = (steps / sharers).max(steps.min(UNSHARED_STEPS));
        let budget = CHECKS_PER_STEP.saturating_mul(share.try_into().unwrap_or(i64::MAX));
        let (mut best, mut checks, mut spent, changes) = (first, self.ration, 0, self.palette.changes());
        for _ in 0..steps {
            self.toolkit.watch.check()?;
            if spent > budget {
                break;
            }
            let mut case = best.case.clone();
            (0..self.rng.usize(1..=3)).for_each(|_| self.change_a_cell(&mut case, Some(&changes)));
            if case == best.case {
                continue;
            }
            let usual = checks.max(FEW_CHECKS);
            let (level, taken) = self.try_level(case, position, GROWTH.saturating_mul(usual), &mut spent)?;
            let (reached, highest) = (level.height(), best.height());
            if level.answers.is_some() && (reached > highest || reached == highest && taken <= usual) {
                (best, checks) = (level, taken);
            }
        }
        self.tidy(best, position, GROWTH.saturating_mul(checks.max(FEW_CHECKS)), budget)
    }

    /// Solves a level within a ration, and gives the checks that it took. `spent` gets those and the cost of its study.
    fn try_level(
        &mut self,
        mut case: Case,
        position: CaseNumber,
        ration: i64,
        spent: &mut i64,
    ) -> Result<(SampledCase, i64)> {
        let (before, usual) = (self.spent.get(), self.ration);
        self.ration = ration.min(usual);
        let appraised = self.appraise(&mut case, position);
        self.ration = usual;
        let (is_valid, taken) = (appraised.is_ok(), self.spent.get() - before);
        let study = if is_valid { case.cells.len() * self.toolkit.goals.len() / CELLS_PER_CHECK } else { 0 };
        *spent += taken + study as i64;
        Ok((SampledCase { case, answers: unless_invalid(appraised)? }, taken))
    }

    /// Takes away whatever a level can do without, but for its walls: a climb leaves much that plays no part.
    fn tidy(&mut self, mut level: SampledCase, position: CaseNumber, ration: i64, budget: i64) -> Result<SampledCase> {
        let mut spent = 0;
        for cell in 0..level.case.cells.len() {
            let mut case = level.case.clone();
            self.levels.iter().for_each(|kit| kit.clear(&mut case, cell));
            if spent <= budget && case != level.case && !is_solid(self.toolkit.puzzle(), level.case.cells[cell].0) {
                let (barer, _) = self.try_level(case, position, ration, &mut spent)?;
                if barer.answers.is_some() && barer.height() >= level.height() {
                    level = barer;
                }
            }
        }
        Ok(level)
    }
}
