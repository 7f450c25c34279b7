//! Building expressions and templates.

use std::sync::LazyLock;

use pest::iterators::Pair;
use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::tree::{Expression, ExpressionKind as Kind, Operator, Template, TemplatePart};
use super::{Arithmetic, Builder, Comparison, End, Parts, Rule, span, unescaped};
use crate::base::error::Diagnostic;
use crate::base::limits::MAX_EXPRESSION_DEPTH;

/// The operators, loosest first.
static OPERATORS: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Left);
    let orders = infix(Rule::less) | infix(Rule::at_most) | infix(Rule::greater) | infix(Rule::at_least);
    PrattParser::new()
        .op(infix(Rule::kw_or))
        .op(infix(Rule::kw_and))
        .op(Op::prefix(Rule::kw_not))
        .op(infix(Rule::kw_in))
        .op(infix(Rule::equal) | infix(Rule::unequal) | orders)
        .op(infix(Rule::dots))
        .op(infix(Rule::plus) | infix(Rule::minus))
        .op(infix(Rule::times) | infix(Rule::divide) | infix(Rule::remainder))
        .op(Op::prefix(Rule::negate))
});

pub(super) fn operator(rule: Rule) -> Option<Operator> {
    Some(match rule {
        Rule::kw_or => Operator::Or,
        Rule::kw_and => Operator::And,
        Rule::kw_in => Operator::In,
        Rule::dots => Operator::Range,
        Rule::equal => Operator::Compare(Comparison::Equal),
        Rule::unequal => Operator::Compare(Comparison::Unequal),
        Rule::less => Operator::Compare(Comparison::Less),
        Rule::at_most => Operator::Compare(Comparison::AtMost),
        Rule::greater => Operator::Compare(Comparison::Greater),
        Rule::at_least => Operator::Compare(Comparison::AtLeast),
        Rule::plus => Operator::Arithmetic(Arithmetic::Add),
        Rule::minus => Operator::Arithmetic(Arithmetic::Subtract),
        Rule::times => Operator::Arithmetic(Arithmetic::Multiply),
        Rule::divide => Operator::Arithmetic(Arithmetic::Divide),
        Rule::remainder => Operator::Arithmetic(Arithmetic::Remainder),
        _ => return None,
    })
}

impl Builder<'_> {
    /// The next expression among these parts.
    pub(super) fn next_expression(&mut self, parts: &mut Parts) -> Option<Expression> {
        parts.take(Rule::expression).map(|pair| self.expression(pair))
    }

    pub(super) fn expression(&mut self, pair: Pair<Rule>) -> Expression {
        let whole = (pair.as_span().start()..pair.as_span().end()).into();
        let invalid = || Expression { kind: Kind::Invalid, span: whole };
        let is_operator = |rule| operator(rule).is_some() || matches!(rule, Rule::kw_not | Rule::negate);
        let tokens = pair.into_inner();
        if tokens.clone().filter(|token| is_operator(token.as_rule())).count() > MAX_EXPRESSION_DEPTH {
            self.errors.push(super::too_deep(whole));
            return invalid();
        }
        OPERATORS
            .map_primary(|operand| self.operand(operand))
            .map_prefix(|prefix, inner| {
                let span = span(&prefix).to(inner.span);
                let wrap = if prefix.as_rule() == Rule::kw_not { Kind::Not } else { Kind::Negate };
                Expression { kind: wrap(Box::new(inner)), span }
            })
            .map_infix(|left, infix, right| {
                let span = left.span.to(right.span);
                let join = |operator| Expression { kind: Kind::Binary(operator, Box::new([left, right])), span };
                operator(infix.as_rule()).map_or_else(invalid, join)
            })
            .parse(tokens)
    }

    pub(super) fn operand(&mut self, pair: Pair<Rule>) -> Expression {
        let span = span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => pair.as_str().parse().map(Kind::Number).unwrap_or_else(|_| {
                let error = Diagnostic::error("this number is too large").label(span, "it does not fit in 64 bits");
                self.errors.push(error.hint(format!("the largest number is {}", i64::MAX)));
                Kind::Invalid
            }),
            Rule::name => Kind::Name(pair.as_str().to_owned()),
            Rule::best_route => Kind::OnBestRoute,
            rule => self.compound(rule, Parts::of(pair)).unwrap_or(Kind::Invalid),
        };
        Expression { kind, span }
    }

    fn compound(&mut self, rule: Rule, mut parts: Parts) -> Option<Kind> {
        let (first, second) = (self.next_expression(&mut parts), self.next_expression(&mut parts));
        Some(match (rule, first, second) {
            (Rule::group, Some(row), Some(col)) => Kind::Pair(Box::new([row, col])),
            (Rule::group, inner, _) => inner?.kind,
            (Rule::end_field, ..) => {
                let end = if parts.has(Rule::kw_start) { End::Start } else { End::Finish };
                Kind::Field(end, parts.word(Rule::name)?)
            }
            (_, Some(among), body) => Kind::Call(parts.word(Rule::name)?, Box::new(among), body.map(Box::new)),
            _ => Kind::Name(parts.word(Rule::name)?.text),
        })
    }

    pub(super) fn template(&mut self, pair: Pair<Rule>) -> Template {
        let span = span(&pair);
        let parts = pair.into_inner().filter_map(|part| match part.as_rule() {
            Rule::hole => self.next_expression(&mut Parts::of(part)).map(TemplatePart::Hole),
            Rule::quote => None,
            _ => Some(TemplatePart::Text(unescaped(&part).to_owned())),
        });
        Template { parts: parts.collect(), span }
    }
}
