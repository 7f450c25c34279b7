//! Finds the [`MoveNetwork`]: every move that the traveller can make, whatever stands on each cell.
//!
//! A node is a state that is about to enter its place, so that one piece decides whether it may,
//! whether it finishes there and where it goes next. Starts and pivots are already inside. A move
//! after an `else`, and a finish at a dead end, also take a piece that refuses each earlier move.

use rustc_hash::FxHashMap;

use super::charges::{CellCharges, Offer};
use super::network::{FINISH, MoveNetwork, OfferId, PricedMove};
use crate::base::bits::Buffer;
use crate::base::geometry::Place;
use crate::base::limits::MAX_STATES;
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Mover, RIM, Row, TileId};
use crate::meaning::{At, Problem, Registers, Scene, State};

/// The ways in which the pieces round a cell can refuse its moves, all listed one by one.
const MAX_OBSTRUCTIONS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct NetworkState {
    state: State,
    is_inside: bool,
}

/// Sets of pieces, each of which is enough for the moves tried so far to be refused.
type Obstructions = Vec<Vec<OfferId>>;

struct NetworkBuilder<'a> {
    scene: Scene<'a>,
    network: MoveNetwork,
    /// The nodes after [`FINISH`], in the order found.
    nodes: Vec<NetworkState>,
    /// By place and heading, the numbers of the nodes that enter with their registers as they began.
    /// That is all of them in most specs, and a table is far quicker than the map for the others.
    plain_numbers: Buffer<[u32; 8]>,
    numbers: FxHashMap<NetworkState, u32>,
    /// The node whose links are being added.
    from: u32,
}

pub fn explore(problem: &Problem, charges: &CellCharges) -> Attempt<MoveNetwork> {
    problem.watch.afford(problem.shape.place_count() * size_of::<[u32; 8]>())?;
    let plain_numbers = Buffer::zeroed(problem.shape.place_count())?;
    let network = MoveNetwork::without_moves(problem.start_picks());
    let mut builder = NetworkBuilder {
        scene: problem.as_read(),
        network,
        nodes: Vec::new(),
        plain_numbers,
        numbers: FxHashMap::default(),
        from: FINISH,
    };
    builder.add_offers(charges)?;
    builder.add_starts();
    while let Some(&node) = builder.nodes.get(builder.from as usize) {
        problem.watch.tick()?;
        if builder.nodes.len().max(builder.network.links.len()) > MAX_STATES {
            return Err(Decline::because("there are too many states").into());
        }
        builder.from += 1;
        for offer in builder.network.offers_at(node.state.place) {
            builder.add_links(node, offer)?;
        }
    }
    let (network, node_count) = builder.finish();
    Ok(network.indexed(node_count))
}

impl NetworkBuilder<'_> {
    /// The network and its number of nodes. All else is freed.
    fn finish(self) -> (MoveNetwork, usize) {
        (self.network, self.nodes.len() + 1)
    }

    fn add_offers(&mut self, charges: &CellCharges) -> Attempt<()> {
        let (problem, network) = (self.scene.problem, &mut self.network);
        for place in (0..problem.shape.place_count()).map(Place::from_index) {
            problem.watch.tick()?;
            match self.scene.at(place) {
                At { tile: RIM, .. } => network.offers.push(Offer { tile: RIM, surcharge: 0 }),
                cell => {
                    network.rebate +=
                        charges.list_offers(&self.scene, cell, problem.options_at(place), &mut network.offers)?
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
                    let node = self.number(NetworkState {
                        state: State { place: first, heading, registers: Registers(0) },
                        is_inside,
                    });
                    self.network
                        .starts
                        .push((node, ranks[&(chosen.place.and(Some(place)), chosen.heading.and(Some(heading)))]));
                }
            }
        }
    }

    fn number(&mut self, node: NetworkState) -> u32 {
        let State { place, heading, registers } = node.state;
        let number = match node.is_inside || registers != Registers(0) {
            true => self.numbers.entry(node).or_default(),
            false => &mut self.plain_numbers[place.index()][heading.index()],
        };
        if *number == 0 {
            self.nodes.push(node);
            *number = self.nodes.len() as u32;
        }
        *number
    }

    fn tile(&self, offer: OfferId) -> TileId {
        self.network.offers[offer as usize].tile
    }

    /// The place of a node under a piece, once that has let the traveller in.
    fn enter(&self, NetworkState { state, is_inside }: NetworkState, offer: OfferId) -> Attempt<Option<At<'static>>> {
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

    fn add_links(&mut self, node: NetworkState, offer: OfferId) -> Attempt<()> {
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
            let topology = self.scene.problem.topology;
            let targets = || {
                branch.moves().map(|one| {
                    let place = one.target(topology, at.place);
                    NetworkState {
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
    fn refusals(&self, node: NetworkState) -> Attempt<Obstructions> {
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
        let mut link = PricedMove { from: self.from, to, payer: obstruction.iter().fold(own, dearer), company: 0 };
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
