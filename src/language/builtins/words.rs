//! The words that stand for a value, and the forms that have a syntax of their own.

use super::Help;
use crate::language::rules::{Atom, Expr, Value};

const fn word(form: &'static str, meaning: &'static str, atom: Atom) -> (Help, Expr) {
    (Help::new(form, meaning), Expr::Atom(atom))
}

pub const WORDS: &[(Help, Expr)] = &[
    (Help::new("true", "the condition that always holds"), Expr::TRUE),
    (Help::new("false", "the condition that never holds"), Expr::FALSE),
    (Help::new("infinite", "a number above every other"), Expr::Constant(Value::Infinite)),
    word("rows", "the board's height", Atom::Rows),
    word("cols", "the board's width", Atom::Cols),
    word("case", "the board's number in its file, from 1", Atom::Case),
    word("price", "the total price of all the pieces on the board", Atom::Price),
    word("row", "the cell's row, from 1 at the top", Atom::Row),
    word("col", "the cell's column, from 1 at the left", Atom::Col),
    word(
        "value",
        "the cell's number, or its letter's place in the alphabet, or else 0",
        Atom::Value { by_place: false },
    ),
    word("symbol", "the cell's symbol, as it was read", Atom::Symbol { by_place: false }),
    word("rim", "whether this place is off the board", Atom::Rim),
    word("adjacent", "whether the cell is one step from the enclosing cell", Atom::Adjacent),
    word("heading", "the heading by which this cell was reached", Atom::Heading),
];

/// The checker knows each of these by name.
pub const FORMS: &[Help] = &[
    Help::new("if C then A else B", "A if C holds, and otherwise B"),
    Help::new("outer.X", "X at the enclosing cell"),
    Help::new("straight.X", "X one step on from here, by `heading`"),
    Help::new("back.X", "X one step back from here, by `heading`"),
    Help::new("start.X", "X where the cheapest route starts"),
    Help::new("finish.X", "X where the cheapest route ends"),
    Help::new("has X", "whether this cell has X, which is a field or a region"),
    Help::new("same X", "whether this cell and the enclosing one have X, and it is equal"),
    Help::new("each X in A", "of the cells that meet A, the first for each value of X"),
    Help::new("along HEADINGS and FILTER until STOP", "the cells in sight from the enclosing cell, nearest first"),
    Help::new("any(A: B)", "whether some cell meets both A and B"),
    Help::new("region(A: STEP)", "the number of the cell's region, among the cells that meet A"),
    Help::new("connected(A: STEP)", "whether the cells that meet A make at most one region"),
    Help::new("steps(FROM: STEP)", "the fewest steps to the cell from any that meets FROM"),
    Help::new("highest(E)", "the greatest E over the finishing states that can be reached"),
    Help::new("lowest(E)", "the least E over the finishing states that can be reached"),
    Help::new("finally(E)", "with actions, E in the state where the cheapest route ends"),
    Help::new("empty", "with things, whether there is no thing and no `block` here"),
    Help::new("lines(L)", "in a hole, the list L with an item to a line"),
    Help::new("total(N)", "in a limit, N added up over the cases of a file"),
];
