//! A model's cost in the form that core-guided search starts from.

use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;
use crate::base::lists::Lists;

/// The cost, times `scale`, as a constant and terms of positive weight.
#[derive(Default)]
pub struct Objective {
    pub scale: i64,
    pub base: i64,
    /// Each costs its weight unless one of its literals holds.
    pub wanted: Lists<Lit>,
    pub wanted_weights: Vec<i64>,
    /// Each costs its weight for every true literal but the first.
    pub crowded: Lists<Lit>,
    pub crowded_weights: Vec<i64>,
    /// Terms lighter than this wait until the rest are dealt with.
    pub first_stratum: i64,
}

impl Objective {
    /// The cost as the model states it.
    pub fn plain(model: &Model) -> Self {
        Self {
            scale: 1,
            base: model.base_cost,
            wanted: model.softs.clone(),
            wanted_weights: model.penalties.clone(),
            first_stratum: model.penalties.iter().max().map_or(1, |heaviest| heaviest / 2 + 1),
            ..Self::default()
        }
    }

    pub fn want(&mut self, lits: impl IntoIterator<Item = Lit>, weight: i64) {
        if weight > 0 {
            self.wanted.push(lits);
            self.wanted_weights.push(weight);
        }
    }

    pub fn crowd(&mut self, lits: &[Lit], weight: i64) {
        if let [one, other] = *lits {
            self.want([!one, !other], weight);
        } else if weight > 0 && lits.len() > 2 {
            self.crowded.push(lits.iter().copied());
            self.crowded_weights.push(weight);
        }
    }
}
