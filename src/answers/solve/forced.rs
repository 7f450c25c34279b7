//! What all the solutions of a goal share. The rest is printed as `?`.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use super::chosen::{OPEN, drawn_with_open_cells};
use super::print::{drawn_board, filled_hole};
use super::things::{drawn_with_things, last_situation};
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::{Headings, Place};
use crate::engines::Halt;
use crate::engines::constraint::{SeenValue, spread};
use crate::language::rules::{
    Atom, Comparison, Condition, Domain, Expr, Goal, Needs, Question, Template, TemplatePart, Value,
};
use crate::meaning::things::Situation;
use crate::meaning::{Config, Problem, Request, Scene, reference};

/// The goal that is asked in place of one whose solutions are to be merged. It has one answer, and shows a solution.
pub fn showing_one(goal: &Goal) -> Goal {
    let mut shown = goal.clone();
    let is_listing = matches!(goal.question, Question::Count | Question::FindAll);
    if is_listing {
        shown.question = Question::Find;
    }
    if is_listing && (!goal.prints.needs_solution() || goal.prints.holes().any(|hole| hole.needs().any(Needs::ANSWER)))
    {
        shown.prints.parts = vec![TemplatePart::Board];
    } else if !goal.prints.needs_solution() {
        shown.prints.parts.extend([TemplatePart::Text("\n".to_owned()), TemplatePart::Board]);
    }
    shown
}

/// What a goal prints, with whatever differs between its best solutions left open. `winner` is one of those.
/// It also gives the cells whose choices differ.
pub fn shared_text(
    problem: &Problem,
    winner: &Config,
    answer: &Value,
    by_enumeration: bool,
) -> Result<(String, Plane)> {
    let goal = listing_best(problem.goal, answer);
    let unbound = Problem::of_input(problem.puzzle, &goal, problem.board, problem.watch, problem.instruments);
    let problem = &Problem { restriction: problem.restriction, ..unbound }.bind()?;
    let shared = RefCell::new(Agreement::new(problem.scene(winner), &goal.prints)?);
    let each = |config: &Config| shared.borrow_mut().merge(&problem.scene(config)).map(ControlFlow::Continue);

    // A few solutions that between them show every difference save listing them all.
    let few = (!by_enumeration).then(|| spread(problem, &shared.borrow().claims));
    match few {
        Some(Ok(configs)) => configs.iter().try_for_each(|config| each(config).map(drop))?,
        Some(Err(Halt::Failed(error))) => return Err(error),
        None | Some(Err(Halt::Declined(_) | Halt::Unrelated)) => {
            let request =
                Request { witness: true, rival: false, forced: false, each: &each, incumbent: &Mutex::default() };
            reference::search(problem, &request)?;
        }
    }
    let shared = shared.into_inner();
    let open_cells = shared.open_cells.clone();
    Ok((shared.text(&goal.prints)?, open_cells))
}

/// The `find all` whose solutions are those of a goal that give its answer.
pub fn listing_best(goal: &Goal, answer: &Value) -> Goal {
    let mut listing = Goal { question: Question::FindAll, ..goal.clone() };
    if let Some(objective) = goal.question.objective() {
        let both = [objective.clone(), Expr::Constant(answer.clone())];
        listing.conditions.push(Condition { expr: Expr::Compare(Comparison::Equal, Box::new(both)), span: goal.span });
    }
    for part in &mut listing.prints.parts {
        if let TemplatePart::Value(expr) | TemplatePart::Cells { expr, .. } | TemplatePart::Lines(expr) = part {
            *expr = with_answer(expr, answer);
        }
    }
    listing
}

/// A hole's expression with a value written in the place of `answer`.
pub fn with_answer(expr: &Expr, answer: &Value) -> Expr {
    expr.replacing(&|atom| (atom == Atom::Answer).then(|| Expr::Constant(answer.clone())))
}

/// One solution, and where the others have been seen to differ from it.
struct Agreement<'a> {
    first: Scene<'a>,
    /// The state of its things that `{board}` draws, if the goal prints that and there are things.
    last: Option<Arc<Situation>>,
    /// The cells whose choices differ, or whose things do in that state.
    open_cells: Plane,
    /// What the holes of the template come to, in order.
    claims: Vec<SeenValue<'a>>,
    /// By claim, whether it has failed.
    is_open: Vec<bool>,
}

impl<'a> Agreement<'a> {
    fn new(first: Scene<'a>, template: &'a Template) -> Result<Self> {
        let (shape, mut claims) = (first.problem.shape, Vec::new());
        for part in &template.parts {
            match part {
                TemplatePart::Text(_) | TemplatePart::Board => {}
                TemplatePart::Value(expr) | TemplatePart::Lines(expr) => {
                    claims.push(SeenValue { expr, cell: None, value: first.value(expr)? })
                }
                TemplatePart::Cells { expr, .. } => {
                    for cell in shape.cells() {
                        claims.push(SeenValue { expr, cell: Some(cell), value: first.value_at(expr, first.at(cell))? });
                    }
                }
            }
        }
        let last = if template.draws_board() { last_situation(&first)?.cloned() } else { None };
        Ok(Self { first, last, open_cells: Plane::empty(shape), is_open: vec![false; claims.len()], claims })
    }

    fn merge(&mut self, other: &Scene) -> Result<()> {
        for cell in other.problem.shape.cells().filter(|&cell| choose_otherwise(&self.first, other, cell)) {
            self.open_cells.insert(cell);
        }
        if let Some(own) = &self.last
            && let Some(theirs) = last_situation(other)?
        {
            for cell in other.problem.shape.cells() {
                if drawn_with_things(&self.first, own, cell) != drawn_with_things(other, theirs, cell) {
                    self.open_cells.insert(cell);
                }
            }
        }
        for (SeenValue { expr, cell, value }, is_open) in
            self.claims.iter().zip(&mut self.is_open).filter(|(_, is_open)| !**is_open)
        {
            let found = cell.map_or_else(|| other.value(expr), |cell| other.value_at(expr, other.at(cell)))?;
            *is_open = found.sort() != value.sort() || found != *value;
        }
        Ok(())
    }

    fn board(&self) -> String {
        let is_open = |cell| self.open_cells.contains(cell);
        let Some(last) = &self.last else { return drawn_with_open_cells(&self.first, is_open) };
        let draw = |cell| if is_open(cell) { OPEN.into() } else { drawn_with_things(&self.first, last, cell) };
        drawn_board(self.first.problem, |_| None, &draw)
    }

    fn text(self, template: &Template) -> Result<String> {
        let Problem { puzzle, shape, .. } = self.first.problem;
        let (mut text, mut claims) = (String::new(), self.claims.iter().zip(&self.is_open));
        for part in &template.parts {
            match part {
                TemplatePart::Text(literal) => text += literal,
                TemplatePart::Board => text += &self.board(),
                TemplatePart::Value(_) | TemplatePart::Lines(_) => match claims.next() {
                    Some((_, true)) => text += OPEN,
                    _ => text += &filled_hole(part, &self.first, None)?,
                },
                TemplatePart::Cells { is_spaced, .. } => {
                    let spell = |(claim, &is_open): (&SeenValue, &bool)| {
                        if is_open { OPEN.to_owned() } else { puzzle.spell(&claim.value) }
                    };
                    let cells: Vec<String> = claims.by_ref().take(shape.cell_count()).map(spell).collect();
                    let gap = if *is_spaced { " " } else { "" };
                    text += &cells
                        .chunks(shape.cols)
                        .map(|row| row.join(gap))
                        .collect::<Vec<_>>()
                        .join(puzzle.format.row_end(gap));
                }
            }
        }
        Ok(format!("{}\n", text.trim_end()))
    }
}

/// Whether two scenes differ in a cell's piece, its numbers, its links, or which neighbours are in its part.
pub fn choose_otherwise(one: &Scene, other: &Scene, cell: Place) -> bool {
    let problem = one.problem;
    let differs = |field: usize| match problem.rules.chosen[field].domain {
        Domain::Numbers(_) | Domain::Links => one.chosen[field].get(cell) != other.chosen[field].get(cell),
        Domain::Parts => Headings::FOUR.iter().any(|heading| {
            problem.is_joined(field, &one.chosen[field], cell, heading)
                != problem.is_joined(field, &other.chosen[field], cell, heading)
        }),
    };
    one.tiles[cell.index()] != other.tiles[cell.index()] || (0..one.chosen.len()).any(differs)
}
