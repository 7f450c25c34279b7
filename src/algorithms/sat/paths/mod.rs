//! Paths that join given pairs of nodes and share none.
//!
//! Nearly all of the ways to draw such paths have detours, and a search is slow to see through them. But any paths can
//! be pulled *taut*: cut each detour short, and fold each corner over a free node that comes later. Every step makes the
//! paths shorter, or keeps their length and moves them to later nodes, so the pulling ends. And every step leaves a node
//! free. So if no taut paths leave a node free, then no paths at all do, and all paths are taut.

mod clauses;
mod graph;
mod labels;

pub use self::graph::PathGraph;

use batsat::SolverOpts;

use self::clauses::PathClauses;
use super::literal::{Lit, Solution};
use super::oracle::{Oracle, Verdict};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// The solver does best by following its last few conflicts, starting afresh often, and keeping what it has learnt.
fn solver_options() -> SolverOpts {
    SolverOpts {
        var_decay: 0.8,
        restart_first: 10,
        // batsat allows no constant interval.
        restart_inc: 1.001,
        min_learnts_lim: 15_000,
        learntsize_factor: 0.01,
        ..SolverOpts::default()
    }
}

/// Which paths a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    /// They leave no node free.
    Filling,
    /// These may run beside themselves, but not within a ring of four nodes.
    TautFilling,
    /// They are taut, never run beside themselves, and leave some node free.
    TautWithRoom,
}

pub enum PathVerdict {
    /// By edge, whether it is used.
    Found(Vec<bool>),
    NoMore,
    GaveUp,
}

pub struct PathSearch<'a> {
    graph: &'a PathGraph,
    /// By edge.
    links: Vec<Lit>,
    oracle: Oracle<'a>,
}

impl<'a> PathSearch<'a> {
    /// Takes, by edge, whether it may be used.
    pub fn new(graph: &'a PathGraph, is_open: &[bool], kind: PathKind, watch: &'a Watch) -> Result<Self> {
        let (model, links) = PathClauses::build(graph, is_open, kind);
        Ok(Self { graph, links, oracle: Oracle::with_options(&model, None, watch, solver_options())? })
    }

    /// Paths that have not been given yet, if they can be found in so many of the solver's steps.
    pub fn next(&mut self, steps: u64) -> Result<PathVerdict> {
        let last = self.oracle.steps() + steps;
        while let Some(left) = last.checked_sub(self.oracle.steps()) {
            match self.oracle.try_solve(&[], left)? {
                Some(Verdict::Solved(candidate)) => {
                    if let Some(is_used) = self.rule_out(&candidate) {
                        return Ok(PathVerdict::Found(is_used));
                    }
                }
                Some(Verdict::Core(_)) => return Ok(PathVerdict::NoMore),
                None => break,
            }
        }
        Ok(PathVerdict::GaveUp)
    }

    /// Forbids the rings of a candidate. If it has none, forbids its paths and returns them.
    fn rule_out(&mut self, candidate: &Solution) -> Option<Vec<bool>> {
        let is_used: Vec<bool> = self.links.iter().map(|&link| candidate.holds(link)).collect();
        let rings = self.graph.rings(&is_used);
        for ring in &rings {
            self.oracle.clause(ring.iter().map(|&edge| !self.links[edge as usize]));
        }
        rings.is_empty().then(|| {
            self.oracle.clause(self.links.iter().filter(|&&link| candidate.holds(link)).map(|&link| !link));
            is_used
        })
    }
}
