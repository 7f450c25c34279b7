//! What an editor needs to know about a spec, even one with errors.
//!
//! `puzzler lsp`, `puzzler fmt` and the playground are all built on this. Every offset and range counts bytes of
//! the text; [`Positions`] converts them to the lines and UTF-16 units that editors count. An offset that is
//! past the end, or inside a character, is moved back to the nearest that is not.
//!
//! ```
//! use puzzler::analysis::Analysis;
//!
//! let text = "input { grid of chars }\ncells { '#' wall: block }\ngoal walls: count(wal)\n";
//! let analysis = Analysis::new(text);
//!
//! let error = &analysis.diagnostics()[0];
//! let cause = error.labels().next().unwrap().range;
//! assert_eq!(&text[cause.clone()], "wal");
//! assert_eq!(error.advice(), Some("did you mean `wall`?"));
//!
//! assert!(analysis.completions(cause.end).items.iter().any(|item| item.label == "wall"));
//! assert_eq!(analysis.hover(text.find("count").unwrap()).unwrap().entries[0].form, "count(A: B)");
//! ```

mod complete;
mod cursor;
mod hover;
mod names;
mod positions;
mod rename;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use complete::{Category, Completion, Completions};
pub use hover::{Explanation, Hover};
pub use positions::{Position, Positions};

use super::solve::{spec_source, too_large};
use crate::base::error::{Diagnostic, Error, Result, Source};
use crate::base::limits::MAX_SPEC_BYTES;
use crate::language::syntax::{self, tokens::Token};
use crate::language::{check, format};
use names::Names;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A space of the same length, in bytes and in UTF-16, so that no offset moves.
const STAND_IN_FOR_MARK: &str = "\u{202f}";

/// One version of a spec's text. Each question does only the work that it needs, and none does it twice.
pub struct Analysis {
    /// With its own line ends, which formatting keeps.
    text: String,
    source: Arc<Source>,
    has_byte_order_mark: bool,
    diagnostics: OnceLock<Vec<Diagnostic>>,
    tokens: OnceLock<Vec<Token>>,
    names: OnceLock<Names>,
}

/// A change to the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What to replace.
    pub range: Range<usize>,
    /// What to put there.
    pub text: String,
}

impl Edit {
    /// The text with some edits made. They are in order and do not overlap, as [`Analysis`] gives them.
    pub fn apply(text: &str, edits: &[Self]) -> String {
        let (mut edited, mut done) = (String::new(), 0);
        for edit in edits {
            edited.extend([&text[done..edit.range.start], &edit.text]);
            done = edit.range.end;
        }
        edited + &text[done..]
    }
}

impl Analysis {
    /// Takes the text of a spec. Messages call it `spec.puz`.
    pub fn new(text: &str) -> Self {
        Self::named("spec.puz", text)
    }

    /// Takes the text of a spec, and the name that messages call it by.
    pub fn named(name: &str, text: &str) -> Self {
        let unmarked = text.strip_prefix(BYTE_ORDER_MARK);
        let text = unmarked.map_or_else(|| text.to_owned(), |rest| format!("{STAND_IN_FOR_MARK}{rest}"));
        Self {
            source: spec_source(name, &text),
            text,
            has_byte_order_mark: unmarked.is_some(),
            diagnostics: OnceLock::new(),
            tokens: OnceLock::new(),
            names: OnceLock::new(),
        }
    }

    /// What `puzzler check` reports: the errors, or with none, the warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.diagnostics.get_or_init(|| {
            match self.check_size().and_then(|()| check::check(Arc::clone(&self.source), &[])) {
                Ok(puzzle) => puzzle.warnings,
                Err(Error::Invalid(errors)) => errors,
                Err(other) => vec![Diagnostic::error(other.to_string())],
            }
        })
    }

    /// The text in the standard layout, as `puzzler fmt` writes it. It fails with the syntax errors, if there
    /// are any; other errors do not matter.
    pub fn formatted(&self) -> Result<String> {
        let errors = self.syntax_errors()?;
        if errors.is_empty() { self.tidied() } else { Err(Error::Invalid(errors).within(&self.source)) }
    }

    /// The edits that format the text, line by line. Lines with a syntax error are left as they are, and the
    /// whole text is if its braces do not match.
    pub fn formatting(&self) -> Vec<Edit> {
        let Ok(tidied) = self.syntax_errors().and_then(|_| self.tidied()) else { return Vec::new() };
        let original = self.original();
        // Formatting only adds and removes white space, so the lines that hold anything else pair up.
        let pairs = filled_lines(&original).into_iter().zip(filled_lines(&tidied));
        let changed = pairs.filter(|(old, new)| original[old.clone()] != tidied[new.clone()]);
        changed.map(|(range, new)| Edit { range, text: tidied[new].to_owned() }).collect()
    }

    fn tidied(&self) -> Result<String> {
        Ok(self.mark().to_owned() + &format::formatted(self.text(), self.tokens())?)
    }

    /// `Err` if the text cannot even be divided into statements.
    fn syntax_errors(&self) -> Result<Vec<Diagnostic>> {
        self.check_size()?;
        Ok(syntax::parse(self.text()).map_err(|error| error.within(&self.source))?.1)
    }

    fn check_size(&self) -> Result<()> {
        match self.text().len() - self.mark().len() > MAX_SPEC_BYTES {
            true => Err(too_large(&self.source.name)),
            false => Ok(()),
        }
    }

    fn mark(&self) -> &'static str {
        if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" }
    }

    fn original(&self) -> String {
        self.mark().to_owned() + &self.text()[self.mark().len()..]
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| self.check_size().map_or(Vec::new(), |()| syntax::tokens::scan(self.text())))
    }

    /// The text of a token, or nothing where there is none.
    fn word(&self, token: usize) -> &str {
        self.tokens().get(token).map_or("", |token| token.text(self.text()))
    }

    fn word_before(&self, token: usize) -> &str {
        token.checked_sub(1).map_or("", |before| self.word(before))
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::of(self))
    }
}

/// Cuts a text into stretches: each line that holds more than white space, with the blank lines after it.
/// The first also has those before it.
fn filled_lines(text: &str) -> Vec<Range<usize>> {
    let is_space = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
    let lines = positions::lines(text).filter(|line| !text[line.clone()].chars().all(is_space));
    let later_starts = lines.map(|line| line.start).skip(1);
    let bounds: Vec<usize> = [0].into_iter().chain(later_starts).chain([text.len()]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// How each built-in word, measure and function is written, and what it means.
pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
    crate::language::builtins::all().map(|help| (help.form, help.meaning))
}
