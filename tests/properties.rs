//! Every method against the reference evaluator, on random specs and on edits of the bundled ones.

mod support;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use puzzler::{Error, Options, Spec};
use support::{actions, automata, chosen, damaged, edited, expressions, parse, random, seeds, solve_by, travels};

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
    for seed in seeds(500) {
        let (text, grid) = random::case(seed);
        assert!(methods_that_agree(seed, &text, &grid).is_some(), "seed {seed} is invalid:\n{text}\n{grid}");
    }
}

#[test]
fn edits_of_the_bundled_specs() {
    let agreeing = |seed| edited::case(seed).and_then(|(text, grid)| methods_that_agree(seed, &text, &grid));
    let used: BTreeSet<&str> = seeds(600).filter_map(agreeing).flatten().collect();
    // Boards that change are too slow to enumerate once edited, and have generators of their own.
    let is_for_things = |method: &str| method.starts_with("actions-") || method.starts_with("automata-");
    // No bundled spec has a `place N` with regions, so no edit of one comes to these.
    let is_out_of_reach = |method: &str| is_for_things(method) || ["merge-split", "shapes"].contains(&method);
    let idle: Vec<&str> =
        puzzler::methods().filter(|method| !used.contains(method) && !is_out_of_reach(method)).collect();
    // Each engine's own tests cover it; this only keeps the edits from drifting away from them all.
    assert!(idle.len() <= 4, "these were never put to the test: {idle:?}");
}

/// Each gives a spec and a grid for a seed.
const GENERATORS: [fn(u64) -> (String, String); 6] =
    [random::case, automata::case, expressions::case, travels::case, chosen::case, actions::case];

/// A feature that no generator produces would never meet a fast method in a test.
#[test]
fn the_generators_produce_every_feature() {
    let texts = (0..300).flat_map(|seed| GENERATORS.map(|case| case(seed).0));
    let produced: BTreeSet<&str> =
        texts.filter_map(|text| Spec::parse("test.puz", &text).ok()).flat_map(|spec| spec.features()).collect();
    let missing: Vec<&str> = Spec::all_features().filter(|feature| !produced.contains(feature)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

/// Each engine's own tests force its methods. This forces all the others too, which have to decline or agree.
#[test]
fn every_family_through_every_method() {
    let mut valid = 0;
    for seed in seeds(25) {
        for (text, grid) in GENERATORS[1..].iter().map(|case| case(seed)) {
            let is_spec = Spec::parse("test.puz", &text).is_ok();
            valid += usize::from(is_spec && methods_that_agree(seed | 1, &text, &grid).is_some());
        }
    }
    assert!(valid >= 50, "only {valid} were valid");
}

/// A short seeded run of what the fuzz target `checker` does.
#[test]
fn damaged_specs_are_answered_or_refused() {
    let mut answered = 0;
    for seed in seeds(400) {
        let mut rng = fastrand::Rng::with_seed(seed);
        for (text, grid) in GENERATORS.map(|case| case(seed)) {
            let text = damaged::with_swaps(&text, [(rng.u16(..), rng.u16(..))]);
            let mut options = Options::default();
            options.budget.deadline = Some(Instant::now() + Duration::from_millis(50));
            let ran = Spec::parse("test.puz", &text).and_then(|spec| spec.run(grid.as_str(), &options, |_| Ok(())));
            assert!(
                matches!(ran, Ok(()) | Err(Error::Invalid(_) | Error::Stopped(_))),
                "seed {seed}: {ran:?}\n{text}\n{grid}"
            );
            answered += usize::from(ran.is_ok());
        }
    }
    assert!(answered > 20, "only {answered} were still valid");
}
