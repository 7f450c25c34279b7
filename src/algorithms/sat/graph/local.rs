//! What follows from the component around one node.
//!
//! Each check searches outward from a node whose surroundings have just changed, and stops as soon
//! as it is plain that nothing follows. Nothing is kept between checks, so backtracking costs nothing.

use super::view::{Assignment, Explorer, Finding};
use crate::algorithms::sat::literal::Lit;

/// Whether a larger component is cut off is left to the check of the complete assignment.
const MAX_LOCAL: usize = 128;

impl Explorer {
    /// Checks the component of a member: it may be too large, or have to grow through its only way out.
    pub fn check_component(&mut self, start: u32, known: Assignment, finding: &mut Finding) {
        let [least, most] = self.graph.sizes;
        let mark = self.begin(start);
        let is_whole = self.flood_members(mark, known);
        if self.found.len() > most {
            finding.forced.push(Lit::FALSE);
            return self.push_component(&mut finding.reason);
        }
        if !is_whole {
            return;
        }
        let marks = &self.marks;
        self.exits.retain(|&(next, _)| marks[next as usize] != mark);
        if self.exits.iter().all(|exit| exit.0 == self.exits[0].0) {
            self.grow(mark, self.found.len() < least, known, finding);
        }
        if finding.forced.is_empty() && self.graph.is_division {
            self.close_inner_edges(mark, known, finding);
        }
        if finding.forced.is_empty() && most != usize::MAX && !self.graph.has_range() {
            self.forbid_excess(mark, known, finding);
        }
    }

    /// Finds the members joined to the first, and says whether it found them all.
    fn flood_members(&mut self, mark: u32, known: Assignment) -> bool {
        let [least, most] = self.graph.sizes;
        let is_bounded = most != usize::MAX;
        let enough = if is_bounded { most + 1 } else { least.max(MAX_LOCAL) };
        let mut done = 0;
        while let Some(&node) = self.found.get(done) {
            let has_two_exits = self.exits.first().map(|exit| exit.0) != self.exits.last().map(|exit| exit.0);
            if self.found.len() >= enough || has_two_exits && !is_bounded {
                return false;
            }
            done += 1;
            for &(next, step) in &self.neighbours[node as usize] {
                let member = self.graph.members[next as usize];
                if self.marks[next as usize] == mark || known.fails(step) || known.fails(member) {
                    continue;
                }
                if known.holds(step) && known.holds(member) {
                    self.marks[next as usize] = mark;
                    self.found.push(next);
                    self.steps.push(step);
                } else {
                    self.exits.push((next, step));
                }
            }
        }
        true
    }

    /// Adds to a reason that the nodes found are joined.
    fn push_component(&self, reason: &mut Vec<Lit>) {
        reason.extend(self.found.iter().map(|&node| self.member(node)).chain(self.steps.iter().copied()));
    }

    /// Takes the only way out of a component that is too small, or that is not the only one.
    fn grow(&self, mark: u32, is_small: bool, known: Assignment, finding: &mut Finding) {
        let by_time = |lit: &Lit| known.time(*lit);
        if !is_small {
            if !known.holds(self.graph.connected) {
                return;
            }
            let outside = self.graph.members.iter().zip(&self.marks).filter(|(_, seen)| **seen != mark);
            let other = outside.map(|(&member, _)| member).min_by_key(by_time);
            let Some(other) = other.filter(|&other| known.holds(other)) else { return };
            finding.reason.extend([other, self.graph.connected]);
        }
        finding.reason.extend(self.found.iter().map(|&node| self.member(node)).min_by_key(by_time));
        self.push_boundary(mark, known, &mut finding.reason);
        match self.exits[..] {
            [] => finding.forced.push(Lit::FALSE),
            [(next, step)] => finding.forced.extend([self.member(next), step]),
            [(next, _), ..] => finding.forced.push(self.member(next)),
        }
        finding.forced.retain(|&lit| !known.holds(lit));
        if finding.forced.is_empty() {
            finding.reason.clear();
        }
    }

    fn close_inner_edges(&self, mark: u32, known: Assignment, finding: &mut Finding) {
        let ways = self.found.iter().flat_map(|&node| &self.neighbours[node as usize]);
        let inner = ways.filter(|&&(next, step)| self.marks[next as usize] == mark && !known.holds(step));
        finding.forced.extend(inner.map(|way| way.1));
        if !finding.forced.is_empty() {
            self.push_component(&mut finding.reason);
        }
    }

    /// Closes the ways out that would make the component too large.
    fn forbid_excess(&mut self, mark: u32, known: Assignment, finding: &mut Finding) {
        let (size, most) = (self.found.len(), self.graph.sizes[1]);
        for exit in 0..self.exits.len() {
            let (next, step) = self.exits[exit];
            let (decided, undecided) =
                if known.holds(step) { (step, self.member(next)) } else { (self.member(next), step) };
            if !known.holds(decided) {
                continue;
            }
            if size == most {
                finding.forced.push(!undecided);
                finding.reason.push(decided);
                continue;
            }
            self.flood_beyond(next, mark, known);
            if self.found.len() > most {
                finding.forced.push(!undecided);
                finding.reason.push(decided);
                self.found.swap_remove(size);
                break;
            }
            self.found.truncate(size);
            self.steps.truncate(size - 1);
        }
        if !finding.forced.is_empty() {
            self.push_component(&mut finding.reason);
        }
    }

    /// Adds a node to those found, with the members that it would bring along, until they are too many.
    fn flood_beyond(&mut self, first: u32, mark: u32, known: Assignment) {
        let (trial, mut done) = (self.fresh_mark(), self.found.len());
        self.marks[first as usize] = trial;
        self.found.push(first);
        while done < self.found.len() && self.found.len() <= self.graph.sizes[1] {
            for &(next, step) in &self.neighbours[self.found[done] as usize] {
                let is_new = ![mark, trial].contains(&self.marks[next as usize]);
                if is_new && known.holds(step) && known.holds(self.graph.members[next as usize]) {
                    self.marks[next as usize] = trial;
                    self.found.push(next);
                    self.steps.push(step);
                }
            }
            done += 1;
        }
    }

    /// Checks that a component would have room at a node. With no room to spare, it takes every node there.
    pub fn check_room(&mut self, start: u32, known: Assignment, finding: &mut Finding) {
        let (least, mark) = (self.graph.sizes[0], self.begin(start));
        let mut done = 0;
        while let Some(&node) = self.found.get(done) {
            done += 1;
            for &(next, step) in &self.neighbours[node as usize] {
                if self.marks[next as usize] != mark
                    && !known.fails(step)
                    && !known.fails(self.graph.members[next as usize])
                {
                    self.marks[next as usize] = mark;
                    self.found.push(next);
                }
            }
            if self.found.len() > least {
                return;
            }
        }
        let members = self.found.iter().map(|&node| self.member(node));
        if self.found.len() < least {
            finding.forced.extend(members.map(|member| !member));
        } else if let Some(inside) = members.clone().find(|&member| known.holds(member)) {
            finding.forced.extend(members.filter(|&member| !known.holds(member)));
            finding.reason.extend((!finding.forced.is_empty()).then_some(inside));
        }
        if !finding.forced.is_empty() {
            self.push_boundary(mark, known, &mut finding.reason);
        }
    }
}
