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
use self::junctions::{Junctions, TurnCosts};
use self::terminals::Terminals;
use super::{Attempt, Decline, GUARDED_EXPRESSIONS, Job, Search, SearchEffort};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::kernels::sides::{Grain, SidePath, SquareSearch, cheapest_path};
use crate::algorithms::kernels::turns::{fewest_turns, path_of_fewest_turns};
use crate::language::features::Features;
use crate::meaning::{Outcome, Problem, Request, StartPick};

/// Terms are evaluated with no heading and no cell left, so those two features are missing.
const UNDERSTOOD: Features = Features::BEAMS.and(GUARDED_EXPRESSIONS);

/// On a board with a shorter side, squares of 8 by 8 cells gain nothing.
const MIN_SIDE_FOR_SQUARES: usize = 32;

/// Searches of this kind, fastest first.
pub const SEARCHES: &[Search] = &[
    Search {
        name: "priced-tiles",
        summary: "breadth-first search over straight runs, 64 cells at a time, for the fewest turns",
        understands: UNDERSTOOD,
        effort: SearchEffort::Polynomial,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: prepare_turns,
    },
    Search {
        name: "priced-sides",
        summary: "shortest path over the sides of cells, kept if one piece on each cell makes it a route",
        understands: UNDERSTOOD,
        effort: SearchEffort::Polynomial,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: prepare_path,
    },
    Search {
        name: "priced-branch",
        summary: "branch and bound on the pieces, with a shortest path as the bound",
        understands: UNDERSTOOD,
        effort: SearchEffort::Exponential,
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
    let TurnCosts { tiles, surcharge } = junctions.turns?;
    let terminals = Terminals::of(problem, &junctions, Grain::Side)?;
    require_no_start_to_show(problem, request)?;
    Ok(Box::new(move || {
        let (grid, ends) = (board_as_read(problem), terminals.ends());
        let priced = |turns, crossings| SidePath { surcharge: turns * surcharge, crossings };
        let path = match (terminals.touch, request.witness) {
            (true, _) => Some(SidePath::default()),
            (false, false) => fewest_turns(grid, &tiles, ends)?.map(|turns| priced(turns, Vec::new())),
            (false, true) => path_of_fewest_turns(grid, &tiles, ends)?.map(|path| priced(path.turns, path.crossings)),
        };
        outcome(problem, request, &junctions, path)
    }))
}

fn require_no_start_to_show(problem: &Problem, request: &Request) -> Result<(), Decline> {
    match request.witness && problem.rules.chooses_start() {
        true => Err(Decline::because("it does not break ties between starts")),
        false => Ok(()),
    }
}

/// The outcome, given a cheapest path that is a route.
fn outcome(problem: &Problem, request: &Request, junctions: &Junctions, path: Option<SidePath>) -> Attempt<Outcome> {
    let Some(path) = path else { return Ok(Outcome::default()) };
    let answer = junctions.answer(problem, path.surcharge)?;
    let winner = (request.witness && answer.is_some())
        .then(|| problem.config(junctions.pieces_for(problem, path.crossings), StartPick::default()));
    Ok(Outcome { answer, winner, rival: None })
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
    require_no_start_to_show(problem, request)?;
    let may_clash = terminals.grain == Grain::Arrival;
    Ok(Box::new(move || {
        let (grid, wants_crossings) = (board_as_read(problem), request.witness || may_clash);
        let is_route =
            |path: &Option<SidePath>| path.as_ref().is_none_or(|path| junctions.is_route(problem, &path.crossings));
        if terminals.touch {
            return outcome(problem, request, &junctions, Some(SidePath::default()));
        }
        let is_wide = grid.shape.rows.min(grid.shape.cols) >= MIN_SIDE_FOR_SQUARES;
        if (request.forced || is_wide && junctions.has_long_runs(problem))
            && let Some(search) = SquareSearch::new(&junctions.ways)
        {
            let path = search.cheapest_path(grid, terminals.ends(), terminals.grain, wants_crossings)?;
            if is_route(&path) {
                return outcome(problem, request, &junctions, path);
            }
        }
        let path = cheapest_path(grid, &junctions.ways, terminals.ends(), terminals.grain, wants_crossings)?;
        if may_clash && !is_route(&path) {
            return Err(Decline::because("the shortest path uses two pieces on one cell").into());
        }
        outcome(problem, request, &junctions, path)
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
