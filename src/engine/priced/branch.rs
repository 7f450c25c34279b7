//! Branch and bound, for the tables on which a shortest path is only a lower bound.
//!
//! If the [`relaxation`](super::relaxation)'s path is a route, it is the best one under the pieces
//! fixed so far. If not, it cheats on some cell, and that cell is fixed to each of its pieces in
//! turn; a fixed cell cannot be cheated on. The subproblem with the lowest bound is always taken
//! first, so none is split whose bound exceeds the answer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::network::{Network, OfferId};
use super::relaxation::{Bound, Relaxation, Score, Verdict};
use super::tariff::{self, Tariff};
use crate::engine::Attempt;
use crate::geometry::Place;
use crate::graph::{Config, Outcome, Problem, Request};
use crate::watch::Progress;

const NO_CUTOFF: Score = Score { surcharge: i64::MAX, pick: 0 };

/// The pieces that a route needs. Every other cell takes its first cheapest piece.
struct Solution {
    score: Score,
    pieces: Vec<OfferId>,
}

/// A subproblem that has still to be split. Of those with one bound, the deepest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Open {
    bound: Reverse<Score>,
    depth: usize,
    fixed: Vec<OfferId>,
    cheat: Place,
}

struct Tree<'a> {
    problem: &'a Problem<'a>,
    network: &'a Network,
    relaxation: Relaxation<'a>,
}

pub fn solve(problem: &Problem, request: &Request, tariff: &Tariff) -> Attempt<Outcome> {
    let network = &Network::new(problem, tariff)?;
    let mut tree = Tree { problem, network, relaxation: Relaxation::new(network, problem.watch)? };
    if tree.places().any(|place| network.offers_at(place).is_empty()) {
        return Ok(Outcome::default());
    }
    let Some(best) = tree.best(Vec::new(), NO_CUTOFF, Some(request))? else {
        return Ok(Outcome::default());
    };
    Ok(Outcome {
        answer: Some(tariff::answer(problem, network.rebate + best.score.surcharge)?),
        winner: request.witness.then(|| tree.config(&best)),
        rival: if request.rival { tree.rival(&best)?.map(|rival| tree.config(&rival)) } else { None },
    })
}

impl Tree<'_> {
    /// The best solution that has the `fixed` pieces and beats `cutoff`. Given a request, it reports
    /// how far it has come.
    fn best(&mut self, fixed: Vec<OfferId>, mut cutoff: Score, request: Option<&Request>) -> Attempt<Option<Solution>> {
        let mut best: Option<Solution> = None;
        let (mut open, mut fresh, mut floor) = (BinaryHeap::new(), vec![fixed], Score::default());
        loop {
            for fixed in fresh {
                match self.relaxation.bound(&fixed, cutoff)? {
                    Some(Bound { score, verdict: Verdict::Cheats(cheat) }) => {
                        open.push(Open { bound: Reverse(score.max(floor)), depth: fixed.len(), fixed, cheat });
                    }
                    Some(Bound { score, verdict: Verdict::Route(pieces) }) => {
                        cutoff = score;
                        let solution = best.insert(Solution { score, pieces });
                        if let Some(request) = request.filter(|_| !open.is_empty()) {
                            request.keep(self.config(solution));
                        }
                    }
                    None => {}
                }
            }
            let Some(lowest) = open.pop().filter(|lowest| lowest.bound.0 < cutoff) else {
                return Ok(best);
            };
            floor = lowest.bound.0;
            if request.is_some() {
                self.report(floor, best.as_ref())?;
            }
            fresh = self.network.offers_at(lowest.cheat).map(|offer| [&lowest.fixed[..], &[offer]].concat()).collect();
        }
    }

    fn report(&self, floor: Score, best: Option<&Solution>) -> Attempt<()> {
        let value = |score: Score| {
            tariff::answer(self.problem, self.network.rebate + score.surcharge).map(|value| value.to_int())
        };
        let best = best.map(|best| value(best.score)).transpose()?.flatten();
        self.problem.watch.report(Progress { best, bound: value(floor)? });
        Ok(())
    }

    /// Another solution with the same surcharge. It changes a cell that the best one's route does
    /// not need, or there is a first of the needed pieces that it changes, or it has a later start.
    fn rival(&mut self, best: &Solution) -> Attempt<Option<Solution>> {
        let network = self.network;
        let needed: FxHashSet<Place> = best.pieces.iter().map(|&offer| network.places[offer as usize]).collect();
        let second_cheapest = |place| network.offers_at(place).filter(|&offer| network.surcharge(offer) == 0).nth(1);
        if let Some(spare) = self.places().filter(|place| !needed.contains(place)).find_map(second_cheapest) {
            return Ok(Some(Solution { pieces: [&best.pieces[..], &[spare]].concat(), ..*best }));
        }
        let cutoff = Score { surcharge: best.score.surcharge + 1, pick: 0 };
        for (index, &kept) in best.pieces.iter().enumerate() {
            for other in network.offers_at(network.places[kept as usize]).filter(|&other| other != kept) {
                if let Some(rival) = self.best([&best.pieces[..index], &[other]].concat(), cutoff, None)? {
                    return Ok(Some(rival));
                }
            }
        }
        self.relaxation.first_pick = best.score.pick + 1;
        self.best(best.pieces.clone(), cutoff, None)
    }

    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.problem.shape.place_count()).map(Place::from_index)
    }

    /// The piece on every place, in reading order.
    fn standing(&self, solution: &Solution) -> Vec<OfferId> {
        let network = self.network;
        let cheapest = |place| network.offers_at(place).find(|&offer| network.surcharge(offer) == 0);
        let mut standing: Vec<OfferId> = self.places().filter_map(cheapest).collect();
        solution.pieces.iter().for_each(|&offer| standing[network.places[offer as usize].index()] = offer);
        standing
    }

    fn config(&self, solution: &Solution) -> Config {
        let tiles = self.standing(solution).into_iter().map(|offer| self.network.offers[offer as usize].tile);
        self.problem.config(self.places().zip(tiles), self.network.picks[solution.score.pick as usize])
    }
}
