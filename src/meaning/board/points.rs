//! Reading the points that are written on a grid.

use super::Board;
use super::reader::Reader;
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Shape;
use crate::language::rules::{FieldSort, PointPart, Points, Value};

impl Reader<'_> {
    pub(super) fn point(&mut self, board: &mut Board, points: &Points) -> Result<()> {
        let (mut row, mut col, mut values, mut last) = (0, 0, Vec::new(), 0..0);
        for part in &points.parts {
            let name = match part {
                PointPart::Row => "row",
                PointPart::Col => "col",
                PointPart::Field(field) => self.puzzle.format.field_name(*field),
            };
            last = self.word(name)?;
            match part {
                PointPart::Row => row = self.integer_at(last.clone(), name)?,
                PointPart::Col => col = self.integer_at(last.clone(), name)?,
                PointPart::Field(field) if field.sort == FieldSort::Heading => {
                    values.push(self.heading_at(last.clone(), name)?)
                }
                PointPart::Field(_) => values.push(Value::Int(self.field_number_at(last.clone(), name)?)),
            }
        }
        // A board with a bad row is only read past, and its counts may not match its cells.
        if self.mistake.is_some() {
            return Ok(());
        }
        let from_one = |number: i64| number.saturating_add(1 - points.first);
        let place = board.shape.checked_place(from_one(row), from_one(col));
        let Some(cell) = place.filter(|&place| board.shape.is_cell(place)) else {
            let error = off_board(points, board.shape, row, col);
            return self.postpone(self.lines.point(error, last, "the point ends here"));
        };
        points.fields().zip(values).for_each(|(field, value)| board.fields.set(field, cell, value));
        if let Some((symbol, offset)) = points.symbol {
            board.counts[usize::from(board.symbols[cell.index()])] -= 1;
            board.counts[usize::from(symbol)] += 1;
            board.symbols[cell.index()] = symbol;
            if let Some(slot) = board.offsets.get_mut(cell.index()) {
                *slot = offset;
            }
        }
        Ok(())
    }
}

/// Gives the numbers in the order in which the file has them.
fn off_board(points: &Points, shape: Shape, row: i64, col: i64) -> Diagnostic {
    let first = points.first;
    let mut both = [(row, "row", shape.rows), (col, "column", shape.cols)];
    if points.parts.iter().find(|part| !matches!(part, PointPart::Field(_))) == Some(&PointPart::Col) {
        both.reverse();
    }
    let [one, other] = both.map(|(_, what, size)| format!("a {what} from {first} to {}", size as i64 + first - 1));
    Diagnostic::error(format!("the point ({}, {}) is not on the board", both[0].0, both[1].0))
        .hint(format!("a point is {one}, then {other}"))
}
