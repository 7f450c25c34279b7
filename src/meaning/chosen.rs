//! Chosen numbers, links and parts, on one board.
//!
//! A configuration holds each chosen field as [`Numbers`]. A cell outside the field has none. For
//! links, the number is the set of headings in which the cell is linked, as the bits of [`Headings`].
//!
//! Links and parts are both settled by a yes or no for each [`SharedSide`]. For parts, yes means that the
//! two cells are in one part, so a side between two cells that are joined another way must be a yes.

use super::{At, Choice, Problem, Scene};
use crate::base::bits::{Numbers, Plane};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::topology::Topology;
use crate::language::rules::{ChosenField, Domain};

/// What one `choose` statement leaves open on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenField {
    /// The cells that have the field.
    pub cells: Plane,
    /// For numbers: each of those cells, in reading order, with its lowest and its highest.
    pub ranges: Vec<(Place, [i64; 2])>,
    /// For links and parts: in reading order, each cell's right side and then its lower one.
    pub sides: Vec<SharedSide>,
}

/// Two cells that share a side. The heading leads from the first to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SharedSide {
    pub cells: [Place; 2],
    pub heading: Heading,
}

impl OpenField {
    pub(super) fn bind(scene: &Scene, field: &ChosenField) -> Result<Self> {
        let cells = scene.instruments.select(scene, &field.on)?;
        let (mut ranges, mut sides) = (Vec::new(), Vec::new());
        for cell in cells.iter() {
            scene.problem.watch.tick()?;
            match &field.domain {
                Domain::Numbers(ends) => {
                    let [low, high] = ends.each_ref().map(|end| scene.finite(end, scene.at(cell), field.span));
                    let range = [low?, high?];
                    if range[0] == i64::MIN {
                        let error = Diagnostic::error("a number is too large");
                        return Err(error.label(field.span, "this range starts too far below zero").into());
                    }
                    ranges.push((cell, range));
                }
                Domain::Links | Domain::Parts => {
                    sides.extend(sides_of(scene.problem.topology, cell).filter(|side| cells.contains(side.cells[1])));
                }
            }
        }
        Ok(Self { cells, ranges, sides })
    }
}

/// A cell's right side and its lower one. Two cells have only one side, however the board wraps.
fn sides_of(topology: Topology, cell: Place) -> impl Iterator<Item = SharedSide> {
    let sides = [Heading::RIGHT, Heading::DOWN]
        .map(|heading| SharedSide { cells: [cell, topology.step(cell, heading)], heading });
    sides.into_iter().filter(move |&SharedSide { cells: [_, next], heading }| {
        next > cell || next < cell && topology.step(next, heading) != cell
    })
}

impl Problem<'_> {
    /// Whether the restriction lets a side of a field be a yes, or a no.
    pub fn allows_join(&self, field: usize, SharedSide { cells, heading }: SharedSide, is_joined: bool) -> bool {
        self.allows(cells[0], Choice::Join { field, heading, is_joined })
            && self.allows(cells[1], Choice::Join { field, heading: heading.opposite(), is_joined })
    }

    /// A field of numbers, from one for each of its [`OpenField::ranges`].
    pub fn field_of_numbers(&self, field: usize, numbers: impl IntoIterator<Item = i64>) -> Numbers {
        let mut filled = Numbers::empty(self.shape);
        self.open_fields[field].ranges.iter().zip(numbers).for_each(|(&(cell, _), number)| filled.set(cell, number));
        filled
    }

    /// A field of links or parts, from a yes or no for each of its [`OpenField::sides`].
    pub fn field_of_joins(&self, field: usize, joins: impl IntoIterator<Item = bool>) -> Numbers {
        let OpenField { cells, sides, .. } = &self.open_fields[field];
        let mut links = Numbers::empty(self.shape);
        cells.iter().for_each(|cell| links.set(cell, 0));
        for (side, _) in sides.iter().zip(joins).filter(|(_, is_joined)| *is_joined) {
            for [from, to] in [side.cells, [side.cells[1], side.cells[0]]] {
                let towards = Headings::FOUR.iter().filter(|&heading| self.topology.step(from, heading) == to);
                links.set(from, (linked_headings(&links, from) | towards.collect()).0.into());
            }
        }
        match self.rules.chosen[field].domain {
            Domain::Parts => self.numbered_parts(cells, &links),
            Domain::Links | Domain::Numbers(_) => links,
        }
    }

    fn numbered_parts(&self, cells: &Plane, links: &Numbers) -> Numbers {
        let (mut parts, mut count) = (Numbers::empty(self.shape), 0);
        for first in cells.iter() {
            count += i64::from(parts.get(first).is_none());
            let mut pending = vec![first];
            while let Some(cell) = pending.pop() {
                if parts.get(cell).is_none() {
                    parts.set(cell, count);
                    pending
                        .extend(linked_headings(links, cell).iter().map(|heading| self.topology.step(cell, heading)));
                }
            }
        }
        parts
    }

    /// Whether a cell is linked to its neighbour, or in one part with it.
    pub fn is_joined(&self, field: usize, filled: &Numbers, cell: Place, heading: Heading) -> bool {
        match self.rules.chosen[field].domain {
            Domain::Links => linked_headings(filled, cell).contains(heading),
            Domain::Parts | Domain::Numbers(_) => {
                filled.get(cell).is_some() && filled.get(cell) == filled.get(self.topology.step(cell, heading))
            }
        }
    }

    /// The yes or no of each of a field's [`OpenField::sides`].
    pub fn joins(&self, field: usize, filled: &Numbers) -> impl Iterator<Item = bool> + Clone {
        self.open_fields[field].sides.iter().map(move |side| self.is_joined(field, filled, side.cells[0], side.heading))
    }

    /// Whether a field is filled in a way that is on offer.
    pub(super) fn offers_field(&self, field: usize, filled: &Numbers) -> bool {
        let OpenField { ranges, sides, .. } = &self.open_fields[field];
        match self.rules.chosen[field].domain {
            Domain::Numbers(_) => {
                let is_offered = |&(cell, [low, high]): &(Place, [i64; 2])| {
                    let fits =
                        |number| (low..=high).contains(&number) && self.allows(cell, Choice::Number { field, number });
                    filled.get(cell).is_some_and(fits)
                };
                ranges.iter().all(is_offered) && filled.iter().flatten().count() == ranges.len()
            }
            Domain::Links | Domain::Parts => {
                let joins = self.joins(field, filled);
                sides.iter().zip(joins.clone()).all(|(&side, is_joined)| self.allows_join(field, side, is_joined))
                    && self.field_of_joins(field, joins) == *filled
            }
        }
    }
}

/// The headings in which a cell is linked, in a field of links.
pub fn linked_headings(links: &Numbers, cell: Place) -> Headings {
    Headings(links.get(cell).unwrap_or(0) as u8)
}

impl Scene<'_> {
    /// A place's number or part. The board as read has none.
    pub fn chosen_number(&self, field: usize, at: At) -> Option<i64> {
        self.chosen.get(field)?.get(self.place_of(at)?)
    }

    /// Whether a place is linked to the one that encloses it.
    pub fn is_linked(&self, field: usize, at: At) -> bool {
        let (Some(links), Some(centre)) = (self.chosen.get(field), at.enclosing) else { return false };
        self.place_of(at).zip(self.place_of(*centre)).is_some_and(|(here, centre)| {
            linked_headings(links, centre).iter().any(|heading| self.problem.topology.step(centre, heading) == here)
        })
    }

    /// The headings in which a cell has a link of any field.
    pub fn links_at(&self, cell: Place) -> Headings {
        let fields = self.problem.rules.chosen.iter().zip(self.chosen.iter());
        let links = fields.filter(|(field, _)| matches!(field.domain, Domain::Links));
        links.fold(Headings::NONE, |all, (_, links)| all | linked_headings(links, cell))
    }
}
