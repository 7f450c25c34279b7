//! Checking what looks at another place: `P.X`, `has X` and `same X`.

use super::Checker;
use super::expression::Typed;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::{Atom, Comparison, Elsewhere, End, EndPart, Expr, Locator, Measure, Needs, Type};
use crate::language::syntax::tree::{Expression, ExpressionKind as Kind};

const END_PARTS: [(&str, EndPart); 4] =
    [("row", EndPart::Row), ("col", EndPart::Col), ("value", EndPart::Value), ("heading", EndPart::Heading)];

impl<'t> Checker<'t> {
    pub(super) fn elsewhere(&mut self, [place, inner]: &'t [Expression; 2], span: Span, site: Site) -> Option<Typed> {
        let kept_heading = site.allows.implies(Needs::HEADING, Needs::HEADING);
        let (locator, there) = match &place.kind {
            Kind::Name(name) if name == "start" => return self.at_end(End::Start, name, inner, span, site),
            Kind::Name(name) if name == "finish" => return self.at_end(End::Finish, name, inner, span, site),
            Kind::Name(name) if name == "outer" && self.look_up(name).is_none() => {
                self.permit(Needs::OUTER, name, place.span, site)?;
                (Locator::Outer, site.outside())
            }
            Kind::Pair(both) => {
                self.permit(Needs::BOARD, "(ROW, COL).X", place.span, site)?;
                (Locator::Pair(self.both(both, Type::Number, site)?), site.inside().with(kept_heading))
            }
            kind => {
                let (heading, keeps_heading) = match kind {
                    Kind::Name(name) => {
                        let is_back = name == "back" && self.declaration(name).is_none();
                        (self.heading_value(name, place.span, site)?, is_back)
                    }
                    _ => (self.typed(place, Type::Heading, site)?, false),
                };
                self.permit(Needs::PLACE | Needs::BOARD, "P.X", place.span, site)?;
                (Locator::Step { heading, keeps_heading }, site.inside().with(Needs::HEADING))
            }
        };
        let (inner, sort) = self.expression(inner, there)?;
        Some((Elsewhere::new(locator, inner, sort).into(), sort))
    }

    fn at_end(&mut self, end: End, name: &str, inner: &'t Expression, span: Span, site: Site) -> Option<Typed> {
        if let Kind::Name(part) = &inner.kind
            && let Some(&(_, known)) = END_PARTS.iter().find(|(word, _)| word == part)
        {
            return self.atom(Atom::End(end, known), &format!("{name}.{part}"), span, site);
        }
        self.permit_measure(Measure::BestRoute, name, span, site)?;
        let (inner, sort) = self.expression(inner, site.apart().with(Needs::HEADING))?;
        Some((Elsewhere::new(Locator::End(end), inner, sort).into(), sort))
    }

    pub(super) fn has(&mut self, written: &'t Expression, site: Site) -> Option<Typed> {
        let (inner, _) = self.expression(written, site)?;
        if !inner.can_be_missing() {
            let error = Diagnostic::error("every place has this").label(written.span, "it is never missing");
            return self.fail(error.hint("`has` asks about a field, a `region` or the `.value` of a thing"));
        }
        Some((inner.is_had(), Type::Condition))
    }

    pub(super) fn same(&mut self, written: &'t Expression, span: Span, site: Site) -> Option<Typed> {
        self.permit(Needs::OUTER, "same", span, site)?;
        let (here, sort) = self.comparable(written, site)?;
        let there = self.typed(written, sort, site.outside())?;
        let at_outer = |inner, sort| Expr::from(Elsewhere::new(Locator::Outer, inner, sort));
        let both_have = match here.can_be_missing() {
            true => {
                // Each use is a copy, and counts towards the size of the spec.
                self.typed(written, sort, site)?;
                here.is_had().and(at_outer(there.is_had(), Type::Condition))
            }
            false => Expr::TRUE,
        };
        let are_equal = Expr::Compare(Comparison::Equal, Box::new([here, at_outer(there, sort)]));
        Some((both_have.and(are_equal), Type::Condition))
    }
}
