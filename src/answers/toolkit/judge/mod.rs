//! The checker. An output is right if some solution that is as good as the best prints exactly that,
//! with any of its cheapest routes.
//!
//! Where the best solutions may print different things, the output is matched against the goal's
//! template. Each way to read it is a claim: that the cells are drawn so, and the holes have those
//! values. The goal is solved again under that claim, and the output is right once a solution that
//! is no worse than the best has printed it.
//!
//! The language breaks ties between chosen starts, so there the first still has to win: among the best
//! solutions that draw the printed board, or among them all if none is printed.

mod drawing;
mod freedom;
mod hole;
mod movers;
mod output;
mod pattern;
mod reasons;
mod route;
#[cfg(test)]
mod tests;
mod verdict;

use std::ops::ControlFlow;

pub use output::{Likeness, Text};
pub use reasons::Flaw;

use super::{Solved, Toolkit};
use crate::answers::solve::{Options, goal_text};
use crate::base::error::{Diagnostic, Result};
use crate::engines::plan::Plan;
use crate::language::rules::{Goal, Question, Template, Value};
use crate::meaning::board::{Board, Input};
use crate::meaning::{Outcome, Problem};
use freedom::Freedom;
use output::{Output, OutputCursor};
use pattern::{Lattice, OutputPattern};
use reasons::Reason;
use route::RouteCheck;

/// Where an output first goes wrong, and how.
pub struct Mistake {
    pub diagnostic: Diagnostic,
    pub flaw: Flaw,
    pub case: usize,
    /// An index into [`Toolkit::goals`].
    pub goal: usize,
}

/// Every place at which the goals so far may end, or why there is none. There are several where a
/// hole can print nothing but white space, or a list that may go on.
type OutputEnds<E> = Result<Vec<OutputCursor>, E>;

/// One goal's part of one output.
#[derive(Clone, Copy)]
struct GoalOutput<'a> {
    output: Output<'a>,
    /// Where it may begin.
    starts: &'a [OutputCursor],
    /// Nothing follows it.
    is_last: bool,
}

/// The template to read an output by, if there is more to do than compare it with ours. Where there
/// is no solution, a board that claims to be one is read to say what it breaks.
fn open_template<'a>(goal: &'a Goal, ours: &Solved, is_ours: bool) -> Option<(&'a Template, Freedom)> {
    let template = match ours.value {
        None if is_ours || !goal.prints.draws_board() => return None,
        Some(Value::Infinite) => goal.fallback.as_ref()?,
        _ => &goal.prints,
    };
    let freedom = Freedom::of(goal, template).filter(|freedom| freedom.has_choices || ours.value.is_some())?;
    Some((template, freedom))
}

impl Toolkit<'_> {
    /// Whether more than one output may be right.
    pub fn has_open_output(&self) -> bool {
        self.goals.iter().any(|goal| {
            goal.fallback.iter().chain([&goal.prints]).any(|template| Freedom::of(goal, template).is_some())
        })
    }

    /// The first mistake in each of some outputs, if it has one. A bad input is an error instead.
    pub fn judge<const N: usize>(&self, input: Input, files: [Text; N]) -> Result<[Option<Mistake>; N]> {
        let outputs = files.map(|file| Output { file, likeness: self.likeness });
        let mut states: [(Output, OutputEnds<Mistake>); N] = outputs.map(|output| (output, Ok(vec![output.start()])));
        let mut case = 1;
        self.spec.each_board(input, false, self.watch, |board| {
            case = board.case;
            for (index, goal) in self.goals.iter().enumerate() {
                if states.iter().all(|(_, progress)| progress.is_err()) {
                    break;
                }
                let ours = self.solve(goal, board, &Options::default(), None)?;
                for (output, progress) in &mut states {
                    let Ok(starts) = progress else { continue };
                    let is_last = index + 1 == self.goals.len() && !self.puzzle().format.has_cases();
                    let judged =
                        self.judge_goal(goal, board, &ours, GoalOutput { output: *output, starts, is_last })?;
                    *progress = judged.map_err(|(flaw, diagnostic)| Mistake { diagnostic, flaw, case, goal: index });
                }
            }
            Ok(())
        })?;
        Ok(states.map(|(output, progress)| match progress {
            Ok(ends) => {
                let last = ends.into_iter().max_by_key(|end| end.solid).filter(|end| !output.is_over(end.solid))?;
                let (flaw, diagnostic) = output.surplus(last);
                Some(Mistake { diagnostic, flaw, case, goal: self.goals.len() - 1 })
            }
            Err(mistake) => Some(mistake),
        }))
    }

    fn judge_goal(&self, goal: &Goal, board: &Board, ours: &Solved, passage: GoalOutput) -> Result<OutputEnds<Reason>> {
        let GoalOutput { output, starts, is_last } = passage;
        let mut ends: Vec<OutputCursor> =
            starts.iter().filter_map(|&start| output.after_text(start, &ours.text)).collect();
        let is_settled = is_last && ends.iter().any(|end| output.is_over(end.solid));
        let Some((template, freedom)) = open_template(goal, ours, !ends.is_empty()).filter(|_| !is_settled) else {
            return Ok(if ends.is_empty() { Err(output.difference(starts[0], &ours.text, false)) } else { Ok(ends) });
        };
        let plan = Plan::default();
        let problem = Problem::of_input(self.puzzle(), goal, board, self.watch, &plan).bind()?;
        // Where there is no solution, `{answer}` is read as what a claim of one would print.
        let unknown = if matches!(goal.question, Question::Find) { Value::Bool(true) } else { Value::Infinite };
        let answer = ours.value.as_ref().unwrap_or(&unknown);
        let winner = ours.winner.clone().unwrap_or_default();
        let (mut objection, mut misfits) = (None, Vec::new());
        for pattern in &OutputPattern::all(&problem, template, freedom, answer, &winner)? {
            // With no choices, the replay of the route reads whatever follows its guide.
            let slots = if freedom.has_choices { pattern.slots.len() } else { pattern.guide().unwrap_or(0) };
            let lattice = pattern.read(output, starts, slots)?;
            if freedom.has_choices {
                objection = objection.or(self.judge_readings(&lattice, ours, passage, &mut ends)?);
            } else if let guided @ [_, ..] = lattice.layer(slots) {
                let mut replay = RouteCheck::run(pattern, &winner, output, starts, guided)?;
                ends.append(&mut replay.ends);
                objection = replay.reason().or_else(|| Some(output.difference(starts[0], &ours.text, false)));
            }
            if ends.is_empty() && objection.is_none() {
                misfits.push((lattice.furthest().0, output.misfit(&lattice)?));
            }
        }
        if !ends.is_empty() {
            ends.sort_unstable();
            ends.dedup();
            return Ok(Ok(ends));
        }
        let denies = |text: String| output.after_text(starts[0], &text).is_some();
        let misfit = misfits.into_iter().max_by_key(|(slot, _)| *slot).filter(|_| ours.value.is_some());
        Ok(Err(match objection {
            Some(reason) if template.draws_board() && freedom.has_choices => reason,
            _ if ours.value.is_some() && goal_text(&problem, &Outcome::default(), None).is_ok_and(denies) => {
                output.denial(starts[0], &ours.text)
            }
            Some(reason) => reason,
            None => misfit.map_or_else(|| output.difference(starts[0], &ours.text, false), |(_, reason)| reason),
        }))
    }

    /// Adds the end of each reading that is right, and gives the objection to the longest that is not.
    fn judge_readings(
        &self,
        lattice: &Lattice,
        ours: &Solved,
        passage: GoalOutput,
        ends: &mut Vec<OutputCursor>,
    ) -> Result<Option<Reason>> {
        let output = passage.output;
        let closed = lattice.ends().iter().rev().filter_map(|&cursor| Some((cursor, output.after_goal(cursor)?)));
        let mut closed: Vec<(OutputCursor, OutputCursor)> = closed.collect();
        if passage.is_last && closed.iter().any(|(_, end)| output.is_over(end.solid)) {
            closed.retain(|(_, end)| output.is_over(end.solid));
        }
        let mut first_objection = None;
        for (cursor, end) in closed {
            if ends.contains(&end) {
                continue;
            }
            let found = lattice.each_reading(cursor, |reading| {
                let Some(objection) = self.objection(reading, ours, end)? else {
                    return Ok(ControlFlow::Break(()));
                };
                first_objection.get_or_insert(objection);
                Ok(ControlFlow::Continue(()))
            })?;
            ends.extend(found.is_break().then_some(end));
        }
        Ok(first_objection)
    }
}
