//! The cheapest configuration in which the traveller finishes.
//!
//! [`charges`] turns the objective into a charge for each piece on each cell. Every cell is then given its
//! cheapest piece, and what is left to minimize is the sum of the surcharges along a route.
//!
//! A plain shortest path pays a surcharge at each crossing and may use two pieces on one cell, so it is
//! exact only for the tables that [`junctions`] and the ends that [`terminals`] accept. For some other
//! tables it is never too high, and so is exact if it turns out to be a route. Everything else goes to
//! the branch and bound of [`branch`], over the [`network`] of all possible moves.

mod branch;
mod charges;
mod explore;
mod junctions;
mod network;
mod objective;
mod probe;
mod relaxation;
mod terminals;

use std::sync::Arc;

use self::charges::CellCharges;
use self::junctions::Junctions;
use self::terminals::Terminals;
use super::{Attempt, Decline, GUARDED_EXPRESSIONS, Job, Search};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::kernels::sides::{Grain, SidePath, cheapest_path};
use crate::algorithms::kernels::turns::fewest_turns;
use crate::language::features::Features;
use crate::meaning::{Outcome, Problem, Request, StartPick};

/// Terms are evaluated with no heading and no cell left, so those two features are missing.
const UNDERSTOOD: Features = Features::BEAMS.and(GUARDED_EXPRESSIONS);

/// Searches of this kind, fastest first.
pub const SEARCHES: &[Search] = &[
    Search {
        name: "priced-tiles",
        summary: "breadth-first search over straight runs, 64 cells at a time, for the fewest turns",
        understands: UNDERSTOOD,
        may_be_exponential: false,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: prepare_turns,
    },
    Search {
        name: "priced-sides",
        summary: "shortest path over the sides of cells, kept if one piece on each cell makes it a route",
        understands: UNDERSTOOD,
        may_be_exponential: false,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: prepare_path,
    },
    Search {
        name: "priced-branch",
        summary: "branch and bound on the pieces, with a shortest path as the bound",
        understands: UNDERSTOOD,
        may_be_exponential: true,
        finds_rivals: true,
        takes_restrictions: true,
        prepare: prepare_branch,
    },
];

fn board_as_read<'a>(problem: &Problem<'a>) -> TileGrid<'a> {
    TileGrid { tiles: problem.board.symbols(), shape: problem.shape, watch: problem.watch }
}

fn prepare_turns<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let junctions = Junctions::of(problem)?;
    let turns = junctions.turns?;
    if request.witness {
        return Err(Decline::because("it finds the price but not the pieces").into());
    }
    let terminals = Terminals::of(problem, &junctions, Grain::Side)?;
    Ok(Box::new(move || {
        let count = match terminals.touch {
            true => Some(0),
            false => fewest_turns(board_as_read(problem), &turns.tiles, terminals.runs(problem, &turns.tiles.open))?,
        };
        let answer = count.map(|count| junctions.answer(problem, count * turns.surcharge)).transpose()?.flatten();
        Ok(Outcome { answer, ..Outcome::default() })
    }))
}

/// The junctions and the ends, if a shortest path of this grain costs no more than the best route.
fn path_facts(problem: &Problem, grain: Grain) -> Attempt<(Arc<Junctions>, Terminals)> {
    let junctions = Junctions::of(problem)?;
    match grain {
        Grain::Side => junctions.sides_are_exact?,
        Grain::Arrival => junctions.pieces_serve_once?,
    }
    let terminals = Terminals::of(problem, &junctions, grain)?;
    Ok((junctions, terminals))
}

fn prepare_path<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let (junctions, terminals) = path_facts(problem, Grain::Side).or_else(|_| path_facts(problem, Grain::Arrival))?;
    if request.witness && problem.rules.chooses_start() {
        return Err(Decline::because("it does not break ties between starts").into());
    }
    let may_clash = terminals.grain == Grain::Arrival;
    Ok(Box::new(move || {
        let (ends, wants_crossings) = ([&terminals.sources[..], &terminals.sinks], request.witness || may_clash);
        let path = match terminals.touch {
            true => Some(SidePath::default()),
            false => cheapest_path(board_as_read(problem), &junctions.ways, ends, terminals.grain, wants_crossings)?,
        };
        let Some(path) = path else { return Ok(Outcome::default()) };
        if may_clash && !junctions.is_route(problem, &path.crossings) {
            return Err(Decline::because("the shortest path uses two pieces on one cell").into());
        }
        let answer = junctions.answer(problem, path.surcharge)?;
        let winner = (request.witness && answer.is_some())
            .then(|| problem.config(junctions.pieces_for(problem, path.crossings), StartPick::default()));
        Ok(Outcome { answer, winner, rival: None })
    }))
}

fn prepare_branch<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let charges = CellCharges::of(problem)?;
    let compares_solutions = request.rival || request.witness && problem.rules.chooses_start();
    if compares_solutions && charges.goal.has_dearer_ties() {
        return Err(Decline::because("it finds only the cheapest of the solutions within the budget").into());
    }
    let gives_credit = path_facts(problem, Grain::Arrival).is_err();
    Ok(Box::new(move || branch::solve(problem, request, &charges, gives_credit)))
}
