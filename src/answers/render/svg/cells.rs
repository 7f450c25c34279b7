//! A board drawn cell by cell.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::{Layout, escaped};
use crate::answers::render::art::{self, CELL, INKS, Pen, Stamp, Stroke};
use crate::answers::render::figure::{Badge, Figure};
use crate::answers::render::trail::Trail;
use crate::base::geometry::{Heading, Place};

/// Along a straight run, one step in so many has an arrowhead.
const ARROW_SPACING: usize = 3;

/// Stamps and letters, gathered into one layer for each pen.
pub struct Sheet {
    paths: Vec<String>,
    letters: String,
}

impl Sheet {
    pub fn of(stamps: &[Stamp]) -> Self {
        let mut sheet = Self { paths: vec![String::new(); INKS.len()], letters: String::new() };
        sheet.stamp((0, 0), stamps);
        sheet
    }

    fn stamp<'a>(&mut self, (x, y): (usize, usize), stamps: impl IntoIterator<Item = &'a Stamp>) {
        for (pen, path) in stamps {
            let _ = write!(self.paths[*pen as usize], "M{x} {y}{path}");
        }
    }

    fn letter(&mut self, (x, y): (usize, usize), figure: &Figure, cell: Place) {
        let Some((pen, size)) = art::lettering(figure.glyph(cell)) else { return };
        let text = figure.text(cell);
        // A long word shrinks to fit its cell.
        let size = (5 * size / (2 * text.width()).max(5)).max(1);
        let (class, base, text) = (pen.ink().name, y + (size * 9 + 12) / 25, escaped(&text));
        let _ = write!(self.letters, r#"<text class="{class}" x="{x}" y="{base}" font-size="{size}">{text}</text>"#);
    }

    pub fn markup(&self) -> String {
        let layers = INKS.iter().zip(&self.paths).filter(|(_, path)| !path.is_empty());
        let paths: String =
            layers.map(|(ink, path)| format!("<path class=\"{}\" d=\"{path}\"/>\n", ink.name)).collect();
        match self.letters.is_empty() {
            true => paths,
            false => format!("{paths}<g text-anchor=\"middle\" font-weight=\"600\">{}</g>\n", self.letters),
        }
    }
}

/// The board's markup, and its legend.
pub fn draw(figure: &Figure, layout: &Layout) -> (String, Vec<(Sheet, String)>) {
    let Layout { cells, window, .. } = layout;
    let centre =
        |row, col| ((col - window.cols.start()) * CELL + CELL / 2, (row - window.rows.start()) * CELL + CELL / 2);
    let pieces: Vec<Vec<Stamp>> = figure.glyphs.iter().map(art::piece).collect();
    let badges = Badge::ALL.map(|badge| (badge, art::badge(badge, figure.highlight)));
    let (strokes, backing) = (art::strokes(), art::letter_backing());

    let mut sheet = Sheet::of(&[]);
    sheet.stamp(centre(*cells.rows.start(), *cells.cols.start()), &ruled_floor(cells.height(), cells.width()));
    for (row, col, place) in window.places(figure.shape()) {
        let at = centre(row, col);
        sheet.stamp(at, badges.iter().filter(|(badge, _)| figure.has(*badge, place)).flat_map(|(_, stamps)| stamps));
        for (trail, strokes) in [&figure.light, &figure.traveller].into_iter().zip(&strokes) {
            for (trail, heading) in
                trail.iter().flat_map(|one| one.leaves[place.index()].iter().map(move |way| (one, way)))
            {
                sheet.stamp(at, step(figure, layout, trail, (row, col), heading, &strokes[heading.index()]));
            }
        }
        if figure.shape().is_cell(place) {
            let is_crossed = figure.trails().any(|trail| !trail.leaves[place.index()].is_empty());
            let needs_backing = is_crossed && matches!(art::lettering(figure.glyph(place)), Some((Pen::Letter, _)));
            sheet.stamp(
                at,
                pieces[usize::from(figure.scene.tiles[place.index()])].iter().chain(needs_backing.then_some(&backing)),
            );
            sheet.letter(at, figure, place);
        }
    }
    let key = |(sample, label)| {
        let (stamps, cell) = art::sample(figure, sample);
        let mut sheet = Sheet::of(&stamps);
        cell.into_iter().for_each(|cell| sheet.letter((0, 0), figure, cell));
        (sheet, label)
    };
    let board = format!("<g transform=\"scale({:.5})\">\n{}</g>\n", layout.scale.0 / CELL as f64, sheet.markup());
    (board, figure.legend().into_iter().map(key).collect())
}

/// The background of a block of cells, from the centre of its first.
fn ruled_floor(rows: usize, cols: usize) -> [Stamp; 2] {
    let (width, height) = (cols * CELL, rows * CELL);
    let outline = format!("m-16-16h{width}v{height}h-{width}z");
    let across = format!("m0 {CELL}h{width}m-{width} 0").repeat(rows - 1);
    let down = format!("m{CELL} 0v{height}m0-{height}").repeat(cols - 1);
    let rules = format!("{outline}{across}m0-{}{down}", height - CELL);
    [(Pen::Floor, outline), (Pen::Grid, rules)]
}

/// The stamps of one step. It has an arrowhead only if nothing comes the other way.
fn step<'a>(
    figure: &Figure,
    layout: &Layout,
    trail: &Trail,
    (row, col): (usize, usize),
    heading: Heading,
    stroke: &'a Stroke,
) -> impl Iterator<Item = &'a Stamp> + use<'a> {
    let shape = figure.shape();
    let next = shape.step(shape.place(row, col), heading);
    let (next_row, next_col) = shape.coordinates(next);
    let is_whole =
        layout.window.rows.contains(&next_row) && layout.window.cols.contains(&next_col) && !figure.scene.blocks(next);
    let onward = trail.leaves[next.index()];
    let is_due = (if heading.delta().0 == 0 { col } else { row }) % ARROW_SPACING == 0 || !onward.contains(heading);
    let is_due = is_due && !figure.glyph(shape.place(row, col)).has_arrows();
    let has_tip = is_due && !figure.scene.blocks(next) && !onward.contains(heading.opposite());
    [if is_whole { &stroke.whole } else { &stroke.half }].into_iter().chain(has_tip.then_some(&stroke.tip))
}
