//! Symbols with holes, such as `"{below},{across}"`, and the spellings of headings.

use super::Value;
use crate::base::geometry::{Heading, Headings};

/// How the headings of a spec are written in its input, longest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spellings(Vec<(String, Heading)>);

impl Spellings {
    pub fn new(compass: Headings, spelling: &[String; 8]) -> Self {
        let mut all: Vec<_> = compass.iter().map(|heading| (spelling[heading.index()].clone(), heading)).collect();
        all.sort_by_cached_key(|(text, _)| usize::MAX - text.len());
        Self(all)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Heading)> {
        self.0.iter().map(|(text, heading)| (text.as_str(), *heading))
    }

    /// The heading that some text opens with, and the length of its spelling.
    pub fn opening(&self, text: &[u8]) -> Option<(Heading, usize)> {
        self.iter().find(|(own, _)| text.starts_with(own.as_bytes())).map(|(own, heading)| (heading, own.len()))
    }

    /// The heading that is spelled exactly so.
    pub fn find(&self, word: &[u8]) -> Option<Heading> {
        self.opening(word).filter(|(_, length)| *length == word.len()).map(|(heading, _)| heading)
    }

    /// The headings of some words, each of which may hold several.
    pub fn list<'a>(&self, words: impl Iterator<Item = &'a str>) -> Option<Vec<Value>> {
        let mut headings = Vec::new();
        for mut word in words {
            while !word.is_empty() {
                let (heading, length) = self.opening(word.as_bytes())?;
                headings.push(Value::Heading(heading));
                word = &word[length..];
            }
        }
        Some(headings)
    }

    pub fn are_single(&self) -> bool {
        self.iter().all(|(text, _)| text.chars().count() == 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolPattern {
    pub written: String,
    /// No digit follows a number, so a number takes all the digits that it finds.
    pub parts: Vec<SymbolPart>,
}

/// Each hole has the index of its field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SymbolPart {
    Text(String),
    Number(usize),
    Heading(usize, Spellings),
}

impl SymbolPattern {
    /// If a text has this shape, each hole's field with its number, or with its heading's index.
    pub fn holes(&self, mut text: &str) -> Option<Vec<(usize, i64)>> {
        let mut holes = Vec::new();
        for part in &self.parts {
            text = match part {
                SymbolPart::Text(own) => text.strip_prefix(own.as_str())?,
                SymbolPart::Number(field) => {
                    let unsigned = text.strip_prefix('-').unwrap_or(text);
                    let rest = unsigned.trim_start_matches(|letter: char| letter.is_ascii_digit());
                    let number = text[..text.len() - rest.len()].parse().ok();
                    holes.push((*field, number.filter(|&number| number != i64::MIN)?));
                    rest
                }
                SymbolPart::Heading(field, spellings) => {
                    let (heading, length) = spellings.opening(text.as_bytes())?;
                    holes.push((*field, heading.index() as i64));
                    &text[length..]
                }
            };
        }
        text.is_empty().then_some(holes)
    }

    /// Whether every text of this shape is one character.
    pub fn is_single(&self) -> bool {
        matches!(&self.parts[..], [SymbolPart::Heading(_, spellings)] if spellings.are_single())
    }

    /// Whether some character of the pattern itself passes the test.
    pub fn holds_character(&self, test: impl Fn(char) -> bool) -> bool {
        self.parts.iter().any(|part| match part {
            SymbolPart::Text(text) => text.contains(&test),
            SymbolPart::Number(_) => false,
            SymbolPart::Heading(_, spellings) => spellings.iter().any(|(text, _)| text.contains(&test)),
        })
    }
}
