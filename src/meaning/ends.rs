//! Where the traveller starts and finishes.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::landings::picked;
use super::{At, RegisterSlot, Registers, Scene};
use crate::base::bits::Plane;
use crate::base::error::{Diagnostic, Result, Span};
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::language::rules::{Atom, Change, Expr, Facing, Pick, Places, RIM};

/// The places and headings of a `start` or a `finish`.
#[derive(Debug, Default)]
pub struct Ends {
    /// In the order that breaks ties: cells as read, then the rim anticlockwise.
    pub places: Vec<Place>,
    /// As written; `None` stands for `inward`.
    facings: Vec<Option<Heading>>,
    /// The places again, once there are too many to scan.
    index: OnceLock<Plane>,
    /// By place of a start, its registers, unless one is out of range. `None` if all start at their low ends.
    registers: Option<FxHashMap<Place, Registers>>,
}

impl Ends {
    pub(super) fn starts(scene: &Scene, slots: &[RegisterSlot]) -> Result<Self> {
        let Some(start) = &scene.problem.rules.start else {
            return Ok(Self::default());
        };
        let mut ends = Self::new(scene, &start.places, &start.headings, start.span)?;
        if ends.places.is_empty() {
            let (puzzle, board) = (scene.problem.puzzle, scene.problem.board);
            let error = Diagnostic::error("the traveller has nowhere to start")
                .hint(format!("the spec says `{}`", puzzle.quote(start.span)));
            let corner = board.shape.place(1, 1);
            return Err(board.point_at(puzzle, corner, error, "no place of this board matches").into());
        }
        if scene.problem.rules.registers.iter().any(|register| register.first.is_some()) {
            let may_start = |&&place: &&Place| {
                scene.tiles[place.index()] == RIM || !scene.blocks(place) || scene.problem.rules.chooses_pieces()
            };
            let mut by_place = FxHashMap::default();
            for &place in ends.places.iter().filter(may_start) {
                by_place.extend(first_registers(scene, slots, place)?.map(|registers| (place, registers)));
            }
            ends.registers = Some(by_place);
        }
        Ok(ends)
    }

    /// What the registers hold at a start, unless one of them is out of range.
    #[inline]
    pub fn registers_at(&self, place: Place) -> Option<Registers> {
        self.registers.as_ref().map_or(Some(Registers(0)), |by_place| by_place.get(&place).copied())
    }

    pub(super) fn finishes(scene: &Scene) -> Result<Option<Self>> {
        let finish = scene.problem.rules.finish.as_ref();
        finish.map(|finish| Self::new(scene, &finish.places, &finish.headings, finish.span)).transpose()
    }

    fn new(scene: &Scene, items: &[Places], facings: &[Facing], span: Span) -> Result<Self> {
        let mut places = Vec::new();
        for item in items {
            places.append(&mut resolve(scene, item, span)?);
        }
        if items.len() > 1 {
            places.sort_by_cached_key(|&place| scene.problem.place_order(place));
            places.dedup();
        }
        let mut ends = Self { places, ..Self::default() };
        for facing in facings {
            match facing {
                Facing::Inward => ends.facings.push(None),
                // A heading that is missing adds none.
                Facing::Along(expr) => ends.facings.extend(scene.value(expr)?.to_heading().map(Some)),
            }
        }
        Ok(ends)
    }

    /// The headings at a place, as written and each once.
    pub fn headings(&self, shape: Shape, place: Place) -> impl Iterator<Item = Heading> {
        let mut seen = Headings::NONE;
        let sets = self.facings.iter().map(move |facing| facing.map_or_else(|| shape.inward(place), Headings::only));
        sets.flat_map(Headings::iter).filter(move |&heading| seen.insert(heading))
    }

    /// Whether [`Ends::headings`] has any for a place.
    #[inline]
    pub fn has_heading(&self, shape: Shape, place: Place) -> bool {
        self.facings.iter().any(|facing| facing.is_some() || !shape.inward(place).is_empty())
    }

    /// The headings at any of the places, as written and each once.
    pub fn all_headings(&self, shape: Shape) -> impl Iterator<Item = Heading> {
        let mut seen = Headings::NONE;
        let inward = move || self.places.iter().fold(Headings::NONE, |all, &place| all | shape.inward(place));
        let sets = self.facings.iter().map(move |facing| facing.map_or_else(inward, Headings::only));
        sets.flat_map(Headings::iter).filter(move |&heading| seen.insert(heading))
    }

    pub fn contains(&self, shape: Shape, place: Place, heading: Heading) -> bool {
        const FEW: usize = 8;
        let has_place = match self.places.len() <= FEW {
            true => self.places.contains(&place),
            false => self.index.get_or_init(|| Plane::of(shape, &self.places)).contains(place),
        };
        has_place && self.headings(shape, place).any(|own| own == heading)
    }
}

fn first_registers(scene: &Scene, slots: &[RegisterSlot], start: Place) -> Result<Option<Registers>> {
    let mut registers = Some(Registers(0));
    for (register, slot) in scene.problem.rules.registers.iter().zip(slots) {
        if let Some(first) = &register.first {
            let value = scene.value_at(first, scene.at(start))?;
            registers = registers.and_then(|registers| slot.changed(registers, Change::Assign, &value));
        }
    }
    Ok(registers)
}

fn resolve(scene: &Scene, item: &Places, span: Span) -> Result<Vec<Place>> {
    let topology = scene.problem.topology;
    match item {
        Places::At([row, col]) => {
            let (row, col) = (scene.finite(row, At::NOWHERE, span)?, scene.finite(col, At::NOWHERE, span)?);
            Ok(topology.place_at((row, col)).into_iter().collect())
        }
        Places::Matching(pick, condition) => {
            let mut places = match condition {
                Expr::Atom(Atom::Rim) => Vec::new(),
                _ if *pick == Pick::Every => scene.instruments.list(scene, condition)?,
                _ => scene.instruments.select(scene, condition)?.first_and_last().collect(),
            };
            if condition.mentions_rim() {
                for place in topology.rim() {
                    if scene.holds_at(condition, scene.at(place))? {
                        places.push(place);
                    }
                }
            }
            Ok(if *pick == Pick::Every { places } else { picked(*pick, &places).to_vec() })
        }
    }
}

impl super::Problem<'_> {
    /// A key that sorts cells as read, then the rim anticlockwise.
    pub fn place_order(&self, place: Place) -> usize {
        match self.shape.is_cell(place) {
            true => place.index(),
            false => self.shape.place_count() + self.shape.rim_number(place, self.puzzle.compass),
        }
    }
}
