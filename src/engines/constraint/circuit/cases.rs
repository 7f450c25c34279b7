//! A value with a few cases.

use std::cell::{OnceCell, RefCell};

use crate::algorithms::sat::Lit;
use crate::language::rules::Value;

/// Each value that something may have, with the literal that says it does. Exactly one of those holds.
pub struct ValueCases {
    /// Names this among the cases of one draft.
    pub id: usize,
    /// In rising order of value.
    pub options: Vec<(Value, Lit)>,
    /// By option, whether the value is that one or a later one.
    pub ladder: OnceCell<Vec<Lit>>,
    /// The sets of values, all required to differ, that this is in.
    pub distinct_sets: RefCell<Vec<usize>>,
}

impl ValueCases {
    /// Holds when the value is this one.
    pub fn is(&self, value: &Value) -> Lit {
        let index = self.options.binary_search_by(|option| option.0.cmp(value));
        index.map_or(Lit::FALSE, |index| self.options[index].1)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + Clone {
        self.options.iter().map(|option| &option.0)
    }

    /// Whether the two have been required to differ.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.id != other.id && self.distinct_sets.borrow().iter().any(|set| other.distinct_sets.borrow().contains(set))
    }
}

pub fn sort_by_value(options: &mut [(Value, Lit)]) {
    options.sort_by(|one, other| match (&one.0, &other.0) {
        (Value::Int(one), Value::Int(other)) => one.cmp(other),
        (one, other) => one.cmp(other),
    });
}
