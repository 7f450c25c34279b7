//! Measures with nothing to measure, and whatever a spec declares and never uses.

use super::Checker;
use super::names::Binding;
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::base::order::sort_by_numbers;
use crate::language::rules::{Atom, Needs, Rules, Table};
use crate::language::syntax::tree::StatementKind as Kind;

/// What the spec measures, and what it offers to be measured.
#[derive(Default)]
pub struct Measures {
    /// The current goal's first measure of light, and of the traveller.
    light: Option<(String, Span)>,
    traveller: Option<(String, Span)>,
    /// Its first measure that a traveller with a `before` does not have.
    timeless: Option<(String, Span)>,
    /// What any goal measures.
    needs: Needs,
    price: Option<Span>,
    pub emitter: Option<Span>,
    pub priced: Option<Span>,
    /// The registers that some `then` changes.
    pub updated: Vec<usize>,
    /// The current goal's first `list` or `runs` along a line, and its first `steps` with no STEP.
    pub ordered_sight: Option<Span>,
    pub plain_steps: Option<Span>,
}

impl Measures {
    pub fn note(&mut self, atom: Atom, name: &str, span: Span) {
        self.needs = self.needs | atom.needs();
        for (needs, first) in [(Needs::LIGHT, &mut self.light), (Needs::TRAVELLER, &mut self.traveller)] {
            if atom.needs().any(needs) {
                first.get_or_insert_with(|| (name.to_owned(), span));
            }
        }
        if matches!(atom, Atom::Measure(measure) if !measure.allows_deadlines()) {
            self.timeless.get_or_insert_with(|| (name.to_owned(), span));
        }
        if atom == Atom::Price {
            self.price.get_or_insert(span);
        }
    }
}

impl<'t> Checker<'t> {
    /// Ends a goal: whatever it measured has to exist.
    pub(super) fn check_measures(&mut self, rules: Option<&Rules>) {
        let (light, traveller) = (self.measures.light.take(), self.measures.traveller.take());
        let (ordered_sight, timeless) = (self.measures.ordered_sight.take(), self.measures.timeless.take());
        let Some(rules) = rules.filter(|_| self.excused.is_empty()) else { return };
        let forking = rules.pieces.iter().find(|piece| piece.table().is_some_and(Table::forks));
        if let Some((span, piece)) = ordered_sight.zip(forking) {
            let error = Diagnostic::error("`list` and `runs` need a line that cannot fork");
            let error =
                error.label(span, "this takes the cells in order").label(piece.origin.0, "this piece can split a line");
            self.report(error.hint("`count`, `sum` and the other functions take the cells in any order"));
        }
        if let Some(((name, span), terms)) = timeless.zip(rules.terms().find(|terms| terms.before.is_some())) {
            let error = Diagnostic::error(format!("`{name}` cannot be asked of a traveller with a `before`"));
            let error = error.label(span, "asked here").label(terms.origin.0, "these terms have one");
            self.report(error.hint(
                "ask for `finishes`, `distance`, `arrival`, `visited` or the route; or keep the time in a register",
            ));
        }
        if let Some((name, span)) = light.filter(|_| rules.pieces.iter().all(|piece| piece.emits.is_empty())) {
            let error = Diagnostic::error(format!("`{name}` measures light, but nothing emits any"))
                .label(span, "no light reaches any cell");
            self.report(error.hint("give a piece `emit`; for the cells that the traveller reaches, write `visited`"));
        }
        if let Some((name, span)) = traveller.filter(|_| rules.start.is_none() && rules.actions.is_none()) {
            let error = Diagnostic::error(format!("`{name}` measures the traveller, but there is no `start`"))
                .label(span, "nothing travels");
            self.report(error.hint("add a start, such as `start at (1, 1) heading right`"));
        }
    }

    /// Finds the errors in definitions and pieces that no goal reached.
    pub(super) fn check_unused_declarations(&mut self) {
        let mut unused: Vec<_> = self.names.iter().map(|(name, declared)| (*name, *declared)).collect();
        for (_, goal) in self.written_goals() {
            for (name, binding) in self.local_bindings(&goal.with) {
                unused.push((&name.text, (name.span, binding)));
                self.names.entry(&name.text).or_insert((name.span, binding));
            }
        }
        unused.retain(|(_, (span, _))| !self.used.contains(span));
        unused.sort_by_cached_key(|(_, (span, _))| span.start);
        self.without_using(|checker| {
            unused.iter().for_each(|&(name, (span, binding))| checker.check_alone(name, span, binding));
        });
        self.unused = unused;
    }

    fn check_alone(&mut self, name: &str, span: Span, binding: Binding<'t>) {
        if let Binding::Definition(value) = binding {
            self.expand(name, span, span, |checker| checker.expression(value, Site::ANYWHERE));
        } else if let Binding::Piece(_, traits) = binding {
            self.expand(name, span, span, |checker| checker.piece(traits, span));
        }
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.traps.clone();
        let mut warn = |message: String, span: Span, hint: &str| {
            warnings.push(Diagnostic::warning(message).label(span, "this has no effect").hint(hint))
        };
        for &(name, (span, binding)) in self.unused.iter().filter(|(name, _)| !name.starts_with('_')) {
            let what = match binding {
                Binding::Definition(_) => "the definition",
                Binding::Piece(..) => "the piece",
                Binding::Field(_) => "the field",
                Binding::Thing(_) => "the thing",
                Binding::Header(_) if !matches!(name, "rows" | "cols") => "the header value",
                Binding::Register { index, .. } if !self.measures.updated.contains(&index) => "the register",
                Binding::Header(_) | Binding::Register { .. } => continue,
                Binding::Kind(_) | Binding::Bound(..) | Binding::Chosen(_) => continue,
            };
            warn(format!("{what} `{name}` is never used"), span, "remove it, or start its name with `_`");
        }

        let Measures { needs, price, emitter, priced, .. } = self.measures;
        if let Some(span) = emitter.filter(|_| !needs.any(Needs::LIGHT)) {
            warn("light is emitted and never measured".into(), span, "`lit` and `hit` measure it");
        }
        match (price, priced) {
            (None, Some(span)) => {
                warn("prices are given and never measured".into(), span, "`price` adds them up, as in `minimize price`")
            }
            (Some(span), None) => warn(
                "no piece has a price, so this is always 0".into(),
                span,
                "give a piece `price 1`; a move's `cost` adds to `distance`",
            ),
            _ => {}
        }
        let statements = self.statements.iter().chain(self.written_goals().flat_map(|(_, goal)| &goal.with));
        for statement in statements.filter(|_| !needs.any(Needs::TRAVELLER)) {
            if matches!(statement.kind, Kind::Start(_) | Kind::Finish(_) | Kind::Moves(_)) {
                warn(
                    "the traveller is never measured".into(),
                    statement.span,
                    "`distance`, `finishes` and `visited` measure it",
                );
            }
        }
        sort_by_numbers(&mut warnings, |warning| (warning.labels[0].0.start as u64, warning.labels[0].0.end as u64));
        warnings
    }
}
