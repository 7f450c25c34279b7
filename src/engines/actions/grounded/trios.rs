//! The puzzle with all but the walker and two bound things dropped, solved for every two at once.
//!
//! Dropping things only makes room. So on any route, each two bound things and the walker go a way that they could
//! go alone, from their first placements to ones that can finish. A move that leaves them where they cannot, with the
//! walker on the wrong side of two boxes in a corridor, say, lies on no route.

use smallvec::SmallVec;

use super::encoding::{Home, StateEncoding};
use super::flood::Strides;
use super::model::{FactId, GroundOperator};
use super::study::Study;
use crate::algorithms::search::{Direction, Words};
use crate::base::error::Result;

const MOST_PLACEMENTS: usize = 512;

/// What an operator asks of the bound things and the walker, and does to them.
struct Shove<const R: usize> {
    /// For each bound thing that it needs, its placement before and after.
    things: SmallVec<[(usize, usize); 2]>,
    /// The cells that no other thing may cover.
    clear: Words<R>,
    stand: Words<R>,
    end: Words<R>,
}

pub struct Trios<'s, const R: usize> {
    study: &'s Study<'s>,
    encoding: &'s StateEncoding,
    /// The live facts of the bound sorts. A placement is an index into these.
    facts: Vec<FactId>,
    /// By side, and by operator of the model.
    shoves: [Vec<Shove<R>>; 2],
    /// By two placements, the cells that the walker may have with them on a route.
    regions: Vec<Words<R>>,
}

/// The live facts of the bound sorts, if trios are sound and could rule anything out.
pub fn placements(study: &Study) -> Option<Vec<FactId>> {
    let (model, walker) = (&study.model, study.walker.as_ref().filter(|_| study.pairs.is_some())?);
    let is_bound = |fact: &FactId| study.is_bound[model.sort_of(*fact)] && study.is_live[*fact as usize];
    // Where an operator's other things are dropped, what is left of it has to be a free step.
    let only_steps = |operator: &GroundOperator| {
        let mut changes = operator.changes.iter().filter_map(|&(from, to)| from.zip(to));
        changes.all(|step| model.sort_of(step.0) != walker.sort || walker.steps.binary_search(&step).is_ok())
    };
    let facts: Vec<FactId> = (0..model.facts.len() as FactId).filter(is_bound).collect();
    let is_useful = model.first.iter().filter(|fact| is_bound(fact)).count() > 2 && facts.len() <= MOST_PLACEMENTS;
    (is_useful && !study.is_bound[walker.sort] && model.operators.iter().all(only_steps)).then_some(facts)
}

impl<'s, const R: usize> Trios<'s, R> {
    /// Takes the facts from [`placements`], and the walker's cell in the first state.
    pub fn of(
        study: &'s Study<'s>,
        encoding: &'s StateEncoding,
        facts: Vec<FactId>,
        strides: &Strides<R>,
        walker: Words<R>,
    ) -> Result<Self> {
        let (model, count) = (&study.model, facts.len());
        let mut trios = Self { study, encoding, facts, shoves: Default::default(), regions: Vec::new() };
        trios.shoves = [
            model.operators.iter().map(|operator| trios.shove(operator)).collect(),
            model.inverses().iter().map(|operator| trios.shove(operator)).collect(),
        ];
        let pairs_of = |keeps: &dyn Fn(FactId) -> bool| {
            let kept: Vec<usize> = (0..count).filter(|&at| keeps(trios.facts[at])).collect();
            let with_earlier = |(index, &one)| kept[..index].iter().map(move |&other| (one, other));
            kept.iter().enumerate().flat_map(with_earlier).collect::<Vec<(usize, usize)>>()
        };
        let first = pairs_of(&|fact| model.first.contains(&fact)).into_iter().map(|pair| (pair, walker));
        let reached = trios.closure(Direction::Forward, first.collect(), strides, |_| !Words::NONE)?;
        let within = |(one, other)| reached[one * count + other];
        let last = pairs_of(&|fact| study.can_finish[fact as usize]).into_iter().map(|pair| (pair, within(pair)));
        trios.regions = trios.closure(Direction::Backward, last.collect(), strides, within)?;
        Ok(trios)
    }

    fn shove(&self, operator: &GroundOperator) -> Shove<R> {
        let (model, placement) = (&self.study.model, |fact| self.facts.binary_search(&fact).ok());
        let cells = |fact| self.encoding.cells(model.solid_cells(fact));
        let after =
            |fact| operator.changes.iter().find(|(from, _)| *from == Some(fact)).map_or(Some(fact), |one| one.1);
        let walker = self.study.walker.as_ref().and_then(|walker| walker.among(model, operator.needs.iter().copied()));
        Shove {
            things: operator.needs.iter().filter_map(|&fact| placement(fact).zip(placement(after(fact)?))).collect(),
            clear: operator.needs.iter().fold(self.encoding.cells(&operator.free), |all, &fact| all | cells(fact)),
            stand: walker.map_or(Words::NONE, cells),
            end: walker.and_then(after).map_or(Words::NONE, cells),
        }
    }

    /// By two placements, the cells that the walker can come to with them, from some and without leaving `within`.
    fn closure(
        &self,
        side: Direction,
        mut pending: Vec<((usize, usize), Words<R>)>,
        strides: &Strides<R>,
        within: impl Fn((usize, usize)) -> Words<R>,
    ) -> Result<Vec<Words<R>>> {
        let (count, model) = (self.facts.len(), &self.study.model);
        let cells: Vec<Words<R>> =
            self.facts.iter().map(|&fact| self.encoding.cells(model.solid_cells(fact))).collect();
        let mut by_placement = vec![Vec::new(); count];
        for shove in &self.shoves[side as usize] {
            shove.things.iter().for_each(|&(from, to)| by_placement[from].push((to, shove)));
        }
        let mut regions = vec![Words::NONE; count * count];
        while let Some(((one, other), arrived)) = pending.pop() {
            let fresh = arrived & !regions[one * count + other];
            if fresh.is_empty() {
                continue;
            }
            self.study.scene.problem.watch.tick()?;
            let region = strides.flood(fresh, !(cells[one] | cells[other]));
            regions[one * count + other] = regions[one * count + other] | region;
            regions[other * count + one] = regions[one * count + other];
            for (moved, bystander) in [(one, other), (other, one)] {
                for &(to, shove) in by_placement[moved].iter().filter(|(_, shove)| shove.stand.meets(region)) {
                    let own = shove.things.iter().find(|&&(from, _)| from == bystander).map(|&(_, to)| to);
                    if let Some(after) = own.or((!cells[bystander].meets(shove.clear)).then_some(bystander)) {
                        let fresh = shove.end & within((to, after)) & !regions[to * count + after];
                        pending.extend((!fresh.is_empty()).then_some(((to, after), fresh)));
                    }
                }
            }
        }
        Ok(regions)
    }

    /// The bits of the facts beside which an operator, taken in one direction, lies on no route.
    pub fn fatal<const K: usize>(&self, side: Direction, operator: usize) -> Words<K> {
        let (Shove { things, end, .. }, count) = (&self.shoves[side as usize][operator], self.facts.len());
        let is_fatal = |&other: &usize| things.iter().any(|&(_, to)| !self.regions[to * count + other].meets(*end));
        Words::of((0..count).filter(is_fatal).filter_map(|other| {
            match self.encoding.homes[self.facts[other] as usize] {
                Home::Bit(bit) => Some(bit),
                Home::Nowhere | Home::Number(..) | Home::Listed(_) => None,
            }
        }))
    }
}
