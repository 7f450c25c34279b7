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
mod matching;
mod objective;
mod priced;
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
use self::priced::Priced;
use self::pricing::Relaxation;
use super::oracle::Task;
use crate::base::error::Result;

/// Each method's first turn, for each literal of the model.
const FIRST_EFFORT: u64 = 150;

/// Improves `best` until it is proven optimal.
pub fn improve(task: Task, best: &mut Incumbent) -> Result<()> {
    for method in [eliminate::minimise, matching::minimise] {
        if !best.is_optimal() {
            method(task.model, best, task.watch)?;
        }
    }
    if best.is_optimal() { Ok(()) } else { take_turns(task, best) }
}

fn take_turns(task: Task, best: &mut Incumbent) -> Result<()> {
    let bundled = Relaxation::suits(task.model).then(|| bundles::bundle(task.model, task.watch)).transpose()?;
    let mut priced = bundled.as_ref().map(|model| Priced::new(Task { model, ..task }));
    let (mut plain, mut descent) = (None, Descent::new(task));
    let mut effort = FIRST_EFFORT * task.model.size() as u64;
    while !best.is_optimal() {
        if let Some(priced) = &mut priced {
            turn(best, |best| priced.run(best, effort))?;
        }
        turn(best, |best| match &mut plain {
            Some(cores) => Cores::run(cores, best, effort),
            none => none.insert(Cores::new(task, &Objective::plain(task.model))?).run(best, effort),
        })?;
        turn(best, |best| descent.run(best, effort))?;
        if let Some(mut hitting) = Hitting::new(task.model) {
            turn(best, |best| hitting.run(best, effort, task.watch))?;
        }
        effort = effort.saturating_mul(2);
    }
    Ok(())
}

/// A method goes again for as long as it closes a good share of the gap.
fn turn(best: &mut Incumbent, mut method: impl FnMut(&mut Incumbent) -> Result<()>) -> Result<()> {
    const GOOD_SHARE: i64 = 64;
    while !best.is_optimal() {
        let gap = best.cost() - best.bound();
        method(best)?;
        if gap - (best.cost() - best.bound()) <= gap / GOOD_SHARE {
            break;
        }
    }
    Ok(())
}
