//! Recognising a traveller that moves in straight runs of bounded length, with a turn between.
//!
//! After a turn into a heading the automaton is always in the same mode, and from there straight
//! steps lead through a chain of modes. If the chain ends, and allows turns exactly along its last
//! stretch, then the registers say nothing but how long the run is, and a whole run can be one move.

use std::ops::RangeInclusive;

use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::route::automaton::Mode;
use crate::engines::route::terrain::{Stride, Terrain};
use crate::meaning::Registers;

/// A sweep takes time in proportion to the longest run.
pub const MAX_RUN: usize = 32;
/// Where the heading makes no difference, any straight line is several runs of up to this length.
const FREE_RUN: usize = 4;

pub struct Runs {
    /// The lengths after which a run may turn. It starts at 0 if the heading makes no difference.
    pub lengths: RangeInclusive<usize>,
    /// By tile, the cost of a step onto it, unless it blocks.
    pub weights: Vec<Option<u64>>,
    /// What the first step of a run costs on top of that.
    pub turn: u64,
    /// Where the first runs begin, in which heading, and what that costs in place of a turn.
    pub origins: Vec<(Place, Heading, u64)>,
    /// By quarter, the registers after each step of a run.
    pub registers: [Vec<Registers>; 4],
}

/// One heading's chain of modes.
#[derive(Clone, Default, PartialEq)]
struct Chain {
    shortest: Option<usize>,
    longest: usize,
    straight: Option<u64>,
    turn: Option<u64>,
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

impl Runs {
    pub fn prove(terrain: &mut Terrain) -> Option<Self> {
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
        Some(Self {
            lengths: chain.shortest?..=chain.longest,
            weights,
            turn: chain.turn?.checked_sub(step)?,
            origins,
            registers,
        })
    }
}

fn follow_chain(
    terrain: &mut Terrain,
    heading: Heading,
    openings: &mut Openings,
    registers: &mut Vec<Registers>,
) -> Option<Chain> {
    let shape = terrain.automaton.scene.problem.shape;
    let (mut chain, mut next) = (Chain::default(), openings.0[heading.quarter()]);
    while let Some(mode) = next.filter(|_| chain.longest < shape.rows.max(shape.cols)) {
        chain.longest += 1;
        (chain.longest <= MAX_RUN).then_some(())?;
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
        let sides: Headings = turns.iter().map(|turn| turn.by.heading).collect();
        (sides == Headings::only(heading.turned(1)) | Headings::only(heading.turned(3))).then_some(())?;
        turns.into_iter().try_for_each(|turn| openings.note(turn).and(agree(&mut chain.turn, turn.cost)))?;
        chain.shortest.get_or_insert(chain.longest);
    }
    Some(chain)
}

/// The chain of a traveller that has one mode, and steps in all four headings alike.
fn free_chain(terrain: &mut Terrain, openings: &Openings, registers: &mut [Vec<Registers>; 4]) -> Option<Chain> {
    let mode = terrain.automaton.mode(Heading::UP, Registers(0));
    let mut cost = None;
    terrain.strides(mode)?.into_iter().try_for_each(|stride| agree(&mut cost, stride.cost))?;
    registers.fill(vec![Registers(0); FREE_RUN]);
    (openings.0 == [Some(mode); 4]).then_some(Chain {
        shortest: Some(0),
        longest: FREE_RUN,
        straight: cost,
        turn: cost,
    })
}
