//! How `{board}` draws chosen numbers, links and parts.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::print::{board_gap, drawn_board, drawn_cell, tile_likeness};
use crate::base::geometry::{Heading, Headings, Place};
use crate::language::rules::{Domain, Value};
use crate::meaning::{Problem, Scene};

/// What stands for something that differs between solutions.
pub const OPEN: &str = "?";

/// What `{board}` prints for a scene, with no line end after the last row.
pub fn drawn_scene(scene: &Scene) -> String {
    drawn_by_bytes(scene).unwrap_or_else(|| drawn_with_open_cells(scene, |_| false))
}

/// The common case, where each tile is always drawn as the same one byte.
fn drawn_by_bytes(scene: &Scene) -> Option<String> {
    let Problem { puzzle, rules, board, shape, .. } = scene.problem;
    let is_plain = rules.chosen.is_empty() && board.offsets().is_empty() && board_gap(scene.problem).is_empty();
    is_plain.then_some(())?;
    let (mut bytes, row_end) = ([0; 256], puzzle.format.row_end(""));
    for tile in scene.present_tiles() {
        let cell = Place::from_index(memchr::memchr(tile, &scene.tiles)?);
        let &[byte] = drawn_cell(scene.problem, cell, tile).as_bytes() else { return None };
        bytes[usize::from(tile)] = byte;
    }
    let mut text = Vec::with_capacity(shape.place_count());
    for row in 1..=shape.rows {
        text.extend(scene.tiles[shape.row(row)].iter().map(|&tile| bytes[usize::from(tile)]));
        text.extend_from_slice(if row < shape.rows { row_end.as_bytes() } else { &[] });
    }
    String::from_utf8(text).ok()
}

/// The same, with some cells drawn as [`OPEN`]. A link between two of those is left out.
pub fn drawn_with_open_cells(scene: &Scene, is_open: impl Fn(Place) -> bool) -> String {
    let draw = |cell| if is_open(cell) { OPEN.into() } else { drawn_choice(scene, cell) };
    let Problem { rules, shape, topology, .. } = scene.problem;
    if rules.link_fields() == 0 {
        let likeness = |cell| tile_likeness(scene, cell).filter(|_| rules.chosen.is_empty() && !is_open(cell));
        return drawn_board(scene.problem, likeness, &draw);
    }
    let widest = shape.cells().map(|cell| draw(cell).width()).max().unwrap_or(0);
    let line = |row| {
        let mut line = String::new();
        for cell in shape.row(row).map(Place::from_index) {
            let (drawn, next) = (draw(cell), topology.step(cell, Heading::RIGHT));
            let is_linked = scene.links_at(cell).contains(Heading::RIGHT) && !(is_open(cell) && is_open(next));
            let padding = if is_linked { '─' } else { ' ' };
            line += &drawn;
            line.extend(std::iter::repeat_n(padding, widest + 1 - drawn.width()));
        }
        line.trim_end_matches(' ').to_owned()
    };
    (1..=shape.rows).map(line).collect::<Vec<_>>().join("\n")
}

/// How `{board}` draws one cell of a scene, without padding.
pub fn drawn_choice<'a>(scene: &Scene<'a>, cell: Place) -> Cow<'a, str> {
    let (problem, tile) = (scene.problem, scene.tiles[cell.index()]);
    let Some(first) = problem.rules.chosen.first().filter(|_| problem.rules.piece(tile).shown.is_none()) else {
        return drawn_cell(problem, cell, tile);
    };
    let links = scene.links_at(cell);
    if links.len() > 1 || links.len() == 1 && scene.cell_value(scene.at(cell)) == Value::Int(0) {
        return link_glyph(links).into();
    }
    match scene.chosen_number(0, scene.at(cell)) {
        Some(number) if !matches!(first.domain, Domain::Links) => number.to_string().into(),
        _ => drawn_cell(problem, cell, tile),
    }
}

pub fn link_glyph(links: Headings) -> &'static str {
    const GLYPHS: [&str; 16] = [" ", "╵", "╶", "└", "╷", "│", "┌", "├", "╴", "┘", "─", "┴", "┐", "┤", "┬", "┼"];
    GLYPHS[side_bits(links)]
}

/// Up, right, down and left as the bits of a number, from the lowest. Diagonals are left out.
pub fn side_bits(headings: Headings) -> usize {
    (headings & Headings::FOUR).iter().map(|heading| 1 << heading.quarter()).sum()
}

/// Whether a part, or a number that is not one digit, can be chosen. Then cells are drawn a space apart.
pub fn chooses_wide_cells(problem: &Problem) -> bool {
    let mut ranges = problem.open_fields.iter().flat_map(|open| &open.ranges);
    problem.rules.chosen.iter().any(|field| matches!(field.domain, Domain::Parts))
        || ranges.any(|&(_, [low, high])| low <= high && (low < 0 || high > 9))
}
