//! Holding a board to the judge's promises.

use super::{Solved, Toolkit};
use crate::answers::solve::{Options, broken, check_expectations};
use crate::base::error::{Diagnostic, Result};
use crate::engines::plan::Plan;
use crate::language::rules::{Atom, Expr, Goal, Measure, Value};
use crate::meaning::board::Board;
use crate::meaning::{At, Problem};

/// Whether a condition asks if the board has a solution.
pub fn asks_for_solution(condition: &Expr) -> bool {
    condition.any_atom(&mut |atom| atom == Atom::Solvable)
}

impl Toolkit<'_> {
    /// Fails, naming the limit and a cell to blame, unless a board keeps every `limit`.
    pub fn check_limits(&self, board: &Board) -> Result<()> {
        self.check_some_limits(board, None)?;
        self.check_solvability(board, None)
    }

    /// The answers for a board that has been made, unless it breaks an `expect` or a `limit`.
    pub(super) fn appraise(&self, board: &Board, options: &Options) -> Result<Vec<Solved>> {
        self.check_input(board)?;
        let answers = self.solve_all(board, options)?;
        self.check_solvability(board, Some(&answers))?;
        let is_unsaid =
            |(goal, answer): &(&Goal, &Solved)| answer.value == Some(Value::Infinite) && goal.fallback.is_none();
        if let Some((goal, _)) = self.goals.iter().zip(&answers).find(is_unsaid).filter(|_| self.refuses_infinite) {
            let message = format!("the answer to `{}` was infinite, and no `else` says what to print then", goal.name);
            return Err(Diagnostic::error(message).into());
        }
        Ok(answers)
    }

    pub(super) fn limits_solvability(&self) -> bool {
        self.limits.iter().any(|limit| asks_for_solution(&limit.expr))
    }

    /// Every `expect`, and the limits that take no solving.
    pub(super) fn check_input(&self, board: &Board) -> Result<()> {
        check_expectations(self.puzzle(), board, self.watch)?;
        self.check_some_limits(board, None)
    }

    fn check_solvability(&self, board: &Board, answers: Option<&[Solved]>) -> Result<()> {
        match self.limits_solvability() {
            true => self.check_some_limits(board, Some(self.finishes(board, answers)?)),
            false => Ok(()),
        }
    }

    /// Checks the limits that say `finishes` if its value is given, and the others if not.
    pub(super) fn check_some_limits(&self, board: &Board, finishes: Option<bool>) -> Result<()> {
        let plan = Plan::default();
        let problem = Problem::of_input(self.puzzle(), self.puzzle().goal_for_input(), board, self.watch, &plan);
        let mut scene = problem.as_read();
        scene.answer = finishes.map(Value::Bool);
        for limit in self.limits.iter().filter(|limit| asks_for_solution(&limit.expr) == finishes.is_some()) {
            if !scene.holds_at(&limit.expr, At::NOWHERE)? {
                let message = format!("the input breaks `limit {}`", self.puzzle().quote(limit.span));
                return Err(broken(&scene, limit, message)?.into());
            }
        }
        Ok(())
    }

    /// In a goal that has a traveller and no choices, `finishes` has its usual meaning. In a spec
    /// with no such goal, it means that every goal has a solution.
    fn finishes(&self, board: &Board, answers: Option<&[Solved]>) -> Result<bool> {
        let is_walk =
            |goal: &&Goal| (goal.rules.start.is_some() || goal.rules.actions.is_some()) && !goal.rules.has_choices();
        let walks: Vec<&Goal> = self.puzzle().goals.iter().filter(is_walk).collect();
        let plan = Plan::default();
        for goal in &walks {
            let problem = Problem::of_input(self.puzzle(), goal, board, self.watch, &plan).bind()?;
            if !problem.as_read().measured(Measure::Finishes)?.is_true() {
                return Ok(false);
            }
        }
        let are_solved = |answers: &[Solved]| self.goals.iter().zip(answers).all(|(goal, one)| one.solves(goal));
        match answers {
            _ if !walks.is_empty() => Ok(true),
            Some(answers) => Ok(are_solved(answers)),
            None => Ok(are_solved(&self.solve_all(board, &Options::default())?)),
        }
    }
}
