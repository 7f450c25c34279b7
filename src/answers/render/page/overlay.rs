//! What is drawn over the pieces: clues at the sides, chosen numbers, links and parts, the borders of
//! groups, and what the goal prints.

use std::collections::BTreeMap;

use serde::Serialize;

use super::shown;
use crate::answers::render::art::{self, Pen, Stamp};
use crate::answers::render::figure::Figure;
use crate::answers::render::glyph::Form;
use crate::answers::render::subject;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Atom, Domain, Expr, Needs, TemplatePart, Value};
use crate::meaning::{Problem, Scene};

/// A larger board is seen from too far away to read any of this.
const MOST_CELLS: usize = 40_000;
/// The pens for the borders of the first groupings that a goal names.
const BORDER_PENS: [Pen; 2] = [Pen::Thin, Pen::Flag];
/// A grouping that parts more than this share of all neighbours, such as diagonals, has no borders worth drawing.
const MOST_PARTED: f64 = 0.9;
/// From one item of a list at a side to the next.
const LIST_SPACING: isize = 20;

/// By place.
#[derive(Default, Serialize)]
pub struct Overlay(BTreeMap<u32, Decal>);

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Decal {
    stamps: Vec<Stamp>,
    labels: Vec<Label>,
    /// Whether the piece's own text is left out.
    hides_text: bool,
    /// The fields that it has, in words.
    facts: Vec<String>,
}

/// Text, at an offset from the centre of a place.
#[derive(Serialize)]
struct Label {
    text: String,
    lettering: (Pen, usize),
    x: isize,
    y: isize,
}

impl Overlay {
    pub fn of(figure: &Figure) -> Self {
        let (scene, mut overlay) = (&figure.scene, Self::default());
        if figure.shape().cell_count() <= MOST_CELLS {
            overlay.show_fields(scene);
            overlay.outline_groups(scene);
            overlay.draw_choices(figure);
            overlay.keep_shaded_clues(figure);
        }
        overlay
    }

    fn at(&mut self, place: Place) -> &mut Decal {
        self.0.entry(place.0).or_default()
    }

    /// The clues at the sides are written there. A list runs away from the board.
    fn show_fields(&mut self, scene: &Scene) {
        let Problem { puzzle, board, shape, .. } = scene.problem;
        for (name, field) in &puzzle.format.place_fields {
            for place in (0..shape.place_count()).map(Place::from_index) {
                let Some(value) = board.fields.value(*field, place) else { continue };
                let decal = self.at(place);
                decal.facts.push(shown(&format!("{name} = {}", puzzle.spell(&value))));
                let (row, col) = shape.coordinates(place);
                let outward = |at: usize, size: usize| isize::from(at > size) - isize::from(at == 0);
                let (down, right) = (outward(row, shape.rows), outward(col, shape.cols));
                let mut items = value.items().map_or_else(|| vec![value.clone()], <[Value]>::to_vec);
                if down + right < 0 {
                    items.reverse();
                }
                for item in items.iter().filter(|_| field.is_at_sides) {
                    let reach = LIST_SPACING * decal.labels.len() as isize;
                    let text = shown(&puzzle.spell(item));
                    decal.labels.push(Label { text, lettering: (Pen::Letter, 14), x: reach * right, y: reach * down });
                }
            }
        }
    }

    /// Borders for what a puzzle's rules take `each` of, such as the boxes of a Sudoku.
    fn outline_groups(&mut self, scene: &Scene) {
        let varying = Needs::CONFIGURATION | Needs::ENCLOSING | Needs::HEADING | Needs::REGISTERS | Needs::ANSWER;
        let mut keys: Vec<&Expr> = Vec::new();
        for expr in subject::expressions(scene.problem.goal) {
            expr.walk(&mut |part| {
                if let Expr::Aggregate(aggregate) = part
                    && let Some(key) = &aggregate.each
                    && !(key.needs().any(varying) || matches!(key, Expr::Atom(Atom::Row | Atom::Col)))
                    && !keys.contains(&key)
                {
                    keys.push(key);
                }
            });
        }
        let sides = sides(scene).count() as f64;
        let groupings = keys.into_iter().filter(|_| scene.problem.has_choices()).filter_map(|key| {
            let borders = borders(scene, |cell| scene.value_at(key, scene.at(cell)).ok());
            (borders.len() as f64 <= MOST_PARTED * sides).then_some(borders)
        });
        for (pen, borders) in BORDER_PENS.into_iter().zip(groupings) {
            self.outline(pen, &borders);
        }
    }

    fn outline(&mut self, pen: Pen, borders: &[(Place, Heading)]) {
        for &(cell, heading) in borders {
            let path = if heading == Heading::RIGHT { "m16-16v32" } else { "m-16 16h32" };
            self.at(cell).stamps.push((pen, path.to_owned()));
        }
    }

    fn draw_choices(&mut self, figure: &Figure) {
        let (scene, shape) = (&figure.scene, figure.shape());
        let fields = || scene.problem.rules.chosen.iter().zip(scene.chosen.iter());
        let has_links = fields().any(|(field, _)| matches!(field.domain, Domain::Links));
        for (at, (field, numbers)) in fields().enumerate() {
            for (cell, number) in shape.cells().filter_map(|cell| Some((cell, numbers.get(cell)?))) {
                match field.domain {
                    Domain::Links => self.draw_links(figure, cell),
                    Domain::Numbers(_) | Domain::Parts => {
                        self.at(cell).facts.push(format!("{} = {number}", field.name))
                    }
                }
                if matches!(field.domain, Domain::Numbers(_)) && at == 0 && !has_links {
                    self.fill_in(figure, cell, &number.to_string());
                }
            }
            if matches!(field.domain, Domain::Parts) {
                self.outline(Pen::Route, &borders(scene, |cell| numbers.get(cell)));
            }
        }
    }

    fn draw_links(&mut self, figure: &Figure, cell: Place) {
        let (links, decal) = (figure.scene.links_at(cell), self.at(cell));
        for (down, right) in links.iter().map(Heading::delta) {
            decal.stamps.push((Pen::Route, format!("l{} {}", 16 * right, 16 * down)));
        }
        if !links.is_empty() && figure.glyph(cell).is_lettered {
            decal.stamps.push(art::letter_backing());
        }
    }

    /// Writes an answer in a cell. A clue that says something else moves to the corner.
    fn fill_in(&mut self, figure: &Figure, cell: Place, text: &str) {
        let (own, decal) = (figure.text(cell), self.at(cell));
        if own != text || !figure.glyph(cell).is_lettered {
            decal.hides_text = true;
            decal.labels.push(Label { text: shown(text), lettering: (Pen::RouteTip, 17), x: 0, y: 1 });
            if own != text && figure.scene.cell_value(figure.scene.at(cell)) != Value::Int(0) {
                decal.labels.push(Label { text: shown(&own), lettering: (Pen::Letter, 8), x: -8, y: -10 });
            }
        }
    }

    /// If the goal prints `{board: E}`, that is what its author wants seen in each cell. Says whether it does.
    pub fn show_printed(&mut self, figure: &Figure) -> bool {
        let (scene, problem) = (&figure.scene, figure.scene.problem);
        let mut holes = problem.goal.prints.parts.iter();
        let printed =
            holes.find_map(|part| if let TemplatePart::Cells { expr, .. } = part { Some(expr) } else { None });
        let is_small = problem.shape.cell_count() <= MOST_CELLS;
        let Some(printed) = printed.filter(|expr| is_small && !expr.needs().any(Needs::ANSWER)) else { return false };
        for cell in problem.shape.cells().filter(|&cell| !scene.blocks(cell) && !is_shaded(figure, cell)) {
            let Ok(value) = scene.value_at(printed, scene.at(cell)) else { continue };
            let text = if value == Value::Infinite { "∞".to_owned() } else { problem.puzzle.spell(&value) };
            let decal = self.at(cell);
            decal.labels.clear();
            decal.hides_text = text != figure.text(cell) || !figure.glyph(cell).is_lettered;
            match line_drawing(&text) {
                _ if !decal.hides_text => {}
                Some(path) => decal.stamps.push((Pen::Route, path.to_owned())),
                None => decal.labels.push(Label { text: shown(&text), lettering: (Pen::RouteTip, 15), x: 0, y: 0 }),
            }
        }
        true
    }

    /// A clue stays legible under the shade.
    fn keep_shaded_clues(&mut self, figure: &Figure) {
        let Problem { puzzle, board, shape, .. } = figure.scene.problem;
        for cell in shape.cells().filter(|&cell| is_shaded(figure, cell)) {
            let text = shown(&board.text(&puzzle.legend, cell));
            if text.contains(char::is_alphanumeric) {
                self.at(cell).labels.push(Label { text, lettering: (Pen::OnWall, 15), x: 0, y: 0 });
            }
        }
    }
}

/// Whether a cell has been given a piece that does nothing but print as `#`, which is how text shades a cell.
pub fn is_shaded(figure: &Figure, cell: Place) -> bool {
    let (glyph, piece) = (figure.glyph(cell), figure.scene.problem.rules.piece(figure.scene.tiles[cell.index()]));
    glyph.is_chosen && glyph.form == Form::Plain && glyph.emits.is_empty() && piece.shown.as_deref() == Some("#")
}

/// The path of a character that stands for lines across a cell, or for nothing.
fn line_drawing(text: &str) -> Option<&'static str> {
    match text {
        "." | " " => Some(""),
        "─" => Some("m-20 0h40"),
        "═" => Some("m-20-3.5h40m0 7h-40"),
        "│" => Some("m0-20v40"),
        "║" => Some("m-3.5-20v40m7 0v-40"),
        _ => None,
    }
}

/// The right and the lower side of each cell, where there is a cell beyond.
fn sides(scene: &Scene) -> impl Iterator<Item = (Place, Heading)> + use<> {
    let shape = scene.problem.shape;
    let all = shape.cells().flat_map(|cell| [(cell, Heading::RIGHT), (cell, Heading::DOWN)]);
    all.filter(move |&(cell, heading)| shape.is_cell(shape.step(cell, heading)))
}

/// The sides between cells of different groups.
fn borders<G: PartialEq>(scene: &Scene, group: impl Fn(Place) -> G) -> Vec<(Place, Heading)> {
    sides(scene).filter(|&(cell, heading)| group(cell) != group(scene.problem.shape.step(cell, heading))).collect()
}
