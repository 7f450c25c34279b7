//! Where a cursor stands in the grammar. What is being typed seldom parses, so this reads only the tokens before it.
//!
//! A cursor is given as the number of tokens before it, not counting a word that it is in.

use super::Analysis;
use crate::language::syntax::next::{self, Unit};
use crate::language::syntax::tokens::TokenShape;

impl Analysis {
    /// The cursor at an offset, and the offset at which its word starts. `None` where no word can be typed.
    pub(super) fn cursor(&self, offset: usize) -> Option<(usize, usize)> {
        let cursor = self.tokens().partition_point(|token| token.span.start < offset);
        let touched = self.tokens()[..cursor].last().filter(|last| offset <= last.span.end);
        let (cursor, start) = match touched.map(|last| (last.shape, last.span.start)) {
            Some((TokenShape::Word, start)) => (cursor - 1, start),
            Some((TokenShape::Prose, _)) if self.word(cursor - 1) == "\"" && !self.is_in_quotes(cursor) => {
                (cursor, offset)
            }
            Some((TokenShape::Number | TokenShape::Symbol | TokenShape::Prose | TokenShape::Comment, _)) => {
                return None;
            }
            Some((TokenShape::Sign | TokenShape::LineBreak, _)) | None => (cursor, offset),
        };
        let is_in_prose =
            self.is_in_quotes(cursor) && (self.word_before(cursor) == "}" || self.is_in_plain_text(cursor));
        (!is_in_prose).then_some((cursor, start))
    }

    pub(super) fn is_in_quotes(&self, cursor: usize) -> bool {
        let quoted = (0..cursor).rev().take_while(|&token| self.tokens()[token].is_quoted);
        quoted.filter(|&token| self.word(token) == "\"").count() % 2 == 1
    }

    /// Whether the open quote follows a keyword that takes text with no holes.
    fn is_in_plain_text(&self, cursor: usize) -> bool {
        let before = (0..cursor).rfind(|&token| !self.tokens()[token].is_quoted);
        before.is_some_and(|token| matches!(self.word(token), "puzzle" | "until" | "comments"))
    }

    /// The unit that is unfinished at a cursor, and its first token.
    pub(super) fn unit_at(&self, cursor: usize) -> (Unit, usize) {
        let tokens = self.tokens();
        let is_code = |&token: &usize| !matches!(tokens[token].shape, TokenShape::LineBreak | TokenShape::Comment);
        let mut code = (0..cursor).filter(is_code).chain([cursor]).peekable();
        let mut statement = code.peek().copied().unwrap_or(cursor);
        let (mut item, mut depth, mut brackets, mut is_in_with) = (statement, 0_usize, 0, false);
        while let (Some(before), Some(&token)) = (code.next(), code.peek()) {
            let word = if tokens[before].is_quoted { "" } else { self.word(before) };
            match word {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                "(" => brackets += 1,
                ")" => brackets -= 1,
                "with" => (is_in_with, brackets) = (self.word(statement) == "goal", 0),
                ":" if brackets == 0 => is_in_with &= self.word(before.saturating_sub(2)) == "choose",
                _ => {}
            }
            let opens_line = token > before + 1 && word != ":";
            let is_new = word == ";" || (opens_line && (token == cursor || !next::carries_on(self.word(token))));
            if is_new && depth == 0 && !is_in_with {
                statement = token;
            }
            // The braces inside a legend's entry are a table, which is no unit.
            if (is_new || word == "{") && (depth <= 1 || self.word(statement) != "cells") {
                item = token;
            }
        }
        match self.word(statement) {
            "cells" if depth > 0 => (Unit::LegendEntry, item),
            "input" if depth > 0 => (Unit::InputItem, item),
            _ => (Unit::Statement, statement),
        }
    }
}
