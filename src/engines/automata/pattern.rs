//! A rule in one heading, and what its pattern says about the things that it needs.

use crate::base::geometry::Heading;
use crate::base::topology::RowCol;
use crate::language::rules::actions::{Put, PutSource, Rewrite, TermOffset};
use crate::language::rules::{Atom, Change, Expr, Needs, Rules, ThingAtom, ThingSet};
use crate::meaning::things::turned;

#[derive(Clone, Copy)]
pub struct TurnedRule<'a> {
    pub rewrite: &'a Rewrite,
    pub heading: Heading,
    /// Whether it stands for every heading. That is right only while no register keeps a match from fitting,
    /// and no amount is negative, since the heading decides which match comes first.
    pub is_any_heading: bool,
}

impl PartialEq for TurnedRule<'_> {
    fn eq(&self, other: &Self) -> bool {
        let key = |pattern: &Self| (pattern.rewrite.number, pattern.heading, pattern.is_any_heading);
        key(self) == key(other)
    }
}

impl<'a> TurnedRule<'a> {
    /// With `may_merge`, a rule that does the same in every heading is given one and the same.
    pub fn new(rules: &Rules, rewrite: &'a Rewrite, heading: Heading, may_merge: bool) -> Self {
        let updates = &rewrite.terms.updates;
        let commute = updates.iter().all(|update| {
            !rules.registers[update.register].is_set
                && updates.iter().filter(|other| other.register == update.register).count() == 1
                && (update.change != Change::Assign || matches!(update.amount, Expr::Constant(_)))
        });
        let is_one_cell = rewrite.spots.len() == 1 && rewrite.run.is_none();
        let reads_heading = || rewrite.expressions().any(|expr| expr.needs().any(Needs::HEADING));
        let is_any_heading = may_merge && is_one_cell && commute && !reads_heading();
        Self { rewrite, heading: if is_any_heading { Heading::UP } else { heading }, is_any_heading }
    }

    /// How far down and right of the first term another lies, where the run has this length.
    pub fn offset(self, offset: TermOffset, length: usize) -> RowCol {
        turned(offset.with_run(length), self.heading)
    }

    /// The conditions that a match needs to hold at one of its spots.
    pub fn conditions_at(self, spot: usize) -> Vec<&'a Expr> {
        let own = &self.rewrite.spots[spot];
        let is_first = own.offset == TermOffset { row: 0, col: 0, is_after_run: false };
        let of_rule = self.rewrite.terms.condition.iter().filter(|_| is_first);
        of_rule.chain([&own.test]).flat_map(Expr::conjuncts).collect()
    }

    /// Sets of which a match needs a member at one of its spots.
    pub fn needed_at(self, spot: usize) -> impl Iterator<Item = ThingSet> {
        let tested = self.conditions_at(spot).into_iter().filter_map(|condition| match condition {
            Expr::Atom(Atom::Thing(ThingAtom::Is(things))) => Some(*things),
            _ => None,
        });
        self.rewrite.spots[spot].take.map(|take| take.things).into_iter().chain(tested)
    }

    /// The things from whose cells every match can be found, each with how far it lies from the first term.
    pub fn anchors(self) -> Vec<(ThingSet, RowCol)> {
        let spots = self.rewrite.spots.iter().enumerate().filter(|(_, spot)| !spot.offset.is_after_run);
        spots
            .flat_map(|(index, spot)| self.needed_at(index).map(move |set| (set, self.offset(spot.offset, 0))))
            .collect()
    }

    /// Whether a match can add to the number of some things.
    pub fn can_multiply(self, things: ThingSet) -> bool {
        let spots = &self.rewrite.spots;
        let is_created = |put: &&Put| matches!(put.source, PutSource::New(thing) if things.contains(thing));
        let is_removed = |&spot: &usize| {
            spots[spot].take.is_some_and(|take| take.things.0 & !things.0 == 0) && self.rewrite.put_of(spot).is_none()
        };
        self.rewrite.puts.iter().filter(is_created).count() > (0..spots.len()).filter(is_removed).count()
    }
}
