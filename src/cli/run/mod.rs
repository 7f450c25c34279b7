//! `puzzler run`.

mod gallery;
mod presenter;
mod printer;

use std::cell::RefCell;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::files::{SpecArgs, grids_or_standard_input, is_standard_input, with_flushing_input};
use super::resources::ResourceArgs;
use super::{ExitStatus, supervisor};
use crate::answers::render::{Window, json};
use crate::answers::solve::{Options, Spec};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::watch::Watch;
use gallery::Gallery;
use presenter::Presenter;
use printer::Printer;

/// As much as the main thread usually has, so that a grid fares the same on any thread.
const WORKER_STACK: usize = 8 << 20;

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    spec: SpecArgs,
    /// Grid files, solved side by side and printed in order; none, or -, is standard input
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
    /// Print what all the solutions, or all the optima, share, and `?` for the rest
    #[arg(long)]
    forced: bool,
    /// End `find all` after this many solutions
    #[arg(long, value_name = "N")]
    max_solutions: Option<NonZeroUsize>,
    /// Try this method first; `reference` tries every configuration
    #[arg(long, value_name = "METHOD")]
    engine: Option<String>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Draw the solved board after each answer
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Write a picture of the solved board
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page that plays the solution step by step
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Draw the unsolved puzzle, ready to print: in the terminal, or else in the file of --svg
    #[arg(long, conflicts_with_all = ["json", "html", "unique", "stats", "max_solutions", "forced"])]
    blank: bool,
    /// Draw only these rows and columns in the terminal and the picture, such as 1..20,31..60
    #[arg(long, value_name = "ROWS,COLS")]
    window: Option<Window>,
    /// Print a line of JSON for each answer or error
    #[arg(long)]
    json: bool,
    /// Report the time and the methods of each answer
    #[arg(long)]
    stats: bool,
}

pub fn run(args: &RunArgs, out: &mut dyn Write) -> Result<ExitStatus> {
    match solve_all(args) {
        Err(error @ (Error::Invalid(_) | Error::Fault(_))) if args.output.json => {
            out.write_all(json::Stream::default().error(None, &error).as_bytes())?;
            Ok(ExitStatus::from(&error))
        }
        ended => ended,
    }
}

/// Fails only with what is about no one grid.
fn solve_all(args: &RunArgs) -> Result<ExitStatus> {
    let OutputArgs { json, svg, html, .. } = &args.output;
    let has_last_words = *json || svg.is_some() || html.is_some() || args.grids.len() > 1;
    let budget = if has_last_words { args.resources.budget()? } else { args.resources.budget_for_short_run()? };
    let spec = args.spec.load(&args.grids)?;
    spec.check_options(&Options { goal: args.goal.clone(), method: args.engine.clone(), ..Options::default() })?;
    if args.grids.iter().filter(|grid| is_standard_input(grid)).count() > 1 {
        return Err(Diagnostic::error("standard input can be read only once").hint("give `-` at most once").into());
    }
    let gallery = Gallery::new(args)?;
    let mut options = Options {
        goal: args.goal.clone(),
        method: args.engine.clone(),
        bare: args.bare,
        unique: args.unique,
        forced: args.forced,
        witness: args.output.show || args.output.json || gallery.is_wanted(),
        max_solutions: args.max_solutions.map(usize::from),
        budget,
        early_text: None,
    };
    let printer = Arc::new(Printer::new(gallery, Arc::clone(&options.budget.interrupt)));
    options.budget.observer = Some(Arc::new(Arc::clone(&printer).observer()));
    let (waiting, is_json) = (Arc::clone(&printer), args.output.json);
    supervisor::before_exit(move |stop| {
        waiting.cut_off(is_json.then(|| json::Stream::default().error(None, &Error::Stopped(stop))));
    });

    let grids = grids_or_standard_input(&args.grids);
    let unstarted = solve_side_by_side(&spec, &grids, options, &args.output, &printer);
    let (exit, gallery) = printer.finish(unstarted);
    gallery.save(&spec).map(|()| exit)
}

/// Each thread takes the next grid until there is none or the run is stopped. Gives how many are left.
fn solve_side_by_side(
    spec: &Spec,
    grids: &[Option<&Path>],
    mut options: Options,
    output: &OutputArgs,
    printer: &Arc<Printer>,
) -> usize {
    let budget = options.budget.clone();
    let mut workers = 1;
    if grids.len() > 1 {
        let threads = Watch::new(budget.clone()).threads();
        workers = threads.min(grids.len());
        options.budget.threads = Some(threads / workers);
    }
    let is_stopped = || budget.interrupt.load(Relaxed) || budget.deadline.is_some_and(|end| end <= Instant::now());
    let taken = AtomicUsize::new(0);
    // The first grid is always started, so that there is something to report as stopped.
    let take = |next: usize| (next < grids.len() && (next == 0 || !is_stopped())).then_some(next + 1);
    let work = || {
        while let Ok(turn) = taken.fetch_update(Relaxed, Relaxed, take) {
            let mut options = options.clone();
            // Any other form of output works from the whole answer, and a run that is out of time prints none of it.
            if !options.witness && options.budget.deadline.is_none() {
                let printer = Arc::clone(printer);
                options.early_text = Some(Arc::new(move |piece| printer.print(turn, piece)));
            }
            let presenter = RefCell::new(Presenter::new(output, &options, printer, grids, turn));
            let solved = with_flushing_input(spec, grids[turn], &|| printer.flush(), |input| {
                if output.blank {
                    return spec.blanks(input, &options, |blank| presenter.borrow().present_blank(&blank.figure));
                }
                let recover = |error| presenter.borrow_mut().recover(error);
                spec.run_recovering(input, &options, |answer| presenter.borrow_mut().present(answer), recover)
            });
            presenter.into_inner().end(solved);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..workers {
            // Where the system has no thread to spare, the others do the work.
            let _ = std::thread::Builder::new().stack_size(WORKER_STACK).spawn_scoped(scope, work);
        }
        work();
    });
    grids.len() - taken.into_inner()
}
