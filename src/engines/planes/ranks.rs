//! A function over the members of a group that are less than the enclosing cell in some way, or greater.
//!
//! `count(same row: value < outer.value)` is one. Each group is sorted once, and keeps its total so far at each rank.
//! A lane finds its place there by bisection.

use std::rc::Rc;

use super::Attempt;
use super::bounds::Bounds;
use super::graph::LaneTask;
use super::totals::{add, identity, result};
use crate::base::lists::Lists;
use crate::engines::cell_range::reads_outer;
use crate::engines::separate::{PlainTie, RankOrder};
use crate::language::rules::{Aggregate, Expr, Fold, Type};
use crate::meaning::Scene;

/// `own < limit`, or another comparison of order, where only the limit reads the enclosing cell.
pub struct RankTest<'e> {
    pub own: &'e Expr,
    pub limit: &'e Expr,
    pub order: RankOrder,
}

/// A member's slot, its rank and its operand.
type RankedMember = (usize, i64, i64);

/// Its arguments are a group's slot and the limit.
pub struct RankedMembers {
    order: RankOrder,
    /// By slot, where its ranks start, and lastly where they all end.
    starts: Vec<usize>,
    /// Each rank that a group has, and the function's value over the members up to it.
    ranks: Vec<i64>,
    values: Vec<i64>,
    over_none: i64,
    pub bounds: Bounds,
}

impl<'e> RankTest<'e> {
    /// `mixed` is what A says of both cells together.
    pub fn of(scene: &Scene, aggregate: &Aggregate, mixed: &[&'e Expr]) -> Option<Self> {
        let [only] = mixed else { return None };
        let tie @ PlainTie { own, limit, .. } = PlainTie::of(only)?;
        let is_apt = scene.problem.puzzle.sort_of(own) == Type::Number
            && aggregate.each.is_none()
            && aggregate.fold != Fold::Distinct
            && !reads_outer(&aggregate.body);
        is_apt.then_some(Self { own, limit, order: tie.order()? })
    }
}

impl RankedMembers {
    pub fn new(test: &RankTest, fold: Fold, mut members: Vec<RankedMember>, slots: usize) -> Attempt<Self> {
        members.iter_mut().for_each(|member| member.1 = test.order.rank(member.1));
        let (mut starts, mut ranks, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for group in sorted(members, slots).chunk_by(|one, other| one.0 == other.0) {
            starts.resize(group[0].0 + 1, ranks.len());
            let mut total = identity(fold);
            for equals in group.chunk_by(|one, other| one.1 == other.1) {
                total = equals.iter().try_fold(total, |total, member| add(fold, total, member.2))?;
                ranks.push(equals[0].1);
                values.push(result(fold, total));
            }
        }
        starts.resize(slots + 1, ranks.len());
        let over_none = result(fold, identity(fold));
        let bounds = Bounds::of(values.iter().copied().chain([over_none]));
        Ok(Self { order: test.order, starts, ranks, values, over_none, bounds })
    }
}

/// By slot and then by rank. Where there are few pairs of those, counting them is several times as fast.
fn sorted(mut members: Vec<RankedMember>, slots: usize) -> Vec<RankedMember> {
    let ranks = Bounds::of(members.iter().map(|member| member.1));
    let width = ranks.size().map_or(usize::MAX, |size| size.try_into().unwrap_or(usize::MAX));
    if width.saturating_mul(slots) > 4 * members.len() {
        members.sort_unstable();
        return members;
    }
    let pairs = members.iter().map(|&member| (member.0 * width + (member.1 - ranks.low) as usize, member));
    Lists::collect(width * slots, pairs).into_items()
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
