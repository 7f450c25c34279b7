//! Building the items of `input`, and the symbols of the legend.

use pest::iterators::Pair;

use super::tree::{CaseCount, GridContents, InputItem, InputKind, Symbols, Word, WrittenPoints, WrittenSymbolPart};
use super::{Builder, Parts, Rule, span, unescaped};

impl Builder<'_> {
    pub(super) fn input_item(&mut self, pair: Pair<Rule>) -> Option<InputItem> {
        let (rule, span) = (pair.as_rule(), span(&pair));
        if rule == Rule::junk_item {
            return self.junk(&pair, Rule::lone_item);
        }
        let mut parts = Parts::of(pair);
        let first = self.next_expression(&mut parts);
        let kind = match rule {
            Rule::read => read(parts),
            Rule::grid => InputKind::Grid {
                size: first.zip(self.next_expression(&mut parts)).map(Into::into),
                contents: contents(&mut parts),
                is_on_one_line: parts.has(Rule::one_line),
            },
            Rule::layer => InputKind::Layer(parts.word(Rule::name)?, contents(&mut parts)),
            Rule::points => InputKind::Points(WrittenPoints {
                count: first?,
                symbol: parts.word(Rule::symbol),
                beneath: parts.word(Rule::symbol),
                parts: fields(&mut parts),
                first: parts.word(Rule::number),
            }),
            Rule::cases => {
                let count = parts.word(Rule::string).map(CaseCount::Until).or(first.map(CaseCount::Counted));
                InputKind::Cases(count.unwrap_or(CaseCount::ToEnd), self.each(parts, Self::input_item))
            }
            Rule::comments => InputKind::Comments(parts.word(Rule::string)?),
            _ => return None,
        };
        Some(InputItem { kind, span })
    }
}

fn read(mut parts: Parts) -> InputKind {
    let read = match parts.word(Rule::name) {
        Some(name) => InputKind::ReadList(name, parts.has(Rule::kw_headings)),
        None => InputKind::Read(fields(&mut parts)),
    };
    match parts.take(Rule::sides) {
        Some(sides) => InputKind::AtSides(Box::new(read), Parts::of(sides).words(Rule::name)),
        None => read,
    }
}

/// Each name, and whether it is read as a heading.
fn fields(parts: &mut Parts) -> Vec<(Word, bool)> {
    let named = |mut field: Parts| Some((field.word(Rule::name)?, field.has(Rule::kw_heading)));
    parts.all(Rule::field).into_iter().map(Parts::of).filter_map(named).collect()
}

fn contents(parts: &mut Parts) -> GridContents {
    match parts.word(Rule::symbol) {
        Some(symbol) => GridContents::Filled(symbol),
        None if parts.has(Rule::kw_words) => GridContents::Words,
        None => GridContents::Chars,
    }
}

pub(super) fn symbols(pair: Pair<Rule>) -> Option<Symbols> {
    let (span, mut parts) = (span(&pair), Parts::of(pair));
    let Some(pattern) = parts.take(Rule::symbol_pattern) else {
        return Some(Symbols::Plain(parts.word(Rule::symbol)?, parts.word(Rule::symbol)));
    };
    let parts = pattern.into_inner().filter_map(|part| match part.as_rule() {
        Rule::quote => None,
        Rule::field_hole => {
            fields(&mut Parts::of(part)).pop().map(|(name, is_heading)| WrittenSymbolPart::Hole(name, is_heading))
        }
        _ => Some(WrittenSymbolPart::Text(unescaped(&part).to_owned())),
    });
    Some(Symbols::Pattern(parts.collect(), span))
}
