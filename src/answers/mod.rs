//! What users get back: the public API, pictures, messages, and the tools for setters.

pub mod analysis;
pub mod catalogue;
pub mod game;
pub mod render;
mod report;
pub mod solve;
pub mod toolkit;
pub mod wording;

use crate::base::error::{Error, Result};
pub use crate::engines::plan::REFERENCE;
pub use crate::meaning::board::{Input, decoded};

/// Leaves out what the spec or the board is at fault in. A drawing evaluates things that the answer did not need, and
/// the generator tries boards that may be invalid. Neither must turn into a failure.
fn optional<T>(worked: Result<T>) -> Result<Option<T>> {
    if matches!(worked, Err(Error::Invalid(_))) { Ok(None) } else { worked.map(Some) }
}
