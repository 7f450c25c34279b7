//! Figures as an SVG picture: a panel for each, in colours that follow the reader's theme.

mod bitmap;
mod cells;
mod flights;
mod layout;
mod things;

use std::fmt::Write;

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::art::{self, CELL, INKS, Ink};
use super::figure::Figure;
use super::window::Window;
use super::wrapped;
use crate::answers::wording::visible;
use cells::Sheet;
use layout::PictureLayout;

/// The least width of a panel's contents.
const NARROWEST: f64 = 330.0;
const MARGIN: f64 = 20.0;
const TEXT_LINE: f64 = 21.0;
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

/// One state of a board, with its rulers, its clues and its name, drawn from its top left corner.
struct BoardFrame {
    markup: String,
    width: f64,
    height: f64,
    keys: Vec<(Sheet, String)>,
}

impl BoardFrame {
    fn new(figure: &Figure, name: &str, window: Window) -> Self {
        let layout = PictureLayout::new(figure, window);
        let (board, keys) =
            if layout.is_bitmap() { bitmap::draw(figure, &layout) } else { cells::draw(figure, &layout) };
        let ([above, below, before, after], (width, height)) = (layout.clues, layout.size());
        let (rulers, left, top) = match figure.has_rulers(&layout.cells) {
            true => (layout.rulers(), 9.0 + text_width(&layout.cells.rows.end().to_string(), 11.0).ceil(), 24.0),
            false => (String::new(), 2.0, 10.0),
        };
        let heading = if name.is_empty() { String::new() } else { text("faint", (left, 17.0), 13.0, name) };
        let (left, top) = (left + before, top + above + if name.is_empty() { 0.0 } else { TEXT_LINE });
        Self {
            markup: format!("{heading}<g transform=\"translate({left} {top})\">\n{rulers}{board}</g>\n"),
            width: (left + (width + after).max(text_width(name, 13.0))).ceil(),
            height: (top + height + below).ceil(),
            keys,
        }
    }
}

fn text(class: &str, (x, y): (f64, f64), size: f64, text: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\" font-size=\"{size}\">{}</text>\n", escaped(text))
}

impl Panel {
    pub fn new(figure: &Figure, window: Window) -> Self {
        let (title, window) = (figure.title(), window.within(figure.shape()));
        let own_caption = Some(figure.caption.clone()).filter(|caption| !caption.is_empty());
        let caption = own_caption.into_iter().chain(window.describe(figure.shape())).collect::<Vec<_>>().join("; ");
        let mut body = format!("<g font-weight=\"600\">{}</g>\n", text("letter", (MARGIN, 32.0), 17.0, &title));
        let (mut x, mut y) = (MARGIN, 41.0);
        if !caption.is_empty() {
            body += &text("letter", (MARGIN, 53.0), 14.0, &caption);
            y += TEXT_LINE;
        }

        let (mut right, mut bottom, mut keys) = (NARROWEST, y, Vec::<(Sheet, String)>::new());
        for frame in figure.frames().into_iter().map(|(figure, name)| BoardFrame::new(figure, name, window.clone())) {
            if x > MARGIN && x + frame.width > PAGE_WIDTH {
                (x, y) = (MARGIN, bottom + MARGIN / 2.0);
            }
            let _ = write!(body, "<g transform=\"translate({x} {y})\">\n{}</g>\n", frame.markup);
            (right, bottom) = (right.max(x + frame.width), bottom.max(y + frame.height));
            x += frame.width + MARGIN;
            let new: Vec<_> = frame.keys.into_iter().filter(|key| keys.iter().all(|known| known.1 != key.1)).collect();
            keys.extend(new);
        }
        let texts = keys
            .iter()
            .map(|(_, label)| key_width(label))
            .chain([text_width(&title, 19.0), text_width(&caption, 14.0)]);
        let right = texts.map(|width| MARGIN + width).fold(right, f64::max).ceil();
        bottom = legend(&keys, bottom + KEY_LINE, right, &mut body);
        let note_width = ((right - MARGIN) / text_width("0", 14.0)) as usize;
        for line in figure.notes.iter().flat_map(|note| wrapped(note, note_width)) {
            bottom += TEXT_LINE;
            body += &text("letter", (MARGIN, bottom + 2.0), 13.0, &line);
        }
        let title = if caption.is_empty() { title } else { format!("{title}. {caption}") };
        Self { title, width: right + MARGIN, height: bottom + MARGIN, body }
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
        *body += &text("letter", (x + KEY_SIZE + 7.0, y + 4.5), 13.0, label);
        x += key_width(label) + 12.0;
    }
    if keys.is_empty() { top - KEY_LINE } else { y + KEY_SIZE / 2.0 }
}

/// The rules for each pen that some markup uses. They name their colours outright, as not every viewer knows variables.
fn style(markup: &str) -> String {
    let paint = |ink: &Ink, colour| format!("{}:{colour}", if ink.width > 0.0 { "stroke" } else { "fill" });
    let (mut light, mut dark) = (String::new(), String::new());
    let used: FxHashSet<_> = markup.split("class=\"").filter_map(|rest| rest.split('"').next()).collect();
    for ink in INKS.iter().filter(|ink| used.contains(ink.name) || ink.name == art::Pen::Paper.ink().name) {
        let line = if ink.width > 0.0 { format!(";fill:none;stroke-width:{}", ink.width) } else { String::new() };
        let dash =
            if ink.dash > 0 { format!(";stroke-dasharray:{};stroke-linecap:butt", ink.dash) } else { String::new() };
        let _ = write!(light, ".puzzler .{}{{{}{line}{dash}}}", ink.name, paint(ink, ink.light));
        let _ = write!(dark, ".puzzler .{}{{{}}}", ink.name, paint(ink, ink.dark));
    }
    format!("<style>\n{light}\n@media (prefers-color-scheme:dark){{{dark}}}\n</style>")
}

/// A whole SVG file of one whole figure.
pub fn of_figure(figure: &Figure) -> String {
    document(&[Panel::new(figure, Window::WHOLE)])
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
        style(&body),
        art::Pen::Paper.ink().name,
    )
}
