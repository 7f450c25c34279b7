//! `puzzler explain`.

use std::io::Write;
use std::path::PathBuf;

use super::Exit;
use super::files::{SpecArgs, with_input};
use crate::error::Result;
use crate::solve::Options;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// The grid file; none, or -, is standard input
    grid: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Exit> {
    let spec = args.spec.load(args.grid.as_slice())?;
    with_input(&spec, args.grid.as_deref(), |input| {
        spec.run(input, &Options::default(), |answer| {
            Ok(writeln!(out, "{}: {}", answer.goal(), answer.methods().join(", "))?)
        })
    })?;
    Ok(Exit::Success)
}
