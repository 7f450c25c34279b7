//! Dijkstra's algorithm on the table, with all the states of one cost taken together.
//!
//! A batch of states goes through three short loops: one lists their moves, one looks those up and finds the useful
//! ones, and one queues them. None branches on the board, so their cache misses overlap. But along straight
//! corridors each batch goes just as the last did, and there one loop with a branch is faster.

use std::cell::RefCell;

use super::marks::{MarkWord, ModeMarks, tile_bits};
use super::simulation::Covering;
use super::table::{FINISHED, MENU_WIDTH, Menu, MoveRows, Outlook};
use super::{Deadlines, Leaper, ModeMachine, SearchExtent};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::search::StepQueue;
use crate::base::bits::{accelerated, ones};
use crate::base::error::Result;
use crate::base::geometry::Place;

/// How many states have their moves listed at a time.
const CHUNK: usize = 64;
/// The most moves that those can have.
pub const ROOM: usize = CHUNK * MENU_WIDTH;
/// So many moves are one vector, and most menus fill only the first.
const LANES: usize = 4;

/// Once two batches have gone alike, so many more are taken to.
const FORESEEN_BATCHES: usize = 64;

/// A state, and the moves that are worth trying from it.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Visit {
    pub place: Place,
    pub(super) outlook: Outlook,
}

impl Visit {
    pub(super) fn packed(self) -> u64 {
        let Outlook { menu, moves, mode } = self.outlook;
        u64::from(self.place.0) | u64::from(menu) << 32 | u64::from(moves) << 48 | u64::from(mode) << 56
    }

    pub(super) fn unpacked(word: u64) -> Self {
        let outlook = Outlook { menu: (word >> 32) as u16, moves: (word >> 48) as u8, mode: (word >> 56) as u8 };
        Self { place: Place(word as u32), outlook }
    }
}

/// Hears of some states and their least cost, cheapest first. A state that another covers may be left out.
pub type StateListener<'a> = &'a mut dyn FnMut(u64, &[Visit]);

/// It is to be run on the board that it was made for.
pub struct ModeSearch<'a> {
    pub(super) machine: ModeMachine,
    pub(super) rows: MoveRows,
    covering: Covering,
    scope: SearchExtent,
    /// Each with its cost.
    starts: Vec<(Visit, u64)>,
    pub leaper: Option<RefCell<Box<dyn Leaper + 'a>>>,
    pub deadlines: Option<Deadlines>,
}

impl ModeSearch<'_> {
    /// Takes each start as its place, its mode and its cost. `None` if the machine is too large to tabulate, or
    /// has free moves that the scope does not allow.
    pub fn new(board: &[u8], machine: ModeMachine, starts: &[(Place, u8, u64)], scope: SearchExtent) -> Option<Self> {
        let covering = Covering::of(&machine, scope);
        let rows = MoveRows::new(&machine, &covering, board, starts.iter().map(|start| start.2).collect())?;
        (scope != SearchExtent::BestRoutes || rows.costs_by_tile().all(|(_, cost)| cost > 0)).then_some(())?;
        let visit = |&(place, mode, cost): &(Place, u8, u64)| {
            (Visit { place, outlook: rows.outlook_at_start(mode, rows.tile(board, place)) }, cost)
        };
        let starts = starts.iter().map(visit).collect();
        Some(Self { machine, rows, covering, scope, starts, leaper: None, deadlines: None })
    }

    /// The least cost of a finish. The search ends there, unless its scope is everywhere.
    pub fn run(&self, grid: TileGrid, listener: Option<StateListener>) -> Result<Option<u64>> {
        match tile_bits(&self.rows) + self.machine.modes {
            ..=8 => self.run_with::<u8, 1>(grid, listener),
            9..=16 => self.run_with::<u16, 1>(grid, listener),
            17..=32 => self.run_with::<u32, 1>(grid, listener),
            33..=64 => self.run_with::<u64, 1>(grid, listener),
            _ => self.run_with::<u64, 4>(grid, listener),
        }
    }

    fn run_with<W: MarkWord, const N: usize>(
        &self,
        grid: TileGrid,
        listener: Option<StateListener>,
    ) -> Result<Option<u64>> {
        let marks = &mut ModeMarks::<W, N>::new(grid, &self.rows, &self.covering)?;
        accelerated(
            #[inline(always)]
            || self.search(grid, marks, listener),
        )
    }

    /// Whether all moves onto a cell cost the same. The first to be tried is then the cheapest, and is marked at once.
    fn first_ways_win(&self) -> bool {
        let mut by_tile = [None; 256];
        self.scope != SearchExtent::BestRoutes
            && self.starts.iter().all(|&(_, cost)| cost == 0)
            && self.machine.leap_costs.len() <= 1
            && self.machine.leap_costs.iter().all(|&leap| self.rows.costs_by_tile().all(|(_, cost)| cost == leap))
            && self.rows.costs_by_tile().all(|(tile, cost)| *by_tile[tile].get_or_insert(cost) == cost)
    }

    #[inline(always)]
    fn search<W: MarkWord, const N: usize>(
        &self,
        TileGrid { tiles, watch, .. }: TileGrid,
        marks: &mut ModeMarks<W, N>,
        mut listener: Option<StateListener>,
    ) -> Result<Option<u64>> {
        let (first_ways_win, costs) = (self.first_ways_win(), &self.rows.costs);
        let (mut queue, mut batch, mut least) = (StepQueue::new(costs.iter().copied()), Vec::new(), None);
        for &(visit, cost) in &self.starts {
            if !first_ways_win || marks.insert(visit.place, visit.outlook.mode, false) {
                queue.push(costs.partition_point(|&less| less < cost), visit);
            }
        }
        let mut steps = self.rows.entries.iter().filter(|entry| entry.is_allowed).map(|entry| usize::from(entry.cost));
        let only_cost = steps.next().filter(|&first| steps.all(|step| step == first));
        let (entries, mut tries) = (&self.rows.entries[..], [0; ROOM + MENU_WIDTH]);
        let mut leaps = Vec::new();
        let mut buffers = [[Visit::unpacked(0); ROOM]; 2];
        let (mut foreseen, mut patterns) = (0_usize, [0; 2]);
        // With these, a batch is all that waits, and nobody else needs to see it.
        let corridor_step =
            only_cost.filter(|_| N == 1 && first_ways_win && self.leaper.is_none() && listener.is_none());
        let mut has_started = false;
        while let Some(mut cost) = queue.pop_all(&mut batch) {
            watch.spend(batch.len())?;
            if let Some(step) = corridor_step.filter(|_| foreseen > 0 && batch.len() <= CHUNK) {
                watch.spend(FORESEEN_BATCHES * batch.len())?;
                if self.follow(&mut buffers, marks, &mut batch, &mut cost, costs[step]) {
                    return Ok(Some(cost));
                }
                queue.skip_to(cost);
                foreseen = 0;
            }
            match first_ways_win {
                // Of two states on one cell, the later is the better. Going first, it leaves the other no useful move.
                true if only_cost.is_some() => batch.reverse(),
                true => {}
                false => settle(&mut batch, marks, self.scope == SearchExtent::BestRoutes),
            }
            if let (Some(deadlines), true) = (&self.deadlines, std::mem::replace(&mut has_started, true)) {
                batch.retain(deadlines.met_at(cost));
            }
            if let Some(leaper) = &self.leaper {
                let (mut leaper, tile) = (leaper.borrow_mut(), marks.tiles());
                for visit in batch.iter().filter(|visit| self.machine.leap_tiles.contains(tile(visit.place.0) as u8)) {
                    leaper.leap(visit.place, &mut leaps)?;
                }
                drop(tile);
                for (place, step) in
                    leaps.drain(..).filter(|&(place, _)| !first_ways_win || marks.insert(place, 0, false))
                {
                    let outlook = self.rows.outlook_at_start(0, self.rows.tile(tiles, place));
                    queue.push(costs.partition_point(|&less| less < step), Visit { place, outlook });
                }
            }
            listener.iter_mut().for_each(|listener| listener(cost, &batch));
            let mut pattern = 0_u64;
            for chunk in batch.chunks(CHUNK) {
                if let Some(step) = only_cost.filter(|_| N == 1 && first_ways_win && foreseen > 0) {
                    let (count, finishes) = marks.advance(&self.rows, chunk.iter().copied(), &mut buffers[0]);
                    least = least.or(finishes.then_some(cost));
                    queue.line(step).extend_from_slice(&buffers[0][..count]);
                    continue;
                }
                let (count, finishes) = list_moves(&self.rows.menus, chunk, &mut tries);
                least = least.or(finishes.then_some(cost));
                for tries in tries[..count].chunks(64) {
                    let useful = if first_ways_win { marks.sift::<true>(tries) } else { marks.sift::<false>(tries) };
                    pattern = pattern.rotate_left(7) ^ useful;
                    let tile = marks.tiles();
                    // A range of known length lets a queue make room once.
                    let (mut indices, count) = (ones(useful), useful.count_ones());
                    let found = (0..count).map(|_| {
                        let packed = tries[indices.next().unwrap_or(0)];
                        let entry = entries[(packed >> 32) as usize + tile(packed as u32)];
                        (usize::from(entry.cost), Visit { place: Place(packed as u32), outlook: entry.outlook })
                    });
                    match only_cost {
                        Some(step) => queue.line(step).extend(found.map(|(_, visit)| visit)),
                        None => found.for_each(|(step, visit)| queue.push(step, visit)),
                    }
                }
            }
            // Every other batch runs the same way round.
            let is_repeated = patterns[0] == pattern;
            patterns = [patterns[1], pattern];
            foreseen = foreseen.checked_sub(1).unwrap_or(if is_repeated { FORESEEN_BATCHES } else { 0 });
            if least.is_some() && self.scope != SearchExtent::Everywhere {
                break;
            }
        }
        Ok(least)
    }

    /// Takes a small batch and its cost some steps further, with no queue. Says whether a state of that cost finishes.
    #[inline(always)]
    fn follow<W: MarkWord, const N: usize>(
        &self,
        [front, next]: &mut [[Visit; ROOM]; 2],
        marks: &mut ModeMarks<W, N>,
        batch: &mut Vec<Visit>,
        cost: &mut u64,
        step: u64,
    ) -> bool {
        let (mut front, mut next, mut count) = (front, next, batch.len());
        front[..count].copy_from_slice(batch);
        for _ in 0..FORESEEN_BATCHES {
            let is_in_time = self.deadlines.as_ref().map(|deadlines| deadlines.met_at(*cost));
            let visits = front[..count].iter().rev().filter(|visit| is_in_time.as_ref().is_none_or(|test| test(visit)));
            let (found, finishes) = marks.advance(&self.rows, visits.copied(), next);
            if finishes {
                return true;
            }
            (front, next, count, *cost) = (next, front, found, *cost + step);
            if !(1..=CHUNK).contains(&count) {
                break;
            }
        }
        batch.clear();
        batch.extend_from_slice(&front[..count]);
        false
    }
}

/// Lists the moves from at most [`CHUNK`] states. Says how many they are, and whether one of the states finishes.
#[inline(always)]
fn list_moves(menus: &[Menu], visits: &[Visit], tries: &mut [u64; ROOM + MENU_WIDTH]) -> (usize, bool) {
    let (mut count, mut finishes) = (0, false);
    for &Visit { place, outlook } in visits {
        finishes |= outlook.menu == FINISHED;
        let vectors = menus[usize::from(outlook.menu)].as_chunks::<LANES>().0;
        let room = tries[count % ROOM..][..MENU_WIDTH].as_chunks_mut::<LANES>().0;
        let from_here = |moves: [u64; LANES]| std::array::from_fn(|index| moves[index].wrapping_add(place.0.into()));
        room[0] = from_here(vectors[0]);
        for index in 1..MENU_WIDTH / LANES {
            if usize::from(outlook.moves) <= index * LANES {
                break;
            }
            room[index] = from_here(vectors[index]);
        }
        count += usize::from(outlook.moves);
    }
    (count, finishes)
}

/// Marks some states of one cost, and drops those that were marked already. If it `keeps_ties`, one of them
/// does not cover another, since both may be on a best route.
#[inline(always)]
fn settle<W: MarkWord, const N: usize>(batch: &mut Vec<Visit>, marks: &mut ModeMarks<W, N>, keeps_ties: bool) {
    let (visits, mut count) = (&mut batch[..], 0);
    for first in (0..visits.len()).step_by(64) {
        let mut kept = 0;
        for (index, visit) in visits[first..].iter().take(64).enumerate() {
            kept |= u64::from(marks.insert(visit.place, visit.outlook.mode, keeps_ties)) << index;
        }
        for index in ones(kept) {
            visits[count] = visits[first + index];
            count += 1;
        }
    }
    batch.truncate(count);
    for visit in batch.iter().filter(|_| keeps_ties) {
        marks.insert(visit.place, visit.outlook.mode, false);
    }
}
