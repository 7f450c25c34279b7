//! Every way to read an output as a goal's template.
//!
//! A template becomes a row of slots: text that all the best solutions print alike, and holes that
//! they may fill differently. One pass finds every cursor at which each slot can begin, so nothing is
//! guessed, even where a number runs into a board. A reading is a path back through those cursors.
//!
//! A new sort of hole is a [`Slot`] that can say what it may print, and a [`Reading`] method that turns
//! what it did print into a demand on the solution.

use std::borrow::Cow;
use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::output::{Cursor, Output};
use crate::answers::solve::{drawn_cell, filled_hole};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::language::rules::{
    Atom, Comparison, Expr, Layout, Measure, Needs, Puzzle, Template, TemplatePart, TileId, Type, Value,
};
use crate::meaning::Problem;

/// Digits in a number of 64 bits.
const PLAIN_DIGITS: usize = 19;

pub enum Slot {
    Text(Cow<'static, str>),
    /// One cell of `{board}`.
    Cell(Place),
    Hole(Box<Hole>),
}

/// A hole whose value depends on the solution.
pub struct Hole {
    /// It has the answer written in.
    expr: Expr,
    /// The values that it may have, numbers aside.
    words: Vec<Value>,
    /// How long a number it may be; 0 if it is no number.
    digits: usize,
}

pub struct Pattern<'a> {
    pub problem: &'a Problem<'a>,
    pub slots: Vec<Slot>,
    /// For each `{board}`, the slot of its first cell.
    boards: Vec<usize>,
    /// How many slots lie from one cell to the next in a row, and from one row to the next.
    strides: (usize, usize),
}

impl<'a> Pattern<'a> {
    /// `answer` is the best. It is read as a hole too, so that a board can be told what it falls short of.
    pub fn new(problem: &'a Problem<'a>, template: &Template, answer: &Value) -> Result<Self> {
        let (shape, is_words) = (problem.shape, problem.puzzle.format.layout() == Layout::Words);
        let strides = if is_words { (2, 2 * shape.cols) } else { (1, shape.cols + 1) };
        let (mut slots, mut boards) = (Vec::new(), Vec::new());
        let add_text = |slots: &mut Vec<Slot>, text: &str| match slots.last_mut() {
            Some(Slot::Text(before)) => before.to_mut().push_str(text),
            _ => slots.push(Slot::Text(text.to_owned().into())),
        };
        for part in &template.parts {
            match part {
                TemplatePart::Text(text) => add_text(&mut slots, text),
                TemplatePart::Value(expr) if expr.needs().any(Needs::CONFIGURATION | Needs::ANSWER) => {
                    slots.push(Slot::Hole(Box::new(Hole::new(expr, answer, problem.puzzle))))
                }
                TemplatePart::Value(_) | TemplatePart::Cells { .. } | TemplatePart::Lines(_) => {
                    add_text(&mut slots, &filled_hole(part, &problem.as_read())?)
                }
                TemplatePart::Board => {
                    boards.push(slots.len());
                    for cell in shape.cells() {
                        slots.push(Slot::Cell(cell));
                        let ends_row = shape.coordinates(cell).1 == shape.cols;
                        slots.extend(
                            (ends_row || is_words).then(|| Slot::Text(if ends_row { "\n" } else { " " }.into())),
                        );
                    }
                    slots.pop();
                }
            }
        }
        Ok(Self { problem, slots, boards, strides })
    }

    /// The slots that draw a cell, one for each `{board}`.
    fn slots_of(&self, cell: Place) -> impl Iterator<Item = usize> {
        let (row, col) = self.problem.shape.coordinates(cell);
        self.boards.iter().map(move |first| first + (col - 1) * self.strides.0 + (row - 1) * self.strides.1)
    }

    /// Hands over the cursor after each text that a slot may print and that the output goes on with.
    fn each_end(&self, slot: usize, output: Output, from: Cursor, mut take: impl FnMut(Cursor)) {
        let mut offer = |text: &str| output.after(from, text).into_iter().for_each(&mut take);
        match &self.slots[slot] {
            Slot::Text(text) => offer(text),
            Slot::Cell(cell) => {
                self.problem.options_at(*cell).for_each(|tile| offer(&drawn_cell(self.problem, *cell, tile)))
            }
            Slot::Hole(measure) => {
                measure.words.iter().for_each(|word| offer(&self.problem.puzzle.spell(word)));
                let Some(at) = from.at else { return };
                for length in number_lengths(&output.file.text[at..], measure.digits) {
                    take(Cursor { solid: at + length, at: Some(at + length) });
                }
            }
        }
    }

    /// Matches an output from each of some cursors.
    pub fn read(&'a self, output: Output<'a>, starts: &[Cursor]) -> Result<Lattice<'a>> {
        let (mut cursors, mut bounds, mut ends) = (starts.to_vec(), vec![0, starts.len()], Vec::new());
        for slot in 0..self.slots.len() {
            self.problem.watch.tick()?;
            let next = cursors.len();
            for before in bounds[slot]..next {
                self.each_end(slot, output, cursors[before], |end| ends.push(end));
            }
            ends.sort_unstable();
            ends.dedup();
            cursors.append(&mut ends);
            if cursors.len() == next {
                break;
            }
            bounds.push(cursors.len());
        }
        Ok(Lattice { pattern: self, output, cursors, bounds })
    }
}

impl Hole {
    fn new(expr: &Expr, answer: &Value, puzzle: &Puzzle) -> Self {
        let expr = expr.replacing(&|atom| (atom == Atom::Answer).then(|| Expr::Constant(answer.clone())));
        let (words, digits) = match &expr {
            _ if puzzle.sort_of(&expr) == Type::Condition => (vec![Value::Bool(true), Value::Bool(false)], 0),
            _ if puzzle.sort_of(&expr) == Type::Heading => {
                (puzzle.compass.iter().map(Value::Heading).chain([Value::Infinite]).collect(), 0)
            }
            _ if is_unbounded(&expr) => (vec![Value::Infinite], usize::MAX),
            _ => (vec![Value::Infinite], PLAIN_DIGITS),
        };
        Self { expr, words, digits }
    }

    pub fn described(&self) -> &'static str {
        match self.words[0] {
            Value::Bool(_) => "`yes` or `no`",
            Value::Heading(_) => "a heading",
            _ => "a number",
        }
    }
}

/// Whether an expression is computed from a count, which may have any size.
fn is_unbounded(expr: &Expr) -> bool {
    matches!(expr, Expr::Atom(Atom::Measure(Measure::Routes)) | Expr::Constant(Value::Big(_)))
        || expr.parts().any(is_unbounded)
}

/// The length of each number that a text opens with, as a hole would print it.
fn number_lengths(text: &str, most_digits: usize) -> std::ops::Range<usize> {
    let sign = usize::from(text.starts_with('-'));
    let digits = match text[sign..].starts_with('0') {
        true => 1 - sign,
        false => text[sign..].bytes().take_while(u8::is_ascii_digit).take(most_digits).count(),
    };
    sign + 1..sign + digits.min(most_digits) + 1
}

/// For each slot that the output reaches, the cursors at which it may begin; then those after the last.
pub struct Lattice<'a> {
    pub pattern: &'a Pattern<'a>,
    output: Output<'a>,
    cursors: Vec<Cursor>,
    bounds: Vec<usize>,
}

impl<'a> Lattice<'a> {
    fn layer(&self, slot: usize) -> &[Cursor] {
        self.bounds.get(slot..slot + 2).map_or(&[], |bounds| &self.cursors[bounds[0]..bounds[1]])
    }

    /// Where the whole pattern may end.
    pub fn ends(&self) -> &[Cursor] {
        self.layer(self.pattern.slots.len())
    }

    /// The last slot that is reached, which may be one past them all, and its furthest cursor.
    pub fn furthest(&self) -> (usize, Cursor) {
        let slot = self.bounds.len() - 2;
        let cursor = self.layer(slot).iter().max();
        (slot, *cursor.expect("every layer has a cursor"))
    }

    /// Visits each reading that ends at a cursor, until one breaks off.
    pub fn each_reading(
        &self,
        end: Cursor,
        mut visit: impl FnMut(&Reading) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let (pattern, output) = (self.pattern, self.output);
        let mut reading = Reading { pattern, output, path: vec![end; pattern.slots.len() + 1] };
        let mut pending = vec![(pattern.slots.len(), end)];
        while let Some((slot, cursor)) = pending.pop() {
            pattern.problem.watch.tick()?;
            reading.path[slot] = cursor;
            if slot == 0 {
                if visit(&reading)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                continue;
            }
            for &before in self.layer(slot - 1) {
                let mut leads_here = false;
                pattern.each_end(slot - 1, output, before, |end| leads_here |= end == cursor);
                pending.extend(leads_here.then_some((slot - 1, before)));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// One way to share an output out among the slots, and so a claim about a solution.
pub struct Reading<'a> {
    pub pattern: &'a Pattern<'a>,
    pub output: Output<'a>,
    /// Where each slot begins, and then where the last ends.
    path: Vec<Cursor>,
}

impl Reading<'_> {
    pub fn start(&self) -> Cursor {
        self.path[0]
    }

    pub fn has_board(&self) -> bool {
        !self.pattern.boards.is_empty()
    }

    fn is_printed(&self, slot: usize, text: &str) -> bool {
        self.output.after(self.path[slot], text) == Some(self.path[slot + 1])
    }

    /// Whether a tile on a cell is drawn as the output has it.
    pub fn shows(&self, cell: Place, tile: TileId) -> bool {
        let drawn = drawn_cell(self.pattern.problem, cell, tile);
        self.pattern.slots_of(cell).all(|slot| self.is_printed(slot, &drawn))
    }

    /// Where the output first draws a cell.
    pub fn bytes_of(&self, cell: Place) -> std::ops::Range<usize> {
        let slot = self.pattern.slots_of(cell).next().unwrap_or(0);
        let start = self.path[slot].position();
        start..self.path[slot + 1].solid.max(start)
    }

    /// For each measure, the condition that it has the value that the output gives it.
    pub fn conditions(&self) -> Vec<Expr> {
        let condition = |(index, slot): (usize, &Slot)| {
            let Slot::Hole(measure) = slot else { return None };
            let puzzle = self.pattern.problem.puzzle;
            let words = measure.words.iter().filter(|word| self.is_printed(index, &puzzle.spell(word))).cloned();
            let text = self.output.file.text.get(self.path[index].position()..self.path[index + 1].solid);
            let number = text.filter(|_| measure.digits > 0).and_then(|text| text.parse::<BigInt>().ok());
            let values =
                words.chain(number.map(|number| number.to_i64().map_or_else(|| Value::big(number), Value::Int)));
            let has = |value| Expr::Compare(Comparison::Equal, Box::new([measure.expr.clone(), Expr::Constant(value)]));
            values.map(has).reduce(|one, other| Expr::Or(Box::new([one, other])))
        };
        self.pattern.slots.iter().enumerate().filter_map(condition).collect()
    }
}
