//! Recognises a traveller whose steps all cost the same, whatever the heading, with at most an allowance
//! to spend. [`CounterRegister`] proves that having more of that left is never worse.

use super::counter::{CounterRegister, Toll};
use super::reading;
use super::terrain::EvenGround;
use crate::algorithms::kernels::waves::RationedWalk;
use crate::base::bits::ByteSet;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::{Attempt, Decline, Job, tile_grid};
use crate::language::rules::{Measure, RIM, TileId};
use crate::meaning::{Reading, Registers, Scene, State};

/// No route's cost can overflow below this.
const MAX_STEP_COST: u64 = 1 << 32;
/// Where tolls have a price, each finish is looked at after each step.
const MAX_PRICED_FINISHES: usize = 64;

const UNEVEN: Decline = Decline::because("the moves are not steps of one cost");

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    let walk = WaveProblem::prove(scene, forced)?;
    if measure == Measure::BestRoute && walk.starts.len() > 1 {
        return Err(Decline::because("there are several starts to rank").into());
    }
    if matches!(measure, Measure::OnBestRoute | Measure::BestRoute) {
        walk.require_plain()?;
    }
    Ok(Box::new(move || {
        if measure == Measure::OnBestRoute {
            Ok(Reading::Cells(walk.kernel.history()?.cells()))
        } else if measure == Measure::BestRoute {
            Ok(Reading::Route(walk.route()?))
        } else {
            Ok(reading(measure, walk.distance()?))
        }
    }))
}

/// The kernel's problem, and what turns its answers back into costs and states.
pub struct WaveProblem<'a> {
    scene: &'a Scene<'a>,
    kernel: RationedWalk<'a>,
    step_cost: u64,
    /// What a step onto a tolled cell costs on top of that.
    toll_cost: u64,
    /// If the finishes are on the rim, the kernel's are the cells before them, and this is the last step's cost.
    last_step: Option<u64>,
    /// By tile, what entering it adds to the register.
    tolls: Vec<Toll>,
    /// The first state on each start cell.
    starts: Vec<State>,
}

impl<'a> WaveProblem<'a> {
    pub fn prove(scene: &'a Scene<'a>, forced: bool) -> Attempt<Self> {
        let mut terrain = EvenGround::with_any_finishes(scene, forced)?;
        if !terrain.automaton.ignores_heading() {
            return Err(Decline::because("the moves depend on the heading").into());
        }
        let counter = CounterRegister::prove(scene).filter(|counter| counter.leaving_is_free);
        let counter = counter.ok_or(Decline::because("the registers do more than count what entering takes"))?;
        let (headings, costs) = entering_costs(&mut terrain).ok_or(UNEVEN)?;
        let cost_of = |tile: TileId| costs[usize::from(tile)];
        let open: Vec<TileId> = terrain.ground.iter().copied().filter(|&tile| cost_of(tile).is_some()).collect();

        let toll = |tile: TileId| counter.entering[usize::from(tile)];
        let (free, tolled): (Vec<_>, Vec<_>) =
            open.iter().partition(|&&tile| toll(tile) == Toll { spend: 0, limit: counter.size });
        if tolled.iter().any(|&tile| toll(tile).spend == 0 || toll(tile) != toll(tolled[0])) {
            return Err(Decline::because("cells take different amounts from the register").into());
        }
        let allowance = tolled.first().map_or(0, |&tile| toll(tile).limit.div_ceil(toll(tile).spend));
        let one_cost = |tiles: &[TileId]| {
            cost_of(*tiles.first()?).filter(|&cost| tiles.iter().all(|&tile| cost_of(tile) == Some(cost)))
        };
        let step_cost = one_cost(if free.is_empty() { &tolled } else { &free }).ok_or(UNEVEN)?;
        let tolled_cost = if tolled.is_empty() { step_cost } else { one_cost(&tolled).ok_or(UNEVEN)? };
        if step_cost == 0 || !(step_cost..=MAX_STEP_COST).contains(&tolled_cost) {
            return Err(UNEVEN.into());
        }

        let open: ByteSet = open.into_iter().collect();
        let (mut finishes, last_step) = finish_cells(&terrain, headings, cost_of(RIM))?;
        finishes.retain(|cell| open.contains(scene.tiles[cell.index()]));
        if tolled_cost > step_cost && finishes.len() > MAX_PRICED_FINISHES {
            return Err(Decline::because("there are many finishes, and tolls have a price").into());
        }
        let mut starts = terrain.starts;
        starts.dedup_by_key(|start| start.place);
        let (grid, cells) = (tile_grid(scene), starts.iter().map(|start| start.place).collect());
        let kernel = RationedWalk {
            grid,
            headings,
            open,
            tolled: ByteSet::default(),
            allowance: 0,
            starts: cells,
            finishes,
            shares_early: forced,
        };
        let walk = Self {
            scene,
            kernel,
            step_cost,
            toll_cost: tolled_cost - step_cost,
            last_step,
            tolls: counter.entering,
            starts,
        };
        Ok(walk.rationed(&tolled, allowance))
    }

    /// Declines unless routes can be read back: the cheapest are the shortest, and they end on cells.
    pub fn require_plain(&self) -> Result<(), Decline> {
        match self.toll_cost == 0 && self.last_step.is_none() {
            true => Ok(()),
            false => Err(Decline::because("it finds only the cost where tolls have a price, or routes end on the rim")),
        }
    }

    pub fn distance(&self) -> Result<Option<u64>> {
        Ok(self.kernel.least_cost(self.step_cost, self.toll_cost)?.map(|cost| cost + self.last_step.unwrap_or(0)))
    }

    /// This walk, with a second thread only where one pays.
    pub fn unforced(mut self) -> Self {
        self.kernel.shares_early = false;
        self
    }

    /// This walk, but entering at most so many cells that hold these tiles.
    pub fn rationed(mut self, tiles: &[u8], allowance: u64) -> Self {
        // A shortest route enters no cell twice.
        let cells: usize = tiles.iter().map(|&tile| self.scene.counts[usize::from(tile)]).sum();
        if allowance < cells as u64 || self.toll_cost > 0 {
            (self.kernel.tolled, self.kernel.allowance) =
                (tiles.iter().copied().collect(), allowance.min(cells as u64) as u32);
        }
        self
    }

    /// A shortest route, the one that wins ties if there is one start; empty if there is none.
    pub fn route(&self) -> Result<Vec<State>> {
        let Some((first, steps)) = self.kernel.history()?.route() else { return Ok(Vec::new()) };
        let mut route = Vec::from_iter(self.starts.iter().copied().find(|start| start.place == first));
        let mut spent = 0;
        for (place, heading) in steps {
            spent += self.tolls[usize::from(self.scene.tiles[place.index()])].spend;
            route.push(State { place, heading, registers: Registers(spent) });
        }
        Ok(route)
    }
}

/// The headings of the steps, and by tile the cost of entering it with nothing spent, if that is the same in each.
fn entering_costs(terrain: &mut EvenGround) -> Option<(Headings, Vec<Option<u64>>)> {
    let mode = terrain.automaton.mode(Heading::UP, Registers(0));
    let exits = terrain.steps(mode)?;
    let cost = |exit, tile| terrain.automaton.tables().outcome(exit, tile).map(|outcome| outcome.cost);
    let mut costs = vec![None; terrain.automaton.scene.counts.len()];
    for tile in terrain.ground.iter().copied().chain([RIM]) {
        let first = cost(*exits.first()?, tile);
        costs[usize::from(tile)] = exits.iter().all(|&exit| cost(exit, tile) == first).then_some(first)?;
    }
    Some((exits.iter().map(|exit| exit.by.heading).collect(), costs))
}

/// The cells that finish. If all finishes are on the rim, the cells before those, and the cost of the step out.
fn finish_cells(
    terrain: &EvenGround,
    steps: Headings,
    onto_rim: Option<u64>,
) -> Result<(Vec<Place>, Option<u64>), Decline> {
    let problem = terrain.automaton.scene.problem;
    let (shape, compass) = (problem.shape, problem.puzzle.compass);
    let named = terrain.finishing_headings().ok_or(Decline::because("finishing depends on the registers"))?;
    if named.iter().all(|&(place, headings)| shape.is_cell(place) && headings == compass) {
        return Ok((named.into_iter().map(|(cell, _)| cell).collect(), None));
    }
    let before = |&(place, headings): &(Place, Headings)| {
        steps
            .iter()
            .filter(move |&step| headings.contains(step))
            .filter_map(move |step| shape.cell_ahead(place, step.opposite()))
    };
    let cells: Vec<Place> = named.iter().flat_map(before).collect();
    let is_apt = named.iter().all(|&(place, _)| !shape.is_cell(place))
        && onto_rim.is_some_and(|cost| cost <= MAX_STEP_COST)
        && !terrain.starts.iter().any(|start| cells.contains(&start.place));
    is_apt.then_some((cells, onto_rim)).ok_or(Decline::because("finishing takes more than a place"))
}
