//! What may be typed next, found by asking the parser. So it is never out of step with the grammar.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::{Grammar, Rule, errors};

/// A part of a spec that can be parsed by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Statement,
    LegendEntry,
    InputItem,
}

#[derive(Debug, Default)]
pub struct Next {
    pub takes_name: bool,
    pub takes_number: bool,
    pub keywords: Vec<String>,
}

/// A name that is no keyword.
const NAME: &str = "a_name";

pub fn keywords() -> impl Iterator<Item = String> {
    Rule::all_rules().iter().filter_map(|&rule| errors::keyword(rule))
}

/// Whether a line that opens with this word goes on with the line before.
pub fn carries_on(word: &str) -> bool {
    Grammar::parse(Rule::continuation, word).is_ok()
}

/// What can follow `opening`, the first part of a unit. Its brackets must not nest too deeply.
pub fn after(unit: Unit, opening: &str) -> Next {
    let rule = match unit {
        Unit::Statement => Rule::lone_statement,
        Unit::LegendEntry => Rule::lone_entry,
        Unit::InputItem => Rule::lone_item,
    };
    // If the parser gets past the word: how much further, and what it then wants. No spec holds a `\0`.
    let outcome = |word: &str, rest: &str| {
        let error = Grammar::parse(rule, &format!("{opening}{word} {rest}\0")).err()?;
        let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
        let ErrorVariant::ParsingError { positives, .. } = error.variant else { return None };
        Some((offset.checked_sub(opening.len() + word.len())?, positives))
    };
    // Most keywords would also pass as names. One is a keyword here if it changes what comes after it.
    let as_name = ["", NAME].map(|rest| (rest, outcome(NAME, rest)));
    let is_keyword = |word: &String| {
        as_name.iter().any(|(rest, plain)| outcome(word, rest).is_some_and(|own| Some(&own) != plain.as_ref()))
    };
    Next {
        takes_name: as_name[0].1.is_some(),
        takes_number: outcome("0", "").is_some(),
        keywords: keywords().filter(is_keyword).collect(),
    }
}
