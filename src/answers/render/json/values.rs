//! The values that a solution gives its cells, and where its things end.

use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::{number, value};
use crate::answers::render::story::Story;
use crate::answers::render::wash::Wash;
use crate::answers::render::{optional, subject};
use crate::answers::solve::{drawn_board, drawn_with_things};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::language::rules::Domain;
use crate::meaning::{Scene, linked_headings};

/// An array for each row.
fn rows(shape: Shape, cell: impl Fn(Place) -> Result<Json>) -> Result<Json> {
    (1..=shape.rows).map(|row| shape.row(row).map(Place::from_index).map(&cell).collect::<Result<Json>>()).collect()
}

/// Each chosen field, by name.
pub fn chosen_fields(scene: &Scene) -> Result<Map<String, Json>> {
    let fields = scene.problem.rules.chosen.iter().zip(&*scene.chosen).map(|(field, filled)| {
        let cell = |cell| match (filled.get(cell), &field.domain) {
            (None, _) => Json::Null,
            (Some(_), Domain::Links) => linked_headings(filled, cell).iter().map(Heading::name).collect(),
            (Some(chosen), Domain::Numbers(_) | Domain::Parts) => number(chosen),
        };
        Ok((field.name.clone(), rows(scene.problem.shape, |place| Ok(cell(place)))?))
    });
    fields.collect()
}

#[derive(Default, Serialize)]
pub struct CellValues {
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distances: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<Vec<String>>,
}

impl CellValues {
    pub fn new(scene: &Scene) -> Result<Self> {
        let (problem, mut values) = (scene.problem, Self::default());
        if let Some(printed) = subject::printed_cells(problem.goal) {
            values.cells =
                optional(rows(problem.shape, |cell| Ok(value(problem, &scene.value_at(printed, scene.at(cell))?))))?;
        }
        if let Some(wash) = Wash::of(scene)? {
            let numbers = rows(problem.shape, |cell| Ok(wash.numbers.get(cell).map_or(Json::Null, number)))?;
            match wash.is_distance {
                true => values.distances = Some(numbers),
                false => values.regions = Some(numbers),
            }
        }
        if let Some(Story { last, .. }) = optional(Story::of(scene))?.flatten() {
            let drawn = drawn_board(problem, |cell| drawn_with_things(scene, &last, cell));
            values.last = Some(drawn.split('\n').map(str::to_owned).collect());
        }
        Ok(values)
    }
}
