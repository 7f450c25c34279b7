//! Dijkstra's algorithm on the table, with all the states of one cost taken together.
//!
//! Each cell has a bit for each mode, which is set once that mode, or one that covers it, has been there. A batch of
//! states goes through three short loops: one lists their moves, one looks those up and keeps the useful ones, and
//! one queues them. None branches on the board, so their cache misses overlap.

use bytemuck::Pod;

use super::simulation::Covering;
use super::table::{Entry, MENU_WIDTH, Menu, MoveRows};
use super::{ModeMachine, Scope};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::search::Queue;
use crate::base::bits::{Buffer, Plane, accelerated};
use crate::base::error::Result;
use crate::base::geometry::Place;

/// How many states have their moves listed at a time.
const CHUNK: usize = 64;
const ROOM: usize = CHUNK * MENU_WIDTH;

/// A state, and the moves that are worth trying from it.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Visit {
    pub place: Place,
    pub(super) menu: u16,
    pub(super) mode: u16,
}

/// Hears of some states and their least cost, cheapest first. A state that another covers may be left out.
pub type Listener<'a> = &'a mut dyn FnMut(u64, &[(u64, Visit)]);

pub struct ModeSearch<'a> {
    pub(super) grid: TileGrid<'a>,
    pub(super) machine: ModeMachine,
    pub(super) rows: MoveRows,
    covering: Covering,
    scope: Scope,
    finish_places: Plane,
    /// Each with its cost.
    starts: Vec<(u64, Visit)>,
}

/// What the costs of the moves allow a search to skip.
struct CostFacts {
    /// All moves onto a cell cost the same, so the first to be tried is the cheapest, and can be marked at once.
    first_ways_win: bool,
    /// All moves cost the same.
    are_even: bool,
}

impl<'a> ModeSearch<'a> {
    /// Takes each start as its place, its mode and its cost. `None` if the machine is too large to tabulate, or
    /// the scope needs costs that it does not have.
    pub fn new(grid: TileGrid<'a>, machine: ModeMachine, starts: &[(Place, u8, u64)], scope: Scope) -> Option<Self> {
        let covering = Covering::of(&machine, scope);
        let rows = MoveRows::new(&machine, &covering)?;
        (scope != Scope::BestRoutes || rows.costs().all(|(_, cost)| cost > 0)).then_some(())?;
        let visit = |&(place, mode, cost): &(Place, u8, u64)| {
            (cost, Visit { place, menu: rows.whole_menus(mode, grid.tiles[place.index()]).usual, mode: mode.into() })
        };
        let starts = starts.iter().map(visit).collect();
        let finish_places = Plane::of(grid.shape, &Vec::from_iter(machine.finishes.keys().copied()));
        Some(Self { grid, machine, rows, covering, scope, finish_places, starts })
    }

    /// The least cost of a finish. The search ends there, unless its scope is everywhere.
    pub fn run(&self, listener: Option<Listener>) -> Result<Option<u64>> {
        match self.machine.modes {
            ..=16 => self.run_with::<2>(listener),
            17..=64 => self.run_with::<8>(listener),
            _ => self.run_with::<32>(listener),
        }
    }

    /// The moves from a state, unless it finishes.
    #[inline(always)]
    pub(super) fn menu(&self, visit: Visit) -> Option<&Menu> {
        let mut menu = visit.menu;
        if self.finish_places.contains(visit.place) {
            std::hint::cold_path();
            (!self.machine.finishes(visit.place, visit.mode as u8)).then_some(())?;
            menu = self.rows.whole_menus(visit.mode as u8, self.grid.tiles[visit.place.index()]).on_finish;
        }
        Some(&self.rows.menus[usize::from(menu)])
    }

    fn cost_facts(&self) -> CostFacts {
        let (mut by_tile, first) = ([None; 256], self.rows.costs().next().map(|(_, cost)| cost));
        CostFacts {
            first_ways_win: self.scope != Scope::BestRoutes
                && self.starts.iter().all(|&(cost, _)| cost == 0)
                && self.rows.costs().all(|(tile, cost)| *by_tile[tile].get_or_insert(cost) == cost),
            are_even: self.rows.costs().all(|(_, cost)| Some(cost) == first),
        }
    }

    /// A set of modes takes `N` bytes.
    fn run_with<const N: usize>(&self, listener: Option<Listener>) -> Result<Option<u64>>
    where
        [u8; N]: Pod,
    {
        self.grid.watch.afford(N * self.grid.tiles.len())?;
        let (mut covers, modes) = ([[0; N]; 256], 0..self.machine.modes);
        for (one, other) in modes.clone().flat_map(|one| modes.clone().map(move |other| (one, other))) {
            covers[one][other / 8] |= u8::from(self.covering.covers(one as u8, other as u8)) << (other % 8);
        }
        let marks = ModeMarks { by_place: &mut Buffer::zeroed(self.grid.tiles.len())?, covers: &covers };
        accelerated(
            #[inline(always)]
            || self.search(marks, listener),
        )
    }

    #[inline(always)]
    fn search<const N: usize>(&self, mut marks: ModeMarks<N>, mut listener: Option<Listener>) -> Result<Option<u64>> {
        let CostFacts { first_ways_win, are_even } = self.cost_facts();
        let (mut queue, mut batch, mut least) = (Queue::new(), self.starts.clone(), None);
        if first_ways_win {
            marks.settle(&mut batch, false);
        }
        batch.iter().for_each(|&(cost, visit)| queue.push(cost, visit));
        let (mut tries, mut found) = ([0; ROOM + MENU_WIDTH], [(0, Visit { place: Place(0), menu: 0, mode: 0 }); ROOM]);
        while let Some(cost) = queue.pop_all(&mut batch) {
            self.grid.watch.spend(batch.len())?;
            if !first_ways_win {
                marks.settle(&mut batch, self.scope == Scope::BestRoutes);
            }
            listener.iter_mut().for_each(|listener| listener(cost, &batch));
            for chunk in batch.chunks(CHUNK) {
                let mut count = 0;
                for &(_, visit) in chunk {
                    let Some(menu) = self.menu(visit) else {
                        least = least.or(Some(cost));
                        continue;
                    };
                    let moves = menu.moves.map(|packed| packed.wrapping_add(visit.place.0.into()));
                    tries[count % ROOM..][..MENU_WIDTH].copy_from_slice(&moves);
                    count += menu.len;
                }
                let count = match first_ways_win {
                    true => self.look_up::<N, true>(&tries[..count], cost, &mut marks, &mut found),
                    false => self.look_up::<N, false>(&tries[..count], cost, &mut marks, &mut found),
                };
                match are_even {
                    true => queue.push_all(&found[..count]),
                    false => found[..count].iter().for_each(|&(cost, visit)| queue.push(cost, visit)),
                }
            }
            if least.is_some() && self.scope != Scope::Everywhere {
                break;
            }
        }
        Ok(least)
    }

    /// The place that a move of a menu leads to, once the place left has been added to it, and what comes of it.
    #[inline(always)]
    pub(super) fn landing(&self, packed: u64) -> (Place, Entry) {
        let place = Place(packed as u32);
        (place, self.rows.entries[(packed >> 32) as usize + usize::from(self.grid.tiles[place.index()])])
    }

    /// Lists those of some moves that lead to a state which is not covered, and says how many they are.
    #[inline(always)]
    fn look_up<const N: usize, const MARKS_AT_ONCE: bool>(
        &self,
        tries: &[u64],
        so_far: u64,
        marks: &mut ModeMarks<N>,
        found: &mut [(u64, Visit); ROOM],
    ) -> usize {
        let (tiles, entries, mut count) = (self.grid.tiles, &self.rows.entries[..], 0);
        let (by_place, covers) = (&mut marks.by_place[..tiles.len()], marks.covers);
        for &packed in tries {
            let place = Place(packed as u32);
            let Entry { cost, menu, mode, bit } = entries[(packed >> 32) as usize + usize::from(tiles[place.index()])];
            let own = &mut by_place[place.index()];
            found[count % ROOM] = (so_far + u64::from(cost), Visit { place, menu, mode: mode.into() });
            count += usize::from(bit & !own[usize::from(mode / 8) % N] != 0);
            if MARKS_AT_ONCE {
                cover(own, &covers[usize::from(mode)]);
            }
        }
        count
    }
}

/// By place, the modes that are of no more use there.
struct ModeMarks<'a, const N: usize> {
    by_place: &'a mut [[u8; N]],
    /// By mode, those that it covers, itself included.
    covers: &'a [[u8; N]; 256],
}

#[inline(always)]
fn cover<const N: usize>(marks: &mut [u8; N], more: &[u8; N]) {
    *marks = std::array::from_fn(|byte| marks[byte] | more[byte]);
}

impl<const N: usize> ModeMarks<'_, N> {
    /// Marks some states of one cost, and drops those that were marked already. If it `keeps_ties`, one of them
    /// does not cover another.
    #[inline(always)]
    fn settle(&mut self, batch: &mut Vec<(u64, Visit)>, keeps_ties: bool) {
        let (items, mut kept) = (&mut batch[..], 0);
        for index in 0..items.len() {
            let Visit { place, mode, .. } = items[index].1;
            let (own, byte, bit) = (&mut self.by_place[place.index()], usize::from(mode / 8) % N, 1 << (mode % 8));
            items[kept] = items[index];
            kept += usize::from(own[byte] & bit == 0);
            match keeps_ties {
                true => own[byte] |= bit,
                false => cover(own, &self.covers[usize::from(mode as u8)]),
            }
        }
        batch.truncate(kept);
        for (_, visit) in batch.iter().filter(|_| keeps_ties) {
            cover(&mut self.by_place[visit.place.index()], &self.covers[usize::from(visit.mode as u8)]);
        }
    }
}
