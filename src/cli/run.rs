//! `puzzler run`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{SpecArgs, grids_or_standard_input, with_input};
use super::resources::ResourceArgs;
use super::{Exit, terminal};
use crate::error::{Error, Result};
use crate::solve::{Options, Status};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// Grid files; none, or -, is standard input
    #[arg(value_name = "GRID")]
    grids: Vec<PathBuf>,
    /// Answer only this goal
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
    /// The files hold only a grid, with no header
    #[arg(long)]
    bare: bool,
    /// Exit 1, and show two, unless the solution or the optimum is the only one
    #[arg(long)]
    unique: bool,
    /// End `find all` after this many solutions
    #[arg(long, value_name = "N")]
    max_solutions: Option<NonZeroUsize>,
    /// Try this method first; `reference` tries every configuration
    #[arg(long, value_name = "METHOD")]
    engine: Option<String>,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Exit> {
    let spec = args.spec.load(&args.grids)?;
    let mut options = Options {
        goal: args.goal.clone(),
        method: args.engine.clone(),
        bare: args.bare,
        unique: args.unique,
        witness: false,
        max_solutions: args.max_solutions.map(usize::from),
        budget: args.resources.budget()?,
    };
    options.budget.observer = Some(Arc::new(terminal::progress_line()));
    let mut exit = Exit::Success;
    for grid in grids_or_standard_input(&args.grids) {
        let solved = with_input(&spec, grid, |input| {
            spec.run(input, &options, |answer| {
                terminal::clear_progress();
                if answer.status() == Status::Stopped {
                    terminal::say(&format!("unproven: {}", terminal::describe(answer.progress())));
                }
                if answer.is_unique() == Some(false) {
                    exit = exit.max(Exit::Failure);
                }
                Ok(out.write_all(answer.text().as_bytes())?)
            })
        });
        match solved {
            Ok(()) => {}
            Err(error @ Error::Invalid(_)) => {
                out.flush()?;
                exit = exit.max(terminal::report(&error));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(exit)
}
