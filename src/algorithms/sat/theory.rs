//! Weighted sums as a batsat theory, so that they need no clauses however large they are.

use batsat::{Theory, TheoryArg, Var, lbool};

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

const UNSEEN: usize = usize::MAX;

#[derive(Default)]
pub struct SumTheory {
    sums: Sums,
    /// The part of batsat's trail that `sums` accounts for, less variables the model lacks.
    seen: Vec<Lit>,
    /// By literal: its place in `seen`.
    places: Vec<usize>,
    /// How much of batsat's trail has been read.
    read: usize,
    /// `read` and the length of `seen` as each decision level began.
    levels: Vec<(usize, usize)>,
    /// By variable: the sum that forced it, and the length of `seen` at the time.
    causes: Vec<(usize, usize)>,
    tight: Vec<usize>,
    reason: Vec<batsat::Lit>,
}

impl SumTheory {
    pub fn new(variables: usize, sums: Vec<&Sum>) -> Self {
        if sums.is_empty() {
            return Self::default();
        }
        let sums = Sums::new(variables, sums);
        Self {
            tight: (0..sums.len()).collect(),
            places: vec![UNSEEN; 2 * variables],
            causes: vec![(0, 0); variables],
            sums,
            ..Self::default()
        }
    }

    /// Puts in `reason` the negations of the sum's literals among the first `count` seen false.
    fn gather_losses(&mut self, sum: usize, count: usize) {
        let losses = self.sums.lits(sum).map(|lit| !lit);
        self.reason.clear();
        self.reason.extend(losses.filter(|lit| self.places[lit.index()] < count).map(to_batsat));
    }

    /// Forces what the tight sums need. False after a conflict.
    fn settle(&mut self, solver: &mut TheoryArg) -> bool {
        while let Some(sum) = self.tight.pop() {
            if self.sums.is_violated(sum) {
                self.gather_losses(sum, UNSEEN);
                self.reason.iter_mut().for_each(|lit| *lit = !*lit);
                solver.raise_conflict(&self.reason, false);
                self.tight.clear();
                return false;
            }
            // A needed literal that is false but not read yet violates the sum once it is read.
            for lit in self.sums.needed(sum) {
                if solver.value(to_batsat(lit).var()) == lbool::UNDEF {
                    self.causes[lit.variable()] = (sum, self.seen.len());
                    solver.propagate(to_batsat(lit));
                }
            }
        }
        true
    }
}

impl Theory for SumTheory {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        while !self.places.is_empty() && self.settle(solver) && self.read < solver.model().len() {
            let lit = from_batsat(solver.model()[self.read]);
            self.read += 1;
            if let Some(place) = self.places.get_mut(lit.index()) {
                *place = self.seen.len();
                self.seen.push(lit);
                self.sums.apply(lit, &mut self.tight);
            }
        }
    }

    /// batsat calls `partial_check` first, which leaves nothing to check.
    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn create_level(&mut self) {
        self.levels.push((self.read, self.seen.len()));
    }

    fn pop_levels(&mut self, count: usize) {
        let level = self.levels.len() - count;
        let (read, seen) = self.levels[level];
        self.levels.truncate(level);
        self.read = read;
        for lit in self.seen.drain(seen..) {
            self.places[lit.index()] = UNSEEN;
            self.sums.revert(lit);
        }
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, lit: batsat::Lit) -> &[batsat::Lit] {
        let (sum, count) = self.causes[lit.var().idx() as usize];
        self.gather_losses(sum, count);
        &self.reason
    }
}
