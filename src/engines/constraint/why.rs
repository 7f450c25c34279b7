//! Why a problem has no solution.

use super::lowering::{Lowering, blame, check_measures};
use crate::algorithms::sat::Lit;
use crate::base::error::Span;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::engines::plan::admit;
use crate::language::features::Uses;
use crate::language::rules::{Condition, Expr};
use crate::meaning::{At, Problem};

/// A condition or a `place` statement that has a part in ruling out every configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    pub span: Span,
    /// The cells at which an `all` or a `no` is needed, in reading order. Empty for anything else.
    pub cells: Vec<Place>,
}

/// One thing that a solution must meet.
struct Demand {
    span: Span,
    cell: Option<Place>,
    met: Lit,
}

/// A few demands that cannot be met together, in the spec's order, or `None` if there is a solution.
/// None of them can be spared, unless showing that takes too long.
pub fn why_unsolvable(problem: &Problem) -> Attempt<Option<Vec<Clash>>> {
    admit(&Uses::of_goal(problem.puzzle, problem.goal), super::SEARCHES[0].understands)?;
    let mut lowering = Lowering::new(problem)?;
    let mut demands = Vec::new();
    for quota in &problem.quotas {
        let (terms, least, most) = lowering.choices.quota(quota);
        let model = &mut lowering.draft.model;
        let bounds = [model.reaches(&terms, least), !model.reaches(&terms, most.saturating_add(1))];
        let (statements, met) = (&problem.rules.placements[quota.placement].demands, model.and(bounds));
        demands.push(Demand { span: statements[0].span.to(statements[statements.len() - 1].span), cell: None, met });
    }
    for condition in &problem.goal.conditions {
        add_demands(&mut lowering, condition, &mut demands).map_err(blame(condition.span))?;
    }
    lowering.draft.check(problem.watch)?;
    demands.retain(|demand| demand.met != Lit::TRUE);
    let lits: Vec<Lit> = demands.iter().map(|demand| demand.met).collect();
    let conflict = lowering.draft.ask(problem.watch, &[], |search| search.conflict(&lits));
    Ok(conflict?.map(|members| {
        let mut members: Vec<&Demand> = members.into_iter().map(|member| &demands[member]).collect();
        members.sort_by_key(|demand| (demand.span, demand.cell));
        let clash = |same: &[&Demand]| Clash {
            span: same[0].span,
            cells: same.iter().filter_map(|demand| demand.cell).collect(),
        };
        members.chunk_by(|one, other| one.span == other.span).map(clash).collect()
    }))
}

fn add_demands(
    lowering: &mut Lowering,
    Condition { expr, span }: &Condition,
    demands: &mut Vec<Demand>,
) -> Attempt<()> {
    check_measures(expr, *span)?;
    let Expr::Aggregate(aggregate) = expr else {
        demands.push(Demand { span: *span, cell: None, met: lowering.literal(expr, At::NOWHERE)? });
        return Ok(());
    };
    lowering.for_each_cell(aggregate, At::NOWHERE, |lowering, residual, at| {
        demands.push(Demand { span: *span, cell: Some(at.place), met: !lowering.literal(&residual.test, at)? });
        Ok(())
    })
}
