//! Drawing a figure in characters.
//!
//! Colour only repeats what the characters say. A cell is its glyph between two pads, which carry
//! lines and badges. Where that is too wide the pads go, and then each character stands for a block.

mod blocks;
mod cells;
mod contents;
mod ruled;

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::figure::{Badge, Figure, Highlight};
use super::inscription::{Centre, Inscription};
use super::overview::Blocks;
use super::window::Window;
use super::wrapped;
use crate::answers::wording::visible;
use crate::base::geometry::Place;
use cells::{Grid, LANDING, TAKE_OFF};
use contents::CellText;
use ruled::Ruled;

/// A taller board is drawn in blocks: more lines than this are too many to scroll through.
const MOST_ROWS: usize = 250;
/// The jumps that are listed.
const MOST_JUMPS: usize = 12;
/// Between two boards that stand side by side.
const GAP: usize = 4;

const PLAIN: Style = Style::new();
const FAINT: Style = Style::new().dimmed();
const STRONG: Style = Style::new().bold();
const LIGHT: Style = AnsiColor::Yellow.on_default();
const ROUTE: Style = AnsiColor::Cyan.on_default();
const ANSWER: Style = AnsiColor::Cyan.on_default();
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

/// The samples of a legend, each with its label.
type Keys = Vec<(Spans, String)>;

fn span(style: Style, text: &str) -> (Style, String) {
    (style, text.to_owned())
}

fn width(spans: &Spans) -> usize {
    spans.iter().map(|(_, text)| text.width()).sum()
}

impl Screen {
    /// A caption, the board and a legend. A first and a last state stand side by side if they fit.
    pub fn draw(self, figure: &Figure, window: Window) -> String {
        let cells = window.within(figure.shape());
        let part = cells.describe(figure.shape()).map(|part| format!("; {part}")).unwrap_or_default();
        let caption = if figure.is_blank { figure.title() } else { figure.caption.clone() };
        let (mut boards, mut keys) = (Vec::<Spans>::new(), Keys::new());
        for (frame, name) in figure.frames() {
            let (mut board, mut own) = self.board(frame, &cells);
            board.splice(..0, (!name.is_empty()).then(|| vec![span(PLAIN, &visible(name))]));
            own.retain(|key| keys.iter().all(|known| known.1 != key.1));
            keys.extend(own);
            let [taken, needed] = [&boards, &board].map(|lines| lines.iter().map(width).max().unwrap_or(0));
            if boards.len() == board.len() && taken + GAP + needed <= self.columns {
                for (line, beside) in boards.iter_mut().zip(board) {
                    line.push((PLAIN, " ".repeat(taken + GAP - width(line))));
                    line.extend(beside);
                }
            } else {
                boards.extend(board);
            }
        }
        let mut lines = vec![vec![span(STRONG, &visible(&caption)), span(PLAIN, &part)]];
        lines.extend(boards);
        self.wrap_legend(keys, &mut lines);
        let notes = figure.notes.iter().cloned().chain(jumps_in_words(figure));
        let notes = notes.flat_map(|note| wrapped(&visible(&note), self.columns.min(100)));
        lines.extend(notes.map(|note| vec![(PLAIN, note)]));
        lines.iter().map(|line| self.paint(line)).collect()
    }

    /// One board in the most detailed form that fits, and its legend.
    fn board(self, figure: &Figure, cells: &Window) -> (Vec<Spans>, Keys) {
        let window = figure.with_rim(cells);
        let margin = window.rows.end().to_string().len() + 1;
        let room = self.columns.saturating_sub(margin).max(8);
        let is_small = window.height() <= MOST_ROWS && window.width() <= room;
        let widths = window.places(figure.shape()).map(|(_, _, place)| CellText::of(figure, place).text.width());
        let inner = if is_small { widths.fold(1, usize::max) } else { usize::MAX };
        let cell_room = room / window.width();
        if inner > cell_room {
            let down = self.lines.saturating_sub(8).max(8);
            return blocks::draw(figure, &Blocks::fitting(window.clone(), down, room, 2), margin);
        }

        let (take_offs, landings) = figure.trails().flat_map(|trail| &trail.jumps).copied().unzip();
        let grid = Grid { figure, inner, has_pads: inner + 2 <= cell_room, take_offs, landings };
        let samples = figure.legend().into_iter().filter_map(|(sample, label)| Some((grid.sample(sample)?, label)));
        let mut keys: Keys = samples.chain(given_key(figure, cells)).collect();
        if !grid.take_offs.is_empty() {
            keys.push((vec![(ROUTE, format!("{TAKE_OFF} {LANDING}"))], "a jump".to_owned()));
        }
        let ruled = (window == *cells && Ruled::suits(figure)).then(|| Ruled::draw(figure, cells, self.columns));
        (ruled.flatten().unwrap_or_else(|| grid.lines(&window, margin)), keys)
    }

    fn wrap_legend(self, keys: Keys, lines: &mut Vec<Spans>) {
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

/// What the full stop after a given means, if a solved pencil puzzle has one in sight.
fn given_key(figure: &Figure, cells: &Window) -> Option<(Spans, String)> {
    if figure.pencil.is_none() || figure.is_blank {
        return None;
    }
    cells.places(figure.shape()).find_map(|(.., cell)| {
        let Centre::Given(text) = Inscription::at(figure, cell).centre else { return None };
        Some((vec![(STRONG, format!("{}.", visible(&text)))], "given".to_owned()))
    })
}

/// Characters cannot draw an arc, so the ends of each jump are named.
fn jumps_in_words(figure: &Figure) -> Option<String> {
    let jumps: Vec<_> = figure.trails().flat_map(|trail| &trail.jumps).collect();
    let ends =
        |&&(from, to): &&_| format!("{:?} to {:?}", figure.shape().coordinates(from), figure.shape().coordinates(to));
    let more = (jumps.len() > MOST_JUMPS).then(|| "and more".to_owned());
    let told: Vec<_> = jumps.iter().take(MOST_JUMPS).map(ends).chain(more).collect();
    (!told.is_empty()).then(|| format!("jumps: {}", told.join("; ")))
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

/// How a badge is written.
struct BadgeMarks {
    style: Style,
    /// What stands round a glyph.
    pads: [&'static str; 2],
    /// What stands in place of one, where there is no room for pads.
    alone: &'static str,
}

impl BadgeMarks {
    fn of(badge: Badge) -> Self {
        let (style, pads, alone) = match badge {
            Badge::Counted => (COUNTED, ["░", "░"], "░"),
            Badge::Start => (ROUTE.bold(), ["(", ")"], "S"),
            Badge::Finish => (ROUTE.bold(), ["<", ">"], "F"),
            Badge::Flagged => (FLAGGED, ["{", "}"], "!"),
        };
        Self { style, pads, alone }
    }
}

/// Counted cells go unmarked if lines or frames show them already.
fn is_marked(figure: &Figure, badge: Badge) -> bool {
    badge != Badge::Counted || figure.highlight == Highlight::Own
}

/// The most prominent badge that is marked at a place.
fn marked_badge(figure: &Figure, place: Place) -> Option<Badge> {
    Badge::ALL.into_iter().rfind(|&badge| figure.has(badge, place) && is_marked(figure, badge))
}
