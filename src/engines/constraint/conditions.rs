//! Conditions as constraints, clauses and literals.
//!
//! Each form is tried before the next, so that a condition gets no helper variable that a model
//! written by hand would do without.

use super::lowering::Lowering;
use super::numbers::Total;
use crate::algorithms::sat::{Lit, Model};
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Aggregate, Atom, Comparison, Expr, Fold, Measure, Needs, Value};
use crate::meaning::At;

impl Lowering<'_> {
    /// Leaves only the solutions in which a condition has the `wanted` value.
    pub fn require(&mut self, condition: &Expr, wanted: bool, at: At) -> Attempt<()> {
        let start = self.stack.len();
        if let Some(aggregate) = forbidden_cells(condition).filter(|_| wanted) {
            return self.for_each_cell(aggregate, at, |lowering, cell, at| lowering.require(&cell.test, false, at));
        }
        match (condition, wanted) {
            (Expr::Not(inner), _) => return self.require(inner, !wanted, at),
            (Expr::And(both), true) | (Expr::Or(both), false) => {
                return both.iter().try_for_each(|part| self.require(part, wanted, at));
            }
            (Expr::Compare(comparison, sides), _) => return self.require_comparison(*comparison, sides, wanted, at),
            (Expr::And(both), false) if both.iter().any(is_hit) => {
                return self.forbid_hit(&both[usize::from(is_hit(&both[0]))], at);
            }
            (_, false) if is_hit(condition) => return self.forbid_hit(&Expr::TRUE, at),
            _ => self.push_disjuncts(condition, wanted, at)?,
        }
        self.draft.model.clause(self.stack.drain(start..));
        Ok(())
    }

    /// Notes that a cell is not hit while a condition holds. Such notes are lowered line by line.
    fn forbid_hit(&mut self, condition: &Expr, at: At) -> Attempt<()> {
        self.light()?;
        let start = self.stack.len();
        self.push_disjuncts(condition, true, at)?;
        self.shy.extend(self.stack.drain(start..).map(|lit| (at.place, lit)));
        Ok(())
    }

    /// Holds exactly when the condition does.
    pub fn literal(&mut self, condition: &Expr, at: At) -> Attempt<Lit> {
        match condition {
            Expr::Not(inner) => Ok(!self.literal(inner, at)?),
            Expr::And(_) => Ok(!self.disjunction(condition, false, at)?),
            Expr::Atom(Atom::Measure(mark)) if mark.is_set_of_cells() => self.mark(*mark, at.place),
            _ => self.disjunction(condition, true, at),
        }
    }

    fn disjunction(&mut self, condition: &Expr, wanted: bool, at: At) -> Attempt<Lit> {
        let start = self.stack.len();
        self.push_disjuncts(condition, wanted, at)?;
        Ok(self.draft.model.or(self.stack.drain(start..)))
    }

    /// Pushes literals of which one holds exactly when a condition has the `wanted` value.
    pub fn push_disjuncts(&mut self, condition: &Expr, wanted: bool, at: At) -> Attempt<()> {
        let holds = match (condition, wanted) {
            (Expr::Not(inner), _) => return self.push_disjuncts(inner, !wanted, at),
            (Expr::Or(both), true) | (Expr::And(both), false) => {
                let start = self.stack.len();
                self.push_disjuncts(&both[0], wanted, at)?;
                let is_decided = self.stack[start..].contains(&Lit::TRUE);
                return if is_decided { Ok(()) } else { self.push_disjuncts(&both[1], wanted, at) };
            }
            (Expr::Atom(Atom::Piece(name)), _) => {
                let test = |tile| self.problem.rules.piece(tile).names.contains(name) == wanted;
                self.choices.push_taking(at.place, test, &mut self.stack);
                return Ok(());
            }
            (Expr::Atom(Atom::Measure(mark)), true) if mark.is_set_of_cells() => {
                return self.push_mark(*mark, at.place);
            }
            (Expr::And(_) | Expr::Or(_), _) => self.literal(condition, at)?,
            (Expr::Atom(Atom::Measure(mark)), _) if mark.is_set_of_cells() => self.literal(condition, at)?,
            (Expr::Atom(Atom::Measure(Measure::Finishes)), _) => self.finishes()?,
            (Expr::Atom(Atom::Measure(Measure::Loops)), _) => self.loops()?,
            _ if !condition.needs().any(Needs::CONFIGURATION) => self.fixed(condition, at)?.is_true().into(),
            _ => self.verdict(condition, at)?,
        };
        self.stack.push(if wanted { holds } else { !holds });
        Ok(())
    }

    /// The literal of a comparison, an `all` or a `no`.
    fn verdict(&mut self, condition: &Expr, at: At) -> Attempt<Lit> {
        if let Some(&known) = self.verdicts.get(&std::ptr::from_ref(condition)) {
            return Ok(known);
        }
        let holds = match condition {
            Expr::Compare(comparison, sides) => {
                let (difference, infinite) = self.difference(sides, at)?;
                compare(&mut self.draft.model, *comparison, &difference, infinite)
            }
            Expr::Aggregate(aggregate) => {
                let exceptions = self.tally(aggregate, at)?;
                let some = exceptions.terms.iter().map(|term| term.1).chain([Lit::from(exceptions.constant > 0)]);
                !self.draft.model.or(some)
            }
            _ => return Err(Decline::because("a choice decides which member of a set is asked for").into()),
        };
        if !condition.needs().any(Needs::TILE | Needs::PLACE | Needs::REGISTERS) {
            self.verdicts.insert(condition, holds);
        }
        Ok(holds)
    }

    fn mark(&mut self, mark: Measure, place: Place) -> Attempt<Lit> {
        let key = (mark as usize, place);
        if let Some(&known) = self.marks.get(&key) {
            return Ok(known);
        }
        let start = self.stack.len();
        self.push_mark(mark, place)?;
        let marked = self.draft.model.or(self.stack.drain(start..));
        self.marks.insert(key, marked);
        Ok(marked)
    }

    fn push_mark(&mut self, mark: Measure, place: Place) -> Attempt<()> {
        if mark == Measure::Visited {
            return self.push_visits(place);
        }
        let (sight, choices, model, stack) = self.light()?;
        sight.push_mark(mark, place, choices, model, stack);
        Ok(())
    }

    /// The left side less the right, and for each side whether it is infinite.
    fn difference(&mut self, [left, right]: &[Expr; 2], at: At) -> Attempt<(Total, [Lit; 2])> {
        let mut difference = Total::default();
        self.add(left, 1, at, &mut difference)?;
        let left = std::mem::replace(&mut difference.infinite, Lit::FALSE);
        self.add(right, -1, at, &mut difference)?;
        let right = difference.infinite;
        Ok((difference, [left, right]))
    }

    fn require_comparison(&mut self, comparison: Comparison, sides: &[Expr; 2], wanted: bool, at: At) -> Attempt<()> {
        let (difference, infinite) = self.difference(sides, at)?;
        let model = &mut self.draft.model;
        let [less, equal, greater] = acceptance(comparison).map(|accepts| accepts == wanted);
        if infinite != [Lit::FALSE; 2] || (less && greater) {
            let holds = compare(model, comparison, &difference, infinite);
            model.clause([if wanted { holds } else { !holds }]);
            return Ok(());
        }
        let (tie, margin) = (-difference.constant, i64::from(!equal));
        if !less {
            model.at_least(&difference.terms, tie + margin);
        }
        if !greater {
            model.at_most(&difference.terms, tie - margin);
        }
        Ok(())
    }
}

/// The aggregate of a condition that holds when no cell passes its test: `all`, `no`, or a count of 0.
fn forbidden_cells(condition: &Expr) -> Option<&Aggregate> {
    match condition {
        Expr::Aggregate(aggregate) => Some(aggregate),
        Expr::Compare(Comparison::Equal, sides) => match &**sides {
            [Expr::Aggregate(aggregate), Expr::Constant(Value::Int(0))] if aggregate.fold == Fold::Count => {
                Some(aggregate)
            }
            _ => None,
        },
        _ => None,
    }
}

fn is_hit(condition: &Expr) -> bool {
    matches!(condition, Expr::Atom(Atom::Measure(Measure::Hit)))
}

/// Whether a comparison holds when its left side is less, equal and greater.
fn acceptance(comparison: Comparison) -> [bool; 3] {
    [-1, 0, 1].map(|difference: i8| comparison.accepts(difference.cmp(&0)))
}

fn compare(model: &mut Model, comparison: Comparison, difference: &Total, [left, right]: [Lit; 2]) -> Lit {
    // Whether the left side exceeds the right, or with no margin, is at least the right.
    let mut exceeds = |margin: i64| {
        let finitely = difference.reaches(margin, model);
        if margin == 0 {
            let both_finite = model.and([!right, finitely]);
            model.or([left, both_finite])
        } else {
            let beyond = model.or([left, finitely]);
            model.and([!right, beyond])
        }
    };
    let [less, equal, greater] = acceptance(comparison);
    let at_least = if less == equal { Lit::TRUE } else { exceeds(0) };
    let more = if equal == greater { Lit::FALSE } else { exceeds(1) };
    let is_like_equal = model.and([at_least, !more]);
    if equal { is_like_equal } else { !is_like_equal }
}
