//! Unit propagation, for simplifying a model and for walking through its solutions.
//!
//! Every constraint is read as rows of the form "the weights of the true literals reach a bound".
//! A row's slack is the weight it can still lose, so a literal heavier than the slack is forced.

use super::lists::Lists;
use super::literal::{Lit, Solution};
use super::model::{Model, Sum};

/// Rows with their current slack.
#[derive(Default)]
pub struct Rows {
    lits: Lists<Lit>,
    /// Parallel to the items of `lits`.
    weights: Vec<i64>,
    slacks: Vec<i64>,
    heaviest: Vec<i64>,
    /// For each literal: the rows it is in, and its place among `weights`.
    occurrences: Lists<(u32, u32)>,
}

impl Rows {
    pub fn of_sums(variables: usize, sums: Vec<&Sum>) -> Self {
        Self::default().finish(variables, sums)
    }

    fn of_all_constraints(model: &Model) -> Self {
        let mut rows = Self::default();
        let groups = model.wide_groups();
        for lits in model.clauses.iter().chain(groups.clone()) {
            rows.push(lits.iter().map(|&lit| (1, lit)), 1);
        }
        for lits in model.exclusions.iter().chain(groups) {
            rows.push(lits.iter().map(|&lit| (1, !lit)), lits.len() as i64 - 1);
        }
        for gate in model.gates.iter() {
            let (output, inputs, count) = (gate[0], gate[1..].iter(), gate.len() as i64 - 1);
            rows.push(inputs.clone().map(|&lit| (1, lit)).chain([(1, !output)]), 1);
            rows.push(inputs.map(|&lit| (1, !lit)).chain([(count, output)]), count);
        }
        rows.finish(model.variables, &model.sums)
    }

    fn push(&mut self, terms: impl Iterator<Item = (i64, Lit)> + Clone, bound: i64) {
        let start = self.weights.len();
        self.weights.extend(terms.clone().map(|term| term.0));
        self.lits.push(terms.map(|term| term.1));
        let weights = &self.weights[start..];
        self.slacks.push(weights.iter().sum::<i64>() - bound);
        self.heaviest
            .push(weights.iter().copied().max().unwrap_or(0));
    }

    fn finish<'a>(mut self, variables: usize, sums: impl IntoIterator<Item = &'a Sum>) -> Self {
        for sum in sums {
            self.push(sum.terms.iter().copied(), sum.bound);
        }
        let lits = &self.lits;
        let pairs = (0..lits.len()).flat_map(|row| {
            lits.span(row)
                .map(move |at| (lits.items()[at].index(), (row as u32, at as u32)))
        });
        self.occurrences = Lists::collect(2 * variables, pairs);
        self
    }

    pub fn len(&self) -> usize {
        self.slacks.len()
    }

    /// Accounts for `lit` having become true, and notes the rows that now force something.
    pub fn apply(&mut self, lit: Lit, tight: &mut Vec<usize>) {
        for &(row, at) in &self.occurrences[(!lit).index()] {
            let row = row as usize;
            self.slacks[row] -= self.weights[at as usize];
            if self.slacks[row] < self.heaviest[row] {
                tight.push(row);
            }
        }
    }

    pub fn revert(&mut self, lit: Lit) {
        for &(row, at) in &self.occurrences[(!lit).index()] {
            self.slacks[row as usize] += self.weights[at as usize];
        }
    }

    pub fn is_violated(&self, row: usize) -> bool {
        self.slacks[row] < 0
    }

    pub fn lits(&self, row: usize) -> &[Lit] {
        &self.lits[row]
    }

    /// The literals that the row cannot afford to lose, those already lost included.
    pub fn needed(&self, row: usize) -> impl Iterator<Item = Lit> {
        let terms = self.lits[row]
            .iter()
            .zip(&self.weights[self.lits.span(row)]);
        terms
            .filter(move |&(_, &weight)| weight > self.slacks[row])
            .map(|(&lit, _)| lit)
    }
}

/// A partial assignment, closed under unit propagation, that can be extended and undone.
pub struct Propagator {
    rows: Rows,
    /// By literal.
    holds: Vec<bool>,
    trail: Vec<Lit>,
    /// How much of the trail `rows` accounts for.
    applied: usize,
    tight: Vec<usize>,
}

impl Propagator {
    /// What the constraints force by themselves, or `None` if they conflict.
    pub fn new(model: &Model) -> Option<Self> {
        let rows = Rows::of_all_constraints(model);
        let tight = (0..rows.len())
            .filter(|&row| rows.slacks[row] < rows.heaviest[row])
            .collect();
        let holds = vec![false; 2 * model.variables];
        let mut propagator = Self {
            rows,
            holds,
            trail: Vec::new(),
            applied: 0,
            tight,
        };
        propagator.assume(Lit::TRUE).then_some(propagator)
    }

    pub fn holds(&self, lit: Lit) -> bool {
        self.holds[lit.index()]
    }

    pub fn is_open(&self, lit: Lit) -> bool {
        !self.holds(lit) && !self.holds(!lit)
    }

    /// The assignment so far, with open variables false.
    pub fn solution(&self) -> Solution {
        Solution(self.holds.iter().step_by(2).copied().collect())
    }

    /// A point that [`Self::undo`] can return to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Makes `lit` true, with all that follows. After a conflict, which gives false, undo it.
    pub fn assume(&mut self, lit: Lit) -> bool {
        if !self.is_open(lit) {
            return self.holds(lit);
        }
        self.holds[lit.index()] = true;
        self.trail.push(lit);
        loop {
            while let Some(row) = self.tight.pop() {
                if self.rows.is_violated(row) {
                    self.tight.clear();
                    return false;
                }
                for lit in self.rows.needed(row) {
                    if !self.holds[lit.index()] && !self.holds[(!lit).index()] {
                        self.holds[lit.index()] = true;
                        self.trail.push(lit);
                    }
                }
            }
            let Some(&next) = self.trail.get(self.applied) else {
                return true;
            };
            self.applied += 1;
            self.rows.apply(next, &mut self.tight);
        }
    }

    pub fn undo(&mut self, mark: usize) {
        for &lit in &self.trail[mark..self.applied] {
            self.rows.revert(lit);
        }
        self.applied = mark;
        for lit in self.trail.drain(mark..) {
            self.holds[lit.index()] = false;
        }
    }
}
