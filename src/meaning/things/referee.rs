//! The moves from a state, and whether it finishes.

use std::sync::Arc;

use super::{Origins, Schedule, Situation, Track};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::meaning::reference::Reference;
use crate::meaning::{At, Scene};

/// A move, or as much of one as has been made.
#[derive(Clone, Debug)]
pub struct Play {
    /// An index into the goal's actions.
    pub action: usize,
    pub heading: Heading,
    pub after: Arc<Situation>,
    pub cost: i64,
    /// Each match that was chosen, and the first that an `every` applied of each rule, in order.
    pub firings: Vec<Firing>,
    pub origins: Origins,
}

/// A match that was applied.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Firing {
    /// The rule's number.
    pub rewrite: usize,
    /// Where its first term lies.
    pub cell: Place,
    pub heading: Heading,
    /// Of the run, if the rule has one.
    pub length: Option<usize>,
    /// All that the pattern covers, row by row.
    pub places: Vec<Place>,
    pub is_chosen: bool,
}

impl Play {
    /// A move from a state, before it has applied any match.
    pub fn begun(action: usize, heading: Heading, from: Arc<Situation>, cost: i64) -> Self {
        Self { action, heading, after: from, cost, firings: Vec::new(), origins: Origins::default() }
    }

    pub fn first_chosen(&self) -> Option<&Firing> {
        self.firings.iter().find(|firing| firing.is_chosen)
    }

    /// The way of each item that ends elsewhere.
    pub fn tracks(&self) -> Vec<Track> {
        let mut tracks = self.origins.tracks();
        tracks.retain(|track| self.after.items_at(track.to).any(|item| item.thing == track.thing));
        tracks
    }

    /// The move on one line, as in `drive (3, 1) right 4`.
    pub fn described(&self, scene: &Scene) -> String {
        let (problem, chosen) = (scene.problem, self.first_chosen());
        let name = problem.rules.actions.as_ref().and_then(|all| all.actions[self.action].name.clone());
        let cell = chosen.map(|firing| format!("{:?}", problem.shape.coordinates(firing.cell)));
        let heading = problem.puzzle.spelling[chosen.map_or(self.heading, |firing| firing.heading).index()].clone();
        let length = chosen.and_then(|firing| firing.length).map(|length| length.to_string());
        [name, cell, Some(heading), length].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// Says what can happen on the ground of one scene.
pub struct Referee<'a> {
    pub scene: &'a Scene<'a>,
    pub schedule: Schedule<'a>,
}

impl<'a> Referee<'a> {
    pub fn of(scene: &'a Scene<'a>) -> Result<Self> {
        Ok(Self { scene, schedule: Schedule::of(scene.problem)? })
    }

    pub(super) fn view(&self, situation: &Arc<Situation>) -> Scene<'a> {
        self.scene.in_situation(Arc::clone(situation), &Reference)
    }

    /// Every move from a state, by action and then by heading, or `None` if the state finishes.
    /// Several may lead to one state.
    pub fn moves(&self, from: &Arc<Situation>) -> Result<Option<Vec<Play>>> {
        self.moves_among(from, self.tries(from.clock))
    }

    /// The moves from a state, less perhaps those in other headings than a cheapest that leads to some state.
    pub fn moves_towards(&self, from: &Arc<Situation>, to: &Arc<Situation>) -> Result<Vec<Play>> {
        // One action with no cost of its own is as cheap in any heading, so the first that gets there will do.
        if matches!(&self.schedule.actions.actions[..], [only] if !only.has_cost) && from != to {
            for one in self.tries(from.clock) {
                let moves = self.moves_among(from, std::iter::once(one))?.unwrap_or_default();
                if moves.iter().any(|play| play.after == *to) {
                    return Ok(moves);
                }
            }
        }
        Ok(self.moves(from)?.unwrap_or_default())
    }

    /// Each action that may be tried at some time, by its index, in each of its headings.
    pub fn tries(&self, clock: u64) -> impl Iterator<Item = (usize, Heading)> {
        let (schedule, allowed) = (&self.schedule, self.schedule.allowed(clock));
        let headed = |action| schedule.action_headings(action).iter().map(move |&heading| (action, heading));
        (0..schedule.actions.actions.len()).flat_map(headed).filter(move |&(_, heading)| allowed.contains(heading))
    }

    /// [`Referee::moves`], for one who knows that the other tries would only repeat these.
    pub fn moves_among(
        &self,
        from: &Arc<Situation>,
        tries: impl Iterator<Item = (usize, Heading)>,
    ) -> Result<Option<Vec<Play>>> {
        let (schedule, at) = (&self.schedule, At::NOWHERE.holding(from.registers));
        let meets = |condition| self.view(from).holds_at(condition, at);
        if schedule.is_list_over(from.clock) || schedule.condition_at(from.clock).map_or(Ok(false), meets)? {
            return Ok(None);
        }
        let mut moves = Vec::new();
        for (action, heading) in tries {
            let written = &schedule.actions.actions[action];
            let begun = Play::begun(action, heading, Arc::clone(from), (!written.has_cost).into());
            moves.append(&mut self.perform(&written.stage, begun)?);
        }
        let clock = schedule.next(from.clock);
        for play in moves.iter_mut().filter(|_| clock != from.clock) {
            Arc::make_mut(&mut play.after).clock = clock;
        }
        let is_stable = schedule.ends_when_stable() && moves.iter().all(|play| play.after == *from);
        Ok((!is_stable).then_some(moves))
    }
}
