//! What a run gives for one goal on one board.

use crate::base::bits::Plane;
use crate::base::watch::Progress;
use crate::engines::plan::Plan;
use crate::language::rules::{Question, Value};
use crate::meaning::{Outcome, Problem};

/// How a goal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The answer is proven. It may be `infinite`, or a count of 0.
    Solved,
    /// It is proven that no configuration meets the conditions.
    NoSolution,
    /// One solution of `find all`. A closing answer follows the last.
    Listed,
    /// A limit or an interrupt came before the proof.
    Stopped,
}

/// The result of one goal on one board.
pub struct Answer<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) plan: &'a Plan,
    pub(crate) status: Status,
    /// When stopped, the winner is only the best so far.
    pub(crate) outcome: Outcome,
    pub(crate) text: String,
    pub(crate) is_rival_sought: bool,
    /// With [`crate::Options::forced`], the cells in which the solutions differ.
    pub(crate) open_cells: Option<Plane>,
}

impl Answer<'_> {
    /// The goal's name.
    pub fn goal(&self) -> &str {
        &self.problem.goal.name
    }

    /// The board's place in its input, from 1.
    pub fn case(&self) -> usize {
        self.problem.board.case
    }

    /// How the goal ended.
    pub fn status(&self) -> Status {
        self.status
    }

    /// What the goal prints. The texts of all answers, joined, are the judge's output.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The answer as `{answer}` prints it. It is text because a count may have any size.
    pub fn value(&self) -> Option<String> {
        self.outcome.answer.as_ref().map(|value| self.problem.puzzle.spell(value))
    }

    /// Whether there is exactly one solution, or one optimum, if [`crate::Options::unique`] asked.
    pub fn is_unique(&self) -> Option<bool> {
        let is_only = match self.problem.goal.question {
            Question::Count => self.outcome.answer == Some(Value::Int(1)),
            _ => self.status == Status::Solved && self.outcome.rival.is_none(),
        };
        (self.is_rival_sought && matches!(self.status, Status::Solved | Status::NoSolution)).then_some(is_only)
    }

    /// The best value and the bound that a stopped search had reached.
    pub fn progress(&self) -> Progress {
        self.problem.watch.progress()
    }

    /// How many states a search among moving things has met, if there was one.
    pub fn states(&self) -> Option<u64> {
        Some(self.problem.watch.states()).filter(|&states| states > 0)
    }

    /// Which of [`crate::methods`] did the work.
    pub fn methods(&self) -> Vec<&'static str> {
        self.plan.used()
    }
}
