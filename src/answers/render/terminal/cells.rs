//! A board in characters, cell by cell.

use anstyle::Style;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::contents::CellText;
use super::{BadgeMarks, COUNTED, FAINT, LIGHT, PLAIN, ROUTE, Spans, is_marked, marked_badge, ruler, span};
use crate::answers::render::ARROWS;
use crate::answers::render::figure::{Badge, Figure};
use crate::answers::render::glyph::Form;
use crate::answers::render::legend::Sample;
use crate::answers::render::trail::stops_light;
use crate::answers::render::window::Window;
use crate::answers::solve::side_bits;
use crate::base::geometry::{Heading, Headings, Place};
use crate::meaning::things::Item;

/// By a bit for each of up, right, down and left.
const LINES: [&str; 16] = ["·", "│", "─", "╰", "│", "│", "╭", "├", "─", "╯", "─", "┴", "╮", "┤", "┬", "┼"];

pub const TAKE_OFF: &str = "↷";
pub const LANDING: &str = "»";

/// The lines that touch one place.
struct Flow {
    leaves: Headings,
    arrives: Headings,
    style: Style,
}

impl Flow {
    fn at(figure: &Figure, place: Place) -> Self {
        let mut flow = Self { leaves: Headings::NONE, arrives: Headings::NONE, style: PLAIN };
        for (trail, style) in [(&figure.light, LIGHT), (&figure.traveller, ROUTE)] {
            let Some(trail) = trail else { continue };
            let sends = |&heading: &Heading| {
                let from = figure.ahead(place, heading.opposite());
                from.is_some_and(|from| trail.leaves[from.index()].contains(heading))
                    && !stops_light(&figure.scene, place)
            };
            let leaves = trail.leaves[place.index()];
            let arrives: Headings = Headings::EIGHT.iter().filter(sends).collect();
            if !(leaves | arrives).is_empty() {
                flow = Self { leaves: flow.leaves | leaves, arrives: flow.arrives | arrives, style };
            }
        }
        flow
    }

    fn sides(&self) -> Headings {
        self.leaves | self.arrives.turned(2)
    }

    /// The line across an empty cell: an arrow wherever it runs straight and one way.
    fn line(&self) -> Option<&'static str> {
        let (sides, travel) = (self.sides(), self.leaves | self.arrives);
        let crosses =
            |index| sides.contains(Heading::from_index(index)) || sides.contains(Heading::from_index(index + 4));
        Some(match (side_bits(sides), crosses(1), crosses(3)) {
            _ if travel.len() <= 1 => ARROWS[travel.iter().next()?.index()],
            (square, false, false) => LINES[square],
            (0, true, false) => "╱",
            (0, false, true) => "╲",
            (0, true, true) => "╳",
            _ => "+",
        })
    }

    /// The pads of a cell. Beside a piece they also say which way things leave it.
    fn pads(&self, has_arrows: bool) -> [&'static str; 2] {
        let mut pads = [Heading::LEFT, Heading::RIGHT].map(|side| match self.sides().contains(side) {
            true if has_arrows && self.leaves.contains(side) => ARROWS[side.index()],
            true => "─",
            false => " ",
        });
        let others: Vec<Heading> = self.leaves.iter().filter(|heading| heading.delta().0 != 0).collect();
        let spare = [" ", "─"].iter().find_map(|free| pads.iter().rposition(|pad| pad == free));
        if let Some(spare) = spare.filter(|_| has_arrows && !others.is_empty()) {
            pads[spare] = if let [only] = others[..] { ARROWS[only.index()] } else { "↕" };
        }
        pads
    }
}

/// A board drawn cell by cell.
pub struct Grid<'a> {
    pub figure: &'a Figure<'a>,
    /// The width of the widest glyph.
    pub inner: usize,
    pub has_pads: bool,
    /// Where jumps leave.
    pub take_offs: FxHashSet<Place>,
    pub landings: FxHashSet<Place>,
}

impl Grid<'_> {
    pub fn lines(&self, window: &Window, margin: usize) -> Vec<Spans> {
        let (shape, cell) = (self.figure.shape(), self.inner + if self.has_pads { 2 } else { 0 });
        let every = if window.cols.end().to_string().len() < cell { 1 } else { 10 };
        let numbers = window.cols.clone().map(|col| if col > shape.cols { 0 } else { col });
        let line = |row: usize| {
            let number = if (1..=shape.rows).contains(&row) { row.to_string() } else { String::new() };
            let cells = window.cols.clone().flat_map(|col| self.cell(shape.place(row, col)));
            [(FAINT, format!("{number:>0$} ", margin - 1))].into_iter().chain(cells).collect()
        };
        [ruler(numbers, margin, cell, every)].into_iter().chain(window.rows.clone().map(line)).collect()
    }

    fn cell(&self, place: Place) -> Spans {
        let (figure, glyph, flow) = (self.figure, self.figure.glyph(place), Flow::at(self.figure, place));
        let badge = marked_badge(figure, place);
        let contents = CellText::of(figure, place);
        let is_symbol = matches!(glyph.form, Form::Plain | Form::Gate) && glyph.emits.is_empty() && !glyph.is_chosen;
        let is_empty = contents.is_empty || (is_symbol && !self.has_pads && figure.things.is_none());
        let (takes_off, lands) = (self.take_offs.contains(&place), self.landings.contains(&place));
        let centre = match (badge, flow.line().filter(|_| is_empty)) {
            (Some(badge), _) if !self.has_pads && badge != Badge::Counted => {
                let marks = BadgeMarks::of(badge);
                span(marks.style, marks.alone)
            }
            (_, Some(line)) => span(flow.style, line),
            _ if is_empty && (takes_off || lands) => span(ROUTE, "•"),
            (Some(Badge::Counted), None) if is_empty => span(COUNTED, "░"),
            _ => (contents.style, contents.text),
        };
        let (style, pads) = match badge {
            Some(badge) if !glyph.is_chosen || badge == Badge::Flagged || figure.is_in_doubt(place) => {
                let marks = BadgeMarks::of(badge);
                (marks.style, marks.pads)
            }
            _ if takes_off || lands => {
                let [left, right] = flow.pads(false);
                (ROUTE, [if lands { LANDING } else { left }, if takes_off { TAKE_OFF } else { right }])
            }
            _ if flow.sides().is_empty() || glyph.is_chosen => (contents.pad_style, contents.pads),
            _ => (flow.style, flow.pads(!is_empty && glyph.emits.is_empty())),
        };
        self.padded(centre, style, pads)
    }

    fn padded(&self, centre: (Style, String), style: Style, [left, right]: [&str; 2]) -> Spans {
        let filler = if ["─", "█", "░"].contains(&right) { right } else { " " };
        let slack = span(style, &filler.repeat(self.inner.saturating_sub(centre.1.width())));
        if self.has_pads { vec![span(style, left), centre, slack, span(style, right)] } else { vec![centre, slack] }
    }

    pub fn sample(&self, sample: Sample) -> Option<Spans> {
        Some(match sample {
            Sample::Cell(cell) | Sample::Thing(Item { place: cell, .. }) => {
                let is_thing = matches!(sample, Sample::Thing(_));
                let one =
                    if is_thing { CellText::of(self.figure, cell) } else { CellText::of_glyph(self.figure, cell) };
                let mut spans =
                    self.padded((one.style, one.text), one.pad_style, if is_thing { [""; 2] } else { one.pads });
                spans.retain(|(_, text)| !text.trim().is_empty());
                spans
            }
            Sample::Wash if self.figure.wash.as_ref()?.is_distance => vec![span(FAINT, "0 1 2")],
            Sample::Wash => vec![span(PLAIN, "┌┘")],
            Sample::Light => vec![span(LIGHT, "─→─")],
            Sample::Traveller => vec![span(ROUTE, "─→─")],
            Sample::Badge(badge) if !is_marked(self.figure, badge) => return None,
            Sample::Badge(badge) => match BadgeMarks::of(badge) {
                BadgeMarks { style, pads: [left, right], .. } if self.has_pads => {
                    vec![(style, format!("{left}{}{right}", if badge == Badge::Counted { left } else { " " }))]
                }
                BadgeMarks { style, alone, .. } => vec![span(style, alone)],
            },
        })
    }
}
