//! `find`, where the goal joins pairs of ends by paths.
//!
//! The paths are drawn by searches that know only the pairs, and the goal's model judges each drawing. First come the
//! taut ones that fill the board. If no taut paths leave room, there are no others. If some do, they are padded out to fill
//! it, which a small change nearly always can, and in many ways.

use super::circuit::Routing;
use crate::algorithms::sat::{Lit, PathKind, PathSearch, PathVerdict, Solution};
use crate::base::watch::Watch;
use crate::engines::Attempt;

/// These searches may come to nothing, so each is cut short after so many of the solver's steps.
const STEPS_NEARBY: u64 = 20_000;
const STEPS_TO_DRAW: u64 = 300_000;
const STEPS_TO_PROVE: u64 = 4_000_000;
/// A goal that turns down this many drawings has other rules that matter more.
const MAX_DRAWINGS: usize = 12;
/// How many nodes may change in a search for room near known paths.
const WINDOW: usize = 250;
/// How many nodes may change for each that is to be filled.
const PADDING_REACHES: [usize; 3] = [2, 4, 8];

/// Up to so many solutions of the goal's model, narrowed by some clauses.
type NarrowedSearch<'a> = &'a dyn Fn(&[Vec<Lit>], usize) -> Attempt<Vec<Solution>>;

struct PairedPaths<'a> {
    routing: &'a Routing,
    judge: NarrowedSearch<'a>,
    watch: &'a Watch,
    wanted: usize,
    /// Each drawing that has been judged. It says by edge whether that is used.
    drawings: Vec<Vec<bool>>,
    found: Vec<Solution>,
}

/// As many solutions as are wanted, or all that there are. `None` if that takes the general search.
pub fn solutions(
    routing: &Routing,
    wanted: usize,
    judge: NarrowedSearch,
    watch: &Watch,
) -> Attempt<Option<Vec<Solution>>> {
    let mut paths = PairedPaths { routing, judge, watch, wanted, drawings: Vec::new(), found: Vec::new() };
    let is_complete = paths.explore()?;
    Ok((is_complete || paths.found.len() == wanted).then_some(paths.found))
}

impl<'a> PairedPaths<'a> {
    /// Says whether it has judged every way to join the pairs.
    fn explore(&mut self) -> Attempt<bool> {
        let everywhere = vec![true; self.routing.steps.len()];
        let has_every_filling = self.offer_all(&everywhere, PathKind::TautFilling, STEPS_TO_DRAW)?;
        if let Some(filling) = self.drawings.first().cloned().filter(|_| !self.found.is_empty()) {
            self.look_for_room_near(&filling)?;
        }
        if self.is_over() {
            return Ok(false);
        }
        let steps = if self.found.is_empty() { STEPS_TO_DRAW } else { STEPS_TO_PROVE };
        let has_no_room = self.look_for_room(&everywhere, steps)?;
        Ok(has_every_filling && has_no_room)
    }

    fn is_over(&self) -> bool {
        self.found.len() == self.wanted || self.drawings.len() >= MAX_DRAWINGS
    }

    fn search(&self, is_open: &[bool], kind: PathKind) -> Attempt<PathSearch<'a>> {
        Ok(PathSearch::new(&self.routing.graph, is_open, kind, self.watch)?)
    }

    fn offer(&mut self, is_used: Vec<bool>) -> Attempt<()> {
        if !self.drawings.contains(&is_used) {
            self.found.extend((self.judge)(&self.routing.narrowing(&is_used), self.wanted - self.found.len())?);
            self.drawings.push(is_used);
        }
        Ok(())
    }

    /// Says whether it came to the end of them.
    fn offer_all(&mut self, is_open: &[bool], kind: PathKind, steps: u64) -> Attempt<bool> {
        let mut search = self.search(is_open, kind)?;
        while !self.is_over() {
            match search.next(steps)? {
                PathVerdict::Found(is_used) => self.offer(is_used)?,
                PathVerdict::NoMore => return Ok(true),
                PathVerdict::GaveUp => break,
            }
        }
        Ok(false)
    }

    /// A search of a large board may never come to the one place that has room, so each window is tried by itself.
    fn look_for_room_near(&mut self, is_used: &[bool]) -> Attempt<()> {
        let graph = &self.routing.graph;
        let mut is_covered = vec![graph.node_count() <= WINDOW; graph.node_count()];
        while let Some(centre) = is_covered.iter().position(|&is_covered| !is_covered).filter(|_| !self.is_over()) {
            let window = graph.nearest(vec![centre as u32], WINDOW);
            window.iter().take(WINDOW / 4).for_each(|&node| is_covered[node as usize] = true);
            self.look_for_room(&graph.opened(is_used, &window), STEPS_NEARBY)?;
        }
        Ok(())
    }

    /// Offers some paths that leave room, and ways to fill that room. Says whether there are none.
    fn look_for_room(&mut self, is_open: &[bool], steps: u64) -> Attempt<bool> {
        let verdict = self.search(is_open, PathKind::TautWithRoom)?.next(steps)?;
        let PathVerdict::Found(is_used) = verdict else { return Ok(matches!(verdict, PathVerdict::NoMore)) };
        let graph = &self.routing.graph;
        let free = graph.free_nodes(&is_used);
        self.offer(is_used.clone())?;
        for reach in PADDING_REACHES {
            if !self.is_over() {
                let nearby = graph.nearest(free.clone(), reach * free.len());
                self.offer_all(&graph.opened(&is_used, &nearby), PathKind::Filling, STEPS_NEARBY)?;
            }
        }
        Ok(false)
    }
}
