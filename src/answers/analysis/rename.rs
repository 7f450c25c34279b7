//! Renaming, which is refused wherever it could change what the spec means.

use std::ops::Range;

use super::{Analysis, Edit, hover};
use crate::base::error::{Diagnostic, Result};
use crate::language::syntax::tokens::{self, Token, TokenRole, TokenShape};

impl Analysis {
    /// The name at an offset, if it is one that can be renamed.
    pub fn renamable(&self, offset: usize) -> Result<Range<usize>> {
        Ok(self.tokens()[self.renamable_token(offset)?].span.range())
    }

    /// The edits that give the name at an offset a new spelling everywhere, templates included.
    pub fn rename(&self, offset: usize, new_name: &str) -> Result<Vec<Edit>> {
        let token = self.renamable_token(offset)?;
        if new_name == self.word(token) {
            return Ok(Vec::new());
        }
        if !is_name(new_name) {
            let error = Diagnostic::error(format!("`{new_name}` cannot be a name"));
            return Err(error.hint("a name is letters, digits and `_`, and does not start with a digit").into());
        }
        if self.would_clash(token, new_name) {
            return Err(Diagnostic::error(format!("`{new_name}` already has a meaning in this spec")).into());
        }
        let edit = |token: usize| Edit { range: self.tokens()[token].span.range(), text: new_name.to_owned() };
        let edits: Vec<Edit> = self.occurrences(token).into_iter().map(edit).collect();

        let renamed = Self::new(&Edit::apply(self.text(), &edits));
        let role = |token: &Token| token.role;
        if !renamed.tokens().iter().map(role).eq(self.tokens().iter().map(role)) {
            return Err(Diagnostic::error(format!("`{new_name}` would be read as a keyword")).into());
        }
        let is_new = |error: &&Diagnostic| self.errors().all(|old| old.message != error.message);
        match renamed.errors().find(is_new) {
            Some(error) if renamed.errors().count() > self.errors().count() => {
                Err(Diagnostic::error(format!("that name would break the spec: {}", error.message)).into())
            }
            _ => Ok(edits),
        }
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics().iter().filter(|diagnostic| !diagnostic.is_warning)
    }

    fn renamable_token(&self, offset: usize) -> Result<usize> {
        let token = self.word_at(offset).ok_or_else(|| Diagnostic::error("there is no name here"))?;
        let (word, occurrences) = (self.word(token), self.occurrences(token));
        let is_unparsed = |&other: &usize| self.tokens()[other].role == TokenRole::Unparsed;
        let problem = match word {
            _ if occurrences.is_empty() => "is not a name that this spec declares",
            "rows" | "cols" => "is the board's size, whether or not it is read",
            _ if hover::is_language_word(word) && occurrences.iter().any(is_unparsed) => {
                "is also a word of the language, and stands in a line with a syntax error; mend that line first"
            }
            _ => return Ok(token),
        };
        Err(Diagnostic::error(format!("`{word}` {problem}")).into())
    }

    /// Whether the new name is declared already, or stands somewhere for a built-in that it would replace.
    fn would_clash(&self, token: usize, new_name: &str) -> bool {
        let is_title = |token: usize| {
            matches!(self.word_before(token), "goal" | "action") && self.tokens()[token - 1].opens_statement
        };
        let mut namesakes = (0..self.tokens().len()).filter(|&other| self.word(other) == new_name);
        namesakes.any(|other| match (is_title(token), is_title(other)) {
            (true, true) => self.word_before(token) == self.word_before(other),
            (false, false) => {
                matches!(self.tokens()[other].role, TokenRole::Value | TokenRole::Name | TokenRole::Unparsed)
            }
            _ => false,
        })
    }
}

fn is_name(word: &str) -> bool {
    let definition = format!("{word} = 0");
    let first = tokens::scan(&definition).first().copied();
    first.is_some_and(|first| {
        (first.shape, first.role) == (TokenShape::Word, TokenRole::Name) && first.text(&definition) == word
    })
}
