//! Rebuilding a function of a few bits from its truth table.
//!
//! Rules are written for people, and their logic is roundabout. Life's comes to a dozen gates as written, and to
//! two once it is known that a count of eight has no other digit.

use rustc_hash::FxHashMap;

use super::circuit::{Bit, Circuit, CircuitNode};
use super::layers::LayerId;
use super::tally::CountRule;

/// Bit `i` is the result where the variables spell `i`.
type TruthTable = u128;
const VARIABLES: usize = 7;

/// A function that may be anything in the rows that are in neither table.
#[derive(Clone, Copy)]
struct PartialTable {
    on: TruthTable,
    off: TruthTable,
}

/// The rows in which a variable holds.
fn rows_of(variable: usize) -> TruthTable {
    !(TruthTable::MAX / ((1 << (1 << variable)) + 1))
}

/// The rows in which some variables spell a number.
fn rows_spelling(variables: &[usize], number: usize) -> TruthTable {
    let rows = |(index, &variable)| if number >> index & 1 == 1 { rows_of(variable) } else { !rows_of(variable) };
    variables.iter().enumerate().map(rows).fold(TruthTable::MAX, |all, rows| all & rows)
}

impl PartialTable {
    fn within(self, rows: TruthTable) -> Self {
        Self { on: self.on & rows, off: self.off & rows }
    }

    /// What is wanted of a function that does not see some variables, unless there is no such function.
    fn without(self, variables: &[usize]) -> Option<Self> {
        let spread = |table: TruthTable, &variable: &usize| {
            let (high, gap) = (rows_of(variable), 1 << variable);
            table | (table & high) >> gap | (table & !high) << gap
        };
        let [on, off] = [self.on, self.off].map(|table| variables.iter().fold(table, spread));
        (on & off == 0).then_some(Self { on, off })
    }

    /// Looks for one function of the other variables from which a gate with these two gives the result.
    /// It gives that function, and the gate's table, with the function as the highest input.
    fn split(self, pair: [usize; 2]) -> Option<(Self, u8)> {
        (0..8).find_map(|inverted: usize| {
            let (mut inner, mut table) = (Self { on: 0, off: 0 }, 0);
            for number in 0..4 {
                let Self { on, off } = self.within(rows_spelling(&pair, number));
                let (results, adds_on, adds_off) = match inverted >> number & 1 {
                    _ if on == 0 => (0x00, 0, 0),
                    _ if off == 0 => (0x11, 0, 0),
                    0 => (0x10, on, off),
                    _ => (0x01, off, on),
                };
                (inner, table) =
                    (Self { on: inner.on | adds_on, off: inner.off | adds_off }, table | results << number);
            }
            Some((inner.without(&pair)?, table))
        })
    }
}

impl Circuit {
    /// A bit that equals this one, and takes no more gates.
    pub(super) fn minimised(&mut self, bit: Bit) -> Bit {
        let cone = self.cone(&[bit]);
        let leaves: Vec<Bit> =
            cone.iter().copied().filter(|bit| !matches!(self.nodes[bit.0], CircuitNode::Gate { .. })).collect();
        if leaves.len() > VARIABLES {
            return bit;
        }
        let table = |bit| self.truth_table(bit, &leaves);
        let impossible = self.exclusions.iter().filter_map(|&[one, other]| Some(table(one)? & table(other)?));
        let (possible, on) = (!impossible.fold(0, |all, rows| all | rows), table(bit).expect("it has these leaves"));
        let rebuilt = self.build(PartialTable { on, off: !on }.within(possible), &leaves);
        if self.cone(&[rebuilt]).len() < cone.len() { rebuilt } else { bit }
    }

    /// The layer whose neighbours a bit counts, and the rule, if the bit is one.
    pub(super) fn as_count_rule(&mut self, bit: Bit) -> Option<(LayerId, CountRule)> {
        let counted =
            |part: &Bit| if let CircuitNode::Tally(layer, _) = self.nodes[part.0] { Some(layer) } else { None };
        let layer = self.cone(&[bit]).iter().find_map(counted)?;
        let leaves = [self.tally(layer), vec![self.load(layer)]].concat();
        let table = self.truth_table(bit, &leaves)?;
        Some((layer, CountRule::of(|own, count| table >> (usize::from(own) << 4 | count) & 1 == 1)?))
    }

    /// `None` if the bit needs another leaf.
    fn truth_table(&self, bit: Bit, leaves: &[Bit]) -> Option<TruthTable> {
        let mut tables = FxHashMap::<Bit, TruthTable>::default();
        for part in self.cone(&[bit]) {
            let table = match &self.nodes[part.0] {
                CircuitNode::Gate { table, inputs } => {
                    let rows = |number: usize| {
                        let of = |(index, input)| if number >> index & 1 == 1 { tables[input] } else { !tables[input] };
                        inputs.iter().enumerate().map(of).fold(TruthTable::MAX, |all, rows: TruthTable| all & rows)
                    };
                    (0..1 << inputs.len()).filter(|number| table >> number & 1 == 1).fold(0, |all, one| all | rows(one))
                }
                CircuitNode::Load(..) | CircuitNode::Tally(..) => {
                    rows_of(leaves.iter().position(|&leaf| leaf == part)?)
                }
            };
            tables.insert(part, table);
        }
        Some(tables[&bit])
    }

    fn build(&mut self, mut wanted: PartialTable, leaves: &[Bit]) -> Bit {
        let mut needed = Vec::new();
        for variable in (0..leaves.len()).rev() {
            match wanted.without(&[variable]) {
                Some(simpler) => wanted = simpler,
                None => needed.push(variable),
            }
        }
        if needed.len() <= 3 {
            let inputs: Vec<Bit> = needed.iter().map(|&variable| leaves[variable]).collect();
            return self.gate(&inputs, |number| wanted.on & rows_spelling(&needed, number) != 0);
        }
        let pairs = needed.iter().flat_map(|&one| needed.iter().map(move |&other| [one, other]));
        let mut pairs =
            pairs.clone().filter(|[one, other]| one < other).chain(pairs.filter(|[one, other]| one == other));
        if let Some((pair, (inner, table))) = pairs.find_map(|pair| Some((pair, wanted.split(pair)?))) {
            let inner = self.build(inner, leaves);
            return self.gate(&[leaves[pair[0]], leaves[pair[1]], inner], |row| table >> row & 1 == 1);
        }
        let last = needed[needed.len() - 1];
        let [then, otherwise] = [rows_of(last), !rows_of(last)].map(|rows| self.build(wanted.within(rows), leaves));
        self.select(leaves[last], then, otherwise)
    }
}
