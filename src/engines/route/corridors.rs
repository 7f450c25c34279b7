//! A search that goes straight from one cell where the registers matter to the next.
//!
//! In a maze with 26 keys, the way from one key to the next door is the same whichever keys are held. So the
//! corridors are searched once from each *station*: a cell whose terms read or change a register, a start or a
//! finish. The millions of values of the registers then meet only the stations.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Node};
use super::bounds::may_have_negative_costs;
use super::compiled::{CompiledRules, Sharing};
use super::moves::NodeMoves;
use super::states::lasting_dominance;
use super::{checked_cost, reading};
use crate::algorithms::search::{HashNumbering, StateSpace, Until, cheapest_first};
use crate::base::bits::{ByteSet, Plane};
use crate::base::geometry::{Heading, Place};
use crate::engines::select::count_tiles;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Measure, Needs, Terms};
use crate::meaning::{At, Effect, Landing, Reading, Scene, State};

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
    if !forced
        && (stations > MAX_STATIONS || bits <= stations.ilog2() + 1 || lasting_dominance(scene, measure).is_some())
    {
        return decline("the registers matter on many cells, or few of their values do");
    }
    if may_have_negative_costs(scene) {
        return decline("a cost may be negative");
    }
    Ok(Box::new(move || {
        let stations = Plane::matching(&scene.tiles, &tiles).union(&Plane::of(problem.shape, &finishes.places));
        let moves = NodeMoves::new(Automaton::merged(scene), Sharing::Never);
        let mut space = StationSpace {
            scene,
            moves,
            compiled: CompiledRules::new(scene),
            stations,
            entrances: FxHashMap::default(),
        };
        let starts = scene.start_states().map(|state| (state, 0));
        let tree =
            cheapest_first(&mut space, &mut HashNumbering::default(), starts, Until::FirstFinish, problem.watch)?;
        Ok(reading(measure, tree.distance().map(checked_cost).transpose()?))
    }))
}

/// A move onto a station, as far as it is the same whatever the registers hold.
struct Entrance {
    /// The cell that it leaves, and the cost of getting there.
    from: At<'static>,
    so_far: u64,
    landing: Landing,
    /// The heading that stands in for the landing's.
    heading: Heading,
    leaving: Effect,
}

/// The states on stations and starts.
struct StationSpace<'a> {
    scene: &'a Scene<'a>,
    moves: NodeMoves<'a>,
    compiled: CompiledRules<'a>,
    stations: Plane,
    /// By the place and the heading that they are reached from.
    entrances: FxHashMap<(Place, Heading), Vec<Entrance>>,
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
    /// Searches the corridors that lie beyond a state which does not finish.
    fn find_entrances(&mut self, origin: State) -> Attempt<Vec<Entrance>> {
        let (scene, origin, mut nodes) = (self.scene, self.moves.node(origin), HashNumbering::default());
        let mut space = CorridorSpace { moves: &mut self.moves, stations: &self.stations };
        let tree = cheapest_first(&mut space, &mut nodes, [(origin, 0)], Until::Exhausted, scene.problem.watch)?;
        let mut entrances = Vec::new();
        for (id, &node) in (0..).zip(nodes.states()) {
            let (state, so_far) = (self.moves.automaton.state(node), tree.cost(id).unwrap_or(0));
            let from = scene.at_state(state);
            for branch in scene.rows_at(state).iter().flat_map(|row| &row.branches) {
                scene.landings(branch, &from, &mut |landing| {
                    if self.stations.contains(landing.place)
                        && !(landing.enters && scene.blocks(landing.place))
                        && let Some(leaving) = scene.effect(&branch.terms, from.heading(landing.heading))?
                    {
                        let to = self.moves.node(State { place: landing.place, heading: landing.heading, ..state });
                        entrances.push(Entrance { from, so_far, landing, heading: to.mode.heading(), leaving });
                    }
                    Ok(())
                })?;
            }
        }
        Ok(entrances)
    }
}

impl StateSpace for StationSpace<'_> {
    type State = State;
    type Error = Halt;

    fn expand(&mut self, &state: &State, mut next: impl FnMut(State, u64)) -> Attempt<bool> {
        if self.moves.is_named_finish(state)? {
            return Ok(true);
        }
        let key = (state.place, state.heading);
        if !self.entrances.contains_key(&key) {
            let found = self.find_entrances(state)?;
            self.entrances.insert(key, found);
        }
        for Entrance { from, so_far, landing, heading, leaving } in &self.entrances[&key] {
            let entered = from.enclose(self.scene.at(landing.place).heading(landing.heading)).holding(state.registers);
            let entering = match self.compiled.entering(entered.tile).filter(|_| landing.enters) {
                Some(terms) => terms.effect(&entered)?,
                None => Some(Effect::none(state.registers)),
            };
            if let Some(entering) = entering {
                let cost = leaving.total_cost(entering).map_or(u64::MAX, i64::unsigned_abs);
                let to = State { place: landing.place, heading: *heading, registers: entering.registers };
                next(to, so_far.saturating_add(cost));
            }
        }
        Ok(false)
    }
}
