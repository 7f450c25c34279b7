//! How far one component of bounded size can reach.
//!
//! If the component may have 5 members and 3 are certain, it can take in only the nodes that are
//! reached from a member through at most 2 undecided ones. A check may rule out many nodes, and the
//! solver asks about few of them, so their reasons are worked out only when it asks.

use std::collections::VecDeque;

use super::view::{Assignment, Explorer, Finding};
use crate::algorithms::sat::literal::Lit;

const UNREACHED: u32 = u32::MAX;

impl Explorer {
    /// A certain member, and how many more there may be. It is negative if there are too many.
    fn root_and_spare(&self, known: Assignment) -> Option<(u32, i64)> {
        let root = self.graph.members.iter().position(|&member| known.holds(member))?;
        let certain = self.graph.members.iter().filter(|&&member| known.holds(member)).count();
        Some((root as u32, self.graph.sizes[1] as i64 - certain as i64))
    }

    fn push_certain(&self, known: Assignment, reason: &mut Vec<Lit>) {
        reason.extend(self.graph.members.iter().filter(|&&member| known.holds(member)));
    }

    /// Sets each node's distance, up to `limit`: how many members must be added to join it to `start`,
    /// both included. `is_open` gets the distance so far and each edge. Says whether the limit was met.
    fn measure(
        &mut self,
        start: u32,
        limit: u32,
        known: Assignment,
        mut is_open: impl FnMut(u32, u32, Lit, Lit) -> bool,
    ) -> bool {
        let members = &self.graph.members;
        self.distances.clear();
        self.distances.resize(members.len(), UNREACHED);
        let first = u32::from(!known.holds(members[start as usize]));
        if first > limit {
            return true;
        }
        self.distances[start as usize] = first;
        let (mut pending, mut is_limited) = (VecDeque::from(std::mem::take(&mut self.found)), false);
        pending.clear();
        pending.push_back(start);
        while let Some(node) = pending.pop_front() {
            let so_far = self.distances[node as usize];
            for &(next, step) in &self.neighbours[node as usize] {
                let member = members[next as usize];
                if self.distances[next as usize] != UNREACHED || !is_open(so_far, next, step, member) {
                    continue;
                }
                if known.holds(member) {
                    self.distances[next as usize] = so_far;
                    pending.push_front(next);
                } else if so_far < limit {
                    self.distances[next as usize] = so_far + 1;
                    pending.push_back(next);
                } else {
                    is_limited = true;
                }
            }
        }
        self.found = pending.into();
        is_limited
    }

    pub fn check_range(&mut self, known: Assignment, finding: &mut Finding) {
        let Some((root, spare)) = self.root_and_spare(known) else { return };
        let Ok(spare) = u32::try_from(spare.min(u32::MAX.into())) else {
            finding.forced.push(Lit::FALSE);
            return self.push_certain(known, &mut finding.reason);
        };
        self.measure(root, spare, known, |_, _, step, member| !known.fails(step) && !known.fails(member));
        for (node, (&member, &distance)) in self.graph.members.iter().zip(&self.distances).enumerate() {
            if distance == UNREACHED && !known.fails(member) {
                finding.forced.push(!member);
                finding.far_nodes.push(node as u32);
            }
        }
        if finding.forced.is_empty() {
            self.check_room(root, known, finding);
        }
    }

    /// Why a node was too far to be a member: what stands in the way of each path that would be short enough.
    pub fn explain_far(&mut self, node: u32, known: Assignment, reason: &mut Vec<Lit>) {
        let Some((root, spare)) = self.root_and_spare(known) else { return };
        let mut obstacles = Vec::new();
        let is_limited = self.measure(node, spare as u32, known, |so_far, next, step, member| {
            let obstacle = known.obstacle(step, member);
            obstacles.extend(obstacle.map(|obstacle| (obstacle, so_far, next)));
            obstacle.is_none()
        });
        if is_limited {
            self.measure(root, spare as u32, known, |_, _, _, _| true);
            obstacles
                .retain(|&(_, so_far, next)| i64::from(so_far) + i64::from(self.distances[next as usize]) <= spare);
            self.push_certain(known, reason);
        } else {
            obstacles.retain(|&(_, _, next)| self.distances[next as usize] == UNREACHED);
            reason.push(self.member(root));
        }
        reason.extend(obstacles.iter().map(|obstacle| obstacle.0));
    }
}
