//! Which goals the constraint search takes on.

use crate::base::error::Span;
use crate::engines::plan::admit;
use crate::engines::{Attempt, Decline};
use crate::language::features::{Feature, Features, Uses};
use crate::language::rules::{Atom, Expr, Fold, Measure, Needs};
use crate::meaning::Problem;

/// What the terms of the traveller's moves may use. Its states keep no heading that makes no difference to a table.
const OF_TERMS: Features = Features::BEAMS.and(Features::of(&[
    Feature::ChosenField,
    Feature::ReadField,
    Feature::Conditional,
    Feature::Function,
    Feature::Symbols,
    Feature::Has,
]));

pub const UNDERSTOOD: Features = OF_TERMS.and(Features::of(&[
    Feature::Wrap,
    Feature::ChosenNumber,
    Feature::ChosenLink,
    Feature::ChosenPart,
    Feature::Heading,
    Feature::Outer,
    Feature::AnotherPlace,
    Feature::Each,
    Feature::Sight,
    Feature::RimVisit,
    Feature::Region,
    Feature::Connected,
    Feature::Steps,
    Feature::Fold(Fold::Product),
    Feature::Fold(Fold::Min),
    Feature::Fold(Fold::Max),
    Feature::Fold(Fold::Distinct),
    Feature::Fold(Fold::List),
    Feature::Fold(Fold::Runs),
]));

/// Declines an expression whose features are understood one by one, but not as it uses them.
pub fn check_measures(problem: &Problem, expr: &Expr, span: Span) -> Attempt<()> {
    if expr.needs().any(Needs::LIGHT | Needs::TRAVELLER) {
        admit(Uses::of_physics(problem.puzzle, problem.rules), OF_TERMS)?;
    }
    let mut reason = None;
    expr.any_atom(&mut |atom| {
        reason = match atom {
            Atom::Measure(Measure::Routes) => Some("constraints do not count routes"),
            Atom::Measure(Measure::OnBestRoute) | Atom::End(..) => Some("constraints do not follow the cheapest route"),
            _ => None,
        };
        reason.is_some()
    });
    reason.map_or(Ok(()), |reason| Err(Decline::at(span, reason).into()))
}

/// The gate, for the questions that do not come through the planner.
pub fn admit_goal(problem: &Problem) -> Attempt<()> {
    admit(&Uses::of_goal(problem.puzzle, problem.goal), UNDERSTOOD)?;
    problem.goal.expressions().try_for_each(|(expr, span)| check_measures(problem, expr, span))
}
