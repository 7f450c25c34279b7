//! A bound from each sum alone: what it costs to reach it with the cheapest literals.
//!
//! "At least 12 of these, and each costs 1" is a pigeonhole proof for clause learning, and a sort here.

use rustc_hash::FxHashMap;

use super::progress::Incumbent;
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::Model;
use crate::base::error::Result;
use crate::base::watch::Watch;

pub fn raise_bound(model: &Model, best: &mut Incumbent, watch: &Watch) -> Result<()> {
    let mut prices: FxHashMap<Lit, i64> = FxHashMap::default();
    for (lits, penalty) in model.soft_clauses().filter(|(lits, _)| lits.len() == 1 && !model.sums.is_empty()) {
        *prices.entry(!lits[0]).or_default() += penalty;
    }
    for sum in &model.sums {
        watch.spend(sum.terms.len())?;
        let priced =
            |&(weight, lit): &(i64, Lit)| (i128::from(prices.get(&lit).copied().unwrap_or(0)), i128::from(weight));
        let mut items: Vec<(i128, i128)> = sum.terms.iter().map(priced).collect();
        items.sort_by(|one, other| (one.0 * other.1).cmp(&(other.0 * one.1)));
        let (mut lacking, mut cost) = (i128::from(sum.bound), 0);
        for (price, weight) in items {
            // The last item is taken in part, and a cost is a whole number.
            let taken = weight.min(lacking);
            cost += (price * taken + weight - 1) / weight;
            lacking -= taken;
        }
        best.raise_bound(model.base_cost + cost as i64);
    }
    Ok(())
}
