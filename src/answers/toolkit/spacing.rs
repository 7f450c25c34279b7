//! Holding a file to the judge's exact layout: each `read`, list, side, row and point on a line of its
//! own, words one space apart, plain numbers, and a line end after every line.
//!
//! The reader has already accepted the file, so only its white space and spelling are in question.

use super::Toolkit;
use super::case::{CellSymbol, is_point};
use super::judge::Text;
use super::totals::FileTotals;
use super::write::{gap, runs_to_blank_line};
use crate::base::error::{Diagnostic, Result};
use crate::language::rules::{Cases, FieldSort, InputStep, Layout, PointPart, Puzzle, Spellings, Type, plain_number};
use crate::meaning::board::{Board, Input};

/// What ends each line of an input.
#[derive(Clone, Copy)]
pub enum LineEnd {
    Lf,
    Crlf,
}

impl Toolkit<'_> {
    /// Fails unless a file is laid out exactly as the judge would write it, and keeps every limit.
    pub fn validate(&self, name: &str, bytes: &[u8], line_end: LineEnd) -> Result<()> {
        let (puzzle, text) = (self.puzzle(), String::from_utf8_lossy(bytes));
        let mut cursor = InputCursor {
            puzzle,
            file: Text { name, text: &text },
            line_end,
            at: 0,
            owes_blank_line: false,
            follows_comment: false,
        };
        let (mut totals, mut has_case) = (FileTotals::default(), false);
        cursor.skip_comments();
        self.spec.each_board(Input::new(name, bytes), false, self.watch, |board| {
            if !std::mem::replace(&mut has_case, true) {
                cursor.steps(&puzzle.format.preamble, board)?;
            }
            cursor.steps(&puzzle.format.steps, board)?;
            self.check_limits(board)?;
            self.add_to_totals(&mut totals, board)
        })?;
        if !has_case {
            let error = Diagnostic::error(format!("{name} holds no case"));
            return Err(error.hint("a judge's input has at least one").into());
        }
        if let Cases::Until(closing) = &puzzle.format.cases {
            cursor.start_line()?;
            cursor.take(&closing.join(" "), || format!("the closing line `{}`", closing.join(" ")))?;
            cursor.line_end()?;
        }
        if !cursor.rest().is_empty() {
            return Err(cursor.unexpected("the end of the file").into());
        }
        self.check_totals(&totals, name)
    }
}

struct InputCursor<'a> {
    puzzle: &'a Puzzle,
    file: Text<'a>,
    line_end: LineEnd,
    at: usize,
    owes_blank_line: bool,
    /// A comment has just been passed over. It serves as a blank line.
    follows_comment: bool,
}

/// What a word of an input may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WantedWord {
    Number,
    Heading,
    /// A word of a side or a layer: anything that the reader takes, but for a number that is not plain.
    Field,
}

impl WantedWord {
    fn of(sort: Type) -> Self {
        if sort == Type::Heading { Self::Heading } else { Self::Number }
    }
}

impl<'a> InputCursor<'a> {
    fn rest(&self) -> &'a str {
        &self.file.text[self.at..]
    }

    fn steps(&mut self, steps: &[InputStep], board: &Board) -> Result<()> {
        let (format, shape) = (&self.puzzle.format, board.shape);
        for step in steps {
            match step {
                InputStep::Read(fields) => {
                    self.line(fields.iter().map(|&at| WantedWord::of(format.fields[at].sort)))?
                }
                InputStep::List(list) if runs_to_blank_line(self.puzzle, step) => {
                    self.headings(board.header[*list].items().map_or(0, <[_]>::len))?;
                }
                InputStep::List(_) => self.list(WantedWord::Number)?,
                InputStep::Sides(field, sides) => {
                    for length in sides.iter().map(|side| side.places(shape).len()) {
                        match field.sort {
                            FieldSort::List => (0..length).try_for_each(|_| self.list(WantedWord::Field))?,
                            FieldSort::Number | FieldSort::Heading => self.line(vec![WantedWord::Field; length])?,
                        }
                    }
                }
                InputStep::Grid { layout: Layout::Filled(..), .. } => {}
                InputStep::Grid { layout, size } => self.grid(board, *layout, size.is_none())?,
                InputStep::Layer(_, Layout::Words) => {
                    (0..shape.rows).try_for_each(|_| self.line(vec![WantedWord::Field; shape.cols]))?
                }
                InputStep::Layer(..) => (0..shape.rows).try_for_each(|_| self.characters())?,
                InputStep::Points(points) => {
                    let count = points.count.evaluate(&|atom| Ok(board.header_value(atom)))?;
                    let wanted = points.parts.iter().map(|part| match part {
                        PointPart::Row | PointPart::Col => WantedWord::Number,
                        PointPart::Field(field) => WantedWord::of(field.sort.into()),
                    });
                    (0..count.to_int().unwrap_or(0)).try_for_each(|_| self.line(wanted.clone()))?;
                }
            }
            self.owes_blank_line |= runs_to_blank_line(self.puzzle, step) && !self.follows_comment;
        }
        Ok(())
    }

    fn next_word(&self) -> &'a str {
        let is_between = |letter: char| letter.is_whitespace() || matches!(letter, ',' | ';' | '\u{feff}');
        self.rest().split(is_between).next().unwrap_or_default()
    }

    fn word(&mut self, wanted: WantedWord) -> Result<()> {
        let word = self.next_word();
        let described = match wanted {
            WantedWord::Heading if self.puzzle.spelling.iter().all(|spelled| spelled != word) => "a heading",
            WantedWord::Field if word.is_empty() || word.starts_with('[') => "a word",
            WantedWord::Number if plain_number(word).is_none() => "a number in plain digits",
            WantedWord::Field if plain_number(word).is_none() && word.parse::<i64>().is_ok() => {
                "a number in plain digits"
            }
            _ => return self.take(word, String::new),
        };
        Err(self.unexpected(described).into())
    }

    fn line(&mut self, words: impl IntoIterator<Item = WantedWord>) -> Result<()> {
        self.start_line()?;
        for (index, wanted) in words.into_iter().enumerate() {
            if index > 0 {
                self.space()?;
            }
            self.word(wanted)?;
        }
        self.line_end()
    }

    /// A line of any number of words.
    fn list(&mut self, wanted: WantedWord) -> Result<()> {
        self.start_line()?;
        self.word(wanted)?;
        while self.rest().starts_with(' ') {
            self.space()?;
            self.word(WantedWord::Number)?;
        }
        self.line_end()
    }

    /// Headings, spaced as a list of them is printed, on any number of lines.
    fn headings(&mut self, count: usize) -> Result<()> {
        let spellings = Spellings::new(self.puzzle.compass, &self.puzzle.spelling);
        for index in 0..count {
            if index == 0 {
                self.start_line()?;
            } else if self.rest().starts_with(['\r', '\n']) {
                self.line_end()?;
            } else if !spellings.are_single() {
                self.space()?;
            }
            self.at += spellings.opening(self.rest().as_bytes()).ok_or_else(|| self.unexpected("a heading"))?.1;
        }
        if count > 0 { self.line_end() } else { Ok(()) }
    }

    /// A row of a layer of characters.
    fn characters(&mut self) -> Result<()> {
        self.start_line()?;
        match self.next_word() {
            "" => return Err(self.unexpected("a row of the layer").into()),
            row => self.at += row.len(),
        }
        self.line_end()
    }

    /// Where a space is a symbol, the rows of a grid with no size may leave it out at their ends.
    fn grid(&mut self, board: &Board, layout: Layout, is_open: bool) -> Result<()> {
        let (Puzzle { format, legend, .. }, shape) = (self.puzzle, board.shape);
        let width = if format.is_on_one_line { shape.cell_count() } else { shape.cols };
        self.start_line()?;
        for (index, cell) in shape.cells().enumerate() {
            if index % width > 0 {
                self.take(gap(layout), || "one space".into())?;
            }
            let glyph = (board.symbols()[cell.index()], board.offset(cell));
            let text = if is_point(format, glyph) { self.under_point(glyph)?.into() } else { board.text(legend, cell) };
            if !(is_open && text == " " && self.rest().starts_with(['\r', '\n'])) {
                self.take(&text, || format!("'{text}'"))?;
            }
            if (index + 1) % width == 0 {
                self.line_end()?;
            }
        }
        Ok(())
    }

    /// The longest symbol that stands here. A point has since been written over it.
    fn under_point(&self, point: CellSymbol) -> Result<&'a str> {
        const LONGEST: usize = 64;
        let starts = (1..=LONGEST).rev().filter_map(|length| self.rest().get(..length));
        let legend = &self.puzzle.legend;
        let found = starts
            .into_iter()
            .find(|text| legend.find(text).is_some() || legend.find_pattern(text).is_some())
            .unwrap_or_default();
        let text = |(symbol, offset): CellSymbol| legend.symbols[usize::from(symbol)].text.text(offset);
        match self.puzzle.format.beneath(point).map(text) {
            Some(wanted) if wanted != found && !found.is_empty() => {
                let error = Diagnostic::error(format!("expected '{wanted}', but found '{found}'"));
                let error = error.hint(format!("only `points` writes '{}', and only on '{wanted}'", text(point)));
                Err(self.file.point(error, self.at..self.at + found.len(), "here").into())
            }
            _ => Ok(found),
        }
    }

    fn space(&mut self) -> Result<()> {
        self.take(" ", || "one space".into())
    }

    fn start_line(&mut self) -> Result<()> {
        if std::mem::take(&mut self.owes_blank_line) { self.line_end() } else { Ok(()) }
    }

    fn line_end(&mut self) -> Result<()> {
        match self.line_end {
            LineEnd::Lf => self.take("\n", || "a line feed".into())?,
            LineEnd::Crlf => self.take("\r\n", || "a carriage return and a line feed".into())?,
        }
        self.skip_comments();
        Ok(())
    }

    /// Passes over the comments that start here, with any empty lines among and around them.
    fn skip_comments(&mut self) {
        let comments = &self.puzzle.format.comments;
        let is_comment = |line: &str| comments.iter().any(|opening| line.starts_with(opening));
        let is_skipped = |line: &&str| !comments.is_empty() && (is_comment(line) || matches!(*line, "\n" | "\r\n"));
        let lines = self.rest().split_inclusive('\n').take_while(is_skipped);
        self.follows_comment = lines.clone().any(is_comment);
        self.at += if self.follows_comment { lines.map(str::len).sum() } else { 0 };
    }

    fn take(&mut self, text: &str, describe: impl Fn() -> String) -> Result<()> {
        if !self.rest().starts_with(text) {
            return Err(self.unexpected(&describe()).into());
        }
        self.at += text.len();
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let next = self.rest().chars().next();
        let found = match next {
            None => "the end of the file".to_owned(),
            Some(' ') => "a space".to_owned(),
            Some('\t') => "a tab".to_owned(),
            Some('\r') => "a carriage return".to_owned(),
            Some('\n') => "a line feed".to_owned(),
            Some('\u{feff}') => "a byte-order mark".to_owned(),
            Some(other) => format!("{other:?}"),
        };
        let hint = match (next, self.line_end) {
            (Some('\r'), LineEnd::Lf) => "for a judge whose lines end as on Windows, such as Polygon, add `--crlf`",
            (Some('\n'), LineEnd::Crlf) => "`--crlf` asks for one carriage return and one line feed after each line",
            _ => "a judge's input is UTF-8, with words one space apart and one line end after each line",
        };
        let error = Diagnostic::error(format!("expected {wanted}, but found {found}")).hint(hint);
        self.file.point(error, self.at..self.at + next.map_or(0, char::len_utf8), "here")
    }
}
