//! Checking `place` statements, and grouping those that offer the same pieces.

use super::piece::Tiles;
use super::site::Site;
use super::{Checker, every, optional};
use crate::base::error::{Diagnostic, Span};
use crate::base::limits::MAX_SHARED_PLACEMENTS;
use crate::language::rules::{Demand, Piece, Placement, RIM, TileId, Type};
use crate::language::syntax::tree::{Statement, StatementKind as Kind};

impl<'t> Checker<'t> {
    /// The outer `place` statements and the goal's own.
    pub(super) fn placements(&mut self, with: &'t [Statement], tiles: &mut Option<Tiles>) -> Option<Vec<Placement>> {
        let written = self.statements.iter().chain(with).filter_map(|statement| match &statement.kind {
            Kind::Place { count, options, on } => Some((statement.span, count, options, on)),
            _ => None,
        });
        // What can be placed has to be known before a condition can be called fixed.
        let offers: Vec<Option<Vec<Piece>>> = written.clone().map(|(_, _, options, _)| self.options(options)).collect();
        self.note_what_is_chosen(tiles.as_ref(), &offers);
        let demands = every(written.map(|(span, count, _, on)| {
            let count = optional(count.as_ref(), |count| self.typed(count, Type::Number, Site::SIZE));
            let on = self.typed(on, Type::Condition, Site::PLACES)?;
            Some(Demand { count: count?, on, span })
        }))?;

        let tiles = tiles.as_mut()?;
        let pieces = every(offers.into_iter().map(|offer| Some(tiles.intern(offer?))))?;
        let offered: Vec<(Vec<usize>, Demand)> = pieces.into_iter().zip(demands).collect();
        self.grouped(without_needless_overlaps(&offered), tiles)
    }

    /// Records what the choices of the current goal can change.
    fn note_what_is_chosen(&mut self, tiles: Option<&Tiles>, offers: &[Option<Vec<Piece>>]) {
        self.chosen_names.extend(offers.iter().flatten().flatten().flat_map(|piece| &piece.names));
        self.chooses_pieces = !offers.is_empty() || tiles.is_some_and(|tiles| tiles.tiles.len() > tiles.options.len());
        self.inventory.is_chosen = tiles.is_some_and(|tiles| changes(tiles, offers, |piece| &piece.holds));
        self.chooses_sight =
            self.inventory.is_chosen || tiles.is_some_and(|tiles| changes(tiles, offers, |piece| &piece.behaviour));
    }

    /// One placement for each set of pieces that some statements offer.
    fn grouped(&mut self, offered: Vec<(Vec<usize>, Demand)>, tiles: &mut Tiles) -> Option<Vec<Placement>> {
        let mut groups: Vec<(Vec<usize>, Placement)> = Vec::new();
        for (pieces, demand) in offered {
            match groups.iter_mut().find(|(others, _)| shared(others, &pieces) > 0) {
                Some((others, group)) if !are_same(others, &pieces) => {
                    return self.fail(partly_shared(demand.span, group.demands[0].span));
                }
                Some((_, group)) if group.demands.len() == MAX_SHARED_PLACEMENTS => {
                    return self.fail(too_many_demands(demand.span));
                }
                Some((_, group)) => group.demands.push(demand),
                None => {
                    let tiles = self.placed_tiles(tiles, &pieces, groups.len())?;
                    groups.push((pieces, Placement { tiles, demands: vec![demand] }));
                }
            }
        }
        Some(groups.into_iter().map(|(_, placement)| placement).collect())
    }

    fn placed_tiles(&mut self, tiles: &mut Tiles, pieces: &[usize], placement: usize) -> Option<Vec<Vec<TileId>>> {
        let by_symbol = (0..tiles.options.len()).map(|symbol| {
            match symbol == usize::from(RIM) || tiles.options[symbol].len() > 1 {
                true => Some(Vec::new()),
                false => self.add_tiles(tiles, symbol, pieces, Some(placement)),
            }
        });
        by_symbol.collect()
    }
}

fn partly_shared(span: Span, earlier: Span) -> Diagnostic {
    let error = Diagnostic::error("these `place` statements share some of their pieces, but not all");
    error.label(span, "this offers a piece").label(earlier, "that this offers too").hint(
        "a `place N` with several pieces shares all of them or none; \
         write `place any` for each piece, and give the numbers in a `require count(...) == N`",
    )
}

fn too_many_demands(span: Span) -> Diagnostic {
    Diagnostic::error("too many `place` statements offer the same piece")
        .label(span, format!("at most {MAX_SHARED_PLACEMENTS} may"))
        .hint("write one `place any`, and give the numbers in `require` statements")
}

/// Whether some option, or some placed piece, may differ in a trait from the piece that it replaces.
fn changes<T: PartialEq>(tiles: &Tiles, offers: &[Option<Vec<Piece>>], trait_of: fn(&Piece) -> &T) -> bool {
    let of_tile = |tile: usize| trait_of(&tiles.pieces[tiles.tiles[tile].piece]);
    let is_option = (0..tiles.tiles.len()).any(|tile| of_tile(tile) != of_tile(tiles.tiles[tile].symbol.into()));
    let differs = |placed: &Piece| (1..tiles.options.len()).any(|symbol| of_tile(symbol) != trait_of(placed));
    is_option || offers.iter().flatten().flatten().any(differs)
}

fn shared(pieces: &[usize], others: &[usize]) -> usize {
    pieces.iter().filter(|piece| others.contains(piece)).count()
}

fn are_same(pieces: &[usize], others: &[usize]) -> bool {
    shared(pieces, others) == pieces.len().max(others.len())
}

/// `place any a | b` says the same as one statement for each piece, and is split so where another
/// statement offers only some of them.
fn without_needless_overlaps(offered: &[(Vec<usize>, Demand)]) -> Vec<(Vec<usize>, Demand)> {
    let split = |(pieces, demand): &(Vec<usize>, Demand)| {
        let overlaps = || offered.iter().any(|(others, _)| shared(pieces, others) > 0 && !are_same(pieces, others));
        let size = if demand.count.is_none() && pieces.len() > 1 && overlaps() { 1 } else { pieces.len() };
        pieces.chunks(size).map(|part| (part.to_vec(), demand.clone())).collect::<Vec<_>>()
    };
    offered.iter().flat_map(split).collect()
}
