//! Edges that depend on the choices, and the lazy clauses that keep a cycle of them from feeding itself.

use crate::algorithms::sat::{Lit, Model, Solution};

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

/// Nodes that are on exactly when one of their feeds is: an open edge from a node that is on.
#[derive(Default)]
pub struct Cycles {
    on: Vec<Lit>,
    /// By node: the node that each feed comes from, or `None` for the root.
    feeds: Vec<Vec<(Option<usize>, Lit)>>,
}

impl Cycles {
    pub fn add(&mut self, on: Lit, feeds: Vec<(Option<usize>, Lit)>, model: &mut Model) {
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
