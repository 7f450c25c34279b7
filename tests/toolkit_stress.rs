//! `puzzler stress`, against solutions with the mistakes that people make.

mod scratch;
mod solution;
mod support;

use scratch::Scratch;
use solution::SOLUTION;
use support::Ran;

fn stress(scratch: &Scratch, spec: &str, options: &[&str], command: &[&str]) -> Ran {
    scratch.puzzler(&[&["stress", spec], options, &["--"], command].concat())
}

/// Asserts that default options catch a mistake, and save a valid input of at most this many cells.
fn catches(spec: &str, mistake: &str, most_cells: usize) -> String {
    let scratch = Scratch::with(&[]);
    let ran = stress(&scratch, spec, &[], &[SOLUTION.to_str().unwrap(), spec, mistake]);
    assert_eq!(ran.status, 1, "{ran:?}");
    let saved = scratch.read("counter-example.txt");
    let cells = saved.lines().skip(1).flat_map(str::chars).filter(|symbol| *symbol != ' ').count();
    assert!(cells <= most_cells && ran.stdout.contains(&saved), "{}", ran.stdout);
    assert_eq!(scratch.puzzler(&["check", "--strict", spec, "counter-example.txt"]).stderr, "");
    ran.stdout
}

#[test]
fn a_visited_mark_without_the_heading() {
    catches("mirror-install", "forgets-heading", 16);
    catches("laser-phones", "forgets-heading", 12);
}

#[test]
fn cameras_turned_greedily() {
    catches("surveillance", "greedy", 6);
}

#[test]
fn cameras_that_block_sight() {
    catches("surveillance", "cameras-block", 6);
}

#[test]
fn swapped_rows_and_columns() {
    catches("laser-phones", "swaps-sizes", 6);
}

#[test]
fn one_slant_reflected_wrongly() {
    catches("air-conditioner", "wrong-slant", 4);
}

#[test]
fn wind_that_loops_for_ever() {
    assert!(catches("air-conditioner", "loops", 4).contains("still running after 2 s"));
}

/// `PUZZLER_TEST_SCALE=5` tries ten seeds.
#[test]
fn mistakes_at_the_edges_that_a_spec_names() {
    for seed in support::seeds(2).map(|seed| (seed + 1).to_string()) {
        for (spec, mistake) in [("wall-breaker", "nine-walls"), ("voyager", "gives-up-early")] {
            let ran =
                stress(&Scratch::with(&[]), spec, &["--seed", &seed], &[SOLUTION.to_str().unwrap(), spec, mistake]);
            assert!(ran.status == 1 && ran.stdout.contains("wrong answer"), "{spec}, seed {seed}: {ran:?}");
        }
    }
}

/// Stresses a spec with another as the program, and gives the counter-example.
fn against(spec: &str, other: &str, options: &[&str]) -> Option<String> {
    let scratch = Scratch::with(&[("spec.puz", spec), ("other.puz", other)]);
    let ran = stress(
        &scratch,
        "spec.puz",
        &[&["--runs", "40"], options].concat(),
        &[env!("CARGO_BIN_EXE_puzzler"), "run", "other.puz"],
    );
    assert!(ran.status <= 1, "{ran:?}");
    (ran.status == 1).then(|| scratch.read("counter-example.txt"))
}

#[test]
fn mistakes_about_moving_things() {
    for (name, right, wrong) in [
        ("marbles", "no(red) and any(blue)", "no(red)"),
        ("twenty-forty-eight", "finish after 5", "finish after 1"),
        ("peg-solitaire", "empty empty peg", "empty empty peg heading left, right"),
        ("iceberg", "melt = count(adjacent: empty)", "melt = min(1, count(adjacent: empty))"),
        ("sliding-tiles", "empty tile\n", "empty tile heading left, up\n"),
    ] {
        let (_, spec) = puzzler::Spec::catalogue().find(|&(own, _)| own == name).unwrap();
        assert_eq!(against(spec, spec, &["--seed", "1"]), None, "{name}");
        assert!(against(spec, &spec.replace(right, wrong), &["--seed", "1"]).is_some(), "{name}");
    }
}

#[test]
fn fields_and_lists_are_shrunk_too() {
    let spec =
        |input: &str, answer: &str| format!("input {{ {input} }}\ncells {{ '.' floor: pass }}\ngoal g: {answer}");
    let shrunk = |input, answer| against(&spec(input, "false"), &spec(input, answer), &[]).unwrap();
    assert_eq!(shrunk("grid of chars; layer x of words", "any(x >= 2)"), ".\n\n2\n");
    assert_eq!(shrunk("read n; read x at top, left; grid n by n of chars", "any(col == 0: x >= 2)"), "1\n-\n2\n.\n");
    assert_eq!(shrunk("grid of chars; read list xs", "xs[-1] >= 2"), ".\n\n2\n");
    assert_eq!(shrunk("grid of chars; read k; points k as x, row, col", "any(x >= 2)"), ".\n\n1\n2 1 1\n");
}

#[test]
fn a_program_may_take_another_route_and_need_not_say_infinite() {
    let (_, maze) = puzzler::Spec::catalogue().find(|(name, _)| *name == "labyrinth").unwrap();
    let other = maze
        .replace("moves { all }", "moves { all cost (if row == 1 then 999 else 1000) }")
        .replace("{answer}", "{length}");
    assert_eq!(against(maze, &other, &["--size", "4"]), None);
    let unsaid = maze.replace(r#" else "NO""#, "");
    let walls = ["--size", "4", "--mix", "floor=1,wall=1"];
    assert_eq!(against(&unsaid, maze, &walls), None);
    assert!(against(maze, &unsaid, &walls).is_some());
}

#[test]
fn right_solutions_pass() {
    let scratch = Scratch::with(&[]);
    for spec in ["mirror-install", "laser-phones", "surveillance", "air-conditioner", "wall-breaker", "voyager"] {
        let ran = stress(&scratch, spec, &["--runs", "200", "--time-limit", "60"], &[SOLUTION.to_str().unwrap(), spec]);
        assert_eq!((ran.status, ran.stdout.as_str()), (0, "passed 200 runs\n"));
    }
    assert!(scratch.names().is_empty());
}

#[test]
fn another_right_board_passes_and_a_wrong_one_is_explained() {
    let (_, model) = puzzler::Spec::catalogue().find(|(name, _)| *name == "beaming-with-joy").unwrap();
    let (other_order, careless) =
        (model.replace("flat | tall", "tall | flat"), model.replace("all(floor: lit) and", ""));
    let scratch = Scratch::with(&[("other.puz", &other_order), ("careless.puz", &careless)]);
    let play = |spec| {
        stress(&scratch, "beaming-with-joy", &["--runs", "40"], &[env!("CARGO_BIN_EXE_puzzler"), "run", spec]).stdout
    };
    assert_eq!(play("other.puz"), "passed 40 runs\n");
    assert!(play("careless.puz").contains("the board breaks `all(floor: lit)` at ("));
    assert!(scratch.read("counter-example.txt").starts_with("1\n"), "the other cases are removed");
}

#[test]
fn a_command_that_cannot_start_is_no_counter_example() {
    let scratch = Scratch::with(&[("notes.txt", "not a program")]);
    for command in ["./missing", "./notes.txt", "echo 1; echo 2"] {
        let ran = stress(&scratch, "lamp", &[], &[command]);
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("cannot start"), "{ran:?}");
    }
    assert_eq!(scratch.names(), ["notes.txt"]);
}

#[test]
fn saving_spares_other_files() {
    let scratch = Scratch::with(&[("counter-example.txt", "keep"), ("script", "keep")]);
    let crashing = [SOLUTION.to_str().unwrap(), "script"];
    assert!(stress(&scratch, "lamp", &[], &crashing).stdout.contains("there is no solution to script"));
    assert_eq!(stress(&scratch, "lamp", &["--save", "script"], &crashing).status, 2);
    assert_eq!(stress(&scratch, "lamp", &["--save", "named.txt"], &crashing).status, 1);
    let texts = ["counter-example.txt", "script", "counter-example-2.txt", "named.txt"].map(|name| scratch.read(name));
    assert_eq!(texts, ["keep", "keep", "1 1\n.\n", "1 1\n.\n"]);
}

#[cfg(unix)]
mod processes {
    use std::io::Read;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;

    #[test]
    fn endless_output_is_cut_off() {
        let ran = stress(&Scratch::with(&[]), "lamp", &["--time-limit", "60"], &["yes", "\u{1b}[2J"]);
        assert!(ran.stdout.contains("printed more than 16 MB") && ran.stdout.len() < 2000, "{ran:?}");
        assert!(!ran.stdout.contains('\u{1b}'));
    }

    #[test]
    fn a_program_gets_the_stack_that_a_judge_gives() {
        let hard = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum.unwrap_or(u64::MAX);
        let scratch = Scratch::with(&[("a.in", "1 1\n.\n"), ("a.out", "1\n")]);
        let script = format!("s=$(ulimit -s); [ $s = unlimited ] || [ $s -ge {} ] && echo 1", hard.min(1 << 30) >> 10);
        let ran = scratch.puzzler(&["test", "lamp", ".", "--", "sh", "-c", &script]);
        assert_eq!(ran.status, 0, "{ran:?}");
    }

    /// The program signals its parent on the third run.
    #[test]
    fn nohup_protects_a_search_and_a_stopped_one_counts_its_runs() {
        let script = |signal| {
            format!("echo >>runs; [ $(wc -l <runs) != 3 ] || {{ kill -{signal} $PPID; sleep 0.3; }}; \"$0\" run lamp")
        };
        for (signal, status, report) in
            [("HUP", 0, "passed 5 runs\n"), ("TERM", 3, "interrupted after 2 runs passed\n")]
        {
            let (scratch, puzzler) = (Scratch::with(&[]), env!("CARGO_BIN_EXE_puzzler"));
            let mut command = std::process::Command::new("nohup");
            command.args([puzzler, "stress", "lamp", "--runs", "5", "--", "sh", "-c", &script(signal), puzzler]);
            let ran = support::run(command.current_dir(&scratch.0), "");
            assert_eq!((ran.status, ran.stdout.as_str()), (status, report));
        }
    }

    #[test]
    fn tokens_forgive_spacing() {
        let command = ["sh", "-c", "\"$0\" run voyager | tr 'A-Z\\n' 'a-z '", env!("CARGO_BIN_EXE_puzzler")];
        let status = |options| stress(&Scratch::with(&[]), "voyager", options, &command).status;
        assert_eq!([status(&["--runs", "9"]), status(&["--runs", "9", "--tokens"])], [1, 0]);
    }

    /// The program leaves a child that holds a named pipe open. Reading that ends only when the child has.
    #[test]
    fn no_child_outlives_an_exit_a_time_out_or_a_signal() {
        for (ending, signal, status) in [("exit", None, 1), ("wait", None, 1), ("wait", Some(Signal::TERM), 3)] {
            let scratch = Scratch::with(&[]);
            let pipe = scratch.0.path().join("pipe");
            assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
            let script = format!("exec 3>pipe; (sleep 20; echo survived >&3) & {ending}");
            let mut command = support::command();
            command.args(["stress", "lamp", "--size", "1", "--time-limit", "1", "--", "sh", "-c", &script]);
            let mut puzzler =
                command.current_dir(&scratch.0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            let (mut reader, mut heard) = (std::fs::File::open(&pipe).unwrap(), String::new());
            if let Some(signal) = signal {
                kill_process(Pid::from_child(&puzzler), signal).unwrap();
            }
            assert_eq!(puzzler.wait().unwrap().code(), Some(status));
            reader.read_to_string(&mut heard).unwrap();
            assert_eq!(heard, "");
        }
    }
}
