//! Every question, on seeded random models, against trying every assignment of the groups.

pub mod random;

use std::ops::ControlFlow;

use num_bigint::BigUint;

use self::random::{Case, Shape};
use super::{Lit, Model, Search, Solution, TooLarge};
use crate::watch::Watch;

fn with_search<T>(model: &Model, ask: impl FnOnce(Search) -> T) -> T {
    ask(Search {
        model,
        lazy: None,
        watch: &Watch::default(),
    })
}

fn for_cases(seeds: u64, check: impl Fn(&Case, Search)) {
    let mut solvable = 0;
    for seed in 0..seeds {
        let case = Case::new(Shape::ALL[seed as usize % Shape::ALL.len()], seed);
        let lazy = |candidate: &Solution| case.broken_lazy_clauses(candidate);
        println!("seed {seed}");
        let watch = &Watch::default();
        let lazy = case.has_lazy_clauses().then_some(&lazy as _);
        check(
            &case,
            Search {
                model: &case.model,
                lazy,
                watch,
            },
        );
        solvable += u64::from(!case.solutions.is_empty());
    }
    assert!(
        solvable > seeds / 2 && solvable < seeds,
        "{solvable} of {seeds} have a solution"
    );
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
fn finds_an_optimum_and_another() {
    for_cases(3000, |case, search| {
        let least = case.solutions.values().min().copied();
        let report = |cost, bound| assert!(Some(bound) <= least && least <= Some(cost));
        let first = search.minimise(&report).unwrap();
        assert_eq!(first.as_ref().map(|first| case.cost_of(first)), least);
        let Some(first) = first else { return };
        let optima = case
            .solutions
            .values()
            .filter(|&&cost| Some(cost) == least)
            .count();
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
    for_cases(1500, |case, search| {
        assert_eq!(search.count().unwrap(), case.solutions.len().into())
    });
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
        let conditions: Vec<_> = (0..case.groups.len())
            .map(|group| case.groups[group].option(0))
            .collect();
        let possible = |groups: &[usize]| {
            case.solutions
                .keys()
                .any(|choices| groups.iter().all(|&group| choices[group] == 0))
        };
        let Some(conflict) = search.conflict(&conditions).unwrap() else {
            return assert!(possible(&Vec::from_iter(0..conditions.len())));
        };
        assert!(!possible(&conflict));
        for spared in 0..conflict.len() {
            assert!(possible(
                &[&conflict[..spared], &conflict[spared + 1..]].concat()
            ));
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
