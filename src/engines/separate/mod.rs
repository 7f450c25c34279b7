//! Takes apart what a spec says of two cells, so that no method has to visit every pair of them.
//!
//! A condition or a number *ties* the cell visited to the enclosing one if it reads both. Two sorts of tie are cheap,
//! if each side of the comparison reads one cell: an equality is a key to group the board by, and an order is one to
//! sort it by. [`conditions`] restates other ties in those, and [`functions`] then has a function over pairs as a few that
//! each take one pass:
//!
//! ```text
//! sum(same row or same col: value) = sum(same row: value) + sum(same col: value) - sum(same row and same col: value)
//! ```
//!
//! All of this is algebra on integers. So the caller says which expressions are *safe*: they never fail, and are never infinite.

mod conditions;
mod functions;
mod terms;
mod tie;

pub use conditions::alternatives;
pub use functions::{Combination, Conclusion, Separated, separated};
pub use tie::{PlainTie, RankOrder};

use super::cell_range::{CellRange, reads_outer, reads_own_cell};
use crate::language::rules::{Expr, Puzzle};

pub struct Separator<'a> {
    pub puzzle: &'a Puzzle,
    pub is_safe: &'a mut dyn FnMut(&Expr) -> bool,
}

fn ties(expr: &Expr) -> bool {
    reads_own_cell(expr) && reads_outer(expr)
}

/// Whether some conditions keep the cell visited among the neighbours, or within a rectangle.
fn are_confining(conditions: &[Expr]) -> bool {
    conditions.iter().any(|condition| matches!(condition, Expr::Atom(atom) if atom.is_adjacency()))
        || CellRange::of(&Expr::all_of(conditions)).is_some_and(|window| window.is_closed())
}

/// Some conditions, with those that one more is the `and` of.
fn with(conditions: &[Expr], more: &Expr) -> Vec<Expr> {
    let mut all = conditions.to_vec();
    for condition in more.conjuncts() {
        if *condition != Expr::TRUE && !all.contains(condition) {
            all.push(condition.clone());
        }
    }
    all
}
