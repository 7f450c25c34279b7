//! Checking headings: which there are, how they are spelled, and the lists of them.

use super::site::Site;
use super::{Checker, every};
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::{Heading, Headings};
use crate::language::rules::{Atom, Expr, Facing, Function, Origin, Type, Value};
use crate::language::syntax::tree::{StatementKind as Kind, Word};

pub fn fixed_heading(heading: Heading) -> Expr {
    Expr::Constant(Value::Heading(heading))
}

impl Checker<'_> {
    pub(super) fn read_compass(&mut self) {
        let count = self.only("headings", |kind| match kind {
            Kind::Headings(count) => Some(count),
            _ => None,
        });
        self.compass = match count {
            Some((_, count)) if count.text != "4" => {
                if count.text != "8" {
                    let error = Diagnostic::error("there are 4 or 8 headings").label(count.span, "neither");
                    self.report(error.hint("write `headings 8` to add the diagonals"));
                }
                Headings::EIGHT
            }
            _ => Headings::FOUR,
        };
    }

    pub(super) fn read_spellings(&mut self) {
        self.spelling = Heading::NAMES.map(str::to_owned);
        let mut spelled: Vec<(Heading, &Word)> = Vec::new();
        let statements = self.statements.iter().filter_map(|statement| match &statement.kind {
            Kind::Spell(pairs) => Some(pairs),
            _ => None,
        });
        for (name, text) in statements.flatten() {
            let Some(heading) = self.heading(name, &[]) else { continue };
            match spelled.iter().find(|(other, earlier)| *other == heading || earlier.text == text.text) {
                Some((_, earlier)) => self.repeated(
                    "this spelling",
                    [earlier.span, text.span],
                    "give each heading one spelling, of its own",
                ),
                None => spelled.push((heading, text)),
            }
            self.spelling[heading.index()].clone_from(&text.text);
        }
    }

    /// A heading by its name. `others` are the other words that could stand in its place.
    pub(super) fn heading(&mut self, name: &Word, others: &[&str]) -> Option<Heading> {
        match Heading::named(&name.text) {
            Some(heading) if self.compass.contains(heading) => Some(heading),
            Some(_) => {
                let error = Diagnostic::error(format!("`{}` is a diagonal heading", name.text));
                self.fail(error.label(name.span, "this spec has four headings").hint("add `headings 8`"))
            }
            None => {
                let known: Vec<&str> =
                    others.iter().copied().chain(self.compass.iter().map(|known| known.name())).collect();
                self.unknown("heading", &name.text, name.span, &known, &format!("write one of: {}", known.join(", ")))
            }
        }
    }

    /// A word that has to stand for a heading: `straight` and `back` too.
    pub(super) fn heading_value(&mut self, name: &str, span: Span, site: Site) -> Option<Expr> {
        if matches!(name, "straight" | "back") && self.look_up(name).is_none() {
            let (heading, _) = self.atom(Atom::Heading, name, span, site)?;
            return Some(if name == "back" {
                Expr::Call(Function::Opposite, Box::new([heading]), Origin(span))
            } else {
                heading
            });
        }
        let (heading, sort) = self.name(name, span, site)?;
        if sort == Type::Heading {
            return Some(heading);
        }
        let error = Diagnostic::error(format!("`{name}` is {}, not a heading", sort.described()))
            .label(span, "expected a heading");
        self.fail(error.hint(match Heading::named(name) {
            Some(_) => format!("this spec's own `{name}` hides the heading; rename it"),
            None => "write a heading such as `up`, a name that holds one, `straight` or `back`".to_owned(),
        }))
    }

    /// The headings of a row or an `emit`, which are written by name.
    pub(super) fn headings(&mut self, names: &[Word]) -> Option<Headings> {
        self.spend_on_headings(names)?;
        let sets = names.iter().map(|name| match name.text.as_str() {
            "all" => Some(self.compass),
            _ => self.heading(name, &["all"]).map(Headings::only),
        });
        Some(every(sets)?.into_iter().fold(Headings::NONE, |all, set| all | set))
    }

    /// What `all` stands for.
    pub(super) fn every_heading(&self) -> Vec<Expr> {
        self.compass.iter().map(fixed_heading).collect()
    }

    pub(super) fn every_facing(&self) -> Vec<Facing> {
        self.compass.iter().map(fixed_heading).map(Facing::Along).collect()
    }

    /// The headings of an action, a rule or a `follow`.
    pub(super) fn heading_list(&mut self, names: &[Word], site: Site) -> Option<Vec<Expr>> {
        self.spend_on_headings(names)?;
        let lists = names.iter().map(|name| match name.text.as_str() {
            "all" => Some(self.every_heading()),
            text => Some(vec![self.heading_value(text, name.span, site)?]),
        });
        Some(every(lists)?.concat())
    }

    /// The headings of an `along`.
    pub(super) fn sight_facings(&mut self, names: &[Word], site: Site) -> Option<Vec<Facing>> {
        self.spend_on_headings(names)?;
        let lists = names.iter().map(|name| match name.text.as_str() {
            "all" => Some(self.every_facing()),
            "inward" if self.look_up("inward").is_none() => Some(vec![Facing::Inward]),
            text => Some(vec![Facing::Along(self.heading_value(text, name.span, site)?)]),
        });
        Some(every(lists)?.concat())
    }

    /// The headings of a `start` or a `finish`. There a heading's own name wins over the spec's names.
    pub(super) fn end_facings(&mut self, names: &[Word]) -> Option<Vec<Facing>> {
        self.spend_on_headings(names)?;
        let lists = names.iter().map(|name| match name.text.as_str() {
            "all" => Some(self.every_facing()),
            "inward" => Some(vec![Facing::Inward]),
            text if Heading::named(text).is_none() && self.look_up(text).is_some() => {
                Some(vec![Facing::Along(self.named_heading(name)?)])
            }
            _ => Some(vec![Facing::Along(fixed_heading(self.heading(name, &["all", "inward"])?))]),
        });
        Some(every(lists)?.concat())
    }

    /// The heading that one of the spec's own names holds.
    fn named_heading(&mut self, Word { text, span }: &Word) -> Option<Expr> {
        if let (heading, Type::Heading) = self.name(text, *span, Site::SIZE)? {
            return Some(heading);
        }
        let error = Diagnostic::error(format!("`{text}` is not a heading")).label(*span, "expected a heading");
        self.fail(error.hint(format!("to read one from the input, write `read heading {text}`")))
    }

    fn spend_on_headings(&mut self, names: &[Word]) -> Option<()> {
        for name in names {
            self.spend(if name.text == "all" { self.compass.len() } else { 1 }, name.span)?;
        }
        Some(())
    }
}
