//! Bounds on how many literals hold, as clauses over a tree of unary counters.
//!
//! The counters' variables make for far better learnt clauses than a sum does. A lower and an upper bound on the same
//! literals share one tree, which counts the true ones or the false ones, whichever are fewer.

use rustc_hash::FxHashMap;

use super::literal::Lit;
use super::model::Sum;
use super::oracle::Oracle;

const LENGTHS: std::ops::Range<usize> = 7..2000;
/// A tree takes about this many clauses for each literal, twice over.
const MAX_HEIGHT: usize = 64;

/// From `least` to `most` of the literals hold.
pub struct Counter {
    lits: Vec<Lit>,
    least: usize,
    most: usize,
}

impl Counter {
    pub fn new(lits: Vec<Lit>, least: usize, most: usize) -> Self {
        Self { most: most.min(lits.len()), least, lits }.of_the_fewer()
    }

    /// Joins into counts the sums that suit a tree, and returns those with the other sums.
    pub fn gather<'a>(sums: impl Iterator<Item = &'a Sum>) -> (Vec<Self>, Vec<&'a Sum>) {
        let (mut counts, mut others) = (Vec::<(Self, Vec<&Sum>)>::new(), Vec::new());
        let mut index_of = FxHashMap::default();
        for sum in sums {
            if !sum.is_count() || !LENGTHS.contains(&sum.terms.len()) {
                others.push(sum);
                continue;
            }
            let (is_upper, size) = (!sum.terms[0].1.is_positive(), sum.terms.len());
            let lits: Vec<Lit> = sum.lits().map(|lit| if is_upper { !lit } else { lit }).collect();
            let index = *index_of.entry(lits.clone()).or_insert(counts.len());
            counts.extend((index == counts.len()).then(|| (Self { lits, least: 0, most: size }, Vec::new())));
            let (count, sources) = &mut counts[index];
            match is_upper {
                true => count.most = count.most.min(size - sum.bound as usize),
                false => count.least = count.least.max(sum.bound as usize),
            }
            sources.push(sum);
        }
        let mut suited = Vec::new();
        for (count, sources) in counts {
            let count = count.of_the_fewer();
            if count.height() <= MAX_HEIGHT { suited.push(count) } else { others.extend(sources) }
        }
        (suited, others)
    }

    /// The greatest count that has to be told from the one below it.
    fn height(&self) -> usize {
        if self.most < self.lits.len() { self.least.max(self.most + 1) } else { self.least }
    }

    fn of_the_fewer(self) -> Self {
        let size = self.lits.len();
        let negated = Self {
            lits: self.lits.iter().map(|&lit| !lit).collect(),
            least: size - self.most,
            most: size - self.least,
        };
        if negated.height() < self.height() { negated } else { self }
    }

    pub fn require(&self, oracle: &mut Oracle) {
        let reached = self.counted(&self.lits, oracle);
        oracle.clause([reached[self.least]]);
        oracle.clause([reached.get(self.most + 1).map_or(Lit::TRUE, |&lit| !lit)]);
    }

    /// By count from 0, a literal that says that so many of some literals hold.
    fn counted(&self, lits: &[Lit], oracle: &mut Oracle) -> Vec<Lit> {
        if let [only] = *lits {
            return vec![Lit::TRUE, only];
        }
        let (left, right) = lits.split_at(lits.len() / 2);
        let (left, right) = (self.counted(left, oracle), self.counted(right, oracle));
        // The counts that the bounds decide need no variable.
        let least = self.least.saturating_sub(self.lits.len() - lits.len());
        let reached: Vec<Lit> = (0..=lits.len().min(self.height()))
            .map(|count| if count <= least || count > self.most { (count <= least).into() } else { oracle.variable() })
            .collect();
        let at = |counts: &[Lit], count: usize| counts.get(count).copied().unwrap_or(Lit::FALSE);
        for one in 0..left.len() {
            for other in 0..right.len().min(reached.len() - one) {
                if self.most < self.lits.len() {
                    oracle.clause([!left[one], !right[other], reached[one + other]]);
                }
                if self.least > 0 && one + other + 1 < reached.len() {
                    oracle.clause([at(&left, one + 1), at(&right, other + 1), !reached[one + other + 1]]);
                }
            }
        }
        reached
    }
}
