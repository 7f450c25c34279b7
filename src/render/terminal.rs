//! Drawing a figure in characters.
//!
//! Colour only repeats what the characters say. A cell is its glyph between two pads, which carry
//! lines and badges. Where that is too wide the pads go, and then each character stands for a block.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::figure::{Badge, Figure, Highlight, Sample};
use super::glyph::Form;
use super::overview::{Blocks, Shade};
use super::window::Window;
use crate::geometry::{Heading, Headings, Place};
use crate::report::visible;

/// A taller board is drawn in blocks: more lines than this are too many to scroll through.
const MOST_ROWS: usize = 250;
const ARROWS: [&str; 8] = ["↑", "↗", "→", "↘", "↓", "↙", "←", "↖"];
/// By a bit for each of up, right, down and left.
const LINES: [&str; 16] = ["·", "│", "─", "╰", "│", "│", "╭", "├", "─", "╯", "─", "┴", "╮", "┤", "┬", "┼"];
const EMITTERS: [&str; 16] = ["*", "▲", "►", "┗", "▼", "┃", "┏", "┣", "◄", "┛", "━", "┻", "┓", "┫", "┳", "☼"];
const DENSITIES: [&str; 5] = ["·", "░", "▒", "▓", "█"];

const PLAIN: Style = Style::new();
const FAINT: Style = Style::new().dimmed();
const STRONG: Style = Style::new().bold();
const LIGHT: Style = AnsiColor::Yellow.on_default();
const ROUTE: Style = AnsiColor::Cyan.on_default();
const COUNTED: Style = AnsiColor::Green.on_default();
const CHOSEN: Style = AnsiColor::Magenta.on_default().bold();
const FLAGGED: Style = AnsiColor::Red.on_default().bold();

/// Where a figure is drawn.
#[derive(Clone, Copy)]
pub struct Screen {
    pub columns: usize,
    pub lines: usize,
    pub has_colour: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Self { columns: 120, lines: 60, has_colour: false }
    }
}

/// Pieces of text, each in one style.
type Spans = Vec<(Style, String)>;

fn span(style: Style, text: &str) -> (Style, String) {
    (style, text.to_owned())
}

fn width(spans: &Spans) -> usize {
    spans.iter().map(|(_, text)| text.width()).sum()
}

impl Screen {
    /// A caption, the board and a legend.
    pub fn draw(self, figure: &Figure, window: Window) -> String {
        let cells = window.within(figure.shape());
        let part = cells.describe(figure.shape()).map(|part| format!("; {part}")).unwrap_or_default();
        let mut lines = vec![vec![span(STRONG, &visible(&figure.caption)), span(PLAIN, &part)]];
        let window = figure.with_rim(&cells);
        let margin = window.rows.end().to_string().len() + 1;
        let room = self.columns.saturating_sub(margin).max(8);
        let is_small = window.height() <= MOST_ROWS && window.width() <= room;
        let widths = window.places(figure.shape()).map(|(_, _, place)| piece(figure, place).1.width());
        let inner = if is_small { widths.fold(1, usize::max) } else { usize::MAX };

        let keys = if inner <= room / window.width() {
            let grid = Grid { figure, inner, has_pads: inner + 2 <= room / window.width() };
            lines.extend(grid.lines(&window, margin));
            figure.legend().into_iter().filter_map(|(sample, label)| Some((grid.sample(sample)?, label))).collect()
        } else {
            let blocks = Blocks::fitting(window.clone(), self.lines.saturating_sub(8).max(8), room, 2);
            overview(figure, &blocks, margin, &mut lines)
        };
        self.wrap_legend(keys, &mut lines);
        lines.iter().map(|line| self.paint(line)).collect()
    }

    fn wrap_legend(self, keys: Vec<(Spans, String)>, lines: &mut Vec<Spans>) {
        let mut line = Spans::new();
        for (mut key, label) in keys {
            key.push(span(PLAIN, &format!(" {}", visible(&label))));
            if !line.is_empty() && width(&line) + width(&key) > self.columns.min(100) {
                lines.push(std::mem::take(&mut line));
            }
            line.extend(key.into_iter().chain([span(PLAIN, "    ")]));
        }
        lines.extend((!line.is_empty()).then_some(line));
    }

    fn paint(self, line: &Spans) -> String {
        let mut painted = String::new();
        for run in line.chunk_by(|one, next| one.0 == next.0) {
            let text: String = run.iter().map(|(_, text)| text.as_str()).collect();
            let style = if self.has_colour && !text.trim().is_empty() { run[0].0 } else { PLAIN };
            let _ = write!(painted, "{style}{text}{style:#}");
        }
        format!("{}\n", painted.trim_end())
    }
}

/// Column numbers, as many as fit, above cells of a given width. A zero is left out.
fn ruler(numbers: impl Iterator<Item = usize>, margin: usize, cell: usize, every: usize) -> Spans {
    let mut line = String::new();
    for (at, number) in numbers.enumerate().filter(|&(at, number)| number > 0 && (at == 0 || number % every == 0)) {
        let label = number.to_string();
        let start = margin + at * cell + cell.saturating_sub(label.len()) / 2;
        if start > line.len() {
            let _ = write!(line, "{:gap$}{label}", "", gap = start - line.len());
        }
    }
    vec![(FAINT, line)]
}

/// The four square headings as bits from the lowest, clockwise from up.
fn square(headings: Headings) -> usize {
    (headings & Headings::FOUR).iter().map(|heading| 1 << heading.quarter()).sum()
}

/// What stands on a place.
fn piece(figure: &Figure, place: Place) -> (Style, String) {
    let glyph = figure.glyph(place);
    let is_shown = figure.scene.problem.rules.piece(figure.scene.tiles[place.index()]).shown.is_some();
    let symbol = || visible(&figure.text(place)).into_owned();
    let (style, text) = match glyph.form {
        _ if !figure.shape().is_cell(place) => (PLAIN, " ".to_owned()),
        Form::Mirror { rises, .. } => span(STRONG, if rises { "/" } else { "\\" }),
        Form::Bar { is_upright, splits: true } => span(STRONG, if is_upright { "║" } else { "═" }),
        Form::Bar { is_upright, splits: false } => span(STRONG, if is_upright { "|" } else { "-" }),
        _ if is_shown => (STRONG, symbol()),
        _ if !glyph.emits.is_empty() => span(LIGHT.bold(), EMITTERS[square(glyph.emits)]),
        Form::Floor => span(FAINT, LINES[0]),
        Form::Block if !glyph.is_lettered => span(FAINT, "█"),
        _ => (PLAIN, symbol()),
    };
    (if glyph.is_chosen { CHOSEN } else { style }, text)
}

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
                from.is_some_and(|from| trail.leaves[from.index()].contains(heading)) && !figure.scene.blocks(place)
            };
            let (leaves, arrives): (_, Headings) =
                (trail.leaves[place.index()], Headings::EIGHT.iter().filter(sends).collect());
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
        Some(match (square(sides), crosses(1), crosses(3)) {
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

/// How a badge is written: around a glyph, or in place of one.
fn badge_marks(badge: Badge) -> (Style, [&'static str; 2], &'static str) {
    match badge {
        Badge::Counted => (COUNTED, ["░", "░"], "░"),
        Badge::Start => (ROUTE.bold(), ["(", ")"], "S"),
        Badge::Finish => (ROUTE.bold(), ["<", ">"], "F"),
        Badge::Flagged => (FLAGGED, ["{", "}"], "!"),
    }
}

/// A board drawn cell by cell.
struct Grid<'a> {
    figure: &'a Figure<'a>,
    /// The width of the widest glyph.
    inner: usize,
    has_pads: bool,
}

impl Grid<'_> {
    fn lines(&self, window: &Window, margin: usize) -> Vec<Spans> {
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

    fn shows(&self, badge: Badge) -> bool {
        badge != Badge::Counted || self.figure.highlight == Highlight::Own
    }

    fn cell(&self, place: Place) -> Spans {
        let (figure, glyph, flow) = (self.figure, self.figure.glyph(place), Flow::at(self.figure, place));
        let badge = Badge::ALL.into_iter().rfind(|&badge| figure.has(badge, place) && self.shows(badge));
        let is_symbol = matches!(glyph.form, Form::Plain | Form::Gate) && glyph.emits.is_empty() && !glyph.is_chosen;
        let is_empty = glyph.form == Form::Floor || !figure.shape().is_cell(place) || (is_symbol && !self.has_pads);
        let centre = match (badge, flow.line().filter(|_| is_empty)) {
            (Some(badge), _) if !self.has_pads && badge != Badge::Counted => {
                span(badge_marks(badge).0, badge_marks(badge).2)
            }
            (_, Some(line)) => span(flow.style, line),
            (Some(Badge::Counted), None) if is_empty => span(COUNTED, "░"),
            _ => piece(figure, place),
        };
        let (style, pads) = match badge {
            Some(badge) if !glyph.is_chosen || badge == Badge::Flagged => (badge_marks(badge).0, badge_marks(badge).1),
            _ if flow.sides().is_empty() || glyph.is_chosen => self.own_pads(place),
            _ => (flow.style, flow.pads(!is_empty && glyph.emits.is_empty())),
        };
        self.padded(centre, style, pads)
    }

    fn own_pads(&self, place: Place) -> (Style, [&'static str; 2]) {
        let glyph = self.figure.glyph(place);
        match glyph.form {
            _ if glyph.is_chosen => (CHOSEN, ["[", "]"]),
            Form::Block if self.figure.shape().is_cell(place) => (FAINT, ["█", "█"]),
            Form::Gate => (FAINT, ["▒", "▒"]),
            _ => (PLAIN, [" ", " "]),
        }
    }

    fn padded(&self, centre: (Style, String), style: Style, [left, right]: [&str; 2]) -> Spans {
        let filler = if ["─", "█", "░"].contains(&right) { right } else { " " };
        let slack = span(style, &filler.repeat(self.inner.saturating_sub(centre.1.width())));
        if self.has_pads { vec![span(style, left), centre, slack, span(style, right)] } else { vec![centre, slack] }
    }

    fn sample(&self, sample: Sample) -> Option<Spans> {
        Some(match sample {
            Sample::Cell(cell) => {
                let (style, pads) = self.own_pads(cell);
                let mut spans = self.padded(piece(self.figure, cell), style, pads);
                spans.retain(|(_, text)| !text.trim().is_empty());
                spans
            }
            Sample::Light => vec![span(LIGHT, "─→─")],
            Sample::Traveller => vec![span(ROUTE, "─→─")],
            Sample::Badge(badge) if !self.shows(badge) => return None,
            Sample::Badge(badge) => match badge_marks(badge) {
                (style, [left, right], _) if self.has_pads => vec![(style, format!("{left} {right}"))],
                (style, _, alone) => vec![span(style, alone)],
            },
        })
    }
}

/// Draws a character for each block of cells, and gives the legend.
fn overview(figure: &Figure, blocks: &Blocks, margin: usize, lines: &mut Vec<Spans>) -> Vec<(Spans, String)> {
    let tallies = blocks.tally(figure);
    let blocks_with = |shade: Shade| tallies.iter().filter(|tally| tally[shade as usize] > 0).count();
    let badge_label = |badge| figure.label(badge).map(str::to_owned);
    // What is rare gets a character of its own, and the first of the rest is shown by its density.
    let badges = [(Shade::Flagged, Badge::Flagged), (Shade::Start, Badge::Start), (Shade::Finish, Badge::Finish)];
    let badges = badges.map(|(shade, badge)| (shade, badge_marks(badge).0, badge_marks(badge).2, badge_label(badge)));
    let chosen =
        (Shade::Chosen, CHOSEN, "◆", (8 * blocks_with(Shade::Chosen) < tallies.len()).then(|| "chosen".into()));
    let route = (Shade::Traveller, ROUTE.bold(), "•", figure.is_route.then(|| "best route".into()));
    let rare: Vec<_> =
        badges.into_iter().chain([chosen, route]).filter(|one| one.3.is_some() && blocks_with(one.0) > 0).collect();
    let common = [
        (Shade::Counted, COUNTED, badge_label(Badge::Counted)),
        (Shade::Light, LIGHT, Some("light".into())),
        (Shade::Traveller, ROUTE, (!figure.is_route).then(|| "traveller".into())),
        (Shade::Wall, FAINT, Some("walls".into())),
    ];
    let dense = common.into_iter().find(|one| one.2.is_some() && blocks_with(one.0) > 0);

    let firsts = blocks.window.cols.clone().step_by(blocks.width).enumerate();
    lines.push(ruler(firsts.map(|(at, col)| if at % 10 == 0 { col.max(1) } else { 0 }), margin, 1, 1));
    for (row, tallies) in blocks.window.rows.clone().step_by(blocks.height).zip(tallies.chunks(blocks.across())) {
        let block = |tally: &[u32; Shade::COUNT]| match (rare.iter().find(|one| tally[one.0 as usize] > 0), &dense) {
            (Some(&(_, style, mark, _)), _) => span(style, mark),
            (None, Some((shade, style, _))) => {
                let quarters = (4 * tally[*shade as usize]).div_ceil(tally[Shade::Any as usize]);
                span(*style, DENSITIES[quarters as usize])
            }
            (None, None) => span(FAINT, DENSITIES[0]),
        };
        lines.push([(FAINT, format!("{row:>0$} ", margin - 1))].into_iter().chain(tallies.iter().map(block)).collect());
    }
    let scale = format!("a character is {} by {} cells; --window ROWS,COLS shows a part", blocks.height, blocks.width);
    lines.push(vec![(PLAIN, scale)]);
    let rare = rare.into_iter().map(|(_, style, mark, label)| (style, mark, label));
    let keys = rare.chain(dense.map(|(_, style, label)| (style, "░▒▓█", label)));
    keys.filter_map(|(style, mark, label)| Some((vec![span(style, mark)], label?))).collect()
}
