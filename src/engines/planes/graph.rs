//! Operations on lanes, as a graph in which each value is made once.
//!
//! The graph folds constants, and drops whatever the bounds of the operands already decide. So the
//! compiler can write an expression out for each neighbour and leave the tidying to this.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Attempt;
use super::bounds::Bounds;
use super::source::PlaneSource;
use crate::algorithms::kernels::regions::Property;
use crate::language::rules::Arithmetic;
use crate::meaning::Scene;

pub type NodeId = usize;

/// How far into an `and` or an `or` the graph looks for a part that is joined to it again.
const DEEPEST_PART: usize = 3;

/// Work that is too dear to do for every lane, or that may fail.
pub trait LaneTask {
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

pub struct OpNode {
    pub op: Op,
    pub operands: Vec<NodeId>,
    pub bounds: Bounds,
    /// That of the deepest input that it depends on.
    pub depth: usize,
}

#[derive(Default)]
pub struct OpGraph {
    /// Each comes after its operands.
    pub nodes: Vec<OpNode>,
    pub sources: Vec<PlaneSource>,
    pub tasks: Vec<Rc<dyn LaneTask>>,
    /// The nodes of the tasks that a program is yet to run. A task runs even if its value is folded away, as it may fail.
    pub due: Vec<NodeId>,
    known: FxHashMap<(Op, Vec<NodeId>), NodeId>,
    implications: FxHashSet<(NodeId, NodeId)>,
    known_sources: FxHashMap<PlaneSource, usize>,
}

impl OpGraph {
    pub fn node(&mut self, op: Op, operands: &[NodeId], bounds: Bounds) -> NodeId {
        if bounds.low == bounds.top() && !matches!(op, Op::Constant(_) | Op::Task(_)) {
            return self.constant(bounds.low);
        }
        let own_depth = if let Op::Input { depth, .. } = op { depth } else { 0 };
        let depth = operands.iter().map(|&operand| self.nodes[operand].depth).fold(own_depth, usize::max);
        *self.known.entry((op, operands.to_vec())).or_insert_with(|| {
            self.nodes.push(OpNode { op, operands: operands.to_vec(), bounds, depth });
            self.nodes.len() - 1
        })
    }

    /// The index by which operations name a source.
    pub fn source(&mut self, source: PlaneSource) -> usize {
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

    pub fn not(&mut self, condition: NodeId) -> NodeId {
        match (&self.nodes[condition].op, &self.nodes[condition].operands[..]) {
            (Op::Equal, &[one, other]) if self.is_negation(one, other) => other,
            (Op::Equal, &[one, other]) if self.is_negation(other, one) => one,
            (Op::Equal, &[one, other]) => self.node(Op::Unequal, &[one, other], Bounds::CONDITION),
            (Op::Unequal, &[one, other]) => self.node(Op::Equal, &[one, other], Bounds::CONDITION),
            (Op::Less, &[one, other]) => self.node(Op::AtMost, &[other, one], Bounds::CONDITION),
            (Op::AtMost, &[one, other]) => self.node(Op::Less, &[other, one], Bounds::CONDITION),
            _ => self.equals(condition, 0),
        }
    }

    /// Whether comparing these for equality is `not` the second.
    fn is_negation(&self, zero: NodeId, condition: NodeId) -> bool {
        self.as_constant(zero) == Some(0) && self.bounds(condition) == Bounds::CONDITION
    }

    pub fn equal(&mut self, one: NodeId, other: NodeId) -> NodeId {
        if one == other {
            self.constant(1)
        } else if let Some(difference) = self.fixed_difference(one, other) {
            self.constant((difference == 0).into())
        } else if let Some(border) = self.border(one, other) {
            self.not(border)
        } else if self.bounds(one).top() < self.bottom(other) || self.bounds(other).top() < self.bottom(one) {
            self.constant(0)
        } else {
            self.node(Op::Equal, &[one.min(other), one.max(other)], Bounds::CONDITION)
        }
    }

    /// Whether two neighbours lie in different regions, if that takes only a bit and not the regions' numbers.
    fn border(&mut self, one: NodeId, other: NodeId) -> Option<NodeId> {
        let (Op::Load(source, first), Op::Load(other_source, second)) = (self.nodes[one].op, self.nodes[other].op)
        else {
            return None;
        };
        let PlaneSource::Regions(regions, Property::Label) = &self.sources[source] else { return None };
        let (first, second) = (first.min(second), first.max(second));
        let border = match [second[0] - first[0], second[1] - first[1]] {
            _ if source != other_source || !regions.joins_all_neighbours => return None,
            [0, 1] => Property::RightBorder,
            [1, 0] => Property::LowerBorder,
            _ => return None,
        };
        let borders = self.source(PlaneSource::Regions(regions.clone(), border));
        Some(self.node(Op::Load(borders, first), &[], Bounds::CONDITION))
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

    /// Where one condition holds and another does not, in one operation.
    pub fn and_not(&mut self, holding: NodeId, failing: NodeId) -> NodeId {
        if self.as_constant(failing) == Some(0) { holding } else { self.less(failing, holding) }
    }

    pub fn or(&mut self, one: NodeId, other: NodeId) -> NodeId {
        self.join(Op::Or, 1, one, other)
    }

    /// Whether `whole` joins all that `part` does, by one operation, as far as a look of some depth shows.
    fn includes(&self, op: Op, whole: NodeId, part: NodeId, depth: usize) -> bool {
        let operands = |id: NodeId| {
            Some(&self.nodes[id]).filter(|node| node.op == op && depth > 0).map(|node| node.operands.iter())
        };
        whole == part
            || op == Op::And && self.implications.contains(&(whole, part))
            || operands(whole).is_some_and(|mut own| own.any(|&own| self.includes(op, own, part, depth - 1)))
            || operands(part).is_some_and(|mut own| own.all(|&own| self.includes(op, whole, own, depth - 1)))
    }

    /// Notes that wherever one condition holds, another does.
    pub fn imply(&mut self, stronger: NodeId, weaker: NodeId) {
        self.implications.insert((stronger, weaker));
    }

    /// `decisive` is the value of an operand that settles the result.
    fn join(&mut self, op: Op, decisive: i64, one: NodeId, other: NodeId) -> NodeId {
        let holds = |whole, part| self.includes(op, whole, part, DEEPEST_PART);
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
            (_, Some(1)) if is_condition(then) => {
                let fails = self.not(condition);
                self.or(fails, then)
            }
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

    /// An item of a source that is not by place.
    pub fn gather(&mut self, source: PlaneSource, index: NodeId, bounds: Bounds) -> NodeId {
        // A region's size is the same along a run, so spreading it out beats looking it up for each cell.
        if let (PlaneSource::Sizes(regions), Op::Load(labels, offset)) = (&source, self.nodes[index].op)
            && self.sources[labels] == PlaneSource::Regions(regions.clone(), Property::Label)
        {
            let sizes = self.source(PlaneSource::Regions(regions.clone(), Property::Size));
            return self.node(Op::Load(sizes, offset), &[], bounds);
        }
        let source = self.source(source);
        self.node(Op::Gather(source), &[index], bounds)
    }

    pub fn task(
        &mut self,
        task: impl LaneTask + 'static,
        needed: NodeId,
        arguments: &[NodeId],
        bounds: Bounds,
    ) -> NodeId {
        self.tasks.push(Rc::new(task));
        let operands = [&[needed], arguments].concat();
        let node = self.node(Op::Task(self.tasks.len() - 1), &operands, bounds.union(Bounds::finite(0, 0)));
        if self.as_constant(needed) != Some(0) {
            self.due.push(node);
        }
        node
    }
}
