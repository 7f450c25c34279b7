//! Following a spec's `input` statement through a file: headers, cases, grids and points.

use std::io::Read;
use std::ops::Range;

use super::Board;
use super::lines::Lines;
use super::rows::{RowReader, is_gap, skip};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Shape;
use crate::base::limits::{MAX_BLANK_LINES, MAX_CELLS};
use crate::base::watch::Watch;
use crate::language::rules::{Atom, Cases, Expr, HeaderField, Layout, Puzzle, Step, TileId, Value};

/// No more than this of a line is looked at to tell a header from a row.
pub(super) const LONGEST_HEADER: usize = 200;

/// A grid file, or anything else that holds one.
pub struct Input<'a> {
    name: &'a str,
    bytes: Box<dyn Read + 'a>,
    size: Option<usize>,
}

impl<'a> Input<'a> {
    /// Reads from a stream. Messages call it `name`.
    pub fn new(name: &'a str, bytes: impl Read + 'a) -> Self {
        Self { name, bytes: Box::new(bytes), size: None }
    }

    /// Says how many bytes to expect, which saves copying a large grid that has no header.
    pub fn sized(self, bytes: u64) -> Self {
        Self { size: usize::try_from(bytes).ok().filter(|&bytes| bytes > 0), ..self }
    }
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::new("<input>", text.as_bytes()).sized(text.len() as u64)
    }
}

/// Gives the boards of an input one at a time.
pub struct Reader<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) watch: &'a Watch,
    pub(super) lines: Lines<'a>,
    pub(super) rows: RowReader<'a>,
    pub(super) size: Option<usize>,
    /// The case being read, from 1.
    pub(super) case: usize,
    is_bare: bool,
    /// How much of the current line has been taken.
    taken: usize,
    /// The current line has been looked at, and none of it taken.
    is_pending: bool,
    header: Vec<Value>,
    /// `None` while that is unknown, or if a closing line says so instead.
    cases_left: Option<usize>,
    /// The file's first line could be a row, so a header that goes wrong may simply be missing.
    opens_with_row: bool,
    /// The first mistake in the current case that leaves the case's end in no doubt.
    mistake: Option<Error>,
    /// The last error was such a mistake, so the next case can be read.
    pub can_go_on: bool,
}

impl<'a> Reader<'a> {
    /// A bare input holds one grid and nothing else.
    pub fn new(puzzle: &'a Puzzle, input: Input<'a>, is_bare: bool, watch: &'a Watch) -> Self {
        let supplied = |field: &HeaderField| field.supplied.clone().unwrap_or(Value::Int(1));
        Self {
            puzzle,
            watch,
            lines: Lines::new(input.name, input.bytes, watch),
            rows: RowReader::new(puzzle),
            size: input.size,
            case: 0,
            is_bare,
            taken: 0,
            is_pending: false,
            header: puzzle.format.fields.iter().map(supplied).collect(),
            cases_left: None,
            opens_with_row: false,
            mistake: None,
            can_go_on: false,
        }
    }

    /// The next board. The last one is given only once nothing is left over after it.
    pub fn next_board(&mut self) -> Result<Option<Board>> {
        let format = &self.puzzle.format;
        self.can_go_on = false;
        if self.case == 0 {
            self.cases_left = self.count_cases()?;
        }
        let has_case = match &format.cases {
            Cases::Until(closing) if self.cases_left.is_none() => !self.is_closed_by(closing)?,
            _ => self.cases_left != Some(0),
        };
        if !has_case {
            self.cases_left = Some(0);
            return self.expect_end().map(|()| None);
        }
        self.case += 1;
        let board = if self.is_bare { self.bare_board() } else { self.board() };
        self.cases_left = self.cases_left.map(|left| left - 1);
        if let Some(mistake) = self.mistake.take() {
            self.can_go_on = board.is_ok();
            return Err(self.in_case(mistake));
        }
        let mut board = board.map_err(|error| self.in_case(error))?;
        board.header.clone_from(&self.header);
        if self.cases_left == Some(0) {
            self.expect_end()?;
        }
        Ok(Some(board))
    }

    /// Keeps an error until the end of its case, so that the cases after it can still be read.
    pub(super) fn postpone(&mut self, error: Error) -> Result<()> {
        if matches!(self.puzzle.format.cases, Cases::One) {
            return Err(error);
        }
        self.mistake.get_or_insert(error);
        Ok(())
    }

    fn count_cases(&mut self) -> Result<Option<usize>> {
        if self.is_bare {
            return Ok(Some(1));
        }
        for step in &self.puzzle.format.preamble {
            self.step(step, &mut None)?;
        }
        match &self.puzzle.format.cases {
            Cases::One => Ok(Some(1)),
            Cases::Counted(count) => self.amount(count, "cases", 0, None).map(Some),
            Cases::Until(_) => Ok(None),
        }
    }

    fn in_case(&self, error: Error) -> Error {
        match self.puzzle.format.cases {
            Cases::One => error,
            _ => error.prefixed(&format!("case {}", self.case)),
        }
    }

    fn board(&mut self) -> Result<Board> {
        let mut board = None;
        for step in &self.puzzle.format.steps {
            self.step(step, &mut board)?;
        }
        let board = board.ok_or_else(|| Error::Fault("the format has no grid".into()))?;
        for (name, size) in [("rows", board.shape.rows), ("cols", board.shape.cols)] {
            let field = self.puzzle.format.fields.iter().position(|field| field.name == name);
            if let Some(read) = field.map(|field| &self.header[field]).filter(|read| **read != size.into()) {
                let error = Diagnostic::error(format!(
                    "the header gives `{name}` as {}, but the board has {size}",
                    self.puzzle.spell(read)
                ));
                let error = error
                    .hint("`rows` and `cols` are the board's size; correct the header, or read it under other names");
                return Err(board
                    .point_at(self.puzzle, board.shape.place(1, 1), error, "the board starts here")
                    .into());
            }
        }
        Ok(board)
    }

    fn step(&mut self, step: &Step, board: &mut Option<Board>) -> Result<()> {
        match (step, board) {
            (Step::Read(fields), _) => fields.iter().try_for_each(|&field| self.field(field))?,
            (Step::Grid { size: None, .. }, board) => *board = Some(self.open_grid()?),
            (Step::Grid { size: Some([rows, cols]), layout }, board) => {
                let shape =
                    Shape { rows: self.amount(rows, "rows", 1, None)?, cols: self.amount(cols, "columns", 1, None)? };
                self.check_cell_count(shape)?;
                *board = Some(match *layout {
                    Layout::Filled(symbol, offset) => self.filled_grid(shape, (symbol, offset))?,
                    _ => self.sized_grid(shape)?,
                });
            }
            (Step::Points { count, symbol }, Some(board)) => {
                for _ in 0..self.amount(count, "points", 0, Some(board.shape))? {
                    self.point(board, *symbol)?;
                }
            }
            (Step::Points { .. }, None) => return Err(Error::Fault("points come before the grid".into())),
        }
        Ok(())
    }

    /// A grid alone. The header values that are its sizes are taken from it.
    fn bare_board(&mut self) -> Result<Board> {
        let format = &self.puzzle.format;
        let board = self.open_grid()?;
        let sides = [("rows", board.shape.rows), ("cols", board.shape.cols)];
        let written = format.steps.iter().find_map(|step| match step {
            Step::Grid { size, .. } => size.as_ref(),
            _ => None,
        });
        for (index, field) in format.fields.iter().enumerate().filter(|(_, field)| field.supplied.is_none()) {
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
            let matters = side.any_atom(&mut |atom| matches!(atom, Atom::Header(field) if format.fields[field].matters || format.fields[field].supplied.is_some()));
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
        Ok(board)
    }

    fn evaluate(&self, expr: &Expr, shape: Option<Shape>) -> Result<Value> {
        let shape = shape.unwrap_or(Shape { rows: 0, cols: 0 });
        expr.evaluate(&|atom| Ok(super::header_value(atom, &self.header, shape, self.case)))
    }

    /// How many of something the header asks for.
    fn amount(&self, expr: &Expr, what: &str, least: usize, shape: Option<Shape>) -> Result<usize> {
        let value = self.evaluate(expr, shape)?;
        let amount = value.to_int().and_then(|amount| usize::try_from(amount).ok());
        // Cases are answered one at a time, so any number of them will do.
        let most = if shape.is_some() { MAX_CELLS } else { usize::MAX };
        amount.filter(|amount| (least..=most).contains(amount)).ok_or_else(|| {
            let error = Diagnostic::error(format!("the header asks for {} {what}", self.puzzle.spell(&value)));
            let hint = if amount > Some(most) {
                format!("it must be at most {most}")
            } else {
                format!("it must be {least} or more")
            };
            let error = error.hint(self.header_hint(&hint));
            self.lines.point(error, 0..self.taken, "this header")
        })
    }

    fn field(&mut self, index: usize) -> Result<()> {
        let field = &self.puzzle.format.fields[index];
        // A value that is supplied replaces the file's, and may be all that there is.
        if field.supplied.is_some() && !self.find_word()? {
            return Ok(());
        }
        let value = match field.is_heading {
            true => self.heading(&field.name)?,
            false => Value::Int(self.integer(&field.name)?.0),
        };
        self.header[index] = field.supplied.clone().unwrap_or(value);
        Ok(())
    }

    fn point(&mut self, board: &mut Board, (symbol, offset): (TileId, u32)) -> Result<()> {
        let ((row, _), (col, bytes)) = (self.integer("row")?, self.integer("col")?);
        let Some(cell) = board.shape.checked_place(row, col).filter(|&place| board.shape.is_cell(place)) else {
            let Shape { rows, cols } = board.shape;
            let error = Diagnostic::error(format!("the point ({row}, {col}) is not on the board"));
            let error = error.hint(format!("a point is a row from 1 to {rows}, then a column from 1 to {cols}"));
            return self.postpone(self.lines.point(error, bytes, "the point ends here"));
        };
        board.counts[usize::from(board.symbols[cell.index()])] -= 1;
        board.counts[usize::from(symbol)] += 1;
        board.symbols[cell.index()] = symbol;
        if let Some(slot) = board.offsets.get_mut(cell.index()) {
            *slot = offset;
        }
        Ok(())
    }

    fn integer(&mut self, name: &str) -> Result<(i64, Range<usize>)> {
        let bytes = self.word(name)?;
        let text = String::from_utf8_lossy(&self.lines.line()[bytes.clone()]);
        text.parse().map(|number| (number, bytes.clone())).map_err(|_| {
            let hint = if text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
                && text != "-"
                && !self.opens_with_row
            {
                "the number does not fit in 64 bits"
            } else if text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
                "this is not UTF-8 text; save the file as UTF-8"
            } else if self.rows.is_row(self.lines.line()) && !self.opens_with_row {
                "this looks like a row: is a number missing before it, or has the grid more rows than its header says?"
            } else if self.opens_with_row && self.lines.number == 1 {
                "the file should start with its header"
            } else if bytes.start == 0 && !text.starts_with(|first: char| first.is_ascii_digit()) {
                "if this line is a title or a comment, remove it"
            } else {
                "write a whole number in plain digits"
            };
            let error = Diagnostic::error(format!("expected a number for `{name}`")).hint(self.header_hint(hint));
            self.lines.point(error, bytes, "not a number")
        })
    }

    fn heading(&mut self, name: &str) -> Result<Value> {
        let bytes = self.word(name)?;
        let spelled = |heading: crate::base::geometry::Heading| self.puzzle.spelling[heading.index()].as_str();
        let found = self
            .puzzle
            .compass
            .iter()
            .find(|&heading| spelled(heading).as_bytes() == &self.lines.line()[bytes.clone()]);
        found.map(Value::Heading).ok_or_else(|| {
            let known: Vec<&str> = self.puzzle.compass.iter().map(spelled).collect();
            let error = Diagnostic::error(format!("expected a heading for `{name}`"))
                .hint(format!("the headings are {}", known.join(" ")));
            self.lines.point(error, bytes, "not a heading")
        })
    }

    fn word(&mut self, name: &str) -> Result<Range<usize>> {
        if !self.find_word()? {
            let error = Diagnostic::error(format!("the input ends before `{name}`"));
            return Err(
                self.at_end(error.hint(self.header_hint("is the file cut off, or does it promise too many cases?")))
            );
        }
        let start = self.taken;
        self.is_pending = false;
        self.taken = skip(self.lines.line(), start, |letter| !parts_words(letter));
        Ok(start..self.taken)
    }

    /// Moves to the start of the next word, on this line or a later one, if there is one.
    fn find_word(&mut self) -> Result<bool> {
        for _ in 0..=MAX_BLANK_LINES {
            self.taken = skip(self.lines.line(), self.taken, parts_words);
            if self.taken < self.lines.line().len() {
                if self.lines.number == 1 && self.taken == 0 {
                    self.opens_with_row = self.could_be_row();
                }
                return Ok(true);
            }
            if !self.lines.advance()? {
                self.take_line();
                return Ok(false);
            }
            self.taken = 0;
        }
        Err(self.endless_blanks())
    }

    /// Whether the current line is made of symbols, and is not plainly the header.
    fn could_be_row(&self) -> bool {
        let line = &self.lines.line()[..self.lines.line().len().min(LONGEST_HEADER)];
        self.puzzle.format.reads_rows() && self.rows.is_row(line)
    }

    /// Adds to a hint about the header that it may be missing.
    pub(super) fn header_hint(&self, hint: &str) -> String {
        match self.opens_with_row && self.case <= 1 {
            true => format!("{hint}; if the file holds only the grid, with no header, add `--bare`"),
            false => hint.to_owned(),
        }
    }

    /// Whether the cases end here. If a line says so, it is taken.
    fn is_closed_by(&mut self, closing: &[String]) -> Result<bool> {
        if !self.find_word()? {
            return if self.lines.number == 0 { Err(self.empty()) } else { Ok(true) };
        }
        let rest = String::from_utf8_lossy(&self.lines.line()[self.taken..]);
        let is_closed = rest.split(parts_words).filter(|word| !word.is_empty()).eq(closing);
        if is_closed {
            self.take_line();
        }
        self.is_pending = !is_closed;
        Ok(is_closed)
    }

    /// Makes sure that no word is left on the line before a grid.
    pub(super) fn finish_header(&mut self) -> Result<()> {
        let line = self.lines.line();
        let surplus = skip(line, self.taken, parts_words);
        if surplus == line.len() || self.is_pending {
            return Ok(());
        }
        let error = Diagnostic::error("the header has more in it than the spec reads");
        Err(self.lines.point(
            error.hint(self.header_hint("the grid starts on a line of its own")),
            surplus..line.len(),
            "left over",
        ))
    }

    pub(super) fn take_line(&mut self) {
        self.taken = self.lines.line().len();
    }

    /// Moves to the next line that has not been read.
    #[inline]
    pub(super) fn next_line(&mut self) -> Result<bool> {
        Ok(std::mem::take(&mut self.is_pending) || self.lines.advance()?)
    }

    /// Moves to the next line that holds a cell.
    #[inline]
    pub(super) fn next_row(&mut self) -> Result<bool> {
        for _ in 0..=MAX_BLANK_LINES {
            if !self.next_line()? {
                return Ok(false);
            }
            if !self.rows.is_blank(self.lines.line()) {
                return Ok(true);
            }
        }
        Err(self.endless_blanks())
    }

    fn endless_blanks(&self) -> Error {
        let error = Diagnostic::error(format!("the input has more than {MAX_BLANK_LINES} blank lines in a row"));
        self.lines.point(error.hint("is this the right file?"), 0..0, "still blank here")
    }

    fn expect_end(&mut self) -> Result<()> {
        let last_line = self.lines.number;
        if !self.find_word()? {
            return Ok(());
        }
        let is_open =
            self.is_bare || self.puzzle.format.steps.iter().any(|step| matches!(step, Step::Grid { size: None, .. }));
        let hint = match (self.rows.is_row(self.lines.line()) && self.lines.number > last_line, is_open) {
            (true, true) => "a blank line ends a grid that has no header; remove the blank line".to_owned(),
            (true, false) => self.header_hint("the grid has more rows than its header says"),
            _ => self.header_hint("remove it, or check the counts in the header"),
        };
        let error = Diagnostic::error("the input goes on after its last board").hint(hint);
        Err(self.lines.point(error, self.taken..self.lines.line().len(), "left over"))
    }

    fn empty(&self) -> Error {
        let error = Diagnostic::error(format!("{} is empty", self.lines.file));
        error.hint("give a grid file, or pipe a grid to standard input").into()
    }

    /// Points at the end of the input, or says that it is empty.
    pub(super) fn at_end(&self, error: Diagnostic) -> Error {
        if self.lines.number == 0 {
            return self.empty();
        }
        let end = self.lines.line().len();
        self.lines.point(error, end..end, "the input ends here")
    }
}

/// Whether a character separates the words of a header, as a spreadsheet's commas do too.
fn parts_words(letter: char) -> bool {
    is_gap(letter) || matches!(letter, ',' | ';' | '\x1a')
}
