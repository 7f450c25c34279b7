//! The fields that a solution fills in.

use super::Expr;
use crate::base::error::Span;

/// One `choose` statement. No choice affects its expressions, which are about a cell.
#[derive(Clone, Debug)]
pub struct ChosenField {
    pub name: String,
    pub domain: Domain,
    /// The cells that have the field.
    pub on: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Domain {
    /// A number for each cell, from the first of these to the second.
    Numbers([Expr; 2]),
    /// Yes or no for each two cells that share a side.
    Links,
    /// A division into connected parts.
    Parts,
}
