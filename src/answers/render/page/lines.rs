//! Finding the lines of the spec that are behind a piece or a step.

use crate::base::error::Span;
use crate::language::rules::{Tile, TileId};
use crate::meaning::Problem;

pub struct SpecLines {
    /// The offset of each line's end.
    ends: Vec<usize>,
    /// By tile: where its piece was first written, and what to show instead if that was for another tile.
    origins: Vec<(Span, Option<Span>)>,
}

impl SpecLines {
    pub fn new(Problem { puzzle, rules, .. }: &Problem) -> Self {
        let declaration = |tile: &Tile| match tile.placement {
            Some(placement) => rules.placements[placement].demands[0].span,
            None => puzzle.legend.symbols[usize::from(tile.symbol)].span,
        };
        // Equal pieces are kept only once, so a door that passes has the span of a floor that does.
        let origin = |tile: &Tile| {
            let sharers = rules.tiles.iter().filter(|other| other.piece == tile.piece);
            let first = sharers.min_by_key(|other| (other.placement, other.symbol)).unwrap_or(tile);
            (rules.pieces[tile.piece].origin.0, Some(declaration(tile)).filter(|&own| own != declaration(first)))
        };
        let ends = memchr::memchr_iter(b'\n', puzzle.source.text.as_bytes()).collect();
        Self { ends, origins: rules.tiles.iter().map(origin).collect() }
    }

    /// Where the spec gives a tile its piece.
    pub fn piece(&self, tile: TileId) -> Span {
        let (origin, own) = self.origins[usize::from(tile)];
        own.unwrap_or(origin)
    }

    /// Where the spec gives a tile a row or some terms. If it is silent, that is the piece.
    pub fn part(&self, tile: TileId, span: Span) -> Span {
        match self.origins[usize::from(tile)] {
            _ if span == Span::default() => self.piece(tile),
            (origin, Some(own)) if origin.start <= span.start && span.end <= origin.end => own,
            _ => span,
        }
    }

    /// The line of each span, from 1, and each only once. What the spec leaves unsaid has none.
    pub fn of_all(&self, spans: impl IntoIterator<Item = Span>) -> Vec<usize> {
        let mut lines = Vec::new();
        for span in spans.into_iter().filter(|&span| span != Span::default()) {
            let line = 1 + self.ends.partition_point(|&end| end < span.start);
            lines.extend((!lines.contains(&line)).then_some(line));
        }
        lines
    }
}
