//! Holding a file to the judge's exact layout: each `read`, row and point on a line of its own,
//! words one space apart, plain numbers, and a line end after every line.
//!
//! The reader has already accepted the file, so only its white space and spelling are in question.

use super::Toolkit;
use super::case::{Glyph, has_open_grid, is_point};
use super::judge::Text;
use super::totals::Totals;
use crate::base::error::{Diagnostic, Result};
use crate::language::rules::{Cases, Layout, Points, Puzzle, Step, Type};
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
        let mut cursor = Cursor { puzzle, file: Text { name, text: &text }, line_end, at: 0 };
        let mut totals = Totals::default();
        self.spec.each_board(Input::new(name, bytes), false, self.watch, |board| {
            match board.case {
                1 => cursor.steps(&puzzle.format.preamble, board)?,
                _ if has_open_grid(&puzzle.format) => cursor.line_end()?,
                _ => {}
            }
            cursor.steps(&puzzle.format.steps, board)?;
            self.check_limits(board)?;
            self.add_to_totals(&mut totals, board)
        })?;
        if cursor.at == 0 {
            let error = Diagnostic::error(format!("{name} holds no case"));
            return Err(error.hint("a judge's input has at least one").into());
        }
        if let Cases::Until(closing) = &puzzle.format.cases {
            cursor.take(&closing.join(" "), || format!("the closing line `{}`", closing.join(" ")))?;
            cursor.line_end()?;
        }
        if !cursor.rest().is_empty() {
            return Err(cursor.unexpected("the end of the file").into());
        }
        self.check_totals(&totals, name)
    }
}

struct Cursor<'a> {
    puzzle: &'a Puzzle,
    file: Text<'a>,
    line_end: LineEnd,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.file.text[self.at..]
    }

    fn steps(&mut self, steps: &[Step], board: &Board) -> Result<()> {
        for step in steps {
            match step {
                Step::Read(fields) => {
                    self.line(fields.iter().map(|&at| self.puzzle.format.fields[at].sort == Type::Heading))?
                }
                Step::Grid { layout: Layout::Filled(..), .. } => {}
                Step::Grid { layout, .. } => self.grid(board, *layout)?,
                Step::List(_) | Step::Sides(..) | Step::Layer(..) => {}
                Step::Points(Points { count, .. }) => {
                    let count = count.evaluate(&|atom| Ok(board.header_value(atom)))?;
                    (0..count.to_int().unwrap_or(0)).try_for_each(|_| self.line([false; 2]))?;
                }
            }
        }
        Ok(())
    }

    /// A line of words, each a heading or else a number.
    fn line(&mut self, are_headings: impl IntoIterator<Item = bool>) -> Result<()> {
        for (index, is_heading) in are_headings.into_iter().enumerate() {
            if index > 0 {
                self.space()?;
            }
            let word = self.rest().split([' ', '\t', '\r', '\n', ',', ';']).next().unwrap_or_default();
            match is_heading {
                true if self.puzzle.spelling.iter().any(|spelled| spelled == word) => {}
                true => return Err(self.unexpected("a heading").into()),
                false if word.parse().is_ok_and(|number: i64| number.to_string() == word) => {}
                false => return Err(self.unexpected("a number in plain digits").into()),
            }
            self.at += word.len();
        }
        self.line_end()
    }

    fn grid(&mut self, board: &Board, layout: Layout) -> Result<()> {
        for cell in board.shape.cells() {
            let (_, col) = board.shape.coordinates(cell);
            if col > 1 && layout == Layout::Words {
                self.space()?;
            }
            let (format, glyph) = (&self.puzzle.format, (board.symbols()[cell.index()], board.offset(cell)));
            let text = match is_point(format, glyph) {
                true => self.under_point(glyph)?.into(),
                false => board.text(&self.puzzle.legend, cell),
            };
            self.take(&text, || format!("'{text}'"))?;
            if col == board.shape.cols {
                self.line_end()?;
            }
        }
        Ok(())
    }

    /// The longest symbol that stands here. A point has since been written over it.
    fn under_point(&self, point: Glyph) -> Result<&'a str> {
        const LONGEST: usize = 64;
        let starts = (1..=LONGEST).rev().filter_map(|length| self.rest().get(..length));
        let legend = &self.puzzle.legend;
        let found = starts.into_iter().find(|text| legend.find(text).is_some()).unwrap_or_default();
        let text = |(symbol, offset): Glyph| legend.symbols[usize::from(symbol)].text.text(offset);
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

    fn line_end(&mut self) -> Result<()> {
        match self.line_end {
            LineEnd::Lf => self.take("\n", || "a line feed".into()),
            LineEnd::Crlf => self.take("\r\n", || "a carriage return and a line feed".into()),
        }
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
