//! A journey taken one leg at a time, each aimed at its end.
//!
//! A *leg* is a stage with only one way on: a single cell that changes the stage, or else the finish. Most of a
//! swarm lags too far behind to matter. So a leg is given a deadline, and a tick keeps only the cells that are near
//! enough to the end to meet it. The deadline is brought forward as the swarm shows its pace. If the swarm then dies
//! out, the leg is run again with more to spare.
//!
//! The next leg starts from the first arrival alone. A later arrival would add nothing as long as the next swarm
//! still holds that cell, as it does where the traveller can wait. Each tick checks that.

use super::search::ClockSearch;
use crate::algorithms::kernels::strips::{Remoteness, Target};
use crate::base::geometry::Place;
use crate::engines::Attempt;

const MAX_LEGS: usize = 64;
/// The ticks between two looks at the swarm's pace.
const TICKS_BETWEEN_LOOKS: usize = 64;
/// For each try, how many times the usual margin it allows. The last keeps its first deadline.
const CAUTIONS: [Option<f64>; 3] = [Some(1.0), Some(5.0), None];

enum LegEnding {
    Finished,
    NextLeg,
    /// The swarm died out after the deadline had been brought forward.
    TooLate,
    /// It died out with the longest deadline. Or the cell of the first arrival was lost, so a later one might matter.
    Unproven,
}

/// The fewest ticks to a finish, unless this way of searching cannot tell.
pub(super) fn fewest_ticks(mut search: ClockSearch) -> Attempt<Option<u64>> {
    let (clock, mut total, mut door) = (search.clock, 0, None);
    for _ in 0..MAX_LEGS {
        let [stage] = &search.stages[..] else { break };
        let exits: Vec<Place> =
            stage.exits.iter().filter(|(_, after)| after.is_some()).map(|&(cell, _)| cell).collect();
        let ends = match (stage.can_finish, exits.len()) {
            (true, 0) => clock.finishes,
            (false, 1) => &exits,
            _ => break,
        };
        let target = Target::around(clock.scene.problem.shape, ends, clock.moves);
        let mut tries = CAUTIONS.into_iter();
        search = loop {
            let (Some(caution), mut trial) = (tries.next(), search.clone()) else { return Ok(None) };
            let (ending, ticks) = run(&mut trial, &target, caution, door)?;
            match ending {
                LegEnding::Finished => return Ok(Some((total + ticks) as u64)),
                LegEnding::NextLeg => {
                    total += ticks;
                    trial.stages.remove(0);
                    break trial;
                }
                LegEnding::TooLate => {}
                LegEnding::Unproven => return Ok(None),
            }
        };
        door = exits.first().copied();
    }
    Ok(None)
}

/// How a leg ends, and after how many ticks.
fn run(
    search: &mut ClockSearch,
    target: &Target,
    caution: Option<f64>,
    door: Option<Place>,
) -> Attempt<(LegEnding, usize)> {
    let Some(first) = search.stages[0].swarm.remoteness(target) else { return Ok((LegEnding::Unproven, 0)) };
    let longest = 5 * first.moves + 2 * TICKS_BETWEEN_LOOKS;
    let (mut deadline, mut ticks) = (longest, 0);
    loop {
        if search.stages.len() > 1 {
            return Ok((LegEnding::NextLeg, ticks));
        } else if search.has_finished()? {
            return Ok((LegEnding::Finished, ticks));
        }
        let swarm = &search.stages[0].swarm;
        if let Some(caution) = caution.filter(|_| ticks > 0 && ticks % TICKS_BETWEEN_LOOKS == 0)
            && let Some(now) = swarm.remoteness(target)
        {
            deadline = deadline.min(ticks.saturating_add(ticks_to_allow(first, now, ticks, caution)));
        }
        let left = deadline - ticks;
        if door.is_some_and(|door| target.distance(door) <= left && !swarm.contains(door)) {
            return Ok((LegEnding::Unproven, ticks));
        } else if left == 0 || !search.tick(Some((target, left - 1)))? {
            return Ok((if deadline < longest { LegEnding::TooLate } else { LegEnding::Unproven }, ticks));
        }
        ticks += 1;
    }
}

/// A guess at the ticks that a swarm still needs, with a margin. A bad guess costs time, and never the answer.
fn ticks_to_allow(first: Remoteness, now: Remoteness, ticks: usize, caution: f64) -> usize {
    // Among few obstacles a swarm spreads as a diamond, and among many as a disc. The slower pace counts.
    let at_this_pace = |first: usize, now: usize| (ticks * now) as f64 / first.saturating_sub(now).max(1) as f64;
    let needed = at_this_pace(first.moves, now.moves).max(at_this_pace(first.straight, now.straight));
    // The ticks that bring it no nearer come at random, so the fewer have been seen, the less they tell.
    let lost = (ticks + now.moves).saturating_sub(first.moves) as f64 + 1.0;
    let to_be_lost = (needed - now.moves as f64).max(now.moves as f64 / ticks as f64);
    let margin = to_be_lost * (0.1 + 3.0 / lost.sqrt()) + 16.0 + 64.0 * lost / ticks as f64;
    (now.moves as f64 + to_be_lost + caution * margin) as usize
}
