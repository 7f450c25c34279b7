//! What each tile does to a mover, as flat tables, and the facts that follow from them.

use std::ops::Range;

use crate::base::bits::ByteSet;
use crate::base::geometry::{Heading, Headings};

/// A cost, where one is written.
pub type Cost = Option<u32>;

/// Moves that are tried together.
#[derive(Clone, Copy)]
pub struct MoveGroup {
    pub steps: Headings,
    pub pivots: Headings,
    pub cost: Cost,
    /// It applies only if the branches before it in its row made no move.
    pub is_else: bool,
}

/// One mover's tables, for every tile that the board can hold.
pub struct MoveTable {
    /// Light has no costs and no finish, and it hits what it bumps.
    pub is_light: bool,
    pub compass: Headings,
    branches: Vec<MoveGroup>,
    /// By [`slot`], a range of `branches`.
    ranges: Vec<Range<usize>>,
    /// By tile, the cost of entering it.
    pub tolls: Vec<Cost>,
    pub blockers: ByteSet,
    /// Whether some move depends on a bump.
    pub has_else: bool,
    /// Whether some state may have two moves.
    pub forks: bool,
}

/// Where a table by tile and arriving heading keeps an entry.
#[inline(always)]
pub fn slot(tile: u8, heading: Heading) -> usize {
    8 * usize::from(tile) + heading.index()
}

/// The tile and the heading of each [`slot`], for this many tiles.
pub fn slots(tiles: usize) -> impl Iterator<Item = (u8, Heading)> {
    (0..8 * tiles).map(|slot| ((slot / 8) as u8, Heading::from_index(slot)))
}

/// The cost of a move, from the costs of leaving one cell and of entering the next.
#[inline(always)]
pub fn total(leaving: Cost, entering: Cost) -> u64 {
    match (leaving, entering) {
        (None, None) => 1,
        _ => u64::from(leaving.unwrap_or(0) + entering.unwrap_or(0)),
    }
}

impl MoveTable {
    /// A table in which no tile has a move yet.
    pub fn new(is_light: bool, compass: Headings, tile_count: usize) -> Self {
        Self {
            is_light,
            compass,
            branches: Vec::new(),
            ranges: vec![0..0; 8 * tile_count],
            tolls: vec![None; tile_count],
            blockers: ByteSet::default(),
            has_else: false,
            forks: false,
        }
    }

    /// Sets the moves of a mover that has arrived on a tile in a heading.
    pub fn set_moves(&mut self, tile: u8, heading: Heading, groups: &[MoveGroup]) {
        self.has_else |= groups.iter().any(|group| group.is_else);
        self.forks |= groups.iter().filter(|group| !group.is_else).count() > 1;
        self.forks |= groups.iter().any(|group| group.steps.len() + group.pivots.len() > 1);
        self.ranges[slot(tile, heading)] = self.branches.len()..self.branches.len() + groups.len();
        self.branches.extend(groups);
    }

    pub fn tile_count(&self) -> usize {
        self.tolls.len()
    }

    #[inline]
    pub fn branches(&self, tile: u8, heading: Heading) -> &[MoveGroup] {
        &self.branches[self.ranges[slot(tile, heading)].clone()]
    }

    /// The steps and the pivots that are tried whatever lies around the cell.
    pub fn first_moves(&self, tile: u8, heading: Heading) -> (Headings, Headings) {
        let firsts = self.branches(tile, heading).iter().filter(|branch| !branch.is_else);
        firsts.fold(Default::default(), |(steps, pivots), branch| (steps | branch.steps, pivots | branch.pivots))
    }

    /// Whether each arrival leads to one step or none, and every way through can be gone backwards.
    pub fn is_reversible(&self, tile: u8) -> bool {
        self.compass.iter().all(|heading| match *self.branches(tile, heading) {
            [] => true,
            [MoveGroup { steps, pivots: Headings::NONE, .. }] if steps.len() <= 1 => {
                steps.iter().all(|exit| self.first_moves(tile, exit.opposite()).0.contains(heading.opposite()))
            }
            _ => false,
        })
    }

    /// Whether a mover just goes straight on, unless it bumps.
    pub fn passes(&self, tile: u8, heading: Heading) -> bool {
        self.first_moves(tile, heading) == (Headings::only(heading), Headings::NONE)
    }
}
