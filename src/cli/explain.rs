//! `puzzler explain`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{SpecArgs, with_input};
use super::resources::ResourceArgs;
use super::{ExitStatus, supervisor, terminal};
use crate::answers::solve::Options;
use crate::base::error::Result;

#[derive(clap::Args)]
pub struct ExplainArgs {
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

pub fn run(args: &ExplainArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    let mut budget = args.resources.budget()?;
    let spec = args.spec.load(args.grid.as_slice())?;
    let show = terminal::progress_line();
    budget.observer = Some(Arc::new(move |progress| {
        supervisor::remember(progress);
        show(progress);
    }));
    let (goal, method) = (args.goal.clone(), args.engine.clone());
    let options = Options { goal, method, bare: args.bare, unique: args.unique, budget, ..Options::default() };
    spec.check_options(&options)?;
    let mut print = |text: &str| -> Result<()> {
        terminal::clear_progress();
        out.write_all(text.as_bytes())?;
        Ok(out.flush()?)
    };
    let mut gap = "";
    with_input(&spec, args.grid.as_deref(), |input| {
        spec.inspect(input, &options, |prospect| {
            print(&format!("{gap}{}", prospect.explanation()?))?;
            gap = "\n";
            if args.why {
                print(&prospect.conflict_on(terminal::screen(&std::io::stdout()))?)?;
            }
            Ok(())
        })
    })?;
    Ok(ExitStatus::Success)
}
