//! Recognising a traveller that moves in straight runs of bounded length, with a turn between.
//!
//! After a turn into a heading the automaton is always in the same mode, and from there straight
//! steps lead through a chain of modes. If the chain ends, and allows turns exactly along its last
//! stretch, then the registers say nothing but how long the run is, and a whole run can be one move. Going
//! back may be one more kind of turn.

use super::automaton::Mode;
use super::reading;
use super::terrain::{EvenGround, Stride};
use crate::algorithms::kernels::runs::{MAX_RUN, RunRoutes, RunRules};
use crate::base::geometry::{Heading, Headings};
use crate::engines::{Attempt, Decline, Job, speculate, tile_grid};
use crate::language::rules::Measure;
use crate::meaning::{Reading, Registers, Scene, State};

/// On a narrower board most lanes of a vector would be idle.
const MIN_COLUMNS: usize = 12;
/// A run that only the board's edge ends is worth sweeping if it is no longer than this.
const MAX_ENDLESS_RUN: usize = 32;
/// Where the heading makes no difference, any straight line is several runs of up to this length.
const FREE_RUN: usize = 4;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    if !forced && scene.problem.shape.cols < MIN_COLUMNS {
        return Err(Decline::because("the board is narrow").into());
    }
    let mut terrain = EvenGround::survey(scene, forced)?;
    let StraightRuns { rules, registers } = StraightRuns::prove(&mut terrain)
        .ok_or(Decline::because("the moves are not short straight runs with turns between"))?;
    let ground: usize = terrain.ground.iter().map(|&tile| scene.counts[usize::from(tile)]).sum();
    if !forced && 3 * ground < 2 * scene.problem.shape.cell_count() {
        return Err(Decline::because("a third of the board is walls").into());
    }
    // The sweep goes on through a finish, where a route ends. At no cost, that would add cells.
    if measure == Measure::OnBestRoute && rules.weights.contains(&Some(0)) {
        return Err(Decline::because("some steps are free").into());
    }
    Ok(Box::new(move || {
        let gave_up = Decline::because("the cheapest routes cost too much, or wind too much, for sweeping");
        let routes = RunRoutes::new(tile_grid(scene), &rules)?.ok_or(gave_up)?;
        let (mut least, mut last_runs) = (None, Vec::new());
        for &place in &terrain.finishes {
            scene.problem.watch.tick()?;
            for run in routes.ending_in(place) {
                let state =
                    State { place, heading: run.heading, registers: registers[run.heading.quarter()][run.length - 1] };
                if least.is_none_or(|least| run.cost <= least) && speculate(scene.is_named_finish(state))? {
                    if least.replace(run.cost) != Some(run.cost) {
                        last_runs.clear();
                    }
                    last_runs.push(run);
                }
            }
        }
        if !routes.is_sure_of(least) {
            return Err(gave_up.into());
        }
        Ok(if measure == Measure::OnBestRoute {
            Reading::Cells(routes.cells(last_runs)?)
        } else {
            reading(measure, least)
        })
    }))
}

struct StraightRuns {
    rules: RunRules,
    /// By quarter, the registers after each step of a run.
    registers: [Vec<Registers>; 4],
}

/// One heading's chain of modes.
#[derive(Clone, Default, PartialEq)]
struct Chain {
    shortest: Option<usize>,
    longest: usize,
    straight: Option<u64>,
    turn: Option<u64>,
    /// Once a turn has been seen: the cost of going back instead, if that is allowed.
    back: Option<Option<u64>>,
}

/// Makes sure that a value is the same each time.
fn agree<T: PartialEq>(known: &mut Option<T>, value: T) -> Option<()> {
    match known {
        Some(known) => (*known == value).then_some(()),
        None => known.replace(value).is_none().then_some(()),
    }
}

/// By quarter, the mode after the first step of a run.
struct Openings([Option<Mode>; 4]);

impl Openings {
    fn note(&mut self, stride: Stride) -> Option<()> {
        (!stride.by.is_pivot && Headings::FOUR.contains(stride.by.heading)).then_some(())?;
        agree(&mut self.0[stride.by.heading.quarter()], stride.mode)
    }
}

impl StraightRuns {
    fn prove(terrain: &mut EvenGround) -> Option<Self> {
        let (mut openings, mut origins) = (Openings([None; 4]), Vec::new());
        for start in terrain.starts.clone() {
            let mode = terrain.automaton.mode(start.heading, start.registers);
            for stride in terrain.strides(mode)? {
                openings.note(stride)?;
                origins.push((start.place, stride.by.heading, stride.cost));
            }
        }
        let mut registers: [Vec<Registers>; 4] = Default::default();
        let chain = match terrain.automaton.ignores_heading() {
            true => free_chain(terrain, &openings, &mut registers)?,
            false => {
                let (mut chain, first) = (None, origins.first()?.1);
                for heading in (0..4).map(|quarters| first.turned(quarters)) {
                    agree(
                        &mut chain,
                        follow_chain(terrain, heading, &mut openings, &mut registers[heading.quarter()])?,
                    )?;
                }
                chain?
            }
        };
        let step = chain.straight.or(chain.turn)?;
        for (_, _, cost) in &mut origins {
            *cost = cost.checked_sub(step)?;
        }
        let mut weights = vec![None; terrain.automaton.scene.counts.len()];
        for (&tile, &surcharge) in terrain.ground.iter().zip(&terrain.surcharges) {
            weights[usize::from(tile)] = step.checked_add_signed(surcharge);
        }
        let (lengths, turn) = (chain.shortest?..=chain.longest, chain.turn?.checked_sub(step)?);
        let back = match chain.back.flatten() {
            Some(back) => Some(back.checked_sub(chain.turn?)?),
            None => None,
        };
        Some(Self { rules: RunRules { lengths, weights, turn, back, origins }, registers })
    }
}

fn follow_chain(
    terrain: &mut EvenGround,
    heading: Heading,
    openings: &mut Openings,
    registers: &mut Vec<Registers>,
) -> Option<Chain> {
    let shape = terrain.automaton.scene.problem.shape;
    let (mut chain, mut next) = (Chain::default(), openings.0[heading.quarter()]);
    while let Some(mode) = next.filter(|_| chain.longest < shape.rows.max(shape.cols)) {
        chain.longest += 1;
        let is_endless = chain.longest > MAX_ENDLESS_RUN && registers.contains(&terrain.automaton.registers(mode));
        (chain.longest <= MAX_RUN && !is_endless).then_some(())?;
        registers.push(terrain.automaton.registers(mode));
        let (straight, turns): (Vec<Stride>, _) =
            terrain.strides(mode)?.into_iter().partition(|stride| stride.by.heading == heading);
        next = match straight[..] {
            [] => None,
            [only] if !only.by.is_pivot => agree(&mut chain.straight, only.cost).map(|()| Some(only.mode))?,
            _ => return None,
        };
        if turns.is_empty() && chain.shortest.is_none() {
            continue;
        }
        let (back, turns): (Vec<Stride>, Vec<_>) = turns.iter().partition(|turn| turn.by.heading == heading.opposite());
        back.iter().try_for_each(|&back| openings.note(back))?;
        agree(&mut chain.back, back.iter().map(|back| back.cost).min())?;
        let sides: Headings = turns.iter().map(|turn| turn.by.heading).collect();
        (sides == Headings::only(heading.turned(1)) | Headings::only(heading.turned(3))).then_some(())?;
        turns.into_iter().try_for_each(|turn| openings.note(turn).and(agree(&mut chain.turn, turn.cost)))?;
        chain.shortest.get_or_insert(chain.longest);
    }
    Some(chain)
}

/// The chain of a traveller that has one mode, and steps in all four headings alike.
fn free_chain(terrain: &mut EvenGround, openings: &Openings, registers: &mut [Vec<Registers>; 4]) -> Option<Chain> {
    let mode = terrain.automaton.mode(Heading::UP, Registers(0));
    let mut cost = None;
    terrain.strides(mode)?.into_iter().try_for_each(|stride| agree(&mut cost, stride.cost))?;
    registers.fill(vec![Registers(0); FREE_RUN]);
    (openings.0 == [Some(mode); 4]).then_some(Chain {
        shortest: Some(0),
        longest: FREE_RUN,
        straight: cost,
        turn: cost,
        back: None,
    })
}
