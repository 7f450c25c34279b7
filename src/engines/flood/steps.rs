//! Reversible light among many turns, a cell at a time.
//!
//! Where runs are short, a bit scan gains nothing. Reversible paths neither fork, merge nor loop, so
//! a beam needs no record of where others have been: a step marks its cell and looks up the next.
//! Many beams take turns, with no branch on the board, and each asks for the cells ahead of it early.

use super::course::{Course, Pose, Shift};
use super::light::{MANY_EMITTERS, emitted, emitting_tiles, is_one_way};
use super::table::{Table, slot, slots};
use super::tiles_holding;
use crate::base::bits::{Buffer, ByteSet, Plane, prefetch};
use crate::base::error::Result;
use crate::engines::select::{cells_holding, count_tiles};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Mover, RIM, TileId};
use crate::meaning::{Reading, Scene};

/// Added to the tile of a cell that light has come to.
const REACHED: TileId = 0x80;
/// Steps are quicker than hops if at least one cell in this many ends a run.
const LONGEST_MEAN_RUN: usize = 5;
/// How many beams take turns, and how many steps each takes before those that have ended make room.
const BEAMS: usize = 64;
const BURST: usize = 6;
const STEPS_AHEAD: u32 = 3;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    if measure != Measure::Lit {
        return Err(Halt::Unrelated);
    }
    let table = Table::of(scene, Mover::Light)?;
    if !is_one_way(scene, &table) {
        return Err(Decline::because("beams may fork, merge or loop").into());
    }
    if table.tile_count() > REACHED.into() {
        return Err(Decline::because("there are too many kinds of cell").into());
    }
    let stops = count_tiles(scene, &tiles_holding(scene, |piece| piece.table().is_some() || piece.blocks()));
    if !forced && stops * LONGEST_MEAN_RUN < scene.problem.shape.cell_count() {
        return Err(Decline::because("straight runs are long").into());
    }
    if !forced && count_tiles(scene, &emitting_tiles(scene)) >= MANY_EMITTERS {
        return Err(Decline::because("so many beams would often retrace each other").into());
    }
    Ok(Box::new(move || Ok(Reading::Cells(lit(scene, &Course::new(scene, table)?)?))))
}

fn lit(scene: &Scene, course: &Course) -> Result<Plane> {
    let emitting = emitting_tiles(scene);
    let emitters = cells_holding(scene, &emitting);
    if emitters.is_empty() {
        return Ok(Plane::empty(course.shape));
    }
    let shifts = shifts(course, &emitting);
    course.watch.afford(course.tiles.len())?;
    let mut marks = Buffer::copy_of(course.tiles)?;
    let (mut waiting, mut beams) = (emitted(scene.problem.rules, course, &emitters), Vec::with_capacity(BEAMS));
    loop {
        course.watch.spend(beams.len())?;
        beams.extend(waiting.by_ref().take(BEAMS - beams.len()));
        if beams.is_empty() {
            break;
        }
        let going = advance(&mut beams, &mut marks, &shifts);
        beams.truncate(going);
    }
    let is_lit = |&mark: &TileId| {
        emitting.contains(mark & !REACHED)
            || mark & REACHED != 0 && mark != RIM | REACHED && !course.table.blockers.contains(mark & !REACHED)
    };
    Ok(Plane::matching(&marks, &(0..=TileId::MAX).filter(is_lit).collect()))
}

/// By slot, the step that a beam takes. One that has ended stays where it is.
fn shifts(course: &Course, emitting: &ByteSet) -> [Shift; 8 * 256] {
    let mut shifts = [Shift::default(); 8 * 256];
    for (tile, heading) in slots(course.table.tile_count()).filter(|&(tile, _)| !emitting.contains(tile)) {
        if let Some(exit) = course.table.first_moves(tile, heading).0.iter().next() {
            let shift = Shift::new(course.offset(exit), heading, exit);
            (shifts[slot(tile, heading)], shifts[slot(tile | REACHED, heading)]) = (shift, shift);
        }
    }
    shifts
}

/// Takes some steps, moves the beams that have not ended to the front, and says how many those are.
#[inline(never)]
fn advance(beams: &mut [Pose], marks: &mut [TileId], shifts: &[Shift; 8 * 256]) -> usize {
    let mut step = |beam: Pose| {
        let mark = &mut marks[beam.place().index()];
        let shift = shifts[slot(*mark, beam.heading())];
        *mark |= REACHED;
        prefetch(marks, beam.shifted(shift.times(STEPS_AHEAD)).place().index());
        beam.shifted(shift)
    };
    for _ in 1..BURST {
        beams.iter_mut().for_each(|beam| *beam = step(*beam));
    }
    let mut going = 0;
    for at in 0..beams.len() {
        let (beam, next) = (beams[at], step(beams[at]));
        beams[going] = next;
        going += usize::from(next != beam);
    }
    going
}
