//! The ground under things. A symbol such as `$` says what stood on a cell at first, so it cannot be drawn there
//! once the things have moved. Such cells are drawn by their kind instead.

use super::glyph::{Form, Glyph};
use crate::base::order::sort_by_numbers;
use crate::language::rules::{KindId, TileId};
use crate::meaning::Scene;

/// Gives each kind that may hold something a tint. The commonest is left blank, unless another kind is the floor.
pub fn restyle(scene: &Scene, glyphs: &mut [Glyph]) {
    let (legend, rules) = (&scene.problem.puzzle.legend, scene.problem.rules);
    let kind = |tile: TileId| legend.symbols[usize::from(rules.tile(tile).symbol)].kind;
    let tiles = || (0..rules.tiles.len()).map(|tile| tile as TileId);
    let mut kinds: Vec<_> = tiles().filter(|&tile| !rules.piece(tile).holds.is_empty()).filter_map(kind).collect();
    let count = |wanted: KindId| {
        let alike = scene.present_tiles().filter(|&tile| kind(tile) == Some(wanted));
        alike.map(|tile| scene.counts[usize::from(tile)]).sum::<usize>()
    };
    sort_by_numbers(&mut kinds, |&kind| (!(count(kind) as u64), kind.0 as u64));
    kinds.dedup();
    let rank = |tile| kinds.iter().position(|&other| kind(tile) == Some(other));
    let has_floor =
        scene.present_tiles().any(|tile| glyphs[usize::from(tile)].form == Form::Floor && rank(tile).is_none());
    for (tile, rank) in tiles().filter_map(|tile| Some((tile, rank(tile)?))) {
        let glyph = &mut glyphs[usize::from(tile)];
        if matches!(glyph.form, Form::Floor | Form::Plain) && glyph.emits.is_empty() {
            glyph.form = if rank == 0 && !has_floor { Form::Floor } else { Form::Ground(rank) };
            (glyph.is_lettered, glyph.label) = (false, legend.kinds[kinds[rank].0].clone());
        }
    }
}
