//! A printed output, and which differences in it do not count.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::{Diagnostic, Source};

/// A file's name and its text.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Text<'_> {
    /// Where the line that holds a byte starts.
    pub(super) fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The line from a byte on, without the white space at its end.
    pub(super) fn rest_of_line(&self, at: usize) -> &str {
        self.text[at..].split('\n').next().unwrap_or_default().trim_end()
    }

    /// Puts a label on some bytes within one line.
    pub fn point(&self, error: Diagnostic, bytes: Range<usize>, label: &str) -> Diagnostic {
        let start = self.line_start(bytes.start);
        let line = self.text[start..].split('\n').next().unwrap_or_default();
        let origin = (1 + self.text[..start].matches('\n').count(), 1);
        let source = Arc::new(Source { name: self.name.to_owned(), text: line.to_owned(), origin });
        error.label((bytes.start - start..line.len().min(bytes.end - start)).into(), label).within(&source)
    }
}

/// How two outputs are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Likeness {
    /// Line by line. White space at the end of a line, and at the end of the output, does not count.
    #[default]
    Lines,
    /// Word by word, in either letter case.
    Tokens,
}

impl Likeness {
    pub fn are_alike(self, one: &str, other: &str) -> bool {
        let output = Output { file: Text { name: "", text: one }, likeness: self };
        output.after(output.start(), other).is_some_and(|end| output.is_over(end.solid))
    }
}

/// How far an output has matched some expected text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OutputCursor {
    /// Just past the last character matched that is not white space.
    pub solid: usize,
    /// Past the white space that was expected after that. `None` if it was not there, which is no
    /// mistake unless more follows: a goal's text loses its trailing white space.
    pub at: Option<usize>,
}

impl OutputCursor {
    const fn past(solid: usize) -> Self {
        Self { solid, at: Some(solid) }
    }

    pub fn position(self) -> usize {
        self.at.unwrap_or(self.solid)
    }
}

/// An output that expected text can be matched against, a piece at a time.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub file: Text<'a>,
    pub likeness: Likeness,
}

impl Output<'_> {
    pub fn start(&self) -> OutputCursor {
        let at = if self.likeness == Likeness::Tokens { self.after_space(0, ' ') } else { Some(0) };
        OutputCursor { solid: at.unwrap_or(0), at }
    }

    pub fn is_over(&self, at: usize) -> bool {
        self.file.text[at..].trim_start().is_empty()
    }

    /// Matches some text, if the output goes on with it.
    pub fn after(&self, cursor: OutputCursor, expected: &str) -> Option<OutputCursor> {
        expected.chars().try_fold(cursor, |cursor, letter| self.step(cursor, letter))
    }

    /// Matches the one line end that closes a goal's text, and gives where the next one starts.
    pub fn after_goal(&self, cursor: OutputCursor) -> Option<OutputCursor> {
        self.after_space(cursor.solid, '\n').map(OutputCursor::past)
    }

    /// Matches the whole text of a goal.
    pub fn after_text(&self, cursor: OutputCursor, text: &str) -> Option<OutputCursor> {
        self.after_goal(self.after(cursor, text)?)
    }

    /// Each number that the output goes on with, written as a hole would print it, and the cursor after it.
    pub fn numbers(&self, cursor: OutputCursor, most_digits: usize) -> impl Iterator<Item = (OutputCursor, &str)> {
        let text = cursor.at.map_or("", |at| &self.file.text[at..]);
        let sign = usize::from(text.starts_with('-'));
        let digits = match text[sign..].starts_with('0') {
            true => 1 - sign,
            false => text[sign..].bytes().take_while(u8::is_ascii_digit).take(most_digits).count(),
        };
        (sign + 1..=sign + digits).map(move |length| (OutputCursor::past(cursor.position() + length), &text[..length]))
    }

    /// A cursor, and the one after each later character that is not white space.
    pub fn each_later_cursor(&self, cursor: OutputCursor) -> impl Iterator<Item = OutputCursor> {
        let rest = cursor.at.map_or("", |at| &self.file.text[at..]);
        let solid = rest.char_indices().filter(|(_, letter)| !letter.is_whitespace());
        [cursor]
            .into_iter()
            .chain(solid.map(move |(at, letter)| OutputCursor::past(cursor.position() + at + letter.len_utf8())))
    }

    pub fn step(&self, cursor: OutputCursor, wanted: char) -> Option<OutputCursor> {
        if wanted.is_whitespace() {
            return Some(OutputCursor { at: cursor.at.and_then(|at| self.after_space(at, wanted)), ..cursor });
        }
        let found = self.file.text[cursor.at?..].chars().next()?;
        let is_alike =
            found == wanted || self.likeness == Likeness::Tokens && found.to_lowercase().eq(wanted.to_lowercase());
        let solid = cursor.at? + found.len_utf8();
        is_alike.then_some(OutputCursor::past(solid))
    }

    fn after_space(&self, at: usize, wanted: char) -> Option<usize> {
        let (text, rest) = (self.file.text, &self.file.text[at..]);
        match self.likeness {
            Likeness::Tokens => {
                let next = text.len() - rest.trim_start().len();
                let is_between_words =
                    next > at || at == 0 || rest.is_empty() || text[..at].ends_with(char::is_whitespace);
                is_between_words.then_some(next)
            }
            Likeness::Lines if rest.starts_with(wanted) => Some(at + wanted.len_utf8()),
            Likeness::Lines => {
                let rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() && letter != '\n');
                let line_end = text.len() - rest.len();
                match rest.chars().next() {
                    None => Some(line_end),
                    Some('\n') => Some(line_end + usize::from(wanted == '\n')),
                    Some(_) => None,
                }
            }
        }
    }
}
