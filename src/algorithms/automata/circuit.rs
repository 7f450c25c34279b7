//! Logic on the bits of a cell and of the cells near it, in which each value is made once.
//!
//! A gate is any function of three bits, and a new gate takes in those before it wherever three inputs are
//! still enough. So `not` is free, and constants vanish.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::layers::{LayerId, REACH};

/// A node of a circuit: one bit for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum CircuitNode {
    /// A layer, so far down and right.
    Load(LayerId, [isize; 2]),
    /// One binary digit of how many of the eight neighbours are in a layer.
    Tally(LayerId, usize),
    /// Bit `i` of the table is the result where the inputs, lowest first, spell `i`. Each input matters.
    Gate { table: u8, inputs: Vec<Bit> },
}

pub struct Circuit {
    /// Each comes after its inputs.
    pub(super) nodes: Vec<CircuitNode>,
    known: FxHashMap<CircuitNode, Bit>,
    /// Pairs that never hold together.
    pub(super) exclusions: Vec<[Bit; 2]>,
    /// Layers that never change and are clear nearly everywhere, each with the tiles that can see something of it.
    pub(super) rare: FxHashMap<LayerId, Rc<[bool]>>,
}

/// A bit that takes more nodes is cheaper to store and read back than to work out again for another cell.
const MOST_REPEATED_NODES: usize = 6;

impl Bit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn constant(holds: bool) -> Self {
        Self(holds.into())
    }
}

impl Default for Circuit {
    fn default() -> Self {
        let (nodes, known, exclusions, rare) = Default::default();
        let mut circuit = Self { nodes, known, exclusions, rare };
        for table in [0, 1] {
            circuit.node(CircuitNode::Gate { table, inputs: Vec::new() });
        }
        circuit
    }
}

impl Circuit {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    fn node(&mut self, node: CircuitNode) -> Bit {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Bit(self.nodes.len() - 1)
        })
    }

    pub fn load(&mut self, layer: LayerId) -> Bit {
        self.node(CircuitNode::Load(layer, [0, 0]))
    }

    /// The layer that a bit is, if it is just that.
    pub fn as_layer(&self, bit: Bit) -> Option<LayerId> {
        if let CircuitNode::Load(layer, [0, 0]) = self.nodes[bit.0] { Some(layer) } else { None }
    }

    /// The four digits of how many of the eight neighbours are in a layer, lowest first.
    pub(super) fn tally(&mut self, layer: LayerId) -> Vec<Bit> {
        let digits: Vec<Bit> = (0..4).map(|digit| self.node(CircuitNode::Tally(layer, digit))).collect();
        digits[..3].iter().for_each(|&low| self.exclude(low, digits[3]));
        digits
    }

    /// Promises that two bits never hold together.
    pub fn exclude(&mut self, one: Bit, other: Bit) {
        if !self.exclusions.contains(&[one, other]) {
            self.exclusions.push([one, other]);
        }
    }

    pub fn not(&mut self, bit: Bit) -> Bit {
        self.gate(&[bit], |row| row == 0)
    }

    pub fn and(&mut self, one: Bit, other: Bit) -> Bit {
        self.gate(&[one, other], |row| row == 0b11)
    }

    pub fn and_not(&mut self, one: Bit, other: Bit) -> Bit {
        self.gate(&[one, other], |row| row == 0b01)
    }

    pub fn or(&mut self, one: Bit, other: Bit) -> Bit {
        self.gate(&[one, other], |row| row != 0)
    }

    pub fn select(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        self.gate(&[otherwise, then, condition], |row| row >> (row >> 2) & 1 == 1)
    }

    /// A function of up to three bits. It is given their values as the bits of a number, the first lowest.
    pub(super) fn gate(&mut self, operands: &[Bit], function: impl Fn(usize) -> bool) -> Bit {
        // Each set of operands is tried for being taken in, the largest first.
        let inputs_of = |taken: usize| {
            let of_operand = |(index, bit): (usize, &Bit)| match &self.nodes[bit.0] {
                CircuitNode::Gate { inputs, .. } if taken >> index & 1 == 1 || inputs.len() < 2 => inputs.clone(),
                _ => vec![*bit],
            };
            let mut inputs: Vec<Bit> = operands.iter().enumerate().flat_map(of_operand).collect();
            inputs.sort_unstable();
            inputs.dedup();
            (inputs.len() <= 3).then_some(inputs)
        };
        let mut inputs = [7, 3, 5, 6, 1, 2, 4, 0].into_iter().find_map(inputs_of).expect("there are three operands");
        let result = |row| function(spelt(operands, |operand| self.value(operand, &inputs, row)));
        let mut results: Vec<bool> = (0..1 << inputs.len()).map(result).collect();
        for index in (0..inputs.len()).rev() {
            if (0..results.len()).all(|row| results[row] == results[row ^ 1 << index]) {
                results = (0..results.len()).filter(|row| row >> index & 1 == 0).map(|row| results[row]).collect();
                inputs.remove(index);
            }
        }
        match results[..] {
            [false, true] => inputs[0],
            _ => self.node(CircuitNode::Gate { table: spelt(&results, |holds| holds) as u8, inputs }),
        }
    }

    /// The value of a bit that follows from some inputs, where those spell `row`.
    fn value(&self, bit: Bit, inputs: &[Bit], row: usize) -> bool {
        match (inputs.iter().position(|&input| input == bit), &self.nodes[bit.0]) {
            (Some(index), _) => row >> index & 1 == 1,
            (None, CircuitNode::Gate { table, inputs: own }) => {
                table >> spelt(own, |bit| self.value(bit, inputs, row)) & 1 == 1
            }
            (None, _) => unreachable!("every leaf is an input"),
        }
    }

    /// The nodes that some bits need, each after its inputs.
    pub(super) fn cone(&self, roots: &[Bit]) -> Vec<Bit> {
        let (mut needed, mut cone) = (std::collections::BTreeSet::from_iter(roots.iter().copied()), Vec::new());
        while let Some(bit) = needed.pop_last() {
            cone.push(bit);
            if let CircuitNode::Gate { inputs, .. } = &self.nodes[bit.0] {
                needed.extend(inputs);
            }
        }
        cone.reverse();
        cone
    }

    /// A bit as it is so far down and right, if that is cheap to work out again and reads nothing out of reach.
    pub fn moved(&mut self, bit: Bit, by: [isize; 2]) -> Option<Bit> {
        let cone = Some(self.cone(&[bit])).filter(|cone| cone.len() <= MOST_REPEATED_NODES)?;
        self.rebuilt(&cone, |circuit, leaf| {
            let CircuitNode::Load(layer, [down, right]) = circuit.nodes[leaf.0] else { return None };
            let offset = [down + by[0], right + by[1]];
            offset.iter().all(|far| far.unsigned_abs() <= REACH).then(|| circuit.node(CircuitNode::Load(layer, offset)))
        })
    }

    /// Promises that a layer never changes, and that only these tiles can see any of its bits.
    pub fn mark_as_rare(&mut self, layer: LayerId, tiles: Rc<[bool]>) {
        self.rare.insert(layer, tiles);
    }

    /// A bit as it is in the tiles that see no rare layer.
    pub fn ordinarily(&mut self, bit: Bit) -> Bit {
        let plain = self.rebuilt(&self.cone(&[bit]), |circuit, leaf| match circuit.nodes[leaf.0] {
            CircuitNode::Load(layer, _) | CircuitNode::Tally(layer, _) if circuit.rare.contains_key(&layer) => {
                Some(Bit::FALSE)
            }
            CircuitNode::Load(..) | CircuitNode::Tally(..) | CircuitNode::Gate { .. } => Some(leaf),
        });
        plain.unwrap_or(bit)
    }

    /// The last bit of a cone, with each leaf replaced.
    fn rebuilt(&mut self, cone: &[Bit], replace: impl Fn(&mut Self, Bit) -> Option<Bit>) -> Option<Bit> {
        let mut rebuilt = FxHashMap::default();
        for &old in cone {
            let new = match self.nodes[old.0].clone() {
                CircuitNode::Load(..) | CircuitNode::Tally(..) => replace(self, old)?,
                CircuitNode::Gate { table, inputs } => {
                    let inputs: Vec<Bit> = inputs.iter().map(|input| rebuilt[input]).collect();
                    self.gate(&inputs, |row| table >> row & 1 == 1)
                }
            };
            rebuilt.insert(old, new);
        }
        Some(rebuilt[cone.last()?])
    }
}

/// The number that has a bit for each item that holds, the first lowest.
fn spelt<T: Copy>(items: &[T], holds: impl Fn(T) -> bool) -> usize {
    items.iter().rev().fold(0, |number, &item| number << 1 | usize::from(holds(item)))
}
