//! The definition of every answer: try each configuration, trace it, and measure it.
//!
//! Everything here is the obvious method. The engines are tested against it, and it replays every
//! solution that they find before that is printed.

mod connect;
pub(super) mod edges;
mod enumerate;
mod explore;
mod fold;
mod light;
mod traveller;

pub use connect::connect;
pub use enumerate::{search, search_among};
pub use fold::{each_member, fold, fold_among};
pub use traveller::each_best_move;

use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{Expr, Measure, Needs};
use crate::meaning::{Instruments, Reading, Scene, things};

/// The instruments that follow the definitions to the letter.
pub struct Reference;

impl Instruments for Reference {
    fn measure(&self, scene: &Scene, measure: Measure) -> Result<Reading> {
        if !measure.row().traces.any(Needs::LIGHT) {
            let of_mover = if scene.problem.rules.actions.is_some() { things::measure } else { traveller::measure };
            return of_mover(scene, measure);
        }
        let (lit, hit) = light::trace(scene)?;
        // One trace gives both, so the scene keeps the one that was not asked for too.
        let (wanted, other, spare) =
            if measure == Measure::Lit { (lit, Measure::Hit, hit) } else { (hit, Measure::Lit, lit) };
        scene.record(other, Reading::Cells(spare));
        Ok(Reading::Cells(wanted))
    }

    fn select(&self, scene: &Scene, condition: &Expr) -> Result<Plane> {
        select(scene, condition, scene.problem.shape.cells())
    }
}

/// Those of some cells that meet a condition.
pub fn select(scene: &Scene, condition: &Expr, cells: impl Iterator<Item = Place>) -> Result<Plane> {
    let mut meeting = Plane::empty(scene.problem.shape);
    for cell in cells {
        if scene.holds_at(condition, scene.at(cell))? {
            meeting.insert(cell);
        }
    }
    Ok(meeting)
}
