//! The starts and the finishes as sides of cells, where a path over sides may stand for a route.
//!
//! Such a path may ignore which way a side is crossed. That is harmless at a start only if going
//! backwards from it gains nothing: because the traveller starts in every heading, or because
//! nothing lies behind it. It is harmless at a finish that takes every heading it can be reached in.

use super::junctions::Junctions;
use crate::algorithms::kernels::sides::{Approach, Grain};
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::{Attempt, Decline};
use crate::language::rules::Mover;
use crate::meaning::Problem;

/// The two ends of every path.
pub struct Terminals {
    /// What the traveller reaches for nothing.
    pub sources: Vec<Approach>,
    /// The arrivals that finish.
    pub sinks: Vec<Approach>,
    /// Whether it finishes before any cell is crossed.
    pub touch: bool,
    pub grain: Grain,
}

impl Terminals {
    pub fn of(problem: &Problem, junctions: &Junctions, grain: Grain) -> Attempt<Self> {
        let (shape, rules) = (problem.shape, problem.rules);
        let (Some(start), Some(finish), Some(finishes)) = (&rules.start, &rules.finish, &problem.finishes) else {
            return Err(Decline::because("every dead end is a finish").into());
        };
        let is_sink = |place, heading| finishes.contains(shape, place, heading);
        let mut terminals = Self { sources: Vec::new(), sinks: Vec::new(), touch: false, grain };

        for &place in &finishes.places {
            let headings: Headings = finishes.headings(shape, place).collect();
            let is_picky = finish.condition.is_some() || shape.is_cell(place) && headings != Headings::FOUR;
            if is_picky || !junctions.at(problem, place).is_enterable() {
                return Err(Decline::at(finish.span, "not every arrival at the finish is free and finishes").into());
            }
            let from_cell = |heading: &Heading| shape.cell_ahead(place, heading.opposite()).is_some();
            terminals.sinks.extend(headings.iter().filter(from_cell).map(|heading| Approach { place, heading }));
        }

        for &place in &problem.starts.places {
            let headings: Headings = problem.starts.headings(shape, place).collect();
            let junction = junctions.at(problem, place);
            let is_free = shape.is_cell(place)
                && (headings == Headings::FOUR || !headings.is_empty() && ignores_heading(problem, place));
            if let Some(exits) = junction.free_exits().filter(|_| is_free) {
                terminals.touch |= is_sink(place, Heading::UP);
                terminals
                    .sources
                    .extend(exits.iter().map(|heading| Approach { place: shape.step(place, heading), heading }));
                continue;
            }
            for heading in headings.iter() {
                let first = if shape.is_cell(place) { Some(place) } else { shape.cell_ahead(place, heading) };
                let Some(source) = first.map(|place| Approach { place, heading }) else {
                    continue;
                };
                let (behind, back) = (source.behind(shape), heading.opposite());
                let is_open = is_sink(behind, back) || junctions.leads_on(problem, behind, back);
                if is_open && grain == Grain::Side {
                    return Err(Decline::at(start.span, "a route could gain by coming back through its start").into());
                }
                terminals.sources.push(source);
            }
        }
        terminals.touch |= terminals.sources.iter().any(|source| is_sink(source.place, source.heading));
        Ok(terminals)
    }

    pub fn ends(&self) -> [&[Approach]; 2] {
        [&self.sources, &self.sinks]
    }
}

/// Whether a start on a cell is as good as one in every heading, since no piece there reads the heading.
fn ignores_heading(problem: &Problem, cell: Place) -> bool {
    problem.options_at(cell).all(|tile| {
        let rows = |heading| problem.rules.rows(Mover::Traveller, tile, heading);
        Headings::FOUR.iter().all(|heading| rows(heading) == rows(Heading::UP))
    })
}
