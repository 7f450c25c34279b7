//! What users see when a spec or a grid is wrong.

mod support;

use support::{Ran, command, puzzler, run};

/// The messages of a run that must be refused.
#[track_caller]
fn refusal(ran: Ran) -> String {
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{}", ran.stderr);
    ran.stderr
}

#[test]
fn mistakes_in_specs() {
    insta::glob!("mistakes/*.puz", |path| {
        let name = path.file_name().unwrap();
        let ran = run(command().current_dir(path.parent().unwrap()).arg("check").arg(name), "");
        assert!(!ran.stderr.contains('\x1b'));
        assert_eq!(ran.status, if name == "unused.puz" || name == "traps.puz" { 0 } else { 2 });
        insta::assert_snapshot!(ran.stderr);
    });
}

#[test]
fn what_looks_like_a_mistake_and_is_none() {
    let arrows =
        "input { grid of chars }; cells { '>' a: { right }; 'v' a: { down } }; start at (1, 1); goal g: distance";
    assert_eq!(support::solve(arrows, ">v\n>v\n"), "3\n");
    let places = "input { grid of chars }; cells { '.' f: pass }; piece a = shown 'a'; piece b = shown 'b'
        place any a | b on col == 1; place 1 a on col == 2; goal g: count solutions";
    assert_eq!(support::solve(places, "..\n"), "3\n");
}

#[test]
fn mistakes_in_grids() {
    let long_row = format!("1 100000\n{}x{}\n", ".".repeat(90_000), ".".repeat(9_999));
    let cases = [
        ("unknown symbol", "mirror-install", "3\n#.!\n.x.\n..#\n"),
        ("short row", "mirror-install", "3\n#.!\n..\n..#\n"),
        ("long row", "mirror-install", "3\n#.!\n....\n..#\n"),
        ("one door", "mirror-install", "3\n..!\n\n.#.\n...\n"),
        ("no door", "mirror-install", "2\n..\n..\n"),
        ("empty file", "mirror-install", ""),
        ("title line", "mirror-install", "My house\n2\n#.\n.#\n"),
        ("missing header", "mirror-install", "#.\n.#\n"),
        ("missing header of digits", "surveillance", "0 1 0\n0 0 6\n"),
        ("missing header of packed digits", "wall-breaker", "0100\n1110\n1000\n0000\n"),
        ("negative size", "mirror-install", "-2\n#.\n.#\n"),
        ("swapped sizes", "lamp", "3 2\n...\n.#.\n"),
        ("cut off", "lamp", "3 3\n...\n.#.\n"),
        ("left over", "lamp", "1 3\n...\n.#.\n"),
        ("wrong letter case", "reindeer-maze", "#s.E#\n"),
        ("title above a bare grid", "lava-floor", "Day 16\n.|.\n"),
        ("header above a bare grid", "crucible", "2 3\n123\n456\n"),
        ("header that could be a row", "crucible", "2 2\n12\n34\n"),
        ("blank line in a bare grid", "crucible", "12\n\n34\n"),
        ("uneven words", "surveillance", "1 4\n0 10 0\n"),
        ("point off the board", "voyager", "1 2\n..\n2 1\n"),
        ("huge header", "lamp", "1000000000 1000000000\n.\n"),
        ("control character", "lamp", "1 3\n.\x1b.\n"),
        ("very long row", "lamp", &long_row),
    ];
    let shown = cases.map(|(name, spec, grid)| {
        // Where a bundled spec states a rule is no concern of this test.
        let message = refusal(puzzler(&["run", spec], grid));
        let lines = message.lines().map(|line| {
            line.split_once(": line ").map_or(line.to_owned(), |(before, after)| {
                format!("{before}: line N{}", after.trim_start_matches(char::is_numeric))
            })
        });
        format!("== {name}\n{}\n", lines.collect::<Vec<_>>().join("\n"))
    });
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn mistakes_on_the_command_line() {
    let commands: [&[&str]; 8] = [
        &["run", "lamp", "no such file.txt"],
        &["run", "mirror-instal"],
        &["run", "missing.puz"],
        &["run", "tests/grids/lamp/small.txt", "specs/lamp.puz"],
        &["run", "crucible", "--goal", "part3"],
        &["run", "queens", "--set", "m=3"],
        &["run", "queens", "--set", "n=many"],
        &["run", "wall-breaker", "--bare"],
    ];
    let shown = commands.map(|args| format!("== {}\n{}", args.join(" "), refusal(puzzler(args, "01\n10\n"))));
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn a_bad_case_is_named_and_earlier_answers_are_kept() {
    let ran = puzzler(&["run", "reflection-on-grid"], "3\n1 1\nA\n1 2\nBA\n1 1\nD\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, "0\n1\n"));
    assert!(ran.stderr.contains("case 3: unknown symbol 'D'"), "{}", ran.stderr);
}
