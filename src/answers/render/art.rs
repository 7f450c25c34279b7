//! The shapes and colours that the picture and the page share.
//!
//! A drawing is made of stamps: each is a pen and an SVG path that starts at the centre of a cell.
//! Whatever differs in colour differs in shape too, and the hues stay apart for the colour-blind.

use serde::Serialize;

use super::figure::{Badge, Figure, Highlight};
use super::glyph::{Form, Glyph};
use super::legend::Sample;
use crate::base::geometry::{Heading, Headings, Place};

/// The side of a cell, in the units of the paths.
pub const CELL: usize = 32;

#[derive(Serialize)]
pub struct Ink {
    pub name: &'static str,
    pub light: &'static str,
    pub dark: &'static str,
    /// The width of its line; 0 if it fills.
    pub width: f32,
    /// The length of its dashes; 0 if it is solid.
    pub dash: u8,
}

macro_rules! pens {
    ($($pen:ident $name:literal $light:literal $dark:literal $width:literal $dash:literal;)*) => {
        /// The pens, from the bottom layer to the top.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        pub enum Pen { $(#[serde(rename = $name)] $pen,)* }

        const PENS: &[Pen] = &[$(Pen::$pen,)*];

        /// By pen.
        pub const INKS: &[Ink] = &[$(Ink { name: $name, light: $light, dark: $dark, width: $width, dash: $dash },)*];
    };
}

pens! {
    Paper     "paper"      "#ffffff" "#12161b" 0.0 0;
    Floor     "floor"      "#f8f7f3" "#1b2128" 0.0 0;
    Gate      "gate"       "#d8d5ca" "#39434f" 0.0 0;
    Lit       "lit"        "#fdefc2" "#403618" 0.0 0;
    Travelled "travelled"  "#d9eafa" "#1a3853" 0.0 0;
    Counted   "counted"    "#bfe8d5" "#1b4d3c" 0.0 0;
    Tint0     "tint-0"     "#cfe3f7" "#1f3d5a" 0.0 0;
    Tint1     "tint-1"     "#fbdfb8" "#54391a" 0.0 0;
    Tint2     "tint-2"     "#c9ebd7" "#1c4734" 0.0 0;
    Tint3     "tint-3"     "#f3d3ee" "#502a4b" 0.0 0;
    Tint4     "tint-4"     "#f8f0b0" "#4a4417" 0.0 0;
    Tint5     "tint-5"     "#f9d0c8" "#592a23" 0.0 0;
    Tint6     "tint-6"     "#dcd6f7" "#37305f" 0.0 0;
    Tint7     "tint-7"     "#c8ecee" "#17464a" 0.0 0;
    Depth0    "depth-0"    "#fff6c8" "#5c5420" 0.0 0;
    Depth1    "depth-1"    "#f2f2b8" "#4d5524" 0.0 0;
    Depth2    "depth-2"    "#d9ecb4" "#3b532c" 0.0 0;
    Depth3    "depth-3"    "#bce3bb" "#2b4f38" 0.0 0;
    Depth4    "depth-4"    "#a0d8c8" "#1f4944" 0.0 0;
    Depth5    "depth-5"    "#8ccbd6" "#1b414e" 0.0 0;
    Depth6    "depth-6"    "#86b8dc" "#1e3654" 0.0 0;
    Depth7    "depth-7"    "#8ea3d8" "#242b55" 0.0 0;
    Grid      "grid"       "#dedbd2" "#2f3842" 1.0 0;
    Shade     "shade"      "#66707e" "#7d8896" 0.0 0;
    Wall      "wall"       "#474f5c" "#626d7b" 0.0 0;
    Rule      "rule"       "#9aa1ab" "#4d5865" 0.7 0;
    Slash     "slash"      "#ffffff" "#ffffff" 1.0 0;
    Edge      "edge"       "#68717d" "#98a3b0" 1.2 0;
    Cage      "cage"       "#1d232b" "#e9eef3" 0.8 2;
    Notch     "notch"      "#00805a" "#4fd1a1" 0.0 0;
    Light     "light"      "#e89a00" "#ffc233" 2.6 0;
    LightTip  "light-tip"  "#e89a00" "#ffc233" 0.0 0;
    Route     "route"      "#0b6bc2" "#5cb8ff" 2.6 0;
    RouteTip  "route-tip"  "#0b6bc2" "#5cb8ff" 0.0 0;
    Track0    "track-0"    "#0b6bc2" "#5cb8ff" 1.5 0;
    Track1    "track-1"    "#b85c00" "#f5a94d" 1.5 0;
    Track2    "track-2"    "#00805a" "#4fd1a1" 1.5 0;
    Track3    "track-3"    "#a3309a" "#f28be6" 1.5 0;
    Track4    "track-4"    "#c22a14" "#ff8b7a" 1.5 0;
    Track5    "track-5"    "#474f5c" "#b8c2cf" 1.5 0;
    Division  "division"   "#0b6bc2" "#5cb8ff" 3.2 0;
    Room      "room"       "#1d232b" "#e9eef3" 2.6 0;
    Link      "link"       "#0b6bc2" "#5cb8ff" 4.2 0;
    Disc      "disc"       "#ffffff" "#12161b" 0.0 0;
    White     "white"      "#ffffff" "#ffffff" 0.0 0;
    Black     "black"      "#1d232b" "#000000" 0.0 0;
    Emitter   "emitter"    "#a84f00" "#ffd980" 0.0 0;
    Solid     "solid"      "#1d232b" "#e9eef3" 0.0 0;
    Thick     "thick"      "#1d232b" "#e9eef3" 3.6 0;
    Thin      "thin"       "#1d232b" "#e9eef3" 1.7 0;
    Dashed    "dashed"     "#1d232b" "#e9eef3" 3.0 5;
    Hue0      "hue-0"      "#0b6bc2" "#5cb8ff" 0.0 0;
    Hue1      "hue-1"      "#b85c00" "#f5a94d" 0.0 0;
    Hue2      "hue-2"      "#00805a" "#4fd1a1" 0.0 0;
    Hue3      "hue-3"      "#a3309a" "#f28be6" 0.0 0;
    Hue4      "hue-4"      "#c22a14" "#ff8b7a" 0.0 0;
    Hue5      "hue-5"      "#474f5c" "#b8c2cf" 0.0 0;
    Chosen    "chosen"     "#a3309a" "#f28be6" 2.0 0;
    End       "end"        "#0b6bc2" "#5cb8ff" 2.0 0;
    Flag      "flag"       "#d32f17" "#ff7a66" 3.0 4;
    Letter    "letter"     "#1d232b" "#e9eef3" 0.0 0;
    Answer    "answer"     "#0b6bc2" "#5cb8ff" 0.0 0;
    Note      "note"       "#3d4652" "#c5ced8" 0.0 0;
    OnShade   "on-shade"   "#ffffff" "#12161b" 0.0 0;
    OnWall    "on-wall"    "#ffffff" "#ffffff" 0.0 0;
    OnPiece   "on-piece"   "#ffffff" "#12161b" 0.0 0;
    Faint     "faint"      "#68717d" "#98a3b0" 0.0 0;
}

impl Pen {
    /// The pen so many after this one, in a numbered series.
    pub fn after(self, count: usize) -> Self {
        PENS[self as usize + count]
    }

    pub fn ink(self) -> &'static Ink {
        &INKS[self as usize]
    }
}

pub type Stamp = (Pen, String);

const SQUARE: &str = "m-16-16h32v32h-32z";
const STAR: &str = "m0-11l3.2 7.6l8.2 .7l-6.2 5.4l1.9 8l-7.1-4.2l-7.1 4.2l1.9-8l-6.2-5.4l8.2-.7z";
/// By [`Form::Ground`]'s number, in rotation.
const GROUNDS: [Pen; 4] = [Pen::Gate, Pen::Counted, Pen::Travelled, Pen::Lit];
const FRAME: &str = "m-9-14h18q5 0 5 5v18q0 5-5 5h-18q-5 0-5-5v-18q0-5 5-5z";

fn stamp(pen: Pen, path: &str) -> Stamp {
    (pen, path.to_owned())
}

pub fn square(pen: Pen) -> Stamp {
    stamp(pen, SQUARE)
}

pub fn circle(pen: Pen, radius: f32) -> Stamp {
    let (across, arc) = (2.0 * radius, format!("a{radius} {radius} 0 1 0"));
    (pen, format!("m-{radius} 0{arc} {across} 0{arc}-{across} 0z"))
}

/// In cells.
fn step_length(heading: Heading) -> f32 {
    if Headings::FOUR.contains(heading) { 1.0 } else { std::f32::consts::SQRT_2 }
}

/// An arrowhead that points in a heading, with its base and its tip at these distances from the centre.
pub fn arrowhead(pen: Pen, heading: Heading, [base, tip]: [f32; 2], half_width: f32) -> Stamp {
    let (down, right) = heading.delta();
    let length = step_length(heading);
    let point = |along: f32, aside: f32| {
        let tenths = |value: f32| (10.0 * value / length).round() / 10.0 + 0.0;
        let (down, right) = (down as f32, right as f32);
        format!("{} {}", tenths(along * right - aside * down), tenths(along * down + aside * right))
    };
    (pen, format!("m{}l{}l{}z", point(tip, 0.0), point(base - tip, half_width), point(0.0, -2.0 * half_width)))
}

pub fn form(form: Form) -> Vec<Stamp> {
    match form {
        Form::Floor | Form::Plain | Form::Written => Vec::new(),
        Form::Gate => vec![square(Pen::Gate)],
        Form::Block => vec![square(Pen::Wall)],
        Form::Hole => vec![circle(Pen::Solid, 11.0)],
        Form::Mirror { rises, is_partial } => {
            let pen = if is_partial { Pen::Dashed } else { Pen::Thick };
            vec![stamp(pen, if rises { "m-9 9l18-18" } else { "m-9-9l18 18" })]
        }
        Form::Bar { is_upright: true, splits: true } => vec![stamp(Pen::Thin, "m-3.5-11v22m7 0v-22")],
        Form::Bar { is_upright: false, splits: true } => vec![stamp(Pen::Thin, "m-11-3.5h22m0 7h-22")],
        Form::Bar { is_upright, .. } => vec![stamp(Pen::Thick, if is_upright { "m0-11v22" } else { "m-11 0h22" })],
        Form::Junction(exits) => {
            let tips = exits.iter().map(|heading| arrowhead(Pen::Solid, heading, [6.0, 12.5], 4.0));
            tips.chain([circle(Pen::Disc, 4.0), circle(Pen::Thin, 4.0)]).collect()
        }
        Form::Ground(number) => vec![square(GROUNDS[number % GROUNDS.len()])],
        Form::Pearl { is_black } => {
            vec![circle(if is_black { Pen::Black } else { Pen::White }, 10.5), circle(Pen::Thin, 10.5)]
        }
        Form::Shaded => vec![square(Pen::Shade)],
        Form::Star => vec![stamp(Pen::Answer, STAR)],
    }
}

/// The stamps of a tile.
pub fn piece(glyph: &Glyph) -> Vec<Stamp> {
    let mut stamps = match glyph.form {
        Form::Block if !glyph.emits.is_empty() => vec![square(Pen::Gate)],
        Form::Block if glyph.is_chosen => vec![stamp(Pen::Wall, "m-10-10h20v20h-20z")],
        Form::Pearl { .. } if glyph.is_chosen => [form(glyph.form), vec![circle(Pen::End, 10.5)]].concat(),
        own => form(own),
    };
    if !glyph.emits.is_empty() {
        let hub = if glyph.is_lettered { 7.5 } else { 5.5 };
        let half_width = if glyph.emits.len() > Headings::FOUR.len() { 2.6 } else { 4.2 };
        stamps
            .extend(glyph.emits.iter().map(|heading| arrowhead(Pen::Emitter, heading, [hub + 1.0, 14.0], half_width)));
        stamps.push(circle(Pen::Emitter, hub));
    }
    stamps.extend(glyph.is_framed().then(|| stamp(Pen::Chosen, FRAME)));
    stamps
}

/// The pen and the size of the text on a tile, if it has any.
pub fn lettering(glyph: &Glyph) -> Option<(Pen, usize)> {
    glyph.is_lettered.then_some(match glyph.form {
        _ if !glyph.emits.is_empty() => (Pen::OnPiece, 11),
        Form::Hole => (Pen::OnPiece, 13),
        Form::Block => (Pen::OnWall, 16),
        Form::Written => (Pen::Answer, 18),
        _ => (Pen::Letter, 15),
    })
}

/// What keeps a letter legible where a line runs under it.
pub fn letter_backing() -> Stamp {
    circle(Pen::Disc, 8.5)
}

pub fn badge(badge: Badge, highlight: Highlight) -> Vec<Stamp> {
    match (badge, highlight) {
        (Badge::Counted, Highlight::Lit) => vec![square(Pen::Lit)],
        (Badge::Counted, Highlight::Travelled) => vec![square(Pen::Travelled)],
        (Badge::Counted, Highlight::Chosen) => Vec::new(),
        (Badge::Counted, Highlight::Own) => vec![square(Pen::Counted), stamp(Pen::Notch, "m-16-16h9l-9 9z")],
        (Badge::Start, _) => vec![circle(Pen::Disc, 11.0), circle(Pen::End, 11.0)],
        (Badge::Finish, _) => vec![circle(Pen::Disc, 13.5), circle(Pen::End, 13.5), circle(Pen::End, 9.8)],
        (Badge::Flagged, _) => vec![square(Pen::Flag)],
    }
}

/// The stamps for a step in one heading.
#[derive(Serialize)]
pub struct Stroke {
    /// To the centre of the next place.
    pub whole: Stamp,
    /// To the edge of the cell.
    pub half: Stamp,
    pub tip: Stamp,
}

/// By heading, the strokes of the light, and then those of the traveller.
pub fn strokes() -> [[Stroke; 8]; 2] {
    [(Pen::Light, Pen::LightTip), (Pen::Route, Pen::RouteTip)].map(|(line, tip)| {
        std::array::from_fn(|index| {
            let heading = Heading::from_index(index);
            let (down, right) = heading.delta();
            let edge = 16.0 * step_length(heading);
            let reach = |length: isize| (line, format!("l{} {}", length * right, length * down));
            Stroke { whole: reach(32), half: reach(14), tip: arrowhead(tip, heading, [edge - 5.5, edge + 2.5], 4.4) }
        })
    })
}

/// The stamps for a line of the legend, and the cell whose text goes with them.
pub fn sample(figure: &Figure, sample: Sample) -> (Vec<Stamp>, Option<Place>) {
    let line = |pen, tip| vec![stamp(pen, "m-14 0h28"), arrowhead(tip, Heading::RIGHT, [-5.0, 7.0], 6.5)];
    match sample {
        Sample::Cell(cell) => (piece(figure.glyph(cell)), Some(cell)),
        Sample::Light => (line(Pen::Light, Pen::LightTip), None),
        Sample::Traveller => (line(Pen::Route, Pen::RouteTip), None),
        Sample::Badge(one) => (badge(one, figure.highlight), None),
        Sample::Wash => {
            let pens = figure.wash.iter().flat_map(|wash| [0, 2, 5, 7].map(|tone| wash.pen_of(tone)));
            (pens.zip((-16..).step_by(8)).map(|(pen, x)| (pen, format!("m{x}-16h8v32h-8z"))).collect(), None)
        }
        // Each medium draws things in its own way.
        Sample::Thing(_) => (Vec::new(), None),
    }
}
