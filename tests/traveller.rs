//! What jumps, deadlines, first values and the measures of routes mean, on boards small enough to work out by hand.

mod support;

use puzzler::Spec;
use support::{parse, rows, seeds, solve_by, travels};

fn spec(cells: &str, rest: &str) -> String {
    format!("input {{ grid of chars }}\ncells {{ '.' floor: pass; '#' wall: block; {cells} }}\n{rest}")
}

/// Holds both the reference evaluator and the default methods to an answer.
#[track_caller]
fn check(cells: &str, rest: &str, grid: &str, expected: &str) {
    let spec = parse(&spec(cells, rest));
    for method in [Some("reference"), None] {
        assert_eq!(solve_by(&spec, &rows(grid), method, false).unwrap().0.trim_end(), expected, "by {method:?}");
    }
}

#[track_caller]
fn refused(cells: &str, rest: &str, grid: &str, message: &str) {
    let error =
        Spec::parse("test.puz", &spec(cells, rest)).and_then(|spec| spec.solve(rows(grid).as_str())).unwrap_err();
    assert!(error.to_string().contains(message), "{error}");
}

const VISITED: &str = "goal g: find prints \"{board: if visited then 'o' else symbol}\"";

#[test]
fn a_jump_passes_over_walls_and_bumps_on_them_and_on_the_rim() {
    check("", &format!("start at (1, 1); moves {{ jump (0, 2) }}\n{VISITED}"), ".#.#.##.", "o#o#o##.");
    check("", "start at (1, 1); moves { jump (0, 2) }; finish at rim\ngoal g: finishes", "..", "no");
    check("", "start at (1, 1); moves { jump (0, 3) else jump (1, 0) }\ngoal g: finish.row", "... ... ...", "3");
    check("rim: wrap", &format!("start at (1, 1); moves {{ jump (0, -10) }}\n{VISITED}"), "....", "o.o.");
}

#[test]
fn a_jump_keeps_the_heading_and_stay_enters_again() {
    let rest = "start at (1, 1) heading down\ngoal g: find prints \"{finish.row} {finish.col}\"";
    check("'j' pad: { jump (0, 2) }", rest, "j.. ...", "3 3");
    let rest = "register n: 0..3; start at (1, 1); moves { stay }\ngoal g: distance";
    check("'x' toll: cost 5 then n += 1", rest, "x", "15");
}

#[test]
fn rotations_turn_jumps() {
    check(
        "",
        &format!("start at (2, 3); moves {{ rotations of jump (1, 2) }}\n{VISITED}"),
        "..... ..... .....",
        "o.... ..o.. ....o".replace(' ', "\n").as_str(),
    );
    let turning = |piece| format!("'?' pad: choose rotations of {{ {piece} }}");
    let rest = "start at (1, 1) heading up\ngoal g: count solutions";
    check(&turning("jump (0, value)"), rest, "?", "4");
    check(&turning("jump (0, 2), jump (0, -2)"), rest, "?", "2");
    check(&turning("rotations of jump (value, 1)"), rest, "?", "1");
}

#[test]
fn a_jump_to_other_cells_leaves_out_this_one() {
    let rest = "register n: 0..1; start at (1, 1) heading up; finish at (1, 1) if n == 1\ngoal g: distance";
    check("'a' gate: { jump to same symbol then n = 1 }", rest, "a.a", "2");
    check("'a' gate: { jump to same symbol then n = 1 }", rest, "a..", "infinite");
    check(
        "'a' gate: { jump to first gate, (row, cols) }",
        &format!("start at (1, 1) heading up\n{VISITED}"),
        "aa.",
        "oao",
    );
}

#[test]
fn from_moves_the_start_of_a_move_and_not_its_terms() {
    let cells = "'0'..'9' gate: { right from gate cost value }";
    check(cells, "start at (1, 1) heading up; finish at (1, 4)\ngoal g: distance", "3#7.", "3");
}

#[test]
fn light_and_sight_follow_jumps() {
    let cells = "'*' lamp: emit right; 'a' gate: { straight from same symbol }; 'j' pad: { jump (0, 2) }";
    check(
        cells,
        "goal g: find prints \"{board: if lit then 'o' else if hit then 'x' else symbol}\"",
        "*a.aj.#",
        "oo.ao.x",
    );
    check(cells, "goal g: sum(lamp: count(along right)) + 0 * count(lit)", "*j#..", "3");
    let cells = "'*' lamp: emit right; 'j' pad: { jump (0, n) }";
    check(cells, "register n: 0..1\ngoal g: count(lit)", "j*.", "2");
    refused(cells, "register n: 0..1\ngoal g: count(lit)", "*j.", "light has reached a jump that reads a register");
    refused("'j' pad: { jump (0, count(along right)) }", "goal g: 1", "j", "cannot use `along`");
}

#[test]
fn a_deadline_counts_this_move_and_plays_no_part_in_else_or_dead_ends() {
    let rest = "start at (1, 1) heading right; finish at (1, 3)\ngoal g: distance";
    check("'0'..'9' door: before value", rest, "..3", "2");
    check("'0'..'9' door: before value", rest, "..2", "infinite");
    let rest = "start at (1, 1); moves { right before 1 else down }";
    check("", &format!("{rest}\n{VISITED}"), ".. ..", "o.\n..");
    check("", &format!("{rest}\ngoal g: finishes"), ".. ..", "no");
    refused("", &format!("{rest}\ngoal g: routes"), ".", "cannot be asked of a traveller with a `before`");
}

#[test]
fn a_specs_own_names_win_over_the_new_words() {
    let rest =
        "piece before = price 2; piece shiny = shown 's'; length = 4; arrival = 1\ngoal g: price + length + arrival";
    check("'x' a: before shiny; 'y' b: before cost 1; 'z' c: before", rest, "xyz", "11");
}

#[test]
fn a_first_value_sees_the_start_and_may_drop_it() {
    let rest = "register fuel: 0..3 = value; start at digit; moves { right then fuel -= 1 }";
    check("'0'..'9' digit: pass", &format!("{rest}\n{VISITED}"), "2... 4... 0...", "ooo.\n4...\no...");
    refused("", "register keys: set of 1..2 = 1\ngoal g: 1", ".", "a set register starts empty");
}

#[test]
fn the_measures_of_routes() {
    let all = "goal g: find prints \"{distance} {length} {longest} {bottleneck} {best routes} {routes}\"";
    let walk = |moves| format!("start at (1, 1) heading right; moves {{ {moves} }}; finish at (1, cols)\n{all}");
    check("", &walk("right; right cost 4; jump (0, 2) cost 2"), "...", "2 1 8 1 2 2");
    check("", &walk("right; stay cost 0"), "...", "2 2 2 1 infinite infinite");
    check("", &walk("right, left"), "...", "2 2 infinite 1 1 infinite");
    check("", &walk("right"), ".#.", "infinite infinite infinite infinite 0 0");
    check("", &walk("right"), ".", "0 0 0 0 1 1");
    // A cycle that leads to no finish bounds nothing.
    check("'x' pit: { stay }", &walk("right, down"), ".. x#", "1 1 1 1 1 1");
}

#[test]
fn every_method_agrees_on_random_travellers() {
    let methods: Vec<_> =
        puzzler::methods().filter(|name| name.starts_with("route-")).map(Some).chain([None]).collect();
    for seed in seeds(300) {
        let (text, grid) = travels::case(seed);
        let spec = parse(&text);
        let solve = |method| {
            let solved = solve_by(&spec, &grid, method, false);
            solved.unwrap_or_else(|error| panic!("seed {seed}, {method:?}: {error}\n{text}\n{grid}")).0
        };
        let expected = solve(Some("reference"));
        for &method in &methods {
            assert_eq!(solve(method), expected, "seed {seed}: {method:?} (left) on\n{text}\n{grid}");
        }
    }
}
