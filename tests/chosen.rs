//! Chosen numbers, links and parts: what they mean, and how they print.

mod support;

use fastrand::Rng;
use puzzler::{Options, Spec};
use support::{rows, solve, solve_by};

const BOARD: &str = "input { grid of chars }; cells { '.' blank: pass; '1'..'9' given: pass; '#' wall: block }\n";

fn run(statements: &str, grid: &str) -> String {
    solve(&format!("{BOARD}{statements}"), &rows(grid))
}

#[test]
fn each_way_to_fill_a_field_is_one_solution() {
    assert_eq!(run("choose n: 1..col on not wall; goal g: count solutions", "... .#."), "18\n");
    assert_eq!(run("choose n: 2..col; goal g: count solutions", ".."), "0\n");
    assert_eq!(run("choose line: link on blank; goal g: count solutions", "... .#."), "16\n");
    assert_eq!(run("choose patch: part; goal g: count solutions", ".. .."), "12\n");
    assert_eq!(run("choose patch: part; goal g: count solutions", "... ... ..."), "1434\n");
    assert_eq!(run("goal g with choose n: 0..2; choose line: link: count solutions", ".."), "18\n");
}

#[test]
fn two_cells_have_one_link_however_the_board_wraps() {
    let spec =
        "input { grid of chars }; cells { '.' blank: pass; rim: wrap }; choose line: link; goal g: count solutions";
    assert_eq!([".", "..", "..."].map(|grid| solve(spec, &rows(grid))), ["1\n", "2\n", "8\n"]);
}

#[test]
fn a_board_draws_what_was_chosen() {
    assert_eq!(run("choose n: 1..2 on blank; goal g: find all", ".#."), "1#1\n\n1#2\n\n2#1\n\n2#2\n");
    assert_eq!(run("choose n: 10..10 on blank; goal g: find", ".#"), "10 #\n");
    assert_eq!(
        run("choose p: part; goal g: find where all(count(same p) == 2 and all(same p: same col))", ".. .."),
        "1 2\n1 2\n"
    );
    let ring = "choose line: link; goal g: find where all(count(line) == (if col < 3 then 2 else 0))";
    assert_eq!(run(ring, "... ..7"), "┌─┐ .\n└─┘ 7\n");
    assert_eq!(run("choose line: link; goal g: find where all(any(line))", ".4"), "╶─4\n");
}

#[test]
fn a_choice_cannot_decide_what_is_chosen() {
    let error = |statements: &str| Spec::parse("test.puz", &format!("{BOARD}{statements}")).unwrap_err().to_string();
    assert!(error("choose a: 1..2; choose b: 1..a; goal g: find").contains("`a` cannot be used in the range"));
    assert!(error("choose a: 1..2; expect all(a > 0); goal g: find").contains("`a` cannot be used in `expect`"));
    assert!(error("choose a: 3; goal g: find").contains("needs a range, `link` or `part`"));
    assert!(error("choose a: 1..2; goal g: sum(a)").contains("no single value"));
}

#[test]
fn constraints_agree_with_enumeration_on_random_specs() {
    let (mut tried, mut lowered, mut varied) = (0, 0, 0);
    for seed in support::seeds(300) {
        let (text, grid) = support::chosen::case(seed);
        let spec = support::parse(&text);
        let is_unique_asked = !text.contains("find all");
        let Ok((expected, _)) = solve_by(&spec, &grid, Some("reference"), is_unique_asked) else { continue };
        let (output, methods) = solve_by(&spec, &grid, Some("constraint"), is_unique_asked)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}\n{grid}"));
        assert!(
            output == expected,
            "seed {seed}\n{text}\n{grid}\n{output:.200}\nbut enumeration gives\n{expected:.200}"
        );
        tried += 1;
        lowered += usize::from(methods.contains(&"constraint"));
        varied += usize::from(!expected.starts_with("no solution") && !expected.starts_with("0\n"));
    }
    assert!(
        lowered * 10 > tried * 9 && varied * 3 > tried,
        "of {tried}, {lowered} were lowered and {varied} have solutions"
    );
}

fn forced(spec: &Spec, grid: &str, method: Option<&str>) -> Result<String, puzzler::Error> {
    let (mut options, mut text) = (Options::default(), String::new());
    (options.forced, options.method) = (true, method.map(str::to_owned));
    spec.run(grid, &options, |answer| {
        text += answer.text();
        Ok(())
    })?;
    Ok(text)
}

#[test]
fn forced_shows_what_the_solutions_share() {
    let shown =
        |statements: &str, grid| forced(&support::parse(&format!("{BOARD}{statements}")), &rows(grid), None).unwrap();
    assert_eq!(
        shown("choose n: 1..3; goal g: count solutions where distinct(n) and all(given: n == value)", ".2."),
        "?2?\n"
    );
    assert_eq!(shown("choose n: 0..col; goal g: maximize sum(col > 1: n)", "..."), "5\n?23\n");
    assert_eq!(
        shown("choose n: 1..2; goal g: find where distinct(n) prints \"{sum(n)} {(1, 1).n} {board: n % 1}\"", ".."),
        "3 ? 0 0\n"
    );
    assert_eq!(shown("choose line: link; goal g: find where all(given: count(line) == value)", "1..."), "1─? ? ?\n");
    assert_eq!(shown("choose n: 1..2; goal g: find where sum(n) > 9", ".."), "no solution\n");
}

#[test]
fn forced_agrees_with_enumeration_on_random_specs() {
    let mut partly_open = 0;
    // Which part has which number depends on the solution that is found first.
    for (text, grid) in support::seeds(150).map(support::chosen::case).filter(|(text, _)| !text.contains(": part")) {
        let text = text.replace("\"found\"", "\"{board: if has area then count(same area) else 'x'}\"");
        let spec = support::parse(&text);
        let Ok(expected) = forced(&spec, &grid, Some("reference")) else { continue };
        assert_eq!(forced(&spec, &grid, None).unwrap(), expected, "{text}\n{grid}");
        partly_open += usize::from(expected.contains('?'));
    }
    assert!(partly_open > 20);
}

#[test]
fn why_names_the_cells_that_clash() {
    let ran = support::puzzler(&["explain", "sudoku", "-", "--why"], "1 . . .\n. . . .\n. . . .\n1 . . .\n");
    assert!(ran.stdout.contains("digit == value") && ran.stdout.contains("(4, 1)"), "{ran:?}");
    let ran = support::puzzler(&["explain", "nurikabe", "-", "--why"], "1 3\n1 2 -\n");
    assert!(ran.stdout.contains("count(same island"), "{ran:?}");
}

#[test]
fn a_wide_range_is_opened_as_far_as_the_solutions_need() {
    let filled = "choose n: 1..500; patch = region(true: same n); require all(count(same patch) == n)";
    let all_alike = format!("{filled}; goal g: find where all(n == (1, 1).n) prints \"{{(1, 1).n}}\"");
    assert_eq!(run(&all_alike, ".... .... .... ...."), "16\n");
    // The ways to write 10 as a sum in which no two neighbours are equal.
    assert_eq!(run(&format!("{filled}; goal g: count solutions"), ".........."), "124\n");
}

#[test]
fn what_is_read_off_the_rules_leaves_the_same_solutions() {
    let shading = "input { grid of chars }; piece ink = shown '*'; cells { '.' blank: choose pass | ink; '0'..'9' clue: pass }; blob = region(ink)";
    for (condition, grid) in [
        ("connected(ink) and connected(not ink)", ".... .... ...."),
        ("connected(ink) and connected(rim or not ink)", ".... .... ...."),
        ("all(clue: sum(each blob in adjacent: count(same blob)) == value)", "3... ..4. ...."),
        ("all(clue: sum(adjacent: count(same blob)) <= value)", "0... ..6. ...."),
        ("connected(ink) and count(ink) == 5 and count(row < 3: ink) >= 3", ".... .... ...."),
        ("connected(ink) and count(ink) >= 8 and count(col > 1: ink) <= 6", ".... .... ...."),
    ] {
        assert!(support::agrees(
            "constraint",
            &format!("{shading}; goal g: count solutions where {condition}"),
            &rows(grid)
        ));
    }
}

#[test]
fn counts_too_large_to_enumerate_match_the_known_ones() {
    let square = |size: usize| vec![".".repeat(size); size].join(" ");
    let count = |statements: &str, size| run(&format!("{statements}; goal g: count solutions"), &square(size));
    // Tilings by tetrominoes, loops through every cell, and the 63 fixed pentominoes on each of their five cells.
    assert_eq!(count("choose patch: part; require all(count(same patch) == 4)", 4), "117\n");
    assert_eq!(count("choose line: link; require all(count(line) == 2) and connected(true: line)", 6), "1072\n");
    let one_blob = "choose n: 0..1; blob = region(n == 1); require connected(n == 1)";
    assert_eq!(count(&format!("{one_blob} and all(row == 5 and col == 5: count(same blob) == 5)"), 9), "315\n");
}

/// A grid in which random cells hold the symbols, and the rest are blank.
fn scattered(rng: &mut Rng, [height, width]: [usize; 2], symbols: &str) -> String {
    let mut cells: Vec<char> = symbols.chars().chain(std::iter::repeat('.')).take(height * width).collect();
    rng.shuffle(&mut cells);
    cells.chunks(width).map(|row| String::from_iter(row) + "\n").collect()
}

/// For each board, how many solutions the constraint search finds with `--unique`: 0, 1 or 2.
fn solutions_found(spec: &Spec, input: &str) -> Vec<usize> {
    let (mut options, mut found) = (Options::default(), Vec::new());
    (options.unique, options.method) = (true, Some("constraint".to_owned()));
    let sink = |answer: &puzzler::Answer| {
        let is_solved = answer.status() == puzzler::Status::Solved;
        found.push(usize::from(is_solved) + usize::from(is_solved && answer.is_unique() == Some(false)));
        Ok(())
    };
    spec.run(input, &options, sink).unwrap();
    found
}

fn solutions_counted(rules: &str, input: &str, method: &str) -> Vec<usize> {
    let spec = support::parse(&format!("{rules}; goal g: count solutions"));
    let (counts, _) = solve_by(&spec, input, Some(method), false).unwrap();
    counts.lines().map(|count| count.parse::<usize>().unwrap().min(2)).collect()
}

#[test]
fn rectangles_of_any_area_are_those_that_enumeration_finds() {
    let rule = "all(given: count(each row in same patch) * count(each col in same patch) == count(same patch))";
    let spec = format!("{BOARD}choose patch: part; goal g: count solutions where {rule}");
    for grid in ["1.. ... ..1", ".1. 1..", "... .1. ..."] {
        assert!(support::agrees("constraint", &spec, &rows(grid)));
    }
}

#[test]
fn taut_paths_hide_no_solution() {
    let mut seen = [0; 3];
    for seed in support::seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let (on, blank) = (["", " on not wall"][rng.usize(..2)], ["== 2", "<= 2"][rng.usize(..2)]);
        let rules = format!(
            "{BOARD}choose line: link{on}; path = region(not wall: line)
            require all(given: count(line) == 1) and all(blank: count(line) {blank}) and all(wall: count(line) == 0)
            require all(given: all(same value: same path))"
        );
        // Counting makes no use of taut paths, and reaches boards that are too large to enumerate.
        let sizes = [
            ([2, 3], "1122", "reference"),
            ([2, 4], "1122#", "reference"),
            ([3, 4], "112233", "constraint"),
            ([4, 4], "112233#", "constraint"),
        ];
        let (size, symbols, method) = sizes[rng.usize(..sizes.len())];
        let grid = scattered(rng, size, symbols);
        let found = solutions_found(&support::parse(&format!("{rules}; goal g: find")), &grid);
        assert_eq!(found, solutions_counted(&rules, &grid, method), "seed {seed}\n{rules}\n{grid}");
        seen[found[0]] += 1;
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn room_in_one_corner_of_a_large_board_gives_a_second_solution() {
    let spec = support::parse(puzzler::Spec::catalogue().find(|(name, _)| *name == "numberlink").unwrap().1);
    // Each row is one path from side to side, down to the last rows.
    let board = |last: &[String]| {
        let plain = (1..=20 - last.len()).map(|row| format!("{row} {}{row}\n", "- ".repeat(18)));
        format!("20 20\n{}{}\n", plain.collect::<String>(), last.join("\n"))
    };
    assert_eq!(solutions_found(&spec, &board(&[])), [1]);
    // The last pair has a block of 4 by 4 to fill, and can wind through it in several ways.
    let corner = [(17, "30 - - 30"), (18, "- - - -"), (19, "- - - -"), (20, "- - - -")];
    let last = corner.map(|(row, block)| format!("{row} {}{row} {block}", "- ".repeat(14)));
    assert_eq!(solutions_found(&spec, &board(&last)), [2]);
}

#[test]
fn boards_that_share_a_model_get_their_own_answers() {
    let board = BOARD.replace("grid of chars", "cases { grid of chars }");
    let mut seen = [0; 3];
    for (seed, rule) in (0..).zip([
        "all(given: digit == value) and all(each row: distinct(same row: digit)) and all(each col: distinct(same col: digit))",
        "all(given: digit == value) and all(no(along right, down: same digit))",
        "all(given: digit != value) and all(each row: sum(same row: digit) == 2 * cols) and no(digit == down.digit)",
        "all(given: digit < value) and all(col > 1: digit > left.digit) and all(wall: digit == case % 3 + 1)",
        "all(given: digit == value) and connected(digit == 1) and count(digit == 1) == 4",
    ]) {
        let (rng, rules) = (&mut Rng::with_seed(seed), format!("{board}choose digit: 1..3; require {rule}"));
        let grid = |_| {
            let symbols: String = (0..rng.usize(..4)).map(|_| rng.choice("112233#".chars().collect::<Vec<_>>()).unwrap()).collect();
            let size = [2, 3 - usize::from(rng.u8(..6) == 0)];
            scattered(rng, size, &symbols) + "\n"
        };
        let input: String = (0..60).map(grid).collect();
        let found = solutions_found(&support::parse(&format!("{rules}; goal g: find")), &input);
        assert_eq!(found, solutions_counted(&rules, &input, "reference"), "{rule}\n{input}");
        found.into_iter().for_each(|count| seen[count] += 1);
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn an_error_is_reported_though_the_symbol_decides_the_condition() {
    let spec = |rule: &str| {
        let cells = "input { grid of chars }; cells { '0' hole: pass; '4' ground: pass }";
        support::parse(&format!("{cells}; choose x: 0..1; require {rule}; goal g: count solutions"))
    };
    for method in [None, Some("reference")] {
        for rule in
            ["all(6 / (value + x) > 0 or hole)", "no(6 / (value + x) > 1 and ground)", "all(6 / (value + x) > 0: true)"]
        {
            let error = solve_by(&spec(rule), "444\n404\n444", method, false).expect_err(rule);
            assert!(error.to_string().contains("division by zero"), "{rule}: {error}");
        }
        let ruled_out = spec("all(no(same row and 6 / (value + x) > 6 and ground))");
        assert_eq!(solve_by(&ruled_out, "444\n404\n444", method, false).unwrap().0, "512\n");
    }
}
