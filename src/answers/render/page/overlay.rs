//! What the viewer draws over the pieces, and the fields that it lists for a place.

use std::collections::BTreeMap;

use serde::Serialize;

use super::shown;
use crate::answers::render::decal::Decal;
use crate::answers::render::figure::Figure;
use crate::base::geometry::Place;
use crate::language::rules::Domain;
use crate::meaning::Problem;

/// A larger board is seen from too far away to read any of this.
const MOST_CELLS: usize = 40_000;

/// By place.
#[derive(Default, Serialize)]
pub struct Overlay(BTreeMap<u32, OverlayEntry>);

#[derive(Serialize)]
struct OverlayEntry {
    #[serde(flatten)]
    decal: Decal,
    /// The fields that it has, in words.
    facts: Vec<String>,
}

impl Overlay {
    pub fn of(figure: &Figure) -> Self {
        let shape = figure.shape();
        let places = (0..shape.place_count()).map(Place::from_index).take_while(|_| shape.cell_count() <= MOST_CELLS);
        let entries = places
            .map(|place| (place.0, OverlayEntry { decal: Decal::at(figure, place), facts: facts(figure, place) }));
        Self(entries.filter(|(_, entry)| !entry.decal.is_empty() || !entry.facts.is_empty()).collect())
    }
}

fn facts(figure: &Figure, place: Place) -> Vec<String> {
    let Problem { puzzle, board, rules, .. } = figure.scene.problem;
    let read = puzzle.format.place_fields.iter();
    let read = read.filter_map(|(name, field)| Some((name, puzzle.spell(&board.fields.value(*field, place)?))));
    let chosen =
        rules.chosen.iter().zip(&*figure.scene.chosen).filter(|(field, _)| !matches!(field.domain, Domain::Links));
    let chosen = chosen.filter_map(|(field, numbers)| Some((&field.name, numbers.get(place)?.to_string())));
    read.chain(chosen).map(|(name, value)| shown(&format!("{name} = {value}"))).collect()
}
