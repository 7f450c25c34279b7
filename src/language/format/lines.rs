//! Splitting a spec into lines of words, each with the plain gap before it.

use unicode_width::UnicodeWidthStr;

use crate::language::syntax::tokens::{Token, TokenRole, TokenShape};

const INDENT: usize = 2;
const TAB_STOP: usize = 8;

#[derive(Default)]
pub struct SpecLine<'a> {
    pub words: Vec<LineWord<'a>>,
    /// Empty on a last line that has none.
    pub ending: &'a str,
    /// The whole line, if it holds something that does not parse. It then has no words.
    pub verbatim: Option<&'a str>,
    /// Whether it goes on with the statement, entry or row of an earlier line.
    pub carries_on: bool,
}

/// A token, or a whole text in double quotes.
pub struct LineWord<'a> {
    pub text: &'a str,
    pub token: Token,
    /// How many braces are open before it.
    pub depth: usize,
    /// The spaces to print before it. For a line's first word, that is the indent.
    pub gap: usize,
    pub written_gap: usize,
    pub written_column: usize,
}

impl LineWord<'_> {
    pub fn is_comment(&self) -> bool {
        self.token.shape == TokenShape::Comment
    }
}

impl SpecLine<'_> {
    fn is_blank(&self) -> bool {
        self.words.is_empty() && self.verbatim.is_none()
    }

    fn code(&self) -> impl DoubleEndedIterator<Item = &LineWord<'_>> {
        self.words.iter().filter(|word| !word.is_comment())
    }
}

pub fn split<'a>(text: &'a str, tokens: &[Token]) -> Vec<SpecLine<'a>> {
    let mut lines = Vec::new();
    // The indent of the line on which each open brace stands.
    let mut open: Vec<usize> = Vec::new();
    let (mut start, mut has_ended) = (0, true);
    for tokens in tokens.split_inclusive(|token| token.shape == TokenShape::LineBreak) {
        let ending = tokens.last().filter(|last| last.shape == TokenShape::LineBreak);
        let tokens = &tokens[..tokens.len() - usize::from(ending.is_some())];
        let mut line = SpecLine { ending: ending.map_or("", |ending| ending.text(text)), ..SpecLine::default() };
        line.words = words(text, start, tokens);
        if let Some(first) = line.words.first().filter(|first| !first.is_comment()) {
            line.carries_on = if open.is_empty() { !first.token.opens_statement } else { !has_ended };
            has_ended = false;
        }
        indent(&mut line, &mut open);
        if tokens.iter().any(|token| token.role == TokenRole::Unparsed) {
            line.words.clear();
            line.verbatim = Some(&text[start..ending.map_or(text.len(), |ending| ending.span.start)]);
        }
        has_ended |= ending.is_some_and(|ending| ending.role == TokenRole::Separator);
        start = ending.map_or(text.len(), |ending| ending.span.end);
        lines.push(line);
    }
    indent_comments(&mut lines);
    without_spare_blanks(lines)
}

fn words<'a>(text: &'a str, line_start: usize, tokens: &[Token]) -> Vec<LineWord<'a>> {
    let mut words: Vec<LineWord> = Vec::new();
    let (mut end, mut column) = (line_start, 0);
    let mut rest = tokens;
    while let [token, ..] = rest {
        let closing =
            || rest[1..].iter().position(|other| other.text(text) == "\"" && other.shape == TokenShape::Prose);
        let last = if token.is_quoted { closing().map_or(rest.len() - 1, |at| at + 1) } else { 0 };
        let written = &text[token.span.to(rest[last].span).range()];
        let written_column = text[end..token.span.start].split_inclusive('\t').fold(column, |column, spaces| {
            let column = column + spaces.trim_end_matches('\t').width();
            if spaces.ends_with('\t') { (column + 1).next_multiple_of(TAB_STOP) } else { column }
        });
        let mut word = LineWord {
            text: if token.shape == TokenShape::Comment { written.trim_end() } else { written },
            token: *token,
            depth: 0,
            gap: 0,
            written_gap: written_column - column,
            written_column,
        };
        word.gap = words.last().map_or(0, |before| plain_gap(before, &word));
        (end, column, rest) = (rest[last].span.end, written_column + written.width(), &rest[last + 1..]);
        words.push(word);
    }
    words
}

fn plain_gap(before: &LineWord, word: &LineWord) -> usize {
    match (before.text, word.text) {
        _ if word.is_comment() => 2,
        (_, "," | ";" | ":" | ")" | "]" | "[" | "." | "..") | ("(" | "[" | "." | "..", _) | ("{", "}") => 0,
        _ if matches!(before.token.role, TokenRole::Function | TokenRole::Prefix)
            || word.token.role == TokenRole::Suffix =>
        {
            0
        }
        // Two spaces set apart the statements that share a line.
        (";", next) if next != "}" && word.written_gap >= 2 => 2,
        _ => 1,
    }
}

fn indent(line: &mut SpecLine, open: &mut Vec<usize>) {
    let Some(first) = line.words.first_mut() else { return };
    let indent = match open.last() {
        Some(&outer) if first.text == "}" => outer,
        outer => outer.map_or(0, |outer| outer + INDENT) + if line.carries_on { INDENT } else { 0 },
    };
    first.gap = indent;
    for word in line.words.iter_mut().filter(|word| word.token.role != TokenRole::Unparsed) {
        word.depth = open.len();
        match word.text {
            "{" => open.push(indent),
            "}" => drop(open.pop()),
            _ => {}
        }
    }
}

/// A comment above a line that carries on is indented with that line.
fn indent_comments(lines: &mut [SpecLine]) {
    let mut next_carries_on = false;
    for line in lines.iter_mut().rev() {
        match line.words.first_mut() {
            Some(first) if first.is_comment() => first.gap += if next_carries_on { INDENT } else { 0 },
            Some(first) => next_carries_on = line.carries_on && first.text != "}",
            None => {}
        }
    }
}

/// Keeps one blank line of several, and none at either end of the spec or of a block.
fn without_spare_blanks(lines: Vec<SpecLine>) -> Vec<SpecLine> {
    let mut kept: Vec<SpecLine> = Vec::new();
    for line in lines {
        let opens_block = |before: &SpecLine| before.code().next_back().is_some_and(|last| last.text == "{");
        if line.is_blank() && kept.last().is_none_or(|before| before.is_blank() || opens_block(before)) {
            continue;
        }
        if line.code().next().is_some_and(|first| first.text == "}") {
            kept.pop_if(|before| before.is_blank());
        }
        kept.push(line);
    }
    kept.pop_if(|last| last.is_blank());
    kept
}
