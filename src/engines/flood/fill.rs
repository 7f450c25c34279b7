//! `visited` and `finishes` for a traveller whose heading makes no difference.

use super::tables::{move_table, pose_graph, tiles_holding};
use crate::algorithms::kernels::beams::{Flood, MoveTable, Pose, fill};
use crate::base::bits::{ByteSet, Plane};
use crate::base::geometry::{Heading, Headings};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Mover, RIM, Value};
use crate::meaning::{Reading, Scene};

const HEADING_MATTERS: Decline = Decline::because("the traveller's heading makes a difference");

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    if measure == Measure::Finishes && scene.problem.finishes.is_none() {
        return Err(Halt::Unrelated);
    }
    let table = move_table(scene, Mover::Traveller)?;
    let (steps, hubs) = common_steps(scene, &table).ok_or(HEADING_MATTERS)?;
    Ok(Box::new(move || {
        let graph = pose_graph(scene, table)?;
        let (mut hubs, mut finishes) = (Plane::matching(graph.tiles, &hubs), Vec::new());
        for &place in scene.problem.finishes.iter().flat_map(|ends| &ends.places) {
            match graph.compass.iter().filter(|&heading| graph.is_named_finish(Pose::new(place, heading))).count() {
                0 => continue,
                named if named < graph.compass.len() => return Err(HEADING_MATTERS.into()),
                _ => finishes.push(place),
            }
            hubs.remove(place);
        }
        let mut open = tiles_holding(scene, |piece| !piece.blocks());
        if measure == Measure::Finishes && !graph.table.blockers.contains(RIM) {
            open.insert(RIM);
        }
        let starts = scene.start_states().filter_map(|start| Flood::beam_from(&graph, start.into()));
        let reached = fill(&graph, steps, &hubs, Plane::matching(graph.tiles, &open), starts.map(Pose::place))?;
        Ok(match measure == Measure::Visited {
            true => Reading::Cells(reached),
            false => Reading::Value(Value::Bool(finishes.into_iter().any(|place| reached.contains(place)))),
        })
    }))
}

/// The steps that leave every tile that can be left, and those tiles.
pub fn common_steps(scene: &Scene, table: &MoveTable) -> Option<(Headings, ByteSet)> {
    let (mut common, mut hubs) = (None, ByteSet::default());
    for tile in scene.present_tiles() {
        let moves = table.first_moves(tile, Heading::UP);
        let mut headings = scene.problem.puzzle.compass.iter();
        if table.has_else || !moves.1.is_empty() || headings.any(|heading| table.first_moves(tile, heading) != moves) {
            return None;
        }
        if !moves.0.is_empty() {
            hubs.insert(tile);
            (*common.get_or_insert(moves.0) == moves.0).then_some(())?;
        }
    }
    Some((common?, hubs))
}
