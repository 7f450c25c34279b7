//! The searches of `engine::sweep` against enumeration.

#[path = "support/optics.rs"]
mod optics;
mod support;

use fastrand::Rng;
use optics::{FORKING, STEADY, grid, legend, pick, size_at_an_edge};
use support::{agrees, parse, rows, seeds, solve_by};

/// A goal on some numbers and conditions. It prints nothing that depends on which pieces win.
fn goal(rng: &mut Rng, numbers: &[&str], conditions: &[&str], shown: &str) -> String {
    let (number, other, condition) = (pick(rng, numbers), pick(rng, numbers), pick(rng, conditions));
    let question = match rng.u8(..10) {
        0 | 1 => format!("maximize {number} prints \"{{answer}}{shown}\""),
        2 => format!("minimize {number} + 2 * {other} prints \"{{answer}}{shown}\""),
        3 => format!("maximize {number} where {condition} prints \"{{answer}}{shown}\""),
        4 => format!("find where {condition} prints \"found{shown}\""),
        5 => format!("find all where {condition} and {number} % 5 == 0 prints \"{{board}}{shown}\""),
        6 => format!("count solutions where {condition}"),
        // A wrong reading of any candidate is likely to change these.
        _ => format!("count solutions where {number} % 3 == 1"),
    };
    format!("goal g: {question}\n")
}

/// Holds a method to enumeration, on the answer and on whether it is unique, and says if it accepted.
/// On a large board the enumeration uses the fast tracers, which have tests of their own.
fn holds(method: &str, spec: &str, grid: &str) -> bool {
    let (parsed, plain) = (parse(spec), if grid.len() < 60 { "reference" } else { "enumerate" });
    let solve =
        |method| solve_by(&parsed, grid, Some(method), true).unwrap_or_else(|error| panic!("{error}\n{spec}\n{grid}"));
    let ((expected, _), (output, methods)) = (solve(plain), solve(method));
    assert_eq!(output, expected, "`{method}` (left) disagrees with enumeration on\n{spec}\n{grid}");
    methods.contains(&method)
}

fn assert_mostly_holds(method: &str, cases: u64, case: impl Fn(&mut Rng) -> String) {
    let accepts = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let size = match seed % 16 {
            0 => size_at_an_edge(rng, u8::MAX),
            1..=4 => (rng.usize(8..20), rng.usize(8..20)),
            _ => (rng.usize(1..8), rng.usize(1..8)),
        };
        holds(method, &case(rng), &grid(rng, size))
    };
    let (accepted, tried) = (seeds(cases).filter(accepts).count(), seeds(cases).count());
    assert!(3 * accepted > 2 * tried, "`{method}` accepted only {accepted} of {tried}");
}

const CHOSEN_STARTS: &[&str] = &[
    "any rim heading inward",
    "any rim heading inward",
    "any k0, k4 heading any of all",
    "any k0, k4 heading up, left",
    "k4 heading any of left, up, down",
];
const FINISHES: &[&str] =
    &["", "", "", "finish at rim", "finish at k3", "finish at k1, (rows, cols) heading down, left"];
const VISITS: &[&str] = &[
    "count(visited)",
    "count(visited)",
    "count(k0 and not visited)",
    "count(row > 2: visited or k1)",
    "sum(visited: value - 2)",
];
const OF_START: &str = " {start.row} {start.col} {start.heading}";

#[test]
fn starts_of_a_traveller_that_forks() {
    assert_mostly_holds("starts", 700, |rng| {
        let spec = legend(rng, |rng, kind| pick(rng, if kind % 2 == 1 { FORKING } else { STEADY }).into());
        let moves = pick(rng, &["straight", "straight", "straight", "straight else pivot right", "down"]);
        let conditions = [
            "finishes",
            "loops",
            "not loops",
            "routes > 2",
            "all(k2: visited)",
            "no(k3: visited)",
            "count(visited) > 6",
        ];
        let (start, finish) = (pick(rng, CHOSEN_STARTS), pick(rng, FINISHES));
        format!("{spec}moves {{ {moves} }}\nstart at {start}\n{finish}\n{}", goal(rng, VISITS, &conditions, OF_START))
    });
}

const STEADY_MOVES: &[&str] =
    &["straight", "straight else pivot right", "straight else pivot right", "straight cost 2 else turn left"];
const OF_JOURNEYS: &[&str] =
    &["distance", "distance", "distance - 1", "routes", "finish.row", "finish.value", "start.col"];
const ON_JOURNEYS: &[&str] = &["loops", "loops", "finishes", "not loops", "distance > 4", "start.row > 1"];

#[test]
fn starts_of_a_traveller_that_never_forks() {
    assert_mostly_holds("starts", 500, |rng| {
        let spec = legend(rng, |rng, _| pick(rng, STEADY).into());
        let (moves, start, finish) = (pick(rng, STEADY_MOVES), pick(rng, CHOSEN_STARTS), pick(rng, FINISHES));
        let goal = goal(rng, &[OF_JOURNEYS, &VISITS[..3]].concat(), ON_JOURNEYS, OF_START);
        format!("{spec}moves {{ {moves} }}\nstart at {start}\n{finish}\n{goal}")
    });
}

#[test]
fn a_placed_emitter() {
    assert_mostly_holds("emitter", 600, |rng| {
        let pieces = if rng.bool() { &["block", "absorb", "pass"][..] } else { &[STEADY, FORKING].concat() };
        let emits = pick(rng, &["", "", " emit all", " emit down"]);
        let spec = legend(rng, |rng, kind| pick(rng, pieces).to_owned() + if kind == 4 { emits } else { "" });
        let lamp = pick(
            rng,
            &["emit all", "emit all", "block emit all", "emit left, up", "slash emit all", "absorb emit right"],
        );
        let region = pick(rng, &["k0", "k0", "k0 and row > 1", "k0 or k1"]);
        let numbers = [
            "count(lit)",
            "count(lit)",
            "count(hit)",
            "count(k0 and not lit)",
            "count(lit and not lamp)",
            "sum(hit: value)",
            "(count(lit) - price)",
        ];
        let conditions =
            ["all(k2: hit)", "no(lamp: hit)", "no(k1: lit)", "all(lamp: row > 2 and lit)", "count(lit) > 5"];
        format!(
            "{spec}piece lamp = {lamp} price col shown 'L'\nplace 1 lamp on {region}\n{}",
            goal(rng, &numbers, &conditions, "")
        )
    });
}

#[test]
fn a_placed_obstacle() {
    assert_mostly_holds("detour", 900, |rng| {
        let spec = legend(rng, |rng, _| pick(rng, STEADY).into());
        let start = pick(
            rng,
            &["first k4 heading up", "k4 heading all", "(1, 0) heading right", "(1, 1) heading any of down, right"],
        );
        let (moves, finish, region) =
            (pick(rng, STEADY_MOVES), pick(rng, FINISHES), pick(rng, &["k0", "k0", "k0 or k1", "row > 1"]));
        let piece = if rng.bool() { "block" } else { pick(rng, STEADY) };
        let piece = piece.replace("cost 3", "");
        let numbers = [OF_JOURNEYS, &["(distance + price)", "(routes + count(extra and col > 2))"]].concat();
        let goal = goal(rng, &numbers, ON_JOURNEYS, "");
        format!(
            "{spec}piece extra = {piece} price row shown 'X'\nplace 1 extra on {region}\nmoves {{ {moves} }}\nstart at {start}\n{finish}\n{goal}"
        )
    });
}

#[test]
fn a_cell_that_joins_or_leaves_regions() {
    const NUMBERS: &[&str] = &[
        "count(each r)",
        "max(each r: count(same r))",
        "max(count(same r))",
        "max(extra: count(same r))",
        "min(each r: sum(same r: value - 1))",
        "max(each r in k4: -count(same r))",
        "sum(each r: count(same r) * count(same r: not extra))",
        "sum(row > 1: count(same r: k4) + 1)",
        "count(has r and not any(same r: k4))",
        "count(each r: count(same r) % 2 == 0)",
        "(count(each r) + count(each region(not k1 and not extra)))",
        "(count(each r) + price + count(extra and col > 2))",
    ];
    const CONDITIONS: &[&str] = &[
        "connected(MEMBERS)",
        "not connected(MEMBERS)",
        "all(each r: count(same r) > 1)",
        "all(k4: all(same r: not k2))",
        "no(extra and count(same r) < 3)",
        "count(each r) > 2",
    ];
    let accepts = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let members = pick(rng, &["k0 and not extra", "not k1 and not extra", "not k0 or extra", "k1 or k4 or block"]);
        let step = pick(rng, &["", "", ": same symbol", ": value <= outer.value + 1 and row + col != 5"]);
        let spec = format!(
            "{}piece extra = {} price row shown 'X'\nplace 1 extra{} on {}\nr = region(MEMBERS)\n{}",
            legend(rng, |rng, _| pick(rng, &["pass", "block"]).into()),
            pick(rng, &["pass", "block"]),
            pick(rng, &["", "", " | block shown 'Y'"]),
            pick(rng, &["k0", "k0 or k1", "row > 1"]),
            goal(rng, NUMBERS, CONDITIONS, "")
        );
        let size = (rng.usize(1..8), rng.usize(1..8));
        holds("merge-split", &spec.replace("MEMBERS", &format!("{members}{step}")), &grid(rng, size))
    };
    let (accepted, tried) = (seeds(900).filter(accepts).count(), seeds(900).count());
    assert!(5 * accepted > 4 * tried, "`merge-split` accepted only {accepted} of {tried}");
}

#[test]
fn a_few_pieces_in_one_shape() {
    let accepts = |&seed: &u64| {
        let rng = &mut Rng::with_seed(seed);
        let numbers = ["sum(extra: value - 2)", "price", "count(extra and row > 1)", "count(k0 and not extra)"];
        let conditions = ["any(extra: k1)", "no(extra: col == 2)", "sum(extra: row) > 6"];
        let spec = format!(
            "{}piece extra = pass price row * col shown 'X'\nplace {} extra on {}\nrequire connected(extra)\n{}",
            legend(rng, |rng, _| pick(rng, &["pass", "block price 2"]).into()),
            rng.u8(2..6),
            pick(rng, &["true", "not k2", "row + col != 4"]),
            goal(rng, &numbers, &conditions, "")
        );
        let size = (rng.usize(1..5), rng.usize(2..5));
        holds("shapes", &spec, &grid(rng, size))
    };
    let (accepted, tried) = (seeds(300).filter(accepts).count(), seeds(300).count());
    assert!(4 * accepted > 3 * tried, "`shapes` accepted only {accepted} of {tried}");
}

#[test]
fn goals_without_the_facts_are_declined() {
    let accepts = |method, odd: &str, rest: &str| {
        let spec = format!("input {{ grid of chars }}\ncells {{ '.' air: pass; 'x' odd: {odd} }}\n{rest}");
        agrees(method, &spec, &rows("..x. .... x..x"))
    };
    let lamp = |piece| format!("place 1 {piece} on air\ngoal g: maximize count(lit)");
    assert!(accepts("emitter", "block", &lamp("block emit right")));
    assert!(accepts("emitter", "emit all", &lamp("block emit all")));
    assert!(!accepts("emitter", "emit all", &lamp("block emit right")));
    assert!(!accepts("emitter", "emit all", &lamp("slash")));
    assert!(!accepts("emitter", "{ back }", &lamp("slash emit right")));
    assert!(!accepts("emitter", "block", "place 2 emit all on air\ngoal g: maximize count(lit)"));
    assert!(!accepts(
        "emitter",
        "block",
        "place 1 emit all on air\ngoal g: maximize count(odd: count(adjacent: lit) > 1)"
    ));

    let wall = "start at (1, 0) heading right\npiece wall = block\nplace 1 wall on air\n";
    assert!(accepts("detour", "slash", &format!("{wall}goal g: maximize distance")));
    assert!(!accepts("detour", "{ up, down }", &format!("{wall}goal g: maximize distance")));
    assert!(!accepts("detour", "slash", &format!("{wall}goal g: maximize count(visited) where finishes")));
    assert!(!accepts(
        "detour",
        "slash",
        &format!("{wall}finish at air if count(adjacent: wall) > 0\ngoal g: minimize distance")
    ));

    let regions = |among, number| {
        format!("piece p = shown '*'\nplace 1 p on air\nr = region({among})\ngoal g: maximize {number}")
    };
    assert!(accepts("merge-split", "block", &regions("odd or p", "max(each r: count(same r))")));
    assert!(!accepts("merge-split", "block", &regions("odd or p or rim", "count(each r)")));
    assert!(!accepts("merge-split", "block", &regions("odd or right.p", "count(each r)")));
    assert!(!accepts("merge-split", "block", &regions("air: not p", "count(each r)")));
    assert!(!accepts("merge-split", "block", &regions("odd or p", "max(each r: row + count(same r))")));
    assert!(!accepts("merge-split", "block", &regions("odd or p", "max(each r: count(same r and same row))")));
    assert!(!accepts("merge-split", "block", &regions("odd or p", "max(count(r == outer.r))")));
    assert!(!accepts("merge-split", "block; rim: wrap", &regions("odd or p", "count(each r)")));

    let shape = |rule| format!("piece p = shown '*'\nplace 3 p on air\ngoal g: count solutions where {rule}");
    assert!(accepts("shapes", "block", &shape("connected(p)")));
    for rule in ["not connected(p)", "connected(p or odd)", "connected(p and row > 1)", "connected(p: same row)"] {
        assert!(!accepts("shapes", "block", &shape(rule)), "{rule}");
    }
    assert!(!accepts("shapes", "block; rim: wrap", &shape("connected(p)")));

    let rim = "start at any rim heading inward\n";
    assert!(accepts("starts", "{ up, down }", &format!("{rim}goal g: maximize count(visited)")));
    assert!(!accepts("starts", "{ up, down }", &format!("{rim}goal g: maximize distance")));
    assert!(!accepts("starts", "slash", &format!("{rim}goal g: maximize count(on best route)")));
}

#[test]
fn floods_that_share_a_core_on_a_board_worth_a_thread() {
    let rng = &mut Rng::with_seed(1);
    let row = |_| {
        (0..730)
            .map(|_| if rng.u8(..50) == 0 { rng.choice(['/', '\\', '|', '-']).unwrap() } else { '.' })
            .chain(['\n'])
            .collect::<String>()
    };
    let grid: String = (0..730).map(row).collect();
    let spec = r"input { grid of chars }
        cells { '.' air: pass; '/' a: slash; '\' b: backslash; '|' c: { left, right -> up, down }; '-' d: { up, down -> left, right } }
        start at any rim and col == 0 and row % 40 == 0 heading inward
        goal most: maximize count(visited)
        goal odd: count solutions where count(visited) % 2 == 1";
    let solve = |method| solve_by(&parse(spec), &grid, Some(method), false).unwrap().0;
    assert_eq!(solve("starts"), solve("enumerate"));
}

#[test]
fn a_bump_is_no_core() {
    // At the wall a traveller that was passing pivots and goes far, while one that the bend turned is
    // stuck. At one of these lengths, the first flood pauses just before the wall.
    for length in 10..24 {
        let spec = format!(
            "input {{ grid of chars }}
            cells {{ '.' air: pass; '#' wall: block; 'b' bend: {{ up -> right; left -> up }} }}
            moves {{ straight else pivot right }}
            start at any (1, 1), (2, {length}) heading any of right, up
            goal g: count solutions where count(visited) > 10"
        );
        let below = (".".repeat(length - 1) + "b.\n").repeat(40);
        assert!(holds("starts", &spec, &format!("{}#\n{}\n{below}", "b".repeat(length), ".".repeat(length + 1))));
    }
}

#[test]
fn one_placed_piece_on_a_winding_path_is_never_left_to_the_constraint_search() {
    let guard = puzzler::Spec::catalogue().find(|(name, _)| *name == "guard-patrol").unwrap().1;
    let spec = parse(&guard.replace("count solutions where loops", "maximize count(visited)"));
    let (output, methods) = solve_by(&spec, &rows("... .^. ..."), None, false).unwrap();
    assert_eq!(output, "2\n2\n");
    assert!(methods.contains(&"contacts") && !methods.contains(&"constraint"), "{methods:?}");
}

#[test]
fn the_start_that_visits_most_is_found_from_bounds() {
    for seed in support::seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let (side, devices) = (rng.usize(8..30), rng.u8(1..6));
        let mut cell = || if rng.u8(..10) < devices { rng.choice(['/', '\\', '|', '-', '#']).unwrap() } else { '.' };
        let grid: String = (0..side).map(|_| (0..side).map(|_| cell()).chain(['\n']).collect::<String>()).collect();
        let most =
            pick(rng, &["count(visited)", "count(visited and c)", "sum(visited: row - 1)", "sum(visited: 9 - col)"]);
        let spec = format!(
            r##"input {{ grid of chars }}
            cells {{ '.' air: pass; '#' wall: block; '/' a: slash; '\' b: backslash
                     '|' c: {{ left, right -> up, down }}; '-' d: {{ up, down -> left, right }} }}
            start at any rim heading inward
            goal g: maximize {most} prints "{{answer}} {{start.row}} {{start.col}}"
            "##
        );
        let solve = |method| solve_by(&parse(&spec), &grid, Some(method), false).unwrap().0;
        assert_eq!(solve("starts"), solve("enumerate"), "{spec}\n{grid}");
    }
}
