//! Checking actions, `follow`, the `finish` that goes with them, and the measures of their states.

use rustc_hash::FxHashMap;

use super::expression::Typed;
use super::site::Site;
use super::{Checker, RENAME, every, optional};
use crate::base::error::{Diagnostic, Span};
use crate::language::rules::actions::{Action, Actions, Ending, Follow, Rewrite, Stage};
use crate::language::rules::{AtFinish, Atom, Expr, FinishPick, Measure, Needs, Origin, Type};
use crate::language::syntax::tree::{
    self, Expression, ExpressionKind, StageKind, Statement, StatementKind as Kind, Word,
};

/// A state of things as a whole, which is about no cell.
const STATE: Needs = Site::TERMS.allows.without(Needs::CELL).without(Needs::HEADING);

impl<'t> Checker<'t> {
    pub(super) fn written_actions(&self) -> impl Iterator<Item = (Span, &'t tree::WrittenAction)> + use<'t> {
        self.statements.iter().filter_map(|statement| match &statement.kind {
            Kind::Action(action) => Some((statement.span, &**action)),
            _ => None,
        })
    }

    /// The inner `None` means that the spec has no actions.
    pub(super) fn actions(&mut self, with: &'t [Statement]) -> Option<Option<Actions>> {
        self.check_one_mover(with)?;
        if !self.inventory.has_actions {
            return Some(None);
        }
        self.inventory.rewrites = 0;
        let mut seen = FxHashMap::default();
        let actions = every(self.written_actions().map(|(span, action)| {
            if let Some(name) = &action.name
                && let Some(first) = seen.insert(&name.text, name.span)
            {
                self.repeated(&format!("the action `{}`", name.text), [first, name.span], RENAME);
            }
            self.action(action, span)
        }));
        let follow = self.only("follow", |kind| if let Kind::Follow(names) = kind { Some(names) } else { None });
        let follow = optional(follow, |(span, names)| Some((span, self.follow(names)?)));
        let (ending, follow) = (self.ending(with)?, follow?);
        if let (Some((span, Follow::Rotation(_))), None) = (&follow, &ending) {
            let error = Diagnostic::error("with `follow`, each goal needs a `finish`").label(*span, "this never ends");
            return self.fail(error.hint("add `finish after N` or `finish if CONDITION`, to the spec or after `with`"));
        }
        Some(Some(Actions { actions: actions?, follow: follow.map(|(_, follow)| follow), ending }))
    }

    /// A spec has a traveller or actions, and each has statements of its own.
    fn check_one_mover(&mut self, with: &'t [Statement]) -> Option<()> {
        let checked = self.statements.iter().chain(with).map(|statement| {
            let (message, hint) = match (&statement.kind, self.inventory.has_actions) {
                (Kind::Start(_) | Kind::Moves(_), true) => {
                    ("a spec has a traveller or actions, not both", "make the traveller a `thing`, with an action")
                }
                (Kind::Finish(_), true) => (
                    "with actions, a state finishes, and not a place",
                    "write `finish if CONDITION` or `finish after N`, as in `finish if all(player: exit)`",
                ),
                (Kind::Follow(_), false) if self.excused.is_empty() => {
                    ("`follow` steers actions, and this spec has none", "add an `action`, or remove this")
                }
                (Kind::Ending { .. }, false) if self.excused.is_empty() => (
                    "this `finish` is for actions, and this spec has none",
                    "a traveller finishes at places: write `finish at PLACES if CONDITION`",
                ),
                _ => return Some(()),
            };
            self.fail(Diagnostic::error(message).label(statement.span, "this cannot stand here").hint(hint))
        });
        every(checked).map(drop)
    }

    fn action(&mut self, written: &'t tree::WrittenAction, span: Span) -> Option<Action> {
        let headings = match written.headings.is_empty() {
            true => Some(self.every_heading()),
            false => self.heading_list(&written.headings, Site { name: "the headings of an action", ..Site::SIZE }),
        };
        let stage = self.stage(&written.stage)?;
        let has_cost = stage.rewrites().iter().any(|rewrite| rewrite.terms.cost.is_some());
        let name = written.name.as_ref().map(|name| name.text.clone());
        Some(Action { name, headings: headings?, stage, has_cost, span })
    }

    fn follow(&mut self, names: &[Word]) -> Option<Follow> {
        let site = Site { name: "`follow`", ..Site::SIZE };
        if let [only] = names
            && self.look_up(&only.text).is_some()
            && let (list, Type::List(Type::Heading)) = self.name(&only.text, only.span, site)?
        {
            return Some(Follow::List(list));
        }
        self.heading_list(names, site).map(Follow::Rotation)
    }

    /// The goal's own `finish`, or else the outer one. The inner `None` means that there is neither.
    fn ending(&mut self, with: &'t [Statement]) -> Option<Option<Ending>> {
        let pick =
            |kind: &'t Kind| if let Kind::Ending { after, condition } = kind { Some((after, condition)) } else { None };
        let Some((span, (after, condition))) = self.own_or_outer(with, "finish", pick) else {
            return Some(None);
        };
        let after = optional(after.as_ref(), |count| self.typed(count, Type::Number, Site::SIZE));
        let site = Site { name: "`finish`", allows: STATE, ..Site::TERMS };
        let condition = condition.as_ref().map_or(Some(Expr::TRUE), |test| self.typed(test, Type::Condition, site))?;
        Some(Some(Ending { after: after?, condition, span }))
    }

    fn stage(&mut self, written: &'t tree::WrittenStage) -> Option<Stage> {
        self.spend(1, written.span)?;
        Some(match &written.kind {
            StageKind::Choice(rewrites) => Stage::Choice(self.alternatives(rewrites)?),
            StageKind::Every(rewrites) => Stage::Every(every(rewrites.iter().map(|rewrite| self.rewrite(rewrite)))?),
            StageKind::Repeat(None, inner) => {
                let inner = self.stage(inner)?;
                if let Some(choice) = inner.first_choice() {
                    return self.fail(choice_in_repeat(choice.span));
                }
                Stage::Settle(Box::new(inner), written.span)
            }
            StageKind::Repeat(Some(count), inner) => {
                // In `repeat box empty -> empty box` the parser took the first term for a count.
                let is_empty = matches!(&count.kind, ExpressionKind::Name(name) if name == "empty" || name == "_");
                if matches!(inner.kind, StageKind::Choice(_)) && (is_empty || self.things_named(count).is_some()) {
                    return self.fail(choice_in_repeat(count.span.to(inner.span)));
                }
                let (count, inner) = (self.typed(count, Type::Number, Site::SIZE), self.stage(inner)?);
                Stage::Times(count?, Box::new(inner), written.span)
            }
            StageKind::If(condition) => {
                let site = Site { name: "an action", allows: STATE.with(Needs::HEADING), ..Site::TERMS };
                Stage::If(self.typed(condition, Type::Condition, site)?)
            }
            StageKind::Sequence(stages) => Stage::Sequence(every(stages.iter().map(|stage| self.stage(stage)))?),
        })
    }

    fn alternatives(&mut self, written: &'t [tree::WrittenRewrite]) -> Option<Vec<Rewrite>> {
        let rewrites = every(written.iter().map(|rewrite| self.rewrite(rewrite)))?;
        let find = |has_cost| rewrites.iter().find(|rewrite| rewrite.terms.cost.is_some() == has_cost);
        if let Some((without, with)) = find(false).zip(find(true)) {
            let error = Diagnostic::error("all the rules of a choice have a `cost`, or none");
            let error = error.label(without.span, "this has none").label(with.span, "this has one");
            return self.fail(error.hint("write `cost 1` or `cost 0`, or make each rule an action of its own"));
        }
        Some(rewrites)
    }

    /// `finally(E)`, or with actions `highest(E)` and `lowest(E)`.
    pub(super) fn at_last_state(
        &mut self,
        pick: FinishPick,
        written: &'t Expression,
        name: &Word,
        span: Span,
        site: Site,
    ) -> Option<Typed> {
        let measure = if pick == FinishPick::Finally { Measure::BestFinishes } else { Measure::FinishingStates };
        self.permit_measure(measure, &name.text, name.span, site)?;
        let allows = site.allows.without(Needs::TRAVELLER) | Needs::REGISTERS;
        let site = Site { name: "a state at the finish", allows, ..site };
        let (inner, sort) = match pick {
            FinishPick::Finally => self.expression(written, site)?,
            FinishPick::Highest | FinishPick::Lowest => (self.typed(written, Type::Number, site)?, Type::Number),
        };
        Some((Expr::AtFinish(Box::new(AtFinish { pick, inner, is_of_things: true, origin: Origin(span) })), sort))
    }

    /// Fails on a measure of the traveller alone in a spec with actions, and the other way round.
    pub(super) fn check_mover_has(&mut self, atom: Atom, name: &str, span: Span) -> Option<()> {
        use Measure::{
            BestFinishes, BestRoutes, Distance, Finishes, FinishingStates, Length, Loops, Route, Routes, States,
        };
        let is_for_both = matches!(
            atom,
            Atom::Measure(Finishes | Distance | Length | Routes | BestRoutes | Loops | Route | FinishingStates)
        );
        let is_for_actions = matches!(atom, Atom::Measure(States | BestFinishes));
        if is_for_both || !atom.needs().any(Needs::TRAVELLER) || is_for_actions == self.inventory.has_actions {
            return Some(());
        }
        let (message, hint) = match is_for_actions {
            true if !self.excused.is_empty() => return None,
            true => ("measures actions, and this spec has none", "for a traveller, write `finish.X` or `highest(E)`"),
            false => (
                "measures a traveller, and this spec has actions",
                "ask `finally(E)`; a `mark` can record where a thing has been",
            ),
        };
        self.fail(
            Diagnostic::error(format!("`{name}` {message}")).label(span, "there is nothing to measure").hint(hint),
        )
    }
}

fn choice_in_repeat(span: Span) -> Diagnostic {
    Diagnostic::error("`repeat` with no count cannot hold a choice")
        .label(span, "a rule with no `every` chooses one match")
        .hint("write `repeat every ...`, or give a count, as in `repeat 2 ...`")
}
