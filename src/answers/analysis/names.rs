//! Which words of a spec are its own names, and where each is declared.
//!
//! The checker says what is declared. It stops at errors, so the uses are read from the tokens instead. That is
//! enough, since a spec has one namespace: a word spelled like a declared name is that name, unless it stands
//! where the language has a meaning of its own for it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Analysis;
use super::hover::plain_names;
use crate::language::builtins::DOMAINS;
use crate::language::check::declared_names;
use crate::language::syntax;
use crate::language::syntax::tokens::{self, TokenRole, TokenShape};

/// The keywords that a new name follows, and what it then is.
pub const DECLARING: &[(&str, &str)] = &[
    ("read", "a header value"),
    ("layer", "a field"),
    ("piece", "a piece"),
    ("register", "a register"),
    ("thing", "a thing"),
    ("mark", "a mark"),
    ("goal", "a goal"),
    ("action", "an action"),
];

#[derive(Clone, Debug)]
pub struct Declaration {
    pub token: usize,
    /// What it is, such as "a kind".
    pub sort: &'static str,
    /// The tokens that can refer to it, unless it belongs to the whole spec.
    pub scope: Option<Range<usize>>,
    /// Whether nothing outside its scope can mean it. A goal's own definition also serves the outer ones.
    pub is_private: bool,
}

#[derive(Default)]
pub struct Names {
    /// By spelling, in the order of the text.
    pub declarations: FxHashMap<String, Vec<Declaration>>,
}

impl Names {
    pub fn of(analysis: &Analysis) -> Self {
        let (text, tokens) = (analysis.text(), analysis.tokens());
        let is_parsable = !tokens.is_empty() && !tokens::is_too_deep(text, tokens);
        let tree = is_parsable.then(|| syntax::parse_unbalanced(text).ok()).flatten();
        let checked = tree.map_or(Vec::new(), |(tree, _)| declared_names(&tree, &analysis.source));

        let mut names = Self::default();
        let mut start = 0;
        for statement in tokens.chunk_by(|_, next| !next.opens_statement) {
            let statement = start..start + statement.len();
            start = statement.end;
            for token in statement.clone().filter(|&token| tokens[token].shape == TokenShape::Word) {
                let recorded = checked.binary_search_by_key(&tokens[token].span, |(span, _)| *span).ok();
                let declaration = analysis.declaration_at(token, &statement, recorded.map(|at| checked[at].1));
                if let Some(declaration) = declaration {
                    names.declarations.entry(analysis.word(token).to_owned()).or_default().push(declaration);
                }
            }
        }
        // `tile[n]` binds a name only if the spec has none like it.
        for all in names.declarations.values_mut() {
            if all.iter().any(|declaration| !declaration.is_private) {
                all.retain(|declaration| declaration.sort != BOUND);
            }
        }
        names
    }
}

const BOUND: &str = "a value bound by this rule";

impl Analysis {
    /// Where the name at an offset is declared. A definition that several goals give may have several places.
    pub fn definition(&self, offset: usize) -> Vec<Range<usize>> {
        let declarations = self.word_at(offset).map_or(Vec::new(), |token| self.declarations_of(token));
        declarations.iter().map(|declaration| self.tokens()[declaration.token].span.range()).collect()
    }

    /// Every place that declares or uses the name at an offset, in order.
    pub fn references(&self, offset: usize) -> Vec<Range<usize>> {
        let tokens = self.word_at(offset).map_or(Vec::new(), |token| self.occurrences(token));
        tokens.into_iter().map(|token| self.tokens()[token].span.range()).collect()
    }

    /// The word that an offset is in, or at the end of.
    pub(super) fn word_at(&self, offset: usize) -> Option<usize> {
        let first = self.tokens().partition_point(|token| token.span.end < offset);
        let mut touching = (first..self.tokens().len()).take_while(|&token| self.tokens()[token].span.start <= offset);
        touching.find(|&token| self.tokens()[token].shape == TokenShape::Word)
    }

    /// `recorded` is what the checker says is declared there.
    fn declaration_at(
        &self,
        token: usize,
        statement: &Range<usize>,
        recorded: Option<&'static str>,
    ) -> Option<Declaration> {
        let (role, keyword) = (self.tokens()[token].role, self.word(statement.start));
        let (before, after) = (self.word_before(token), self.word(token + 1));
        let declared = |sort, scope, is_private| Some(Declaration { token, sort, scope, is_private });
        let by_keyword = DECLARING.iter().find(|(keyword, _)| *keyword == before).map(|(_, sort)| *sort);
        let opens_line = matches!(before, "" | ";" | "with") || self.tokens()[token - 1].shape == TokenShape::LineBreak;
        match (role, keyword) {
            (TokenRole::Name | TokenRole::Unparsed, "goal" | "action")
                if token == statement.start + 1 && by_keyword.is_some() =>
            {
                declared(by_keyword?, Some(token..token + 1), true)
            }
            (TokenRole::Name | TokenRole::Unparsed, "goal") if after == "=" && opens_line => {
                declared("a definition of this goal", Some(statement.clone()), false)
            }
            (TokenRole::Name, "goal") if recorded.is_some() || before == "choose" => {
                declared(recorded.unwrap_or("a field"), Some(statement.clone()), false)
            }
            _ if recorded.is_some() => declared(recorded?, None, false),
            (TokenRole::Value, "action") | (TokenRole::Unparsed, _) if (before, after) == ("[", "]") => {
                let rule = self.rule_around(token, statement);
                let is_on_the_left = (token..rule.end).any(|later| self.word(later) == "->");
                let binds_it =
                    |earlier: usize| self.word_before(earlier) == "[" && self.word(earlier) == self.word(token);
                declared(BOUND, Some(rule.clone()), true)
                    .filter(|_| is_on_the_left && !(rule.start..token).any(binds_it))
            }
            // The checker cannot see what does not parse, so that is judged by its look.
            (TokenRole::Unparsed, _) if after == "=" && opens_line => declared("a definition", None, false),
            (TokenRole::Unparsed, _) if after == ":" && before.starts_with('\'') => declared("a kind", None, false),
            (TokenRole::Unparsed, _) if self.word(token) != "heading" => declared(by_keyword?, None, false),
            _ => None,
        }
    }

    /// The tokens of the one rule of an action that a token is in.
    fn rule_around(&self, token: usize, action: &Range<usize>) -> Range<usize> {
        // No real rule is longer, and a search to the ends of a huge one for each of its terms would be slow.
        const LONGEST: usize = 1000;
        let action = action.start.max(token.saturating_sub(LONGEST))..action.end.min(token + LONGEST);
        let divides = |&other: &usize| match self.tokens()[other].role {
            TokenRole::Unparsed => {
                self.tokens()[other].shape == TokenShape::LineBreak || matches!(self.word(other), ";" | "|")
            }
            role => role == TokenRole::Separator || self.word(other) == "|",
        };
        let start = (action.start..token).rfind(divides).map_or(action.start, |divider| divider + 1);
        start..(token..action.end).find(divides).unwrap_or(action.end)
    }

    /// Whether a word stands where the spec's own name would be meant by it.
    fn can_be_own_name(&self, token: usize) -> bool {
        let (word, before, after) = (self.word(token), self.word_before(token), self.word(token + 1));
        let is_whole_hole = self.tokens()[token].is_quoted && (before, after) == ("{", "}");
        match self.tokens()[token].role {
            TokenRole::Value if is_whole_hole && matches!(word, "answer" | "board" | "case") => false,
            TokenRole::Value => !(after == "." && matches!(word, "start" | "finish")),
            TokenRole::Name => {
                plain_names().all(|help| help.form != word) || DOMAINS.iter().any(|help| help.form == word)
            }
            TokenRole::Unparsed => {
                let end = self.tokens()[token].span.end;
                !self.text()[end..].starts_with('(')
            }
            TokenRole::Plain
            | TokenRole::Keyword
            | TokenRole::Function
            | TokenRole::Prefix
            | TokenRole::Suffix
            | TokenRole::Separator => false,
        }
    }

    /// The declarations that a word may stand for. None if it is not one of the spec's own names.
    pub(super) fn declarations_of(&self, token: usize) -> Vec<&Declaration> {
        let all = self.names().declarations.get(self.word(token)).map_or(&[][..], Vec::as_slice);
        if let Ok(own) = all.binary_search_by_key(&token, |declaration| declaration.token) {
            return vec![&all[own]];
        }
        if !self.can_be_own_name(token) {
            return Vec::new();
        }
        let holds_token =
            |declaration: &&Declaration| declaration.scope.as_ref().is_some_and(|scope| scope.contains(&token));
        let nearest =
            all.iter().find(holds_token).or_else(|| all.iter().find(|declaration| declaration.scope.is_none()));
        nearest.map_or_else(|| all.iter().filter(|declaration| !declaration.is_private).collect(), |one| vec![one])
    }

    /// The tokens that stand for the same name as this one. A goal's own definition counts as the same name as
    /// the one that it replaces.
    pub(super) fn occurrences(&self, token: usize) -> Vec<usize> {
        let Some(declaration) = self.declarations_of(token).first().copied() else { return Vec::new() };
        let scope = declaration.scope.clone().filter(|_| declaration.is_private);
        let is_same = |&other: &usize| {
            self.word(other) == self.word(token)
                && self.declarations_of(other).first().is_some_and(|found| {
                    found.token == declaration.token || !(found.is_private || declaration.is_private)
                })
        };
        scope.unwrap_or(0..self.tokens().len()).filter(is_same).collect()
    }
}
