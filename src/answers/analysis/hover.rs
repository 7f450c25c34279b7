//! Explaining a word: a built-in by its help, and a spec's own name by its declaration.

use std::ops::Range;

use super::Analysis;
use super::names::Declaration;
use crate::base::geometry::Heading;
use crate::language::builtins::{self, DIRECTIONS, DOMAINS, HOLES, Help, KEYWORDS, MOVES, PIECES, SIDES};
use crate::language::syntax::next;
use crate::language::syntax::tokens::{TokenRole, TokenShape};

/// How many tokens of a declaration are shown, on each side of its name.
const REACH: usize = 120;

/// What there is to say about a word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The word.
    pub range: Range<usize>,
    /// One for each meaning that it may have there.
    pub entries: Vec<Explanation>,
}

/// One meaning of a word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Code: how a built-in is written, or the spec's declaration. Show it as text, never as markup.
    pub form: String,
    /// What it means, in puzzler's own words, with any code in backquotes.
    pub meaning: String,
}

impl From<Help> for Explanation {
    fn from(help: Help) -> Self {
        Self { form: help.form.to_owned(), meaning: help.meaning.to_owned() }
    }
}

pub(super) fn heading_help(name: &'static str) -> Help {
    Help { form: name, meaning: "a heading: a direction of travel" }
}

/// The built-ins that the grammar takes for names, outside expressions.
pub(super) fn plain_names() -> impl Iterator<Item = Help> {
    [PIECES, DIRECTIONS, MOVES, DOMAINS].into_iter().flatten().copied().chain(Heading::NAMES.map(heading_help))
}

pub(super) fn is_language_word(word: &str) -> bool {
    next::keywords().any(|keyword| keyword == word)
        || builtins::all().chain(plain_names()).any(|help| help.name() == word)
}

/// The help for a keyword: the forms that it opens, or else those that it is a later part of.
pub(super) fn keyword_help(word: &str) -> Vec<Help> {
    let all = || {
        KEYWORDS
            .iter()
            .chain(HOLES)
            .copied()
            .chain(builtins::all().filter(|help| help.form.contains(' ') && !help.is_call()))
    };
    let opened: Vec<Help> = all().filter(|help| help.name().split(' ').next() == Some(word)).collect();
    if opened.is_empty() {
        all().filter(|help| help.form.split(' ').any(|part| part == word)).collect()
    } else {
        opened
    }
}

impl Analysis {
    /// Explains the word at an offset.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let token = self.word_at(offset)?;
        let declarations = self.declarations_of(token);
        let entries: Vec<Explanation> = match declarations.is_empty() {
            true => self.help(token).into_iter().map(Explanation::from).collect(),
            false => declarations.into_iter().map(|declaration| self.explain(declaration)).collect(),
        };
        (!entries.is_empty()).then(|| Hover { range: self.tokens()[token].span.range(), entries })
    }

    fn help(&self, token: usize) -> Vec<Help> {
        let (word, after) = (self.word(token), self.word(token + 1));
        let named = |all: &mut dyn Iterator<Item = Help>| all.filter(|help| help.name() == word).collect::<Vec<_>>();
        let functions = || named(&mut builtins::all().filter(|help| help.is_call()));
        let values = || {
            let fits = |help: &Help| !help.is_call() && help.form.contains('.') == (after == ".");
            let found = named(&mut builtins::all().filter(fits).chain(HOLES.iter().copied()));
            if found.is_empty() { named(&mut plain_names()) } else { found }
        };
        let keywords = || self.in_phrase(token).map_or_else(|| keyword_help(word), |phrase| vec![phrase]);
        let candidates = match self.tokens()[token].role {
            TokenRole::Function => vec![functions()],
            TokenRole::Value => vec![values()],
            TokenRole::Name => vec![named(&mut plain_names()), keywords(), values()],
            TokenRole::Keyword => vec![keywords(), named(&mut SIDES.iter().copied()), values()],
            TokenRole::Unparsed if after == "(" => vec![functions(), keywords()],
            TokenRole::Unparsed => vec![values(), keywords()],
            TokenRole::Plain | TokenRole::Prefix | TokenRole::Suffix | TokenRole::Separator => Vec::new(),
        };
        candidates.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The built-in of several words, such as `on best route`, that a token is a part of.
    fn in_phrase(&self, token: usize) -> Option<Help> {
        let is_around = |help: &Help| {
            let words: Vec<&str> = help.name().split(' ').collect();
            let starts_at = |first: usize| words.iter().enumerate().all(|(at, word)| self.word(first + at) == *word);
            words.len() > 1 && (token.saturating_sub(words.len() - 1)..=token).any(starts_at)
        };
        KEYWORDS.iter().copied().chain(builtins::all()).find(is_around)
    }

    /// The statement or the entry that declares a name, and the comment at the end of it.
    pub(super) fn explain(&self, declaration: &Declaration) -> Explanation {
        let (tokens, name) = (self.tokens(), declaration.token);
        let last_inside = |steps: &mut dyn Iterator<Item = usize>, (inward, outward): (&str, &str)| {
            let mut depth = 0;
            let inside = steps.take(REACH).take_while(|&token| {
                depth += i32::from(self.word(token) == inward) - i32::from(self.word(token) == outward);
                let ends = tokens[token].role == TokenRole::Separator || tokens[token].shape == TokenShape::Comment;
                depth > 0 || (depth == 0 && !ends)
            });
            inside.last().unwrap_or(name)
        };
        let first = last_inside(&mut (0..name).rev(), ("}", "{"));
        let last = last_inside(&mut (name..tokens.len()), ("{", "}"));
        let last = last + usize::from(self.word(last + 1).starts_with('#'));
        let form = self.text()[tokens[first].span.to(tokens[last].span).range()].trim();
        Explanation { form: form.to_owned(), meaning: declaration.sort.to_owned() }
    }
}
