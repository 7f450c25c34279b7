//! Painting one cell of the grid.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::problems::utf16_length;
use super::{GRID, Sketch};
use crate::answers::toolkit::Painting;
use crate::base::error::Result;
use crate::base::watch::Watch;

#[derive(Deserialize)]
pub struct BrushStroke {
    case: usize,
    row: usize,
    col: usize,
    symbol: String,
}

/// Gives the edit, or null if the cell holds that symbol already.
pub fn paint(draft: &Sketch, stroke: &BrushStroke, watch: &Watch) -> Result<Json> {
    let spec = &draft.spec()?;
    let painting = Painting { spec, name: GRID, text: &draft.grid, bare: draft.bare, case: stroke.case, watch };
    let Some(edit) = painting.edit((stroke.row, stroke.col), &stroke.symbol)? else { return Ok(Json::Null) };
    let [from, to] = [edit.range.start, edit.range.end].map(|at| utf16_length(&draft.grid[..at]));
    Ok(json!({ "from": from, "to": to, "insert": edit.text }))
}
