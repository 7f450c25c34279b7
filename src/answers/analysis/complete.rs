//! Completion. The parser says which keywords can stand at the cursor, and whether a name or a number can.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Analysis;
use super::hover::{Explanation, heading_help, keyword_help};
use super::names::DECLARING;
use crate::base::geometry::Heading;
use crate::language::builtins::{self, DIRECTIONS, DOMAINS, HOLES, Help, MOVES, PIECES, SIDES};
use crate::language::syntax::next::{self, Next, Unit};
use crate::language::syntax::tokens;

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
enum WantedName {
    Nothing,
    Expression,
    /// An expression, or one of [`DOMAINS`].
    Domain,
    Piece,
    Move,
    Heading,
    /// A heading, or a name that holds one or a list of them.
    Course,
    Side,
    Coordinate,
    Kind,
    OwnName,
}

impl Analysis {
    /// What could be typed at an offset. Nothing can in a comment, a symbol or plain text.
    pub fn completions(&self, offset: usize) -> Completions {
        let offset = self.text().floor_char_boundary(offset);
        let Some((cursor, start)) = self.cursor(offset).filter(|_| self.check_size().is_ok()) else {
            return Completions { range: offset..offset, items: Vec::new() };
        };
        let (unit, first) = self.unit_at(cursor);
        let next = self.next_words(unit, first..cursor, start);
        let wanted = self.wanted(unit, first..cursor, &next);
        let mut items = self.own_names(wanted, cursor);
        items.extend(built_ins(wanted, self.is_in_quotes(cursor)));
        items.extend(next.keywords.iter().map(|keyword| {
            let help = keyword_help(keyword).first().copied().unwrap_or(Help { form: "", meaning: "a keyword" });
            Completion { label: keyword.clone(), category: Category::Keyword, explanation: help.into() }
        }));
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.label.clone()));
        Completions { range: start..offset, items }
    }

    /// `typed` is the tokens of the unit so far, which go up to `offset`.
    fn next_words(&self, unit: Unit, typed: Range<usize>, offset: usize) -> Next {
        let (earlier, typed) = self.tokens()[..typed.end].split_at(typed.start);
        let opening = &self.text()[typed.first().map_or(offset, |first| first.span.start)..offset];
        if opening.len() > LONGEST_OPENING || tokens::is_too_deep(self.text(), typed) {
            return Next { takes_name: true, takes_number: true, keywords: Vec::new() };
        }
        let mut next = next::after(unit, opening);
        let previous = earlier.iter().rfind(|token| token.opens_statement);
        // A new line may also carry on the statement before.
        let carrying: &[&str] = match previous.filter(|_| typed.is_empty() && unit == Unit::Statement) {
            Some(keyword) if keyword.text(self.text()) == "goal" => &["where", "prints", "else", "and", "or"],
            Some(_) => &["else", "and", "or"],
            None => &[],
        };
        next.keywords.extend(carrying.iter().map(|&word| word.to_owned()));
        next
    }

    fn wanted(&self, unit: Unit, typed: Range<usize>, next: &Next) -> WantedName {
        // The word before the list of names that the cursor is in.
        let mut opener = typed.end;
        while opener >= typed.start + 2 && self.word(opener - 1) == "," {
            opener -= 2;
        }
        let opener = if opener > typed.start { self.word(opener - 1) } else { "" };
        let takes = |keyword: &str| next.keywords.iter().any(|known| known == keyword);
        match opener {
            _ if !next.takes_name || typed.is_empty() => WantedName::Nothing,
            "along" | "follow" => WantedName::Course,
            "at" if unit == Unit::InputItem => WantedName::Side,
            "as" if unit == Unit::InputItem => WantedName::Coordinate,
            _ if self.word(typed.start) == "spell" => WantedName::Heading,
            "of" if self.word(typed.start) == "start" => WantedName::Heading,
            "holds" | "joined" => WantedName::OwnName,
            "emit" | "heading" | "turn" | "pivot" if unit != Unit::InputItem => WantedName::Heading,
            ":" if typed.len() >= 3 && self.word(typed.end - 3) == "choose" => WantedName::Domain,
            _ if next.takes_number => WantedName::Expression,
            "same" | "has" | "each" | "." => WantedName::Expression,
            _ if takes("emit") => WantedName::Piece,
            _ if takes("pivot") => WantedName::Move,
            _ if unit == Unit::LegendEntry && opener.starts_with(['\'', '"']) => WantedName::Kind,
            _ if unit == Unit::InputItem || DECLARING.iter().any(|(keyword, _)| *keyword == opener) => {
                WantedName::Nothing
            }
            _ => WantedName::OwnName,
        }
    }

    /// `cursor` is the token that is being typed.
    fn own_names(&self, wanted: WantedName, cursor: usize) -> Vec<Completion> {
        let all = self.names().declarations.values().flatten().filter(|declaration| {
            let is_in_reach = |scope: &Range<usize>| scope.len() > 1 && scope.start < cursor && cursor <= scope.end;
            let is_visible = !declaration.is_private || declaration.scope.as_ref().is_some_and(is_in_reach);
            let fits = match wanted {
                WantedName::Nothing
                | WantedName::Heading
                | WantedName::Move
                | WantedName::Side
                | WantedName::Coordinate => false,
                WantedName::Course => matches!(declaration.sort, "a field" | "a header value" | "a definition"),
                WantedName::Piece => declaration.sort == "a piece",
                WantedName::Kind => declaration.sort == "a kind" && declaration.token != cursor,
                WantedName::Expression | WantedName::Domain | WantedName::OwnName => true,
            };
            is_visible && fits
        });
        let mut all: Vec<_> = all.collect();
        all.sort_by_cached_key(|declaration| declaration.token);
        let items = all.into_iter().map(|declaration| Completion {
            label: self.word(declaration.token).to_owned(),
            category: Category::Name,
            explanation: self.explain(declaration),
        });
        items.collect()
    }
}

fn built_ins(wanted: WantedName, is_in_hole: bool) -> impl Iterator<Item = Completion> {
    let headings = Heading::NAMES.map(heading_help);
    let helps: Vec<Help> = match wanted {
        WantedName::Expression => {
            let holes = HOLES.iter().filter(|_| is_in_hole);
            builtins::all()
                .chain(holes.chain(PIECES.iter().filter(|help| help.form != "wrap")).chain(&headings).copied())
                .collect()
        }
        WantedName::Piece => PIECES.to_vec(),
        WantedName::Domain => DOMAINS.iter().copied().chain(builtins::all()).collect(),
        WantedName::Move => headings.iter().chain(DIRECTIONS).chain(MOVES).copied().collect(),
        WantedName::Coordinate => builtins::all().filter(|help| matches!(help.form, "row" | "col")).collect(),
        WantedName::Side => SIDES.to_vec(),
        WantedName::Heading | WantedName::Course => headings.iter().chain(DIRECTIONS).copied().collect(),
        WantedName::OwnName => builtins::all().filter(|help| help.form == "empty").collect(),
        WantedName::Nothing | WantedName::Kind => Vec::new(),
    };
    helps.into_iter().map(|help| Completion {
        label: help.name().to_owned(),
        category: if help.is_call() { Category::Function } else { Category::BuiltIn },
        explanation: help.into(),
    })
}
