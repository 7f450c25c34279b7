//! Making a board fit a solution that is chosen first.
//!
//! A rule about every cell of some sort is seldom met on a large random board, and one that holds
//! cells to their `value` almost never. So the board is solved without such rules, and each cell that
//! breaks one is rewritten: a clue to the value that the solution shows, another cell to another kind.

use super::Generator;
use super::repair::{fault, would_hold};
use crate::answers::solve::Options;
use crate::answers::toolkit::case::{Case, CaseNumber, CellSymbol};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::engines::plan::Plan;
use crate::language::rules::{Atom, Condition, Expr, Goal, Question, TileId};
use crate::meaning::board::Board;
use crate::meaning::{Choice, Config, Problem, Scene};

/// The shares of the open cells that are given a random piece, in turn, until a solution is left.
/// With none, the solver would always find the plainest.
const PINNED_SHARES: [f64; 3] = [0.3, 0.03, 0.0];

/// Rewriting a cell can change the light, and so break a rule elsewhere.
const MOST_ROUNDS: usize = 24;

fn is_about_clues(rule: &Condition) -> bool {
    fault(&rule.expr).is_some() && rule.expr.any_atom(&mut |atom| matches!(atom, Atom::Value { .. }))
}

impl Generator<'_> {
    /// Sets any clues. A puzzle that has none is given a solution half of the time, and left to chance otherwise.
    pub(super) fn plant(&mut self, case: &mut Case, position: CaseNumber) -> Result<()> {
        for goal in self.toolkit.goals.iter().filter(|goal| goal.rules.chooses_pieces()) {
            let has_clues = goal.conditions.iter().any(is_about_clues);
            let is_dropped =
                |rule: &Condition| if has_clues { is_about_clues(rule) } else { fault(&rule.expr).is_some() };
            let (dropped, conditions): (Vec<_>, _) = goal.conditions.iter().cloned().partition(is_dropped);
            if has_clues || !dropped.is_empty() && matches!(goal.question, Question::Find) && self.rng.bool() {
                let mut relaxed = Goal { question: Question::Find, conditions, fallback: None, ..goal.clone() };
                relaxed.prints.parts.clear();
                let faults: Vec<Expr> = dropped.iter().filter_map(|rule| fault(&rule.expr)).collect();
                self.fit_to_solution(case, position, &relaxed, &faults)?;
                return self.repair(case, position);
            }
        }
        Ok(())
    }

    fn fit_to_solution(
        &mut self,
        case: &mut Case,
        position: CaseNumber,
        relaxed: &Goal,
        faults: &[Expr],
    ) -> Result<()> {
        let (puzzle, plan, mut solution) = (self.toolkit.puzzle(), Plan::default(), None);
        for round in 0..MOST_ROUNDS {
            let board = self.board(case, position)?;
            let problem = Problem::of_input(puzzle, relaxed, &board, self.toolkit.watch, &plan).bind()?;
            if round == 0 {
                solution = self.random_solution(&problem, &board)?;
            }
            let Some(config) = &mut solution else {
                break;
            };
            config.changes.retain(|&(cell, tile)| problem.options_at(cell).any(|option| option == tile));
            if !self.rewrite_faults(&problem.scene(config), faults, case)? {
                break;
            }
        }
        Ok(())
    }

    /// Says whether any cell was at fault. Two cells often break a rule together, so only some change their kind.
    fn rewrite_faults(&mut self, scene: &Scene, faults: &[Expr], case: &mut Case) -> Result<bool> {
        let Problem { puzzle, board, rules, .. } = scene.problem;
        let glyphs = self.palette.glyphs(puzzle, &mut self.rng);
        let kind = |symbol: TileId| puzzle.legend.symbols[usize::from(symbol)].kind;
        let mut has_fault = false;
        for broken in faults {
            for cell in scene.instruments.list(scene, broken)? {
                let own = board.symbols()[cell.index()];
                let suits = |glyph: &&CellSymbol| !faults.iter().any(|fault| would_hold(scene, fault, cell, **glyph));
                let clue = glyphs.iter().filter(|(symbol, _)| kind(*symbol) == kind(own)).find(suits);
                let mut inert = glyphs.iter().filter(|(symbol, _)| rules.piece(*symbol).emits.is_empty());
                if let Some(glyph) = clue.or_else(|| self.rng.bool().then(|| inert.find(suits)).flatten()) {
                    *case.cell_mut(cell) = *glyph;
                }
                has_fault = true;
            }
        }
        Ok(has_fault)
    }

    fn random_solution(&mut self, problem: &Problem, board: &Board) -> Result<Option<Config>> {
        let (slots, options) = (problem.slots()?, Options { witness: true, ..Options::default() });
        for share in PINNED_SHARES {
            let mut pins: Vec<Option<TileId>> = vec![None; board.shape.place_count()];
            for (cell, tiles) in slots.iter() {
                pins[cell.index()] = self.rng.choice(tiles).copied().filter(|_| self.rng.f64() < share);
            }
            let allows = |cell: Place, choice| !matches!((pins[cell.index()], choice), (Some(pin), Choice::Tile(tile)) if pin != tile);
            let solved = self
                .toolkit
                .within(self.ration, |toolkit| toolkit.solve(problem.goal, board, &options, Some(&allows)))?;
            if let Some(winner) = solved.and_then(|solved| solved.winner) {
                return Ok(Some(winner));
            }
        }
        Ok(None)
    }
}
