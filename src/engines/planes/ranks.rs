//! A function over the members of a group that are less than the enclosing cell in some way, or greater.
//!
//! `count(same row: value < outer.value)` is one. Each group is sorted once, and keeps its total so far at each member.
//! A lane finds its place there by bisection.

use std::rc::Rc;

use super::Attempt;
use super::bounds::Bounds;
use super::graph::LaneTask;
use super::totals::{add, identity, result};
use crate::engines::cell_range::{reads_outer, reads_own_cell};
use crate::language::rules::{Aggregate, Comparison, Expr, Fold, Type};
use crate::meaning::Scene;

/// `own < limit`, or another comparison of order, where only the limit reads the enclosing cell.
pub struct RankTest<'e> {
    pub own: &'e Expr,
    pub limit: &'e Expr,
    pub order: RankOrder,
}

#[derive(Clone, Copy)]
pub struct RankOrder {
    is_below: bool,
    takes_equal: bool,
}

/// Its arguments are a group's slot and the limit.
pub struct RankedMembers {
    order: RankOrder,
    /// By slot, where its members start, and lastly where they all end.
    starts: Vec<usize>,
    /// By member, its rank, and the function's value over the members up to it.
    ranks: Vec<i64>,
    values: Vec<i64>,
    over_none: i64,
    pub bounds: Bounds,
}

impl<'e> RankTest<'e> {
    /// `mixed` is what A says of both cells together.
    pub fn of(scene: &Scene, aggregate: &Aggregate, mixed: &[&'e Expr]) -> Option<Self> {
        let [Expr::Compare(comparison, both)] = mixed else { return None };
        let (is_less, takes_equal) = match comparison {
            Comparison::Less => (true, false),
            Comparison::AtMost => (true, true),
            Comparison::Greater => (false, false),
            Comparison::AtLeast => (false, true),
            Comparison::Equal | Comparison::Unequal => return None,
        };
        let is_left = reads_own_cell(&both[0]);
        let (own, limit) = (&both[usize::from(!is_left)], &both[usize::from(is_left)]);
        let is_apt = !reads_outer(own)
            && !reads_own_cell(limit)
            && scene.problem.puzzle.sort_of(own) == Type::Number
            && aggregate.each.is_none()
            && aggregate.fold != Fold::Distinct
            && !reads_outer(&aggregate.body);
        is_apt.then_some(Self { own, limit, order: RankOrder { is_below: is_less == is_left, takes_equal } })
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

impl RankedMembers {
    /// Takes each member as its slot, its rank and its operand.
    pub fn new(test: &RankTest, fold: Fold, mut members: Vec<(usize, i64, i64)>, slots: usize) -> Attempt<Self> {
        members.iter_mut().for_each(|member| member.1 = test.order.rank(member.1));
        members.sort_unstable();
        let (over_none, mut values) = (result(fold, identity(fold)), Vec::with_capacity(members.len()));
        for group in members.chunk_by(|one, other| one.0 == other.0) {
            let mut total = identity(fold);
            for &(_, _, operand) in group {
                total = add(fold, total, operand)?;
                values.push(result(fold, total));
            }
        }
        Ok(Self {
            order: test.order,
            starts: (0..=slots).map(|slot| members.partition_point(|member| member.0 < slot)).collect(),
            ranks: members.iter().map(|member| member.1).collect(),
            bounds: Bounds::of(values.iter().copied().chain([over_none])),
            values,
            over_none,
        })
    }
}

impl LaneTask for Rc<RankedMembers> {
    fn run(&self, _: &Scene, arguments: &[Vec<i64>], _: usize) -> Attempt<Vec<i64>> {
        let value = |(&slot, &limit): (&i64, &i64)| {
            let (group, limit) = (self.starts[slot as usize]..self.starts[slot as usize + 1], self.order.rank(limit));
            let passing = self.ranks[group.clone()].partition_point(|&rank| self.order.passes(rank, limit));
            self.values[group][..passing].last().copied().unwrap_or(self.over_none)
        };
        Ok(arguments[0].iter().zip(&arguments[1]).map(value).collect())
    }
}
