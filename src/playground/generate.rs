//! Making a board for the spec of a draft.

use serde::Deserialize;
use serde_json::Value as Json;

use super::Sketch;
use crate::answers::toolkit::{Aim, Generator, Recipe, Toolkit};
use crate::base::error::Result;
use crate::base::geometry::Shape;
use crate::base::watch::{Budget, Watch};

#[derive(Deserialize)]
pub struct Order {
    seed: u64,
    /// The rows and the columns.
    size: Option<[std::num::NonZeroUsize; 2]>,
    #[serde(default)]
    unique: bool,
}

/// Gives the text of an input with one case.
pub fn generate(draft: &Sketch, order: &Order, budget: Budget) -> Result<Json> {
    let (spec, watch) = (draft.spec()?, Watch::new(budget));
    let recipe = Recipe {
        size: order.size.map(|[rows, cols]| Shape { rows: rows.get(), cols: cols.get() }),
        cases: Some(1),
        aim: if order.unique { Aim::Unique } else { Aim::Varied },
        ..Recipe::default()
    };
    let made =
        Generator::new(Toolkit::new(&spec, None, &watch)?, recipe, order.seed).and_then(|mut maker| maker.input());
    Ok(made.map_err(|error| spec.place(error))?.into())
}
