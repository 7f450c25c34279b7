//! A number as a weighted sum.

use std::rc::Rc;

use super::cases::ValueCases;
use super::limits::{TOO_LARGE, bounded};
use crate::algorithms::sat::{Lit, MAX_MODEL_SIZE, Model};
use crate::engines::Attempt;

/// A constant, the weights of the true literals and multiples of some numbers, unless `infinite` holds.
#[derive(Clone)]
pub struct Total {
    pub constant: i64,
    pub terms: Vec<(i64, Lit)>,
    /// Their values are all integers. They are kept whole for as long as possible, as that gives tighter clauses.
    pub numbers: Vec<(i64, Rc<ValueCases>)>,
    pub infinite: Lit,
}

impl Default for Total {
    fn default() -> Self {
        Self { constant: 0, terms: Vec::new(), numbers: Vec::new(), infinite: Lit::FALSE }
    }
}

impl Total {
    pub fn add(&mut self, weight: i64, lit: Lit) -> Attempt<()> {
        if lit == Lit::TRUE {
            self.constant = bounded(self.constant.checked_add(weight))?;
        } else if lit != Lit::FALSE && weight != 0 {
            self.terms.push((weight, lit));
        }
        if self.terms.len() > MAX_MODEL_SIZE { Err(TOO_LARGE.into()) } else { Ok(()) }
    }

    pub fn with_constant(&self) -> impl Iterator<Item = (i64, Lit)> {
        self.terms.iter().copied().chain([(self.constant, Lit::TRUE)])
    }

    /// Bounds on the constant and the terms.
    pub fn range(&self) -> Attempt<[i64; 2]> {
        let end = |pick: fn(i64, i64) -> i64| {
            self.terms.iter().try_fold(self.constant, |end, term| bounded(end.checked_add(pick(term.0, 0))))
        };
        Ok([end(i64::min)?, end(i64::max)?])
    }

    /// A new number, free to be anything from `least` to `most`.
    pub fn unknown([least, most]: [i64; 2], model: &mut Model) -> Self {
        let terms = binary(most - least, model);
        model.at_most(&terms, most - least);
        Self { constant: least, terms, ..Self::default() }
    }
}

/// New variables for the bits of a number up to `most`, each with its weight.
pub fn binary(most: i64, model: &mut Model) -> Vec<(i64, Lit)> {
    (0..i64::BITS - most.leading_zeros()).map(|bit| (1 << bit, model.variable())).collect()
}
