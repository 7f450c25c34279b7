//! Rules out options that some other option of the same group always matches or beats.
//!
//! Swapping option `b` for `a` surely gains the clauses that `a` meets and no other group can,
//! and at worst loses every clause that `b` meets and `a` does not. If the gain covers the loss,
//! `b` goes. That may settle clauses, or leave them to one group, so neighbours are tried again.
//! A hard clause weighs more than all soft ones; a group in any other constraint is left alone.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::views::{Mask, OptionSet, Views, all_of, members};
use crate::algorithms::sat::literal::Lit;
use crate::algorithms::sat::model::{MAX_TOTAL_WEIGHT, Model};
use crate::base::error::Result;
use crate::base::lists::Lists;
use crate::base::watch::Watch;

const HARD: i64 = MAX_TOTAL_WEIGHT + 1;

/// Which optima must survive.
#[derive(Clone, Copy, PartialEq)]
pub enum Optima {
    One,
    All,
}

#[derive(Clone, Copy)]
struct Clause {
    weight: i64,
    /// How many groups and other literals can still meet it, but 0 only once it is surely met.
    hopes: u32,
    /// Its index among the model's soft clauses followed by its hard ones.
    source: u32,
}

/// The weight of the clauses that a group meets with just these options.
struct Stake {
    mask: Mask,
    /// Of those that nothing else can meet.
    alone: i128,
    total: i128,
}

struct Reducer<'a> {
    model: &'a Model,
    views: Views,
    clauses: Vec<Clause>,
    /// For each clause, how each of its groups meets it.
    entries: Lists<OptionSet>,
    /// For each group, its clauses and how it meets them.
    occurrences: Lists<(u32, Mask)>,
    alive: Vec<Mask>,
    /// Groups to look at. One that must be left alone counts as always waiting.
    is_waiting: Vec<bool>,
    queue: VecDeque<u32>,
    stakes: Vec<Stake>,
}

/// A model over the same variables with fewer options and clauses, and the same least cost.
pub fn reduce(model: &Model, keep: Optima, watch: &Watch) -> Result<Model> {
    let mut reducer = Reducer::new(model, watch)?;
    while let Some(group) = reducer.queue.pop_front() {
        watch.tick()?;
        let group = group as usize;
        let survivors = reducer.undominated(group, keep);
        if survivors != reducer.alive[group] {
            reducer.restrict(group, survivors);
        }
        reducer.is_waiting[group] = false;
    }
    reducer.rebuild(watch)
}

impl<'a> Reducer<'a> {
    fn new(model: &'a Model, watch: &Watch) -> Result<Self> {
        let views = Views::new(model);
        let alive: Vec<Mask> = model.groups.iter().map(all_of).collect();
        let (mut clauses, mut entries) = (Vec::new(), Lists::default());
        let (mut masks, mut groups) = (vec![0; alive.len()], Vec::new());
        let hard = model.clauses.iter().map(|lits| (lits, HARD));
        for (source, (lits, weight)) in model.soft_clauses().chain(hard).enumerate() {
            watch.tick()?;
            let (mut others, mut is_met) = (0, false);
            for &lit in lits {
                let Some(OptionSet { group, mask }) = views.of(lit) else {
                    others += 1;
                    continue;
                };
                if masks[group as usize] == 0 {
                    groups.push(group);
                }
                masks[group as usize] |= mask;
                is_met |= masks[group as usize] == alive[group as usize];
            }
            if !is_met {
                clauses.push(Clause { weight, hopes: (groups.len() as u32 + others).max(1), source: source as u32 });
                entries.push(groups.iter().map(|&group| OptionSet { group, mask: masks[group as usize] }));
            }
            groups.drain(..).for_each(|group| masks[group as usize] = 0);
        }
        let pairs = entries.iter().zip(0..).flat_map(|(views, clause): (&[OptionSet], u32)| {
            views.iter().map(move |view| (view.group as usize, (clause, view.mask)))
        });
        let occurrences = Lists::collect(alive.len(), pairs);

        let mut is_free: Vec<bool> = model.groups.iter().map(|options| views.of(options[0]).is_some()).collect();
        let summed = model.sums.iter().flat_map(|sum| &sum.terms).map(|term| &term.1);
        let bound = summed.chain(model.exclusions.items()).chain(model.gates.items()).chain(&model.lazy_scope);
        bound.filter_map(|&lit| views.of(lit)).for_each(|view| is_free[view.group as usize] = false);
        let queue = (0..alive.len() as u32).filter(|&group| is_free[group as usize]).collect();
        let is_waiting = vec![true; alive.len()];
        Ok(Self { model, views, clauses, entries, occurrences, alive, is_waiting, queue, stakes: Vec::new() })
    }

    fn undominated(&mut self, group: usize, keep: Optima) -> Mask {
        let mut alive = self.alive[group];
        self.stakes.clear();
        for &(clause, mask) in &self.occurrences[group] {
            let (Clause { weight, hopes, .. }, mask) = (self.clauses[clause as usize], mask & alive);
            if hopes > 0 && mask != 0 {
                let (alone, total) = (i128::from(if hopes == 1 { weight } else { 0 }), i128::from(weight));
                match self.stakes.iter_mut().rfind(|stake| stake.mask == mask) {
                    Some(stake) => (stake.alone, stake.total) = (stake.alone + alone, stake.total + total),
                    None => self.stakes.push(Stake { mask, alone, total }),
                }
            }
        }
        let margin = i128::from(keep == Optima::All);
        for worse in members(alive) {
            let gain = |better: usize| -> i128 {
                let change = |stake: &Stake| match (stake.mask >> better & 1, stake.mask >> worse & 1) {
                    (1, 0) => stake.alone,
                    (0, 1) => -stake.total,
                    _ => 0,
                };
                self.stakes.iter().map(change).sum()
            };
            if members(alive ^ 1 << worse).any(|better| gain(better) >= margin) {
                alive ^= 1 << worse;
            }
        }
        alive
    }

    fn restrict(&mut self, group: usize, survivors: Mask) {
        let before = std::mem::replace(&mut self.alive[group], survivors);
        for &(index, mask) in &self.occurrences[group] {
            let clause = &mut self.clauses[index as usize];
            if clause.hopes == 0 || mask & before == 0 {
                continue;
            } else if mask & survivors == survivors {
                clause.hopes = 0;
            } else if mask & survivors == 0 && clause.hopes > 1 {
                clause.hopes -= 1;
            } else {
                continue;
            }
            if clause.hopes <= 1 {
                for &OptionSet { group, mask } in &self.entries[index as usize] {
                    let alive = self.alive[group as usize];
                    if mask & alive != 0
                        && !alive.is_power_of_two()
                        && !std::mem::replace(&mut self.is_waiting[group as usize], true)
                    {
                        self.queue.push_back(group);
                    }
                }
            }
        }
    }

    /// The model with the dead options forbidden, and equal soft clauses merged.
    fn rebuild(&self, watch: &Watch) -> Result<Model> {
        let model = self.model;
        let mut reduced = model.without_clauses();
        for (options, &alive) in model.groups.iter().zip(&self.alive) {
            members(all_of(options) ^ alive).for_each(|dead| reduced.clause([!options[dead]]));
        }
        let (mut lits, mut index_by_hash) = (Vec::new(), FxHashMap::default());
        for (index, clause) in self.clauses.iter().enumerate().filter(|(_, clause)| clause.hopes > 0) {
            watch.tick()?;
            self.live_literals(index, &mut lits);
            if clause.weight == HARD {
                reduced.clause(lits.iter().copied());
            } else if lits.is_empty() {
                reduced.add_cost(clause.weight);
            } else {
                let twin = *index_by_hash.entry(FxBuildHasher.hash_one(&lits)).or_insert(reduced.softs.len());
                if twin < reduced.softs.len() && reduced.softs[twin] == lits {
                    reduced.penalties[twin] += clause.weight;
                } else {
                    reduced.soft_clause(lits.iter().copied(), clause.weight);
                }
            }
        }
        Ok(reduced)
    }

    fn live_literals(&self, clause: usize, lits: &mut Vec<Lit>) {
        let model = self.model;
        lits.clear();
        for &OptionSet { group, mask } in &self.entries[clause] {
            let live = members(mask & self.alive[group as usize]);
            lits.extend(live.map(|option| model.groups[group as usize][option]));
        }
        let source = self.clauses[clause].source as usize;
        let written = match source.checked_sub(model.softs.len()) {
            Some(hard) => &model.clauses[hard],
            None => &model.softs[source],
        };
        lits.extend(written.iter().filter(|&&lit| self.views.of(lit).is_none()));
        lits.sort_unstable();
        lits.dedup();
    }
}
