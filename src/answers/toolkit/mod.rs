//! A spec as a problem's whole toolkit: its validator, checker, generator and stress test.

mod case;
mod diff;
mod generate;
mod glyph;
mod judge;
mod limits;
mod paint;
mod program;
mod shrink;
mod spacing;
mod stress;
mod totals;
mod write;

pub use diff::{changes, side_by_side};
pub use generate::{Aim, Generator, Recipe, Terrain};
pub use judge::{Flaw, Likeness, Mistake, Text};
pub use paint::{Brush, Painting, brushes, line_start};
pub use program::{Executable, Failure, Program, ProgramRun, SPARE_OUTPUT};
pub use spacing::LineEnd;
pub use stress::{CounterExample, Stress, StressVerdict};

use crate::answers::solve::{Options, Spec};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::language::rules::{Condition, Goal, Puzzle, Question, Value};
use crate::meaning::board::{Board, Input};
use crate::meaning::{Config, Restriction};

/// A spec, and the goals and the limits that are in force.
#[derive(Clone, Copy)]
pub struct Toolkit<'a> {
    pub spec: &'a Spec,
    pub goals: &'a [Goal],
    pub limits: &'a [Condition],
    pub file_limits: &'a [Condition],
    pub likeness: Likeness,
    /// A board is refused if it would print `infinite` for want of an `else`. No judge's program prints that.
    pub refuses_infinite: bool,
    pub watch: &'a Watch,
}

/// An answer that outlives its board.
#[derive(Default)]
struct Solved {
    text: String,
    /// `None` if there is no solution.
    value: Option<Value>,
    winner: Option<Config>,
    rival: Option<Config>,
    is_unique: bool,
}

impl Solved {
    /// The answer, if it is a finite number.
    fn number(&self) -> Option<&Value> {
        self.value.as_ref().filter(|value| matches!(value, Value::Int(_) | Value::Big(_)))
    }

    /// Whether there is a solution, with a finite answer.
    fn solves(&self, goal: &Goal) -> bool {
        match &self.value {
            None | Some(Value::Infinite) => false,
            Some(count) if matches!(goal.question, Question::Count) => *count != Value::Int(0),
            Some(_) => true,
        }
    }
}

impl<'a> Toolkit<'a> {
    /// For the goal with this name, or for all of them.
    pub fn new(spec: &'a Spec, goal: Option<&str>, watch: &'a Watch) -> Result<Self> {
        Ok(Self {
            spec,
            goals: spec.chosen_goals(goal)?,
            limits: &spec.puzzle.limits,
            file_limits: &spec.puzzle.file_limits,
            likeness: Likeness::default(),
            refuses_infinite: false,
            watch,
        })
    }

    /// All the spec's goals, whether or not they are in force.
    pub fn every_goal(&self) -> &'a [Goal] {
        &self.spec.puzzle.goals
    }

    fn puzzle(&self) -> &'a Puzzle {
        &self.spec.puzzle
    }

    /// What a judge expects for an input.
    pub fn output(&self, input: Input) -> Result<String> {
        let mut output = String::new();
        self.spec.each_board(input, false, self.watch, |board| {
            output.extend(self.solve_all(board, &Options::default())?.into_iter().map(|solved| solved.text));
            Ok(())
        })?;
        Ok(output)
    }

    fn solve_all(&self, board: &Board, options: &Options) -> Result<Vec<Solved>> {
        self.goals.iter().map(|goal| self.solve(goal, board, options, None)).collect()
    }

    fn solve(&self, goal: &Goal, board: &Board, options: &Options, restriction: Option<Restriction>) -> Result<Solved> {
        let mut solved = Solved::default();
        self.spec.answer(goal, board, options, restriction, self.watch, &mut |answer| {
            solved.text += answer.text();
            solved.value.clone_from(&answer.outcome.answer);
            solved.winner.clone_from(&answer.outcome.winner);
            solved.rival.clone_from(&answer.outcome.rival);
            solved.is_unique = answer.is_unique() == Some(true);
            Ok(())
        })?;
        Ok(solved)
    }
}
