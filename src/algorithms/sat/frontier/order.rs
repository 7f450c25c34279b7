//! The order in which a sweep decides the variables, and its division into stages.

use super::tallies::TalliedModel;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;

/// A stage takes on another choice for as long as it has at most this many ways through.
const MAX_STAGE_WAYS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DecisionKind {
    Group,
    Gate,
    /// A variable that is in no group. Solutions that differ only in such variables count as one.
    Helper,
}

/// Something to decide: one of its options holds.
pub struct PendingDecision {
    pub options: Vec<Lit>,
    pub kind: DecisionKind,
    /// States are compared only between stages.
    pub stage: usize,
    rank: u32,
}

pub struct DecisionOrder {
    pub decisions: Vec<PendingDecision>,
    /// By variable, the index of its decision and the option that makes it true.
    homes: Vec<(usize, usize)>,
}

impl DecisionOrder {
    /// The groups go by the `rank` of their variables. Any other variable comes after the older ones that may define it:
    /// a gate's inputs, or else those of each constraint in which it is the newest.
    pub fn new(model: &Model, tallied: &TalliedModel, rank: &dyn Fn(usize) -> u32) -> Self {
        let decision = |options, kind, rank| PendingDecision { options, kind, stage: 0, rank };
        let variables = tallied.is_read.len();
        let (mut decisions, mut ranks) =
            (vec![decision(vec![Lit::TRUE], DecisionKind::Group, 0)], vec![None; variables]);
        ranks[0] = Some(0);
        for options in model.groups.iter() {
            let rank = options.iter().map(|lit| rank(lit.variable())).max().unwrap_or(0);
            options.iter().for_each(|lit| ranks[lit.variable()] = Some(rank));
            decisions.push(decision(options.to_vec(), DecisionKind::Group, rank));
        }
        let mut definers = vec![Vec::new(); variables];
        tallied.tallies.iter().for_each(|tally| definers[tally.variables().max().unwrap_or(0)].push(tally));
        for variable in (0..variables).filter(|&variable| tallied.is_read[variable]) {
            if ranks[variable].is_none() {
                let is_gate = definers[variable].iter().any(|tally| tally.output.is_some());
                let own = definers[variable].iter().filter(|tally| tally.output.is_some() == is_gate);
                let rank = own.flat_map(|tally| tally.variables()).filter_map(|older| ranks[older]).max().unwrap_or(0);
                ranks[variable] = Some(rank);
                let (lit, kind) =
                    (Lit::positive(variable), if is_gate { DecisionKind::Gate } else { DecisionKind::Helper });
                decisions.push(decision(vec![lit, !lit], kind, rank));
            }
        }
        decisions.sort_by_cached_key(|decision| decision.rank as usize);
        number_stages(&mut decisions);

        let mut homes = vec![(0, 0); variables];
        for (index, decision) in decisions.iter().enumerate() {
            for (option, lit) in decision.options.iter().enumerate().filter(|(_, lit)| lit.is_positive()) {
                homes[lit.variable()] = (index, option);
            }
        }
        Self { decisions, homes }
    }

    /// The index of the decision that settles a literal.
    pub fn decision_of(&self, lit: Lit) -> usize {
        self.homes[lit.variable()].0
    }

    /// Whether a literal holds if this option of its decision is taken.
    pub fn holds(&self, lit: Lit, option: usize) -> bool {
        (option == self.homes[lit.variable()].1) == lit.is_positive()
    }

    pub fn stage_of(&self, lit: Lit) -> usize {
        self.decisions[self.decision_of(lit)].stage
    }
}

/// A stage holds decisions of one rank. The ways through it can be numbered in 32 bits.
fn number_stages(decisions: &mut [PendingDecision]) {
    let (mut stage, mut rank, mut ways, mut numbers) = (0, 0, 1_usize, 1_u64);
    for decision in decisions {
        let (options, is_gate) = (decision.options.len(), decision.kind == DecisionKind::Gate);
        let is_crowded = !is_gate && ways.saturating_mul(options) > MAX_STAGE_WAYS;
        if decision.rank != rank || is_crowded || numbers * options as u64 > u32::MAX.into() {
            (stage, rank, ways, numbers) = (stage + 1, decision.rank, 1, 1);
        }
        decision.stage = stage;
        ways *= if is_gate { 1 } else { options };
        numbers *= options as u64;
    }
}
