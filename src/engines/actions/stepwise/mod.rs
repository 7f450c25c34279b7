//! Any actions, by running their steps on each state that the search meets.
//!
//! One [`board`] holds the state that is being worked on, so that a cell is read without a search. Each action is
//! compiled for each of its headings: its expressions to a [`formula`] over integers, and its patterns to a
//! [`rule`] that starts from the things that it takes. Nothing is pruned.

mod board;
mod effect;
mod fold;
mod formula;
mod machine;
mod rule;
mod slide;
mod steps;

use super::routes;
use crate::engines::{Attempt, Decline, Halt, Job, speculate};
use crate::language::rules::Measure;
use crate::meaning::things::Schedule;
use crate::meaning::{Reading, Scene};

/// With no choice of matches, a longer wait is likely to be a cycle, which the reference skips.
const MOST_MOVES_AWAITED: u64 = 1 << 16;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, _: bool) -> Attempt<Job<'a, Reading>> {
    if !super::is_of_things(scene, measure) {
        return Err(Halt::Unrelated);
    }
    let schedule = speculate(Schedule::of(scene.problem))?;
    if schedule.after.is_some_and(|after| after > MOST_MOVES_AWAITED) {
        return Err(Decline::because("`finish after` waits for too many moves").into());
    }
    let program = steps::StepProgram::of(scene, &schedule)?;
    Ok(Box::new(move || routes::measure(scene, &mut machine::StepMachine::new(scene, &schedule, &program)?, measure)))
}
