//! Things that hold one another in place for good.
//!
//! Take some bound things, such that every operator that moves one of them needs a cell that one of them covers.
//! None can be the first to move, so none ever moves. If one has to, the state lies on no route.

use smallvec::SmallVec;

use super::encoding::StateEncoding;
use super::model::{FactId, GroundOperator};
use super::study::Study;
use crate::algorithms::search::Words;

#[derive(Clone)]
struct ThingPlacement<const C: usize> {
    cells: Words<C>,
    /// For each operator that moves the thing from here, the cells that no bound thing may cover.
    exits: SmallVec<[Words<C>; 4]>,
    must_move: bool,
}

/// By fact, for the bound sorts.
pub struct Frozen<const C: usize>(Vec<Option<ThingPlacement<C>>>);

impl<const C: usize> Frozen<C> {
    /// `may_stay` says which facts the search's far end may have.
    pub fn of(
        study: &Study,
        encoding: &StateEncoding,
        operators: &[GroundOperator],
        may_stay: impl Fn(FactId) -> bool,
    ) -> Self {
        let model = &study.model;
        let is_bound = |fact| study.is_bound[model.sort_of(fact)];
        let placement = |fact| ThingPlacement {
            cells: encoding.cells(model.solid_cells(fact)),
            exits: SmallVec::new(),
            must_move: !may_stay(fact),
        };
        let mut all: Vec<_> =
            (0..model.facts.len() as FactId).map(|fact| is_bound(fact).then(|| placement(fact))).collect();
        for operator in operators.iter().filter(|operator| operator.removed().any(is_bound)) {
            let others = operator.needs.iter().filter(|&&need| !is_bound(need));
            let exit =
                others.fold(encoding.cells(&operator.free), |all, &need| all | encoding.cells(model.solid_cells(need)));
            operator
                .removed()
                .for_each(|fact| all[fact as usize].iter_mut().for_each(|placement| placement.exits.push(exit)));
        }
        Self(all)
    }

    /// Whether a thing that has just arrived has no way out as the others stand. If it has one, it froze nothing.
    #[inline(always)]
    pub fn is_hemmed_in(&self, arrived: FactId, occupied: Words<C>) -> bool {
        let placement = self.0.get(arrived as usize).and_then(Option::as_ref);
        placement.is_some_and(|placement| placement.exits.iter().all(|exit| exit.meets(occupied)))
    }

    pub fn is_dead(&self, facts: &[FactId]) -> bool {
        let mut stuck: SmallVec<[&ThingPlacement<C>; 32]> =
            facts.iter().filter_map(|&fact| self.0[fact as usize].as_ref()).collect();
        let mut covered = stuck.iter().fold(Words::NONE, |all, placement| all | placement.cells);
        loop {
            let before = stuck.len();
            stuck.retain(|placement| {
                let is_held = placement.exits.iter().all(|exit| exit.meets(covered));
                covered = if is_held { covered } else { covered & !placement.cells };
                is_held
            });
            let has_to_move = stuck.iter().any(|placement| placement.must_move);
            if !has_to_move || stuck.len() == before {
                return has_to_move;
            }
        }
    }
}
