//! The ground under things. A symbol such as `$` says what stood on a cell at first, so it cannot be drawn there
//! once the things have moved. Such cells are drawn by their kind instead.

use std::cmp::Reverse;

use crate::answers::render::art::{self, Pen, Stamp};
use crate::answers::render::figure::Figure;
use crate::answers::render::glyph::Form;
use crate::language::rules::{KindId, TileId};

/// The commonest kind is left blank, and the others take these in turn.
const TINTS: [Pen; 4] = [Pen::Counted, Pen::Travelled, Pen::Gate, Pen::Lit];

/// The kinds that may hold something, the commonest first.
pub struct Ground(Vec<KindId>);

impl Ground {
    pub fn of(figure: &Figure) -> Self {
        let problem = figure.scene.problem;
        let kind = |tile: TileId| problem.puzzle.legend.symbols[usize::from(problem.rules.tile(tile).symbol)].kind;
        let tiles = (0..problem.rules.tiles.len()).map(|tile| tile as TileId);
        let mut kinds: Vec<_> =
            tiles.filter(|&tile| !problem.rules.piece(tile).holds.is_empty()).filter_map(kind).collect();
        let count = |wanted: KindId| {
            let alike = figure.scene.present_tiles().filter(|&tile| kind(tile) == Some(wanted));
            alike.map(|tile| figure.scene.counts[usize::from(tile)]).sum::<usize>()
        };
        kinds.sort_by_cached_key(|&kind| (Reverse(count(kind)), kind.0));
        kinds.dedup();
        Self(kinds)
    }

    /// The name of a tile's kind and its stamps, if it is such ground.
    pub fn look<'a>(&self, figure: &Figure<'a>, tile: TileId) -> Option<(&'a str, Vec<Stamp>)> {
        let (problem, glyph) = (figure.scene.problem, &figure.glyphs[usize::from(tile)]);
        let kind = problem.puzzle.legend.symbols[usize::from(problem.rules.tile(tile).symbol)].kind?;
        let rank = self.0.iter().position(|&other| other == kind)?;
        let tint = rank.checked_sub(1).map(|rank| (TINTS[rank % TINTS.len()], art::SQUARE.to_owned()));
        let is_plain = matches!(glyph.form, Form::Floor | Form::Plain) && glyph.emits.is_empty();
        is_plain.then(|| (problem.puzzle.legend.kinds[kind.0].as_str(), tint.into_iter().collect()))
    }
}
