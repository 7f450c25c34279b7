//! `puzzler gen`: its inputs are valid, varied and repeatable, for any spec.

mod scratch;
mod support;

use std::collections::HashSet;

use scratch::Scratch;
use support::puzzler;

/// Writes some inputs, checks that the validator and `test` accept them all, and gives each with its answer.
fn generate(spec: &str, count: usize, options: &[&str]) -> Vec<(String, String)> {
    let scratch = Scratch::with(&[("own.puz", spec)]);
    let name = if spec.contains('{') { "own.puz" } else { spec };
    let succeed = |args: &[&str]| {
        let ran = scratch.puzzler(args);
        assert_eq!(ran.status, 0, "{spec}\n{args:?}\n{}{}", ran.stdout, ran.stderr);
    };
    succeed(&[&["gen", name, "--out", ".", "--count", &count.to_string()], options].concat());
    let names = scratch.names();
    let inputs: Vec<&str> = names.iter().map(String::as_str).filter(|name| name.ends_with(".in")).collect();
    assert_eq!(inputs.len(), count);
    succeed(&[&["check", "--strict", name], &inputs[..]].concat());
    succeed(&["test", name, "."]);
    inputs.iter().map(|input| (scratch.read(input), scratch.read(&input.replace(".in", ".out")))).collect()
}

fn print(args: &[&str]) -> String {
    let ran = support::puzzler(&[&["gen"], args].concat(), "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

/// Whether a random board is seldom a real puzzle: things move, or it is a pencil puzzle that promises no solution.
fn needs_design(text: &str) -> bool {
    support::parse(text).has_actions() || text.contains("goal solve: find") && !text.contains("limit finishes")
}

#[test]
fn pencil_and_moving_puzzles_get_valid_inputs() {
    for (name, text) in puzzler::Spec::catalogue().filter(|(_, text)| needs_design(text)) {
        // A spec may fix its size, or need more room.
        let least = if support::parse(text).has_actions() { "2" } else { "4" };
        let sizes = [&["--size", least][..], &["--size", "4"], &[]];
        let mut runs = sizes.iter().map(|size| support::puzzler(&[&["gen", name, "--seed", "1"], *size].concat(), ""));
        let made = runs.find(|ran| ran.status == 0).unwrap_or_else(|| panic!("{text}"));
        let checked = support::puzzler(&["check", "--strict", name, "-"], &made.stdout);
        assert_eq!(checked.status, 0, "{name}\n{}{}", made.stdout, checked.stderr);
    }
}

#[test]
fn every_other_bundled_spec_gets_valid_inputs_with_varied_answers() {
    // On a small board no cheat saves a hundred steps.
    for (name, text) in puzzler::Spec::catalogue().filter(|(name, text)| !needs_design(text) && *name != "race-cheats")
    {
        // A board that is all header varies only in size, and a large one is slow to solve.
        let is_blank = text.contains(" filled ") && !text.contains("points ");
        let made = generate(name, if is_blank { 1 } else { 10 }, if is_blank { &["--size", "5"] } else { &[] });
        let answers: HashSet<&String> = made.iter().map(|(_, answer)| answer).collect();
        let dull = made.iter().filter(|(_, answer)| {
            // The least of something is rightly 0 on most boards.
            let is_zero = answer.lines().all(|line| line == "0") && !text.contains("lowest(");
            is_zero || ["-1\n", "no solution\n", "infinite\n"].iter().any(|dull| answer.starts_with(dull))
        });
        assert!(is_blank || answers.len() > 1 && dull.count() <= 4, "{name}: {answers:?}");
    }
}

#[test]
fn unusual_formats_and_conditions_are_met() {
    let light = "goal lit_cells: count(lit)";
    for (input, rest) in [
        ("read n; grid 2 * n + 1 by n + 2 of chars", "limit n >= 20 and n <= 22"),
        ("grid 3 by 4 of chars; read k", "limit k % 7 == 3 and k > 100"),
        ("read t, n; cases t { grid n by n of words }", "limit t >= 5"),
        ("read t; cases t { grid of chars }", "expect count(wall) == count(lamp)"),
        ("cases until \"1\" { read k; grid k by 2 of chars }", "limit not all(row == 1: floor)"),
        ("read rows, cols, m; grid rows by cols filled '.'; points m of '#'; points 1 of '*'", "limit m >= 3"),
        ("read n; grid n by n of chars; points 1 of '*'; points 2 of '*'", "limit count(wall) * 4 > n * n"),
    ] {
        let cells = "cells { '.' floor: pass; '#' wall: block; '*' lamp: emit all }";
        generate(&format!("input {{ {input} }}\n{cells}\n{rest}\n{light}"), 5, &[]);
    }
    let wide = "input { read rows, cols; grid rows by cols of words; read heading facing }
        headings 8
        cells { '0'..'99999' hill: pass cost value }
        limit all(hill: value <= 20 or row > 1)
        start at (1, 1) heading facing
        goal toil: distance";
    assert!(generate(wide, 8, &[]).iter().any(|(input, _)| input.split_whitespace().any(|word| word.len() == 5)));
}

#[test]
fn every_item_of_an_input_is_made_and_validated() {
    for (input, symbols, limit, answer) in [
        ("grid of chars; layer x of words", "", "all(has x and x in 900..999)", "sum(x)"),
        ("read n; grid n by n of chars; layer x of chars", "", "n >= 7", "max(each x: count(same x))"),
        (
            "read n; read x at top, left; grid n by n of words; read heading y at right",
            "",
            "all(has x: x <= n)",
            "sum(x) + count(y == up)",
        ),
        ("read n; read list x at left, top; grid n by n filled '.'", "", "n >= 2", "sum(size(x))"),
        (
            "read n, k; grid n by n filled '.'; points k of '#' as col, x, row from 0",
            "",
            "all(wall: x in 5..7)",
            "sum(x)",
        ),
        (
            "grid of chars; read k; points k as row, col, heading y, x; points 1 as x, row, col",
            "",
            "k >= 2",
            "sum(x) + count(y == up)",
        ),
        ("grid of words", r#"; "{x},{y}", "{x}{heading z}" clue: pass"#, "any(clue)", "sum(x + y) + count(z == up)"),
        ("read list xs; cases { grid of chars; read headings hs }", "", "size(xs) == 3", "xs[2] + size(hs)"),
        ("comments \"##\"; cases { grid of chars }", "; ' ' gap: pass", "cols <= 3", "count(wall) + cols"),
        ("cases { grid 3 by 4 of chars on one line }", "", "connected(floor)", "count(wall)"),
        (
            "cases until \"0\" { grid of words }",
            "; '1'..'999' hill: pass",
            "distinct(hill: value) and all(value <= rows * cols)",
            "sum(value)",
        ),
        ("grid of chars", "; 'a'..'e' gate: pass", "all(gate: count(same symbol) == 2)", "count(gate)"),
        ("grid of chars", "", "count(each region(floor)) >= 4", "count(wall)"),
    ] {
        let spec = format!(
            "input {{ {input} }}\ncells {{ '.' floor: pass; '#' wall: block{symbols} }}\nlimit {limit}\ngoal g: {answer}"
        );
        let answers: HashSet<String> = generate(&spec, 6, &[]).into_iter().map(|(_, answer)| answer).collect();
        assert!(answers.len() > 1, "{spec}\n{answers:?}");
    }
}

#[test]
fn a_limit_totals_over_the_cases() {
    let spec = "input { read t; cases t { read n; grid n by n of chars } }
        cells { '.' floor: pass; '#' wall: block }
        limit t >= 4 and total(n * n) <= 40 and total(count(wall)) >= t
        goal g: count(wall)";
    generate(spec, 8, &[]);
}

#[test]
fn clues_are_made_to_agree() {
    let mines = "input { grid of chars }
        headings 8
        piece mine = pass shown '*'
        cells { '.' covered: pass; '0'..'8' clue: pass }
        place any mine on covered
        require all(clue: count(adjacent: mine) == value)
        goal mines: find
        limit finishes";
    assert!(generate(mines, 4, &["--size", "8x8"]).iter().any(|(input, _)| input.contains('2')));
    generate("light-up", 1, &["--size", "40x40"]);
}

#[test]
fn a_seed_always_gives_the_same_input() {
    let told = support::puzzler(&["gen", "key-maze"], "");
    assert_eq!(print(&["key-maze", "--seed", told.stderr.trim().strip_prefix("seed ").unwrap()]), told.stdout);
    let files = generate("light-up", 2, &["--seed", "7"]);
    assert_eq!(files[1].0, print(&["light-up", "--seed", "8"]));
    assert_ne!(files[0].0, files[1].0);
}

#[test]
fn options_fix_the_size_the_cases_and_the_mix() {
    assert!(print(&["laser-phones", "--size", "3x7"]).starts_with("7 3\n"));
    assert!(print(&["reflection-on-grid", "--cases", "12", "--size", "1x2"]).starts_with("12\n1 2\n"));
    assert!(print(&["wall-breaker", "--size", "4", "--set", "k=9"]).starts_with("4 4 9\n"));
    assert!(print(&["surveillance", "--size", "9x9", "--no-limits"]).starts_with("9 9\n"));
    assert_eq!(print(&["mirror-field", "--size", "2x3", "--mix", "/=1"]), "2 3\n///\n///\n");
    let walls = print(&["lamp", "--size", "100", "--seed", "1", "--mix", "floor=1,wall=3"]).matches('#').count();
    assert!((7200..7800).contains(&walls), "{walls}");
}

#[test]
fn mazes_and_rooms_are_connected() {
    let walk = "input { grid of chars }
        cells { '.' floor: pass; '#' wall: block; rim: block }
        moves { all }
        start at first floor
        goal cut_off: count(floor and not visited) prints \"{answer} {count(wall) > 20}\"";
    for layout in ["maze", "rooms"] {
        let made = generate(walk, 6, &["--size", "21x17", "--layout", layout]);
        assert!(made.iter().all(|(_, answer)| answer == "0 yes\n"), "{made:?}");
    }
}

#[test]
fn unique_puzzles_have_one_solution() {
    for (spec, size) in [("light-up", "10x10"), ("light-up", "3x5"), ("beaming-with-joy", "4x4")] {
        for (input, _) in generate(spec, 3, &["--unique", "--size", size]) {
            assert_eq!(support::puzzler(&["run", spec, "--unique"], &input).status, 0, "{input}");
        }
    }
}

#[test]
fn hard_inputs_have_larger_answers() {
    let largest = |count, options: &[&str]| {
        let made = generate("mirror-install", count, &[&["--size", "8"], options].concat());
        made.iter().map(|(_, answer)| answer.trim().parse::<u32>().unwrap()).max()
    };
    assert!(largest(1, &["--hard"]) > largest(20, &[]));
}

#[test]
fn hard_levels_can_be_solved_and_take_many_moves() {
    for (name, size, fewest_moves) in [
        ("sokoban", "7", 15),
        ("rush-hour", "6", 8),
        ("sliding-tiles", "3", 25),
        ("klotski", "5x4", 25),
        ("ricochet-robots", "7", 15),
    ] {
        for (level, answers) in generate(name, 1, &["--hard", "--steps", "600", "--size", size, "--seed", "1"]) {
            let moves = answers.lines().last().and_then(|last| last.parse::<i64>().ok());
            assert!(moves >= Some(fewest_moves), "{name}\n{level}{answers}");
        }
    }
}

#[test]
fn things_with_wrong_values_get_others() {
    let inputs = generate("twenty-forty-eight", 8, &["--size", "4", "--seed", "1"]);
    let tiles = inputs.iter().flat_map(|(input, _)| input.split_whitespace().skip(1)).filter(|&word| word != "0");
    assert!(tiles.count() > 8 * 4, "{inputs:?}");
}

#[test]
fn cars_are_laid_down_whole() {
    for (level, _) in generate("rush-hour", 3, &["--hard", "--steps", "200"]) {
        for (board, car) in level.lines().flat_map(|board| ('A'..='Z').map(move |car| (board, car))) {
            let cells: Vec<usize> = board.match_indices(car).map(|(at, _)| at).collect();
            let is_bar = |step| cells.len() > 1 && cells.windows(2).all(|pair| pair[1] - pair[0] == step);
            assert!(cells.is_empty() || is_bar(1) || is_bar(6), "{board}");
        }
    }
}

#[test]
fn what_cannot_be_made_is_refused() {
    for (args, message) in [
        (&["surveillance", "--size", "9x9"][..], "limit rows <= 8"),
        (&["mirror-install", "--size", "3x4"], "is the board meant to be square?"),
        (&["laser-phones", "--size", "1x1"], "the board broke `count(phone) == 2`"),
        (&["lamp", "--size", "999999x999999"], "too large"),
        (&["lamp", "--cases", "2"], "holds one case"),
        (&["lamp", "--mix", "wal=1"], "did you mean `wall`?"),
        (&["lamp", "--mix", "wall=0"], "every weight"),
        (&["light-up", "--hard"], "has no number to make large"),
    ] {
        let ran = support::puzzler(&[&["gen"], args].concat(), "");
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(message), "{args:?}\n{}", ran.stderr);
    }
}

#[test]
fn no_file_is_overwritten() {
    let scratch = Scratch::with(&[("002.out", "keep")]);
    assert_eq!(scratch.puzzler(&["gen", "lamp", "--out", ".", "--count", "3"]).status, 2);
    assert_eq!((scratch.names(), scratch.read("002.out")), (vec!["002.out".to_owned()], "keep".to_owned()));
}

#[test]
fn a_vast_count_is_not_counted_through() {
    let args = ["gen", "lamp", "--out", ".", "--count", "1000000000000", "--time-limit", "0.2"];
    assert_eq!(Scratch::with(&[("999999999999.in", "keep")]).puzzler(&args).status, 2);
    assert_eq!(Scratch::with(&[]).puzzler(&args).status, 3);
}

#[cfg(unix)]
#[test]
fn a_terminal_is_shown_control_characters_and_a_pipe_is_sent_them() {
    use std::io::Read;
    let scratch = Scratch::with(&[("own.puz", "input { grid of chars }; cells { '\u{1b}' odd: pass }; goal g: 1")]);
    let args = ["gen", "own.puz", "--size", "1", "--seed", "1"];
    assert_eq!(scratch.puzzler(&args).stdout, "\u{1b}\n");
    let terminal = nix::pty::openpty(None, None).unwrap();
    let screen = terminal.slave.try_clone().unwrap();
    assert!(support::command().current_dir(&scratch.0).args(args).stdout(screen).status().unwrap().success());
    let mut shown = [0; "␛".len()];
    std::fs::File::from(terminal.master).read_exact(&mut shown).unwrap();
    assert_eq!(shown, "␛".as_bytes());
}

#[test]
fn pencil_puzzles_are_designed_with_few_clues_and_one_solution() {
    for name in ["sudoku", "slitherlink", "nurikabe"] {
        let made = puzzler(&["gen", name, "--unique", "--symmetry", "--size", "6", "--seed", "1"], "");
        assert_eq!(made.status, 0, "{name}: {}", made.stderr);
        assert_eq!(puzzler(&["run", name, "--unique"], &made.stdout).status, 0, "{name}:\n{}", made.stdout);
        let words: Vec<&str> = made.stdout.split_whitespace().collect();
        let is_clue: Vec<bool> = words[words.len() - 36..].iter().map(|word| !matches!(*word, "-" | ".")).collect();
        assert!(is_clue.iter().eq(is_clue.iter().rev()), "{name} is not symmetric:\n{}", made.stdout);
        assert!((2..=26).contains(&is_clue.iter().filter(|clue| **clue).count()), "{name}:\n{}", made.stdout);
    }
}

#[test]
fn rules_that_need_an_even_side_get_ten_by_ten() {
    let made = puzzler(&["gen", "binairo", "--unique", "--seed", "1"], "");
    assert_eq!(made.stdout.lines().next(), Some("10 10"), "{}", made.stderr);
}

#[test]
fn symmetry_applies_to_the_walls_of_rooms() {
    for (name, side) in [("killer-sudoku", 6), ("heyawake", 6), ("heyawake", 7)] {
        let made = puzzler(&["gen", name, "--unique", "--symmetry", "--size", &side.to_string(), "--seed", "1"], "");
        assert_eq!(puzzler(&["run", name, "--unique"], &made.stdout).status, 0, "{name}:\n{}", made.stdout);
        let turned: Vec<&str> = made.stdout.split_whitespace().rev().take(side * side).collect();
        let is_one_room = |one: usize, other: usize| turned[one] == turned[other];
        let last = side * side - 1;
        for (one, other) in (0..=last).flat_map(|one| (0..one).map(move |other| (one, other))) {
            assert_eq!(is_one_room(one, other), is_one_room(last - one, last - other), "{name}:\n{}", made.stdout);
        }
    }
}

/// The cells of a designed board that follow its header, which has been proven to have one solution.
fn designed(name: &str, side: usize) -> Vec<Vec<String>> {
    let made = puzzler(&["gen", name, "--unique", "--size", &side.to_string(), "--seed", "1"], "");
    assert_eq!(made.status, 0, "{name}: {}", made.stderr);
    assert_eq!(puzzler(&["run", name, "--unique"], &made.stdout).status, 0, "{name}:\n{}", made.stdout);
    made.stdout.lines().skip(1).map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}

#[test]
fn every_pencil_puzzle_can_be_designed() {
    for (name, text) in puzzler::Spec::catalogue().filter(|(_, text)| needs_design(text)) {
        if !support::parse(text).has_actions() {
            designed(name, if name == "sudoku-lines" { 9 } else { 6 });
        }
    }
}

#[test]
fn each_number_of_a_designed_board_is_in_one_sum_of_several() {
    let killer = designed("killer-sudoku", 6);
    let (clues, cages) = (killer[..6].concat(), killer[6..].concat());
    for cage in &cages {
        let inside: Vec<&String> =
            clues.iter().zip(&cages).filter(|(_, own)| *own == cage).map(|(clue, _)| clue).collect();
        assert!(inside.len() > 1 && inside[0] != "-" && inside[1..].iter().all(|clue| *clue == "-"), "{killer:?}");
    }
    let kakuro = designed("kakuro", 7);
    let columns: Vec<Vec<String>> = (0..7).map(|col| kakuro.iter().map(|row| row[col].clone()).collect()).collect();
    for (lines, hole) in [(&columns, 0), (&kakuro, 1)] {
        for stretch in lines.iter().flat_map(|line| line.chunk_by(|_, next| next == "0")) {
            let has_sum = stretch[0].split_once(',').is_some_and(|(below, across)| ![below, across][hole].is_empty());
            assert!(stretch[0] != "0" && stretch.len() != 2 && has_sum == (stretch.len() > 1), "{kakuro:?}");
        }
    }
}
