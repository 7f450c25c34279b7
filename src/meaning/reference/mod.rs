//! The definition of every answer: try each configuration, trace it, and measure it.
//!
//! Everything here is the obvious method. The engines are tested against it, and it replays every
//! solution that they find before that is printed.

mod enumerate;
mod light;
mod traveller;

pub use enumerate::{search, search_among};

use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{Expr, Value};
use crate::meaning::{Instruments, Measure, Reading, Scene};

/// The instruments that follow the definitions to the letter.
pub struct Reference;

impl Instruments for Reference {
    fn measure(&self, scene: &Scene, measure: Measure) -> Result<Reading> {
        match measure {
            Measure::Lit | Measure::Hit => {
                let (lit, hit) = light::trace(scene)?;
                let (wanted, other, spare) =
                    if measure == Measure::Lit { (lit, Measure::Hit, hit) } else { (hit, Measure::Lit, lit) };
                scene.record(other, Reading::Cells(spare));
                Ok(Reading::Cells(wanted))
            }
            Measure::Visited | Measure::Finishes => {
                let (visited, finishes) = traveller::roam(scene)?;
                scene.record(Measure::Visited, Reading::Cells(visited));
                scene.record(Measure::Finishes, Reading::Value(Value::Bool(finishes)));
                scene.read(measure).cloned()
            }
            _ => traveller::measure(scene, measure),
        }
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
