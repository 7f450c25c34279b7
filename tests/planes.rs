//! The planes engine against the reference evaluator.

mod support;

use fastrand::Rng;
use puzzler::{Answer, Options};
use support::{agrees, expressions, parse, seeds, solve_by};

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
        let mut rng = Rng::with_seed(seed);
        let line = |_| {
            (0..520).map(|_| rng.choice(b"0001112##").map(|&byte| char::from(byte)).unwrap()).collect::<String>() + "\n"
        };
        let grid: String = (0..2).map(line).collect();
        let [expected, output] =
            ["reference", "planes"].map(|method| solve_by(&spec, &grid, Some(method), false).unwrap().0);
        assert_eq!(output, expected);
    }
}

/// Rows of cells drawn from some symbols, a space apart. A cell repeats the one before it or above it with this chance.
fn random_grid(rng: &mut Rng, (rows, cols): (usize, usize), symbols: &[&str], repeats: f64) -> String {
    let mut cells: Vec<&str> = Vec::new();
    for index in 0..rows * cols {
        let earlier = index.checked_sub(if rng.bool() { 1 } else { cols }).filter(|_| rng.f64() < repeats);
        cells.push(earlier.map_or_else(|| symbols[rng.usize(..symbols.len())], |earlier| cells[earlier]));
    }
    cells.chunks(cols).map(|row| row.join(" ") + "\n").collect()
}

/// A spec over numbers up to `highest` and the wall `-1`, with a goal that prints each hole.
fn printing(headings: usize, highest: usize, holes: &[&str]) -> String {
    let goals = holes.iter().enumerate().map(|(goal, hole)| format!("goal g{goal}: find prints \"{{{hole}}}\"\n"));
    format!(
        "input {{ grid of words }}
         headings {headings}
         cells {{ '0'..'{highest}' land: pass; '-1' sea: block }}
         patch = region(land: same value)
         air = region(rim or value > 0)
         tall = value >= outer.value
         {}",
        goals.collect::<String>()
    )
}

/// Boards of several bands, vectors and chunks, whose sides end anywhere in one.
#[test]
fn kernels_on_boards_of_many_blocks() {
    const HOLES: [&[&str]; 5] = [
        &[
            "sum(row < 4: col * sum(abs(row - outer.row) <= 2 and col in outer.col - 1..outer.col + 3: value))",
            "board: count(adjacent: rim or value > outer.value) + (if row == 1 then sum(adjacent: if rim then value else 1) else 0)",
        ],
        &[
            "board: patch * 1000 + air",
            "sum(row == col: count(same patch) * count(same air) + up.(count(same patch)))",
            "sum(each region(not sea): count(same region(not sea)) * (row + 2 * col))",
            "count(each air) + sum(each air: air)",
            "board: count(adjacent: same patch) * 100 + sum(each patch in adjacent: count(same patch)) + (if right.air == down.right.air then 10 else 0)",
        ],
        &[
            "board: count(along up until tall) * count(along left until tall) - sum(along down, right: value)",
            "board: if any(along all until tall: rim) then max(along all until tall: value) else min(along up: value)",
            "sum(each (row + col): count(along all until same value) + (if no(along left: sea) then 9 else 0))",
        ],
        &[
            "board: steps(row == 2 and col == 3)",
            "board: steps(value == 1 and row % 29 == 0: land and value <= outer.value + 1)",
            "board: steps(row % 7 == 0 and col % 7 == 0)",
            "max(land: steps(row == 1))",
            "max(steps(sea: true)) + max(value == 1: steps(sea: true))",
        ],
        &[
            "board: (row - 40) * col * col * (value + 1) * 7",
            "board: (col * 500 - row * 999) / (value + 2) + (row - col) % (value + 3)",
            "sum(row * col * (col + 300) * (value + 700) * (row + 9))",
            "min(if sea then infinite else value - col) + max(0 - row - value)",
        ],
    ];
    let numbers: Vec<String> = (0..=25).map(|number| number.to_string()).collect();
    for seed in seeds(25) {
        let mut rng = Rng::with_seed(seed);
        let highest = [1, 2, 9, 25][rng.usize(..4)];
        let mut symbols: Vec<&str> = numbers[..=highest].iter().map(String::as_str).collect();
        symbols.extend(vec!["-1"; [0, 1, highest / 2 + 1][rng.usize(..3)]]);
        let sides = (rng.usize(62..=72), rng.usize(12..=70));
        let (shape, repeats) = (if rng.bool() { sides } else { (sides.1, sides.0) }, [0.0, 0.9][rng.usize(..2)]);
        let spec = printing(if rng.u8(..3) == 0 { 8 } else { 4 }, highest, HOLES[seed as usize % HOLES.len()]);
        assert!(agrees("planes", &spec, &random_grid(&mut rng, shape, &symbols, repeats)), "seed {seed}");
    }
}

#[test]
fn sums_over_rectangles() {
    const HOLES: [&str; 7] = [
        "board: sum(row <= outer.row and col <= outer.col: value)",
        "board: count(land and row > outer.row - outer.value and outer.col + 2 > col: value > row)",
        "board: all(abs(row - outer.row) < outer.value and col == 3: land)",
        "board: no(max(abs(row - outer.row), abs(outer.col - col)) <= outer.value: sea)",
        "board: sum(row > 1 and row <= outer.row and col < outer.col: 60 / (row - 1))",
        "board: sum(row < outer.row and col < outer.col: 60 / (rows - row))",
        "board: sum(row - outer.steps(sea: land) <= 2 and col < outer.col: if col == 5 then infinite else value)",
    ];
    for seed in seeds(5) {
        let mut rng = Rng::with_seed(seed);
        let shape = (rng.usize(5..=20), rng.usize(5..=20));
        let grid = random_grid(&mut rng, shape, &["-1", "0", "1", "2", "3", "3", "4", "5", "9"], 0.3);
        assert!(agrees("planes", &printing(4, 9, &HOLES), &grid), "seed {seed}");
    }
}

/// Wide corridors are searched by squares, and this one comes back to each square hundreds of steps later.
#[test]
fn steps_that_return_to_a_square_much_later() {
    let cell = |row: usize, col: usize| if row % 4 == 3 && col != row / 4 % 2 * 199 { "-1 " } else { "0 " };
    let grid: String = (0..15).map(|row| (0..200).map(|col| cell(row, col)).collect::<String>() + "\n").collect();
    let spec = printing(
        4,
        1,
        &["board: steps(row == 1 and col == 200)", "sum(each col: (5, col).(steps(row == 1 and col == 200)))"],
    );
    assert!(agrees("planes", &spec, &grid));
    // With one such corridor above open ground, the late cells are few.
    let cell = |row: usize, col: usize| if row < 4 { cell(row, col) } else { "0 " };
    let grid: String = (0..200).map(|row| (0..200).map(|col| cell(row, col)).collect::<String>() + "\n").collect();
    assert!(agrees("planes", &spec, &grid));
}

/// Few cells see the rim or the one peak, so most blocks are passed over.
#[test]
fn quiet_blocks_are_passed_over() {
    let holes = [
        "board: count(along all until tall: rim) > 0",
        "board: any(along all until sea: value == 3) or max(along left, down until tall: if value == 3 then 7 else 0) > 0",
    ];
    for seed in seeds(2) {
        let mut rng = Rng::with_seed(seed);
        let (rows, cols) = (rng.usize(190..200), rng.usize(250..260));
        let peak = (rng.usize(..rows), rng.usize(..cols));
        let mut cell = |row: usize, col: usize| match rng.u8(..24) {
            _ if (row, col) == peak => "3 ",
            0 => "-1 ",
            1..6 if (col / 100 + row / 90).is_multiple_of(2) => "2 ",
            height => ["0 ", "1 "][usize::from(height % 2)],
        };
        let grid: String =
            (0..rows).map(|row| (0..cols).map(|col| cell(row, col)).collect::<String>() + "\n").collect();
        assert!(agrees("planes", &printing(4, 3, &holes), &grid), "seed {seed}");
    }
}

/// The second goal's regions have the members of the first's, and the third's are the second's again.
#[test]
fn goals_share_only_regions_that_are_the_same() {
    let spec = "input { grid of chars }\ncells { '0'..'2' digit: pass }
        goal a: count(each region(value > 0))
        goal b: count(each region(value > 0: same value))
        goal c: max(each region(value > 0: same value): count(same region(value > 0: same value)))";
    let grid = format!("{}\n", "1120".repeat(20)).repeat(70);
    assert_eq!(support::solve(spec, &grid), "20\n40\n140\n");
}

#[test]
fn threads_share_a_large_board() {
    let holes = [
        "sum(count(same patch) * (patch % 7) * count(adjacent: not same patch)) + sum(count(same air) * air)",
        "max(land: 1 + sum(each patch in adjacent: count(same patch)))",
        "sum(row * count(along all until tall)) + count(any(along all until tall: rim))",
    ];
    for seed in seeds(2) {
        let spec = parse(&printing(4 + 4 * (seed as usize % 2), 2, &holes));
        let grid = random_grid(&mut Rng::with_seed(seed), (901, 887), &["0", "1", "1", "1", "2", "-1"], 0.5);
        let [alone, shared] = [1, 3].map(|threads| {
            let (mut options, mut output) = (Options::default(), String::new());
            options.budget.threads = Some(threads);
            let keep = |answer: &Answer| {
                output += answer.text();
                Ok(())
            };
            spec.run(grid.as_str(), &options, keep).unwrap();
            output
        });
        assert_eq!(shared, alone, "seed {seed}");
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

#[test]
fn an_error_is_reported_though_the_answer_does_not_depend_on_it() {
    let grid = "4".repeat(99) + "0";
    for goal in [
        "count(6 / value > 1 or row > 0)",
        "count(6 / value > 1 and row > 1)",
        "count(row > 0 and min(6 / value, 1) < 2)",
        "sum(if 6 / value > 1 then col else col)",
        "count(any(adjacent: 6 / value > 1 or row > 0))",
        "count(count(same row: 6 / (value + outer.value) > 1) >= 0)",
        "count(all(6 / value != outer.value or outer.row - row <= 2: outer.digit or row > 1))",
        "count(count(along right: 6 / (value * outer.value) > 1 or row > 0) == 0)",
        "count(steps(6 / value > 1 or row > 0) == 0)",
    ] {
        let spec = parse(&format!("input {{ grid of chars }}; cells {{ '0'..'9' digit: pass }}; goal g: {goal}"));
        for method in [None, Some("reference")] {
            let error = solve_by(&spec, &grid, method, false).expect_err(goal);
            assert!(error.to_string().contains("division by zero"), "{goal}: {error}");
        }
    }
}

/// Functions that see the enclosing cell only by its offset, or only by its rank.
#[test]
fn stencils_and_ranks() {
    let spec = parse(
        "input { grid of words }
         cells { '0'..'999' ground: pass; 'x' tree: block }
         down_by = row - outer.row;  right_by = col - outer.col
         away = abs(down_by) + abs(right_by)
         goal a: find prints \"{board: min(tree: away)} {board: min(value > 300: max(abs(down_by), abs(right_by)))}\"
         goal b: find prints \"{board: min(tree and away > 0: down_by * down_by + 2 * right_by * right_by - 9)}\"
         goal c: find prints \"{board: min(ground and row > outer.row and col <= outer.col and away < 9: away)}\"
         goal d: find prints \"{board: min(ground: abs(away - 4))} {board: min(ground: outer.(row + count(row == 1)) - row)}\"
         goal e: find prints \"{board: sum(ground and away <= 14: value - 400)} {board: count(ground and away > 3)}\"
         goal f: find prints \"{board: sum(ground: away)} {board: sum(ground and right_by > down_by: value * (away - 5))}\"
         goal g: find prints \"{board: all(down_by * down_by + right_by * right_by <= 200: value != 7)}\"
         goal h: find prints \"{board: sum(ground: if away > 20 then infinite else away)} {board: right.(min(ground: away + 1))}\"
         goal l: find prints \"{board: max(tree: away)} {board: max(ground and away < 9: away)} {board: max(ground: abs(right_by) - 50)}\"
         goal m: find prints \"{board: max(ground and row <= outer.row and col >= outer.col: value - 500)} {board: min(away <= 14 and away > 2: value)}\"
         goal n: find prints \"{board: min(ground and row <= outer.row and col <= outer.col and away > 0: value + row)} {board: max(away < 12: steps(value == 7))}\"
         goal o: sum(value != 7: count(abs(down_by) < 6 and abs(right_by) < 7 and value > outer.value)) + sum(count(abs(down_by * right_by) == 2: tree))
         goal p: find prints \"{board: sum(along all until value >= outer.value: value)} {board: any(along left, down and rim until outer.value < value)}\"
         goal q: find prints \"{board: max(along up, right and col != 3 until back.value + row <= outer.value: value)} {board: right.(count(along down until value < outer.value))}\"
         goal r: count(each (list(same row: value))) + sum(size(runs(same col and row < outer.row + 2: value > 7)))
         goal s: sum(ground: sorted(list(away <= 2: value - outer.row))[1]) + sum(list(each symbol in same (row + col): value)[-1])
         goal i: find prints \"{board: count(same row: value < outer.value)} {board: sum(value >= outer.value + 5: col)}\"
         goal j: find prints \"{board: max(same col and outer.row > row: value)} {board: min(tree and col > outer.col: row)}\"
         goal k: find prints \"{board: all(same symbol and steps(tree) <= outer.row: col > 2)}\"",
    );
    for seed in seeds(12) {
        let mut rng = Rng::with_seed(seed);
        let size = [(3, 40), (40, 2), (13, 14), (5, 33)][seed as usize % 4];
        let symbols = &["x", "7", "0", "350", "999", "x", "x", "x"][..rng.usize(5..9)];
        let grid = random_grid(&mut rng, size, symbols, 0.7);
        assert!(agrees("planes", spec.text(), &grid), "seed {seed}");
    }
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// A condition on the cell visited and the enclosing one.
fn tie(rng: &mut Rng, depth: usize) -> String {
    let comparison = pick(rng, &["==", "==", "!=", "<", "<=", ">", ">="]);
    match rng.usize(..if depth == 0 { 4 } else { 8 }) {
        0 | 1 => pick(
            rng,
            &["same row", "same col", "same value", "same patch", "same symbol", "adjacent", "sea", "outer.land"],
        )
        .into(),
        2 => {
            let own = pick(rng, &["row", "col", "value", "row + col", "steps(value == 3)", "6 / value"]);
            format!("{own} {comparison} outer.{}", pick(rng, &["row", "value", "(row + col)", "steps(value == 3)"]))
        }
        3 => {
            let left = pick(
                rng,
                &["abs(row - outer.row)", "abs(value - outer.value)", "outer.row - row", "value + outer.value"],
            );
            format!(
                "{left} {comparison} {}",
                pick(rng, &["abs(col - outer.col)", "2", "outer.value", "2 * (col - outer.col)"])
            )
        }
        4 => format!("not ({})", tie(rng, depth - 1)),
        5 => format!("({} and {})", tie(rng, depth - 1), tie(rng, depth - 1)),
        _ => format!("({} or {})", tie(rng, depth - 1), tie(rng, depth - 1)),
    }
}

#[test]
fn functions_over_pairs_are_taken_apart() {
    const NUMBERS: [&str; 14] = [
        "value",
        "value - 5",
        "patch",
        "outer.patch",
        "steps(value == 3)",
        "value * 1000000000000000000",
        "value - outer.value",
        "outer.value * (value + col)",
        "(value - outer.value) * (value - outer.value)",
        "abs(row - outer.row) + abs(col - outer.col)",
        "3 - 2 * abs(value - outer.value)",
        "min(value, outer.value)",
        "max(steps(value == 3), outer.col) - outer.row",
        "if same row then col else outer.value",
    ];
    let mut valid = 0;
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let line = pick(rng, &["along all", "along left, down and land until value == 2"]);
        let cells = if rng.u8(..5) == 0 { line.into() } else { tie(rng, 1 + seed as usize % 2) };
        let function = match pick(rng, &["count", "no", "any", "all", "sum", "sum", "min", "max"]) {
            fold @ ("sum" | "min" | "max") => format!("{fold}({cells}: {})", pick(rng, &NUMBERS)),
            fold => format!("{fold}({cells}: {})", tie(rng, 1 - seed as usize % 2)),
        };
        let hole = format!("board: {}({function})", pick(rng, &["", "", "", "right."]));
        let spec = parse(&printing([4, 8][rng.usize(..2)], 4, &[&hole]));
        let (shape, symbols) = ([(10, 10), (3, 34), (1, 100)][rng.usize(..3)], ["1", "2", "4", "-1", "0", "3"]);
        let symbols = &symbols[..rng.usize(4..=6)];
        let grid = random_grid(rng, shape, symbols, 0.3);
        let [expected, output] = ["reference", "planes"]
            .map(|method| solve_by(&spec, &grid, Some(method), false).ok().map(|(output, _)| output));
        assert_eq!(output, expected, "seed {seed}: {hole}\n{grid}");
        valid += usize::from(expected.is_some());
    }
    assert!(valid > 300, "only {valid} were valid");
}

#[test]
fn a_line_of_sight_ends_with_its_window() {
    const HOLES: [&str; 4] = [
        "board: sum(along right, down and col - outer.col <= 3: value)",
        "board: count(along all: abs(row - outer.row) + abs(col - outer.col) <= outer.value)",
        "board: max(along all and row > outer.row + 1 and col < 9 until value > outer.value: col)",
        "board: left.(count(along all and same row and col != outer.col + 2))",
    ];
    for seed in seeds(6) {
        let mut rng = Rng::with_seed(seed);
        let shape = (rng.usize(3..=12), rng.usize(9..=16));
        let grid = random_grid(&mut rng, shape, &["-1", "0", "1", "2", "3", "3", "4", "5", "9"], 0.3);
        assert!(agrees("planes", &printing([4, 8][seed as usize % 2], 9, &HOLES), &grid), "seed {seed}");
    }
}

#[test]
fn a_key_with_no_value_is_an_error_whichever_group_is_wanted() {
    let grid = "0".to_owned() + &"4".repeat(99);
    for goal in ["sum(list(6 / value == outer.row: col)[1])", "distance"] {
        let spec = parse(&format!(
            "input {{ grid of chars }}; cells {{ '0'..'9' digit: pass }}
             moves {{ jump to 6 / value == outer.row }}; start at (1, 2); finish at (1, 9); goal g: {goal}"
        ));
        for method in [None, Some("reference")] {
            let error = solve_by(&spec, &grid, method, false).unwrap_err();
            assert!(error.to_string().contains("division by zero"), "{goal}: {error}");
        }
    }
}

#[test]
fn a_cell_that_is_ruled_out_gives_no_error() {
    let spec = |goal: &str| {
        format!(
            "input {{ grid of chars }}; cells {{ '.' floor: pass }}; odd = 100 / (row - outer.row - 5) != 7
             near = abs(row - outer.row) <= 1 and abs(col - outer.col) <= 1
             vast = (row - outer.row) * 4000000000000000000 >= 0
             moves {{ jump to odd and same row }}; start at (1, 1); finish at (1, 12); goal g: {goal}"
        )
    };
    let grid = (".".repeat(12) + "\n").repeat(12);
    for (goal, answer) in [
        ("sum(count(odd and near))", "1156\n"),
        ("sum(count(odd: same row))", "1728\n"),
        ("sum(count(odd and same col: same row))", "144\n"),
        ("sum(list(odd and same row: row)[1])", "936\n"),
        ("sum(list(odd and near: row)[1])", "804\n"),
        ("count(no(odd and near and row > 11))", "120\n"),
        ("count(no(vast: abs(row - outer.row) < 1))", "0\n"),
        ("distance", "1\n"),
    ] {
        for method in [None, Some("reference")] {
            assert_eq!(solve_by(&parse(&spec(goal)), &grid, method, false).unwrap().0, answer, "{goal}");
        }
    }
    for (goal, cause) in
        [("sum(count(odd and same col))", "division by zero"), ("count(all(vast: not same row))", "too large")]
    {
        for method in [None, Some("reference")] {
            let error = solve_by(&parse(&spec(goal)), &grid, method, false).unwrap_err();
            assert!(error.to_string().contains(cause), "{goal}: {error}");
        }
    }
}
