//! `puzzler run`: many files, uniqueness, stopping, JSON, and the files and streams that it writes.

mod support;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use support::Ran;
use tempfile::TempDir;

/// The number of lamps, for each case.
const LAMPS: &str = "input { read t; cases t { read n; grid 1 by n of chars } }
    cells { '.' floor: pass; 'L' lamp: emit all } ; expect count(floor) > 0; goal lamps: count(lamp)";
/// Every set of cells: far more of them than could ever be listed.
const SUBSETS: &str = "input { read n; grid 1 by n filled '.' } ; cells { '.' floor: pass }
    piece stone = block shown 'o'; place any stone on floor
    goal width: count solutions where cols == 0; goal all: find all";

/// A folder to run in, with `spec.puz` in it.
struct Desk(TempDir);

impl Desk {
    fn new(spec: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("spec.puz", spec);
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The arguments are split at spaces.
    fn command(&self, args: &str) -> Command {
        let mut command = support::command();
        command.current_dir(self.0.path()).args(["run", "spec.puz"]).args(args.split_whitespace());
        command
    }

    fn run(&self, args: &str, stdin: &str) -> Ran {
        support::run(&mut self.command(args), stdin)
    }

    fn spawn(&self, args: &str) -> Child {
        self.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

fn bundled(name: &str) -> Desk {
    Desk::new(&support::puzzler(&["list", name], "").stdout)
}

fn objects(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn first_line(child: &mut Child) -> String {
    BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

#[test]
fn a_long_board_is_printed_whole_or_not_at_all() {
    let desk = Desk::new(
        r#"input { read n; grid n by n filled '.' }; cells { '.' floor: pass }
        goal whole: find prints "{n} {board: row * col}\n{board: row - col} \n"
        goal later: find prints "{board: row}{1 / (n - 300)}"
        goal last: find prints "{board: 1000000 / (n * n - row * col)}""#,
    );
    let board = |number: fn(i32, i32) -> i32| {
        let line = |row| Vec::from_iter((1..=300).map(|col| number(row, col).to_string())).join(" ");
        Vec::from_iter((1..=300).map(line)).join("\n")
    };
    let expected = format!("300 {}\n{}\n", board(|row, col| row * col), board(|row, col| row - col));
    assert!(desk.run("--goal whole", "300").stdout == expected);
    assert_eq!(
        objects(&desk.run("--goal whole --json", "300"))[0]["text"].as_str().map(str::len),
        Some(expected.len())
    );
    for goal in ["--goal later", "--goal last"] {
        let ran = desk.run(goal, "300");
        assert_eq!((ran.status, &*ran.stdout), (2, ""), "{goal}");
    }
}

#[test]
fn many_files_print_in_order() {
    let desk = Desk::new(LAMPS);
    let lamps = |file: usize| if file.is_multiple_of(50) { 200_000 } else { file };
    (0..200).for_each(|file| {
        desk.write(&file.to_string(), &format!("1\n{}\n.{}\n", lamps(file) + 1, "L".repeat(lamps(file))))
    });
    let names: String = (0..200).map(|file| format!(" {file}")).collect();
    let ran = desk.run(&format!("--threads 4 {names}"), "");
    assert_eq!(ran.stdout, (0..200).map(|file| format!("{}\n", lamps(file))).collect::<String>());
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
}

#[test]
fn a_bad_file_or_case_is_named_and_the_others_run() {
    let desk = Desk::new(LAMPS);
    desk.write("refused.txt", "3\n2\n.L\n1\nL\n3\n.LL\n");
    desk.write("garbled.txt", "2\n4\n.LLL\n1\n?\n");
    let ran = desk.run("refused.txt missing.txt garbled.txt -", "1\n1\n.\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, "1\n2\n3\n0\n"));
    let places = ["case 2", "refused.txt:5", "missing.txt", "garbled.txt:5"].map(|name| ran.stderr.find(name));
    assert!(places[0].is_some() && places.is_sorted(), "{}", ran.stderr);
}

#[test]
fn a_listing_that_fails_ends_its_line() {
    let desk = Desk::new(&format!("{SUBSETS} prints \"{{6 / (1 - count(stone))}}\\n\""));
    desk.write("grid", "1");
    let ran = desk.run("grid grid --goal all", "");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, "6\n6\n"));
}

#[test]
fn an_error_that_is_about_no_file_is_said_once() {
    for args in ["a b c --goal nope", "a b c --engine nope", "- -"] {
        let ran = Desk::new(LAMPS).run(args, "");
        assert_eq!((ran.status, ran.stderr.matches('×').count()), (2, 1), "{}", ran.stderr);
    }
}

#[test]
fn an_answer_comes_out_while_the_next_is_awaited() {
    let desk = Desk::new(LAMPS);
    let mut child = desk.spawn("");
    child.stdin.as_ref().unwrap().write_all(b"2\n2\n.L\n").unwrap();
    assert_eq!(first_line(&mut child), "1");
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_listing_streams_and_a_closed_pipe_ends_it_quietly() {
    let desk = Desk::new(SUBSETS);
    let mut child = desk.spawn("--set n=60 --goal all");
    assert_eq!(first_line(&mut child), ".".repeat(60));
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let desk = Desk::new(SUBSETS);
    for args in ["--set n=1", "--set n=60 --goal all"] {
        let ended = desk.command(args).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(ended.status.code(), Some(2));
        assert_eq!(String::from_utf8_lossy(&ended.stderr).matches("cannot write the output").count(), 1);
    }
}

#[test]
fn unique_says_so_on_standard_error() {
    let ran = bundled("light-up").run("--unique", "...\n.4.\n...\n");
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (0, ".*.\n*4*\n.*.\n", "solve: the solution is unique\n"));
    let ran = bundled("light-up").run("--unique", "4\n");
    assert_eq!((ran.status, &*ran.stderr), (1, "solve: not unique: there is no solution\n"));
}

#[test]
fn two_solutions_are_shown_with_their_differences() {
    let shown = |desk: Desk, args: &str, grid: &str, answer: &str| {
        let ran = desk.run(&format!("--unique --engine reference {args}"), grid);
        assert_eq!((ran.status, ran.stdout.as_str()), (1, answer));
        ran.stderr
    };
    insta::assert_snapshot!("pieces", shown(bundled("surveillance"), "--bare", "0 1 0\n", "1\n"));
    insta::assert_snapshot!("starts", shown(bundled("mirror-field"), "--bare", "/\n", "1\n"));
    insta::assert_snapshot!("headings", shown(bundled("voyager"), "", "1 1\n.\n1 1\n", "U\n1\n"));
    insta::assert_snapshot!("count", shown(bundled("queens"), "--goal peaceful", "4", "2\n"));
    insta::assert_snapshot!("listing", shown(Desk::new(SUBSETS), "--goal all --max-solutions 1", "2", "..\n"));
}

#[test]
fn a_stopped_search_keeps_what_is_unproven_off_standard_output() {
    let desk = bundled("queens");
    let ran = desk.run("--goal domination --time-limit 0.5 --engine reference", "7");
    assert_eq!((ran.status, ran.stdout.as_str()), (3, ""));
    assert!(
        ran.stderr.starts_with("domination: unproven: best so far ") && ran.stderr.contains("[Q]"),
        "{}",
        ran.stderr
    );

    let ran = desk.run("--goal domination --time-limit 0.5 --engine reference --json", "7");
    let [object] = &objects(&ran)[..] else { panic!("{ran:?}") };
    assert_eq!((ran.status, &object["status"], &object["answer"]), (3, &json!("stopped"), &Value::Null));
    assert_eq!(object["unproven"]["reason"], "time-limit");
    assert_eq!(object["unproven"]["best"], object["unproven"]["witness"]["pieces"].as_array().unwrap().len());
}

#[test]
#[cfg(unix)]
fn an_interrupt_keeps_the_proven_answers() {
    use rustix::process::{Pid, Signal, kill_process};
    let desk = bundled("queens");
    ["1", "30", "2"].into_iter().for_each(|size| desk.write(size, size));
    let mut child = desk.spawn("1 30 2 --goal peaceful --threads 1");
    assert_eq!(first_line(&mut child), "1");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stdout), (Some(3), Vec::new()));
    let said = String::from_utf8(ended.stderr).unwrap();
    assert!(said.contains("interrupted") && said.ends_with(" not started\n"), "{said}");
}

#[test]
fn a_method_that_declined_is_noted_once() {
    let ran = Desk::new(&LAMPS.replace("count(lamp)", "count(lit)")).run("--engine constraint", "2\n2\n.L\n1\n.\n");
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.lines().count()), (0, "2\n0\n", 1));
    assert!(ran.stderr.starts_with("case 1: lamps: `constraint` declined, and `"), "{}", ran.stderr);
}

#[test]
fn json_has_a_line_for_each_goal_and_each_error() {
    let ran = Desk::new(LAMPS).run("--json", "3\n2\n.L\n1\nL\n1\n?\n");
    assert_eq!((ran.status, ran.stderr.as_str()), (2, ""));
    insta::assert_snapshot!(ran.stdout);
    let ran = Desk::new("input { grid of chars }\ncells { '.' floor: pas }\ngoal a: 1").run("--json", "");
    let error = &objects(&ran)[0];
    assert_eq!([&error["status"], &error["line"], &error["column"]], [&json!("error"), &json!(2), &json!(20)]);
}

#[test]
fn json_lists_all_solutions_in_one_object() {
    let desk = Desk::new(SUBSETS);
    let [count, listing] = &objects(&desk.run("--json --stats", "2"))[..] else { panic!() };
    assert!(count["witness"].is_null() && count["answer"] == 0 && count["stats"]["seconds"].is_f64());
    let boards: Vec<&Value> = listing["solutions"].as_array().unwrap().iter().map(|one| &one["board"][0]).collect();
    assert_eq!((json!(boards), &listing["answer"]), (json!(["..", ".o", "o.", "oo"]), &json!(4)));
    let stopped = &objects(&desk.run("--json --goal all --time-limit 0.3 --engine reference", "60"))[0];
    assert!(stopped["status"] == "stopped" && stopped["solutions"][0].is_object());
}

#[test]
fn pictures_and_pages_leave_standard_output_alone() {
    let desk = Desk::new(SUBSETS);
    desk.write("out.svg", "an older picture");
    let ran = desk.run("--goal all --svg out.svg --html out.html", "4");
    assert_eq!(ran.stdout, desk.run("--goal all", "4").stdout);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, "out.svg holds the first 12 of 16 boards\n"));
    assert!(desk.read("out.svg").contains(">all: solution 12<") && desk.read("out.html").contains("all: solution 16"));
    assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 3);
}

#[test]
fn no_input_is_overwritten() {
    let (desk, grid) = (Desk::new(LAMPS), "1\n1\n.\n");
    desk.write("grid.svg", grid);
    desk.write("grid.txt", grid);
    fs::hard_link(desk.0.path().join("grid.svg"), desk.0.path().join("link.svg")).unwrap();
    let redirected =
        desk.command("--svg grid.svg").stdin(fs::File::open(desk.0.path().join("grid.svg")).unwrap()).output();
    assert_eq!(redirected.unwrap().status.code(), Some(2));
    for args in
        ["grid.svg --svg ./grid.svg", "grid.svg --svg link.svg", "--html spec.puz", "--svg grid.txt", "--svg no/a.svg"]
    {
        let ran = desk.run(args, grid);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{args}");
    }
    // Nor is a picture, by a run that has nothing to draw.
    assert_eq!(desk.run("--svg grid.svg", "bad").status, 2);
    assert_eq!([desk.read("grid.svg"), desk.read("grid.txt"), desk.read("spec.puz")], [grid, grid, LAMPS]);
}

#[test]
fn a_picture_replaces_neither_its_page_nor_a_read_only_file() {
    let (desk, grid) = (Desk::new(LAMPS), "1\n1\n.\n");
    let ran = desk.run("--svg both --html ./both", grid);
    assert!(ran.status == 2 && ran.stderr.contains("name the same file"), "{ran:?}");

    desk.write("kept.svg", "mine");
    let path = desk.0.path().join("kept.svg");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_eq!((desk.run("--svg kept.svg", grid).status, desk.read("kept.svg").as_str()), (2, "mine"));
}

#[test]
fn a_mistaken_argument_is_quoted_as_text() {
    let desk = Desk::new(LAMPS);
    let ran = support::run(desk.command("--\u{1b}]0;title\u{7}").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), "");
    assert!(ran.status == 2 && ran.stderr.contains("--␛]0;title␇") && !ran.stderr.contains('\u{7}'), "{ran:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn control_bytes_reach_a_pipe_but_not_a_terminal() {
    let desk =
        Desk::new("input { grid of chars } ; cells { '\u{7}' bell: pass } ; goal a: find prints \"\u{1b}[2J{board}\"");
    desk.write("grid", "\u{7}\n");
    assert_eq!(desk.run("grid", "").stdout, "\u{1b}[2J\u{7}\n");
    let on_terminal = |no_colour: &str| {
        let terminal = nix::pty::openpty(None, None).unwrap();
        assert!(
            desk.command("grid --show").env("NO_COLOR", no_colour).stdout(terminal.slave).status().unwrap().success()
        );
        let lines = BufReader::new(fs::File::from(terminal.master)).lines().take(3);
        lines.map(Result::unwrap).collect::<Vec<_>>()
    };
    assert_eq!(on_terminal("1"), ["␛[2J␇", "", "a: solved"]);
    assert_eq!(on_terminal(""), ["␛[2J␇", "", "\u{1b}[1ma: solved\u{1b}[0m"]);
}

#[test]
fn the_cases_after_a_bad_one_are_solved_if_its_end_is_certain() {
    let desk = Desk::new(LAMPS);
    let ran = desk.run("--html out.html", "3\n2\n.L\n2\n<L\n3\nL.L\n");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, "1\n2\n"));
    assert!(desk.read("out.html").contains("Not shown: &lt;stdin&gt;:5:1: case 2: unknown symbol"));
    // Here the second case has lost its row, so the third's header is read in its place.
    assert_eq!(desk.run("", "3\n2\n.L\n2\n3\nL.L\n").stdout, "1\n");
}

#[test]
#[cfg(unix)]
fn a_link_does_not_lend_its_ending_to_another_file() {
    let desk = Desk::new(LAMPS);
    desk.write("notes.txt", "mine");
    std::os::unix::fs::symlink("notes.txt", desk.0.path().join("pic.svg")).unwrap();
    assert_eq!(desk.run("--svg pic.svg", "1\n1\n.\n").status, 2);
    assert_eq!(desk.read("notes.txt"), "mine");
}

#[test]
fn colour_follows_the_environment() {
    let desk = Desk::new(LAMPS);
    let is_coloured = |name: &str| {
        let ran = support::run(desk.command("--show").env_remove("NO_COLOR").env(name, "1"), "1\n1\n.\n");
        ran.stdout.contains('\u{1b}')
    };
    assert_eq!([is_coloured("CLICOLOR_FORCE"), is_coloured("CLICOLOR")], [true, false]);
}

#[test]
#[cfg(target_os = "linux")]
fn help_that_cannot_be_written_is_an_error() {
    let full = fs::File::create("/dev/full").unwrap();
    assert_eq!(support::command().arg("--help").stdout(full).output().unwrap().status.code(), Some(2));
}
