//! "Light gets to the target" as "the traveller finishes".
//!
//! A traveller with no terms that goes straight follows the same tables as light. So if all that a goal
//! asks of the light is that it reaches one of some cells, a traveller can start from the emitters and
//! finish there. The same goes for `visited`, where the spec has no `finish`.

use super::{as_aggregate, with_rules};
use crate::base::bits::Plane;
use crate::base::error::Span;
use crate::base::geometry::Headings;
use crate::language::rules::{
    Atom, Behaviour, Comparison, Expr, Facing, Finish, Fold, Goal, Measure, Needs, Pick, Places, Start, Terms, Value,
};
use crate::meaning::Problem;

const TRACING: Needs = Needs::LIGHT.with(Needs::TRAVELLER);

pub fn as_finish(problem: &Problem, goal: &Goal) -> Option<Goal> {
    let mut tracing = goal.expressions().enumerate().filter(|(_, (expr, _))| expr.needs().any(TRACING));
    let (index, (condition, span)) = tracing.next().filter(|_| tracing.next().is_none())?;
    let rules = problem.rules;
    let is_plain = rules.terms().all(Terms::is_empty) && rules.registers.is_empty() && rules.finish.is_none();
    (index < goal.conditions.len() && is_plain && !rules.chooses_start()).then_some(())?;
    let (targets, mark, needs_all) = targets_of(condition)?;
    let scene = problem.as_read();
    let cells = scene.instruments.select(&scene, &targets).ok()?;
    (!needs_all || cells.count() == 1).then_some(())?;
    let start =
        if mark == Measure::Visited { rules.start.clone()? } else { start_of_light(problem, &cells, mark, span)? };
    Some(with_rules(goal, index, Some(Expr::Atom(Atom::Measure(Measure::Finishes))), |rules| {
        let (places, headings) = (vec![Places::Matching(Pick::Every, targets)], facings(problem.puzzle.compass));
        rules.finish = Some(Finish { places, headings, condition: None, span });
        rules.start = Some(start);
        if mark != Measure::Visited {
            rules.moves = rules.straight.clone();
        }
    }))
}

/// For `any(A: lit)` or `all(A: lit)` and their like: A, the mark, and whether it is `all`.
fn targets_of(condition: &Expr) -> Option<(Expr, Measure, bool)> {
    let (aggregate, fold) = match condition {
        Expr::Compare(Comparison::Greater, both) if both[1] == Expr::ZERO => (as_aggregate(&both[0])?, Fold::Count),
        _ => (as_aggregate(condition)?, Fold::All),
    };
    (aggregate.fold == fold && aggregate.is_over_board()).then_some(())?;
    let both = aggregate.among.clone().and(aggregate.body.clone());
    let is_settled = |part: &&Expr| !part.needs().any(Needs::CONFIGURATION);
    let (settled, varying): (Vec<&Expr>, Vec<&Expr>) = both.conjuncts().into_iter().partition(is_settled);
    let [last @ &Expr::Atom(Atom::Measure(mark @ (Measure::Lit | Measure::Hit | Measure::Visited)))] = varying[..]
    else {
        return None;
    };
    let targets = Expr::all_of(settled);
    (fold == Fold::Count || aggregate.body == *last).then_some((targets, mark, fold == Fold::All))
}

/// The start from which a traveller enters just the cells that light does, if no choice affects the emitters.
fn start_of_light(problem: &Problem, targets: &Plane, mark: Measure, span: Span) -> Option<Start> {
    let (rules, scene, open) = (problem.rules, problem.as_read(), problem.open_cells());
    let emitting: Vec<_> = scene.present_tiles().filter(|&tile| !rules.piece(tile).emits.is_empty()).collect();
    let emitters = Plane::matching(&scene.tiles, &emitting.iter().copied().collect());
    let emits = rules.piece(*emitting.first()?).emits;
    let is_fixed = |tile| rules.tile(tile).symbol == tile || rules.piece(tile).emits.is_empty();
    // A cell that blocks is hit and never entered, and an emitter is lit without being entered.
    let may_block = |cell| scene.blocks(cell) || open.contains(cell);
    let is_apt = problem.possible_tiles().all(is_fixed)
        && emitting.iter().all(|&tile| rules.piece(tile).emits == emits)
        && !emitters.iter().any(|cell| open.contains(cell) || targets.contains(cell))
        && !(mark == Measure::Hit && targets.iter().any(may_block));
    is_apt.then_some(())?;
    let lets_light_out = emitting.iter().all(|&tile| rules.piece(tile).behaviour == Behaviour::Pass);
    let first_cell = |cell| match lets_light_out {
        true => Some(cell),
        false => Some(problem.shape.step(cell, emits.iter().next().filter(|_| emits.len() == 1)?)),
    };
    let at = |cell| {
        let (row, col) = problem.shape.coordinates(first_cell(cell)?);
        Some(Places::At([row, col].map(|number| Expr::Constant(number.into()))))
    };
    let places = emitters.iter().map(at).collect::<Option<_>>().filter(|_| !problem.puzzle.wraps)?;
    Some(Start { places, chooses_place: false, headings: facings(emits), chooses_heading: false, span })
}

fn facings(headings: Headings) -> Vec<Facing> {
    headings.iter().map(|heading| Facing::Along(Expr::Constant(Value::Heading(heading)))).collect()
}
