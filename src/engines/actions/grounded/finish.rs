//! The condition of `finish`, as bounds on sums over the facts of a state.
//!
//! `all(box: target)` says that no cell has a box and is no target. Each cell adds to that count by what is on
//! it alone, so the count is a constant plus a weight for each fact.

use super::model::{Fact, FactId, GroundModel};
use crate::engines::actions::local::{Reads, Supposing};
use crate::engines::{Attempt, speculate};
use crate::language::rules::{Aggregate, Comparison, Expr, Fold, Needs, Value};
use crate::meaning::{At, Scene};

/// The weights of a finishing state's facts add up to something within `low..=high`.
pub struct Tally {
    /// By fact.
    pub weights: Vec<i64>,
    pub low: i64,
    pub high: i64,
}

#[derive(Default)]
pub struct FinishFacts<'a> {
    pub tallies: Vec<Tally>,
    /// The conditions that are no such bound.
    pub rest: Vec<&'a Expr>,
    /// Whether a state finishes when no move changes it. There are then no conditions.
    pub is_stability: bool,
}

/// Sums of numbers this small cannot overflow.
const LARGEST: i64 = 1 << 40;

impl<'a> FinishFacts<'a> {
    pub fn of(scene: &Scene, model: &GroundModel, condition: Option<&'a Expr>) -> Attempt<Self> {
        let mut target = Self { is_stability: condition.is_none(), ..Self::default() };
        for part in condition.into_iter().flat_map(Expr::conjuncts) {
            match tally(scene, model, part) {
                Some(tally) => target.tallies.push(tally),
                None if Reads::of(scene.problem.rules, part) == Reads::Nothing => {
                    let low = i64::from(!speculate(scene.holds_at(part, At::NOWHERE))?);
                    target.tallies.push(Tally { weights: vec![0; model.facts.len()], low, high: 0 });
                }
                None => target.rest.push(part),
            }
        }
        Ok(target)
    }

    #[inline(always)]
    pub fn tallies_hold(&self, facts: &[FactId]) -> bool {
        let total = |tally: &Tally| facts.iter().map(|&fact| tally.weights[fact as usize]).sum();
        self.tallies.iter().all(|tally| (tally.low..=tally.high).contains(&total(tally)))
    }

    /// By fact, false if no finishing state can have it: with it, a tally misses its range wherever the other things are.
    pub fn possible_facts(&self, model: &GroundModel, conserved: &[bool]) -> Vec<bool> {
        let mut possible = vec![true; model.facts.len()];
        for tally in &self.tallies {
            for (sign, most) in [(1, tally.high), (-1, -tally.low)] {
                let weight = |fact: usize| sign * tally.weights[fact];
                // The least that a sort's things can add, and by how much the last of them may be lighter than a given one.
                let mut weights = vec![Vec::new(); model.sorts.len()];
                model.facts.iter().enumerate().for_each(|(fact, Fact { sort, .. })| weights[*sort].push(weight(fact)));
                let (mut least, mut heaviest) = (0, vec![0; model.sorts.len()]);
                for (sort, weights) in weights.iter_mut().enumerate() {
                    weights.sort_unstable();
                    let count = if conserved[sort] {
                        model.sorts[sort].count
                    } else {
                        weights.partition_point(|&weight| weight < 0)
                    };
                    least += weights[..count].iter().sum::<i64>();
                    heaviest[sort] = weights[..count].last().filter(|_| conserved[sort]).map_or(0, |&weight| weight);
                }
                for (fact, Fact { sort, .. }) in model.facts.iter().enumerate() {
                    possible[fact] &= least + (weight(fact) - heaviest[*sort]).max(0) <= most;
                }
            }
        }
        possible
    }
}

fn tally(scene: &Scene, model: &GroundModel, condition: &Expr) -> Option<Tally> {
    let is_fixed = |expr| Reads::of(scene.problem.rules, expr) == Reads::Nothing;
    let number = |expr| scene.value(expr).ok()?.to_int().filter(|number| (-LARGEST..LARGEST).contains(number));
    let (counted, comparison, bound) = match condition {
        Expr::Aggregate(counted) if matches!(counted.fold, Fold::All | Fold::No) => (counted, Comparison::Equal, 0),
        Expr::Compare(comparison, both) => match &**both {
            [Expr::Aggregate(counted), bound] if matches!(counted.fold, Fold::Count | Fold::Sum) && is_fixed(bound) => {
                (counted, *comparison, number(bound)?)
            }
            _ => return None,
        },
        _ => return None,
    };
    let (base, weights) = weighed(scene, model, counted)?;
    let (bound, far) = (bound - base, i64::MAX / 2);
    let (low, high) = match comparison {
        Comparison::Equal => (bound, bound),
        Comparison::Less => (-far, bound - 1),
        Comparison::AtMost => (-far, bound),
        Comparison::Greater => (bound + 1, far),
        Comparison::AtLeast => (bound, far),
        Comparison::Unequal => return None,
    };
    Some(Tally { weights, low, high })
}

/// A function's count or sum on a bare board, and what each fact adds. `all` counts the cells that break it.
fn weighed(scene: &Scene, model: &GroundModel, counted: &Aggregate) -> Option<(i64, Vec<i64>)> {
    let rules = scene.problem.rules;
    let Reads::OwnCell(layer) = Reads::of(rules, &counted.among).and(Reads::of(rules, &counted.body)) else {
        return None;
    };
    if !counted.is_over_board() || counted.needs.any(Needs::VIEWPOINT) {
        return None;
    }
    let term = |cell, item| {
        let supposing = Supposing { scene, at: scene.at(cell), item };
        if !counted.among.evaluate(&supposing).ok()?.is_true() {
            return Some(0);
        }
        match counted.body.evaluate(&supposing).ok()? {
            Value::Bool(holds) => Some(i64::from(holds != (counted.fold == Fold::All))),
            amount => amount.to_int().filter(|amount| (-LARGEST..LARGEST).contains(amount)),
        }
    };
    let mut bare = vec![0; scene.problem.shape.place_count()];
    for cell in scene.problem.shape.cells() {
        bare[cell.index()] = term(cell, None)?;
    }
    let weight = |Fact { sort, cells }: &Fact| {
        let sort = &model.sorts[*sort];
        let cells = cells.iter().filter(|_| sort.layer == layer);
        cells.map(|&cell| Some(term(cell, Some((sort.thing, sort.value)))? - bare[cell.index()])).sum::<Option<i64>>()
    };
    Some((bare.iter().sum(), model.facts.iter().map(weight).collect::<Option<_>>()?))
}
