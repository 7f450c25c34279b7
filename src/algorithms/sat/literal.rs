//! Literals, and assignments that give each a value.

use std::ops::Not;

/// A Boolean variable or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    /// Variable 0 of every model is true.
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub(super) fn positive(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    pub(super) fn from_index(index: u32) -> Self {
        Self(index)
    }

    pub fn variable(self) -> usize {
        self.index() / 2
    }

    /// The literal's place in a table with two entries for each variable.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// The literal of another variable with this one's sign.
    pub(super) fn renamed(self, variable: usize) -> Self {
        Self(Self::positive(variable).0 | self.0 & 1)
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Lit {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

/// A decision: exactly one of its options holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub(super) first_variable: u32,
    pub(super) size: u32,
}

impl Group {
    /// The literal that holds when this option is taken.
    pub fn option(self, option: usize) -> Lit {
        debug_assert!(option < self.size as usize);
        let first = self.first_variable as usize;
        match (self.size, option) {
            (1, _) => Lit::TRUE,
            (2, 0) => !Lit::positive(first),
            (2, _) => Lit::positive(first),
            _ => Lit::positive(first + option),
        }
    }

    pub fn options(self) -> impl ExactSizeIterator<Item = Lit> + Clone {
        (0..self.size as usize).map(move |option| self.option(option))
    }
}

/// A value for every variable of a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution(pub(super) Vec<bool>);

impl Solution {
    /// Every variable false, but for the constant.
    pub(super) fn blank(variables: usize) -> Self {
        let mut solution = Self(vec![false; variables]);
        solution.set(Lit::TRUE);
        solution
    }

    pub fn holds(&self, lit: Lit) -> bool {
        self.0[lit.variable()] == lit.is_positive()
    }

    /// The option taken in a group.
    pub fn choice(&self, group: Group) -> usize {
        let taken = group.options().position(|option| self.holds(option));
        taken.expect("a solution takes an option in every group")
    }

    pub(super) fn any(&self, lits: &[Lit]) -> bool {
        lits.iter().any(|&lit| self.holds(lit))
    }

    pub(super) fn set(&mut self, lit: Lit) {
        self.0[lit.variable()] = lit.is_positive();
    }
}
