//! Counts solutions, or finds the cheapest, by sweeping a frontier across the model, as a transfer matrix does across a
//! narrow board.
//!
//! The groups are decided in a given [`order`]. All that the rest of the model can see of the decisions so far is how
//! much each *open* constraint still needs, and which edges across the frontier are in one component. A constraint is
//! open if it has variables on both sides. Those [`tallies`] and [`components`], packed into a few words, are a state.
//! Each state carries the number of ways to come to it, or the cheapest.

mod components;
mod ledgers;
mod order;
mod plugs;
mod schedule;
mod state;
mod tallies;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use self::ledgers::{Ledger, WayCosts, WayCounts};
use self::order::DecisionOrder;
use self::schedule::{StageCrossing, SweepSchedule};
use self::state::FrontierState;
use self::tallies::TalliedModel;
use super::literal::Solution;
use super::model::Model;
use crate::algorithms::search::{HashNumbering, Numbering};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// No more states than this are kept at once.
const MAX_STATES: usize = 1 << 22;
/// A search for the cheapest keeps the way to every state, and so takes no more than this many in all.
const MAX_TRACED: u64 = 1 << 26;
/// Without so many bytes to spare for each state, a sweep leaves the model to a search that needs less.
const ROOM_PER_STATE: usize = 256;
/// So many states cross a stage together.
const BATCH: usize = 64;
/// A frontier is narrow if the model has this many decisions for each bit of a state.
const LENGTH_PER_WIDTH: usize = 6;

/// For a variable of a group, where the group comes in each of two orders. The one with the narrower frontier is used.
pub type Ranks<'a> = dyn Fn(usize) -> [u32; 2] + Sync + 'a;

pub struct FrontierSweep<'a> {
    model: &'a Model,
    /// With the gates of the soft clauses.
    variables: usize,
    schedule: SweepSchedule,
}

impl<'a> FrontierSweep<'a> {
    /// `None` if the frontier is too wide in both orders. The caller must have no lazy constraints.
    pub fn new(model: &'a Model, ranks: &Ranks) -> Option<Self> {
        let (tallied, graphs) = (TalliedModel::new(model), plugs::merged(&model.graphs));
        let schedules = (0..2).filter_map(|way| {
            SweepSchedule::new(
                &tallied,
                &graphs,
                &DecisionOrder::new(model, &tallied, &|variable| ranks(variable)[way]),
            )
        });
        let schedule = schedules.min_by_key(|schedule| schedule.open_bits)?;
        Some(Self { model, variables: tallied.is_read.len(), schedule })
    }

    pub fn is_narrow(&self) -> bool {
        let SweepSchedule { decisions, open_bits, .. } = self.schedule;
        LENGTH_PER_WIDTH * (open_bits / decisions) <= decisions
    }

    /// `None` as soon as it looks like taking more than so many states in all, or some times that if each state stands for
    /// many ways. Also if the options of a solution do not settle its helper variables.
    pub fn count(&self, budget: u64, watch: &Watch) -> Result<Option<BigUint>> {
        let mut counts = WayCounts::new();
        Ok(self.sweep(budget, &mut counts, watch)?.then(|| counts.total()))
    }

    /// A solution of least cost. `None` if there is none, or as soon as it looks like taking more than so many states.
    pub(super) fn cheapest(&self, budget: u64, watch: &Watch) -> Result<Option<Solution>> {
        let mut costs = WayCosts::new();
        let is_swept = self.sweep(budget.min(MAX_TRACED), &mut costs, watch)?;
        let Some(taken) = is_swept.then(|| costs.retraced()).flatten() else { return Ok(None) };
        let mut solution = Solution::blank(self.variables);
        for (stage, options) in self.schedule.stages.iter().rev().zip(taken) {
            stage.for_each_value(options, |lit| solution.set(lit));
        }
        solution.0.truncate(self.model.variables);
        self.model.evaluate_gates(&mut solution);
        Ok(Some(solution))
    }

    /// Says whether it came to the end.
    fn sweep(&self, budget: u64, ledger: &mut dyn Ledger, watch: &Watch) -> Result<bool> {
        let (mut present, mut next) = (HashNumbering::default(), HashNumbering::default());
        let (mut crossings, mut spare, mut spent) = (Vec::new(), Vec::new(), 0);
        present.number(FrontierState::NONE)?;
        for (index, stage) in self.schedule.stages.iter().enumerate() {
            let (states, stages_left) = (present.states(), (self.schedule.stages.len() - index) as u64);
            let foreseen = spent + states.len() as u64 * stages_left;
            let is_too_long = foreseen > budget && foreseen / ledger.merit() > budget;
            if is_too_long || watch.afford(ROOM_PER_STATE * states.len()).is_err() {
                return Ok(false);
            }
            spent += states.len() as u64;
            for (batch, first) in states.chunks(BATCH).zip((0..).step_by(BATCH)) {
                crossings.clear();
                crossings.extend(batch.iter().zip(first..).map(|(&state, from)| StageCrossing {
                    state,
                    from,
                    options: 0,
                    cost: 0,
                }));
                let are_helpers_settled = self.schedule.cross(stage, &mut crossings, &mut spare);
                if !are_helpers_settled && ledger.needs_settled_helpers() || next.states().len() > MAX_STATES {
                    return Ok(false);
                }
                watch.spend(batch.len() + crossings.len())?;
                crossings.iter().for_each(|crossing| next.prefetch(&crossing.state));
                for crossing in &crossings {
                    ledger.add(crossing, next.number(crossing.state)? as usize);
                }
            }
            ledger.advance();
            present.clear();
            std::mem::swap(&mut present, &mut next);
        }
        Ok(true)
    }
}
