//! Where the traveller starts and finishes.

use std::sync::OnceLock;

use super::landings::picked;
use super::{At, Scene};
use crate::base::bits::Plane;
use crate::base::error::{Diagnostic, Result, Span};
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::language::rules::{Atom, Expr, Facing, Pick, Places, Value};

/// The places and headings of a `start` or a `finish`.
#[derive(Debug, Default)]
pub struct Ends {
    /// In the order that breaks ties: cells as read, then the rim anticlockwise.
    pub places: Vec<Place>,
    /// As written; `None` stands for `inward`.
    facings: Vec<Option<Heading>>,
    /// The places again, once there are too many to scan.
    index: OnceLock<Plane>,
}

impl Ends {
    pub(super) fn starts(scene: &Scene) -> Result<Self> {
        let Some(start) = &scene.problem.rules.start else {
            return Ok(Self::default());
        };
        let ends = Self::new(scene, &start.places, &start.headings, start.span)?;
        if ends.places.is_empty() {
            let (puzzle, board) = (scene.problem.puzzle, scene.problem.board);
            let error = Diagnostic::error("the traveller has nowhere to start")
                .hint(format!("the spec says `{}`", puzzle.quote(start.span)));
            let corner = board.shape.place(1, 1);
            return Err(board.point_at(puzzle, corner, error, "no place of this board matches").into());
        }
        Ok(ends)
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
            places.sort_by_key(|&place| scene.problem.place_order(place));
            places.dedup();
        }
        let facings = facings.iter().map(|facing| match facing {
            Facing::Inward => Ok(None),
            Facing::Along(expr) => match scene.value(expr)? {
                Value::Heading(heading) => Ok(Some(heading)),
                _ => unreachable!("the checker made sure that this is a heading"),
            },
        });
        Ok(Self { places, facings: facings.collect::<Result<_>>()?, index: OnceLock::new() })
    }

    /// The headings at a place, as written and each once.
    pub fn headings(&self, shape: Shape, place: Place) -> impl Iterator<Item = Heading> {
        let mut seen = Headings::NONE;
        let sets = self.facings.iter().map(move |facing| facing.map_or_else(|| shape.inward(place), Headings::only));
        sets.flat_map(Headings::iter).filter(move |&heading| seen.insert(heading))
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
        let index = || {
            let mut plane = Plane::empty(shape);
            self.places.iter().for_each(|&place| plane.insert(place));
            plane
        };
        let has_place = match self.places.len() <= FEW {
            true => self.places.contains(&place),
            false => self.index.get_or_init(index).contains(place),
        };
        has_place && self.headings(shape, place).any(|own| own == heading)
    }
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
                _ => scene.instruments.list(scene, condition)?,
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
