//! The part of a graph that some outputs need, as a list of instructions over registers.

use super::graph::{Graph, NodeId, Op};

/// An inner program's first inputs: the row, the column and the heading of the cell visited.
pub const OWN_INPUTS: usize = 3;

pub struct Instruction {
    pub op: Op,
    pub operands: Vec<usize>,
    /// Never one of the operands.
    pub target: usize,
}

pub struct Program {
    /// The registers that are filled once, and their values.
    pub constants: Vec<(usize, i64)>,
    pub instructions: Vec<Instruction>,
    pub outputs: Vec<usize>,
    pub registers: usize,
    /// Whether some value needs more than 32 bits.
    pub is_wide: bool,
    /// The nodes of an outer program whose values this one takes, as the inputs after its own.
    pub captured: Vec<NodeId>,
}

impl Program {
    /// Whatever does not depend on an input of this depth is left to the outer program, which works it out once.
    pub fn new(graph: &Graph, outputs: &[NodeId], depth: usize) -> Self {
        let is_captured = |id: NodeId| graph.nodes[id].depth < depth && graph.as_constant(id).is_none();
        let operands = |id: NodeId| if is_captured(id) { &[] } else { &graph.nodes[id].operands[..] };
        // An output is used to the end, and a node that nothing needs has no last use.
        let mut last_use = vec![None; graph.nodes.len()];
        outputs.iter().for_each(|&id| last_use[id] = Some(NodeId::MAX));
        for id in (0..graph.nodes.len()).rev() {
            if last_use[id].is_some() {
                operands(id).iter().for_each(|&operand| last_use[operand] = last_use[operand].or(Some(id)));
            }
        }

        let mut program = Self {
            constants: Vec::new(),
            instructions: Vec::new(),
            outputs: Vec::new(),
            registers: 0,
            is_wide: false,
            captured: Vec::new(),
        };
        let (mut register_of, mut free) = (vec![0; graph.nodes.len()], Vec::new());
        for (id, node) in graph.nodes.iter().enumerate().filter(|(id, _)| last_use[*id].is_some()) {
            program.is_wide |= !node.bounds.fits_32_bits();
            let constant = graph.as_constant(id);
            let target = constant.is_none().then(|| free.pop()).flatten().unwrap_or_else(|| {
                program.registers += 1;
                program.registers - 1
            });
            register_of[id] = target;
            if let Some(value) = constant {
                program.constants.push((target, value));
                continue;
            }
            let op = match is_captured(id) {
                true => Op::Input { depth, index: OWN_INPUTS + program.captured.len() },
                false => node.op.clone(),
            };
            program.captured.extend(is_captured(id).then_some(id));
            let used = operands(id).iter().map(|&operand| register_of[operand]).collect();
            program.instructions.push(Instruction { op, operands: used, target });
            for &operand in operands(id) {
                let is_spent = last_use[operand] == Some(id) && graph.as_constant(operand).is_none();
                free.extend((is_spent && !free.contains(&register_of[operand])).then_some(register_of[operand]));
            }
        }
        program.outputs = outputs.iter().map(|&id| register_of[id]).collect();
        program
    }
}
