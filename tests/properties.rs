//! Every method against the reference evaluator, on random specs and on edits of the bundled ones.

mod support;

use std::collections::BTreeSet;

use support::{edited, parse, random, seeds, solve_by};

/// Forces each method in turn, and gives those that did some of the work. `None` if enumeration
/// finds the case invalid, since a method need not then meet the same error.
fn methods_that_agree(seed: u64, text: &str, grid: &str) -> Option<Vec<&'static str>> {
    let (spec, unique) = (parse(text), seed.is_multiple_of(4));
    let (expected, _) = solve_by(&spec, grid, Some("reference"), unique).ok()?;
    let forced = puzzler::methods().skip(1).map(Some).chain([None]).flat_map(|method| {
        let (output, used) = solve_by(&spec, grid, method, unique)
            .unwrap_or_else(|error| panic!("seed {seed}, {method:?}: {error}\n{text}\n{grid}"));
        assert_eq!(output, expected, "seed {seed}: {method:?} (left) used {used:?} on\n{text}\n{grid}");
        used
    });
    Some(forced.collect())
}

#[test]
fn specs_from_the_whole_grammar() {
    for seed in seeds(1000) {
        let (text, grid) = random::case(seed);
        assert!(methods_that_agree(seed, &text, &grid).is_some(), "seed {seed} is invalid:\n{text}\n{grid}");
    }
}

#[test]
fn edits_of_the_bundled_specs() {
    let agreeing = |seed| edited::case(seed).and_then(|(text, grid)| methods_that_agree(seed, &text, &grid));
    let used: BTreeSet<&str> = seeds(600).filter_map(agreeing).flatten().collect();
    let idle: Vec<&str> = puzzler::methods().filter(|method| !used.contains(method)).collect();
    // Each engine's own tests cover it; this only keeps the edits from drifting away from them all.
    assert!(idle.len() <= 4, "these were never put to the test: {idle:?}");
}
