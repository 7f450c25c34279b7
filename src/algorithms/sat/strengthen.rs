//! Redundant constraints that spare clause learning a pigeonhole proof.
//!
//! If at least k literals hold and they fall into disjoint exclusions, then at least k of those
//! exclusions are occupied. If at most k hold and they feed disjoint gates, then at most k of
//! those gates are on.

use rustc_hash::FxHashSet;

use super::literal::Lit;
use super::model::Model;

/// How many families of disjoint sets are tried for one sum.
const MAX_FAMILIES: usize = 4;
/// Shorter sums are easy as they are.
const MIN_TERMS: usize = 12;
/// Each sum takes a pass over the model.
const MAX_SUMS: usize = 8;

/// Disjoint sets of literals.
#[derive(Default)]
struct DisjointSets {
    members: FxHashSet<Lit>,
    /// Indices among the sets on offer.
    sets: Vec<usize>,
}

/// Puts each set in the first family that it is disjoint from.
fn families(sets: &[Vec<Lit>]) -> Vec<DisjointSets> {
    let mut families: Vec<DisjointSets> = (0..MAX_FAMILIES).map(|_| DisjointSets::default()).collect();
    for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.len() > 1) {
        let fits = |family: &&mut DisjointSets| !set.iter().any(|lit| family.members.contains(lit));
        if let Some(family) = families.iter_mut().find(fits) {
            family.members.extend(set);
            family.sets.push(index);
        }
    }
    families.retain(|family| !family.sets.is_empty());
    families
}

/// Adds constraints, and gates numbered after all other variables, that every solution meets.
pub fn strengthen(model: &mut Model) {
    let counts = model.sums.iter().filter(|sum| sum.terms.len() >= MIN_TERMS && sum.is_count());
    for sum in counts.take(MAX_SUMS).cloned().collect::<Vec<_>>() {
        let lits: Vec<Lit> = sum.lits().collect();
        let negated: Vec<Lit> = lits.iter().map(|&lit| !lit).collect();
        occupy_exclusions(model, &lits, sum.bound);
        limit_gates(model, &negated, lits.len() as i64 - sum.bound);
    }
}

fn occupy_exclusions(model: &mut Model, lits: &[Lit], least: i64) {
    let counted: FxHashSet<Lit> = lits.iter().copied().collect();
    let within = |set: &[Lit]| set.iter().copied().filter(|lit| counted.contains(lit)).collect();
    let sets: Vec<Vec<Lit>> = model.exclusions.iter().map(within).collect();
    for family in families(&sets) {
        let loose = lits.iter().copied().filter(|lit| !family.members.contains(lit));
        let places = (family.sets.len() + loose.clone().count()) as i64;
        if 2 * places <= 3 * least {
            let occupied = family.sets.iter().map(|&set| model.or(sets[set].iter().copied()));
            let terms: Vec<_> = occupied.chain(loose).map(|lit| (1, lit)).collect();
            model.at_least(&terms, least);
        }
    }
}

fn limit_gates(model: &mut Model, lits: &[Lit], most: i64) {
    let counted: FxHashSet<Lit> = lits.iter().copied().collect();
    let gates = model.gates.iter().filter(|gate| gate[1..].iter().all(|lit| counted.contains(lit)));
    let (outputs, sets): (Vec<Lit>, Vec<Vec<Lit>>) = gates.map(|gate| (gate[0], gate[1..].to_vec())).unzip();
    for family in families(&sets) {
        let loose = lits.iter().copied().filter(|lit| !family.members.contains(lit));
        let on = family.sets.iter().map(|&set| outputs[set]);
        model.at_most(&on.chain(loose).map(|lit| (1, lit)).collect::<Vec<_>>(), most);
    }
}
