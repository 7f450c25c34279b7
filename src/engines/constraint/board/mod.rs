//! What a board and its choices come to, before any expression is lowered.

mod choices;
mod fields;
mod light;
mod optics;
mod travels;
mod visits;

pub use choices::Choices;
pub use fields::NumberVariables;
pub use light::Light;
pub use travels::Travels;
pub use visits::{Narrowing, PlacesByValue, Planner, Residual, VisitPlan};
