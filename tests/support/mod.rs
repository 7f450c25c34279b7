//! What the test files share: running the binary, and holding a method to the reference evaluator.

// Each test file uses only some of this.
#![allow(dead_code)]

pub mod actions;
pub mod automata;
pub mod chosen;
pub mod damaged;
pub mod edited;
pub mod expressions;
pub mod random;
pub mod travels;

use std::io::Write;
use std::process::{Command, Stdio};

use puzzler::{Error, Options, Spec};

/// What a run of the binary left behind.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The binary, ready for arguments. It runs in the root of the repository.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puzzler"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut pipe, bytes) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = std::thread::scope(|scope| {
        // The command may well exit without reading it all.
        scope.spawn(move || pipe.write_all(bytes));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

pub fn puzzler(args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    run(command().args(args), stdin)
}

pub fn parse(spec: &str) -> Spec {
    Spec::parse("test.puz", spec).unwrap_or_else(|error| panic!("{error}\n{spec}"))
}

/// The output for a spec and a grid, by the default methods.
pub fn solve(spec: &str, grid: &str) -> String {
    parse(spec).solve(grid).unwrap_or_else(|error| panic!("{error}\n{spec}\n{grid}"))
}

/// The output with one method tried first, and the methods that did the work. When `unique` is set,
/// each goal's verdict is added to its text.
pub fn solve_by(
    spec: &Spec,
    grid: &str,
    method: Option<&str>,
    unique: bool,
) -> Result<(String, Vec<&'static str>), Error> {
    let mut options = Options::default();
    (options.method, options.unique) = (method.map(str::to_owned), unique);
    let (mut output, mut methods) = (String::new(), Vec::new());
    spec.run(grid, &options, |answer| {
        output += answer.text();
        output.extend(answer.is_unique().map(|is_unique| format!("unique: {is_unique}\n")));
        methods.extend(answer.methods());
        Ok(())
    })?;
    Ok((output, methods))
}

/// Asserts that forcing `method` gives what enumeration gives, and says whether it did any of the work.
/// Which pieces win a tie is open, so the spec must not print anything that depends on that.
#[track_caller]
pub fn agrees(method: &str, spec: &str, grid: &str) -> bool {
    let parsed = parse(spec);
    let solve = |method| {
        solve_by(&parsed, grid, Some(method), false).unwrap_or_else(|error| panic!("{method}: {error}\n{spec}\n{grid}"))
    };
    let ((expected, _), (output, methods)) = (solve("reference"), solve(method));
    assert_eq!(output, expected, "`{method}` (left) disagrees with enumeration on\n{spec}\n{grid}");
    methods.contains(&method)
}

/// A grid from rows separated by spaces.
pub fn rows(rows: &str) -> String {
    rows.replace(' ', "\n") + "\n"
}

/// How many seeds a property test tries: its usual number, times `PUZZLER_TEST_SCALE` if that is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = number("PUZZLER_TEST_SEED", 0);
    first..first + usual * number("PUZZLER_TEST_SCALE", 1)
}
