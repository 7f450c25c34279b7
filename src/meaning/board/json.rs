//! A grid as a JSON array of rows, which is how LeetCode shows one.

use serde_json::Value as Json;

use super::Board;
use super::lines::point;
use super::reader::Reader;
use super::rows::{RowFlaw, RowReader, RowStyle};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Shape;
use crate::base::limits::MAX_LINE_BYTES;

/// No more than this may come before the array, as in `Input: grid = `.
const LONGEST_NAME: usize = 64;

/// The lines that hold an array.
struct Array {
    text: Vec<u8>,
    first_line: usize,
    /// Where its bracket stands in the first line.
    start: usize,
}

impl Reader<'_> {
    /// Where an array starts, if a line opens one and is not a row. A line of just `NAME =` opens one at its end.
    pub(super) fn opens_json(&self, line: &[u8]) -> Option<usize> {
        let is_only_a_name = line.len() < LONGEST_NAME
            && line.trim_ascii_end().ends_with(b"=")
            && line.iter().any(u8::is_ascii_alphabetic);
        let bracket = memchr::memchr(b'[', &line[..line.len().min(LONGEST_NAME)]);
        let start = bracket.or(is_only_a_name.then_some(line.len()))?;
        let before = String::from_utf8_lossy(&line[..start]);
        let is_name = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || " :_".contains(letter));
        let is_array = before.trim().is_empty() || before.trim_end().strip_suffix('=').is_some_and(is_name);
        (is_array && !self.rows.is_row(line)).then_some(start)
    }

    pub(super) fn json_grid(&mut self, start: usize, size: Option<Shape>) -> Result<Board> {
        let array = self.gather_array(start)?;
        self.watch.afford(array.text.len() * size_of::<Json>())?;
        let rows: Vec<Json> =
            serde_json::from_slice(&array.text[start..]).map_err(|error| self.not_json(&array, &error))?;
        let mut strings = RowReader::new(self.puzzle, RowStyle { runs_together: true, has_bars: false });
        let width = |row: &Json| match row {
            Json::Array(cells) => Some(cells.len()),
            Json::String(text) => Some(strings.width(text.as_bytes())),
            _ => None,
        };
        let Some(widths) = rows.iter().map(width).collect::<Option<Vec<_>>>() else {
            let error = Diagnostic::error("this array does not hold rows");
            return Err(
                self.in_array(&array, error.hint("write each row as an array, as in [[1,0],[0,1]], or as a string"))
            );
        };
        let widest = widths.iter().max().filter(|_| strings.padding.is_some());
        let shape = Shape { rows: rows.len(), cols: widest.or(widths.first()).copied().unwrap_or(0) };
        if shape.cell_count() == 0 {
            return Err(
                self.in_array(&array, Diagnostic::error("this grid has no cells").hint("a grid has at least one"))
            );
        }
        if let Some(Shape { rows, cols }) = size.filter(|size| *size != shape) {
            let error =
                Diagnostic::error(format!("this grid is {} by {}, not {rows} by {cols}", shape.rows, shape.cols));
            return Err(self.in_array(&array, error.hint("the spec, or the header, gives that size")));
        }
        self.check_cell_count(shape)?;
        let mut board = Board { first_line: array.first_line, is_run_on: true, ..self.blank_board(shape, shape.rows)? };
        for (row, (written, width)) in (1..).zip(rows.iter().zip(widths)) {
            self.watch.spend(width)?;
            let unknown = match written {
                Json::Array(cells) if width == shape.cols => self.json_row(cells, &mut board, row).err(),
                Json::String(text) if width == shape.cols || strings.padding.is_some() => {
                    strings.read(text.as_bytes(), board.row_mut(row)).err().map(|flaw| match flaw {
                        RowFlaw::Unknown(bytes) | RowFlaw::Length(_, bytes) | RowFlaw::Mixed(bytes) => {
                            text[bytes].to_owned()
                        }
                    })
                }
                _ => {
                    let error = Diagnostic::error(format!("row {row} has {width} cells, not {}", shape.cols));
                    return Err(self.in_array(&array, error.hint("every row has the same length")));
                }
            };
            if let Some(text) = unknown {
                let text = &text[..text.floor_char_boundary(40)];
                let error = Diagnostic::error(format!("unknown symbol '{text}' in row {row}"));
                self.postpone(self.in_array(&array, error.hint(self.symbol_hint(text, &[], false))))?;
            }
        }
        Ok(board)
    }

    /// Fails with the text of the first cell that is no symbol.
    fn json_row(&self, written: &[Json], board: &mut Board, row: usize) -> Result<(), String> {
        let (cells, mut spelled) = (board.row_mut(row), Vec::new());
        for (col, cell) in written.iter().enumerate() {
            let text = cell.as_str().map(str::as_bytes).unwrap_or_else(|| {
                spelled.clear();
                // Writing to a vector cannot fail.
                serde_json::to_writer(&mut spelled, cell).map_or(&[], |()| &spelled[..])
            });
            let (symbol, offset) = self.rows.cell(text, cells.texts).ok_or_else(|| String::from_utf8_lossy(text))?;
            cells.symbols[col] = symbol;
            cells.counts[usize::from(symbol)] += 1;
            if let Some(slot) = cells.offsets.get_mut(col) {
                *slot = offset;
            }
        }
        Ok(())
    }

    /// Takes the text up to the bracket that closes the one at `start`, or to the end of the input.
    fn gather_array(&mut self, start: usize) -> Result<Array> {
        let mut array = Array { text: Vec::new(), first_line: self.lines.number, start };
        let mut depth = 0_usize;
        loop {
            let (line, mut in_string, mut is_escaped) = (self.lines.line(), false, false);
            let closing = line.iter().position(|&byte| {
                match byte {
                    b'"' if !is_escaped => in_string = !in_string,
                    b'[' if !in_string => depth += 1,
                    b']' if !in_string => depth = depth.saturating_sub(1),
                    _ => {}
                }
                is_escaped = byte == b'\\' && !is_escaped;
                byte == b']' && depth == 0
            });
            self.taken = closing.map_or(line.len(), |closing| closing + 1);
            array.text.extend_from_slice(&line[..self.taken]);
            if closing.is_some() || array.text.len() > MAX_LINE_BYTES || !self.lines.advance()? {
                return Ok(array);
            }
            array.text.push(b'\n');
        }
    }

    fn not_json(&self, array: &Array, error: &serde_json::Error) -> Error {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line").map_or(&*message, |(cause, _)| cause);
        let index = error.line().saturating_sub(1);
        let line = array.text.split(|&byte| byte == b'\n').nth(index).unwrap_or_default();
        let at = error.column().saturating_sub(1) + if index == 0 { array.start } else { 0 };
        let error = Diagnostic::error(format!("this grid is not valid JSON: {cause}"));
        let error = error.hint("write it like [[1,0],[0,1]], with any strings in straight double quotes");
        point(&self.lines.file, array.first_line + index, line, error, at..at + 1, "here")
    }

    fn in_array(&self, array: &Array, error: Diagnostic) -> Error {
        let line = array.text.split(|&byte| byte == b'\n').next().unwrap_or_default();
        point(&self.lines.file, array.first_line, line, error, array.start..array.start + 1, "in this array")
    }
}
