//! Errors and warnings, placed in the two editors.

use serde::Serialize;

use super::{GRID, SPEC, Sketch};
use crate::answers::toolkit::line_start;
use crate::base::error::{Diagnostic, Error, Stop};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Complaint {
    is_warning: bool,
    message: String,
    hint: Option<String>,
    at: Option<Underline>,
}

#[derive(Serialize)]
struct Underline {
    file: &'static str,
    line: usize,
    from: usize,
    to: usize,
    label: String,
}

pub fn refusal(message: impl Into<String>, hint: &str) -> Error {
    Diagnostic::error(message).hint(hint).into()
}

pub fn of_error(draft: &Sketch, error: &Error) -> Vec<Complaint> {
    let plain = match error {
        Error::Invalid(all) => return of_all(draft, all),
        Error::Stopped(Stop::Memory) => Diagnostic::error("the search ran out of memory before the answer was proven")
            .hint("try a smaller board, or the `puzzler` command, which can use more"),
        other => Diagnostic::error(other.to_string()),
    };
    of_all(draft, &[plain])
}

pub fn of_all(draft: &Sketch, diagnostics: &[Diagnostic]) -> Vec<Complaint> {
    let complaint = |one: &Diagnostic| Complaint {
        is_warning: one.is_warning,
        message: one.message.clone(),
        hint: one.hint.clone(),
        at: underline(draft, one),
    };
    diagnostics.iter().map(complaint).collect()
}

/// A message about the grid holds only an excerpt of it, so the place is found by line and column.
fn underline(draft: &Sketch, diagnostic: &Diagnostic) -> Option<Underline> {
    let (name, line, column) = diagnostic.location()?;
    let (file, text) = if name == GRID { (GRID, &draft.grid) } else { (SPEC, &draft.spec) };
    let (span, label) = diagnostic.labels.first()?;
    let line_start = line_start(text, line);
    let row = text[line_start..].lines().next().unwrap_or_default();
    let start = line_start + row.char_indices().nth(column - 1).map_or(row.len(), |(at, _)| at);
    let from = utf16_length(&text[..start]);
    let length = utf16_length(diagnostic.source.as_ref()?.text.get(span.range())?);
    Some(Underline { file, line, from, to: from + length.min(utf16_length(&text[start..])), label: label.clone() })
}

/// The length of a text as a browser counts it.
pub fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}
