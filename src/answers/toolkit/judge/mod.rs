//! The checker. An output is right if some solution that is as good as the best prints exactly that.
//!
//! Where the best solutions may print different things, the output is matched against the goal's
//! template. Each way to read it is a claim: that the cells are drawn so, and the measures have those
//! values. The goal is then solved again under that claim, which holds if the answer is no worse.
//!
//! The language breaks ties between starts, so there the first still has to win: among the best
//! solutions that draw the printed board, or among them all if none is printed.

mod output;
mod pattern;
mod reasons;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use output::{Likeness, Text};
pub use reasons::Flaw;

use super::{Solved, Toolkit};
use crate::answers::solve::{Options, goal_text};
use crate::base::error::{Diagnostic, Result};
use crate::engines::plan::Plan;
use crate::language::rules::{Condition, Goal, Question, Template, TemplatePart, Value};
use crate::meaning::board::{Board, Input};
use crate::meaning::{Choice, Outcome, Problem, Restriction};
use output::{Cursor, Output};
use pattern::{Pattern, Reading};
use reasons::Reason;

/// Where an output first goes wrong, and how.
pub struct Mistake {
    pub diagnostic: Diagnostic,
    pub flaw: Flaw,
    pub case: usize,
    /// An index into [`Toolkit::goals`].
    pub goal: usize,
}

/// Every place at which the goals so far may end, or why there is none. There are several only
/// where a hole can print nothing but white space.
type Frontier<E> = Result<Vec<Cursor>, E>;

/// Whether the best solutions of a goal may fill a template differently.
fn is_open(goal: &Goal, template: &Template) -> bool {
    let picks_one = matches!(goal.question, Question::Find | Question::Minimize(_) | Question::Maximize(_));
    picks_one && goal.rules.chooses_pieces() && template.needs_solution()
}

/// The template to read an output by, if there is more to do than compare it with ours. Where there
/// is no solution, a board that claims to be one is read to say what it breaks.
fn open_template<'a>(goal: &'a Goal, ours: &Solved, is_ours: bool) -> Option<&'a Template> {
    let has_board = goal.prints.parts.iter().any(|part| matches!(part, TemplatePart::Board));
    let template = match ours.value {
        None if is_ours || !has_board => return None,
        Some(Value::Infinite) => goal.fallback.as_ref()?,
        _ => &goal.prints,
    };
    is_open(goal, template).then_some(template)
}

impl Output<'_> {
    /// Matches the whole text of a goal.
    fn after_text(&self, cursor: Cursor, text: &str) -> Option<Cursor> {
        self.after_goal(self.after(cursor, text)?)
    }
}

impl Toolkit<'_> {
    /// Whether more than one output may be right.
    pub fn has_open_output(&self) -> bool {
        self.goals.iter().any(|goal| goal.fallback.iter().chain([&goal.prints]).any(|template| is_open(goal, template)))
    }

    /// The first mistake in each of some outputs, if it has one. A bad input is an error instead.
    pub fn judge<const N: usize>(&self, input: Input, files: [Text; N]) -> Result<[Option<Mistake>; N]> {
        let outputs = files.map(|file| Output { file, likeness: self.likeness });
        let mut states: [(Output, Frontier<Mistake>); N] = outputs.map(|output| (output, Ok(vec![output.start()])));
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
                    let judged = self.judge_goal(goal, board, &ours, *output, starts)?;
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

    fn judge_goal(
        &self,
        goal: &Goal,
        board: &Board,
        ours: &Solved,
        output: Output,
        starts: &[Cursor],
    ) -> Result<Frontier<Reason>> {
        let mut ends: Vec<Cursor> = starts.iter().filter_map(|&start| output.after_text(start, &ours.text)).collect();
        let Some(template) = open_template(goal, ours, !ends.is_empty()) else {
            return Ok(if ends.is_empty() { Err(output.difference(starts[0], &ours.text, false)) } else { Ok(ends) });
        };
        let plan = Plan::default();
        let problem = Problem::of_input(self.puzzle(), goal, board, self.watch, &plan).bind()?;
        let unknown = if matches!(goal.question, Question::Find) { Value::Bool(true) } else { Value::Infinite };
        let pattern = Pattern::new(&problem, template, ours.value.as_ref().unwrap_or(&unknown))?;
        let (lattice, mut reason) = (pattern.read(output, starts)?, None);
        for &cursor in lattice.ends() {
            let Some(end) = output.after_goal(cursor).filter(|end| !ends.contains(end)) else { continue };
            let found = lattice.each_reading(cursor, |reading| {
                let Some(objection) = self.objection(reading, ours, end)? else {
                    return Ok(ControlFlow::Break(()));
                };
                reason.get_or_insert(objection);
                Ok(ControlFlow::Continue(()))
            })?;
            ends.extend(found.is_break().then_some(end));
        }
        if !ends.is_empty() {
            return Ok(Ok(ends));
        }
        let denies = |text: String| output.after_text(starts[0], &text).is_some();
        Ok(Err(match reason {
            Some(reason) => reason,
            None if ours.value.is_none() => output.difference(starts[0], &ours.text, false),
            None if goal_text(&problem, &Outcome::default()).is_ok_and(denies) => output.denial(starts[0], &ours.text),
            None => output.misfit(&lattice),
        }))
    }

    /// Why no solution that is as good as ours prints what a reading says, if none does.
    fn objection(&self, reading: &Reading, ours: &Solved, end: Cursor) -> Result<Option<Reason>> {
        let Problem { puzzle, goal, board, .. } = reading.pattern.problem;
        let shows = |cell, choice| !matches!(choice, Choice::Tile(tile) if !reading.shows(cell, tile));
        let restriction: Option<Restriction> = reading.has_board().then_some(&shows);
        let solve =
            |goal: &Goal| self.solve(goal, board, &Options { witness: true, ..Options::default() }, restriction);

        let drawn = reading.has_board().then(|| solve(goal)).transpose()?;
        let first = drawn.as_ref().unwrap_or(ours);
        match (&first.value, &ours.value) {
            (None, _) => return reading.broken_rule().map(Some),
            (Some(value), Some(best)) if value != best => {
                let message =
                    format!("this board gives {}, but the best gives {}", puzzle.spell(value), puzzle.spell(best));
                return Ok(Some(reading.about_board(message, None, "the board starts here")));
            }
            _ if reading.output.after_text(reading.start(), &first.text) == Some(end) => return Ok(None),
            _ => {}
        }

        let claims = reading.conditions().into_iter().map(|expr| Condition { expr, span: goal.prints.span });
        let conditions = goal.conditions.iter().cloned().chain(claims).collect();
        let prints = Template { parts: Vec::new(), span: goal.prints.span };
        let claimed = solve(&Goal { conditions, prints, fallback: None, ..(*goal).clone() })?;
        let start = |solved: &Solved| solved.winner.as_ref().map(|winner| winner.start);
        let hint = match claimed.value == first.value {
            true if start(&claimed) == start(first) => return Ok(None),
            true => "of equally good starts the first place wins, and then the first heading",
            false if reading.has_board() => "this board does not give that",
            false => "other outputs may be right too, but no solution that is as good as the best prints this one",
        };
        let (_, difference) = reading.output.difference(reading.start(), &first.text, false);
        Ok(Some((Flaw::Meaning, difference.hint(hint))))
    }
}
