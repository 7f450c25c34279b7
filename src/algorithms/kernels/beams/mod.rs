//! Tracing a mover whose state is just a place and a heading: light, or a traveller with no registers.
//!
//! A [`MoveTable`] says what each tile does, and a [`PoseGraph`] applies it to one board. Everything
//! else here searches that graph. `docs/engines/flood.md` describes the searches.

mod detours;
mod fill;
mod flood;
mod forest;
mod graph;
mod hops;
mod lines;
mod path_count;
mod pose;
mod sight;
mod steps;
mod table;
mod undo;
mod walk;

pub use detours::Detours;
pub use fill::fill;
pub use flood::Flood;
pub use graph::PoseGraph;
pub use path_count::{PathCount, PathCounter};
pub use pose::Pose;
pub use sight::count_in_sight;
pub use steps::{MAX_STEPPED_TILES, lit_by_steps};
pub use table::{Cost, MoveGroup, MoveTable};
pub use undo::{LaidCells, UndoLog};
pub use walk::{Journeys, Walker, route};
