//! `check --strict`, `judge`, `test` and `new`, as a user meets them.

mod scratch;
mod solution;
mod support;

use insta::assert_snapshot;
use scratch::Scratch;
use solution::SOLUTION;

const LIGHT_UP: &str = "..1.\n#...\n...2\n.0..\n";
/// Two solutions: a bulb in either corner of one diagonal, or of the other.
const OPEN_SQUARE: &str = "..\n..\n";
const FEWEST_GUARDS: &str = "input { grid of words }
    piece guard = emit all shown 'GG'
    cells { '.' floor: pass; '##' wall: block }
    place any guard on floor
    goal fewest: minimize count(guard) where all(floor: lit) prints \"{answer}: {board} end\"";

fn strict(spec: &str, grid: &str) -> String {
    let ran = support::puzzler(&["check", "--strict", spec, "-"], grid);
    assert_eq!((ran.status, ran.stdout.as_str()), (if ran.stderr.is_empty() { 0 } else { 2 }, ""));
    ran.stderr
}

#[test]
fn strict_accepts_every_small_grid() {
    for (name, _) in puzzler::Spec::catalogue() {
        let ran = support::puzzler(&["check", "--strict", name, &format!("tests/grids/{name}/small.txt")], "");
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn strict_refuses_loose_spacing_that_run_accepts() {
    for (spec, grid, place, message) in [
        ("lamp", "1 2\n..", ":2:3]", "expected a line feed, but found the end of the file"),
        ("lamp", "1 2\r\n..\r\n", ":1:4]", "expected a line feed, but found a carriage return"),
        ("lamp", "1  2\n..\n", ":1:3]", "expected a number in plain digits, but found a space"),
        ("lamp", "01 2\n..\n", ":1:1]", "expected a number in plain digits, but found '0'"),
        ("lamp", "1\n2\n..\n", ":1:2]", "expected one space, but found a line feed"),
        ("lamp", "1 2\n. .\n", ":2:2]", "expected '.', but found a space"),
        ("lamp", "1 2\n.. \n", ":2:3]", "expected a line feed, but found a space"),
        ("lamp", "1 2\n..\n\n", ":3:1]", "expected the end of the file, but found a line feed"),
        ("lamp", "\u{feff}1 2\n..\n", ":1:1]", "but found a byte-order mark"),
        ("surveillance", "1 2\n0\t1\n", ":2:2]", "expected one space, but found a tab"),
        ("fire-net", "1\n.\n", ":3:1]", "expected the closing line `0`, but found the end of the file"),
        ("voyager", "1 2\n./\n1,1\n", ":3:2]", "expected one space, but found ','"),
    ] {
        assert_eq!(support::puzzler(&["run", spec], grid).status, 0, "{grid:?}");
        let refusal = strict(spec, grid);
        assert!(refusal.contains(place) && refusal.contains(message), "{grid:?}\n{refusal}");
    }
}

#[test]
fn strict_names_the_limit_and_the_cell() {
    let verdicts = [
        strict("surveillance", "2 5\n1 1 1 1 1\n1 1 1 1 0\n"),
        strict("wall-breaker", "2 2 1\n00\n01\n"),
        strict("wall-breaker", "1 1 11\n0\n"),
        strict("mirror-install", "2\n#*\n*#\n"),
        strict("guard-patrol", ".#.\n#^#\n.#.\n"),
        strict("beaming-with-joy", "2\n1 1\n-\n1 1\n.\n"),
    ];
    assert_snapshot!(verdicts.concat());
}

fn judge(spec: &str, grid: &str, output: &str) -> String {
    let scratch = Scratch::with(&[("grid.txt", grid), ("output.txt", output), ("guards.puz", FEWEST_GUARDS)]);
    let ran = scratch.puzzler(&["judge", spec, "grid.txt", "output.txt"]);
    assert_eq!((ran.status, ran.stderr.as_str()), (i32::from(ran.stdout != "accepted\n"), ""));
    ran.stdout
}

#[test]
fn judge_accepts_any_board_that_is_as_good() {
    for (spec, grid, output) in [
        ("light-up", OPEN_SQUARE, "*.\n.*\n"),
        ("light-up", OPEN_SQUARE, ".* \r\n*.\r\n\r\n"),
        ("beaming-with-joy", "2\n1 1\n-\n1 1\n-\n", "Case #1: POSSIBLE\n-\nCase #2: POSSIBLE\n|"),
        ("guards.puz", ". . ## .\n", "2: GG . ## GG end\n"),
        ("guards.puz", ". . ## .\n", "2: . GG ## GG end\n"),
    ] {
        assert_eq!(judge(spec, grid, output), "accepted\n", "{output}");
    }
}

#[test]
fn judge_gives_the_cell_and_the_rule() {
    let verdicts = [
        judge("light-up", LIGHT_UP, ".*1.\n#..*\n*..2\n.0..\n"),
        judge("light-up", OPEN_SQUARE, "**\n..\n"),
        judge("light-up", LIGHT_UP, ".*1.\n*..*\n*..2\n.0.*\n"),
        judge("light-up", LIGHT_UP, "no solution\n"),
        judge("light-up", LIGHT_UP, ".*1.\n"),
        judge("beaming-with-joy", "1\n1 3\n-.|\n", "Case #1: POSSIBLE\n-.|\n"),
        judge("beaming-with-joy", "1\n1 1\n-\n", "Case #2: POSSIBLE\n|\n"),
        judge("guards.puz", ". . ## .\n", "3: GG GG ## GG end\n"),
        judge("guards.puz", ". . ## .\n", "1: GG . ## GG end\n"),
        judge("lamp", "1 2\n..\n", "2\n\u{1b}[2J\n"),
    ];
    assert_snapshot!(verdicts.concat());
}

#[test]
fn judge_tells_a_bad_input_from_a_wrong_answer() {
    let scratch = Scratch::with(&[("grid.txt", "2\n1 1\nA\n1 1\n?\n"), ("output.txt", "7\n")]);
    assert_eq!(scratch.puzzler(&["judge", "reflection-on-grid", "grid.txt", "output.txt"]).status, 2);
}

#[test]
fn test_finds_each_kind_of_answer_file_and_shows_what_differs() {
    let scratch = Scratch::with(&[
        ("a.in", "S\n.\n"),
        ("a.out", "0\r\n1 \r\n\r\n"),
        ("b.1.in", ".S.\n.^.\n...\n"),
        ("b.1.ans", "1\n2\n"),
        ("b.1.part2.out", "2\n"),
        ("c.in", "S\n"),
        ("c.out", "0\n\t1 \n"),
        ("d.in", "S\n"),
    ]);
    let ran = scratch.puzzler(&["test", "beam-splitters", "."]);
    assert_eq!(ran.status, 1);
    assert_snapshot!(ran.stdout, @r"
    ok      a
    ok      b.1
    ok      b.1.part2
    FAILED  c
            ./c.out   the spec
         1  0↵        0↵
         2  →1·↵    ≠ 1↵
    FAILED  d
      there is no .out or .ans file beside it
    5 cases: 3 passed, 2 failed
    ");
    let one_goal = scratch.puzzler(&["test", "beam-splitters", ".", "--goal", "part1"]).stdout;
    assert!(one_goal.starts_with("ok      a\nok      b.1\nFAILED  c\n"), "{one_goal}");
}

#[test]
fn test_fails_when_it_finds_no_case() {
    let scratch = Scratch::with(&[("a.out", "1\n")]);
    let ran = scratch.puzzler(&["test", "lamp", "."]);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "found no CASE.in in .\n"));
    assert_eq!(scratch.puzzler(&["test", "lamp", "nowhere"]).status, 2);
}

#[test]
fn a_failure_is_the_exit_status_even_if_nobody_reads_about_it() {
    let scratch = Scratch::with(&[("a.in", "1 1\n.\n"), ("a.out", "7\n")]);
    for args in [&["test", "lamp", "."][..], &["judge", "lamp", "a.in", "a.out"]] {
        let (_, unread) = std::io::pipe().unwrap();
        assert_eq!(
            support::command().current_dir(&scratch.0).args(args).stdout(unread).status().unwrap().code(),
            Some(1)
        );
    }
}

#[test]
fn test_holds_an_expected_board_to_the_rules() {
    let status =
        |answer| Scratch::with(&[("a.in", OPEN_SQUARE), ("a.out", answer)]).puzzler(&["test", "light-up", "."]).status;
    assert_eq!(["*.\n.*\n", ".*\n*.\n", "**\n..\n", "no solution\n"].map(status), [0, 0, 1, 1]);
}

#[test]
fn test_runs_a_program() {
    let scratch =
        Scratch::with(&[("a.in", "1 3\n1 2 0\n"), ("a.out", "0\n"), ("b.in", "2 3\n0 0 0\n0 1 3\n"), ("b.out", "1\n")]);
    let test = |words: &[&str]| scratch.puzzler(&[&["test", "surveillance", ".", "--"], words].concat());
    let solution = SOLUTION.to_str().unwrap();
    assert_eq!(test(&[solution, "surveillance"]).status, 0);
    let (wrong, crashed) = (test(&[solution, "surveillance", "greedy"]), test(&[solution, "chess"]));
    assert_eq!((wrong.status, crashed.status), (1, 1));
    assert!(wrong.stdout.ends_with("1↵      ≠ 2↵\n2 cases: 1 passed, 1 failed\n"), "{wrong:?}");
    assert!(crashed.stdout.contains("crashed") && crashed.stdout.contains("no solution to chess"), "{crashed:?}");
    assert_eq!(test(&["./missing"]).status, 2);
}

#[test]
fn new_writes_a_spec_and_a_grid_that_run() {
    let scratch = Scratch::with(&[]);
    let ran = scratch.puzzler(&["new", "my maze"]);
    assert!(ran.stdout.ends_with("  puzzler run 'my maze.puz' 'my maze.txt'\n"), "{ran:?}");
    assert_eq!(scratch.puzzler(&["run", "my maze.puz", "my maze.txt"]).stdout, "3\n");
    assert_eq!(scratch.puzzler(&["check", "--strict", "my maze.puz", "my maze.txt"]).stderr, "");

    assert_eq!(scratch.puzzler(&["new", "copy.puz", "--from", "voyager"]).status, 0);
    assert_eq!(scratch.read("copy.puz"), scratch.puzzler(&["list", "voyager"]).stdout);
    assert_eq!(scratch.puzzler(&["run", "copy.puz", "copy.txt"]).status, 0);
}

#[test]
fn new_writes_neither_file_if_either_exists() {
    for taken in ["mine.puz", "mine.txt"] {
        let scratch = Scratch::with(&[(taken, "keep")]);
        let ran = scratch.puzzler(&["new", "mine"]);
        assert!(ran.status == 2 && ran.stderr.contains(&format!("{taken} already exists")), "{ran:?}");
        assert_eq!((scratch.names(), scratch.read(taken)), (vec![taken.to_owned()], "keep".to_owned()));
    }
}
