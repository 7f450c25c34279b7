//! What a sweep keeps of the ways to each state: their number, or the cheapest.

use num_bigint::BigUint;

use super::schedule::StageCrossing;

const MAX_MERIT: u64 = 16;

pub trait Ledger {
    /// Whether two ways that differ only in a helper would make it wrong.
    fn needs_settled_helpers(&self) -> bool;

    /// How many times its budget the sweep deserves, by what it has shown so far.
    fn merit(&self) -> u64;

    /// Hears of a way to a state of the next stage. Those are numbered in the order that they are met.
    fn add(&mut self, crossing: &StageCrossing, to: usize);

    /// Goes on to the next stage.
    fn advance(&mut self);
}

/// By state, how many ways lead to it.
pub struct WayCounts {
    present: Vec<BigUint>,
    next: Vec<BigUint>,
}

impl WayCounts {
    pub fn new() -> Self {
        Self { present: vec![1_u8.into()], next: Vec::new() }
    }

    pub fn total(self) -> BigUint {
        self.present.into_iter().sum()
    }
}

impl Ledger for WayCounts {
    fn needs_settled_helpers(&self) -> bool {
        true
    }

    /// A sweep beats a search by as much as it brings many ways to one state.
    fn merit(&self) -> u64 {
        let ways = self.present.iter().sum::<BigUint>() / self.present.len().max(1);
        u64::try_from(ways).unwrap_or(u64::MAX).clamp(1, MAX_MERIT)
    }

    fn add(&mut self, crossing: &StageCrossing, to: usize) {
        let count = &self.present[crossing.from as usize];
        match self.next.get_mut(to) {
            Some(known) => *known += count,
            None => self.next.push(count.clone()),
        }
    }

    fn advance(&mut self) {
        self.present.clear();
        std::mem::swap(&mut self.present, &mut self.next);
    }
}

/// By state, the state before it and the options between the two.
type LastCrossings = Vec<(u32, u32)>;

pub struct WayCosts {
    /// By state.
    costs: Vec<i64>,
    next_costs: Vec<i64>,
    lasts: LastCrossings,
    /// Those of each stage that has been crossed.
    stages: Vec<LastCrossings>,
}

impl WayCosts {
    pub fn new() -> Self {
        Self { costs: vec![0], next_costs: Vec::new(), lasts: Vec::new(), stages: Vec::new() }
    }

    /// The options that the cheapest way takes in each stage, from the last stage to the first.
    pub fn retraced(&self) -> Option<impl Iterator<Item = u32>> {
        let mut state = (0..self.costs.len()).min_by_key(|&state| self.costs[state])?;
        Some(self.stages.iter().rev().map(move |lasts| {
            let (from, options) = lasts[state];
            state = from as usize;
            options
        }))
    }
}

impl Ledger for WayCosts {
    fn needs_settled_helpers(&self) -> bool {
        false
    }

    fn merit(&self) -> u64 {
        1
    }

    fn add(&mut self, &StageCrossing { from, options, cost, .. }: &StageCrossing, to: usize) {
        let cost = self.costs[from as usize] + cost;
        if to == self.lasts.len() {
            self.next_costs.push(cost);
            self.lasts.push((from, options));
        } else if cost < self.next_costs[to] {
            (self.next_costs[to], self.lasts[to]) = (cost, (from, options));
        }
    }

    fn advance(&mut self) {
        self.costs.clear();
        std::mem::swap(&mut self.costs, &mut self.next_costs);
        self.stages.push(self.lasts.clone());
        self.lasts.clear();
    }
}
