//! Deciding whether a best solution prints what one reading of an output says.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::output::OutputCursor;
use super::pattern::Interpretation;
use super::reasons::{Flaw, Reason};
use super::route::RouteCheck;
use crate::answers::solve::{Options, listing_best};
use crate::answers::toolkit::{Solved, Toolkit};
use crate::base::error::Result;
use crate::engines::plan::Plan;
use crate::language::rules::{Condition, Goal, Template};
use crate::meaning::{Config, Problem, Request, Restriction};

impl Toolkit<'_> {
    /// Why no solution that is as good as ours prints what a reading says, if none does.
    pub(super) fn objection(
        &self,
        reading: &Interpretation,
        ours: &Solved,
        end: OutputCursor,
    ) -> Result<Option<Reason>> {
        let Problem { puzzle, goal, board, .. } = reading.pattern.problem;
        let picture = reading.picture();
        let shows = picture.as_ref().map(|picture| |cell, choice| picture.allows(cell, choice));
        let restriction = shows.as_ref().map(|shows| shows as Restriction);
        let solve =
            |goal: &Goal| self.solve(goal, board, &Options { witness: true, ..Options::default() }, restriction);

        // First the goal is solved under what the board shows, and only then under what the holes claim too.
        let drawn = picture.is_some().then(|| solve(goal)).transpose()?;
        let first = drawn.as_ref().unwrap_or(ours);
        match (&first.value, &ours.value, &picture) {
            (None, _, Some(picture)) => return reading.broken_rule(picture).map(Some),
            (None, _, None) => return Ok(Some(reading.output.difference(reading.start(), &ours.text, false))),
            (Some(value), Some(best), _) if value != best => {
                let message =
                    format!("this board gives {}, but the best gives {}", puzzle.spell(value), puzzle.spell(best));
                return Ok(Some(reading.about_board(message, None, "the board starts here")));
            }
            _ if reading.output.after_text(reading.start(), &first.text) == Some(end) => return Ok(None),
            _ => {}
        }

        let claims = reading.claims()?.into_iter().map(|expr| Condition { expr, span: goal.prints.span });
        let conditions = goal.conditions.iter().cloned().chain(claims).collect();
        let prints = Template { parts: Vec::new(), span: goal.prints.span };
        let claiming = Goal { conditions, prints, fallback: None, ..(*goal).clone() };
        let claimed = solve(&claiming)?;
        let start = |solved: &Solved| solved.winner.as_ref().map(|winner| winner.start);
        let hint = match (claimed.value == first.value, &claimed.winner) {
            (true, Some(winner)) if start(&claimed) == start(first) => {
                let Some(reason) = reading.unless_printed_by(winner, end)? else { return Ok(None) };
                let prints = |config: &Config| {
                    Ok(config.start == winner.start && reading.unless_printed_by(config, end)?.is_none())
                };
                return Ok((!self.any_as_good(reading, &claiming, restriction, &prints)?).then_some(reason));
            }
            (true, _) => "of equally good starts the first place wins, and then the first heading",
            (false, _) if picture.is_some() => "this board does not give that",
            (false, _) => "other outputs may be right too, but no solution that is as good as the best prints this one",
        };
        let (_, difference) = reading.output.difference(reading.start(), &first.text, false);
        Ok(Some((Flaw::Meaning, difference.hint(hint))))
    }

    /// Lists the best solutions of a goal until one passes a test. That is needed where claims cannot
    /// say all that an output does, as with a route.
    fn any_as_good(
        &self,
        reading: &Interpretation,
        goal: &Goal,
        restriction: Option<Restriction>,
        test: &dyn Fn(&Config) -> Result<bool>,
    ) -> Result<bool> {
        let goal = listing_best(goal, reading.pattern.answer);
        let (plan, board) = (Plan::default(), reading.pattern.problem.board);
        let problem =
            Problem { restriction, ..Problem::of_input(self.puzzle(), &goal, board, self.watch, &plan) }.bind()?;
        let is_found = Cell::new(false);
        let each = |config: &Config| {
            is_found.set(test(config)?);
            Ok(if is_found.get() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let incumbent = &Mutex::default();
        plan.solve(&problem, &Request { witness: true, rival: false, forced: false, each: &each, incumbent })?;
        Ok(is_found.get())
    }
}

impl Interpretation<'_> {
    /// Why a solution does not print this reading's text, unless it does with one of its cheapest routes.
    fn unless_printed_by(&self, config: &Config, end: OutputCursor) -> Result<Option<Reason>> {
        let guided = self.pattern.guide().map_or(&[][..], |slot| &self.path[slot..=slot]);
        let replay = RouteCheck::run(self.pattern, config, self.output, &self.path[..1], guided)?;
        if replay.ends.contains(&end) {
            return Ok(None);
        }
        Ok(Some(replay.reason().unwrap_or_else(|| self.output.unprinted(self.start()))))
    }
}
