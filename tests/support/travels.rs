//! Random travellers that jump, keep deadlines and read other places, mixed with steps, tables and registers.

use fastrand::Rng;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// What a spec has to offer to its terms and its goals.
#[derive(Clone, Copy)]
struct Means {
    registers: bool,
    deadlines: bool,
    light: bool,
}

fn moves(rng: &mut Rng, reads_registers: bool) -> &'static str {
    const NEAR: &[&str] = &[
        "all",
        "all",
        "right, down",
        "straight",
        "turn left, turn right",
        "pivot right",
        "back",
        "straight, turn left",
    ];
    const FAR: &[&str] = &[
        "all, stay",
        "stay",
        "jump (1, 2), jump (0, -1)",
        "rotations of jump (1, 2), right",
        "rotations of jump (0, value)",
        "jump (rows - 2 * row + 1, 0), right",
        "all, jump to same symbol",
        "jump to gate and same value",
        "down, jump to same row and col > outer.col",
        "jump to abs(row - outer.row) <= 1 and abs(outer.col - col) < 2 and not gate",
        "right, jump to same symbol and row > outer.row and col - outer.value <= 1",
        "jump to first digit, last gate",
        "jump to (row, 1), (1, outer.col)",
        "all, jump to gate and outer.digit",
        "straight from same symbol",
        "all from gate",
        "pivot left, stay from last gate",
        "jump to same col from first digit",
    ];
    const REMEMBERING: &[&str] = &["jump (n, 1), down", "all, jump to value == n"];
    match rng.u8(..9) {
        0..4 => pick(rng, NEAR),
        4 if reads_registers => pick(rng, REMEMBERING),
        _ => pick(rng, FAR),
    }
}

fn terms(rng: &mut Rng, means: Means, is_entering: bool) -> String {
    let mut conditions = vec![
        "row != col",
        "value < 3",
        "heading != left",
        "not right.wall",
        "(row + col) % 3 != 0",
        "count(adjacent: wall) < 2",
        "straight.symbol != 'a'",
        "(1, col).value <= value",
        "steps(gate) > 1",
    ];
    let mut costs =
        vec!["0", "2", "value", "abs(row - col)", "(if heading == up then 3 else 1)", "max(value, down.value)"];
    let mut deadlines = vec!["5", "row + col", "steps(gate)", "steps(digit) + 2", "3 * value"];
    if is_entering {
        conditions.extend(["value <= outer.value + 1", "heading == outer.heading", "not same symbol"]);
        costs.extend(["abs(value - outer.value)", "(if heading == outer.heading then 0 else 2)"]);
    }
    if means.registers {
        conditions.extend([
            "n < 2",
            "n > 0",
            "(row + n) % 2 == 0",
            "value in keys",
            "(row, col + n).floor",
            "no(gate: value in keys)",
        ]);
        costs.extend(["n", "min(n, 1) + 1"]);
        deadlines.push("4 + n");
    }
    conditions.extend(means.light.then_some("not lit"));
    let updates = ["n += 1", "n -= 1", "n = 0", "n = (n + 1) % 3", "keys += value", "n = min(n + value, 3), keys -= 1"];
    let mut text = String::new();
    for (word, odds, choices) in [
        ("if", 4, &conditions[..]),
        ("cost", 4, &costs),
        ("before", if means.deadlines { 2 } else { 0 }, &deadlines),
        ("then", if means.registers { 3 } else { 0 }, &updates),
    ] {
        if odds > 0 && rng.u8(..odds) == 0 {
            text += &format!(" {word} {}", pick(rng, choices));
        }
    }
    text
}

/// A piece's table is followed by light and by `along`, which have no registers.
fn table(rng: &mut Rng, means: Means, is_piece: bool) -> String {
    let row = |rng: &mut Rng| {
        let branch =
            |rng: &mut Rng| format!("{}{}", moves(rng, means.registers && !is_piece), terms(rng, means, false));
        let (served, first) = (pick(rng, &["", "", "", "", "up, right -> "]), branch(rng));
        if rng.u8(..6) == 0 { format!("{served}{first} else {}", branch(rng)) } else { format!("{served}{first}") }
    };
    if rng.u8(..4) == 0 { format!("{{ {}; {} }}", row(rng), row(rng)) } else { format!("{{ {} }}", row(rng)) }
}

fn piece(rng: &mut Rng, means: Means) -> String {
    let behaviour = match rng.u8(..8) {
        0..3 => table(rng, means, true),
        3 => pick(rng, &["slash", "absorb"]).to_owned(),
        _ => "pass".to_owned(),
    };
    behaviour + &terms(rng, means, true)
}

fn goals(rng: &mut Rng, means: Means, has_choices: bool) -> String {
    let mut numbers = vec![
        "distance",
        "distance",
        "(if finishes then 1 else 0)",
        "sum(visited: row * 7 + col)",
        "sum(arrival < infinite: arrival * (row + 3 * col))",
        "start.row * 100 + start.col * 10 + finish.row + 3 * finish.col",
        "count(gate: any(along right, down: digit))",
    ];
    if !means.deadlines {
        numbers.extend([
            "length",
            "longest",
            "bottleneck",
            "routes",
            "best routes",
            "routes % 5",
            "(best routes + 1) % 3",
        ]);
        numbers.extend(["sum(on best route: row * 7 + col)", "(if loops then 1 else 0)", "highest(row + col)"]);
        numbers.push(if means.registers {
            "lowest(n * 10 + col)"
        } else {
            "lowest((if heading == up then 0 else col))"
        });
    }
    numbers.extend(means.light.then_some("sum(lit: row * 7 + col) + 1000 * count(hit)"));
    let goal = |number| {
        let question = if has_choices { pick(rng, &["minimize ", "maximize "]) } else { "" };
        format!("goal g{number}: {question}{}\n", pick(rng, &numbers))
    };
    (0..if has_choices { 1 } else { 4 }).map(goal).collect()
}

/// A spec and a grid for it.
pub fn case(seed: u64) -> (String, String) {
    let rng = &mut Rng::with_seed(seed);
    let means = Means { registers: rng.u8(..3) == 0, deadlines: rng.u8(..5) == 0, light: rng.u8(..6) == 0 };
    let mut spec = String::from("input { grid of chars }\n");
    spec += pick(rng, &["", "", "", "", "headings 8\n"]);
    let floor = if rng.bool() { "pass".to_owned() } else { format!("pass{}", terms(rng, means, true)) };
    spec += &format!("cells {{\n  '.' floor: {floor}\n  '#' wall: block\n  'a'..'c' gate: {}\n", piece(rng, means));
    spec += &format!("  '0'..'3' digit: {}{}\n", piece(rng, means), if means.light { " emit right, down" } else { "" });
    spec += pick(rng, &["}\n", "}\n", "  rim: block\n}\n", "  rim: wrap\n}\n"]);
    if means.registers {
        spec += &format!(
            "register n: 0..3{}\nregister keys: set of 0..3\n",
            pick(rng, &["", "", " = 3", " = value + row - 1"])
        );
    }
    spec += &format!("moves {}\n", table(rng, means, false));

    let choice = rng.u8(..10);
    let start = match choice {
        0 => "any row == 1",
        _ => pick(rng, &["(1, 1)", "(1, 1)", "first not wall, (rows, 1)", "col == 1", "(1, 1), (1, 0)"]),
    };
    spec += &format!("start at {start} heading {}\n", pick(rng, &["right", "down, right", "all"]));
    if choice == 1 {
        spec += &format!("place 1 {} on row == 1\n", pick(rng, &["block", "{ jump (1, 1) }", "pass cost 3"]));
    }
    if rng.u8(..6) > 0 {
        let places = pick(rng, &["(rows, cols)", "(rows, cols)", "row == rows", "rim", "last digit"]);
        let condition = pick(rng, if means.registers { &["", "", " if n > 0", " if n < 2"] } else { &[""] });
        spec += &format!("finish at {places}{}{condition}\n", pick(rng, &["", "", "", " heading down, right"]));
    }
    spec += &goals(rng, means, choice < 2);

    let (rows, cols) = (rng.usize(1..7), rng.usize(1..7));
    let symbols = pick(rng, &[".....#aab0123", "..........#ab1", "..##aabbcc0112233"]).as_bytes();
    let mut row = || (0..cols).map(|_| char::from(symbols[rng.usize(..symbols.len())])).collect::<String>() + "\n";
    (spec, (0..rows).map(|_| row()).collect())
}
