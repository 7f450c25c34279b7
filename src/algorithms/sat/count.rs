//! Counts the ways to take options that extend to a solution.
//!
//! A model with few solutions has them listed by the SAT solver, which learns from dead ends.
//! Otherwise the count branches on an option, splits what is left into independent parts,
//! multiplies their counts and remembers each part. Only options are branched on, so helper
//! variables never multiply a count.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::enumerate::enumerate;
use super::literal::Lit;
use super::model::Model;
use super::oracle::Task;
use super::propagate::Propagator;
use super::split::{SoftClauses, Split};
use crate::base::error::Result;
use crate::base::watch::Watch;

/// A model this large is shown to the SAT solver before it is branched on.
const MIN_GROUPS_TO_LIST: usize = 150;
const FEW_SOLUTIONS: u64 = 8;
/// With more solutions ruled out than this, the solver is slower than a walk through them in order.
const MAX_BLOCKED: u64 = 20_000;
/// The total size of the models remembered; past it, they are forgotten.
const MAX_CACHE_SIZE: usize = 1 << 24;

pub fn count(task: Task) -> Result<BigUint> {
    if task.has_hidden_constraints() {
        return one_by_one(task).map(BigUint::from);
    }
    ModelCounter { watch: task.watch, cache: FxHashMap::default(), cache_size: 0 }.count(task.model.clone())
}

fn one_by_one(task: Task) -> Result<u64> {
    let mut found = list(task, MAX_BLOCKED)?;
    if found == MAX_BLOCKED {
        found = 0;
        enumerate(task, |_| {
            found += 1;
            ControlFlow::Continue(())
        })?;
    }
    Ok(found)
}

/// Counts solutions by ruling out each in turn, up to `limit`.
fn list(task: Task, limit: u64) -> Result<u64> {
    let mut oracle = task.oracle()?;
    let mut found = 0;
    while found < limit
        && let Some(solution) = oracle.find()?
    {
        oracle.clause(task.model.blocking_clause(&solution));
        found += 1;
    }
    Ok(found)
}

/// A model being counted, as a sum over its branches of a product over their parts.
struct CountFrame {
    model: Model,
    /// The parts not yet counted, for each branch not yet finished. The last is under way.
    branches: Vec<Vec<Model>>,
    product: BigUint,
    sum: BigUint,
}

struct ModelCounter<'a> {
    watch: &'a Watch,
    cache: FxHashMap<Model, BigUint>,
    cache_size: usize,
}

impl ModelCounter<'_> {
    fn count(&mut self, model: Model) -> Result<BigUint> {
        if let Some(count) = self.without_branching(&model)? {
            return Ok(count);
        }
        let mut stack = vec![branch(model)];
        loop {
            self.watch.check()?;
            let frame = stack.last_mut().expect("the last frame returns");
            let Some(parts) = frame.branches.last_mut() else {
                let CountFrame { model, sum, .. } = stack.pop().expect("it was just seen");
                let Some(parent) = stack.last_mut() else {
                    return Ok(sum);
                };
                parent.product *= &sum;
                self.remember(model, sum);
                continue;
            };
            match parts.pop().filter(|_| !frame.product.is_zero()) {
                Some(part) => match self.without_branching(&part)? {
                    Some(count) => frame.product *= count,
                    None => stack.push(branch(part)),
                },
                None => {
                    frame.sum += std::mem::replace(&mut frame.product, 1u8.into());
                    frame.branches.pop();
                }
            }
        }
    }

    fn without_branching(&self, model: &Model) -> Result<Option<BigUint>> {
        if model.constraint_count() == 0 {
            return Ok(Some(model.groups.iter().map(|options| BigUint::from(options.len())).product()));
        }
        if let Some(count) = self.cache.get(model) {
            return Ok(Some(count.clone()));
        }
        if (1..MIN_GROUPS_TO_LIST).contains(&model.groups.len()) {
            return Ok(None);
        }
        let found = list(Task::new(model, self.watch), FEW_SOLUTIONS)?;
        Ok((found < FEW_SOLUTIONS).then(|| found.into()))
    }

    fn remember(&mut self, model: Model, count: BigUint) {
        if self.cache_size > MAX_CACHE_SIZE {
            self.cache.clear();
            self.cache_size = 0;
        }
        self.cache_size += model.size() + size_of::<Model>() / size_of::<Lit>();
        self.cache.insert(model, count);
    }
}

/// Divides the solutions by the first true literal of the shortest clause over options.
fn branch(model: Model) -> CountFrame {
    let mut branches = Vec::new();
    if let Some(mut known) = Propagator::new(&model) {
        for &lit in shortest_choice(&model) {
            let mark = known.mark();
            if known.assume(lit) {
                let parts = Split::under(&model, &known, SoftClauses::Dropped).parts;
                branches.push(parts.into_iter().map(|part| part.model).collect());
            }
            known.undo(mark);
            if !known.assume(!lit) {
                break;
            }
        }
    }
    CountFrame { model, branches, product: 1u8.into(), sum: BigUint::ZERO }
}

fn shortest_choice(model: &Model) -> &[Lit] {
    let mut is_option = vec![false; model.variables];
    model.groups.items().iter().for_each(|lit| is_option[lit.variable()] = true);
    let over_options = model.clauses.iter().filter(|lits| lits.iter().all(|lit| is_option[lit.variable()]));
    over_options.min_by_key(|lits| lits.len()).unwrap_or(&model.groups[0])
}
