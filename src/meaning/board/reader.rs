//! Following a spec's `input` statement through a file: its cases, and the items of each.

use std::io::Read;

use super::header::parts_words;
use super::lines::Lines;
use super::rows::{RowReader, RowStyle, skip};
use super::sides::SideValues;
use super::{Board, Fields};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Shape;
use crate::base::limits::{MAX_BLANK_LINES, MAX_CELLS};
use crate::base::watch::Watch;
use crate::language::rules::{Cases, Expr, HeaderField, InputStep, Layout, Puzzle, Spellings, Type, Value};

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
    pub(super) spellings: Spellings,
    pub(super) size: Option<usize>,
    /// The case being read, from 1.
    pub(super) case: usize,
    pub(super) is_bare: bool,
    /// How much of the current line has been taken.
    pub(super) taken: usize,
    /// The current line has been looked at, and none of it taken.
    pub(super) is_pending: bool,
    pub(super) header: Vec<Value>,
    /// The sides of the current case, which may be read before its grid.
    pub(super) sides: Vec<SideValues>,
    /// How many items the lists at those sides hold.
    pub(super) side_items: usize,
    /// `None` while that is unknown, or if a closing line says so instead.
    cases_left: Option<usize>,
    /// The file's first line could be a row, so a header that goes wrong may simply be missing.
    pub(super) opens_with_row: bool,
    /// The first mistake in the current case that leaves the case's end in no doubt.
    pub(super) mistake: Option<Error>,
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
            lines: Lines::new(input.name, input.bytes, watch).with_comments(puzzle),
            rows: RowReader::new(puzzle, RowStyle::default()),
            spellings: Spellings::new(puzzle.compass, &puzzle.spelling),
            size: input.size,
            case: 0,
            is_bare,
            taken: 0,
            is_pending: false,
            header: puzzle.format.fields.iter().map(supplied).collect(),
            sides: Vec::new(),
            side_items: 0,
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
            Cases::ToEnd if self.cases_left.is_none() => self.has_case()?,
            _ => self.cases_left != Some(0),
        };
        if !has_case {
            self.cases_left = Some(0);
            return self.expect_end().map(|()| None);
        }
        self.case += 1;
        let first_word = self.unread_word().filter(|_| self.cases_left.is_none());
        let board = if self.is_bare { self.bare_board() } else { self.board() };
        // A case that takes nothing from the file would come again for ever.
        if board.is_ok() && first_word.is_some() && self.unread_word() == first_word {
            return self.expect_end().map(|()| None);
        }
        let board = board.and_then(|board| self.with_sides_and_patterns(board));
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

    /// The line and the byte at which the next word starts, if that is on the current line.
    fn unread_word(&self) -> Option<(usize, usize)> {
        let start = skip(self.lines.line(), self.taken, parts_words);
        (start < self.lines.line().len()).then_some((self.lines.number, start))
    }

    /// Reads an input that holds just the case with this number, after a preamble that gave these values.
    pub fn lone_case(mut self, header: &[Value], case: usize) -> Result<Board> {
        (self.header, self.case) = (header.to_vec(), case);
        let board = self.board().and_then(|board| self.with_sides_and_patterns(board));
        self.mistake.map_or(board, Err).map(|board| Board { header: self.header, ..board })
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
            Cases::Until(_) | Cases::ToEnd => Ok(None),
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

    pub(super) fn step(&mut self, step: &InputStep, board: &mut Option<Board>) -> Result<()> {
        let format = &self.puzzle.format;
        match (step, board) {
            (InputStep::Read(_) | InputStep::List(_), _) => {
                step.header_values().iter().try_for_each(|&at| self.header_value(at))?
            }
            (InputStep::Sides(field, sides), board) => {
                let shape = match (board, format.written_size()) {
                    (Some(board), _) => board.shape,
                    (None, Some(size)) => self.shape(size)?,
                    (None, None) => return Err(Error::Fault("a side has no length".into())),
                };
                sides.iter().try_for_each(|&side| self.side(*field, side, Some(side.places(shape).len())))?;
            }
            (InputStep::Grid { size, layout }, board) => {
                let grid = match (size.as_ref().map(|size| self.shape(size)).transpose()?, *layout) {
                    (None, _) => self.open_grid()?,
                    (Some(shape), Layout::Filled(symbol, offset)) => self.filled_grid(shape, (symbol, offset))?,
                    (Some(shape), _) if format.is_on_one_line => self.one_line_grid(shape)?,
                    (Some(shape), _) => self.sized_grid(shape)?,
                };
                *board = Some(self.with_empty_fields(grid)?);
            }
            (InputStep::Layer(field, layout), Some(board)) => self.layer(board, *field, *layout)?,
            (InputStep::Points(points), Some(board)) => {
                for _ in 0..self.amount(&points.count, "points", 0, Some(board.shape))? {
                    self.point(board, points)?;
                }
            }
            (InputStep::Layer(..) | InputStep::Points(_), None) => {
                return Err(Error::Fault("there is no grid yet".into()));
            }
        }
        Ok(())
    }

    fn shape(&self, [rows, cols]: &[Expr; 2]) -> Result<Shape> {
        let shape = Shape { rows: self.amount(rows, "rows", 1, None)?, cols: self.amount(cols, "columns", 1, None)? };
        self.check_cell_count(shape).map(|()| shape)
    }

    pub(super) fn with_empty_fields(&self, mut board: Board) -> Result<Board> {
        let format = &self.puzzle.format;
        if !format.place_fields.is_empty() {
            self.watch
                .afford(format.place_fields.len().saturating_mul(board.shape.place_count() * size_of::<u32>()))?;
            board.fields = Fields::empty(format, board.shape);
        }
        Ok(board)
    }

    fn with_sides_and_patterns(&mut self, mut board: Board) -> Result<Board> {
        if !self.puzzle.format.place_fields.is_empty() {
            self.place_sides(&mut board)?;
            board.fill_pattern_fields(&self.puzzle.legend);
        }
        Ok(board)
    }

    pub(super) fn evaluate(&self, expr: &Expr, shape: Option<Shape>) -> Result<Value> {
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

    /// Whether anything is left to read. Its line is looked at, and none of it taken.
    pub(super) fn goes_on(&mut self) -> Result<bool> {
        if !self.is_pending && skip(self.lines.line(), self.taken, parts_words) < self.lines.line().len() {
            return Ok(true);
        }
        self.is_pending = self.next_row()?;
        self.taken = if self.is_pending { 0 } else { self.lines.line().len() };
        Ok(self.is_pending)
    }

    /// Whether `cases { ... }` has another case. A file with none is taken for a mistake.
    fn has_case(&mut self) -> Result<bool> {
        match self.goes_on()? {
            false if self.case == 0 && self.puzzle.format.preamble.is_empty() => {
                Err(self.at_end(Diagnostic::error("the input holds no board").hint("is this the right file?")))
            }
            goes_on => Ok(goes_on),
        }
    }

    /// Whether the cases end here. If a line says so, it is taken.
    fn is_closed_by(&mut self, closing: &[String]) -> Result<bool> {
        if !self.find_word()? {
            return if self.lines.number == 0 { Err(self.empty()) } else { Ok(true) };
        }
        let rest = String::from_utf8_lossy(&self.lines.line()[self.taken..]);
        let wanted = closing.iter().flat_map(|text| text.split(parts_words)).filter(|word| !word.is_empty());
        let is_closed = rest.split(parts_words).filter(|word| !word.is_empty()).eq(wanted);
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

    pub(super) fn endless_blanks(&self) -> Error {
        let error = Diagnostic::error(format!("the input has more than {MAX_BLANK_LINES} blank lines in a row"));
        self.lines.point(error.hint("is this the right file?"), 0..0, "still blank here")
    }

    fn expect_end(&mut self) -> Result<()> {
        let last_line = self.lines.number;
        if !self.find_word()? {
            return Ok(());
        }
        let is_open = self.is_bare || self.puzzle.format.written_size().is_none();
        let hint = match (self.rows.is_row(self.lines.line()) && self.lines.number > last_line, is_open) {
            (true, true) => "a blank line ends a grid that has no header; remove the blank line".to_owned(),
            (true, false) => self.header_hint("the grid has more rows than its header says"),
            _ if self.ends_with_headings() => {
                let known: Vec<&str> = self.spellings.iter().map(|(text, _)| text).collect();
                format!("the headings are {}, and a blank line ends them", known.join(" "))
            }
            _ => self.header_hint("remove it, or check the counts in the header"),
        };
        let error = Diagnostic::error("the input goes on after its last board").hint(hint);
        Err(self.lines.point(error, self.taken..self.lines.line().len(), "left over"))
    }

    fn ends_with_headings(&self) -> bool {
        let format = &self.puzzle.format;
        matches!(format.steps.last(), Some(InputStep::List(list)) if format.fields[*list].sort == Type::List(&Type::Heading))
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
