//! Checking an expression, and holding it to a type.
//!
//! The functions here and in `operators` recurse once for each of up to 256 operators. With no optimisation, every
//! temporary of a function takes room in its frame, so each case has a small function of its own.

use super::Checker;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::Headings;
use crate::base::limits::MAX_EXPRESSION_DEPTH;
use crate::language::rules::{Expr, Function, Type, Value};
use crate::language::syntax::too_deep;
use crate::language::syntax::tree::{Expression, ExpressionKind as Kind};

const PLACE_HINT: &str = "read something there, as in `(1, 2).value`; to test a cell, write `row == 1 and col == 2`";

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
        self.descend(written.span)?;
        let typed = self.expression_by_kind(written, site);
        self.depth -= 1;
        typed
    }

    /// Counts one more part and one more level, unless that passes a limit.
    fn descend(&mut self, span: Span) -> Option<()> {
        self.spend(1, span)?;
        if self.depth > MAX_EXPRESSION_DEPTH {
            return self.fail(too_deep(self.outermost_use().unwrap_or(span)));
        }
        self.depth += 1;
        Some(())
    }

    fn expression_by_kind(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        let span = written.span;
        match &written.kind {
            Kind::Invalid => None,
            Kind::Number(number) => Some(constant(Value::Int(*number))),
            Kind::Name(name) => self.name(name, span, site),
            Kind::Symbol(text) => self.symbol_value(text, span),
            Kind::Pair(_) => self.not_a_value("a place", span, PLACE_HINT),
            Kind::Dot(both) if let Some(things) = self.things_named(&both[0]) => self.thing_value(things, both, site),
            Kind::Dot(both) => self.elsewhere(both, span, site),
            Kind::Index(both) if let Some(things) = self.things_at(&both[0]) => {
                self.thing_with_value(things, both, site)
            }
            Kind::Index(both) => self.apply(Function::Item, both.iter().collect(), span, site),
            Kind::Has(inner) => self.has(inner, site),
            Kind::Same(inner) => self.same(inner, span, site),
            Kind::Call(call) => self.call(call, span, site),
            Kind::If(parts) => self.conditional(parts, site),
            Kind::Not(inner) => self.negated_condition(inner, site),
            Kind::Negate(inner) => self.negated_number(inner, span, site),
            Kind::Binary(operator, both) => self.binary(*operator, both, span, site),
        }
    }

    fn symbol_value(&mut self, text: &str, span: Span) -> Option<Typed> {
        self.spend_on_text(text, span)?;
        Some(constant(Value::symbol(text)))
    }

    pub(super) fn not_a_value(&mut self, what: &str, span: Span, hint: &str) -> Option<Typed> {
        self.fail(Diagnostic::error(format!("{what} is not a value")).label(span, what).hint(hint))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &'t [Expression; 3], site: Site) -> Option<Typed> {
        let condition = self.typed(condition, Type::Condition, site);
        let then = self.expression(then, site);
        let otherwise = self.expression(otherwise, site);
        Some(self.either(condition?, then?, otherwise?))
    }

    fn either(&self, condition: Expr, (then, first): Typed, (otherwise, second): Typed) -> Typed {
        let sort = match first == second {
            true => first,
            false => Type::Mixed { is_glyph: self.is_glyph(first) && self.is_glyph(second) },
        };
        (folded(Expr::If(Box::new([condition, then, otherwise]))), sort)
    }

    /// Whether values of a type print as a grid of characters has them, with no space between.
    pub(super) fn is_glyph(&self, sort: Type) -> bool {
        match sort {
            Type::Symbol => true,
            // A spec with diagonals often spells only the four headings that it draws.
            Type::Heading => Headings::FOUR.iter().all(|heading| self.spelling[heading.index()].chars().count() == 1),
            Type::Mixed { is_glyph } => is_glyph,
            Type::Number | Type::Condition | Type::List(_) => false,
        }
    }

    /// A list of any type.
    pub(super) fn any_list(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        let (expr, sort) = self.expression(written, site)?;
        let wanted = if matches!(sort, Type::List(_)) { sort } else { Type::List(&Type::Number) };
        Some((self.expect_type((expr, sort), wanted, written.span, None)?, sort))
    }

    /// An expression of any type that `==` takes.
    pub(super) fn comparable(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        let (expr, sort) = self.expression(written, site)?;
        let wanted = if matches!(sort, Type::Mixed { .. }) { Type::Number } else { sort };
        Some((self.expect_type((expr, sort), wanted, written.span, None)?, sort))
    }
}
