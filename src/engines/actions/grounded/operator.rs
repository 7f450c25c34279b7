//! From one way to fill a pattern to the operator that it is.

use smallvec::SmallVec;

use super::ground::{Grounder, LaidPattern};
use super::model::{CoveredCells, FactId, GroundOperator, Residue};
use crate::base::geometry::Place;
use crate::base::topology::RowCol;
use crate::engines::actions::local::{ItemLayer, Supposing, reads_things};
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::actions::{Put, PutSource};
use crate::language::rules::{Behaviour, Expr, ThingAtom, ThingId, ThingSet, Value};
use crate::meaning::At;

/// The search keeps a bucket for each cost up to the dearest.
const MOST_COST: i64 = 1 << 12;

/// A test of what is on one cell, by one operator.
pub struct Deferred<'a> {
    operator: usize,
    test: CellTest<'a>,
    at: At<'static>,
    bound: SmallVec<[i64; 2]>,
}

#[derive(Clone, Copy)]
enum CellTest<'a> {
    Holds(&'a Expr, ItemLayer),
    IsOneOf(ThingSet),
}

/// A thing that a match takes or creates.
#[derive(PartialEq)]
struct CarriedThing {
    from: Option<FactId>,
    /// Its name and value, and where its first cell is put.
    to: Option<(ThingId, i64, RowCol)>,
}

impl<'a> Grounder<'a> {
    pub fn add_operator(&mut self, layout: &LaidPattern<'_, 'a>) -> Attempt<()> {
        let (scene, pattern, rewrite) = (self.scene, layout.pattern, layout.pattern.rewrite);
        let mut bound: SmallVec<[i64; 2]> = smallvec::smallvec![0; rewrite.bound_count];
        let mut operator = GroundOperator::default();
        for (spot, fact) in
            rewrite.spots.iter().zip(&layout.taken).filter_map(|(spot, fact)| Some((spot.take?, (*fact)?)))
        {
            spot.binds
                .into_iter()
                .for_each(|at| bound[usize::from(at)] = self.model.sorts[self.model.sort_of(fact)].value);
            operator.needs.extend((!operator.needs.contains(&fact)).then_some(fact));
        }
        scene.holdings.bind(&bound);

        let Some(first) = self.topology.place_at(layout.first) else { return Ok(()) };
        let tests =
            pattern.tests.iter().zip(&layout.places).chain(layout.run.iter().map(|place| (&pattern.run, place)));
        let tests = tests.chain([(&pattern.condition, &first)]).map(|(tests, &place)| (tests, place));
        let mut conditions = Vec::new();
        for (tests, place) in tests.clone() {
            if tests.is_empty && self.is_covered(&operator.needs, place) {
                return Ok(());
            }
            operator.free.extend(tests.is_empty.then_some(place));
            for test in &tests.named {
                if !speculate(scene.holds_at(test, self.at(place, layout.heading)))? {
                    return Ok(());
                }
            }
            conditions.extend(tests.rest.iter().map(|&test| (test, self.at(place, layout.heading))));
        }
        let first_cell = self.at(first, layout.heading);
        operator.cost =
            match rewrite.terms.cost.as_ref().map(|cost| speculate(scene.value_at(cost, first_cell))).transpose()? {
                None => pattern.plain_cost,
                Some(Value::Infinite) => return Ok(()),
                Some(Value::Int(cost @ 0..=MOST_COST)) => cost as u32,
                Some(_) => return Err(Decline::at(rewrite.span, "a cost is negative or large").into()),
            };
        let Some(carried) = self.carried(layout)? else { return Ok(()) };
        if !self.put_down(&carried, &mut operator)? {
            return Ok(());
        }

        let local = tests.flat_map(|(tests, place)| {
            tests.local.iter().map(move |&(test, layer)| (CellTest::Holds(test, layer), place))
        });
        let kept = rewrite.spots.iter().zip(&layout.taken).zip(&layout.places).filter(|((_, fact), _)| fact.is_none());
        let kept = kept.filter_map(|((spot, _), &place)| Some((CellTest::IsOneOf(spot.take?.things), place)));
        for (test, place) in local.chain(kept) {
            let (operator, at) = (self.model.operators.len(), self.at(place, layout.heading));
            self.deferred.push(Deferred { operator, test, at, bound: bound.clone() });
        }
        let terms = &rewrite.terms;
        if !conditions.is_empty() || !terms.updates.is_empty() {
            let mut evaluated =
                conditions.iter().map(|(test, _)| *test).chain(terms.updates.iter().map(|update| &update.amount));
            let reads_things = evaluated.any(|expr| reads_things(scene.problem.rules, expr));
            operator.residue = Some(self.model.residues.len() as u32);
            self.model.residues.push(Residue { conditions, terms, first_cell, bound: bound.to_vec(), reads_things });
        }
        self.model.operators.push(operator);
        Ok(())
    }

    fn is_covered(&self, facts: &[FactId], place: Place) -> bool {
        facts.iter().any(|&fact| self.model.solid_cells(fact).contains(&place))
    }

    /// All that a match moves, removes or creates, unless two terms on one joined thing disagree.
    fn carried(&self, layout: &LaidPattern) -> Attempt<Option<SmallVec<[CarriedThing; 3]>>> {
        let (rewrite, topology) = (layout.pattern.rewrite, self.topology);
        let target = |put: &Put, own_value| -> Attempt<(i64, RowCol)> {
            let (down, right) = crate::meaning::things::turned(put.offset.with_run(layout.length), layout.heading);
            let position = (layout.first.0 + down, layout.first.1 + right);
            let Some((value, place)) = put.value.as_ref().zip(topology.place_at(position)) else {
                return Ok((own_value, position));
            };
            Ok((speculate(self.scene.held_value(value, self.at(place, layout.heading), rewrite.span))?, position))
        };
        let mut all: SmallVec<[CarriedThing; 3]> = SmallVec::new();
        for (spot, fact) in layout.taken.iter().enumerate().filter_map(|(spot, fact)| Some((spot, (*fact)?))) {
            let (sort, cells) = (&self.model.sorts[self.model.sort_of(fact)], &self.model.facts[fact as usize].cells);
            let (down, right) = sort.shape[cells.iter().position(|&cell| cell == layout.places[spot]).unwrap_or(0)].0;
            let to = rewrite.put_of(spot).map(|put| target(put, sort.value)).transpose()?;
            let to = to.map(|(value, (row, col))| (sort.thing, value, (row - down, col - right)));
            let one = CarriedThing { from: Some(fact), to };
            match all.iter().find(|other| other.from == one.from) {
                Some(other) if *other != one => return Ok(None),
                Some(_) => {}
                None => all.push(one),
            }
        }
        for put in &rewrite.puts {
            if let PutSource::New(thing) = put.source {
                let (value, position) = target(put, 0)?;
                all.push(CarriedThing { from: None, to: Some((thing, value, position)) });
            }
        }
        Ok(Some(all))
    }

    /// Adds the changes to an operator, and the cells that they need free. Says whether they can ever fit.
    fn put_down(&mut self, carried: &[CarriedThing], operator: &mut GroundOperator) -> Attempt<bool> {
        const LONE_CELL: [(RowCol, u8); 1] = [((0, 0), 0)];
        let (scene, topology) = (self.scene, self.topology);
        let shape = |model: &super::model::GroundModel, one: &CarriedThing| -> SmallVec<[(RowCol, u8); 3]> {
            one.from.map_or(SmallVec::from_slice(&LONE_CELL), |fact| {
                SmallVec::from_slice(&model.sorts[model.sort_of(fact)].shape)
            })
        };
        let mut filled: SmallVec<[RowCol; 4]> = SmallVec::new();
        let mut landed: SmallVec<[Option<CoveredCells>; 3]> = SmallVec::new();
        for one in carried {
            let mut cells = one.to.map(|_| CoveredCells::new());
            if let Some((thing, _, (row, col))) = one.to {
                for ((down, right), _) in shape(&self.model, one) {
                    let position = topology.wrapped((row + down, col + right));
                    let at = scene.at_position(position);
                    let is_solid = ItemLayer::of(scene.problem.rules, thing) == ItemLayer::Solid;
                    match scene.problem.rules.piece(at.tile).behaviour {
                        Behaviour::Block => return Ok(false),
                        _ if is_solid && filled.contains(&position) => return Ok(false),
                        Behaviour::Absorb => cells = None,
                        Behaviour::Pass | Behaviour::Table(_) => {
                            cells.iter_mut().for_each(|cells| cells.push(at.place))
                        }
                    }
                    filled.extend(is_solid.then_some(position));
                    if is_solid && at.off_board.is_none() && !self.is_covered(&operator.needs, at.place) {
                        operator.free.extend((!operator.free.contains(&at.place)).then_some(at.place));
                    }
                }
            }
            landed.push(cells);
        }
        for (one, cells) in carried.iter().zip(landed) {
            let mut to = None;
            if let Some(((thing, value, _), cells)) = one.to.zip(cells) {
                let same =
                    one.from.map(|fact| self.model.sort_of(fact)).filter(|&sort| self.model.sorts[sort].value == value);
                let sort = same.map_or_else(|| self.sort(thing, value, &shape(&self.model, one)), Ok)?;
                to = Some(self.fact(sort, cells)?);
            }
            operator.changes.extend((one.from != to).then_some((one.from, to)));
        }
        operator.free.sort_unstable();
        operator.free.dedup();
        Ok(true)
    }

    /// Turns each test of a cell into the facts that it rules out, and drops the operators that can never apply.
    pub fn settle_deferred(&mut self) -> Attempt<()> {
        let mut is_possible = vec![true; self.model.operators.len()];
        for deferred in std::mem::take(&mut self.deferred) {
            is_possible[deferred.operator] &= self.settle(&deferred)?;
        }
        let mut is_possible = is_possible.into_iter();
        self.model.operators.retain_mut(|operator| {
            operator.free.retain(|cell| !self.covering[cell.index()].is_empty());
            is_possible.next() == Some(true) && !operator.filled.iter().any(|cell| operator.free.contains(cell))
        });
        Ok(())
    }

    fn settle(&mut self, Deferred { operator, test, at, bound }: &Deferred) -> Attempt<bool> {
        let (scene, model) = (self.scene, &self.model);
        scene.holdings.bind(bound);
        let is_there;
        let (test, layer) = match *test {
            CellTest::Holds(test, layer) => (test, layer),
            CellTest::IsOneOf(things) => {
                is_there = ThingAtom::Is(things).into();
                (&is_there, ItemLayer::Solid)
            }
        };
        let holds = |fact: Option<FactId>| {
            let item = fact.map(|fact| &model.sorts[model.sort_of(fact)]).map(|sort| (sort.thing, sort.value));
            speculate(test.evaluate(&Supposing { scene, at: *at, item })).map(|value| value.is_true())
        };
        let candidates = self.covering[at.place.index()]
            .iter()
            .copied()
            .filter(|&fact| model.sorts[model.sort_of(fact)].layer == layer);
        if let Some(needed) = candidates.clone().find(|fact| model.operators[*operator].needs.contains(fact)) {
            return holds(Some(needed));
        }
        let (mut allowed, mut forbidden) = (super::model::Facts::new(), super::model::Facts::new());
        for fact in candidates {
            if holds(Some(fact))? { &mut allowed } else { &mut forbidden }.push(fact);
        }
        let (may_be_bare, operator) = (holds(None)?, &mut self.model.operators[*operator]);
        match (may_be_bare, layer, allowed.is_empty()) {
            (false, _, true) => return Ok(false),
            (false, ItemLayer::Mark(_), false) => operator.needs.extend(allowed),
            (true, ItemLayer::Solid, true) => operator.free.push(at.place),
            (false, ItemLayer::Solid, false) => {
                operator.filled.push(at.place);
                operator.absent.extend(forbidden);
            }
            (true, ..) => operator.absent.extend(forbidden),
        }
        Ok(!operator.absent.iter().any(|fact| operator.needs.contains(fact)))
    }
}
