//! A board with no header, no cases and no points. Whatever else the spec reads is sized by its own lines.

use super::Board;
use super::reader::Reader;
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Shape;
use crate::language::rules::{Atom, Expr, InputStep, Layout};

impl Reader<'_> {
    pub(super) fn bare_board(&mut self) -> Result<Board> {
        let format = &self.puzzle.format;
        let (mut board, mut lists) = (None, Vec::new());
        for step in &format.steps {
            match step {
                InputStep::List(list) if board.is_some() && self.goes_on()? => {
                    self.header_value(*list)?;
                    lists.push(*list);
                }
                InputStep::Points(points) if let Some(field) = points.fields().next() => {
                    let error =
                        Diagnostic::error(format!("a bare grid does not say what `{}` is", format.field_name(field)));
                    return Err(error.hint("give the whole input, with its points, and leave out `--bare`").into());
                }
                InputStep::Read(_) | InputStep::List(_) | InputStep::Points(_) => {}
                InputStep::Sides(field, sides) if board.is_none() => {
                    sides.iter().try_for_each(|&side| self.side(*field, side, self.known_size()[side.axis()]))?;
                }
                InputStep::Grid { layout, .. } => {
                    let grid = self.bare_grid(*layout)?;
                    board = Some(self.with_empty_fields(grid)?);
                }
                InputStep::Sides(..) | InputStep::Layer(..) => self.step(step, &mut board)?,
            }
        }
        let board = board.ok_or_else(|| Error::Fault("the format has no grid".into()))?;
        self.take_header_from(&board, &lists).map(|()| board)
    }

    /// The rows and the columns, as far as the spec, `--set` and the sides so far give them.
    fn known_size(&self) -> [Option<usize>; 2] {
        let format = &self.puzzle.format;
        let written = |axis: usize| {
            let side = &format.written_size()?[axis];
            let is_open =
                side.any_atom(&mut |atom| matches!(atom, Atom::Header(at) if format.fields[at].supplied.is_none()));
            usize::try_from(self.evaluate(side, None).ok()?.to_int()?).ok().filter(|&length| !is_open && length > 0)
        };
        let read = |axis| self.sides.iter().find(|read| read.side.axis() == axis).map(|read| read.values.len());
        [0, 1].map(|axis| written(axis).or_else(|| read(axis)))
    }

    fn bare_grid(&mut self, layout: Layout) -> Result<Board> {
        let format = &self.puzzle.format;
        match (layout, self.known_size()) {
            (Layout::Filled(symbol, offset), [Some(rows), Some(cols)])
                if !self.sides.is_empty() && !self.goes_on()? =>
            {
                self.check_cell_count(Shape { rows, cols })?;
                self.filled_grid(Shape { rows, cols }, (symbol, offset))
            }
            (_, known) if format.is_on_one_line => {
                let line = self.open_grid()?;
                let cells = line.shape.cols;
                let rows = match known {
                    _ if line.shape.rows > 1 => return Ok(line),
                    [Some(rows), _] => Some(rows),
                    [None, Some(cols)] => Some(cells / cols),
                    [None, None] => Some(cells.isqrt()).filter(|side| side * side == cells),
                };
                match rows.filter(|&rows| rows > 0 && cells % rows == 0) {
                    Some(rows) => self.folded(&line, Shape { rows, cols: cells / rows }),
                    None => {
                        let error = Diagnostic::error(format!("a line of {cells} cells does not make whole rows"));
                        let error = error.hint("check the line's length, or give the grid's size with `--set`");
                        Err(line.point_at(self.puzzle, line.shape.place(1, cells), error, "it ends here").into())
                    }
                }
            }
            _ => self.open_grid(),
        }
    }

    /// Takes the header values that are a board's sizes from it. `lists` are those that have been read.
    fn take_header_from(&mut self, board: &Board, lists: &[usize]) -> Result<()> {
        let format = &self.puzzle.format;
        let sides = [("rows", board.shape.rows), ("cols", board.shape.cols)];
        let written = format.written_size();
        for (index, field) in
            format.fields.iter().enumerate().filter(|(index, field)| field.supplied.is_none() && !lists.contains(index))
        {
            let is_side = |&side: &usize| {
                field.name == sides[side].0 || written.is_some_and(|size| size[side] == Expr::Atom(Atom::Header(index)))
            };
            match (0..2).find(is_side) {
                Some(side) => self.header[index] = sides[side].1.into(),
                None if field.matters => {
                    let error = Diagnostic::error(format!("a bare grid does not say what `{}` is", field.name));
                    return Err(error.hint(format!("give it with `--set {}=VALUE`", field.name)).into());
                }
                None => {}
            }
        }
        // Any shape will do, unless the rules read a size that this board does not have.
        for (side, (name, size)) in written.into_iter().flatten().zip(sides) {
            let is_binding = |field: usize| format.fields[field].matters || format.fields[field].supplied.is_some();
            let matters = side.any_atom(&mut |atom| matches!(atom, Atom::Header(field) if is_binding(field)));
            let wanted = self.evaluate(side, None)?;
            if matters && wanted != size.into() {
                let error = Diagnostic::error(format!(
                    "this board has {size} {name}, but the spec needs {}",
                    self.puzzle.spell(&wanted)
                ));
                let error = error.hint("the rules use that size; is the board meant to be square?");
                return Err(board
                    .point_at(self.puzzle, board.shape.place(1, 1), error, "the board starts here")
                    .into());
            }
        }
        Ok(())
    }
}
