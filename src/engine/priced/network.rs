//! Every move that the traveller can make in some configuration, with the pieces that it takes.
//!
//! A node is a state that is about to enter its place, so that one piece decides whether it may,
//! whether it finishes there and where it goes next. Starts and pivots are already inside. A move
//! after an `else`, and a finish at a dead end, also take a piece that refuses each earlier move.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tariff::{Offer, Tariff, speculate};
use crate::engine::{Attempt, Decline};
use crate::geometry::Place;
use crate::graph::{At, Problem, Registers, Scene, StartPick, State};
use crate::rules::{Mover, RIM, Row, TileId};

/// The node of every finish.
pub const FINISH: u32 = 0;
/// The ways in which the pieces round a cell can refuse its moves, all listed one by one.
const MAX_OBSTRUCTIONS: usize = 256;

/// An index into [`Network::offers`]: one piece on one place.
pub type OfferId = u32;

/// A move.
#[derive(Clone, Copy)]
pub struct Link {
    pub to: u32,
    /// Of the pieces that the move takes, the one that it pays for.
    pub payer: OfferId,
    /// The others, as an index into [`Network::companies`].
    pub company: u32,
}

pub struct Network {
    pub offers: Vec<Offer>,
    /// By offer.
    pub places: Vec<Place>,
    /// By place, where its offers begin.
    first_offer: Vec<OfferId>,
    /// The charge of the cheapest piece everywhere, less that of the board as read.
    pub rebate: i64,
    pub links: Vec<Link>,
    /// By node, where its links begin.
    first_link: Vec<u32>,
    /// The first is empty.
    pub companies: Vec<Vec<OfferId>>,
    /// Each start's node, and the index of its pick in [`Network::picks`].
    pub starts: Vec<(u32, u32)>,
    pub picks: Vec<StartPick>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    state: State,
    is_inside: bool,
}

/// Sets of pieces, each of which is enough for the moves tried so far to be refused.
type Obstructions = Vec<Vec<OfferId>>;

struct Builder<'a> {
    scene: Scene<'a>,
    network: Network,
    /// The nodes after [`FINISH`], in the order found.
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, u32>,
}

impl Network {
    pub fn new(problem: &Problem, tariff: &Tariff) -> Attempt<Self> {
        let network = Self {
            offers: Vec::new(),
            places: Vec::new(),
            first_offer: vec![0],
            rebate: 0,
            links: Vec::new(),
            first_link: vec![0, 0],
            companies: vec![Vec::new()],
            starts: Vec::new(),
            picks: problem.start_picks(),
        };
        let mut builder =
            Builder { scene: problem.as_read(), network, nodes: Vec::new(), numbers: FxHashMap::default() };
        builder.add_offers(tariff)?;
        builder.add_starts();
        let mut done = 0;
        while let Some(&node) = builder.nodes.get(done) {
            problem.watch.tick(done)?;
            for offer in builder.network.offers_at(node.state.place) {
                builder.add_links(node, offer)?;
            }
            let end = u32::try_from(builder.network.links.len());
            builder.network.first_link.push(end.map_err(|_| Decline::because("there are too many moves"))?);
            done += 1;
        }
        Ok(builder.network)
    }

    pub fn node_count(&self) -> usize {
        self.first_link.len() - 1
    }

    pub fn links_from(&self, node: u32) -> Range<u32> {
        self.first_link[node as usize]..self.first_link[node as usize + 1]
    }

    pub fn offers_at(&self, place: Place) -> Range<OfferId> {
        self.first_offer[place.index()]..self.first_offer[place.index() + 1]
    }

    pub fn surcharge(&self, offer: OfferId) -> i64 {
        self.offers[offer as usize].surcharge
    }

    /// Every piece that a move takes.
    pub fn needs(&self, link: Link) -> impl Iterator<Item = OfferId> {
        std::iter::once(link.payer).chain(self.companies[link.company as usize].iter().copied())
    }
}

impl Builder<'_> {
    fn add_offers(&mut self, tariff: &Tariff) -> Attempt<()> {
        let (problem, network) = (self.scene.problem, &mut self.network);
        for place in (0..problem.shape.place_count()).map(Place::from_index) {
            problem.watch.tick(place.index())?;
            match self.scene.at(place) {
                At { tile: RIM, .. } => network.offers.push(Offer { tile: RIM, surcharge: 0 }),
                cell => {
                    network.rebate += tariff.quote(&self.scene, cell, problem.options_at(place), &mut network.offers)?
                }
            }
            network.places.resize(network.offers.len(), place);
            network.first_offer.push(network.offers.len() as OfferId);
        }
        Ok(())
    }

    fn add_starts(&mut self) {
        let Problem { shape, starts, .. } = self.scene.problem;
        let ranks: FxHashMap<_, u32> =
            self.network.picks.iter().map(|pick| (pick.place, pick.heading)).zip(0..).collect();
        let chosen = self.network.picks.first().copied().unwrap_or_default();
        for &place in &starts.places {
            for heading in starts.headings(*shape, place) {
                let is_inside = shape.is_cell(place);
                if let Some(first) = if is_inside { Some(place) } else { shape.cell_ahead(place, heading) } {
                    let node = self
                        .number(Node { state: State { place: first, heading, registers: Registers(0) }, is_inside });
                    self.network
                        .starts
                        .push((node, ranks[&(chosen.place.and(Some(place)), chosen.heading.and(Some(heading)))]));
                }
            }
        }
    }

    fn number(&mut self, node: Node) -> u32 {
        *self.numbers.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32
        })
    }

    fn tile(&self, offer: OfferId) -> TileId {
        self.network.offers[offer as usize].tile
    }

    /// The place of a node under a piece, once that has let the traveller in.
    fn enter(&self, Node { state, is_inside }: Node, offer: OfferId) -> Attempt<Option<At>> {
        let at = At { tile: self.tile(offer), ..self.scene.at(state.place) }.holding(state.registers);
        let piece = self.scene.problem.rules.piece(at.tile);
        Ok(match (piece.blocks(), is_inside) {
            (true, _) => None,
            (false, true) => Some(at),
            (false, false) => {
                speculate(self.scene.effect(&piece.terms, at))?.map(|effect| at.holding(effect.registers))
            }
        })
    }

    fn add_links(&mut self, node: Node, offer: OfferId) -> Attempt<()> {
        let Problem { rules, shape, finishes, .. } = self.scene.problem;
        let Some(at) = self.enter(node, offer)? else {
            return Ok(());
        };
        if finishes.as_ref().is_some_and(|ends| ends.contains(*shape, at.place, node.state.heading)) {
            let condition = rules.finish.as_ref().and_then(|finish| finish.condition.as_ref());
            if condition.map_or(Ok(true), |condition| speculate(self.scene.holds_at(condition, at)))? {
                self.link(FINISH, offer, &[]);
                return Ok(());
            }
        }
        let mut dead_ends = if finishes.is_none() { vec![Vec::new()] } else { Vec::new() };
        for row in rules.rows(Mover::Traveller, at.tile, node.state.heading) {
            let stuck = self.add_row(row, at, offer, finishes.is_none())?;
            dead_ends = combine(&dead_ends, &stuck)?;
        }
        dead_ends.iter().for_each(|obstruction| self.link(FINISH, offer, obstruction));
        Ok(())
    }

    /// Adds the links of one row. If `to_the_end`, gives the ways in which it makes no move at all.
    fn add_row(&mut self, row: &Row, at: At, offer: OfferId, to_the_end: bool) -> Attempt<Obstructions> {
        let mut stuck = vec![Vec::new()];
        for (index, branch) in row.branches.iter().enumerate() {
            let Some(effect) = speculate(self.scene.effect(&branch.terms, at))? else {
                continue;
            };
            let shape = self.scene.problem.shape;
            let targets = || {
                branch.moves().map(|one| {
                    let place = if one.is_pivot { at.place } else { shape.step(at.place, one.heading) };
                    Node {
                        state: State { place, heading: one.heading, registers: effect.registers },
                        is_inside: one.is_pivot,
                    }
                })
            };
            for obstruction in &stuck {
                for target in targets() {
                    let to = self.number(target);
                    self.link(to, offer, obstruction);
                }
            }
            if !to_the_end && index + 1 == row.branches.len() {
                break;
            }
            for target in targets() {
                stuck = combine(&stuck, &self.refusals(target)?)?;
            }
            if stuck.is_empty() {
                break;
            }
        }
        Ok(stuck)
    }

    /// The pieces that keep a node out of its place.
    fn refusals(&self, node: Node) -> Attempt<Obstructions> {
        let offers = self.network.offers_at(node.state.place);
        let mut refusing = Vec::new();
        for offer in offers.clone().filter(|_| !node.is_inside) {
            if self.enter(node, offer)?.is_none() {
                refusing.push(vec![offer]);
            }
        }
        Ok(if refusing.len() == offers.len() { vec![Vec::new()] } else { refusing })
    }

    fn link(&mut self, to: u32, own: OfferId, obstruction: &[OfferId]) {
        let network = &mut self.network;
        let dearer = |payer, &other| if network.surcharge(other) > network.surcharge(payer) { other } else { payer };
        let mut link = Link { to, payer: obstruction.iter().fold(own, dearer), company: 0 };
        if !obstruction.is_empty() {
            link.company = network.companies.len() as u32;
            network
                .companies
                .push(obstruction.iter().copied().chain([own]).filter(|&other| other != link.payer).collect());
        }
        network.links.push(link);
    }
}

/// The obstructions that do the work of one from each list.
fn combine(these: &Obstructions, those: &Obstructions) -> Attempt<Obstructions> {
    if these.len() * those.len() > MAX_OBSTRUCTIONS {
        return Err(Decline::because("a move can be refused in too many ways").into());
    }
    Ok(these.iter().flat_map(|one| those.iter().map(move |other| [&one[..], other].concat())).collect())
}
