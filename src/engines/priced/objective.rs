//! What a goal asks of the price: its best value, that it keeps to a budget, or both.
//!
//! The cheapest solution keeps to a budget if any does, so a budget needs no search of its own.

use std::cmp::Ordering;

use crate::engines::{Attempt, Decline, Halt, speculate};
use crate::language::rules::{Atom, Comparison, Condition, Expr, Goal, Measure, Needs, Question, Value};
use crate::meaning::Problem;

pub const TOO_LARGE: Decline = Decline::because("a price is infinite or too large");

pub struct PriceGoal<'a> {
    problem: &'a Problem<'a>,
    pub objective: Option<&'a Expr>,
    /// 1 if less of the objective is better, and otherwise -1.
    pub sign: i64,
    /// What the objective may not pass, and whether it may come to that exactly.
    budget: Option<(&'a Expr, bool)>,
}

impl<'a> PriceGoal<'a> {
    /// A goal whose only conditions are that the traveller finishes, and perhaps a budget.
    pub fn of(problem: &'a Problem<'a>) -> Attempt<Self> {
        let Goal { question, conditions, .. } = problem.goal;
        let is_finishes = |condition: &Condition| condition.expr == Expr::Atom(Atom::Measure(Measure::Finishes));
        let wants_one = matches!(question, Question::Minimize(_) | Question::Maximize(_) | Question::Find);
        if !wants_one || !conditions.iter().any(is_finishes) {
            return Err(Halt::Unrelated);
        }
        let sign = if matches!(question, Question::Maximize(_)) { -1 } else { 1 };
        let mut goal = Self { problem, objective: question.objective(), sign, budget: None };
        for other in conditions.iter().filter(|condition| !is_finishes(condition)) {
            let refusal = Decline::at(other.span, "a solution has to do more than finish within a budget");
            goal = goal.with_budget(&other.expr).ok_or(refusal)?;
        }
        Ok(goal)
    }

    fn with_budget(self, condition: &'a Expr) -> Option<Self> {
        let (Expr::Compare(comparison, both), None) = (condition, self.budget) else { return None };
        let settled = both.iter().position(is_settled)?;
        let (objective, bound) = (&both[1 - settled], &both[settled]);
        let is_upper_bound = match comparison {
            Comparison::Equal | Comparison::Unequal => return None,
            Comparison::Less | Comparison::AtMost => settled == 1,
            Comparison::Greater | Comparison::AtLeast => settled == 0,
        };
        let sign = if is_upper_bound { 1 } else { -1 };
        let budget = Some((bound, comparison.accepts(Ordering::Equal)));
        let agrees = self.objective.is_none_or(|own| own == objective && self.sign == sign);
        agrees.then_some(Self { objective: Some(objective), sign, budget, ..self })
    }

    /// Whether solutions that are charged more than the cheapest are as good as it.
    pub fn has_dearer_ties(&self) -> bool {
        self.objective.is_some() && self.problem.goal.question.objective().is_none()
    }

    /// The most that a solution may be charged beyond the board as read. It leaves room to add to.
    pub fn max_excess(&self) -> Attempt<i64> {
        const PLENTY: i64 = i64::MAX / 2;
        let (Some(objective), Some((bound, is_inclusive))) = (self.objective, self.budget) else { return Ok(PLENTY) };
        let slack = self.as_read(bound)?.saturating_sub(self.as_read(objective)?).clamp(-PLENTY, PLENTY);
        Ok(self.sign * slack - i64::from(!is_inclusive))
    }

    /// The goal's answer for a solution that is charged `excess` more than the board as read.
    pub fn answer(&self, excess: i64) -> Attempt<Value> {
        let Some(objective) = self.problem.goal.question.objective() else {
            return Ok(Value::Bool(true));
        };
        Ok(Value::Int(self.as_read(objective)?.checked_add(self.sign * excess).ok_or(TOO_LARGE)?))
    }

    fn as_read(&self, number: &Expr) -> Attempt<i64> {
        Ok(speculate(self.problem.as_read().value(number))?.to_int().ok_or(TOO_LARGE)?)
    }
}

/// Whether no choice affects a value.
pub fn is_settled(expr: &Expr) -> bool {
    !expr.needs().any(Needs::CONFIGURATION)
}
