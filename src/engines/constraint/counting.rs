//! Counts a model's solutions, by sweeping a frontier across the board or else by search.
//!
//! A sweep is quick if the board is narrow and the rules are local, and a search if there are few solutions or they fall
//! into small parts. Only narrowness can be told beforehand, so the two take turns, each with a larger budget.

use std::cell::LazyCell;

use num_bigint::BigUint;

use super::lowered::Lowered;
use crate::algorithms::sat::{FrontierSweep, Model, ModelSearch};
use crate::base::error::{Error, Result, Stop};
use crate::engines::Attempt;

/// On a model up to this size, a sweep of so many states costs less than a few branchings, and comes first.
const SMALL_MODEL: usize = 1 << 12;
const FIRST_BUDGET: u64 = 1 << 15;

/// One turn of each method.
struct CountingTurn {
    /// How many of its watch's checks the search may pass.
    checks: usize,
    /// How many states the sweep after it may take in all: if its frontier is narrow, and if not.
    narrow_states: u64,
    wide_states: u64,
}

fn turns(model: &Model) -> Vec<CountingTurn> {
    if model.has_graphs() {
        // The search has to list such solutions one by one, so even a wide frontier is the better hope.
        let turn = |scale: u32| {
            let states = 1 << 15 << scale;
            CountingTurn { checks: 8 << scale, narrow_states: states, wide_states: states }
        };
        return (0..16).step_by(3).map(turn).collect();
    }
    // The search checks at each branching, which takes a pass over the model.
    let checks = |literals: usize| literals / model.size() + 4;
    vec![
        CountingTurn { checks: checks(1 << 13), narrow_states: 1 << 22, wide_states: 1 << 14 },
        CountingTurn { checks: checks(1 << 22), narrow_states: 1 << 26, wide_states: 1 << 20 },
        CountingTurn { checks: checks(1 << 25), narrow_states: 1 << 30, wide_states: 1 << 25 },
    ]
}

pub fn count_solutions(lowered: &Lowered) -> Attempt<BigUint> {
    Ok(lowered.ask(&[], |search| if search.lazy.is_some() { search.count() } else { take_turns(search) })??)
}

fn take_turns(search: ModelSearch) -> Result<BigUint> {
    let ModelSearch { model, watch, ranks, .. } = search;
    let sweep = LazyCell::new(|| FrontierSweep::new(model, ranks?));
    if model.size() <= SMALL_MODEL
        && let Some(sweep) = &*sweep
        && let Some(count) = sweep.count(FIRST_BUDGET, watch)?
    {
        return Ok(count);
    }
    for turn in turns(model) {
        let rationed = watch.rationed(turn.checks as i64);
        match ModelSearch::new(model, &rationed).count() {
            Err(Error::Stopped(Stop::Time)) if rationed.checks_left().is_some_and(|left| left < 0) => {}
            counted => return counted,
        }
        let Some(sweep) = &*sweep else { break };
        if let Some(count) =
            sweep.count(if sweep.is_narrow() { turn.narrow_states } else { turn.wide_states }, watch)?
        {
            return Ok(count);
        }
    }
    search.count()
}
