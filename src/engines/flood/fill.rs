//! `visited` and `finishes` for a traveller whose heading makes no difference.
//!
//! If every cell that can be left at all is left by the same steps, whatever the heading, then only
//! places matter. The places that are newly reached in one word are spread together: along the row
//! by doubling, and by a shift for each step.

use std::collections::VecDeque;

use super::beams::Flood;
use super::course::{Course, Pose};
use super::table::Table;
use super::tiles_holding;
use crate::base::bits::{ByteSet, Plane, straddle};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Mover, RIM, Value};
use crate::meaning::{Reading, Scene};

const HEADING_MATTERS: Decline = Decline::because("the traveller's heading makes a difference");

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    match measure {
        Measure::Visited => {}
        Measure::Finishes if scene.problem.finishes.is_some() => {}
        _ => return Err(Halt::Unrelated),
    }
    let table = Table::of(scene, Mover::Traveller)?;
    let (steps, hubs) = common_steps(scene, &table).ok_or(HEADING_MATTERS)?;
    Ok(Box::new(move || {
        let course = Course::new(scene, table)?;
        let (mut hubs, mut finishes) = (Plane::matching(course.tiles, &hubs), Vec::new());
        for &place in scene.problem.finishes.iter().flat_map(|ends| &ends.places) {
            match course.compass.iter().filter(|&heading| course.is_named_finish(Pose::new(place, heading))).count() {
                0 => continue,
                named if named < course.compass.len() => return Err(HEADING_MATTERS.into()),
                _ => finishes.push(place),
            }
            hubs.remove(place);
        }
        let mut open = tiles_holding(scene, |piece| !piece.blocks());
        if measure == Measure::Finishes && !course.table.blockers.contains(RIM) {
            open.insert(RIM);
        }
        let starts = scene.start_states().filter_map(|start| Flood::beam_from(&course, start.into()));
        let reached = fill(&course, steps, &hubs, Plane::matching(course.tiles, &open), starts.map(Pose::place))?;
        Ok(match measure {
            Measure::Visited => Reading::Cells(reached),
            _ => Reading::Value(Value::Bool(finishes.into_iter().any(|place| reached.contains(place)))),
        })
    }))
}

/// The steps that leave every tile that can be left, and those tiles.
fn common_steps(scene: &Scene, table: &Table) -> Option<(Headings, ByteSet)> {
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

/// The open places that steps lead to from the starts, where only hubs can be left.
fn fill(
    course: &Course,
    steps: Headings,
    hubs: &Plane,
    mut open: Plane,
    starts: impl Iterator<Item = Place>,
) -> Result<Plane> {
    let (mut reached, mut fresh) = (Plane::empty(course.shape), Plane::empty(course.shape));
    let (unseen, fresh_words) = (open.words_mut(), fresh.words_mut());
    let mut pending = VecDeque::new();
    let mut arrivals: Vec<_> = starts.map(|start| (start.index() / 64, 1 << (start.index() % 64))).collect();
    loop {
        course.watch.tick()?;
        for (at, bits) in arrivals.drain(..) {
            let Some(new) = unseen.get(at).map(|unseen| unseen & bits).filter(|&new| new != 0) else { continue };
            pending.extend((fresh_words[at] == 0).then_some(at));
            fresh_words[at] |= new;
        }
        let Some(at) = pending.pop_front() else { break };
        let (mut new, hubs) = (std::mem::take(&mut fresh_words[at]), hubs.words()[at]);
        if steps.contains(Heading::RIGHT) {
            new = along_row(new, unseen[at] & hubs << 1, |bits, by| bits << by);
        }
        if steps.contains(Heading::LEFT) {
            new = along_row(new, unseen[at] & hubs >> 1, |bits, by| bits >> by);
        }
        unseen[at] &= !new;
        reached.words_mut()[at] |= new;
        for step in steps.iter() {
            // Counted from some words before the board, since the first rows may step there.
            let start = (64 * (at + course.shape.stride())).wrapping_add_signed(course.offset(step));
            arrivals
                .extend(straddle(start, new & hubs).map(|(at, bits)| (at.wrapping_sub(course.shape.stride()), bits)));
        }
    }
    Ok(reached)
}

/// Spreads bits in one direction, through those that can be entered from behind.
#[inline(always)]
fn along_row(mut bits: u64, mut enterable: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    for by in [1, 2, 4, 8, 16, 32] {
        bits |= shift(bits, by) & enterable;
        enterable &= shift(enterable, by);
    }
    bits
}
