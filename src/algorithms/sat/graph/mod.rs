//! Constraints on the components of a graph whose nodes and edges are literals.
//!
//! Written as clauses these would be exponentially many. So `local` looks at the neighbourhood of
//! each literal as the solver assigns it, `range` rules out the nodes that are too far to join, and
//! `cuts` checks each complete assignment for what only a look at the whole graph can show.

mod cuts;
mod local;
mod range;
mod rule;
mod view;
mod watcher;

pub use rule::MemberGraph;
pub(super) use view::{Assignment, Finding};
pub(super) use watcher::Watcher;
