//! A lower bound on the price of finishing, by Dijkstra's algorithm from the finish backwards.
//!
//! Paying at every crossing would be too much for a route that uses one piece twice. So a path may
//! also use a piece *on credit*: it then pays only what brings its total up to the least total at
//! which any path has paid for that piece. A route that is walked backwards and comes to a piece
//! again has paid at least that much already, so nowhere has it paid less than the search did.
//! Where no piece is worth using twice, there is no credit, and the bound is far tighter.

use rustc_hash::FxHashMap;

use super::network::{FINISH, MoveNetwork, NONE, OfferId, PricedMove};
use crate::algorithms::search::Queue;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::base::watch::Watch;

/// Some of the configurations.
#[derive(Clone, Copy)]
pub struct Configurations<'a> {
    /// Pieces that stand, and are paid for whether or not the route uses them.
    pub fixed: &'a [OfferId],
    /// The starts that may be used, as in [`MoveNetwork::starts`].
    pub starts: &'a [(u32, u32)],
}

/// The cheapest path in a scope.
pub struct RelaxedPath {
    pub surcharge: i64,
    /// What the path costs in truth, unless it uses two pieces on one cell.
    pub solution: Option<PricedRoute>,
    /// The cells on which the path does what no piece does for what it paid.
    pub cheats: Vec<Place>,
}

/// A start and the pieces that a route from it needs. Every other cell takes its first cheapest piece.
pub struct PricedRoute {
    pub surcharge: i64,
    pub pick: u32,
    pub pieces: Vec<OfferId>,
}

/// Lower bounds on what the rest of a route costs, if it meets none of the pieces before it.
pub struct Estimates {
    /// [`i64::MAX`] where there is no way to finish.
    pub from_node: Vec<i64>,
    /// By offer, from just after any use of it.
    pub after_offer: Vec<i64>,
}

/// Of equally cheap paths, one with little credit and then few moves is the likeliest to be a route.
#[derive(Clone, Copy, Default)]
struct PathCost {
    surcharge: i64,
    credits: u32,
    moves: u32,
}

const UNREACHED: PathCost = PathCost { surcharge: i64::MAX, credits: 0, moves: 0 };

pub struct PathRelaxation<'a> {
    network: &'a MoveNetwork,
    watch: &'a Watch,
    gives_credit: bool,
    /// How many nodes have been taken from the queue, over all searches.
    pub work: usize,
    /// By offer, what using it costs: nothing once it is fixed, and `None` once another is.
    tolls: Vec<Option<i64>>,
    /// By offer, the least total at which a path has come to it.
    first_met: Vec<i64>,
    distances: Vec<PathCost>,
    /// By node, the link that its path takes.
    onward: Vec<u32>,
    /// By node, the first pick in scope that starts there.
    picks: Vec<u32>,
    queue: Queue<u32>,
    /// How many bits of a key in the queue are left for the credits, and as many for the moves.
    tie_bits: u32,
}

impl<'a> PathRelaxation<'a> {
    pub fn new(network: &'a MoveNetwork, watch: &'a Watch, gives_credit: bool) -> Result<Self> {
        let (nodes, offers) = (network.node_count(), network.offers.len());
        watch.afford((nodes + offers) * size_of::<[i64; 3]>())?;
        let dearest = network.offers.iter().map(|offer| offer.surcharge.unsigned_abs()).max().unwrap_or(0);
        Ok(Self {
            network,
            watch,
            gives_credit,
            work: 0,
            tolls: network.offers.iter().map(|offer| Some(offer.surcharge)).collect(),
            first_met: vec![0; offers],
            distances: vec![UNREACHED; nodes],
            onward: vec![NONE; nodes],
            picks: vec![NONE; nodes],
            queue: Queue::new(),
            tie_bits: (dearest.saturating_mul(nodes as u64).leading_zeros() / 2).min(16),
        })
    }

    /// The cheapest path in a scope, if it comes to less than `cutoff`.
    pub fn bound(&mut self, scope: Configurations, cutoff: i64) -> Result<Option<RelaxedPath>> {
        let start = self.search(scope, cutoff - self.network.total_surcharge(scope.fixed))?;
        Ok(start.map(|(node, pick)| self.audit(scope.fixed, node, pick)))
    }

    pub fn estimates(&mut self, fixed: &[OfferId]) -> Result<Estimates> {
        self.search(Configurations { fixed, starts: &[] }, i64::MAX)?;
        let from_node = self.distances.iter().map(|distance| distance.surcharge).collect();
        Ok(Estimates { from_node, after_offer: self.first_met.clone() })
    }

    /// The nearest start in a scope. The fixed pieces are not counted.
    fn search(&mut self, Configurations { fixed, starts }: Configurations, cutoff: i64) -> Result<Option<(u32, u32)>> {
        let network = self.network;
        for &offer in fixed {
            network.rivals(offer).for_each(|other| self.tolls[other as usize] = (other == offer).then_some(0));
        }
        starts.iter().for_each(|&(node, pick)| self.picks[node as usize] = self.picks[node as usize].min(pick));
        let found = self.settle(cutoff);
        starts.iter().for_each(|&(node, _)| self.picks[node as usize] = NONE);
        for other in fixed.iter().flat_map(|&offer| network.rivals(offer)) {
            self.tolls[other as usize] = Some(network.surcharge(other));
        }
        found
    }

    fn settle(&mut self, cutoff: i64) -> Result<Option<(u32, u32)>> {
        self.distances.fill(UNREACHED);
        self.first_met.fill(i64::MAX);
        self.distances[FINISH as usize] = PathCost::default();
        self.queue.clear();
        self.queue.push(0, FINISH);
        while let Some((key, node)) = self.queue.pop() {
            let distance = self.distances[node as usize];
            self.work += 1;
            self.watch.tick()?;
            if distance.surcharge >= cutoff {
                break;
            } else if self.picks[node as usize] != NONE {
                return Ok(Some((node, self.picks[node as usize])));
            } else if key == self.key(distance) {
                self.network.links_to(node).iter().for_each(|&link| self.extend(distance, link, cutoff));
            }
        }
        Ok(None)
    }

    /// A cost as one number that orders paths. Counts that do not fit are cut off, which affects only ties.
    fn key(&self, PathCost { surcharge, credits, moves }: PathCost) -> u64 {
        let room = 1 << self.tie_bits;
        let ties = u64::from(credits).min(room - 1) * room + u64::from(moves).min(room - 1);
        surcharge.unsigned_abs().saturating_mul(room * room) | ties
    }

    /// Puts a link in front of a path.
    fn extend(&mut self, rest: PathCost, index: u32, cutoff: i64) {
        let link = self.network.links[index as usize];
        let Some(toll) = self.toll(link) else {
            return;
        };
        let first_met = &mut self.first_met[link.payer as usize];
        *first_met = rest.surcharge.min(*first_met);
        let surcharge = rest.surcharge.max(toll + if self.gives_credit { *first_met } else { rest.surcharge });
        let credits = rest.credits + u32::from(surcharge < rest.surcharge + toll);
        let distance = PathCost { surcharge, credits, moves: rest.moves + 1 };
        if surcharge < cutoff && self.key(distance) < self.key(self.distances[link.from as usize]) {
            self.distances[link.from as usize] = distance;
            self.onward[link.from as usize] = index;
            self.queue.push(self.key(distance), link.from);
        }
    }

    /// What a link costs, unless a fixed piece rules it out.
    fn toll(&self, link: PricedMove) -> Option<i64> {
        let is_allowed = |offer| self.tolls[offer as usize].is_some();
        self.tolls[link.payer as usize].filter(|_| link.company == 0 || self.network.needs(link).all(is_allowed))
    }

    /// Walks the path just found backwards, paying for each piece once.
    fn audit(&self, fixed: &[OfferId], start: u32, pick: u32) -> RelaxedPath {
        let network = self.network;
        let onward = |node: u32| network.links.get(self.onward[node as usize] as usize).copied();
        let path: Vec<PricedMove> = std::iter::successors(onward(start), |link| onward(link.to)).collect();
        let paid_from = |node: u32| self.distances[node as usize].surcharge;
        let mut standing: FxHashMap<Place, OfferId> =
            fixed.iter().map(|&offer| (network.place(offer), offer)).collect();
        let (mut has_clash, mut cheats) = (false, Vec::new());
        for &link in path.iter().rev() {
            let mut paid = paid_from(link.from) - paid_from(link.to);
            for offer in network.needs(link) {
                let place = network.place(offer);
                match standing.insert(place, offer) {
                    Some(other) if other != offer => {
                        has_clash = true;
                        cheats.push(place);
                    }
                    None if network.surcharge(offer) > paid => cheats.push(place),
                    None => paid -= network.surcharge(offer),
                    Some(_) => {}
                }
            }
        }
        let pieces: Vec<OfferId> = standing.into_values().collect();
        RelaxedPath {
            surcharge: network.total_surcharge(fixed) + paid_from(start),
            solution: (!has_clash).then(|| PricedRoute { surcharge: network.total_surcharge(&pieces), pick, pieces }),
            cheats,
        }
    }
}
