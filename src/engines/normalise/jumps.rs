//! `jump to` the cells nearby, as jumps by numbers. Most methods make those by a table, or many at once.

use std::sync::{Arc, OnceLock};

use crate::engines::cell_range::{CellRange, is_of_offset};
use crate::language::rules::{Behaviour, Expr, Goal, Jump, Jumps, Needs, Pick, Places, Rules, Value};
use crate::meaning::{Problem, Scene};

/// The most places that are tried, and the most that may be left.
const MAX_AREA: i64 = 1 << 10;
const MAX_JUMPS: usize = 60;

/// The goal with each `jump to abs(row - outer.row) <= 2 and ...` written out, if it has any.
pub fn as_jumps_by_numbers(problem: &Problem, goal: &Goal) -> Option<Goal> {
    let mut jumps = goal.rules.branches().flat_map(|branch| branch.jumps.iter());
    (!problem.topology.wraps && jumps.any(|jump| condition_of(jump).is_some())).then_some(())?;
    let (scene, mut rules) = (problem.as_read(), Rules { uses: OnceLock::new(), ..Rules::clone(&goal.rules) });
    let own_tables = rules.pieces.iter_mut().filter_map(|piece| match &mut piece.behaviour {
        Behaviour::Table(table) => Some(&mut **table),
        Behaviour::Pass | Behaviour::Block | Behaviour::Absorb => None,
    });
    let rows = own_tables.chain([&mut rules.moves]).flat_map(|table| table.0.iter_mut().flatten());
    // Most rows come once for each heading.
    let mut latest: Option<[Jumps; 2]> = None;
    for branch in rows.flat_map(|row| &mut row.branches).filter(|branch| branch.origins.is_empty()) {
        let [_, written_out] = latest.take().filter(|[known, _]| *known == branch.jumps).unwrap_or_else(|| {
            let mut all = Jumps::default();
            all.extend(
                branch.jumps.iter().flat_map(|jump| by_numbers(&scene, jump).unwrap_or_else(|| vec![jump.clone()])),
            );
            [branch.jumps.clone(), all]
        });
        latest = Some([std::mem::replace(&mut branch.jumps, written_out.clone()), written_out]);
    }
    Some(Goal { rules: Arc::new(rules), ..goal.clone() })
}

/// What a `jump to` says of its cells, if that is only how far away they are.
fn condition_of(jump: &Jump) -> Option<&Expr> {
    let [Places::Matching(Pick::Every, condition)] = jump.places() else { return None };
    (is_of_offset(condition) && !condition.needs().any(Needs::CONFIGURATION)).then_some(condition)
}

fn by_numbers(scene: &Scene, jump: &Jump) -> Option<Vec<Jump>> {
    let condition = condition_of(jump)?;
    let (window, corner) = (CellRange::of(condition)?, scene.at_position((1, 1)));
    let [[top, bottom], [left, right]] =
        window.edges(scene, corner).map(|[first, last]| [first.max(-MAX_AREA), last.min(MAX_AREA)]);
    let is_small = [top, bottom, left, right].iter().all(|edge| edge.abs() < MAX_AREA);
    (is_small && (bottom + 1 - top) * (right + 1 - left) <= MAX_AREA).then_some(())?;
    let mut jumps = Vec::new();
    for position in
        (top..=bottom).flat_map(|row| (left..=right).map(move |col| (row, col))).filter(|&position| position != (1, 1))
    {
        if scene.holds_at(condition, corner.enclose(scene.at_position(position))).ok()? {
            jumps.push(Jump::By([position.0, position.1].map(|number| Expr::Constant(Value::Int(number - 1)))));
        }
    }
    (jumps.len() <= MAX_JUMPS).then_some(jumps)
}
