//! Tracing light, and a traveller whose moves have no conditions and change no registers.
//!
//! `docs/engines/flood.md` describes the methods.

pub(super) mod fill;
pub(super) mod light;
pub(super) mod tables;

use self::tables::{move_table, pose_graph};
use super::{Attempt, Decline, GUARDED_EXPRESSIONS, Job, Tracer, measures};
use crate::algorithms::kernels::beams::{Flood, PathCounter, Pose, PoseGraph, Walker, route};
use crate::base::error::Result;
use crate::language::features::{Feature, Features};
use crate::language::rules::Measure::{self, BestRoute, Distance, Finishes, Hit, Lit, Loops, Routes, Visited};
use crate::language::rules::{Mover, Value};
use crate::meaning::{Reading, Scene};

/// The rules that a move table can be asked for. Light ignores all terms, and the traveller's are
/// declined unless they read only the tile.
pub const TABLE_FEATURES: Features =
    Features::STEPPING.and(GUARDED_EXPRESSIONS).and(Features::of(&[Feature::Heading, Feature::CellLeft]));

/// Tracers of this kind, fastest first.
pub const TRACERS: &[Tracer] = &[
    Tracer {
        name: "walk",
        summary: "follows the one path from each start",
        understands: TABLE_FEATURES.and(measures(&[Distance, Finishes, Loops, Routes, BestRoute])),
        prepare: prepare_walk,
    },
    Tracer {
        name: "fill",
        summary: "spreads a traveller that ignores its heading, 64 cells at a time",
        understands: TABLE_FEATURES.and(measures(&[Visited, Finishes])),
        prepare: fill::prepare,
    },
    Tracer {
        name: "steps",
        summary: "steps beams a cell at a time, side by side",
        understands: TABLE_FEATURES.and(measures(&[Lit])),
        prepare: light::prepare_steps,
    },
    Tracer {
        name: "flood",
        summary: "spreads beams from stop to stop along lines of bits",
        understands: TABLE_FEATURES.and(measures(&[Lit, Hit, Visited, Finishes])),
        prepare: prepare_flood,
    },
    Tracer {
        name: "census",
        summary: "takes the reachable states in topological order",
        understands: TABLE_FEATURES.and(measures(&[Loops, Routes])),
        prepare: prepare_census,
    },
];

fn prepare_walk<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    let table = move_table(scene, Mover::Traveller)?;
    if table.forks {
        return Err(Decline::because("the traveller may fork").into());
    }
    Ok(Box::new(move || {
        let graph = pose_graph(scene, table)?;
        let journeys = Walker::new(&graph).journeys(scene.start_states().map(Pose::from))?;
        let distance = journeys.best.map_or(Value::Infinite, |best| Value::Int(best.cost as i64));
        scene.record(Distance, Reading::Value(distance));
        scene.record(Finishes, Reading::Value(Value::Bool(journeys.best.is_some())));
        scene.record(Loops, Reading::Value(Value::Bool(journeys.loops)));
        scene.record(Routes, Reading::Value(Value::big(journeys.routes)));
        if measure == BestRoute {
            let poses = journeys.best.into_iter().flat_map(|best| route(&graph, best.start));
            return Ok(Reading::Route(poses.map(Into::into).collect()));
        }
        Ok(scene.read(measure)?.clone())
    }))
}

fn prepare_flood<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    let mover = if matches!(measure, Lit | Hit) { Mover::Light } else { Mover::Traveller };
    let table = move_table(scene, mover)?;
    Ok(Box::new(move || {
        let graph = pose_graph(scene, table)?;
        Ok(match mover {
            Mover::Light => Reading::Cells(light::shine(scene, &graph, measure)?),
            Mover::Traveller => travel(scene, &graph, measure)?,
        })
    }))
}

fn prepare_census<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    let table = move_table(scene, Mover::Traveller)?;
    Ok(Box::new(move || {
        let graph = pose_graph(scene, table)?;
        let starts: Vec<Pose> = scene.start_states().map(Pose::from).collect();
        let paths = PathCounter::new(&graph)?.count(&starts, measure == Routes)?;
        let loops = Reading::Value(Value::Bool(paths.loops));
        scene.record(Loops, loops.clone());
        Ok(if measure == Routes { Reading::Value(paths.routes.map_or(Value::Infinite, Value::big)) } else { loops })
    }))
}

/// The cells that are visited, or whether the traveller finishes.
fn travel(scene: &Scene, graph: &PoseGraph, measure: Measure) -> Result<Reading> {
    let mut flood = Flood::new(graph, measure == Finishes)?;
    flood.spread(scene.start_states().filter_map(|start| Flood::beam_from(graph, start.into())), &mut ())?;
    Ok(match measure == Finishes {
        true => Reading::Value(Value::Bool(flood.has_finished)),
        false => Reading::Cells(flood.covered(false)),
    })
}
