//! Checking a name that stands for a value.

use super::Checker;
use super::expression::{Typed, constant};
use super::names::{Binding, PREDEFINED};
use super::site::Site;
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::Heading;
use crate::language::builtins::{self, WORDS};
use crate::language::rules::{Atom, Expr, Measure, NameId, Needs, ThingAtom, ThingSet, Value};
use crate::language::syntax::tree::{Expression, Word};

impl<'t> Checker<'t> {
    pub(super) fn name(&mut self, name: &str, span: Span, site: Site) -> Option<Typed> {
        let atom = match self.look_up(name) {
            Some((declared, Binding::Definition(value))) => return self.definition(name, declared, value, span, site),
            Some((_, Binding::Header(field))) => {
                self.format.fields[field].matters |= site.allows.any(Needs::BOARD) && !site.is_limit();
                Atom::Header(field)
            }
            Some((_, Binding::Chosen(atom))) => atom,
            Some((_, Binding::Field(field))) => Atom::Field(field),
            Some((_, Binding::Thing(thing))) => Atom::Thing(ThingAtom::Is(ThingSet::only(thing))),
            Some((_, Binding::Bound(number, carries))) => Atom::Thing(ThingAtom::Bound(number, carries)),
            Some((_, Binding::Kind(kind))) => Atom::Kind(kind),
            Some((_, Binding::Piece(piece, _))) => Atom::Piece(piece),
            Some((_, Binding::Register { index, is_set: false })) => Atom::Register(index),
            Some((_, Binding::Register { .. })) => {
                let error = Diagnostic::error(format!("`{name}` is a set, not a number")).label(span, "a set register");
                return self.fail(error.hint(format!("test a member, as in `value in {name}`")));
            }
            None if name == "empty" && !self.inventory.declared.is_empty() => Atom::Thing(ThingAtom::Empty),
            None => return self.built_in(name, span, site),
        };
        self.atom(atom, name, span, site)
    }

    fn definition(
        &mut self,
        name: &str,
        declared: Span,
        value: &'t Expression,
        span: Span,
        site: Site,
    ) -> Option<Typed> {
        let written = self.expand(name, declared, span, |checker| checker.expression(value, site))?;
        match self.setting(name).map(constant) {
            Some((_, sort)) if sort != written.1 => {
                let error = Diagnostic::error(format!("cannot set `{name}` to {}", sort.described()));
                self.fail(
                    error
                        .label(value.span, format!("it is {}", written.1.described()))
                        .hint("give a value of the same type"),
                )
            }
            set => set.or(Some(written)),
        }
    }

    fn built_in(&mut self, name: &str, span: Span, site: Site) -> Option<Typed> {
        if Heading::named(name).is_some() {
            let heading = self.heading(&Word { text: name.to_owned(), span }, &[])?;
            return Some(constant(Value::Heading(heading)));
        }
        let atom = match (WORDS.iter().find(|(help, _)| help.form == name), Measure::named(name)) {
            (Some((_, Expr::Constant(value))), _) => return Some(constant(value.clone())),
            (Some((_, Expr::Atom(Atom::Value { .. }))), _) => Atom::Value { by_place: self.legend.has_wide_range() },
            (Some((_, Expr::Atom(Atom::Symbol { .. }))), _) => Atom::Symbol { by_place: self.legend.has_wide_symbol() },
            (Some((_, Expr::Atom(atom))), _) => *atom,
            (_, Some(Measure::Finishes)) if site.is_limit() => Atom::Solvable,
            (_, Some(Measure::Route)) => {
                self.permit_route("route", span, site)?;
                Atom::Measure(Measure::Route)
            }
            (_, Some(measure)) => Atom::Measure(measure),
            _ if name == "answer" && site.answer.is_some() => return Some((Expr::Atom(Atom::Answer), site.answer?)),
            _ => match PREDEFINED.iter().position(|known| *known == name) {
                Some(piece) => Atom::Piece(NameId(piece)),
                None => return self.unknown_name(name, span, site),
            },
        };
        self.atom(atom, name, span, site)
    }

    /// Checks the use of a measure that no word stands for, such as the route behind `finish.X`.
    pub(super) fn permit_measure(&mut self, measure: Measure, name: &str, span: Span, site: Site) -> Option<()> {
        self.check_mover_has(Atom::Measure(measure), name, span)?;
        self.permit(Needs::TRAVELLER, name, span, site)?;
        self.measures.note(Atom::Measure(measure), name, span);
        Some(())
    }

    /// Which cheapest route is taken is left open, so no answer may depend on it.
    pub(super) fn permit_route(&mut self, name: &str, span: Span, site: Site) -> Option<()> {
        if site.may_be_printed() {
            return Some(());
        }
        let error =
            Diagnostic::error(format!("`{name}` can only be printed")).label(span, "one of perhaps many routes");
        self.fail(
            self.with_usage(error).hint("write it in a hole of `prints`; `on best route` covers every cheapest route"),
        )
    }

    fn unknown_name(&mut self, name: &str, span: Span, site: Site) -> Option<Typed> {
        if matches!(name, "outer" | "straight" | "back") {
            let error = Diagnostic::error(format!("`{name}` is a place, not a value")).label(span, "a place");
            return self.fail(error.hint(format!("say what to read there, as in `{name}.value`")));
        }
        let mut known = self.names_where(|_| true);
        known.extend(builtins::all().map(|help| help.form).filter(|form| form.chars().all(char::is_lowercase)));
        known.extend(PREDEFINED.iter().chain(&Heading::NAMES));
        known.extend(site.answer.iter().flat_map(|_| ["answer", "board", "case"]));
        let hint = match site.allows.any(Needs::BOARD) {
            true => format!("define it, as in `{name} = 1`, or make it a kind in `cells`"),
            false => format!("`read {name}` before this point, or define it outside any goal"),
        };
        self.unknown("name", name, span, &known, &hint)
    }

    pub(super) fn atom(&mut self, atom: Atom, name: &str, span: Span, site: Site) -> Option<Typed> {
        self.check_mover_has(atom, name, span)?;
        self.permit(atom.needs(), name, span, site)?;
        let is_chosen = match atom {
            Atom::Piece(piece) => self.chosen_names.contains(&piece),
            Atom::Price | Atom::Chosen(_) | Atom::Link(_) => true,
            Atom::Thing(ThingAtom::Empty) => self.inventory.is_chosen || self.chosen_names.contains(&NameId::BLOCK),
            Atom::Thing(_) => self.inventory.is_chosen,
            _ => atom.needs().any(Needs::LIGHT) && self.chooses_pieces,
        };
        self.permit_choice(is_chosen, name, span, site)?;
        self.measures.note(atom, name, span);
        let sort = match atom {
            Atom::Header(field) => self.format.fields[field].sort,
            _ => atom.sort(),
        };
        Some((Expr::Atom(atom), sort))
    }
}
