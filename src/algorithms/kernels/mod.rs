//! Searches that are specialised to one kind of board, and work on plain bytes and bits.
//!
//! A kernel knows nothing of specs. An engine proves some facts about the rules, such as "every step
//! costs the same", and hands those over with a [`TileGrid`].

pub mod beams;
pub mod cut_cells;
pub mod layers;
pub mod path_sums;
pub mod regions;
pub mod runs;
pub mod sides;
pub mod sightlines;
mod squares;
pub mod steps;
pub mod strips;
pub mod tolls;
pub mod turns;
pub mod wavefront;
pub mod waves;

use crate::base::geometry::Shape;
use crate::base::watch::Watch;

/// A board as one byte for each place, and the budget for work on it.
#[derive(Clone, Copy)]
pub struct TileGrid<'a> {
    /// The frame round the cells holds [`crate::base::geometry::RIM`].
    pub tiles: &'a [u8],
    pub shape: Shape,
    pub watch: &'a Watch,
}

/// Does the first thing on a new thread and the second on this one.
fn side_by_side<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}
