//! Pictures, pages and JSON.
