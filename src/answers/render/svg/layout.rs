//! How large a board is drawn, and where its places fall.

use std::fmt::Write;

use super::{NARROWEST, text_width};
use crate::answers::render::art::{CELL, Pen};
use crate::answers::render::decal::LIST_SPACING;
use crate::answers::render::figure::Figure;
use crate::answers::render::inscription::side_clues;
use crate::answers::render::window::Window;
use crate::base::geometry::Shape;

/// A window with more cells is drawn as a bitmap.
const MOST_CELLS: usize = 160 * 160;
/// The most that a board takes up each way, in pixels.
const BOARD_SIZE: f64 = 1000.0;
/// The side of a cell, in pixels, while the board fits. That of a tiny board is up to half as much again.
const USUAL_CELL: f64 = 40.0;

/// Where the places of a window are drawn.
pub struct PictureLayout {
    /// The cells.
    pub cells: Window,
    /// The cells, and the rim where it is used.
    pub window: Window,
    /// The width and the height of a place, in pixels.
    pub scale: (f64, f64),
    /// How far the clues reach above the window, below it, to its left and to its right, in pixels.
    pub clues: [f64; 4],
}

impl PictureLayout {
    pub fn new(figure: &Figure, cells: Window) -> Self {
        let window = figure.with_rim(&cells);
        let longer = window.width().max(window.height()) as f64;
        let side = (0.9 * NARROWEST / longer).floor().clamp(USUAL_CELL, 1.5 * USUAL_CELL).min(BOARD_SIZE / longer);
        let mut layout = Self { cells, window, scale: (side, side), clues: [0.0; 4] };
        if layout.is_bitmap() {
            // A thin strip is stretched until it can be seen.
            let stretched = |size: usize| side.max(USUAL_CELL / size as f64);
            layout.scale = (stretched(layout.window.width()), stretched(layout.window.height()));
        } else {
            layout.clues = layout.rim(figure.shape()).map(|places| {
                let counts = places.iter().map(|&(row, col)| side_clues(figure, figure.shape().place(row, col)).len());
                let deepest = counts.max().filter(|&deepest| deepest > 0);
                deepest.map_or(0.0, |count| ((count as isize * LIST_SPACING + 4) as f64 * side / CELL as f64).ceil())
            });
        }
        layout
    }

    /// The places of the rim that are in line with the cells: at the top, the bottom, the left and the right.
    /// A side that the cells do not reach has none.
    pub fn rim(&self, shape: Shape) -> [Vec<(usize, usize)>; 4] {
        let Window { rows, cols } = &self.cells;
        let level =
            |row: usize, edge: usize| cols.clone().filter(|_| rows.contains(&edge)).map(|col| (row, col)).collect();
        let upright =
            |col: usize, edge: usize| rows.clone().filter(|_| cols.contains(&edge)).map(|row| (row, col)).collect();
        [level(0, 1), level(shape.rows + 1, shape.rows), upright(0, 1), upright(shape.cols + 1, shape.cols)]
    }

    pub fn is_bitmap(&self) -> bool {
        let (width, height) = (self.cells.width(), self.cells.height());
        width * height > MOST_CELLS || width.max(height) > BOARD_SIZE as usize / 2
    }

    pub fn size(&self) -> (f64, f64) {
        (self.scale.0 * self.window.width() as f64, self.scale.1 * self.window.height() as f64)
    }

    pub fn centre(&self, row: usize, col: usize) -> (f64, f64) {
        let along = |at: usize, first: &usize| (at - first) as f64 + 0.5;
        (self.scale.0 * along(col, self.window.cols.start()), self.scale.1 * along(row, self.window.rows.start()))
    }

    /// Row numbers down the left and column numbers along the top, as many as have room.
    pub fn rulers(&self) -> String {
        let every = |room: f64, scale: f64| {
            let mut round = (0..).flat_map(|power| [1, 5].map(|first| first * 10_usize.pow(power)));
            round.find(|&step| step as f64 * scale >= room).unwrap_or(1)
        };
        let (top, left) = (*self.cells.rows.start(), *self.cells.cols.start());
        let across = every(text_width(&self.cells.cols.end().to_string(), 11.0) + 10.0, self.scale.0);
        let down = every(16.0, self.scale.1);
        let (above, before) = (-9.0 - self.clues[0], -9.0 - self.clues[2]);
        let mut text = format!(r#"<g class="{}" font-size="11" text-anchor="middle">"#, Pen::Faint.ink().name);
        for col in self.cells.cols.clone().filter(|col| col % across == 0) {
            let _ = write!(text, r#"<text x="{:.1}" y="{above}">{col}</text>"#, self.centre(top, col).0);
        }
        for row in self.cells.rows.clone().filter(|row| row % down == 0) {
            let y = self.centre(row, left).1 + 4.0;
            let _ = write!(text, r#"<text x="{before}" y="{y:.1}" text-anchor="end">{row}</text>"#);
        }
        text + "</g>\n"
    }
}
