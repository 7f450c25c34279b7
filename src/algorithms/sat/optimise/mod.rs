//! Proves optima: reductions on the whole model, then the best-suited method on each part.
//!
//! No method wins on every tangled part, so they take turns with doubling effort and share the
//! best solution and the bound. Effort is counted in propagations, never in time, so that the
//! solution found is the same on every run.

mod bundles;
mod cores;
mod cuts;
mod dominance;
mod hitting;
mod knapsack;
mod linear;
mod matching;
mod objective;
mod priced;
mod pricing;
mod progress;
mod sweeps;
#[cfg(test)]
mod tests;
mod views;

pub use dominance::{Optima, reduce};
pub use progress::{Incumbent, PartTotals};

use self::cores::Cores;
use self::hitting::Hitting;
use self::objective::Objective;
use self::priced::Priced;
use self::pricing::Relaxation;
use self::sweeps::SweepTurns;
use super::model::Model;
use super::oracle::Task;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// Each method's first turn, for each literal of the model.
const FIRST_EFFORT: u64 = 150;

/// The methods that a search can be told to do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimiser {
    Dominance,
    Knapsack,
    Matching,
    Pricing,
    Cores,
    Hitting,
    Frontier,
}

type OneShot = fn(&Model, &mut Incumbent, &Watch) -> Result<()>;

/// Improves `best` until it is proven optimal.
pub fn improve(task: Task, best: &mut Incumbent, without: Option<Optimiser>) -> Result<()> {
    let one_shots: [(Optimiser, OneShot); 2] =
        [(Optimiser::Matching, matching::minimise), (Optimiser::Knapsack, knapsack::raise_bound)];
    for (name, method) in one_shots {
        if !best.is_optimal() && without != Some(name) {
            method(task.model, best, task.watch)?;
        }
    }
    if best.is_optimal() { Ok(()) } else { take_turns(task, best, |name| without != Some(name)) }
}

fn take_turns(task: Task, best: &mut Incumbent, uses: impl Fn(Optimiser) -> bool) -> Result<()> {
    let sweeps = &mut SweepTurns::new(Task { ranks: task.ranks.filter(|_| uses(Optimiser::Frontier)), ..task });
    sweeps.go_first(best)?;
    if best.is_optimal() {
        return Ok(());
    }
    let is_priced = uses(Optimiser::Pricing) && Relaxation::suits(task.model);
    let bundled = is_priced.then(|| bundles::bundle(task.model, task.watch)).transpose()?;
    let mut priced = bundled.as_ref().map(|model| Priced::new(Task { model, ..task }));
    let mut plain = None;
    let mut effort = FIRST_EFFORT * task.model.size() as u64;
    while !best.is_optimal() {
        if let Some(priced) = &mut priced {
            turn(best, sweeps, effort, |best| priced.run(best, effort))?;
        }
        // One of the two searches that can prove any optimum has to run.
        if uses(Optimiser::Cores) || !is_priced {
            turn(best, sweeps, effort, |best| match &mut plain {
                Some(cores) => Cores::run(cores, best, effort),
                none => none.insert(Cores::new(task, &Objective::plain(task.model))?).run(best, effort),
            })?;
        }
        if let Some(mut hitting) = Hitting::new(task.model).filter(|_| uses(Optimiser::Hitting)) {
            turn(best, sweeps, effort, |best| hitting.run(best, effort, task.watch))?;
        }
        effort = effort.saturating_mul(2);
    }
    Ok(())
}

/// A method goes again for as long as it closes a good share of the gap. Each go takes so much effort.
fn turn(
    best: &mut Incumbent,
    sweeps: &mut SweepTurns,
    effort: u64,
    mut method: impl FnMut(&mut Incumbent) -> Result<()>,
) -> Result<()> {
    const GOOD_SHARE: i64 = 64;
    while !best.is_optimal() {
        let gap = best.cost() - best.bound();
        method(best)?;
        sweeps.keep_up(effort, best)?;
        if gap - (best.cost() - best.bound()) <= gap / GOOD_SHARE {
            break;
        }
    }
    Ok(())
}
