//! Checking things and marks: their declarations, `holds`, and the expressions that ask about them.

use rustc_hash::FxHashSet;

use super::expression::Typed;
use super::names::Binding;
use super::piece::Tiles;
use super::site::Site;
use super::{Checker, every, optional};
use crate::base::error::{Diagnostic, Span};
use crate::base::limits::MAX_THINGS;
use crate::language::rules::{
    Behaviour, Carries, Comparison, Elsewhere, Expr, Function, Held, Origin, Piece, Thing, ThingAtom, ThingId,
    ThingSet, Type,
};
use crate::language::syntax::tree::{
    self, Expression, ExpressionKind as Kind, Operator, PieceOption, StatementKind, TraitKind, Word,
};

/// What the checker knows of a spec's things.
#[derive(Default)]
pub struct Inventory<'t> {
    pub declared: Vec<Declared<'t>>,
    pub has_actions: bool,
    /// Whether a choice of the current goal can change the first state.
    pub is_chosen: bool,
    /// How many rules of the current goal have been checked.
    pub rewrites: usize,
}

pub struct Declared<'t> {
    pub name: &'t Word,
    pub is_mark: bool,
    pub carries: Carries,
    traits: Option<&'t PieceOption>,
}

impl<'t> Checker<'t> {
    pub(super) fn declare_things(&mut self) {
        for statement in self.statements {
            let (names, traits, is_mark) = match &statement.kind {
                StatementKind::Things(names, traits) => (names, traits.as_ref(), false),
                StatementKind::Marks(names) => (names, None, true),
                other => {
                    self.inventory.has_actions |= matches!(other, StatementKind::Action(_));
                    continue;
                }
            };
            for name in names {
                if self.inventory.declared.len() == MAX_THINGS {
                    let error = Diagnostic::error("too many things and marks");
                    let error = error.label(name.span, format!("a spec has at most {MAX_THINGS}"));
                    return self.report(error.hint("tell things of one sort apart by value, as in `tile[3]`"));
                }
                self.declare(name, Binding::Thing(ThingId(self.inventory.declared.len() as u8)));
                self.inventory.declared.push(Declared { name, is_mark, carries: Carries::Number, traits });
            }
        }
    }

    /// Finds the things whose values are headings: those that some `holds` or pattern gives one. A value
    /// may be copied from thing to thing, so this goes round until nothing changes.
    pub(super) fn infer_carried_types(&mut self) {
        if self.inventory.declared.is_empty() {
            return;
        }
        let carried = |checker: &Self| checker.inventory.declared.iter().map(|one| one.carries).collect::<Vec<_>>();
        let mut before = Vec::new();
        while before != carried(self) {
            before = carried(self);
            self.on_trial(Self::note_values);
        }
    }

    fn note_values(&mut self) {
        for held in self.written_holds() {
            let subject = Expression { kind: Kind::Name(held.name.text.clone()), span: held.name.span };
            self.note_value(&subject, &held.value);
        }
        for rewrite in self.written_actions().flat_map(|(_, action)| action.stage.rewrites()) {
            let bound = self.bind_names(&rewrite.left);
            let spots = rewrite.left.rows.iter().chain(&rewrite.right.rows).flatten();
            spots.for_each(|spot| self.note_value(&spot.subject, &spot.value));
            self.unbind_names(&bound);
        }
    }

    fn note_value(&mut self, subject: &Expression, value: &'t Option<Expression>) {
        if let Some((things, value)) = self.things_named(subject).zip(value.as_ref())
            && let Some((_, Type::Heading)) = self.expression(value, Site::ANYWHERE)
        {
            things.iter().for_each(|thing| self.inventory.declared[thing.index()].carries = Carries::Heading);
        }
    }

    fn written_holds(&self) -> Vec<&'t tree::WrittenHeld> {
        let mut traits = Vec::new();
        for statement in self.statements.iter().chain(self.written_goals().flat_map(|(_, goal)| &goal.with)) {
            match &statement.kind {
                StatementKind::Cells(entries) => {
                    traits.extend(entries.iter().flat_map(|entry| &entry.options).flat_map(|option| &option.traits));
                }
                StatementKind::Place { options, .. } => traits.extend(options.iter().flat_map(|option| &option.traits)),
                StatementKind::Piece(_, own) => traits.extend(own),
                _ => {}
            }
        }
        traits
            .into_iter()
            .flat_map(|one| if let TraitKind::Holds(held) = &one.kind { &held[..] } else { &[] })
            .collect()
    }

    /// The things as the current goal sees them. Their traits join its pieces.
    pub(super) fn things(&mut self, tiles: &mut Option<Tiles>) -> Option<Vec<Thing>> {
        let things = (0..self.inventory.declared.len()).map(|index| {
            let Declared { name, is_mark, carries, traits } = self.inventory.declared[index];
            let mut thing = Thing { name: name.text.clone(), is_mark, carries, piece: None, shown: None };
            let Some(written) = traits else { return Some(thing) };
            let piece = self.piece(&written.traits, written.span)?;
            if written.rotations || !piece.terms.is_empty() || piece.price != Expr::ZERO || !piece.holds.is_empty() {
                let error = Diagnostic::error("a thing's traits say only what it does to light, and how it is shown");
                let hint = "write `block`, `absorb`, a table, `emit` or `shown`; a rule takes `if`, `cost` and `then`";
                return self.fail(error.label(written.span, "these say more").hint(hint));
            }
            thing.shown.clone_from(&piece.shown);
            if !written.traits.iter().all(|one| matches!(one.kind, TraitKind::Shown(_))) {
                thing.piece = tiles.as_mut()?.intern(vec![piece]).pop();
            }
            Some(thing)
        });
        every(things)
    }

    /// Adds the items of a `holds` to those that a piece has so far.
    pub(super) fn add_holds(&mut self, holds: &mut Vec<Held>, written: &'t [tree::WrittenHeld]) -> Option<()> {
        for item in written {
            self.spend(1, item.name.span)?;
            let Some((_, Binding::Thing(thing))) = self.look_up(&item.name.text) else {
                let known = self.names_where(|binding| matches!(binding, Binding::Thing(_)));
                let hint = format!("declare it, as in `thing {}`", item.name.text);
                return self.unknown("thing", &item.name.text, item.name.span, &known, &hint);
            };
            let is_solid = |thing: ThingId| !self.inventory.declared[thing.index()].is_mark;
            if is_solid(thing) && holds.iter().any(|other| is_solid(other.thing)) {
                let error = Diagnostic::error("a cell holds at most one thing").label(item.name.span, "a second one");
                return self.fail(error.hint("declare one of them with `mark`, which may share a cell"));
            }
            if item.is_joined && !is_solid(thing) {
                let error = Diagnostic::error("marks cannot be joined").label(item.name.span, "a mark");
                return self.fail(error.hint("declare it with `thing`"));
            }
            let sort = self.inventory.declared[thing.index()].carries.sort();
            let site = Site { name: "the value in a `holds`", ..Site::PRICE };
            let value = optional(item.value.as_ref(), |value| self.typed(value, sort, site))?;
            holds.push(Held { thing, value, is_joined: item.is_joined });
        }
        Some(())
    }

    pub(super) fn check_ground(&mut self, piece: Piece) -> Option<Piece> {
        if piece.holds.is_empty() || !matches!(piece.behaviour, Behaviour::Block | Behaviour::Absorb) {
            return Some(piece);
        }
        let error = Diagnostic::error("nothing can stand on a `block` or an `absorb`");
        let hint = "give the trait to the thing instead, as in `thing crate = block`";
        self.fail(error.label(piece.origin.0, "this ground holds something").hint(hint))
    }

    /// What a name stands for, if that is a mark, a thing, or a definition `a or b` of things.
    pub(super) fn things_named(&mut self, written: &Expression) -> Option<ThingSet> {
        if self.inventory.declared.is_empty() {
            return None;
        }
        let (mut pending, mut seen, mut things) = (vec![written], FxHashSet::default(), ThingSet::default());
        while let Some(written) = pending.pop() {
            match &written.kind {
                Kind::Binary(Operator::Or, both) => pending.extend(both.iter()),
                Kind::Name(name) => match self.declaration(name)? {
                    (_, Binding::Thing(thing)) => things.0 |= ThingSet::only(thing).0,
                    (declared, Binding::Definition(value)) => pending.extend(seen.insert(declared).then_some(value)),
                    _ => return None,
                },
                _ => return None,
            }
        }
        // Several marks may share a cell, so a mark stands only alone.
        let has_mark = things.iter().any(|thing| self.inventory.declared[thing.index()].is_mark);
        let count = things.iter().count();
        (count == 1 || count > 1 && !has_mark).then_some(things)
    }

    /// The type of value that these things all carry.
    pub(super) fn carried(&mut self, things: ThingSet, span: Span) -> Option<Carries> {
        let carries = |thing: ThingId| self.inventory.declared[thing.index()].carries;
        if things.iter().all(|thing| carries(thing) == carries(things.first())) {
            return Some(carries(things.first()));
        }
        let error = Diagnostic::error("some of these things have headings as values, and others numbers");
        self.fail(error.label(span, "its value has no one type").hint("ask about each thing by its own name"))
    }

    /// `box.value`.
    pub(super) fn thing_value(&mut self, things: ThingSet, both: &'t [Expression; 2], site: Site) -> Option<Typed> {
        self.expression(&both[0], site)?;
        if !matches!(&both[1].kind, Kind::Name(name) if name == "value") {
            let error = Diagnostic::error("a thing has only a `value`").label(both[1].span, "expected `value`");
            return self.fail(error.hint("to ask where it is, write `all(box: target)` or `sum(box: row)`"));
        }
        let carries = self.carried(things, both[0].span)?;
        Some((ThingAtom::Value(things, carries).into(), carries.sort()))
    }

    /// The things that an expression such as `box` or `up.box` asks for.
    pub(super) fn things_at(&mut self, mut written: &Expression) -> Option<ThingSet> {
        while let Kind::Dot(both) = &written.kind {
            written = &both[1];
        }
        self.things_named(written)
    }

    /// `box[3]`, here or at another place.
    pub(super) fn thing_with_value(
        &mut self,
        things: ThingSet,
        both: &'t [Expression; 2],
        site: Site,
    ) -> Option<Typed> {
        fn at_same_place(is_there: &Expr, atom: ThingAtom) -> Expr {
            let Expr::Elsewhere(there) = is_there else { return atom.into() };
            Elsewhere::new(there.place.clone(), at_same_place(&there.inner, atom), atom.sort()).into()
        }
        let parts_before = self.parts;
        let is_there = self.typed(&both[0], Type::Condition, site)?;
        // The way to the place is copied, to read the value there.
        self.spend(self.parts - parts_before, both[0].span)?;
        let carries = self.carried(things, both[0].span)?;
        let wanted = self.typed(&both[1], carries.sort(), site)?;
        let has_value = if self.inventory.declared[things.first().index()].is_mark {
            let values = at_same_place(&is_there, ThingAtom::Values(things.first(), carries));
            Expr::Call(Function::Contains, Box::new([values, wanted]), Origin(both[1].span))
        } else {
            let value = at_same_place(&is_there, ThingAtom::Value(things, carries));
            Expr::Compare(Comparison::Equal, Box::new([value, wanted]))
        };
        Some((is_there.and(has_value), Type::Condition))
    }
}
