//! `puzzler judge`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::protocol::{self, Protocol, ReportFile};
use super::{LikenessArgs, drawn};
use crate::answers::toolkit::{Likeness, Mistake, Text, Toolkit};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::watch::Watch;
use crate::cli::files::{STANDARD_INPUT, SpecArgs, read_text, with_input};
use crate::cli::resources::ResourceArgs;
use crate::cli::{ExitStatus, save};

const USAGE: &str = "puzzler judge [OPTIONS] SPEC INPUT OUTPUT
       puzzler judge --as testlib [OPTIONS] SPEC INPUT OUTPUT ANSWER [REPORT [-appes]]
       puzzler judge --as kattis [OPTIONS] SPEC INPUT ANSWER FEEDBACK_DIR < OUTPUT";

#[derive(clap::Args)]
#[command(override_usage = USAGE)]
pub struct JudgeArgs {
    #[command(flatten)]
    spec: SpecArgs,
    /// The input; - is standard input
    input: PathBuf,
    /// The output to judge, where - is standard input; or what the protocol puts here
    #[arg(required = true, value_name = "OUTPUT")]
    files: Vec<PathBuf>,
    /// The output answers only this goal
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
    #[command(flatten)]
    likeness: LikenessArgs,
    /// Take the arguments, and give the verdict, as this judge's checkers do
    #[arg(long = "as", value_enum, value_name = "PROTOCOL")]
    protocol: Option<Protocol>,
    // testlib spells this `-appes`, which reads as a short option and its value.
    #[arg(short = 'a', short_alias = 'A', hide = true, value_parser = ["ppes", "PPES"], requires = "protocol")]
    appes: Option<String>,
    #[command(flatten)]
    _labels: TestLabels,
    #[command(flatten)]
    resources: ResourceArgs,
}

// testlib programs are told which part of the tests they are in. A spec holds for all of them.
#[derive(clap::Args)]
pub struct TestLabels {
    #[arg(long, hide = true, requires = "protocol")]
    testset: Option<String>,
    #[arg(long, hide = true, requires = "protocol")]
    group: Option<String>,
}

pub fn run(args: &JudgeArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    match (args.protocol, &args.files[..]) {
        (None, [output]) => match judge(args, output, None)? {
            None => {
                writeln!(out, "accepted")?;
                Ok(ExitStatus::Success)
            }
            Some(mistake) => {
                write!(out, "wrong answer\n{}", drawn(&mistake.diagnostic))?;
                Ok(ExitStatus::Failure)
            }
        },
        (None, _) => Err(misuse("SPEC INPUT OUTPUT", "a judge that passes more needs `--as testlib` or `--as kattis`")),
        (Some(Protocol::Testlib), [output, answer, report @ ..]) if report.len() <= 1 => {
            let inputs = [&args.spec.spec, &args.input, output, answer].map(PathBuf::as_path);
            if let Some(Err(error)) = report.first().map(|path| save::check_replaceable(path, inputs)) {
                return Ok(protocol::testlib_checked(Err(error), None));
            }
            let report = report.first().map(|path| ReportFile { path, is_xml: args.appes.is_some() });
            Ok(protocol::testlib_checked(judge(args, output, Some(answer)), report))
        }
        (Some(Protocol::Testlib), _) => {
            let error = misuse("SPEC INPUT OUTPUT ANSWER [REPORT [-appes]]", "ANSWER may be an empty file");
            Ok(protocol::testlib_checked(Err(error), None))
        }
        (Some(Protocol::Kattis), [answer, feedback, flags @ ..]) => {
            check_kattis_arguments(args, feedback, flags)?;
            protocol::kattis_checked(judge(args, Path::new(STANDARD_INPUT), Some(answer))?, feedback)
        }
        (Some(Protocol::Kattis), _) => {
            Err(misuse("SPEC INPUT ANSWER FEEDBACK_DIR", "the output comes on standard input"))
        }
    }
}

fn misuse(form: &str, hint: &str) -> Error {
    Diagnostic::error(format!("the arguments are {form}")).hint(hint).into()
}

/// `flags` are the problem's own. Those of the default validator are met already, unless `--tokens` is given.
fn check_kattis_arguments(args: &JudgeArgs, feedback: &Path, flags: &[PathBuf]) -> Result<()> {
    if !feedback.is_dir() {
        let error = Diagnostic::error(format!("{} is not a folder", feedback.display()));
        return Err(error.hint("the arguments are SPEC INPUT ANSWER FEEDBACK_DIR").into());
    }
    let is_exact = |flag: &&PathBuf| matches!(flag.to_str(), Some("case_sensitive" | "space_change_sensitive"));
    match flags.iter().find(is_exact).filter(|_| args.likeness.get() == Likeness::Tokens) {
        Some(flag) => {
            let error = Diagnostic::error(format!("`{}` goes against `--tokens`", flag.display()));
            Err(error.hint("leave out one of the two").into())
        }
        None => Ok(()),
    }
}

/// The output's first mistake. The setter's answer, unless it is empty, has to be right too.
fn judge(args: &JudgeArgs, output: &Path, answer: Option<&Path>) -> Result<Option<Mistake>> {
    let watch = Watch::new(args.resources.budget()?);
    let spec = args.spec.load(std::slice::from_ref(&args.input))?;
    if args.input == output {
        let error = Diagnostic::error(format!("{} cannot be both the input and the output", output.display()));
        return Err(error.hint("give the grid, and then what was printed for it").into());
    }
    let toolkit = Toolkit { likeness: args.likeness.get(), ..Toolkit::new(&spec, args.goal.as_deref(), &watch)? };
    let (name, text) = read_text(output)?;
    let output = Text { name: &name, text: &text };
    let answer = answer.map(read_text).transpose()?.filter(|(_, text)| !text.trim().is_empty());
    with_input(&spec, Some(&args.input), |input| match &answer {
        None => toolkit.judge(input, [output]).map(|[mistake]| mistake),
        Some((name, text)) => match toolkit.judge(input, [output, Text { name, text }])? {
            [mistake, None] => Ok(mistake),
            [_, Some(wrong)] => Err(Error::from(wrong.diagnostic).prefixed("the answer file is wrong")),
        },
    })
}
