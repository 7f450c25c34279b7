//! Functions over cells.

use super::{Lowering, ValueScope};
use crate::algorithms::sat::Lit;
use crate::engines::Attempt;
use crate::engines::constraint::circuit::{GuardedValue, Term, Total};
use crate::language::rules::{Aggregate, Comparison, Expr, Fold, Needs, Range, Value};
use crate::meaning::At;

/// More excuses than this are replaced by one gate before they are copied into a clause for each cell.
const MAX_COPIED_EXCUSES: usize = 3;
/// About as many as a line has cells.
const USUAL_ITEMS: usize = 32;

impl Lowering<'_> {
    pub(super) fn aggregate(&mut self, aggregate: &Aggregate, at: At) -> Attempt<Term> {
        let key = self.scope(aggregate, at).map(|scope| (aggregate.id, scope));
        if let Some(known) = key.and_then(|key| self.values.get(&key)) {
            return Ok(known.clone());
        }
        let value = match aggregate.fold {
            Fold::All | Fold::No => return Ok((!self.has_member(aggregate, at)?).into()),
            Fold::Count | Fold::Sum => self.tally(aggregate, at, None)?,
            Fold::List => Term::List(self.items(aggregate, at)?.into()),
            Fold::Runs => self.items(aggregate, at).and_then(|items| self.draft.runs(&items))?,
            Fold::Distinct => self.items(aggregate, at).and_then(|items| self.draft.distinct(&items))?.into(),
            Fold::Product => self.items(aggregate, at).and_then(|items| self.draft.product(&items, aggregate.span))?,
            Fold::Min => self
                .items(aggregate, at)
                .and_then(|items| self.draft.extreme(Comparison::Less, &items, Value::Infinite))?,
            Fold::Max => self
                .items(aggregate, at)
                .and_then(|items| self.draft.extreme(Comparison::Greater, &items, Value::Int(0)))?,
        };
        self.values.extend(key.map(|key| (key, value.clone())));
        Ok(value)
    }

    /// The operand at each cell that may take part.
    fn items(&mut self, aggregate: &Aggregate, at: At) -> Attempt<Vec<GuardedValue>> {
        let mut items = Vec::with_capacity(USUAL_ITEMS);
        self.for_each_member(aggregate, at, None, &mut |lowering, guard, residual, at| {
            let present = lowering.takes_part(guard, residual, at)?;
            if let Some(amount) = residual.amount.as_ref().filter(|_| present != Lit::FALSE) {
                items.push((present, lowering.term(amount, at)?));
            }
            Ok(())
        })?;
        Ok(items)
    }

    fn tally(&mut self, aggregate: &Aggregate, at: At, enough: Option<usize>) -> Attempt<Term> {
        let mut total = Total::default();
        self.for_each_member(aggregate, at, enough, &mut |lowering, guard, residual, at| {
            let present = lowering.takes_part(guard, residual, at)?;
            match residual.amount.as_ref().filter(|_| present != Lit::FALSE) {
                Some(amount) => {
                    lowering.term(amount, at).and_then(|amount| lowering.draft.add_to(&mut total, 1, present, &amount))
                }
                None => total.add(1, present),
            }
        })?;
        Ok(total.into())
    }

    /// The two sides of a comparison. A count along a line need go no further than one past a number that it is compared with.
    pub(super) fn sides(&mut self, [left, right]: &[Expr; 2], at: At) -> Attempt<[Term; 2]> {
        if let Expr::Aggregate(aggregate) = left
            && aggregate.fold == Fold::Count
            && matches!(aggregate.range, Range::Sight { .. })
        {
            let right = self.term(right, at)?;
            let enough = right.to_int().and_then(|bound| usize::try_from(bound).ok()?.checked_add(1));
            return Ok([self.tally(aggregate, at, enough)?, right]);
        }
        Ok([self.term(left, at)?, self.term(right, at)?])
    }

    /// Holds when some cell passes a function's test.
    pub(super) fn has_member(&mut self, aggregate: &Aggregate, at: At) -> Attempt<Lit> {
        let key = self.scope(aggregate, at).map(|scope| (aggregate.id, scope));
        if let Some(&known) = key.and_then(|key| self.verdicts.get(&key)) {
            return Ok(known);
        }
        let start = self.stack.len();
        self.push_members(aggregate, at)?;
        let has_member = self.draft.or(self.stack.drain(start..));
        self.verdicts.extend(key.map(|key| (key, has_member)));
        Ok(has_member)
    }

    fn push_members(&mut self, aggregate: &Aggregate, at: At) -> Attempt<()> {
        self.for_each_member(aggregate, at, Some(1), &mut |lowering, guard, residual, at| {
            if guard == Lit::TRUE {
                return lowering.push_test(residual, true, at);
            }
            let present = lowering.takes_part(guard, residual, at)?;
            lowering.stack.push(present);
            Ok(())
        })
    }

    /// The scope of a function that is the same from many of the cells that enclose it.
    fn shared_scope(&mut self, aggregate: &Aggregate, at: At) -> Option<ValueScope> {
        at.enclosing?;
        self.scope(aggregate, at).filter(|scope| !matches!(scope, ValueScope::Place(..)))
    }

    /// Whether a demand on a function is best written out here. If it is not, it has been made or needs a literal.
    fn is_written_out(
        &mut self,
        aggregate: &Aggregate,
        wanted: bool,
        at: At,
        literal: fn(&mut Self, &Aggregate, At) -> Attempt<Lit>,
    ) -> Attempt<bool> {
        let Some(scope) = self.shared_scope(aggregate, at) else {
            return Ok(true);
        };
        if self.draft.excuses.is_empty() {
            return Ok(self.required.insert((aggregate.id, scope, wanted)));
        }
        let holds = literal(self, aggregate, at)?;
        self.draft.demand([if wanted { holds } else { !holds }]);
        Ok(false)
    }

    /// Requires that no cell passes a function's test, or that some cell does.
    pub(super) fn require_emptiness(&mut self, aggregate: &Aggregate, is_empty: bool, at: At) -> Attempt<()> {
        if !self.is_written_out(aggregate, !is_empty, at, Self::has_member)? {
            return Ok(());
        }
        if !is_empty {
            let start = self.stack.len();
            self.push_members(aggregate, at)?;
            self.draft.demand(self.stack.drain(start..));
            return Ok(());
        }
        let many = (self.draft.excuses.len() > MAX_COPIED_EXCUSES).then(|| {
            let excused = !self.draft.unexcused();
            std::mem::replace(&mut self.draft.excuses, vec![excused])
        });
        self.for_each_member(aggregate, at, Some(1), &mut Self::require_failure)?;
        many.into_iter().for_each(|many| self.draft.excuses = many);
        Ok(())
    }

    pub(super) fn require_distinct(&mut self, aggregate: &Aggregate, at: At) -> Attempt<()> {
        // With one cell to a group, as under `each`, an excuse is cheaper than a literal.
        let is_excused_group = !self.draft.excuses.is_empty() && aggregate.needs.any(Needs::VIEWPOINT);
        if is_excused_group
            || self.is_written_out(aggregate, true, at, |lowering, aggregate, at| {
                Ok(lowering.aggregate(aggregate, at)?.truth())
            })?
        {
            let items = self.items(aggregate, at)?;
            self.draft.demand_distinct(&items)?;
        }
        Ok(())
    }

    /// Requires `runs(...) == L` for a fixed line and a fixed list. Says whether the equation is of that form.
    pub(super) fn require_runs(&mut self, [left, right]: &[Expr; 2], at: At) -> Attempt<bool> {
        for (runs, list) in [(left, right), (right, left)] {
            let Expr::Aggregate(aggregate) = runs else { continue };
            if aggregate.fold != Fold::Runs || !self.planner.is_fixed(list) {
                continue;
            }
            let (items, list) = (self.items(aggregate, at)?, self.fixed(list, at)?);
            let line: Option<Vec<Lit>> =
                items.iter().map(|(present, holds)| (*present == Lit::TRUE).then(|| holds.truth())).collect();
            let length = |item: &Value| item.to_int().and_then(|length| usize::try_from(length).ok()).unwrap_or(0);
            if let (Some(line), Some(lengths)) = (line, list.items()) {
                self.draft.demand_runs(&line, &lengths.iter().map(length).collect::<Vec<_>>())?;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
