//! Core-guided optimisation (OLL), with stratification and lazy totalizers.
//!
//! The cost is kept as a proven bound plus the weights of the wishes that fail. A core is a set
//! of wishes that cannot all hold: its least weight moves into the bound, and a new wish, that no
//! second one of them fails, accounts for the rest. A solution that meets every wish costs the
//! bound. New wishes wait until the old ones are satisfiable, which keeps cores small.

use rustc_hash::FxHashMap;

use super::literal::{Lit, Solution};
use super::oracle::{Oracle, Task, Verdict};
use super::progress::Incumbent;
use super::totalizer::Totalizer;
use crate::error::Result;

/// The effort spent on showing that a core can do without one of its wishes.
const SHRINK_CONFLICTS: u64 = 200;
const MAX_CORE_TO_SHRINK: usize = 200;

struct Wish {
    lit: Lit,
    weight: i64,
    /// The totalizer, and the count it must stay below, if that is what the wish says.
    counter: Option<(usize, usize)>,
}

struct Cores<'a> {
    oracle: Oracle<'a>,
    wishes: Vec<Wish>,
    index_of: FxHashMap<Lit, usize>,
    totalizers: Vec<Totalizer>,
    /// Wishes yet to be made: a totalizer, a count and a weight.
    delayed: Vec<(usize, usize, i64)>,
    bound: i64,
}

/// Improves `best` until it is proven optimal.
pub fn minimise(task: Task, best: &mut Incumbent) -> Result<()> {
    let mut cores = Cores::new(task)?;
    let mut threshold = cores.next_threshold(i64::MAX);
    best.raise_bound(cores.bound);
    while !best.is_optimal() {
        task.watch.check()?;
        let pressing = cores.wishes.iter().filter(|wish| wish.weight >= threshold);
        let assumptions: Vec<Lit> = pressing.map(|wish| wish.lit).collect();
        let mut offer = |solution: Solution| best.offer(task.model.cost(&solution), solution);
        match cores.oracle.solve(&assumptions)? {
            Verdict::Solved(solution) => {
                offer(solution);
                if !cores.make_delayed_wishes() {
                    threshold = cores.next_threshold(threshold);
                }
                cores.harden(best.cost() - cores.bound);
            }
            Verdict::Core(mut core) => {
                if (2..=MAX_CORE_TO_SHRINK).contains(&core.len()) {
                    core = cores.oracle.shrink(core, SHRINK_CONFLICTS, offer)?;
                }
                // Hardening rules out only what is no better than the incumbent.
                let bound = cores.relax(&core).unwrap_or(i64::MAX);
                best.raise_bound(bound);
            }
        }
    }
    Ok(())
}

impl<'a> Cores<'a> {
    fn new(task: Task<'a>) -> Result<Self> {
        let mut cores = Self {
            oracle: Oracle::new(task)?,
            wishes: Vec::new(),
            index_of: FxHashMap::default(),
            totalizers: Vec::new(),
            delayed: Vec::new(),
            bound: task.model.base_cost,
        };
        for (lits, penalty) in task.model.soft_clauses() {
            cores.wish_for_any(lits, penalty);
        }
        for lits in task.model.exclusions.iter().chain(task.model.groups.iter()) {
            cores.merge_rivals(lits);
        }
        Ok(cores)
    }

    fn wish_for_any(&mut self, lits: &[Lit], weight: i64) {
        if let [lit] = *lits {
            return self.wish(lit, weight, None);
        }
        let met = self.oracle.variable();
        self.oracle.clause(lits.iter().copied().chain([!met]));
        self.wish(met, weight, None);
    }

    fn wish(&mut self, lit: Lit, weight: i64, counter: Option<(usize, usize)>) {
        let index = *self.index_of.entry(lit).or_insert(self.wishes.len());
        if index == self.wishes.len() {
            self.wishes.push(Wish { lit, weight: 0, counter });
        }
        self.wishes[index].weight += weight;
    }

    /// Of wishes that exclude each other all but one must fail, which needs no search.
    fn merge_rivals(&mut self, exclusive: &[Lit]) {
        let mut rivals: Vec<usize> = exclusive.iter().filter_map(|lit| self.index_of.get(lit).copied()).collect();
        rivals.sort_unstable();
        rivals.dedup();
        rivals.retain(|&wish| self.wishes[wish].weight > 0);
        if rivals.len() > 1 {
            let weight = self.take_least_weight(&rivals);
            self.bound += weight * (rivals.len() as i64 - 1);
            let lits: Vec<Lit> = rivals.iter().map(|&wish| self.wishes[wish].lit).collect();
            self.wish_for_any(&lits, weight);
        }
    }

    fn take_least_weight(&mut self, wishes: &[usize]) -> i64 {
        let least = wishes.iter().map(|&wish| self.wishes[wish].weight).min().unwrap_or(0);
        wishes.iter().for_each(|&wish| self.wishes[wish].weight -= least);
        least
    }

    /// The next stratum reaches down to half the heaviest weight that has been left out.
    fn next_threshold(&self, threshold: i64) -> i64 {
        let left_out = self.wishes.iter().map(|wish| wish.weight).filter(|&weight| weight < threshold);
        left_out.max().unwrap_or(0) / 2 + 1
    }

    /// Pays for a core and returns the new bound, or `None` for the empty core.
    fn relax(&mut self, core: &[Lit]) -> Option<i64> {
        core.first()?;
        let members: Vec<usize> = core.iter().map(|lit| self.index_of[lit]).collect();
        let weight = self.take_least_weight(&members);
        self.bound += weight;
        let counters = members.iter().filter_map(|&wish| self.wishes[wish].counter);
        self.delayed.extend(counters.map(|(totalizer, count)| (totalizer, count + 1, weight)));
        let failures: Vec<Lit> = core.iter().map(|&lit| !lit).collect();
        if failures.len() > 1 {
            self.delayed.push((self.totalizers.len(), 2, weight));
            self.totalizers.push(Totalizer::new(&failures));
        }
        self.oracle.clause(failures);
        Some(self.bound)
    }

    fn make_delayed_wishes(&mut self) -> bool {
        let delayed = std::mem::take(&mut self.delayed);
        for &(totalizer, count, weight) in &delayed {
            if let Some(reached) = self.totalizers[totalizer].at_least(count, &mut self.oracle) {
                self.wish(!reached, weight, Some((totalizer, count)));
            }
        }
        !delayed.is_empty()
    }

    /// Requires the wishes that no better solution can afford to fail.
    fn harden(&mut self, gap: i64) {
        for wish in self.wishes.iter_mut().filter(|wish| wish.weight >= gap) {
            self.oracle.clause([wish.lit]);
            wish.weight = 0;
        }
    }
}
