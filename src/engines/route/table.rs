//! Any traveller whose moves follow from the tiles, and whose headings and registers have few values between them.
//!
//! The [`Automaton`] is worked out in full and handed to [`ModeSearch`], which finds for itself whatever makes it simple.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Mode};
use super::even::MIN_CELLS;
use super::exits::{Exit, offset_in};
use super::framing::WideFrame;
use super::{each_first_state, reading};
use crate::algorithms::modes::{Footing, MAX_COST, MAX_MODES, ModeMachine, ModeMove, ModeSearch, SearchExtent, Sequel};
use crate::base::bits::{ByteSet, Numbers, Plane};
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Job};
use crate::language::rules::{Measure, RIM, TileId};
use crate::meaning::{Reading, Scene, State};

const MANY_MODES: Decline = Decline::because("the headings and the registers take too many values");
const UNTABULATED: Decline = Decline::because("a move depends on more than the tiles, or its cost is large");

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let (problem, shape) = (scene.problem, scene.problem.shape);
    let scope = match measure {
        Measure::Visited | Measure::Arrival => SearchExtent::Everywhere,
        Measure::OnBestRoute => SearchExtent::BestRoutes,
        _ => SearchExtent::OneRoute,
    };
    if !forced && shape.cell_count() < MIN_CELLS {
        return Err(Decline::because("the board is small").into());
    }
    if problem.finishes.is_none() && scope != SearchExtent::Everywhere {
        return Err(Decline::because("routes end wherever the traveller is stuck").into());
    }
    if super::refereed::is_needed(scene) {
        // The referee makes the jumps, so the usual frame will do.
        let frame = WideFrame::new(scene, std::iter::empty())?;
        return Ok(job(scene, measure, super::refereed::search(scene, scope)?, frame));
    }
    // Comparing the modes takes about the square of their number.
    let most_modes = if forced { MAX_MODES } else { MAX_MODES.min(2 * shape.cell_count().isqrt()) };
    let mut tabulation = Tabulation::new(scene, most_modes);
    let starts = tabulation.starts()?;
    let mut machine = tabulation.machine()?;
    let frame = WideFrame::new(scene, tabulation.exits.keys().map(|exit| exit.delta))?;
    tabulation.exits.iter().for_each(|(exit, &index)| machine.moves[index].offset = offset_in(frame.shape, exit.delta));
    machine.finishes = machine.finishes.into_iter().map(|(place, modes)| (frame.framed(place), modes)).collect();
    let starts = Vec::from_iter(starts.into_iter().map(|(place, mode, cost)| (frame.framed(place), mode, cost)));
    let search = ModeSearch::new(frame.grid().tiles, machine, &starts, scope)
        .ok_or(Decline::because("there are too many moves to tabulate, or ties among moves that are free"))?;
    Ok(job(scene, measure, search, frame))
}

fn job<'a>(scene: &'a Scene<'a>, measure: Measure, search: ModeSearch<'a>, frame: WideFrame<'a>) -> Job<'a, Reading> {
    let shape = scene.problem.shape;
    Box::new(move || {
        let grid = frame.grid();
        Ok(match measure {
            Measure::OnBestRoute => Reading::Cells(frame.cells_of(search.cells_of_best_routes(grid)?)),
            Measure::Visited => {
                let mut cells = Plane::empty(shape);
                search.run(
                    grid,
                    Some(&mut |_, visits| {
                        visits
                            .iter()
                            .filter_map(|visit| frame.cell_at(visit.place))
                            .for_each(|cell| cells.insert(cell));
                    }),
                )?;
                Reading::Cells(cells)
            }
            Measure::Arrival => {
                let mut costs = Numbers::empty(shape);
                search.run(
                    grid,
                    Some(&mut |cost, visits| {
                        for cell in visits.iter().filter_map(|visit| frame.cell_at(visit.place)) {
                            costs.set(cell, costs.get(cell).unwrap_or(cost.cast_signed()));
                        }
                    }),
                )?;
                Reading::Numbers(costs)
            }
            _ => reading(measure, search.run(grid, None)?),
        })
    })
}

/// Numbers the modes and the moves that the starts can lead to, on any board with these tiles.
struct Tabulation<'a> {
    automaton: Automaton<'a>,
    most_modes: usize,
    modes: Vec<Mode>,
    numbers: FxHashMap<Mode, u8>,
    moves: Vec<ModeMove>,
    /// The index of each exit's move.
    exits: FxHashMap<Exit, usize>,
    /// The tiles that are worth entering. The rim is one only if a route may finish there.
    targets: Vec<TileId>,
}

impl<'a> Tabulation<'a> {
    fn new(scene: &'a Scene<'a>, most_modes: usize) -> Self {
        let mut finishes = scene.problem.finishes.iter().flat_map(|ends| &ends.places);
        let rim = finishes.any(|place| scene.tiles[place.index()] == RIM).then_some(RIM);
        let ground = scene.ground_tiles();
        Self {
            automaton: Automaton::merged(scene),
            most_modes,
            modes: Vec::new(),
            numbers: FxHashMap::default(),
            moves: Vec::new(),
            exits: FxHashMap::default(),
            targets: ground.chain(rim).collect(),
        }
    }

    /// The number of a mode. One that arrives on the rim is merged like any other, since no start is left there.
    fn number(&mut self, mode: Mode) -> Result<u8, Decline> {
        let mode = self.automaton.mode(mode.heading(), self.automaton.registers(mode));
        let number = *self.numbers.entry(mode).or_insert(self.modes.len() as u8);
        self.modes.extend((usize::from(number) == self.modes.len()).then_some(mode));
        (self.modes.len() <= self.most_modes).then_some(number).ok_or(MANY_MODES)
    }

    /// The place, the mode and the cost of each start.
    fn starts(&mut self) -> Attempt<Vec<(Place, u8, u64)>> {
        let mut starts = Vec::new();
        each_first_state(self.automaton.scene, |State { place, heading, registers }, cost| {
            let mode = self.automaton.mode(heading, registers);
            (cost < MAX_COST.into()).then_some(()).ok_or(UNTABULATED)?;
            starts.push((place, self.number(mode)?, cost));
            Ok(())
        })?;
        Ok(starts)
    }

    fn move_of(&mut self, exit: Exit) -> Result<usize, Decline> {
        if let Some(&known) = self.exits.get(&exit) {
            return Ok(known);
        }
        let mut sequels = vec![None; self.automaton.scene.counts.len()];
        for tile in self.targets.clone() {
            let Some(outcome) = self.automaton.tables().outcome(exit, tile) else { continue };
            let cost = outcome.cost.try_into().ok().filter(|&cost| cost < MAX_COST).ok_or(UNTABULATED)?;
            sequels[usize::from(tile)] = Some(Sequel { cost, mode: self.number(outcome.mode)? });
        }
        self.moves.push(ModeMove { offset: 0, is_pivot: exit.by.is_pivot, sequels });
        self.exits.insert(exit, self.moves.len() - 1);
        Ok(self.moves.len() - 1)
    }

    /// Its moves have no offsets yet, since those depend on the frame that the longest of them needs.
    fn machine(&mut self) -> Attempt<ModeMachine> {
        let ground = self.targets.iter().filter(|&&tile| tile != RIM);
        let mut by_tile: Vec<_> = ground.map(|&tile| Footing { tiles: vec![tile], exits: Vec::new() }).collect();
        let mut done = 0;
        while let Some(&mode) = self.modes.get(done) {
            for Footing { tiles, exits } in &mut by_tile {
                self.automaton.tabulate(mode, tiles[0]);
                let own = self.automaton.tables().exits(mode, tiles[0]).ok_or(UNTABULATED)?.to_vec();
                exits.push(own.into_iter().map(|exit| self.move_of(exit)).collect::<Result<_, _>>()?);
            }
            done += 1;
        }
        let mut footings: Vec<Footing> = Vec::new();
        for own in by_tile {
            match footings.iter_mut().find(|known| known.exits == own.exits) {
                Some(known) => known.tiles.extend(own.tiles),
                None => footings.push(own),
            }
        }
        let (tiles, finishes) = (self.automaton.scene.counts.len(), self.finishing_modes()?);
        Ok(ModeMachine {
            modes: self.modes.len(),
            tiles,
            moves: std::mem::take(&mut self.moves),
            footings,
            finishes,
            leap_costs: Vec::new(),
            leap_tiles: ByteSet::default(),
        })
    }

    fn finishing_modes(&self) -> Attempt<FxHashMap<Place, ByteSet>> {
        let (scene, mut finishes) = (self.automaton.scene, FxHashMap::default());
        let places = scene.problem.finishes.as_ref().map_or(&[][..], |ends| &ends.places);
        if places.len() * self.modes.len() > scene.tiles.len().max(1 << 14) {
            return Err(Decline::because("there are many finishes").into());
        }
        for &place in places.iter().filter(|&&place| !scene.blocks(place)) {
            let mut finishing = ByteSet::default();
            for (number, &mode) in (0..=u8::MAX).zip(&self.modes) {
                if self.automaton.finishes_at(place, mode)? {
                    finishing.insert(number);
                }
            }
            finishes.insert(place, finishing);
        }
        Ok(finishes)
    }
}
