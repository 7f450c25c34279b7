//! Conditions as constraints, clauses and literals.
//!
//! Each form is tried before the next, so that a condition gets no helper variable that a model
//! written by hand would do without.

use super::{Lowering, ValueScope};
use crate::algorithms::sat::Lit;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::language::rules::{
    Aggregate, Atom, Comparison, Connected, Expr, Fingerprint, Fold, Measure, Needs, RIM, Value,
};
use crate::meaning::At;

impl Lowering<'_> {
    /// Leaves only the solutions in which a condition has the `wanted` value, or one of the draft's excuses holds.
    pub(super) fn require(&mut self, condition: &Expr, wanted: bool, at: At) -> Attempt<()> {
        let (start, is_outright) = (self.stack.len(), self.draft.excuses.is_empty());
        if let Some((aggregate, holds_if_empty)) =
            about_emptiness(condition).filter(|_| !self.planner.is_fixed(condition))
        {
            return self.require_emptiness(aggregate, holds_if_empty == wanted, at);
        }
        match (condition, wanted) {
            (Expr::Not(inner), _) => return self.require(inner, !wanted, at),
            (Expr::And(both), true) | (Expr::Or(both), false) => {
                return both.iter().try_for_each(|part| self.require(part, wanted, at));
            }
            (Expr::And(both), false) if is_outright && at.tile != RIM && both.iter().any(is_hit) => {
                return self.forbid_hit(&both[usize::from(is_hit(&both[0]))], at);
            }
            (_, false) if is_outright && at.tile != RIM && is_hit(condition) => {
                return self.forbid_hit(&Expr::TRUE, at);
            }
            (Expr::And(both), false) | (Expr::Or(both), true) => {
                self.push_disjuncts(&both[0], wanted, at)?;
                return self.require_unless_pushed(start, &both[1], wanted, at);
            }
            (Expr::If(parts), _) => {
                let test = self.literal(&parts[0], at)?;
                self.require_where(test, &parts[1], wanted, at)?;
                return self.require_where(!test, &parts[2], wanted, at);
            }
            (Expr::Compare(comparison, sides), _)
                if at.enclosing.is_none() || condition.needs().any(Needs::VIEWPOINT) =>
            {
                return self.require_comparison(if wanted { *comparison } else { comparison.negated() }, sides, at);
            }
            (Expr::Aggregate(aggregate), true) if aggregate.fold == Fold::Distinct => {
                return self.require_distinct(aggregate, at);
            }
            (Expr::Connection(connection), true) if connection.kind == Connected::IsOne && at.enclosing.is_none() => {
                return self.require_connected(condition);
            }
            _ => self.push_disjuncts(condition, wanted, at)?,
        }
        self.draft.demand(self.stack.drain(start..));
        Ok(())
    }

    /// [`Self::require`], in the solutions where `guard` holds.
    #[inline]
    pub(super) fn require_where(&mut self, guard: Lit, condition: &Expr, wanted: bool, at: At) -> Attempt<()> {
        if guard == Lit::TRUE {
            return self.require(condition, wanted, at);
        }
        self.stack.push(!guard);
        self.require_unless_pushed(self.stack.len() - 1, condition, wanted, at)
    }

    /// [`Self::require`], with the stack from `start` on as further excuses.
    fn require_unless_pushed(&mut self, start: usize, condition: &Expr, wanted: bool, at: At) -> Attempt<()> {
        let kept = self.draft.excuses.len();
        for lit in self.stack.drain(start..) {
            let excuse = self.draft.settled(lit);
            self.draft.excuses.extend((excuse != Lit::FALSE).then_some(excuse));
        }
        if !self.draft.excuses[kept..].contains(&Lit::TRUE) {
            self.require(condition, wanted, at)?;
        }
        self.draft.excuses.truncate(kept);
        Ok(())
    }

    /// Notes that a cell is not hit while a condition holds. Such notes are lowered line by line.
    fn forbid_hit(&mut self, condition: &Expr, at: At) -> Attempt<()> {
        self.lower_light()?;
        let start = self.stack.len();
        self.push_disjuncts(condition, true, at)?;
        self.unhit.extend(self.stack.drain(start..).map(|lit| (at.place, lit)));
        Ok(())
    }

    fn require_comparison(&mut self, comparison: Comparison, sides: &[Expr; 2], at: At) -> Attempt<()> {
        if let Some(holds) = self.compare_connections(comparison, sides, at)? {
            self.draft.demand([holds]);
        } else if comparison != Comparison::Equal || !self.require_runs(sides, at)? {
            let [left, right] = self.sides(sides, at)?;
            self.draft.demand_comparison(comparison, &left, &right)?;
        }
        Ok(())
    }

    /// Holds exactly when the condition does.
    pub fn literal(&mut self, condition: &Expr, at: At) -> Attempt<Lit> {
        match condition {
            Expr::Constant(value) => Ok(value.is_true().into()),
            Expr::Not(inner) => Ok(!self.literal(inner, at)?),
            Expr::And(_) => Ok(!self.disjunction(condition, false, at)?),
            Expr::Atom(Atom::Measure(mark)) if mark.is_set_of_cells() && at.tile != RIM => self.mark(*mark, at.place),
            _ => self.disjunction(condition, true, at),
        }
    }

    fn disjunction(&mut self, condition: &Expr, wanted: bool, at: At) -> Attempt<Lit> {
        let start = self.stack.len();
        self.push_disjuncts(condition, wanted, at)?;
        Ok(self.draft.or(self.stack.drain(start..)))
    }

    /// Pushes literals of which one holds exactly when a condition has the `wanted` value.
    pub(super) fn push_disjuncts(&mut self, condition: &Expr, wanted: bool, at: At) -> Attempt<()> {
        let holds = match (condition, wanted) {
            (Expr::Not(inner), _) => return self.push_disjuncts(inner, !wanted, at),
            (Expr::Or(both), true) | (Expr::And(both), false) => {
                let start = self.stack.len();
                self.push_disjuncts(&both[0], wanted, at)?;
                let is_decided = self.stack[start..].contains(&Lit::TRUE);
                return if is_decided { Ok(()) } else { self.push_disjuncts(&both[1], wanted, at) };
            }
            (Expr::And(_) | Expr::Or(_), _) => self.literal(condition, at)?,
            (Expr::Atom(Atom::Piece(name)), _) if at.tile != RIM => {
                let test = |tile| self.problem.rules.piece(tile).names.contains(name) == wanted;
                self.choices.push_taking(at.place, test, &mut self.stack);
                return Ok(());
            }
            (Expr::Atom(Atom::Measure(mark)), _) if mark.is_set_of_cells() => match at.tile {
                RIM => Lit::FALSE,
                _ if wanted => return self.push_mark(*mark, at.place),
                _ => self.mark(*mark, at.place)?,
            },
            (Expr::Compare(comparison, sides), _) => self.comparison(condition, *comparison, sides, at)?,
            (Expr::Has(inner), _) => self.has(inner, at)?,
            _ => self.term(condition, at)?.truth(),
        };
        self.stack.push(if wanted { holds } else { !holds });
        Ok(())
    }

    fn comparison(&mut self, condition: &Expr, comparison: Comparison, sides: &[Expr; 2], at: At) -> Attempt<Lit> {
        let needs = condition.needs();
        if !needs.any(self.planner.chosen) {
            return Ok(self.fixed(condition, at)?.is_true().into());
        }
        if let Some((aggregate, holds_if_empty)) = about_emptiness(condition) {
            let has_member = self.has_member(aggregate, at)?;
            return Ok(if holds_if_empty { !has_member } else { has_member });
        }
        let key = (!needs.any(Needs::VIEWPOINT)).then(|| (Fingerprint::of(condition), ValueScope::Everywhere));
        if let Some(&known) = key.and_then(|key| self.verdicts.get(&key)) {
            return Ok(known);
        }
        let holds = match self.compare_connections(comparison, sides, at)? {
            Some(holds) => holds,
            None => self.sides(sides, at).and_then(|[left, right]| self.draft.compare(comparison, &left, &right))?,
        };
        self.verdicts.extend(key.map(|key| (key, holds)));
        Ok(holds)
    }

    fn mark(&mut self, mark: Measure, cell: Place) -> Attempt<Lit> {
        let key = (mark as usize, cell);
        if let Some(&known) = self.marks.get(&key) {
            return Ok(known);
        }
        let start = self.stack.len();
        self.push_mark(mark, cell)?;
        let marked = self.draft.model.or(self.stack.drain(start..));
        self.marks.insert(key, marked);
        Ok(marked)
    }

    fn push_mark(&mut self, mark: Measure, cell: Place) -> Attempt<()> {
        if mark == Measure::Visited {
            self.lower_traveller()?;
            self.stack.extend(self.travels.iter().flat_map(|travels| travels.visits(cell)));
        } else {
            self.lower_light()?;
            self.light
                .iter_mut()
                .for_each(|light| light.push_mark(mark, cell, &self.choices, &mut self.draft.model, &mut self.stack));
        }
        Ok(())
    }
}

/// The function of a condition that asks only whether any cell passes its test, and whether it holds when none does.
fn about_emptiness(condition: &Expr) -> Option<(&Aggregate, bool)> {
    match condition {
        Expr::Aggregate(aggregate) if matches!(aggregate.fold, Fold::All | Fold::No) => Some((aggregate, true)),
        Expr::Compare(comparison, sides) => {
            let [Expr::Aggregate(aggregate), Expr::Constant(Value::Int(bound))] = &**sides else { return None };
            let holds_if_empty = match (comparison, bound) {
                (Comparison::Equal | Comparison::AtMost, 0) | (Comparison::Less, 1) => true,
                (Comparison::Unequal | Comparison::Greater, 0) | (Comparison::AtLeast, 1) => false,
                _ => return None,
            };
            (aggregate.fold == Fold::Count).then_some((aggregate, holds_if_empty))
        }
        _ => None,
    }
}

fn is_hit(condition: &Expr) -> bool {
    matches!(condition, Expr::Atom(Atom::Measure(Measure::Hit)))
}
