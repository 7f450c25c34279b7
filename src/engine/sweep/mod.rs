//! Searches of this kind, fastest first.

pub const SEARCHES: &[super::Search] = &[];
