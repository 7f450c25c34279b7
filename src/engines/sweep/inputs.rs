//! The parts of a goal that differ between the candidates of a sweep: its *inputs*.
//!
//! In `maximize count(visited) + rows where finishes`, they are `count(visited)` and `finishes`. A sweep
//! works out one number for each input of each candidate, its *reading*, and the goal is evaluated on those.

use crate::algorithms::kernels::beams::{Journeys, Pose};
use crate::base::error::{Result, Span};
use crate::engines::Decline;
use crate::language::rules::{
    Aggregate, Atom, Connected, Connection, Context, End, EndPart, Expr, Goal, Measure, Needs, Rules, Type, Value,
};
use crate::meaning::Scene;

/// The reading of an input whose value is infinite.
pub const INFINITE: i64 = i64::MAX;

const WHOLE_TRACE: &str = "the goal takes a whole trace of each candidate";

#[derive(Clone, Copy, PartialEq)]
pub enum GoalInput<'a> {
    /// Reads as a number, as 0 or 1, or for one end of a route as a [`Pose`].
    Atom(Atom),
    /// Reads as its number; for `all` and `no`, as the number of cells that break it.
    Cells(&'a Aggregate),
    /// Reads as the number of regions.
    Connected(&'a Connection),
}

pub struct GoalInputs<'a> {
    pub list: Vec<GoalInput<'a>>,
}

/// Whether the value of an expression follows from those of its operands.
pub fn is_operator(expr: &Expr) -> bool {
    use Expr::{And, Arithmetic, Call, Compare, If, Not, Or};
    matches!(expr, Not(_) | And(_) | Or(_) | Compare(..) | Arithmetic(..) | If(_) | Call(..))
}

impl<'a> GoalInputs<'a> {
    /// The parts of a goal that have any of the needs that vary. They are atoms and functions over cells.
    pub fn of(goal: &'a Goal, varying: Needs) -> Result<Self, Decline> {
        let inputs = Self::among(goal.expressions().collect(), varying)?;
        for input in &inputs.list {
            if let GoalInput::Connected(regions) = input {
                return Err(Decline::at(regions.span, WHOLE_TRACE));
            }
        }
        Ok(inputs)
    }

    /// The same for any expressions, and with `connected`.
    pub fn among(mut pending: Vec<(&'a Expr, Span)>, varying: Needs) -> Result<Self, Decline> {
        let mut list = Vec::new();
        while let Some((expr, span)) = pending.pop() {
            let input = match expr {
                _ if !expr.needs().any(varying) => continue,
                _ if is_operator(expr) => {
                    pending.extend(expr.operands().iter().map(|operand| (operand, span)));
                    continue;
                }
                Expr::Atom(atom) => GoalInput::Atom(*atom),
                Expr::Aggregate(aggregate) => GoalInput::Cells(aggregate),
                Expr::Connection(regions) if regions.kind == Connected::IsOne => GoalInput::Connected(regions),
                _ => return Err(Decline::at(span, WHOLE_TRACE)),
            };
            if !list.contains(&input) {
                list.push(input);
            }
        }
        Ok(Self { list })
    }

    /// Whether the start is chosen, or some input is an atom other than `price`.
    pub fn concern_traveller(&self, rules: &Rules) -> bool {
        rules.chooses_start() || self.atoms().any(|(_, atom)| atom != Atom::Price)
    }

    pub fn index_of(&self, atom: Atom) -> Option<usize> {
        self.atoms().find(|&(_, own)| own == atom).map(|(index, _)| index)
    }

    pub fn atoms(&self) -> impl Iterator<Item = (usize, Atom)> {
        self.list.iter().enumerate().filter_map(|(index, input)| match input {
            GoalInput::Atom(atom) => Some((index, *atom)),
            GoalInput::Cells(_) | GoalInput::Connected(_) => None,
        })
    }

    pub fn aggregates(&self) -> impl Iterator<Item = (usize, &'a Aggregate)> {
        self.list.iter().enumerate().filter_map(|(index, input)| match input {
            GoalInput::Cells(aggregate) => Some((index, *aggregate)),
            GoalInput::Atom(_) | GoalInput::Connected(_) => None,
        })
    }

    /// Reads the traveller's measures off its journeys.
    #[inline]
    pub fn read_journeys(&self, journeys: &Journeys, readings: &mut [i64]) {
        let at = |pose: Option<Pose>| pose.map_or(INFINITE, |pose| pose.0.into());
        for (index, atom) in self.atoms() {
            readings[index] = match atom {
                Atom::Measure(Measure::Finishes) => journeys.best.is_some().into(),
                Atom::Measure(Measure::Loops) => journeys.loops.into(),
                Atom::Measure(Measure::Routes) => journeys.routes as i64,
                Atom::Measure(Measure::Distance) => journeys.best.map_or(INFINITE, |best| best.cost as i64),
                Atom::End(End::Start, _) if journeys.starts == 1 => at(journeys.first_start),
                Atom::End(End::Start, _) => at(journeys.best.map(|best| best.start)),
                Atom::End(End::Finish, _) => at(journeys.best.map(|best| best.finish)),
                Atom::Price => continue,
                _ => unreachable!("the gate admits no other measure"),
            };
        }
    }
}

/// A candidate, as the goal's expressions see it.
pub struct Readings<'a> {
    /// Evaluates whatever is not an input.
    pub scene: &'a Scene<'a>,
    pub inputs: &'a GoalInputs<'a>,
    pub readings: &'a [i64],
}

impl Context for Readings<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        let Some(reading) = self.inputs.index_of(atom).map(|index| self.readings[index]) else {
            return self.scene.value(&Expr::Atom(atom));
        };
        if reading == INFINITE {
            return Ok(Value::Infinite);
        }
        let Atom::End(_, part) = atom else {
            let is_count = atom == Atom::Measure(Measure::Routes);
            let number = if is_count { Value::big(reading) } else { Value::Int(reading) };
            return Ok(if atom.sort() == Type::Condition { Value::Bool(reading != 0) } else { number });
        };
        let pose = Pose(reading as u32);
        let of_place = |atom| self.scene.value_at(&Expr::Atom(atom), self.scene.at(pose.place()));
        match part {
            EndPart::Heading => Ok(Value::Heading(pose.heading())),
            EndPart::Row => of_place(Atom::Row),
            EndPart::Col => of_place(Atom::Col),
            EndPart::Value => of_place(Atom::Value { by_place: true }),
        }
    }

    fn compound(&self, expr: &Expr) -> Result<Value> {
        let input = match expr {
            Expr::Aggregate(aggregate) => GoalInput::Cells(aggregate),
            Expr::Connection(regions) => GoalInput::Connected(regions),
            _ => return self.scene.value(expr),
        };
        let Some((_, &reading)) = self.inputs.list.iter().zip(self.readings).find(|(own, _)| **own == input) else {
            return self.scene.value(expr);
        };
        Ok(match input {
            GoalInput::Connected(_) => Value::Bool(reading <= 1),
            GoalInput::Cells(aggregate) if aggregate.sort == Type::Condition => Value::Bool(reading == 0),
            _ if reading == INFINITE => Value::Infinite,
            _ => Value::Int(reading),
        })
    }
}
