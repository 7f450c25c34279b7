//! The part of a circuit that some outputs need, as a list of instructions.

use rustc_hash::FxHashMap;

use super::circuit::{Bit, Circuit, CircuitNode};
use super::layers::LayerId;
use super::tally::CountRule;

#[derive(Clone, Copy)]
pub(super) enum GateOperand {
    Register(usize),
    /// A layer so many rows down, read where it lies.
    Layer(LayerId, isize),
}

/// No target is one of the operands.
pub(super) enum GateInstruction {
    Shift { layer: LayerId, by: [isize; 2], target: usize },
    Tally { layer: LayerId, wanted: TallyUse },
    Gate { shape: GateShape, operands: [GateOperand; 3], target: usize },
}

/// What is kept of a count of the neighbours.
#[derive(Clone, Copy)]
pub(super) enum TallyUse {
    Digits { targets: [usize; 4], has_eights: bool },
    Rule { rule: CountRule, target: usize },
}

/// A function of three bits as one of ten forms, with some of its inputs and its result inverted.
#[derive(Clone, Copy)]
pub(super) struct GateShape {
    pub form: usize,
    /// A bit for each of the three inputs, and then one for the result.
    pub inverted: u8,
}

pub(super) const FORMS: usize = 10;

#[inline(always)]
fn apply_form(form: usize, a: u64, b: u64, c: u64) -> u64 {
    match form {
        0 => a & b & c,
        1 => a ^ b ^ c,
        2 => a & (b | c),
        3 => a & (b ^ c),
        4 => a ^ (b & c),
        5 => c ^ (a & (b ^ c)),
        6 => (a & b) | (c & (a | b)),
        7 => (a ^ b) | (a ^ c),
        8 => a ^ (c | (a & b)),
        _ => (a ^ b ^ c) & !(a & b),
    }
}

impl GateShape {
    #[inline(always)]
    pub fn apply(self, [a, b, c]: [u64; 3]) -> u64 {
        let inversion = |index: u8| u64::from(self.inverted >> index & 1).wrapping_neg();
        apply_form(self.form, a ^ inversion(0), b ^ inversion(1), c ^ inversion(2)) ^ inversion(3)
    }

    /// The shape of a table, and which of the gate's inputs each of the form's is.
    fn of(table: u8, inputs: usize) -> (Self, [usize; 3]) {
        const ROWS_OF: [u64; 3] = [0xaa, 0xcc, 0xf0];
        let rows = (1 << (1 << inputs)) - 1;
        for form in 0..FORMS {
            for order in (0..27).map(|ways| [ways % 3, ways / 3 % 3, ways / 9]) {
                for inverted in (0..16).filter(|_| order.iter().all(|&input| input < inputs)) {
                    let shape = Self { form, inverted };
                    if shape.apply(order.map(|input| ROWS_OF[input])) & rows == u64::from(table) {
                        return (shape, order);
                    }
                }
            }
        }
        unreachable!("the ten forms give every function of three bits")
    }
}

#[derive(Default)]
pub(super) struct GateProgram {
    pub instructions: Vec<GateInstruction>,
    pub outputs: Vec<GateOperand>,
    /// By instruction, the output that it is the gate of, if nothing else needs its result.
    pub ends: Vec<Option<usize>>,
    pub registers: usize,
    pub layers_read: Vec<LayerId>,
}

impl GateProgram {
    pub fn of_count_rule(layer: LayerId, rule: CountRule) -> Self {
        Self {
            instructions: vec![GateInstruction::Tally { layer, wanted: TallyUse::Rule { rule, target: 0 } }],
            outputs: vec![GateOperand::Register(0)],
            ends: vec![Some(0)],
            registers: 1,
            layers_read: vec![layer],
        }
    }

    /// No output may be constantly true.
    pub fn new(circuit: &Circuit, outputs: &[Bit]) -> Self {
        let cone = circuit.cone(outputs);
        let mut last_uses = FxHashMap::default();
        for &bit in &cone {
            if let CircuitNode::Gate { inputs, .. } = &circuit.nodes[bit.0] {
                last_uses.extend(inputs.iter().filter(|input| !outputs.contains(input)).map(|&input| (input, bit)));
            }
        }
        let (mut program, mut free) = (Self::default(), Vec::new());
        let (mut homes, mut tallies, mut shapes) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for &bit in &cone {
            let mut fresh = || {
                free.pop().unwrap_or_else(|| {
                    program.registers += 1;
                    program.registers - 1
                })
            };
            let node = &circuit.nodes[bit.0];
            let home = match *node {
                _ if bit == Bit::FALSE => GateOperand::Layer(LayerId::CLEAR, 0),
                CircuitNode::Load(layer, [down, 0]) => GateOperand::Layer(layer, down),
                CircuitNode::Load(layer, by) => {
                    let target = fresh();
                    program.instructions.push(GateInstruction::Shift { layer, by, target });
                    GateOperand::Register(target)
                }
                CircuitNode::Tally(layer, digit) => {
                    let targets = tallies.entry(layer).or_insert_with(|| {
                        let has_eights = cone.iter().any(|bit| circuit.nodes[bit.0] == CircuitNode::Tally(layer, 3));
                        let targets = [(); 4].map(|()| fresh());
                        let wanted = TallyUse::Digits { targets, has_eights };
                        program.instructions.push(GateInstruction::Tally { layer, wanted });
                        targets
                    });
                    GateOperand::Register(targets[digit])
                }
                CircuitNode::Gate { table, ref inputs } => {
                    let count = inputs.len();
                    let (shape, order) = *shapes.entry((table, count)).or_insert_with(|| GateShape::of(table, count));
                    let (operands, target) = (order.map(|index| homes[&inputs[index]]), fresh());
                    program.instructions.push(GateInstruction::Gate { shape, operands, target });
                    for spent in inputs.iter().filter(|input| last_uses.get(input) == Some(&bit)) {
                        if let GateOperand::Register(register) = homes[spent] {
                            free.push(register);
                        }
                    }
                    GateOperand::Register(target)
                }
            };
            if let CircuitNode::Load(layer, _) | CircuitNode::Tally(layer, _) = *node {
                program.layers_read.push(layer);
            }
            let is_input = |other: &Bit| matches!(&circuit.nodes[other.0], CircuitNode::Gate { inputs, .. } if inputs.contains(&bit));
            let mut uses = (0..outputs.len()).filter(|&index| outputs[index] == bit);
            let end = uses.next().filter(|_| uses.next().is_none() && !cone.iter().any(is_input));
            program.ends.resize(program.instructions.len(), end.filter(|_| matches!(node, CircuitNode::Gate { .. })));
            homes.insert(bit, home);
        }
        program.layers_read.sort_unstable();
        program.layers_read.dedup();
        program.outputs = outputs.iter().map(|output| homes[output]).collect();
        program
    }
}
