//! Checking expressions, and the types of their operators.

use super::Checker;
use super::names::Binding;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::Headings;
use crate::base::limits::MAX_EXPRESSION_DEPTH;
use crate::language::rules::{Arithmetic, Comparison, Expr, Function, Needs, Origin, Type, Value};
use crate::language::syntax::tree::{Expression, ExpressionKind as Kind, Operator};

pub type Typed = (Expr, Type);

pub fn constant(value: Value) -> Typed {
    let sort = value.sort();
    (Expr::Constant(value), sort)
}

/// An operator applied to constants is a constant. One that fails is left to fail if it is reached.
pub fn folded(expr: Expr) -> Expr {
    let is_constant = expr.parts().all(|part| matches!(part, Expr::Constant(_)));
    let value = is_constant.then(|| expr.evaluate(&|_| unreachable!("there are no atoms")).ok());
    value.flatten().map_or(expr, Expr::Constant)
}

impl<'t> Checker<'t> {
    pub(super) fn typed(&mut self, written: &'t Expression, wanted: Type, site: Site) -> Option<Expr> {
        self.typed_or_hint(written, wanted, site, None)
    }

    /// `hint` is for a number where a condition is wanted, or the other way round, if the usual would mislead.
    pub(super) fn typed_or_hint(
        &mut self,
        written: &'t Expression,
        wanted: Type,
        site: Site,
        hint: Option<&str>,
    ) -> Option<Expr> {
        let typed = self.expression(written, site)?;
        self.expect_type(typed, wanted, written.span, hint)
    }

    pub(super) fn expect_type(
        &mut self,
        (expr, found): Typed,
        wanted: Type,
        span: Span,
        hint: Option<&str>,
    ) -> Option<Expr> {
        if found == wanted {
            return Some(expr);
        }
        let hint = match (wanted, found, hint) {
            (Type::Number, Type::Condition, Some(hint)) | (Type::Condition, Type::Number, Some(hint)) => hint,
            (Type::Number, Type::Condition, _) => "`count(...)` gives the number of cells that meet a condition",
            (Type::Condition, Type::Number, _) => "compare it with something, as in `... > 0`",
            (_, Type::Mixed { .. }, _) => "give both branches one type; they may differ only where they are printed",
            (_, Type::List(_), _) => "take an item, as in `L[1]`, or the length, as in `size(L)`",
            (Type::List(_), ..) => "`list(A: E)` and `runs(A: B)` make lists",
            (Type::Symbol, ..) | (_, Type::Symbol, _) => {
                "a symbol compares with another, as in `symbol == 'x'`; `value` is the cell's number"
            }
            _ => "a heading compares with another by `==` and `!=`, and leads to a place, as in `up.value`",
        };
        let (wanted, found) = (wanted.described(), found.described());
        let error = Diagnostic::error(format!("expected {wanted}, but this is {found}"));
        self.fail(error.label(span, found).hint(hint))
    }

    pub(super) fn expression(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        self.spend(1, written.span)?;
        if self.depth > MAX_EXPRESSION_DEPTH {
            let span = self.expanding.first().map_or(written.span, |(_, usage)| *usage);
            return self.fail(crate::language::syntax::too_deep(span));
        }
        self.depth += 1;
        let typed = self.expression_within_limits(written, site);
        self.depth -= 1;
        typed
    }

    fn expression_within_limits(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        let span = written.span;
        match &written.kind {
            Kind::Invalid => None,
            Kind::Number(number) => Some(constant(Value::Int(*number))),
            Kind::Name(name) => self.name(name, span, site),
            Kind::Symbol(text) => Some(constant(Value::symbol(text))),
            Kind::Pair(_) => {
                let error = Diagnostic::error("a place is not a value").label(span, "a place");
                self.fail(
                    error.hint(
                        "read something there, as in `(1, 2).value`; to test a cell, write `row == 1 and col == 2`",
                    ),
                )
            }
            Kind::Dot(both) if let Some(things) = self.things_named(&both[0]) => self.thing_value(things, both, site),
            Kind::Index(both) if let Some(things) = self.things_at(&both[0]) => {
                self.thing_with_value(things, both, site)
            }
            Kind::Dot(both) => self.elsewhere(both, span, site),
            Kind::Has(inner) => self.has(inner, site),
            Kind::Same(inner) => self.same(inner, span, site),
            Kind::Index(both) => self.apply(Function::Item, both.iter().collect(), span, site),
            Kind::Call(call) => self.call(call, span, site),
            Kind::If(parts) => self.conditional(parts, site),
            Kind::Not(inner) => {
                Some((folded(Expr::Not(Box::new(self.typed(inner, Type::Condition, site)?))), Type::Condition))
            }
            Kind::Negate(inner) => {
                let both = Box::new([Expr::ZERO, self.typed(inner, Type::Number, site)?]);
                Some((folded(Expr::Arithmetic(Arithmetic::Subtract, both, Origin(span))), Type::Number))
            }
            Kind::Binary(operator, both) => self.binary(*operator, both, span, site),
        }
    }

    fn conditional(&mut self, [condition, then, otherwise]: &'t [Expression; 3], site: Site) -> Option<Typed> {
        let condition = self.typed(condition, Type::Condition, site);
        let [then, otherwise] = [then, otherwise].map(|branch| self.expression(branch, site));
        let ((then, first), (otherwise, second)) = (then?, otherwise?);
        let sort = match first == second {
            true => first,
            false => Type::Mixed { is_glyph: self.is_glyph(first) && self.is_glyph(second) },
        };
        Some((folded(Expr::If(Box::new([condition?, then, otherwise]))), sort))
    }

    /// Whether values of a type print as a grid of characters has them, with no space between.
    pub(super) fn is_glyph(&self, sort: Type) -> bool {
        match sort {
            Type::Symbol => true,
            Type::Heading => Headings::FOUR.iter().all(|heading| self.spelling[heading.index()].chars().count() == 1),
            Type::Mixed { is_glyph } => is_glyph,
            Type::Number | Type::Condition | Type::List(_) => false,
        }
    }

    /// An expression of any type that `==` takes.
    pub(super) fn comparable(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        let (expr, sort) = self.expression(written, site)?;
        let wanted = if matches!(sort, Type::Mixed { .. }) { Type::Number } else { sort };
        Some((self.expect_type((expr, sort), wanted, written.span, None)?, sort))
    }

    /// A number or a symbol, which are the types that `<` takes.
    fn ordered(&mut self, written: &'t Expression, site: Site, hint: Option<&str>) -> Option<Typed> {
        let typed = self.expression(written, site)?;
        let sort = if typed.1 == Type::Symbol { Type::Symbol } else { Type::Number };
        Some((self.expect_type(typed, sort, written.span, hint)?, sort))
    }

    /// Checks both operands, even if the first is wrong.
    pub(super) fn both(&mut self, both: &'t [Expression; 2], wanted: Type, site: Site) -> Option<[Expr; 2]> {
        let [left, right] = both.each_ref().map(|operand| self.typed(operand, wanted, site));
        Some([left?, right?])
    }

    fn binary(&mut self, operator: Operator, both: &'t [Expression; 2], span: Span, site: Site) -> Option<Typed> {
        let is_chain = matches!(&both[0].kind, Kind::Binary(Operator::Compare(_), inner) if inner[0].span.start == both[0].span.start);
        let chain_hint = is_chain.then_some("comparisons do not chain: write `a < b and b < c`");
        let expr = match operator {
            Operator::And => Expr::And(Box::new(self.both(both, Type::Condition, site)?)),
            Operator::Or => Expr::Or(Box::new(self.both(both, Type::Condition, site)?)),
            Operator::Compare(comparison @ (Comparison::Equal | Comparison::Unequal)) => {
                let Some((left, sort)) = self.comparable(&both[0], site) else {
                    return self.expression(&both[1], site).and(None);
                };
                Expr::Compare(comparison, Box::new([left, self.typed_or_hint(&both[1], sort, site, chain_hint)?]))
            }
            Operator::Compare(comparison) => {
                let Some((left, sort)) = self.ordered(&both[0], site, chain_hint) else {
                    return self.ordered(&both[1], site, None).and(None);
                };
                Expr::Compare(comparison, Box::new([left, self.typed(&both[1], sort, site)?]))
            }
            Operator::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder)
                if matches!(both[1].kind, Kind::Number(0)) =>
            {
                let error = Diagnostic::error("division by zero").label(span, "the divisor is 0");
                return self.fail(error.hint("write `infinite` for a value above every number"));
            }
            Operator::Arithmetic(operator) => {
                let both = Box::new(self.both(both, Type::Number, site)?);
                if operator == Arithmetic::Subtract {
                    self.warn_of_one_cell(&both, span);
                }
                return Some((folded(Expr::Arithmetic(operator, both, Origin(span))), Type::Number));
            }
            Operator::In => self.membership(both, site)?,
            Operator::Range => {
                let error = Diagnostic::error("a range is not a value").label(span, "a range");
                return self.fail(error.hint("a range follows `in`, as in `value in 1..3`"));
            }
        };
        if matches!(operator, Operator::Compare(_) | Operator::In) {
            for comparison in expr.conjuncts() {
                if let Expr::Compare(_, checked) = comparison {
                    self.warn_of_one_cell(checked, span);
                }
            }
            self.warn_of_alias(both, span);
        }
        Some((if operator == Operator::In { expr } else { folded(expr) }, Type::Condition))
    }

    fn membership(&mut self, [number, set]: &'t [Expression; 2], site: Site) -> Option<Expr> {
        if let Kind::Binary(Operator::Range, ends) = &set.kind {
            let (tested, sort) = self.ordered(number, site, None)?;
            let [low, high] = self.both(ends, sort, site)?;
            let at_most = |both| folded(Expr::Compare(Comparison::AtMost, Box::new(both)));
            let (above, below) = (at_most([low, tested]), at_most([self.typed(number, sort, site)?, high]));
            return Some(folded(Expr::And(Box::new([above, below]))));
        }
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
