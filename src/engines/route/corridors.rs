//! A search that goes straight from one cell where the registers matter to the next.
//!
//! In a maze with 26 keys, the way from one key to the next door is the same whichever keys are held. So the
//! corridors are searched once from each *station*: a cell whose terms read or change a register, a start or a
//! finish. The millions of values of the registers then meet only the stations.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Node};
use super::bounds::may_have_negative_costs;
use super::compiled::Sharing;
use super::dominance::Dominance;
use super::moves::NodeMoves;
use super::{checked_cost, reading};
use crate::algorithms::search::{HashNumbering, StateSpace, Until, cheapest_first};
use crate::base::bits::{ByteSet, Plane};
use crate::base::geometry::{Heading, Place};
use crate::engines::select::count_tiles;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Needs, RIM, Terms};
use crate::meaning::{Reading, Scene};

/// Each station may take a search of the whole board.
const MAX_STATIONS: usize = 256;

fn involves_registers(terms: &Terms) -> bool {
    !terms.updates.is_empty() || terms.needs().any(Needs::REGISTERS)
}

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let (problem, rules) = (scene.problem, scene.problem.rules);
    let decline = |reason| Err(Decline::because(reason).into());
    let Some(finishes) = problem.finishes.as_ref().filter(|_| !problem.registers.is_empty()) else {
        return Err(Halt::Unrelated);
    };
    if rules.branches().any(|branch| involves_registers(&branch.terms)) {
        return decline("a move reads or changes a register before it enters a cell");
    }
    let tiles: ByteSet = scene.present_tiles().filter(|&tile| involves_registers(&rules.piece(tile).terms)).collect();
    let stations = count_tiles(scene, &tiles) + finishes.places.len() + problem.starts.places.len();
    let bits: u32 = problem.registers.iter().map(|slot| slot.width).sum();
    if !forced && (stations > MAX_STATIONS || bits <= stations.ilog2() + 1 || Dominance::prove(scene, true).is_some()) {
        return decline("the registers matter on many cells, or few of their values do");
    }
    if may_have_negative_costs(scene) {
        return decline("a cost may be negative");
    }
    Ok(Box::new(move || {
        let stations = Plane::matching(&scene.tiles, &tiles).union(&Plane::of(problem.shape, &finishes.places));
        let mut moves = NodeMoves::new(Automaton::merged(scene), Sharing::Never);
        let starts: Vec<_> = moves.starts().into_iter().map(|node| (node, 0)).collect();
        let mut space = StationSpace { moves, stations, doorsteps: FxHashMap::default() };
        let tree =
            cheapest_first(&mut space, &mut HashNumbering::default(), starts, Until::FirstFinish, problem.watch)?;
        Ok(reading(measure, tree.distance().map(checked_cost).transpose()?))
    }))
}

/// A state from which one step may enter a station, but for its registers, and the cost of getting there.
#[derive(Clone, Copy)]
struct Doorstep {
    place: Place,
    heading: Heading,
    cost: u64,
}

/// The nodes on stations and starts.
struct StationSpace<'a> {
    moves: NodeMoves<'a>,
    stations: Plane,
    /// By the place and the heading that they are reached from.
    doorsteps: FxHashMap<(Place, Heading), Rc<[Doorstep]>>,
}

/// The nodes that can be reached from one without entering a station.
struct CorridorSpace<'s, 'a> {
    moves: &'s mut NodeMoves<'a>,
    stations: &'s Plane,
}

impl StateSpace for CorridorSpace<'_, '_> {
    type State = Node;
    type Error = Halt;

    fn expand(&mut self, &node: &Node, mut next: impl FnMut(Node, u64)) -> Attempt<bool> {
        let stations = self.stations;
        self.moves.follow(node, |_, to, cost| {
            if !stations.contains(to.place) {
                next(to, cost);
            }
        })?;
        Ok(false)
    }
}

impl StationSpace<'_> {
    /// The doorsteps that lie beyond a node which does not finish.
    fn doorsteps(&mut self, from: Node) -> Attempt<Rc<[Doorstep]>> {
        let (scene, key) = (self.moves.automaton.scene, (from.place, from.mode.heading()));
        if let Some(known) = self.doorsteps.get(&key) {
            return Ok(Rc::clone(known));
        }
        let (mut space, mut nodes) =
            (CorridorSpace { moves: &mut self.moves, stations: &self.stations }, HashNumbering::default());
        let tree = cheapest_first(&mut space, &mut nodes, [(from, 0)], Until::Exhausted, scene.problem.watch)?;
        let is_beside_station = |place: Place| {
            let topology = scene.problem.topology;
            scene.tiles[place.index()] != RIM
                && topology.compass.iter().any(|heading| self.stations.contains(topology.step(place, heading)))
        };
        let beyond = nodes.states().iter().zip(0..).skip(1).filter(|(node, _)| is_beside_station(node.place));
        let doorsteps: Rc<[Doorstep]> = beyond
            .filter_map(|(node, id)| {
                Some(Doorstep { place: node.place, heading: node.mode.heading(), cost: tree.cost(id)? })
            })
            .collect();
        self.doorsteps.insert(key, Rc::clone(&doorsteps));
        Ok(doorsteps)
    }
}

impl StateSpace for StationSpace<'_> {
    type State = Node;
    type Error = Halt;

    fn expand(&mut self, &node: &Node, mut next: impl FnMut(Node, u64)) -> Attempt<bool> {
        let mut enter_stations = |space: &mut Self, from: Node, so_far: u64| {
            space.moves.follow(from, |_, to, cost| {
                if space.stations.contains(to.place) {
                    next(to, so_far.saturating_add(cost));
                }
            })
        };
        if enter_stations(self, node, 0)? {
            return Ok(true);
        }
        let registers = self.moves.automaton.registers(node.mode);
        for &Doorstep { place, heading, cost } in self.doorsteps(node)?.iter() {
            let mode = self.moves.automaton.mode(heading, registers);
            enter_stations(self, Node { place, mode }, cost)?;
        }
        Ok(false)
    }
}
