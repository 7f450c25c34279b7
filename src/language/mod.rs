//! From the text of a spec to its rules: `syntax` parses it, and `check` turns the tree into `rules`.

pub mod check;
pub mod rules;
pub mod syntax;
