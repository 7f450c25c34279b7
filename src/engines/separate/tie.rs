//! The ties that are cheap: keys and orders.

use crate::engines::cell_range::{reads_outer, reads_own_cell};
use crate::language::rules::{Comparison, Expr};

/// A comparison of something about the cell visited with something about the enclosing one.
pub struct PlainTie<'e> {
    pub own: &'e Expr,
    pub comparison: Comparison,
    pub limit: &'e Expr,
}

#[derive(Clone, Copy)]
pub struct RankOrder {
    is_below: bool,
    takes_equal: bool,
}

impl<'e> PlainTie<'e> {
    pub fn of(condition: &'e Expr) -> Option<Self> {
        Self::between(condition, |own| !reads_outer(own), |limit| !reads_own_cell(limit))
    }

    /// Takes a test for each side.
    pub fn between(condition: &'e Expr, is_own: fn(&Expr) -> bool, is_limit: fn(&Expr) -> bool) -> Option<Self> {
        let Expr::Compare(comparison, both) = condition else { return None };
        let [left, right] = &**both;
        let as_written = Self { own: left, comparison: *comparison, limit: right };
        let mirrored = Self { own: right, comparison: comparison.mirrored(), limit: left };
        [as_written, mirrored].into_iter().find(|tie| is_own(tie.own) && is_limit(tie.limit))
    }

    pub fn is_key(&self) -> bool {
        self.comparison == Comparison::Equal
    }

    pub fn order(&self) -> Option<RankOrder> {
        let [is_below, takes_equal, is_above] = self.comparison.acceptance();
        (is_below != is_above).then_some(RankOrder { is_below, takes_equal })
    }
}

impl RankOrder {
    /// A number's rank. Those that pass the test come first.
    #[inline(always)]
    pub fn rank(self, number: i64) -> i64 {
        if self.is_below { number } else { !number }
    }

    /// Whether one rank passes the test, against that of the limit.
    #[inline(always)]
    pub fn passes(self, rank: i64, limit: i64) -> bool {
        rank < limit || self.takes_equal && rank == limit
    }
}
