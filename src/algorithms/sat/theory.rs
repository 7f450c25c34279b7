//! Weighted sums and graphs as a batsat theory, so that they need no clauses however large they are.

use std::cell::Cell;
use std::rc::Rc;

use batsat::{Theory, TheoryArg, Var, lbool};

use super::graph::{Assignment, Finding, MemberGraph, Watcher};
use super::literal::Lit;
use super::model::Sum;
use super::sums::Sums;

pub fn to_batsat(lit: Lit) -> batsat::Lit {
    batsat::Lit::new(Var::unsafe_from_idx(lit.variable() as u32), lit.is_positive())
}

pub fn from_batsat(lit: batsat::Lit) -> Lit {
    let positive = Lit::positive(lit.var().idx() as usize);
    if lit.sign() { positive } else { !positive }
}

const NEVER: u32 = u32::MAX;

/// Why a literal was forced. A time is the length of [`Constraints::seen`] when it was.
#[derive(Clone, Copy)]
enum Cause {
    Sum {
        sum: u32,
        time: u32,
    },
    Far {
        graph: u32,
        node: u32,
        time: u32,
    },
    /// These of [`Constraints::kept_reasons`].
    Kept {
        start: u32,
        end: u32,
    },
}

/// How long some lists were when a decision level began.
#[derive(Clone, Copy)]
struct Level {
    read: usize,
    seen: usize,
    kept_reasons: usize,
}

#[derive(Default)]
pub struct Constraints {
    sums: Sums,
    pub graphs: Watcher,
    /// The part of batsat's trail that has been read, less the variables that the model lacks.
    seen: Vec<Lit>,
    /// By literal, its index in `seen`.
    times: Vec<u32>,
    /// How much of batsat's trail has been read.
    read: usize,
    levels: Vec<Level>,
    /// The most levels that there have been since it was last set. The solver's callbacks have no other way to know.
    pub depth: Rc<Cell<usize>>,
    /// By variable.
    causes: Vec<Cause>,
    kept_reasons: Vec<Lit>,
    /// The sums that may force something.
    tight: Vec<usize>,
    finding: Finding,
    reason: Vec<Lit>,
    translated: Vec<batsat::Lit>,
}

impl Constraints {
    pub fn new(variables: usize, sums: Vec<&Sum>, graphs: &[MemberGraph]) -> Self {
        if sums.is_empty() && graphs.is_empty() {
            return Self::default();
        }
        let sums = Sums::new(variables, sums);
        Self {
            tight: (0..sums.len()).collect(),
            times: vec![NEVER; 2 * variables],
            causes: vec![Cause::Kept { start: 0, end: 0 }; variables],
            sums,
            graphs: Watcher::new(variables, graphs),
            ..Self::default()
        }
    }

    fn now(&self) -> u32 {
        self.seen.len() as u32
    }

    /// Puts in `reason` the true literals of a cause.
    fn explain(&mut self, cause: Cause) {
        self.reason.clear();
        match cause {
            Cause::Sum { sum, time } => {
                let losses = self.sums.lits(sum as usize).map(|lit| !lit);
                self.reason.extend(losses.filter(|lit| self.times[lit.index()] < time));
            }
            Cause::Far { graph, node, time } => {
                self.graphs.explain_far(graph, node, Assignment { times: &self.times, now: time }, &mut self.reason);
            }
            Cause::Kept { start, end } => self.reason.extend(&self.kept_reasons[start as usize..end as usize]),
        }
    }

    /// Tells batsat that the literals of `reason` cannot all hold.
    fn refute(&mut self, solver: &mut TheoryArg) {
        let given = self.levels.first().map_or(self.seen.len(), |level| level.seen) as u32;
        self.translated.clear();
        let assumed = self.reason.iter().filter(|lit| self.times[lit.index()] >= given);
        self.translated.extend(assumed.map(|&lit| to_batsat(!lit)));
        self.tight.clear();
        match self.translated.is_empty() && !self.levels.is_empty() {
            // batsat cannot learn from a conflict that no decision has a part in.
            true => solver.add_theory_lemma(&[to_batsat(Lit::FALSE)]),
            false if self.translated.is_empty() => solver.raise_conflict(&[to_batsat(Lit::FALSE)], false),
            false => solver.raise_conflict(&self.translated, false),
        }
    }

    fn force(causes: &mut [Cause], lit: Lit, cause: Cause, solver: &mut TheoryArg) {
        // One that is false but not read yet breaks its constraint once it is read.
        if solver.value(to_batsat(lit).var()) == lbool::UNDEF {
            causes[lit.variable()] = cause;
            solver.propagate(to_batsat(lit));
        }
    }

    /// Forces what the tight sums need. False after a conflict.
    fn settle_sums(&mut self, solver: &mut TheoryArg) -> bool {
        while let Some(sum) = self.tight.pop() {
            let cause = Cause::Sum { sum: sum as u32, time: self.now() };
            if self.sums.is_violated(sum) {
                self.explain(cause);
                self.refute(solver);
                return false;
            }
            self.sums.needed(sum).for_each(|lit| Self::force(&mut self.causes, lit, cause, solver));
        }
        true
    }

    /// Passes on the first thing that a graph forces. The clauses are quicker, and get their turn before the next.
    fn settle_graphs(&mut self, solver: &mut TheoryArg) {
        let time = self.now();
        let Some(graph) = self.graphs.find(Assignment { times: &self.times, now: time }, &mut self.finding) else {
            return;
        };
        let mut finding = std::mem::take(&mut self.finding);
        let start = self.kept_reasons.len() as u32;
        self.kept_reasons.append(&mut finding.reason);
        let kept = Cause::Kept { start, end: self.kept_reasons.len() as u32 };
        let cause = |index: usize| finding.far_nodes.get(index).map_or(kept, |&node| Cause::Far { graph, node, time });
        let failures = finding.forced.iter().enumerate().map(|(index, &lit)| (self.times[(!lit).index()], index));
        match failures.min().filter(|&(failed, _)| failed != NEVER) {
            Some((_, index)) => {
                self.explain(cause(index));
                self.reason.push(!finding.forced[index]);
                self.refute(solver);
            }
            None => {
                for (index, &lit) in finding.forced.iter().enumerate() {
                    Self::force(&mut self.causes, lit, cause(index), solver);
                }
            }
        }
        finding.forced.clear();
        finding.far_nodes.clear();
        self.finding = finding;
    }
}

impl Theory for Constraints {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        if self.times.is_empty() {
            return;
        }
        let assigned = solver.model().len();
        while self.settle_sums(solver) {
            let Some(&next) = solver.model().get(self.read) else {
                if self.read == assigned {
                    self.settle_graphs(solver);
                }
                return;
            };
            let lit = from_batsat(next);
            self.read += 1;
            if let Some(time) = self.times.get_mut(lit.index()) {
                *time = self.seen.len() as u32;
                self.seen.push(lit);
                self.sums.apply(lit, &mut self.tight);
                self.graphs.apply(lit);
            }
        }
    }

    /// batsat calls `partial_check` first, and the oracle checks the graphs once more.
    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels.push(Level { read: self.read, seen: self.seen.len(), kept_reasons: self.kept_reasons.len() });
        self.depth.set(self.depth.get().max(self.levels.len()));
    }

    fn pop_levels(&mut self, count: usize) {
        let kept = self.levels.len() - count;
        let level = self.levels[kept];
        self.levels.truncate(kept);
        self.read = level.read;
        self.kept_reasons.truncate(level.kept_reasons);
        self.graphs.forget();
        for lit in self.seen.drain(level.seen..) {
            self.times[lit.index()] = NEVER;
            self.sums.revert(lit);
        }
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, lit: batsat::Lit) -> &[batsat::Lit] {
        self.explain(self.causes[lit.var().idx() as usize]);
        self.translated.clear();
        self.translated.extend(self.reason.iter().copied().map(to_batsat));
        &self.translated
    }
}
