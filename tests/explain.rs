//! `puzzler explain`.

mod support;

use support::puzzler;

fn explain(args: &[&str], grid: &str) -> String {
    let ran = puzzler(&[&["explain"], args].concat(), grid);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    ran.stdout
}

/// The text under a heading, on its first line.
fn field<'a>(text: &'a str, heading: &str) -> &'a str {
    text.lines().find_map(|line| line.trim_start().strip_prefix(heading)).unwrap().trim_start()
}

#[test]
fn states_and_choices_are_counted() {
    let maze = explain(&["key-maze", "--bare"], "0a.\n.A1\n");
    assert_eq!(field(&maze, "states"), "1536: 6 cells x 4 headings x 64 values of `keys`");
    assert_eq!(field(&maze, "choices"), "none");
    let choices = |args: &[&str], grid| field(&explain(args, grid), "choices").to_owned();
    assert_eq!(choices(&["queens"], "8"), "8 pieces to place on 64 cells: 4426165368 configurations");
    assert_eq!(
        choices(&["queens", "--goal", "domination"], "8"),
        "any number of pieces to place on 64 cells: about 1.8 x 10^19 configurations"
    );
    assert_eq!(choices(&["queens"], "100"), "100 pieces to place on 10000 cells: about 6.5 x 10^241 configurations");
    assert_eq!(choices(&["surveillance", "--bare"], "1 2 5\n"), "2 cells with options: 8 configurations");
    assert_eq!(choices(&["mirror-field", "--bare"], "//\n"), "6 starts: 6 configurations");
}

#[test]
fn the_method_is_the_one_that_run_uses() {
    for (spec, heading) in [("mirror-install", "search"), ("light-up", "search"), ("air-conditioner", "tracing")] {
        let grid = format!("tests/grids/{spec}/small.txt");
        let explained = explain(&[spec, &grid], "");
        let method = field(&explained, heading).split('`').nth(1).unwrap();
        assert!(puzzler(&["run", spec, &grid, "--stats"], "").stderr.contains(&format!("`{method}`")), "{explained}");
        assert_eq!(field(&explained, "time").starts_with("may be exponential"), spec == "light-up");
    }
}

#[test]
fn a_method_that_declines_names_its_line() {
    let explained = explain(&["key-maze", "--bare", "--engine", "walk"], "0a.\n.A1\n");
    assert!(field(&explained, "tracing").starts_with("distance by `reference`"), "{explained}");
    assert!(explained.contains("`walk` declined, because "), "{explained}");
    let (number, quoted) = field(&explained, "line").split_once(": ").unwrap();
    let spec = puzzler(&["list", "key-maze"], "").stdout;
    assert!(spec.lines().nth(number.parse::<usize>().unwrap() - 1).unwrap().contains(quoted));
}

#[test]
fn why_names_the_cells_that_clash() {
    let explained = explain(&["light-up", "--why"], "....\n....\n1...\n.4..\n....\n");
    let why = &explained[explained.find("  why").unwrap()..];
    assert!(why.contains("count(adjacent: bulb) == value") && why.contains("at (3, 1), (4, 2)"), "{why}");
    assert!(why.contains("{1}") && why.contains("{4}") && !why.contains("all(white: lit)"), "{why}");
    assert_eq!(field(&explain(&["light-up", "--why"], "..\n"), "why"), "there is a solution, so no conditions clash");
}

#[test]
fn why_works_for_a_traveller() {
    let explained = explain(&["mirror-install", "--bare", "--why"], "#!*\n**.\n..#\n");
    assert_eq!(field(&explained, "why"), "no solution: this cannot hold");
    assert!(explained.trim_end().ends_with(": finishes"), "{explained}");
}

#[test]
fn the_work_is_named_and_a_long_run_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let explain_goal = |goal: &str, side: &str| {
        let file = folder.path().join("work.puz");
        let head = "input { read n; grid n by n filled '.' }; cells { '.' floor: pass }";
        std::fs::write(&file, format!("{head}\n{goal}")).unwrap();
        explain(&[file.to_str().unwrap()], side)
    };
    let linear = explain_goal(
        "goal g: max(region(floor)) + max(steps(row == 1)) + max(count(same col)) + max(count(along up))",
        "1000",
    );
    for work in ["labels the regions", "breadth-first search", "into groups", "lines of sight: about 4.0 x 10^6 steps"]
    {
        assert!(linear.contains(work), "{linear}");
    }
    assert!(field(&linear, "time").starts_with("polynomial") && !linear.contains("warning"), "{linear}");
    let pairs = "goal g: max(count(row * 3 > outer.col))";
    assert!(field(&explain_goal(pairs, "1000"), "warning").starts_with("that may take minutes"));
    assert!(!explain_goal(pairs, "100").contains("warning"));
}

#[test]
fn why_says_when_no_route_finishes() {
    let why = |grid| support::puzzler(&["explain", "labyrinth", "--why"], grid).stdout;
    assert!(why("1 3\nA#B\n").contains("no route finishes"));
    assert!(why("1 3\nA.B\n").contains("there is a solution"));
}
