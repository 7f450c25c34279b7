//! The fewest steps to every cell, by breadth-first search from many sources at once.
//!
//! Most searches go to the [`super::wavefront`] kernel. The plain one here takes the rest: boards that wrap, sources
//! on the rim, and diagonal steps that depend on their heading.

use super::wavefront::{Extent, Wave, WaveLevels, Ways};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::topology::Topology;
use crate::base::watch::Watch;

pub struct Steps {
    pub levels: WaveLevels,
    /// No mark is greater.
    pub most: u32,
}

impl Steps {
    /// `layers` are the places that are known to be no steps away, and one step away. Only cells are stepped from.
    pub fn new(topology: Topology, ways: Ways, layers: [Vec<Place>; 2], watch: &Watch) -> Result<Self> {
        let has_rim = !layers[1].is_empty() || layers[0].last().is_some_and(|&place| !topology.shape.is_cell(place));
        if !has_rim && is_wave(topology, &ways) {
            let Extent { last_level, levels, .. } = spread(topology, ways, &layers[0], true, watch)?;
            return Ok(Self { levels: levels.expect("they were to be noted"), most: last_level + 1 });
        }
        let mut marks = WaveLevels::room(topology.shape, watch)?;
        let most = search(topology, &ways, layers, &mut marks, watch)?;
        Ok(Self { levels: WaveLevels::ByPlace(marks), most })
    }

    /// How far the steps from some cells go, if that can be found without the steps to each.
    pub fn extent(topology: Topology, ways: Ways, sources: &[Place], watch: &Watch) -> Result<Option<Extent>> {
        is_wave(topology, &ways).then(|| spread(topology, ways, sources, false, watch)).transpose()
    }

    /// The steps to a place, if any lead there.
    pub fn to(&self, place: Place) -> Option<u32> {
        self.levels.mark(place).checked_sub(1)
    }
}

fn is_wave(topology: Topology, ways: &Ways) -> bool {
    !topology.wraps && (ways.by_heading.is_empty() || topology.compass == Headings::FOUR)
}

fn spread(topology: Topology, ways: Ways, starts: &[Place], notes_levels: bool, watch: &Watch) -> Result<Extent> {
    let moves: Vec<_> =
        topology.compass.iter().map(Heading::delta).map(|(down, right)| (down as i64, right as i64)).collect();
    Wave { starts, moves: &moves, rival: None, notes_levels }.run(topology.shape, ways, watch, &mut |_, _, _| Ok(true))
}

/// Fills in the marks, and gives the greatest.
fn search(topology: Topology, ways: &Ways, layers: [Vec<Place>; 2], marks: &mut [u32], watch: &Watch) -> Result<u32> {
    let mut unreached = ways.open.clone();
    let (mut layers, mut front, mut next, mut mark) = (layers.into_iter(), Vec::new(), Vec::new(), 0);
    while !front.is_empty() || layers.len() > 0 {
        watch.spend(front.len())?;
        mark += 1;
        for heading in topology.compass.iter() {
            let allowed = ways.by_heading.get(heading.index());
            for to in front.iter().map(|&from| topology.step(from, heading)) {
                if unreached.contains(to) && allowed.is_none_or(|cells| cells.contains(to)) {
                    unreached.remove(to);
                    marks[to.index()] = mark;
                    next.push(to);
                }
            }
        }
        for place in layers.next().unwrap_or_default() {
            if marks[place.index()] == 0 {
                unreached.remove(place);
                marks[place.index()] = mark;
                next.extend(topology.shape.is_cell(place).then_some(place));
            }
        }
        front.clear();
        std::mem::swap(&mut front, &mut next);
    }
    Ok(mark)
}
