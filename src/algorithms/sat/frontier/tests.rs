//! The sweep against brute force, in random orders.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::algorithms::sat::partition::Partition;
use crate::algorithms::sat::tests::random::{Case, Shape};
use crate::algorithms::sat::{Lit, MemberGraph};

const SHAPES: [Shape; 4] = [Shape::Mixed, Shape::Covering, Shape::Packing, Shape::Counted];

/// Says whether the sweep took the case.
fn agrees(case: &Case, seed: u64) -> bool {
    let (rng, watch) = (&mut Rng::with_seed(seed), &Watch::default());
    let spread = rng.u32(1..40);
    let ranks: Vec<_> = (0..case.model.variables).map(|_| [rng.u32(..spread), rng.u32(..spread)]).collect();
    let Some(sweep) = FrontierSweep::new(&case.model, &|variable| ranks[variable]) else { return false };
    let cheapest = sweep.cheapest(u64::MAX, watch).unwrap().map(|solution| case.cost_of(&solution));
    assert_eq!(cheapest, case.solutions.values().min().copied(), "seed {seed}");
    let count = sweep.count(u64::MAX, watch).unwrap();
    count.inspect(|count| assert_eq!(*count, case.solutions.len().into(), "seed {seed}")).is_some()
}

#[test]
fn counts_and_costs_are_those_of_brute_force() {
    let taken = (0..2000).filter(|&seed| agrees(&Case::new(SHAPES[seed as usize % SHAPES.len()], seed), seed)).count();
    assert!(taken > 1500, "{taken}");
}

fn random_graph(lits: &[Lit], rng: &mut Rng) -> MemberGraph {
    let lit = |certain: f64, rng: &mut Rng| match lits[rng.usize(..lits.len())] {
        _ if rng.f64() < certain => Lit::from(rng.u8(..8) > 0),
        lit => [lit, !lit][rng.usize(..2)],
    };
    let (nodes, certain) = (rng.u32(2..9), [(); 2].map(|()| [0.1, 0.5, 1.0][rng.usize(..3)]));
    let members = (0..nodes).map(|_| lit(certain[0], rng)).collect();
    let mut edges = Vec::new();
    for _ in 0..rng.u32(nodes..2 * nodes) {
        let one = rng.u32(..nodes);
        edges.push((one, (one + rng.u32(1..nodes)) % nodes, lit(certain[1], rng)));
    }
    MemberGraph::new(members, edges)
}

fn allows(graph: &MemberGraph, values: &Solution) -> bool {
    let is_member = |node: u32| values.holds(graph.members[node as usize]);
    let edges = || graph.edges.iter().filter(|edge| is_member(edge.0) && is_member(edge.1));
    let mut partition = Partition::new(graph.members.len());
    edges().filter(|edge| values.holds(edge.2)).for_each(|edge| partition.join(edge.0 as usize, edge.1 as usize));
    let mut sizes = BTreeMap::new();
    for node in (0..graph.members.len()).filter(|&node| is_member(node as u32)) {
        *sizes.entry(partition.least(node)).or_insert(0) += 1;
    }
    let mut walls = edges().filter(|edge| graph.is_division && !values.holds(edge.2));
    (sizes.len() <= 1 || !values.holds(graph.connected))
        && sizes.values().all(|size| (graph.sizes[0]..=graph.sizes[1]).contains(size))
        && walls.all(|wall| partition.least(wall.0 as usize) != partition.least(wall.1 as usize))
}

#[test]
fn graphs_keep_the_solutions_that_their_components_allow() {
    let mut telling = 0;
    for seed in 0..3000 {
        let (mut case, rng) = (Case::new(SHAPES[seed as usize % 3], seed), &mut Rng::with_seed(!seed));
        let lits: Vec<Lit> = case.groups.iter().flat_map(|group| group.options()).collect();
        let (mut graph, before) = (random_graph(&lits, rng), case.solutions.len());
        for _ in 0..rng.usize(1..3) {
            graph = if rng.bool() { graph } else { random_graph(&lits, rng) };
            graph.connected = (rng.u8(..3) == 0).into();
            graph.sizes = [rng.usize(..4) * rng.usize(..2), if rng.bool() { usize::MAX } else { rng.usize(..7) }];
            graph.is_division = rng.bool();
            case.model.graph(&graph);
            let mut solutions = std::mem::take(&mut case.solutions);
            solutions.retain(|choices, _| allows(&graph, &case.values(choices)));
            case.solutions = solutions;
        }
        telling += usize::from(agrees(&case, seed) && (1..before).contains(&case.solutions.len()));
    }
    assert!(telling > 600, "{telling}");
}
