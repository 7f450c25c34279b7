//! The traveller's states as numbered nodes, and its moves as links that each take some pieces.

use std::ops::Range;

use super::charges::Offer;
use crate::base::geometry::Place;
use crate::meaning::StartPick;

/// The node of every finish.
pub const FINISH: u32 = 0;
/// No node, link or offer.
pub const NONE: u32 = u32::MAX;

/// An index into [`MoveNetwork::offers`]: one piece on one place.
pub type OfferId = u32;

/// A move, and the moves after it that no choice affects.
#[derive(Clone, Copy)]
pub struct PricedMove {
    pub from: u32,
    pub to: u32,
    /// Of the pieces that the move takes, the one that it pays for.
    pub payer: OfferId,
    /// The others, as an index into [`MoveNetwork::companies`].
    pub company: u32,
}

#[derive(Default)]
pub struct MoveNetwork {
    pub offers: Vec<Offer>,
    /// By offer.
    pub places: Vec<Place>,
    /// By place, where its offers begin.
    pub first_offer: Vec<OfferId>,
    /// The charge of the cheapest piece everywhere, less that of the board as read.
    pub rebate: i64,
    /// In order of the node that they leave.
    pub links: Vec<PricedMove>,
    /// The first is empty.
    pub companies: Vec<Vec<OfferId>>,
    /// Each start's node, and the index of its pick in [`MoveNetwork::picks`].
    pub starts: Vec<(u32, u32)>,
    pub picks: Vec<StartPick>,
    /// By node, where its links begin.
    first_out: Vec<u32>,
    /// The links again, in order of the node that they lead to.
    incoming: Vec<u32>,
    first_in: Vec<u32>,
}

/// Where each key would begin if `keys` were sorted, and then their number.
fn beginnings(keys: impl Iterator<Item = u32>, key_count: usize) -> Vec<u32> {
    let mut first = vec![0; key_count + 1];
    keys.for_each(|key| first[key as usize + 1] += 1);
    (0..key_count).for_each(|key| first[key + 1] += first[key]);
    first
}

impl MoveNetwork {
    pub fn without_moves(picks: Vec<StartPick>) -> Self {
        Self { first_offer: vec![0], companies: vec![Vec::new()], picks, ..Self::default() }
    }

    /// The network once all its links are there, with the nodes that offer no choice bypassed.
    pub fn indexed(mut self, node_count: usize) -> Self {
        self.first_out = beginnings(self.links.iter().map(|link| link.from), node_count);
        let ahead = self.next_choices();
        self.links.retain_mut(|link| {
            link.to = ahead[link.to as usize];
            ahead[link.from as usize] == link.from
        });
        self.starts.iter_mut().for_each(|(node, _)| *node = ahead[*node as usize]);

        self.first_out = beginnings(self.links.iter().map(|link| link.from), node_count);
        self.first_in = beginnings(self.links.iter().map(|link| link.to), node_count);
        let mut vacant = self.first_in.clone();
        self.incoming = vec![0; self.links.len()];
        for (link, index) in self.links.iter().zip(0..) {
            self.incoming[vacant[link.to as usize] as usize] = index;
            vacant[link.to as usize] += 1;
        }
        self
    }

    /// By node, the first node from it on that has more or less than one way to go, or that takes a
    /// piece which its cell need not have. A cycle without any keeps one of its nodes.
    fn next_choices(&self) -> Vec<u32> {
        let forced = |node: u32| match self.links_from(node) {
            [only] if only.company == 0 && self.rivals(only.payer).len() == 1 => Some(only.to),
            _ => None,
        };
        let (mut ahead, mut chain) = (vec![NONE; self.node_count()], Vec::new());
        for mut node in 0..self.node_count() as u32 {
            while ahead[node as usize] == NONE {
                ahead[node as usize] = node;
                chain.push(node);
                node = forced(node).unwrap_or(node);
            }
            let end = ahead[node as usize];
            chain.drain(..).for_each(|passed| ahead[passed as usize] = end);
        }
        ahead
    }

    pub fn node_count(&self) -> usize {
        self.first_out.len() - 1
    }

    pub fn links_from(&self, node: u32) -> &[PricedMove] {
        &self.links[self.first_out[node as usize] as usize..self.first_out[node as usize + 1] as usize]
    }

    /// Indices into [`MoveNetwork::links`].
    pub fn links_to(&self, node: u32) -> &[u32] {
        &self.incoming[self.first_in[node as usize] as usize..self.first_in[node as usize + 1] as usize]
    }

    pub fn offers_at(&self, place: Place) -> Range<OfferId> {
        self.first_offer[place.index()]..self.first_offer[place.index() + 1]
    }

    pub fn place(&self, offer: OfferId) -> Place {
        self.places[offer as usize]
    }

    /// All the offers for the place of this one.
    pub fn rivals(&self, offer: OfferId) -> Range<OfferId> {
        self.offers_at(self.place(offer))
    }

    pub fn surcharge(&self, offer: OfferId) -> i64 {
        self.offers[offer as usize].surcharge
    }

    pub fn total_surcharge(&self, offers: &[OfferId]) -> i64 {
        offers.iter().map(|&offer| self.surcharge(offer)).sum()
    }

    /// Every piece that a move takes.
    pub fn needs(&self, link: PricedMove) -> impl Iterator<Item = OfferId> {
        std::iter::once(link.payer).chain(self.companies[link.company as usize].iter().copied())
    }
}
