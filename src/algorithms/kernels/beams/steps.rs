//! Reversible light among many turns, a cell at a time.
//!
//! Where runs are short, a bit scan gains nothing. Reversible paths neither fork, merge nor loop, so
//! a beam needs no record of where others have been: a step marks its cell and looks up the next.
//! Many beams take turns, with no branch on the board, and each asks for the cells ahead of it early.

use super::graph::PoseGraph;
use super::pose::{Pose, PoseShift};
use super::table::{slot, slots};
use crate::base::bits::{Buffer, ByteSet, Plane, prefetch};
use crate::base::error::Result;
use crate::base::geometry::RIM;

/// Added to the tile of a cell that light has come to.
const REACHED: u8 = 0x80;
/// The other bits of a byte hold this many tiles.
pub const MAX_STEPPED_TILES: usize = REACHED as usize;
/// How many beams take turns, and how many steps each takes before those that have ended make room.
const BEAMS: usize = 64;
const BURST: usize = 6;
const STEPS_AHEAD: u32 = 3;

/// The cells that these beams light, and those that hold an `emitting` tile.
pub fn lit_by_steps(graph: &PoseGraph, emitting: &ByteSet, mut waiting: impl Iterator<Item = Pose>) -> Result<Plane> {
    let shifts = shifts(graph, emitting);
    graph.watch.afford(graph.tiles.len())?;
    let mut marks = Buffer::copy_of(graph.tiles)?;
    let mut beams = Vec::with_capacity(BEAMS);
    loop {
        graph.watch.spend(beams.len())?;
        beams.extend(waiting.by_ref().take(BEAMS - beams.len()));
        if beams.is_empty() {
            break;
        }
        let going = advance(&mut beams, &mut marks, &shifts);
        beams.truncate(going);
    }
    let is_lit = |&mark: &u8| {
        emitting.contains(mark & !REACHED)
            || mark & REACHED != 0 && mark != RIM | REACHED && !graph.table.blockers.contains(mark & !REACHED)
    };
    Ok(Plane::matching(&marks, &(0..=u8::MAX).filter(is_lit).collect()))
}

/// By slot, the step that a beam takes. One that has ended stays where it is.
fn shifts(graph: &PoseGraph, emitting: &ByteSet) -> [PoseShift; 8 * 256] {
    let mut shifts = [PoseShift::default(); 8 * 256];
    for (tile, heading) in slots(graph.table.tile_count()).filter(|&(tile, _)| !emitting.contains(tile)) {
        if let Some(exit) = graph.table.first_moves(tile, heading).0.iter().next() {
            let shift = PoseShift::new(graph.offset(exit), heading, exit);
            (shifts[slot(tile, heading)], shifts[slot(tile | REACHED, heading)]) = (shift, shift);
        }
    }
    shifts
}

/// Takes some steps, moves the beams that have not ended to the front, and says how many those are.
#[inline(never)]
fn advance(beams: &mut [Pose], marks: &mut [u8], shifts: &[PoseShift; 8 * 256]) -> usize {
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
