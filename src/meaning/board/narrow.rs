//! Reading the rows of a narrow board straight from the buffer. Taken a line at a time, a row of a few cells
//! costs far more than its cells do.

use super::Board;
use super::reader::Reader;
use crate::base::geometry::Shape;

/// Longer rows are translated with vectors, and there the cost of a line no longer shows.
const MOST_COLS: usize = 32;

impl Reader<'_> {
    /// Reads the rows after `done`, up to `last`, for as long as they are plain and spaced like the current line.
    /// Gives the last row that has now been read, whose line is the current one.
    #[inline]
    pub(super) fn narrow_rows(&mut self, board: &mut Board, done: usize, last: usize) -> usize {
        if board.shape.cols > MOST_COLS || self.is_pending || done >= last {
            done
        } else {
            self.plain_rows(board, done, last)
        }
    }

    fn plain_rows(&mut self, board: &mut Board, done: usize, last: usize) -> usize {
        let (Shape { cols, .. }, length) = (board.shape, self.lines.line().len());
        let Some((bulk, is_space_a_gap)) = self.rows.plain_bytes() else { return done };
        let pitch = match length {
            _ if length == cols => 1,
            _ if length == 2 * cols - 1 && is_space_a_gap => 2,
            _ => return done,
        };
        let (mut row, mut codes) = (done, [0; MOST_COLS]);
        self.lines.take_lines_of(length, |line| {
            let mut is_plain = row < last;
            for (col, code) in codes[..cols].iter_mut().enumerate() {
                *code = bulk.code(line[pitch * col]);
                is_plain &= *code != 0 && (pitch == 1 || col == 0 || line[pitch * col - 1] == b' ');
            }
            if is_plain {
                row += 1;
                for (symbol, &code) in board.symbols[board.shape.row(row)].iter_mut().zip(&codes) {
                    *symbol = code;
                    board.counts[usize::from(code)] += 1;
                }
            }
            is_plain
        });
        row
    }
}
