//! The part of a graph that some outputs need, as a list of instructions over registers.
//!
//! Each register is as narrow as its value's bounds allow. Where an operation wants another width, the value is
//! converted, once for all its uses.

use std::rc::Rc;

use smallvec::SmallVec;

use super::bounds::Bounds;
use super::graph::{LaneTask, NodeId, Op, OpGraph};
use super::lanes::Width;
use super::source::PlaneSource;
use crate::language::rules::Arithmetic;

/// An inner program's first inputs: the row, the column and the heading of the cell visited.
pub const OWN_INPUTS: usize = 3;

#[derive(Clone, Copy)]
pub struct LaneRegister {
    /// The bytes that the earlier registers take for each lane.
    pub start: usize,
    pub width: Width,
}

pub struct Instruction {
    pub op: Op,
    pub operands: SmallVec<[LaneRegister; 3]>,
    /// Never one of the operands.
    pub target: LaneRegister,
}

/// The part of a program that threads can share.
#[derive(Default)]
pub struct Code {
    /// The registers that are filled once, and their values.
    pub constants: Vec<(LaneRegister, i64)>,
    pub instructions: Vec<Instruction>,
    pub outputs: Vec<LaneRegister>,
    /// What all the registers take.
    pub bytes_per_lane: usize,
}

#[derive(Default)]
pub struct PlaneProgram {
    pub code: Code,
    /// What the instructions name by index.
    pub sources: Vec<PlaneSource>,
    pub tasks: Vec<Rc<dyn LaneTask>>,
    /// The nodes of an outer program whose values this one takes, as the inputs after its own.
    pub captured: Vec<NodeId>,
}

struct Assembler<'g> {
    graph: &'g OpGraph,
    program: PlaneProgram,
    /// By node, the registers that hold its value.
    holders: Vec<SmallVec<[LaneRegister; 2]>>,
    free: Vec<LaneRegister>,
}

impl PlaneProgram {
    /// Whatever does not depend on an input of this depth is left to the outer program, which works it out once.
    pub fn new(graph: &OpGraph, outputs: &[NodeId], depth: usize) -> Self {
        let due: Vec<NodeId> = graph.due.iter().copied().filter(|&task| graph.nodes[task].depth == depth).collect();
        Self::with_tasks(graph, outputs, &due, depth)
    }

    /// A program that runs some tasks, whether or not its outputs need them.
    pub fn with_tasks(graph: &OpGraph, outputs: &[NodeId], tasks: &[NodeId], depth: usize) -> Self {
        let is_captured = |id: NodeId| graph.nodes[id].depth < depth && graph.as_constant(id).is_none();
        let operands = |id: NodeId| if is_captured(id) { &[] } else { &graph.nodes[id].operands[..] };
        let order = depth_first(graph.nodes.len(), &[outputs, tasks].concat(), operands);
        // An output is used to the end.
        let mut last_use = vec![None; graph.nodes.len()];
        order.iter().for_each(|&id| operands(id).iter().for_each(|&operand| last_use[operand] = Some(id)));
        outputs.iter().for_each(|&id| last_use[id] = None);

        let holders = vec![SmallVec::new(); graph.nodes.len()];
        let mut assembler = Assembler { graph, program: Self::default(), holders, free: Vec::new() };
        for id in order.into_iter().filter(|&id| graph.as_constant(id).is_none()) {
            let op = if is_captured(id) {
                assembler.program.captured.push(id);
                Op::Input { depth, index: OWN_INPUTS + assembler.program.captured.len() - 1 }
            } else {
                assembler.with_own_indices(graph.nodes[id].op)
            };
            assembler.add(id, op, operands(id));
            for &operand in operands(id) {
                if last_use[operand] == Some(id) && graph.as_constant(operand).is_none() {
                    assembler.free.extend(assembler.holders[operand].drain(..));
                }
            }
        }
        let outputs = outputs.iter().map(|&id| assembler.holder(id, graph.bounds(id).width())).collect();
        assembler.program.code.outputs = outputs;
        assembler.program
    }

    pub fn reads_input(&self, wanted: usize) -> bool {
        self.code
            .instructions
            .iter()
            .any(|instruction| matches!(instruction.op, Op::Input { index, .. } if index == wanted))
    }
}

/// The nodes that some outputs need, each just after the last of its operands. So few values are held at a time.
fn depth_first<'g>(nodes: usize, outputs: &[NodeId], operands: impl Fn(NodeId) -> &'g [NodeId]) -> Vec<NodeId> {
    let (mut order, mut is_met) = (Vec::new(), vec![false; nodes]);
    // Each node comes up twice: before its operands and after them.
    let mut stack: Vec<(NodeId, bool)> = outputs.iter().rev().map(|&id| (id, false)).collect();
    while let Some((id, is_ready)) = stack.pop() {
        if is_ready {
            order.push(id);
        } else if !std::mem::replace(&mut is_met[id], true) {
            stack.push((id, true));
            stack.extend(operands(id).iter().rev().map(|&operand| (operand, false)));
        }
    }
    order
}

impl Assembler<'_> {
    /// An operation that names its source or its task by the program's index, and not by the graph's.
    fn with_own_indices(&mut self, op: Op) -> Op {
        let PlaneProgram { sources, tasks, .. } = &mut self.program;
        let mut own = |source: usize| {
            let source = &self.graph.sources[source];
            sources.iter().position(|known| known == source).unwrap_or_else(|| {
                sources.push(source.clone());
                sources.len() - 1
            })
        };
        match op {
            Op::Load(source, offset) => Op::Load(own(source), offset),
            Op::Gather(source) => Op::Gather(own(source)),
            Op::Task(task) => {
                tasks.push(Rc::clone(&self.graph.tasks[task]));
                Op::Task(tasks.len() - 1)
            }
            _ => op,
        }
    }

    fn add(&mut self, id: NodeId, op: Op, operands: &[NodeId]) {
        let graph = self.graph;
        let own = graph.bounds(id).width();
        let widest = operands.iter().map(|&operand| graph.bounds(operand).width()).fold(Width::Byte, Width::max);
        // The width of the operands, unless each keeps its own, and that of the result.
        let (taken, made) = match op {
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Multiply) if widest < own => (Some(own.halved()), own),
            // The low bits of these depend only on the low bits of the operands.
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply) => (Some(own), own),
            Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) | Op::Index => {
                let width = widest.max(own).max(Width::Word);
                (Some(width), width)
            }
            Op::Min | Op::Max => (Some(widest), widest),
            Op::Equal | Op::Unequal | Op::Less | Op::AtMost => (Some(widest), Width::Byte),
            Op::And | Op::Or | Op::Shuffle(_) => (Some(Width::Byte), Width::Byte),
            Op::Select | Op::Keep => (Some(own), own),
            Op::Gather(_) => (Some(Width::Long), own),
            Op::Constant(_)
            | Op::Row
            | Op::Col
            | Op::Load(..)
            | Op::Input { .. }
            | Op::Convert { .. }
            | Op::Task(_) => (None, own),
        };
        let opens_with_condition = matches!(op, Op::Select | Op::Keep);
        let operands = operands.iter().enumerate().map(|(index, &operand)| match taken {
            _ if index == 0 && opens_with_condition => self.holder(operand, Width::Byte),
            _ => self.holder(operand, taken.unwrap_or(graph.bounds(operand).width())),
        });
        let operands = operands.collect();
        self.emit(id, op, operands, made);
    }

    /// A register of some width that holds a node's value.
    fn holder(&mut self, id: NodeId, width: Width) -> LaneRegister {
        if let Some(&known) = self.holders[id].iter().find(|register| register.width == width) {
            return known;
        }
        if let Some(value) = self.graph.as_constant(id) {
            let register = self.new_register(width);
            self.program.code.constants.push((register, value));
            self.holders[id].push(register);
            return register;
        }
        let Bounds { may_be_infinite, .. } = self.graph.bounds(id);
        self.emit(id, Op::Convert { may_be_infinite }, [self.holders[id][0]].into_iter().collect(), width)
    }

    fn emit(&mut self, id: NodeId, op: Op, operands: SmallVec<[LaneRegister; 3]>, width: Width) -> LaneRegister {
        let spare = self.free.iter().rposition(|register| register.width == width).map(|at| self.free.remove(at));
        let target = spare.unwrap_or_else(|| self.new_register(width));
        self.program.code.instructions.push(Instruction { op, operands, target });
        self.holders[id].push(target);
        target
    }

    fn new_register(&mut self, width: Width) -> LaneRegister {
        let start = self.program.code.bytes_per_lane;
        self.program.code.bytes_per_lane += width as usize;
        LaneRegister { start, width }
    }
}
