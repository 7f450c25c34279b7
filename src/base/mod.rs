//! The ground floor: what every other part needs, and what knows nothing of specs.

pub mod bits;
pub mod cycle;
pub mod error;
pub mod geometry;
pub mod limits;
pub mod lists;
pub mod magnitude;
pub mod order;
pub mod parallel;
pub mod topology;
pub mod until;
pub mod watch;
