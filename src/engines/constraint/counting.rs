//! Counts a model's solutions, by sweeping a frontier across the board or else by search.
//!
//! A sweep is quick if the board is narrow and the rules are local, and a search if there are few solutions or they fall
//! into small parts. Nothing tells which holds beforehand, so each gets a short try before a long one.

use num_bigint::BigUint;

use super::board::NumberVariables;
use super::lowered::Lowered;
use crate::algorithms::sat::{FrontierSweep, Lit, Search};
use crate::base::error::{Error, Stop};
use crate::base::geometry::Place;
use crate::engines::Attempt;

/// How many states a sweep may take in all, at first and then in earnest.
const SHORT_SWEEP: usize = 1 << 20;
const LONG_SWEEP: usize = 1 << 30;
/// The short search gets this many branchings, divided by the size of the model.
const SHORT_SEARCH: usize = 1 << 20;

pub fn count_solutions(lowered: &Lowered) -> Attempt<BigUint> {
    let (model, watch) = (&lowered.draft.model, lowered.problem.watch);
    let count = |search: Search| {
        let Some(sweep) = search.lazy.is_none().then(|| FrontierSweep::new(model, &orders(lowered))).flatten() else {
            return search.count();
        };
        if let Some(count) = sweep.count(SHORT_SWEEP, watch)? {
            return Ok(count);
        }
        let rationed = watch.rationed((SHORT_SEARCH / model.size() + 16) as i64);
        match Search::new(model, &rationed).count() {
            Err(Error::Stopped(Stop::Time)) if rationed.checks_left().is_some_and(|left| left < 0) => {}
            counted => return counted,
        }
        sweep.count(LONG_SWEEP, watch)?.map_or_else(|| search.count(), Ok)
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
        placed.sort_by_cached_key(|&(cell, _)| (by_columns.then(|| problem.shape.coordinates(cell).1), cell));
        placed.iter().map(|&(_, lit)| lit).collect()
    })
}
