//! Which nodes are in the region of a source.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::layout::{Labels, RegionLayout};
use super::routing::Routing;
use crate::algorithms::sat::{Lit, MemberGraph};
use crate::engines::Attempt;
use crate::engines::constraint::circuit::draft::Draft;

/// The label of a node, among those of one source.
fn label(labels: &[(usize, Lit)], node: usize) -> Lit {
    labels.binary_search_by_key(&node, |label| label.0).map_or(Lit::FALSE, |index| labels[index].1)
}

impl RegionLayout {
    pub fn is_source(&self, node: usize) -> bool {
        self.labels.contains_key(&node)
    }

    /// Each source so far whose region a node may be in, with the node's label.
    pub fn sources_at(&self, node: usize) -> &[(usize, Lit)] {
        &self.sources[node]
    }

    /// Holds when two nodes are members of one region.
    pub fn joined(&mut self, one: usize, other: usize, draft: &mut Draft) -> Attempt<Lit> {
        let both = [self.members[one], self.members[other]];
        let edge = self.neighbours[one].iter().find(|way| way.0 == other).map(|way| way.1);
        Ok(match edge {
            _ if one == other || both.contains(&Lit::FALSE) => draft.and(both),
            Some(step) if self.is_division => draft.and([both[0], both[1], step]),
            _ if self.is_source(other) => label(&self.labels[&other], one),
            _ => label(&self.labels_of(one, draft)?, other),
        })
    }

    /// Makes a node a source, if it is not one yet.
    pub fn labels_of(&mut self, source: usize, draft: &mut Draft) -> Attempt<Labels> {
        if let Some(known) = self.labels.get(&source) {
            return Ok(Rc::clone(known));
        }
        let twin = self.sources[source].iter().find(|(_, label)| draft.settled(*label) == Lit::TRUE);
        match twin.map(|(twin, _)| Rc::clone(&self.labels[twin])) {
            Some(shared) => Ok(self.register(source, shared)),
            None => self.add_source(source, [0, self.largest], draft),
        }
    }

    pub(super) fn register(&mut self, source: usize, labels: Labels) -> Labels {
        labels.iter().for_each(|&(node, label)| self.sources[node].push((source, label)));
        self.labels.insert(source, Rc::clone(&labels));
        labels
    }

    /// Makes a node a source, and requires that its region, if it has one, has a size within some bounds.
    pub fn add_source(&mut self, source: usize, sizes: [usize; 2], draft: &mut Draft) -> Attempt<Labels> {
        let nodes = self.within_reach(source, sizes[1], draft);
        let labels: Labels = nodes
            .iter()
            .map(|&node| (node, if node == source { self.members[node] } else { draft.model.variable() }))
            .collect();
        for &(node, label) in labels.iter() {
            draft.clause([!label, self.members[node]]);
            draft.clause([!label, self.members[source]]);
        }
        self.spread(&labels, draft)?;
        self.connect(source, &labels, sizes, draft);
        Ok(self.register(source, labels))
    }

    /// Whether a node may be in the region of a source, as far as is known.
    pub(super) fn admits(&self, source: usize, node: usize, draft: &Draft) -> bool {
        let is_rival = |node: usize| node != source && self.is_solitary[node] && self.is_solitary[source];
        let is_taken =
            |&(next, step): &(usize, Lit)| step == Lit::TRUE && self.members[next] == Lit::TRUE && is_rival(next);
        node == source
            || draft.settled(self.members[node]) != Lit::FALSE
                && !is_rival(node)
                && !self.neighbours[node].iter().any(is_taken)
    }

    /// The nodes that a region of at most `most` nodes may have if it has the source, in rising order.
    fn within_reach(&self, source: usize, most: usize, draft: &Draft) -> Vec<usize> {
        let (mut found, mut seen) = (vec![(source, 1)], FxHashSet::from_iter([source]));
        let mut done = 0;
        while let Some(&(node, size)) = found.get(done).filter(|(_, size)| *size < most) {
            done += 1;
            for &(next, step) in &self.neighbours[node] {
                if draft.settled(step) != Lit::FALSE && seen.insert(next) && self.admits(source, next, draft) {
                    found.push((next, size + 1));
                }
            }
        }
        let mut nodes: Vec<usize> = found.into_iter().map(|(node, _)| node).collect();
        nodes.sort_unstable();
        nodes
    }

    /// A label passes along each open edge. Where the next node has none, that closes the edge.
    pub(super) fn spread(&self, labels: &[(usize, Lit)], draft: &mut Draft) -> Attempt<()> {
        for &(node, here) in labels {
            draft.step()?;
            for &(next, step) in &self.neighbours[node] {
                let there = label(labels, next);
                draft.clause([!here, !step, !self.members[next], there]);
                if self.is_division && node < next {
                    draft.clause([!here, !there, step]);
                }
            }
        }
        Ok(())
    }

    pub(super) fn connect(&self, source: usize, labels: &[(usize, Lit)], sizes: [usize; 2], draft: &mut Draft) {
        // The source comes first in the graph, since distances are measured from the first member.
        let index = |node: usize| labels.binary_search_by_key(&node, |label| label.0).ok();
        let first = index(source).expect("a source has a label");
        let swapped = |index: usize| {
            if index == first {
                0
            } else if index == 0 {
                first as u32
            } else {
                index as u32
            }
        };
        let mut edges = Vec::new();
        for (one, &(node, _)) in labels.iter().enumerate() {
            let later = self.neighbours[node].iter().filter(|way| way.0 > node);
            edges.extend(later.filter_map(|&(next, step)| Some((swapped(one), swapped(index(next)?), step))));
        }
        let mut members: Vec<Lit> = labels.iter().map(|label| label.1).collect();
        members.swap(0, first);
        draft.model.graph(&MemberGraph { connected: Lit::TRUE, sizes, ..MemberGraph::new(members, edges) });
    }

    /// Adds what follows if no node has more than two edges: a region is then a path or a ring, and a path has two ends.
    ///
    /// Clause learning would find that out for one path at a time.
    pub fn require_two_ends(&self, draft: &mut Draft) {
        if self.degrees.iter().any(|&degree| degree > 2) {
            return;
        }
        let is_end = |node: usize| self.degrees[node] <= 1;
        // The sources whose other end is known, one for each path.
        let (mut is_leader, mut pairs) = (vec![false; self.members.len()], Vec::new());
        for source in (0..self.members.len()).filter(|&node| is_end(node) && self.is_source(node)) {
            let ends = self.labels[&source].iter().filter(|&&(node, _)| node != source && is_end(node));
            let partner = ends.clone().find(|end| draft.settled(end.1) == Lit::TRUE);
            is_leader[source] = partner.is_some_and(|partner| !is_leader[partner.0]);
            pairs.extend(partner.filter(|_| is_leader[source]).map(|partner| [source, partner.0]));
            draft.at_most_one(&mut ends.map(|end| draft.settled(end.1)).collect::<Vec<_>>());
        }
        for sources in &self.sources {
            let labels = sources.iter().filter(|(source, _)| is_leader[*source]).map(|source| source.1);
            draft.at_most_one(&mut labels.collect::<Vec<_>>());
        }
        draft.routings.extend(Routing::new(self, &pairs));
    }
}
