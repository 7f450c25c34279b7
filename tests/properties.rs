//! Every method against the reference evaluator, on random specs from the whole grammar.

mod support;

use std::collections::BTreeMap;

use support::{parse, random, seeds, solve_by};

#[test]
fn every_method_agrees_with_enumeration() {
    let mut accepted: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in seeds(1500) {
        let (text, grid) = random::case(seed);
        let (spec, unique) = (parse(&text), seed % 4 == 0);
        let solve = |method| {
            solve_by(&spec, &grid, method, unique)
                .unwrap_or_else(|error| panic!("seed {seed}, {method:?}: {error}\n{text}\n{grid}"))
        };
        let (expected, _) = solve(Some("reference"));
        for method in puzzler::methods().skip(1).map(Some).chain([None]) {
            let (output, used) = solve(method);
            assert_eq!(output, expected, "seed {seed}: {method:?} (left) used {used:?} on\n{text}\n{grid}");
            for method in method.into_iter().filter(|method| used.contains(method)) {
                *accepted.entry(method).or_default() += 1;
            }
        }
    }
    println!("{accepted:#?}");
}
