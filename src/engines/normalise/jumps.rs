//! `jump to`, in the forms that need no search of the board.
//!
//! `jump to same row or same col` becomes two jumps, each of which is a hub. One to the cells nearby becomes jumps by
//! numbers, which most methods make by a table, or many at once.

use std::sync::{Arc, OnceLock};

use super::failure::cannot_fail;
use crate::base::geometry::Heading;
use crate::engines::cell_range::{CellRange, is_of_offset};
use crate::engines::separate::{Separator, alternatives};
use crate::language::rules::{Atom, Behaviour, Expr, Goal, Jump, Jumps, Needs, Pick, Places, Rules, Value};
use crate::meaning::{Problem, Scene};

/// The most places that are tried, and the most that may be left.
const MAX_AREA: i64 = 1 << 10;
const MAX_JUMPS: usize = 60;

/// The goal with each `jump to` in normal form, if that may change any.
pub fn with_plain_jumps(problem: &Problem, goal: &Goal) -> Option<Goal> {
    let mut items = goal.rules.branches().flat_map(|branch| branch.jumps.iter()).flat_map(Jump::places);
    let may_change = |item: &Places| offsets_of(item).is_some() || alternatives_of(problem, item).is_some();
    (!problem.topology.wraps && items.any(may_change)).then_some(())?;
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
            all.extend(branch.jumps.iter().flat_map(|jump| plain_jumps(&scene, jump)));
            [branch.jumps.clone(), all]
        });
        latest = Some([std::mem::replace(&mut branch.jumps, written_out.clone()), written_out]);
    }
    Some(Goal { rules: Arc::new(rules), ..goal.clone() })
}

fn plain_jumps(scene: &Scene, jump: &Jump) -> Vec<Jump> {
    let (mut jumps, mut far) = (Vec::new(), Vec::new());
    for item in jump.places() {
        for item in alternatives_of(scene.problem, item).unwrap_or_else(|| vec![item.clone()]) {
            match by_numbers(scene, &item) {
                Some(near) => jumps.extend(near),
                None => far.push(item),
            }
        }
    }
    match jump.places().is_empty() {
        true => jumps.push(jump.clone()),
        false => jumps.extend((!far.is_empty()).then_some(Jump::To(far))),
    }
    jumps
}

/// Other items that name the same cells between them, and are easier to find.
fn alternatives_of(problem: &Problem, item: &Places) -> Option<Vec<Places>> {
    let Places::Matching(Pick::Every, condition) = item else { return None };
    let options = alternatives(&mut Separator { puzzle: problem.puzzle, is_safe: &mut cannot_fail }, condition)?;
    let is_unchanged = matches!(&options[..], [only] if only.conjuncts() == condition.conjuncts());
    (!is_unchanged).then(|| options.into_iter().map(|option| Places::Matching(Pick::Every, option)).collect())
}

/// What an item says of its cells, if that is only how far away they are.
fn offsets_of(item: &Places) -> Option<&Expr> {
    let Places::Matching(Pick::Every, condition) = item else { return None };
    let is_near = *condition == Expr::Atom(Atom::Adjacent) || is_of_offset(condition);
    (is_near && !condition.needs().any(Needs::CONFIGURATION)).then_some(condition)
}

fn jump_by(down: i64, right: i64) -> Jump {
    Jump::By([down, right].map(|number| Expr::Constant(Value::Int(number))))
}

fn by_numbers(scene: &Scene, item: &Places) -> Option<Vec<Jump>> {
    let condition = offsets_of(item)?;
    if *condition == Expr::Atom(Atom::Adjacent) {
        let steps = scene.problem.puzzle.compass.iter().map(Heading::delta);
        return Some(steps.map(|(down, right)| jump_by(down as i64, right as i64)).collect());
    }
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
            jumps.push(jump_by(position.0 - 1, position.1 - 1));
        }
    }
    (jumps.len() <= MAX_JUMPS).then_some(jumps)
}
