//! Routes that pay one price for a step and another for a turn.
//!
//! Such a traveller gains nothing by turning back, except at the start, so between two junctions it
//! has no choice and the search follows whole corridors. That is all it takes while few junctions
//! are waiting. Once many are, the search starts again as A*: a [`TurnBound`] on the turns and the steps
//! that remain keeps it close to the cheapest routes.

use super::automaton::Mode;
use super::dijkstra::{Graph, Node, Trail, cheapest};
use super::terrain::Terrain;
use super::{plane_of, reading};
use crate::algorithms::kernels::turns::TurnBound;
use crate::base::bits::{Plane, accelerated, ones};
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::{Attempt, Decline, Halt, Job, tile_grid};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene};

/// With more junctions waiting than this, the bound is worth a pass over the board.
const MAX_WAITING_UNGUIDED: usize = 96;
/// The bound is asked about each start after each turn.
const MAX_STARTS: usize = 64;
/// No route's cost can overflow below this.
const MAX_PRICE: u64 = 1 << 31;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    let mut terrain = Terrain::survey(scene, forced)?;
    let prices = Prices::prove(&mut terrain)
        .ok_or(Decline::because("the moves are not just steps at one cost and quarter turns at another"))?;
    let finishes = terrain.plain_finishes().ok_or(Decline::because("finishing takes more than a place"))?;
    if terrain.starts.len() > MAX_STARTS {
        return Err(Decline::because("there are many starts").into());
    }
    Ok(Box::new(move || {
        let maze = Maze::new(&terrain, prices, finishes);
        // Asked for by name, the method uses all its parts on any board.
        match maze.measure(measure, &maze.starts, None, if forced { 8 } else { MAX_WAITING_UNGUIDED }) {
            Err(Halt::Declined(_)) => {
                let runs: Vec<_> = maze.starts.iter().map(|(start, _)| (start.place, start.mode.index() % 2)).collect();
                let bound = TurnBound::new(tile_grid(scene), &terrain.ground_set(), &runs, &maze.finishes)?;
                let bounded = |(&(start, cost), turns): (&(Node, u64), &Option<u64>)| {
                    Some((
                        start,
                        cost + prices.turn * (*turns)? + prices.step * bound.steps(start.place).unsigned_abs(),
                    ))
                };
                let starts: Vec<_> = maze.starts.iter().zip(&bound.turns_from_starts).filter_map(bounded).collect();
                maze.measure(measure, &starts, Some(&bound), usize::MAX)
            }
            result => result,
        }
    }))
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Prices {
    step: u64,
    /// On top of the step that follows it.
    turn: u64,
    /// Whether a turn is made on the spot, so that two of them reverse a start.
    pivots: bool,
}

impl Prices {
    fn prove(terrain: &mut Terrain) -> Option<Self> {
        let prices = Self::facing(terrain, Heading::UP)?;
        let is_uniform = Headings::FOUR.iter().all(|heading| Self::facing(terrain, heading) == Some(prices))
            && terrain.surcharges.iter().all(|&surcharge| surcharge == 0)
            && terrain.starts.iter().all(|start| Headings::FOUR.contains(start.heading));
        (is_uniform && prices.step > 0 && prices.step.max(prices.turn) <= MAX_PRICE).then_some(prices)
    }

    fn facing(terrain: &mut Terrain, heading: Heading) -> Option<Self> {
        let mode = terrain.automaton.mode(heading, Registers(0));
        let strides = terrain.strides(mode)?;
        let toward = |quarters| strides.iter().find(|stride| stride.by.heading == heading.turned(quarters));
        let (ahead, right, left) = (toward(0)?, toward(1)?, toward(3)?);
        let is_plain = strides.len() == 3
            && strides.iter().all(|stride| terrain.automaton.registers(stride.mode) == Registers(0))
            && !ahead.by.is_pivot
            && (left.cost, left.by.is_pivot) == (right.cost, right.by.is_pivot);
        let turn = if left.by.is_pivot { left.cost } else { left.cost.checked_sub(ahead.cost)? };
        is_plain.then_some(Self { step: ahead.cost, turn, pivots: left.by.is_pivot })
    }
}

/// The board as corridors. A node's mode is just its heading, in quarter turns from up.
struct Maze<'a> {
    scene: &'a Scene<'a>,
    prices: Prices,
    ground: Plane,
    /// Where a corridor ends even without a junction: the starts and the finishes.
    stops: Plane,
    starts: Vec<(Node, u64)>,
    finishes: Vec<Place>,
    offsets: [i32; 4],
}

fn node(place: Place, quarter: usize) -> Node {
    Node { place, mode: Mode(quarter as u32) }
}

impl<'a> Maze<'a> {
    fn new(terrain: &Terrain<'a>, prices: Prices, mut finishes: Vec<Place>) -> Self {
        let scene = terrain.automaton.scene;
        finishes.sort_unstable();
        let (mut stops, mut starts) = (plane_of(scene, &finishes), Vec::new());
        for start in &terrain.starts {
            stops.insert(start.place);
            starts.push((node(start.place, start.heading.quarter()), 0));
            let reversed = node(start.place, start.heading.opposite().quarter());
            starts.extend(prices.pivots.then_some((reversed, 2 * prices.turn)));
        }
        let offsets = std::array::from_fn(|quarter| scene.problem.shape.offset(Heading::from_quarter(quarter)) as i32);
        Self {
            scene,
            prices,
            ground: Plane::matching(&scene.tiles, &terrain.ground_set()),
            stops,
            starts,
            finishes,
            offsets,
        }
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

    fn measure(
        &self,
        measure: Measure,
        starts: &[(Node, u64)],
        bound: Option<&TurnBound>,
        max_waiting: usize,
    ) -> Attempt<Reading> {
        let mut trail = (measure == Measure::OnBestRoute).then(Trail::default);
        let settled = vec![0; self.scene.problem.shape.place_count().div_ceil(16)];
        let mut graph = Corridors { maze: self, bound, settled, max_waiting };
        let distance = accelerated(
            #[inline(always)]
            || cheapest(&mut graph, starts, self.scene.problem, trail.as_mut()),
        )?;
        Ok(trail.map_or_else(|| reading(measure, distance), |trail| Reading::Cells(self.cells(&trail))))
    }

    /// The cells of the cheapest routes. Only one corridor ends in a node, so it is retraced from there.
    fn cells(&self, trail: &Trail) -> Plane {
        let mut cells = Plane::empty(self.scene.problem.shape);
        for id in trail.on_best_route() {
            let Node { place, mode } = trail.node(id);
            cells.insert(place);
            if trail.before(id).next().is_some() {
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
    max_waiting: usize,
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
        Some((to, step * steps.unsigned_abs() + turn * turns.unsigned_abs()))
    }
}

#[inline(always)]
fn bit_of(node: Node) -> usize {
    4 * node.place.index() + node.mode.index()
}

impl Graph for Corridors<'_> {
    #[inline(always)]
    fn expand(&mut self, node: Node, mut next: impl FnMut(Node, u64)) -> Attempt<bool> {
        if self.maze.stops.contains(node.place) && self.maze.finishes.binary_search(&node.place).is_ok() {
            return Ok(true);
        }
        for way in ones(self.maze.ways_on(node.place, node.mode.index())) {
            if let Some((to, cost)) = self.corridor(node, way) {
                next(to, cost);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn is_settled(&self, node: Node) -> bool {
        self.settled[bit_of(node) / 64] >> (bit_of(node) % 64) & 1 == 1
    }

    #[inline(always)]
    fn settle(&mut self, node: Node) -> Attempt<()> {
        self.settled[bit_of(node) / 64] |= 1 << (bit_of(node) % 64);
        Ok(())
    }

    fn max_waiting(&self) -> usize {
        self.max_waiting
    }
}
