//! `lit` and `hit`.

use super::beams::Flood;
use super::course::{Course, Pose};
use super::table::Table;
use super::{join, tiles_holding};
use crate::base::bits::{ByteSet, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Headings, Place};
use crate::engines::select::{cells_holding, count_tiles, places_holding};
use crate::language::rules::Measure;
use crate::language::rules::Rules;
use crate::meaning::Scene;

/// On a board of this many places, looking for the emitters is worth a thread.
const SEARCH_IS_LONG: usize = 1 << 23;
/// With this many cells that turn light, following half the paths is worth a thread,
const PATHS_ARE_LONG: usize = 1 << 19;
/// given this many emitters. With fewer, the time is that of the longest paths, on any number of threads.
pub const MANY_EMITTERS: usize = 256;

/// The tiles on the board that emit.
pub fn emitting_tiles(scene: &Scene) -> ByteSet {
    tiles_holding(scene, |piece| !piece.emits.is_empty())
}

/// The beams that some cells emit.
pub fn emitted(rules: &Rules, course: &Course, cells: &[Place]) -> impl Iterator<Item = Pose> {
    cells.iter().flat_map(move |&cell| {
        rules.piece(course.tile(cell)).emits.iter().map(move |heading| course.stepped(cell, heading))
    })
}

/// Whether every emitter emits in all headings, and every other tile is reversible.
pub fn is_one_way(scene: &Scene, table: &Table) -> bool {
    let compass = scene.problem.puzzle.compass;
    scene.present_tiles().all(|tile| match scene.problem.rules.piece(tile).emits {
        Headings::NONE => table.is_reversible(tile, compass),
        emits => emits == compass,
    })
}

/// The cells that are lit, or those that are hit.
pub fn shine(scene: &Scene, course: &Course, measure: Measure) -> Result<Plane> {
    let (rules, emitting) = (scene.problem.rules, emitting_tiles(scene));
    let count = count_tiles(scene, &emitting);
    if count == 0 {
        return Ok(Plane::empty(course.shape));
    }
    let is_one_way = measure == Measure::Lit && is_one_way(scene, &course.table);
    let lay_out = || if is_one_way { Flood::one_way(course, &emitting) } else { Flood::new(course, false) };
    let light_of = |mut flood: Flood, emitters: &[Place]| -> Result<Plane> {
        flood.spread(emitted(rules, course, emitters), &mut ())?;
        let mut cells = flood.covered(measure == Measure::Hit);
        if measure == Measure::Lit {
            emitters.iter().for_each(|&cell| cells.insert(cell));
        }
        Ok(cells)
    };
    let turning = count_tiles(scene, &tiles_holding(scene, |piece| piece.table().is_some()));
    if is_one_way && count >= MANY_EMITTERS && turning >= PATHS_ARE_LONG && course.watch.threads() > 1 {
        // Paths that never merge can be shared out with little done twice.
        let emitters = cells_holding(scene, &emitting);
        let (first, second) = emitters.split_at(count / 2);
        let (first, second) = join(course, 0, || light_of(lay_out()?, first), || light_of(lay_out()?, second));
        return Ok(first?.union(&second?));
    }
    let (emitters, flood) = join(course, SEARCH_IS_LONG, || places_holding(course.tiles, &emitting, count), lay_out);
    light_of(flood?, &emitters)
}
