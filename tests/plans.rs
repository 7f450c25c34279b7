//! Which methods the default plan picks, and that neither phrasing nor a bounded try changes an answer.

#[path = "../benches/catalogue/boards.rs"]
mod boards;
#[path = "../benches/catalogue/rewrites.rs"]
mod rewrites;
mod support;

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use puzzler::{Options, Spec};
use support::{parse, rows, seeds, solve_by};

/// Some methods decline a board as small as a `small.txt`, so these specs get a random one too.
const ALSO_LARGER: &[&str] =
    &["air-conditioner", "crucible", "key-maze", "lava-floor", "reindeer-maze", "wall-breaker"];

fn grids(spec: &str) -> Vec<(&'static str, String)> {
    let small =
        std::fs::read_to_string(format!("{}/tests/grids/{spec}/small.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let larger = || String::from_utf8(boards::input(spec, 1, 40, 40, &mut Rng::with_seed(1))).unwrap();
    [("small", small)].into_iter().chain(ALSO_LARGER.contains(&spec).then(|| ("40 by 40", larger()))).collect()
}

/// A new spec adds its lines to the snapshot. A line that changes to a more general method is a speed cliff.
#[test]
fn each_bundled_spec_keeps_its_methods() {
    let mut table = String::new();
    for (name, text) in Spec::catalogue() {
        for (size, grid) in grids(name) {
            let list = |answer: &puzzler::Answer| {
                if answer.case() == 1 && answer.status() != puzzler::Status::Listed {
                    writeln!(table, "{name}, {}, {size}: {}", answer.goal(), answer.methods().join(" ")).unwrap();
                }
                Ok(())
            };
            parse(text).run(grid.as_str(), &Options::default(), list).unwrap();
        }
    }
    insta::assert_snapshot!(table);
}

#[test]
fn rewrites_keep_their_answers_and_their_methods() {
    let mut kinds = BTreeSet::new();
    for (name, text) in Spec::catalogue() {
        let rewrites = rewrites::of(name, text);
        assert!(!rewrites.is_empty(), "{name} has no rewrite");
        for (rewrite, (_, grid)) in rewrites.iter().zip(std::iter::repeat(grids(name).pop().unwrap())) {
            let (expected, methods) = solve_by(&parse(text), &grid, None, false).unwrap();
            let grid = String::from_utf8(rewrite.input_from(grid.into_bytes())).unwrap();
            let (output, used) = solve_by(&parse(&rewrite.text), &grid, None, false).unwrap();
            assert_eq!(output, expected, "{name}, {}", rewrite.name);
            // Filling a hole may take a tracer besides.
            let methods = rewrite.method.map_or(methods, |method| vec![method]);
            let is_kept = methods.iter().all(|method| used.contains(method))
                && (!used.contains(&"enumerate") || methods.contains(&"enumerate"));
            assert!(is_kept, "{name}, {}: {used:?} for {methods:?}", rewrite.name);
            kinds.insert(rewrite.name);
        }
    }
    let wanted = [
        "`require` for `where`",
        "a sum for a count",
        "a complement",
        "`place` for `choose`",
        "light for a traveller",
        "a budget for a register",
        "one more hole",
    ];
    assert!(wanted.iter().all(|kind| kinds.contains(kind)), "{kinds:?}");
}

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// A condition on a cell. Some have no value where `value` is 0.
fn cell_condition(rng: &mut Rng, depth: usize) -> String {
    let simple = [
        "floor",
        "wall",
        "rim",
        "lit",
        "row > 1",
        "2 >= col",
        "6 / value > 2",
        "down.(up.floor == true)",
        "(if lit then true else wall)",
    ];
    match rng.u8(..if depth == 0 { 1 } else { 6 }) {
        0 | 1 => pick(rng, &simple).to_owned(),
        2 => format!("not ({})", cell_condition(rng, depth - 1)),
        3 => format!("{} and {}", cell_condition(rng, depth - 1), cell_condition(rng, depth - 1)),
        4 => format!("(if {} then {} else false)", cell_condition(rng, 0), cell_condition(rng, 0)),
        _ => {
            let range = pick(rng, &["adjacent", "same row", "along right", "not not adjacent"]);
            format!("({})", about_cells(rng, range, 0))
        }
    }
}

/// A condition on a range of cells, in one of the spellings that have a normal form, or close to one.
fn about_cells(rng: &mut Rng, range: &str, depth: usize) -> String {
    let (b, compared) = (
        cell_condition(rng, depth),
        format!("{} {}", pick(rng, &["==", "!=", "<", "<=", ">", ">="]), pick(rng, &["0", "1", "2", "-1", "infinite"])),
    );
    let text = match rng.u8(..11) {
        0 => format!("count({range}: {b}) {compared}"),
        1 => format!("no({range} and ({b}))"),
        2 => format!("all({range}: {b})"),
        3 => format!("sum({range}: if {b} then {}) {compared}", pick(rng, &["1 else 0", "0 else 2", "2 else 1"])),
        4 => format!("count({range}: {b}) == count({range})"),
        5 => format!(
            "{}({range}: {}) {compared}",
            pick(rng, &["min", "max"]),
            pick(rng, &["value - 1", "region(floor)"])
        ),
        6 => {
            format!("count(each region({})) {compared}", pick(rng, &["floor", "lit", "wall or rim", "floor: same row"]))
        }
        7 => format!("max(region(not wall)) {compared}"),
        8 => format!("no({range}: {b}) {} false", pick(rng, &["==", "!="])),
        9 => format!("no({range}: {} {compared})", pick(rng, &["6 / value", "down.value", "count(adjacent: wall)"])),
        _ => format!("{} {compared}", pick(rng, &["distance", "routes", "length", "best routes"])),
    };
    if rng.u8(..4) == 0 { format!("not ({text})") } else { text }
}

fn random_grid(rng: &mut Rng, symbols: &[&str], width: usize, height: usize) -> String {
    (0..height).map(|_| (0..width).map(|_| pick(rng, symbols)).collect::<String>() + "\n").collect()
}

/// The output, or the message of the error.
fn result(spec: &Spec, grid: &str, method: Option<&str>) -> Result<String, String> {
    solve_by(spec, grid, method, false).map(|(output, _)| output).map_err(|error| error.to_string())
}

#[test]
fn the_normal_form_of_an_expression_has_its_value_and_its_errors() {
    let (mut valid, mut failing) = (0, 0);
    for seed in seeds(700) {
        let rng = &mut Rng::with_seed(seed);
        let range = pick(rng, &["floor", "true", "not wall", "each row", "row == 9"]);
        let goal = format!("{} or {}", about_cells(rng, range, 2), about_cells(rng, "floor", 1));
        let text = format!(
            "input {{ grid of chars }}
             cells {{ '0'..'3' floor: pass; '#' wall: block; '*' lamp: emit all }}
             moves {{ right, down }}; start at (1, 1); finish at (rows, cols)
             goal g: not ({goal})"
        );
        let Ok(spec) = Spec::parse("test.puz", &text) else { continue };
        let grid = random_grid(rng, &["0", "1", "2", "3", "1", "#", "#", "*"], 3, 3);
        let expected = result(&spec, &grid, Some("reference"));
        assert_eq!(result(&spec, &grid, None), expected, "seed {seed}\n{text}\n{grid}");
        *if expected.is_ok() { &mut valid } else { &mut failing } += 1;
    }
    assert!(valid > 300 && failing > 5, "{valid} {failing}");
}

#[test]
fn conditions_that_become_rules_keep_every_answer() {
    const CHOICES: &[[&str; 3]] = &[
        ["pass", "block", "place any p on floor"],
        ["pass", "block", "place any p on wall"],
        ["pass", "block", "place any p | slash on floor and row > 1"],
        ["choose pass | p", "block", ""],
        ["pass", "choose block | p", ""],
        ["choose pass | p | backslash price 1", "absorb", ""],
    ];
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let [floor, wall, placing] = CHOICES[rng.usize(..CHOICES.len())];
        let piece = pick(rng, &["pass price 1", "slash price 1", "block", "emit all", "pass cost 3 price 1"]);
        let source = pick(rng, &["emit all", "block emit right", "emit down", "slash emit up, down"]);
        let counted =
            format!("{} {} {}", pick(rng, &["count(p)", "price"]), pick(rng, &["==", "<=", "<"]), rng.u8(..3));
        let reached = format!("{}(target: {})", pick(rng, &["any", "all"]), pick(rng, &["lit", "hit", "visited"]));
        let (traveller, goal) = match rng.u8(..5) {
            0 => ("", format!("minimize price where {reached}")),
            1 => ("", format!("count solutions where {reached} and {counted}")),
            2 => ("", format!("find all where {counted} and rows > 1")),
            3 => ("moves { straight else turn right }; finish at target", format!("minimize distance where {counted}")),
            _ => ("moves { all }; finish at target", format!("minimize rows * distance where finishes and {counted}")),
        };
        let target = pick(rng, &["pass", "block", "absorb"]);
        let text = format!(
            "input {{ grid of chars }}; piece p = {piece} shown '*'
             cells {{ '.' floor: {floor}; '#' wall: {wall}; ',' rug: pass; 'S' source: {source}; 'T' target: {target} }}
             {placing}
             start at (1, 1) heading right; {traveller}
             goal g: {goal} else \"none\""
        );
        let mut cells: Vec<char> = "ST...###,"
            .chars()
            .chain("ST,".chars().map(|symbol| if rng.u8(..4) == 0 { symbol } else { ',' }))
            .collect();
        rng.shuffle(&mut cells);
        let grid: String = cells.chunks(4).map(|row| String::from_iter(row) + "\n").collect();
        let (spec, unique) = (parse(&text), seed % 3 == 0);
        let output =
            |method| solve_by(&spec, &grid, method, unique).unwrap_or_else(|error| panic!("{error}\n{text}\n{grid}")).0;
        assert_eq!(output(None), output(Some("reference")), "seed {seed}\n{text}\n{grid}");
    }
}

#[test]
fn a_factor_from_the_header_is_each_board_s_own() {
    let spec = "input { read t; cases t { read k, n; grid n by n of chars } }
        cells { '.' floor: choose pass | slash price 1 | backslash price 1 }
        start at (1, 0) heading right; finish at (rows, cols + 1)
        goal g: minimize k * price where finishes";
    let (output, methods) = solve_by(&parse(spec), "2\n3 2\n..\n..\n5 2\n..\n..\n", None, false).unwrap();
    assert_eq!((output.as_str(), methods), ("6\n10\n", vec!["priced-tiles"; 2]));
}

#[test]
fn a_distance_that_overflows_is_still_an_error() {
    let spec = "input { grid of chars }; cells { '.' floor: pass cost 4611686018427387904 }
        start at (1, 1) heading right; finish at (1, cols); goal g: distance < infinite";
    assert!(parse(spec).solve("...\n").unwrap_err().to_string().contains("too large"));
}

#[test]
fn a_search_that_overruns_gives_way_to_enumeration() {
    let spec = parse(
        "input { grid of chars }; piece lamp = emit all; cells { '.' floor: pass; '#' wall: block }
         place 1 lamp on floor; goal g: maximize count(floor: count(adjacent: lit) > 0)",
    );
    let grid = random_grid(&mut Rng::with_seed(1), &[".", ".", ".", ".", ".", ".", ".", "#"], 16, 16);
    let (output, methods) = solve_by(&spec, &grid, None, false).unwrap();
    assert!(methods.contains(&"enumerate") && !methods.contains(&"constraint"), "{methods:?}");
    assert_eq!(output, solve_by(&spec, &grid, Some("enumerate"), false).unwrap().0);
    assert!(solve_by(&spec, &rows(".. .#"), None, false).unwrap().1.contains(&"constraint"));
}

#[test]
fn starts_in_one_region_share_a_fill_and_weights_may_differ_by_cell() {
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let sum = pick(rng, &["count(visited)", "sum(visited: row * col - 7)", "sum(visited and not pit: value - 2)"]);
        let (choice, sum, method) = match rng.bool() {
            true => (
                format!("moves {{ {} }}; start at any true", pick(rng, &["all", "left, right", "right, down"])),
                sum.to_owned(),
                "starts",
            ),
            false => ("place 1 emit all on floor".to_owned(), sum.replace("visited", "lit"), "emitter"),
        };
        let spec = format!(
            "input {{ grid of chars }}; cells {{ '0'..'5' floor: pass; '#' wall: block; 'o' pit: absorb }}
             {choice}; goal most: maximize {sum} else 0; goal many: count solutions where {sum} > 3"
        );
        assert!(
            support::agrees(method, &spec, &random_grid(rng, &["0", "3", "5", "1", "#", "#", "o"], 5, 4)),
            "{spec}"
        );
    }
}

#[test]
fn tables_that_read_a_list_from_the_header_are_each_board_s_own() {
    let spec = "input { cases { read list tolls; grid 1 by 3 of chars } }
        cells { '1'..'2' road: pass cost tolls[value] }
        start at (1, 1) heading right; finish at (1, cols); goal g: distance";
    assert_eq!(support::solve(spec, "1 2\n112\n10 20\n112\n"), "3\n30\n");
}
