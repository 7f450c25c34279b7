//! The checker's record of names, for the editor. Errors in the spec do not stop it.

use std::sync::Arc;

use super::Checker;
use crate::base::error::{Source, Span};
use crate::language::syntax::tree::Tree;

/// Where each name is declared, and what it is, such as "a kind". In the order of the text.
pub fn declared_names(tree: &Tree, source: &Arc<Source>) -> Vec<(Span, &'static str)> {
    let mut checker = Checker { statements: &tree.statements, ..Checker::default() };
    checker.note_unparsed(tree);
    checker.puzzle(source);
    let described = checker.names.iter().filter_map(|(name, (span, _))| Some((*span, checker.what_is(name)?)));
    let mut declared: Vec<_> = described.collect();
    declared.sort_unstable();
    declared
}
