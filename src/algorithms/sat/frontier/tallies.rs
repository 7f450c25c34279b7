//! Every constraint but the graphs, as a *tally*: a sum that has to reach a bound.
//!
//! A state holds what a tally still needs, less the least that it could need by then. That is 0 before it opens and
//! after it closes, so its bits can then serve another.

use rustc_hash::FxHashSet;

use super::state::{BitField, FieldPool, FrontierState};
use crate::algorithms::sat::graph::MemberGraph;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;

/// The weights of the true terms must reach the bound. With an output, that says instead whether they do.
pub struct FrontierTally {
    pub terms: Vec<(i64, Lit)>,
    pub bound: i64,
    pub output: Option<Lit>,
}

impl FrontierTally {
    fn count(lits: impl Iterator<Item = Lit>, bound: i64, output: Option<Lit>) -> Self {
        Self { terms: lits.map(|lit| (1, lit)).collect(), bound, output }
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|term| term.1).chain(self.output).map(Lit::variable)
    }
}

/// A model, as a sweep reads it.
pub struct TalliedModel {
    /// The constraints, and the gates that anything depends on.
    pub tallies: Vec<FrontierTally>,
    /// Each penalty is due unless its literal holds.
    pub wishes: Vec<(Lit, i64)>,
    /// By variable, whether anything depends on it. After the model's own come the gates of the soft clauses.
    pub is_read: Vec<bool>,
}

impl TalliedModel {
    pub fn new(model: &Model) -> Self {
        // A rule about neighbours often gives each clause twice, and each would take a bit of the state.
        let mut met = FxHashSet::default();
        let clauses = model.clauses.iter().filter(|&lits| met.insert(lits));
        let mut tallies: Vec<FrontierTally> =
            clauses.map(|lits| FrontierTally::count(lits.iter().copied(), 1, None)).collect();
        for lits in model.exclusions.iter() {
            tallies.push(FrontierTally::count(lits.iter().map(|&lit| !lit), lits.len() as i64 - 1, None));
        }
        tallies.extend(model.sums.iter().map(|sum| FrontierTally {
            terms: sum.terms.clone(),
            bound: sum.bound,
            output: None,
        }));

        let (mut wishes, mut is_read) = (Vec::new(), vec![false; model.variables]);
        for (lits, penalty) in model.soft_clauses() {
            let wish = if let [only] = *lits { only } else { Lit::positive(is_read.len()) };
            if lits.len() != 1 {
                is_read.push(true);
                tallies.push(FrontierTally::count(lits.iter().copied(), 1, Some(wish)));
            }
            wishes.push((wish, penalty));
        }
        tallies.iter().flat_map(FrontierTally::variables).for_each(|variable| is_read[variable] = true);
        let others = wishes.iter().map(|wish| wish.0).chain(model.graphs.iter().flat_map(MemberGraph::lits));
        others.for_each(|lit| is_read[lit.variable()] = true);
        for gate in model.gates.iter().rev() {
            if is_read[gate[0].variable()] {
                gate.iter().for_each(|lit| is_read[lit.variable()] = true);
                tallies.push(FrontierTally::count(gate[1..].iter().copied(), 1, Some(gate[0])));
            }
        }
        // A constraint with no terms is then met by the first decision, which is that of the constant.
        tallies.iter_mut().filter(|tally| tally.terms.is_empty()).for_each(|tally| tally.terms.push((1, Lit::FALSE)));
        Self { tallies, wishes, is_read }
    }
}

/// The need becomes the field plus `change`, but at least 0. If that is in the range, the field keeps what it has above
/// the range's start. If not, there is no solution this way.
pub struct NeedChange {
    field: BitField,
    change: i64,
    allowed: [i64; 2],
}

impl NeedChange {
    /// Sets a field of one bit, which is 0 so far.
    pub fn raising(field: BitField) -> Self {
        Self { field, change: 1, allowed: [0, 1] }
    }

    /// Says whether the tally can still be met.
    #[inline(always)]
    pub fn apply(&self, state: &mut FrontierState) -> bool {
        let (need, [least, most]) = ((self.field.get(state) as i64 + self.change).max(0), self.allowed);
        self.field.set(state, (need - least) as u64);
        (least..=most).contains(&need)
    }
}

/// A tally, as the decisions go by.
pub struct OpenTally {
    pub field: Option<BitField>,
    /// The least that it can need so far, and the most that the decisions to come can give.
    pub least_need: i64,
    pub to_come: i64,
    pub last_decision: usize,
}

impl OpenTally {
    /// What each option of a decision does here. With no gains, the decision is that of the tally's output.
    pub fn advance(&mut self, tally: &FrontierTally, gains: &[i64], pool: &mut FieldPool) -> Option<Vec<NeedChange>> {
        let largest = if tally.output.is_some() { 1 } else { tally.bound.min(self.to_come - tally.bound) };
        let field = *self.field.insert(self.field.or_else(|| pool.take(largest.max(0) as u64))?);
        let before = self.least_need;
        let Some(&best) = gains.iter().max() else {
            // The output is true in the first option, where nothing may be needed, and false in the second.
            return Some([0, 1].map(|need| NeedChange { field, change: before, allowed: [need, need] }).into());
        };
        (self.least_need, self.to_come) = ((before - best).max(0), self.to_come - best);
        let allowed = [self.least_need, if tally.output.is_some() { 1 } else { self.to_come }];
        Some(gains.iter().map(|gain| NeedChange { field, change: before - gain, allowed }).collect())
    }
}
