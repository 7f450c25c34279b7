//! Reachability in a graph whose edges depend on the choices.
//!
//! "A node is reached exactly when an open edge leads to it from a reached node" is too weak on a
//! cycle, which can feed itself. So nodes are eliminated into a circuit while that is cheap. The
//! rest get that weak rule, and [`Cycles`] refutes each candidate in which some set of them is on
//! with nothing leading into it.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::elimination::Elimination;
use super::lowering::{Draft, TOO_LARGE};
use crate::algorithms::sat::{Lit, Model, Solution};
use crate::base::watch::Watch;
use crate::engines::Attempt;
use crate::language::rules::{Move, Row, Terms};

/// Edges of one network.
const MAX_EDGES: usize = 1 << 22;
/// The clauses made for one set of nodes that feeds itself. One would do; more are quicker.
const MAX_CUTS: usize = 16;

/// The node that is always reached, and from which an edge leads to each source.
pub const ROOT: usize = 0;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// The edge is open when this holds.
    pub guard: Lit,
    pub cost: i64,
}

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

    /// The next node whose edges are yet to be added.
    pub fn unexplored(&mut self) -> Option<(usize, Key)> {
        let key = *self.keys.get(self.explored)?;
        self.explored += 1;
        Some((self.explored, key))
    }

    pub fn reach(&self, draft: &mut Draft, watch: &Watch) -> Attempt<Reach> {
        let graph = Elimination::run(self.keys.len() + 1, &self.edges, draft, watch)?;
        let model = &mut draft.model;
        let mut reached = vec![Lit::TRUE; self.keys.len() + 1];
        let rest: Vec<usize> = graph.remaining().collect();
        rest.iter().for_each(|&node| reached[node] = model.variable());
        let mut cycles = Cycles::default();
        for &node in &rest {
            let feeds = graph
                .entries(node)
                .map(|(from, guard)| (rest.binary_search(&from).ok(), draft.model.and([reached[from], guard])));
            let feeds = feeds.collect();
            cycles.add(reached[node], feeds, &mut draft.model);
            draft.step(watch)?;
        }
        let mut feeds = Vec::new();
        for &node in graph.order.iter().rev() {
            feeds.extend(graph.entries(node).map(|(from, guard)| draft.model.and([reached[from], guard])));
            reached[node] = draft.model.or(feeds.drain(..));
            draft.step(watch)?;
        }
        if !rest.is_empty() {
            draft.cycles.push(cycles);
        }
        Ok(Reach { reached, returns: rest.is_empty().then_some(graph.returns) })
    }
}

pub struct Reach {
    /// By node.
    pub reached: Vec<Lit>,
    /// By node: it lies on a cycle of open edges. Each such cycle shows in one of its nodes at
    /// least. Known only if every node was eliminated.
    pub returns: Option<Vec<Lit>>,
}

/// Nodes that are on exactly when one of their feeds is: an open edge from a node that is on.
#[derive(Default)]
pub struct Cycles {
    on: Vec<Lit>,
    /// By node: the node that each feed comes from, or `None` for the root.
    feeds: Vec<Vec<(Option<usize>, Lit)>>,
}

impl Cycles {
    fn add(&mut self, on: Lit, feeds: Vec<(Option<usize>, Lit)>, model: &mut Model) {
        let lits = feeds.iter().map(|feed| feed.1);
        lits.clone().for_each(|feed| model.clause([!feed, on]));
        model.clause(lits.clone().chain([!on]));
        model.expose(lits.chain([on]));
        self.on.push(on);
        self.feeds.push(feeds);
    }

    /// For each set of nodes that only feeds itself: if one is on, something feeds the set from outside.
    pub fn cut(&self, candidate: &Solution, cuts: &mut Vec<Vec<Lit>>) {
        let live = |node: usize| self.feeds[node].iter().filter(|feed| candidate.holds(feed.1)).map(|feed| feed.0);
        let mut onward = vec![Vec::new(); self.on.len()];
        let mut sources = Vec::new();
        for node in 0..self.on.len() {
            live(node).for_each(|from| from.map_or(&mut sources, |from| &mut onward[from]).push(node));
        }
        let mut is_settled = vec![false; self.on.len()];
        flood(sources, &mut is_settled, |node| onward[node].iter().copied());
        for node in 0..self.on.len() {
            if is_settled[node] || !candidate.holds(self.on[node]) {
                continue;
            }
            // Nothing settled feeds this node's ancestors, or it would be settled too.
            let mut set = flood(vec![node], &mut is_settled, |node| live(node).flatten());
            set.sort_unstable();
            let feeds = set.iter().flat_map(|&node| &self.feeds[node]);
            let outside = feeds.filter(|feed| feed.0.is_none_or(|from| set.binary_search(&from).is_err()));
            let outside: Vec<Lit> = outside.map(|feed| feed.1).collect();
            cuts.extend(set.iter().take(MAX_CUTS).map(|&node| [&outside[..], &[!self.on[node]]].concat()));
            let fed = set.iter().flat_map(|&node| &onward[node]).copied().collect();
            flood(fed, &mut is_settled, |node| onward[node].iter().copied());
        }
    }
}

/// Marks and returns the unmarked nodes that can be reached from `pending`.
pub fn flood<Next: Iterator<Item = usize>>(
    mut pending: Vec<usize>,
    is_marked: &mut [bool],
    next: impl Fn(usize) -> Next,
) -> Vec<usize> {
    let mut found = Vec::new();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_marked[node], true) {
            found.push(node);
            pending.extend(next(node));
        }
    }
    found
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
