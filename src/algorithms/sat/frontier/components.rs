//! What a state holds of a graph, and how a node changes that.
//!
//! The nodes are taken in one at a time. An edge from a node that has been taken in to one that has not is a *plug*,
//! and the state gives it the *label* of its component, or 0 if it joins nothing. Labels are handed out in the order of
//! the plugs, so two pasts that join the plugs alike have one state:
//!
//! ```text
//! ┌─────┐       ┌───────┐
//! │ ┌─┐ │       │ ┌───┐ │         A component *closes* when its last plug has gone.
//! 1 2 2 1       1 2 0 2 1
//! ```
//!
//! In a division, an edge that does not hold is a *wall*: a plug that says which component its far node may not be in.
//! Once that node has been taken in, the two components are *rivals*, which may never be joined.

use super::state::{BitField, FieldPool, FrontierState};
use crate::algorithms::sat::graph::MemberGraph;
use crate::algorithms::sat::literal::Lit;
use crate::base::bits::ones;

/// A label has four bits.
pub const MAX_PLUGS: usize = 15;
/// The label of the node's own component, until the labels are handed out afresh.
const OWN: usize = MAX_PLUGS + 1;

/// Some plugs or some labels, as a bit for each.
pub type PlugSet = u64;

/// A literal, as a bit that the state keeps for it.
#[derive(Clone, Copy)]
pub struct KeptLit {
    pub field: BitField,
    pub when_true: u64,
}

impl KeptLit {
    #[inline(always)]
    fn holds(self, state: &FrontierState) -> bool {
        self.field.get(state) == self.when_true
    }
}

/// The taking in of one node, with each literal as an `L`.
pub struct NodeStep<L> {
    pub member: L,
    /// The plugs that lead to it, and those of them that lead nowhere else.
    pub entries: PlugSet,
    pub spent: PlugSet,
    /// Each plug that it adds, with its edge.
    pub exits: Vec<(usize, L)>,
    /// For each later node that is certainly a member, the plugs that lead to it.
    pub claims: Vec<PlugSet>,
}

/// What a graph requires, and where a state keeps what matters to that.
pub struct ComponentFields {
    is_connected: bool,
    is_division: bool,
    least_size: u64,
    most_size: u64,
    /// Sizes above this are not told apart.
    size_cap: u64,
    plugs: usize,
    /// Four bits for each plug.
    labels: BitField,
    walls: BitField,
    /// Whether the one component has closed.
    is_complete: BitField,
    /// For each label from 1, its size and its rivals among the smaller labels. It is empty if neither matters.
    facts: Vec<[BitField; 2]>,
}

/// The same, taken apart.
struct Components {
    /// By plug.
    labels: [u8; MAX_PLUGS],
    walls: PlugSet,
    /// By label.
    sizes: [u64; OWN + 1],
    rivals: [PlugSet; OWN + 1],
}

impl ComponentFields {
    /// `None` if they do not fit in a state, or if whether the graph has to be connected is itself open.
    pub fn new(graph: &MemberGraph, plugs: usize, pool: &mut FieldPool) -> Option<Self> {
        (graph.connected.variable() == 0).then_some(())?;
        let (is_connected, is_division) = (graph.connected == Lit::TRUE, graph.is_division);
        let ([least, most], nodes) = (graph.sizes, graph.members.len());
        let least_size = if least > 1 { least.min(nodes + 1) as u64 } else { 0 };
        let (most_size, size_cap) = if most < nodes { (most as u64, most as u64) } else { (u64::MAX, least_size) };
        let bits = |count: usize, is_needed: bool| u64::from(is_needed) * ((1 << count) - 1);
        let (labels, walls) = (pool.take(bits(4 * plugs, true))?, pool.take(bits(plugs, is_division))?);
        let is_complete = pool.take(is_connected.into())?;
        let mut facts = Vec::new();
        for smaller in (0..plugs).filter(|_| size_cap > 0 || is_division) {
            facts.push([pool.take(size_cap)?, pool.take(bits(smaller, is_division))?]);
        }
        Some(Self {
            is_connected,
            is_division,
            least_size,
            most_size,
            size_cap,
            plugs,
            labels,
            walls,
            is_complete,
            facts,
        })
    }

    /// Takes in a node. False if that breaks the graph's rules.
    pub fn take_in(&self, node: &NodeStep<KeptLit>, state: &mut FrontierState) -> bool {
        let (is_member, mut parts) = (node.member.holds(state), self.unpack(state));
        let (mut joined, mut walled_off) = (0, 0);
        for plug in ones(node.entries).filter(|_| is_member) {
            let met = if parts.walls >> plug & 1 == 0 { &mut joined } else { &mut walled_off };
            *met |= 1 << parts.labels[plug] & !1;
        }
        let before = parts.open_labels(self.plugs) & !joined | PlugSet::from(is_member) << OWN;
        ones(node.spent).for_each(|plug| parts.labels[plug] = 0);
        parts.walls &= !node.spent;
        if is_member {
            if self.is_complete.get(state) != 0 || !parts.join(joined, walled_off) {
                return false;
            }
            for &(plug, edge) in &node.exits {
                let is_open = edge.holds(state);
                parts.labels[plug] = if is_open || self.is_division { OWN as u8 } else { 0 };
                parts.walls |= PlugSet::from(!is_open && self.is_division) << plug;
            }
            if self.most_size != u64::MAX && parts.sizes[OWN] + parts.claimed(&node.claims) > self.most_size {
                return false;
            }
        }
        let open = parts.open_labels(self.plugs);
        let closed = before & !open;
        if closed != 0 {
            let is_small = ones(closed).any(|label| parts.sizes[label] < self.least_size);
            if is_small || self.is_connected && before.count_ones() > 1 {
                return false;
            }
            self.is_complete.set(state, 1);
        }
        self.pack(&parts, open, state);
        true
    }

    #[inline(always)]
    fn unpack(&self, state: &FrontierState) -> Components {
        let packed = self.labels.get(state);
        let labels = std::array::from_fn(|plug| (packed >> (4 * plug) & 15) as u8);
        let mut parts = Components { labels, walls: self.walls.get(state), sizes: [0; _], rivals: [0; _] };
        for ([size, rivals], label) in self.facts.iter().zip(1..) {
            (parts.sizes[label], parts.rivals[label]) = (size.get(state), rivals.get(state) << 1);
            ones(parts.rivals[label]).for_each(|rival| parts.rivals[rival] |= 1 << label);
        }
        parts
    }

    /// Hands out labels to the `open` components, and forgets all that can no longer matter.
    #[inline(always)]
    fn pack(&self, parts: &Components, open: PlugSet, state: &mut FrontierState) {
        let (mut renamed, mut count, mut labels, mut walls) = ([0_u8; OWN + 1], 0, 0, 0);
        for (plug, &label) in parts.labels[..self.plugs].iter().enumerate() {
            let name = &mut renamed[usize::from(label)];
            let is_first = (*name == 0) & (open >> label & 1 == 1);
            count += u8::from(is_first);
            *name = if is_first { count } else { *name };
            labels |= u64::from(*name) << (4 * plug);
            walls |= parts.walls & PlugSet::from(*name != 0) << plug;
        }
        self.labels.set(state, labels);
        self.walls.set(state, walls);
        self.facts.iter().flatten().for_each(|field| field.set(state, 0));
        for label in ones(open).filter(|_| !self.facts.is_empty()) {
            let (size, [size_field, rivals_field]) = (parts.sizes[label], self.facts[usize::from(renamed[label]) - 1]);
            // To join two components takes one more node.
            let rivals = ones(parts.rivals[label] & open).filter(|&rival| size + parts.sizes[rival] < self.most_size);
            size_field.set(state, size.min(self.size_cap));
            rivals_field.set(state, rivals.fold(0, |all, rival| all | 1 << (renamed[rival] - 1)));
        }
    }
}

impl Components {
    /// The labels of the plugs that are not walls.
    #[inline(always)]
    fn open_labels(&self, plugs: usize) -> PlugSet {
        let label = |(plug, &label): (usize, &u8)| (!self.walls >> plug & 1) << label;
        self.labels[..plugs].iter().enumerate().map(label).fold(0, |all, own| all | own) & !1
    }

    /// Makes some components and the node into [`OWN`]. False if two of them have to stay apart.
    #[inline(always)]
    fn join(&mut self, joined: PlugSet, walled_off: PlugSet) -> bool {
        let rivals = ones(joined).fold(walled_off, |all, label| all | self.rivals[label]);
        (self.sizes[OWN], self.rivals[OWN]) = (1 + ones(joined).map(|label| self.sizes[label]).sum::<u64>(), rivals);
        ones(rivals).for_each(|rival| self.rivals[rival] |= 1 << OWN);
        self.labels.iter_mut().for_each(|label| *label = if joined >> *label & 1 == 1 { OWN as u8 } else { *label });
        rivals & joined == 0
    }

    /// How many later nodes are sure to be in [`OWN`].
    fn claimed(&self, claims: &[PlugSet]) -> u64 {
        let is_own = |plug: usize| usize::from(self.labels[plug]) == OWN;
        claims.iter().filter(|&&plugs| ones(plugs & !self.walls).any(is_own)).count() as u64
    }
}
