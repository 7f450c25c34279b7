//! The tracers of `engine::flood` against the reference evaluator.

#[path = "support/optics.rs"]
mod optics;
mod support;

use fastrand::Rng;
use optics::{FORKING, STEADY, grid, legend, pick, size_at_an_edge};
use puzzler::Spec;
use support::{agrees, parse, rows, seeds, solve_by};

/// A number that depends on exactly which cells have a mark.
fn fingerprint(mark: &str) -> String {
    format!("{{count({mark})}} {{sum({mark}: (row * 131 + col) * (row * 131 + col) % 1009)}}")
}

fn any_piece(rng: &mut Rng) -> &'static str {
    let pieces = if rng.bool() { STEADY } else { FORKING };
    pick(rng, pieces)
}

fn traveller(rng: &mut Rng, moves: &[&str]) -> String {
    let start = pick(
        rng,
        &["k4 heading all", "first k4 heading up", "rim heading inward", "(1, 0) heading right", "k0, k4 heading all"],
    );
    let finish = [
        "",
        "",
        "finish at rim",
        "finish at k3",
        "finish at k1, (rows, cols) heading down, left",
        "finish at k0 if row == 3",
    ];
    format!("moves {{ {} }}\nstart at {start}\n{}\n", pick(rng, moves), pick(rng, &finish))
}

const STEADY_MOVES: &[&str] =
    &["straight", "straight", "straight else pivot right", "straight cost 2 else turn left", "down"];
const ANY_MOVES: &[&str] = &[
    "straight",
    "straight",
    "straight else pivot right",
    "straight else turn left, turn right",
    "down",
    "all",
    "down, right",
];

#[test]
fn light_is_flooded_at_the_edges_of_words() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let emits =
            |rng: &mut Rng, kind| if kind == 4 { pick(rng, &[" emit all", " emit all", " emit up, left"]) } else { "" };
        let spec = legend(rng, |rng, kind| format!("{}{}", any_piece(rng).replace("cost 3", ""), emits(rng, kind)));
        let spec = format!("{spec}goal g: 0 prints \"{} {}\"", fingerprint("lit"), fingerprint("hit"));
        let size = size_at_an_edge(rng, 4);
        assert!(agrees("flood", &spec, &grid(rng, size)));
    }
}

#[test]
fn a_traveller_is_flooded_at_the_edges_of_words() {
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let spec = legend(rng, |rng, _| any_piece(rng).into()) + &traveller(rng, ANY_MOVES);
        let spec = format!("{spec}goal g: finishes prints \"{{answer}} {}\"", fingerprint("visited"));
        let size = size_at_an_edge(rng, 12);
        assert!(agrees("flood", &spec, &grid(rng, size)));
    }
}

#[test]
fn a_traveller_that_never_forks_is_walked() {
    for seed in seeds(500) {
        let rng = &mut Rng::with_seed(seed);
        let spec = legend(rng, |rng, _| pick(rng, STEADY).into()) + &traveller(rng, STEADY_MOVES);
        let ends = "{start.row} {start.col} {start.heading} {finish.row} {finish.col} {finish.heading}";
        let spec = format!("{spec}goal g: distance prints \"{{answer}} {{finishes}} {{loops}} {{routes}} {ends}\"");
        let size = size_at_an_edge(rng, 50);
        assert!(agrees("walk", &spec, &grid(rng, size)));
    }
}

#[test]
fn loops_and_routes_are_counted() {
    for seed in seeds(600) {
        let rng = &mut Rng::with_seed(seed);
        let spec = legend(rng, |rng, _| any_piece(rng).into()) + &traveller(rng, ANY_MOVES);
        let size = (rng.usize(1..12), rng.usize(1..12));
        assert!(agrees("census", &format!("{spec}goal a: loops\ngoal b: routes"), &grid(rng, size)));
    }
}

fn by(method: &str, spec: &Spec, grid: &str) -> (String, bool) {
    let (output, methods) = solve_by(spec, grid, Some(method), false).unwrap();
    (output, methods.contains(&method))
}

#[test]
fn a_cycle_makes_routes_infinite_only_if_it_leads_to_a_finish() {
    let spec = parse(
        r#"input { grid of chars }
        cells { '.' air: pass; '/' a: slash; '\' b: backslash; 'T' target: pass; 'S' source: pass
                'Y' half: { right -> right, up; up -> up, right; left -> left, down; down -> down, left } }
        start at source heading up, right; finish at target
        goal g: loops prints "{routes} {answer}""#,
    );
    assert_eq!(by("census", &spec, &rows(r".T. SY\ .\/")), ("infinite yes\n".into(), true));
    assert_eq!(by("census", &spec, &rows(r".T. /S\ \./")), ("1 yes\n".into(), true));
}

#[test]
fn routes_outgrow_a_word() {
    let spec = parse(
        "input { grid of chars }\ncells { '.' air: pass }\nmoves { down, right }\nstart at (1, 1); finish at (rows, cols)\ngoal g: routes",
    );
    let grid = (".".repeat(51) + "\n").repeat(51);
    assert_eq!(by("census", &spec, &grid), ("100891344545564193334812497256\n".into(), true));
}

#[test]
fn tables_without_the_facts_are_declined() {
    let accepts = |method, piece: &str, measure: &str| {
        let spec = format!(
            "input {{ grid of chars }}\ncells {{ '.' air: pass; 'x' odd: {piece} }}\nregister n: 0..1\nstart at (1, 0) heading right\ngoal g: {measure}"
        );
        agrees(method, &spec, &rows(".x. x.."))
    };
    for (method, measure) in [("walk", "distance"), ("flood", "count(visited)"), ("census", "routes")] {
        assert!(accepts(method, "slash cost 2", measure));
        for piece in ["pass if row == 2", "pass then n += 1", "{ straight if n == 1 }", "pass cost col"] {
            assert!(!accepts(method, piece, measure), "{method} took `{piece}`");
        }
    }
    for piece in ["{ up, down }", "{ straight, pivot left }", "{ up cost 1; down cost 2 }", "{ up else down, left }"] {
        assert!(!accepts("walk", piece, "distance"), "walk took `{piece}`");
    }
}

#[test]
fn one_beam_winds_through_a_large_board() {
    const SIDE: usize = 1000;
    let row = |row: usize| {
        let mirror = if row % 2 == 1 { '/' } else { '\\' };
        format!("{}{}{mirror}\n", if row == 0 { '.' } else { mirror }, ".".repeat(SIDE - 2))
    };
    let spec = parse(
        r"input { grid of chars }
        cells { '.' air: pass; '/' a: slash; '\' b: backslash }
        start at (1, 0) heading right
        goal cells: count(visited)
        goal steps: distance",
    );
    assert_eq!(spec.solve((0..SIDE).map(row).collect::<String>().as_str()).unwrap(), "1000000\n1000001\n");
}

#[test]
fn a_traveller_that_ignores_its_heading_is_filled() {
    let accepts = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let pieces = ["block", "block", "absorb", "pass", "pass cost 2"];
        let spec = legend(rng, |rng, _| pick(rng, &pieces).into());
        let spec = spec + &traveller(rng, &["all", "all", "down, right", "left, up, down", "left"]);
        let size = size_at_an_edge(rng, 12);
        agrees(
            "fill",
            &format!("{spec}goal g: finishes prints \"{{answer}} {}\"", fingerprint("visited")),
            &grid(rng, size),
        )
    };
    assert!(2 * seeds(200).filter(accepts).count() > seeds(200).count());
    for (piece, finish) in
        [("slash", ""), ("{ up }", ""), ("{ all else back }", ""), ("pass", "finish at odd heading down")]
    {
        let spec = format!(
            "input {{ grid of chars }}\ncells {{ '.' air: pass; 'x' odd: {piece} }}\nmoves {{ all }}\nstart at (1, 1) heading up\n{finish}\ngoal g: count(visited)"
        );
        assert!(!agrees("fill", &spec, &rows(".x. x..")), "fill took `{piece}` with `{finish}`");
    }
}

#[test]
fn reversible_light_meets_head_on() {
    const REVERSIBLE: &[&str] =
        &["slash", "backslash", "slash", "backslash", "{ left <-> right }", "{ back }", "block", "absorb"];
    let mut stepped = 0;
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        // Now and then one fact is missing.
        let (odd, emits) = [("{ turn left }", "all"), ("{ up -> right }", "all"), ("slash", "up")]
            .get(rng.usize(..9))
            .copied()
            .unwrap_or(("backslash", "all"));
        let piece = |rng: &mut Rng, kind| match kind {
            4 => format!("{} emit {emits}", pick(rng, &["pass", "block", "slash"])),
            3 => odd.to_owned(),
            _ => pick(rng, REVERSIBLE).to_owned(),
        };
        let spec = format!("{}goal g: 0 prints \"{}\"", legend(rng, piece), fingerprint("lit"));
        let size = size_at_an_edge(rng, 3);
        let grid: String =
            grid(rng, size).chars().map(|cell| if cell == '0' && rng.u8(..200) == 0 { '4' } else { cell }).collect();
        assert!(agrees("flood", &spec, &grid));
        stepped += usize::from(agrees("steps", &spec, &grid));
    }
    assert!(3 * stepped > seeds(300).count(), "{stepped}");
    for piece in ["{ turn left }", "{ up -> right }", "{ left, right }", "emit up"] {
        let spec =
            format!("input {{ grid of chars }}\ncells {{ '*' lamp: emit all; 'x' odd: {piece} }}\ngoal g: count(lit)");
        assert!(!agrees("steps", &spec, &rows("xx *x")), "steps took `{piece}`");
    }
}

#[test]
fn reversible_light_is_shared_between_threads() {
    let rng = &mut Rng::with_seed(1);
    let mut cell = || if rng.u16(..2000) == 0 { '*' } else { ['/', '\\', '/', '\\', '.'][rng.usize(..5)] };
    let grid: String = (0..850 * 851).map(|at| if at % 851 == 850 { '\n' } else { cell() }).collect();
    let spec = r"input { grid of chars }
        cells { '.' air: pass; '/' a: slash; '\' b: backslash; '*' lamp: emit all }
        goal g: count(lit)";
    assert!(agrees("flood", spec, &grid));
}
