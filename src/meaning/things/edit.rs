//! Applying matches to a state, one after another, within one step.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::Match;
use super::{Item, Situation};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::base::topology::RowCol;
use crate::language::rules::actions::{Put, PutSource};
use crate::language::rules::{Behaviour, RIM};
use crate::meaning::{Registers, Scene};

/// What the matches of a step have done so far to the state of a scene.
pub struct StateEdit<'s> {
    scene: &'s Scene<'s>,
    before: &'s Situation,
    /// The cells of things, and the marks, as they were before the step.
    taken: FxHashSet<Item>,
    /// Each cell of a thing that was put down, with the cell that it came from.
    things_put: FxHashMap<Place, (Item, Option<Place>)>,
    marks_put: Vec<(Item, Option<Place>)>,
    registers: Registers,
}

/// An item on its way down.
#[derive(Clone, Copy, PartialEq)]
struct ItemLanding {
    /// Its place is not yet the new one.
    item: Item,
    from: Option<Place>,
    to: RowCol,
}

/// A thing or a mark that a match takes or creates: the items lifted, and where each goes.
#[derive(PartialEq)]
struct CarriedItems {
    lifted: Vec<Item>,
    landings: Vec<ItemLanding>,
}

impl<'s> StateEdit<'s> {
    pub fn new(scene: &'s Scene<'s>) -> Result<Self> {
        let before = scene.situation()?;
        let (taken, things_put, marks_put) = Default::default();
        Ok(Self { scene, before, taken, things_put, marks_put, registers: before.registers })
    }

    /// Applies a match if it fits, and gives its cost, which is 0 if none is written.
    pub fn apply(&mut self, one: &Match) -> Result<Option<i64>> {
        one.bind(self.scene);
        let Some(carried) = self.carried(one)?.filter(|carried| self.has_room(carried)) else { return Ok(None) };
        let Some((registers, cost)) = self.effect(one)? else { return Ok(None) };
        self.registers = registers;
        for CarriedItems { lifted, landings } in carried {
            self.taken.extend(lifted);
            if landings.iter().any(|landing| *self.ground(landing.to) == Behaviour::Absorb) {
                continue;
            }
            for ItemLanding { item, from, to } in landings {
                let item = Item { place: self.scene.at_position(to).place, ..item };
                match self.is_mark(item) {
                    true => self.marks_put.push((item, from)),
                    false => drop(self.things_put.insert(item.place, (item, from))),
                }
            }
        }
        Ok(Some(cost))
    }

    fn is_mark(&self, item: Item) -> bool {
        self.scene.problem.rules.things[item.thing.index()].is_mark
    }

    fn ground(&self, position: RowCol) -> &Behaviour {
        &self.scene.problem.rules.piece(self.scene.at_position(position).tile).behaviour
    }

    /// All that a match moves, removes or creates, unless two terms on one joined thing disagree.
    fn carried(&self, one: &Match) -> Result<Option<Vec<CarriedItems>>> {
        let topology = self.scene.problem.topology;
        // Each comes with whether it is only tested.
        let mut all: Vec<(CarriedItems, bool)> = Vec::new();
        for (spot, item) in one.found.iter().enumerate().filter_map(|(spot, item)| Some((spot, (*item)?))) {
            let lifted = self.before.body(topology, item);
            let mut landings = Vec::new();
            if let Some(put) = one.rewrite.put_of(spot) {
                let (target, value) = self.target(one, put, item.value)?;
                let (row, col) = topology.position(item.place);
                landings.extend(lifted.iter().map(|part| {
                    let own = topology.position(part.place);
                    let to = topology.wrapped((own.0 + target.0 - row, own.1 + target.1 - col));
                    ItemLanding { item: Item { value, ..*part }, from: Some(part.place), to }
                }));
            }
            let (carried, is_kept) = (CarriedItems { lifted, landings }, one.rewrite.keeps(spot, one.length));
            match all.iter_mut().find(|(other, _)| other.lifted == carried.lifted) {
                Some((other, _)) if *other != carried => return Ok(None),
                Some((_, was_kept)) => *was_kept &= is_kept,
                None => all.push((carried, is_kept)),
            }
        }
        for put in &one.rewrite.puts {
            if let PutSource::New(thing) = put.source {
                let (to, value) = self.target(one, put, 0)?;
                let landing = ItemLanding { item: Item { place: one.cell, thing, value, bonds: 0 }, from: None, to };
                all.push((CarriedItems { lifted: Vec::new(), landings: vec![landing] }, false));
            }
        }
        Ok(Some(all.into_iter().filter(|(_, is_kept)| !is_kept).map(|(carried, _)| carried).collect()))
    }

    /// Where a term of the right side lies, and the value that it gives.
    fn target(&self, one: &Match, put: &Put, own_value: i64) -> Result<(RowCol, i64)> {
        let scene = self.scene;
        let place = one.place(scene, put.offset).unwrap_or(one.cell);
        let at = one.at(scene, place)?;
        let value = put.value.as_ref().map_or(Ok(own_value), |value| scene.held_value(value, at, one.rewrite.span))?;
        Ok((scene.problem.topology.position(place), value))
    }

    fn has_room(&self, carried: &[CarriedItems]) -> bool {
        let lifted: FxHashSet<&Item> = carried.iter().flat_map(|one| &one.lifted).collect();
        let is_free = |position| {
            let at = self.scene.at_position(position);
            let has_gone = |item: Item| self.taken.contains(&item) || lifted.contains(&item);
            at.tile == RIM
                || self.before.thing_at(at.place).is_none_or(has_gone) && !self.things_put.contains_key(&at.place)
        };
        let mut filled = FxHashSet::default();
        let can_land = |&ItemLanding { item, to, .. }: &ItemLanding| {
            *self.ground(to) != Behaviour::Block && (self.is_mark(item) || is_free(to) && filled.insert(to))
        };
        !lifted.iter().any(|item| self.taken.contains(item))
            && carried.iter().flat_map(|one| &one.landings).all(can_land)
    }

    /// The registers after a match, and its cost, unless one leaves its range or the cost is infinite.
    fn effect(&self, one: &Match) -> Result<Option<(Registers, i64)>> {
        let (scene, terms) = (self.scene, &one.rewrite.terms);
        let at = one.at(scene, one.cell)?;
        let Some(registers) = scene.updated(&terms.updates, at, self.registers)? else { return Ok(None) };
        let cost = terms.cost.as_ref().map_or(Ok(Some(0)), |cost| scene.cost_at(cost, at, terms.origin.0))?;
        Ok(cost.map(|cost| (registers, cost)))
    }

    /// Each item that was put down, with the cell that it came from unless it is new.
    pub fn arrivals(&self) -> impl Iterator<Item = (Item, Option<Place>)> {
        self.things_put.values().chain(&self.marks_put).copied()
    }

    /// The state after the step.
    pub fn finish(&self) -> Situation {
        let after = |before: &[Item], is_mark: bool| {
            let put = self.arrivals().map(|(item, _)| item).filter(|&item| self.is_mark(item) == is_mark);
            let mut items: Vec<Item> =
                before.iter().copied().filter(|item| !self.taken.contains(item)).chain(put).collect();
            items.sort();
            items.dedup();
            items
        };
        let Situation { things, marks, clock, registers: _ } = self.before;
        Situation { things: after(things, false), marks: after(marks, true), registers: self.registers, clock: *clock }
    }
}
