//! The regions of a graph whose members and edges depend on the choices.
//!
//! To ask whether two nodes are joined, one of them becomes a *source*, and every node gets a *label*
//! that holds when it is in the source's region. Labels spread along open edges, and the labelled
//! nodes must be connected, so each label is true exactly when it should be. A bound on the size of a
//! source's region keeps its labels to the nodes within reach.

mod labels;
mod layout;
mod planar;
mod routing;
mod sizes;

pub use layout::RegionLayout;
pub use routing::Routing;
