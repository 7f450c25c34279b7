//! Goals with choices, as constraints for [`crate::algorithms::sat`].
//!
//! The goal is evaluated once for all configurations: a condition comes to a literal, a number to
//! its cases or a weighted sum, and light, the traveller and regions to circuits over the options. The
//! solutions of the model are exactly those of the goal, so the same model serves every question.
//!
//! Each of `circuit`, `board`, `lower` and `lowered` builds only on those before it.

mod answer;
mod board;
mod circuit;
mod counting;
mod lower;
mod lowered;
mod pairs;
mod sample;
mod scope;
mod series;
mod spread;
#[cfg(test)]
mod tests;
mod why;

pub use sample::{nearest, rivals};
pub use spread::{SeenValue, spread};
pub use why::{Clash, why_unsolvable};

use self::circuit::TOO_LARGE;
use super::{Attempt, Decline, Halt, Job, Outcome, Request, Search, SearchEffort};
use crate::algorithms::sat::Optimiser;
use crate::base::error::Diagnostic;
use crate::language::rules::{Needs, Question};
use crate::meaning::Problem;

const CONSTRAINT: Search = Search {
    name: "constraint",
    summary: "turns the goal into constraints on the choices, splits them into independent parts and searches each with a SAT solver",
    understands: scope::UNDERSTOOD,
    effort: SearchEffort::Exponential,
    finds_rivals: true,
    takes_restrictions: true,
    prepare: |problem, request| prepare(problem, request, None),
};

pub const SEARCHES: &[Search] = &[CONSTRAINT];

/// The same search less one method of the optimiser.
macro_rules! without {
    ($name:literal, $optimiser:ident) => {
        Search {
            name: $name,
            prepare: |problem, request| prepare(problem, request, Some(Optimiser::$optimiser)),
            ..CONSTRAINT
        }
    };
}

/// These are used only when asked for by name, to measure what each method is worth.
pub const VARIANTS: &[Search] = &[
    without!("constraint-no-dominance", Dominance),
    without!("constraint-no-matching", Matching),
    without!("constraint-no-knapsack", Knapsack),
    without!("constraint-no-pricing", Pricing),
    without!("constraint-no-cores", Cores),
    without!("constraint-no-hitting", Hitting),
    without!("constraint-no-frontier", Frontier),
];

/// Lowering a traveller's states takes about as long as tracing them this many times.
const FEW_WAYS: f64 = 256.0;
/// On a board too large for the model, enumerating this many configurations would take hours.
const HOPELESS_WAYS: f64 = 1e6;

fn prepare<'a>(
    problem: &'a Problem<'a>,
    request: &'a Request<'a>,
    without: Option<Optimiser>,
) -> Attempt<Job<'a, Outcome>> {
    let goal = problem.goal;
    if matches!(goal.question, Question::Value(_)) {
        return Err(Halt::Unrelated);
    }
    let mut is_about_traveller = false;
    for (expr, span) in goal.expressions() {
        scope::check_measures(problem, expr, span)?;
        is_about_traveller |= expr.needs().any(Needs::TRAVELLER);
    }
    let has_few_ways = is_about_traveller && ways_to_choose(problem) <= FEW_WAYS;
    if !request.forced && (has_few_ways || super::enumerate::is_one_piece_on_winding_ways(problem)) {
        return Err(Decline::because("there are so few ways to set the pieces that trying each is quicker").into());
    }
    Ok(Box::new(move || match answer::answer(problem, request, without) {
        Err(Halt::Declined(decline))
            if decline.reason == TOO_LARGE.reason && ways_to_choose(problem) > HOPELESS_WAYS =>
        {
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
fn ways_to_choose(problem: &Problem) -> f64 {
    let symbols = problem.rules.options.iter().zip(&problem.board.counts);
    let chosen = symbols.map(|(options, &cells)| (options.len() as f64).powi(cells as i32));
    let placed = problem.regions.iter().enumerate().map(|(placement, region)| {
        let quotas = problem.quotas.iter().filter(|quota| quota.placement == placement && quota.cells == *region);
        let most = quotas.map(|quota| quota.most).fold(region.count(), usize::min);
        let pieces = problem.rules.placements[placement].tiles.iter().map(Vec::len).max().unwrap_or(0);
        ((pieces * region.count()) as f64 + 1.0).powi(most.min(i32::MAX as usize) as i32)
    });
    let numbers = problem
        .open_fields
        .iter()
        .flat_map(|open| &open.ranges)
        .map(|(_, [low, high])| (*high as f64 - *low as f64 + 1.0).max(1.0));
    let sides = problem.open_fields.iter().map(|open| 2_f64.powi(open.sides.len().min(i32::MAX as usize) as i32));
    chosen.chain(placed).chain(numbers).chain(sides).product()
}
