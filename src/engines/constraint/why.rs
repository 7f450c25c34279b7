//! Why a problem has no solution.

use super::lower::{Lowering, blame};
use super::lowered::{Lowered, with_rising_cap};
use super::scope::admit_goal;
use crate::algorithms::sat::Lit;
use crate::base::error::Span;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::language::rules::Condition;
use crate::meaning::Problem;

/// A condition or a `place` statement that has a part in ruling out every configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    pub span: Span,
    /// The cells at which an `all` or a `no` is needed, in reading order. Empty for anything else.
    pub cells: Vec<Place>,
}

/// One thing that a solution must meet.
struct Requirement {
    span: Span,
    cell: Option<Place>,
    met: Lit,
}

/// A few demands that cannot be met together, in the spec's order, or `None` if there is a solution.
/// None of them can be spared, unless showing that takes too long.
pub fn why_unsolvable(problem: &Problem) -> Attempt<Option<Vec<Clash>>> {
    admit_goal(problem)?;
    with_rising_cap(problem, |cap| {
        let mut lowering = Lowering::new(problem, cap)?;
        let demands = demands(&mut lowering)?;
        let lowered = Lowered::new(lowering)?;
        let lits: Vec<Lit> = demands.iter().map(|demand| demand.met).collect();
        let Some(members) = lowered.ask(&[], |search| search.conflict(&lits))?? else {
            // With a cap the model lets through too much, so only a solution within it settles the matter.
            let within_cap = lits.iter().copied().chain(lowered.choices.fields.capped.iter().map(|&lit| !lit));
            let is_solved = cap.is_none()
                || lowered
                    .ask(&within_cap.map(|lit| vec![lit]).collect::<Vec<_>>(), |search| search.find())??
                    .is_some();
            return Ok(is_solved.then_some(None));
        };
        let mut members: Vec<&Requirement> = members.into_iter().map(|member| &demands[member]).collect();
        members.sort_by_key(|demand| (demand.span, demand.cell));
        let clash = |same: &[&Requirement]| Clash {
            span: same[0].span,
            cells: same.iter().filter_map(|demand| demand.cell).collect(),
        };
        Ok(Some(Some(members.chunk_by(|one, other| one.span == other.span).map(clash).collect())))
    })
}

fn demands(lowering: &mut Lowering) -> Attempt<Vec<Requirement>> {
    let (problem, mut demands) = (lowering.problem, Vec::new());
    for quota in &problem.quotas {
        let ((terms, least, most), model) = (lowering.choices.quota(quota), &mut lowering.draft.model);
        let (statements, met) = (&problem.rules.placements[quota.placement].demands, model.variable());
        model.at_least_if(met, &terms, least);
        model.at_most_if(met, &terms, most);
        demands.push(Requirement {
            span: statements[0].span.to(statements[statements.len() - 1].span),
            cell: None,
            met,
        });
    }
    for Condition { expr, span } in &problem.goal.conditions {
        let selectors = lowering.require_on_demand(expr).map_err(blame(*span))?;
        demands.extend(selectors.into_iter().map(|(cell, met)| Requirement { span: *span, cell, met }));
    }
    Ok(demands)
}
