//! Chosen numbers, links and parts: what they mean, and how they print.

mod support;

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
