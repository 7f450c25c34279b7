//! The one namespace of header values, fields, kinds, pieces, things, registers and definitions.

use super::{Checker, RENAME};
use crate::base::error::{Diagnostic, Span};
use crate::base::geometry::Heading;
use crate::base::limits::MAX_NESTING;
use crate::language::rules::{Atom, Carries, KindId, NameId, ReadField, ThingId, Type};
use crate::language::syntax::tree::{Expression, Statement, StatementKind as Kind, Trait, Word};

/// Words that mean something by themselves in an expression, so a name would be ambiguous.
pub const BUILT_IN: &[&str] = &[
    "adjacent", "col", "cols", "distance", "finishes", "hit", "infinite", "lit", "loops", "price", "rim", "routes",
    "row", "rows", "value", "visited",
];

/// The predefined pieces. Their places here are their [`NameId`]s.
pub const PREDEFINED: [&str; 5] = ["pass", "block", "absorb", "slash", "backslash"];

#[derive(Clone, Copy)]
pub enum Binding<'t> {
    Header(usize),
    Field(ReadField),
    Kind(KindId),
    Piece(NameId, &'t [Trait]),
    Register {
        index: usize,
        is_set: bool,
    },
    Definition(&'t Expression),
    Thing(ThingId),
    /// A name that the pattern of the current rule binds, by its number.
    Bound(u8, Carries),
    Chosen(Atom),
}

impl<'t> Checker<'t> {
    pub(super) fn declare_names(&mut self) {
        self.piece_names = PREDEFINED.map(str::to_owned).into();
        let mut index = 0;
        for statement in self.statements {
            match &statement.kind {
                Kind::Definition(name, value) => self.declare(name, Binding::Definition(value)),
                Kind::Register { name, is_set, .. } => {
                    self.declare(name, Binding::Register { index, is_set: *is_set });
                    index += 1;
                }
                Kind::Piece(name, traits) => {
                    self.declare(name, Binding::Piece(NameId(self.piece_names.len()), traits));
                    self.piece_names.push(name.text.clone());
                }
                _ => {}
            }
        }
        let [chosen, _] = self.chosen_bindings(&[]);
        chosen.into_iter().for_each(|(name, binding)| self.declare(name, binding));
    }

    pub(super) fn declare(&mut self, name: &'t Word, binding: Binding<'t>) {
        if !self.is_free(name, binding) {
            return;
        }
        match self.names.get(name.text.as_str()) {
            Some(&(first, _)) => self.repeated(&format!("the name `{}`", name.text), [first, name.span], RENAME),
            None => drop(self.names.insert(&name.text, (name.span, binding))),
        }
    }

    /// The definitions and the chosen fields of a goal's `with`.
    pub(super) fn local_bindings(&self, with: &'t [Statement]) -> Vec<(&'t Word, Binding<'t>)> {
        let definitions = with.iter().filter_map(|statement| match &statement.kind {
            Kind::Definition(name, value) => Some((name, Binding::Definition(value))),
            _ => None,
        });
        let [_, chosen] = self.chosen_bindings(with);
        definitions.chain(chosen).collect()
    }

    /// Brings a goal's own names into scope.
    pub(super) fn declare_locals(&mut self, with: &'t [Statement]) {
        self.locals.clear();
        for (name, binding) in self.local_bindings(with) {
            let text = name.text.as_str();
            let outer = self.names.get(text).filter(|(_, outer)| !matches!(outer, Binding::Definition(_)));
            if let Some(&(first, _)) = self.locals.get(text).or(outer) {
                self.repeated(&format!("the name `{text}`"), [first, name.span], RENAME);
            } else if self.is_free(name, binding) {
                self.locals.insert(text, (name.span, binding));
            }
        }
    }

    fn is_free(&mut self, name: &Word, binding: Binding) -> bool {
        const TRAIT_WORDS: &[&str] = &["choose", "cost", "emit", "if", "on", "shown", "then"];
        let text = name.text.as_str();
        let is_taken = match binding {
            Binding::Header(field) if matches!(text, "rows" | "cols") => self.format.fields[field].sort != Type::Number,
            Binding::Piece(..) if PREDEFINED.contains(&text) || TRAIT_WORDS.contains(&text) => true,
            _ => BUILT_IN.contains(&text) || matches!(text, "find" | "minimize" | "maximize"),
        };
        if is_taken {
            let error =
                Diagnostic::error(format!("`{text}` already has a meaning")).label(name.span, "a built-in word");
            self.report(error.hint(format!("choose another name, such as `my_{text}`")));
        }
        !is_taken
    }

    /// Where a name was declared, and what it stands for. A goal's own names come first.
    pub(super) fn declaration(&self, name: &str) -> Option<(Span, Binding<'t>)> {
        self.locals.get(name).or_else(|| self.names.get(name)).copied()
    }

    /// [`Checker::declaration`], which also counts as a use of the name.
    pub(super) fn look_up(&mut self, name: &str) -> Option<(Span, Binding<'t>)> {
        let found = self.declaration(name)?;
        self.used.insert(found.0);
        Some(found)
    }

    /// Reports a name that is not declared, or not as what is wanted here.
    pub(super) fn unknown<T>(&mut self, what: &str, name: &str, span: Span, known: &[&str], hint: &str) -> Option<T> {
        if self.excused.contains(name) {
            return None;
        }
        // A word that means something else is no slip of the fingers.
        if let Some(sort) = self.what_is(name) {
            let error = Diagnostic::error(format!("`{name}` is {sort}, not a {what}"))
                .label(span, format!("expected a {what}"));
            return self.fail(error.hint(hint));
        }
        let error = Diagnostic::error(format!("unknown {what} `{name}`")).label(span, format!("not a known {what}"));
        self.fail(error.hint(hint).suggest(name, known.iter().copied()))
    }

    /// What a word stands for, in words.
    pub(super) fn what_is(&self, name: &str) -> Option<&'static str> {
        Some(match self.declaration(name) {
            Some((_, Binding::Header(_))) => "a header value",
            Some((_, Binding::Field(_))) => "a field",
            Some((_, Binding::Kind(_))) => "a kind",
            Some((_, Binding::Piece(..))) => "a piece",
            Some((_, Binding::Register { .. })) => "a register",
            Some((_, Binding::Definition(_))) => "a definition",
            Some((_, Binding::Thing(_))) => "a thing",
            Some((_, Binding::Bound(..))) => "a value that the pattern binds",
            Some((_, Binding::Chosen(_))) => "a chosen field",
            None if PREDEFINED.contains(&name) => "a piece",
            None if Heading::named(name).is_some() => "a heading",
            None if matches!(name, "straight" | "back" | "stay") => "a move",
            None => return None,
        })
    }

    pub(super) fn is_piece(&self, name: &str) -> bool {
        self.declaration(name).map_or(PREDEFINED.contains(&name), |(_, binding)| matches!(binding, Binding::Piece(..)))
    }

    pub(super) fn names_where(&self, test: impl Fn(Binding) -> bool) -> Vec<&'t str> {
        // Only so many errors are shown, and comparing every name with every other would be slow.
        const MOST_SUGGESTED: usize = 20;
        let names = self.names.iter().chain(&self.locals).filter(|_| self.errors.len() < MOST_SUGGESTED);
        names.filter(|(_, (_, binding))| test(*binding)).map(|(name, _)| *name).collect()
    }

    /// Where the definition or piece that is being written out was first used, if there is one.
    pub(super) fn outermost_use(&self) -> Option<Span> {
        self.expanding.first().map(|(_, usage)| *usage)
    }

    /// Writes out the definition or piece declared at `declared`, unless that leads back to itself.
    pub(super) fn expand<T>(
        &mut self,
        name: &str,
        declared: Span,
        usage: Span,
        write: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if let Some(first) = self.expanding.iter().position(|(other, _)| *other == declared) {
            // Whichever way the cycle is entered, it is reported at its earliest member.
            let cycle = &self.expanding[first..];
            let earliest = cycle.iter().map(|(declared, _)| *declared).min().unwrap_or(declared);
            let uses = cycle.iter().skip(1).map(|(_, usage)| *usage).chain([usage]);
            let error = Diagnostic::error("a definition depends on itself")
                .label(earliest, "this is defined in terms of itself");
            let error = uses.fold(error, |error, usage| error.label(usage, "through this"));
            return self
                .fail(error.hint(format!("break the cycle, so that `{name}` is not needed to compute `{name}`")));
        }
        if self.expanding.len() >= MAX_NESTING {
            let error = Diagnostic::error("definitions are nested too deeply");
            let error = error.label(self.expanding[0].1, format!("this starts a chain of more than {MAX_NESTING}"));
            return self.fail(error.hint("write some of them out in place"));
        }
        self.expanding.push((declared, usage));
        let written = write(self);
        self.expanding.pop();
        written
    }
}
