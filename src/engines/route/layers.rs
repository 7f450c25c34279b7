//! Recognises a traveller whose steps all cost the same, and whose registers take at most 64 values and
//! are read or changed only by the tile ahead.

use super::automaton::Mode;
use super::terrain::EvenGround;
use super::{plane_of, reading};
use crate::algorithms::kernels::layers::{Gate, LayeredWalk, MAX_VALUES};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings};
use crate::engines::{Attempt, Decline, Halt, Job, tile_grid};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene, State};

/// No route's cost can overflow below this.
const MAX_STEP_COST: u64 = 1 << 26;
/// With fewer values, a bit for each state is far smaller than two words for each place.
const MIN_VALUES: usize = 4;

struct RegisterLayers {
    /// By tile.
    gates: Vec<Gate>,
    steps: Headings,
    cost: u64,
    /// What each bit stands for.
    values: Vec<Registers>,
}

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    if scene.problem.registers.is_empty() {
        return Err(Halt::Unrelated);
    }
    let mut terrain = EvenGround::survey(scene, forced)?;
    if !terrain.automaton.ignores_heading() {
        return Err(Decline::because("the moves depend on the heading").into());
    }
    let layers = RegisterLayers::prove(&mut terrain)?;
    if !forced && layers.values.len() < MIN_VALUES {
        return Err(Decline::because("the registers take few values").into());
    }
    let mut starts: Vec<_> = terrain.starts.iter().map(|start| start.place).collect();
    starts.dedup();
    if measure == Measure::BestRoute && (starts.len() > 1 || layers.cost == 0) {
        return Err(Decline::because("there are several starts to rank, or steps are free").into());
    }
    Ok(Box::new(move || {
        let RegisterLayers { gates, steps, cost, values } = layers;
        let is_finish = |place, value: usize| {
            scene.is_named_finish(State { place, heading: Heading::UP, registers: values[value] })
        };
        let finishes = &plane_of(scene, &terrain.finishes);
        let walk = LayeredWalk {
            grid: tile_grid(scene),
            gates: &gates,
            steps,
            starts: &starts,
            finishes,
            is_finish: &is_finish,
        };
        if measure != Measure::BestRoute {
            return Ok(reading(measure, walk.fewest_steps()?.map(|steps| steps * cost)));
        }
        let state = |(place, heading, value): (_, _, usize)| State { place, heading, registers: values[value] };
        let states = |route: Vec<_>| std::iter::once(terrain.starts[0]).chain(route.into_iter().map(state)).collect();
        Ok(Reading::Route(walk.route()?.map_or(Vec::new(), states)))
    }))
}

impl RegisterLayers {
    /// Numbers the values in the order that they are met, from 0 for the one at the start.
    fn prove(terrain: &mut EvenGround) -> Result<Self, Decline> {
        const UNEVEN: Decline = Decline::because("the moves are not steps of one cost, alike in every direction");
        let mut gates = vec![Gate::CLOSED; terrain.automaton.scene.counts.len()];
        let mut modes: Vec<Mode> = vec![terrain.automaton.mode(Heading::UP, Registers(0))];
        let (mut steps, mut cost, mut value) = (None, None, 0);
        while let Some(&mode) = modes.get(value) {
            let exits = terrain.steps(mode).ok_or(UNEVEN)?;
            let own: Headings = exits.iter().map(|exit| exit.by.heading).collect();
            if own.is_empty() || *steps.get_or_insert(own) != own {
                return Err(UNEVEN);
            }
            for &tile in &terrain.ground {
                let outcome = terrain.automaton.tables().outcome(exits[0], tile);
                if exits.iter().any(|&exit| terrain.automaton.tables().outcome(exit, tile) != outcome) {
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
        Ok(Self { gates, steps: steps.unwrap_or_default(), cost: cost.unwrap_or(0), values })
    }
}
