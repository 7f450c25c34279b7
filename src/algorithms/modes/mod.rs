//! Cheapest routes of any traveller that is a small automaton over the tiles.
//!
//! Such a traveller has a *mode*, which is all of its state but the place. The mode and the tile underfoot say which
//! moves it may try, and the tile ahead says what each costs and which mode follows. Most of the work is done on that
//! automaton, before the board is looked at: [`simulation`] finds which modes make others needless, and [`table`]
//! joins pivots to the steps after them and drops the steps back that cannot pay. [`search`] then runs Dijkstra's
//! algorithm on the table, and [`retrace`] finds the cells of the cheapest routes.

mod marks;
mod retrace;
mod search;
mod simulation;
mod table;

use rustc_hash::FxHashMap;

pub use self::search::{ModeSearch, Visit};
use crate::base::bits::{Buffer, ByteSet};
use crate::base::error::Result;
use crate::base::geometry::Place;

/// A bit for each mode and a byte for the tile fit in four words.
pub const MAX_MODES: usize = 248;
/// With costs below this, a step and the pivots before it fit in 32 bits.
pub const MAX_COST: u32 = 1 << 24;

/// What comes of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sequel {
    pub cost: u32,
    pub mode: u8,
}

pub struct ModeMove {
    /// What it adds to a place's index. No move may lead past the frame.
    pub offset: i32,
    /// Whether it stays on its cell, and does the same whatever tile that holds.
    pub is_pivot: bool,
    /// By the tile that it lands on, what comes of it, unless that tile refuses it.
    pub sequels: Vec<Option<Sequel>>,
}

/// Tiles that are left by the same moves.
pub struct Footing {
    pub tiles: Vec<u8>,
    /// By mode, those moves, as indices into [`ModeMachine::moves`].
    pub exits: Vec<Vec<usize>>,
}

pub struct ModeMachine {
    pub modes: usize,
    /// How many tiles there are.
    pub tiles: usize,
    pub moves: Vec<ModeMove>,
    /// A tile that is in none of these cannot be left.
    pub footings: Vec<Footing>,
    /// By place, the modes that finish there. A traveller that finishes goes no further.
    pub finishes: FxHashMap<Place, ByteSet>,
    /// The distinct costs of the moves that a [`Leaper`] may add.
    pub leap_costs: Vec<u64>,
    /// The tiles that such moves are made from.
    pub leap_tiles: ByteSet,
}

/// The moves that a table by tile cannot hold, for a traveller with one mode.
pub trait Leaper {
    /// Adds the place and the cost of each such move from a place. The cheapest places are asked about first.
    fn leap(&mut self, from: Place, leaps: &mut Vec<(Place, u64)>) -> Result<()>;
}

/// What the cost of entering each place has to stay below. The starts are not entered.
pub struct Deadlines {
    pub by_place: Buffer<u32>,
    /// This one stands for no deadline, and is the greatest.
    pub never: u32,
}

impl Deadlines {
    /// The test of whether a state of some cost is in time.
    #[inline(always)]
    fn met_at(&self, cost: u64) -> impl Fn(&Visit) -> bool {
        let (by_place, cost) = (&self.by_place[..], cost.min(u64::from(self.never) - 1) as u32);
        move |visit| cost < by_place[visit.place.index()]
    }
}

impl ModeMachine {
    /// The moves from a mode on a footing.
    fn exits<'a>(&'a self, footing: &'a Footing, mode: u8) -> impl Iterator<Item = &'a ModeMove> + Clone {
        footing.exits[usize::from(mode)].iter().map(|&index| &self.moves[index])
    }
}

/// How far a search goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchExtent {
    /// To one cheapest finish.
    OneRoute,
    /// To all the cheapest finishes, by every way that ties. No move may be free.
    BestRoutes,
    /// To every cell that can be reached.
    Everywhere,
}
