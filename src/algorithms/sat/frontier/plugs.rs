//! When a sweep takes in each node of a graph, and which [plugs](super::components) that uses.

use super::components::{MAX_PLUGS, NodeStep, PlugSet};
use super::order::DecisionOrder;
use crate::algorithms::sat::graph::MemberGraph;
use crate::algorithms::sat::literal::Lit;
use crate::base::bits::ones;
use crate::base::lists::Lists;

pub struct PlugPlan {
    /// In order, each with the stage after which it is made.
    pub steps: Vec<(usize, NodeStep<Lit>)>,
    /// The most plugs at any time.
    pub plugs: usize,
}

/// The graphs, with those on the same nodes and edges made into one.
pub fn merged(graphs: &[MemberGraph]) -> Vec<MemberGraph> {
    let mut merged: Vec<MemberGraph> = Vec::new();
    for graph in graphs {
        let is_alike = |last: &&mut MemberGraph| {
            (&last.members, &last.edges) == (&graph.members, &graph.edges)
                && [last.connected, graph.connected].contains(&Lit::FALSE)
        };
        match merged.iter_mut().rev().take(2).find(is_alike) {
            Some(last) => {
                last.connected = if last.connected == Lit::FALSE { graph.connected } else { last.connected };
                last.sizes = [last.sizes[0].max(graph.sizes[0]), last.sizes[1].min(graph.sizes[1])];
                last.is_division |= graph.is_division;
            }
            None => merged.push(graph.clone()),
        }
    }
    merged
}

impl PlugPlan {
    /// `None` if there would be too many plugs.
    pub fn new(graph: &MemberGraph, order: &DecisionOrder) -> Option<Self> {
        let neighbours = graph.neighbours();
        let stages = stages(graph, &neighbours, order);
        let mut nodes: Vec<usize> = (0..graph.members.len()).collect();
        nodes.sort_by_cached_key(|&node| stages[node]);

        let (mut plan, mut in_use) = (Self { steps: Vec::new(), plugs: 0 }, 0 as PlugSet);
        let mut is_taken_in = vec![false; nodes.len()];
        // Each node that some plugs lead to, with those plugs.
        let mut awaited: Vec<(usize, PlugSet)> = Vec::new();
        for node in nodes {
            is_taken_in[node] = true;
            let entries = awaited.iter().position(|own| own.0 == node).map_or(0, |index| awaited.swap_remove(index).1);
            let spent = awaited.iter().fold(entries, |spent, &(_, plugs)| spent & !plugs);
            in_use &= !spent;
            let mut exits: Vec<(usize, Lit)> = Vec::new();
            for &(next, edge) in neighbours[node].iter().filter(|way| !is_taken_in[way.0 as usize]) {
                // Edges with one literal would have one label, so they share a plug.
                let shared = exits.iter().find(|exit| exit.1 == edge).map(|exit| exit.0);
                let plug = shared.or_else(|| ones(!in_use).next()).filter(|&plug| plug < MAX_PLUGS)?;
                exits.extend(shared.is_none().then_some((plug, edge)));
                (in_use, plan.plugs) = (in_use | 1 << plug, plan.plugs.max(plug + 1));
                match awaited.iter_mut().find(|own| own.0 == next as usize) {
                    Some(own) => own.1 |= 1 << plug,
                    None => awaited.push((next as usize, 1 << plug)),
                }
            }
            let claims = awaited.iter().filter(|own| graph.members[own.0] == Lit::TRUE).map(|own| own.1).collect();
            plan.steps.push((stages[node], NodeStep { member: graph.members[node], entries, spent, exits, claims }));
        }
        Some(plan)
    }
}

/// By node, the stage that settles it and all its edges. If they are all constants, it goes with its earliest neighbour,
/// so that its plugs are not there for longer than they have to be.
fn stages(graph: &MemberGraph, neighbours: &Lists<(u32, Lit)>, order: &DecisionOrder) -> Vec<usize> {
    let own_stage = |(&member, ways): (&Lit, &[(u32, Lit)])| {
        let lits = ways.iter().map(|way| way.1).chain([member]);
        lits.filter(|lit| lit.variable() > 0).map(|lit| order.stage_of(lit)).max()
    };
    let mut stages: Vec<Option<usize>> = graph.members.iter().zip(neighbours.iter()).map(own_stage).collect();
    let mut known: Vec<usize> = (0..stages.len()).filter(|&node| stages[node].is_some()).collect();
    known.sort_by_cached_key(|&node| stages[node].unwrap_or(0));
    let mut done = 0;
    while let Some(&node) = known.get(done) {
        for next in neighbours[node].iter().map(|way| way.0 as usize) {
            if stages[next].is_none() {
                stages[next] = stages[node];
                known.push(next);
            }
        }
        done += 1;
    }
    stages.into_iter().map(Option::unwrap_or_default).collect()
}
