//! Asks for a solution cheaper than the best one, until there is none.
//!
//! This wins where cores are large, and where a limit on a count implies more constraints.

use super::progress::Incumbent;
use crate::algorithms::sat::oracle::{Oracle, Task, Verdict};
use crate::algorithms::sat::strengthen::strengthen;
use crate::base::error::Result;

pub struct Descent<'a> {
    task: Task<'a>,
    /// The cost to beat, and the solver that is trying to.
    attempt: Option<(i64, Oracle<'a>)>,
}

impl<'a> Descent<'a> {
    pub fn new(task: Task<'a>) -> Self {
        Self { task, attempt: None }
    }

    /// Goes on for about `effort` propagations.
    pub fn run(&mut self, best: &mut Incumbent, mut effort: u64) -> Result<()> {
        while effort > 0 && !best.is_optimal() {
            let (cost, mut oracle) = match self.attempt.take() {
                Some(attempt) if attempt.0 == best.cost() => attempt,
                _ => {
                    effort = effort.saturating_sub(self.task.model.size() as u64);
                    (best.cost(), self.oracle_below(best.cost())?)
                }
            };
            match oracle.spend(&[], &mut effort)? {
                Some(Verdict::Solved(solution)) => best.offer(self.task.model.cost(&solution), solution),
                Some(Verdict::Core(_)) => best.raise_bound(cost),
                None => self.attempt = Some((cost, oracle)),
            }
        }
        Ok(())
    }

    fn oracle_below(&self, cost: i64) -> Result<Oracle<'a>> {
        let mut model = self.task.model.clone();
        let grain = model.grain();
        let unmet =
            self.task.model.soft_clauses().map(|(lits, penalty)| (penalty / grain, !model.or(lits.iter().copied())));
        let terms: Vec<_> = unmet.collect();
        model.at_most(&terms, (cost - 1 - model.base_cost).div_euclid(grain));
        strengthen(&mut model);
        Oracle::new(&model, self.task.lazy, self.task.watch)
    }
}
