//! Grids that have to be seen whole before a row can be read, as pasted ones often do.
//!
//! Such a grid has bars and ruled lines between its boxes, or words that run together, or rows that
//! end early because a space is a symbol. Its first line shows which it may be. Then its lines are
//! gathered, their style is settled, and they are read by a [`RowReader`] of that style.

use super::Board;
use super::reader::Reader;
use super::rows::{BARS, RowReader, RowStyle, is_gap};
use crate::base::error::Result;
use crate::base::geometry::Shape;
use crate::base::limits::MAX_BLANK_LINES;

/// A line of a file, with its number.
type NumberedLine<'a> = (usize, &'a [u8]);

impl Reader<'_> {
    /// Reads the grid that opens on the current line, unless it can be read a row at a time.
    pub(super) fn pasted_grid(&mut self, size: Option<Shape>) -> Result<Option<Board>> {
        let line = self.lines.line();
        if let Some(start) = self.opens_json(line) {
            return self.json_grid(start, size).map(Some);
        }
        let is_pasted = match self.rows.padding {
            Some(_) => size.is_none(),
            None => self.is_drawn(line) || self.may_run_together(line, size),
        };
        if !is_pasted {
            return Ok(None);
        }
        let first_line = self.lines.number;
        let text = self.gather(size)?;
        let lines = (first_line..).zip(text.split(|&byte| byte == b'\n'));
        let mut lines: Vec<NumberedLine> = lines.filter(|(_, line)| !self.rows.is_blank(line)).collect();
        let style = self.style(&lines, size);
        let usual = std::mem::replace(&mut self.rows, RowReader::new(self.puzzle, style));
        let board = self.read_gathered(&mut lines, size, style.has_bars);
        self.rows = usual;
        board.map(Some)
    }

    /// Whether a line has bars, or may be a ruled one.
    pub(super) fn is_drawn(&self, line: &[u8]) -> bool {
        looks_ruled(line) || (memchr::memchr2(b'|', 0xe2, line).is_some() && self.bars(line) > 0)
    }

    fn may_run_together(&self, line: &[u8], size: Option<Shape>) -> bool {
        self.rows.by_words && size.is_none_or(|size| size.cols > 1) && self.rows.cells(line).nth(1).is_none()
    }

    /// How many bars that are not symbols a line has.
    fn bars(&self, line: &[u8]) -> usize {
        let bars = BARS.into_iter().filter(|&bar| !self.puzzle.legend.uses_character(bar));
        bars.map(|bar| memchr::memmem::find_iter(line, bar.encode_utf8(&mut [0; 4])).count()).sum()
    }

    /// Whether a line is drawn between the rows of a grid that is `cols` wide. Where its strokes are
    /// symbols, it must be too long for a row, so that a row with a slip in it is never passed over.
    #[inline(always)]
    pub(super) fn is_ruled(&self, line: &[u8], cols: usize, has_bars: bool) -> bool {
        line.first().is_some_and(may_be_stroke) && self.is_ruled_throughout(line, cols, has_bars)
    }

    #[inline(never)]
    fn is_ruled_throughout(&self, line: &[u8], cols: usize, has_bars: bool) -> bool {
        if self.rows.padding.is_some() || !looks_ruled(line) {
            return false;
        }
        let text = String::from_utf8_lossy(line);
        let is_symbol = |letter: char| self.puzzle.legend.uses_character(letter);
        let strokes =
            || text.chars().filter(|&letter| !is_gap(letter) && (!BARS.contains(&letter) || is_symbol(letter)));
        !strokes().any(is_symbol)
            || strokes().count() > cols && (!strokes().all(is_symbol) || has_bars && text.contains("---"))
    }

    /// The lines of a grid, with a line feed after each.
    fn gather(&mut self, size: Option<Shape>) -> Result<Vec<u8>> {
        let (mut text, mut seen, mut has_bars) = (Vec::new(), Shape { rows: 0, cols: 0 }, false);
        for count in 1.. {
            let line = self.lines.line();
            let is_row = size.is_none_or(|size| !self.is_ruled(line, size.cols, true));
            has_bars |= is_row && seen.rows == 0 && self.bars(line) > 0;
            seen = Shape { rows: seen.rows + usize::from(is_row), cols: seen.cols.max(self.rows.width(line)) };
            self.check_cell_count(seen)?;
            self.watch.afford(text.len() + count * size_of::<NumberedLine>())?;
            if count - seen.rows > MAX_BLANK_LINES {
                return Err(self.endless_blanks());
            }
            text.extend_from_slice(line);
            let number = self.lines.number;
            match size {
                Some(size) if seen.rows == size.rows => break,
                Some(size) => self.expect_row(seen.rows + 1, size)?,
                None if !self.lines.advance()? || self.rows.is_blank(self.lines.line()) => break,
                None => {}
            }
            text.extend(std::iter::repeat_n(b'\n', self.lines.number - number));
        }
        self.take_line();
        // A frame has a line under its last row.
        if size.is_some()
            && has_bars
            && self.goes_on()?
            && self.is_ruled(self.lines.line(), size.unwrap_or(seen).cols, true)
        {
            self.is_pending = false;
            self.take_line();
        }
        Ok(text)
    }

    fn style(&self, lines: &[NumberedLine], size: Option<Shape>) -> RowStyle {
        if self.rows.padding.is_some() {
            return RowStyle::default();
        }
        let are_all_ruled = lines.iter().all(|(_, line)| looks_ruled(line));
        let rows = || lines.iter().map(|(_, line)| *line).filter(|line| are_all_ruled || !looks_ruled(line));
        let first = rows().next().unwrap_or_default();
        let has_bars = self.bars(first) > 0 && rows().all(|row| self.bars(row) == self.bars(first));
        let barred = RowReader::new(self.puzzle, RowStyle { has_bars, runs_together: false });
        let has_separator = |row: &[u8]| {
            let text = String::from_utf8_lossy(row);
            text.split(|letter| has_bars && BARS.contains(&letter))
                .any(|part| barred.cells(part.as_bytes()).nth(1).is_some())
        };
        let are_words = || match size {
            Some(size) => barred.width(first) == size.cols,
            None => rows().all(|row| barred.is_row(row)),
        };
        let runs_together = if self.rows.by_words { !rows().any(has_separator) && !are_words() } else { has_bars };
        RowStyle { has_bars, runs_together }
    }

    fn read_gathered(&mut self, lines: &mut Vec<NumberedLine>, size: Option<Shape>, has_bars: bool) -> Result<Board> {
        let widths = lines.iter().map(|(_, line)| (looks_ruled(line), self.rows.width(line)));
        let cols = match (size, self.rows.padding) {
            (Some(size), _) => size.cols,
            (None, Some(_)) => widths.map(|(_, width)| width).max().unwrap_or(1),
            (None, None) => {
                widths.clone().find(|(is_ruled, _)| !is_ruled).or(widths.clone().next()).map_or(1, |(_, width)| width)
            }
        };
        // `---|---|---` has the length of a row. It is none if no other row writes its blanks so.
        let has_dashes = |(_, line): &NumberedLine| !looks_ruled(line) && line.contains(&b'-');
        let shortest_rule =
            if has_bars && size.is_none() && !lines.iter().any(has_dashes) { cols.saturating_sub(1) } else { cols };
        if lines.iter().any(|(_, line)| !self.is_ruled(line, shortest_rule, has_bars)) {
            lines.retain(|(_, line)| !self.is_ruled(line, shortest_rule, has_bars));
        }
        let shape = Shape { rows: lines.len(), cols: cols.max(1) };
        self.check_cell_count(shape)?;
        let mut board = Board { first_line: lines[0].0, ..self.blank_board(shape, shape.rows)? };
        for (row, &(number, line)) in (1..).zip(&*lines) {
            self.watch.spend(line.len())?;
            if row > 1 && number != lines[row - 2].0 + 1 {
                board.gaps.push((row, number));
            }
            if let Err(flaw) = self.rows.read(line, board.row_mut(row)) {
                self.postpone(self.flawed_row(flaw, line, number, row, size.unwrap_or(shape), size.is_some()))?;
            }
        }
        Ok(board)
    }
}

/// Whether a line holds nothing but the strokes that rules are drawn with, some of them level.
#[inline]
pub fn looks_ruled(line: &[u8]) -> bool {
    const LEVEL: [char; 5] = ['-', '=', '─', '━', '═'];
    let is_stroke = |letter| matches!(letter, '-' | '=' | '+' | '|' | '\u{2500}'..='\u{257f}') || is_gap(letter);
    line.iter().all(may_be_stroke)
        && str::from_utf8(line).is_ok_and(|text| text.chars().all(is_stroke) && text.matches(LEVEL).nth(1).is_some())
}

#[inline(always)]
fn may_be_stroke(byte: &u8) -> bool {
    matches!(byte, b'-' | b'=' | b'+' | b'|' | b' ' | b'\t' | 0x80..)
}
