//! Rewrites a goal to one spelling, so that how it is phrased does not decide which method takes it.
//!
//! [`expressions`] gives each condition and number a normal form: `distance < infinite` becomes
//! `finishes`. [`jumps`] takes each `jump to` apart. [`choices`] and [`reach`] then move what the goal says
//! into the rules, where the methods look for it:
//! `place any lamp ... where count(lamp) == 1` becomes `place 1 lamp`.
//!
//! The normal goal has the same answer and the same errors, and each of its solutions solves the written
//! goal. Only the search sees it. Solutions are replayed, printed and drawn by the goal as it was written.

mod choices;
mod expressions;
mod failure;
mod jumps;
mod reach;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub use self::failure::cannot_fail;
use super::enumerate::PIECE_GOALS;
use crate::base::error::Result;
use crate::language::features::Uses;
use crate::language::rules::{Aggregate, Condition, Expr, Goal, Needs, Question, Rules, Value};
use crate::meaning::{Problem, Request};

/// Calls `work` with a problem in normal form.
pub fn with_normal_form<T>(
    problem: &Problem,
    request: &Request,
    work: impl FnOnce(&Problem) -> Result<T>,
) -> Result<T> {
    let mut goal = Cow::Borrowed(problem.goal);
    expressions::rewrite_goal(problem, &mut goal);
    if let Some(rewritten) = jumps::with_plain_jumps(problem, &goal) {
        goal = Cow::Owned(rewritten);
    }
    if problem.has_choices() {
        drop_settled_truths(problem, &mut goal);
        fold_factors(problem, &mut goal);
        let is_candidate = goal.conditions.iter().any(|condition| condition.expr.needs().any(Needs::BOARD));
        if is_candidate && Uses::of_goal(problem.puzzle, &goal).first_beyond(PIECE_GOALS).is_none() {
            if let Some(rewritten) = reach::as_finish(problem, &goal) {
                goal = Cow::Owned(rewritten);
            } else if let Some(rewritten) = choices::as_exact_placement(problem, &goal, request) {
                goal = Cow::Owned(rewritten);
            }
        }
    }
    let Cow::Owned(goal) = goal else { return work(problem) };
    let unbound = Problem::of_input(problem.puzzle, &goal, problem.board, problem.watch, problem.instruments);
    work(&Problem { restriction: problem.restriction, ..unbound }.bind()?)
}

/// The value of an expression that no choice affects. An error is left for the search to meet.
fn settled_value(problem: &Problem, expr: &Expr) -> Option<Value> {
    (!expr.needs().any(Needs::CONFIGURATION)).then(|| problem.as_read().value(expr).ok()).flatten()
}

/// Leaves out the conditions that hold in every configuration, because no choice affects them.
fn drop_settled_truths(problem: &Problem, goal: &mut Cow<Goal>) {
    for index in (0..goal.conditions.len()).rev() {
        if settled_value(problem, &goal.conditions[index].expr).is_some_and(|value| value.is_true()) {
            goal.to_mut().conditions.remove(index);
        }
    }
}

/// Turns `rows * price` into `1000 * price`, so that a method sees whether the objective rises or falls.
fn fold_factors(problem: &Problem, goal: &mut Cow<Goal>) {
    fn folded(problem: &Problem, expr: &Expr) -> Expr {
        match settled_value(problem, expr) {
            Some(value @ Value::Int(_)) => Expr::Constant(value),
            _ if matches!(expr, Expr::Arithmetic(..)) => expr.with_parts(&mut |part| folded(problem, part)),
            _ => expr.clone(),
        }
    }
    if let Some(objective @ Expr::Arithmetic(..)) = goal.question.objective() {
        let normal = folded(problem, objective);
        if normal != *objective {
            set_objective(goal.to_mut(), normal);
        }
    }
}

fn set_objective(goal: &mut Goal, objective: Expr) {
    match &mut goal.question {
        Question::Value(own) | Question::Minimize(own) | Question::Maximize(own) => *own = objective,
        Question::Count | Question::Find | Question::FindAll => {}
    }
}

/// A goal with one condition replaced, under rules that have been changed.
fn with_rules(goal: &Goal, index: usize, replacement: Option<Expr>, change: impl FnOnce(&mut Rules)) -> Goal {
    let mut rules = Rules { uses: OnceLock::new(), ..Rules::clone(&goal.rules) };
    change(&mut rules);
    let mut goal = Goal { rules: Arc::new(rules), ..goal.clone() };
    let span = goal.conditions[index].span;
    goal.conditions.splice(index..=index, replacement.map(|expr| Condition { expr, span }));
    goal
}

fn as_aggregate(expr: &Expr) -> Option<&Aggregate> {
    if let Expr::Aggregate(aggregate) = expr { Some(aggregate) } else { None }
}
