//! Checking the operators of an expression. Each checks both of its operands, even if the first is wrong.

use super::Checker;
use super::expression::{Typed, folded};
use super::names::Binding;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::{Arithmetic, Comparison, Expr, Needs, Origin, Type};
use crate::language::syntax::tree::{Expression, ExpressionKind as Kind, Operator};

impl<'t> Checker<'t> {
    pub(super) fn negated_condition(&mut self, inner: &'t Expression, site: Site) -> Option<Typed> {
        let inner = self.typed(inner, Type::Condition, site)?;
        Some((folded(Expr::Not(Box::new(inner))), Type::Condition))
    }

    pub(super) fn negated_number(&mut self, inner: &'t Expression, span: Span, site: Site) -> Option<Typed> {
        let both = Box::new([Expr::ZERO, self.typed(inner, Type::Number, site)?]);
        Some((folded(Expr::Arithmetic(Arithmetic::Subtract, both, Origin(span))), Type::Number))
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        both: &'t [Expression; 2],
        span: Span,
        site: Site,
    ) -> Option<Typed> {
        match operator {
            Operator::And => self.logical(Expr::And, both, site),
            Operator::Or => self.logical(Expr::Or, both, site),
            Operator::Compare(comparison) => self.comparison(comparison, both, span, site),
            Operator::Arithmetic(operator) => self.arithmetic(operator, both, span, site),
            Operator::In => self.membership(both, span, site),
            Operator::Range => self.not_a_value("a range", span, "a range follows `in`, as in `value in 1..3`"),
        }
    }

    /// Two expressions of one type.
    pub(super) fn both(&mut self, [left, right]: &'t [Expression; 2], wanted: Type, site: Site) -> Option<[Expr; 2]> {
        let left = self.typed(left, wanted, site);
        let right = self.typed(right, wanted, site);
        left.zip(right).map(Into::into)
    }

    fn logical(&mut self, join: fn(Box<[Expr; 2]>) -> Expr, both: &'t [Expression; 2], site: Site) -> Option<Typed> {
        let both = self.both(both, Type::Condition, site)?;
        Some((folded(join(Box::new(both))), Type::Condition))
    }

    fn arithmetic(&mut self, operator: Arithmetic, both: &'t [Expression; 2], span: Span, site: Site) -> Option<Typed> {
        if matches!((operator, &both[1].kind), (Arithmetic::Divide | Arithmetic::Remainder, Kind::Number(0))) {
            return self.division_by_zero(span);
        }
        let both = Box::new(self.both(both, Type::Number, site)?);
        if operator == Arithmetic::Subtract {
            self.warn_of_one_cell(&both, span);
        }
        Some((folded(Expr::Arithmetic(operator, both, Origin(span))), Type::Number))
    }

    fn division_by_zero(&mut self, span: Span) -> Option<Typed> {
        let error = Diagnostic::error("division by zero").label(span, "the divisor is 0");
        self.fail(error.hint("write `infinite` for a value above every number"))
    }

    fn comparison(&mut self, kind: Comparison, both: &'t [Expression; 2], span: Span, site: Site) -> Option<Typed> {
        let operands = match matches!(kind, Comparison::Equal | Comparison::Unequal) {
            true => self.equated(both, site),
            false => self.ranked(both, site),
        };
        let expr = Expr::Compare(kind, Box::new(operands?));
        self.warn_of_comparison(&expr, both, span);
        Some((folded(expr), Type::Condition))
    }

    /// The operands of `==` or `!=`.
    fn equated(&mut self, [left, right]: &'t [Expression; 2], site: Site) -> Option<[Expr; 2]> {
        let Some((checked, sort)) = self.comparable(left, site) else {
            return self.expression(right, site).and(None);
        };
        Some([checked, self.typed_or_hint(right, sort, site, chain_hint(left))?])
    }

    /// The operands of `<`, `<=`, `>` or `>=`.
    fn ranked(&mut self, [left, right]: &'t [Expression; 2], site: Site) -> Option<[Expr; 2]> {
        let Some((checked, sort)) = self.ordered(left, site, chain_hint(left)) else {
            return self.ordered(right, site, None).and(None);
        };
        Some([checked, self.typed(right, sort, site)?])
    }

    /// A number or a symbol, which are the types that `<` takes.
    fn ordered(&mut self, written: &'t Expression, site: Site, hint: Option<&str>) -> Option<Typed> {
        let typed = self.expression(written, site)?;
        let sort = if typed.1 == Type::Symbol { Type::Symbol } else { Type::Number };
        Some((self.expect_type(typed, sort, written.span, hint)?, sort))
    }

    fn membership(&mut self, both: &'t [Expression; 2], span: Span, site: Site) -> Option<Typed> {
        let expr = match &both[1].kind {
            Kind::Binary(Operator::Range, ends) => self.in_range(&both[0], ends, site),
            _ => self.in_set(&both[0], &both[1], site),
        }?;
        self.warn_of_comparison(&expr, both, span);
        Some((expr, Type::Condition))
    }

    /// `N in LOW..HIGH` is `LOW <= N and N <= HIGH`.
    fn in_range(&mut self, number: &'t Expression, ends: &'t [Expression; 2], site: Site) -> Option<Expr> {
        let (tested, sort) = self.ordered(number, site, None)?;
        let [low, high] = self.both(ends, sort, site)?;
        // Checking it again, and not cloning it, counts the copy towards the size of the spec.
        let tested_again = self.typed(number, sort, site)?;
        let at_most = |both| folded(Expr::Compare(Comparison::AtMost, Box::new(both)));
        Some(folded(Expr::And(Box::new([at_most([low, tested]), at_most([tested_again, high])]))))
    }

    fn in_set(&mut self, number: &'t Expression, set: &Expression, site: Site) -> Option<Expr> {
        let tested = self.typed(number, Type::Number, site);
        if let Kind::Name(name) = &set.kind {
            match self.look_up(name) {
                Some((_, Binding::Register { index, is_set: true })) => {
                    self.permit(Needs::REGISTERS, name, set.span, site)?;
                    return Some(Expr::Member(Box::new(tested?), index));
                }
                None => return self.name(name, set.span, site).and(None),
                Some(_) => {}
            }
        }
        let error = Diagnostic::error("`in` needs a set register or a range").label(set.span, "neither");
        self.fail(error.hint("write `value in 1..3`, or declare a register with `set of 1..6`"))
    }
}

/// The hint for `a < b < c`, if the left operand is a comparison with no brackets round it.
fn chain_hint(left: &Expression) -> Option<&'static str> {
    let Kind::Binary(Operator::Compare(_), inner) = &left.kind else { return None };
    (inner[0].span.start == left.span.start).then_some("comparisons do not chain: write `a < b and b < c`")
}
