//! Limits on a whole file: `total(N)` adds N up over its cases.

use super::Checker;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::{Atom, Condition, Expr, FileTotal, Needs, Type};
use crate::language::syntax::tree::Expression;

impl<'t> Checker<'t> {
    pub(super) fn total(&mut self, term: &'t Expression, span: Span, site: Site) -> Option<Expr> {
        if !site.allows.any(Needs::TOTALS) {
            let error = Diagnostic::error(format!("`total` cannot be used in {}", site.name));
            let error = self.with_usage(error.label(span, "this adds up over a file's cases"));
            return self.fail(error.hint("only a `limit` sees every case; `sum(...)` adds up over the cells of one"));
        }
        let term = self.typed(term, Type::Number, Site::TOTAL)?;
        if term.needs().any(Needs::ANSWER) {
            let error =
                Diagnostic::error("`total` takes one number, about the input of one case").label(span, "not this");
            return self.fail(error.hint("write it like `total(rows * cols)` or `total(count(wall))`"));
        }
        let index = self.totals.iter().position(|total| total.span == span).unwrap_or_else(|| {
            self.totals.push(FileTotal { term, span });
            self.totals.len() - 1
        });
        Some(Expr::Atom(Atom::Total(index)))
    }

    /// Parts the limits on each case from those on a whole file, which have a `total`.
    pub(super) fn split_limits(&mut self, written: Vec<Condition>) -> (Vec<Condition>, Vec<Condition>) {
        let has_total = |limit: &Condition| limit.expr.needs().any(Needs::TOTALS);
        let split = |limit: Condition| match has_total(&limit) {
            true => limit.expr.conjuncts().into_iter().map(|part| Condition { expr: part.clone(), ..limit }).collect(),
            false => vec![limit],
        };
        let (of_files, of_cases): (Vec<_>, _) = written.into_iter().flat_map(split).partition(has_total);
        for limit in &of_files {
            let mut is_of_one_case = |atom| match atom {
                Atom::Header(field) => !self.format.shared_fields().any(|shared| shared == field),
                _ => !matches!(atom, Atom::Total(_)),
            };
            if limit.expr.needs().any(Needs::BOARD) || limit.expr.any_atom(&mut is_of_one_case) {
                let error =
                    Diagnostic::error("a limit with `total` is about a whole file, but this reads one case too");
                let hint = "outside `total`, use only numbers and what is read before `cases`";
                self.report(error.label(limit.span, "which case?").hint(hint));
            }
        }
        (of_cases, of_files)
    }
}
