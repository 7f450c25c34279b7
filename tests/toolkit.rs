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
fn strict_holds_every_item_of_an_input_to_its_layout() {
    for (input, exact, loose) in [
        ("grid of chars; layer x of words", "..\n\n1 a\n", ["..\n\n1  a\n", "..\n\n01 a\n", "..\n\n1a\n"]),
        ("grid 1 by 2 of chars; layer x of chars", "..\n1a\n", ["..\n1 a\n", "..\n\n1a\n", "..\n1a"]),
        ("read x at top; grid 1 by 2 of chars", "- 2\n..\n", ["-2\n..\n", "-,2\n..\n", "- +2\n..\n"]),
        ("read list x at top; grid 1 by 2 filled '.'", "1 2\n0\n", ["1 2 \n0\n", "[1]\n0\n", "1\n\n0\n"]),
        ("read list xs; grid 1 by 1 of chars", "1 -2\n.\n", ["1, 2\n.\n", "[1]\n.\n", "1 02\n.\n"]),
        ("grid of chars; read headings hs", ".\n\nup left\ndown\n", [".\n\nupleft\n", ".\n\n\nup\n", ".\n\nup \n"]),
        ("grid 1 by 1 of chars; points 1 as row, col, x", ".\n1 1 5\n", [".\n1 1\n5\n", ".\n1 1 05\n", ".\n1 1 5"]),
        (
            "cases { grid 2 by 2 of chars on one line }",
            "....\n....\n",
            ["..\n..\n", "....\n\n....\n", "[\"..\",\"..\"]\n"],
        ),
        ("comments \";\"; cases { grid of chars }", "; a\n\n.\n; b\n.\n\n.\n", [" ; a\n.\n", ".\n\n\n.\n", ".|.\n"]),
    ] {
        let spec = format!("input {{ {input} }}\ncells {{ '.' floor: pass }}\ngoal g: 1");
        let status = |text, command: &[&str]| {
            Scratch::with(&[("a.puz", &spec), ("a.txt", text)]).puzzler(&[command, &["a.puz", "a.txt"]].concat()).status
        };
        assert_eq!(status(exact, &["check", "--strict"]), 0, "{input}");
        for text in loose {
            assert_eq!([status(text, &["run"]), status(text, &["check", "--strict"])], [0, 2], "{input}: {text:?}");
        }
    }
}

#[test]
fn strict_holds_a_file_to_the_rest_of_its_statement() {
    assert!(strict("beaming-with-joy", "1\n1 1\n-\n").contains("any(floor)"));
    assert!(strict("voyager", "1 2\nP.\n1 1\n").contains("expected '.', but found 'P'"));
    let file = |cols: usize| format!("2\n1 100000\n{}\n1 {cols}\n{}\n", "A".repeat(100_000), "A".repeat(cols));
    assert_eq!(strict("reflection-on-grid", &file(100_000)), "");
    assert!(strict("reflection-on-grid", &file(100_001)).contains("its cases come to 200001"));
}

#[test]
fn strict_names_the_limit_and_the_cell() {
    let verdicts = [
        strict("surveillance", "2 5\n1 1 1 1 1\n1 1 1 1 0\n"),
        strict("wall-breaker", "2 2 1\n00\n01\n"),
        strict("wall-breaker", "1 1 11\n0\n"),
        strict("mirror-install", "2\n#*\n*#\n"),
        strict("guard-patrol", ".#.\n#^#\n.#.\n"),
        strict("beaming-with-joy", "2\n1 2\n-.\n1 1\n.\n"),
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

/// Whether `judge` accepts each output, for a spec with one guard in a corridor of ten cells.
fn accepts<const N: usize>(goal: &str, options: &[&str], outputs: [&str; N]) -> [bool; N] {
    let spec = format!(
        "input {{ grid of chars }}; piece guard = emit all shown 'G'; cells {{ '.' floor: pass }}
        place 1 guard on floor; goal g: {goal}"
    );
    let scratch = Scratch::with(&[("own.puz", &spec), ("grid.txt", "..........\n")]);
    outputs.map(|output| {
        let args = [&["judge", "own.puz", "grid.txt", "-"], options].concat();
        let ran = support::run(support::command().current_dir(&scratch.0).args(args), output);
        assert!(ran.status < 2, "{ran:?}");
        ran.status == 0
    })
}

#[test]
fn judge_never_guesses_where_a_board_begins() {
    let goal = "find where all(floor: lit) prints \"{sum(guard: col)} {board}\"";
    let outputs = ["10 .........G", "1 G.........", "9 .........G", "010 .........G"];
    assert_eq!(accepts(goal, &[], outputs), [true, true, false, false]);
}

#[test]
fn judge_accepts_the_measures_of_any_best_solution() {
    let goal = "minimize sum(guard: col % 4) prints \"{answer} {sum(guard: col) + answer}\"";
    assert_eq!(
        accepts(goal, &[], ["0 4", "0 8", "0 5", "1 6", "0 99999999999999999999"]),
        [true, true, false, false, false]
    );
    let endless = "maximize infinite else \"{sum(guard: col)}\"";
    assert_eq!(accepts(endless, &[], ["1", "10", "11"]), [true, true, false]);
}

#[test]
fn judge_keeps_the_order_of_equally_good_starts() {
    assert_eq!(judge("voyager", "1 1\n.\n1 1\n", "U\n1\n"), "accepted\n");
    assert_ne!(judge("voyager", "1 1\n.\n1 1\n", "R\n1\n"), "accepted\n");
    let goal = "goal h with start at any floor heading up: find prints \"{start.col} {sum(guard: col)}\"";
    assert_eq!(accepts(&format!("find; {goal}"), &["--goal", "h"], ["1 7", "2 7"]), [true, false]);
}

#[test]
fn tokens_are_compared_without_regard_to_spacing_or_case() {
    let goal = "find prints \"Yes {sum(guard: col)}\\n{board}\"";
    let outputs = ["\n YES\t2 .g........", "Yes 2\n.G.... ....", "Yes2\n.G........", "Yes 2 .G........ 0"];
    assert_eq!(accepts(goal, &["--tokens"], outputs), [true, false, false, false]);
    assert_eq!(accepts(goal, &[], outputs), [false; 4]);

    let scratch = Scratch::with(&[("a.in", "1 1\n.\n1 1\n"), ("a.out", "u 1")]);
    let status = |options: &[&str]| scratch.puzzler(&[&["test", "voyager", "."], options].concat()).status;
    assert_eq!([status(&[]), status(&["--tokens"])], [1, 0]);
}

/// The files of a judge that has one case, whose two solutions are both among them.
fn judges_files() -> Scratch {
    Scratch::with(&[
        ("input", OPEN_SQUARE),
        ("one", "*.\n.*\n"),
        ("other", ".*\n*.\n"),
        ("wrong", "**\n..\n"),
        ("strange", "<é\n"),
        ("empty", ""),
        ("feedback/keep", ""),
    ])
}

#[test]
fn a_testlib_checker_blames_the_right_party() {
    let scratch = judges_files();
    for (files, status, opening) in [
        ("input other one", 0, "ok "),
        ("input other empty --testset tests --group 1", 0, "ok "),
        ("input wrong one", 1, "wrong answer wrong:1:1: the board breaks"),
        ("input empty one", 2, "wrong output format "),
        ("input one wrong", 3, "FAIL wrong:1:1: the answer file is wrong"),
        ("strange one one", 3, "FAIL "),
        ("input one missing", 3, "FAIL "),
        ("input one", 3, "FAIL "),
        ("input other one input", 3, "FAIL input is an input"),
        ("input one one --unknown", 3, "error"),
    ] {
        let args = format!("judge --as testlib light-up {files}");
        let ran = scratch.puzzler(&args.split(' ').collect::<Vec<_>>());
        assert!(ran.status == status && ran.stdout.is_empty() && ran.stderr.starts_with(opening), "{files}: {ran:?}");
    }
    scratch.puzzler(&["judge", "--as", "testlib", "light-up", "input", "one", "one", "report"]);
    assert_eq!(scratch.read("report"), "the output is right");
    let scratch = Scratch::with(&[("input", "1 1\n.\n"), ("strange", "<é\n"), ("answer", "1\n")]);
    scratch.puzzler(&["judge", "--as", "testlib", "lamp", "input", "strange", "answer", "report", "-appes"]);
    assert_snapshot!(scratch.read("report"), @r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "wrong-answer">strange:1:1: expected `1`, but found `&#60;&#233;`</result>"#);
}

#[test]
fn a_kattis_output_validator_gives_42_or_43() {
    let scratch = judges_files();
    let status = |files: &str, output: &[u8]| {
        let args = format!("judge --as kattis light-up {files}");
        support::run(support::command().current_dir(&scratch.0).args(args.split(' ')), output).status
    };
    assert_eq!(status("input one feedback/", b".*\n*.\n"), 42);
    assert_eq!(status("input empty feedback/ case_sensitive", b".*\n*.\n"), 42);
    assert_eq!(status("input one feedback/ --tokens", b".* *."), 42);
    assert_eq!(status("input one feedback/", b"\xff\xfe\x80\0"), 43);
    assert_eq!(status("input one feedback/", b"**\n..\n"), 43);
    assert!(scratch.read("feedback/judgemessage.txt").contains("the board breaks `no(bulb: hit)`"));
    for broken in ["input wrong feedback/", "strange one feedback/", "input one nowhere/", "input one"] {
        assert_eq!(status(broken, b".*\n*.\n"), 2, "{broken}");
    }
}

#[test]
fn validators_read_standard_input_and_keep_their_protocols() {
    for (args, input, statuses) in [
        ("lamp", "1 1\n.\n", [0, 42]),
        ("lamp --testset tests --group 0", "1 1\n.\n", [0, 42]),
        ("lamp", "1 1\n#\n", [3, 43]),
        ("lamp", "", [3, 43]),
        ("lamp", "1 1\r\n.\r\n", [3, 43]),
        ("lamp --crlf", "1 1\r\n.\r\n", [0, 42]),
        ("lamp --crlf", "1 1\r\n.\n", [3, 43]),
        ("missing.puz", "1 1\n.\n", [3, 2]),
    ] {
        let status = |protocol| {
            let args = format!("check --strict --as {protocol} {args}");
            support::puzzler(&args.split(' ').collect::<Vec<_>>(), input).status
        };
        assert_eq!(["testlib", "kattis"].map(status), statuses, "{args} {input:?}");
    }
    assert!(strict("lamp", "1 1\r\n.\r\n").contains("`--crlf`"));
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
      no answer file goes with ./d.in
    5 cases: 3 passed, 2 failed
    ");
    let one_goal = scratch.puzzler(&["test", "beam-splitters", ".", "--goal", "part1"]).stdout;
    assert!(one_goal.starts_with("ok      a\nok      b.1\nFAILED  c\n"), "{one_goal}");
}

const ONE_CELL: &str = "1 1\n.\n";

#[test]
fn test_finds_cases_as_judges_store_them() {
    for (input, answer, name) in [
        ("data/secret/group/1.in", "data/secret/group/1.ans", "data/secret/group/1"),
        ("D/in/sample_01.txt", "D/out/sample_01.txt", "D/sample_01"),
        ("in/01.in", "out/01.in", "01"),
        ("in/big/max_ans", "out/big/max_ans", "big/max_ans"),
        ("tests/01", "tests/01.a", "tests/01"),
        ("input/input0.txt", "output/output0.txt", "input0"),
        ("out/1.in", "out/1.out", "out/1"),
        ("lamp.in.3a", "lamp.out.3a", "lamp.in.3a"),
        ("I.1", "O.1", "I.1"),
        ("1.IN.txt", "1.OUT.txt", "1"),
        ("é_in.txt", "é_out.txt", "é_in"),
        ("1.txt", "1.ans", "1"),
    ] {
        for (text, line, status) in [("1\n", "ok     ", 0), ("2\n", "FAILED ", 1)] {
            let files =
                [(input, ONE_CELL), (answer, text), ("._1.in", "\0"), ("README.md", ""), ("data/testdata.yaml", "")];
            let ran = Scratch::with(&files).puzzler(&["test", "lamp", "."]);
            assert!(ran.status == status && ran.stdout.starts_with(&format!("{line} {name}\n")), "{input}: {ran:?}");
            assert!(ran.stdout.contains("\n1 case: "), "{ran:?}");
        }
    }
}

#[test]
fn test_counts_as_people_do_and_passes_over_nothing_in_silence() {
    let inputs = ["10.in", "2.in", "1.in", "03", "group/1.in", ".old/1.in", ".5.in", "extra.txt", "invalid_input/1.in"];
    let answers = ["10.out", "2.out", "1.out", "2.brihgtest.out"].map(|name| (name, "1\n"));
    let files = [&inputs.map(|name| (name, ONE_CELL))[..], &answers, &[("group/1.out", "2\n")]].concat();
    let ran = Scratch::with(&files).puzzler(&["test", "lamp", "."]);
    assert_eq!(ran.status, 1);
    assert_snapshot!(ran.stdout, @r"
    skipped 2.brihgtest.out: no input goes with it
    skipped .5.in: it is hidden
    skipped .old/: it is hidden
    skipped extra.txt: no answer goes with it
    skipped invalid_input/: its cases are meant to be refused
    ok      1
    ok      2
    FAILED  03
      no answer file goes with ./03
    ok      10
    FAILED  group/1
            ./group/1.out   the spec
         1  2↵            ≠ 1↵
    5 cases: 3 passed, 2 failed; 5 skipped
    ");
}

#[test]
fn test_fails_when_two_answer_files_disagree() {
    let scratch = Scratch::with(&[("1.in", ONE_CELL), ("1.ans", "1\n"), ("1.out", "2\n")]);
    for command in [&[][..], &["--", "echo", "1"], &["--", "echo", "2"]] {
        let ran = scratch.puzzler(&[&["test", "lamp", "."], command].concat());
        assert!(ran.status == 1 && ran.stdout.contains("the answer files disagree"), "{ran:?}");
    }
    let both_right = Scratch::with(&[("1.in", OPEN_SQUARE), ("1.ans", "*.\n.*\n"), ("1.out", ".*\n*.\n")]);
    assert_eq!(both_right.puzzler(&["test", "light-up", "."]).status, 0);
}

#[cfg(unix)]
#[test]
fn test_shows_standard_error_and_guesses_at_a_named_file() {
    let scratch = Scratch::with(&[("1.in", ONE_CELL), ("1.out", "1\n")]);
    let test = |script| scratch.puzzler(&["test", "lamp", ".", "--", "sh", "-c", script]).stdout;
    let noisy = test("echo 2; echo debugging >&2");
    assert!(noisy.contains("its standard error:\ndebugging\n") && !noisy.contains("hint"), "{noisy}");
    assert!(["true", "cat lamp.in"].iter().all(|script| test(script).contains("read standard input")));
    assert!(scratch.puzzler(&["stress", "lamp", "--", "true"]).stdout.contains("read standard input"));
}

#[test]
fn test_fails_when_it_finds_no_case() {
    let scratch = Scratch::with(&[("a.out", "1\n")]);
    let ran = scratch.puzzler(&["test", "lamp", "."]);
    assert_eq!((ran.status, ran.stdout.as_str()), (1, "skipped a.out: no input goes with it\nfound no case in .\n"));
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
