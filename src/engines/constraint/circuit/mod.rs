//! Values that depend on the choices, and the gates and clauses that compute with them.
//!
//! Nothing here knows a board or an expression.

mod arithmetic;
mod cases;
mod compare;
mod distance;
mod draft;
mod edges;
mod elimination;
mod folds;
mod limits;
mod lists;
mod network;
mod parity;
mod regions;
mod runs;
mod steps;
mod sums;
mod term;
mod total;

pub use distance::Distance;
pub use draft::Draft;
#[cfg(test)]
pub use edges::flood;
pub use edges::{Edge, ROOT};
pub use limits::{NEEDS_WHOLE_RANGE, NO_CIRCUIT, TOO_HEAVY, TOO_LARGE, product};
pub use network::{Network, Reach, apply, guard};
pub use regions::{RegionLayout, Routing};
pub use steps::StepGraph;
pub use term::{GuardedValue, Term};
pub use total::Total;
