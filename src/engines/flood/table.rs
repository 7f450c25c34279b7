//! What each tile does to a mover, as flat tables, and the facts that follow from them.

use std::ops::Range;
use std::sync::Arc;

use crate::base::bits::ByteSet;
use crate::base::geometry::{Heading, Headings};
use crate::engines::Decline;
use crate::language::rules::{Mover, Needs, RIM, Terms, TileId};
use crate::meaning::{At, Scene};

/// With costs below this, the sum over every state of the largest board still fits.
const MAX_COST: i64 = 1 << 28;

/// A cost, where one is written.
pub type Cost = Option<u32>;

/// Moves that are tried together.
#[derive(Clone, Copy)]
pub struct Branch {
    pub steps: Headings,
    pub pivots: Headings,
    pub cost: Cost,
    /// It applies only if the branches before it in its row made no move.
    pub is_else: bool,
}

/// One mover's tables, for every tile that the board can hold.
pub struct Table {
    pub mover: Mover,
    branches: Vec<Branch>,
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

struct OfLight(Result<Arc<Table>, Decline>);
struct OfTraveller(Result<Arc<Table>, Decline>);

/// Where a table by tile and arriving heading keeps an entry.
#[inline(always)]
pub fn slot(tile: TileId, heading: Heading) -> usize {
    8 * usize::from(tile) + heading.index()
}

/// The tile and the heading of each [`slot`], for this many tiles.
pub fn slots(tiles: usize) -> impl Iterator<Item = (TileId, Heading)> {
    (0..8 * tiles).map(|slot| ((slot / 8) as TileId, Heading::from_index(slot)))
}

/// The cost of a move, from the costs of leaving one cell and of entering the next.
#[inline(always)]
pub fn total(leaving: Cost, entering: Cost) -> u64 {
    match (leaving, entering) {
        (None, None) => 1,
        _ => u64::from(leaving.unwrap_or(0) + entering.unwrap_or(0)),
    }
}

impl Table {
    pub fn of(scene: &Scene, mover: Mover) -> Result<Arc<Self>, Decline> {
        let compile = || Self::compile(scene, mover).map(Arc::new);
        match mover {
            Mover::Light => scene.problem.memo(|| OfLight(compile())).0.clone(),
            Mover::Traveller => scene.problem.memo(|| OfTraveller(compile())).0.clone(),
        }
    }

    fn compile(scene: &Scene, mover: Mover) -> Result<Self, Decline> {
        let (rules, compass) = (scene.problem.rules, scene.problem.puzzle.compass);
        let cost = |terms, tile| if mover == Mover::Light { Ok(None) } else { fixed_cost(scene, terms, tile) };
        let mut table = Self {
            mover,
            branches: Vec::new(),
            ranges: vec![0..0; 8 * rules.tiles.len()],
            tolls: vec![None; rules.tiles.len()],
            blockers: ByteSet::default(),
            has_else: false,
            forks: false,
        };
        for tile in scene.problem.possible_tiles().chain([RIM]) {
            if rules.piece(tile).blocks() {
                table.blockers.insert(tile);
                continue;
            }
            table.tolls[usize::from(tile)] = cost(&rules.piece(tile).terms, tile)?;
            for heading in compass.iter() {
                let (rows, first) = (rules.rows(mover, tile, heading), table.branches.len());
                for (at, branch) in rows.iter().flat_map(|row| row.branches.iter().enumerate()) {
                    let (steps, pivots, is_else) = (branch.steps, branch.pivots, at > 0);
                    table.branches.push(Branch { steps, pivots, cost: cost(&branch.terms, tile)?, is_else });
                    table.has_else |= is_else;
                    table.forks |= rows.len() > 1 || steps.len() + pivots.len() > 1;
                }
                table.ranges[slot(tile, heading)] = first..table.branches.len();
            }
        }
        Ok(table)
    }

    pub fn tile_count(&self) -> usize {
        self.tolls.len()
    }

    #[inline]
    pub fn branches(&self, tile: TileId, heading: Heading) -> &[Branch] {
        &self.branches[self.ranges[slot(tile, heading)].clone()]
    }

    /// The steps and the pivots that are tried whatever lies around the cell.
    pub fn first_moves(&self, tile: TileId, heading: Heading) -> (Headings, Headings) {
        let firsts = self.branches(tile, heading).iter().filter(|branch| !branch.is_else);
        firsts.fold(Default::default(), |(steps, pivots), branch| (steps | branch.steps, pivots | branch.pivots))
    }

    /// Whether each arrival leads to one step or none, and every way through can be gone backwards.
    pub fn is_reversible(&self, tile: TileId, compass: Headings) -> bool {
        compass.iter().all(|heading| match *self.branches(tile, heading) {
            [] => true,
            [Branch { steps, pivots: Headings::NONE, .. }] if steps.len() <= 1 => {
                steps.iter().all(|exit| self.first_moves(tile, exit.opposite()).0.contains(heading.opposite()))
            }
            _ => false,
        })
    }

    /// Whether a mover just goes straight on, unless it bumps.
    pub fn passes(&self, tile: TileId, heading: Heading) -> bool {
        self.first_moves(tile, heading) == (Headings::only(heading), Headings::NONE)
    }
}

/// The cost in some terms, if they always allow the move and change no register.
fn fixed_cost(scene: &Scene, terms: &Terms, tile: TileId) -> Result<Cost, Decline> {
    let decline = |reason| Err(Decline::at(terms.origin.0, reason));
    if terms.condition.is_some() || !terms.updates.is_empty() {
        return decline("a move has a condition or changes a register");
    }
    let Some(cost) = &terms.cost else { return Ok(None) };
    if !cost.needs().within(Needs::TABULATED) {
        return decline("a cost depends on more than the tile");
    }
    match scene.value_at(cost, At::tile(tile)).ok().and_then(|cost| cost.to_int()) {
        Some(cost @ 0..MAX_COST) => Ok(Some(cost as u32)),
        _ => decline("a cost is not a small natural number"),
    }
}
