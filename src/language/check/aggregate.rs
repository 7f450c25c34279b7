//! Checking a function over cells.

use super::expression::Typed;
use super::site::{HEADING_HINT, Site};
use super::{Checker, optional};
use crate::base::error::{Diagnostic, Span};
use crate::language::builtins::Operand;
use crate::language::rules::{Aggregate, Arguments, Atom, Comparison, Expr, Fold, Measure, Needs, Range, Type};
use crate::language::syntax::tree::{Along, Call, Expression};

impl<'t> Checker<'t> {
    pub(super) fn any(&mut self, call: &'t Call, span: Span, site: Site) -> Option<Typed> {
        let (count, _) = self.aggregate(Fold::Count, call, span, site)?;
        Some((Expr::Compare(Comparison::Greater, Box::new([count, Expr::ZERO])), Type::Condition))
    }

    pub(super) fn aggregate(&mut self, fold: Fold, call: &'t Call, span: Span, site: Site) -> Option<Typed> {
        self.permit(Needs::BOARD, &call.name.text, call.name.span, site)?;
        let operand = fold.row().operand;
        let says_where = call.each.is_some() || call.along.is_some();
        let (among, body) = match &call.body {
            Some(body) => (call.first.as_ref(), Some(body)),
            None if operand == Operand::Filter => (call.first.as_ref(), None),
            None if says_where => return self.wrong_arguments(call, span),
            None => (None, call.first.as_ref()),
        };

        // Whether the cells come with a heading is known only once A is written out.
        let inside = site.inside().with(Needs::HEADING);
        let range = call.along.as_ref().map_or(Some(Range::Board), |along| self.line(along, site, inside));
        let among = among.map_or(Some(Expr::TRUE), |among| self.typed(among, Type::Condition, inside));
        let each = optional(call.each.as_ref(), |each| self.comparable(each, inside).map(|(each, _)| each));
        let (body, item) = body.map_or(Some((Expr::TRUE, Type::Condition)), |body| self.operand(fold, body, inside))?;
        let Some(sort) = (fold.row().result)(item) else {
            let error = Diagnostic::error("a list cannot hold lists")
                .label(span, format!("each item would be {}", item.described()));
            return self.fail(error.hint("list a number, a condition, a heading or a symbol"));
        };

        let arguments = Arguments { range: range?, among: among?, each: each?, body };
        self.admit(Aggregate::new(fold, arguments, sort, span), site)
    }

    /// Checks what can be seen only of the whole function.
    fn admit(&mut self, aggregate: Aggregate, site: Site) -> Option<Typed> {
        let Aggregate { fold, sort, span, .. } = aggregate;
        if aggregate.range == Range::Board && aggregate.inner_needs().any(Needs::HEADING) {
            let error = Diagnostic::error("a heading is needed, and there is none here");
            let error = error.label(span, "this visits cells in reading order, not by steps");
            return self.fail(self.with_usage(error).hint(HEADING_HINT));
        }
        // An inner function took its enclosing cell's heading on trust.
        self.permit(aggregate.needs, "heading", span, site)?;
        if fold.is_ordered() && matches!(aggregate.range, Range::Sight { .. }) {
            self.measures.ordered_sight.get_or_insert(span);
        }
        self.warn_of_aggregate(&aggregate);
        Some((aggregate.into(), sort))
    }

    fn operand(&mut self, fold: Fold, written: &'t Expression, site: Site) -> Option<Typed> {
        let hint = match fold {
            Fold::Sum => Some(
                "`sum` adds numbers; `count(A: B)` counts the cells that meet a condition, and `sum(A and B: value)` adds them up",
            ),
            Fold::Count => Some("compare it with something, as in `... > 0`; to add numbers up, write `sum`"),
            _ => None,
        };
        let wanted = match fold.row().operand {
            Operand::Filter => Type::Condition,
            Operand::Of(wanted) => wanted,
            Operand::Anything => return self.comparable(written, site),
        };
        Some((self.typed_or_hint(written, wanted, site, hint)?, wanted))
    }

    /// What follows `along`. The headings stand at `site`, and the rest `inside`.
    fn line(&mut self, along: &'t Along, site: Site, inside: Site) -> Option<Range> {
        if let [only] = &along.headings[..]
            && only.text == "route"
            && self.look_up("route").is_none()
        {
            return self.along_route(along, site);
        }
        self.permit(Needs::PLACE | Needs::PIECES, "along", along.span, site)?;
        self.permit_choice(self.chooses_sight, "along", along.span, site)?;
        let headings = self.sight_facings(&along.headings, site);
        let stop = along.stop.as_ref().map_or(Some(Expr::FALSE), |stop| self.typed(stop, Type::Condition, inside));
        Some(Range::Sight { headings: headings?, stop: stop? })
    }

    fn along_route(&mut self, along: &Along, site: Site) -> Option<Range> {
        self.check_mover_has(Atom::Measure(Measure::BestRoute), "along route", along.span)?;
        self.permit_route("along route", along.span, site)?;
        self.permit_measure(Measure::BestRoute, "along route", along.span, site)?;
        if let Some(stop) = &along.stop {
            let error =
                Diagnostic::error("`along route` takes no `until`").label(stop.span, "a route ends at its finish");
            return self.fail(error.hint("put the condition in `finish at`"));
        }
        Some(Range::Route)
    }
}
