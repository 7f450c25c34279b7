//! What can go wrong, as data: errors, and the diagnostics that say where and why.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The result of anything that can meet bad input or be stopped.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The spec, the input or the request is at fault, in each of these ways.
    Invalid(Vec<Diagnostic>),
    /// The work was stopped before the answer was proven.
    Stopped(Stop),
    /// The answer could not be written.
    Output(Arc<std::io::Error>),
    /// puzzler caught itself in a mistake.
    Fault(String),
}

/// What stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The time limit passed.
    Time,
    /// The memory limit was reached.
    Memory,
    /// The interrupt flag was raised, as by Ctrl-C.
    Interrupt,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// The span from the start of this one to the end of `other`.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start, end: other.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

/// A file's text, or the part of it that a message shows.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The line and the column of the file at which `text` starts, both from 1.
    pub origin: (usize, usize),
}

impl Source {
    /// The line and the column, in characters, of a byte of the text.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        let (line, column) = self.origin;
        match before.rsplit_once('\n') {
            Some((_, last)) => (line + before.matches('\n').count(), 1 + last.chars().count()),
            None => (line, column + before.chars().count()),
        }
    }
}

/// One error or warning: what is wrong, where, and what to try.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) is_warning: bool,
    pub(crate) message: String,
    /// The first label is on the cause.
    pub(crate) labels: Vec<(Span, String)>,
    pub(crate) hint: Option<String>,
    /// Code that sees only spans in the spec leaves this for its caller to fill in.
    pub(crate) source: Option<Arc<Source>>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { is_warning: false, message, labels: Vec::new(), hint: None, source: None }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::error(message) }
    }

    pub(crate) fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Replaces the hint with the known word nearest to a misspelt one, if any is near.
    pub(crate) fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(word, known) {
            Some(near) => self.hint(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// Names the text that the labels point into, unless that is already known.
    pub(crate) fn within(mut self, source: &Arc<Source>) -> Self {
        if !self.labels.is_empty() {
            self.source.get_or_insert_with(|| Arc::clone(source));
        }
        self
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to try.
    pub fn advice(&self) -> Option<&str> {
        self.hint.as_deref()
    }

    /// The file, line and column of the cause, where it has a place.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        let source = self.source.as_ref()?;
        let (line, column) = source.position(self.labels.first()?.0.start);
        Some((&source.name, line, column))
    }

    /// Whether the spec can be run in spite of it.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }

    /// The stretches of text that it is about, all in the file of [`Diagnostic::location`]. The cause comes first.
    pub fn labels(&self) -> impl Iterator<Item = Label<'_>> {
        self.source.iter().flat_map(|source| {
            self.labels.iter().map(|(span, message)| {
                let [start, end] = [span.start, span.end].map(|offset| source.text.floor_char_boundary(offset));
                let (quoted, range) = (&source.text[start..end], start..end);
                Label { message, quoted, start: source.position(start), end: source.position(end), range }
            })
        })
    }
}

/// A stretch of a spec or an input that a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label<'a> {
    /// What there is to say about it.
    pub message: &'a str,
    /// The text itself, which is empty where something is missing.
    pub quoted: &'a str,
    /// The line and the column of its first character. Both count from 1, and a column counts characters.
    pub start: (usize, usize),
    /// The line and the column just after its last character.
    pub end: (usize, usize),
    /// Its bytes in a spec. An input is not kept whole, so there only `start` and `end` place it in the file.
    pub range: Range<usize>,
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_WORD: usize = 64;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let lowered = word.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&lowered, &other.to_lowercase());
    let others = known.into_iter().filter(|other| *other != word && other.len() <= LONGEST_WORD);
    let (slips, near) = others.map(|other| (distance(other), other)).min()?;
    (slips <= word.chars().count().div_ceil(4) && slips < word.chars().count()).then_some(near)
}

impl Error {
    /// Names the text that the labels point into, wherever that is not yet known.
    pub(crate) fn within(self, source: &Arc<Source>) -> Self {
        self.map(|one| one.within(source))
    }

    /// Opens each message with what it is about, such as a case.
    pub(crate) fn prefixed(self, subject: &str) -> Self {
        self.map(|one| Diagnostic { message: format!("{subject}: {}", one.message), ..one })
    }

    fn map(self, change: impl Fn(Diagnostic) -> Diagnostic) -> Self {
        match self {
            Self::Invalid(all) => Self::Invalid(all.into_iter().map(change).collect()),
            other => other,
        }
    }
}

impl From<std::io::Error> for Error {
    /// For writing. A failure to read is an [`Error::Invalid`] that names the file.
    fn from(error: std::io::Error) -> Self {
        Self::Output(Arc::new(error))
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(vec![diagnostic])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some((file, line, column)) = self.location() {
            write!(out, "{file}:{line}:{column}: ")?;
        }
        out.write_str(&self.message)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Time => "stopped by the time limit",
            Self::Memory => "stopped by the memory limit",
            Self::Interrupt => "interrupted",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(all) => {
                let lines: Vec<String> = all.iter().map(Diagnostic::to_string).collect();
                out.write_str(&lines.join("\n"))
            }
            Self::Stopped(stop) => write!(out, "{stop} before the answer was proven"),
            Self::Output(error) => write!(out, "cannot write the output: {error}"),
            Self::Fault(what) => write!(out, "a fault in puzzler: {what}"),
        }
    }
}

impl std::error::Error for Error {}
