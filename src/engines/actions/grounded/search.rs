//! Taking a measure on a space of packed states.

use std::sync::Arc;

use num_integer::Integer;

use super::encoding::StateEncoding;
use super::model::FactId;
use super::space::Space;
use super::study::Study;
use crate::algorithms::search::{
    Direction, HashNumbering, Id, Meeting, Numbering, Packed, PackedSpace, SearchEnds, StateSpace, Words, meet,
};
use crate::engines::Attempt;
use crate::engines::actions::routes::{self, Arena, of_one_route, takes_route};
use crate::language::rules::Measure;
use crate::meaning::Reading;
use crate::meaning::things::Situation;

/// Takes a measure, unless that is of one route and needs more than `most_states`.
pub fn measure<const K: usize, const C: usize, const R: usize>(
    study: &Study,
    encoding: &StateEncoding,
    measure: Measure,
    most_states: usize,
) -> Attempt<Option<Reading>> {
    let (scene, mut space) = (study.scene, Space::<K, C, R>::new(study, encoding));
    let start = space.first();
    if !routes::is_of_one_route(measure) {
        let mut arena = NumberedSpace { space, numbering: HashNumbering::default(), children: Vec::new() };
        arena.numbering.number(start)?;
        return routes::measure(scene, &mut arena, measure).map(Some);
    }
    let grain =
        study.model.operators.iter().fold(0, |all, operator| operator.cost.gcd(&all)).max(1) * study.scale as u32;
    let ends = SearchEnds { start, finishes: space.finishes(), grain, wants_route: takes_route(measure), most_states };
    Ok(match meet(&mut space, &ends, scene.problem.watch)? {
        Meeting::GaveUp => None,
        Meeting::NoRoute => Some(of_one_route(scene, measure, None, || Ok(Vec::new()))?),
        Meeting::Route(seen, route) => {
            space.face(Direction::Forward);
            let cost = (seen as i64 + space.hidden_cost) / study.scale;
            Some(of_one_route(scene, measure, Some(cost as u64), || space.situations(&route))?)
        }
    })
}

impl<const K: usize, const C: usize, const R: usize> Space<'_, K, C, R> {
    fn key_of(&self, facts: &[FactId]) -> Words<K> {
        self.encoding.key(facts) | self.encoding.registers.holding(self.study.model.first_registers.0)
    }

    fn first(&self) -> Packed<K, R> {
        let key = self.key_of(&self.study.model.first);
        Packed { key, region: self.flood(self.walker.map_or(Words::NONE, |fact| self.cell_of(fact)), key) }
    }

    /// Each finishing state, with each region that the walker could have there. The search sees a route's
    /// potential fall to that of its last state, so each starts at what is missing to the greatest.
    fn finishes(&self) -> Option<Vec<(Packed<K, R>, u32)>> {
        let (study, mut all) = (self.study, Vec::new());
        let greatest = study.last_potential();
        let steps = study
            .walker
            .iter()
            .flat_map(|walker| study.model.sorts[walker.sort].fact_at.iter().filter(|&&fact| fact > 0));
        let floor = steps.fold(Words::NONE, |all, fact| all | self.cell_of(fact - 1));
        for facts in study.finishes.as_ref()? {
            let (key, cost) = (self.key_of(facts), (greatest - study.potential(facts.iter().copied())) as u32);
            let mut left = floor & !self.occupied(key).resized();
            all.extend((R == 0).then_some((Packed { key, region: Words::NONE }, cost)));
            while let Some(cell) = left.first() {
                let region = self.flood(Words::of([cell]), key);
                all.push((Packed { key, region }, cost));
                left = left & !region;
            }
        }
        Some(all)
    }

    /// The states of a route, with each step of the walker put back in.
    fn situations(&self, route: &[Packed<K, R>]) -> Attempt<Vec<Arc<Situation>>> {
        let (model, mut stands) = (&self.study.model, self.walker);
        let situation = |state: &Packed<K, R>, walker: Option<FactId>| {
            Arc::new(model.situation(self.facts(state.key).into_iter().chain(walker), self.registers(state.key)))
        };
        let mut situations = vec![situation(&route[0], stands)];
        for step in route.windows(2) {
            if let Some((walker, from)) = self.study.walker.as_ref().zip(stands) {
                let mut ways = Vec::new();
                self.each_move(&step[0], |after, cost, tag| {
                    ways.extend(after.is_like(&step[1]).then_some((cost, tag)))
                })?;
                // If there is none, the replay says so.
                let Some(&(_, tag)) = ways.iter().min() else { break };
                let operator = &model.operators[self.moves[0].sources[tag]];
                let to = walker.among(model, operator.needs.iter().copied()).unwrap_or(from);
                let walk = walker.walk(model, &self.facts(step[0].key), from, to);
                situations.extend(walk.into_iter().map(|fact| situation(&step[0], Some(fact))));
                stands = walker.among(model, operator.results());
            }
            situations.push(situation(&step[1], stands));
        }
        Ok(situations)
    }
}

struct NumberedSpace<'s, const K: usize, const C: usize, const R: usize> {
    space: Space<'s, K, C, R>,
    numbering: HashNumbering<Packed<K, R>>,
    children: Vec<(Packed<K, R>, u64)>,
}

impl<const K: usize, const C: usize, const R: usize> Arena for NumberedSpace<'_, K, C, R> {
    fn expand(&mut self, state: Id, moves: &mut Vec<(Id, u64)>) -> Attempt<bool> {
        let finishes = self.space.expand(&self.numbering.state(state), |child, cost| {
            self.numbering.prefetch(&child);
            self.children.push((child, cost));
        })?;
        for (child, cost) in self.children.drain(..) {
            moves.push((self.numbering.number(child)?, cost));
        }
        Ok(finishes)
    }

    fn situation(&mut self, state: Id) -> Situation {
        let key = self.numbering.state(state).key;
        self.space.study.model.situation(self.space.facts(key), self.space.registers(key))
    }
}
