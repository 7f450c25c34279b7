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

/// What a goal asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GoalKind {
    /// One solution, or the value of an expression.
    One,
    /// `minimize` or `maximize`.
    Optimum,
    /// `count solutions`.
    Count,
    /// `find all`.
    Listing,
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

    /// What the goal asks for.
    pub fn goal_kind(&self) -> GoalKind {
        match self.problem.goal.question {
            Question::Find | Question::Value(_) => GoalKind::One,
            Question::Minimize(_) | Question::Maximize(_) => GoalKind::Optimum,
            Question::Count => GoalKind::Count,
            Question::FindAll => GoalKind::Listing,
        }
    }

    /// Whether the goal has anything to choose on this board.
    pub fn has_choices(&self) -> bool {
        self.problem.has_choices()
    }

    /// What messages call the board's input.
    pub fn file(&self) -> &str {
        &self.problem.board.file
    }

    /// Whether the spec reads several cases from one input.
    pub fn is_one_of_cases(&self) -> bool {
        self.problem.puzzle.format.has_cases()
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
        let is_only = match self.goal_kind() == GoalKind::Count {
            true => self.outcome.answer == Some(Value::Int(1)),
            false => self.status == Status::Solved && self.outcome.rival.is_none(),
        };
        (self.is_rival_sought && matches!(self.status, Status::Solved | Status::NoSolution)).then_some(is_only)
    }

    /// Whether this is the answer that follows the last solution of `find all`.
    pub fn closes_listing(&self) -> bool {
        self.goal_kind() == GoalKind::Listing && matches!(self.status, Status::Solved | Status::Stopped)
    }

    /// How many solutions it holds to show: none, one, or two that differ. When stopped, one is the best so far.
    pub fn witnesses(&self) -> usize {
        self.outcome.winner.iter().chain(&self.outcome.rival).count()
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
