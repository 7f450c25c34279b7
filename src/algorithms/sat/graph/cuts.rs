//! The clauses that a complete assignment breaks.

use super::view::Explorer;
use crate::algorithms::sat::literal::{Lit, Solution};

const NONE: usize = usize::MAX;

/// The components of a complete assignment, each as a tree.
struct ComponentTrees {
    /// By node, the index of its component.
    components: Vec<usize>,
    /// By node, its parent with the edge to that, and its depth.
    parents: Vec<(u32, Lit, usize)>,
    /// The nodes of each component.
    trees: Vec<Vec<u32>>,
}

impl Explorer {
    pub fn push_cuts(&mut self, candidate: &Solution, cuts: &mut Vec<Vec<Lit>>) {
        let must_connect = candidate.holds(self.graph.connected) && !self.graph.has_range();
        if !must_connect && !self.graph.is_division {
            return;
        }
        let forest = self.forest(candidate);
        if must_connect && forest.trees.len() > 1 {
            let mut by_size: Vec<usize> = (0..forest.trees.len()).collect();
            by_size.sort_by_cached_key(|&tree| usize::MAX - forest.trees[tree].len());
            for &tree in &by_size {
                let other = by_size[usize::from(tree == by_size[0])];
                cuts.push(self.separation(&forest, tree, other, candidate));
            }
        }
        for &(one, other, step) in self.graph.edges.iter().filter(|_| self.graph.is_division) {
            let components = [one, other].map(|node| forest.components[node as usize]);
            if !candidate.holds(step) && components[0] == components[1] && components[0] != NONE {
                cuts.push(self.detour(&forest, [one, other], step));
            }
        }
    }

    fn forest(&self, candidate: &Solution) -> ComponentTrees {
        let nodes = self.graph.members.len();
        let mut forest = ComponentTrees {
            components: vec![NONE; nodes],
            parents: vec![(0, Lit::TRUE, 0); nodes],
            trees: Vec::new(),
        };
        for first in 0..nodes {
            if forest.components[first] != NONE || !candidate.holds(self.graph.members[first]) {
                continue;
            }
            forest.components[first] = forest.trees.len();
            let (mut tree, mut done) = (vec![first as u32], 0);
            while let Some(&node) = tree.get(done) {
                done += 1;
                for &(next, step) in &self.neighbours[node as usize] {
                    if forest.components[next as usize] == NONE
                        && candidate.holds(step)
                        && candidate.holds(self.member(next))
                    {
                        forest.components[next as usize] = forest.trees.len();
                        forest.parents[next as usize] = (node, step, forest.parents[node as usize].2 + 1);
                        tree.push(next);
                    }
                }
            }
            forest.trees.push(tree);
        }
        forest
    }

    /// If two components both have a member, something opens between them. Only the part of the first one's
    /// boundary that faces the other is named, so its holes do not weaken the clause.
    fn separation(&mut self, forest: &ComponentTrees, tree: usize, other: usize, candidate: &Solution) -> Vec<Lit> {
        // The constant sorts first, and a certain member makes for the strongest clause.
        let [inside, outside] = [tree, other].map(|tree| {
            forest.trees[tree].iter().copied().min_by_key(|&node| self.member(node)).expect("a component has a node")
        });
        let mut cut = vec![!self.graph.connected, !self.member(inside), !self.member(outside)];
        let mark = self.begin(outside);
        while let Some(node) = self.found.pop() {
            let ways = &self.neighbours[node as usize];
            let inward = ways.iter().filter(|(next, _)| forest.components[*next as usize] == tree);
            if inward.clone().any(|way| candidate.holds(way.1)) {
                cut.push(self.member(node));
                continue;
            }
            cut.extend(inward.map(|way| way.1));
            for &(next, _) in ways {
                if forest.components[next as usize] != tree && self.marks[next as usize] != mark {
                    self.marks[next as usize] = mark;
                    self.found.push(next);
                }
            }
        }
        cut
    }

    /// If the way round between the ends of an edge holds, so does the edge.
    fn detour(&self, forest: &ComponentTrees, mut ends: [u32; 2], step: Lit) -> Vec<Lit> {
        let mut cut = vec![step];
        while ends[0] != ends[1] {
            let depths = ends.map(|node| forest.parents[node as usize].2);
            if depths[0] > depths[1] {
                ends.reverse();
            }
            let (parent, step, _) = forest.parents[ends[1] as usize];
            cut.extend([!step, !self.member(ends[1])]);
            ends[1] = parent;
        }
        cut.push(!self.member(ends[0]));
        cut
    }
}
