//! Reachability in a graph whose edges depend on the choices.
//!
//! "A node is reached exactly when an open edge leads to it from a reached node" is too weak on a
//! cycle, which can feed itself. So nodes are eliminated into a circuit while that is cheap. The
//! rest get that weak rule, and [`Cycles`] refutes each candidate in which some set of them is on
//! with nothing leading into it.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::edges::{Cycles, Edge};
use super::elimination::Elimination;
use super::limits::TOO_LARGE;
use crate::algorithms::sat::{Lit, Model};
use crate::engines::Attempt;
use crate::language::rules::{Move, Row, Terms};

/// Edges of one network.
const MAX_EDGES: usize = 1 << 22;

/// A graph that is explored from its sources, so it holds only what some configuration may reach.
pub struct Network<Key> {
    nodes: FxHashMap<Key, usize>,
    /// Of the nodes after the root.
    pub keys: Vec<Key>,
    pub edges: Vec<Edge>,
    explored: usize,
}

impl<Key: Copy + Eq + Hash> Network<Key> {
    pub fn new() -> Self {
        Self { nodes: FxHashMap::default(), keys: Vec::new(), edges: Vec::new(), explored: 0 }
    }

    pub fn link(&mut self, from: usize, key: Key, guard: Lit, cost: i64) -> Attempt<()> {
        if guard != Lit::FALSE {
            let to = *self.nodes.entry(key).or_insert_with(|| {
                self.keys.push(key);
                self.keys.len()
            });
            self.edges.push(Edge { from, to, guard, cost });
        }
        if self.edges.len() > MAX_EDGES { Err(TOO_LARGE.into()) } else { Ok(()) }
    }

    /// The node with a key, if some edge leads to it.
    pub fn node(&self, key: Key) -> Option<usize> {
        self.nodes.get(&key).copied()
    }

    /// The next node whose edges are yet to be added.
    pub fn unexplored(&mut self) -> Option<(usize, Key)> {
        let key = *self.keys.get(self.explored)?;
        self.explored += 1;
        Some((self.explored, key))
    }

    pub fn reach(&self, draft: &mut Draft) -> Attempt<Reach> {
        Reach::new(self.keys.len() + 1, &self.edges, draft)
    }
}

pub struct Reach {
    /// By node.
    pub reached: Vec<Lit>,
    /// By node: it lies on a cycle of open edges. Each such cycle shows in one of its nodes at
    /// least. Known only if every node was eliminated.
    pub returns: Option<Vec<Lit>>,
}

impl Reach {
    fn new(nodes: usize, edges: &[Edge], draft: &mut Draft) -> Attempt<Self> {
        let graph = Elimination::run(nodes, edges, draft)?;
        let model = &mut draft.model;
        let mut reached = vec![Lit::TRUE; nodes];
        let rest: Vec<usize> = graph.remaining().collect();
        rest.iter().for_each(|&node| reached[node] = model.variable());
        let mut cycles = Cycles::default();
        for &node in &rest {
            let feeds = graph
                .entries(node)
                .map(|(from, guard)| (rest.binary_search(&from).ok(), draft.model.and([reached[from], guard])));
            let feeds = feeds.collect();
            cycles.add(reached[node], feeds, &mut draft.model);
            draft.step()?;
        }
        let mut feeds = Vec::new();
        for &node in graph.order.iter().rev() {
            feeds.extend(graph.entries(node).map(|(from, guard)| draft.model.and([reached[from], guard])));
            reached[node] = draft.model.or(feeds.drain(..));
            draft.step()?;
        }
        if !rest.is_empty() {
            draft.lazy.cycles.push(cycles);
        }
        Ok(Self { reached, returns: rest.is_empty().then_some(graph.returns) })
    }
}

/// [`crate::language::rules::apply`] for all configurations at once. `attempt` gets each move, with the
/// literals that are all false when it is tried, and adds to `made` a literal for each way to make it.
pub fn apply(rows: &[Row], mut attempt: impl FnMut(Move, &Terms, &[Lit], &mut Vec<Lit>) -> Attempt<()>) -> Attempt<()> {
    for row in rows {
        let mut made = Vec::new();
        for branch in &row.branches {
            let earlier = made.clone();
            if !earlier.contains(&Lit::TRUE) {
                branch.moves().try_for_each(|one| attempt(one, &branch.terms, &earlier, &mut made))?;
            }
        }
    }
    Ok(())
}

/// Holds when both `wanted` do and none of the `earlier` moves was made.
pub fn guard(wanted: [Lit; 2], earlier: &[Lit], model: &mut Model) -> Lit {
    model.and(earlier.iter().map(|&made| !made).chain(wanted))
}
