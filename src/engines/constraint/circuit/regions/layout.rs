//! The graph, what is known of its regions, and whether there is only one.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::algorithms::sat::{Lit, MemberGraph};
use crate::engines::Attempt;
use crate::engines::constraint::circuit::draft::Draft;
use crate::engines::constraint::circuit::steps::reached;

/// The nodes that may be in a source's region, in rising order, each with its label.
pub type Labels = Rc<[(usize, Lit)]>;

pub struct RegionLayout {
    /// By node.
    pub members: Vec<Lit>,
    /// By node, each neighbour with the literal that joins the two if both are members.
    pub(super) neighbours: Vec<SmallVec<[(usize, Lit); 4]>>,
    /// Whether two neighbours in one region always have their edge.
    pub(super) is_division: bool,
    /// By source.
    pub(super) labels: FxHashMap<usize, Labels>,
    /// By node, each source whose region it may be in, with its label.
    pub(super) sources: Vec<Vec<(usize, Lit)>>,
    /// No region has more nodes than this.
    pub(super) largest: usize,
    /// By node: no region holds two of those that are marked.
    pub is_solitary: Vec<bool>,
    /// By node, the most edges that it can have.
    pub degrees: Vec<usize>,
}

impl RegionLayout {
    pub fn new(members: Vec<Lit>, edges: &[(usize, usize, Lit)], is_division: bool) -> Self {
        let mut neighbours = vec![SmallVec::new(); members.len()];
        for &(one, other, step) in edges.iter().filter(|edge| is_division || edge.2 != Lit::FALSE) {
            neighbours[one].push((other, step));
            neighbours[other].push((one, step));
        }
        Self {
            degrees: neighbours.iter().map(SmallVec::len).collect(),
            neighbours,
            is_division: is_division || edges.iter().all(|edge| edge.2 == Lit::TRUE),
            labels: FxHashMap::default(),
            sources: vec![Vec::new(); members.len()],
            largest: usize::MAX,
            is_solitary: vec![false; members.len()],
            members,
        }
    }

    /// Each edge once.
    pub(super) fn edges(&self) -> impl Iterator<Item = (usize, usize, Lit)> {
        let all = self
            .neighbours
            .iter()
            .enumerate()
            .flat_map(|(one, ways)| ways.iter().map(move |&(other, step)| (one, other, step)));
        all.filter(|edge| edge.0 < edge.1)
    }

    pub(super) fn graph(&self, members: Vec<Lit>) -> MemberGraph {
        let mut edges = Vec::with_capacity(2 * members.len());
        self.edges().for_each(|(one, other, step)| edges.push((one as u32, other as u32, step)));
        MemberGraph::new(members, edges)
    }

    /// Requires that an edge holds wherever its ends are joined another way, so that one division has one set of edges.
    pub fn require_division(&self, draft: &mut Draft) {
        draft.model.graph(&MemberGraph { is_division: true, ..self.graph(self.members.clone()) });
        // Four edges round a corner are the commonest case, and clauses settle it soonest.
        for (corner, ways) in self.neighbours.iter().enumerate() {
            let later = ways.iter().filter(|way| way.0 > corner);
            for (one, other) in later
                .clone()
                .flat_map(|one| later.clone().map(move |other| (one, other)))
                .filter(|(one, other)| one.0 < other.0)
            {
                for far in self.neighbours[one.0].iter().filter(|far| far.0 > corner) {
                    let Some(last) = self.neighbours[other.0].iter().find(|last| last.0 == far.0) else { continue };
                    let ring = [one.1, far.1, last.1, other.1];
                    (0..4).for_each(|side| {
                        draft.clause((0..4).map(|index| if index == side { ring[index] } else { !ring[index] }))
                    });
                }
            }
        }
    }

    pub fn demand_connected(&self, draft: &mut Draft) {
        let connected = draft.unexcused();
        draft.model.graph(&MemberGraph { connected, ..self.graph(self.members.clone()) });
    }

    /// Holds when every member is reached from the first.
    pub fn is_connected(&self, draft: &mut Draft) -> Attempt<Lit> {
        let (mut firsts, mut is_begun) = (Vec::new(), Lit::FALSE);
        for &member in &self.members {
            firsts.push(draft.and([member, !is_begun]));
            is_begun = draft.or([member, is_begun]);
        }
        let mut exits: Vec<_> = self.neighbours.iter().map(|ways| ways.to_vec()).collect();
        exits.iter_mut().flatten().for_each(|(next, step)| *step = draft.and([*step, self.members[*next]]));
        let reached = reached(&firsts, &exits, draft)?;
        let strays: Vec<Lit> =
            self.members.iter().zip(reached).map(|(&member, reached)| draft.and([member, !reached])).collect();
        Ok(!draft.or(strays))
    }
}
