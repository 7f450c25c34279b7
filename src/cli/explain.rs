//! `puzzler explain`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{SpecArgs, with_input};
use super::resources::ResourceArgs;
use super::run::screen;
use super::{Exit, terminal};
use crate::answers::render::{explain, explain_why};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::engines::plan::Plan;
use crate::meaning::Problem;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// The grid file; none, or -, is standard input
    grid: Option<PathBuf>,
    /// If there is no solution, name conditions and cells that cannot hold together
    #[arg(long)]
    why: bool,
    /// Explain only this goal
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,
    /// The file holds only a grid, with no header
    #[arg(long)]
    bare: bool,
    /// Explain what `run --unique` would do
    #[arg(long)]
    unique: bool,
    /// Ask this method first
    #[arg(long, value_name = "METHOD")]
    engine: Option<String>,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<Exit> {
    let mut budget = args.resources.budget()?;
    let spec = args.spec.load(args.grid.as_slice())?;
    let (goals, plan) = (spec.chosen_goals(args.goal.as_deref())?, Plan::new(args.engine.as_deref())?);
    budget.observer = Some(Arc::new(terminal::progress_line()));
    let (watch, screen) = (Watch::new(budget), screen(&std::io::stdout()));
    let mut gap = "";
    let mut print = |text: String, is_new_goal: bool| -> Result<()> {
        terminal::clear_progress();
        write!(out, "{}{text}", if is_new_goal { std::mem::replace(&mut gap, "\n") } else { "" })?;
        Ok(out.flush()?)
    };
    with_input(&spec, args.grid.as_deref(), |input| {
        spec.each_board(input, args.bare, &watch, |board| {
            for goal in goals {
                let problem = Problem::of_input(&spec.puzzle, goal, board, &watch, &plan).bind()?;
                print(explain(&problem, &plan, args.unique)?, true)?;
                if args.why {
                    print(explain_why(&problem, &plan, screen)?, false)?;
                }
            }
            Ok(())
        })
    })?;
    Ok(Exit::Success)
}
