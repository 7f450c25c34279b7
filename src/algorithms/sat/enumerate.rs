//! Lists solutions in the order of the groups and their options.
//!
//! A depth-first walk with unit propagation is fastest while solutions keep coming. After a run
//! of dead ends the SAT solver is asked about the path, and the walk leaves every prefix that it
//! refutes, so no barren subtree is searched to its end.

use std::ops::ControlFlow;

use super::literal::{Lit, Solution};
use super::oracle::{Task, Verdict};
use super::propagate::Propagator;
use crate::base::error::Result;

const PATIENCE: usize = 1000;

struct SolutionWalk<'a> {
    task: Task<'a>,
    known: Propagator,
    /// The option taken in each group so far.
    path: Vec<Lit>,
    /// For each of those, its index and the mark that undoes it.
    steps: Vec<(usize, usize)>,
    dead_ends: usize,
}

pub fn enumerate(task: Task, mut visit: impl FnMut(Solution) -> ControlFlow<()>) -> Result<()> {
    let Some(known) = Propagator::new(task.model) else {
        return Ok(());
    };
    let mut oracle = task.oracle()?;
    let mut walk = SolutionWalk { task, known, path: Vec::new(), steps: Vec::new(), dead_ends: 0 };
    loop {
        task.watch.check()?;
        let is_leaf = walk.path.len() == task.model.groups.len();
        let verdict = if is_leaf && !task.has_hidden_constraints() && walk.known.mark() == task.model.variables {
            Some(Verdict::Solved(walk.known.solution()))
        } else if is_leaf || walk.dead_ends >= PATIENCE {
            Some(oracle.solve(&walk.path)?)
        } else {
            None
        };
        let goes_on = match verdict {
            Some(Verdict::Core(core)) => {
                walk.dead_ends += 1;
                let depth = walk.path.iter().rposition(|lit| core.contains(lit));
                walk.leave(depth.map_or(0, |depth| depth + 1))
            }
            Some(Verdict::Solved(solution)) if is_leaf => {
                walk.dead_ends = 0;
                visit(solution).is_continue() && walk.leave(walk.path.len())
            }
            Some(Verdict::Solved(_)) => {
                walk.dead_ends = 0;
                true
            }
            None => walk.descend(0) || walk.leave(walk.path.len()),
        };
        if !goes_on {
            return Ok(());
        }
    }
}

impl SolutionWalk<'_> {
    /// Takes the next group's first option, from `first` on, that propagation allows.
    fn descend(&mut self, first: usize) -> bool {
        let options = &self.task.model.groups[self.path.len()];
        let mark = self.known.mark();
        for (index, &option) in options.iter().enumerate().skip(first) {
            let was_open = self.known.is_open(option);
            if self.known.assume(option) {
                self.path.push(option);
                self.steps.push((index, mark));
                return true;
            }
            self.known.undo(mark);
            self.dead_ends += usize::from(was_open);
        }
        false
    }

    /// Moves past everything that starts with the first `depth` steps. False at the end.
    fn leave(&mut self, depth: usize) -> bool {
        self.steps.truncate(depth);
        while let Some((index, mark)) = self.steps.pop() {
            self.path.truncate(self.steps.len());
            self.known.undo(mark);
            if self.descend(index + 1) {
                return true;
            }
        }
        false
    }
}
