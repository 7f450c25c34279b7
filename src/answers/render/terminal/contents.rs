//! What stands in one cell, in characters.

use std::borrow::Cow;

use anstyle::Style;

use super::{ANSWER, CHOSEN, COUNTED, FAINT, LIGHT, PLAIN, STRONG, span};
use crate::answers::render::ARROWS;
use crate::answers::render::figure::Figure;
use crate::answers::render::glyph::Form;
use crate::answers::render::inscription::{Centre, Inscription};
use crate::answers::solve::{drawn_with_things, link_glyph, side_bits};
use crate::answers::wording::visible;
use crate::base::geometry::{Heading, Headings, Place};
use crate::meaning::things::Situation;

/// By a bit for each of up, right, down and left.
const EMITTERS: [&str; 16] = ["*", "▲", "►", "┗", "▼", "┃", "┏", "┣", "◄", "┛", "━", "┻", "┓", "┫", "┳", "☼"];

pub struct CellText {
    pub text: String,
    pub style: Style,
    pub pads: [&'static str; 2],
    pub pad_style: Style,
    /// A clue for the line above the cell.
    pub corner: String,
    /// Whether there is nothing here that a beam or a route should go round.
    pub is_empty: bool,
    lines: Headings,
    is_double: bool,
}

impl CellText {
    /// A tile by itself, as a legend shows it.
    pub fn of_glyph(figure: &Figure, place: Place) -> Self {
        let (glyph, is_cell) = (figure.glyph(place), figure.shape().is_cell(place));
        let is_shown = figure.scene.problem.rules.piece(figure.scene.tiles[place.index()]).shown.is_some();
        let symbol = || visible(&figure.text(place)).into_owned();
        let (style, text) = match glyph.form {
            _ if !is_cell => span(PLAIN, " "),
            Form::Mirror { rises, .. } => span(STRONG, if rises { "/" } else { "\\" }),
            Form::Bar { is_upright, splits: true } => span(STRONG, if is_upright { "║" } else { "═" }),
            Form::Bar { is_upright, splits: false } => span(STRONG, if is_upright { "|" } else { "-" }),
            Form::Shaded => span(PLAIN, "█"),
            Form::Star => span(ANSWER, "★"),
            Form::Written => (ANSWER, symbol()),
            Form::Pearl { is_black } => {
                span(if glyph.is_chosen { ANSWER } else { STRONG }, if is_black { "●" } else { "○" })
            }
            Form::Ground(0) => span(FAINT, "▫"),
            Form::Ground(_) => span(COUNTED, "░"),
            _ if is_shown && glyph.form != Form::Floor => (STRONG, symbol()),
            _ if !glyph.emits.is_empty() => span(LIGHT.bold(), EMITTERS[side_bits(glyph.emits)]),
            Form::Floor => span(FAINT, "·"),
            Form::Block if !glyph.is_lettered => span(FAINT, "█"),
            _ => (PLAIN, symbol()),
        };
        let (pad_style, pads) = match glyph.form {
            _ if glyph.is_framed() => (CHOSEN, ["[", "]"]),
            Form::Block if is_cell => (FAINT, ["█", "█"]),
            Form::Shaded => (PLAIN, ["█", "█"]),
            Form::Gate => (FAINT, ["▒", "▒"]),
            Form::Ground(1..) => (COUNTED, ["░", "░"]),
            _ => (PLAIN, [" ", " "]),
        };
        let style = if glyph.is_framed() { CHOSEN } else { style };
        let is_empty = matches!(glyph.form, Form::Floor | Form::Ground(_)) || !is_cell;
        Self { text, style, pads, pad_style, corner: String::new(), is_empty, lines: Headings::NONE, is_double: false }
    }

    pub fn of(figure: &Figure, place: Place) -> Self {
        let mut contents = Self::of_glyph(figure, place);
        if figure.shape().is_cell(place) {
            contents.inscribe(figure, place, Inscription::at(figure, place));
        }
        if let Some(state) = figure.things.as_ref().filter(|state| state.items_at(place).next().is_some()) {
            contents.write(STRONG, &thing_text(figure, state, place));
        }
        contents
    }

    fn write(&mut self, style: Style, text: &str) {
        (self.style, self.text, self.is_empty) = (style, visible(text).into_owned(), false);
    }

    fn inscribe(&mut self, figure: &Figure, cell: Place, written: Inscription) {
        let glyph = figure.glyph(cell);
        (self.lines, self.is_double) = (written.lines, written.is_double);
        match &written.centre {
            Centre::Nothing if glyph.form == Form::Plain => (self.style, self.text) = span(FAINT, "·"),
            // Among distances, a symbol is quoted so as not to be taken for one.
            Centre::Glyph if glyph.is_lettered && figure.wash.as_ref().is_some_and(|wash| wash.is_distance) => {
                self.pads = if self.pads == [" ", " "] { ["'", "'"] } else { self.pads };
            }
            Centre::Glyph | Centre::Nothing => {}
            Centre::Clue(text) => self.write(STRONG, text),
            Centre::Given(text) => {
                self.write(STRONG, text);
                (self.pad_style, self.pads) = (STRONG, [" ", if figure.is_blank { " " } else { "." }]);
            }
            Centre::Aimed(clues) => self.write(STRONG, &aimed(clues)),
            Centre::Pointer(text, heading) => self.write(STRONG, &format!("{text}{}", ARROWS[heading.index()])),
            Centre::Answer(text) => self.write(ANSWER, text),
            Centre::Arrow(heading) if Headings::FOUR.contains(*heading) => {
                self.write(ANSWER, EMITTERS[1 << heading.quarter()])
            }
            Centre::Arrow(heading) => self.write(ANSWER, ARROWS[heading.index()]),
            Centre::Sign(Form::Shaded) => (self.style, self.text, self.pads) = (PLAIN, "█".to_owned(), ["█", "█"]),
            Centre::Sign(_) => self.write(ANSWER, "★"),
            Centre::Distance(steps) => (self.style, self.text) = (FAINT, steps.to_string()),
        }
        if let Some(pencil) = &figure.pencil {
            self.corner = visible(&written.corner.unwrap_or_default()).into_owned();
            if pencil.has_loop && self.text == "·" {
                self.text = " ".to_owned();
            }
        }
        if written.is_ringed {
            (self.pad_style, self.pads) = (PLAIN, ["(", ")"]);
        } else if !self.lines.is_empty() {
            (self.pad_style, self.pads) =
                (ANSWER, [Heading::LEFT, Heading::RIGHT].map(|side| self.line(side).unwrap_or(" ")));
            if self.is_empty {
                let double = self.lines.iter().find_map(|side| self.line(side)).filter(|_| self.is_double);
                self.write(ANSWER, double.unwrap_or(link_glyph(self.lines)));
            }
        }
    }

    /// The character of the line that leaves by a side, if one does.
    pub fn line(&self, side: Heading) -> Option<&'static str> {
        let strokes = if self.is_double { ["║", "═"] } else { ["│", "─"] };
        self.lines.contains(side).then(|| strokes[side.quarter() % 2])
    }
}

/// What `{board}` draws for a cell with things on it. Where no symbol fits the cell, one that holds its thing will do.
fn thing_text<'a>(figure: &Figure<'a>, state: &Situation, cell: Place) -> Cow<'a, str> {
    let (problem, drawn) = (figure.scene.problem, drawn_with_things(&figure.scene, state, cell));
    let thing = state.items_at(cell).next().map(|item| item.thing);
    let holds = |id| problem.rules.piece(id).holds.iter().any(|held| Some(held.thing) == thing && held.value.is_none());
    let holder = problem.puzzle.legend.cell_symbols().find(|&(id, _)| drawn == "?" && holds(id));
    holder.map_or(drawn, |(_, symbol)| symbol.text.text(0))
}

/// Clues down and across stand on either side of a diagonal, as in print.
fn aimed(clues: &[(Heading, String)]) -> String {
    let clue = |wanted| clues.iter().find(|(heading, _)| *heading == wanted).map_or("", |(_, text)| text);
    match clues.iter().all(|(heading, _)| matches!(*heading, Heading::DOWN | Heading::RIGHT)) {
        true => format!("{:█>2}\\{:█<2}", clue(Heading::DOWN), clue(Heading::RIGHT)),
        false => clues.iter().map(|(heading, text)| format!("{text}{}", ARROWS[heading.index()])).collect(),
    }
}
