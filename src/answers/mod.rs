//! What users get back: the public API, pictures, messages, and the tools for setters.

pub mod analysis;
pub mod catalogue;
pub mod game;
pub mod render;
mod report;
pub mod solve;
pub mod toolkit;
pub mod wording;

pub use crate::engines::plan::REFERENCE;
pub use crate::meaning::board::{Input, decoded};
