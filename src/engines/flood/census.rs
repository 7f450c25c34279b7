//! `loops` and `routes` for a traveller that forks.
//!
//! One pass counts the moves into each state that can be reached. A second takes each state once all
//! of those have been made, and hands its number of routes on. The states that are never taken are
//! those on or beyond a cycle. So the traveller loops if there is one, and has infinitely many routes
//! if one of them finishes. Only states that wait for a move hold a number.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::course::{Course, Pose};
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::language::rules::Value;

/// A state that has been reached holds this, plus the number of moves into it that are still to come.
const REACHED: u8 = 0x80;

pub struct Census<'a> {
    course: &'a Course<'a>,
    /// By heading and place.
    states: Buffer<u8>,
}

#[derive(Clone)]
pub struct Findings {
    pub loops: bool,
    /// Zero where routes were not counted, unless they are infinite.
    pub routes: Value,
}

impl<'a> Census<'a> {
    pub fn new(course: &'a Course<'a>) -> Result<Self> {
        let states = course.tiles.len() * course.compass.len();
        course.watch.afford(states)?;
        Ok(Self { course, states: Buffer::zeroed(states)? })
    }

    #[inline(always)]
    fn state(&mut self, pose: Pose) -> &mut u8 {
        let layer = pose.heading().index() >> usize::from(self.course.compass.len() == 4);
        &mut self.states[layer * self.course.tiles.len() + pose.place().index()]
    }

    /// Takes the census from some distinct starts. Another needs [`Census::forget`] first.
    pub fn take(&mut self, starts: &[Pose], counts_routes: bool) -> Result<Findings> {
        let reached = self.explore(starts, |state| {
            let is_new = *state == 0;
            *state = (*state | REACHED) + 1;
            is_new
        })?;
        let (course, mut taken, mut routes) = (self.course, (0, 0), BigUint::ZERO);
        let mut waiting: FxHashMap<Pose, BigUint> = FxHashMap::default();
        let mut arrivals: Vec<_> = starts.iter().map(|&start| (start, BigUint::from(counts_routes))).collect();
        while let Some((pose, mut count)) = arrivals.pop() {
            let state = self.state(pose);
            *state -= 1;
            if *state != REACHED {
                if counts_routes {
                    waiting.entry(pose).and_modify(|sum| *sum += &count).or_insert(count);
                }
                continue;
            }
            if counts_routes && let Some(earlier) = waiting.remove(&pose) {
                count += earlier;
            }
            course.watch.tick()?;
            let moves = course.moves(pose);
            taken = (taken.0 + 1, taken.1 + usize::from(moves.finishes));
            if moves.finishes {
                routes += &count;
            }
            let copies = std::iter::repeat_n(count, moves.steps.len() + moves.pivots.len());
            arrivals.extend(course.targets(pose.place(), moves.steps, moves.pivots).zip(copies));
        }
        let routes = if taken.1 < reached.1 { Value::Infinite } else { Value::big(routes) };
        Ok(Findings { loops: taken.0 < reached.0, routes })
    }

    /// Undoes the census from these starts, in time that does not depend on the rest of the board.
    pub fn forget(&mut self, starts: &[Pose]) -> Result<()> {
        self.explore(starts, |state| std::mem::take(state) != 0).map(drop)
    }

    /// Makes every move from the states that `arrive` accepts, and counts those states and the ones
    /// among them that finish.
    fn explore(&mut self, starts: &[Pose], arrive: impl Fn(&mut u8) -> bool) -> Result<(usize, usize)> {
        let (course, mut states, mut finishes) = (self.course, 0, 0);
        let mut pending: Vec<Pose> = starts.iter().copied().filter(|&start| arrive(self.state(start))).collect();
        while let Some(pose) = pending.pop() {
            course.watch.tick()?;
            let moves = course.moves(pose);
            (states, finishes) = (states + 1, finishes + usize::from(moves.finishes));
            let targets = course.targets(pose.place(), moves.steps, moves.pivots);
            pending.extend(targets.filter(|&next| arrive(self.state(next))));
        }
        Ok((states, finishes))
    }
}
