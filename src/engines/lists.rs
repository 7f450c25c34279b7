//! A function inside another that has no vector form, such as `list(same row: value)`.
//!
//! The reference evaluator would scan the whole board from each enclosing cell. Here it is handed just the cells of the
//! group or the window, and a value that is the same for a whole group is worked out once.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::cell_range::{CellRange, reads_outer};
use super::route::FarCells;
use crate::base::error::Result;
use crate::language::rules::{Aggregate, Expr, Needs, Pick, Places, RIM, Range, Value};
use crate::meaning::{At, Scene, reference};

/// On a smaller board, finding the cells takes about as long as the scan.
const FEWEST_CELLS: usize = 64;

/// What a scene keeps for one function.
struct GroupValues {
    members: Places,
    /// If it is bounded on all sides.
    window: Option<CellRange>,
    /// `None` if the enclosing cell matters beyond its group.
    by_key: Option<RefCell<FxHashMap<i64, Value>>>,
}

pub fn applies(scene: &Scene, aggregate: &Aggregate, outer: At) -> bool {
    aggregate.range == Range::Board
        && !aggregate.visits_rim
        && reads_outer(&aggregate.among)
        && outer.tile != RIM
        // Among things, the reference evaluator visits only their own cells.
        && scene.holdings.given().is_none()
        && scene.problem.shape.cell_count() >= FEWEST_CELLS
}

pub fn fold(scene: &Scene, aggregate: &Aggregate, outer: At) -> Result<Value> {
    let known = scene.keep(aggregate.id, || {
        let varies = |expr: &Expr| expr.needs().any(Needs::ENCLOSING | Needs::REGISTERS);
        let is_shared = !aggregate.each.iter().chain([&aggregate.body]).any(varies);
        Ok(GroupValues {
            members: Places::Matching(Pick::Every, aggregate.among.clone()),
            window: CellRange::of(&aggregate.among).filter(CellRange::is_closed),
            by_key: is_shared.then(RefCell::default),
        })
    })?;
    if let Some(window) = &known.window {
        return reference::fold_among(scene, aggregate, outer, Some(&Vec::from_iter(window.cells(scene, outer))));
    }
    // The function's second argument may yet rule out the cell on which its first is an error.
    let Ok(group) = FarCells::new(scene, &known.members).group(&outer) else {
        return reference::fold_among(scene, aggregate, outer, None);
    };
    let work_out = || reference::fold_among(scene, aggregate, outer, Some(&group.cells));
    let Some((key, by_key)) = group.key.zip(known.by_key.as_ref()) else { return work_out() };
    if let Some(value) = by_key.borrow().get(&key) {
        return Ok(value.clone());
    }
    work_out().inspect(|value| _ = by_key.borrow_mut().insert(key, value.clone()))
}
