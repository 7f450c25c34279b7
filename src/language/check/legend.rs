//! Checking the legend's symbols and kinds.

use super::Checker;
use super::names::Binding;
use crate::base::error::{Diagnostic, Span};
use crate::base::limits::MAX_TILES;
use crate::language::rules::{Glyphs, KindId, Symbol, plain_number};
use crate::language::syntax::tree::{LegendLine, PieceOption, Statement, StatementKind as Kind, Symbols, Word};

/// A symbol or a range of them, as one entry lists it.
struct Listed<'t> {
    symbol: Symbol,
    entry: &'t LegendLine,
    /// At most this many tiles for each of its members.
    weight: u64,
    is_wide: bool,
}

impl<'t> Checker<'t> {
    pub(super) fn read_legend(&mut self) {
        self.legend.symbols.push(Symbol { text: Glyphs::One(String::new()), kind: None, span: Span::default() });
        self.entries.push(None);
        let cells = self.only("cells", |kind| match kind {
            Kind::Cells(entries) => Some(entries),
            _ => None,
        });
        let Some((span, entries)) = cells else {
            return self.missing("cells", "add a legend, such as `cells { '.' floor: pass; '#' wall: block }`");
        };
        let mut listed = self.list_symbols(entries);
        if listed.is_empty() && self.errors.is_empty() {
            let error = Diagnostic::error("the legend has no symbols").label(span, "no cell can be written");
            self.report(error.hint("add an entry, such as `'.' floor: pass`"));
        }
        // Kernels index their tables by tile, so ranges are split while the tiles fit in a byte.
        let tiles = |one: &Listed| one.weight.saturating_mul(if one.is_wide { 1 } else { one.symbol.text.count() });
        while listed.iter().map(tiles).fold(0, u64::saturating_add) > MAX_TILES as u64 {
            let ranges = listed.iter_mut().filter(|one| !one.is_wide && one.symbol.text.count() > 1);
            let Some(largest) = ranges.max_by_key(|one| tiles(one)) else { break };
            largest.is_wide = true;
        }
        for Listed { symbol, entry, is_wide, .. } in listed {
            let members = match &symbol.text {
                Glyphs::Letters(range) if !is_wide => range.clone().map(|one| Glyphs::One(one.to_string())).collect(),
                Glyphs::Numbers(range) if !is_wide => range.clone().map(|one| Glyphs::One(one.to_string())).collect(),
                whole => vec![whole.clone()],
            };
            self.entries.extend(members.iter().map(|_| Some(entry)));
            self.legend.symbols.extend(members.into_iter().map(|text| Symbol { text, ..symbol }));
        }
    }

    fn list_symbols(&mut self, entries: &'t [LegendLine]) -> Vec<Listed<'t>> {
        let in_goals = self.written_goals().map(|(_, goal)| placed_options(&goal.with)).max();
        let placed = placed_options(self.statements) + in_goals.unwrap_or(0);
        let mut listed: Vec<Listed> = Vec::new();
        for entry in entries {
            if entry.symbols.is_empty() {
                if let Some(first) = self.entries[0].replace(entry) {
                    self.repeated("the rim", [first.kind.span, entry.kind.span], "remove one of the two");
                }
                continue;
            }
            let kind = Some(self.kind(&entry.kind));
            for written in &entry.symbols {
                let span = match written {
                    Symbols::Plain(first, last) => first.span.to(last.as_ref().unwrap_or(first).span),
                    Symbols::Pattern(_, span) => *span,
                };
                if listed.len() == MAX_TILES {
                    self.report(too_many_tiles(span));
                    return listed;
                }
                let text = match written {
                    Symbols::Plain(first, last) => self.glyphs(first, last.as_ref(), span),
                    Symbols::Pattern(parts, _) => self.symbol_pattern(parts, span).map(Glyphs::Pattern),
                };
                let Some(text) = text else { continue };
                match listed.iter().find_map(|other| Some((shared(&other.symbol.text, &text)?, other.symbol.span))) {
                    Some((common, earlier)) => {
                        self.repeated(&format!("the symbol '{common}'"), [earlier, span], "give each symbol one entry")
                    }
                    None => {
                        let weight = option_count(&entry.options) + placed;
                        listed.push(Listed { symbol: Symbol { text, kind, span }, entry, weight, is_wide: false });
                    }
                }
            }
        }
        listed
    }

    fn kind(&mut self, name: &'t Word) -> KindId {
        if let Some((_, Binding::Kind(kind))) = self.names.get(name.text.as_str()) {
            return *kind;
        }
        let kind = KindId(self.legend.kinds.len());
        self.legend.kinds.push(name.text.clone());
        self.declare(name, Binding::Kind(kind));
        kind
    }

    fn glyphs(&mut self, first: &Word, last: Option<&Word>, span: Span) -> Option<Glyphs> {
        let Some(last) = last else {
            return Some(Glyphs::One(first.text.clone()));
        };
        let numbers = plain_number(&first.text).zip(plain_number(&last.text));
        let letters = first.text.parse::<char>().ok().zip(last.text.parse().ok());
        let problem = match (numbers, letters) {
            (Some((low, high)), _) if low <= high && high.abs_diff(low) <= u32::MAX.into() => {
                return Some(Glyphs::Numbers(low..=high));
            }
            (None, Some((low, high))) if low <= high => return Some(Glyphs::Letters(low..=high)),
            (Some((low, high)), _) if low <= high => "it has more than 2^32 members",
            (None, None) => "its ends must be two numbers or two characters",
            _ => "it runs backwards",
        };
        let error = Diagnostic::error("this is not a range of symbols").label(span, problem);
        self.fail(error.hint("write it like 'a'..'f' or '0'..'99'"))
    }
}

pub fn too_many_tiles(span: Span) -> Diagnostic {
    Diagnostic::error("too many symbols and options")
        .label(span, format!("there are more than {MAX_TILES} pairs of a symbol and a piece"))
        .hint("write runs of symbols as ranges, such as 'a'..'z', which can count as one")
}

fn option_count(options: &[PieceOption]) -> u64 {
    options.iter().map(|option| if option.rotations { 4 } else { 1 }).sum()
}

fn placed_options(statements: &[Statement]) -> u64 {
    let count = |statement: &Statement| match &statement.kind {
        Kind::Place { options, .. } => option_count(options),
        _ => 0,
    };
    statements.iter().map(count).sum()
}

/// A text that both stand for.
fn shared(one: &Glyphs, other: &Glyphs) -> Option<String> {
    if one == other {
        return Some(one.text(0).into());
    }
    // Two ranges meet at the start of one of them, unless both hold 0 and start before it.
    let digits = ["0".into()];
    let candidates = [one.text(0), other.text(0)].into_iter().chain(digits);
    let mut common = candidates.filter(|text| one.find(text).is_some() && other.find(text).is_some());
    common.next().map(Into::into)
}
