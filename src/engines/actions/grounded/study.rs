//! All that is worked out from the operators before the search: which prunings hold for this question.

use super::bounds::CostBounds;
use super::finish::FinishFacts;
use super::model::{FactId, GroundModel, GroundOperator};
use super::pairs::FactPairs;
use super::walker::FreeMover;
use crate::engines::Attempt;
use crate::engines::actions::routes::is_of_one_route;
use crate::language::rules::Measure;
use crate::meaning::Scene;

/// A search from both ends starts from each finishing state.
const MOST_FINISHES: usize = 512;
const MOST_PAIRED_FACTS: usize = 2048;

pub struct Study<'a> {
    pub scene: &'a Scene<'a>,
    /// Without the operators that no route uses, unless the question is about every state.
    pub model: GroundModel<'a>,
    pub target: FinishFacts<'a>,
    /// By sort.
    pub conserved: Vec<bool>,
    /// By sort, whether it is conserved and cannot finish just anywhere.
    pub is_bound: Vec<bool>,
    /// By fact, whether a state of the search may have it.
    pub is_live: Vec<bool>,
    /// By fact, whether a finishing state may have it.
    pub can_finish: Vec<bool>,
    pub pairs: Option<FactPairs>,
    pub walker: Option<FreeMover>,
    /// Every finishing state, without the walker, if the search may start from those too.
    pub finishes: Option<Vec<Vec<FactId>>>,
    /// By fact. The search sees each cost times `scale`, plus the change in the sum of these. That is never negative.
    pub potentials: Vec<i64>,
    pub scale: i64,
    /// Whether it is proven that there is no route.
    pub is_hopeless: bool,
    /// Whether to use every pruning at once, even one that a short search would not repay.
    pub is_eager: bool,
}

impl<'a> Study<'a> {
    pub fn of(
        scene: &'a Scene<'a>,
        mut model: GroundModel<'a>,
        target: FinishFacts<'a>,
        measure: Measure,
    ) -> Attempt<Self> {
        if measure == Measure::Finishes {
            model.operators.iter_mut().for_each(|operator| operator.cost = 0);
        }
        let (conserved, facts) = (model.conserved(), model.facts.len());
        let mut study = Self {
            scene,
            can_finish: target.possible_facts(&model, &conserved),
            walker: FreeMover::find(&model, &conserved, &target).filter(|_| is_of_one_route(measure)),
            is_bound: vec![false; model.sorts.len()],
            model,
            target,
            conserved,
            is_live: vec![true; facts],
            pairs: None,
            finishes: None,
            potentials: vec![0; facts],
            scale: 1,
            is_hopeless: false,
            is_eager: false,
        };
        if !matches!(measure, Measure::States | Measure::Loops) {
            study.prune(is_of_one_route(measure))?;
        }
        Ok(study)
    }

    fn prune(&mut self, wants_one_route: bool) -> Attempt<()> {
        let watch = self.scene.problem.watch;
        let mut bounds = CostBounds::of(&self.model, &self.conserved, &self.can_finish, watch);
        let to_finish = bounds.to_finish(&self.model, &self.can_finish)?;
        let has_dead_ends = self.keep_facts(|fact| to_finish[fact as usize].is_some());
        self.is_bound.clone_from(&bounds.is_bound);
        let bound_things: usize =
            self.model.sorts.iter().zip(&self.is_bound).filter(|(_, is)| **is).map(|(sort, _)| sort.count).sum();
        // Where no lone thing can get stuck, two seldom can, and the pairs are not worth their time.
        if has_dead_ends && bound_things > 1 && self.model.facts.len() <= MOST_PAIRED_FACTS {
            let pairs =
                FactPairs::on_routes(&self.model, &self.can_finish, self.scene.problem.shape.place_count(), watch)?;
            self.keep_facts(|fact| pairs.has(fact, fact));
            self.keep_operators(|operator| {
                pairs.has_all(operator.needs.iter().copied()) && pairs.has_all(operator.results())
            });
            self.is_hopeless |= !pairs.has_all(self.model.first.iter().copied());
            self.pairs = Some(pairs);
        }
        self.is_hopeless |= !bounds.set_handicaps(&self.model, &self.can_finish)?;
        let to_finish = bounds.to_finish(&self.model, &self.can_finish)?;
        self.keep_facts(|fact| to_finish[fact as usize].is_some());
        self.potentials = to_finish.iter().map(|left| left.unwrap_or(0) as i64).collect();

        if wants_one_route && self.is_reversible() {
            let spent = bounds.since_start(&self.model)?;
            self.keep_facts(|fact| spent[fact as usize].is_some());
            self.finishes = self.list_finishes();
            if self.finishes.is_some() {
                self.potentials
                    .iter_mut()
                    .zip(spent)
                    .for_each(|(potential, spent)| *potential -= spent.unwrap_or(0) as i64);
                self.scale = 2;
            }
        }
        Ok(())
    }

    /// Drops the other facts, and says whether there were any. The walker's stay, since it walks by a flood.
    fn keep_facts(&mut self, keeps: impl Fn(FactId) -> bool) -> bool {
        let mut is_live = std::mem::take(&mut self.is_live);
        let walker = self.walker.as_ref().map(|walker| walker.sort);
        (0..).zip(&mut is_live).for_each(|(fact, is)| *is &= keeps(fact) || Some(self.model.sort_of(fact)) == walker);
        self.keep_operators(|operator| {
            operator.needs.iter().copied().chain(operator.added()).all(|fact| is_live[fact as usize])
        });
        self.is_hopeless |= self.model.first.iter().any(|&fact| !is_live[fact as usize]);
        self.can_finish.iter_mut().zip(&is_live).for_each(|(can, is_live)| *can &= is_live);
        self.is_live = is_live;
        self.is_live.contains(&false)
    }

    fn keep_operators(&mut self, keeps: impl Fn(&GroundOperator) -> bool) {
        self.model.operators.retain(keeps);
    }

    /// Whether the operators can be turned round exactly, and `finish` is known from the facts.
    fn is_reversible(&self) -> bool {
        let is_plain = self.model.residues.is_empty() && self.target.rest.is_empty() && !self.target.is_stability;
        is_plain && self.conserved.iter().all(|is| *is)
    }

    /// By sort, the facts that a finishing state may have.
    fn finishing_facts(&self) -> Vec<Vec<FactId>> {
        let mut options = vec![Vec::new(); self.model.sorts.len()];
        for (fact, _) in (0..).zip(&self.can_finish).filter(|(_, can)| **can) {
            options[self.model.sort_of(fact)].push(fact);
        }
        options
    }

    /// Facts that every finishing state has, since their sort has no others to finish with.
    pub fn forced_facts(&self) -> Vec<FactId> {
        let is_forced = |(sort, facts): &(usize, Vec<FactId>)| {
            self.conserved[*sort] && facts.len() == self.model.sorts[*sort].count
        };
        self.finishing_facts().into_iter().enumerate().filter(is_forced).flat_map(|(_, facts)| facts).collect()
    }

    /// The greatest potential of a finishing state. In a search from the start alone, they all have the same.
    pub fn last_potential(&self) -> i64 {
        match &self.finishes {
            Some(states) => states.iter().map(|facts| self.potential(facts.iter().copied())).max().unwrap_or(0),
            None => self.potential(self.forced_facts()),
        }
    }

    /// Every finishing state, unless there could be many.
    fn list_finishes(&self) -> Option<Vec<Vec<FactId>>> {
        let model = &self.model;
        let walker = self.walker.as_ref().and_then(|walker| walker.among(model, model.first.iter().copied()));
        let mut options = self.finishing_facts();
        options.retain(|facts| {
            facts.first().is_none_or(|&fact| Some(model.sort_of(fact)) != walker.map(|own| model.sort_of(own)))
        });
        let count = |facts: &[FactId]| facts.first().map_or(0, |&fact| model.sorts[model.sort_of(fact)].count);
        let ways = options.iter().map(|facts| choices(facts.len(), count(facts))).fold(1, usize::saturating_mul);
        if ways > MOST_FINISHES {
            return None;
        }
        let mut states = vec![Vec::new()];
        for facts in &options {
            let (count, mut partial) = (count(facts), states.into_iter().map(|state| (state, 0)).collect::<Vec<_>>());
            for placed in 0..count {
                let grow = |(state, from): &(Vec<FactId>, usize)| {
                    let is_clear = |&at: &usize| state.iter().all(|&other| !overlap(model, facts[at], other));
                    let next = (*from..(facts.len() + placed + 1).saturating_sub(count)).filter(is_clear);
                    next.map(|at| ([&state[..], &[facts[at]]].concat(), at + 1)).collect::<Vec<_>>()
                };
                partial = partial.iter().flat_map(grow).collect();
            }
            states = partial.into_iter().map(|(state, _)| state).collect();
        }
        states.retain(|state| {
            let whole: Vec<FactId> = state.iter().copied().chain(walker).collect();
            whole.len() == model.first.len() && self.target.tallies_hold(&whole)
        });
        Some(states)
    }

    /// Goes back to treating the walker like any other thing.
    pub fn forget_walker(&mut self) {
        if self.walker.take().is_some() && self.finishes.is_some() {
            self.finishes = self.list_finishes();
            if self.finishes.is_none() {
                self.potentials.fill(0);
            }
        }
    }

    pub fn potential(&self, facts: impl IntoIterator<Item = FactId>) -> i64 {
        facts.into_iter().map(|fact| self.potentials[fact as usize]).sum()
    }

    /// What the search sees as the cost of an operator.
    pub fn seen_cost(&self, operator: &GroundOperator) -> i64 {
        self.scale * i64::from(operator.cost) + self.potential(operator.added()) - self.potential(operator.removed())
    }
}

fn overlap(model: &GroundModel, one: FactId, other: FactId) -> bool {
    model.solid_cells(one).iter().any(|cell| model.solid_cells(other).contains(cell))
}

/// The ways to pick some of a number, or something large.
fn choices(of: usize, some: usize) -> usize {
    let some = some.min(of.saturating_sub(some));
    (0..some)
        .try_fold(1_usize, |ways, picked| Some(ways.checked_mul(of - picked)? / (picked + 1)))
        .unwrap_or(usize::MAX)
}
