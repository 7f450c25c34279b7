//! Every question, on seeded random models, against trying every assignment of the groups.

pub mod random;

use std::ops::ControlFlow;
use std::sync::atomic::Ordering;

use num_bigint::BigUint;

use self::random::{Case, Shape};
use super::counter::Counter;
use super::oracle::{Oracle, Verdict};
use super::probe::Prober;
use super::{Backtracker, Lit, Model, ModelSearch, Solution, TooLarge};
use crate::base::error::{Error, Stop};
use crate::base::watch::{Budget, Watch};

fn with_search<T>(model: &Model, ask: impl FnOnce(ModelSearch) -> T) -> T {
    ask(ModelSearch::new(model, &Watch::default()))
}

fn for_cases(seeds: u64, check: impl Fn(&Case, ModelSearch)) {
    let mut solvable = 0;
    for seed in 0..seeds {
        let case = Case::new(Shape::ALL[seed as usize % Shape::ALL.len()], seed);
        let lazy = |candidate: &Solution| case.broken_lazy_clauses(candidate);
        println!("seed {seed}");
        let watch = &Watch::default();
        let lazy = case.has_lazy_clauses().then_some(&lazy as _);
        check(&case, ModelSearch { lazy, ..ModelSearch::new(&case.model, watch) });
        solvable += u64::from(!case.solutions.is_empty());
    }
    assert!(solvable > seeds / 2 && solvable < seeds, "{solvable} of {seeds} have a solution");
}

#[test]
fn finds_a_solution_and_another() {
    for_cases(1500, |case, search| {
        let Some(first) = search.find().unwrap() else {
            return assert!(case.solutions.is_empty());
        };
        case.cost_of(&first);
        let second = search.another(&first).unwrap();
        assert_eq!(second.is_some(), case.solutions.len() > 1);
        if let Some(second) = second {
            case.cost_of(&second);
            assert_ne!(case.choices(&first), case.choices(&second));
        }
    });
}

#[test]
fn probing_finds_a_solution_exactly_if_there_is_one() {
    for_cases(1500, |case, search| {
        let mut oracle = Oracle::new(&case.model, search.lazy, search.watch).unwrap();
        let mut prober = Prober::new(&case.model);
        prober.first_decisions = 0;
        let found = prober.find(&mut oracle).unwrap();
        assert_eq!(found.inspect(|found| _ = case.cost_of(found)).is_some(), !case.solutions.is_empty());
    });
}

#[test]
fn a_counter_allows_exactly_the_counts_between_its_bounds() {
    let watch = &Watch::default();
    for (size, least, most) in
        (2..8).flat_map(|size| (0..=size).flat_map(move |least| (0..=size).map(move |most| (size, least, most))))
    {
        let mut model = Model::default();
        let lits: Vec<Lit> = (0..size).map(|_| model.variable()).collect();
        let mut oracle = Oracle::new(&model, None, watch).unwrap();
        Counter::new(lits.clone(), least, most).require(&mut oracle);
        for set in 0..1_usize << size {
            let taken: Vec<Lit> =
                (0..size).map(|bit| if set >> bit & 1 == 1 { lits[bit] } else { !lits[bit] }).collect();
            let is_allowed = matches!(oracle.solve(&taken).unwrap(), Verdict::Solved(_));
            assert_eq!(is_allowed, (least..=most).contains(&(set.count_ones() as usize)), "{least} to {most}: {set:b}");
        }
    }
}

#[test]
fn backtracking_and_wishing_find_only_solutions() {
    for_cases(1500, |case, search| {
        let wishes = case.groups.iter().map(|group| group.option(0)).collect();
        let nearest = search.nearest(wishes).unwrap().inspect(|found| _ = case.cost_of(found));
        assert_eq!(nearest.is_some(), !case.solutions.is_empty());
        let Some(mut backtracker) = Backtracker::new(case.model.clone()).filter(|_| search.lazy.is_none()) else {
            return;
        };
        for option in 0..case.groups.first().map_or(0, |group| group.options().len()) {
            let found = backtracker.solutions(&[case.groups[0].option(option)], usize::MAX, search.watch).unwrap();
            let Some(found) = found else { continue };
            let mut choices: Vec<_> = found.iter().map(|solution| case.choices(solution)).collect();
            choices.sort();
            assert!(choices.iter().eq(case.solutions.keys().filter(|choices| choices[0] == option)));
        }
    });
}

#[test]
fn finds_an_optimum_and_another() {
    for_cases(3000, |case, search| {
        let least = case.solutions.values().min().copied();
        let report = |cost, bound| assert!(Some(bound) <= least && least <= Some(cost));
        let first = search.minimise(&report).unwrap();
        assert_eq!(first.as_ref().map(|first| case.cost_of(first)), least);
        let Some(first) = first else { return };
        let optima = case.solutions.values().filter(|&&cost| Some(cost) == least).count();
        let second = search.another_optimum(&first).unwrap();
        assert_eq!(second.is_some(), optima > 1);
        if let Some(second) = second {
            assert_eq!(Some(case.cost_of(&second)), least);
            assert_ne!(case.choices(&first), case.choices(&second));
        }
    });
}

#[test]
fn counts_solutions() {
    for_cases(1500, |case, search| assert_eq!(search.count().unwrap(), case.solutions.len().into()));
}

#[test]
fn lists_solutions_in_order() {
    for_cases(1000, |case, search| {
        let mut listed = Vec::new();
        let visit = |solution: &Solution| {
            case.cost_of(solution);
            listed.push(case.choices(solution));
            ControlFlow::Continue(())
        };
        search.for_each(visit).unwrap();
        assert!(listed.iter().eq(case.solutions.keys()));
    });
}

#[test]
fn a_conflict_is_impossible_and_has_no_spare_member() {
    for_cases(1000, |case, search| {
        let conditions: Vec<_> = (0..case.groups.len()).map(|group| case.groups[group].option(0)).collect();
        let possible =
            |groups: &[usize]| case.solutions.keys().any(|choices| groups.iter().all(|&group| choices[group] == 0));
        let Some(conflict) = search.conflict(&conditions).unwrap() else {
            return assert!(possible(&Vec::from_iter(0..conditions.len())));
        };
        assert!(!possible(&conflict));
        for spared in 0..conflict.len() {
            assert!(possible(&[&conflict[..spared], &conflict[spared + 1..]].concat()));
        }
    });
}

#[test]
fn counts_multiply_over_thousands_of_parts() {
    let mut model = Model::default();
    for _ in 0..3000 {
        let pair = [model.group(2).option(1), model.group(2).option(1)];
        model.at_most_one(pair);
    }
    let count = with_search(&model, |search| search.count());
    assert_eq!(count.unwrap(), BigUint::from(3u8).pow(3000));
}

#[test]
fn size_is_refused_just_past_the_limit() {
    let mut model = Model::default();
    while model.size() < super::MAX_MODEL_SIZE {
        model.variable();
    }
    assert_eq!(model.check_size(), Ok(()));
    model.variable();
    assert_eq!(model.check_size(), Err(TooLarge::Size));
}

#[test]
fn weights_past_the_limit_are_refused() {
    let mut model = Model::default();
    let terms: Vec<(i64, Lit)> = (0..4).map(|_| (i64::MAX / 2, model.variable())).collect();
    assert_eq!(model.check_size(), Ok(()));
    model.at_least(&terms, i64::MAX - 1);
    assert_eq!(model.check_size(), Err(TooLarge::Weights));

    let mut model = Model::default();
    model.soft_clause([Lit::FALSE], i64::MIN);
    assert_eq!(model.check_size(), Err(TooLarge::Weights));
}

fn switches(model: &mut Model, count: usize) -> Vec<Lit> {
    (0..count).map(|_| model.group(2).option(1)).collect()
}

#[test]
fn a_long_chain_is_counted_without_listing() {
    let mut model = Model::default();
    let (mut shorter, mut count) = (BigUint::from(1u8), BigUint::from(2u8));
    for pair in switches(&mut model, 200).windows(2) {
        model.at_most_one(pair.iter().copied());
        shorter += &count;
        std::mem::swap(&mut shorter, &mut count);
    }
    assert_eq!(with_search(&model, |search| search.count()).unwrap(), count);
}

#[test]
fn listing_leaves_a_barren_subtree_that_propagation_cannot_see() {
    let mut model = Model::default();
    let lits = switches(&mut model, 62);
    let (first, [one, other]) = (lits[0], [lits[60], lits[61]]);
    for signs in [[one, other], [one, !other], [!one, other], [!one, !other]] {
        model.clause(signs.into_iter().chain([first]));
    }
    let mut found = Vec::new();
    let visit = |solution: &Solution| {
        found.push(Vec::from_iter((0..62).filter(|&at| solution.holds(lits[at]))));
        if found.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    with_search(&model, |search| search.for_each(visit)).unwrap();
    assert_eq!(found, [vec![0], vec![0, 61], vec![0, 60]]);
}

/// Independent parts, each too tangled to be reduced.
fn tangles(parts: usize) -> Model {
    let (mut model, mut rng) = (Model::default(), fastrand::Rng::with_seed(1));
    for _ in 0..parts {
        let options: Vec<Lit> = (0..14).flat_map(|_| model.group(3).options()).collect();
        for _ in 0..100 {
            model.soft_clause([(); 4].map(|()| options[rng.usize(..options.len())]), rng.i64(1..4));
        }
    }
    model
}

#[test]
fn the_optimum_is_the_same_on_any_number_of_threads() {
    let model = &tangles(8);
    let [alone, together] = [1, 4].map(|threads| {
        let watch = &Watch::new(Budget { threads: Some(threads), ..Budget::default() });
        ModelSearch::new(model, watch).minimise(&|_, _| {}).unwrap().unwrap()
    });
    assert_eq!(alone, together);
}

#[test]
fn a_stop_hands_back_the_best_solution_and_a_true_bound() {
    let (model, budget) = (&tangles(4), Budget::default());
    let optimum = with_search(model, |search| search.minimise(&|_, _| {})).unwrap().unwrap();
    let interrupt = budget.interrupt.clone();
    let report = |_, bound| interrupt.store(bound > model.base_cost, Ordering::Relaxed);
    let watch = &Watch::new(Budget { threads: Some(1), ..budget });
    let unproven = ModelSearch::new(model, watch).minimise(&report).unwrap_err();
    assert!(matches!(unproven.stop, Error::Stopped(Stop::Interrupt)));
    assert!((1..model.cost(&optimum)).contains(&unproven.bound));
    assert!(model.cost(&unproven.best.unwrap()) > model.cost(&optimum));
}
