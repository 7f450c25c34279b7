//! A goal as a whole: its quotas and its conditions.

use super::{Lowering, blame};
use crate::algorithms::sat::Lit;
use crate::base::geometry::Place;
use crate::engines::constraint::circuit::NO_CIRCUIT;
use crate::engines::{Attempt, Halt};
use crate::language::rules::{Condition, Expr, Fold};
use crate::meaning::At;

impl<'a> Lowering<'a> {
    pub fn require_goal(&mut self) -> Attempt<()> {
        self.require_some(&self.problem.goal.conditions.iter().collect::<Vec<_>>())
    }

    /// Requires the quotas, and some of the goal's conditions.
    pub fn require_some(&mut self, conditions: &[&'a Condition]) -> Attempt<()> {
        for quota in &self.problem.quotas {
            let (terms, least, most) = self.choices.quota(quota);
            self.draft.model.at_least(&terms, least);
            self.draft.model.at_most(&terms, most);
        }
        // What is known of regions keeps their labels few, so the conditions that need most labels come last.
        let mut ordered: Vec<(usize, &Condition)> =
            conditions.iter().map(|&condition| (self.turn_of(&condition.expr), condition)).collect();
        ordered.sort_by_cached_key(|(turn, _)| *turn);
        if ordered.last().is_some_and(|(turn, _)| *turn > 0) {
            conditions.iter().for_each(|condition| self.note_most_links(&condition.expr));
            for condition in conditions {
                self.or_check_later(Lit::TRUE, &Expr::TRUE, |lowering| lowering.note_solitary_cells(&condition.expr))?;
            }
        }
        for (turn, Condition { expr, span }) in ordered {
            let require = |lowering: &mut Self| {
                if turn > 0 {
                    lowering.bound_summed_regions(expr)?;
                }
                match turn > 0 && lowering.require_by_size(expr)? {
                    true => Ok(()),
                    false => lowering.require(expr, true, At::NOWHERE),
                }
            };
            self.or_check_later(Lit::TRUE, expr, require).map_err(blame(*span))?;
        }
        // They are checked in the spec's order, as one may guard the next against an error.
        self.unlowered
            .sort_by_cached_key(|(_, expr)| conditions.iter().take_while(|it| !std::ptr::eq(&it.expr, *expr)).count());
        Ok(())
    }

    fn turn_of(&mut self, condition: &Expr) -> usize {
        let mut has_region = false;
        condition.walk(&mut |part| has_region |= self.planner.is_region(part, &self.scene));
        match condition {
            _ if !has_region => 0,
            _ if self.size_rule(condition).is_some() => 1,
            Expr::Aggregate(aggregate) if aggregate.each.is_some() => 3,
            _ => 2,
        }
    }

    /// If a condition turns out to have no circuit, it is noted for checking on each candidate.
    fn or_check_later(
        &mut self,
        selector: Lit,
        condition: &'a Expr,
        lower: impl FnOnce(&mut Self) -> Attempt<()>,
    ) -> Attempt<()> {
        self.draft.excuses = [!selector].into_iter().filter(|&excuse| excuse != Lit::FALSE).collect();
        let lowered = lower(self);
        self.draft.excuses.clear();
        self.stack.clear();
        match lowered {
            Err(Halt::Declined(NO_CIRCUIT)) => {
                self.unlowered.extend((*condition != Expr::TRUE).then_some((selector, condition)))
            }
            other => other?,
        }
        Ok(())
    }

    /// Requires a condition only where some new literals hold, and returns them. An `all` or a `no` gets one for each cell.
    pub fn require_on_demand(&mut self, condition: &'a Expr) -> Attempt<Vec<(Option<Place>, Lit)>> {
        let whole = self.draft.model.variable();
        let mut selectors = Vec::new();
        let unlowered = self.unlowered.len();
        match condition {
            Expr::Aggregate(aggregate) if matches!(aggregate.fold, Fold::All | Fold::No) => {
                self.or_check_later(whole, condition, |lowering| {
                    lowering.for_each_member(aggregate, At::NOWHERE, None, &mut |lowering, guard, residual, at| {
                        let (selector, size) = (lowering.draft.model.variable(), lowering.draft.model.size());
                        lowering.draft.excuses = vec![!selector];
                        lowering.require_failure(guard, residual, at)?;
                        selectors.extend((lowering.draft.model.size() > size).then_some((Some(at.place), selector)));
                        Ok(())
                    })
                })?;
            }
            _ => {
                self.or_check_later(whole, condition, |lowering| lowering.require(condition, true, At::NOWHERE))?;
                selectors.push((None, whole));
            }
        }
        Ok(if self.unlowered.len() > unlowered { vec![(None, whole)] } else { selectors })
    }

    /// Adds what has waited until all the conditions were known.
    pub fn finish(&mut self) -> Attempt<()> {
        if let Some(light) = &mut self.light {
            light.forbid_hits(&self.unhit, &self.choices, &mut self.draft)?;
        }
        self.draft.finish_sums()?;
        self.draft.finish_parities()?;
        self.regions.iter().for_each(|regions| regions.require_two_ends(&mut self.draft));
        if !self.unlowered.is_empty() {
            self.draft
                .model
                .expose(self.unlowered.iter().map(|(selector, _)| *selector).chain(self.choices.all_options()));
        }
        self.draft.check()
    }
}
