//! From the text of a spec to its rules: `syntax` parses it, and `check` turns the tree into `rules`.

pub mod builtins;
pub mod check;
pub mod features;
pub mod format;
pub mod rules;
pub mod syntax;
