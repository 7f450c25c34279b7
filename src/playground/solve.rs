//! Solving a draft. Each board is sent as it was read, and then each answer as it is proven.

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Listener, Sketch, problems};
use crate::answers::render::page::{MOST_STEPS, View};
use crate::answers::render::{Figure, svg};
use crate::answers::solve::{Answer, Options};
use crate::answers::toolkit::{Brush, brushes};
use crate::base::error::{Error, Result};
use crate::base::watch::{Budget, Watch};

/// The cases that are drawn. The output holds every one.
const MOST_CASES_DRAWN: usize = 100;
/// The solutions of one `find all`.
const MOST_SOLUTIONS: usize = 100;
const MOST_PROBLEMS: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Inquiry {
    unique: bool,
    forced: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum SolveEvent<'a> {
    Boards { title: Option<&'a str>, brushes: Vec<Brush>, playable: bool, views: Vec<View> },
    Answer { text: &'a str, notes: Vec<String>, pictures: Vec<Picture> },
}

#[derive(Serialize)]
struct Picture {
    view: View,
    svg: String,
}

impl SolveEvent<'_> {
    fn tell(&self, listener: &Listener) {
        listener(&serde_json::to_string(self).expect("every key is a string or a number"));
    }
}

pub fn output(draft: &Sketch, budget: Budget) -> Result<Json> {
    let mut text = String::new();
    draft.spec()?.run(draft.input(), &Options { bare: draft.bare, budget, ..Options::default() }, |answer| {
        text += answer.text();
        Ok(())
    })?;
    Ok(text.into())
}

/// Gives what was wrong with the cases that could not be solved.
pub fn solve(draft: &Sketch, inquiry: &Inquiry, budget: Budget, listener: &Listener) -> Result<Json> {
    let spec = draft.spec()?;
    let views = View::of_input(&spec, draft.input(), draft.bare, MOST_CASES_DRAWN, &Watch::new(budget.clone()));
    let brushes = brushes(&spec);
    SolveEvent::Boards { title: spec.title(), brushes, playable: spec.has_actions(), views }.tell(listener);

    let Inquiry { unique, forced } = *inquiry;
    let (bare, max_solutions) = (draft.bare, Some(MOST_SOLUTIONS));
    let options = Options { bare, unique, forced, max_solutions, budget, witness: true, ..Options::default() };
    let tell = |answer: &Answer| {
        // The answer is proven even if there is no room to draw it.
        let drawn = pictures(answer);
        let failure = drawn.as_ref().err().cloned();
        SolveEvent::Answer { text: answer.text(), notes: notes(answer), pictures: drawn.unwrap_or_default() }
            .tell(listener);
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

fn pictures(answer: &Answer) -> Result<Vec<Picture>> {
    if answer.case() > MOST_CASES_DRAWN || answer.closes_listing() {
        return Ok(Vec::new());
    }
    let picture = |figure: &Figure| Ok(Picture { view: View::of_answer(answer, figure)?, svg: svg::of_figure(figure) });
    Figure::all_of(answer, MOST_STEPS)?.iter().map(picture).collect()
}

/// What the command would say on standard error.
fn notes(answer: &Answer) -> Vec<String> {
    let mut notes: Vec<String> = match answer.uniqueness_report() {
        None => Vec::new(),
        Some(_) if !answer.has_choices() => vec!["there is nothing to choose, so there is one answer".into()],
        Some((verdict, differences)) => std::iter::once(verdict).chain(differences).collect(),
    };
    if answer.closes_listing() && answer.value() == Some(MOST_SOLUTIONS.to_string()) {
        notes.push(format!("the listing stops at {MOST_SOLUTIONS} solutions"));
    }
    let case = if answer.case() > 1 { format!("case {}, ", answer.case()) } else { String::new() };
    if let Some(first) = notes.first_mut() {
        *first = format!("{case}{}: {first}", answer.goal());
    }
    notes
}
