//! The features of things and actions.

use super::{Feature, Uses};
use crate::base::error::Span;
use crate::language::rules::actions::{Action, Actions, Ending, Follow, Put, Rewrite, Run, Spot, Stage};
use crate::language::rules::{AtFinish, FinishPick, Held, Thing};

impl Uses {
    pub(super) fn thing(&mut self, Thing { is_mark, piece, name: _, carries: _, shown: _ }: &Thing) {
        self.add(if *is_mark { Feature::Marks } else { Feature::Things }, None);
        self.add_if(piece.is_some(), Feature::ThingTraits, None);
    }

    /// The reference works out the values of the first state, so they use no feature.
    pub(super) fn held(&mut self, Held { is_joined, thing: _, value: _ }: &Held, span: Span) {
        self.add_if(*is_joined, Feature::Joined, span);
    }

    pub(super) fn at_finish(&mut self, AtFinish { pick, origin, inner: _, is_of_things: _ }: &AtFinish) {
        match pick {
            FinishPick::Highest | FinishPick::Lowest => self.add(Feature::AtFinish, origin.0),
            FinishPick::Finally => self.add(Feature::Finally, origin.0),
        }
    }

    /// Headings and counts are worked out before any method is asked, so they use no feature.
    pub(super) fn actions(&mut self, Actions { actions, follow, ending }: &Actions) {
        for Action { stage, span, name: _, headings: _, has_cost: _ } in actions {
            self.add(Feature::Things, *span);
            stage.walk(&mut |stage| self.stage(stage, *span));
        }
        match follow {
            Some(Follow::Rotation(_) | Follow::List(_)) => self.add(Feature::Follow, None),
            None => {}
        }
        if let Some(Ending { after, condition, span }) = ending {
            self.add_if(after.is_some(), Feature::After, *span);
            self.expression(condition, *span);
        }
    }

    fn stage(&mut self, stage: &Stage, span: Span) {
        match stage {
            Stage::Choice(rewrites) => rewrites.iter().for_each(|rewrite| self.rewrite(rewrite, Feature::Choice)),
            Stage::Every(rewrites) => rewrites.iter().for_each(|rewrite| self.rewrite(rewrite, Feature::Every)),
            Stage::Settle(_, span) | Stage::Times(_, _, span) => self.add(Feature::Repeat, *span),
            Stage::If(condition) => {
                self.add(Feature::Guard, span);
                self.expression(condition, span);
            }
            Stage::Sequence(_) => {}
        }
    }

    fn rewrite(&mut self, rewrite: &Rewrite, applied_by: Feature) {
        let Rewrite { spots, run, puts, terms, span, number: _, headings: _, bound_count: _ } = rewrite;
        self.add(applied_by, *span);
        spots.iter().for_each(|Spot { test, offset: _, take: _ }| self.expression(test, *span));
        if let Some(Run { test, col: _, least: _ }) = run {
            self.add(Feature::Run, *span);
            self.expression(test, *span);
        }
        let values = puts.iter().filter_map(|Put { value, offset: _, source: _ }| value.as_ref());
        values.for_each(|value| self.expression(value, *span));
        self.terms(terms);
    }
}
