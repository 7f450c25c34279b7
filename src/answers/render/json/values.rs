//! The values that a solution gives its cells, and where its things end.

use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json};

use super::{number, value};
use crate::answers::render::story::Story;
use crate::answers::render::wash::Survey;
use crate::answers::render::{optional, subject};
use crate::answers::solve::drawn_situation;
use crate::base::bits::Numbers;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::language::rules::Domain;
use crate::meaning::{Scene, linked_headings};

/// An array for each row.
fn rows(shape: Shape, cell: impl Fn(Place) -> Result<Json>) -> Result<Json> {
    let row = |row| {
        let mut cells = Vec::with_capacity(shape.cols);
        for index in shape.row(row) {
            cells.push(cell(Place::from_index(index))?);
        }
        Ok(Json::Array(cells))
    };
    (1..=shape.rows).map(row).collect()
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

/// An array for each row, written out a number at a time.
struct NumberRows(Shape, Numbers);

impl Serialize for NumberRows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct NumberRow<'a>(Range<usize>, &'a Numbers);
        impl Serialize for NumberRow<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.clone().map(|index| self.1.get(Place::from_index(index)).map(number)))
            }
        }
        serializer.collect_seq((1..=self.0.rows).map(|row| NumberRow(self.0.row(row), &self.1)))
    }
}

#[derive(Default, Serialize)]
pub struct CellValues {
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<NumberRows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distances: Option<NumberRows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<Vec<String>>,
}

impl CellValues {
    pub fn new(scene: &Scene) -> Result<Self> {
        let (problem, mut values) = (scene.problem, Self::default());
        if let Some(printed) = subject::printed_cells(problem.goal) {
            let cells = scene.cell_values(printed);
            let cells = cells.and_then(|value_at| rows(problem.shape, |cell| Ok(value(problem, &value_at(cell)?))));
            values.cells = optional(cells)?;
        }
        if let Some(Survey { numbers, is_distance, .. }) = Survey::of(scene)? {
            let field = if is_distance { &mut values.distances } else { &mut values.regions };
            *field = Some(NumberRows(problem.shape, numbers));
        }
        if let Some(Story { last, .. }) = optional(Story::of(scene))?.flatten() {
            values.last = Some(drawn_situation(scene, &last).split('\n').map(str::to_owned).collect());
        }
        Ok(values)
    }
}
