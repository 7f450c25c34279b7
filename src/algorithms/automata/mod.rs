//! Cellular automata on planes of bits. docs/engines/automata.md has a worked example.
//!
//! A [`Circuit`] says how some bits of a cell follow from the bits of the cells near it. [`Gates`] runs one over
//! [`Layers`], 64 cells to a word, and redoes only the tiles where its inputs have changed. Two things that
//! reach further than a few cells have kernels of their own: [`SightPass`], and [`roll`].

mod circuit;
mod gates;
mod lanes;
mod layers;
mod minimise;
mod program;
mod redo;
mod roll;
mod sight;
mod sliced;
mod tally;

pub use circuit::{Bit, Circuit};
pub use gates::Gates;
pub use layers::{Layer, LayerId, Layers, REACH};
pub use roll::roll;
pub use sight::SightPass;
pub use sliced::Sliced;
