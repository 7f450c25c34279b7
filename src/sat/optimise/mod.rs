//! Proves optima: reductions on the whole model, then the best-suited method on each part.
//!
//! No method wins on every tangled part, so they take turns with doubling effort and share the
//! best solution and the bound. Effort is counted in propagations, never in time, so that the
//! solution found is the same on every run.

mod bundles;
mod cores;
mod cuts;
mod descent;
mod dominance;
mod eliminate;
mod hitting;
mod linear;
mod objective;
mod pricing;
mod progress;

#[cfg(test)]
mod tests;
mod views;

pub use dominance::{Optima, reduce};
pub use progress::{Incumbent, Progress};

use self::cores::Cores;
use self::descent::Descent;
use self::hitting::Hitting;
use self::objective::Objective;
use self::pricing::Relaxation;
use super::oracle::Task;
use crate::error::Result;

/// Each method's first turn, for each literal of the model.
const FIRST_EFFORT: u64 = 100;
/// Rounds of the relaxation in its first turn: enough to add cuts, and an end if it never stalls.
const FIRST_ROUNDS: std::ops::Range<usize> = 4..30;

/// Improves `best` until it is proven optimal.
pub fn improve(task: Task, best: &mut Incumbent) -> Result<()> {
    if !best.is_optimal() {
        eliminate::minimise(task.model, best, task.watch)?;
    }
    if best.is_optimal() {
        Ok(())
    } else {
        take_turns(task, best)
    }
}

fn take_turns(task: Task, best: &mut Incumbent) -> Result<()> {
    let bundled = Relaxation::suits(task.model)
        .then(|| bundles::bundle(task.model, task.watch))
        .transpose()?;
    let mut priced = bundled
        .as_ref()
        .map(|model| (Task { model, ..task }, Relaxation::new(model)));
    let (mut plain, mut descent) = (None, Descent::new(task));
    let (mut effort, mut rounds) = (FIRST_EFFORT * task.model.size() as u64, FIRST_ROUNDS);
    loop {
        if let Some((bundled, relaxation)) = &mut priced {
            relaxation.tighten(rounds.clone(), task.watch)?;
            if task.model.constraint_count() == 0 {
                let rounded = task.model.taking(relaxation.favourites());
                best.offer(task.model.cost(&rounded), rounded);
            }
            Cores::new(*bundled, &relaxation.objective())?.run(best, effort)?;
            rounds = (2 * rounds.start).min(rounds.end)..rounds.end;
        }
        if best.is_optimal() {
            return Ok(());
        }
        let cores = match &mut plain {
            Some(cores) => cores,
            None => plain.insert(Cores::new(task, &Objective::plain(task.model))?),
        };
        cores.run(best, effort)?;
        descent.run(best, effort)?;
        if let Some(mut hitting) = Hitting::new(task.model) {
            hitting.run(best, effort, task.watch)?;
        }
        if best.is_optimal() {
            return Ok(());
        }
        effort = effort.saturating_mul(2);
    }
}
