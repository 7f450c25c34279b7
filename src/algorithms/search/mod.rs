//! Searches over any space of states.
//!
//! A [`StateSpace`] says which moves leave a state, and a [`Numbering`] gives each state that is met
//! an [`Id`]. [`breadth_first`] and [`cheapest_first`] grow a [`SearchTree`] of best ways, from which a route
//! is read back. Questions about all routes at once store the moves too, in a [`MoveGraph`], which can
//! be reversed, put in topological order, and searched again. A space that is too large to number keeps
//! marks of its own, as a [`MarkedSpace`].
//!
//! For one cheapest route among very many states, [`deepen`] stores next to nothing, and [`meet`] only a table of
//! the states of a [`PackedSpace`], which it may search from both ends.

mod both_ends;
mod deepening;
mod graph;
mod marked;
mod numbering;
mod queue;
mod routes;
mod step_queue;
mod table;
mod tree;
mod words;

pub use both_ends::{Child, Direction, Meeting, PackedSpace, SearchEnds, meet};
pub use deepening::{Deepened, deepen};
pub use graph::MoveGraph;
pub use marked::{CheapestWays, MarkedSpace, least_cost};
pub use numbering::{HashNumbering, Id, Numbering, OwnNumbers};
pub use queue::Queue;
pub use step_queue::StepQueue;
pub use tree::{SearchTree, breadth_first, cheapest_first};
pub use {table::Packed, words::Words};

use crate::base::error::Error;
pub use crate::base::until::Until;

/// States, and the moves between them. Sums of costs saturate at `u64::MAX - 1`.
pub trait StateSpace {
    type State;
    type Error: From<Error>;

    /// Calls `next` with the state after each move, and its cost. Says whether this state finishes,
    /// in which case no move leaves it.
    fn expand(&mut self, state: &Self::State, next: impl FnMut(Self::State, u64)) -> Result<bool, Self::Error>;

    /// A lower bound on the cost from a state to a finish, or `None` if it cannot finish. It turns
    /// [`cheapest_first`] into A* and guides [`deepen`], and must never fall by more than the cost of the move made.
    fn estimate(&mut self, _state: &Self::State) -> Option<u64> {
        Some(0)
    }
}
