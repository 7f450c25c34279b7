//! Taking a measure on a space of packed states.

use std::sync::Arc;

use num_integer::Integer;

use super::encoding::StateEncoding;
use super::model::FactId;
use super::space::Space;
use super::study::Study;
use crate::algorithms::search::{
    Child, Direction, HashNumbering, Id, Meeting, Numbering, Packed, PackedSpace, SearchEnds, Words, meet,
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
    let dearest = space.moves.iter().flat_map(|moves| &moves.masks).map(|masks| masks.cost).max().unwrap_or(0);
    let (finishes, wants_route) = (space.finishes(), takes_route(measure));
    let ends = SearchEnds { start, finishes, grain, dearest, key_bits: encoding.key_bits(), wants_route, most_states };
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
    fn situations(&mut self, route: &[Packed<K, R>]) -> Attempt<Vec<Arc<Situation>>> {
        let (study, model, mut stands) = (self.study, &self.study.model, self.walker);
        let mut situations = vec![Arc::new(self.situation(route[0].key, stands))];
        for step in route.windows(2) {
            if let Some((walker, from)) = study.walker.as_ref().zip(stands) {
                let ways = self.children_of(&step[0])?.into_iter().filter(|child| child.state.is_like(&step[1]));
                // If there is none, the replay says so.
                let Some(way) = ways.min_by_key(|child| (child.cost, child.label)) else { break };
                let operator = &model.operators[self.moves[0].sources[way.label as usize]];
                let to = walker.among(model, operator.needs.iter().copied()).unwrap_or(from);
                let walk = walker.walk(model, &self.facts(step[0].key), from, to);
                situations.extend(walk.into_iter().map(|fact| Arc::new(self.situation(step[0].key, Some(fact)))));
                stands = walker.among(model, operator.results());
            }
            situations.push(Arc::new(self.situation(step[1].key, stands)));
        }
        Ok(situations)
    }
}

struct NumberedSpace<'s, const K: usize, const C: usize, const R: usize> {
    space: Space<'s, K, C, R>,
    numbering: HashNumbering<Packed<K, R>>,
    children: Vec<Child<K, R>>,
}

impl<const K: usize, const C: usize, const R: usize> Arena for NumberedSpace<'_, K, C, R> {
    fn expand(&mut self, state: Id, moves: &mut Vec<(Id, u64)>) -> Attempt<bool> {
        if self.space.expand(&[self.numbering.state(state)], &mut self.children)?.is_some() {
            return Ok(true);
        }
        self.children.iter().for_each(|child| self.numbering.prefetch(&child.state));
        for child in &self.children {
            moves.push((self.numbering.number(child.state)?, child.cost.into()));
        }
        Ok(false)
    }

    fn situation(&mut self, state: Id) -> Situation {
        self.space.situation(self.numbering.state(state).key, None)
    }
}
