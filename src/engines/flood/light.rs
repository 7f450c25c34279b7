//! `lit` and `hit`.

use super::tables::{move_table, pose_graph, tiles_holding};
use crate::algorithms::kernels::beams::{Flood, MAX_STEPPED_TILES, MoveTable, Pose, PoseGraph, lit_by_steps};
use crate::base::bits::{ByteSet, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Headings, Place};
use crate::engines::select::{cells_holding, count_tiles, places_holding};
use crate::engines::{Attempt, Decline, Job};
use crate::language::rules::{Measure, Mover, Rules};
use crate::meaning::{Reading, Scene};

/// On a board of this many places, looking for the emitters is worth a thread.
const SEARCH_IS_LONG: usize = 1 << 23;
/// Following half the paths is worth a thread if this many cells turn light, and there are [`MANY_EMITTERS`].
const PATHS_ARE_LONG: usize = 1 << 19;
/// With fewer emitters than this, the time is that of the longest paths, on any number of threads.
const MANY_EMITTERS: usize = 256;
/// Steps are quicker than hops if at least one cell in this many ends a run.
const LONGEST_MEAN_RUN: usize = 5;

/// The tiles on the board that emit.
pub fn emitting_tiles(scene: &Scene) -> ByteSet {
    tiles_holding(scene, |piece| !piece.emits.is_empty())
}

/// The beams that some cells emit.
pub fn emitted(rules: &Rules, graph: &PoseGraph, cells: &[Place]) -> impl Iterator<Item = Pose> {
    cells.iter().flat_map(move |&cell| {
        rules.piece(graph.tile(cell)).emits.iter().map(move |heading| graph.stepped(cell, heading))
    })
}

/// Whether every emitter emits in all headings, and every other tile is reversible.
fn is_one_way(scene: &Scene, table: &MoveTable) -> bool {
    let compass = scene.problem.puzzle.compass;
    scene.present_tiles().all(|tile| match scene.problem.rules.piece(tile).emits {
        Headings::NONE => table.is_reversible(tile),
        emits => emits == compass,
    })
}

/// The cells that are lit, or those that are hit.
pub fn shine(scene: &Scene, graph: &PoseGraph, measure: Measure) -> Result<Plane> {
    let (rules, emitting) = (scene.problem.rules, emitting_tiles(scene));
    let count = count_tiles(scene, &emitting);
    if count == 0 {
        return Ok(Plane::empty(graph.shape));
    }
    let is_one_way = measure == Measure::Lit && is_one_way(scene, &graph.table);
    let lay_out = || if is_one_way { Flood::one_way(graph, &emitting) } else { Flood::new(graph, false) };
    let light_of = |mut flood: Flood, emitters: &[Place]| -> Result<Plane> {
        flood.spread(emitted(rules, graph, emitters), &mut ())?;
        let mut cells = flood.covered(measure == Measure::Hit);
        if measure == Measure::Lit {
            emitters.iter().for_each(|&cell| cells.insert(cell));
        }
        Ok(cells)
    };
    let turning = count_tiles(scene, &tiles_holding(scene, |piece| piece.table().is_some()));
    if is_one_way && count >= MANY_EMITTERS && turning >= PATHS_ARE_LONG && graph.watch.threads() > 1 {
        // Paths that never merge can be shared out with little done twice.
        let emitters = cells_holding(scene, &emitting);
        let (first, second) = emitters.split_at(count / 2);
        let (first, second) = graph.join(0, || light_of(lay_out()?, first), || light_of(lay_out()?, second));
        return Ok(first?.union(&second?));
    }
    let (emitters, flood) = graph.join(SEARCH_IS_LONG, || places_holding(graph.tiles, &emitting, count), lay_out);
    light_of(flood?, &emitters)
}

pub fn prepare_steps<'a>(scene: &'a Scene<'a>, _: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    let table = move_table(scene, Mover::Light)?;
    if !is_one_way(scene, &table) {
        return Err(Decline::because("beams may fork, merge or loop").into());
    }
    if table.tile_count() > MAX_STEPPED_TILES {
        return Err(Decline::because("there are too many kinds of cell").into());
    }
    let stops = count_tiles(scene, &tiles_holding(scene, |piece| piece.table().is_some() || piece.blocks()));
    if !forced && stops * LONGEST_MEAN_RUN < scene.problem.shape.cell_count() {
        return Err(Decline::because("straight runs are long").into());
    }
    if !forced && count_tiles(scene, &emitting_tiles(scene)) >= MANY_EMITTERS {
        return Err(Decline::because("so many beams would often retrace each other").into());
    }
    Ok(Box::new(move || {
        let (graph, emitting) = (pose_graph(scene, table)?, emitting_tiles(scene));
        let emitters = cells_holding(scene, &emitting);
        if emitters.is_empty() {
            return Ok(Reading::Cells(Plane::empty(graph.shape)));
        }
        Ok(Reading::Cells(lit_by_steps(&graph, &emitting, emitted(scene.problem.rules, &graph, &emitters))?))
    }))
}
