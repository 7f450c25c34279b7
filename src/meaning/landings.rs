//! Where the moves of a table lead. Light and the traveller share this; only the traveller has terms.

use super::{At, Scene};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Branch, Move, Mover, apply};

/// Where a move leads. It may yet be a bump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    pub place: Place,
    pub heading: Heading,
    /// False for a pivot, which meets neither the piece's `block` nor its terms.
    pub enters: bool,
}

impl Scene<'_> {
    pub fn blocks(&self, place: Place) -> bool {
        self.problem.rules.piece(self.tiles[place.index()]).blocks()
    }

    /// Calls `visit` with where each move of a branch leads from a state.
    pub fn landings(&self, branch: &Branch, from: &At, visit: &mut impl FnMut(Landing) -> Result<()>) -> Result<()> {
        branch.moves().try_for_each(|one| {
            let place = one.target(self.problem.topology, from.place);
            visit(Landing { place, heading: one.heading, enters: !one.is_pivot })
        })
    }

    /// Calls `next` with each move of light that has arrived in a cell, and the place that the move
    /// leads to. A step is reported even if it is a bump.
    pub fn light_moves(&self, cell: Place, heading: Heading, mut next: impl FnMut(Move, Place)) -> Result<()> {
        let from = self.at(cell).heading(heading);
        apply(self.problem.rules.rows(Mover::Light, from.tile, heading), |branch| {
            let mut moved = false;
            self.landings(branch, &from, &mut |Landing { place, heading, enters }| {
                next(Move { heading, is_pivot: !enters }, place);
                moved |= !self.blocks(place);
                Ok(())
            })?;
            Ok(moved)
        })
    }
}
