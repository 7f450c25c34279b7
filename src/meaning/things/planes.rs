//! A state of things as a plane for each, which is how the fast methods hold that of a large board.

use std::sync::Arc;

use super::{Item, Situation};
use crate::base::bits::{ByteSet, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Place, Shape};
use crate::language::rules::{Carries, Held, Needs, Rules, ThingId, ThingSet, TileId};
use crate::meaning::{At, Registers, Scene};

/// What a [`Situation`] holds, less the bonds of joined things and all but the least value of a mark on a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThingPlanes {
    /// By thing or mark, where it is.
    pub cells: Vec<Plane>,
    /// By thing and then by place, with 0 where it is not. A list is empty until it needs another number.
    pub values: Vec<Vec<i64>>,
    pub registers: Registers,
    pub clock: u64,
    /// By mark, whether some cell has several of its values.
    pub stacked: ThingSet,
}

impl ThingPlanes {
    fn empty(shape: Shape, things: usize) -> Self {
        let cells = (0..things).map(|_| Plane::empty(shape)).collect();
        Self { cells, values: vec![Vec::new(); things], registers: Registers(0), clock: 0, stacked: ThingSet(0) }
    }

    pub fn of(situation: &Situation, shape: Shape, things: usize) -> Self {
        let mut planes = Self { registers: situation.registers, clock: situation.clock, ..Self::empty(shape, things) };
        for item in situation.things.iter().chain(&situation.marks) {
            match planes.cells[item.thing.index()].contains(item.place) {
                true => planes.stacked.0 |= ThingSet::only(item.thing).0,
                false => planes.set(item.thing, item.place, Some(item.value)),
            }
        }
        planes
    }

    /// What the pieces of a scene hold, straight from its tiles.
    pub(super) fn first(scene: &Scene) -> Result<Self> {
        let (rules, shape) = (scene.problem.rules, scene.problem.shape);
        let holds = |tile: TileId| &rules.piece(tile).holds[..];
        let is_plain = |all: &[Held], held: &Held| {
            !(held.is_joined && held.value.is_some())
                && all.iter().filter(|other| other.thing == held.thing).count() == 1
        };
        if !scene.present_tiles().map(holds).all(|all| all.iter().all(|held| is_plain(all, held))) {
            return Ok(Self::of(scene.situation()?, shape, rules.things.len()));
        }
        let mut first = Self::empty(shape, 0);
        for thing in (0..rules.things.len()).map(|index| ThingId(index as u8)) {
            let held = |tile| holds(tile).iter().find(|held| held.thing == thing);
            let holding: ByteSet = scene.present_tiles().filter(|&tile| held(tile).is_some()).collect();
            let is_absent = holding == ByteSet::default();
            let cells = if is_absent { Plane::empty(shape) } else { Plane::matching(&scene.tiles, &holding) };
            let has_values = scene.present_tiles().filter_map(held).any(|held| held.value.is_some());
            first.values.push(if has_values { first_values(scene, &cells, held)? } else { Vec::new() });
            first.cells.push(cells);
        }
        if rules.actions.is_none() || rules.registers.iter().all(|register| register.first.is_none()) {
            return Ok(first);
        }
        let first = Arc::new(first);
        let registers = scene.in_planes(Arc::clone(&first)).first_registers()?;
        Ok(Self { registers, ..Arc::unwrap_or_clone(first) })
    }

    /// The value of a thing on a cell, if it is there.
    #[inline]
    pub fn get(&self, thing: ThingId, cell: Place) -> Option<i64> {
        let value = || self.values[thing.index()].get(cell.index()).copied().unwrap_or(0);
        self.cells[thing.index()].contains(cell).then(value)
    }

    /// Which of some things is on a cell, and its value.
    #[inline]
    pub fn find(&self, things: ThingSet, cell: Place) -> Option<(ThingId, i64)> {
        things.iter().find_map(|thing| Some((thing, self.get(thing, cell)?)))
    }

    #[inline]
    pub fn set(&mut self, thing: ThingId, cell: Place, value: Option<i64>) {
        let (cells, values) = (&mut self.cells[thing.index()], &mut self.values[thing.index()]);
        match value {
            Some(_) => cells.insert(cell),
            None => cells.remove(cell),
        }
        if values.is_empty() && value.is_some_and(|value| value != 0) {
            *values = vec![0; 64 * cells.words().len()];
        }
        if let Some(stored) = values.get_mut(cell.index()) {
            *stored = value.unwrap_or(0);
        }
    }

    /// The cells that hold any of some things.
    pub fn holding(&self, things: ThingSet, shape: Shape) -> Plane {
        let mut planes = things.iter().map(|thing| &self.cells[thing.index()]);
        let first = planes.next().map_or_else(|| Plane::empty(shape), Plane::clone);
        planes.fold(first, Plane::union)
    }

    /// The same state as a list, given that it has no joined thing and no stacked mark.
    pub fn listed(&self, rules: &Rules) -> Situation {
        let mut situation = Situation { registers: self.registers, clock: self.clock, ..Situation::default() };
        for (index, cells) in self.cells.iter().enumerate() {
            let thing = ThingId(index as u8);
            let item = |place| Item { place, thing, value: self.get(thing, place).unwrap_or(0), bonds: 0 };
            let list = if rules.things[index].is_mark { &mut situation.marks } else { &mut situation.things };
            list.extend(cells.iter().map(item));
        }
        situation.things.sort();
        situation.marks.sort();
        situation
    }
}

/// By place, the value that one thing starts with.
fn first_values<'a>(scene: &Scene, cells: &Plane, held: impl Fn(TileId) -> Option<&'a Held>) -> Result<Vec<i64>> {
    let (mut values, mut by_tile) = (vec![0; 64 * cells.words().len()], [None; 256]);
    for tile in scene.present_tiles() {
        let value =
            held(tile).and_then(|held| held.value.as_ref()).filter(|value| value.needs().within(Needs::TABULATED));
        by_tile[usize::from(tile)] =
            value.and_then(|value| Carries::held(&scene.value_at(value, At::tile(tile)).ok()?));
    }
    for cell in cells.iter() {
        let tile = scene.tiles[cell.index()];
        values[cell.index()] = match by_tile[usize::from(tile)] {
            Some(known) => known,
            None => match held(tile).and_then(|held| held.value.as_ref()) {
                Some(value) => scene.held_value(value, scene.at(cell), scene.problem.rules.piece(tile).origin.0)?,
                None => 0,
            },
        };
    }
    Ok(values)
}
