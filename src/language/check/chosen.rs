//! Checking `choose NAME: DOMAIN on CONDITION`.

use super::fields::too_many_fields;
use super::names::Binding;
use super::site::Site;
use super::{Checker, every};
use crate::base::error::Diagnostic;
use crate::base::limits::MAX_FIELDS;
use crate::language::rules::{Atom, ChosenField, Domain, Expr, Type};
use crate::language::syntax::tree::{Expression, ExpressionKind, Operator, Statement, StatementKind, Word};

/// Where a domain and its condition stand.
const SITE: Site = Site { name: "the range or the condition of a `choose`", ..Site::PLACES };

impl<'t> Checker<'t> {
    /// The names that the outer `choose` statements declare, and then those of a goal's `with`.
    pub(super) fn chosen_bindings(&self, with: &'t [Statement]) -> [Vec<(&'t Word, Binding<'t>)>; 2] {
        let mut count = 0;
        [self.statements, with].map(|statements| {
            let declared = statements.iter().filter_map(|statement| {
                let StatementKind::Choose { name, domain, .. } = &statement.kind else { return None };
                let atom = if is_word(domain, "link") { Atom::Link(count) } else { Atom::Chosen(count) };
                count += 1;
                Some((name, Binding::Chosen(atom)))
            });
            declared.collect()
        })
    }

    pub(super) fn chosen_fields(&mut self, with: &'t [Statement]) -> Option<Vec<ChosenField>> {
        let fields = self.statements.iter().chain(with).filter_map(|statement| {
            let StatementKind::Choose { name, domain, on } = &statement.kind else { return None };
            let domain = self.domain(domain);
            let on = on.as_ref().map_or(Some(Expr::TRUE), |on| self.typed(on, Type::Condition, SITE));
            let field = |(domain, on)| ChosenField { name: name.text.clone(), domain, on, span: statement.span };
            Some(domain.zip(on).map(field))
        });
        let fields: Vec<ChosenField> = every(fields)?;
        match fields.get(MAX_FIELDS) {
            Some(extra) => self.fail(too_many_fields(extra.span, "a goal chooses")),
            None => Some(fields),
        }
    }

    fn domain(&mut self, written: &'t Expression) -> Option<Domain> {
        match &written.kind {
            ExpressionKind::Invalid => None,
            ExpressionKind::Binary(Operator::Range, ends) => self.both(ends, Type::Number, SITE).map(Domain::Numbers),
            _ if is_word(written, "link") => Some(Domain::Links),
            _ if is_word(written, "part") => Some(Domain::Parts),
            _ => {
                let error = Diagnostic::error("`choose` needs a range, `link` or `part`");
                let error = error.label(written.span, "none of them");
                self.fail(error.hint("write `choose digit: 1..9`, `choose line: link` or `choose patch: part`"))
            }
        }
    }
}

fn is_word(written: &Expression, word: &str) -> bool {
    matches!(&written.kind, ExpressionKind::Name(name) if name == word)
}
