//! Building expressions and templates.

use std::sync::LazyLock;

use pest::iterators::{Pair, Pairs};
use pest::pratt_parser::{Assoc::Left, Op, PrattParser};

use super::tree::{Expression, ExpressionKind as Kind, Operator, Template, TemplatePart};
use super::{Arithmetic, Builder, Comparison, Parts, Rule, span, unescaped};
use crate::base::error::{Diagnostic, Span};
use crate::base::limits::MAX_EXPRESSION_DEPTH;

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

impl Builder<'_> {
    /// The next expression among these parts.
    pub(super) fn next_expression(&mut self, parts: &mut Parts) -> Option<Expression> {
        let at = parts.0.iter().position(|pair| matches!(pair.as_rule(), Rule::expression | Rule::conditional))?;
        let pair = parts.0.remove(at);
        Some(if pair.as_rule() == Rule::conditional { self.conditional(pair) } else { self.expression(pair) })
    }

    fn conditional(&mut self, pair: Pair<Rule>) -> Expression {
        let whole = span(&pair);
        let mut tokens = pair.into_inner();
        let built = match tokens.len() > 3 * MAX_EXPRESSION_DEPTH {
            true => Err(super::too_deep(whole)),
            false => self.branch_of_if(&mut tokens, whole),
        };
        let complete = built.and_then(|built| match tokens.next() {
            Some(spare) => {
                Err(Diagnostic::error("this `else` has no `if`").label(span(&spare), "one too many").hint(IF_FORM))
            }
            None => Ok(built),
        });
        complete.unwrap_or_else(|error| {
            self.errors.push(error);
            Expression { kind: Kind::Invalid, span: whole }
        })
    }

    /// Takes an expression, or a test with both of its branches, from the tokens of a conditional.
    fn branch_of_if(&mut self, tokens: &mut Pairs<Rule>, whole: Span) -> Result<Expression, Diagnostic> {
        let no_else =
            |at| Diagnostic::error("this `if` has no `else`").label(at, "what if this does not hold?").hint(IF_FORM);
        let first = tokens.next().ok_or_else(|| no_else(whole))?;
        if first.as_rule() == Rule::expression {
            return Ok(self.expression(first));
        }
        let opening = span(&first);
        let condition = self.next_expression(&mut Parts::of(first)).ok_or_else(|| no_else(opening))?;
        let then = self.branch_of_if(tokens, opening)?;
        tokens.next().ok_or_else(|| no_else(opening))?;
        let otherwise = self.branch_of_if(tokens, opening)?;
        Ok(Expression { span: opening.to(otherwise.span), kind: Kind::If(Box::new([condition, then, otherwise])) })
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

    pub(super) fn template(&mut self, pair: Pair<Rule>) -> Template {
        let span = span(&pair);
        let parts = pair.into_inner().filter_map(|part| match part.as_rule() {
            Rule::hole => {
                let mut hole = Parts::of(part);
                let wrap = if hole.has(Rule::each_cell) { TemplatePart::Cells } else { TemplatePart::Hole };
                self.next_expression(&mut hole).map(wrap)
            }
            Rule::quote => None,
            _ => Some(TemplatePart::Text(unescaped(&part).to_owned())),
        });
        Template { parts: parts.collect(), span }
    }
}
