//! Recognises a traveller whose steps all cost the same, and whose registers take at most 64 values and
//! are read or changed only by the tile ahead.

use super::automaton::Mode;
use super::terrain::Terrain;
use super::{plane_of, reading};
use crate::algorithms::kernels::layers::{Gate, MAX_VALUES, fewest_steps};
use crate::base::error::Result;
use crate::base::geometry::Heading;
use crate::engines::{Attempt, Decline, Halt, Job, tile_grid};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene, State};

/// No route's cost can overflow below this.
const MAX_STEP_COST: u64 = 1 << 26;
/// With fewer values, a bit for each state is far smaller than two words for each place.
const MIN_VALUES: usize = 4;

struct Layers {
    /// By tile.
    gates: Vec<Gate>,
    offsets: Vec<i32>,
    cost: u64,
    /// What each bit stands for.
    values: Vec<Registers>,
}

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    if scene.problem.registers.is_empty() {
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
    Ok(Box::new(move || {
        let Layers { gates, offsets, cost, values } = layers;
        let starts: Vec<_> = terrain.starts.iter().map(|start| start.place).collect();
        let is_finish = |place, value: usize| {
            scene.is_named_finish(State { place, heading: Heading::UP, registers: values[value] })
        };
        let steps =
            fewest_steps(tile_grid(scene), &gates, &offsets, &starts, &plane_of(scene, &terrain.finishes), is_finish)?;
        Ok(reading(measure, steps.map(|steps| steps * cost)))
    }))
}

impl Layers {
    /// Numbers the values in the order that they are met, from 0 for the one at the start.
    fn prove(terrain: &mut Terrain) -> Result<Self, Decline> {
        const UNEVEN: Decline = Decline::because("the moves are not steps of one cost, alike in every direction");
        let mut gates = vec![Gate::CLOSED; terrain.automaton.scene.counts.len()];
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
}
