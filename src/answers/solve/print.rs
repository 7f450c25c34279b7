//! The judge's text: templates, filled in.

use std::borrow::Cow;
use std::cell::Cell;

use super::chosen::chooses_wide_cells;
use super::things::{drawn_at_last, printed_route};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Place;
use crate::language::rules::{Atom, Expr, Goal, Layout, Measure, Needs, Puzzle, Template, TemplatePart, TileId, Value};
use crate::meaning::{Config, EarlyText, Outcome, Problem, Scene};

/// Whether filling in one of a goal's templates takes the winning configuration.
pub fn prints_solution(goal: &Goal) -> bool {
    goal.prints.needs_solution() || goal.fallback.as_ref().is_some_and(Template::needs_solution)
}

/// What a goal prints, unless it is a `find all` that found something. It leaves out what `early` has been handed.
pub fn goal_text(problem: &Problem, outcome: &Outcome, early: EarlyText) -> Result<String> {
    let template = match (&outcome.answer, &problem.goal.fallback) {
        (None | Some(Value::Infinite), Some(fallback)) => fallback,
        (None, None) => return Ok("no solution\n".to_owned()),
        (Some(Value::Infinite), None) => return Ok("infinite\n".to_owned()),
        (Some(_), _) => &problem.goal.prints,
    };
    let measures = |expr: &Expr| expr.needs().any(Needs::CONFIGURATION | Needs::ANSWER);
    if outcome.answer.is_none() && template.holes().any(measures) {
        let error = Diagnostic::error("there is no solution to measure")
            .label(template.span, "this is printed when there is none");
        return Err(error.hint("print only text and facts about the input here").into());
    }
    let mut scene = match &outcome.winner {
        Some(winner) if template.needs_solution() => problem.scene(winner),
        _ => problem.as_read(),
    };
    scene.answer.clone_from(&outcome.answer);
    let mut text = match template.draws_board() && outcome.answer.is_none() {
        true => fill_with(template, &scene, early, || {
            let as_written = |cell| problem.board.text(&problem.puzzle.legend, cell);
            Ok(drawn_board(problem, |cell| tile_likeness(&scene, cell), &as_written))
        })?,
        false => fill_with(template, &scene, early, || drawn_at_last(&scene))?,
    };
    text.truncate(text.trim_end().len());
    text.push('\n');
    Ok(text)
}

pub fn fill(template: &Template, scene: &Scene) -> Result<String> {
    fill_with(template, scene, None, || drawn_at_last(scene))
}

fn fill_with(
    template: &Template,
    scene: &Scene,
    early: EarlyText,
    board: impl Fn() -> Result<String>,
) -> Result<String> {
    let text = Cell::new(String::new());
    // A hole may fail, and then nothing is printed. So only the last one is handed over early.
    let last_hole = template.parts.iter().rposition(|part| !matches!(part, TemplatePart::Text(_)));
    let hand_over = |piece: String| early.map_or(Ok(()), |early| early(text.take()).and_then(|()| early(piece)));
    for (index, part) in template.parts.iter().enumerate() {
        let filled = match part {
            TemplatePart::Text(literal) => literal.clone(),
            TemplatePart::Board => board()?,
            TemplatePart::Value(_) | TemplatePart::Cells { .. } | TemplatePart::Lines(_) => {
                filled_hole(part, scene, (early.is_some() && last_hole == Some(index)).then_some(&hand_over))?
            }
        };
        // A large board is not copied.
        let so_far = text.take();
        text.set(if so_far.is_empty() { filled } else { so_far + &filled });
    }
    Ok(text.into_inner())
}

/// What a hole with an expression prints.
pub(super) fn filled_hole(hole: &TemplatePart, scene: &Scene, early: EarlyText) -> Result<String> {
    let Problem { puzzle, shape, .. } = scene.problem;
    match hole {
        TemplatePart::Text(_) | TemplatePart::Board => Ok(String::new()),
        TemplatePart::Value(Expr::Atom(Atom::Measure(Measure::Route))) if scene.problem.rules.actions.is_some() => {
            printed_route(scene)
        }
        TemplatePart::Value(expr) => Ok(puzzle.spell(&scene.value(expr)?)),
        TemplatePart::Lines(list) => Ok(as_lines(puzzle, &scene.value(list)?)),
        TemplatePart::Cells { expr, is_spaced } => {
            let (mut text, gap) = (String::new(), if *is_spaced { " " } else { "" });
            if let Some(printed) = scene.instruments.print_cells(scene, expr, gap, early)? {
                return Ok(printed);
            }
            let row_end = puzzle.format.row_end(gap);
            for cell in shape.cells() {
                text += &puzzle.spell(&scene.value_at(expr, scene.at(cell))?);
                text += if shape.coordinates(cell).1 < shape.cols { gap } else { row_end };
            }
            text.truncate(text.len() - row_end.len());
            Ok(text)
        }
    }
}

/// What `{lines(L)}` prints for a value.
pub fn as_lines(puzzle: &Puzzle, list: &Value) -> String {
    list.items().map_or_else(|| puzzle.spell(list), |items| puzzle.spell_items(items, "\n"))
}

/// How `{board}` draws a cell that holds a tile.
pub fn drawn_cell<'a>(problem: &Problem<'a>, cell: Place, tile: TileId) -> Cow<'a, str> {
    match &problem.rules.piece(tile).shown {
        Some(shown) => shown.into(),
        None => problem.board.text(&problem.puzzle.legend, cell),
    }
}

/// What stands between two cells of `{board}`: a space, or nothing.
pub fn board_gap(problem: &Problem) -> &'static str {
    if problem.puzzle.format.layout() == Layout::Words || chooses_wide_cells(problem) { " " } else { "" }
}

/// A board laid out as its input is, with no line end after the last row. Cells to which `likeness` gives the same
/// small number look the same, so only the first of them is drawn.
pub fn drawn_board<'a>(
    problem: &Problem,
    likeness: impl Fn(Place) -> Option<usize>,
    draw: &dyn Fn(Place) -> Cow<'a, str>,
) -> String {
    let (shape, gap) = (problem.shape, board_gap(problem));
    let row_end = problem.puzzle.format.row_end(gap);
    let mut text = Vec::with_capacity(shape.place_count());
    let mut known: Vec<Option<Cow<str>>> = Vec::new();
    for row in 1..=shape.rows {
        for cell in shape.row(row).map(Place::from_index) {
            match likeness(cell) {
                None => text.extend_from_slice(draw(cell).as_bytes()),
                Some(index) => {
                    if index >= known.len() {
                        known.resize(index + 1, None);
                    }
                    match known[index].get_or_insert_with(|| draw(cell)).as_bytes() {
                        &[byte] => text.push(byte),
                        longer => text.extend_from_slice(longer),
                    }
                }
            }
            text.extend(gap.bytes().next());
        }
        text.truncate(text.len() - gap.len());
        text.extend_from_slice(row_end.as_bytes());
    }
    text.truncate(text.len() - row_end.len());
    String::from_utf8(text).expect("each cell is text")
}

/// The likeness of a cell that is drawn by its tile. The members of a wide symbol share a tile, but not a text.
#[inline]
pub fn tile_likeness(scene: &Scene, cell: Place) -> Option<usize> {
    (scene.problem.board.offset(cell) == 0).then(|| scene.tiles[cell.index()].into())
}

/// Prints the solutions of `find all` as they come. White space at the end of one is held back until
/// the next, since a goal's text loses its trailing white space.
#[derive(Default)]
pub struct Listing {
    pub count: usize,
    held: String,
}

impl Listing {
    pub fn add(&mut self, problem: &Problem, config: &Config) -> Result<String> {
        self.count += 1;
        let mut scene = problem.scene(config);
        scene.answer = Some(self.count.into());
        let mut text = std::mem::take(&mut self.held) + &fill(&problem.goal.prints, &scene)?;
        self.held = text.split_off(text.trim_end().len());
        Ok(text)
    }
}
