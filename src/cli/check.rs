//! `puzzler check`.

use std::path::PathBuf;

use super::files::{SpecArgs, with_input};
use super::toolkit::read_whole;
use super::{Exit, terminal};
use crate::board::Input;
use crate::error::Result;
use crate::graph::Problem;
use crate::plan::Plan;
use crate::toolkit::Toolkit;
use crate::watch::Watch;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// Grid files to check too; - is standard input
    #[arg(value_name = "GRID")]
    grids: Vec<PathBuf>,
    /// The files hold only a grid, with no header
    #[arg(long)]
    bare: bool,
    /// Also hold the grids to every `limit`, and to exact spacing and line ends
    #[arg(long, requires = "grids", conflicts_with = "bare")]
    strict: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let spec = args.spec.load(&args.grids)?;
    terminal::show(spec.warnings());
    let watch = Watch::default();
    let toolkit = Toolkit::new(&spec, None, &watch)?;
    let mut exit = Exit::Success;
    for grid in &args.grids {
        let checked = match args.strict {
            true => read_whole(grid).and_then(|(name, bytes)| {
                check(toolkit, Input::new(&name, &bytes[..]), false)?;
                toolkit.validate(&name, &bytes)
            }),
            false => with_input(&spec, Some(grid), |input| check(toolkit, input, args.bare)),
        };
        exit = exit.max(checked.map_or_else(|error| terminal::report(&error), |()| Exit::Success));
    }
    Ok(exit)
}

/// Fails unless every goal has a meaning on every board.
fn check(Toolkit { spec, goals, watch, .. }: Toolkit, input: Input, bare: bool) -> Result<()> {
    let plan = Plan::default();
    spec.each_board(input, bare, watch, |board| {
        goals.iter().try_for_each(|goal| Problem::of_input(&spec.puzzle, goal, board, watch, &plan).bind().map(drop))
    })
}
