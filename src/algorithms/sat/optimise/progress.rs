//! The best solution and the bound of each part, and their totals.

use std::sync::Mutex;

use crate::algorithms::sat::literal::Solution;

/// Adds up the parts' costs and bounds as they move, and passes the totals on.
pub struct PartTotals<'a> {
    totals: Mutex<(i64, i64)>,
    report: &'a (dyn Fn(i64, i64) + Sync),
}

impl<'a> PartTotals<'a> {
    pub fn new(cost: i64, bound: i64, report: &'a (dyn Fn(i64, i64) + Sync)) -> Self {
        report(cost, bound);
        Self { totals: Mutex::new((cost, bound)), report }
    }

    pub fn shift(&self, cost: i64, bound: i64) {
        let mut totals = self.totals.lock().expect("no reporter panics");
        *totals = (totals.0 + cost, totals.1 + bound);
        (self.report)(totals.0, totals.1);
    }

    pub fn bound(&self) -> i64 {
        self.totals.lock().expect("no reporter panics").1
    }
}

/// The best solution known for one part, and a cost that none can beat.
pub struct Incumbent<'a> {
    pub solution: Solution,
    cost: i64,
    bound: i64,
    progress: &'a PartTotals<'a>,
}

impl<'a> Incumbent<'a> {
    /// `progress` must already include this cost and bound.
    pub fn new(solution: Solution, cost: i64, bound: i64, progress: &'a PartTotals<'a>) -> Self {
        Self { solution, cost, bound, progress }
    }

    pub fn cost(&self) -> i64 {
        self.cost
    }

    pub fn bound(&self) -> i64 {
        self.bound
    }

    pub fn is_optimal(&self) -> bool {
        self.bound >= self.cost
    }

    pub fn offer(&mut self, cost: i64, solution: Solution) {
        if cost < self.cost {
            self.progress.shift(cost - self.cost, 0);
            (self.cost, self.solution) = (cost, solution);
        }
    }

    pub fn raise_bound(&mut self, bound: i64) {
        let bound = bound.min(self.cost);
        if bound > self.bound {
            self.progress.shift(0, bound - self.bound);
            self.bound = bound;
        }
    }
}
