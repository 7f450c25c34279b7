//! An open spec: the library's analysis of it, in the protocol's terms.

use std::ops::Range;

use gen_lsp_types as lsp;

use crate::answers::analysis::{Analysis, Category, Edit, Explanation, Position, Positions};
use crate::base::error::{Diagnostic, Result};

pub struct Document {
    uri: lsp::Uri,
    text: String,
    analysis: Analysis,
}

impl Document {
    pub fn new(uri: lsp::Uri, text: String) -> Self {
        Self { analysis: Analysis::named("this file", &text), uri, text }
    }

    /// The text after some changes. The server asks for whole texts, but takes parts too.
    pub fn changed(&self, changes: Vec<lsp::TextDocumentContentChangeEvent>) -> String {
        use lsp::TextDocumentContentChangeEvent::{
            TextDocumentContentChangePartial as Part, TextDocumentContentChangeWholeDocument as Whole,
        };
        changes.into_iter().fold(self.text.clone(), |text, change| match change {
            Whole(whole) => whole.text,
            Part(part) => {
                let positions = Positions::new(&text);
                let [start, end] = [part.range.start, part.range.end].map(|at| offset(&positions, at));
                Edit::apply(&text, &[Edit { range: start..end.max(start), text: part.text }])
            }
        })
    }

    pub fn diagnostics(&self) -> Vec<lsp::Diagnostic> {
        let positions = Positions::new(&self.text);
        let convert = |diagnostic: &Diagnostic| {
            let others = diagnostic.labels().skip(1).map(|label| lsp::DiagnosticRelatedInformation {
                location: lsp::Location { uri: self.uri.clone(), range: range(&positions, label.range) },
                message: label.message.to_owned(),
            });
            lsp::Diagnostic {
                range: range(&positions, diagnostic.labels().next().map_or(0..0, |cause| cause.range)),
                severity: Some(match diagnostic.is_warning() {
                    true => lsp::DiagnosticSeverity::Warning,
                    false => lsp::DiagnosticSeverity::Error,
                }),
                source: Some("puzzler".to_owned()),
                message: whole_message(diagnostic).into(),
                related_information: Some(others.collect()),
                ..Default::default()
            }
        };
        self.analysis.diagnostics().iter().map(convert).collect()
    }

    pub fn completions(&self, at: lsp::Position) -> Vec<lsp::CompletionItem> {
        let positions = Positions::new(&self.text);
        let completions = self.analysis.completions(offset(&positions, at));
        let range = range(&positions, completions.range);
        let items = completions.items.into_iter().enumerate().map(|(rank, item)| lsp::CompletionItem {
            kind: Some(match item.category {
                Category::Name => lsp::CompletionItemKind::Variable,
                Category::BuiltIn => lsp::CompletionItemKind::Constant,
                Category::Function => lsp::CompletionItemKind::Function,
                Category::Keyword => lsp::CompletionItemKind::Keyword,
            }),
            detail: Some(item.explanation.form),
            documentation: Some(item.explanation.meaning.into()),
            sort_text: Some(format!("{rank:06}")),
            text_edit: Some(lsp::TextEdit { range, new_text: item.label.clone() }.into()),
            label: item.label,
            ..Default::default()
        });
        items.collect()
    }

    pub fn hover(&self, at: lsp::Position, in_markdown: bool) -> Option<lsp::Hover> {
        let positions = Positions::new(&self.text);
        let hover = self.analysis.hover(offset(&positions, at))?;
        let (kind, write): (_, fn(&Explanation) -> String) = match in_markdown {
            true => (lsp::MarkupKind::Markdown, markdown),
            false => (lsp::MarkupKind::PlainText, |entry| format!("{}\n{}", entry.form, entry.meaning)),
        };
        let value = hover.entries.iter().map(write).collect::<Vec<_>>().join("\n\n");
        Some(lsp::Hover {
            contents: lsp::MarkupContent { kind, value }.into(),
            range: Some(range(&positions, hover.range)),
        })
    }

    pub fn definition(&self, at: lsp::Position) -> Vec<lsp::Location> {
        let positions = Positions::new(&self.text);
        self.locations(&positions, self.analysis.definition(offset(&positions, at)))
    }

    pub fn references(&self, at: lsp::Position, with_declaration: bool) -> Vec<lsp::Location> {
        let positions = Positions::new(&self.text);
        let mut places = self.analysis.references(offset(&positions, at));
        places.retain(|place| with_declaration || !self.analysis.definition(place.start).contains(place));
        self.locations(&positions, places)
    }

    pub fn renamable(&self, at: lsp::Position) -> Result<lsp::Range> {
        let positions = Positions::new(&self.text);
        Ok(range(&positions, self.analysis.renamable(offset(&positions, at))?))
    }

    pub fn rename(&self, at: lsp::Position, new_name: &str) -> Result<lsp::WorkspaceEdit> {
        let positions = Positions::new(&self.text);
        let edits = text_edits(&positions, self.analysis.rename(offset(&positions, at), new_name)?);
        Ok(lsp::WorkspaceEdit { changes: Some([(self.uri.clone(), edits)].into()), ..Default::default() })
    }

    pub fn formatting(&self) -> Vec<lsp::TextEdit> {
        text_edits(&Positions::new(&self.text), self.analysis.formatting())
    }

    fn locations(&self, positions: &Positions, places: Vec<Range<usize>>) -> Vec<lsp::Location> {
        places
            .into_iter()
            .map(|place| lsp::Location { uri: self.uri.clone(), range: range(positions, place) })
            .collect()
    }
}

/// The protocol has one text for the message, the label on the cause and the hint.
fn whole_message(diagnostic: &Diagnostic) -> String {
    let mut text = diagnostic.message().to_owned();
    if let Some(cause) =
        diagnostic.labels().next().filter(|cause| cause.message != "here" && !text.contains(cause.message))
    {
        text += &format!(" ({})", cause.message);
    }
    text + &diagnostic.advice().map_or(String::new(), |hint| format!("\nhelp: {hint}"))
}

/// The fence is longer than any that the spec's own text could close.
fn markdown(Explanation { form, meaning }: &Explanation) -> String {
    let longest_run = form.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}puz\n{form}\n{fence}\n{meaning}")
}

fn offset(positions: &Positions, at: lsp::Position) -> usize {
    positions.offset(Position { line: at.line as usize, column: at.character as usize })
}

fn range(positions: &Positions, bytes: Range<usize>) -> lsp::Range {
    let [start, end] = [bytes.start, bytes.end].map(|offset| {
        let Position { line, column } = positions.position(offset);
        lsp::Position { line: line as u32, character: column as u32 }
    });
    lsp::Range { start, end }
}

fn text_edits(positions: &Positions, edits: Vec<Edit>) -> Vec<lsp::TextEdit> {
    edits.into_iter().map(|edit| lsp::TextEdit { range: range(positions, edit.range), new_text: edit.text }).collect()
}
