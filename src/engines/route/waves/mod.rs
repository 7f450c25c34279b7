//! Routes whose steps all cost the same, whatever the heading, with at most an allowance to spend.
//!
//! This is a breadth-first search that enters a cell again only with more of the allowance left,
//! which [`Counter`] proves to be enough. [`front`] holds the search, [`relay`] shares it between two
//! threads, and [`retrace`] recovers routes from it.

mod front;
mod relay;
mod retrace;

use self::front::{Front, Mark};
use super::counter::{Counter, Toll};
use super::terrain::Terrain;
use super::{plane_of, reading};
use crate::base::bits::{Buffer, ByteSet, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene, State};

/// No route's cost can overflow below this.
const MAX_STEP_COST: u64 = 1 << 32;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    if !matches!(measure, Measure::Distance | Measure::Finishes | Measure::OnBestRoute | Measure::BestRoute) {
        return Err(Halt::Unrelated);
    }
    let walk = Walk::prove(scene, forced)?;
    if measure == Measure::BestRoute && walk.starts.len() > 1 {
        return Err(Decline::because("there are several starts to rank").into());
    }
    Ok(Box::new(move || {
        Ok(match measure {
            Measure::OnBestRoute => Reading::Cells(walk.history()?.cells()),
            Measure::BestRoute => Reading::Route(walk.route()?),
            _ => reading(measure, walk.steps()?.map(|steps| steps * walk.cost)),
        })
    }))
}

/// The facts that license the method.
pub struct Walk<'a> {
    scene: &'a Scene<'a>,
    headings: Headings,
    cost: u64,
    /// The tiles that can be entered.
    open: ByteSet,
    /// Those of them that take one from the allowance.
    tolled: ByteSet,
    allowance: u32,
    /// By tile, what entering it adds to the register.
    tolls: Vec<Toll>,
    /// The first state on each start cell.
    starts: Vec<State>,
    finishes: Vec<Place>,
    forced: bool,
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
        let (tolls, none) = (counter.entering, ByteSet::default());
        let walk = Self { scene, headings, cost, open, tolled: none, allowance: 0, tolls, starts, finishes, forced };
        Ok(walk.rationed(&tolled, allowance))
    }

    /// This walk, but entering at most so many cells that hold these tiles.
    pub fn rationed(self, tiles: &[u8], allowance: u64) -> Self {
        // A shortest route enters no cell twice.
        let cells: usize = tiles.iter().map(|&tile| self.scene.counts[usize::from(tile)]).sum();
        match allowance < cells as u64 {
            true => Self { tolled: tiles.iter().copied().collect(), allowance: allowance as u32, ..self },
            false => self,
        }
    }

    /// The fewest steps of a route.
    fn steps(&self) -> Result<Option<u64>> {
        if u8::holds(self.allowance) { self.steps_with::<u8>() } else { self.steps_with::<u32>() }
    }

    fn steps_with<M: Mark>(&self) -> Result<Option<u64>> {
        let (marks, allowance) = (self.marks::<M>()?, self.allowance);
        if let Some((toward, shortest)) = self.bearing() {
            let front = Front::new(marks, allowance, toward, toward.map(|offset| -offset));
            return Ok(relay::search(front, self)?.map(|detours| shortest + 2 * u64::from(detours)));
        }
        let steps = match self.headings.len() <= 4 {
            true => relay::search(Front::new(marks, allowance, [], self.offsets::<4>()), self),
            false => relay::search(Front::new(marks, allowance, [], self.offsets::<8>()), self),
        };
        Ok(steps?.map(u64::from))
    }

    /// The marks of a board on which only the starts have been entered.
    fn marks<M: Mark>(&self) -> Result<Buffer<M>> {
        let tiles = &self.scene.tiles[..];
        self.scene.problem.watch.afford(tiles.len() * size_of::<M>())?;
        let unvisited: [M; 256] = std::array::from_fn(|tile| match self.open.contains(tile as u8) {
            true => M::narrow(self.tolled.contains(tile as u8).into()),
            false => M::CLOSED,
        });
        let mut marks = Buffer::zeroed(tiles.len())?;
        marks.iter_mut().zip(tiles).for_each(|(mark, &tile)| *mark = unvisited[usize::from(tile)]);
        self.starts.iter().for_each(|start| marks[start.place.index()] = M::CLOSED);
        Ok(marks)
    }

    fn start_cells(&self) -> Vec<u32> {
        self.starts.iter().map(|start| start.place.0).collect()
    }

    /// The two steps that lead from the start toward a far finish, and how many of them it takes.
    /// Any route is that long, plus two for each step the other way; so only those need counting.
    fn bearing(&self) -> Option<([i32; 2], u64)> {
        let shape = self.scene.problem.shape;
        let ([start], &[finish], Headings::FOUR) = (&self.starts[..], &self.finishes[..], self.headings) else {
            return None;
        };
        let (from, to) = (shape.coordinates(start.place), shape.coordinates(finish));
        let across = if from.1 <= to.1 { Heading::RIGHT } else { Heading::LEFT };
        let along = if from.0 <= to.0 { Heading::DOWN } else { Heading::UP };
        let shortest = from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
        let toward = [across, along].map(|heading| shape.offset(heading) as i32);
        (2 * shortest >= shape.rows.max(shape.cols)).then_some((toward, shortest as u64))
    }

    /// What each step adds to a place, padded with steps that go nowhere.
    fn offsets<const N: usize>(&self) -> [i32; N] {
        let mut offsets = self.headings.iter().map(|heading| self.scene.problem.shape.offset(heading) as i32);
        std::array::from_fn(|_| offsets.next().unwrap_or(0))
    }

    fn finish_plane(&self) -> Plane {
        plane_of(self.scene, &self.finishes)
    }

    /// A shortest route, the one that wins ties if there is one start; empty if there is none.
    pub fn route(&self) -> Result<Vec<State>> {
        Ok(self.history()?.route())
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
