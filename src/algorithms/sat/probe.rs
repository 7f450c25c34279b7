//! Trying each option in turn, as a person does, for models with large components of bounded size.
//!
//! Such a component has a variable for each node that it might reach, and clause learning loses its way among them.
//! Assuming one option keeps the search near that option. If it is refuted before the search goes deep, it is ruled
//! out for good. Plain search and sweeps over the options take turns, and the sweeps go twice as deep each time.

use super::counter::Counter;
use super::graph::MemberGraph;
use super::literal::{Lit, Solution};
use super::model::Model;
use super::oracle::{Oracle, Verdict};
use crate::base::error::Result;

/// The decisions of the first plain search. Most models need no more.
const FIRST_DECISIONS: u64 = 1000;
/// A later plain search gets one decision for this many of the sweeps before it.
const DECISIONS_PER_PLAIN: u64 = 16;
const FIRST_DEPTH: usize = 4;
/// The decisions that one option may take, for each level of depth.
const DECISIONS_PER_LEVEL: u64 = 2000;
/// After sweeps this deep, each component with so few open members gets a counter for its size.
const DEPTH_TO_COUNT: usize = 16;
const MAX_COUNTED: usize = 128;

pub struct Prober {
    options: Vec<Lit>,
    /// The members and the sizes of the components that have no counter yet.
    uncounted: Vec<(Vec<Lit>, [usize; 2])>,
    pub first_decisions: u64,
}

impl Prober {
    pub fn suits(model: &Model) -> bool {
        model.graphs.iter().any(MemberGraph::has_range)
    }

    pub fn new(model: &Model) -> Self {
        let bounded = model.graphs.iter().filter(|graph| graph.has_range());
        Self {
            options: model.groups.items().to_vec(),
            uncounted: bounded.map(|graph| (graph.members.clone(), graph.sizes)).collect(),
            first_decisions: FIRST_DECISIONS,
        }
    }

    pub fn find(&mut self, oracle: &mut Oracle) -> Result<Option<Solution>> {
        let (mut decisions, mut depth) = (self.first_decisions, FIRST_DEPTH);
        loop {
            let mut verdict = oracle.try_solve(&[], decisions)?;
            let before = oracle.decisions();
            if verdict.is_none() {
                verdict = self.sweep(oracle, depth)?;
            }
            match verdict {
                Some(Verdict::Solved(solution)) => return Ok(Some(solution)),
                Some(Verdict::Core(_)) => return Ok(None),
                None if depth >= DEPTH_TO_COUNT => self.count_members(oracle),
                None => {}
            }
            let swept = oracle.decisions() - before;
            // Once the options are all settled, only plain search can settle the other variables.
            decisions = if swept <= decisions { 2 * decisions + 1 } else { decisions.max(swept / DECISIONS_PER_PLAIN) };
            depth = depth.saturating_mul(2);
        }
    }

    /// Tries the open options for as long as that rules out any. It may settle the whole question on the way.
    fn sweep(&self, oracle: &mut Oracle, depth: usize) -> Result<Option<Verdict>> {
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for &option in &self.options {
                if oracle.proven(option).is_some() {
                    continue;
                }
                match oracle.try_shallow(option, depth, DECISIONS_PER_LEVEL.saturating_mul(depth as u64))? {
                    Some(Verdict::Core(core)) if !core.is_empty() => {
                        oracle.clause([!option]);
                        has_gained = true;
                    }
                    None => {}
                    settled => return Ok(settled),
                }
            }
        }
        Ok(None)
    }

    /// What is left by now is often a matter of area, which the solver can learn about only through counters.
    fn count_members(&mut self, oracle: &mut Oracle) {
        self.uncounted.retain(|(members, [least, most])| {
            let certain = members.iter().filter(|&&member| oracle.proven(member) == Some(true)).count();
            let open: Vec<Lit> = members.iter().copied().filter(|&member| oracle.proven(member).is_none()).collect();
            let lacking = least.saturating_sub(certain);
            // With no certain member there may be no component at all.
            let is_ready = (1..=*most).contains(&certain) && (lacking.max(2)..=MAX_COUNTED).contains(&open.len());
            if is_ready {
                Counter::new(open, lacking, most - certain).require(oracle);
            }
            !is_ready
        });
    }
}
