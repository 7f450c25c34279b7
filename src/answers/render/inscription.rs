//! What is written in a cell or beside the board, whatever the medium.

use super::figure::Figure;
use super::glyph::Form;
use super::pencil::Pencil;
use crate::answers::solve::{OPEN, link_glyph};
use crate::base::geometry::{Heading, Headings, Place};
use crate::language::rules::{Domain, FieldSort, Glyphs, Value};
use crate::meaning::Problem;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Centre {
    /// Whatever the cell's glyph says.
    #[default]
    Glyph,
    Nothing,
    Clue(String),
    /// A clue that is the cell's chosen number.
    Given(String),
    /// Clues that each look one way.
    Aimed(Vec<(Heading, String)>),
    /// A clue that holds a heading.
    Pointer(String, Heading),
    Answer(String),
    /// An answer that is a heading.
    Arrow(Heading),
    /// An answer that has a form of its own.
    Sign(Form),
    Distance(i64),
}

#[derive(Default)]
pub struct Inscription {
    pub centre: Centre,
    /// A clue that has made way for the answer.
    pub corner: Option<String>,
    /// The ways in which a line runs from the centre.
    pub lines: Headings,
    pub is_double: bool,
    /// Whether lines may end at the clue, which then stands in a ring.
    pub is_ringed: bool,
    /// Whether the cell is closed to the puzzle's lines.
    pub is_closed: bool,
}

/// The lines that a character of a `{board: E}` stands for, and whether they are double.
pub fn lines_of(text: &str) -> Option<(Headings, bool)> {
    let single = match text {
        "═" => "─",
        "║" => "│",
        _ => text,
    };
    let sets =
        (1..16_usize).map(|bits| (0..4).filter(|side| bits >> side & 1 == 1).map(Heading::from_quarter).collect());
    sets.into_iter().find(|&sides| link_glyph(sides) == single).map(|sides| (sides, single != text))
}

impl Inscription {
    pub fn at(figure: &Figure, cell: Place) -> Self {
        let mut written = Self { lines: figure.scene.links_at(cell), ..Self::default() };
        match &figure.pencil {
            Some(pencil) => written.write_clue(figure, pencil, cell),
            None => written.write_distance(figure, cell),
        }
        written.write_answer(figure, cell);
        if figure.is_in_doubt(cell) {
            written.centre = Centre::Answer(OPEN.to_owned());
        }
        if written.corner.is_none() {
            written.corner = layer_value(figure, cell);
        }
        written
    }

    fn write_clue(&mut self, figure: &Figure, pencil: &Pencil, cell: Place) {
        let (problem, glyph) = (figure.scene.problem, figure.glyph(cell));
        let has_links = problem.rules.link_fields() > 0;
        self.is_closed = has_links && !is_open(problem, cell, |domain| matches!(domain, Domain::Links));
        let is_taken = glyph.is_chosen && glyph.form != Form::Shaded;
        if !pencil.has_clue(problem, cell) {
            self.centre = if is_taken { Centre::Glyph } else { Centre::Nothing };
            return;
        }
        let text = problem.board.text(&problem.puzzle.legend, cell).into_owned();
        if pencil.is_given(problem, cell) {
            self.centre = Centre::Given(text);
        } else if is_taken || takes_number(problem, cell) || pencil.has_rooms && pencil.has_lines && !self.is_closed {
            (self.centre, self.corner) = (if is_taken { Centre::Glyph } else { Centre::Nothing }, Some(text));
        } else {
            self.centre = pattern_clue(figure, cell).unwrap_or(Centre::Clue(text));
            self.is_ringed = pencil.has_lines && !self.is_closed && matches!(self.centre, Centre::Clue(_));
        }
    }

    fn write_distance(&mut self, figure: &Figure, cell: Place) {
        let distance = figure.wash.as_ref().and_then(|wash| wash.distance(cell));
        let Some(distance) = distance.filter(|_| figure.printed.is_none()) else { return };
        match figure.glyph(cell).form == Form::Floor && !figure.is_crossed(cell) {
            true => self.centre = Centre::Distance(distance),
            false => self.corner = Some(distance.to_string()),
        }
    }

    /// If the goal prints `{board: E}`, that is what its author wants seen. Otherwise it is the chosen numbers.
    fn write_answer(&mut self, figure: &Figure, cell: Place) {
        let (scene, problem) = (&figure.scene, figure.scene.problem);
        let answer = match figure.printed {
            _ if matches!(self.centre, Centre::Given(_)) => None,
            Some(printed) if !scene.blocks(cell) => {
                scene.value_at(printed, scene.at(cell)).ok().and_then(|value| self.printed(figure, cell, &value))
            }
            _ => {
                let fields = problem.rules.chosen.iter().zip(&*scene.chosen);
                let fields = fields.filter(|(field, _)| matches!(field.domain, Domain::Numbers(_)));
                let numbers: Vec<_> = fields.filter_map(|(_, numbers)| Some(numbers.get(cell)?.to_string())).collect();
                (!numbers.is_empty()).then(|| Centre::Answer(numbers.join("/")))
            }
        };
        match answer.map(|answer| std::mem::replace(&mut self.centre, answer)) {
            Some(Centre::Clue(clue)) => (self.corner, self.is_ringed) = (Some(clue), false),
            Some(Centre::Glyph) if figure.glyph(cell).is_lettered => self.corner = Some(figure.text(cell).into_owned()),
            _ => {}
        }
    }

    fn printed(&mut self, figure: &Figure, cell: Place, value: &Value) -> Option<Centre> {
        let problem = figure.scene.problem;
        let text = if *value == Value::Infinite { "∞".to_owned() } else { problem.puzzle.spell(value) };
        let only = if let Some([only]) = value.items() { only } else { value };
        let is_own = text == figure.text(cell) && !takes_number(problem, cell);
        // A distance of 1 on a floor that is written as 1 is still an answer.
        if is_own && (figure.pencil.is_some() || value.to_int().is_none()) || matches!(text.trim(), "" | ".") {
            return None;
        }
        if let Some((lines, is_double)) = lines_of(&text) {
            (self.lines, self.is_double) = (self.lines | lines, is_double);
            return None;
        }
        let sign = Form::of_sign(&text).map(Centre::Sign);
        Some(only.to_heading().map(Centre::Arrow).or(sign).unwrap_or(Centre::Answer(text)))
    }
}

fn is_open(problem: &Problem, cell: Place, is_wanted: impl Fn(&Domain) -> bool) -> bool {
    let mut fields = problem.rules.chosen.iter().zip(&problem.open_fields);
    fields.any(|(field, open)| is_wanted(&field.domain) && open.cells.contains(cell))
}

fn takes_number(problem: &Problem, cell: Place) -> bool {
    is_open(problem, cell, |domain| matches!(domain, Domain::Numbers(_)))
}

/// The clue of a symbol with holes, if they have a plain meaning.
fn pattern_clue(figure: &Figure, cell: Place) -> Option<Centre> {
    let Problem { puzzle, board, .. } = figure.scene.problem;
    let pattern = figure.scene.problem.symbol_at(cell).text.pattern()?;
    let holes = pattern.holes(&board.text(&puzzle.legend, cell))?;
    let is_heading = |&&(field, _): &&(usize, i64)| puzzle.format.place_fields[field].1.sort == FieldSort::Heading;
    let (headings, numbers): (Vec<&(usize, i64)>, Vec<_>) = holes.iter().partition(is_heading);
    if let ([(_, heading)], [] | [_]) = (&headings[..], &numbers[..]) {
        let number = numbers.first().map(|(_, number)| number.to_string());
        return Some(Centre::Pointer(number.unwrap_or_default(), Heading::from_index(*heading as usize)));
    }
    let aimed = holes.iter().map(|&(field, number)| Some((figure.aims[field]?, number.to_string())));
    aimed.collect::<Option<_>>().map(Centre::Aimed)
}

/// The first field of a cell that neither its symbol nor a border shows.
fn layer_value(figure: &Figure, cell: Place) -> Option<String> {
    let Problem { puzzle, board, .. } = figure.scene.problem;
    if matches!(figure.scene.problem.symbol_at(cell).text, Glyphs::Pattern(_)) {
        return None;
    }
    let fields = puzzle.format.place_fields.iter().map(|(_, field)| *field);
    let mut unseen =
        fields.filter(|field| figure.pencil.as_ref().is_none_or(|pencil| !pencil.outlined.contains(field)));
    unseen.find_map(|field| board.fields.value(field, cell)).map(|value| puzzle.spell(&value))
}

/// The clues at a place of the rim, from the board outwards.
pub fn side_clues(figure: &Figure, place: Place) -> Vec<String> {
    let Problem { puzzle, board, shape, .. } = figure.scene.problem;
    let (row, col) = shape.coordinates(place);
    let fields = puzzle.format.place_fields.iter().filter(|(_, field)| field.is_at_sides);
    let clues = fields.filter_map(|(_, field)| board.fields.value(*field, place)).flat_map(|value| {
        let mut items: Vec<_> = match value.items() {
            Some([]) => vec!["0".to_owned()],
            items => items.unwrap_or(std::slice::from_ref(&value)).iter().map(|item| puzzle.spell(item)).collect(),
        };
        if row == 0 || col == 0 {
            items.reverse();
        }
        items
    });
    clues.collect()
}
