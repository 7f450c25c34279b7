//! What spreadsheets, word processors and other programs do to a file, so that a message can name it.

use super::reader::Reader;
use crate::base::error::{Diagnostic, Result};

pub const EMPTY_FIELD: &str = "an empty field is not a cell: write something in each";

/// What to do about a word that some program has dressed up, if this is one.
pub fn disguise(word: &str) -> Option<&'static str> {
    let is_wrapped = |opening, closing| word.len() > 1 && (word.starts_with(opening) || word.ends_with(closing));
    if is_wrapped('"', '"') {
        Some("remove the double quotes, or save the file without them")
    } else if is_wrapped('[', ']') {
        Some("remove the square brackets: only a grid or a list may have them")
    } else if word.contains(['–', '—', '−']) {
        Some("this is a typographic dash: write a plain `-`")
    } else if word.contains('…') {
        Some("three dots have been joined into one character: write `...`")
    } else if word.contains(|letter| ('０'..='９').contains(&letter)) {
        Some("these digits are full-width: write plain ones")
    } else if word.strip_suffix(".0").is_some_and(|whole| whole.parse::<i64>().is_ok()) {
        Some("write a whole number with no `.0`")
    } else {
        None
    }
}

/// Which fields of a line are empty.
fn empty_fields(line: &[u8], separator: u8) -> impl Iterator<Item = bool> + Clone {
    line.split(move |&byte| byte == separator).map(|field| field.trim_ascii().is_empty())
}

/// The empty fields of the first row of a grid with no size.
pub struct EmptyFields {
    separator: u8,
    are_empty: Vec<bool>,
}

impl Reader<'_> {
    /// The comma or the semicolon that parts the fields of a line.
    fn field_separator(&self, line: &[u8]) -> Option<u8> {
        let separator = line[memchr::memchr2(b',', b';', line)?];
        (!self.puzzle.legend.uses_character(separator.into())).then_some(separator)
    }

    /// Whether a line looks like a row of a spreadsheet in which a cell was left empty.
    pub(super) fn has_empty_field(&self, line: &[u8]) -> bool {
        let separator = self.field_separator(line).or(line.trim_ascii().contains(&b'\t').then_some(b'\t'));
        separator.is_some_and(|separator| empty_fields(line, separator).any(|is_empty| is_empty))
    }

    /// Those of the current line, if it has any.
    pub(super) fn first_empty_fields(&self) -> Option<EmptyFields> {
        let separator = self.field_separator(self.lines.line())?;
        let fields = empty_fields(self.lines.line(), separator);
        fields.clone().any(|is_empty| is_empty).then(|| EmptyFields { separator, are_empty: fields.collect() })
    }

    /// Fails if the current line leaves other fields empty than the first row does. Were that let pass, rows with
    /// as many empty fields as one another would read as a narrower grid.
    pub(super) fn check_empty_fields(&self, first: &EmptyFields, row: usize) -> Result<()> {
        let line = self.lines.line();
        let fields = empty_fields(line, first.separator);
        if fields.clone().eq(first.are_empty.iter().copied()) || fields.count() != first.are_empty.len() {
            return Ok(());
        }
        let error = Diagnostic::error(format!("rows 1 and {row} leave different fields empty")).hint(EMPTY_FIELD);
        Err(self.lines.point(error, 0..line.len(), "this row"))
    }
}
