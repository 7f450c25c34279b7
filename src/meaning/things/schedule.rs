//! The numbers and the headings of the actions on one board, and the clock that they make.

use crate::base::error::{Diagnostic, Error, Result, Span};
use crate::base::geometry::{Heading, Headings};
use crate::language::rules::actions::{Actions, Follow, Rewrite};
use crate::language::rules::{Expr, Value};
use crate::meaning::{At, Problem, Scene};

/// With `after` or a list to follow, the clock counts the moves made. Otherwise it is the place in the
/// rotation, and with no `follow` it stays 0.
pub struct Schedule<'a> {
    pub actions: &'a Actions,
    /// The headings that the moves take in turn, if they have to.
    pub orders: Option<Vec<Heading>>,
    /// Whether the orders are taken once each, and not in rotation.
    pub is_list: bool,
    pub after: Option<u64>,
    /// By action.
    headings: Vec<Vec<Heading>>,
    /// No choice affects what is evaluated here.
    as_read: Scene<'a>,
}

impl<'a> Schedule<'a> {
    pub fn of(problem: &'a Problem<'a>) -> Result<Self> {
        let actions = problem.rules.actions.as_ref().ok_or_else(|| Error::Fault("there are no actions".into()))?;
        let as_read = problem.as_read();
        let headings =
            actions.actions.iter().map(|action| listed(&as_read, &action.headings, At::NOWHERE).map(distinct));
        let headings = headings.collect::<Result<_>>()?;
        let (orders, is_list) = match &actions.follow {
            None => (None, false),
            Some(Follow::Rotation(headings)) => (Some(listed(&as_read, headings, At::NOWHERE)?), false),
            Some(Follow::List(list)) => {
                let list = as_read.value(list)?;
                (Some(list.items().unwrap_or_default().iter().filter_map(Value::to_heading).collect()), true)
            }
        };
        let mut schedule = Self { actions, orders, is_list, after: None, headings, as_read };
        let after =
            actions.ending.as_ref().and_then(|ending| Some(schedule.count(ending.after.as_ref()?, ending.span)));
        schedule.after = after.transpose()?;
        Ok(schedule)
    }

    /// The N of `repeat N` or `finish after N`.
    pub fn count(&self, count: &Expr, span: Span) -> Result<u64> {
        let count = self.as_read.finite(count, At::NOWHERE, span)?;
        u64::try_from(count).map_err(|_| {
            let error = Diagnostic::error("a count cannot be negative").label(span, format!("this asks for {count}"));
            error.hint("write `max(0, N)`").into()
        })
    }

    /// The headings of an action, as written.
    pub fn action_headings(&self, action: usize) -> &[Heading] {
        &self.headings[action]
    }

    /// The headings in which a rule is matched during a move, as written.
    pub fn rule_headings(&self, rewrite: &Rewrite, of_move: Heading) -> Result<Vec<Heading>> {
        let mut headings = match rewrite.headings.is_empty() {
            true => vec![of_move],
            false => distinct(listed(&self.as_read, &rewrite.headings, At::NOWHERE.heading(of_move))?),
        };
        headings.retain(|&heading| Headings::FOUR.contains(heading) || !rewrite.has_several_rows());
        Ok(headings)
    }

    /// Whether the clock counts the moves made.
    pub fn counts_moves(&self) -> bool {
        self.is_list || self.after.is_some()
    }

    /// After how many moves the same headings are allowed again, where there is no list.
    pub fn period(&self) -> u64 {
        self.orders.as_ref().map_or(1, |orders| orders.len().max(1) as u64)
    }

    /// The headings that a move may take at this time.
    pub fn allowed(&self, clock: u64) -> Headings {
        match &self.orders {
            _ if Some(clock) == self.after || self.is_list_over(clock) => Headings::NONE,
            None => Headings::EIGHT,
            Some(orders) => orders.get((clock % self.period()) as usize).copied().into_iter().collect(),
        }
    }

    /// The time after one more move.
    pub fn next(&self, clock: u64) -> u64 {
        if self.counts_moves() { clock + 1 } else { (clock + 1) % self.period() }
    }

    /// Whether every state finishes at this time.
    pub fn is_list_over(&self, clock: u64) -> bool {
        self.is_list && self.orders.as_ref().is_some_and(|orders| orders.len() as u64 == clock)
    }

    /// The condition on which a state finishes at this time, if `finish` has one for it.
    pub fn condition_at(&self, clock: u64) -> Option<&'a Expr> {
        let ending = self.actions.ending.as_ref().filter(|_| self.after.is_none_or(|after| after == clock));
        ending.map(|ending| &ending.condition)
    }

    /// Whether a state finishes when no move leads to a different one.
    pub fn ends_when_stable(&self) -> bool {
        self.actions.ending.is_none() && self.orders.is_none()
    }
}

fn listed(scene: &Scene, headings: &[Expr], at: At) -> Result<Vec<Heading>> {
    headings
        .iter()
        .filter_map(|heading| scene.value_at(heading, at).map(|value| value.to_heading()).transpose())
        .collect()
}

fn distinct(mut headings: Vec<Heading>) -> Vec<Heading> {
    let mut seen = Headings::NONE;
    headings.retain(|&heading| seen.insert(heading));
    headings
}
