//! Operations on lanes, as a graph in which each value is made once.
//!
//! The graph folds constants, and drops whatever the bounds of the operands already decide. So the
//! compiler can write an expression out for each neighbour and leave the tidying to this.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Attempt;
use super::bounds::{Bounds, INFINITE, checked};
use super::lanes::Width;
use super::source::Source;
use crate::algorithms::kernels::regions::Property;
use crate::language::rules::Arithmetic;
use crate::meaning::Scene;

pub type NodeId = usize;

/// Work that is too dear to do for every lane, or that may fail.
pub trait Task {
    /// Gives a result for each lane. The arguments hold only the lanes that are needed.
    fn run(&self, scene: &Scene, arguments: &[Vec<i64>], lanes: usize) -> Attempt<Vec<i64>>;
}

/// No operation can fail, apart from a task. A condition is 0 or 1. Sources and tasks are named by index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(i64),
    /// The row and the column of each cell, where a batch is a stretch of one row.
    Row,
    Col,
    /// A source, so far down and right from each cell of such a batch.
    Load(usize, [i64; 2]),
    /// A vector that the caller gives. An inner program's inputs have a greater depth.
    Input {
        depth: usize,
        index: usize,
    },
    /// A source at the operand's indices.
    Gather(usize),
    /// The index of the place at a row and a column, or one past every place.
    Index,
    /// The operands are finite, and their bounds show that it cannot fail.
    Arithmetic(Arithmetic),
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    And,
    Or,
    /// The second operand where the first holds, and otherwise the third.
    Select,
    /// The second operand where the first holds, and otherwise 0.
    Keep,
    /// The item of a small table, whose numbers are signed, at the operand's index.
    Shuffle([u8; 32]),
    /// The operand in lanes of another width. Only a program has these.
    Convert {
        may_be_infinite: bool,
    },
    /// The first operand says which lanes are needed. The others come to 0.
    Task(usize),
}

pub struct Node {
    pub op: Op,
    pub operands: Vec<NodeId>,
    pub bounds: Bounds,
    /// That of the deepest input that it depends on.
    pub depth: usize,
}

#[derive(Default)]
pub struct Graph {
    /// Each comes after its operands.
    pub nodes: Vec<Node>,
    pub sources: Vec<Source>,
    pub tasks: Vec<Rc<dyn Task>>,
    known: FxHashMap<(Op, Vec<NodeId>), NodeId>,
    known_sources: FxHashMap<Source, usize>,
}

impl Graph {
    pub fn node(&mut self, op: Op, operands: &[NodeId], bounds: Bounds) -> NodeId {
        if bounds.low == bounds.top() && !matches!(op, Op::Constant(_)) {
            return self.constant(bounds.low);
        }
        let own_depth = if let Op::Input { depth, .. } = op { depth } else { 0 };
        let depth = operands.iter().map(|&operand| self.nodes[operand].depth).fold(own_depth, usize::max);
        *self.known.entry((op, operands.to_vec())).or_insert_with(|| {
            self.nodes.push(Node { op, operands: operands.to_vec(), bounds, depth });
            self.nodes.len() - 1
        })
    }

    /// The index by which operations name a source.
    pub fn source(&mut self, source: Source) -> usize {
        *self.known_sources.entry(source).or_insert_with_key(|source| {
            self.sources.push(source.clone());
            self.sources.len() - 1
        })
    }

    pub fn bounds(&self, id: NodeId) -> Bounds {
        self.nodes[id].bounds
    }

    pub fn constant(&mut self, value: i64) -> NodeId {
        self.node(Op::Constant(value), &[], Bounds::of([value]))
    }

    pub fn as_constant(&self, id: NodeId) -> Option<i64> {
        if let Op::Constant(value) = self.nodes[id].op { Some(value) } else { None }
    }

    /// The least value, infinite or not.
    fn bottom(&self, id: NodeId) -> i64 {
        self.as_constant(id).unwrap_or(self.bounds(id).low)
    }

    /// By how much one number exceeds another, if they differ only by constants that were added, as `row + 2` and `row` do.
    pub fn fixed_difference(&self, one: NodeId, other: NodeId) -> Option<i64> {
        let ((base, added), (other_base, other_added)) = (self.without_constants(one)?, self.without_constants(other)?);
        added.checked_sub(other_added).filter(|_| base == other_base)
    }

    /// What is left of a finite number, if anything, once the constants that were added to it are taken out. Then their sum.
    fn without_constants(&self, id: NodeId) -> Option<(Option<NodeId>, i64)> {
        let Node { op, operands, bounds, .. } = &self.nodes[id];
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

    pub fn not(&mut self, condition: NodeId) -> NodeId {
        match (&self.nodes[condition].op, &self.nodes[condition].operands[..]) {
            (Op::Equal, &[one, other]) => self.node(Op::Unequal, &[one, other], Bounds::CONDITION),
            (Op::Unequal, &[one, other]) => self.node(Op::Equal, &[one, other], Bounds::CONDITION),
            (Op::Less, &[one, other]) => self.node(Op::AtMost, &[other, one], Bounds::CONDITION),
            (Op::AtMost, &[one, other]) => self.node(Op::Less, &[other, one], Bounds::CONDITION),
            _ => self.equals(condition, 0),
        }
    }

    pub fn equal(&mut self, one: NodeId, other: NodeId) -> NodeId {
        if one == other {
            self.constant(1)
        } else if let Some(difference) = self.fixed_difference(one, other) {
            self.constant((difference == 0).into())
        } else if self.bounds(one).top() < self.bottom(other) || self.bounds(other).top() < self.bottom(one) {
            self.constant(0)
        } else {
            self.node(Op::Equal, &[one.min(other), one.max(other)], Bounds::CONDITION)
        }
    }

    pub fn equals(&mut self, id: NodeId, value: i64) -> NodeId {
        let value = self.constant(value);
        self.equal(id, value)
    }

    pub fn differs(&mut self, id: NodeId, value: i64) -> NodeId {
        let equal = self.equals(id, value);
        self.not(equal)
    }

    pub fn less(&mut self, one: NodeId, other: NodeId) -> NodeId {
        if self.bounds(one).top() < self.bottom(other) {
            self.constant(1)
        } else if let Some(difference) = self.fixed_difference(one, other) {
            self.constant((difference < 0).into())
        } else if one == other || self.bottom(one) >= self.bounds(other).top() {
            self.constant(0)
        } else {
            self.node(Op::Less, &[one, other], Bounds::CONDITION)
        }
    }

    pub fn at_most(&mut self, one: NodeId, other: NodeId) -> NodeId {
        let greater = self.less(other, one);
        self.not(greater)
    }

    pub fn and(&mut self, one: NodeId, other: NodeId) -> NodeId {
        self.join(Op::And, 0, one, other)
    }

    pub fn or(&mut self, one: NodeId, other: NodeId) -> NodeId {
        self.join(Op::Or, 1, one, other)
    }

    /// `decisive` is the value of an operand that settles the result.
    fn join(&mut self, op: Op, decisive: i64, one: NodeId, other: NodeId) -> NodeId {
        let holds = |whole: NodeId, part| {
            whole == part || self.nodes[whole].op == op && self.nodes[whole].operands.contains(&part)
        };
        match (self.as_constant(one), self.as_constant(other)) {
            (Some(value), _) => {
                if value == decisive {
                    one
                } else {
                    other
                }
            }
            (_, Some(value)) => {
                if value == decisive {
                    other
                } else {
                    one
                }
            }
            _ if holds(one, other) => one,
            _ if holds(other, one) => other,
            _ => self.node(op, &[one.min(other), one.max(other)], Bounds::CONDITION),
        }
    }

    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        let is_condition = |id| self.bottom(id) >= 0 && self.bounds(id).top() <= 1;
        match (self.as_constant(condition), self.as_constant(otherwise)) {
            (Some(0), _) => otherwise,
            (Some(_), _) => then,
            _ if then == otherwise => then,
            (_, Some(0)) if is_condition(then) => self.and(condition, then),
            (_, Some(0)) => self.node(Op::Keep, &[condition, then], self.bounds(then).union(self.bounds(otherwise))),
            _ => self.node(Op::Select, &[condition, then, otherwise], self.bounds(then).union(self.bounds(otherwise))),
        }
    }

    /// `then` where a condition holds, and a constant elsewhere.
    pub fn only_if(&mut self, condition: NodeId, then: NodeId, otherwise: i64) -> NodeId {
        let otherwise = self.constant(otherwise);
        self.select(condition, then, otherwise)
    }

    /// `op` is [`Op::Min`] or [`Op::Max`].
    pub fn extreme(&mut self, op: Op, one: NodeId, other: NodeId) -> NodeId {
        let (first, second) = (self.bounds(one), self.bounds(other));
        let is_min = op == Op::Min;
        if first.top() <= self.bottom(other) || second.top() <= self.bottom(one) {
            return if (first.top() <= self.bottom(other)) == is_min { one } else { other };
        }
        let both = first.union(second);
        let bounds = match is_min {
            true => Bounds {
                high: both.high.min(first.top()).min(second.top()),
                may_be_infinite: first.may_be_infinite && second.may_be_infinite,
                ..both
            },
            false => Bounds { low: first.low.max(second.low), ..both },
        };
        self.node(op, &[one.min(other), one.max(other)], bounds)
    }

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
        let Node { op, operands, bounds, .. } = &self.nodes[product];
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

    /// An item of a source that is not by place.
    pub fn gather(&mut self, source: Source, index: NodeId, bounds: Bounds) -> NodeId {
        // A region's size is the same along a run, so spreading it out beats looking it up for each cell.
        if let (Source::Sizes(regions), Op::Load(labels, offset)) = (&source, self.nodes[index].op)
            && self.sources[labels] == Source::Regions(regions.clone(), Property::Label)
        {
            let sizes = self.source(Source::Regions(regions.clone(), Property::Size));
            return self.node(Op::Load(sizes, offset), &[], bounds);
        }
        let source = self.source(source);
        self.node(Op::Gather(source), &[index], bounds)
    }

    pub fn task(&mut self, task: impl Task + 'static, needed: NodeId, arguments: &[NodeId], bounds: Bounds) -> NodeId {
        self.tasks.push(Rc::new(task));
        self.node(Op::Task(self.tasks.len() - 1), &[&[needed], arguments].concat(), bounds.union(Bounds::finite(0, 0)))
    }
}

/// Arithmetic that may overflow or divide by zero.
struct Checked(Arithmetic);

impl Task for Checked {
    fn run(&self, _: &Scene, both: &[Vec<i64>], _: usize) -> Attempt<Vec<i64>> {
        both[0]
            .iter()
            .zip(&both[1])
            .map(|(&left, &right)| checked(left, self.0, right).ok_or(super::NO_LANE.into()))
            .collect()
    }
}
