//! Branch and bound, for the tables on which a shortest path is only a lower bound.
//!
//! If the [`PathRelaxation`]'s path is a route, it is the best one under the pieces fixed so far. If not,
//! it cheats on some cells, and the one that [`SplitHistory`] favours is fixed to each of its pieces in
//! turn; a fixed cell cannot be cheated on. The subproblem with the lowest bound is always taken first,
//! so none is split whose bound exceeds the answer. Between splits a [`Probe`] gets about as much time,
//! and either may finish the proof.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::charges::CellCharges;
use super::explore::explore;
use super::network::{MoveNetwork, OfferId};
use super::objective::PriceGoal;
use super::probe::Probe;
use super::relaxation::{Configurations, PathRelaxation, PricedRoute};
use crate::base::geometry::Place;
use crate::base::watch::Progress;
use crate::engines::Attempt;
use crate::meaning::{Config, Outcome, Problem, Request};

/// About how many steps a probe takes in the time that the relaxation takes for one node.
const PROBE_STEPS_PER_NODE: usize = 12;

/// A subproblem that has still to be split. Of those with one bound, the deepest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Subproblem {
    bound: Reverse<i64>,
    depth: usize,
    fixed: Vec<OfferId>,
    cheats: Vec<Place>,
}

/// By cell, an estimate of the work that was left after splitting on it. A subproblem with no solution
/// counts as none, and any other as half as much for each unit by which its bound rose.
#[derive(Default)]
struct SplitHistory(FxHashMap<Place, u32>);

impl SplitHistory {
    fn share(rise: i64) -> u32 {
        256 >> rise.clamp(0, 4)
    }

    fn learn(&mut self, cell: Place, work_left: u32) {
        let usual = self.0.entry(cell).or_insert(work_left);
        *usual = (2 * *usual + work_left) / 3;
    }

    /// A cell that has never been split, or else the one that leaves least.
    fn most_promising(&self, cells: &[Place]) -> Option<Place> {
        cells.iter().copied().rev().min_by_key(|cell| self.0.get(cell))
    }
}

struct BranchAndBound<'a> {
    problem: &'a Problem<'a>,
    goal: &'a PriceGoal<'a>,
    network: &'a MoveNetwork,
    relaxation: PathRelaxation<'a>,
}

pub fn solve(problem: &Problem, request: &Request, charges: &CellCharges, gives_credit: bool) -> Attempt<Outcome> {
    let network = &explore(problem, charges)?;
    let mut tree = BranchAndBound {
        problem,
        goal: &charges.goal,
        network,
        relaxation: PathRelaxation::new(network, problem.watch, gives_credit)?,
    };
    if tree.places().any(|place| network.offers_at(place).is_empty()) {
        return Ok(Outcome::default());
    }
    let cutoff = tree.goal.max_excess()? - network.rebate + 1;
    let Some(mut best) = tree.best(Configurations { fixed: &[], starts: &network.starts }, cutoff, Some(request))?
    else {
        return Ok(Outcome::default());
    };
    if request.witness {
        best = tree.with_first_start(best)?;
    }
    Ok(Outcome {
        answer: Some(tree.goal.answer(network.rebate + best.surcharge)?),
        winner: request.witness.then(|| tree.config(&best)),
        rival: if request.rival { tree.rival(&best)?.map(|rival| tree.config(&rival)) } else { None },
    })
}

impl BranchAndBound<'_> {
    /// The best solution in a scope that costs less than `cutoff`. Given a request, it reports how
    /// far it has come.
    fn best(
        &mut self,
        scope: Configurations,
        mut cutoff: i64,
        request: Option<&Request>,
    ) -> Attempt<Option<PricedRoute>> {
        let (mut best, mut probe): (Option<PricedRoute>, Option<Probe>) = (None, None);
        let (mut open, mut fresh, mut floor) = (BinaryHeap::new(), vec![scope.fixed.to_vec()], 0);
        let (mut history, mut split) = (SplitHistory::default(), None);
        loop {
            let (work_before, cutoff_before, mut work_left) = (self.relaxation.work, cutoff, 0);
            for fixed in fresh {
                let Some(bound) = self.relaxation.bound(Configurations { fixed: &fixed, ..scope }, cutoff)? else {
                    continue;
                };
                work_left += SplitHistory::share(bound.surcharge - floor);
                if let Some(solution) = bound.solution.filter(|solution| solution.surcharge < cutoff) {
                    (cutoff, best) = (solution.surcharge, Some(solution));
                }
                let (depth, at_least) = (fixed.len(), Reverse(bound.surcharge.max(floor)));
                if !bound.cheats.is_empty() {
                    open.push(Subproblem { bound: at_least, depth, fixed, cheats: bound.cheats });
                }
            }
            if let Some(cell) = split {
                history.learn(cell, work_left);
            }
            let Some(lowest) = open.pop().filter(|lowest| lowest.bound.0 < cutoff) else {
                return Ok(best);
            };
            floor = lowest.bound.0;

            let steps = PROBE_STEPS_PER_NODE * (self.relaxation.work - work_before);
            let probe = match &mut probe {
                Some(probe) => probe,
                None => probe.insert(Probe::new(self.network, scope, self.relaxation.estimates(scope.fixed)?)),
            };
            let found = probe.advance(steps, floor).filter(|solution| solution.surcharge < cutoff);
            if found.is_some() || probe.limit >= cutoff {
                return Ok(found.or(best));
            }

            if let Some(request) = request {
                best.iter().filter(|_| cutoff < cutoff_before).for_each(|best| request.keep(self.config(best)));
                self.report(floor.max(probe.limit), best.as_ref())?;
            }
            split = history.most_promising(&lowest.cheats);
            let offers = split.into_iter().flat_map(|cell| self.network.offers_at(cell));
            fresh = offers.map(|offer| [&lowest.fixed[..], &[offer]].concat()).collect();
        }
    }

    fn report(&self, floor: i64, best: Option<&PricedRoute>) -> Attempt<()> {
        let value = |surcharge| self.goal.answer(self.network.rebate + surcharge).map(|value| value.to_int());
        let best = best.map(|best| value(best.surcharge)).transpose()?.flatten();
        self.problem.watch.report(Progress { best, bound: value(floor)? });
        Ok(self.problem.watch.check()?)
    }

    /// A solution that has the `fixed` pieces and a start that is `wanted`, and is as good as `best`.
    fn equal_to(
        &mut self,
        best: &PricedRoute,
        fixed: &[OfferId],
        wanted: impl Fn(u32) -> bool,
    ) -> Attempt<Option<PricedRoute>> {
        let starts: Vec<_> = self.network.starts.iter().copied().filter(|&(_, pick)| wanted(pick)).collect();
        if starts.is_empty() {
            return Ok(None);
        }
        self.best(Configurations { fixed, starts: &starts }, best.surcharge + 1, None)
    }

    /// Of the solutions that are as good as `best`, one with the first start, by bisection.
    fn with_first_start(&mut self, mut best: PricedRoute) -> Attempt<PricedRoute> {
        let mut ruled_out = 0;
        while ruled_out < best.pick {
            let middle = ruled_out.midpoint(best.pick);
            match self.equal_to(&best, &[], |pick| (ruled_out..=middle).contains(&pick))? {
                Some(earlier) => best = earlier,
                None => ruled_out = middle + 1,
            }
        }
        Ok(best)
    }

    /// Another solution with the same surcharge. It changes a cell that the best one's route does
    /// not need, or there is a first of the needed pieces that it changes, or it has another start.
    fn rival(&mut self, best: &PricedRoute) -> Attempt<Option<PricedRoute>> {
        let network = self.network;
        let needed: FxHashSet<Place> = best.pieces.iter().map(|&offer| network.place(offer)).collect();
        let second_cheapest = |place| network.offers_at(place).filter(|&offer| network.surcharge(offer) == 0).nth(1);
        if let Some(spare) = self.places().filter(|place| !needed.contains(place)).find_map(second_cheapest) {
            return Ok(Some(PricedRoute { pieces: [&best.pieces[..], &[spare]].concat(), ..*best }));
        }
        for (index, &kept) in best.pieces.iter().enumerate() {
            for other in network.rivals(kept).filter(|&other| other != kept) {
                if let Some(rival) = self.equal_to(best, &[&best.pieces[..index], &[other]].concat(), |_| true)? {
                    return Ok(Some(rival));
                }
            }
        }
        self.equal_to(best, &best.pieces, |pick| pick != best.pick)
    }

    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.problem.shape.place_count()).map(Place::from_index)
    }

    fn config(&self, solution: &PricedRoute) -> Config {
        let network = self.network;
        let cheapest = |place| network.offers_at(place).find(|&offer| network.surcharge(offer) == 0);
        let mut standing: Vec<OfferId> = self.places().filter_map(cheapest).collect();
        solution.pieces.iter().for_each(|&offer| standing[network.place(offer).index()] = offer);
        let tiles = standing.into_iter().map(|offer| network.offers[offer as usize].tile);
        self.problem.config(self.places().zip(tiles), network.picks[solution.pick as usize])
    }
}
