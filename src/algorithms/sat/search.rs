//! The questions that can be asked of a model.

use std::borrow::Cow;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::frontier::Ranks;
use super::literal::{Lit, Solution};
use super::model::Model;
use super::optimise::{Incumbent, Optima, Optimiser, PartTotals, improve, reduce};
use super::oracle::{Lazy, Oracle, Task, Verdict};
use super::propagate::Propagator;
use super::split::{Part, SoftClauses, Split};
use super::strengthen::strengthen;
use super::{count, enumerate, parallel};
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;

/// The effort spent on showing that a conflict can do without one of its members.
const SHRINK_DECISIONS: u64 = 200_000;
/// The effort spent on meeting a list of wishes, before some are given up.
const WISH_DECISIONS: u64 = 5_000;
/// On a model this large, it is worth one pass to see whether the first option that fits will do everywhere.
const MIN_GROUPS_TO_DIVE: usize = 4096;

/// What was known when an optimisation was stopped.
#[derive(Debug)]
pub struct Unproven {
    pub stop: Error,
    pub best: Option<Solution>,
    /// No solution costs less.
    pub bound: i64,
}

/// A model and the means to search it. The number of threads changes no result.
#[derive(Clone, Copy)]
pub struct ModelSearch<'a> {
    /// Must pass [`Model::check_size`].
    pub model: &'a Model,
    /// May read and mention only literals given to [`Model::expose`].
    pub lazy: Option<&'a Lazy<'a>>,
    /// The orders in which a frontier may be swept.
    pub ranks: Option<&'a Ranks<'a>>,
    pub watch: &'a Watch,
    /// A method to do without, so that its worth can be measured.
    pub without: Option<Optimiser>,
}

/// Why the other parts need not be searched.
enum EarlyEnd {
    NoSolution,
    Stopped(Error),
}

impl From<Error> for EarlyEnd {
    fn from(stop: Error) -> Self {
        Self::Stopped(stop)
    }
}

impl<'a> ModelSearch<'a> {
    pub fn new(model: &'a Model, watch: &'a Watch) -> Self {
        Self { model, lazy: None, ranks: None, watch, without: None }
    }

    /// Any solution, whatever it costs.
    pub fn find(&self) -> Result<Option<Solution>> {
        let Some(mut known) = Propagator::new(self.model) else {
            return Ok(None);
        };
        if !self.task(self.model).has_hidden_constraints()
            && self.model.groups.len() >= MIN_GROUPS_TO_DIVE
            && let Some(solution) = known.dive(self.model, self.watch)?
        {
            return Ok(Some(solution));
        }
        let Some(split) = self.split_after(known, SoftClauses::Dropped)? else {
            return Ok(None);
        };
        Ok(self.find_parts(&split)?.map(|locals| split.join(self.model, &locals)))
    }

    /// A solution that meets many of the wishes. Where some clash, the last of them is given up.
    pub fn nearest(&self, mut wishes: Vec<Lit>) -> Result<Option<Solution>> {
        let mut oracle = self.task(self.model).oracle()?;
        let Some(any) = oracle.find()? else {
            return Ok(None);
        };
        while !wishes.is_empty() {
            match oracle.try_solve(&wishes, WISH_DECISIONS)? {
                Some(Verdict::Solved(solution)) => return Ok(Some(solution)),
                Some(Verdict::Core(core)) => {
                    let last = wishes.iter().rposition(|wish| core.contains(wish));
                    wishes.remove(last.expect("with a solution at hand, a core holds a wish"));
                }
                None => wishes.truncate(wishes.len() / 2),
            }
        }
        Ok(Some(any))
    }

    /// Hands `visit` solutions that differ in the `watched` literals, until it says to stop.
    ///
    /// The first solution is any. Each later one gives some watched literal a value that no earlier one did, so in
    /// the end a watched literal is the same in all solutions exactly if it is the same in those visited.
    pub fn vary(&self, watched: &[Lit], mut visit: impl FnMut(&Solution) -> ControlFlow<()>) -> Result<()> {
        self.vary_by(watched, &mut visit)
    }

    fn vary_by(&self, watched: &[Lit], visit: &mut dyn FnMut(&Solution) -> ControlFlow<()>) -> Result<()> {
        let mut model = Cow::Borrowed(self.model);
        let mut is_option = vec![false; model.variables];
        model.groups.items().iter().for_each(|lit| is_option[lit.variable()] = true);
        // What is exposed stays in the model, even a gate that nothing else uses.
        for &lit in watched.iter().filter(|lit| !is_option[lit.variable()]) {
            model.to_mut().expose([lit]);
        }
        let search = ModelSearch { model: &model, ..*self };
        let Some(split) = search.split(SoftClauses::Dropped)? else {
            return Ok(());
        };
        let lazies: Vec<_> = split.parts.iter().map(|part| search.lazy_of(&split, part)).collect();
        let (mut oracles, mut locals) = (Vec::new(), Vec::new());
        for (part, lazy) in split.parts.iter().zip(&lazies) {
            let mut oracle = Oracle::new(&part.model, lazy.as_deref(), self.watch)?;
            let Some(local) = oracle.find()? else {
                return Ok(());
            };
            oracles.push(oracle);
            locals.push(local);
        }
        let first = split.join(&model, &locals);
        if visit(&first).is_break() {
            return Ok(());
        }
        for ((part, mut oracle), mut shared) in split.parts.iter().zip(oracles).zip(split.shares(watched, &first)) {
            loop {
                oracle.clause(shared.iter().map(|&lit| !lit));
                let Some(local) = oracle.find()? else { break };
                shared.retain(|&lit| local.holds(lit));
                let mut other = first.clone();
                part.write(&local, &mut other);
                model.evaluate_gates(&mut other);
                if visit(&other).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// A solution of least cost. `report` hears the best cost and the bound as they move.
    pub fn minimise(&self, report: &(dyn Fn(i64, i64) + Sync)) -> Result<Option<Solution>, Unproven> {
        let unsolved = |stop, bound| Unproven { stop, best: None, bound };
        let reduced = self.reduced(Optima::One);
        let split = reduced.and_then(|model| ModelSearch { model: &model, ..*self }.split(SoftClauses::Kept));
        let Some(split) = split.map_err(|stop| unsolved(stop, self.model.base_cost))? else {
            return Ok(None);
        };
        let bound = split.base_cost;
        let Some(locals) = self.find_parts(&split).map_err(|stop| unsolved(stop, bound))? else {
            return Ok(None);
        };
        let costs: Vec<i64> = split.parts.iter().zip(&locals).map(|(part, local)| part.model.cost(local)).collect();
        let progress = PartTotals::new(bound + costs.iter().sum::<i64>(), bound, report);
        let incumbent = |(local, cost)| Incumbent::new(local, cost, 0, &progress);
        let mut bests: Vec<_> = locals.into_iter().zip(costs).map(incumbent).collect();
        let outcome = self.for_parts(&split, &mut bests, |task, best| improve(task, best, self.without));
        let best = Some(split.join(self.model, bests.iter().map(|best| &best.solution)));
        match outcome {
            Ok(()) => Ok(best),
            Err(stop) => Err(Unproven { stop, best, bound: progress.bound() }),
        }
    }

    /// A solution that differs from `solution` in some group, whatever it costs.
    pub fn another(&self, solution: &Solution) -> Result<Option<Solution>> {
        self.vary_one_part(solution, SoftClauses::Dropped, &|task, local| {
            let mut oracle = task.oracle()?;
            oracle.clause(task.model.blocking_clause(&local));
            oracle.find()
        })
    }

    /// A solution that differs from `optimum` in some group and costs the same.
    pub fn another_optimum(&self, optimum: &Solution) -> Result<Option<Solution>> {
        let model = &self.reduced(Optima::All)?;
        ModelSearch { model, ..*self }.vary_one_part(optimum, SoftClauses::Kept, &|task, local| {
            let cost = task.model.cost(&local);
            let mut others = task.model.clone();
            others.clause(task.model.blocking_clause(&local));
            // Only a tie improves on an incumbent that is said to cost one more.
            let progress = PartTotals::new(cost + 1, cost, &|_, _| {});
            let mut best = Incumbent::new(local, cost + 1, cost, &progress);
            improve(Task { model: &others, ..task }, &mut best, self.without)?;
            Ok((best.cost() == cost).then_some(best.solution))
        })
    }

    /// How many ways of taking options extend to a solution.
    pub fn count(&self) -> Result<BigUint> {
        let Some(split) = self.split(SoftClauses::Dropped)? else {
            return Ok(BigUint::ZERO);
        };
        // One impossible part saves counting the rest.
        if split.parts.len() > 1 && self.find_parts(&split)?.is_none() {
            return Ok(BigUint::ZERO);
        }
        let mut counts = vec![BigUint::ZERO; split.parts.len()];
        self.for_parts(&split, &mut counts, |task, count| count::count(task).map(|found| *count = found))?;
        // Multiplying neighbours keeps the factors alike in size, which is far quicker.
        while counts.len() > 1 {
            self.watch.check()?;
            counts = counts.chunks(2).map(|pair| pair.iter().product()).collect();
        }
        Ok(counts.iter().product())
    }

    /// Visits the solutions in the order of the groups and their options, until told to break.
    pub fn for_each(&self, mut visit: impl FnMut(&Solution) -> ControlFlow<()>) -> Result<()> {
        let mut model = self.model.clone();
        strengthen(&mut model);
        enumerate::enumerate(self.task(&model), |mut solution| {
            solution.0.truncate(self.model.variables);
            visit(&solution)
        })
    }

    /// The indices of a few `conditions` that no solution meets together, or `None` if one meets
    /// them all. No member can be spared, unless showing that takes too long.
    pub fn conflict(&self, conditions: &[Lit]) -> Result<Option<Vec<usize>>> {
        let mut oracle = self.task(self.model).oracle()?;
        let Verdict::Core(core) = oracle.solve(conditions)? else {
            return Ok(None);
        };
        let core = oracle.shrink(core, SHRINK_DECISIONS, drop)?;
        let place = |lit: &Lit| conditions.iter().position(|condition| condition == lit);
        let mut places: Vec<usize> = core.iter().filter_map(place).collect();
        places.sort_unstable();
        Ok(Some(places))
    }

    fn reduced(&self, optima: Optima) -> Result<Model> {
        match self.without == Some(Optimiser::Dominance) {
            true => Ok(self.model.clone()),
            false => reduce(self.model, optima, self.watch),
        }
    }

    fn task<'b>(&'b self, model: &'b Model) -> Task<'b> {
        Task { model, lazy: self.lazy, ranks: self.ranks, watch: self.watch }
    }

    fn split(&self, costs: SoftClauses) -> Result<Option<Split>> {
        Propagator::new(self.model).map_or(Ok(None), |known| self.split_after(known, costs))
    }

    fn split_after(&self, known: Propagator, costs: SoftClauses) -> Result<Option<Split>> {
        let Some(mut split) = Split::of(self.model, known, costs, self.watch)? else {
            return Ok(None);
        };
        split.parts.iter_mut().for_each(|part| strengthen(&mut part.model));
        let is_settled = split.parts.iter().all(|part| part.model.lazy_scope.is_empty());
        let is_refused = |lazy: &Lazy| !lazy(&split.fixed).is_empty();
        Ok((!(is_settled && self.lazy.is_some_and(is_refused))).then_some(split))
    }

    /// The lazy constraints in a part's terms, if they concern it.
    fn lazy_of<'b>(&'b self, split: &'b Split, part: &'b Part) -> Option<Box<Lazy<'b>>> {
        self.lazy.filter(|_| !part.model.lazy_scope.is_empty()).map(|lazy| {
            Box::new(move |local: &Solution| {
                let mut whole = split.fixed.clone();
                part.write(local, &mut whole);
                let rename = |lit: Lit| part.local(lit).unwrap_or_else(|| whole.holds(lit).into());
                lazy(&whole).into_iter().map(|cut| cut.into_iter().map(rename).collect()).collect()
            }) as Box<Lazy>
        })
    }

    fn on_part<T>(&self, split: &Split, part: &Part, work: impl FnOnce(Task) -> T) -> T {
        let lazy = self.lazy_of(split, part);
        let ranks = self.ranks.map(|ranks| move |variable| ranks(part.in_whole(variable)));
        let ranks = ranks.as_ref().map(|ranks| ranks as &Ranks);
        work(Task { model: &part.model, lazy: lazy.as_deref(), ranks, watch: self.watch })
    }

    fn for_parts<T: Send, E: Send + From<Error>>(
        &self,
        split: &Split,
        results: &mut [T],
        work: impl Fn(Task, &mut T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let size = split.parts.iter().map(|part| part.model.size()).sum();
        parallel::try_for_each(split.parts.iter().zip(results), self.watch, size, |(part, result)| {
            self.on_part(split, part, |task| work(task, result))
        })
    }

    fn find_parts(&self, split: &Split) -> Result<Option<Vec<Solution>>> {
        let mut locals = vec![Solution(Vec::new()); split.parts.len()];
        let outcome = self.for_parts(split, &mut locals, |task, local| {
            *local = find(task)?.ok_or(EarlyEnd::NoSolution)?;
            Ok(())
        });
        match outcome {
            Ok(()) => Ok(Some(locals)),
            Err(EarlyEnd::NoSolution) => Ok(None),
            Err(EarlyEnd::Stopped(stop)) => Err(stop),
        }
    }

    /// Tries the parts, smallest first, until `vary` changes one.
    fn vary_one_part(
        &self,
        solution: &Solution,
        costs: SoftClauses,
        vary: &dyn Fn(Task, Solution) -> Result<Option<Solution>>,
    ) -> Result<Option<Solution>> {
        let Some(split) = self.split(costs)? else {
            return Ok(None);
        };
        let mut parts: Vec<&Part> = split.parts.iter().collect();
        parts.sort_by_cached_key(|part| part.model.size());
        for part in parts {
            self.watch.check()?;
            if let Some(local) = self.on_part(&split, part, |task| vary(task, part.read(solution)))? {
                let mut other = solution.clone();
                part.write(&local, &mut other);
                self.model.evaluate_gates(&mut other);
                return Ok(Some(other));
            }
        }
        Ok(None)
    }
}

/// Spares the SAT solver a part that has only groups.
fn find(task: Task) -> Result<Option<Solution>> {
    if task.model.constraint_count() > 0 || task.has_hidden_constraints() {
        return task.oracle()?.find();
    }
    Ok(Some(task.model.taking(std::iter::repeat(0))))
}
