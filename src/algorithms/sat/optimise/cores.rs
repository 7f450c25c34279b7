//! Core-guided optimisation (OLL), with stratification and lazy totalizers.
//!
//! The cost is kept as a proven bound plus the weights of the wishes that fail. A core is a set
//! of wishes that cannot all hold: its least weight moves into the bound, and a new wish, that no
//! second one of them fails, accounts for the rest. A solution that meets every wish costs the
//! bound. New wishes wait until the old ones are satisfiable, which keeps cores small.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::objective::Objective;
use super::progress::Incumbent;
use crate::algorithms::sat::literal::{Lit, Solution};
use crate::algorithms::sat::oracle::{Oracle, Task, Verdict};
use crate::algorithms::sat::totalizer::Totalizer;
use crate::base::error::Result;

/// The search spent on showing that a core can do without one of its wishes.
const SHRINK_DECISIONS: u64 = 10;
const MAX_CORE_TO_SHRINK: usize = 200;

struct Wish {
    lit: Lit,
    weight: i64,
    /// The totalizer, and the count it must stay below, if that is what the wish says.
    counter: Option<(usize, usize)>,
}

pub struct Cores<'a> {
    task: Task<'a>,
    oracle: Oracle<'a>,
    wishes: Vec<Wish>,
    index_of: FxHashMap<Lit, usize>,
    totalizers: Vec<Totalizer>,
    /// Wishes yet to be made: a totalizer, a count and a weight.
    delayed: Vec<(usize, usize, i64)>,
    /// Lighter wishes are not assumed yet.
    threshold: i64,
    /// Weights and the bound are costs times `scale`, and costs are multiples of `grain`.
    bound: i64,
    scale: i64,
    grain: i64,
}

impl<'a> Cores<'a> {
    pub fn new(task: Task<'a>, objective: &Objective) -> Result<Self> {
        let mut cores = Self {
            task,
            oracle: task.oracle()?,
            wishes: Vec::new(),
            index_of: FxHashMap::default(),
            totalizers: Vec::new(),
            delayed: Vec::new(),
            threshold: objective.first_stratum,
            bound: objective.base,
            scale: objective.scale,
            grain: task.model.grain(),
        };
        for (lits, &weight) in objective.wanted.iter().zip(&objective.wanted_weights) {
            cores.wish_for_any(lits, weight);
        }
        for (lits, &weight) in objective.crowded.iter().zip(&objective.crowded_weights) {
            cores.delayed.push((cores.totalizers.len(), 2, weight));
            cores.totalizers.push(Totalizer::new(lits));
        }
        cores.make_delayed_wishes();
        for lits in task.model.exclusions.iter().chain(task.model.groups.iter()) {
            cores.merge_rivals(lits);
        }
        Ok(cores)
    }

    /// The bound before it is rounded up to a possible cost.
    pub fn bound(&self) -> f64 {
        self.bound as f64 / self.scale as f64
    }

    /// Goes on for about `effort` propagations.
    pub fn run(&mut self, best: &mut Incumbent, mut effort: u64) -> Result<()> {
        let model = self.task.model;
        loop {
            best.raise_bound(Integer::div_ceil(&self.bound, &(self.scale * self.grain)) * self.grain);
            if best.is_optimal() || effort == 0 {
                return Ok(());
            }
            self.task.watch.check()?;
            self.harden(best.cost());
            let pressing = self.wishes.iter().filter(|wish| wish.weight >= self.threshold);
            let assumptions: Vec<Lit> = pressing.map(|wish| wish.lit).collect();
            let mut offer = |solution: Solution| best.offer(model.cost(&solution), solution);
            match self.oracle.spend(&assumptions, &mut effort)? {
                Some(Verdict::Solved(solution)) => {
                    offer(solution);
                    if !self.make_delayed_wishes() {
                        self.lower_threshold();
                    }
                }
                Some(Verdict::Core(mut core)) => {
                    if (2..=MAX_CORE_TO_SHRINK).contains(&core.len()) {
                        core = self.oracle.shrink(core, SHRINK_DECISIONS, offer)?;
                    }
                    if core.is_empty() {
                        // Hardening has ruled out only what is no better than the incumbent.
                        best.raise_bound(best.cost());
                    }
                    self.relax(&core);
                }
                None => {}
            }
        }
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
    fn lower_threshold(&mut self) {
        let weights = self.wishes.iter().map(|wish| wish.weight);
        self.threshold = weights.filter(|&weight| weight < self.threshold).max().unwrap_or(0) / 2 + 1;
    }

    /// Pays for a core.
    fn relax(&mut self, core: &[Lit]) {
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

    /// Requires the wishes that no solution cheaper than `cost` can afford to fail.
    fn harden(&mut self, cost: i64) {
        let gap = (cost - 1).div_euclid(self.grain) * self.grain * self.scale - self.bound;
        for wish in self.wishes.iter_mut().filter(|wish| wish.weight > gap) {
            self.oracle.clause([wish.lit]);
            wish.weight = 0;
        }
    }
}
