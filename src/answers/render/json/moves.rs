//! The route of a puzzle with actions.

use std::rc::Rc;

use serde::Serialize;
use serde_json::Value as Json;

use super::{RegisterValues, number};
use crate::answers::render::{optional, subject};
use crate::base::error::{Error, Result};
use crate::base::geometry::Place;
use crate::base::limits::MAX_ROUTE_MOVES;
use crate::engines::may_have_one_course;
use crate::language::rules::{Measure, Value};
use crate::meaning::things::{Firing, Play, Replayed, replay};
use crate::meaning::{Problem, Scene};

#[derive(Serialize)]
pub struct MoveEntry<'a> {
    action: Option<&'a str>,
    heading: &'static str,
    cost: Json,
    rules: Vec<RuleEntry>,
    /// The row and the column where each item was, and those where it is.
    shifts: Vec<[(usize, usize); 2]>,
    #[serde(skip_serializing_if = "RegisterValues::is_empty")]
    registers: RegisterValues<'a>,
}

#[derive(Serialize)]
struct RuleEntry {
    line: usize,
    row: usize,
    col: usize,
    heading: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<usize>,
}

/// `None` unless the goal is about a cheapest route, and there is one that is short enough to list.
pub fn route<'a>(problem: &'a Problem<'a>, scene: &Scene) -> Result<Option<Vec<MoveEntry<'a>>>> {
    let of_route = [Measure::Finishes, Measure::Distance, Measure::Length, Measure::BestPlay];
    let is_wanted = subject::measures(problem.goal).iter().any(|measure| of_route.contains(measure));
    let Some(actions) = problem.rules.actions.as_ref().filter(|_| is_wanted) else { return Ok(None) };
    let Some(replayed) = replay_unless_too_long(scene)? else { return Ok(None) };
    let (rewrites, position) = (actions.rewrites(), |place: Place| problem.shape.coordinates(place));
    let rule = |firing: &Firing| {
        let (line, _) = problem.puzzle.source.position(rewrites[firing.rewrite].span.start);
        let (row, col) = position(firing.cell);
        RuleEntry { line, row, col, heading: firing.heading.name(), run: firing.length }
    };
    let mut spent = 0_i64;
    let entry = |play: &Play| {
        spent = spent.saturating_add(play.cost);
        MoveEntry {
            action: actions.actions[play.action].name.as_deref(),
            heading: play.heading.name(),
            cost: number(spent),
            rules: play.firings.iter().map(rule).collect(),
            shifts: play.tracks().iter().map(|track| [position(track.from), position(track.to)]).collect(),
            registers: RegisterValues(problem, play.after.registers),
        }
    };
    Ok(Some(replayed.plays.iter().map(entry).collect()))
}

/// Only a course with no choices can be too long. Its length comes with its distance, or at least as cheaply. To ask
/// a search for the length would be to search again, and with few prunings.
fn replay_unless_too_long(scene: &Scene) -> Result<Option<Rc<Replayed>>> {
    if !may_have_one_course(scene) {
        // The search that finds the route gives the distance too.
        optional(scene.situations(Measure::BestPlay))?;
    }
    let is_too_long = || Ok::<_, Error>(scene.measured(Measure::Length)? > Value::from(MAX_ROUTE_MOVES));
    if scene.measured(Measure::Distance)? == Value::Infinite || scene.known(Measure::Length).is_some() && is_too_long()?
    {
        return Ok(None);
    }
    match replay(scene) {
        Err(Error::Invalid(_)) if is_too_long()? => Ok(None),
        replayed => replayed.map(Some),
    }
}
