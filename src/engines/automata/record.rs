//! The first moves of a course, one by one, for a film of it.

use std::sync::Arc;

use super::bits::{BitAutomaton, Guesses};
use super::course::Course;
use super::{Attempt, BITS, Decline, Halt, script, with_good_guesses};
use crate::base::error::Result;
use crate::engines::plan::Plan;
use crate::language::rules::Measure;
use crate::meaning::Scene;
use crate::meaning::things::{Situation, Track};

pub struct RecordedMove {
    pub after: Arc<Situation>,
    pub cost: i64,
    /// The numbers of the rules that it applied.
    pub rewrites: Vec<usize>,
    pub tracks: Vec<Track>,
}

/// Up to so many moves, if the planes of bits gave the plan its answer and can follow this scene too.
pub fn recorded_course(scene: &Scene, plan: &Plan, most: usize) -> Result<Option<Vec<RecordedMove>>> {
    match (most > 0 && plan.used().contains(&BITS)).then(|| record(scene, most)) {
        Some(Ok(moves)) => Ok(Some(moves)),
        Some(Err(Halt::Failed(error))) => Err(error),
        Some(Err(Halt::Declined(_) | Halt::Unrelated)) | None => Ok(None),
    }
}

fn record(scene: &Scene, most: usize) -> Attempt<Vec<RecordedMove>> {
    let (script, mut moves) = (script(scene, Measure::LastState)?, Vec::new());
    if script.may_branch() {
        return Err(Halt::Unrelated);
    }
    let automaton = BitAutomaton::new(scene, &script, Guesses::default(), true)?;
    with_good_guesses(&script, automaton, &mut |automaton| {
        let mut course = Course::new(scene, &script, automaton);
        moves.clear();
        while moves.len() < most
            && let Some((cost, clock, automaton)) = course.next_move()?
        {
            let cost = cost.try_into().map_err(|_| Decline::because("a move's cost is too large"))?;
            let (after, journal) = (automaton.situation(clock), automaton.take_journal());
            let (rewrites, tracks) = (journal.rewrites, journal.origins.tracks());
            moves.push(RecordedMove { after: Arc::new(after), cost, rewrites, tracks });
        }
        Ok(())
    })?;
    Ok(moves)
}
