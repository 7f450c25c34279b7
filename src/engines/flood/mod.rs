//! Tracing light, and a traveller whose moves have no conditions and change no registers.
//!
//! `docs/engines/flood.md` describes the methods.

pub(super) mod beams;
pub(super) mod census;
pub(super) mod course;
mod fill;
pub(super) mod forest;
pub(super) mod hops;
pub(super) mod light;
pub(super) mod lines;
mod steps;
pub(super) mod table;
pub(super) mod walk;

use beams::Flood;
use census::Census;
use course::{Course, Pose};
use table::Table;
use walk::Walker;

use super::{Attempt, Decline, Halt, Job, Tracer};
use crate::base::bits::ByteSet;
use crate::base::error::Result;
use crate::language::features::Features;

use crate::language::rules::{Measure, Mover, Piece, Value};
use crate::meaning::{Reading, Scene};

/// Tracers of this kind, fastest first.
pub const TRACERS: &[Tracer] = &[
    Tracer {
        name: "walk",
        summary: "follows the one path from each start",
        understands: Features::BEAMS,
        prepare: prepare_walk,
    },
    Tracer {
        name: "fill",
        summary: "spreads a traveller that ignores its heading, 64 cells at a time",
        understands: Features::BEAMS,
        prepare: fill::prepare,
    },
    Tracer {
        name: "steps",
        summary: "steps beams a cell at a time, side by side",
        understands: Features::BEAMS,
        prepare: steps::prepare,
    },
    Tracer {
        name: "flood",
        summary: "spreads beams from stop to stop along lines of bits",
        understands: Features::BEAMS,
        prepare: prepare_flood,
    },
    Tracer {
        name: "census",
        summary: "takes the reachable states in topological order",
        understands: Features::BEAMS,
        prepare: prepare_census,
    },
];

fn prepare_walk<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    if matches!(measure, Measure::Lit | Measure::Hit | Measure::Visited | Measure::OnBestRoute) {
        return Err(Halt::Unrelated);
    }
    let table = Table::of(scene, Mover::Traveller)?;
    if table.forks {
        return Err(Decline::because("the traveller may fork").into());
    }
    Ok(Box::new(move || {
        let course = Course::new(scene, table)?;
        let journeys = Walker::new(&course).journeys(scene.start_states().map(Pose::from))?;
        let distance = journeys.best.map_or(Value::Infinite, |best| Value::Int(best.cost as i64));
        scene.record(Measure::Distance, Reading::Value(distance));
        scene.record(Measure::Finishes, Reading::Value(Value::Bool(journeys.best.is_some())));
        scene.record(Measure::Loops, Reading::Value(Value::Bool(journeys.loops)));
        Ok(match measure {
            Measure::Routes => Reading::Value(Value::big(journeys.routes)),
            Measure::BestRoute => {
                let poses = journeys.best.into_iter().flat_map(|best| walk::route(&course, best.start));
                Reading::Route(poses.map(Into::into).collect())
            }
            _ => scene.read(measure)?.clone(),
        })
    }))
}

fn prepare_flood<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    let mover = match measure {
        Measure::Lit | Measure::Hit => Mover::Light,
        Measure::Visited | Measure::Finishes => Mover::Traveller,
        _ => return Err(Halt::Unrelated),
    };
    let table = Table::of(scene, mover)?;
    Ok(Box::new(move || {
        let course = Course::new(scene, table)?;
        Ok(match mover {
            Mover::Light => Reading::Cells(light::shine(scene, &course, measure)?),
            Mover::Traveller => travel(scene, &course, measure)?,
        })
    }))
}

fn prepare_census<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    if !matches!(measure, Measure::Loops | Measure::Routes) {
        return Err(Halt::Unrelated);
    }
    let table = Table::of(scene, Mover::Traveller)?;
    Ok(Box::new(move || {
        let course = Course::new(scene, table)?;
        let starts: Vec<Pose> = scene.start_states().map(Pose::from).collect();
        let findings = Census::new(&course)?.take(&starts, measure == Measure::Routes)?;
        let loops = Reading::Value(Value::Bool(findings.loops));
        scene.record(Measure::Loops, loops.clone());
        Ok(if measure == Measure::Routes { Reading::Value(findings.routes) } else { loops })
    }))
}

/// The tiles on the board whose piece passes a test.
pub(super) fn tiles_holding(scene: &Scene, test: impl Fn(&Piece) -> bool) -> ByteSet {
    scene.present_tiles().filter(|&tile| test(scene.problem.rules.piece(tile))).collect()
}

/// The cells that are visited, or whether the traveller finishes.
fn travel(scene: &Scene, course: &Course, measure: Measure) -> Result<Reading> {
    let mut flood = Flood::new(course, measure == Measure::Finishes)?;
    flood.spread(scene.start_states().filter_map(|start| Flood::beam_from(course, start.into())), &mut ())?;
    Ok(match measure {
        Measure::Finishes => Reading::Value(Value::Bool(flood.has_finished)),
        _ => Reading::Cells(flood.covered(false)),
    })
}

/// Does two things, side by side if the board has at least this many places and a thread is to be had.
pub(super) fn join<A: Send, B>(
    course: &Course,
    places: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    if course.tiles.len() < places || course.watch.threads() < 2 {
        return (first(), second());
    }
    super::side_by_side(first, second)
}
