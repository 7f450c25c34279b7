//! Completion. The parser says which keywords can stand at the cursor, and whether a name or a number can.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Analysis;
use super::hover::{Explanation, heading_help, keyword_help};
use super::names::DECLARING;
use crate::base::geometry::Heading;
use crate::language::builtins::{self, DIRECTIONS, HOLES, Help, PIECES};
use crate::language::syntax::next::{self, Next, Unit};
use crate::language::syntax::tokens::{self, Role, Shape};

/// The parser is asked once for each keyword, so it is not asked about more bytes than this.
const LONGEST_OPENING: usize = 2000;

/// The words that could be typed at some place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// What an item replaces: the part of a word that has been typed.
    pub range: Range<usize>,
    /// The spec's own names come first. They are not filtered by what has been typed, since editors do that.
    pub items: Vec<Completion>,
}

/// A word that could be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The text to insert.
    pub label: String,
    /// What sort of word it is.
    pub category: Category,
    /// What it means.
    pub explanation: Explanation,
}

/// The sorts of word that an editor may give different icons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// A name that the spec declares.
    Name,
    /// A built-in value, heading or piece.
    BuiltIn,
    /// A built-in that takes brackets.
    Function,
    /// A word of a statement, or an operator.
    Keyword,
}

/// What sort of name is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Nothing,
    Expression,
    Piece,
    Heading,
    Kind,
    OwnName,
}

impl Analysis {
    /// What could be typed at an offset. Nothing can in a comment, a symbol or plain text.
    pub fn completions(&self, offset: usize) -> Completions {
        let (tokens, offset) = (self.tokens(), self.text().floor_char_boundary(offset));
        // The cursor's word, if it has one, is the first token after those that count.
        let mut count = tokens.partition_point(|token| token.span.start < offset);
        let mut range = offset..offset;
        if let Some(last) = tokens[..count].last().filter(|last| offset <= last.span.end) {
            let closes_text = self.word(count - 1) == "\"" && !self.is_in_quotes(count);
            match last.shape {
                Shape::Word => (count, range.start) = (count - 1, last.span.start),
                Shape::Sign | Shape::LineBreak => {}
                Shape::Prose if closes_text => {}
                Shape::Number | Shape::Symbol | Shape::Prose | Shape::Comment => {
                    return Completions { range, items: Vec::new() };
                }
            }
        }
        let is_in_prose = self.is_in_quotes(count)
            && (self.word_before(count) == "}" || tokens[count - 1].role == Role::Plain && self.is_in_title(count));
        if is_in_prose || self.check_size().is_err() {
            return Completions { range, items: Vec::new() };
        }

        let (unit, first) = self.unit_before(count);
        let next = self.next_words(unit, first, count, range.start);
        let wanted = self.wanted(unit, first..count, &next);
        let mut items = self.own_names(wanted, count);
        items.extend(built_ins(wanted, self.is_in_quotes(count)));
        items.extend(next.keywords.iter().map(|keyword| {
            let help = keyword_help(keyword).first().copied().unwrap_or(Help { form: "", meaning: "a keyword" });
            Completion { label: keyword.clone(), category: Category::Keyword, explanation: help.into() }
        }));
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.label.clone()));
        Completions { range, items }
    }

    /// Whether a double quote is open after this many tokens.
    fn is_in_quotes(&self, count: usize) -> bool {
        let quoted = (0..count).rev().take_while(|&token| self.tokens()[token].is_quoted);
        quoted.filter(|&token| self.word(token) == "\"").count() % 2 == 1
    }

    /// Whether the open quote follows a keyword that takes text with no holes.
    fn is_in_title(&self, count: usize) -> bool {
        let before = (0..count).rfind(|&token| !self.tokens()[token].is_quoted);
        before.is_some_and(|token| matches!(self.word(token), "puzzle" | "until" | "comments"))
    }

    /// The unit that is unfinished after this many tokens, and its first token. It looks at nothing later, since
    /// what is being typed seldom parses.
    fn unit_before(&self, count: usize) -> (Unit, usize) {
        let tokens = self.tokens();
        let (mut statement, mut inner, mut depth) = (0, 0, 0_usize);
        // A goal goes on over line breaks until something has followed its colon.
        let mut has_question = false;
        for token in (0..count).filter(|&token| !tokens[token].is_quoted) {
            let word = self.word(token);
            let is_legend = self.word(statement) == "cells";
            let carries_on = || {
                let mut later =
                    (token..count).filter(|&later| !matches!(tokens[later].shape, Shape::LineBreak | Shape::Comment));
                later.next().is_some_and(|next| next::carries_on(self.word(next)))
            };
            let is_break = tokens[token].shape == Shape::LineBreak;
            let ends = word == ";" || (is_break && (statement == token || inner == token || !carries_on()));
            match word {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ if tokens[token].shape == Shape::Comment && (statement == token || inner == token) => {
                    statement += usize::from(statement == token);
                    inner = token + 1;
                }
                _ => has_question |= self.word_before(token) == ":" && !is_break || self.follows_colon_and_break(token),
            }
            if ends && depth == 0 && (self.word(statement) != "goal" || has_question) {
                (statement, has_question) = (token + 1, false);
            }
            if (ends || word == "{") && (depth <= 1 || !is_legend) {
                inner = token + 1;
            }
        }
        match self.word(statement) {
            "cells" if depth > 0 => (Unit::LegendEntry, inner),
            "input" if depth > 0 => (Unit::InputItem, inner),
            _ => (Unit::Statement, statement),
        }
    }

    fn follows_colon_and_break(&self, token: usize) -> bool {
        token > 1 && self.tokens()[token - 1].shape == Shape::LineBreak && self.word(token - 2) == ":"
    }

    fn next_words(&self, unit: Unit, first: usize, count: usize, offset: usize) -> Next {
        let opening = &self.text()[if first < count { self.tokens()[first].span.start } else { offset }..offset];
        let can_ask =
            opening.len() <= LONGEST_OPENING && !tokens::is_too_deep(self.text(), &self.tokens()[first..count]);
        let mut next = if can_ask { next::after(unit, opening) } else { Next::default() };
        if !next.takes_name && !next.takes_number && next.keywords.is_empty() && !can_ask {
            next = Next { takes_name: true, takes_number: true, keywords: Vec::new() };
        }
        if unit == Unit::Statement && first == count && count > 0 {
            next.keywords.extend(["where", "prints", "else"].map(str::to_owned));
        }
        next
    }

    fn wanted(&self, unit: Unit, typed: Range<usize>, next: &Next) -> Wanted {
        // The word before the list of names that the cursor is in.
        let mut opener = typed.end;
        while opener >= typed.start + 2 && self.word(opener - 1) == "," {
            opener -= 2;
        }
        let opener = if opener > typed.start { self.word(opener - 1) } else { "" };
        let takes = |keyword: &str| next.keywords.iter().any(|known| known == keyword);
        match opener {
            _ if !next.takes_name || typed.is_empty() => Wanted::Nothing,
            "along" | "emit" | "heading" | "spell" | "follow" | "turn" | "pivot" if unit != Unit::InputItem => {
                Wanted::Heading
            }
            _ if next.takes_number => Wanted::Expression,
            "same" | "has" | "each" | "." => Wanted::Expression,
            _ if takes("emit") => Wanted::Piece,
            _ if takes("pivot") => Wanted::Heading,
            _ if unit == Unit::LegendEntry && opener.starts_with(['\'', '"']) => Wanted::Kind,
            _ if unit == Unit::InputItem || DECLARING.iter().any(|(keyword, _)| *keyword == opener) => Wanted::Nothing,
            _ => Wanted::OwnName,
        }
    }

    /// `cursor` is the token that is being typed.
    fn own_names(&self, wanted: Wanted, cursor: usize) -> Vec<Completion> {
        let all = self.names().declarations.values().flatten().filter(|declaration| {
            let is_in_reach = |scope: &Range<usize>| scope.len() > 1 && scope.start < cursor && cursor <= scope.end;
            let is_visible = !declaration.is_private || declaration.scope.as_ref().is_some_and(is_in_reach);
            let fits = match wanted {
                Wanted::Nothing | Wanted::Heading => false,
                Wanted::Piece => declaration.sort == "a piece",
                Wanted::Kind => declaration.sort == "a kind" && declaration.token != cursor,
                Wanted::Expression | Wanted::OwnName => true,
            };
            is_visible && fits
        });
        let mut all: Vec<_> = all.collect();
        all.sort_unstable_by_key(|declaration| declaration.token);
        let items = all.into_iter().map(|declaration| Completion {
            label: self.word(declaration.token).to_owned(),
            category: Category::Name,
            explanation: self.explain(declaration),
        });
        items.collect()
    }
}

fn built_ins(wanted: Wanted, is_in_hole: bool) -> impl Iterator<Item = Completion> {
    let headings = Heading::NAMES.map(heading_help);
    let helps: Vec<Help> = match wanted {
        Wanted::Expression => {
            let holes = HOLES.iter().filter(|_| is_in_hole);
            builtins::all().chain(holes.chain(PIECES).chain(&headings).copied()).collect()
        }
        Wanted::Piece => PIECES.to_vec(),
        Wanted::Heading => headings.iter().chain(DIRECTIONS).copied().collect(),
        Wanted::OwnName => builtins::all().filter(|help| help.form == "empty").collect(),
        Wanted::Nothing | Wanted::Kind => Vec::new(),
    };
    helps.into_iter().map(|help| Completion {
        label: help.name().to_owned(),
        category: if help.is_call() { Category::Function } else { Category::BuiltIn },
        explanation: help.into(),
    })
}
