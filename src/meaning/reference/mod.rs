//! The definition of every answer: try each configuration, trace it, and measure it.
//!
//! Everything here is the obvious method. The engines are tested against it, and it replays every
//! solution that they find before that is printed.

mod connect;
mod enumerate;
mod fold;
mod light;
mod traveller;

pub use connect::connect;
pub use enumerate::{search, search_among};
pub use fold::{each_member, fold};

use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{Expr, Measure, Value};
use crate::meaning::{Instruments, Reading, Scene};

use traveller::Graph;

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
            Measure::Route => {
                let headings = scene.best_route()?.iter().skip(1).map(|state| Value::Heading(state.heading));
                Ok(Reading::Value(Value::list(headings.collect())))
            }
            Measure::Loops => Ok(Reading::Value(Value::Bool(Graph::of(scene)?.loops()))),
            Measure::Distance => Graph::of(scene)?.distance(scene).map(Reading::Value),
            Measure::Routes => Graph::of(scene)?.routes(scene).map(Reading::Value),
            Measure::BestRoute => Graph::of(scene)?.best_route(scene).map(Reading::Route),
            Measure::OnBestRoute => Graph::of(scene)?.on_best_routes(scene).map(Reading::Cells),
            Measure::FinishingStates => Ok(Reading::States(Graph::of(scene)?.finishing_states())),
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
