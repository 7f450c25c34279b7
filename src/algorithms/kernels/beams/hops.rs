//! The flood's inner loop: taking many beams to their next stops at once.
//!
//! A beam is a pose that is about to be entered. One *hop* finds the next stop in its line with a
//! bit scan, adds the run to the trail of its heading, and looks up what leaves the stop. A hop waits
//! for memory twice, for its word and for its tile, so a batch of beams goes through each stage
//! before the next, with no branch that depends on the board, and the waits overlap.

use std::hint::select_unpredictable;

use super::lines::{BitLines, HeadingSpan, LineWords};
use super::pose::{Pose, PoseShift};
use super::table::slot;
use crate::base::bits::prefetch;

/// The most beams that go through the stages together.
pub const BATCH: usize = 128;
/// The most beams that one hop can make.
pub const FAN: usize = 4;
/// With fewer beams than this, little overlaps, and it pays to take each through all
/// the stages, and to branch on a word with no stop.
const FEW: usize = 4;

/// What leaves a stop.
#[derive(Clone, Copy, Default)]
pub struct Fanout {
    pub shifts: [PoseShift; FAN],
    pub count: u8,
    /// The stop is left for the caller to deal with.
    pub is_set_aside: bool,
}

/// Is told what a flood adds to the trails.
pub trait TrailLog {
    /// The bits that a beam has added to its trail, in the word with this index.
    fn record(&mut self, beam: Pose, word: usize, added: u64);

    /// Whether the flood should pause.
    fn is_full(&self) -> bool;
}

impl TrailLog for () {
    #[inline(always)]
    fn record(&mut self, _: Pose, _: usize, _: u64) {}

    fn is_full(&self) -> bool {
        false
    }
}

pub struct Hopper {
    /// By slot.
    turns: Vec<Fanout>,
    /// All ones if a trail at a stop is ignored, since it does not say from which side it came.
    pub blind_at_stops: u64,
    pub set_aside: Vec<Pose>,
    /// For each beam of a batch: its position, and then its stop and whether that state is new.
    positions: [u32; BATCH],
    stops: [(Pose, bool); BATCH],
}

impl Hopper {
    pub fn new(turns: Vec<Fanout>) -> Self {
        Self {
            turns,
            blind_at_stops: 0,
            set_aside: Vec::new(),
            positions: [0; BATCH],
            stops: [Default::default(); BATCH],
        }
    }

    /// Hops a batch of beams, and says how many `successors` that makes. There must be room for all
    /// that it might.
    #[inline(always)]
    pub fn hop(
        &mut self,
        lines: &mut BitLines,
        tiles: &[u8],
        beams: &[Pose],
        successors: &mut [Pose],
        log: &mut impl TrailLog,
    ) -> usize {
        let (words, lanes, turns, blind) = (&mut lines.words, &lines.lanes, &self.turns[..], self.blind_at_stops);
        let mut count = 0;
        let mut leave = |(stop, is_new): (Pose, bool)| {
            let turn = &turns[slot(tiles[stop.place().index()], stop.heading())];
            successors[count..][..FAN].copy_from_slice(&turn.shifts.map(|shift| stop.shifted(shift)));
            count += select_unpredictable(is_new, usize::from(turn.count), 0);
            if turn.is_set_aside && is_new {
                self.set_aside.push(stop);
            }
        };
        if beams.len() < FEW {
            for &beam in beams {
                let lane = &lanes[beam.heading().index()];
                prefetch(tiles, beam.place().index());
                let (beam, position) = cross_empty_words(words, lane, beam, log);
                leave(advance(words, lane, beam, position, blind, log));
            }
            return count;
        }
        for (position, beam) in self.positions.iter_mut().zip(beams) {
            let lane = &lanes[beam.heading().index()];
            *position = lane.position(beam.place());
            words.prefetch(*position as usize / 64, lane);
        }
        for ((stop, &position), &beam) in self.stops.iter_mut().zip(&self.positions).zip(beams) {
            *stop = advance(words, &lanes[beam.heading().index()], beam, position, blind, log);
            prefetch(tiles, stop.0.place().index());
        }
        for &stop in &self.stops[..beams.len()] {
            leave(stop);
        }
        count
    }
}

/// Takes a beam to its next stop or the end of its word, and says whether it met no trail.
#[inline(always)]
fn advance(
    words: &mut LineWords,
    lane: &HeadingSpan,
    beam: Pose,
    position: u32,
    blind_at_stops: u64,
    log: &mut impl TrailLog,
) -> (Pose, bool) {
    let (stops, trail) = words.get(position as usize / 64, lane);
    let (length, run) = run_from(position % 64, stops, lane.is_backward);
    let met = run & *trail & !(stops & blind_at_stops);
    log.record(beam, position as usize / 64, run & !*trail);
    *trail |= run;
    (beam.shifted(lane.shift.times(length)), met == 0)
}

/// The steps from a bit to the next stop or the end of the word, and the bits of that run.
#[inline(always)]
fn run_from(bit: u32, stops: u64, is_backward: bool) -> (u32, u64) {
    let ahead = ((stops | 1 << 63) >> bit).trailing_zeros();
    let behind = ((stops | 1) << (63 - bit)).leading_zeros();
    let (length, lowest) = select_unpredictable(is_backward, (behind, bit - behind), (ahead, bit));
    (length, u64::MAX >> (63 - length) << lowest)
}

/// Takes a beam through whole words that hold neither a stop nor its trail. Returns its position too.
#[inline(always)]
fn cross_empty_words(
    words: &mut LineWords,
    lane: &HeadingSpan,
    mut beam: Pose,
    log: &mut impl TrailLog,
) -> (Pose, u32) {
    let mut position = lane.position(beam.place());
    while let (0, trail @ 0) = words.get(position as usize / 64, lane) {
        let (length, run) = run_from(position % 64, 0, lane.is_backward);
        *trail = run;
        log.record(beam, position as usize / 64, run);
        beam = beam.shifted(lane.shift.times(length + 1));
        position =
            if lane.is_backward { (position | 63) - 64 * lane.width } else { (position & !63) + 64 * lane.width };
    }
    (beam, position)
}
