//! The planes engine against the reference evaluator.

mod support;

use support::{expressions, parse, seeds, solve_by};

#[test]
fn random_expressions() {
    let (mut valid, mut by_planes) = (0, 0);
    for seed in seeds(1000) {
        let (text, grid) = expressions::case(seed);
        let spec = parse(&text);
        let Ok((expected, _)) = solve_by(&spec, &grid, Some("reference"), false) else { continue };
        for method in [Some("planes"), None] {
            let (output, used) = solve_by(&spec, &grid, method, false)
                .unwrap_or_else(|error| panic!("seed {seed}, {method:?}: {error}\n{text}\n{grid}"));
            assert_eq!(output, expected, "seed {seed}: {method:?} (left) on\n{text}\n{grid}");
            by_planes += usize::from(method.is_some() && used.contains(&"planes"));
        }
        valid += 1;
    }
    assert!(valid > 700 && by_planes > valid * 9 / 10, "{valid} were valid, and planes took {by_planes}");
}

/// Rows longer than a batch, and regions that span many words.
#[test]
fn large_boards() {
    let spec = parse(
        "input { grid of chars }
         cells { '0'..'2' land: pass; '#' sea: block }
         patch = region(land: same value)
         air = region(rim or sea)
         goal a: sum(count(same patch) * count(adjacent: rim or not same patch) * (patch % 7))
         goal b: sum(air * col) + max(land: 1 + sum(each air in adjacent: air))
         goal c: sum(value * count(along all until value >= outer.value)) + sum(count(along left, down: value == 1))
         goal d: find prints \"{board: steps(value == 2 and col % 97 == 0: land and value <= outer.value + 1)}\"",
    );
    for seed in seeds(1) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let line = |_| {
            (0..520).map(|_| rng.choice(b"0001112##").map(|&byte| char::from(byte)).unwrap()).collect::<String>() + "\n"
        };
        let grid: String = (0..2).map(line).collect();
        let [expected, output] =
            ["reference", "planes"].map(|method| solve_by(&spec, &grid, Some(method), false).unwrap().0);
        assert_eq!(output, expected);
    }
}

#[test]
fn an_error_in_a_lane_that_is_needed_is_reported() {
    let grid = "1".repeat(40) + "\n" + &"1".repeat(39) + "0\n";
    let spec = |goal| parse(&format!("input {{ grid of chars }}; cells {{ '0'..'9' digit: pass }}; goal g: {goal}"));
    assert_eq!(spec("sum(value > 0: col / (value * row))").solve(grid.as_str()).unwrap(), "1200\n");
    assert!(
        spec("sum(col / (value * row))").solve(grid.as_str()).unwrap_err().to_string().contains("division by zero")
    );
    assert!(spec("sum(col * 4611686018427387904)").solve(grid.as_str()).unwrap_err().to_string().contains("too large"));
    assert_eq!(spec("max(col - 40 + 9223372036854775807)").solve(grid.as_str()).unwrap(), "9223372036854775807\n");
}
