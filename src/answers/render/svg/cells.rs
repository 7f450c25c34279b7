//! A board drawn cell by cell.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::flights::{Flight, JUMP_BOW};
use super::{PictureLayout, escaped, things};
use crate::answers::render::art::{self, CELL, INKS, Pen, Stamp, Stroke};
use crate::answers::render::decal::{Caption, Decal};
use crate::answers::render::figure::{Badge, Figure};
use crate::answers::render::legend::Sample;
use crate::answers::render::sprite::{Sprite, look};
use crate::answers::render::trail::{Trail, stops_light};
use crate::base::geometry::{Heading, Place};

/// From the corner of the window, in the units of the stamps.
type StampPoint = (isize, isize);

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

    fn stamp<'a>(&mut self, (x, y): StampPoint, stamps: impl IntoIterator<Item = &'a Stamp>) {
        for (pen, path) in stamps {
            let _ = write!(self.paths[*pen as usize], "M{x} {y}{path}");
        }
    }

    fn decal(&mut self, at: StampPoint, decal: &Decal) {
        self.stamp(at, &decal.stamps);
        for Caption { text, lettering: (pen, size), x, y } in
            decal.labels.iter().filter(|label| !label.text.trim().is_empty())
        {
            // A long word shrinks to fit its cell.
            let size = (42 / text.width().max(1)).clamp(1, *size);
            let (class, text) = (pen.ink().name, escaped(text));
            let (x, base) = (at.0 + x, at.1 + y + (size as isize * 9 + 12) / 25);
            // What a solver writes is lighter than what is printed, so the two differ in more than colour.
            let weight = if matches!(pen, Pen::Answer | Pen::Note) { r#" font-weight="400""# } else { "" };
            let _ = write!(
                self.letters,
                r#"<text class="{class}" x="{x}" y="{base}" font-size="{size}"{weight}>{text}</text>"#
            );
        }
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
pub fn draw(figure: &Figure, layout: &PictureLayout) -> (String, Vec<(Sheet, String)>) {
    let (PictureLayout { cells, window, .. }, shape) = (layout, figure.shape());
    let along = |at: usize, first: &usize| (at as isize - *first as isize) * CELL as isize + CELL as isize / 2;
    let centre = |row, col| (along(col, window.cols.start()), along(row, window.rows.start()));
    let pieces: Vec<Vec<Stamp>> = figure.glyphs.iter().map(art::piece).collect();
    let badges = Badge::ALL.map(|badge| (badge, art::badge(badge, figure.highlight)));

    let mut sheet = Sheet::of(&[]);
    sheet.stamp(centre(*cells.rows.start(), *cells.cols.start()), &floor(figure, cells.height(), cells.width()));
    let strokes = art::strokes();
    for (row, col, place) in window.places(shape) {
        let at = centre(row, col);
        sheet.stamp(at, badges.iter().filter(|(badge, _)| figure.has(*badge, place)).flat_map(|(_, stamps)| stamps));
        for (trail, strokes) in [&figure.light, &figure.traveller].into_iter().zip(&strokes) {
            let Some(trail) = trail else { continue };
            for heading in trail.leaves[place.index()].iter() {
                sheet.stamp(at, step(figure, layout, trail, (row, col), heading, &strokes[heading.index()]));
            }
            sheet.stamp(at, &arrivals_round_edge(figure, trail, place, strokes));
        }
        if shape.is_cell(place) {
            let decal = cell(figure, place);
            if !decal.hides_piece {
                sheet.stamp(at, &pieces[usize::from(figure.scene.tiles[place.index()])]);
            }
            sheet.decal(at, &decal);
        }
    }
    for (row, col) in layout.rim(shape).into_iter().flatten() {
        sheet.decal(centre(row, col), &Decal::at(figure, shape.place(row, col)));
    }
    sheet.stamp((0, 0), &flights(figure, layout));
    let board = format!("<g transform=\"scale({:.5})\">\n{}</g>\n", layout.scale.0 / CELL as f64, sheet.markup());
    (board, figure.legend().into_iter().map(|(sample, label)| (key(figure, sample), label)).collect())
}

/// All that goes over the stamps of a cell's piece.
fn cell(figure: &Figure, cell: Place) -> Decal {
    let mut decal = Decal::at(figure, cell);
    let items: Vec<_> = figure.things.iter().flat_map(|state| state.items_at(cell)).collect();
    match art::lettering(figure.glyph(cell)).filter(|_| !decal.hides_text) {
        Some((Pen::Letter, _)) if !items.is_empty() => decal.write(&figure.text(cell), (Pen::Letter, 8), (-12, -12)),
        Some(lettering) => {
            decal.stamps.extend((lettering.0 == Pen::Letter && figure.is_crossed(cell)).then(art::letter_backing));
            decal.write(&figure.text(cell), lettering, (0, 0));
        }
        None => {}
    }
    for (turn, &item) in items.iter().enumerate() {
        things::draw(&Sprite::of(&figure.scene, item), (items.len() > 1).then_some(turn), &mut decal);
    }
    decal
}

fn key(figure: &Figure, sample: Sample) -> Sheet {
    let (stamps, cell) = art::sample(figure, sample);
    let (mut sheet, mut decal) = (Sheet::of(&stamps), Decal::default());
    if let Some((cell, lettering)) = cell.and_then(|cell| Some((cell, art::lettering(figure.glyph(cell))?))) {
        decal.write(&figure.text(cell), lettering, (0, 0));
    }
    if let Sample::Thing(item) = sample {
        things::draw(&Sprite::of(&figure.scene, item), None, &mut decal);
    }
    sheet.decal((0, 0), &decal);
    sheet
}

/// The background of a block of cells, from the centre of its first. A loop is drawn on dots, and not on lines.
fn floor(figure: &Figure, rows: usize, cols: usize) -> Vec<Stamp> {
    let (width, height) = (cols * CELL, rows * CELL);
    let outline = format!("m-16-16h{width}v{height}h-{width}z");
    let across = format!("m0 {CELL}h{width}m-{width} 0").repeat(rows - 1);
    let down = format!("m{CELL} 0v{height}m0-{height}").repeat(cols - 1);
    let rules = format!("{outline}{across}m0-{}{down}", height - CELL);
    match &figure.pencil {
        None => vec![(Pen::Floor, outline), (Pen::Grid, rules)],
        Some(pencil) if !pencil.has_loop => vec![(Pen::Rule, rules)],
        Some(_) => {
            let row = format!("h0m{CELL} 0").repeat(cols + 1) + &format!("m-{} {CELL}", width + CELL);
            vec![(Pen::Thick, format!("m-16-16{}", row.repeat(rows + 1)))]
        }
    }
}

/// Every jump, and every track of a thing. Each sort of thing has a lane of its own.
fn flights(figure: &Figure, layout: &PictureLayout) -> Vec<Stamp> {
    let cell = (CELL as f64, CELL as f64);
    let trails = [(&figure.light, Pen::Light), (&figure.traveller, Pen::Route)];
    let jumps = trails.into_iter().flat_map(|(trail, pen)| {
        let flight = Flight { pen, bow: JUMP_BOW, shift: 0.0, cell };
        trail.iter().flat_map(|trail| &trail.jumps).map(move |&(from, to)| (flight, from, to))
    });
    let tracks = figure.tracks.iter().map(|track| {
        let (rules, lanes) = (figure.scene.problem.rules, [-4.0, 4.0, 0.0, -8.0, 8.0]);
        let shift = if rules.things.len() > 1 { lanes[track.thing.index() % lanes.len()] } else { 0.0 };
        // A thing that has changed both its row and its column may have gone any way.
        let [(row, col), (to_row, to_col)] = [track.from, track.to].map(|place| figure.shape().coordinates(place));
        let bow = if row == to_row || col == to_col { 0.0 } else { JUMP_BOW };
        (Flight { pen: things::track_pen(look(rules, track.thing)), bow, shift, cell }, track.from, track.to)
    });
    jumps.chain(tracks).map(|(flight, from, to)| flight.between(figure, layout, from, to)).collect()
}

/// The lines from the edge of a board that wraps to a cell, for the steps that come in there.
fn arrivals_round_edge(figure: &Figure, trail: &Trail, cell: Place, strokes: &[Stroke; 8]) -> Vec<Stamp> {
    let topology = figure.scene.problem.topology;
    let comes_by = |&side: &Heading| {
        topology.shape.cell_ahead(cell, side).is_none()
            && trail.leaves[topology.step(cell, side).index()].contains(side.opposite())
    };
    let sides = topology.compass.iter().take_while(|_| topology.wraps && !stops_light(&figure.scene, cell));
    sides.filter(comes_by).map(|side| strokes[side.index()].half.clone()).collect()
}

/// The stamps of one step. It has an arrowhead only if nothing comes the other way.
fn step<'a>(
    figure: &Figure,
    layout: &PictureLayout,
    trail: &Trail,
    (row, col): (usize, usize),
    heading: Heading,
    stroke: &'a Stroke,
) -> impl Iterator<Item = &'a Stamp> + use<'a> {
    let shape = figure.shape();
    let beside = shape.step(shape.place(row, col), heading);
    let next = figure.ahead(shape.place(row, col), heading).unwrap_or(beside);
    let ((next_row, next_col), is_stopped) = (shape.coordinates(beside), stops_light(&figure.scene, next));
    let is_whole = layout.window.rows.contains(&next_row) && layout.window.cols.contains(&next_col) && !is_stopped;
    let onward = trail.leaves[next.index()];
    let is_due = (if heading.delta().0 == 0 { col } else { row }) % ARROW_SPACING == 0 || !onward.contains(heading);
    let is_due = is_due && !figure.glyph(shape.place(row, col)).has_arrows();
    let has_tip = is_due && !is_stopped && !onward.contains(heading.opposite());
    [if is_whole { &stroke.whole } else { &stroke.half }].into_iter().chain(has_tip.then_some(&stroke.tip))
}
