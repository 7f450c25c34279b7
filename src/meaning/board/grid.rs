//! Reading the rows of one grid into a framed buffer.

use super::lines::point;
use super::pasted::looks_ruled;
use super::reader::{LONGEST_HEADER, Reader};
use super::rows::{BARS, RowFlaw, RowTarget, is_gap};
use super::slips::{EMPTY_FIELD, disguise};
use super::{Board, Fields, PatternTexts};
use crate::base::bits::Buffer;
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Shape;
use crate::base::limits::{MAX_CELLS, MAX_ROWS};
use crate::language::rules::{Cases, TileId};

/// The most places set aside for a grid of unknown height before any more of it is seen.
const FIRST_GUESS: usize = 64 << 20;

impl Reader<'_> {
    /// A board of this shape with nothing on it yet, and room for this many rows.
    pub(super) fn blank_board(&self, shape: Shape, room: usize) -> Result<Board> {
        let places = Shape { rows: room, ..shape }.place_count();
        let is_wide = self.puzzle.legend.has_wide_symbol();
        self.watch.afford(shape.place_count() * if is_wide { 5 } else { 1 })?;
        let symbols = Buffer::zeroed(places)?;
        // A file has at least a byte for each cell, whatever its header promises.
        symbols.warm_up(self.size.unwrap_or(0), || self.watch.threads() > 1);
        Ok(Board {
            shape,
            symbols,
            offsets: Buffer::zeroed(if is_wide { places } else { 0 })?,
            texts: PatternTexts::default(),
            fields: Fields::default(),
            counts: vec![0; self.puzzle.legend.symbols.len()],
            header: Vec::new(),
            case: self.case,
            file: self.lines.file.clone(),
            first_line: self.lines.number.max(1),
            gaps: Vec::new(),
            is_run_on: false,
            keepsake: Default::default(),
        })
    }

    pub(super) fn filled_grid(&self, shape: Shape, (symbol, offset): (TileId, u32)) -> Result<Board> {
        let mut board = self.blank_board(shape, shape.rows)?;
        for row in 1..=shape.rows {
            let cells = board.row_mut(row);
            cells.symbols.fill(symbol);
            cells.offsets.fill(offset);
        }
        board.counts[usize::from(symbol)] = shape.cell_count();
        Ok(board)
    }

    /// A grid whose size is known. Blank lines are passed over, unless a space is a symbol.
    pub(super) fn sized_grid(&mut self, shape: Shape) -> Result<Board> {
        self.finish_header()?;
        self.expect_row(1, shape)?;
        if let Some(board) = self.pasted_grid(Some(shape))? {
            return Ok(board);
        }
        let mut board = self.blank_board(shape, shape.rows)?;
        let mut row = 0;
        while row < shape.rows {
            row += 1;
            if row > 1 {
                let previous_line = self.lines.number;
                self.expect_row(row, shape)?;
                while self.is_ruled(self.lines.line(), shape.cols, false) {
                    self.expect_row(row, shape)?;
                }
                if self.lines.number != previous_line + 1 {
                    board.gaps.push((row, self.lines.number));
                }
            }
            if let Err(flaw) = self.rows.read(self.lines.line(), board.row_mut(row)) {
                let error = self.flawed_row(flaw, self.lines.line(), self.lines.number, row, shape, true);
                // A line of another width may be the next case's header, after a missing row.
                if self.rows.width(self.lines.line()) != shape.cols && !self.is_whole_grid(shape) {
                    return Err(error);
                }
                self.postpone(error)?;
            }
            row = self.narrow_rows(&mut board, row, shape.rows);
        }
        self.take_line();
        Ok(board)
    }

    /// Moves to the line of a row that the grid's size promises.
    #[inline]
    pub(super) fn expect_row(&mut self, row: usize, shape: Shape) -> Result<()> {
        let has_row = if self.rows.padding.is_some() { self.next_line()? } else { self.next_row()? };
        if has_row {
            return Ok(());
        }
        let error = Diagnostic::error(format!("the input ends after {} of {} rows", row - 1, shape.rows));
        Err(self.at_end(error.hint(self.header_hint("is the file cut off, or does its header promise too many rows?"))))
    }

    /// Whether a grid of this shape is the one line that holds all the rows of a board.
    fn is_whole_grid(&self, shape: Shape) -> bool {
        self.puzzle.format.is_on_one_line && shape.rows == 1
    }

    /// A grid whose rows run together. It reads the same with a line for each row.
    pub(super) fn one_line_grid(&mut self, shape: Shape) -> Result<Board> {
        self.finish_header()?;
        self.expect_row(1, shape)?;
        self.is_pending = true;
        let line = self.lines.line();
        let is_cell = |letter: &char| !is_gap(*letter) && !BARS.contains(letter);
        let characters = String::from_utf8_lossy(line).chars().filter(is_cell).count();
        let has_more_lines = match characters == shape.cell_count() {
            true => looks_ruled(line) && !self.rows.is_row(line),
            false => characters == shape.cols || self.rows.width(line) == shape.cols || self.is_drawn(line),
        };
        if has_more_lines || self.opens_json(line).is_some() {
            return self.sized_grid(shape);
        }
        let line = self.sized_grid(Shape { rows: 1, cols: shape.cell_count() })?;
        self.folded(&line, shape)
    }

    /// A board of one row, cut into the rows of another shape.
    pub(super) fn folded(&self, line: &Board, shape: Shape) -> Result<Board> {
        let (counts, texts) = (line.counts.clone(), line.texts.clone());
        let blank = self.blank_board(shape, shape.rows)?;
        let mut board = Board { counts, texts, first_line: line.first_line, is_run_on: true, ..blank };
        for (row, start) in (1..=shape.rows).zip(line.shape.row(1).step_by(shape.cols)) {
            let cells = board.row_mut(row);
            cells.symbols.copy_from_slice(&line.symbols[start..start + shape.cols]);
            cells.offsets.copy_from_slice(line.offsets.get(start..start + shape.cols).unwrap_or_default());
        }
        Ok(board)
    }

    /// A grid that runs to a blank line or the end.
    pub(super) fn open_grid(&mut self) -> Result<Board> {
        self.finish_header()?;
        if !self.next_row()? {
            return Err(
                self.at_end(Diagnostic::error("the input ends before its grid").hint("a grid has at least one row"))
            );
        }
        if let Some(board) = self.pasted_grid(None)? {
            return Ok(board);
        }
        let mut shape = Shape { rows: 1, cols: self.rows.width(self.lines.line()) };
        // Untouched pages cost nothing, so it is better to guess high.
        let guess = self.size.map_or(shape.cols, |bytes| bytes / (self.lines.line().len() + 1)) + 1;
        let most_rows = (MAX_CELLS / shape.cols).min(MAX_ROWS);
        let mut room = guess.min(self.size.map_or(FIRST_GUESS / shape.stride(), |_| most_rows)).max(1);
        self.check_cell_count(shape)?;
        let mut board = self.blank_board(shape, room)?;
        let opening = (self.lines.line().len() <= LONGEST_HEADER).then(|| self.lines.line().to_vec());
        let empty_fields = self.first_empty_fields();
        let mut last_length;
        loop {
            if let Err(flaw) = self.rows.read(self.lines.line(), board.row_mut(shape.rows)) {
                self.postpone(self.flawed_row(flaw, self.lines.line(), self.lines.number, shape.rows, shape, false))?;
            } else if let Some(first) = &empty_fields {
                self.check_empty_fields(first, shape.rows).or_else(|error| self.postpone(error))?;
            }
            shape.rows = self.narrow_rows(&mut board, shape.rows, room);
            last_length = self.lines.line().trim_ascii().len();
            let line_before = self.lines.number;
            if !self.next_open_row(shape.cols)? {
                self.take_line();
                if let Some(line) = opening.filter(|line| is_stray_header(line, shape, last_length)) {
                    let error = Diagnostic::error("the first line could be a header or a row");
                    let error = error.hint("this spec expects no header: remove it, or space it like the other rows");
                    return Err(point(
                        &self.lines.file,
                        board.first_line,
                        &line,
                        error,
                        0..line.len(),
                        "this is also the grid's size",
                    ));
                }
                return Ok(Board { shape, ..board });
            }
            shape.rows += 1;
            if self.lines.number != line_before + 1 {
                board.gaps.push((shape.rows, self.lines.number));
            }
            if shape.rows > room {
                self.check_cell_count(shape)?;
                room = (2 * room).min(most_rows);
                let larger = self.blank_board(shape, room)?;
                let (symbols, offsets) = (
                    std::mem::replace(&mut board.symbols, larger.symbols),
                    std::mem::replace(&mut board.offsets, larger.offsets),
                );
                board.symbols[..symbols.len()].copy_from_slice(&symbols);
                board.offsets[..offsets.len()].copy_from_slice(&offsets);
            }
        }
    }

    /// Moves past any ruled lines, and says whether a grid with no size goes on.
    #[inline]
    fn next_open_row(&mut self, cols: usize) -> Result<bool> {
        while self.lines.advance()? && !self.rows.is_blank(self.lines.line()) {
            if !self.is_ruled(self.lines.line(), cols, false) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn check_cell_count(&self, Shape { rows, cols }: Shape) -> Result<()> {
        if rows.saturating_mul(cols) <= MAX_CELLS && rows <= MAX_ROWS {
            return Ok(());
        }
        let error = Diagnostic::error(format!("a board of {rows} by {cols} cells is too large"));
        let error = error.hint(self.header_hint(&format!("a board has at most {MAX_CELLS} cells, in {MAX_ROWS} rows")));
        Err(self.lines.point(error, 0..self.lines.line().len(), "the limit is passed here"))
    }

    pub(super) fn flawed_row(
        &self,
        flaw: RowFlaw,
        line: &[u8],
        number: usize,
        row: usize,
        shape: Shape,
        is_sized: bool,
    ) -> Error {
        let (error, bytes, label) = match flaw {
            RowFlaw::Unknown(bytes) => {
                let text: String = String::from_utf8_lossy(&line[bytes.start..bytes.end.min(bytes.start + 40)]).into();
                // In a collection of boards, a title may stand above or below each.
                let is_collection = matches!(self.puzzle.format.cases, Cases::ToEnd);
                let hint = self.symbol_hint(&text, line, row == 1 && !is_sized || is_collection);
                (
                    Diagnostic::error(format!("unknown symbol '{text}' in row {row}")).hint(hint),
                    bytes,
                    "not in the legend".to_owned(),
                )
            }
            RowFlaw::Length(..) if let Some(word) = self.rows.split_word(line, shape.cols) => {
                let text = String::from_utf8_lossy(&line[word.start..word.end.min(word.start + 40)]);
                let hint = "a comma or a semicolon separates cells, unless a symbol of the legend holds one";
                (
                    Diagnostic::error(format!("unknown symbol '{text}' in row {row}")).hint(hint),
                    word,
                    "not in the legend".to_owned(),
                )
            }
            RowFlaw::Length(found, bytes) if is_sized && self.is_whole_grid(shape) => {
                let cells = if found == 1 { "cell" } else { "cells" };
                let error = Diagnostic::error(format!("this line has {found} {cells}, not {}", shape.cols));
                (error.hint("one line holds all the rows of a board"), bytes, "it should not end here".to_owned())
            }
            RowFlaw::Length(found, bytes) => {
                let hint = match (is_sized, row) {
                    _ if self.has_empty_field(line) && found < shape.cols => EMPTY_FIELD.to_owned(),
                    (true, 1) if found == shape.rows => format!(
                        "the sizes may be swapped: the header gives {} rows of {} cells",
                        shape.rows, shape.cols
                    ),
                    (true, 1) => self.header_hint("the header and the rows must agree on the width"),
                    (false, 2) => {
                        "if the first line is a header or a title, remove it: this spec expects none".to_owned()
                    }
                    _ if found < shape.cols => "every row has the same length; is the file cut off?".to_owned(),
                    _ => "every row has the same length".to_owned(),
                };
                let cells = if found == 1 { "cell" } else { "cells" };
                let label = if found < shape.cols {
                    format!("{} missing", shape.cols - found)
                } else {
                    format!("{} too many", found - shape.cols)
                };
                (
                    Diagnostic::error(format!("row {row} has {found} {cells}, not {}", shape.cols)).hint(hint),
                    bytes,
                    label,
                )
            }
            RowFlaw::Mixed(bytes) if self.rows.padding.is_some() && line.contains(&b'\t') => {
                let error = Diagnostic::error(format!("the cells of row {row} are separated unevenly"));
                (error.hint("a space is a cell here, so write spaces for each tab"), bytes, "after a tab".to_owned())
            }
            RowFlaw::Mixed(bytes) => {
                let error = Diagnostic::error(format!("the cells of row {row} are separated unevenly"));
                (
                    error.hint("put one separator between every two cells, or none at all"),
                    bytes,
                    "the spacing changes here".to_owned(),
                )
            }
        };
        point(&self.lines.file, number, line, error, bytes, label)
    }

    pub(super) fn symbol_hint(&self, text: &str, line: &[u8], may_be_title: bool) -> String {
        const MOST_LISTED: usize = 24;
        let legend = &self.puzzle.legend;
        let is_prose = line.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() > 1
            && line.iter().filter(|&&byte| self.rows.is_row(&[byte]) && byte != b' ').count() * 2 < line.len();
        if let Some(other) =
            [text.to_uppercase(), text.to_lowercase()].into_iter().find(|other| legend.find(other).is_some())
        {
            return format!("letter case matters: did you mean '{other}'?");
        } else if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            return "this is not UTF-8 text; save the file as UTF-8".to_owned();
        } else if let Some(hint) = disguise(text) {
            return hint.to_owned();
        }
        let mut listed: Vec<String> = Vec::new();
        let mut symbols = legend.cell_symbols().map(|(_, symbol)| symbol).peekable();
        while let Some(first) = symbols.next() {
            // The members of a range share its span, and are listed as it was written.
            while symbols.next_if(|next| next.span == first.span).is_some() {}
            listed.push(self.puzzle.quote(first.span).to_owned());
        }
        listed.truncate(MOST_LISTED);
        let is_frame = line.iter().filter(|&&byte| byte == b'-').count() * 2 > line.len() && line.len() > 4;
        let cause = if may_be_title && is_prose {
            "if this line is a title or a header, remove it; "
        } else if is_frame && text.contains(['*', '.', ':', '\'']) {
            "if this line is a frame, remove it, or draw its corners with `+`; "
        } else {
            ""
        };
        format!("{cause}the symbols are {}", listed.join(" "))
    }
}

/// Whether the first row of a grid of digits gives the size of the rest, and is spaced unlike it.
fn is_stray_header(line: &[u8], Shape { rows, cols }: Shape, row_length: usize) -> bool {
    let text = String::from_utf8_lossy(line);
    let sizes = || text.split_whitespace().map(|word| word.parse().ok());
    row_length == cols && (sizes().eq([Some(rows - 1), Some(cols)]) || sizes().eq([Some(cols), Some(rows - 1)]))
}

impl Board {
    pub(super) fn row_mut(&mut self, row: usize) -> RowTarget<'_> {
        let cells = self.shape.row(row);
        RowTarget {
            offsets: self.offsets.get_mut(cells.clone()).unwrap_or_default(),
            symbols: &mut self.symbols[cells],
            counts: &mut self.counts,
            texts: &mut self.texts,
        }
    }
}
