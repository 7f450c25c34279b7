//! What a goal is about, and so what is worth showing of its answer.

use crate::base::bits::Plane;
use crate::base::error::{Result, Span};
use crate::language::rules::{Aggregate, Atom, Expr, Fold, Goal, Mark, Needs, TemplatePart};
use crate::meaning::{Scene, State};

/// Everything that a goal evaluates.
pub fn expressions(goal: &Goal) -> impl Iterator<Item = &Expr> {
    let parts = std::iter::once(&goal.prints).chain(&goal.fallback).flat_map(|template| &template.parts);
    let printed = parts.filter_map(|part| if let TemplatePart::Value(expr) = part { Some(expr) } else { None });
    goal.question.objective().into_iter().chain(goal.conditions.iter().map(|condition| &condition.expr)).chain(printed)
}

pub fn travels(goal: &Goal) -> bool {
    expressions(goal).any(|expr| expr.needs().any(Needs::TRAVELLER))
}

/// The best route; empty if there is none, or if the goal is about all that is reached instead.
pub fn route<'a>(scene: &'a Scene) -> Result<&'a [State]> {
    let mut is_of_route =
        |atom| matches!(atom, Atom::Finishes | Atom::Distance | Atom::End(..) | Atom::Mark(Mark::OnBestRoute));
    let wants_route = expressions(scene.problem.goal).any(|expr| expr.mentions(&mut is_of_route));
    if wants_route { scene.best_route() } else { Ok(&[]) }
}

/// What the first `count` or `sum` of the objective ranges over.
pub struct Counted {
    pub condition: Expr,
    pub cells: Plane,
    pub span: Span,
}

pub fn counted_cells(scene: &Scene) -> Result<Option<Counted>> {
    let Some(Aggregate { fold, among, body, span, .. }) = scene.problem.goal.question.objective().and_then(first_count)
    else {
        return Ok(None);
    };
    let condition = match fold {
        Fold::Count if *body != Expr::TRUE => Expr::And(Box::new([among.clone(), body.clone()])),
        _ => among.clone(),
    };
    Ok(Some(Counted { cells: scene.instruments.select(scene, &condition)?, condition, span: *span }))
}

fn first_count(expr: &Expr) -> Option<&Aggregate> {
    match expr {
        Expr::Aggregate(aggregate) => matches!(aggregate.fold, Fold::Count | Fold::Sum).then_some(aggregate),
        _ => expr.parts().find_map(first_count),
    }
}
