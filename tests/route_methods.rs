//! The methods for travellers that jump, keep time or count, against the reference evaluator on boards of their own kind.

mod support;

use fastrand::Rng;
use puzzler::Spec;
use support::{agrees, parse, seeds, solve_by};

/// Sizes on both sides of the edges of squares and words.
const SIDES: [usize; 14] = [1, 2, 3, 5, 7, 8, 9, 12, 16, 17, 25, 63, 65, 130];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A grid of at most so many cells. The first of `symbols` is the commonest, and each of `once` is written on a cell.
fn grid(rng: &mut Rng, most_cells: usize, symbols: &str, once: &str) -> String {
    let sizes = std::iter::repeat_with(|| [(); 2].map(|()| SIDES[rng.usize(..SIDES.len())]));
    let [rows, cols] = { sizes }.find(|[rows, cols]| (once.len()..=most_cells).contains(&(rows * cols))).unwrap();
    let mut bag: Vec<char> = symbols.chars().flat_map(|symbol| vec![symbol; rng.usize(..3)]).collect();
    bag.extend(symbols.chars().take(1).cycle().take(rng.usize(3..40)));
    let mut cells: Vec<char> = (0..rows * cols).map(|_| bag[rng.usize(..bag.len())]).collect();
    for (index, symbol) in rng.choose_multiple(0..rows * cols, once.len()).into_iter().zip(once.chars()) {
        cells[index] = symbol;
    }
    cells.chunks(cols).map(|row| String::from_iter(row) + "\n").collect()
}

/// `floor` is the piece on the floor and on the two ends.
fn spec(floor: &str, cells: &str, rest: &str) -> String {
    let legend = format!("'.' floor: {floor}; '#' wall: block; 'S' home: {floor}; 'T' target: {floor}\n{cells}");
    format!("input {{ grid of chars }}\ncells {{ {legend} }}\n{rest}")
}

/// Holds a method to the reference evaluator, and makes sure that it took at least half of the cases.
fn check(method: &str, usual: u64, case: impl Fn(&mut Rng) -> (String, String)) {
    let cases = seeds(usual).map(|seed| case(&mut Rng::with_seed(seed)));
    let verdicts: Vec<bool> = cases.map(|(spec, grid)| agrees(method, &spec, &grid)).collect();
    let accepted = verdicts.iter().filter(|&&accepted| accepted).count();
    assert!(2 * accepted >= verdicts.len(), "`{method}` took only {accepted} of {} cases", verdicts.len());
}

const EVERY_CELL: &str = r#"
goal cost: distance
goal cells: count(visited) prints "{answer} {sum(arrival < infinite: arrival * (row + 131 * col))}"
"#;

fn jumping_case(rng: &mut Rng) -> (String, String) {
    let moves = pick(
        rng,
        &[
            "all",
            "all",
            "all, stay",
            "right, down",
            "rotations of jump (1, 2), rotations of jump (2, 1)",
            "jump (8, -3), jump (-5, 8), left, jump (0, -8), up",
        ],
    );
    let gate = pick(
        rng,
        &[
            "{ MOVES, jump to same symbol }",
            "{ MOVES; jump to gate and value == outer.value + 1 }",
            "{ MOVES from same symbol }",
            "{ MOVES, jump to same row and gate }",
            "{ jump to last floor }",
            "{ rotations of jump (0, value) }",
            "if row % 3 != 0",
            "absorb",
        ],
    );
    let rim = pick(rng, &["", "", "; rim: block", "; rim: wrap"]);
    let (cost, extra) = (pick(rng, &["", "", " cost 3"]), pick(rng, &["", "", "headings 8"]));
    let finish = pick(rng, &["target", "target", "rim", "target, rim and col == 0", "target if row > 2"]);
    let rest = format!("{extra}\nmoves {{ {moves} }}; start at home; finish at {finish}{EVERY_CELL}");
    let cells = format!("'a'..'c' gate: {}{cost}{rim}", gate.replace("MOVES", moves));
    (
        spec(&format!("pass{cost}"), &cells, &rest),
        grid(rng, if gate.contains("same") { 300 } else { 1200 }, ".#a#bc", "SST"),
    )
}

fn burning_case(rng: &mut Rng) -> (String, String) {
    let deadline = pick(rng, &["steps(fire)", "steps(fire)", "steps(fire) + 1", "steps(fire or row == 1) + 3"]);
    let (fire, extra) = (pick(rng, &["block", "block", "before DEADLINE"]), pick(rng, &["", "", "headings 8"]));
    let finish = pick(rng, &["finish at rim", "finish at rim and row == 0", "finish at target"]);
    let rest = format!("{extra}\nmoves {{ all }}; start at home; {finish}{EVERY_CELL}");
    let text = spec("before DEADLINE", &format!("'F' fire: {fire}"), &rest);
    let text = if rng.bool() { text.replace("home: before DEADLINE", "home: pass") } else { text };
    (text.replace("DEADLINE", deadline), grid(rng, 1200, ".##", "STFF"))
}

#[test]
fn breadth_takes_jumps_and_hubs() {
    check("route-breadth", 150, jumping_case);
}

#[test]
fn breadth_traces_the_best_routes_back() {
    check("route-breadth", 120, |rng| {
        let moves = pick(rng, &["all", "all", "right, down", "rotations of jump (1, 2), stay"]);
        let gate = pick(rng, &["{ MOVES, jump to same symbol }", "{ MOVES; jump to last gate }", "if row % 3 != 0"]);
        let cells = format!("'a'..'c' gate: {}", gate.replace("MOVES", moves));
        let goal =
            r#"goal g: count(on best route) prints "{answer} {sum(on best route: row * row * 131 + col * col * col)}""#;
        let rest = format!("moves {{ {moves} }}; start at home; finish at target\n{goal}");
        (spec("pass", &cells, &rest), grid(rng, 600, ".#a#bc", "SSTT"))
    });
}

#[test]
fn breadth_takes_a_rival_wave() {
    check("route-breadth", 150, burning_case);
}

/// With a wall in every square of 2 by 2, four steps are searched cell by cell.
#[test]
fn breadth_takes_corridors() {
    check("route-breadth", 200, |rng| {
        let (spec, grid) = if rng.bool() { jumping_case(rng) } else { burning_case(rng) };
        let cell = |row: usize, (col, cell)| if cell == '.' && row % 2 == 1 && col % 2 == 1 { '#' } else { cell };
        let line =
            |(row, line): (usize, &str)| line.char_indices().map(|each| cell(row, each)).collect::<String>() + "\n";
        (spec, grid.lines().enumerate().map(line).collect())
    });
}

#[test]
fn the_general_search_takes_jumps_hubs_and_deadlines() {
    check("route-states", 60, jumping_case);
    check("route-states", 60, burning_case);
}

fn clock_case(rng: &mut Rng) -> (String, String) {
    let mut guard = || {
        pick(
            rng,
            &[
                "(row, (col - 1 - t) % cols + 1).symbol != 'x'",
                "not ((row + 2 * t) % rows + 1, col).storm",
                "not ((row - t % 3, col + t % 5).storm or row == t)",
                "(row + t % 2, (col + 62 + t) % (cols + 2)).symbol != 'x'",
                "((row - 1 + t % 2, cols + 1 - col).floor or t % 3 > 0)",
                "not (rows + 1 - row, (2 * col + t) % cols + 1).storm",
                "(row + col + t) % 4 != 0",
                "(col < 2 * t + 2 or col % 3 == leg)",
                "abs(row - t) > 0",
                "t % 3 != 1",
                "row != col + 2",
            ],
        )
    };
    let guard = format!("if {} and {}", guard(), guard());
    let switch = pick(
        rng,
        &["", "", " then leg += (if row == (if leg == 1 then 1 else rows) then 1 else 0)", " then leg = min(col, 2)"],
    );
    let storm = pick(rng, &["FLOOR", "FLOOR", "pass", "if t % 2 == 0 then leg += 1"]);
    let (top, tick) =
        [(5, "(t + 1) % 6"), (200, "(t + 1) % 6"), (200, "(t + 1) % 5"), (40, "t + 1"), (200, "min(t + 1, 7)")]
            [rng.usize(..5)];
    let (moves, extra) =
        (pick(rng, &["all, stay", "all, stay", "all", "right, down, stay"]), pick(rng, &["", "", "headings 8"]));
    let finish = pick(rng, &["", "", " if leg == 2", " if leg == 2", " if t == 3"]);
    let rest = format!(
        "{extra}\nregister t: 0..{top}{}; register leg: 0..2\nmoves {{ {moves} then t = {tick} }}\n\
         start at home; finish at target{finish}\ngoal g: distance",
        pick(rng, &["", " = 2"])
    );
    let floor = format!("{guard}{switch}");
    (spec(&floor, &format!("'x' storm: {}", storm.replace("FLOOR", &floor)), &rest), grid(rng, 260, ".x#", "ST"))
}

#[test]
fn a_clock_moves_whole_swarms() {
    check("route-clock", 150, clock_case);
    check("route-states", 40, clock_case);
}

#[test]
fn a_route_is_read_back_from_the_swarms() {
    let ends = r#" prints "{count(along route)} {start.row} {start.col} {finish.row} {finish.col}""#;
    check("route-clock", 100, |rng| {
        let (spec, grid) = clock_case(rng);
        (spec + ends, grid)
    });
}

/// The second leg cannot wait where it begins, so the first arrival there is not the one that counts.
#[test]
fn a_later_arrival_may_start_the_next_leg() {
    let floor = "if leg == 0 or t < 3 or t > 6 then leg = max(leg, value)";
    let rest = "register t: 0..200; register leg: 0..1; moves { all, stay then t = min(t + 1, 9) }
        start at (1, 1); finish at (1, 4) if leg == 1\ngoal g: distance";
    let spec = parse(&spec("pass", &format!("'0'..'1' digit: {floor}"), rest));
    let (output, methods) = solve_by(&spec, "0100\n", Some("route-clock"), false).unwrap();
    assert_eq!((output.as_str(), methods.contains(&"route-clock")), ("8\n", true));
}

fn counting_case(rng: &mut Rng) -> (String, String) {
    let (moves, start, finish) = [
        ("right, down", "(1, 1)", "(rows, cols)"),
        ("right, down; right", "home, (1, 1)", "target, row == rows"),
        ("left, down", "(1, cols)", "col == 1 heading left"),
        ("up, left, jump (-1, -1), jump (0, -1)", "(rows, cols)", "(1, 1), target"),
        ("jump (1, 2), jump (2, 1), jump (1, -1), right", "row == 1", "row == rows"),
        ("up, right then n = 1 - n", "(rows, 1)", "(1, cols) if n == 0"),
        (
            "right, down if n == 0; right, down if n == 0 then n = 1; straight if n == 1; straight if n == 1 then n = 0",
            "(1, 1)",
            "(rows, cols) if n == 0",
        ),
        ("down if heading != left; right", "(1, 1)", "(rows, cols)"),
    ][rng.usize(..8)];
    let toll = pick(rng, &["pass", "then n += 1", "if n == 0", "if heading == down"]);
    let goal =
        pick(rng, &["routes % 1000000007", "routes % 2147483648", "(3 * routes - 1) % -7 + routes % 10", "routes % 1"]);
    let rest = format!(
        "register n: 0..2; moves {{ {moves} }}\nstart at {start} heading right, down; finish at {finish}\ngoal g: {goal}"
    );
    (spec("pass", &format!("'x' toll: {toll}"), &rest), grid(rng, 4300, "..#x", "ST"))
}

#[test]
fn remainders_are_summed_by_diagonals() {
    check("route-sums", 120, counting_case);
    check("route-graph", 40, counting_case);
}

/// Tiles with moves of their own, some of which lead to one state twice.
fn scanning_case(rng: &mut Rng) -> (String, String) {
    let (on, across, start, finish) = [
        ("down", "right", "(1, 1)", "(rows, cols)"),
        ("down", "left", "home, (1, cols)", "target, col == 1"),
        ("down", "right", "(0, 1), (1, 0), (2, 0), (1, 1)", "(rows, cols)"),
        ("up", "right", "row == rows", "row == 1 heading up"),
        ("up", "left", "(rows, cols)", "target, (1, 1), row == 1 if n != 1"),
    ][rng.usize(..5)];
    let own = [
        format!("{{ {on} }}"),
        format!("{{ {on}, {across}; {across} then n = 1 }}"),
        format!("{{ straight; {on} cost 2 }}"),
        "then n = (n + 1) % 3".to_owned(),
        "absorb".to_owned(),
    ];
    let modulus = pick(rng, &["1000000007", "4611686018427387905", "2", "1"]);
    let cells = format!("'x' toll: {}; 'y' other: {}", own[rng.usize(..5)], own[rng.usize(..5)]);
    let rest = format!(
        "register n: 0..2; moves {{ {on}, {across} }}\nstart at {start} heading {on}, {across}; finish at {finish}\ngoal g: routes % {modulus}"
    );
    (spec("pass", &cells, &rest), grid(rng, 1200, "..#xy", "ST"))
}

#[test]
fn remainders_are_handed_on_in_reading_order() {
    check("route-scan", 200, scanning_case);
    check("route-scan", 60, counting_case);
}

/// Terms that read the cells, on a board of numbers. Some travellers cannot come round again, and some can.
fn tolled_case(rng: &mut Rng) -> (String, String) {
    let (moves, terms) = [
        ("right, down", "cost value"),
        ("up, left; jump (-2, 1) cost 3", "if value % 7 != 0 cost (if value % 11 == 0 then infinite else value)"),
        ("down, jump (1, 1), jump (1, -1); down cost value % 5", "pass"),
        ("right, jump (-1, 1), jump (1, 1), jump (0, 70)", "if row != col + 1"),
        ("right if right.value > 20 cost down.value; down, jump (1, 0)", "cost 2"),
        ("right, down; right, down cost 0 then n += 1", "cost (if n > 1 then 0 else value)"),
        ("all", "if value > outer.value"),
        ("all", "if value < outer.value cost outer.value - value"),
        ("all", "cost abs(value - outer.value) / 100"),
        ("straight; turn left, turn right cost 50", "cost (if heading == up then value else 1)"),
        ("straight cost value; pivot left cost 7", "if heading == outer.heading or value > 100"),
        ("all, stay then n = (n + 1) % 3", "if (value + n) % 4 != 0"),
    ][rng.usize(..12)];
    let start = pick(
        rng,
        &[
            "(1, 1) heading down",
            "(1, 0) heading right",
            "row == 1 heading down, right",
            "ground heading left",
            "rim heading inward",
            "(rows, cols) heading all",
        ],
    );
    let finish = pick(
        rng,
        &["(rows, cols)", "row == rows", "rim", "value < 60 if n != 1", "(1, 1), col == cols heading right", ""],
    );
    let finish = if finish.is_empty() { String::new() } else { format!("finish at {finish}") };
    let (other, rim) = (pick(rng, &["block", "{ down }", "then n += 1", "absorb"]), pick(rng, &["", "", "rim: block"]));
    let spec = format!(
        "input {{ grid of words }}\ncells {{ '0'..'999' ground: {terms}; 'x' other: {other}; {rim} }}
         register n: 0..2; moves {{ {moves} }}; start at {start}; {finish}
         {EVERY_CELL}goal a: longest\ngoal b: routes\ngoal c: routes % 1000003\ngoal d: bottleneck\ngoal e: finishes
         goal f: sum(on best route: row + 131 * col)\ngoal h: best routes"
    );
    let word = |rng: &mut Rng, cell| match cell {
        '.' => format!("{} ", rng.u32(..1000)),
        '\n' => "\n".to_owned(),
        _ => "x ".to_owned(),
    };
    let grid: String = grid(rng, 300, ".x", "").chars().map(|cell| word(rng, cell)).collect();
    (spec, format!("1{}", grid.trim_start_matches(|first| first != ' ')))
}

#[test]
fn tolls_are_worked_out_for_the_whole_board() {
    check("route-tolls", 300, tolled_case);
    check("route-tolls", 40, counting_case);
    check("route-tolls", 40, scanning_case);
}

#[test]
fn a_short_jump_to_is_written_out() {
    check("route-tolls", 40, |rng| {
        let near = pick(
            rng,
            &[
                "abs(row - outer.row) + abs(col + 1 - outer.col) <= 2 and col != outer.col + 1",
                "abs((row - outer.row) * (col - outer.col)) == 2",
                "(same row or same col) and max(abs(row - outer.row), abs(col - outer.col)) < min(cols, 4)",
            ],
        );
        let gate = format!("'a' gate: {{ up; jump to {near} cost 3 }}");
        let rest = format!("moves {{ left, jump to {near} }}; start at home; finish at target\n{EVERY_CELL}");
        (spec("pass", &gate, &rest), grid(rng, 200, ".#a", "ST"))
    });
}

#[test]
fn a_jump_to_either_of_two_groups_is_two_jumps() {
    check("route-breadth", 60, |rng| {
        let far = pick(
            rng,
            &[
                "same row or same col",
                "gate and (same row or abs(row - outer.row) == abs(col - outer.col))",
                "adjacent or gate and same symbol",
                "not (row != outer.row + 1 and col - outer.col != 2) and not home",
                "row - outer.row == 2 * (col - outer.col), abs(row - outer.row) == 3 or target and same col",
            ],
        );
        let rest = format!("moves {{ left, jump to {far} }}; start at home; finish at target\n{EVERY_CELL}");
        (spec("pass", "'a'..'b' gate: pass", &rest), grid(rng, 200, "#.ab", "ST"))
    });
}

/// A hub has several keys, or hands out its cells in order.
#[test]
fn hubs_take_orders_and_several_keys() {
    for method in ["route-breadth", "route-states"] {
        check(method, 50, |rng| {
            let far = pick(
                rng,
                &[
                    "gate and value <= outer.value",
                    "same row and col > outer.col, same col and outer.row >= row",
                    "same symbol and row + col >= outer.(row + col) and outer.gate",
                    "same row and same symbol, same col and same value and row < outer.row",
                    "steps(target) > outer.steps(home) and same (row % 2)",
                    "adjacent and value >= outer.value",
                ],
            );
            let cost = if method == "route-states" { pick(rng, &["", "cost 3", "cost value"]) } else { "" };
            let rest = format!("moves {{ left; jump to {far} {cost} }}; start at home; finish at target\n{EVERY_CELL}");
            let routes = "goal best: count(on best route)";
            (spec("pass", "'a'..'c' gate: pass", &(rest + routes)), grid(rng, 200, "#.abc", "ST"))
        });
    }
}

/// Far jumps and deadlines, on ground whose cost may vary.
fn refereed_case(rng: &mut Rng) -> (String, String) {
    let floor =
        pick(rng, &["before steps(fire)", "before steps(fire) + 3", "before 2 * row + col - 3", "pass", "cost 2"]);
    let gate = pick(
        rng,
        &[
            "{ all, jump to same symbol }",
            "{ all; jump to same symbol cost 3 }",
            "{ jump to gate cost 0; up }",
            "{ jump (1, 2), jump to home }",
        ],
    );
    let mud = pick(rng, &["pass", "cost 5", "cost 0 before 9", "absorb", "{ left }"]);
    let (gates, finish) = if floor.starts_with("before") && rng.bool() {
        ("pass", pick(rng, &["rim", "target, rim and row == 0"]))
    } else {
        (gate, pick(rng, &["target", "target, gate and row == 2", "row == rows if col > 2"]))
    };
    let cells = format!("'a'..'c' gate: {gates}; 'm' mud: {mud}; 'F' fire: block");
    let rest = format!(
        "moves {{ all }}; start at home; finish at {finish}\ngoal g: distance\ngoal seen: count(visited) prints \"{{answer}} {{board: arrival}}\""
    );
    (spec(floor, &cells, &rest), grid(rng, 1200, "..#abcm", "SSTF"))
}

#[test]
fn a_referee_adds_jumps_and_deadlines_to_the_table() {
    check("route-table", 200, refereed_case);
}

#[test]
fn a_count_is_exact_wherever_the_goal_can_tell() {
    let rest = "moves { right, down }; start at (1, 1); finish at (rows, cols)
        goal g: routes % 1000 prints \"{answer} {routes / 1000000 % 1000}\"";
    let grid = format!("{}\n", ".".repeat(20)).repeat(20);
    // 38 choose 19 is 35,345,263,800.
    assert_eq!(support::solve(&spec("pass", "", rest), &grid), "800 345\n");
}

fn keyed_case(rng: &mut Rng) -> (String, String) {
    let moves =
        pick(rng, &["all", "all", "straight, turn left, turn right", "straight; pivot left, pivot right cost 4"]);
    let finish = pick(rng, &["target", "key if all(key: value in keys)", "rim if count(key and value in keys) > 1"]);
    let floor = pick(rng, &["pass", "pass", "cost col % 3", "if not same row or row % 2 == 1"]);
    let rest = format!(
        "register keys: set of 1..3; moves {{ {moves} }}\nstart at home heading up; finish at {finish}\ngoal g: distance"
    );
    let cells = "'a'..'c' key: then keys += value; 'A'..'C' door: if value in keys cost 2";
    (spec(floor, cells, &rest), grid(rng, 150, ".##", "STabcABCA"))
}

#[test]
fn corridors_join_the_cells_where_registers_matter() {
    check("route-corridors", 150, keyed_case);
}

fn fuel_case(rng: &mut Rng) -> (String, String) {
    let (first, step, station) = [
        ("", "then n += 1", "then n = 0"),
        (" = 6", "then n -= 1", "then n = 6"),
        (" = 4", "if n > 1 then n -= 1", "then n = min(n + 4, 6)"),
        (" = 4", "then n -= 1", "then n += 3"),
        ("", "cost 1 + n / 2 then n += 1", "then n = max(n - 3, 0)"),
        ("", "then n += 1", "then n -= 2"),
        ("", "cost 7 - n then n = min(n + 1, 6)", "then n = 0"),
        ("", "then n += 1", "if n >= 2 then n = 0, keys += 1"),
        (" = 6", "if 2 * n >= col % 5 then n -= row % 2", "if not n < 2 then keys += 1"),
    ][rng.usize(..9)];
    let finish = pick(rng, &["target", "target", "target if n < 4", "target if n > 2", "target if 1 in keys"]);
    let goals = "goal best: sum(on best route: row + 131 * col) prints \"{answer} {bottleneck} {length} {finishes}\"";
    let rest = format!(
        "register n: 0..6{first}; register keys: set of 1..1\nmoves {{ all }}; start at home; finish at {finish}{EVERY_CELL}{goals}"
    );
    (spec(step, &format!("'x' station: {station}"), &rest), grid(rng, 150, ".x#", "STx"))
}

#[test]
fn dominated_states_are_dropped_only_where_that_is_safe() {
    check("route-states", 200, fuel_case);
}

#[test]
fn every_start_is_scored_by_one_search_backwards() {
    check("route-starts", 100, |rng| {
        let moves =
            pick(rng, &["all", "right, down, up", "rotations of jump (1, 2) cost 2", "all, jump to first floor"]);
        let goal = pick(
            rng,
            &[
                "maximize distance where finishes prints \"{answer} {start.row} {start.col}\"",
                "count solutions where distance % 3 == 1",
            ],
        );
        let rest = format!("moves {{ {moves} }}; start at any floor, home; finish at target\ngoal g: {goal}");
        (spec("pass", "", &rest), grid(rng, 40, ".#", "ST"))
    });
}

#[test]
fn sets_of_values_are_shifted_a_stretch_at_a_time() {
    check("route-sets", 150, |rng| {
        let mut terms = || {
            pick(
                rng,
                &[
                    "then n += 31 * straight.value + col",
                    "then n = abs(n - 7 * row)",
                    "then n = (n + 65) % 101",
                    "if n < 40 or n % 50 > 9 then n -= 3 + value",
                    "if 2 * n != 6 * col then n = max(min(n + 9, 120), 30 - n)",
                    "then n = (if n > 64 then n / 2 else 3 * n + 1)",
                    "if (1, n % 3 + 1).floor then n = 200",
                    "cost (if row == 2 then infinite else 1)",
                ],
            )
        };
        let (first, second, toll) = (terms(), terms(), terms());
        let (moves, finish) =
            (pick(rng, &["right, down", "right, down", "all"]), pick(rng, &["", " if n % 3 == 1", " if n == 77"]));
        let rest = format!(
            "register n: -70..200 = row; moves {{ {moves} {first}; right, jump (1, 1) {second} }}
            start at (1, 1), home heading right; finish at (rows, cols), target{finish}
            goal g: finishes prints \"{{answer}} {{lowest(n)}} {{highest(n * col)}} {{lowest(abs(n - 99))}} {{highest(n * 37 % 101)}}\""
        );
        (spec("pass", &format!("'1'..'3' toll: {toll}"), &rest), grid(rng, 27, ".#123", "ST"))
    });
}

/// Wide valleys, in which the strips behind the front are dropped. Half of them are calm at first, so that the pace
/// there sets a deadline which has to be raised.
#[test]
fn legs_with_deadlines_agree_with_the_general_search() {
    let spec = Spec::bundled("blizzards").unwrap();
    for seed in seeds(4) {
        let rng = &mut Rng::with_seed(seed);
        let (rows, cols) = (rng.usize(3..6), rng.usize(65..80));
        let calm = if seed % 2 == 0 { 0 } else { 80 };
        let cols = cols + 2 * calm;
        let mut grid = format!("#.{}\n", "#".repeat(cols));
        for _ in 0..rows {
            let symbols: &[&str] =
                if calm == 0 { &[".", ".", ".", "<", ">", "^", "v"] } else { &[".", "^", "v", "^", "v"] };
            let is_lane = grid.lines().count() == 1;
            let cell = |col| if col < calm || calm > 0 && is_lane { "." } else { pick(rng, symbols) };
            let inside: String = (2..cols).map(cell).collect();
            grid += &format!("#.{inside}.#\n");
        }
        grid += &format!("{}.#\n", "#".repeat(cols));
        let solve = |method| solve_by(&spec, &grid, Some(method), false).unwrap();
        let (output, methods) = solve("route-clock");
        assert!(methods.contains(&"route-clock"));
        assert_eq!(output, solve("route-states").0, "on\n{grid}");
    }
}
