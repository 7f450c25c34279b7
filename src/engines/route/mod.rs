//! Cheapest routes of a traveller, and the choices that a search for them can settle.
//!
//! The terms are tabulated into an [`automaton`] over tiles and modes. Four special methods each
//! prove facts about it, and take the traveller if those hold; [`states`] takes any traveller.

mod automaton;
mod choices;
mod counter;
mod dijkstra;
mod layers;
mod runs;
mod states;
mod terrain;
mod turns;
mod waves;

pub(super) use self::choices::rises_with_distance;
use super::{Search, Tracer, measures};
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::language::features::Features;
use crate::language::rules::Measure;
use crate::language::rules::Value;
use crate::meaning::{Reading, Scene};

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
        name: "route-layers",
        summary: "a breadth-first search of up to 64 register values at once",
        understands: terrain::FEATURES.and(measures(&[Measure::Distance, Measure::Finishes])),
        prepare: layers::prepare,
    },
    Tracer {
        name: "route-states",
        summary: "Dijkstra's algorithm over places, headings and the register values that are met",
        understands: Features::BEAMS,
        prepare: states::prepare,
    },
];

pub const SEARCHES: &[Search] = &[
    Search {
        name: "route-starts",
        summary: "one search that serves every start",
        understands: Features::BEAMS,
        may_be_exponential: false,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: choices::starts::prepare,
    },
    Search {
        name: "route-openings",
        summary: "one search for the shortest route through so many openings",
        understands: Features::BEAMS,
        may_be_exponential: false,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: choices::openings::prepare,
    },
    Search {
        name: "route-blockers",
        summary: "try blockers only on the cells of a cheapest route",
        understands: Features::BEAMS,
        may_be_exponential: true,
        finds_rivals: false,
        takes_restrictions: false,
        prepare: choices::blockers::prepare,
    },
];

/// `finishes` or `distance`, from the least cost of a route. That fits in an integer.
fn reading(measure: Measure, cost: Option<u64>) -> Reading {
    Reading::Value(match measure {
        Measure::Finishes => Value::Bool(cost.is_some()),
        _ => cost.map_or(Value::Infinite, |cost| Value::Int(cost.cast_signed())),
    })
}

fn plane_of(scene: &Scene, places: &[Place]) -> Plane {
    Plane::of(scene.problem.shape, places)
}
