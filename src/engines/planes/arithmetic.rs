//! Arithmetic in a graph. The bounds of the operands decide whether it can fail, and then it becomes a task.

use super::Attempt;
use super::bounds::{Bounds, INFINITE, checked};
use super::graph::{LaneTask, NodeId, Op, OpGraph, OpNode};
use super::lanes::Width;
use crate::language::rules::Arithmetic;
use crate::meaning::Scene;

impl OpGraph {
    /// An operator of the language. It fails only in the lanes that are `needed`.
    pub fn arithmetic(&mut self, left: NodeId, operator: Arithmetic, right: NodeId, needed: NodeId) -> NodeId {
        let (first, second) = (self.bounds(left), self.bounds(right));
        let Some(bounds) = first.apply(operator, second) else {
            return self.task(Checked(operator), needed, &[left, right], Bounds::UNKNOWN);
        };
        if first.may_be_infinite || second.may_be_infinite {
            let [(is_left_finite, left), (is_right_finite, right)] = [left, right].map(|side| self.finite_part(side));
            let (is_finite, result) =
                (self.and(is_left_finite, is_right_finite), self.arithmetic(left, operator, right, needed));
            return self.only_if(is_finite, result, INFINITE);
        }
        match (self.as_constant(left), operator, self.as_constant(right)) {
            (Some(left), _, Some(right)) => self.constant(checked(left, operator, right).expect("the bounds allow it")),
            (_, Arithmetic::Add | Arithmetic::Subtract, Some(0))
            | (_, Arithmetic::Multiply | Arithmetic::Divide, Some(1)) => left,
            (Some(0), Arithmetic::Add, _) | (Some(1), Arithmetic::Multiply, _) => right,
            (_, Arithmetic::Subtract, _) if let Some(difference) = self.fixed_difference(left, right) => {
                self.constant(difference)
            }
            (_, Arithmetic::Multiply, _) if let Some([kept, moved]) = self.regrouped(left, right) => {
                let right = self.arithmetic(moved, operator, right, needed);
                self.node(Op::Arithmetic(operator), &[kept, right], bounds)
            }
            _ => self.node(Op::Arithmetic(operator), &[left, right], bounds),
        }
    }

    /// The factors of a product that needs 64 bits, if the second and another factor together do not. Multiplying
    /// lanes of 64 bits is slow.
    fn regrouped(&self, product: NodeId, other: NodeId) -> Option<[NodeId; 2]> {
        let OpNode { op, operands, bounds, .. } = &self.nodes[product];
        let is_wide_product = *op == Op::Arithmetic(Arithmetic::Multiply) && bounds.width() == Width::Long;
        let together = self
            .bounds(*operands.get(1).filter(|_| is_wide_product)?)
            .apply(Arithmetic::Multiply, self.bounds(other))?;
        (together.width() < Width::Long).then_some([operands[0], operands[1]])
    }

    /// An operator on numbers that the compiler made itself, and knows to be small.
    pub fn with_constant(&mut self, left: NodeId, operator: Arithmetic, right: i64) -> NodeId {
        let (right, always) = (self.constant(right), self.constant(1));
        self.arithmetic(left, operator, right, always)
    }

    pub fn plus(&mut self, left: NodeId, right: i64) -> NodeId {
        self.with_constant(left, Arithmetic::Add, right)
    }

    /// Where a number is finite, and the number with something finite in the other lanes.
    fn finite_part(&mut self, number: NodeId) -> (NodeId, NodeId) {
        let Bounds { low, high, .. } = self.bounds(number);
        (self.differs(number, INFINITE), self.clamp(number, Bounds::finite(low, high)))
    }

    /// The nearest value within finite bounds.
    pub fn clamp(&mut self, number: NodeId, bounds: Bounds) -> NodeId {
        let (low, high) = (self.constant(bounds.low), self.constant(bounds.high));
        let raised = self.extreme(Op::Max, number, low);
        self.extreme(Op::Min, raised, high)
    }

    /// By how much one number exceeds another, if they differ only by constants that were added, as `row + 2` and `row` do.
    pub fn fixed_difference(&self, one: NodeId, other: NodeId) -> Option<i64> {
        let ((base, added), (other_base, other_added)) = (self.without_constants(one)?, self.without_constants(other)?);
        added.checked_sub(other_added).filter(|_| base == other_base)
    }

    /// What is left of a finite number, if anything, once the constants that were added to it are taken out. Then their sum.
    fn without_constants(&self, id: NodeId) -> Option<(Option<NodeId>, i64)> {
        let OpNode { op, operands, bounds, .. } = &self.nodes[id];
        let constant = |index: usize| self.as_constant(operands[index]);
        let (rest, added) = match *op {
            _ if bounds.may_be_infinite => return None,
            Op::Constant(value) => return Some((None, value)),
            Op::Arithmetic(Arithmetic::Add) if let Some(added) = constant(0) => (operands[1], added),
            Op::Arithmetic(Arithmetic::Add) if let Some(added) = constant(1) => (operands[0], added),
            Op::Arithmetic(Arithmetic::Subtract) if let Some(taken) = constant(1) => {
                (operands[0], taken.checked_neg()?)
            }
            _ => return Some((Some(id), 0)),
        };
        let (base, earlier) = self.without_constants(rest)?;
        Some((base, earlier.checked_add(added)?))
    }
}

/// Arithmetic that may overflow or divide by zero.
struct Checked(Arithmetic);

impl LaneTask for Checked {
    fn run(&self, _: &Scene, both: &[Vec<i64>], _: usize) -> Attempt<Vec<i64>> {
        both[0]
            .iter()
            .zip(&both[1])
            .map(|(&left, &right)| checked(left, self.0, right).ok_or(super::NO_LANE.into()))
            .collect()
    }
}
