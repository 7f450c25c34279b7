//! Breadth-first search of up to 64 values of the registers at once, a bit for each.
//!
//! If every step costs the same and only the tile ahead reads or changes the registers, then a tile
//! is a function on those bits, and most tiles just mask them. Routes that hold different values
//! often come to a cell together, and then go on as one word.

use super::automaton::Mode;
use super::terrain::Terrain;
use super::{plane_of, reading};
use crate::base::bits::{Buffer, ones};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene, State};

const MAX_VALUES: usize = 64;
/// No route's cost can overflow below this.
const MAX_STEP_COST: u64 = 1 << 26;
/// With fewer values, a bit for each state is far smaller than two words for each place.
const MIN_VALUES: usize = 4;

/// What entering a tile does to a set of values. Those in neither mask are refused.
#[derive(Clone)]
struct Gate {
    kept: u64,
    changed: u64,
    successors: [u8; MAX_VALUES],
}

struct Layers {
    /// By tile.
    gates: Vec<Gate>,
    offsets: Vec<i32>,
    cost: u64,
    /// What each bit stands for.
    values: Vec<Registers>,
}

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    if !matches!(measure, Measure::Distance | Measure::Finishes) || scene.problem.registers.is_empty() {
        return Err(Halt::Unrelated);
    }
    let mut terrain = Terrain::survey(scene, forced)?;
    if !terrain.automaton.ignores_heading() {
        return Err(Decline::because("the moves depend on the heading").into());
    }
    let layers = Layers::prove(&mut terrain)?;
    if !forced && layers.values.len() < MIN_VALUES {
        return Err(Decline::because("the registers take few values").into());
    }
    Ok(Box::new(move || Ok(reading(measure, layers.fewest_steps(&terrain)?.map(|steps| steps * layers.cost)))))
}

impl Layers {
    /// Numbers the values in the order that they are met, from 0 for the one at the start.
    fn prove(terrain: &mut Terrain) -> Result<Self, Decline> {
        const UNEVEN: Decline = Decline::because("the moves are not steps of one cost, alike in every direction");
        let closed = Gate { kept: 0, changed: 0, successors: [0; MAX_VALUES] };
        let mut gates = vec![closed; terrain.automaton.scene.counts.len()];
        let mut modes: Vec<Mode> = vec![terrain.automaton.mode(Heading::UP, Registers(0))];
        let (mut offsets, mut cost, mut value) = (None, None, 0);
        while let Some(&mode) = modes.get(value) {
            let exits = terrain.steps(mode).ok_or(UNEVEN)?;
            let own: Vec<i32> = exits.iter().map(|exit| exit.offset).collect();
            if own.is_empty() || *offsets.get_or_insert_with(|| own.clone()) != own {
                return Err(UNEVEN);
            }
            for &tile in &terrain.ground {
                let outcome = terrain.automaton.outcome(exits[0], tile);
                if exits.iter().any(|&exit| terrain.automaton.outcome(exit, tile) != outcome) {
                    return Err(UNEVEN);
                }
                let Some(outcome) = outcome else { continue };
                if *cost.get_or_insert(outcome.cost) != outcome.cost || outcome.cost > MAX_STEP_COST {
                    return Err(UNEVEN);
                }
                let successor = modes.iter().position(|&mode| mode == outcome.mode).unwrap_or(modes.len());
                if successor == MAX_VALUES {
                    return Err(Decline::because("the registers take more than 64 values"));
                } else if successor == modes.len() {
                    modes.push(outcome.mode);
                }
                gates[usize::from(tile)].admit(value, successor);
            }
            value += 1;
        }
        let values = modes.into_iter().map(|mode| terrain.automaton.registers(mode)).collect();
        Ok(Self { gates, offsets: offsets.unwrap_or_default(), cost: cost.unwrap_or(0), values })
    }

    fn fewest_steps(&self, terrain: &Terrain) -> Result<Option<u64>> {
        let scene = terrain.automaton.scene;
        let finishes = plane_of(scene, &terrain.finishes);
        let (tiles, watch) = (&scene.tiles[..], scene.problem.watch);
        watch.afford(tiles.len() * size_of::<[u64; 2]>())?;
        // By place, the values that have been there, and those of them that came by the latest step.
        let marks: &mut [[u64; 2]] = &mut Buffer::zeroed(tiles.len())?;
        let mut front: Vec<(Place, u64)> = terrain.starts.iter().map(|start| (start.place, 1)).collect();
        let mut reached = Vec::new();
        for steps in 1.. {
            reached.resize(reached.len().max(front.len() * self.offsets.len()), Place(0));
            let mut count = 0;
            for (from, values) in front.drain(..) {
                watch.tick()?;
                for &offset in &self.offsets {
                    let place = Place(from.0.wrapping_add_signed(offset));
                    let [seen, latest] = &mut marks[place.index()];
                    let new = self.gates[usize::from(tiles[place.index()])].pass(values) & !*seen;
                    reached[count] = place;
                    count += usize::from((new != 0) & (*latest == 0));
                    (*seen, *latest) = (*seen | new, *latest | new);
                }
            }
            front.extend(reached[..count].iter().map(|&place| (place, std::mem::take(&mut marks[place.index()][1]))));
            for &(place, values) in front.iter().filter(|(place, _)| finishes.contains(*place)) {
                for value in ones(values) {
                    if scene.is_named_finish(State { place, heading: Heading::UP, registers: self.values[value] })? {
                        return Ok(Some(steps));
                    }
                }
            }
            if front.is_empty() {
                break;
            }
        }
        Ok(None)
    }
}

impl Gate {
    fn admit(&mut self, value: usize, successor: usize) {
        *if successor == value { &mut self.kept } else { &mut self.changed } |= 1 << value;
        self.successors[value] = successor as u8;
    }

    #[inline]
    fn pass(&self, values: u64) -> u64 {
        ones(values & self.changed).fold(values & self.kept, |passed, value| passed | 1 << self.successors[value])
    }
}
