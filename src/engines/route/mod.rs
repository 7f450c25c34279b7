//! The traveller's measures, and the choices that a search for its routes can settle.
//!
//! The general methods, [`states`] and [`graph`], take any traveller. They get its moves from [`moves`]: out of the
//! [`automaton`]'s tables where the tile decides them, and otherwise from [`compiled`] formulas. Each of the other
//! methods proves some facts about the rules, and takes the traveller if those hold. `docs/engines/route.md` has an example.

mod automaton;
mod binding;
mod bounds;
mod breadth;
mod choices;
mod clock;
mod compiled;
mod corridors;
mod counter;
mod counting;
mod dominance;
mod even;
mod exits;
mod far_cells;
mod formula;
mod framing;
mod graph;
mod layers;
mod marks;
mod moves;
mod offsets;
mod refereed;
mod runs;
mod scan;
mod states;
mod table;
mod terrain;
mod tolled;
mod turns;
mod value_sets;
mod waves;

pub(super) use self::choices::rises_with_distance;
pub(super) use self::far_cells::FarCells;
use super::{Attempt, Decline, GUARDED_EXPRESSIONS, Halt, Search, SearchEffort, Tracer, measures, speculate};
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::language::features::{Feature, Features};
use crate::language::rules::{Measure, Needs, RIM, Value};
use crate::meaning::{Reading, Scene, State};

/// Terms that may read anything. A formula leaves to the scene whatever it has no operation for.
const ANY_TERMS: Features = Features::STEPPING
    .and(GUARDED_EXPRESSIONS)
    .and(Features::of(&[Feature::Heading, Feature::CellLeft, Feature::RegisterStart]))
    .and(measures(&[Measure::Lit, Measure::Hit]));

/// Every traveller but one with a `before`.
const ANY_MOVES: Features = ANY_TERMS.and(Features::JUMPS).and(Features::of(&[Feature::From, Feature::Wrap]));

const DEADLINES: Features = Features::of(&[Feature::Deadline]);
const REGISTERS: Features = Features::of(&[Feature::Register, Feature::SetRegister]);
const FIRST_FINISH: Features = measures(&[Measure::Distance, Measure::Finishes]);
const EVERY_CELL: Features = measures(&[Measure::Visited, Measure::Arrival]);

/// They are asked before any other method that counts routes, since those keep every digit.
pub const REMAINDER_TRACERS: &[Tracer] = &[
    Tracer {
        name: "route-sums",
        summary: "adds up remainders of the count, a diagonal of the board at a time",
        understands: ANY_TERMS.and(Features::JUMPS).and(measures(&[Measure::Routes])),
        prepare: counting::prepare,
    },
    Tracer {
        name: "route-scan",
        summary: "hands remainders of the count on from cell to cell, by a table of every move",
        understands: ANY_TERMS.and(measures(&[Measure::Routes])),
        prepare: scan::prepare,
    },
];

/// Fastest first.
pub const TRACERS: &[Tracer] = &[
    Tracer {
        name: "route-waves",
        summary: "a breadth-first search that enters a cell again only with more left to spend",
        understands: terrain::FEATURES.and(measures(&[
            Measure::Distance,
            Measure::Finishes,
            Measure::OnBestRoute,
            Measure::BestRoute,
        ])),
        prepare: waves::prepare,
    },
    Tracer {
        name: "route-turns",
        summary: "a search from junction to junction, guided by the fewest turns that remain",
        understands: terrain::FEATURES.and(measures(&[Measure::Distance, Measure::OnBestRoute])),
        prepare: turns::prepare,
    },
    Tracer {
        name: "route-runs",
        summary: "vector sweeps over whole straight runs",
        understands: terrain::FEATURES.and(measures(&[Measure::Distance, Measure::OnBestRoute])),
        prepare: runs::prepare,
    },
    Tracer {
        name: "route-breadth",
        summary: "a breadth-first search of 64 cells at a time",
        understands: ANY_MOVES
            .and(DEADLINES)
            .and(FIRST_FINISH)
            .and(EVERY_CELL)
            .and(measures(&[Measure::OnBestRoute]))
            .without(REGISTERS),
        prepare: breadth::prepare,
    },
    Tracer {
        name: "route-clock",
        summary: "moves all the cells that can be reached together, one tick of the clock at a time",
        understands: ANY_TERMS.and(Features::JUMPS).and(FIRST_FINISH).and(measures(&[Measure::BestRoute])),
        prepare: clock::prepare,
    },
    Tracer {
        name: "route-layers",
        summary: "a breadth-first search of up to 64 register values at once",
        understands: terrain::FEATURES.and(FIRST_FINISH).and(measures(&[Measure::BestRoute])),
        prepare: layers::prepare,
    },
    Tracer {
        name: "route-table",
        summary: "Dijkstra's algorithm on a table of every move, without the states that others outdo",
        understands: ANY_TERMS
            .and(Features::JUMPS)
            .and(DEADLINES)
            .and(FIRST_FINISH)
            .and(EVERY_CELL)
            .and(measures(&[Measure::OnBestRoute])),
        prepare: table::prepare,
    },
    Tracer {
        name: "route-corridors",
        summary: "Dijkstra's algorithm over just the cells where the registers matter",
        understands: ANY_TERMS.and(FIRST_FINISH).without(Features::of(&[Feature::Else])),
        prepare: corridors::prepare,
    },
    Tracer {
        name: "route-tolls",
        summary: "works out the cost of each move on every cell at once, and searches that array",
        understands: ANY_TERMS
            .and(Features::JUMPS)
            .and(FIRST_FINISH)
            .and(EVERY_CELL)
            .and(measures(&[
                Measure::OnBestRoute,
                Measure::Bottleneck,
                Measure::Longest,
                Measure::Routes,
                Measure::BestRoutes,
            ]))
            .without(Features::of(&[Feature::Else])),
        prepare: tolled::prepare,
    },
    Tracer {
        name: "route-gains",
        summary: "keeps only the best value of a register that gains, while that stays within its range",
        understands: ANY_MOVES.and(FIRST_FINISH).and(EVERY_CELL).and(measures(&[Measure::FinishingStates])),
        prepare: states::prepare_below_ceiling,
    },
    Tracer {
        name: "route-sets",
        summary: "shifts the set of values that the register can hold on each cell",
        understands: ANY_MOVES
            .and(measures(&[Measure::Finishes, Measure::FinishingStates]))
            .without(Features::of(&[Feature::Else])),
        prepare: value_sets::prepare,
    },
    Tracer {
        name: "route-states",
        summary: "Dijkstra's algorithm over places, headings and the register values that are met",
        understands: ANY_MOVES.and(DEADLINES).and(FIRST_FINISH).and(EVERY_CELL).and(measures(&[
            Measure::OnBestRoute,
            Measure::BestRoute,
            Measure::Bottleneck,
            Measure::FinishingStates,
        ])),
        prepare: states::prepare,
    },
    Tracer {
        name: "route-graph",
        summary: "stores every move, and takes the states in topological order",
        understands: ANY_MOVES.and(measures(&[
            Measure::Routes,
            Measure::BestRoutes,
            Measure::Length,
            Measure::Longest,
            Measure::Loops,
        ])),
        prepare: graph::prepare,
    },
];

pub const SEARCHES: &[Search] = &[
    Search {
        name: "route-starts",
        summary: "one search that serves every start",
        understands: Features::BEAMS.and(ANY_MOVES),
        effort: SearchEffort::Polynomial,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: choices::starts::prepare,
    },
    Search {
        name: "route-openings",
        summary: "one search for the shortest route through so many openings",
        understands: Features::BEAMS,
        effort: SearchEffort::Polynomial,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: choices::openings::prepare,
    },
    Search {
        name: "route-blockers",
        summary: "try blockers only on the cells of a cheapest route",
        understands: Features::BEAMS,
        effort: SearchEffort::Exponential,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: choices::blockers::prepare,
    },
];

/// It is asked after the sweeps, which share more of the work where they apply.
pub const LAST_SEARCHES: &[Search] = &[Search {
    name: "contacts",
    summary: "tries pieces only on the cells that the light or the traveller comes to",
    understands: Features::BEAMS.and(GUARDED_EXPRESSIONS),
    effort: SearchEffort::Exponential,
    finds_rivals: false,
    takes_restrictions: false,
    prepare: choices::contacts::prepare,
}];

/// A method that understands terms which read light is asked for light too, which is not its business.
fn require_traveller(measure: Measure) -> Attempt<()> {
    if measure.row().traces.any(Needs::LIGHT) { Err(Halt::Unrelated) } else { Ok(()) }
}

/// Leaves a sum of costs that overflows to the reference evaluator, which knows if that is an error.
#[inline]
fn checked_cost(cost: u64) -> Attempt<u64> {
    match i64::try_from(cost) {
        Ok(_) => Ok(cost),
        Err(_) => Err(Decline::because("the costs add up to more than an integer holds").into()),
    }
}

/// `finishes`, or a measure that is a number, from that number. It fits in an integer, and is `None` with no route.
fn reading(measure: Measure, cost: Option<u64>) -> Reading {
    Reading::Value(match measure {
        Measure::Finishes => Value::Bool(cost.is_some()),
        _ => cost.map_or(Value::Infinite, |cost| Value::Int(cost.cast_signed())),
    })
}

/// Calls `visit` with each start and a cost of 0. One on the rim makes its first move here, and has the cost of that.
fn each_first_state(scene: &Scene, mut visit: impl FnMut(State, u64) -> Attempt<()>) -> Attempt<()> {
    for start in scene.start_states() {
        let mut first = Some((start, 0));
        if scene.tiles[start.place.index()] == RIM {
            first = None;
            speculate(scene.moves(start, |state, cost| first = Some((state, cost.unsigned_abs()))))?;
        }
        first.map_or(Ok(()), |(state, cost)| visit(state, cost))?;
    }
    Ok(())
}

fn plane_of(scene: &Scene, places: &[Place]) -> Plane {
    Plane::of(scene.problem.shape, places)
}
