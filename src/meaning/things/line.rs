//! `finish after N` where each state has one move. N may be far too large to count up to, but the
//! states come round again long before.

use std::sync::Arc;

use super::{Referee, Situation};
use crate::base::cycle::CycleFinder;
use crate::base::error::Result;
use crate::meaning::Scene;

/// The only way that there is.
pub struct OnlyRoute {
    pub moves: u64,
    pub cost: u128,
    /// Where it ends, if that finishes.
    pub finish: Option<Arc<Situation>>,
}

impl OnlyRoute {
    /// `None` if there is no `after`, or some state has moves to two others.
    pub fn follow(scene: &Scene) -> Result<Option<Self>> {
        let referee = Referee::of(scene)?;
        let Some(after) = referee.schedule.after.filter(|_| !referee.schedule.is_list) else { return Ok(None) };
        let (mut state, mut cost, mut cycles) = (Arc::clone(scene.situation()?), 0, CycleFinder::default());
        let first_clock = state.clock;
        loop {
            let timeless = Situation { clock: state.clock % referee.schedule.period(), ..Situation::clone(&state) };
            if let Some((period, earlier_cost)) = cycles.visit(&timeless, cost) {
                let rounds = (after - state.clock) / period;
                cost += u128::from(rounds) * (cost - earlier_cost);
                Arc::make_mut(&mut state).clock += rounds * period;
                cycles = CycleFinder::default();
            }
            let moves = state.clock - first_clock;
            let Some(plays) = referee.moves(&state)? else {
                return Ok(Some(Self { moves, cost, finish: Some(state) }));
            };
            let Some(cheapest) = plays.iter().min_by_key(|play| play.cost) else {
                return Ok(Some(Self { moves, cost, finish: None }));
            };
            if plays.iter().any(|play| play.after != cheapest.after) {
                return Ok(None);
            }
            (state, cost) = (Arc::clone(&cheapest.after), cost + cheapest.cost as u128);
        }
    }
}
