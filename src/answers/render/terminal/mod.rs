//! Drawing a figure in characters.
//!
//! Colour only repeats what the characters say. A cell is its glyph between two pads, which carry
//! lines and badges. Where that is too wide the pads go, and then each character stands for a block.

mod blocks;
mod cells;

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::figure::{Badge, Figure};
use super::overview::Blocks;
use super::window::Window;
use crate::answers::report::visible;
use cells::{Grid, piece};

/// A taller board is drawn in blocks: more lines than this are too many to scroll through.
const MOST_ROWS: usize = 250;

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
            blocks::draw(figure, &blocks, margin, &mut lines)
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

/// How a badge is written: around a glyph, or in place of one.
fn badge_marks(badge: Badge) -> (Style, [&'static str; 2], &'static str) {
    match badge {
        Badge::Counted => (COUNTED, ["░", "░"], "░"),
        Badge::Start => (ROUTE.bold(), ["(", ")"], "S"),
        Badge::Finish => (ROUTE.bold(), ["<", ">"], "F"),
        Badge::Flagged => (FLAGGED, ["{", "}"], "!"),
    }
}
