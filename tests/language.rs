//! The language, one rule at a time, with answers worked out from its reference.

mod support;

use puzzler::Options;
use support::{parse, puzzler, rows, solve_by};

/// The output on a grid whose rows are separated by spaces. Every method must give the same.
#[track_caller]
fn output(spec: &str, grid: &str) -> String {
    let text = if spec.contains("input {") { spec.to_owned() } else { format!("input {{ grid of chars }}\n{spec}") };
    let (spec, grid) = (parse(&text), if grid.contains('\n') { grid.to_owned() } else { rows(grid) });
    let solve = |method| solve_by(&spec, &grid, method, false).map_or_else(|error| error.to_string(), |(text, _)| text);
    let expected = solve(Some("reference"));
    assert_eq!(solve(None), expected);
    expected.trim_end_matches('\n').to_owned()
}

#[track_caller]
fn value(expression: &str) -> String {
    output(&format!("cells {{ '.' floor: pass; '0'..'9', 'a'..'z', 'A' item: pass }}\ngoal g: {expression}"), ".3c A.7")
}

const OPTICS: &str = r"cells { '.' floor: pass; '#' wall: block; '/' a: slash; '\' b: backslash; '*' bulb: emit all; '>' gun: emit right }
";

#[test]
fn arithmetic_is_floored_and_binds_as_written() {
    for (expression, expected) in [
        ("1 + 2 * 3", "7"),
        ("-7 / 2", "-4"),
        ("-7 % 2", "1"),
        ("7 % -2", "-1"),
        ("10 - 3 - 2", "5"),
        ("not 1 > 2 and 1 > 2 or 3 in 1..3", "yes"),
        ("infinite > 9223372036854775807", "yes"),
        ("0 * infinite - 1", "infinite"),
        ("rows == 3 and 6 / (rows - 2) == 6", "no"),
    ] {
        assert_eq!(value(expression), expected, "{expression}");
    }
}

#[test]
fn overflow_and_division_by_zero_are_errors() {
    assert!(value("9223372036854775807 + rows").contains("a number is too large"));
    assert!(value("(-9223372036854775807 - 1) / (1 - rows)").contains("a number is too large"));
    assert!(value("1 / (rows - 2)").contains("division by zero"));
}

#[test]
fn aggregates_range_over_cells() {
    assert_eq!(value("sum(item: value)"), "14");
    assert_eq!(value("count(item: value > 1)"), "3");
    assert_eq!(value("all(floor: count(adjacent: item) >= 2)"), "yes");
    assert_eq!(value("no(item: row == col)"), "yes");
    assert_eq!(value("count(count(adjacent) == 3)"), "2");
}

#[test]
fn lit_and_hit_differ_at_emitters_and_walls() {
    let marks = format!("{OPTICS}goal g: count(lit) prints \"{{answer}} {{count(hit)}}\"");
    assert_eq!(output(&marks, "*"), "1 0");
    assert_eq!(output(&marks, ">.#."), "2 2");
    assert_eq!(output(&marks, r"/>\ \./"), "6 6");
    assert_eq!(output(&marks, r"/\ \/"), "0 0");
}

#[test]
fn light_follows_bumps_and_ignores_terms_and_moves() {
    let spec = "cells { '>' gun: emit right; '#' wall: block; '.' floor: pass if 1 > 2; 'r' rail: { straight else pivot right } }
        moves { up }
        goal g: count(lit)";
    assert_eq!(output(spec, ">.r# ..r. ...."), "5");
}

#[test]
fn the_rim_is_numbered_anticlockwise() {
    let spec = format!(
        "{OPTICS}start at (1, 0) heading right\ngoal g: finish.value prints \"{{start.value}} {{answer}} {{distance}}\""
    );
    assert_eq!(output(&spec, "... ..."), "1 7 4");
    assert_eq!(output(&spec, r".\. ..."), "1 4 4");
    assert_eq!(output(&spec, "/.. ..."), "1 10 2");
}

#[test]
fn a_start_on_the_rim_is_never_a_finish() {
    let spec = format!("{OPTICS}start at (1, 0) heading all\ngoal a: finishes\ngoal b with finish at rim: distance");
    assert_eq!(output(&spec, "#."), "no\ninfinite");
    assert_eq!(output(&spec, ".."), "yes\n3");
}

#[test]
fn costs_add_up_and_default_to_one() {
    let spec = "cells { '.' free: pass; '1'..'9' toll: pass cost value; '>' belt: { right cost 10 }; rim: block }
        moves { right }; start at (1, 1); finish at (1, cols)
        goal g: distance";
    assert_eq!(output(spec, "9.3>2"), "17");
}

#[test]
fn updates_are_simultaneous_and_entering_sees_them() {
    let spec = "cells { '.' floor: pass; 'x' swap: pass then a = b, b = a; '?' gate: pass if a == 1 and b == 3 }
        register a: 0..9; register b: 0..9
        moves { right then a += 1 }
        start at (1, 1); finish at gate
        goal g: finishes";
    assert_eq!(output(spec, "...x?"), "yes");
    assert_eq!(output(spec, "..x?"), "no");
}

#[test]
fn two_moves_to_one_state_are_one_route() {
    let spec = "cells { '.' floor: { straight; right cost 5 } }\nstart at (1, 1) heading right\ngoal g: routes";
    assert_eq!(output(spec, "..."), "1");
}

#[test]
fn counts_are_exact_at_any_size() {
    let spec = "cells { '.' floor: pass }\nmoves { right, down }\nstart at (1, 1)\nfinish at (rows, cols)
        goal a: routes\ngoal b: routes % 1000000007";
    let grid = vec![".".repeat(51); 51].join(" ");
    assert_eq!(output(spec, &grid), "100891344545564193334812497256\n538992043");
}

#[test]
fn placements_differ_by_the_cells_taken() {
    let count =
        |places: &str| output(&format!("cells {{ '.' floor: pass }}\n{places}\ngoal g: count solutions"), "....");
    assert_eq!(count("place 2 block on floor"), "6");
    assert_eq!(count("place any pass on floor"), "16");
    assert_eq!(count("place 5 block on floor"), "0");
    assert_eq!(count("place 1 block on floor; place 1 block on floor"), "6");
    assert_eq!(count("place 1 block on col <= 2; place 1 block on col >= 2"), "5");
    assert_eq!(count("place 1 block on floor; place 1 absorb on floor"), "12");
    assert_eq!(count("place 2 slash | backslash on floor"), "24");
}

#[test]
fn equal_options_are_one_but_equal_effects_are_not() {
    let count =
        |options: &str| output(&format!("cells {{ '?' open: choose {options} }}\ngoal g: count solutions"), "?");
    assert_eq!(count("rotations of emit up, down"), "2");
    assert_eq!(count("rotations of emit up"), "4");
    assert_eq!(count("rotations of slash | backslash"), "2");
    assert_eq!(count("pass | pass | pass price 1"), "2");
}

#[test]
fn find_all_goes_by_cells_as_read_with_own_pieces_first() {
    let spec = "cells { '.' floor: pass; '?' open: choose pass shown 'b' | block shown 'a' }
        place 1 block shown '#' on floor\ngoal g: find all";
    assert_eq!(output(spec, ".?."), ".b#\n\n.a#\n\n#b.\n\n#a.");
    let mut options = Options::default();
    options.max_solutions = Some(1);
    let mut text = String::new();
    let listed = parse(&format!("input {{ grid of chars }}\n{spec}")).run(".?.", &options, |answer| {
        text += answer.text();
        Ok(())
    });
    assert_eq!((listed.is_ok(), text.as_str()), (true, ".b#\n"));
}

#[test]
fn ties_go_to_the_first_start_then_the_first_heading_as_written() {
    let spec = "cells { '.' floor: pass }\nstart at any floor heading any of left, up, down, right
        goal g: maximize distance prints \"{start.row} {start.col} {start.heading}\"";
    assert_eq!(output(spec, ".. .."), "1 1 down");
}

#[test]
fn else_prints_for_no_solution_and_for_infinite() {
    let spec = format!(
        "{OPTICS}start at (1, 1) heading right; finish at (1, cols)
        goal a: distance\ngoal b: distance else \"stuck at {{start.col}} \\\"{{{{}}}}\\\"  \"
        goal c: 1 where finishes\ngoal d: count solutions where finishes else -1\ngoal e: finish.col else 0"
    );
    assert_eq!(output(&spec, ".#."), "infinite\nstuck at 1 \"{}\"\nno solution\n0\n0");
    let measured = format!("{OPTICS}goal g: find where count(lit) > 5 else \"{{count(lit)}}\"");
    assert!(output(&measured, "*").contains("there is no solution to measure"));
}

#[test]
fn with_replaces_definitions_everywhere() {
    let spec = "cells { '.' floor: pass then steps += 1 }
        most = 1; twice = 2 * most
        register steps: 0..twice
        start at (1, 1) heading right
        goal a: count(visited)\ngoal b with most = 2: count(visited)";
    assert_eq!(output(spec, "......"), "3\n5");
}

#[test]
fn eight_headings_add_diagonals_and_corners() {
    let spec = "headings 8\ncells { '.' floor: pass }\nstart at any rim heading inward
        goal a: count solutions\ngoal b: find where start.heading == downright prints \"{start.value} {finish.value}\"";
    assert_eq!(output(spec, ".. .."), "12\n12 6");
}

#[test]
fn inputs_have_cases_points_and_spelled_headings() {
    let spec =
        "input { cases until \"0 0\" { read h, w; grid h by w filled '.'; read n; points n of '#'; read heading d } }
        spell right 'E', down 'S'
        cells { '.' floor: pass; '#' wall: block }
        start at (1, 1) heading d
        goal g: count(visited) prints \"{case}: {d} {answer}\"";
    assert_eq!(output(spec, "2 4\n1\n1 4\nE\n3 1 0 S\n0 0\n"), "1: E 3\n2: S 3");
}

#[test]
fn a_space_can_be_a_symbol() {
    let spec = "cells { ' ' air: pass; '#' rock: block }\ngoal g: count(air) prints \"{answer} {cols}\"";
    assert_eq!(output(spec, "  #\n#\n #  \n"), "9 4");
}

#[test]
fn a_range_may_have_any_number_of_symbols() {
    let spec = "input { grid of words }\ncells { '-5'..'99999' n: pass cost value + 5 }
        moves { right, down }; start at (1, 1); finish at (rows, cols)
        goal a: distance\ngoal b: find";
    assert_eq!(output(spec, "0 99999\n-5 70000\n"), "70005\n0 99999\n-5 70000");
}

#[test]
fn keywords_are_names_wherever_that_is_unambiguous() {
    let spec = "cells { 'S' start: pass; 'G' goal: pass; '#' block: block; '.' first: pass }
        limit = 3; cost = 2; count = 1
        moves { all cost cost }
        start at start; finish at goal
        goal distance: distance + limit + count + count(block) + count(first)";
    assert_eq!(output(spec, "S.G#"), "10");
}

#[test]
fn a_minus_after_if_subtracts_unless_a_then_belongs_to_it() {
    let spec = |value: &str| format!("cells {{ '.' floor: pass }}\nif = 5\ngoal g: ({value})");
    assert_eq!(output(&spec("(if - 1) * (if -max(1, 2) < 0 and ')' != ',' then 10 else 20)"), "."), "40");
    assert_eq!(output(&spec("max(if - 1, if -(if true then 1 else 0) < 0 then 2 else 9)"), "."), "4");
}

#[test]
fn settings_replace_definitions_and_header_values() {
    let crucible = puzzler(&["run", "crucible", "--goal", "part1", "--set", "most=9"], "111111\n");
    assert_eq!(crucible.stdout, "5\n");
    assert_eq!(puzzler(&["run", "queens", "--set", "n=4"], "").stdout, "2\n2\n");
    assert_eq!(puzzler(&["run", "wall-breaker", "--set", "k=0"], "1 3 1\n010\n").stdout, "-1\n");
    assert_eq!(puzzler(&["run", "wall-breaker", "--bare", "--set", "k=1"], "010\n").stdout, "3\n");
    assert_eq!(puzzler(&["run", "mirror-install", "--bare"], "#.!\n..#\n").stdout, "1\n");
}

#[test]
fn a_missing_heading_starts_nothing_and_finishes_nothing() {
    let legend = "spell up '^', right '>', down 'v', left '<'
        cells { '.' floor: pass; \"{heading way}\" arrow: pass }; lead = (1, 1).way\n";
    let start = format!("{legend}start at (1, 1) heading lead; goal g: distance");
    assert_eq!([output(&start, ">."), output(&start, "..")], ["2", "infinite"]);
    let finish = format!("{legend}start at (1, 1) heading right; finish at (1, 2) heading lead; goal g: distance");
    assert_eq!([output(&finish, ">."), output(&finish, "..")], ["1", "infinite"]);
}

#[test]
fn expect_sees_no_goals_with() {
    let things = "thing b; k = 1; cells { '.' floor: holds b[k] }; expect sum(b.value) == 2\n";
    assert_eq!(output(&format!("{things}goal g with k = 5: sum(b.value)"), ".."), "10");
    let sight = "k = 1; cells { '.' floor: { jump (0, k) } }; expect (1, 1).count(along right) == 3\n";
    assert_eq!(output(&format!("{sight}goal g with k = 2: (1, 1).count(along right)"), "...."), "2");
    let placed = "thing b; cells { '.' floor: pass }; expect no(b)\n";
    assert_eq!(output(&format!("{placed}goal g with place 1 holds b on floor: count solutions"), "..."), "3");
}

#[test]
fn rotations_turn_the_heading_that_a_piece_holds() {
    let spec = "thing cart; cells { '.' rail: choose rotations of holds cart[up] }
        goal ways: count solutions; goal west: count solutions where all(cart[left])";
    assert_eq!(output(spec, "."), "4\n1");
}

#[test]
fn a_region_in_a_template_may_read_the_answer() {
    let spec =
        "input { grid of chars }\ncells { '.' a: pass }\ngoal g: 2 prints \"{count(each region(col != answer))}\"";
    assert_eq!(support::solve(spec, "....\n"), "2\n");
}
