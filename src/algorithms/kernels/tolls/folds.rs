//! All routes at once, from the finishes back: a node's value follows from those of the nodes that it leads to.
//!
//! Where every move leads to a later node, or every move to an earlier one, the nodes are taken in order. Otherwise a
//! depth-first search finds an order, and gives up if it meets a cycle.

use super::TollGraph;
use crate::base::error::Result;

/// What is asked of the routes.
#[derive(Clone, Copy)]
pub enum RouteFold {
    /// One more than the least cost, or 0 with no route.
    Cheapest,
    /// Likewise the greatest.
    Dearest,
    /// How many they are, modulo a number below 2^63. With none, the count stops at `u64::MAX`.
    Count(Option<u64>),
}

const UNSEEN: u8 = 0;
/// It is on the way from a start to the node in hand.
const OPEN: u8 = 1;
const DONE: u8 = 2;

impl TollGraph<'_> {
    /// Whether all moves lead the same way through the nodes.
    pub fn is_ordered(&self) -> bool {
        [1, -1].iter().any(|&sign| self.steps.iter().all(|&step| (step as i32).signum() == sign))
    }

    /// `None` if the traveller can come round to some node again.
    pub fn fold(&self, fold: RouteFold) -> Result<Option<u64>> {
        let with_cost = |onward: u64, cost: u64| if onward == 0 { 0 } else { onward + cost };
        match fold {
            // One less than 0 is the greatest of all.
            RouteFold::Cheapest => self.fold_with(1, |total, onward, cost| {
                total.wrapping_sub(1).min(with_cost(onward, cost).wrapping_sub(1)).wrapping_add(1)
            }),
            RouteFold::Dearest => self.fold_with(1, |total, onward, cost| total.max(with_cost(onward, cost))),
            RouteFold::Count(modulus) => {
                self.fold_with(modulus.map_or(1, |modulus| 1 % modulus), |total, onward, _| {
                    let sum = total.saturating_add(onward);
                    sum.min(sum.wrapping_sub(modulus.unwrap_or(0)))
                })
            }
        }
    }

    /// `join` adds a move to a total, given the value that it leads to and its cost. A value of 0 adds nothing.
    fn fold_with(&self, at_finish: u64, join: impl Fn(u64, u64, u64) -> u64) -> Result<Option<u64>> {
        let values = &mut self.by_node::<u64>()?[..];
        let count = values.len() as u32;
        if self.is_ordered() {
            let leads_on = self.steps.iter().all(|&step| step as i32 > 0);
            for turn in 0..count {
                if turn % 4096 == 0 {
                    self.watch.check()?;
                }
                self.settle(if leads_on { count - 1 - turn } else { turn }, values, at_finish, &join);
            }
        } else if !self.depth_first(|node| self.settle(node, values, at_finish, &join))? {
            return Ok(None);
        }
        Ok(Some(self.starts.iter().fold(0, |total, &(node, cost)| join(total, values[node as usize], cost.into()))))
    }

    /// Works out a node's value from those of the nodes that it leads to.
    #[inline(always)]
    fn settle(&self, node: u32, values: &mut [u64], at_finish: u64, join: &impl Fn(u64, u64, u64) -> u64) {
        let mut total = if self.is_finish(node) { at_finish } else { 0 };
        for (next, toll) in self.moves(node) {
            let onward = values.get(next as usize).copied().unwrap_or(0) * u64::from(toll != 0);
            total = join(total, onward, u64::from(toll.wrapping_sub(1)));
        }
        values[node as usize] = total;
    }

    /// Calls `settle` with each node that can be reached, after all that it leads to. False if there is a cycle.
    #[inline(always)]
    fn depth_first(&self, mut settle: impl FnMut(u32)) -> Result<bool> {
        let (marks, mut stack) = (&mut self.by_node::<u8>()?[..], Vec::new());
        for &(start, _) in &self.starts {
            stack.push(start);
            while let Some(node) = stack.pop() {
                if marks[node as usize] == UNSEEN {
                    self.watch.tick()?;
                    marks[node as usize] = OPEN;
                    stack.push(node);
                    for (next, toll) in self.moves(node) {
                        match std::hint::select_unpredictable(
                            toll == 0,
                            DONE,
                            *marks.get(next as usize).unwrap_or(&DONE),
                        ) {
                            UNSEEN => stack.push(next),
                            OPEN => return Ok(false),
                            _ => {}
                        }
                    }
                } else if marks[node as usize] == OPEN {
                    marks[node as usize] = DONE;
                    settle(node);
                }
            }
        }
        Ok(true)
    }
}
