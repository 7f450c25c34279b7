//! Drawing a diagnostic with miette.
//!
//! miette is given a copy of just the lines that matter: cropped, because it cannot place a label
//! far along a line; with control characters made visible, because it would pass them to the
//! terminal; and with a space after each line, because it draws no caret past the end of a file.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity, SourceCode,
    SourceSpan, SpanContents, ThemeCharacters, ThemeStyles,
};

use super::wording::visible;
use crate::base::error::{Diagnostic, Source};

/// How many characters are shown on each side of a label in a long line.
const REACH: usize = 40;
const LONG_LINE: usize = 140;

impl Diagnostic {
    /// The message, the lines that it is about with their labels, and the hint.
    pub fn render(&self, in_colour: bool) -> String {
        let styles = if in_colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
        let theme = GraphicalTheme { characters: ThemeCharacters::unicode(), styles };
        let handler =
            GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0).with_links(false);
        let excerpt = self.source.as_deref().map(|source| Excerpt::new(source, self));
        let mut text = String::new();
        match handler.render_report(&mut text, &Report { diagnostic: self, excerpt }) {
            Ok(()) => text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect(),
            Err(_) => format!("{}\n", visible(&self.to_string())),
        }
    }
}

#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    labels: Vec<LabeledSpan>,
    first_line: usize,
    /// The first label's place in `text`, and its true column.
    cause: (usize, usize),
}

impl Excerpt {
    fn new(source: &Source, diagnostic: &Diagnostic) -> Self {
        let labels = &diagnostic.labels;
        let mut moved = vec![(0, 0); labels.len()];
        let mut text = String::new();
        let mut line_start = 0;
        for line in source.text.split('\n') {
            let here = line_start..=line_start + line.len();
            let line = line.trim_end_matches('\r');
            let local = |offset: usize| offset.saturating_sub(*here.start()).min(line.len());
            let mut kept: Vec<usize> =
                (0..labels.len()).filter(|&label| here.contains(&labels[label].0.start)).collect();
            kept.sort_by_cached_key(|&label| labels[label].0.start);
            // The stretches of the line to show: around each label's start.
            let mut shown_to = 0;
            let reach = if line.len() > LONG_LINE { REACH } else { LONG_LINE };
            for &label in &kept {
                let span = labels[label].0;
                let (start, end) = (local(span.start), local(span.end));
                let from = line[..start].char_indices().rev().nth(reach).map_or(0, |(at, _)| at);
                if from > shown_to || (shown_to == 0 && line_start == 0 && source.origin.1 > 1) {
                    text.push('…');
                    shown_to = from;
                }
                let to = line[start..].char_indices().nth(reach).map_or(line.len(), |(at, _)| start + at).max(shown_to);
                text += &printable(&line[shown_to..to]);
                shown_to = to;
                let before_end = |offset: usize| text.len() - printable(&line[offset.min(to)..to]).len();
                moved[label] = (before_end(start), before_end(end));
            }
            text += if !kept.is_empty() && shown_to < line.len() { "… \n" } else { " \n" };
            line_start = here.end() + 1;
        }
        let spans = moved.iter().zip(labels).enumerate().map(|(at, (&(start, end), (_, label)))| {
            // A label on nothing takes in the space after it, so that it has a caret.
            let end = end.max(start + usize::from(text[start..].starts_with(' ')));
            let (label, span) = (Some(visible(label).into_owned()), start..end);
            if at == 0 {
                LabeledSpan::new_primary_with_span(label, span)
            } else {
                LabeledSpan::new_with_span(label, span)
            }
        });
        let column = diagnostic.location().map_or(1, |(_, _, column)| column);
        let cause = (moved.first().map_or(0, |first| first.0), column);
        Self {
            name: visible(&source.name).into_owned(),
            labels: spans.collect(),
            text,
            first_line: source.origin.0,
            cause,
        }
    }
}

fn printable(text: &str) -> String {
    visible(&text.replace('\t', " ")).into_owned()
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let before = self.text.get(..span.offset()).ok_or(MietteError::OutOfBounds)?;
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let last = (span.offset() + span.len()).min(self.text.len());
        let end = self.text[last..].find('\n').map_or(self.text.len(), |end| last + end + 1);
        let line = self.first_line - 1 + before.matches('\n').count();
        let column = if span.offset() == self.cause.0 { self.cause.1 - 1 } else { before[start..].chars().count() };
        let lines = &self.text[start..end];
        let contents = MietteSpanContents::new_named(
            self.name.clone(),
            lines.as_bytes(),
            (start..end).into(),
            line,
            column,
            lines.lines().count(),
        );
        Ok(Box::new(contents))
    }
}

#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    excerpt: Option<Excerpt>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&visible(&self.diagnostic.message))
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn severity(&self) -> Option<Severity> {
        Some(if self.diagnostic.is_warning { Severity::Warning } else { Severity::Error })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        Some(Box::new(visible(self.diagnostic.hint.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.as_ref().map(|excerpt| excerpt as &dyn SourceCode)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.as_ref()?.labels.iter().cloned()))
    }
}
