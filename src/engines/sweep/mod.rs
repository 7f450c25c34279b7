//! Goals with few candidates, one or a few for each start or each cell, whose traces share their work.
//!
//! `docs/engines/sweep.md` describes the methods.

mod cell_sums;
mod detour;
mod emitter;
mod inputs;
mod merge_split;
mod placing;
mod region_folds;
mod regions;
mod scorer;
mod shapes;
mod shared_floods;
mod starts;

use super::flood::TABLE_FEATURES;
use super::{Attempt, Job, Search, SearchEffort};
use crate::language::features::Features;
use crate::meaning::{Outcome, Problem, Request};

type Prepare = for<'a> fn(&'a Problem<'a>, &'a Request<'a>) -> Attempt<Job<'a, Outcome>>;

/// Searches of this kind, fastest first.
pub const SEARCHES: &[Search] = &[
    sweep("starts", "traces every start, sharing what their traces have in common", starts::prepare),
    sweep("emitter", "sums what is in sight of every cell, one heading at a time", emitter::prepare),
    sweep("detour", "jumps along the traveller's old paths between meetings with the placed piece", detour::prepare),
    sweep(
        "merge-split",
        "finds the regions once, and which of them each cell would merge or split",
        merge_split::prepare,
    ),
    sweep("shapes", "grows each connected shape of the placed pieces, a cell at a time", shapes::prepare),
];

const fn sweep(name: &'static str, summary: &'static str, prepare: Prepare) -> Search {
    Search {
        name,
        summary,
        understands: TABLE_FEATURES.and(Features::PIECE_CHOICES).and(Features::REACH_AND_ROUTES),
        effort: SearchEffort::Polynomial,
        finds_rivals: true,
        takes_restrictions: false,
        prepare,
    }
}

/// Whether the board holds a `choose` cell.
pub fn has_options(problem: &Problem) -> bool {
    problem.rules.options.iter().zip(&problem.board.counts).any(|(options, &count)| options.len() > 1 && count > 0)
}
