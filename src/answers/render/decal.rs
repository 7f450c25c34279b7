//! What the picture and the page draw over the piece at a place: tints, borders, lines, clues and answers.

use serde::Serialize;

use super::art::{self, Pen, Stamp};
use super::borders::Border;
use super::figure::{Badge, Figure};
use super::glyph::Form;
use super::inscription::{Centre, Inscription, side_clues};
use crate::answers::wording::visible;
use crate::base::geometry::{Heading, Headings, Place};

/// From one item of a list at a side to the next.
pub const LIST_SPACING: isize = 19;
/// How far inside its cells the line round a cage runs.
const CAGE_INSET: isize = 3;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Decal {
    pub stamps: Vec<Stamp>,
    pub labels: Vec<Caption>,
    /// Whether the piece's own text is left out.
    pub hides_text: bool,
    /// Whether its stamps are too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hides_piece: bool,
}

/// Text, at an offset from the centre of a place.
#[derive(Serialize)]
pub struct Caption {
    pub text: String,
    pub lettering: (Pen, usize),
    pub x: isize,
    pub y: isize,
}

impl Decal {
    pub fn at(figure: &Figure, place: Place) -> Self {
        let mut decal = Self::default();
        if figure.shape().is_cell(place) {
            decal.stamps.extend(figure.wash.as_ref().and_then(|wash| wash.pen(place)).map(art::square));
            decal.draw_borders(figure, place);
            decal.inscribe(figure, place, Inscription::at(figure, place));
        } else if let Some(inward) = figure.shape().inward(place).iter().next() {
            let (down, right) = inward.opposite().delta();
            for (reach, clue) in (-2..).step_by(LIST_SPACING as usize).zip(side_clues(figure, place)) {
                decal.write(&clue, (Pen::Letter, 14), (reach * right, reach * down));
            }
        }
        decal
    }

    pub fn is_empty(&self) -> bool {
        self.stamps.is_empty() && self.labels.is_empty() && !self.hides_text
    }

    pub fn write(&mut self, text: &str, lettering: (Pen, usize), (x, y): (isize, isize)) {
        self.labels.push(Caption { text: visible(text).into_owned(), lettering, x, y });
    }

    fn draw_borders(&mut self, figure: &Figure, cell: Place) {
        for (border, sides) in figure.borders.at(cell) {
            let pen = match border {
                Border::Region => Pen::Edge,
                Border::Cage => Pen::Cage,
                Border::Chosen => Pen::Division,
                Border::Room => Pen::Room,
            };
            for side in sides.iter() {
                let beyond = figure.borders.sides(border, figure.shape().step(cell, side));
                if border == Border::Cage {
                    // Past a corner that bends inwards, the line runs on to meet the next cell's.
                    let reach = |end: Heading| match figure.shape().step(cell, end) {
                        _ if sides.contains(end) => 16 - CAGE_INSET,
                        next if figure.borders.sides(border, next).contains(side) => 16,
                        _ => 16 + CAGE_INSET,
                    };
                    self.stamps.push(along(pen, side, 16 - CAGE_INSET, [side.turned(3), side.turned(1)].map(reach)));
                } else if matches!(side, Heading::UP | Heading::LEFT) || !beyond.contains(side.opposite()) {
                    self.stamps.push(along(pen, side, 16, [16, 16]));
                }
            }
        }
    }

    fn inscribe(&mut self, figure: &Figure, cell: Place, written: Inscription) {
        let ink = match figure.glyph(cell).form {
            Form::Block => Pen::OnWall,
            Form::Shaded => Pen::OnShade,
            _ => Pen::Letter,
        };
        self.hides_text = written.centre != Centre::Glyph;
        self.hides_piece = figure.is_in_doubt(cell);
        self.stamps.extend(written.is_closed.then(|| art::square(Pen::Gate)));
        self.draw_lines(&written, figure.scene.links_at(cell));
        if written.is_ringed {
            self.stamps.extend([art::circle(Pen::Disc, 12.0), art::circle(Pen::Thin, 12.0)]);
        }
        // An answer stands a little clear of a clue in the corner. Among cages they all do, so as to stay in line.
        let has_cages = figure.borders.at(cell).any(|(border, _)| border == Border::Cage);
        let aside = if written.corner.is_some() || has_cages { (1, 3) } else { (0, 0) };
        match &written.centre {
            Centre::Glyph | Centre::Nothing => {}
            Centre::Clue(text) if written.is_ringed => self.write(text, (ink, 14), (0, 0)),
            Centre::Clue(text) | Centre::Given(text) => self.write(text, (ink, 18), aside),
            Centre::Aimed(clues) => self.write_aimed(clues, ink),
            Centre::Pointer(text, heading) => self.write_pointer(text, *heading, ink),
            Centre::Answer(text) => self.write(text, (Pen::Answer, if text.len() > 1 { 16 } else { 18 }), aside),
            Centre::Arrow(heading) => self.stamps.push(art::arrowhead(Pen::Answer, *heading, [-9.0, 11.0], 10.0)),
            Centre::Sign(form) => self.stamps.extend(art::form(*form)),
            Centre::Distance(steps) => self.write(&steps.to_string(), (Pen::Note, 12), (0, 0)),
        }
        if let Some(clue) = &written.corner {
            let x = -11 + 5 * clue.chars().count().min(4) as isize / 2;
            // A counted cell has its mark in the left corner.
            let x = if figure.has(Badge::Counted, cell) { -x } else { x };
            self.write(clue, (if ink == Pen::Letter && figure.pencil.is_none() { Pen::Note } else { ink }, 8), (x, -8));
        }
    }

    /// A link ends at the cell's side, where the next cell's takes over. A printed line runs on, up to a ring.
    fn draw_lines(&mut self, written: &Inscription, links: Headings) {
        for heading in written.lines.iter() {
            let ((down, right), length) = (heading.delta(), if links.contains(heading) { 16 } else { 21 });
            let (pen, offsets) = match links.contains(heading) {
                true => (Pen::Link, &[0][..]),
                false => (Pen::Route, if written.is_double { &[-3, 3][..] } else { &[0][..] }),
            };
            let line =
                |aside: &isize| format!("m{} {}l{} {}", aside * down, aside * right, length * right, length * down);
            self.stamps.extend(offsets.iter().map(|aside| (pen, line(aside))));
        }
    }

    /// A diagonal parts the cell, and each clue stands on the side that it looks from.
    fn write_aimed(&mut self, clues: &[(Heading, String)], ink: Pen) {
        let looks = |wanted: [Heading; 2]| clues.iter().all(|(heading, _)| wanted.contains(heading));
        let falls = looks([Heading::RIGHT, Heading::DOWN]) || looks([Heading::LEFT, Heading::UP]);
        let slash = if ink == Pen::Letter { Pen::Edge } else { Pen::Slash };
        self.stamps.extend(falls.then(|| (slash, "m-16-16l32 32".to_owned())));
        for (heading, text) in clues {
            let (down, right) = heading.delta();
            let at = if falls { (7 * (right - down), 7 * (down - right)) } else { (9 * right, 9 * down) };
            self.write(text, (ink, if falls { 11 } else { 9 }), at);
        }
    }

    /// The arrow lies over the number, or stands beside it.
    fn write_pointer(&mut self, text: &str, heading: Heading, ink: Pen) {
        let (down, right) = heading.delta();
        let (arrow, number) = match right {
            _ if text.is_empty() => ((0, 0), (0, 0)),
            0 => ((9, 0), (-4, 0)),
            _ => ((0, -9), (0, 4)),
        };
        let reach = if down != 0 && right != 0 && !text.is_empty() { 4 } else { 8 };
        let from = format!("m{} {}", arrow.0, arrow.1);
        let shaft = format!("m{} {}l{} {}", -reach * right, -reach * down, 3 * reach / 2 * right, 3 * reach / 2 * down);
        let (pen, head) = art::arrowhead(if ink == Pen::Letter { Pen::Solid } else { ink }, heading, [3.0, 10.0], 3.5);
        let line = if ink == Pen::Letter { Pen::Thin } else { Pen::Slash };
        self.stamps.extend([(line, format!("{from}{shaft}")), (pen, format!("{from}{head}"))]);
        self.write(text, (ink, 15), number);
    }
}

/// A line along one side of a cell, so far from its centre, that reaches so far to the left and the right of it.
fn along(pen: Pen, side: Heading, out: isize, [left, right]: [isize; 2]) -> Stamp {
    let ((out_y, out_x), (y, x)) = (side.delta(), side.turned(1).delta());
    let length = left + right;
    (pen, format!("m{} {}l{} {}", out * out_x - left * x, out * out_y - left * y, length * x, length * y))
}
