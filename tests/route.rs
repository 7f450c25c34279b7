//! The methods for cheapest routes against the reference evaluator, and the facts that they insist on.

mod support;

use fastrand::Rng;
use support::{agrees, parse, seeds, solve_by};

/// Sizes on both sides of the edges of blocks, vectors and words.
const SIDES: [usize; 16] = [1, 2, 3, 5, 6, 7, 9, 14, 15, 17, 30, 32, 33, 40, 63, 66];

const MEASURES: &str = r#"
goal cost: distance
goal cells: count(on best route) prints "{answer} {sum(on best route: row * row * 131 + col * col * col)}"
goal ends: finishes prints "{answer} {start.row} {start.col} {start.heading} {finish.row} {finish.col} {finish.heading}"
"#;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A grid of `symbols`, some of them commoner than others, with each of `once` written on a cell.
fn grid(rng: &mut Rng, sides: &[usize], symbols: &str, once: &str) -> String {
    let rows = sides[rng.usize(..sides.len())];
    let cols = sides[rng.usize(..sides.len())].max(once.len());
    let mut bag: Vec<char> = symbols.chars().flat_map(|symbol| vec![symbol; rng.usize(..4)]).collect();
    bag.extend(symbols.chars().take(1).cycle().take(rng.usize(1..8)));
    let mut cells: Vec<char> = (0..rows * cols).map(|_| bag[rng.usize(..bag.len())]).collect();
    for (index, symbol) in rng.choose_multiple(0..rows * cols, once.len()).into_iter().zip(once.chars()) {
        cells[index] = symbol;
    }
    cells.chunks(cols).map(|row| String::from_iter(row) + "\n").collect()
}

fn spec(cells: &str, rest: &str) -> String {
    format!(
        "input {{ grid of chars }}\ncells {{ '.' floor: pass; '#' wall: block; 'S' from: pass; 'T' to: pass\n{cells} }}\n{rest}"
    )
}

fn ends(rng: &mut Rng, headings: &str, finishing: &str) -> String {
    let start = pick(rng, &["from", "first from", "last from", "(1, 1)"]);
    let finish = pick(rng, &["to", "first to", "last to", "(rows, cols)", "(rows, cols)", "col == cols and row > 1"]);
    format!("start at {start} heading {headings}\nfinish at {finish} {finishing}\n")
}

/// Holds a method to the reference evaluator, and makes sure that it took at least half of the cases.
fn check(method: &str, usual: u64, case: impl Fn(&mut Rng) -> (String, String)) {
    let cases = seeds(usual).map(|seed| case(&mut Rng::with_seed(seed)));
    let verdicts: Vec<bool> = cases.map(|(spec, grid)| agrees(method, &spec, &grid)).collect();
    let accepted = verdicts.iter().filter(|&&accepted| accepted).count();
    assert!(2 * accepted >= verdicts.len(), "`{method}` took only {accepted} of {} cases", verdicts.len());
}

fn allowance_case(rng: &mut Rng) -> (String, String) {
    let most = pick(rng, &["0", "1", "2", "3", "5", "8"]);
    let toll = pick(
        rng,
        &[
            "then used += 1",
            "then used += 2",
            "cost 3 then used += 1",
            "if used < 3 then used += 1",
            "if not 2 * used > 5 then used = 1 + used",
            "if used != most then used -= -1",
        ],
    );
    let moves = pick(rng, &["all", "all", "all", "all cost 7", "right, down, up"]);
    let extra = pick(rng, &["", "", "", "headings 8"]);
    let ends = ends(rng, "left, up", "");
    let on_rim =
        pick(rng, &["finish at ", "finish at ", "finish at (rows, cols + 1) # ", "finish at rim and row > 2 # "]);
    let ends = ends.replace("finish at ", on_rim);
    let rest = format!("{extra}\nmost = {most}\nregister used: 0..most\nmoves {{ {moves} }}\n{ends}{MEASURES}");
    (spec(&format!("'x' toll: pass {toll}"), &rest), grid(rng, &SIDES[..13], ".xx#", "SSTT"))
}

fn turning_case(rng: &mut Rng) -> (String, String) {
    let (step, turn) = (pick(rng, &["1", "1", "3"]), pick(rng, &["0", "1", "4", "1000"]));
    let turns = match rng.bool() {
        true => format!("pivot left, pivot right cost {turn}"),
        false => format!("turn left, turn right cost {step} + {turn}"),
    };
    let headings = pick(rng, &["right", "up", "left, down"]);
    let back = pick(rng, &["", "", "", "; back cost 3", "; back cost 9"]);
    let finishing = if back.is_empty() { pick(rng, &["", "heading up", "heading left, down"]) } else { "" };
    let rest = format!("moves {{ straight cost {step}; {turns}{back} }}\n{}{MEASURES}", ends(rng, headings, finishing));
    let sides = if rng.u8(..3) > 0 { &SIDES[10..] } else { &SIDES };
    let symbols = pick(rng, &["..#", "..#", "..#x"]);
    (spec("'x' mud: pass cost 2", &rest), grid(rng, sides, symbols, "SSTT"))
}

fn running_case(rng: &mut Rng) -> (String, String) {
    let least = rng.usize(..5);
    let most = least.max(1) + [0, 1, 2, 2, 6, 28, 40][rng.usize(..7)];
    let turn = pick(rng, &["", "", "cost 5"]);
    let back = match rng.u8(..4) {
        0 => format!("; back if run >= {least} {turn} then run = 1"),
        1 => format!("; back if run >= {least} cost 7 then run = 1"),
        _ => String::new(),
    };
    let (moves, finishing) = match rng.u8(..5) {
        0 => ("all".into(), ""),
        _ => (
            format!("straight then run += 1; turn left, turn right if run >= {least} {turn} then run = 1{back}"),
            pick(rng, &["", "if run >= 2", "if run == 1", "heading down, left"]),
        ),
    };
    let (headings, weight) =
        (pick(rng, &["right, down", "up", "all"]), pick(rng, &["value", "value + 1", "1000000 * value + 1"]));
    let rest = format!("register run: 0..{most}\nmoves {{ {moves} }}\n{}{MEASURES}", ends(rng, headings, finishing));
    let cells = format!("'0'..'9' street: pass cost {weight}");
    let spec = spec(&cells, &rest).replace("pass;", "pass cost 2;").replace("to: pass", "to: pass cost 3");
    let sides = if most > 10 { &SIDES[..13] } else { &SIDES };
    (spec, grid(rng, sides, "912340#", "SSTT"))
}

fn keyed_case(rng: &mut Rng) -> (String, String) {
    let (registers, first, second) = [
        ("register keys: set of 1..26", "pass then keys += value", "pass if value in keys"),
        ("register keys: set of 1..6", "pass if not value in keys then keys += value", "pass if value in keys"),
        ("register n: 0..63", "pass then n = (n + value) % 64", "pass if n > 8 * value"),
        ("register n: 0..64", "pass then n += value", "pass if n > 8 * value"),
        ("register a: 0..5; register b: 0..1", "pass then a += 1, b = 1 - b", "pass if b == 1 then a -= 1"),
    ][rng.usize(..5)];
    let moves = pick(rng, &["all", "all", "all cost 0", "all cost 7", "right, down, up"]);
    let demand = [("keys:", "if 1 in keys and 4 in keys"), ("n:", "if n > 9"), ("b:", "if b == 1 and row > 1")];
    let demand = demand.iter().find(|(name, _)| registers.contains(name) && rng.bool()).map_or("", |pair| pair.1);
    let (extra, ends) = (pick(rng, &["", "", "headings 8"]), ends(rng, "down, right", demand));
    let rest = format!("{extra}\n{registers}\nmoves {{ {moves} }}\n{ends}{MEASURES}");
    let cells = format!("'a'..'f' one: {first}; 'A'..'F' other: {second}");
    (spec(&cells, &rest), grid(rng, &SIDES[..10], ".#abcdefABCDEF", "SSTT"))
}

fn general_case(rng: &mut Rng) -> (String, String) {
    let (registers, first, second) = [
        ("register keys: set of 1..26", "pass then keys += value", "pass if value in keys"),
        ("register used: 2..6", "pass cost value then used += value", "pass if used < 5 cost row"),
        ("register used: 0..4", "pass cost 0 then used += 1", "pass if used > 1"),
        ("register used: 0..3", "pass then used += 1", "{ straight then used += 1 else pivot right cost 0 }"),
        ("register a: 0..2; register b: 0..1", "pass then a += 1, b = 1 - b", "pass cost 1000000000000 * a"),
        ("register keys: set of 1..3", "pass cost value - 1 then keys += value", "pass if value in keys cost col"),
        ("", "pass cost count(adjacent: wall)", "slash"),
    ][rng.usize(..7)];
    let moves = pick(
        rng,
        &["all", "all cost 0", "straight; pivot left cost 2", "straight, turn right", "up, right; back cost 3"],
    );
    let ends = match rng.u8(..6) {
        0 => "start at rim heading inward\nfinish at to, (0, 1)\n".into(),
        1 => "start at from heading all\n".into(),
        _ => {
            let finishing = pick(rng, &["", "", "heading left", "if row > 1"]);
            ends(rng, "down, right", finishing)
        }
    };
    let extra = pick(rng, &["", "", "headings 8"]);
    let rest = format!(
        "{extra}\n{registers}\nmoves {{ {moves} }}\n{ends}{MEASURES}goal seen: sum(visited: 37 * row + col * col)"
    );
    let cells = format!("'a'..'c' one: {first}; 'A'..'C' other: {second}");
    (spec(&cells, &rest), grid(rng, &SIDES[..8], ".#abcABC", "SSTT"))
}

#[test]
fn waves_agree_with_the_reference() {
    check("route-waves", 250, allowance_case);
}

#[test]
fn turns_agree_with_the_reference() {
    check("route-turns", 150, turning_case);
}

#[test]
fn runs_agree_with_the_reference() {
    check("route-runs", 200, running_case);
}

#[test]
fn layers_agree_with_the_reference() {
    check("route-layers", 120, keyed_case);
}

/// Registers with few values, and moves that read only the tiles: pivots, steps back, free moves and the rim.
fn tabled_case(rng: &mut Rng) -> (String, String) {
    let (first, second) = [
        ("pass then n += 1", "pass if n > 1 cost 4"),
        ("pass cost value then n = (n + value) % 4", "pass cost 5 - n"),
        ("pass if n < 2 then n += 1", "pass then n = 0"),
        ("{ pivot right then n = 3 - n; straight if n > 0 }", "slash"),
        ("{ back cost 2; pivot left then n += 1 }", "absorb"),
        ("pass cost 0", "{ all then n -= 1 }"),
        ("pass cost abs(value - outer.value)", "pass if outer.(one and n < 2) then n += 1"),
        ("pass if not same symbol then n = outer.value % 4", "pass cost 1 + outer.value"),
    ][rng.usize(..8)];
    let moves = pick(
        rng,
        &[
            "all",
            "all cost 1 + n",
            "straight; pivot left cost 2",
            "straight cost 2; pivot left, pivot right cost 3",
            "straight, back; pivot right cost 5",
            "straight then n += 1; back, turn left, turn right if n > 0 then n = 1",
            "up, right; back cost 3",
            "all; rotations of jump (1, 2), rotations of jump (2, 1) then n += 1",
            "straight, stay then n = 3 - n; pivot left cost 2",
            "right; rotations of jump (value % 4, n - 1) cost 2",
        ],
    );
    let finishing = pick(rng, &["", "", "heading left", "if n == 1", "if n > 1 or row > 2", "if heading != up"]);
    let ends = match rng.u8(..4) {
        0 => format!("start at rim and row < 2 heading inward\nfinish at to, rim and col == 0 {finishing}\n"),
        1 => format!("start at from heading up\nfinish at rim {finishing}\n"),
        _ => ends(rng, "down, right", finishing),
    };
    let extra = pick(rng, &["", "", "", "headings 8"]);
    let every_cell = "goal seen: sum(visited: 37 * row + col * col) prints \"{answer}\\n{board: arrival}\"";
    let rest = format!("{extra}\nregister n: 0..3\nmoves {{ {moves} }}\n{ends}{MEASURES}{every_cell}");
    (spec(&format!("'a'..'c' one: {first}; 'A' other: {second}"), &rest), grid(rng, &SIDES[..8], ".#abcA", "SSTT"))
}

#[test]
fn a_table_agrees_with_the_reference() {
    check("route-table", 400, tabled_case);
    for case in [allowance_case, turning_case, running_case, keyed_case] {
        check("route-table", 30, case);
    }
}

/// Only the best value of a register is kept on each cell if every `highest` and `lowest` favours it.
#[test]
fn extremes_agree_with_the_reference() {
    check("route-states", 200, |rng| {
        let (register, toll, refill) = [
            ("n: 0..12 = 12", "pass then n -= value", "pass then n = min(12, n + 3)"),
            ("n: 0..12", "pass then n += value", "pass then n = 0"),
            ("n: 0..12", "pass if n < 9 then n += 2", "pass cost 2"),
        ][rng.usize(..3)];
        let mut extreme = || {
            let measured = pick(rng, &["n", "n", "20 - n", "n * row", "abs(n - 6)", "col", "min(n, 8) + 3 * row"]);
            format!("{}({measured})", pick(rng, &["highest", "lowest"]))
        };
        let goals = format!("goal one: {}\ngoal two: {} prints \"{{answer}} {{{}}}\"", extreme(), extreme(), extreme());
        let (moves, finishing) = (pick(rng, &["all", "right, down"]), pick(rng, &["", "", "if n > 4", "if n < 7"]));
        let rest = format!("register {register}\nmoves {{ {moves} }}\n{}{goals}", ends(rng, "up", finishing));
        (spec(&format!("'a'..'c' toll: {toll}; 'r' refill: {refill}"), &rest), grid(rng, &SIDES[..7], ".#abcr", "SSTT"))
    });
}

/// The ranges are such that the register comes to its end on some boards, and not on others.
#[test]
fn gains_agree_with_the_reference() {
    check("route-gains", 300, |rng| {
        let (register, gain, better) = [
            ("n: 0..60", "n += value", "n"),
            ("n: 0..30 = 3", "n += value - 2", "n"),
            ("n: -60..5 = 0", "n -= value", "0 - n"),
            ("n: 0..900 = 1", "n = 2 * n - value + 1", "n"),
        ][rng.usize(..4)];
        let moves = pick(
            rng,
            &["right, down", "right, down, jump (1, 1) cost 3", "right; down then n += 1", "right, down, left"],
        );
        let goal = match rng.usize(..4) {
            0 => format!("finish at to if {better} > 6\ngoal g: distance"),
            1 => "finish at to\ngoal g: sum(arrival < infinite: arrival * col) + count(visited)".into(),
            _ => format!("finish at to\ngoal g: highest({better})"),
        };
        let rest = format!("register {register}\nmoves {{ {moves} }}\nstart at (1, 1)\n{goal}");
        (spec(&format!("'1'..'4' coin: pass then {gain}"), &rest), grid(rng, &SIDES[..5], ".#1234", "TT"))
    });
}

/// Its bound knows nothing of the ground's costs, so on such ground it would try nearly every junction.
#[test]
fn turns_give_up_on_ground_of_many_costs() {
    let spec = parse(&spec(
        "'1'..'9' street: pass cost value",
        "moves { all }; start at (1, 1); finish at (rows, cols); goal g: distance",
    ));
    let mut rng = Rng::with_seed(1);
    let grid: String =
        (0..100 * 101).map(|index| if index % 101 == 100 { '\n' } else { rng.char('1'..='9') }).collect();
    let (output, methods) = solve_by(&spec, &grid, None, false).unwrap();
    assert_eq!(methods, ["route-runs"]);
    assert_eq!(output, solve_by(&spec, &grid, Some("route-turns"), false).unwrap().0);
}

#[test]
fn states_agree_with_the_reference() {
    check("route-states", 400, general_case);
    check("route-states", 60, allowance_case);
    check("route-states", 100, tabled_case);
}

fn choosing_case(rng: &mut Rng, sides: &[usize], choice: &str, questions: &[&str]) -> (String, String) {
    let moves = pick(rng, &["all", "all", "all cost 2", "right, down", "straight; pivot left, pivot right cost 3"]);
    let goals: String =
        questions.iter().enumerate().map(|(index, question)| format!("goal g{index}: {question}\n")).collect();
    (spec("", &format!("moves {{ {moves} }}\n{choice}\nfinish at to\n{goals}")), grid(rng, sides, ".##", "STT"))
}

const QUESTIONS: [&str; 6] = [
    "minimize 2 * distance + 1",
    "minimize distance where distance > 2",
    "maximize distance",
    "maximize distance where finishes",
    "count solutions where not finishes",
    "count solutions where distance < 5",
];

#[test]
fn chosen_starts_agree_with_enumeration() {
    let with_ties: Vec<String> = QUESTIONS[..4]
        .iter()
        .map(|question| format!("{question} prints \"{{answer}} {{start.row}} {{start.col}} {{start.heading}}\""))
        .collect();
    let questions: Vec<&str> = with_ties.iter().map(String::as_str).chain(QUESTIONS[4..].iter().copied()).collect();
    check("route-starts", 100, |rng| {
        let start =
            pick(rng, &["any not to heading left", "any row == 1 heading any of down, up", "any rim heading inward"]);
        choosing_case(rng, &SIDES[..6], &format!("start at {start}"), &questions)
    });
}

#[test]
fn blockers_agree_with_enumeration() {
    check("route-blockers", 100, |rng| {
        let choice =
            format!("start at from heading up; place {} block on {}", rng.u8(..4), pick(rng, &["floor", "row < 3"]));
        choosing_case(rng, &[2, 3, 4], &choice, &QUESTIONS)
    });
}

/// Routes this long are halved, to find the stretches that have a way round.
#[test]
fn one_blocker_on_a_long_route_agrees_with_enumeration() {
    check("route-blockers", 40, |rng| {
        choosing_case(rng, &[2, 7, 9], "start at from heading up; place 1 block on floor", &QUESTIONS)
    });
}

#[test]
fn contacts_agree_with_enumeration() {
    check("contacts", 200, |rng| {
        let moves = pick(rng, &["straight", "straight", "straight else pivot right", "straight, turn left cost 2"]);
        let other = pick(rng, &["slash", "emit right", "emit down block", "pass if row > 1 cost 3", "absorb"]);
        let start = pick(rng, &["from heading right", "(2, 0) heading right", "(1, 1) heading down"]);
        let pieces = pick(rng, &["block", "slash | backslash", "pass | absorb"]);
        let cells = pick(rng, &["floor", "not from", "wall or other"]);
        let rest = format!(
            "moves {{ {moves} }}; start at {start}\n{}\nplace {} {pieces} on {cells}
            goal most: maximize sum(visited: row + 2 * col)
            goal near: minimize distance
            goal dark: count solutions where count(lit) < 3 or not finishes
            goal bright: maximize count(lit) + count(hit) where not loops
            goal any: find where count(visited) == 4 prints \"found\"",
            pick(rng, &["", "finish at to"]),
            rng.u8(..3),
        );
        (spec(&format!("'x' other: {other}; 'L' lamp: emit right, down"), &rest), grid(rng, &[2, 3, 4], ".#x", "STL"))
    });
}

#[test]
fn openings_agree_with_enumeration() {
    check("route-openings", 200, |rng| {
        let choice = format!("start at from heading up; place {} pass on wall", rng.u8(..3));
        let questions = ["minimize distance", "minimize distance - 1 where finishes prints \"{answer} {distance}\""];
        choosing_case(rng, &[3, 4, 6], &choice, &questions)
    });
}

const BOARD: &str = "S..x.#..\n.#x..y..\n.xx#.x.#\n..y...x.\n#.x.#.xx\n..x...xT\n";

/// Checks a spec that a method must take, then each change to it that must be declined.
fn insists(method: &str, cells: &str, rest: &str, changes: &[(&str, &str)]) {
    let taken = spec(cells, rest);
    assert!(agrees(method, &taken, BOARD), "`{method}` declined\n{taken}");
    for (old, new) in changes {
        assert!(taken.contains(old), "{old}");
        assert!(!agrees(method, &taken.replace(old, new), BOARD), "`{method}` took `{new}`");
    }
}

#[test]
fn waves_need_even_steps_and_a_counter_where_less_is_never_worse() {
    let rest =
        "register n: 0..1000000000; moves { all }; start at from heading up; finish at to if row > 0; goal g: distance";
    let toll = "if n < 9 then n += 1";
    insists(
        "route-waves",
        &format!("'x' toll: pass {toll}; 'y' other: pass"),
        rest,
        &[
            (toll, "if n < 9 or n == 777777 then n += 1"),
            (toll, "if n < 9 and n != 4 then n += 1"),
            (toll, "if n % 5 < 4 then n += 1"),
            (toll, "if n * n < 9 then n += 1"),
            (toll, "if n < 9 cost n then n += 1"),
            (toll, "if n < 9 cost 0 then n += 1"),
            (toll, "if n < 9 then n = 2 * n + 1"),
            ("other: pass", "other: pass then n -= 1"),
            ("other: pass", "other: pass then n = 0"),
            ("other: pass", "other: pass if n > 1"),
            ("other: pass", "other: pass if n < 9 then n += 2"),
            ("other: pass", "other: { right }"),
            ("{ all }", "{ straight, turn left, turn right }"),
            ("{ all }", "{ right, down else up }"),
            ("if row > 0", "if n == 3"),
            ("if row > 0", "heading down"),
        ],
    );
}

#[test]
fn layers_need_even_steps_and_few_values_that_only_the_tile_ahead_reads() {
    insists(
        "route-layers",
        "'x' key: pass then n = (n + 1) % 64; 'y' door: pass if n > 2",
        "register n: 0..99\nmoves { all }\nstart at from\nfinish at to\ngoal g: distance",
        &[
            ("% 64", "% 65"),
            ("pass if n > 2", "pass cost n"),
            ("pass if n > 2", "pass if n > row"),
            ("{ all }", "{ up, down, left; right if n > 0 }"),
            ("{ all }", "{ up, down, left; right then n = 0 }"),
            ("finish at to", "finish at to heading down"),
        ],
    );
}

#[test]
fn turns_need_two_prices_and_nothing_else() {
    let rest = "moves { straight cost 1; pivot left, pivot right cost 9 }; start at from heading up; finish at to if row > 0; goal g: distance";
    insists(
        "route-turns",
        "'x', 'y' other: pass",
        rest,
        &[
            ("straight cost 1", "straight cost 0"),
            ("straight cost 1", "straight cost 2; back cost 1"),
            ("pivot left, pivot right", "pivot left cost 8; pivot right"),
            ("pivot left, pivot right", "turn left, pivot right"),
            ("cost 1; pivot left, pivot right", "cost 10; turn left, turn right"),
            ("cost 9", "cost row"),
            ("other: pass", "other: absorb"),
        ],
    );
}

#[test]
fn runs_need_a_register_that_only_measures_the_run() {
    let rest = "register n: 0..3; moves { straight then n += 1; turn left, turn right if n > 1 then n = 1 }
        start at from heading right, down; finish at to; goal g: distance";
    insists(
        "route-runs",
        "'x', 'y' other: pass cost value",
        rest,
        &[
            ("if n > 1", "if n != 2"),
            ("if n > 1", "if n > 1 cost n"),
            ("then n = 1", "then n = n - 1"),
            ("turn left, turn right", "turn left"),
            ("then n = 1", "then n = 1; back then n = 1"),
            ("then n = 1", "then n = 1; back if n > 1 then n = 2"),
            ("turn left, turn right if n > 1", "back if n > 1 then n = 1; turn left, turn right if n > 1 cost 9"),
            ("turn left, turn right", "pivot left, pivot right"),
            ("straight then", "straight cost 4 then"),
            ("cost value", "cost value * n"),
            ("cost value", "cost value then n = 1"),
            ("cost value", "cost 1000000000000"),
        ],
    );
}

#[test]
fn searches_need_choices_that_act_only_through_the_distance() {
    let rest = |choice| format!("moves {{ all }}; start at from heading up; finish at to\n{choice}");
    let cells = "'x', 'y' other: pass";
    insists(
        "route-blockers",
        cells,
        &rest("place 1 block on other; goal g: maximize distance"),
        &[
            ("{ all }", "{ right else down }"),
            ("finish at to", ""),
            ("1 block", "1 absorb"),
            ("maximize distance", "maximize distance + count(visited)"),
        ],
    );
    insists(
        "route-openings",
        cells,
        &rest("place 1 pass on wall; goal g: minimize distance"),
        &[
            ("{ all }", "{ straight, turn right }"),
            ("on wall", "on wall or other"),
            ("minimize distance", "minimize 0 - distance"),
            ("minimize distance", "minimize distance where distance > 12"),
        ],
    );
    insists(
        "route-starts",
        cells,
        &rest("goal g with start at any floor heading up: maximize distance"),
        &[
            ("maximize distance", "maximize distance + start.row"),
            ("other: pass", "other: pass; 'z' mount: choose pass | block"),
        ],
    );
}

fn by(method: &str, spec: &str, grid: &str) -> String {
    let (output, methods) = solve_by(&parse(spec), grid, Some(method), false).unwrap();
    assert_eq!(methods, [method]);
    output
}

#[test]
fn a_huge_counter_costs_only_the_values_that_are_met() {
    let rest = "register n: 0..1000000000; moves { all }; start at from; finish at to; goal g: distance";
    let spec = spec("'x' toll: pass if n < 300 then n += 1", rest);
    let walled = |walls: usize| format!("S{}T\n.{}.\n", "x".repeat(walls), "x".repeat(walls));
    for method in ["route-waves", "route-states"] {
        assert_eq!(by(method, &spec, &walled(300)), "301\n");
        assert_eq!(by(method, &spec, &walled(301)), "infinite\n");
    }
}

#[test]
fn a_flood_of_a_whole_board_keeps_the_cells_that_lead_back() {
    let spec = spec("", "moves { all }; start at from; finish at to; goal g: distance");
    let mut rows = vec![".".repeat(300); 300];
    rows[0].replace_range(..1, "S");
    // A pocket that is entered from below, early in a flood of many more cells.
    rows[80].replace_range(80..83, "###");
    rows[81].replace_range(80..83, "#T#");
    rows[82].replace_range(80..83, "#.#");
    assert_eq!(by("route-waves", &spec, &(rows.join("\n") + "\n")), "166\n");
}

#[test]
fn a_negative_cost_beyond_the_finish_is_still_an_error() {
    let counted = "register n: 0..9; moves { all then n += 1 }";
    for (cost, moves) in
        [("value - 30", "moves { all }"), ("3 - col", "moves { all }"), ("3 - col", counted), ("3 - n", counted)]
    {
        let spec = spec(
            &format!("'x' other: pass cost {cost}"),
            &format!("{moves}; start at from; finish at to; goal g: distance"),
        );
        let error = parse(&spec).solve("TS....x\n").unwrap_err();
        assert!(error.to_string().contains("negative cost"), "{error}");
    }
}

#[test]
fn a_walker_can_finish_on_each_side_of_the_rim() {
    for (terms, end) in ["", "if row > 0"]
        .into_iter()
        .flat_map(|terms| ["(0, 2)", "(2, 0)", "(2, 4)", "(4, 2)"].map(|end| (terms, end)))
    {
        let spec = format!(
            "input {{ grid of chars }}; cells {{ '.' floor: pass }}
             moves {{ all {terms} }}; start at (2, 2); finish at {end}
             goal g: distance prints \"{{answer}} {{count(on best route)}}\""
        );
        assert_eq!(support::solve(&spec, "...\n...\n...\n"), "2 2\n", "{spec}");
    }
}

#[test]
fn a_run_may_cross_several_blocks() {
    let spec = "input { grid of chars }; cells { '1'..'9' street: pass cost value }; register run: 0..45
        moves { straight then run += 1; turn left, turn right if run >= 38 then run = 1 }
        start at (1, 1) heading right, down; finish at (rows - 15, cols - 3); goal g: distance";
    assert!(agrees("route-runs", spec, &grid(&mut Rng::with_seed(1), &[100], "123456789", "")));
}
