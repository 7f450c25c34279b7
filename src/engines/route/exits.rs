//! The tables that the [`super::automaton`] fills in, as a search reads them.

use std::ops::Range;

use super::automaton::Mode;
use crate::base::geometry::{Place, Shape};
use crate::language::rules::{Move, TileId};

/// A move that the terms for leaving allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exit {
    /// A jump is a step in the heading that it keeps.
    pub by: Move,
    /// The rows down and the columns right, and what those add to a place's index.
    pub delta: [i16; 2],
    pub offset: i32,
    /// Where its outcomes start, one for each tile ahead.
    pub outcomes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entered {
    pub cost: u64,
    pub mode: Mode,
    /// How good the mode is by [`Automaton::ranking`]. It is 0 with none.
    pub merit: u32,
}

pub const FORBIDDEN: Entered = Entered { cost: u64::MAX, mode: Mode(0), merit: 0 };

#[derive(Clone)]
pub enum ExitsEntry {
    Unasked,
    Listed(Range<u32>),
    /// The moves depend on more than the tile: on the place, far cells or an `else`. Or they are an error.
    Untabulated,
}

#[derive(Clone, Copy)]
pub struct ExitTables<'a> {
    pub board: &'a [TileId],
    /// How many tiles there are.
    pub tiles: usize,
    /// By mode, then tile. The later modes have none.
    pub entries: &'a [ExitsEntry],
    pub exits: &'a [Exit],
    pub outcomes: &'a [Entered],
    /// The board's stride, if some exit may lead past the frame.
    pub stride: Option<u32>,
}

impl<'a> ExitTables<'a> {
    #[inline(always)]
    pub fn slot(self, mode: Mode, tile: TileId) -> usize {
        mode.index() * self.tiles + usize::from(tile)
    }

    /// The exits from a tile, if they have been worked out and take no more than the tile to know.
    #[inline(always)]
    pub fn exits(self, mode: Mode, tile: TileId) -> Option<&'a [Exit]> {
        match self.entries.get(self.slot(mode, tile))? {
            ExitsEntry::Listed(range) => Some(&self.exits[range.start as usize..range.end as usize]),
            ExitsEntry::Unasked | ExitsEntry::Untabulated => None,
        }
    }

    /// The place that an exit leads to. A jump past the frame lands on the frame, which it cannot enter either.
    #[inline(always)]
    pub fn target(self, exit: Exit, from: Place) -> Place {
        let to = Place(from.0.wrapping_add_signed(exit.offset));
        let is_within = |stride: u32| {
            ((from.0 % stride).wrapping_add_signed(exit.delta[1].into()) < stride) & (to.index() < self.board.len())
        };
        if self.stride.is_none_or(is_within) { to } else { Place(0) }
    }

    /// Where an exit leads if this tile lies ahead, unless the move cannot be made.
    #[inline(always)]
    pub fn outcome(self, exit: Exit, ahead: TileId) -> Option<Entered> {
        Some(self.outcome_or_refusal(exit, ahead)).filter(|found| found.cost != FORBIDDEN.cost)
    }

    /// The same, with [`FORBIDDEN`] for a move that cannot be made.
    #[inline(always)]
    pub fn outcome_or_refusal(self, exit: Exit, ahead: TileId) -> Entered {
        self.outcomes[exit.outcomes as usize + usize::from(ahead)]
    }
}

/// What so many rows down and columns right add to a place's index.
pub fn offset_in(shape: Shape, [down, right]: [i16; 2]) -> i32 {
    i32::from(down) * shape.stride() as i32 + i32::from(right)
}
