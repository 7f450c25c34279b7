//! `puzzler test`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::{budget_for_programs, counted, drawn, excerpt, read_text, read_whole};
use crate::board::Input;
use crate::cli::Exit;
use crate::cli::files::SpecArgs;
use crate::cli::resources::seconds;
use crate::error::{Diagnostic, Error, Result, Stop};
use crate::report::visible;
use crate::toolkit::{Program, Text, Toolkit, same_lines, side_by_side};
use crate::watch::{Budget, Watch};

const PROGRAM_TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// A folder of CASE.in files, each beside its CASE.out, CASE.ans or CASE.GOAL.out
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// Test only this goal; a program then prints only its answer
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
    /// How long one case may take [default: 10 for a program, and no limit for the spec]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Run at most this many cases at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Test this program instead of the spec. It reads standard input; no shell is used
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// An input and one of its answer files.
struct Trial<'a> {
    name: String,
    input: PathBuf,
    /// The file, if there is one, and the goals that it answers.
    answer: Option<(PathBuf, Toolkit<'a>)>,
}

/// Why a trial failed, and the exit status that this calls for.
type Complaint = (Exit, String);

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Exit> {
    let spec = args.spec.load(&[])?;
    let budget = Budget { threads: args.threads.map(usize::from), ..budget_for_programs()? };
    let watch = Watch::new(budget.clone());
    let toolkit = Toolkit::new(&spec, args.goal.as_deref(), &watch)?;
    let trials = find_trials(&args.folder, toolkit)?;
    if trials.is_empty() {
        let goal = args.goal.as_ref().map(|goal| format!(" with an answer to `{goal}`")).unwrap_or_default();
        writeln!(out, "{}", visible(&format!("found no CASE.in{goal} in {}", args.folder.display())))?;
        return Ok(Exit::Failure);
    }
    let (mut exit, mut failed) = (Exit::Success, 0);
    let attempt = |trial: &Trial| attempt(args, toolkit, trial, &budget);
    each_in_parallel(&trials, watch.threads(), attempt, |trial, outcome| {
        match outcome? {
            None => writeln!(out, "ok      {}", visible(&trial.name))?,
            Some((status, reason)) => {
                (exit, failed) = (exit.max(status), failed + 1);
                writeln!(out, "FAILED  {}\n{}", visible(&trial.name), reason.trim_end())?;
            }
        }
        Ok(())
    })?;
    writeln!(out, "{}: {} passed, {failed} failed", counted(trials.len(), "case"), trials.len() - failed)?;
    Ok(exit)
}

fn find_trials<'a>(folder: &Path, toolkit: Toolkit<'a>) -> Result<Vec<Trial<'a>>> {
    let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut inputs: Vec<PathBuf> =
        listed.map_err(|error| Diagnostic::error(format!("cannot list the folder {}: {error}", folder.display())))?;
    inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    inputs.sort();

    let every_goal = &toolkit.spec.puzzle.goals[..];
    let mut trials = Vec::new();
    for input in inputs {
        let case = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let single = every_goal.chunks(1).map(|goals| (format!("{}.", goals[0].name), goals));
        let mut has_answer = false;
        for (infix, goals) in [(String::new(), every_goal)].into_iter().chain(single) {
            let mut files = ["out", "ans"].into_iter().map(|ending| input.with_extension(format!("{infix}{ending}")));
            let file = files.find(|file| file.exists());
            has_answer |= file.is_some();
            let is_wanted = goals.iter().any(|goal| toolkit.goals.iter().any(|wanted| wanted.name == goal.name));
            if let Some(file) = file.filter(|_| is_wanted) {
                let name = if infix.is_empty() { case.clone() } else { format!("{case}.{}", goals[0].name) };
                trials.push(Trial { name, input: input.clone(), answer: Some((file, Toolkit { goals, ..toolkit })) });
            }
        }
        if !has_answer {
            trials.push(Trial { name: case, input, answer: None });
        }
    }
    Ok(trials)
}

/// Does the work on several threads, and hands over the results in order.
fn each_in_parallel<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Result<()>,
) -> Result<()> {
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.min(items.len())) {
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < items.len());
            scope.spawn(|| claimed.map(|at| (at, work(&items[at]))).try_for_each(move |done| sender.send(done).ok()));
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (at, result) in results {
            early.insert(at, result);
            while let Some(result) = early.remove(&due) {
                take(&items[due], result)?;
                due += 1;
            }
        }
        Ok(())
    })
}

/// Fails only if no other trial could do better. What is wrong with this one alone is a complaint.
fn attempt(args: &Args, asked: Toolkit, trial: &Trial, budget: &Budget) -> Result<Option<Complaint>> {
    let Some((file, answered)) = &trial.answer else {
        return Ok(Some((Exit::Failure, "  there is no .out or .ans file beside it".to_owned())));
    };
    let own_limit = args.time_limit.filter(|_| args.command.is_empty());
    let watch =
        &Watch::new(Budget { deadline: own_limit.and_then(|it| Instant::now().checked_add(it)), ..budget.clone() });
    let ((input_name, input), (name, text)) = match (read_whole(&trial.input), read_text(file)) {
        (Ok(input), Ok(expected)) => (input, expected),
        (Err(error), _) | (_, Err(error)) => return complain(error),
    };
    let input = (input_name.as_str(), &input[..]);
    let expected = (Toolkit { watch, ..*answered }, Text { name: &name, text: &text });

    if args.command.is_empty() {
        let toolkit = if asked.goals.len() == 1 { Toolkit { watch, ..asked } } else { expected.0 };
        let output = toolkit.output(Input::new(input.0, input.1));
        let compared =
            output.and_then(|text| compare(input, expected, (toolkit, Text { name: "the spec", text: &text })));
        return compared.or_else(complain);
    }
    let program = Program { words: &args.command, time_limit: args.time_limit.unwrap_or(PROGRAM_TIME_LIMIT) };
    let run = program.run(input.1, text.len(), watch)?;
    match run.failure {
        Some(failure) if run.errors.is_empty() => Ok(Some((Exit::Failure, format!("  {failure}")))),
        Some(failure) => Ok(Some((Exit::Failure, excerpt(&format!("  {failure}; its standard error"), &run.errors)))),
        None => compare(input, expected, (asked, Text { name: "your output", text: &run.output })).or_else(complain),
    }
}

fn complain(error: Error) -> Result<Option<Complaint>> {
    match &error {
        Error::Invalid(all) => Ok(Some((Exit::Invalid, all.iter().map(drawn).collect()))),
        Error::Stopped(Stop::Time | Stop::Memory) => Ok(Some((Exit::Stopped, format!("  {error}")))),
        _ => Err(error),
    }
}

/// Two texts that differ still agree if the checker accepts both, each for the goals that it answers.
fn compare(input: (&str, &[u8]), expected: (Toolkit, Text), output: (Toolkit, Text)) -> Result<Option<Complaint>> {
    let is_like_for_like = std::ptr::eq(expected.0.goals, output.0.goals);
    if is_like_for_like && same_lines(expected.1.text, output.1.text) {
        return Ok(None);
    }
    let diff = || side_by_side([expected.1.name, output.1.name], [expected.1.text, output.1.text]);
    if is_like_for_like && !output.0.prints_board() {
        return Ok(Some((Exit::Failure, diff())));
    }
    for (toolkit, text) in [output, expected] {
        if let Some(mistake) = toolkit.judge(Input::new(input.0, input.1), text)? {
            let diff = if is_like_for_like { diff() } else { String::new() };
            return Ok(Some((Exit::Failure, diff + &drawn(&mistake.diagnostic))));
        }
    }
    Ok(None)
}
