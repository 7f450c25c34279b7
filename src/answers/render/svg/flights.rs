//! Lines that pass over cells: jumps, and the tracks of things.

use super::PictureLayout;
use crate::answers::render::art::{Pen, Stamp};
use crate::answers::render::figure::Figure;
use crate::base::geometry::Place;
use crate::language::rules::{Expr, Jump};
use crate::meaning::Problem;

pub const JUMP_BOW: f64 = 0.2;

type Point = (f64, f64);

/// How a flight is drawn.
#[derive(Clone, Copy)]
pub struct Flight {
    pub pen: Pen,
    /// How far it bows to its left, as a share of its length.
    pub bow: f64,
    /// How far it keeps from the centres of cells, down and to the right.
    pub shift: f64,
    /// The width and the height of a cell.
    pub cell: Point,
}

impl Flight {
    /// The stamp, from the corner of the window. What leaves the window, or crosses an edge that wraps, is cut there.
    pub fn between(self, figure: &Figure, layout: &PictureLayout, from: Place, to: Place) -> Stamp {
        let (shape, window, (wide, high)) = (figure.shape(), &layout.window, self.cell);
        let centre = |place| {
            let (row, col) = shape.coordinates(place);
            let along = |at: usize, first: &usize, side: f64| (at as f64 - *first as f64 + 0.5) * side + self.shift;
            (along(col, window.cols.start(), wide), along(row, window.rows.start(), high))
        };
        let (start, end) = (centre(from), centre(to));
        let (down, right) = displacement(figure.scene.problem, from, to);
        let way = (right as f64 * wide, down as f64 * high);
        let size = (window.width() as f64 * wide, window.height() as f64 * high);
        let is_inside = |(x, y): Point| (0.0..size.0).contains(&x) && (0.0..size.1).contains(&y);
        let ahead = |(x, y): Point, share: f64| (x + share * way.0, y + share * way.1);
        let moved = |(x, y): Point| format!("M{x:.1} {y:.1}");

        if is_inside(start) && is_inside(ahead(start, 1.0)) {
            let bend = (way.0 / 2.0 + self.bow * way.1, way.1 / 2.0 - self.bow * way.0);
            // It stops short of the centre, so that its barbs show beside whatever stands there.
            let arriving = (way.0 - bend.0, way.1 - bend.1);
            let short = if self.bow > 0.0 { 0.2 * wide / length(arriving) } else { 0.0 };
            let tip = (way.0 - short * arriving.0, way.1 - short * arriving.1);
            let curve = format!("{}q{:.1} {:.1} {:.1} {:.1}", moved(start), bend.0, bend.1, tip.0, tip.1);
            let head = if self.bow > 0.0 { String::new() } else { moved(ahead(start, 0.55)) };
            return (self.pen, curve + &head + &barbs(arriving));
        }
        // The share of the way, onwards or back, that lies within the window.
        let share = |(x, y): Point, sign: f64| {
            let room = |at: f64, change: f64, size: f64| (if change > 0.0 { size - at } else { at }) / change.abs();
            sign * room(x, sign * way.0, size.0).min(room(y, sign * way.1, size.1)).min(1.0)
        };
        let line = |from: Point, to: Point| format!("{}L{:.1} {:.1}{}", moved(from), to.0, to.1, barbs(way));
        let leaving = is_inside(start).then(|| line(start, ahead(start, share(start, 1.0))));
        let arriving = is_inside(end).then(|| line(ahead(end, share(end, -1.0)), end));
        (self.pen, leaving.into_iter().chain(arriving).collect())
    }
}

/// How far down and right a flight goes. On a board that wraps, that is as far as a jump of the rules that lands
/// there, or else the shorter way round.
fn displacement(Problem { rules, topology, shape, .. }: &Problem, from: Place, to: Place) -> (i64, i64) {
    let ((row, col), (to_row, to_col)) = (topology.position(from), topology.position(to));
    if !topology.wraps {
        return (to_row - row, to_col - col);
    }
    let constant = |number: &Expr| if let Expr::Constant(value) = number { value.to_int() } else { None };
    let offsets = rules.branches().flat_map(|branch| branch.jumps.iter()).filter_map(Jump::offset);
    let mut written = offsets.filter_map(|[down, right]| constant(down).zip(constant(right)));
    let shorter = |change: i64, size: usize| (change + size as i64 / 2).rem_euclid(size as i64) - size as i64 / 2;
    let lands = |&jump: &(i64, i64)| topology.jump(from, jump) == Some(to);
    written.find(lands).unwrap_or((shorter(to_row - row, shape.rows), shorter(to_col - col, shape.cols)))
}

/// `hypot` and the functions of angles would link the system's maths library, which every run would pay for loading.
fn length((x, y): Point) -> f64 {
    (x * x + y * y).sqrt()
}

/// An open arrowhead at the current point.
fn barbs((x, y): Point) -> String {
    // The sine and cosine of the angle between a barb and the shaft.
    const SPREAD: (f64, f64) = (0.5227, 0.8525);
    let (x, y) = if length((x, y)) > 0.0 { (x / length((x, y)), y / length((x, y))) } else { (1.0, 0.0) };
    let barb = |side: f64| {
        let (sine, cosine) = (y * SPREAD.1 + side * x * SPREAD.0, x * SPREAD.1 - side * y * SPREAD.0);
        format!("m{:.1} {:.1}l{:.1} {:.1}", -6.0 * cosine, -6.0 * sine, 6.0 * cosine, 6.0 * sine)
    };
    barb(-1.0) + &barb(1.0)
}
