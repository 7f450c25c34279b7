//! `puzzler stress`.

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::generate::RecipeArgs;
use super::process::CommandLine;
use super::{LikenessArgs, advice_on_silence, drawn, excerpt};
use crate::answers::toolkit::{Aim, CounterExample, Flaw, Program, Stress, StressVerdict, Toolkit};
use crate::answers::wording::{counted, visible};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::cli::files::SpecArgs;
use crate::cli::resources::{budget_for_programs, seconds};
use crate::cli::{ExitStatus, save};

#[derive(clap::Args)]
pub struct StressArgs {
    #[command(flatten)]
    spec: SpecArgs,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: NonZeroUsize,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where to save a counter-example [default: counter-example.txt, numbered if that exists]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// How long one run of the program may take
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,
    #[command(flatten)]
    likeness: LikenessArgs,
    /// The program and its arguments. It reads standard input; no shell is used
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    #[command(flatten)]
    recipe: RecipeArgs,
}

pub fn run(args: &StressArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    let spec = args.spec.load(&[])?;
    if let Some(target) = &args.save {
        save::check_replaceable(target, args.command.iter().map(Path::new).chain([args.spec.spec.as_path()]))?;
    }
    let watch = Watch::new(budget_for_programs()?);
    let toolkit =
        Toolkit { likeness: args.likeness.get(), refuses_infinite: true, ..args.recipe.toolkit(&spec, &watch)? };
    let stress =
        Stress { toolkit, program: Program { executable: &CommandLine(&args.command), time_limit: args.time_limit } };
    match stress.search(args.recipe.recipe(Aim::Fresh), args.seed, args.runs.get())? {
        StressVerdict::Passed(runs) => {
            let reason = if runs < args.runs.get() { "; no other input was found" } else { "" };
            writeln!(out, "passed {}{reason}", counted(runs, "run"))?;
            Ok(ExitStatus::Success)
        }
        StressVerdict::Stopped(runs, stop) => {
            writeln!(out, "{stop} after {} passed", counted(runs, "run"))?;
            Ok(ExitStatus::Stopped)
        }
        StressVerdict::Failed { run, cells, example } => {
            // The input is shown even if it cannot be saved, and saved even if it cannot be shown.
            let saved = keep(&example.input, args.save.as_deref());
            let failure = example.run.failure.as_ref().map_or("wrong answer".to_owned(), |failure| failure.to_string());
            let shrunk = match example.cells() {
                same if same == cells => String::new(),
                fewer => format!(" (shrunk from {cells} cells to {fewer})"),
            };
            writeln!(out, "run {run}: {failure}{shrunk}\n")?;
            // An interrupt that cut the shrinking short is not to stop the picture too.
            show(&example, Toolkit { watch: &Watch::default(), ..toolkit }, out)?;
            writeln!(out, "saved the input as {}", visible(&saved?.to_string_lossy()))?;
            Ok(ExitStatus::Failure)
        }
    }
}

fn show(example: &CounterExample, toolkit: Toolkit, out: &mut dyn Write) -> Result<()> {
    let texts = [("input", &example.input), ("expected", &example.expected), ("your output", &example.run.output)];
    let errors = Some(("your standard error", &example.run.errors)).filter(|(_, errors)| !errors.is_empty());
    for (title, text) in texts.into_iter().chain(errors) {
        writeln!(out, "{}", excerpt(title, text))?;
    }
    if let Some(advice) = advice_on_silence(&example.run) {
        writeln!(out, "{advice}\n")?;
    }
    if let Some(mistake) = example.mistake.as_ref().filter(|mistake| mistake.flaw == Flaw::Meaning) {
        writeln!(out, "{}", drawn(&mistake.diagnostic))?;
    }
    Ok(writeln!(out, "{}\n", example.picture(toolkit)?.trim_end())?)
}

fn keep(input: &str, target: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = target {
        return save::write_whole(path, input.as_bytes()).map(|()| path.to_owned());
    }
    let (mut path, mut number) = (PathBuf::from("counter-example.txt"), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = format!("counter-example-{number}.txt").into();
    }
    save::create_all(&[(&path, input)]).map(|()| path)
}
