//! Goals with choices, as constraints for [`crate::algorithms::sat`].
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
#[cfg(test)]
mod tests;
mod traveller;
mod why;

pub use why::{Clash, why_unsolvable};

use super::{Attempt, Decline, Halt, Job, Outcome, Request, Search};
use crate::base::error::Diagnostic;
use crate::language::features::Features;
use crate::language::rules::{Needs, Question};
use crate::meaning::Problem;

pub const SEARCHES: &[Search] = &[Search {
    name: "constraint",
    summary: "turns the goal into constraints on the choices, splits them into independent parts and searches each with a SAT solver",
    understands: Features::BEAMS,
    may_be_exponential: true,
    finds_rivals: true,
    takes_restrictions: true,
    prepare,
}];

/// Lowering a traveller's states takes about as long as tracing them this many times.
const FEW_WAYS: f64 = 256.0;
/// On a board too large for the model, enumerating this many configurations would take hours.
const HOPELESS_WAYS: f64 = 1e6;

fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let goal = problem.goal;
    if matches!(goal.question, Question::Value(_)) {
        return Err(Halt::Unrelated);
    }
    let mut is_about_traveller = false;
    for (expr, span) in goal.expressions() {
        lowering::check_measures(expr, span)?;
        is_about_traveller |= expr.needs().any(Needs::TRAVELLER);
    }
    let has_few_ways = is_about_traveller && ways_to_set_pieces(problem) <= FEW_WAYS;
    if !request.forced && (has_few_ways || super::enumerate::is_one_piece_among_turns(problem)) {
        return Err(Decline::because("there are so few ways to set the pieces that trying each is quicker").into());
    }
    Ok(Box::new(move || match answer::answer(problem, request) {
        Err(Halt::Declined(lowering::TOO_LARGE)) if ways_to_set_pieces(problem) > HOPELESS_WAYS => {
            Err(too_large(problem))
        }
        answered => answered,
    }))
}

fn too_large(problem: &Problem) -> Halt {
    let error = Diagnostic::error("the search is too large on this board")
        .label(problem.goal.span, "its constraints pass the solver's limit")
        .hint("use a smaller board, or leave fewer cells open to choice");
    Halt::Failed(error.into())
}

/// An estimate from above.
fn ways_to_set_pieces(problem: &Problem) -> f64 {
    let symbols = problem.rules.options.iter().zip(&problem.board.counts);
    let chosen = symbols.map(|(options, &cells)| (options.len() as f64).powi(cells as i32));
    let placed = problem.regions.iter().enumerate().map(|(placement, region)| {
        let quotas = problem.quotas.iter().filter(|quota| quota.placement == placement && quota.cells == *region);
        let most = quotas.map(|quota| quota.most).fold(region.count(), usize::min);
        let pieces = problem.rules.placements[placement].tiles.iter().map(Vec::len).max().unwrap_or(0);
        ((pieces * region.count()) as f64 + 1.0).powi(most.min(i32::MAX as usize) as i32)
    });
    chosen.chain(placed).product()
}
