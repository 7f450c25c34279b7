//! `loops` and `routes` for a traveller that forks.
//!
//! One pass counts the moves into each state that can be reached. A second takes each state once all
//! of those have been made, and hands its number of routes on. The states that are never taken are
//! those on or beyond a cycle. So the traveller loops if there is one, and has infinitely many routes
//! if one of them finishes. Only states that wait for a move hold a number.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::graph::PoseGraph;
use super::pose::Pose;
use crate::base::bits::Buffer;
use crate::base::error::Result;

/// A state that has been reached holds this, plus the number of moves into it that are still to come.
const REACHED: u8 = 0x80;

pub struct PathCounter<'a> {
    graph: &'a PoseGraph<'a>,
    /// By heading and place.
    states: Buffer<u8>,
}

#[derive(Clone)]
pub struct PathCount {
    pub loops: bool,
    /// `None` for infinitely many. Otherwise it is zero where routes were not counted.
    pub routes: Option<BigUint>,
}

impl<'a> PathCounter<'a> {
    pub fn new(graph: &'a PoseGraph<'a>) -> Result<Self> {
        let states = graph.tiles.len() * graph.compass.len();
        graph.watch.afford(states)?;
        Ok(Self { graph, states: Buffer::zeroed(states)? })
    }

    #[inline(always)]
    fn state(&mut self, pose: Pose) -> &mut u8 {
        let layer = pose.heading().index() >> usize::from(self.graph.compass.len() == 4);
        &mut self.states[layer * self.graph.tiles.len() + pose.place().index()]
    }

    /// Counts from some distinct starts. Counting again needs [`PathCounter::forget`] first.
    pub fn count(&mut self, starts: &[Pose], counts_routes: bool) -> Result<PathCount> {
        let (states, finishes) = self.explore(starts, |state| {
            let is_new = *state == 0;
            *state = (*state | REACHED) + 1;
            is_new
        })?;
        let (graph, mut taken_states, mut taken_finishes, mut routes) = (self.graph, 0, 0, BigUint::ZERO);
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
            graph.watch.tick()?;
            let moves = graph.moves(pose);
            taken_states += 1;
            if moves.finishes {
                taken_finishes += 1;
                routes += &count;
            }
            let copies = std::iter::repeat_n(count, moves.steps.len() + moves.pivots.len());
            arrivals.extend(graph.targets(pose.place(), moves.steps, moves.pivots).zip(copies));
        }
        let routes = (taken_finishes == finishes).then_some(routes);
        Ok(PathCount { loops: taken_states < states, routes })
    }

    /// Undoes the count from these starts, in time that does not depend on the rest of the board.
    pub fn forget(&mut self, starts: &[Pose]) -> Result<()> {
        self.explore(starts, |state| std::mem::take(state) != 0).map(drop)
    }

    /// Makes every move from the states that `arrive` accepts, and counts those states and the ones
    /// among them that finish.
    fn explore(&mut self, starts: &[Pose], arrive: impl Fn(&mut u8) -> bool) -> Result<(usize, usize)> {
        let (graph, mut states, mut finishes) = (self.graph, 0, 0);
        let mut pending: Vec<Pose> = starts.iter().copied().filter(|&start| arrive(self.state(start))).collect();
        while let Some(pose) = pending.pop() {
            graph.watch.tick()?;
            let moves = graph.moves(pose);
            (states, finishes) = (states + 1, finishes + usize::from(moves.finishes));
            let targets = graph.targets(pose.place(), moves.steps, moves.pivots);
            pending.extend(targets.filter(|&next| arrive(self.state(next))));
        }
        Ok((states, finishes))
    }
}
