//! An answer as data, for programs that would otherwise parse its text.

use super::Answer;
use super::chosen::drawn_choice;
use super::things::{drawn_with_things, last_situation};
use crate::base::error::Result;
use crate::language::rules::Value;
use crate::meaning::Scene;

/// The value of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnswerValue {
    /// An integer that fits in 64 bits.
    Number(i64),
    /// The decimal digits of one that does not, such as a count of routes.
    LargeNumber(String),
    /// What a measure is where there is no route, and whatever is computed from that.
    Infinite,
    /// A condition. The answer to `find` is `true`.
    Condition(bool),
    /// A heading by its name in the language, such as `up`, however the spec spells it.
    Heading(&'static str),
    /// The text of a symbol.
    Symbol(String),
    /// The items of a list.
    List(Vec<AnswerValue>),
    /// A heading that is missing, or the symbol of a place off the board.
    Missing,
}

impl From<&Value> for AnswerValue {
    fn from(value: &Value) -> Self {
        match value {
            Value::Int(number) => Self::Number(*number),
            Value::Big(number) => value.to_int().map_or_else(|| Self::LargeNumber(number.to_string()), Self::Number),
            Value::Infinite => Self::Infinite,
            Value::Bool(holds) => Self::Condition(*holds),
            Value::Heading(heading) => Self::Heading(heading.name()),
            Value::Symbol(text) => Self::Symbol(text.to_string()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Nothing => Self::Missing,
        }
    }
}

/// One state of the traveller's route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RouteStep {
    /// From 1 at the top. The rim has row 0, and the row after the last.
    pub row: usize,
    /// From 1 at the left.
    pub col: usize,
    /// The heading's name in the language.
    pub heading: &'static str,
}

impl Answer<'_> {
    /// The answer, unless there is no solution or the search was stopped.
    pub fn typed_value(&self) -> Option<AnswerValue> {
        self.outcome.answer.as_ref().map(AnswerValue::from)
    }

    /// Each cell of the solution as `{board}` draws it, row by row. With actions it is the last state.
    ///
    /// A goal with choices has a solution to give only if it prints one, or [`crate::Options::witness`] is set.
    pub fn board(&self) -> Result<Option<Vec<Vec<String>>>> {
        let Some(scene) = self.solution() else { return Ok(None) };
        let things = last_situation(&scene)?;
        let shape = self.problem.shape;
        let draw =
            |cell| things.map_or_else(|| drawn_choice(&scene, cell), |things| drawn_with_things(&scene, things, cell));
        let row = |row| (1..=shape.cols).map(|col| draw(shape.place(row, col)).into_owned()).collect();
        Ok(Some((1..=shape.rows).map(row).collect()))
    }

    /// The states of one cheapest route of the traveller, in the solution that [`Answer::board`] gives. It is empty
    /// if there is none. The moves of things come from [`crate::Game`].
    pub fn route(&self) -> Result<Vec<RouteStep>> {
        let Some(scene) = self.solution().filter(|_| self.problem.rules.start.is_some()) else { return Ok(Vec::new()) };
        let steps = scene.best_route()?.iter().map(|state| {
            let (row, col) = self.problem.shape.coordinates(state.place);
            RouteStep { row, col, heading: state.heading.name() }
        });
        Ok(steps.collect())
    }

    fn solution(&self) -> Option<Scene<'_>> {
        self.outcome.answer.as_ref()?;
        let as_read = || (!self.problem.has_choices()).then(|| self.problem.as_read());
        self.outcome.winner.as_ref().map(|winner| self.problem.scene(winner)).or_else(as_read)
    }
}
