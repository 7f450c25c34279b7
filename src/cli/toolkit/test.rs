//! `puzzler test`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::folder::FolderContents;
use super::process::CommandLine;
use super::{LikenessArgs, advice_on_silence, drawn, excerpt};
use crate::answers::Input;
use crate::answers::toolkit::{Program, Text, Toolkit, side_by_side};
use crate::answers::wording::{counted, visible};
use crate::base::error::{Error, Result, Stop};
use crate::base::watch::{Budget, Watch};
use crate::cli::ExitStatus;
use crate::cli::files::{SpecArgs, read_text, read_whole};
use crate::cli::resources::{budget_for_programs, seconds};

const PROGRAM_TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct TestArgs {
    #[command(flatten)]
    spec: SpecArgs,
    /// A folder of inputs and answers, such as CASE.in beside CASE.out, at any depth
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// Test only this goal; a program then prints only its answer
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
    #[command(flatten)]
    likeness: LikenessArgs,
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

/// An input, and its answer files for some goals.
struct Trial<'a> {
    name: String,
    input: PathBuf,
    /// They have to agree.
    answers: Vec<PathBuf>,
    /// It has the goals that they answer.
    toolkit: Toolkit<'a>,
}

/// An output or an answer file, and the toolkit with the goals that it answers.
#[derive(Clone, Copy)]
struct Printout<'a> {
    toolkit: Toolkit<'a>,
    file: Text<'a>,
}

/// Why a trial failed, and the exit status that this calls for.
type TrialFailure = (ExitStatus, String);

pub fn run(args: &TestArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    let spec = args.spec.load(&[])?;
    let budget = Budget { threads: args.threads.map(usize::from), ..budget_for_programs()? };
    let watch = Watch::new(budget.clone());
    let toolkit = Toolkit { likeness: args.likeness.get(), ..Toolkit::new(&spec, args.goal.as_deref(), &watch)? };
    let mut contents = FolderContents::of(&args.folder, &spec.goals().collect::<Vec<_>>())?;
    let trials = trials(&mut contents, toolkit);
    for (name, reason) in &contents.skipped {
        writeln!(out, "skipped {}: {reason}", visible(name))?;
    }
    if trials.is_empty() {
        let goal = args.goal.as_ref().map(|goal| format!(" with an answer to `{goal}`")).unwrap_or_default();
        writeln!(out, "{}", visible(&format!("found no case{goal} in {}", args.folder.display())))?;
        return Ok(ExitStatus::Failure);
    }
    let (mut exit, mut failed) = (ExitStatus::Success, 0);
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
    let skipped =
        if contents.skipped.is_empty() { String::new() } else { format!("; {} skipped", contents.skipped.len()) };
    writeln!(out, "{}: {} passed, {failed} failed{skipped}", counted(trials.len(), "case"), trials.len() - failed)?;
    Ok(exit)
}

/// A case that has answers, but none to the goal that is asked for, is added to the skipped.
fn trials<'a>(contents: &mut FolderContents, toolkit: Toolkit<'a>) -> Vec<Trial<'a>> {
    let (every_goal, mut trials) = (toolkit.every_goal(), Vec::new());
    for case in &contents.cases {
        let before = trials.len();
        for goal in std::iter::once(None).chain((0..every_goal.len()).map(Some)) {
            let answers = case.answers.iter().filter(|(of, _)| *of == goal).map(|(_, file)| file.clone());
            let answers: Vec<PathBuf> = answers.collect();
            let (name, goals) = match goal {
                Some(at) => (format!("{}.{}", case.name, every_goal[at].name), &every_goal[at..=at]),
                None => (case.name.clone(), every_goal),
            };
            let is_wanted = goals.iter().any(|goal| toolkit.goals.iter().any(|wanted| wanted.name == goal.name));
            // An input with no answer at all is a trial too, which fails.
            if is_wanted && !answers.is_empty() || goal.is_none() && case.answers.is_empty() {
                trials.push(Trial { name, input: case.input.clone(), answers, toolkit: Toolkit { goals, ..toolkit } });
            }
        }
        if trials.len() == before {
            contents.skipped.push((case.name.clone(), "its answers are to other goals"));
        }
    }
    trials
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
            let (next, work) = (&next, &work);
            scope.spawn(move || {
                loop {
                    let at = next.fetch_add(1, Relaxed);
                    // Sending fails once no more results are wanted.
                    if at >= items.len() || sender.send((at, work(&items[at]))).is_err() {
                        break;
                    }
                }
            });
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
fn attempt(args: &TestArgs, asked: Toolkit, trial: &Trial, budget: &Budget) -> Result<Option<TrialFailure>> {
    if trial.answers.is_empty() {
        let reason = format!("  no answer file goes with {}", visible(&trial.input.to_string_lossy()));
        return Ok(Some((ExitStatus::Failure, reason)));
    }
    // A program has a limit of its own, and then the spec has none.
    let spec_limit = args.time_limit.filter(|_| args.command.is_empty());
    let deadline = spec_limit.and_then(|limit| Instant::now().checked_add(limit));
    let watch = &Watch::new(Budget { deadline, ..budget.clone() });
    let answers = trial.answers.iter().map(|file| read_text(file)).collect::<Result<Vec<_>>>();
    let ((input_name, input_bytes), answers) = match (read_whole(&trial.input), answers) {
        (Ok(input), Ok(answers)) => (input, answers),
        (Err(error), _) | (_, Err(error)) => return complain(error),
    };
    let input = || Input::new(&input_name, &input_bytes[..]);
    let toolkit = Toolkit { watch, ..trial.toolkit };
    let answers: Vec<_> = answers.iter().map(|(name, text)| Printout { toolkit, file: Text { name, text } }).collect();
    let expected = answers[0];
    for &other in &answers[1..] {
        match compare(&input, expected, other) {
            Ok(None) => {}
            Ok(Some((exit, how))) => return Ok(Some((exit, format!("  the answer files disagree\n{how}")))),
            Err(error) => return complain(error),
        }
    }

    if args.command.is_empty() {
        let toolkit = if asked.goals.len() == 1 { Toolkit { watch, ..asked } } else { toolkit };
        let compared = toolkit.output(input()).and_then(|text| {
            compare(&input, expected, Printout { toolkit, file: Text { name: "the spec", text: &text } })
        });
        return compared.or_else(complain);
    }
    let time_limit = args.time_limit.unwrap_or(PROGRAM_TIME_LIMIT);
    let program = Program { executable: &CommandLine(&args.command), time_limit };
    let run = program.run(&input_bytes, expected.file.text.len(), watch)?;
    let output = Printout { toolkit: asked, file: Text { name: "your output", text: &run.output } };
    let complaint = match &run.failure {
        Some(failure) => Some((ExitStatus::Failure, format!("  {failure}\n"))),
        None => compare(&input, expected, output).or_else(complain)?,
    };
    Ok(complaint.map(|(exit, reason)| {
        let errors = if run.errors.is_empty() { String::new() } else { excerpt("  its standard error", &run.errors) };
        let advice = advice_on_silence(&run).map(|advice| format!("  {advice}")).unwrap_or_default();
        (exit, format!("{}\n{errors}{advice}", reason.trim_end()))
    }))
}

fn complain(error: Error) -> Result<Option<TrialFailure>> {
    match &error {
        Error::Invalid(all) => Ok(Some((ExitStatus::Invalid, all.iter().map(drawn).collect()))),
        Error::Stopped(Stop::Time | Stop::Memory) => Ok(Some((ExitStatus::Stopped, format!("  {error}")))),
        _ => Err(error),
    }
}

/// Two texts that differ still agree if the checker accepts both, each for the goals that it answers.
fn compare<'a>(input: &dyn Fn() -> Input<'a>, expected: Printout, output: Printout) -> Result<Option<TrialFailure>> {
    let answer_same_goals = std::ptr::eq(expected.toolkit.goals, output.toolkit.goals);
    if answer_same_goals && output.toolkit.likeness.are_alike(expected.file.text, output.file.text) {
        return Ok(None);
    }
    let diff = || side_by_side([expected.file.name, output.file.name], [expected.file.text, output.file.text]);
    if answer_same_goals && !output.toolkit.has_open_output() {
        return Ok(Some((ExitStatus::Failure, diff())));
    }
    for Printout { toolkit, file } in [output, expected] {
        if let [Some(mistake)] = toolkit.judge(input(), [file])? {
            let diff = if answer_same_goals { diff() } else { String::new() };
            return Ok(Some((ExitStatus::Failure, diff + &drawn(&mistake.diagnostic))));
        }
    }
    Ok(None)
}
