//! Recognises a traveller whose steps all cost the same, whatever the heading, with at most an allowance
//! to spend. [`Counter`] proves that having more of that left is never worse.

use super::counter::{Counter, Toll};
use super::reading;
use super::terrain::Terrain;
use crate::algorithms::kernels::waves::RationedWalk;
use crate::base::bits::ByteSet;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings};
use crate::engines::{Attempt, Decline, Job, tile_grid};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene, State};

/// No route's cost can overflow below this.
const MAX_STEP_COST: u64 = 1 << 32;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    let walk = Walk::prove(scene, forced)?;
    if measure == Measure::BestRoute && walk.starts.len() > 1 {
        return Err(Decline::because("there are several starts to rank").into());
    }
    Ok(Box::new(move || {
        if measure == Measure::OnBestRoute {
            Ok(Reading::Cells(walk.kernel.history()?.cells()))
        } else if measure == Measure::BestRoute {
            Ok(Reading::Route(walk.route()?))
        } else {
            Ok(reading(measure, walk.kernel.fewest_steps()?.map(|steps| steps * walk.cost)))
        }
    }))
}

/// The kernel's problem, and what turns its answers back into costs and states.
pub struct Walk<'a> {
    scene: &'a Scene<'a>,
    kernel: RationedWalk<'a>,
    cost: u64,
    /// By tile, what entering it adds to the register.
    tolls: Vec<Toll>,
    /// The first state on each start cell.
    starts: Vec<State>,
}

impl<'a> Walk<'a> {
    pub fn prove(scene: &'a Scene<'a>, forced: bool) -> Attempt<Self> {
        let mut terrain = Terrain::survey(scene, forced)?;
        if !terrain.automaton.ignores_heading() {
            return Err(Decline::because("the moves depend on the heading").into());
        }
        let counter = Counter::prove(scene).filter(|counter| counter.leaving_is_free);
        let counter = counter.ok_or(Decline::because("the registers do more than count what entering takes"))?;
        let (headings, cost, open) =
            even_steps(&mut terrain).ok_or(Decline::because("the moves are not steps of one cost"))?;

        let toll = |tile| counter.entering[usize::from(tile)];
        let is_tolled = |&tile: &u8| open.contains(tile) && toll(tile) != Toll { spend: 0, limit: counter.size };
        let tolled: Vec<u8> = terrain.ground.iter().copied().filter(is_tolled).collect();
        if tolled.iter().any(|&tile| toll(tile).spend == 0 || toll(tile) != toll(tolled[0])) {
            return Err(Decline::because("cells take different amounts from the register").into());
        }
        let allowance = tolled.first().map_or(0, |&tile| toll(tile).limit.div_ceil(toll(tile).spend));

        let mut finishes = terrain.plain_finishes().ok_or(Decline::because("finishing takes more than a place"))?;
        finishes.retain(|cell| open.contains(scene.tiles[cell.index()]));
        let mut starts = terrain.starts;
        starts.dedup_by_key(|start| start.place);
        let kernel = RationedWalk {
            grid: tile_grid(scene),
            headings,
            open,
            tolled: ByteSet::default(),
            allowance: 0,
            starts: starts.iter().map(|start| start.place).collect(),
            finishes,
            shares_early: forced,
        };
        let walk = Self { scene, kernel, cost, tolls: counter.entering, starts };
        Ok(walk.rationed(&tolled, allowance))
    }

    /// This walk, but entering at most so many cells that hold these tiles.
    pub fn rationed(mut self, tiles: &[u8], allowance: u64) -> Self {
        // A shortest route enters no cell twice.
        let cells: usize = tiles.iter().map(|&tile| self.scene.counts[usize::from(tile)]).sum();
        if allowance < cells as u64 {
            (self.kernel.tolled, self.kernel.allowance) = (tiles.iter().copied().collect(), allowance as u32);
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

/// The headings of the steps, their one cost, and the tiles that they can enter with nothing spent.
fn even_steps(terrain: &mut Terrain) -> Option<(Headings, u64, ByteSet)> {
    let mode = terrain.automaton.mode(Heading::UP, Registers(0));
    let exits = terrain.steps(mode)?;
    let outcome = |exit, tile| terrain.automaton.outcome(exit, tile);
    let first = *exits.first()?;
    let open: Vec<u8> = terrain.ground.iter().copied().filter(|&tile| outcome(first, tile).is_some()).collect();
    let cost = outcome(first, *open.first()?)?.cost;
    let is_even =
        exits.iter().all(|&exit| open.iter().all(|&tile| outcome(exit, tile).is_some_and(|own| own.cost == cost)));
    let headings = exits.iter().map(|exit| exit.by.heading).collect();
    (is_even && (1..=MAX_STEP_COST).contains(&cost)).then(|| (headings, cost, open.into_iter().collect()))
}
