//! Goals with choices, as constraints for [`crate::sat`].
//!
//! The goal is evaluated once for all configurations: a condition comes to a literal, a number to
//! a weighted sum of literals, and light and the traveller to circuits over the options. Every
//! literal is true exactly when what it stands for is, so the same model serves every question.

mod answer;
mod choices;
mod conditions;
mod distance;
mod elimination;
mod lowering;
mod network;
mod numbers;
mod optics;
mod residual;
mod sight;
mod traveller;
mod why;

pub use why::{Clash, why_unsolvable};

use super::{Attempt, Halt, Job, Outcome, Request, Search};
use crate::graph::Problem;
use crate::rules::Question;

pub const SEARCHES: &[Search] = &[Search {
    name: "constraint",
    summary: "turns the goal into constraints on the choices, splits them into independent parts and searches each with a SAT solver",
    may_be_exponential: true,
    finds_rivals: true,
    takes_restrictions: true,
    prepare,
}];

fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let goal = problem.goal;
    if matches!(goal.question, Question::Value(_)) {
        return Err(Halt::Unrelated);
    }
    for condition in &goal.conditions {
        lowering::check_measures(&condition.expr, condition.span)?;
    }
    if let Some(objective) = goal.question.objective() {
        lowering::check_measures(objective, goal.span)?;
    }
    Ok(Box::new(move || answer::answer(problem, request)))
}
