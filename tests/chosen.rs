//! Chosen numbers, links and parts: what they mean, and how they print.

mod support;

use puzzler::Spec;
use support::{rows, solve};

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
