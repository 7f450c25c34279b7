//! What the steps of a move have done, for a film.

use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::automata::pattern::TurnedRule;
use crate::language::rules::Behaviour;
use crate::language::rules::actions::{PutSource, TermOffset};
use crate::meaning::Scene;
use crate::meaning::things::{Origins, ThingPlanes};

#[derive(Default)]
pub struct MoveJournal {
    /// The numbers of the rules that were applied.
    pub rewrites: Vec<usize>,
    pub origins: Origins,
}

impl MoveJournal {
    /// Adds a step from a state, given for each of its patterns the first cells of the matches that it applied.
    pub fn add_step(&mut self, scene: &Scene, before: &ThingPlanes, patterns: &[TurnedRule], applied: &[Plane]) {
        let (topology, mut arrivals) = (scene.problem.topology, Vec::new());
        let keeps =
            |place: &Place| scene.problem.rules.piece(scene.tiles[place.index()]).behaviour != Behaviour::Absorb;
        for (pattern, firsts) in patterns.iter().zip(applied) {
            let rewrite = pattern.rewrite;
            if firsts.iter().next().is_some() && !self.rewrites.contains(&rewrite.number) {
                self.rewrites.push(rewrite.number);
            }
            for (row, col) in firsts.iter().map(|first| topology.position(first)) {
                let place = |offset: TermOffset| {
                    let (down, right) = pattern.offset(offset, 0);
                    topology.place_at((row + down, col + right))
                };
                arrivals.extend(rewrite.puts.iter().filter_map(|put| {
                    let to = place(put.offset).filter(keeps)?;
                    match put.source {
                        PutSource::New(thing) => Some(((to, thing), None)),
                        PutSource::Spot(spot) if rewrite.keeps(spot, 0) => None,
                        PutSource::Spot(spot) => {
                            let (take, from) = (rewrite.spots[spot].take?, place(rewrite.spots[spot].offset)?);
                            Some(((to, before.find(take.things, from)?.0), Some(from)))
                        }
                    }
                }));
            }
        }
        self.origins.add_step(arrivals);
    }
}
