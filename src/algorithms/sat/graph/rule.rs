//! What a graph constraint says.

use crate::algorithms::sat::literal::Lit;
use crate::base::lists::Lists;

/// A *component* is a largest set of members that are joined by edges that hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberGraph {
    /// By node, whether it is a member.
    pub members: Vec<Lit>,
    /// Two different nodes, and the literal that joins them if both are members.
    pub edges: Vec<(u32, u32, Lit)>,
    /// Where this holds, there is at most one component.
    pub connected: Lit,
    /// The fewest and the most members that a component may have.
    pub sizes: [usize; 2],
    /// Whether every edge within a component must hold.
    pub is_division: bool,
}

impl MemberGraph {
    pub const ANY_SIZE: [usize; 2] = [0, usize::MAX];

    /// A graph that is not constrained yet.
    pub fn new(members: Vec<Lit>, edges: Vec<(u32, u32, Lit)>) -> Self {
        Self { members, edges, connected: Lit::FALSE, sizes: Self::ANY_SIZE, is_division: false }
    }

    pub(in crate::algorithms::sat) fn lits(&self) -> impl Iterator<Item = Lit> {
        self.members.iter().copied().chain(self.edges.iter().map(|edge| edge.2)).chain([self.connected])
    }

    /// A copy with each literal replaced, less the nodes and edges that can then play no part.
    pub(in crate::algorithms::sat) fn renamed(&self, rename: impl Fn(Lit) -> Lit) -> Self {
        let (mut members, mut edges) = (Vec::with_capacity(self.members.len()), Vec::with_capacity(self.edges.len()));
        let mut keep = |member: Lit| {
            members.extend((member != Lit::FALSE).then_some(member));
            (member != Lit::FALSE).then(|| members.len() as u32 - 1)
        };
        let nodes: Vec<Option<u32>> = self.members.iter().map(|&member| keep(rename(member))).collect();
        edges.extend(self.edges.iter().filter_map(|&(one, other, step)| {
            let edge = (nodes[one as usize]?, nodes[other as usize]?, rename(step));
            (edge.2 != Lit::FALSE || self.is_division).then_some(edge)
        }));
        Self { members, edges, connected: rename(self.connected), ..*self }
    }

    /// By node, each neighbour with the literal of the edge to it.
    pub(in crate::algorithms::sat) fn neighbours(&self) -> Lists<(u32, Lit)> {
        let ends =
            |&(one, other, step): &(u32, u32, Lit)| [(one as usize, (other, step)), (other as usize, (one, step))];
        Lists::collect(self.members.len(), self.edges.iter().flat_map(ends))
    }

    /// Whether it is one component of bounded size, so that far nodes cannot be members.
    pub(in crate::algorithms::sat) fn has_range(&self) -> bool {
        self.connected == Lit::TRUE && self.sizes[1] != usize::MAX
    }
}
