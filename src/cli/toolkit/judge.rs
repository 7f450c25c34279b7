//! `puzzler judge`.

use std::io::Write;
use std::path::PathBuf;

use super::{drawn, read_text};
use crate::cli::Exit;
use crate::cli::files::{SpecArgs, with_input};
use crate::cli::resources::ResourceArgs;
use crate::error::{Diagnostic, Result};
use crate::toolkit::{Text, Toolkit};
use crate::watch::Watch;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// The input; - is standard input
    grid: PathBuf,
    /// The output to judge; - is standard input
    output: PathBuf,
    /// The output answers only this goal
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Exit> {
    let spec = args.spec.load(std::slice::from_ref(&args.grid))?;
    if args.grid == args.output {
        let error = Diagnostic::error(format!("{} cannot be both the input and the output", args.grid.display()));
        return Err(error.hint("give the grid, and then what was printed for it").into());
    }
    let (name, text) = read_text(&args.output)?;
    let watch = Watch::new(args.resources.budget()?);
    let toolkit = Toolkit::new(&spec, args.goal.as_deref(), &watch)?;
    match with_input(&spec, Some(&args.grid), |input| toolkit.judge(input, Text { name: &name, text: &text }))? {
        None => Ok(writeln!(out, "accepted").map(|()| Exit::Success)?),
        Some(mistake) => Ok(write!(out, "wrong answer\n{}", drawn(&mistake.diagnostic)).map(|()| Exit::Failure)?),
    }
}
