//! Clauses that every solution meets and that a fractional solution breaks.
//!
//! If two gates are on and no one option of a group feeds both, then some input from outside the
//! group is on. Adding up the gates' own rows counts their common inputs twice; this counts them
//! once, and so closes most of the gap where a group can serve one gate or the other.

use rustc_hash::FxHashSet;

use super::views::{Mask, Views};
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;
use crate::base::lists::Lists;

/// How far a cut must be broken to be worth a row.
const MIN_VIOLATION: f32 = 0.05;
/// Pairs of a group's gates are tried only among this many.
const MAX_GATES: usize = 64;

pub struct Cuts<'a> {
    gates: &'a Lists<Lit>,
    views: Views,
    /// For each group, the gates that it feeds.
    fed: Lists<u32>,
    /// The group and the two gates of each cut so far.
    made: FxHashSet<(u32, u32, u32)>,
}

impl<'a> Cuts<'a> {
    pub fn new(model: &'a Model) -> Self {
        let views = Views::new(model);
        let mut pairs = Vec::new();
        for (gate, index) in model.gates.iter().zip(0..) {
            let inputs = gate[1..].iter().filter_map(|&input| views.of(input));
            pairs.extend(inputs.map(|view| (view.group as usize, index)));
        }
        pairs.dedup();
        let fed = Lists::collect(model.groups.len(), pairs.iter().copied());
        Self { gates: &model.gates, views, fed, made: FxHashSet::default() }
    }

    /// For each group, the new cut that these values break most.
    pub fn broken_by(&mut self, value: impl Fn(Lit) -> f32) -> Vec<Vec<Lit>> {
        let mut cuts = Vec::new();
        for group in 0..self.fed.len() as u32 {
            let Some((one, other)) = self.worst_pair(group, &value) else {
                continue;
            };
            self.made.insert((group, one, other));
            let outputs = [one, other].map(|gate| !self.gates[gate as usize][0]);
            let mut cut: Vec<Lit> = self.outside(one, group).chain(self.outside(other, group)).chain(outputs).collect();
            cut.sort_unstable();
            cut.dedup();
            cuts.push(cut);
        }
        cuts
    }

    fn worst_pair(&self, group: u32, value: impl Fn(Lit) -> f32 + Copy) -> Option<(u32, u32)> {
        let output = |gate: u32| value(self.gates[gate as usize][0]);
        // How much of each gate's value must come from the group.
        let leaning = self.fed[group as usize].iter().filter_map(|&gate| {
            let lean = output(gate) - self.outside(gate, group).map(value).sum::<f32>();
            (lean > MIN_VIOLATION).then(|| (gate, self.inside(gate, group), lean))
        });
        let leaning: Vec<_> = leaning.take(MAX_GATES).collect();
        let (mut worst, mut pair) = (MIN_VIOLATION, None);
        for (at, &(one, options, lean)) in leaning.iter().enumerate() {
            for &(other, ..) in leaning[..at].iter().filter(|other| other.1 & options == 0) {
                let fresh = self.outside(other, group).filter(|lit| !self.gates[one as usize].contains(lit));
                let violation = lean + output(other) - 1.0 - fresh.map(value).sum::<f32>();
                if violation > worst && !self.made.contains(&(group, one, other)) {
                    (worst, pair) = (violation, Some((one, other)));
                }
            }
        }
        pair
    }

    /// The options of the group that turn the gate on.
    fn inside(&self, gate: u32, group: u32) -> Mask {
        let views = self.gates[gate as usize][1..].iter().filter_map(|&lit| self.views.of(lit));
        views.filter(|view| view.group == group).fold(0, |mask, view| mask | view.mask)
    }

    /// The gate's other inputs.
    fn outside(&self, gate: u32, group: u32) -> impl Iterator<Item = Lit> {
        let inputs = self.gates[gate as usize][1..].iter().copied();
        inputs.filter(move |&lit| self.views.of(lit).is_none_or(|view| view.group != group))
    }
}
