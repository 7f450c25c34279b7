//! The steps of an action.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::edit::StateEdit;
use super::matching::{Match, matches};
use super::{Firing, Play, Referee};
use crate::base::cycle::CycleFinder;
use crate::base::error::{Diagnostic, Error, Result, Span};
use crate::base::geometry::Heading;
use crate::base::limits::MAX_CHOSEN_MATCHES;
use crate::language::rules::actions::{Rewrite, Stage};
use crate::language::rules::overflow;
use crate::meaning::{At, Scene};

impl<'a> Referee<'a> {
    /// Each way in which a move can go on through a stage.
    pub(super) fn perform(&self, stage: &'a Stage, play: Play) -> Result<Vec<Play>> {
        self.scene.problem.watch.tick()?;
        match stage {
            Stage::Choice(rewrites) => self.choose(rewrites, &play),
            Stage::Every(rewrites) => Ok(vec![self.every(rewrites, play)?]),
            Stage::Settle(inner, span) => Ok(self.settle(inner, play, *span)?.into_iter().collect()),
            Stage::Times(count, inner, span) => self.times(self.schedule.count(count, *span)?, inner, play, *span),
            Stage::If(condition) => {
                let at = At::NOWHERE.heading(play.heading).holding(play.after.registers);
                Ok(self.view(&play.after).holds_at(condition, at)?.then_some(play).into_iter().collect())
            }
            Stage::Sequence(stages) => stages.iter().try_fold(vec![play], |plays, stage| self.carry_on(stage, plays)),
        }
    }

    /// [`Referee::perform`] for each of some moves. Of those that then look alike, the cheapest is kept.
    fn carry_on(&self, stage: &'a Stage, plays: Vec<Play>) -> Result<Vec<Play>> {
        let (mut kept, mut known) = (Vec::new(), FxHashMap::default());
        for play in plays {
            for next in self.perform(stage, play)? {
                let index = *known.entry((Arc::clone(&next.after), next.first_chosen().cloned())).or_insert(kept.len());
                match kept.get_mut(index) {
                    None => kept.push(next),
                    Some(alike) if next.cost < alike.cost => *alike = next,
                    Some(_) => {}
                }
            }
        }
        Ok(kept)
    }

    fn matches(&self, view: &Scene, rewrites: &'a [Rewrite], of_move: Heading) -> Result<Vec<Match<'a>>> {
        let mut all = Vec::new();
        for rewrite in rewrites {
            for heading in self.schedule.rule_headings(rewrite, of_move)? {
                all.append(&mut matches(view, rewrite, heading)?);
            }
        }
        Ok(all)
    }

    fn choose(&self, rewrites: &'a [Rewrite], play: &Play) -> Result<Vec<Play>> {
        let (view, mut plays) = (self.view(&play.after), Vec::new());
        for one in self.matches(&view, rewrites, play.heading)? {
            let mut edit = StateEdit::new(&view)?;
            if let Some(cost) = edit.apply(&one)? {
                let mut play = play.clone();
                play.note(&view, &one, cost, true)?;
                plays.push(play.edited(&edit));
            }
        }
        Ok(plays)
    }

    fn every(&self, rewrites: &'a [Rewrite], mut play: Play) -> Result<Play> {
        let view = self.view(&play.after);
        let mut edit = StateEdit::new(&view)?;
        for one in self.matches(&view, rewrites, play.heading)? {
            if let Some(cost) = edit.apply(&one)? {
                play.note(&view, &one, cost, false)?;
            }
        }
        Ok(play.edited(&edit))
    }

    fn settle(&self, stage: &'a Stage, mut play: Play, span: Span) -> Result<Option<Play>> {
        let mut cycles = CycleFinder::default();
        loop {
            if cycles.visit(&play.after, ()).is_some() {
                return Err(endless_repeat(span));
            }
            match self.perform(stage, play.clone())?.pop() {
                None => return Ok(None),
                Some(next) if next.after == play.after => return Ok(Some(play)),
                Some(next) => play = next,
            }
        }
    }

    /// `repeat N`. Where there is no choice, the rounds of a cycle are skipped.
    fn times(&self, mut left: u64, stage: &'a Stage, play: Play, span: Span) -> Result<Vec<Play>> {
        let (mut plays, mut cycles) = (vec![play], CycleFinder::default());
        while left > 0 && !plays.is_empty() {
            if let ([only], None) = (&mut plays[..], stage.first_choice())
                && let Some((period, earlier_cost)) = cycles.visit(&only.after, only.cost)
            {
                let skipped = i128::from(left / period) * i128::from(only.cost - earlier_cost);
                only.cost = i64::try_from(i128::from(only.cost) + skipped).map_err(|_| overflow(span))?;
                (left, cycles) = (left % period, CycleFinder::default());
                continue;
            }
            plays = self.carry_on(stage, plays)?;
            left -= 1;
        }
        Ok(plays)
    }
}

impl Play {
    /// Adds a match that has been applied, and its cost.
    fn note(&mut self, view: &Scene, one: &Match, cost: i64, is_chosen: bool) -> Result<()> {
        let Match { rewrite, cell, heading, length, .. } = *one;
        self.cost = self.cost.checked_add(cost).ok_or_else(|| overflow(rewrite.span))?;
        let is_crowded = is_chosen && self.firings.len() >= MAX_CHOSEN_MATCHES;
        if is_crowded && self.firings.iter().filter(|firing| firing.is_chosen).count() == MAX_CHOSEN_MATCHES {
            return Err(too_many_choices(rewrite.span));
        }
        if is_chosen || self.firings.iter().all(|firing| firing.rewrite != rewrite.number) {
            let (length, places) = (rewrite.run.as_ref().map(|_| length), one.places(view).unwrap_or_default());
            self.firings.push(Firing { rewrite: rewrite.number, cell, heading, length, places, is_chosen });
        }
        Ok(())
    }

    fn edited(mut self, edit: &StateEdit) -> Self {
        self.origins.add_step(edit.arrivals().map(|(item, from)| ((item.place, item.thing), from)).collect());
        Self { after: Arc::new(edit.finish()), ..self }
    }
}

fn too_many_choices(span: Span) -> Error {
    Diagnostic::error("a move makes too many choices")
        .label(span, format!("with this rule, it chooses more than {MAX_CHOSEN_MATCHES} matches"))
        .hint("make each round a move of its own, and write `finish after N`")
        .into()
}

/// The error for a `repeat` that comes back to an earlier state.
pub fn endless_repeat(span: Span) -> Error {
    Diagnostic::error("`repeat` comes back to an earlier state, and would never end")
        .label(span, "on this board it goes round a cycle")
        .hint("give it a count, as in `repeat 10 ...`, or make each round a move and ask `loops`")
        .into()
}
