//! Building what stands between an expression's operators.

use pest::iterators::Pair;

use super::tree::{Along, Call, Expression, ExpressionKind as Kind};
use super::{Builder, Parts, Rule, span, word};
use crate::base::error::{Diagnostic, Span};

impl Builder<'_> {
    pub(super) fn operand(&mut self, pair: Pair<Rule>) -> Expression {
        let span = span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => self.number(pair.as_str(), span),
            Rule::symbol => Some(Kind::Symbol(word(pair).text)),
            Rule::name => Some(Kind::Name(pair.as_str().to_owned())),
            Rule::best_route => Some(Kind::Name("on best route".to_owned())),
            Rule::best_routes => Some(Kind::Name("best routes".to_owned())),
            Rule::prefixed => self.prefixed(Parts::of(pair)),
            Rule::path => Some(self.path(Parts::of(pair), span).kind),
            Rule::group => self.group(Parts::of(pair)),
            _ => self.reference(Parts::of(pair)),
        };
        Expression { kind: kind.unwrap_or(Kind::Invalid), span }
    }

    fn number(&mut self, digits: &str, span: Span) -> Option<Kind> {
        let number = digits.parse().ok();
        if number.is_none() {
            let error = Diagnostic::error("this number is too large").label(span, "it does not fit in 64 bits");
            self.errors.push(error.hint(format!("the largest number is {}", i64::MAX)));
        }
        number.map(Kind::Number)
    }

    fn prefixed(&mut self, mut parts: Parts) -> Option<Kind> {
        let inner = Box::new(self.operand(parts.take(Rule::path)?));
        Some(if parts.has(Rule::kw_has) { Kind::Has(inner) } else { Kind::Same(inner) })
    }

    fn path(&mut self, parts: Parts, whole: Span) -> Expression {
        let links = parts.0.iter().filter(|pair| matches!(pair.as_rule(), Rule::dot | Rule::index)).count();
        self.chain(links, whole, |builder| builder.linked(parts).unwrap_or(Expression::invalid(whole)))
    }

    /// `a.b.c[1]` is `(a.(b.c))[1]`.
    fn linked(&mut self, mut parts: Parts) -> Option<Expression> {
        let indices = parts.all(Rule::index);
        let steps = parts.0.into_iter().filter(|pair| pair.as_rule() != Rule::dot).map(|pair| self.operand(pair));
        let mut built = steps.rev().reduce(|inner, place| Expression {
            span: place.span.to(inner.span),
            kind: Kind::Dot(Box::new([place, inner])),
        })?;
        for index in indices {
            let span = built.span.to(span(&index));
            let kind = Kind::Index(Box::new([built, self.next_expression(&mut Parts::of(index))?]));
            built = Expression { kind, span };
        }
        Some(built)
    }

    fn group(&mut self, mut parts: Parts) -> Option<Kind> {
        let first = self.next_expression(&mut parts)?;
        Some(match self.next_expression(&mut parts) {
            Some(second) => Kind::Pair(Box::new([first, second])),
            None => first.kind,
        })
    }

    fn reference(&mut self, mut parts: Parts) -> Option<Kind> {
        let name = parts.word(Rule::name)?;
        if !parts.has(Rule::open) {
            return Some(Kind::Name(name.text));
        }
        let mut call = Call { name, each: None, along: None, first: None, body: None, others: Vec::new() };
        match parts.take(Rule::each).map(Parts::of) {
            Some(mut each) => {
                call.each = Some(self.operand(each.take(Rule::path)?));
                self.first_argument(&mut each, &mut call);
            }
            None => self.first_argument(&mut parts, &mut call),
        }
        match parts.has(Rule::colon) {
            true => call.body = self.next_expression(&mut parts),
            false => call.others = self.expressions(parts),
        }
        Some(Kind::Call(Box::new(call)))
    }

    fn first_argument(&mut self, parts: &mut Parts, call: &mut Call) {
        let Some(along) = parts.take(Rule::along) else {
            call.first = self.next_expression(parts);
            return;
        };
        let (span, mut along) = (span(&along), Parts::of(along));
        let stop = self.clause(&mut along, Rule::stop);
        call.along = Some(Along { headings: along.words(Rule::name), stop, span });
        call.first = self.next_expression(&mut along);
    }
}
