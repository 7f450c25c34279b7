//! A lower bound on the price of finishing, by Dijkstra's algorithm.
//!
//! Paying at every crossing would be too much for a route that uses one piece twice. So a path may
//! also *jump*: having paid for a piece, it may go on from any move that pays for that piece. Cut
//! any route from its first use of a piece to its last, again and again, and what remains is such a
//! path that costs no more than the route's configuration. Hence the cheapest path is a lower bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::network::{FINISH, Link, Network, OfferId};
use crate::error::Result;
use crate::geometry::Place;
use crate::watch::Watch;

const NONE: u32 = u32::MAX;

/// How good a path or a solution is; less is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub surcharge: i64,
    /// The index of the start's pick, which breaks ties.
    pub pick: u32,
}

/// The cheapest path under some fixed pieces.
pub struct Bound {
    pub score: Score,
    pub verdict: Verdict,
}

pub enum Verdict {
    /// The path is a route once these pieces stand, the fixed ones among them.
    Route(Vec<OfferId>),
    /// The path does on this cell what no piece does for what it paid.
    Cheats(Place),
}

/// Of equally cheap paths, one with few jumps and then few moves is the likeliest to be a route.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    score: Score,
    jumps: u32,
    moves: u32,
}

#[derive(Clone, Copy)]
struct Label {
    distance: Distance,
    /// The node before, and the link from it. A jump has the link by which it lands.
    from: u32,
    link: u32,
}

const UNREACHED: Label = Label {
    distance: Distance { score: Score { surcharge: i64::MAX, pick: 0 }, jumps: 0, moves: 0 },
    from: NONE,
    link: NONE,
};

pub struct Relaxation<'a> {
    network: &'a Network,
    watch: &'a Watch,
    /// Starts of earlier picks are left out.
    pub first_pick: u32,
    /// The links that pay a surcharge, sorted by payer.
    paying: Vec<u32>,
    /// By offer, where its links begin in `paying`.
    first_paying: Vec<u32>,
    /// By offer, what using it costs: nothing once it is fixed, and `None` once another is.
    tolls: Vec<Option<i64>>,
    /// By offer, whether the search has jumped from it.
    has_jumped: Vec<bool>,
    labels: Vec<Label>,
    heap: BinaryHeap<Reverse<(Distance, u32)>>,
}

impl<'a> Relaxation<'a> {
    pub fn new(network: &'a Network, watch: &'a Watch) -> Result<Self> {
        watch.afford(network.node_count() * size_of::<Label>() + network.offers.len() * size_of::<[i64; 3]>())?;
        let payer = |&link: &u32| network.links[link as usize].payer;
        let mut paying: Vec<u32> =
            (0..network.links.len() as u32).filter(|link| network.surcharge(payer(link)) > 0).collect();
        paying.sort_by_cached_key(payer);
        let mut first_paying = vec![0; network.offers.len() + 1];
        paying.iter().for_each(|link| first_paying[payer(link) as usize + 1] += 1);
        (1..first_paying.len()).for_each(|offer| first_paying[offer] += first_paying[offer - 1]);
        Ok(Self {
            network,
            watch,
            first_pick: 0,
            paying,
            first_paying,
            tolls: network.offers.iter().map(|offer| Some(offer.surcharge)).collect(),
            has_jumped: vec![false; network.offers.len()],
            labels: vec![UNREACHED; network.node_count()],
            heap: BinaryHeap::new(),
        })
    }

    /// The cheapest path when the `fixed` pieces stand and are paid for, if it beats `cutoff`.
    pub fn bound(&mut self, fixed: &[OfferId], cutoff: Score) -> Result<Option<Bound>> {
        let network = self.network;
        let rivals = |offer: OfferId| network.offers_at(network.places[offer as usize]);
        for &offer in fixed {
            rivals(offer).for_each(|other| self.tolls[other as usize] = (other == offer).then_some(0));
        }
        let paid = fixed.iter().map(|&offer| network.surcharge(offer)).sum();
        let bound = self.search(paid, cutoff)?.map(|score| Bound { score, verdict: self.judge(fixed) });
        for other in fixed.iter().flat_map(|&offer| rivals(offer)) {
            self.tolls[other as usize] = Some(network.surcharge(other));
        }
        Ok(bound)
    }

    fn search(&mut self, paid: i64, cutoff: Score) -> Result<Option<Score>> {
        self.watch.check()?;
        self.labels.fill(UNREACHED);
        self.has_jumped.fill(false);
        self.heap.clear();
        let first_pick = self.first_pick;
        for &(node, pick) in self.network.starts.iter().filter(move |(_, pick)| *pick >= first_pick) {
            let distance = Distance { score: Score { surcharge: paid, pick }, jumps: 0, moves: 0 };
            self.offer(node, Label { distance, ..UNREACHED });
        }
        let mut work = 0;
        while let Some(Reverse((distance, node))) = self.heap.pop() {
            work += 1;
            self.watch.tick(work)?;
            if distance.score >= cutoff {
                break;
            } else if node == FINISH {
                return Ok(Some(distance.score));
            } else if distance == self.labels[node as usize].distance {
                self.expand(node, distance);
            }
        }
        Ok(None)
    }

    fn expand(&mut self, node: u32, distance: Distance) {
        let network = self.network;
        for link in network.links_from(node) {
            let Link { to, payer, .. } = network.links[link as usize];
            let Some(toll) = self.toll(link) else {
                continue;
            };
            let mut distance = distance;
            distance.score.surcharge += toll;
            distance.moves += 1;
            self.offer(to, Label { distance, from: node, link });
            // Nodes come up nearest first, so the first to use a piece jumps for the least.
            if toll > 0 && !std::mem::replace(&mut self.has_jumped[payer as usize], true) {
                distance.jumps += 1;
                for index in self.first_paying[payer as usize]..self.first_paying[payer as usize + 1] {
                    let link = self.paying[index as usize];
                    if self.toll(link).is_some() {
                        self.offer(network.links[link as usize].to, Label { distance, from: node, link });
                    }
                }
            }
        }
    }

    /// What a link costs, unless a fixed piece rules it out.
    fn toll(&self, link: u32) -> Option<i64> {
        let link = self.network.links[link as usize];
        let is_allowed =
            link.company == 0 || self.network.needs(link).all(|offer| self.tolls[offer as usize].is_some());
        self.tolls[link.payer as usize].filter(|_| is_allowed)
    }

    fn offer(&mut self, node: u32, label: Label) {
        if label.distance < self.labels[node as usize].distance {
            self.labels[node as usize] = label;
            self.heap.push(Reverse((label.distance, node)));
        }
    }

    /// Whether the path just found is a route, for what it paid.
    fn judge(&self, fixed: &[OfferId]) -> Verdict {
        let network = self.network;
        let place = |offer: OfferId| network.places[offer as usize];
        let labels = std::iter::successors(Some(self.labels[FINISH as usize]), |label| {
            self.labels.get(label.from as usize).copied()
        });
        let path: Vec<Label> = labels.take_while(|label| label.from != NONE).collect();
        let mut standing: FxHashMap<Place, OfferId> = fixed.iter().map(|&offer| (place(offer), offer)).collect();
        for label in path.iter().rev() {
            let link = network.links[label.link as usize];
            if !network.links_from(label.from).contains(&label.link) {
                return Verdict::Cheats(place(link.payer));
            }
            for offer in network.needs(link) {
                let is_paid = offer == link.payer || self.tolls[offer as usize] == Some(0);
                if *standing.entry(place(offer)).or_insert(offer) != offer || !is_paid {
                    return Verdict::Cheats(place(offer));
                }
            }
        }
        Verdict::Route(standing.into_values().collect())
    }
}
