//! A journey taken one leg at a time, each aimed at its end.
//!
//! A *leg* is a stage with only one way on: a single cell that changes the stage, or else the finish. Most of a
//! swarm lags too far behind to matter. So a leg is given a deadline, and a tick keeps only the cells that are near
//! enough to the end to meet it. If the swarm dies out, how far it came suggests the next deadline.
//!
//! The next leg starts from the first arrival alone. A later arrival would add nothing as long as the next swarm
//! still holds that cell, as it does where the traveller can wait. Each tick checks that.

use super::search::Search;
use crate::algorithms::kernels::strips::Target;
use crate::base::geometry::Place;
use crate::engines::Attempt;

const MAX_LEGS: usize = 64;
/// The ticks that a first try may take beyond the straight distance.
const FIRST_SLACK: usize = 16;

enum Ending {
    Finished,
    NextLeg,
    DiedOut,
    /// The cell of the first arrival was lost, so a later one might matter.
    Unproven,
}

/// The fewest ticks to a finish, unless this way of searching cannot tell.
pub(super) fn fewest_ticks(mut search: Search) -> Attempt<Option<u64>> {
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
        let distance = match door {
            Some(door) => target.distance(door),
            None => clock.starts.iter().map(|start| target.distance(start.place)).min().unwrap_or(0),
        };
        let mut slack = FIRST_SLACK;
        search = loop {
            let mut trial = search.clone();
            let (ending, ticks) = run(&mut trial, &target, distance + slack, door)?;
            match ending {
                Ending::Finished => return Ok(Some((total + ticks) as u64)),
                Ending::NextLeg => {
                    total += ticks;
                    trial.stages.remove(0);
                    break trial;
                }
                Ending::DiedOut if slack < 4 * (distance + FIRST_SLACK) => {
                    // The swarm lost all the slack in this many steps of progress. It is likely to keep that pace.
                    let progress = ticks.saturating_sub(slack).max(1);
                    slack = (slack * distance / progress * 9 / 8).clamp(slack * 3 / 2, slack * 4);
                }
                Ending::DiedOut | Ending::Unproven => return Ok(None),
            }
        };
        door = exits.first().copied();
    }
    Ok(None)
}

/// How a leg ends, and after how many ticks.
fn run(search: &mut Search, target: &Target, deadline: usize, door: Option<Place>) -> Attempt<(Ending, usize)> {
    for ticks in 0..=deadline {
        let left = deadline - ticks;
        if search.stages.len() > 1 {
            return Ok((Ending::NextLeg, ticks));
        } else if search.has_finished()? {
            return Ok((Ending::Finished, ticks));
        } else if door.is_some_and(|door| target.distance(door) <= left && !search.stages[0].swarm.contains(door)) {
            return Ok((Ending::Unproven, ticks));
        } else if left == 0 || !search.tick(Some((target, left - 1)))? {
            return Ok((Ending::DiedOut, ticks));
        }
    }
    Ok((Ending::DiedOut, deadline))
}
