//! Exact search over Boolean models, on the batsat library. It knows nothing of grids or puzzles.
//!
//! Build a [`Model`], then put a question to it through a [`ModelSearch`].

mod backtrack;
mod count;
mod counter;
mod enumerate;
mod frontier;
mod graph;
mod literal;
mod model;
mod optimise;
mod oracle;
mod parallel;
mod partition;
mod paths;
mod probe;
mod propagate;
mod search;
mod split;
mod strengthen;
mod sums;
#[cfg(test)]
mod tests;
mod theory;
mod totalizer;

pub use backtrack::Backtracker;
pub use frontier::FrontierSweep;
pub use graph::MemberGraph;
pub use literal::{Group, Lit, Solution};
pub use model::{MAX_MODEL_SIZE, MAX_TOTAL_WEIGHT, Model, TooLarge};
pub use optimise::Optimiser;
pub use paths::{PathGraph, PathKind, PathSearch, PathVerdict};
pub use search::{ModelSearch, Unproven};
