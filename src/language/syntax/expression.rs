//! Building expressions and templates.

use std::sync::LazyLock;

use pest::iterators::{Pair, Pairs};
use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::tree::{Expression, ExpressionKind as Kind, Operator, WrittenTemplate, WrittenTemplatePart};
use super::{Arithmetic, Builder, Comparison, Parts, Rule, extent, span, unescaped};
use crate::base::error::{Diagnostic, Span};

const IF_FORM: &str = "it is written like `if CONDITION then A else B`";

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

/// An `if` whose last branch has not been read yet.
struct OpenIf {
    opening: Span,
    condition: Expression,
    then: Option<Expression>,
}

fn no_else(test: Span) -> Diagnostic {
    Diagnostic::error("this `if` has no `else`").label(test, "what if this does not hold?").hint(IF_FORM)
}

fn no_if(spare: Span) -> Diagnostic {
    Diagnostic::error("this `else` has no `if`").label(spare, "one too many").hint(IF_FORM)
}

fn is_value(pair: &Pair<Rule>) -> bool {
    matches!(pair.as_rule(), Rule::expression | Rule::conditional)
}

impl Builder<'_> {
    /// The next expression among these parts.
    pub(super) fn next_expression(&mut self, parts: &mut Parts) -> Option<Expression> {
        let at = parts.0.iter().position(is_value)?;
        Some(self.value(parts.0.remove(at)))
    }

    /// All the expressions among these parts.
    pub(super) fn expressions(&mut self, parts: Parts) -> Vec<Expression> {
        parts.0.into_iter().filter(is_value).map(|pair| self.value(pair)).collect()
    }

    /// The expression inside a clause of this rule, such as a `where`, if there is such a clause.
    pub(super) fn clause(&mut self, parts: &mut Parts, rule: Rule) -> Option<Expression> {
        self.next_expression(&mut Parts::of(parts.take(rule)?))
    }

    fn value(&mut self, pair: Pair<Rule>) -> Expression {
        if pair.as_rule() == Rule::conditional { self.conditional(pair) } else { self.expression(pair) }
    }

    fn conditional(&mut self, pair: Pair<Rule>) -> Expression {
        let (whole, tokens) = (span(&pair), pair.into_inner());
        let tests = tokens.clone().filter(|token| token.as_rule() == Rule::test).count();
        self.chain(tests, whole, |builder| {
            builder.paired(tokens, whole).unwrap_or_else(|error| {
                builder.errors.push(error);
                Expression::invalid(whole)
            })
        })
    }

    /// Pairs each `if` among the tokens of a conditional with its `else`.
    fn paired(&mut self, mut tokens: Pairs<Rule>, whole: Span) -> Result<Expression, Diagnostic> {
        let mut open: Vec<OpenIf> = Vec::new();
        while let Some(token) = tokens.next() {
            if token.as_rule() == Rule::test {
                let opening = span(&token);
                let condition = self.next_expression(&mut Parts::of(token)).ok_or_else(|| no_else(opening))?;
                open.push(OpenIf { opening, condition, then: None });
                continue;
            }
            // An expression ends each `if` that has its first branch, and is then the first branch of the next.
            let mut built = self.expression(token);
            while let Some(OpenIf { opening, condition, then: Some(then) }) = open.pop_if(|last| last.then.is_some()) {
                built = Expression { span: opening.to(built.span), kind: Kind::If(Box::new([condition, then, built])) };
            }
            match (open.last_mut(), tokens.next()) {
                (Some(waiting), Some(_else)) => waiting.then = Some(built),
                (Some(waiting), None) => return Err(no_else(waiting.opening)),
                (None, Some(spare)) => return Err(no_if(span(&spare))),
                (None, None) => return Ok(built),
            }
        }
        Err(no_else(whole))
    }

    fn expression(&mut self, pair: Pair<Rule>) -> Expression {
        let (whole, tokens) = (extent(&pair), pair.into_inner());
        let is_operator = |rule| operator(rule).is_some() || matches!(rule, Rule::kw_not | Rule::negate);
        let operators = tokens.clone().filter(|token| is_operator(token.as_rule())).count();
        self.chain(operators, whole, |builder| builder.by_precedence(tokens))
    }

    fn by_precedence(&mut self, tokens: Pairs<Rule>) -> Expression {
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
                operator(infix.as_rule()).map_or(Expression::invalid(span), join)
            })
            .parse(tokens)
    }

    pub(super) fn template(&mut self, pair: Pair<Rule>) -> WrittenTemplate {
        let span = span(&pair);
        let parts = pair.into_inner().filter_map(|part| match part.as_rule() {
            Rule::hole => {
                let mut hole = Parts::of(part);
                let wrap =
                    if hole.has(Rule::each_cell) { WrittenTemplatePart::Cells } else { WrittenTemplatePart::Hole };
                self.next_expression(&mut hole).map(wrap)
            }
            Rule::quote => None,
            _ => Some(WrittenTemplatePart::Text(unescaped(&part).to_owned())),
        });
        WrittenTemplate { parts: parts.collect(), span }
    }
}
