//! Solving a draft. Each board is sent as it was read, and then each answer as it is proven.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Draft, Listener, paint, problems};
use crate::answers::render::page::{MOST_STEPS, View};
use crate::answers::render::{Figure, Window, differences, svg};
use crate::answers::solve::{Answer, Options, Spec, Status};
use crate::base::error::{Error, Result};
use crate::base::watch::{Budget, Watch};
use crate::engines::plan::Plan;
use crate::language::rules::Question;
use crate::meaning::Problem;
use crate::meaning::board::Reader;

/// The cases that are drawn. The output holds every one.
const MOST_CASES_DRAWN: usize = 100;
/// The solutions of one `find all`.
const MOST_SOLUTIONS: usize = 100;
const MOST_DIFFERENCES: usize = 8;
const MOST_PROBLEMS: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Inquiry {
    unique: bool,
    forced: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum Event<'a> {
    Boards { title: Option<&'a str>, brushes: Vec<paint::Brush>, playable: bool, views: Vec<View> },
    Answer { text: &'a str, notes: Vec<String>, pictures: Vec<Picture> },
}

#[derive(Serialize)]
struct Picture {
    view: View,
    svg: String,
}

impl Event<'_> {
    fn tell(&self, listener: &Listener) {
        listener(&serde_json::to_string(self).expect("every key is a string or a number"));
    }
}

pub fn output(draft: &Draft, budget: Budget) -> Result<Json> {
    let mut text = String::new();
    draft.spec()?.run(draft.input(), &Options { bare: draft.bare, budget, ..Options::default() }, |answer| {
        text += answer.text();
        Ok(())
    })?;
    Ok(text.into())
}

/// Gives what was wrong with the cases that could not be solved.
pub fn solve(draft: &Draft, inquiry: &Inquiry, budget: Budget, listener: &Listener) -> Result<Json> {
    let spec = draft.spec()?;
    let views = boards(&spec, draft, &Watch::new(budget.clone()))?;
    let brushes = paint::brushes(&spec.puzzle);
    Event::Boards { title: spec.title(), brushes, playable: spec.has_actions(), views }.tell(listener);

    let Inquiry { unique, forced } = *inquiry;
    let (bare, max_solutions) = (draft.bare, Some(MOST_SOLUTIONS));
    let options = Options { bare, unique, forced, max_solutions, budget, witness: true, ..Options::default() };
    let tell = |answer: &Answer| {
        // The answer is proven even if there is no room to draw it.
        let drawn = pictures(answer);
        let failure = drawn.as_ref().err().cloned();
        Event::Answer { text: answer.text(), notes: notes(answer), pictures: drawn.unwrap_or_default() }.tell(listener);
        failure.map_or(Ok(()), Err)
    };
    let mut complaints = Vec::new();
    let ended = spec.run_recovering(draft.input(), &options, tell, |error| match error {
        Error::Invalid(_) if complaints.len() < MOST_PROBLEMS => {
            complaints.extend(problems::of_error(draft, &error));
            Ok(())
        }
        fatal => Err(fatal),
    });
    complaints.extend(ended.err().iter().flat_map(|error| problems::of_error(draft, error)));
    Ok(json!(complaints))
}

/// A board that breaks an `expect` is drawn too, so that it can be painted until it is right.
fn boards(spec: &Spec, draft: &Draft, watch: &Watch) -> Result<Vec<View>> {
    let (puzzle, plan) = (&spec.puzzle, Plan::new(None)?);
    let mut reader = Reader::new(puzzle, draft.input(), draft.bare, watch);
    let mut views = Vec::new();
    for _ in 0..MOST_CASES_DRAWN {
        match reader.next_board() {
            Ok(Some(board)) => {
                let unbound = || Problem::of_input(puzzle, &puzzle.goals[0], &board, watch, &plan);
                views.push(View::of_board(&unbound().bind().unwrap_or_else(|_| unbound())));
            }
            // Solving meets the same error, and reports it.
            Err(_) if reader.can_go_on => {}
            Ok(None) | Err(_) => break,
        }
    }
    Ok(views)
}

fn closes_listing(answer: &Answer) -> bool {
    matches!(answer.problem.goal.question, Question::FindAll) && answer.status() == Status::Solved
}

fn pictures(answer: &Answer) -> Result<Vec<Picture>> {
    if answer.case() > MOST_CASES_DRAWN || closes_listing(answer) {
        return Ok(Vec::new());
    }
    let svg = |figure: &Figure| svg::document(&[svg::Panel::new(figure, Window::WHOLE)]);
    if let Some(figure) = Figure::forced(answer) {
        return Ok(vec![Picture { view: View::of_forced(&figure), svg: svg(&figure) }]);
    }
    let mut figures = Figure::rivals(answer, MOST_STEPS)?;
    if figures.is_empty() {
        figures.push(Figure::of(answer, MOST_STEPS)?);
    }
    figures.iter().map(|figure| Ok(Picture { view: View::of_answer(answer, figure)?, svg: svg(figure) })).collect()
}

/// What the command would say on standard error.
fn notes(answer: &Answer) -> Vec<String> {
    let what = if answer.problem.goal.question.objective().is_some() { "optimum" } else { "solution" };
    let mut notes = match answer.is_unique() {
        None => Vec::new(),
        Some(_) if !answer.problem.has_choices() => vec!["there is nothing to choose, so there is one answer".into()],
        Some(true) => vec![format!("the {what} is unique")],
        Some(false) if answer.outcome.winner.is_none() => vec!["there is no solution".to_owned()],
        Some(false) => vec![format!("the {what} is not unique")],
    };
    if answer.is_unique() == Some(false) {
        notes.extend(differences(answer).take(MOST_DIFFERENCES));
    }
    if closes_listing(answer) && answer.outcome.answer == Some(MOST_SOLUTIONS.into()) {
        notes.push(format!("the listing stops at {MOST_SOLUTIONS} solutions"));
    }
    let case = if answer.case() > 1 { format!("case {}, ", answer.case()) } else { String::new() };
    if let Some(first) = notes.first_mut() {
        *first = format!("{case}{}: {first}", answer.goal());
    }
    notes
}
