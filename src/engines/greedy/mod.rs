//! Filling a large board cell by cell, where every requirement is about a cell and those near it.
//!
//! Such a requirement is the same at every cell, so it is written out only once, over the cells of a [`window`].
//! [`palette`] groups the cells, and their options, by what the requirement can see of them. [`residuals`] tabulates
//! what remains to be met as the cells of a window are filled. [`filling`] then gives each cell the first option that
//! leaves every window around it possible, and redoes a small patch where there is none.
//!
//! Nothing is proven if that fails, so the work is bounded and the next method takes over.
//! `docs/engines/greedy.md` has an example.

mod filling;
mod palette;
mod residuals;
mod window;

use self::palette::CellPalette;
use self::window::LocalGoal;
use super::{Attempt, Decline, GUARDED_EXPRESSIONS, Halt, Job, Outcome, Request, Search, SearchEffort, speculate};
use crate::language::features::{Feature, Features};
use crate::language::rules::{Question, Value};
use crate::meaning::Problem;

/// On a smaller board, a try would add more to a hard goal than it takes off an easy one.
const MIN_CELLS: usize = 1 << 10;

const STUCK: Decline = Decline::because("it got stuck");

pub const SEARCHES: &[Search] = &[Search {
    name: "greedy",
    summary: "a bounded try at giving each cell in turn an option that suits the cells near it",
    understands: {
        use Feature::{ChosenField, ChosenNumber, ChosenPiece, Heading, PlacedPiece, Price};
        let own = Features::of(&[Price, ChosenPiece, PlacedPiece, ChosenNumber, ChosenField, Heading]);
        Features::STEPPING.and(GUARDED_EXPRESSIONS).and(own)
    },
    effort: SearchEffort::BoundedTry,
    finds_rivals: false,
    takes_restrictions: false,
    prepare,
}];

fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let question = &problem.goal.question;
    let is_small = !request.forced && problem.shape.cell_count() < MIN_CELLS;
    if is_small || matches!(question, Question::Value(_) | Question::Count | Question::FindAll) {
        return Err(Halt::Unrelated);
    }
    if !problem.quotas.is_empty() {
        return Err(Decline::because("the number of pieces is fixed").into());
    }
    let goal = LocalGoal::of(&problem.as_read())?;
    Ok(Box::new(move || {
        let palette = CellPalette::new(&problem.as_read(), &goal)?;
        let config = filling::fill(problem, &goal, &palette)?;
        let answer = match question.objective() {
            Some(objective) => speculate(problem.scene(&config).value(objective))?,
            None => Value::Bool(true),
        };
        Ok(Outcome { answer: Some(answer), winner: request.witness.then_some(config), rival: None })
    }))
}
