//! Each method alone against brute force, since on small models the first to run always finishes.

use fastrand::Rng;

use super::*;
use crate::algorithms::sat::tests::random::{Case, Shape};
use crate::algorithms::sat::{Lit, Model, ModelSearch};
use crate::base::watch::Watch;

/// Runs `method`, which says whether it accepts a model, and requires it to accept so many.
fn check(least_accepted: usize, method: impl Fn(Task, &mut Incumbent) -> bool) {
    let mut accepted = 0;
    for seed in 0..1000 {
        let case = Case::new(Shape::ALL[seed as usize % Shape::ALL.len()], seed);
        let watch = &Watch::default();
        let task = Task::new(&case.model, watch);
        let Some(&least) = case.solutions.values().min().filter(|_| !case.has_lazy_clauses()) else {
            continue;
        };
        let (choices, &cost) = case.solutions.iter().max_by_key(|(_, cost)| **cost).unwrap();
        let report = |cost, bound| assert!(bound <= least && least <= cost, "seed {seed}");
        let progress = PartTotals::new(cost, case.model.base_cost, &report);
        let mut best = Incumbent::new(case.values(choices), cost, case.model.base_cost, &progress);
        if !best.is_optimal() && method(task, &mut best) {
            assert!(best.is_optimal(), "seed {seed}");
            best.solution.0.truncate(case.model.variables);
            assert_eq!(case.cost_of(&best.solution), least, "seed {seed}");
            accepted += 1;
        }
    }
    assert!(accepted >= least_accepted, "only {accepted} accepted");
}

fn prove_by_cores(task: Task, best: &mut Incumbent) -> bool {
    let mut cores = Cores::new(task, &Objective::plain(task.model)).unwrap();
    while !best.is_optimal() {
        cores.run(best, 20).unwrap();
    }
    true
}

#[test]
fn plain_cores_prove_optima() {
    check(600, prove_by_cores);
}

#[test]
fn priced_cores_prove_optima_however_rough_the_prices() {
    for rounds in [1, 6] {
        check(500, |task, best| {
            Relaxation::suits(task.model) && {
                let model = &bundles::bundle(task.model, task.watch).unwrap();
                let mut relaxation = Relaxation::new(model);
                for _ in 0..rounds {
                    relaxation.round(task.watch).unwrap();
                }
                let mut cores = Cores::new(Task { model, ..task }, &relaxation.objective()).unwrap();
                cores.run(best, u64::MAX).is_ok()
            }
        });
    }
}

#[test]
fn matching_proves_optima() {
    check(30, |task, best| matching::minimise(task.model, best, task.watch).is_ok() && best.is_optimal());
}

#[test]
fn special_methods_decline_other_shapes() {
    let (mut model, watch) = (Model::default(), &Watch::default());
    let lits = [(); 3].map(|()| model.group(2).option(1));
    for (at, &lit) in lits.iter().enumerate() {
        model.soft_clause([lit], 1);
        model.at_most_one([lit, lits[(at + 1) % 3]]);
    }
    let progress = PartTotals::new(3, 0, &|_, _| {});
    let mut best = Incumbent::new(model.taking([0; 3]), 3, 0, &progress);
    // The exclusions are an odd cycle, and bind the literals that cost nothing.
    matching::minimise(&model, &mut best, watch).unwrap();
    assert_eq!((best.cost(), best.bound()), (3, 0));
    assert!(Hitting::new(&model).is_none());
}

#[test]
fn hitting_proves_optima() {
    check(30, |task, best| {
        Hitting::new(task.model)
            .is_some_and(|mut hitting| hitting.run(best, u64::MAX, task.watch).is_ok() && best.is_optimal())
    });
}

/// Groups at the crossings of two families of lines. An option covers its line to one side, and
/// every crossing wants covering.
fn crossing_lines(size: usize, rng: &mut Rng) -> Model {
    let mut model = Model::default();
    let mut covers: Vec<Vec<Lit>> = vec![Vec::new(); size * size];
    for _ in 0..3 * size {
        let (group, across, down) = (model.group(4), rng.usize(..size), rng.usize(..size));
        for at in 0..size {
            covers[across * size + at].push(group.option(usize::from(at < down)));
            covers[at * size + down].push(group.option(2 + usize::from(at < across)));
        }
    }
    covers.into_iter().for_each(|lits| model.soft_clause(lits, rng.i64(1..3)));
    model
}

#[test]
fn cuts_hold_in_every_solution() {
    let (rng, watch) = (&mut Rng::with_seed(1), &Watch::default());
    let model = bundles::bundle(&crossing_lines(12, rng), watch).unwrap();
    let value = |lit: Lit| {
        if model.groups.items().contains(&lit) { 0.1 } else { 1.0 }
    };
    let cuts = cuts::Cuts::new(&model).broken_by(value);
    assert!(cuts.len() > 10);
    for cut in cuts {
        let denial: Vec<Lit> = cut.iter().map(|&lit| !lit).collect();
        assert!(ModelSearch::new(&model, watch).conflict(&denial).unwrap().is_some());
    }
}

#[test]
fn the_whole_method_agrees_with_plain_cores_past_brute_force() {
    for seed in 0..12 {
        let model = &crossing_lines(8 + seed as usize / 2, &mut Rng::with_seed(seed));
        let watch = &Watch::default();
        let optimum = ModelSearch::new(model, watch).minimise(&|_, _| {}).unwrap().unwrap();
        let first = model.taking(std::iter::repeat(0));
        let (cost, progress) = (model.cost(&first), PartTotals::new(0, 0, &|_, _| {}));
        let mut best = Incumbent::new(first, cost, 0, &progress);
        prove_by_cores(Task::new(model, watch), &mut best);
        assert_eq!(model.cost(&optimum), best.cost(), "seed {seed}");
    }
}
