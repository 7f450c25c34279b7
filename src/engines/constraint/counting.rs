//! Counts a model's solutions, by sweeping a frontier across the board or else by search.
//!
//! A sweep is quick if the board is narrow and the rules are local, and a search if there are few solutions or they fall
//! into small parts. Only narrowness can be told beforehand, so the two take turns, each with a larger budget.

use std::cell::LazyCell;

use num_bigint::BigUint;

use super::board::NumberVariables;
use super::lowered::Lowered;
use crate::algorithms::sat::{FrontierSweep, Lit, ModelSearch};
use crate::base::error::{Error, Stop};
use crate::base::geometry::Place;
use crate::engines::Attempt;

/// On a model up to this size, a sweep of so many states costs less than a few branchings, and comes first.
const SMALL_MODEL: usize = 1 << 12;
const FIRST_BUDGET: usize = 1 << 16;
/// How many branchings each bounded search gets, times the size of the model.
const SEARCH_BUDGETS: [usize; 2] = [1 << 13, 1 << 25];
/// How many states the sweep after each may take in all: if its frontier is narrow, and if not.
const NARROW_BUDGETS: [usize; 2] = [1 << 24, 1 << 30];
const WIDE_BUDGETS: [usize; 2] = [1 << 14, 1 << 22];

pub fn count_solutions(lowered: &Lowered) -> Attempt<BigUint> {
    let (model, watch) = (&lowered.draft.model, lowered.problem.watch);
    let sweep = LazyCell::new(|| FrontierSweep::new(model, &orders(lowered)));
    let count = |search: ModelSearch| {
        if search.lazy.is_none()
            && model.size() <= SMALL_MODEL
            && let Some(sweep) = &*sweep
            && let Some(count) = sweep.count(FIRST_BUDGET, watch)?
        {
            return Ok(count);
        }
        for turn in (0..SEARCH_BUDGETS.len()).filter(|&turn| search.lazy.is_none() && (turn == 0 || sweep.is_some())) {
            let rationed = watch.rationed((SEARCH_BUDGETS[turn] / model.size() + 4) as i64);
            match ModelSearch::new(model, &rationed).count() {
                Err(Error::Stopped(Stop::Time)) if rationed.checks_left().is_some_and(|left| left < 0) => {}
                counted => return counted,
            }
            if let Some(sweep) = &*sweep
                && let Some(count) =
                    sweep.count(if sweep.is_narrow() { NARROW_BUDGETS } else { WIDE_BUDGETS }[turn], watch)?
            {
                return Ok(count);
            }
        }
        search.count()
    };
    Ok(lowered.ask(&[], count)??)
}

/// A literal of each choice that is made on a cell: row by row, and column by column.
fn orders(lowered: &Lowered) -> [Vec<Lit>; 2] {
    let (problem, choices) = (lowered.problem, &lowered.choices);
    let mut placed: Vec<(Place, Lit)> = Vec::new();
    placed.extend(choices.open.iter().filter_map(|&cell| Some((cell, choices.options(cell).first()?.1))));
    for (field, open) in problem.open_fields.iter().enumerate() {
        placed.extend(open.sides.iter().map(|side| side.cells[0]).zip(choices.fields.sides(field).iter().copied()));
        for &(cell, _) in &open.ranges {
            let weighted = choices.fields.number(field, cell).map(|number| match number {
                NumberVariables::Options { options, .. } => options,
                NumberVariables::Bits { bits, .. } => bits,
            });
            placed.extend(weighted.into_iter().flatten().map(|&(_, lit)| (cell, lit)));
        }
    }
    [false, true].map(|by_columns| {
        placed.sort_by_cached_key(|&(cell, _)| match problem.shape.coordinates(cell) {
            (row, col) if by_columns => col * (problem.shape.rows + 1) + row,
            _ => cell.index(),
        });
        placed.iter().map(|&(_, lit)| lit).collect()
    })
}
