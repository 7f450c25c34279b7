//! Iterative deepening over the routes themselves, setting each piece as the route first meets it.
//!
//! A route that goes over the same ground several times, as registers make it, gets much on credit,
//! and the bound is then far too low. This search needs no bound and its steps are far cheaper, but
//! it is exponential in the whole price and not just in the gap. It runs a slice at a time.

use super::network::{FINISH, MoveNetwork, NONE, OfferId, PricedMove};
use super::relaxation::{Configurations, Estimates, PricedRoute};

/// The end of the route being tried, or an earlier state on it.
struct ProbeStep<'a> {
    node: u32,
    untried: &'a [PricedMove],
    /// How many pieces had been set on arriving, and what they cost.
    pieces: usize,
    surcharge: i64,
    /// The least that the route pays after it last meets one of those pieces, if it does again.
    after_reuse: i64,
}

pub struct Probe<'a> {
    network: &'a MoveNetwork,
    scope: Configurations<'a>,
    estimates: Estimates,
    /// No solution costs less than this, and the current round looks for one that costs no more.
    pub limit: i64,
    /// The least that anything cut off in this round would have cost.
    next_limit: i64,
    /// How many of the starts this round has begun.
    started: usize,
    route: Vec<ProbeStep<'a>>,
    is_on_route: Vec<bool>,
    pieces: Vec<OfferId>,
    /// By place, the piece that has been set.
    standing: Vec<OfferId>,
}

impl<'a> Probe<'a> {
    pub fn new(network: &'a MoveNetwork, scope: Configurations<'a>, estimates: Estimates) -> Self {
        let mut standing = vec![NONE; network.first_offer.len()];
        scope.fixed.iter().for_each(|&offer| standing[network.place(offer).index()] = offer);
        Self {
            network,
            scope,
            estimates,
            limit: 0,
            next_limit: i64::MAX,
            started: 0,
            route: Vec::new(),
            is_on_route: vec![false; network.node_count()],
            pieces: scope.fixed.to_vec(),
            standing,
        }
    }

    /// Takes some more steps, knowing that nothing costs less than `floor`. A solution is a best one.
    pub fn advance(&mut self, steps: usize, floor: i64) -> Option<PricedRoute> {
        for _ in 0..steps {
            let Some(last) = self.route.last_mut() else {
                self.start_again(floor);
                continue;
            };
            let (pieces, surcharge, after_reuse) = (last.pieces, last.surcharge, last.after_reuse);
            if last.node == FINISH {
                let (_, pick) = self.scope.starts[self.started - 1];
                return Some(PricedRoute { surcharge, pick, pieces: self.pieces[..pieces].to_vec() });
            } else if let Some(&link) = last.untried.split_off_first() {
                self.keep_pieces(pieces);
                self.follow(link, surcharge, after_reuse);
            } else {
                self.is_on_route[last.node as usize] = false;
                self.route.pop();
            }
        }
        None
    }

    /// Begins at the next start, or begins the next round.
    fn start_again(&mut self, floor: i64) {
        self.keep_pieces(self.scope.fixed.len());
        if let Some(&(node, _)) = self.scope.starts.get(self.started) {
            self.started += 1;
            self.arrive(node, self.network.total_surcharge(self.scope.fixed), i64::MAX);
        } else {
            (self.limit, self.next_limit, self.started) = (self.next_limit.max(floor), i64::MAX, 0);
        }
    }

    fn keep_pieces(&mut self, count: usize) {
        for offer in self.pieces.drain(count..) {
            self.standing[self.network.place(offer).index()] = NONE;
        }
    }

    fn follow(&mut self, link: PricedMove, mut surcharge: i64, mut after_reuse: i64) {
        for offer in self.network.needs(link) {
            let standing = &mut self.standing[self.network.place(offer).index()];
            if *standing == NONE {
                *standing = offer;
                self.pieces.push(offer);
                if self.network.surcharge(offer) > 0 {
                    surcharge += self.network.surcharge(offer);
                    after_reuse = after_reuse.min(self.estimates.after_offer[offer as usize]);
                }
            } else if *standing != offer {
                return;
            }
        }
        self.arrive(link.to, surcharge, after_reuse);
    }

    fn arrive(&mut self, node: u32, surcharge: i64, after_reuse: i64) {
        let rest = self.estimates.from_node[node as usize];
        if rest == i64::MAX || self.is_on_route[node as usize] {
            return;
        }
        let least = rest.max(surcharge + rest.min(after_reuse));
        if least > self.limit {
            self.next_limit = self.next_limit.min(least);
        } else {
            self.is_on_route[node as usize] = true;
            let untried = self.network.links_from(node);
            self.route.push(ProbeStep { node, untried, pieces: self.pieces.len(), surcharge, after_reuse });
        }
    }
}
