//! `puzzler check`.

use std::path::PathBuf;

use super::files::{SpecArgs, with_input};
use super::{Exit, terminal};
use crate::error::Result;
use crate::graph::Problem;
use crate::plan::Plan;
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
}

pub fn run(args: &Args) -> Result<Exit> {
    let spec = args.spec.load(&args.grids)?;
    terminal::show(spec.warnings());
    let (watch, plan) = (Watch::default(), Plan::default());
    let mut exit = Exit::Success;
    for grid in &args.grids {
        let checked = with_input(&spec, Some(grid), |input| {
            spec.each_board(input, args.bare, &watch, |board| {
                let bind = |goal| Problem::of_input(&spec.puzzle, goal, board, &watch, &plan).bind().map(drop);
                spec.puzzle.goals.iter().try_for_each(bind)
            })
        });
        exit = exit.max(checked.map_or_else(|error| terminal::report(&error), |()| Exit::Success));
    }
    Ok(exit)
}
