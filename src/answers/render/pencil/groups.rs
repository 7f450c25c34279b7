//! The divisions of a pencil puzzle, read off what its rules take `each` of, or compare by `same`.

use std::collections::BTreeMap;

use super::{is_fixed, parts_of};
use crate::answers::render::optional;
use crate::base::bits::Numbers;
use crate::base::error::Result;
use crate::base::geometry::{Headings, Shape};
use crate::language::rules::{Atom, Comparison, Connected, Expr, Goal, Locator, Needs, Range};
use crate::meaning::Scene;

/// A division of the board that no choice changes.
pub struct Division<'a> {
    pub key: &'a Expr,
    pub groups: Numbers,
}

/// X, if an expression compares X here with X at the enclosing cell.
fn compared_with_outer(expr: &Expr, comparison: Comparison) -> Option<&Expr> {
    let Expr::Compare(own, both) = expr else { return None };
    if *own != comparison {
        return None;
    }
    [(&both[0], &both[1]), (&both[1], &both[0])].into_iter().find_map(|(here, there)| {
        let Expr::Elsewhere(there) = there else { return None };
        (there.place == Locator::Outer && there.inner == *here).then_some(here)
    })
}

/// Whether an expression is a cell's `value` or its `symbol`.
pub fn is_own_text(expr: &Expr) -> bool {
    matches!(expr, Expr::Atom(Atom::Value { .. } | Atom::Symbol { .. }))
}

/// What an expression groups cells by, and the condition on those cells.
fn grouping_key(expr: &Expr) -> Option<(&Expr, &Expr)> {
    if let Expr::Aggregate(aggregate) = expr {
        return Some((aggregate.each.as_ref()?, &aggregate.among));
    }
    // Two clues that are equal do not make a room.
    let key = compared_with_outer(expr, Comparison::Equal).filter(|key| !is_own_text(key))?;
    Some((key, &Expr::TRUE))
}

/// The divisions that look like rooms, as the rules name them. Rows and columns show by themselves.
pub fn fixed<'a>(scene: &Scene<'a>) -> Result<Vec<Division<'a>>> {
    let mut keys: Vec<(&Expr, &Expr)> = Vec::new();
    for (key, among) in parts_of(scene.problem.goal).into_iter().filter_map(grouping_key) {
        let is_line = matches!(key, Expr::Atom(Atom::Row | Atom::Col));
        if is_fixed(key) && !is_line && keys.iter().all(|(known, _)| *known != key) {
            keys.push((key, among));
        }
    }
    let mut groupings: Vec<Division> = Vec::new();
    for (key, among) in keys {
        let among = if is_fixed(among) { among.clone() } else { Expr::TRUE };
        let groups = optional(numbered(scene, key, &among))?.filter(|groups| {
            are_rooms(scene.problem.shape, groups) && groupings.iter().all(|known| known.groups != *groups)
        });
        groupings.extend(groups.map(|groups| Division { key, groups }));
    }
    Ok(groupings)
}

/// Numbers the values of a key from 0, on the cells that have it and meet a condition.
pub fn numbered(scene: &Scene, key: &Expr, among: &Expr) -> Result<Numbers> {
    let (mut groups, mut known) = (Numbers::empty(scene.problem.shape), BTreeMap::new());
    for cell in scene.instruments.select(scene, &among.clone().and(key.is_had()))?.iter() {
        let next = known.len() as i64;
        groups.set(cell, *known.entry(scene.value_at(key, scene.at(cell))?).or_insert(next));
    }
    Ok(groups)
}

/// Whether most groups are in one piece, as diagonals and scattered colours are not.
fn are_rooms(shape: Shape, groups: &Numbers) -> bool {
    let count = groups.iter().flatten().max().map_or(0, |last| last as usize + 1);
    let (mut seen, mut pieces) = (vec![false; shape.place_count()], 0);
    for first in shape.cells().filter(|&cell| groups.get(cell).is_some()) {
        pieces += usize::from(!seen[first.index()]);
        let mut pending = vec![first];
        while let Some(cell) = pending.pop() {
            if !std::mem::replace(&mut seen[cell.index()], true) {
                let beside = Headings::FOUR.iter().map(|side| shape.step(cell, side));
                pending.extend(beside.filter(|&next| groups.get(next) == groups.get(cell)));
            }
        }
    }
    // That allows three pieces for every two groups.
    count > 0 && 2 * pieces <= 3 * count
}

/// A region of cells whose chosen numbers agree. Those that links make show by their lines.
pub fn chosen_region(goal: &Goal) -> Option<&Expr> {
    parts_of(goal).into_iter().find(|part| {
        matches!(part, Expr::Connection(region) if region.kind == Connected::Region
            && region.step.any_atom(&mut |atom| matches!(atom, Atom::Chosen(_))))
    })
}

/// A chosen condition for which the rules count the sides of a cell where it changes, the board's edge included.
/// Those sides make a loop.
pub fn fenced(goal: &Goal) -> Option<&Expr> {
    parts_of(goal).into_iter().find_map(|part| {
        let Expr::Aggregate(sides) = part else { return None };
        let conditions = sides.among.conjuncts().into_iter().chain(sides.body.conjuncts());
        let mut changing = conditions.filter_map(|condition| compared_with_outer(condition, Comparison::Unequal));
        let is_chosen =
            |key: &&Expr| key.needs().any(Needs::CONFIGURATION) && !key.needs().any(Needs::ENCLOSING | Needs::HEADING);
        changing.find(is_chosen).filter(|_| sides.range == Range::Neighbours && sides.visits_rim)
    })
}
