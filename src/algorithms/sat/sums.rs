//! Weighted sums under a growing assignment.
//!
//! A sum's slack is the weight it can still lose, so a literal heavier than the slack is forced.

use super::literal::Lit;
use super::model::Sum;
use crate::base::lists::Lists;

#[derive(Default)]
pub struct Sums {
    /// Heaviest first.
    terms: Lists<(i64, Lit)>,
    slacks: Vec<i64>,
    /// For each literal: the sums that lose weight when it holds, and how much.
    losses: Lists<(u32, i64)>,
}

impl Sums {
    pub fn new<'a>(variables: usize, sums: impl IntoIterator<Item = &'a Sum>) -> Self {
        let (mut terms, mut slacks) = (Lists::default(), Vec::new());
        for (index, sum) in sums.into_iter().enumerate() {
            terms.push(sum.terms.iter().copied());
            heaviest_first(&mut terms[index]);
            slacks.push(sum.terms.iter().map(|term| term.0).sum::<i64>() - sum.bound);
        }
        let pairs = terms.iter().zip(0..).flat_map(|(terms, sum): (&[(i64, Lit)], u32)| {
            terms.iter().map(move |&(weight, lit)| ((!lit).index(), (sum, weight)))
        });
        let losses = Lists::collect(2 * variables, pairs);
        Self { terms, slacks, losses }
    }

    pub fn len(&self) -> usize {
        self.slacks.len()
    }

    /// Accounts for `lit` having become true, and notes the sums that now force something.
    #[inline]
    pub fn apply(&mut self, lit: Lit, tight: &mut Vec<usize>) {
        for &(sum, weight) in &self.losses[lit.index()] {
            let sum = sum as usize;
            self.slacks[sum] -= weight;
            if self.slacks[sum] < self.terms[sum][0].0 {
                tight.push(sum);
            }
        }
    }

    #[inline]
    pub fn revert(&mut self, lit: Lit) {
        for &(sum, weight) in &self.losses[lit.index()] {
            self.slacks[sum as usize] += weight;
        }
    }

    pub fn is_violated(&self, sum: usize) -> bool {
        self.slacks[sum] < 0
    }

    pub fn lits(&self, sum: usize) -> impl Iterator<Item = Lit> {
        self.terms[sum].iter().map(|term| term.1)
    }

    /// The literals that the sum cannot afford to lose, those already lost included.
    pub fn needed(&self, sum: usize) -> impl Iterator<Item = Lit> {
        let heavy = self.terms[sum].iter().take_while(move |term| term.0 > self.slacks[sum]);
        heavy.map(|term| term.1)
    }
}

pub fn heaviest_first(terms: &mut [(i64, Lit)]) {
    if !terms.is_sorted_by_key(|term| -term.0) {
        terms.sort_by_cached_key(|term| !(term.0 as u64));
    }
}
