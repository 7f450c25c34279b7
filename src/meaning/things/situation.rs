//! A state of things, and the first one of a scene.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::bits::{ByteSet, Plane};
use crate::base::error::{Diagnostic, Result, Span};
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::topology::Topology;
use crate::language::rules::{Carries, Change, Expr, Held, ThingId, ThingSet};
use crate::meaning::{At, Registers, Scene};

/// A mark, or one cell of a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    pub place: Place,
    pub thing: ThingId,
    /// As [`Carries`] has it. All the cells of a joined thing have the same.
    pub value: i64,
    /// The sides that it shares with other cells of its thing, as the bits of [`Headings`].
    pub bonds: u8,
}

/// The things, the marks, the registers and the clock. Equal states are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    /// Sorted, with at most one on a cell.
    pub things: Vec<Item>,
    /// Sorted, with none twice.
    pub marks: Vec<Item>,
    pub registers: Registers,
    /// See [`super::Schedule`].
    pub clock: u64,
}

impl Situation {
    pub fn thing_at(&self, place: Place) -> Option<Item> {
        self.things.binary_search_by_key(&place, |item| item.place).ok().map(|index| self.things[index])
    }

    /// By mark, and then by value.
    pub fn marks_at(&self, place: Place) -> &[Item] {
        let rest = &self.marks[self.marks.partition_point(|item| item.place < place)..];
        &rest[..rest.partition_point(|item| item.place == place)]
    }

    /// The thing on a cell, and then its marks.
    pub fn items_at(&self, place: Place) -> impl Iterator<Item = Item> {
        self.thing_at(place).into_iter().chain(self.marks_at(place).iter().copied())
    }

    /// The cells that hold any of some things, in reading order.
    pub fn cells_of(&self, things: ThingSet) -> Vec<Place> {
        let items = self.things.iter().chain(&self.marks).filter(|item| things.contains(item.thing));
        let mut cells: Vec<Place> = items.map(|item| item.place).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Every cell of the thing that has this one, in reading order.
    pub fn body(&self, topology: Topology, item: Item) -> Vec<Item> {
        if item.bonds == 0 {
            return vec![item];
        }
        let (mut body, mut seen, mut done) = (vec![item], FxHashSet::from_iter([item.place]), 0);
        while let Some(&Item { place, bonds, .. }) = body.get(done) {
            let bonded = Headings(bonds).iter().map(|heading| topology.step(place, heading));
            body.extend(bonded.filter(|&next| seen.insert(next)).filter_map(|next| self.thing_at(next)));
            done += 1;
        }
        body.sort_unstable();
        body
    }

    /// What the pieces of a scene hold.
    pub(super) fn first(scene: &Scene) -> Result<Self> {
        let (rules, mut first) = (scene.problem.rules, Self::default());
        let holding: ByteSet = scene.present_tiles().filter(|&tile| !rules.piece(tile).holds.is_empty()).collect();
        for place in Plane::matching(&scene.tiles, &holding).iter() {
            scene.problem.watch.tick()?;
            let piece = rules.piece(scene.tiles[place.index()]);
            for held in &piece.holds {
                let value = held.value.as_ref().map(|value| scene.held_value(value, scene.at(place), piece.origin.0));
                let bonds = if held.is_joined { bonds(scene, place, held) } else { Headings::NONE };
                let item = Item { place, thing: held.thing, value: value.transpose()?.unwrap_or(0), bonds: bonds.0 };
                match rules.things[held.thing.index()].is_mark {
                    true => first.marks.push(item),
                    false => first.things.push(item),
                }
            }
        }
        first.marks.sort_unstable();
        first.marks.dedup();
        first.share_values(scene.problem.topology);
        first.with_first_registers(scene)
    }

    fn with_first_registers(self, scene: &Scene) -> Result<Self> {
        let rules = scene.problem.rules;
        if rules.actions.is_none() || rules.registers.iter().all(|register| register.first.is_none()) {
            return Ok(self);
        }
        let registers = scene.in_situation(Arc::new(self.clone()), scene.instruments).first_registers()?;
        Ok(Self { registers, ..self })
    }

    /// Gives each joined thing the value of its first cell.
    fn share_values(&mut self, topology: Topology) {
        let mut done = FxHashSet::default();
        for index in 0..self.things.len() {
            let head = self.things[index];
            if head.bonds != 0 && !done.contains(&head.place) {
                for Item { place, .. } in self.body(topology, head) {
                    let index = self.things.partition_point(|item| item.place < place);
                    self.things[index].value = head.value;
                    done.insert(place);
                }
            }
        }
    }
}

/// The sides of a cell beyond which the same symbol holds the same joined thing.
fn bonds(scene: &Scene, cell: Place, held: &Held) -> Headings {
    let (board, rules) = (scene.problem.board, scene.problem.rules);
    let symbol = |place: Place| (board.symbols()[place.index()], board.offset(place));
    let is_bonded = |&heading: &Heading| {
        let next = scene.problem.topology.step(cell, heading);
        let holds = &rules.piece(scene.tiles[next.index()]).holds;
        next != cell && symbol(next) == symbol(cell) && holds.iter().any(|its| its.is_joined && its.thing == held.thing)
    };
    Headings::FOUR.iter().filter(is_bonded).collect()
}

impl Scene<'_> {
    /// The registers of the first state, which is this scene's.
    pub fn first_registers(&self) -> Result<Registers> {
        let mut registers = Registers(0);
        for (register, slot) in self.problem.rules.registers.iter().zip(&self.problem.registers) {
            let Some(first) = &register.first else { continue };
            let value = self.value(first)?;
            registers = slot.changed(registers, Change::Assign, &value).ok_or_else(|| {
                let label = format!("it would start at {}", self.problem.puzzle.spell(&value));
                let error = Diagnostic::error(format!("the register `{}` starts out of its range", register.name));
                error.label(register.span, label).hint("widen the range, or refuse such boards with `expect`")
            })?;
        }
        Ok(registers)
    }

    /// The integer that a state holds for the value of a thing.
    pub fn held_value(&self, value: &Expr, at: At, span: Span) -> Result<i64> {
        Carries::held(&self.value_at(value, at)?).ok_or_else(|| {
            let error = Diagnostic::error("a thing's value has to be finite").label(span, "this gives it `infinite`");
            error.hint("guard the rule with `if`, or cap the value with `min`").into()
        })
    }
}
