//! Many folds at once, each in a slot of its own.

use rustc_hash::FxHashSet;

use super::bounds::{Bounds, INFINITE, checked};
use super::compile::Compiler;
use super::graph::{NodeId, OpGraph};
use super::lanes::{Lane, for_width};
use super::machine::Machine;
use super::scope::Scope;
use super::{Attempt, NO_LANE};
use crate::language::rules::{Aggregate, Arithmetic, Expr, Fold};

/// What a function needs to know of a place that it visits. As outputs of a program, they come first, in this order.
pub struct VisitFacts {
    /// Whether the place meets A.
    pub is_member: NodeId,
    /// Its value for `each`.
    pub key: NodeId,
    /// Whether it has the operand, where the function passes over those that do not.
    pub has_operand: NodeId,
    pub operand: NodeId,
}

impl VisitFacts {
    pub const OUTPUTS: usize = 4;

    /// The facts where a place is visited only if a condition holds.
    pub fn only_if(self, condition: NodeId, graph: &mut OpGraph) -> Self {
        let [is_member, has_operand] = [self.is_member, self.has_operand].map(|fact| graph.and(condition, fact));
        Self { is_member, has_operand, ..self }
    }

    pub fn outputs(&self) -> [NodeId; Self::OUTPUTS] {
        [self.is_member, self.key, self.has_operand, self.operand]
    }
}

impl Compiler<'_> {
    /// `among` stands for the function's own, of which the caller may have settled a part.
    /// The facts mean nothing in a lane that is not `needed`.
    pub fn visit(&mut self, aggregate: &Aggregate, among: &Expr, scope: &Scope, needed: NodeId) -> Attempt<VisitFacts> {
        let (is_member, key) = self.member(among, aggregate.each.as_ref(), scope, needed)?;
        let is_had = if aggregate.fold.row().skips_missing { aggregate.body.is_had() } else { Expr::TRUE };
        let has_operand = self.both(is_member, &is_had, scope, needed)?;
        let needed = self.graph.and(needed, has_operand);
        Ok(VisitFacts { is_member, key, has_operand, operand: self.value(&aggregate.body, scope, needed)? })
    }

    /// Whether a lane that is `needed` meets `among` and has the key, and the key.
    pub fn member(
        &mut self,
        among: &Expr,
        key: Option<&Expr>,
        scope: &Scope,
        needed: NodeId,
    ) -> Attempt<(NodeId, NodeId)> {
        let (is_among, key) = (self.value(among, scope, needed)?, key.unwrap_or(&Expr::ZERO));
        let is_member = self.both(is_among, &key.is_had(), scope, needed)?;
        let needed = self.graph.and(needed, is_member);
        Ok((is_member, self.value(key, scope, needed)?))
    }

    /// Whether two conditions hold. The second is evaluated only where the first does.
    fn both(&mut self, first: NodeId, second: &Expr, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let needed = self.graph.and(needed, first);
        let second = self.value(second, scope, needed)?;
        Ok(self.graph.and(first, second))
    }
}

/// The total that a fold starts from.
pub fn identity(fold: Fold) -> i64 {
    match fold {
        Fold::Count | Fold::Sum | Fold::List | Fold::Runs => 0,
        Fold::All | Fold::No | Fold::Distinct | Fold::Product => 1,
        Fold::Min => INFINITE,
        Fold::Max => i64::MIN,
    }
}

/// A total, after one more operand.
#[inline(always)]
pub fn add(fold: Fold, total: i64, operand: i64) -> Attempt<i64> {
    let added = match fold {
        Fold::Count => Some(total + operand),
        Fold::All => Some(total & operand),
        Fold::No => Some(total & (1 - operand)),
        Fold::Sum => checked(total, Arithmetic::Add, operand),
        Fold::Product => checked(total, Arithmetic::Multiply, operand),
        Fold::Min => Some(total.min(operand)),
        Fold::Max => Some(total.max(operand)).filter(|_| operand != i64::MIN),
        Fold::Distinct | Fold::List | Fold::Runs => None,
    };
    added.ok_or_else(|| NO_LANE.into())
}

/// The function's value, from its total.
pub fn result(fold: Fold, total: i64) -> i64 {
    if fold == Fold::Max && total == i64::MIN { 0 } else { total }
}

/// The bounds of a function's value over at most so many places.
pub fn result_bounds(fold: Fold, operand: Bounds, places: usize) -> Bounds {
    let counts = Bounds::finite(0, places as i64);
    match fold {
        Fold::All | Fold::No | Fold::Distinct => Bounds::CONDITION,
        Fold::Count => counts,
        Fold::Sum => operand
            .apply(Arithmetic::Multiply, counts)
            .map_or(Bounds::UNKNOWN, |sum| Bounds { may_be_infinite: operand.may_be_infinite, ..sum }),
        Fold::Min => Bounds { may_be_infinite: true, ..operand },
        Fold::Max => operand.union(Bounds::finite(0, 0)),
        Fold::Product | Fold::List | Fold::Runs => Bounds::UNKNOWN,
    }
}

pub struct Totals {
    fold: Fold,
    totals: Vec<i64>,
    /// With `each`, the pairs of a slot and a key that have been met.
    keys: Option<FxHashSet<(u32, i64)>>,
    /// For `distinct`, likewise the operands.
    operands: FxHashSet<(u32, i64)>,
}

impl Totals {
    pub fn new(fold: Fold, has_each: bool, slots: usize) -> Self {
        Self {
            fold,
            totals: vec![identity(fold); slots],
            keys: has_each.then(FxHashSet::default),
            operands: FxHashSet::default(),
        }
    }

    /// Adds the places of a batch, whose program's outputs are a [`VisitFacts`]. A slot past the last is made.
    pub fn add_batch(&mut self, machine: &Machine, mut slot_of: impl FnMut(usize) -> usize) -> Attempt<()> {
        let [is_member, key, has_operand, operand] = [0, 1, 2, 3].map(|index| machine.output(index));
        if self.keys.is_none() && self.fold != Fold::Distinct {
            let (fold, totals) = (self.fold, &mut self.totals);
            return for_width!(operand.width, T => {
                let operands = operand.items::<T>();
                has_operand.each_true(#[inline(always)] |lane| {
                    let slot = slot_of(lane);
                    if slot >= totals.len() {
                        totals.resize(slot + 1, identity(fold));
                    }
                    totals[slot] = add(fold, totals[slot], operands[lane].widen())?;
                    Ok(())
                })
            });
        }
        is_member.each_true(|lane| {
            let slot = slot_of(lane);
            if slot >= self.totals.len() {
                self.totals.resize(slot + 1, identity(self.fold));
            }
            let is_first = self.keys.as_mut().is_none_or(|keys| keys.insert((slot as u32, key.get(lane))));
            if is_first && has_operand.get(lane) == 1 {
                self.totals[slot] = match self.fold {
                    Fold::Distinct => {
                        self.totals[slot] & i64::from(self.operands.insert((slot as u32, operand.get(lane))))
                    }
                    fold => add(fold, self.totals[slot], operand.get(lane))?,
                };
            }
            Ok(())
        })
    }

    pub fn results(mut self) -> Vec<i64> {
        self.totals.iter_mut().for_each(|total| *total = result(self.fold, *total));
        self.totals
    }
}
