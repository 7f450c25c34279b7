//! The cheapest configuration in which the traveller finishes.
//!
//! The [`tariff`] turns the objective into a charge for each piece on each cell. Every cell is then
//! given its cheapest piece, and what is left to minimize is the sum of the surcharges along a
//! route. A plain shortest path pays a surcharge at each crossing and may use two pieces on one
//! cell, so it is exact only for the tables that [`junctions`] and the ends that [`terminals`] accept.
//! There [`sides`] finds it, or [`tiles`] or [`lines`] if only the number of turns counts. For some
//! other tables it is never too high, and so is exact if it turns out to be a route. Everything else
//! goes to the branch and bound of [`branch`], over the [`network`] that a [`survey`] finds.

mod aim;
mod branch;
mod junctions;
mod lines;
mod network;
mod probe;
mod relaxation;
mod sides;
mod survey;
mod tariff;
mod terminals;
mod tiles;

use std::sync::Arc;

use super::{Attempt, Decline, Job, Search};
use crate::base::error::Result;
use crate::language::features::Features;
use crate::meaning::{Outcome, Problem, Request, StartPick};
use junctions::{Junctions, Turns};
use tariff::Tariff;
use terminals::{Grain, Terminals};

/// Searches of this kind, fastest first.
pub const SEARCHES: &[Search] = &[
    Search {
        name: "priced-lines",
        summary: "breadth-first search over whole rows and columns, for the fewest turns",
        understands: Features::BEAMS,
        may_be_exponential: false,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: prepare_lines,
    },
    Search {
        name: "priced-tiles",
        summary: "breadth-first search from both ends, 64 cells at a time, for the fewest turns",
        understands: Features::BEAMS,
        may_be_exponential: false,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: prepare_tiles,
    },
    Search {
        name: "priced-sides",
        summary: "shortest path over the sides of cells, paying for a piece at each crossing",
        understands: Features::BEAMS,
        may_be_exponential: false,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: |problem, request| prepare_path(problem, request, Grain::Side),
    },
    Search {
        name: "priced-arrivals",
        summary: "shortest path over cells and headings, kept if it needs one piece on each cell",
        understands: Features::BEAMS,
        // If the path is not kept, branch and bound takes over.
        may_be_exponential: true,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: |problem, request| prepare_path(problem, request, Grain::Arrival),
    },
    Search {
        name: "priced-branch",
        summary: "branch and bound on the pieces, with a shortest path as the bound",
        understands: Features::BEAMS,
        may_be_exponential: true,
        finds_rivals: true,
        takes_restrictions: true,
        prepare: prepare_branch,
    },
];

/// Finds the fewest turns from a source to a sink, if there is a way.
type TurnCounter = fn(&Problem, &Turns, &Terminals) -> Result<Option<i64>>;

fn prepare_lines<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let junctions = Junctions::of(problem)?;
    if junctions.turns?.has_walls {
        return Err(Decline::because("something on the board stops a straight run").into());
    }
    count_turns(problem, request, junctions, lines::fewest_turns)
}

fn prepare_tiles<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    count_turns(problem, request, Junctions::of(problem)?, tiles::fewest_turns)
}

fn count_turns<'a>(
    problem: &'a Problem<'a>,
    request: &Request,
    junctions: Arc<Junctions>,
    counter: TurnCounter,
) -> Attempt<Job<'a, Outcome>> {
    let turns = junctions.turns?;
    if request.witness {
        return Err(Decline::because("it finds the price but not the pieces").into());
    }
    let terminals = Terminals::of(problem, &junctions, Grain::Side)?;
    Ok(Box::new(move || {
        let count = if terminals.touch { Some(0) } else { counter(problem, &turns, &terminals)? };
        let answer = count.map(|count| junctions.answer(problem, count * turns.surcharge)).transpose()?.flatten();
        Ok(Outcome { answer, ..Outcome::default() })
    }))
}

/// The junctions and the ends, if a shortest path of this grain costs no more than the best route.
fn licence(problem: &Problem, grain: Grain) -> Attempt<(Arc<Junctions>, Terminals)> {
    let junctions = Junctions::of(problem)?;
    match grain {
        Grain::Side => junctions.sides_are_exact?,
        Grain::Arrival => junctions.pieces_serve_once?,
    }
    let terminals = Terminals::of(problem, &junctions, grain)?;
    Ok((junctions, terminals))
}

fn prepare_path<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>, grain: Grain) -> Attempt<Job<'a, Outcome>> {
    let (junctions, terminals) = licence(problem, grain)?;
    if request.witness && problem.rules.chooses_start() {
        return Err(Decline::because("it does not break ties between starts").into());
    }
    let may_clash = grain == Grain::Arrival;
    Ok(Box::new(move || {
        let Some(path) = sides::cheapest_path(problem, &junctions, &terminals, request.witness || may_clash)? else {
            return Ok(Outcome::default());
        };
        if may_clash && !junctions.is_route(problem, &path.crossings) {
            return Err(Decline::because("the shortest path uses two pieces on one cell").into());
        }
        let answer = junctions.answer(problem, path.surcharge)?;
        let winner = (request.witness && answer.is_some())
            .then(|| problem.config(junctions.furnish(problem, path.crossings), StartPick::default()));
        Ok(Outcome { answer, winner, rival: None })
    }))
}

fn prepare_branch<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let tariff = Tariff::of(problem)?;
    let compares_solutions = request.rival || request.witness && problem.rules.chooses_start();
    if compares_solutions && tariff.aim.has_dearer_ties() {
        return Err(Decline::because("it finds only the cheapest of the solutions within the budget").into());
    }
    let gives_credit = licence(problem, Grain::Arrival).is_err();
    Ok(Box::new(move || branch::solve(problem, request, &tariff, gives_credit)))
}
