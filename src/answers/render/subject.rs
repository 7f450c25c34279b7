//! What a goal is about, and so what is worth showing of its answer.

use crate::answers::solve::notable_cells;
use crate::base::bits::Plane;
use crate::base::error::{Result, Span};
use crate::language::rules::{
    Aggregate, Atom, Expr, FinishPick, Fold, Goal, Locator, Measure, Needs, Range, TemplatePart,
};
use crate::meaning::{Scene, State};

pub fn travels(goal: &Goal) -> bool {
    goal.rules.actions.is_none() && goal.evaluated().any(|expr| expr.needs().any(Needs::TRAVELLER))
}

/// The E of the goal's `{board: E}`, unless it takes more than a configuration to know.
pub fn printed_cells(goal: &Goal) -> Option<&Expr> {
    let mut holes = goal.prints.parts.iter();
    let printed = holes.find_map(|part| if let TemplatePart::Cells { expr, .. } = part { Some(expr) } else { None });
    printed.filter(|expr| goal.rules.actions.is_none() && !expr.needs().any(Needs::ANSWER))
}

/// The measurements that a goal takes, in the order of their table.
pub fn measures(goal: &Goal) -> Vec<Measure> {
    let mut taken = Vec::new();
    let mut note = |part: &Expr| match part {
        Expr::Atom(Atom::Measure(measure)) if *measure != Measure::Route => taken.push(*measure),
        Expr::Atom(Atom::Measure(_)) if goal.rules.actions.is_some() => taken.push(Measure::BestPlay),
        Expr::AtFinish(at_finish) if at_finish.pick == FinishPick::Finally => taken.push(Measure::BestFinishes),
        Expr::Atom(Atom::Measure(_) | Atom::End(..)) => taken.push(Measure::BestRoute),
        Expr::Elsewhere(elsewhere) if matches!(elsewhere.place, Locator::End(_)) => taken.push(Measure::BestRoute),
        Expr::Aggregate(aggregate) if aggregate.range == Range::Route => taken.push(Measure::BestRoute),
        Expr::AtFinish(_) => taken.push(Measure::FinishingStates),
        Expr::Atom(_) | Expr::Elsewhere(_) | Expr::Aggregate(_) | Expr::Connection(_) | Expr::Constant(_) => {}
        Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Compare(..) | Expr::Arithmetic(..) => {}
        Expr::If(_) | Expr::Call(..) | Expr::Member(..) | Expr::Has(_) => {}
    };
    goal.evaluated().for_each(|expr| expr.walk(&mut note));
    Measure::ALL.iter().copied().filter(|measure| taken.contains(measure)).collect()
}

/// The best route; empty if there is none, or if the goal is about all that is reached instead.
pub fn route<'a>(scene: &'a Scene) -> Result<&'a [State]> {
    let of_route = [Measure::Finishes, Measure::Distance, Measure::OnBestRoute, Measure::BestRoute];
    let wants_route = measures(scene.problem.goal).iter().any(|measure| of_route.contains(measure));
    if wants_route && scene.problem.rules.actions.is_none() { scene.best_route() } else { Ok(&[]) }
}

/// What the first `count` or `sum` of the objective ranges over.
pub struct Counted {
    pub condition: Expr,
    pub cells: Plane,
    pub span: Span,
}

pub fn counted_cells(scene: &Scene) -> Result<Option<Counted>> {
    let Some(aggregate @ Aggregate { fold, among, body, span, .. }) =
        scene.problem.goal.question.objective().and_then(first_count)
    else {
        return Ok(None);
    };
    let condition = match *fold == Fold::Count && *body != Expr::TRUE {
        true => Expr::And(Box::new([among.clone(), body.clone()])),
        false => among.clone(),
    };
    Ok(Some(Counted { cells: notable_cells(scene, aggregate)?, condition, span: *span }))
}

/// Whether each of [`counted_cells`] only stands for its group.
pub fn counts_groups(goal: &Goal) -> bool {
    goal.question.objective().and_then(first_count).is_some_and(|aggregate| aggregate.each.is_some())
}

fn first_count(expr: &Expr) -> Option<&Aggregate> {
    let Expr::Aggregate(aggregate) = expr else { return expr.operands().iter().find_map(first_count) };
    matches!(aggregate.fold, Fold::Count | Fold::Sum).then_some(aggregate)
}
