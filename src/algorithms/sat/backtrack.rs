//! One model under many sets of assumptions, by plain backtracking.
//!
//! For an easy problem, loading a SAT solver takes far longer than the search. This keeps one propagator, branches on
//! the group with the fewest options left, and gives up where clause learning would do better.

use super::literal::{Lit, Solution};
use super::model::Model;
use super::propagate::Propagator;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// The assignments that a search may make for each literal of the model.
const EFFORT_PER_LITERAL: usize = 20;

pub struct Backtracker {
    model: Model,
    known: Propagator,
}

impl Backtracker {
    /// `None` if the model has a constraint that propagation does not see, or plainly has no solution.
    pub fn new(model: Model) -> Option<Self> {
        let known = Propagator::new(&model).filter(|_| model.graphs.is_empty())?;
        Some(Self { model, known })
    }

    /// Up to `wanted` solutions in which the assumptions hold, or `None` if it gave up.
    pub fn solutions(&mut self, assumptions: &[Lit], wanted: usize, watch: &Watch) -> Result<Option<Vec<Solution>>> {
        let start = self.known.mark();
        let is_possible = self.known.assume_all(assumptions);
        let found = if is_possible { self.search(wanted, watch) } else { Ok(Some(Vec::new())) };
        self.known.undo(start);
        found
    }

    fn search(&mut self, wanted: usize, watch: &Watch) -> Result<Option<Vec<Solution>>> {
        let (mut found, mut effort) = (Vec::new(), EFFORT_PER_LITERAL * self.model.size());
        // The options whose negations are still to be tried, each with the mark that undoes it.
        let mut path: Vec<(Lit, usize)> = Vec::new();
        let mut is_consistent = true;
        while effort > 0 {
            let next = match is_consistent.then(|| self.best_option()).flatten() {
                Some(option) => {
                    path.push((option, self.known.mark()));
                    option
                }
                None => {
                    if is_consistent {
                        let Some(solution) = self.completed() else { return Ok(None) };
                        found.push(solution);
                    }
                    let Some((option, mark)) = path.pop().filter(|_| found.len() < wanted) else {
                        return Ok(Some(found));
                    };
                    self.known.undo(mark);
                    !option
                }
            };
            let before = self.known.mark();
            is_consistent = self.known.assume(next);
            let work = self.known.mark() - before + self.model.groups.len() / 8;
            effort = effort.saturating_sub(work);
            watch.spend(work)?;
        }
        Ok(None)
    }

    /// An option of the open group that has the fewest.
    fn best_option(&self) -> Option<Lit> {
        let mut best = (usize::MAX, None);
        for options in self.model.groups.iter() {
            let mut open = options.iter().copied().filter(|&option| self.known.is_open(option));
            let count = open.clone().count();
            if (1..best.0).contains(&count) {
                best = (count, open.next());
            }
            if best.0 == 2 {
                break;
            }
        }
        best.1
    }

    /// With every group settled, gives each helper variable the first value that fits. `None` if neither does.
    fn completed(&mut self) -> Option<Solution> {
        let mut variables = (1..self.model.variables).map(Lit::positive);
        while self.known.mark() < self.model.variables
            && let Some(lit) = variables.find(|&lit| self.known.is_open(lit))
        {
            let mark = self.known.mark();
            let mut fits = |lit| {
                self.known.undo(mark);
                self.known.assume(lit)
            };
            if !fits(lit) && !fits(!lit) {
                return None;
            }
        }
        Some(self.known.solution())
    }
}
