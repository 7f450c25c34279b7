//! Routes that pay one price for a step and another for a turn. Some cells may cost more to enter.
//!
//! Such a traveller gains nothing by turning back, except at the start, so between two junctions it
//! has no choice and the search follows whole corridors. That is all it takes while few junctions
//! are waiting. Once many are, the search starts again as A*: a [`TurnBound`] on the turns and the steps
//! that remain keeps it close to the cheapest routes. Where it does not, as on ground of many costs, the method gives up.

use super::automaton::{Mode, Node};
use super::reading;
use super::terrain::EvenGround;
use crate::algorithms::kernels::turns::TurnBound;
use crate::algorithms::search::{CheapestWays, MarkedSpace, StateSpace, least_cost};
use crate::base::bits::{Plane, accelerated, ones};
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::order::sort_by_numbers;
use crate::engines::{Attempt, Decline, Halt, Job, tile_grid};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene, count_state};

/// With more junctions waiting than this, the bound is worth a pass over the board.
const MAX_WAITING_UNGUIDED: usize = 96;
/// A junction takes about as long as this many states of a method that does not follow corridors, with some to spare.
/// So the search with the bound gives up after a small part of what that method will take.
const STATES_PER_JUNCTION: usize = 32;
const MIN_JUNCTIONS: usize = 1 << 10;
/// The bound is asked about each start after each turn.
const MAX_STARTS: usize = 64;
/// No route's cost can overflow below this.
const MAX_PRICE: u64 = 1 << 31;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    let mut terrain = EvenGround::survey(scene, forced)?;
    let prices = Prices::prove(&mut terrain)
        .ok_or(Decline::because("the moves are not just steps at one cost and quarter turns at another"))?;
    let finishes = terrain.finishing_headings().ok_or(Decline::because("finishing depends on the registers"))?;
    if prices.back.is_some() && finishes.iter().any(|&(_, headings)| headings | Headings::FOUR != headings) {
        return Err(Decline::because("a step back may give the heading that finishes").into());
    }
    if terrain.starts.len() > MAX_STARTS {
        return Err(Decline::because("there are many starts").into());
    }
    Ok(Box::new(move || {
        let maze = Maze::new(&terrain, prices, finishes);
        // Asked for by name, the method uses all its parts on any board.
        let max_waiting = if forced { 8 } else { MAX_WAITING_UNGUIDED };
        match maze.measure(measure, &maze.starts, None, Patience { max_waiting, max_junctions: usize::MAX }) {
            Err(Halt::Declined(_)) if forced || !maze.is_mostly_dear() => {
                let runs: Vec<_> = maze.starts.iter().map(|(start, _)| (start.place, start.mode.index() % 2)).collect();
                let cells: Vec<_> = maze.finishes.iter().map(|&(cell, _)| cell).collect();
                let bound = TurnBound::new(tile_grid(scene), &terrain.ground_set(), &runs, &cells)?;
                let bounded = |(&(start, cost), turns): (&(Node, u64), &Option<u64>)| {
                    Some((
                        start,
                        cost + prices.turn * (*turns)? + prices.step * bound.steps(start.place).unsigned_abs(),
                    ))
                };
                let starts: Vec<_> = maze.starts.iter().zip(bound.turns_from_starts()).filter_map(bounded).collect();
                let states = maze.ground.count() * if terrain.automaton.ignores_heading() { 1 } else { 4 };
                let max_junctions = if forced { usize::MAX } else { MIN_JUNCTIONS + states / STATES_PER_JUNCTION };
                maze.measure(measure, &starts, Some(&bound), Patience { max_waiting: usize::MAX, max_junctions })
            }
            result => result,
        }
    }))
}

/// When a search declines to go on.
#[derive(Clone, Copy)]
struct Patience {
    max_waiting: usize,
    max_junctions: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Prices {
    /// Onto the cheapest ground.
    step: u64,
    /// On top of the step that follows it.
    turn: u64,
    /// Whether a turn is made on the spot, so that two of them reverse a start.
    pivots: bool,
    /// What a step back costs on top of an ordinary one, if there is such a move.
    back: Option<u64>,
}

impl Prices {
    fn prove(terrain: &mut EvenGround) -> Option<Self> {
        let prices = Self::facing(terrain, Heading::UP)?;
        let is_uniform = Headings::FOUR.iter().all(|heading| Self::facing(terrain, heading) == Some(prices))
            && terrain.surcharges.iter().all(|surcharge| surcharge.unsigned_abs() <= MAX_PRICE)
            && terrain.starts.iter().all(|start| Headings::FOUR.contains(start.heading));
        (is_uniform && prices.step > 0 && prices.step.max(prices.turn).max(prices.back.unwrap_or(0)) <= MAX_PRICE)
            .then_some(prices)
    }

    fn facing(terrain: &mut EvenGround, heading: Heading) -> Option<Self> {
        let mode = terrain.automaton.mode(heading, Registers(0));
        let strides = terrain.strides(mode)?;
        let toward = |quarters| strides.iter().find(|stride| stride.by.heading == heading.turned(quarters));
        let (ahead, right, left) = (toward(0)?, toward(1)?, toward(3)?);
        let is_plain = strides.len() == 3 + usize::from(toward(2).is_some())
            && toward(2).is_none_or(|back| !back.by.is_pivot && back.cost >= ahead.cost)
            && strides.iter().all(|stride| terrain.automaton.registers(stride.mode) == Registers(0))
            && !ahead.by.is_pivot
            && (left.cost, left.by.is_pivot) == (right.cost, right.by.is_pivot);
        let turn = if left.by.is_pivot { left.cost } else { left.cost.checked_sub(ahead.cost)? };
        let step = ahead.cost.checked_add_signed(*terrain.surcharges.iter().min()?)?;
        is_plain.then(|| Self {
            step,
            turn,
            pivots: left.by.is_pivot,
            back: toward(2).map(|back| back.cost - ahead.cost),
        })
    }
}

/// The board as corridors. A node's mode is just its heading, in quarter turns from up, or that
/// plus [`PIVOTED`].
struct Maze<'a> {
    scene: &'a Scene<'a>,
    prices: Prices,
    ground: Plane,
    /// Where a corridor ends even without a junction: the starts and the finishes.
    stops: Plane,
    starts: Vec<(Node, u64)>,
    /// In order of place.
    finishes: Vec<(Place, Headings)>,
    /// By tile, what entering it costs on top of a step. It is empty if that is never anything.
    surcharges: Vec<u64>,
    offsets: [i32; 4],
}

/// Marks a node in which the traveller has come to a finish, and then pivoted to a heading that finishes.
const PIVOTED: usize = 4;

fn node(place: Place, quarter: usize) -> Node {
    Node { place, mode: Mode(quarter as u32) }
}

impl<'a> Maze<'a> {
    fn new(terrain: &EvenGround<'a>, prices: Prices, mut finishes: Vec<(Place, Headings)>) -> Self {
        let scene = terrain.automaton.scene;
        sort_by_numbers(&mut finishes, |&(place, _)| (place.0.into(), 0));
        let (mut stops, mut starts) = (Plane::empty(scene.problem.shape), Vec::new());
        finishes.iter().for_each(|&(place, _)| stops.insert(place));
        let reversal = prices.back.into_iter().chain(prices.pivots.then_some(2 * prices.turn)).min();
        for start in &terrain.starts {
            stops.insert(start.place);
            starts.push((node(start.place, start.heading.quarter()), 0));
            let reversed = node(start.place, start.heading.opposite().quarter());
            starts.extend(reversal.map(|cost| (reversed, cost)));
        }
        let (cheapest, mut surcharges) = (terrain.surcharges.iter().copied().min().unwrap_or(0), Vec::new());
        for (&tile, &surcharge) in terrain.ground.iter().zip(&terrain.surcharges).filter(|(_, own)| **own > cheapest) {
            surcharges.resize(scene.counts.len(), 0);
            surcharges[usize::from(tile)] = surcharge.abs_diff(cheapest);
        }
        let offsets = std::array::from_fn(|quarter| scene.problem.shape.offset(Heading::from_quarter(quarter)) as i32);
        Self {
            scene,
            prices,
            ground: Plane::matching(&scene.tiles, &terrain.ground_set()),
            stops,
            starts,
            finishes,
            surcharges,
            offsets,
        }
    }

    /// Whether most of the ground costs more than a step, which is all that the bound counts for it.
    fn is_mostly_dear(&self) -> bool {
        let dear = self.surcharges.iter().zip(&self.scene.counts).filter(|(surcharge, _)| **surcharge > 0);
        2 * dear.map(|(_, cells)| cells).sum::<usize>() > self.ground.count()
    }

    #[inline(always)]
    fn ahead(&self, cell: Place, quarter: usize) -> Place {
        Place(cell.0.wrapping_add_signed(self.offsets[quarter % 4]))
    }

    /// A bit for each heading in which a traveller may go on without turning back.
    #[inline(always)]
    fn ways_on(&self, cell: Place, quarter: usize) -> u64 {
        let way = |way: usize| u64::from(self.ground.contains(self.ahead(cell, way))) << way;
        (way(0) | way(1) | way(2) | way(3)) & !(1 << (quarter ^ 2))
    }

    /// Leaves a cell and goes on to the next junction or stop, unless the corridor is a dead end.
    /// `pass` gets each cell on the way, with the headings of entering it and of leaving it.
    #[inline(always)]
    fn follow(&self, mut cell: Place, mut quarter: usize, mut pass: impl FnMut(Place, usize, usize)) -> Option<Node> {
        loop {
            cell = self.ahead(cell, quarter);
            let ways = self.ways_on(cell, quarter);
            let is_stop = self.stops.contains(cell);
            if is_stop | (ways.count_ones() != 1) {
                return (is_stop | (ways != 0)).then_some(node(cell, quarter));
            }
            let next = ways.trailing_zeros() as usize;
            pass(cell, quarter, next);
            quarter = next;
        }
    }

    /// The surcharges of the cells that a corridor enters.
    fn surcharge_along(&self, from: Place, way: usize) -> u64 {
        let (of, mut total) = (|cell: Place| self.surcharges[usize::from(self.scene.tiles[cell.index()])], 0);
        let end = self.follow(from, way, |cell, _, _| total += of(cell));
        total + end.map_or(0, |end| of(end.place))
    }

    /// The fewest quarter turns that take a node to a heading that finishes, if its cell is a finish.
    fn quarters_to_finish(&self, Node { place, mode }: Node) -> Option<u64> {
        let (_, headings) = self.finishes[self.finishes.binary_search_by_key(&place, |&(own, _)| own).ok()?];
        let finishes = |quarters: &usize| headings.contains(Heading::from_quarter(mode.index()).turned(*quarters));
        (0..4).filter(finishes).map(|quarters| quarters.min(4 - quarters) as u64).min()
    }

    fn measure(
        &self,
        measure: Measure,
        starts: &[(Node, u64)],
        bound: Option<&TurnBound>,
        patience: Patience,
    ) -> Attempt<Reading> {
        let mut ways = (measure == Measure::OnBestRoute).then(CheapestWays::default);
        let settled = vec![0; self.scene.problem.shape.place_count().div_ceil(16)];
        let mut graph = Corridors { maze: self, bound, settled, patience, count: 0 };
        let distance = accelerated(
            #[inline(always)]
            || least_cost(&mut graph, starts, ways.as_mut()),
        )?;
        Ok(ways.map_or_else(|| reading(measure, distance), |ways| Reading::Cells(self.cells(&ways))))
    }

    /// The cells of the cheapest routes. Only one corridor ends in a node, so it is retraced from there.
    fn cells(&self, ways: &CheapestWays<Node>) -> Plane {
        let mut cells = Plane::empty(self.scene.problem.shape);
        for id in ways.on_best_route() {
            let Node { place, mode } = ways.state(id);
            cells.insert(place);
            if mode.index() < PIVOTED && ways.before(id).next().is_some() {
                self.follow(place, mode.index() ^ 2, |cell, _, _| cells.insert(cell));
            }
        }
        cells
    }
}

/// The graph whose edges are corridors. With a bound, each costs less what it takes off the bound.
struct Corridors<'a> {
    maze: &'a Maze<'a>,
    bound: Option<&'a TurnBound>,
    /// Four bits for each place.
    settled: Vec<u64>,
    patience: Patience,
    count: usize,
}

impl Corridors<'_> {
    #[inline(always)]
    fn corridor(&self, from: Node, way: usize) -> Option<(Node, u64)> {
        let (mut steps, mut turns) = (0, 0);
        let mut pass = |cell: Place, entering: usize, leaving: usize| {
            steps += 1;
            turns += i64::from(entering != leaving);
            if let Some(bound) = self.bound {
                turns += bound.change_in_turns(cell, entering, leaving);
            }
        };
        pass(from.place, from.mode.index(), way);
        let to = self.maze.follow(from.place, way, pass).filter(|&to| !self.is_settled(to))?;
        if let Some(bound) = self.bound {
            steps += bound.steps(to.place) - bound.steps(from.place);
        }
        let Prices { step, turn, .. } = self.maze.prices;
        let surcharge = if self.maze.surcharges.is_empty() { 0 } else { self.maze.surcharge_along(from.place, way) };
        Some((to, step * steps.unsigned_abs() + turn * turns.unsigned_abs() + surcharge))
    }
}

#[inline(always)]
fn bit_of(node: Node) -> usize {
    4 * node.place.index() + node.mode.index()
}

impl StateSpace for Corridors<'_> {
    type State = Node;
    type Error = Halt;

    #[inline(always)]
    fn expand(&mut self, &node: &Node, mut next: impl FnMut(Node, u64)) -> Attempt<bool> {
        if self.maze.stops.contains(node.place) {
            let (Prices { turn, pivots, .. }, mode) = (self.maze.prices, node.mode.index());
            match if mode >= PIVOTED { Some(0) } else { self.maze.quarters_to_finish(node) } {
                Some(0) => return Ok(true),
                Some(quarters) if pivots => next(self::node(node.place, mode + PIVOTED), quarters * turn),
                _ => {}
            }
        }
        for way in ones(self.maze.ways_on(node.place, node.mode.index())) {
            if let Some((to, cost)) = self.corridor(node, way) {
                next(to, cost);
            }
        }
        Ok(false)
    }
}

impl MarkedSpace for Corridors<'_> {
    #[inline(always)]
    fn is_settled(&self, node: Node) -> bool {
        // A pivoted node follows just one other, so it needs no mark.
        node.mode.index() < PIVOTED && self.settled[bit_of(node) / 64] >> (bit_of(node) % 64) & 1 == 1
    }

    #[inline(always)]
    fn settle(&mut self, node: Node) -> Attempt<()> {
        if node.mode.index() < PIVOTED {
            self.settled[bit_of(node) / 64] |= 1 << (bit_of(node) % 64);
        }
        Ok(())
    }

    #[inline(always)]
    fn arrive(&mut self, _: Node, _: u64, waiting: usize) -> Attempt<()> {
        match waiting > self.patience.max_waiting || self.count > self.patience.max_junctions {
            true => Err(Decline::because("there are too many junctions to try").into()),
            false => Ok(count_state(self.maze.scene.problem, &mut self.count)?),
        }
    }
}
