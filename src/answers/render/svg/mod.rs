//! Figures as an SVG picture: a panel for each, in colours that follow the reader's theme.

mod bitmap;
mod cells;

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::art::{self, CELL, INKS, Ink};
use super::figure::Figure;
use super::window::Window;
use crate::answers::report::visible;
use cells::Sheet;

/// A window with more cells is drawn as a bitmap.
const MOST_CELLS: usize = 160 * 160;
/// The most that a board takes up each way, in pixels.
const BOARD_SIZE: f64 = 1000.0;
/// The side of a cell, in pixels, while the board fits. That of a tiny board is up to half as much again.
const USUAL_CELL: f64 = 40.0;
/// The least width of a panel's contents.
const NARROWEST: f64 = 330.0;
const MARGIN: f64 = 20.0;
const HEADING_HEIGHT: f64 = 62.0;
const KEY_SIZE: f64 = 22.0;
const KEY_LINE: f64 = 28.0;
/// Panels stand side by side up to this width.
const PAGE_WIDTH: f64 = 1200.0;

/// Text that stays text in XML and HTML.
pub fn escaped(text: &str) -> String {
    let text = visible(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A generous guess, since the font is the reader's.
fn text_width(text: &str, size: f64) -> f64 {
    0.58 * size * text.width() as f64
}

/// One figure, with its title and its legend.
pub struct Panel {
    title: String,
    width: f64,
    height: f64,
    body: String,
}

/// Where the places of a window are drawn.
struct Layout {
    /// The cells.
    cells: Window,
    /// The cells, and the rim where it is used.
    window: Window,
    /// The width and the height of a place, in pixels.
    scale: (f64, f64),
}

impl Layout {
    fn new(figure: &Figure, cells: Window) -> Self {
        let window = figure.with_rim(&cells);
        let longer = window.width().max(window.height()) as f64;
        let side = (0.9 * NARROWEST / longer).floor().clamp(USUAL_CELL, 1.5 * USUAL_CELL).min(BOARD_SIZE / longer);
        let mut layout = Self { cells, window, scale: (side, side) };
        if layout.is_bitmap() {
            // A thin strip is stretched until it can be seen.
            let stretched = |size: usize| side.max(USUAL_CELL / size as f64);
            layout.scale = (stretched(layout.window.width()), stretched(layout.window.height()));
        }
        layout
    }

    fn is_bitmap(&self) -> bool {
        let (width, height) = (self.cells.width(), self.cells.height());
        width * height > MOST_CELLS || width.max(height) > BOARD_SIZE as usize / 2
    }

    fn size(&self) -> (f64, f64) {
        (self.scale.0 * self.window.width() as f64, self.scale.1 * self.window.height() as f64)
    }

    fn centre(&self, row: usize, col: usize) -> (f64, f64) {
        let along = |at: usize, first: &usize| (at - first) as f64 + 0.5;
        (self.scale.0 * along(col, self.window.cols.start()), self.scale.1 * along(row, self.window.rows.start()))
    }

    /// Row numbers down the left and column numbers along the top, as many as have room.
    fn rulers(&self) -> String {
        let every = |room: f64, scale: f64| {
            let mut round = (0..).flat_map(|power| [1, 5].map(|first| first * 10_usize.pow(power)));
            round.find(|&step| step as f64 * scale >= room).unwrap_or(1)
        };
        let (top, left) = (*self.cells.rows.start(), *self.cells.cols.start());
        let across = every(text_width(&self.cells.cols.end().to_string(), 11.0) + 10.0, self.scale.0);
        let down = every(16.0, self.scale.1);
        let mut text = format!(r#"<g class="{}" font-size="11" text-anchor="middle">"#, art::Pen::Faint.ink().name);
        for col in self.cells.cols.clone().filter(|col| col % across == 0) {
            let _ = write!(text, r#"<text x="{:.1}" y="-9">{col}</text>"#, self.centre(top, col).0);
        }
        for row in self.cells.rows.clone().filter(|row| row % down == 0) {
            let y = self.centre(row, left).1 + 4.0;
            let _ = write!(text, r#"<text x="-9" y="{y:.1}" text-anchor="end">{row}</text>"#);
        }
        text + "</g>\n"
    }
}

impl Panel {
    pub fn new(figure: &Figure, window: Window) -> Self {
        let layout = Layout::new(figure, window.within(figure.shape()));
        let part = layout.cells.describe(figure.shape()).map(|part| format!("; {part}")).unwrap_or_default();
        let (title, caption) = (figure.title(), format!("{}{part}", figure.caption));
        let (board, keys) =
            if layout.is_bitmap() { bitmap::draw(figure, &layout) } else { cells::draw(figure, &layout) };

        let left = MARGIN + 9.0 + text_width(&layout.cells.rows.end().to_string(), 11.0).ceil();
        let (top, (board_width, board_height)) = (HEADING_HEIGHT + MARGIN + 4.0, layout.size());
        let texts = keys
            .iter()
            .map(|(_, label)| key_width(label))
            .chain([text_width(&title, 19.0), text_width(&caption, 14.0)]);
        let width =
            texts.map(|width| MARGIN + width).fold((left + board_width).max(NARROWEST), f64::max).ceil() + MARGIN;
        let mut body = format!(
            "<text class=\"letter\" x=\"{MARGIN}\" y=\"32\" font-size=\"17\" font-weight=\"600\">{}</text>\n\
             <text class=\"letter\" x=\"{MARGIN}\" y=\"53\" font-size=\"14\">{}</text>\n\
             <g transform=\"translate({left} {top})\">\n{}{board}</g>\n",
            escaped(&title),
            escaped(&caption),
            layout.rulers(),
        );
        let bottom = legend(&keys, (top + board_height).ceil() + KEY_LINE, width - MARGIN, &mut body);
        Self { title: format!("{title}. {caption}"), width, height: bottom + MARGIN, body }
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.body.len()
    }
}

fn key_width(label: &str) -> f64 {
    (KEY_SIZE + 7.0 + text_width(label, 13.0)).ceil()
}

/// Flows the keys into lines, and gives the bottom of the last.
fn legend(keys: &[(Sheet, String)], top: f64, right: f64, body: &mut String) -> f64 {
    let (mut x, mut y) = (MARGIN, top);
    for (sheet, label) in keys {
        if x > MARGIN && x + key_width(label) > right {
            (x, y) = (MARGIN, y + KEY_LINE);
        }
        let (centre, scale) = (x + KEY_SIZE / 2.0, KEY_SIZE / CELL as f64);
        let _ = writeln!(body, r#"<g transform="translate({centre} {y}) scale({scale})">{}</g>"#, sheet.markup());
        let (start, base, label_text) = (x + KEY_SIZE + 7.0, y + 4.5, escaped(label));
        let _ = writeln!(body, r#"<text class="letter" x="{start}" y="{base}" font-size="13">{label_text}</text>"#);
        x += key_width(label) + 12.0;
    }
    if keys.is_empty() { top - KEY_LINE } else { y + KEY_SIZE / 2.0 }
}

/// The rules for every pen. They name their colours outright, as not every viewer knows variables.
fn style() -> String {
    let paint = |ink: &Ink, colour| format!("{}:{colour}", if ink.width > 0.0 { "stroke" } else { "fill" });
    let (mut light, mut dark) = (String::new(), String::new());
    for ink in INKS {
        let line = if ink.width > 0.0 { format!(";fill:none;stroke-width:{}", ink.width) } else { String::new() };
        let dash =
            if ink.dash > 0 { format!(";stroke-dasharray:{};stroke-linecap:butt", ink.dash) } else { String::new() };
        let _ = write!(light, ".puzzler .{}{{{}{line}{dash}}}", ink.name, paint(ink, ink.light));
        let _ = write!(dark, ".puzzler .{}{{{}}}", ink.name, paint(ink, ink.dark));
    }
    format!("<style>\n{light}\n@media (prefers-color-scheme:dark){{{dark}}}\n</style>")
}

/// A whole SVG file.
pub fn document(panels: &[Panel]) -> String {
    let (mut body, mut x, mut y) = (String::new(), 0.0, 0.0);
    let (mut width, mut height) = (0.0_f64, 0.0_f64);
    for panel in panels {
        if x > 0.0 && x + panel.width > PAGE_WIDTH {
            (x, y) = (0.0, height);
        }
        let _ = write!(body, "<g transform=\"translate({x} {y})\">\n{}</g>\n", panel.body);
        x += panel.width;
        (width, height) = (width.max(x), height.max(y + panel.height));
    }
    let title = escaped(&panels.iter().map(|panel| panel.title.as_str()).collect::<Vec<_>>().join(". "));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"puzzler\" role=\"img\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"system-ui, Helvetica, Arial, sans-serif\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n<title>{title}</title>\n{}\n\
         <rect class=\"{}\" width=\"{width}\" height=\"{height}\" rx=\"8\"/>\n{body}</svg>\n",
        style(),
        art::Pen::Paper.ink().name,
    )
}
