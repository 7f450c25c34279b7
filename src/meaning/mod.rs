//! A goal on a board, as an implicit graph of states.
//!
//! A [`Problem`] binds one goal's rules to one board: where the traveller starts and finishes, how
//! its registers are packed, and which choices are open. A [`Config`] settles those choices, and a
//! [`Scene`] is a problem under one configuration: it evaluates expressions and lists the moves
//! from any state. Scenes do no tracing themselves. They ask their [`Instruments`], which are either
//! the reference evaluator or the fast engines, and keep each reading.

mod at;
pub mod board;
mod choices;
mod chosen;
mod ends;
mod evaluate;
mod landings;
mod moves;
mod problem;
pub mod reference;
mod registers;
mod request;
mod scene;
pub mod things;

pub use at::At;
pub use choices::{Choice, Config, Quota, Slots, StartPick};
pub use chosen::{OpenField, linked_headings};
pub use landings::{BranchReader, FarList, Landing, picked};
pub use moves::{Effect, State, Transition};
pub use problem::{Problem, Restriction, count_state};
pub use registers::{RegisterSlot, Registers};
pub use request::{Outcome, Request};
pub use scene::{EarlyText, Instruments, Reading, Scene};
