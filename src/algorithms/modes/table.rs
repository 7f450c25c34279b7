//! The automaton, laid out so that a move is one look-up with no branch.
//!
//! A *menu* lists the moves that are worth trying from a cell. Each move has a row, which gives for the tile ahead the
//! cost, the mode, and the menu there. So the menu can depend on how the cell was entered, which is used three times.
//!
//! - Pivots are joined to the step that follows them, so that only steps make states.
//! - A step back to the cell just left is dropped if the traveller could have had a mode as good there for less.
//!   In a corridor that leaves one move.
//! - A place where some modes finish counts as a tile of its own, which gives those modes the menu [`FINISHED`].

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::simulation::Covering;
use super::{Footing, ModeMachine, ModeMove, Sequel};
use crate::base::bits::ByteSet;
use crate::base::geometry::Place;

/// The most moves on a menu.
pub const MENU_WIDTH: usize = 16;
/// Joining pivots to more steps than this would add more moves than it saves states.
const MAX_JOINED: usize = 8;
/// The menu of a state that finishes. It has no moves.
pub const FINISHED: u16 = 0;
/// A larger table would take longer to make than it saves.
const MAX_ENTRIES: usize = 1 << 17;
/// Each batch of a search looks at the queue of each cost.
const MAX_COSTS: usize = 256;

/// The moves from a cell. Each is its row's start in [`MoveRows::entries`], times 2^32, plus its offset. Adding a
/// place to that gives the row and the place ahead.
pub type Menu = [u64; MENU_WIDTH];

/// A mode, and the moves that are worth trying in it.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub struct Outlook {
    pub menu: u16,
    /// How many of the menu's moves are real.
    pub moves: u8,
    pub mode: u8,
}

/// What comes of a move onto one tile.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub outlook: Outlook,
    /// An index into [`MoveRows::costs`].
    pub cost: u16,
    pub is_allowed: bool,
}

pub struct MoveRows {
    pub menus: Vec<Menu>,
    /// By row, then tile.
    pub entries: Vec<Entry>,
    /// The distinct costs, from the least.
    pub costs: Vec<u64>,
    /// The tile that stands for each place where some modes finish.
    pub finish_tiles: FxHashMap<Place, u8>,
    /// By mode, then tile, the outlook with no move dropped.
    outlooks: Vec<Outlook>,
    /// How many tiles there are, with those of the finishes.
    pub tiles: usize,
}

/// A move, after some pivots.
struct PivotedMove<'a> {
    by: &'a ModeMove,
    pivoting: u32,
    footing: &'a Footing,
    /// The modes that could have been had on the cell that it leaves, each with its cost.
    stances: Vec<Sequel>,
}

/// A tile of the board, and the modes that finish on it if it stands for a finish.
type ModeSite = (u8, Option<ByteSet>);

struct TableBuilder<'a> {
    machine: &'a ModeMachine,
    covering: &'a Covering,
    rows: Vec<PivotedMove<'a>>,
    /// By mode, then tile of the board: its rows, and those with each pivot as a move of its own.
    rows_from: Vec<[Range<usize>; 2]>,
    /// Each menu but [`FINISHED`] as indices into `rows`, and its number.
    menus: FxHashMap<Vec<usize>, u16>,
}

impl MoveRows {
    /// `None` if some cell has too many moves, or the table would be too large. The starts have costs of their own.
    pub fn new(machine: &ModeMachine, covering: &Covering, board: &[u8], start_costs: Vec<u64>) -> Option<Self> {
        let mut sites: Vec<ModeSite> = (0..machine.tiles).map(|tile| (tile as u8, None)).collect();
        let mut finish_tiles = FxHashMap::default();
        for (&place, &modes) in &machine.finishes {
            let site = (board[place.index()], Some(modes));
            let tile = sites.iter().position(|&known| known == site).unwrap_or(sites.len());
            sites.extend((tile == sites.len()).then_some(site));
            finish_tiles.insert(place, tile.try_into().ok()?);
        }
        let (mut builder, tiles) = (TableBuilder::new(machine, covering), sites.len());
        (builder.rows.len() * tiles <= MAX_ENTRIES).then_some(())?;

        let mut costs = start_costs;
        costs.extend(&machine.leap_costs);
        for PivotedMove { by, pivoting, .. } in &builder.rows {
            costs.extend(by.sequels.iter().flatten().map(|sequel| u64::from(pivoting + sequel.cost)));
        }
        costs.sort_unstable();
        costs.dedup();
        (costs.len() <= MAX_COSTS).then_some(())?;

        let (mut entries, mut outlooks) = (Vec::new(), Vec::new());
        for (row, &site) in (0..builder.rows.len()).flat_map(|row| sites.iter().map(move |site| (row, site))) {
            let Some(Sequel { cost, mode }) = builder.rows[row].by.sequels[usize::from(site.0)] else {
                entries.push(Entry::default());
                continue;
            };
            let cost = u64::from(builder.rows[row].pivoting + cost);
            let outlook = builder.outlook(mode, site, Some((row, cost)))?;
            entries.push(Entry { outlook, cost: costs.binary_search(&cost).ok()? as u16, is_allowed: true });
        }
        for (mode, &site) in (0..machine.modes).flat_map(|mode| sites.iter().map(move |site| (mode, site))) {
            outlooks.push(builder.outlook(mode as u8, site, None)?);
        }
        Some(Self { menus: builder.packed_menus(tiles), entries, costs, finish_tiles, outlooks, tiles })
    }

    /// The table's tile for a place of the board.
    pub fn tile(&self, board: &[u8], place: Place) -> usize {
        self.finish_tiles.get(&place).copied().unwrap_or(board[place.index()]).into()
    }

    pub fn outlook_at_start(&self, mode: u8, tile: usize) -> Outlook {
        self.outlooks[usize::from(mode) * self.tiles + tile]
    }

    /// The costs of the moves that can be made, each with the tile that it lands on.
    pub fn costs_by_tile(&self) -> impl Iterator<Item = (usize, u64)> {
        let made = self.entries.iter().enumerate().filter(|(_, entry)| entry.is_allowed);
        made.map(|(index, entry)| (index % self.tiles, self.costs[usize::from(entry.cost)]))
    }
}

impl<'a> TableBuilder<'a> {
    fn new(machine: &'a ModeMachine, covering: &'a Covering) -> Self {
        let rows_from = vec![[0..0, 0..0]; machine.modes * machine.tiles];
        let mut builder = Self { machine, covering, rows: Vec::new(), rows_from, menus: FxHashMap::default() };
        for (footing, mode) in machine.footings.iter().flat_map(|own| (0..machine.modes).map(move |mode| (own, mode))) {
            let plain = builder.add_plain_rows(footing, mode as u8);
            let joined = builder.add_joined_rows(footing, mode as u8).unwrap_or(plain.clone());
            for &tile in &footing.tiles {
                builder.rows_from[mode * machine.tiles + usize::from(tile)] = [joined.clone(), plain.clone()];
            }
        }
        builder
    }

    fn add_plain_rows(&mut self, footing: &'a Footing, mode: u8) -> Range<usize> {
        let (first, stances) = (self.rows.len(), vec![Sequel { cost: 0, mode }]);
        let row = |by| PivotedMove { by, pivoting: 0, footing, stances: stances.clone() };
        self.rows.extend(self.machine.exits(footing, mode).map(row));
        first..self.rows.len()
    }

    /// Adds the steps that follow any number of pivots, if there is a pivot and they are few.
    fn add_joined_rows(&mut self, footing: &'a Footing, mode: u8) -> Option<Range<usize>> {
        let (machine, first) = (self.machine, self.rows.len());
        machine.exits(footing, mode).any(|by| by.is_pivot).then_some(())?;
        let (mut stances, mut offers) = (Vec::<Sequel>::new(), vec![Sequel { cost: 0, mode }]);
        while let Some(stance) = offers.iter().copied().min_by_key(|offer| offer.cost) {
            stances.push(stance);
            let pivots = machine.exits(footing, stance.mode).filter(|by| by.is_pivot);
            let sequels = pivots.filter_map(|by| by.sequels[usize::from(footing.tiles[0])]);
            offers.extend(sequels.map(|sequel| Sequel { cost: stance.cost + sequel.cost, ..sequel }));
            offers.retain(|offer| stances.iter().all(|known| known.mode != offer.mode));
        }
        let steps = stances.iter().flat_map(|stance| {
            machine.exits(footing, stance.mode).filter(|by| !by.is_pivot).map(|by| (by, stance.cost))
        });
        (steps.clone().count() <= MAX_JOINED).then_some(())?;
        self.rows.extend(steps.map(|(by, pivoting)| PivotedMove { by, pivoting, footing, stances: stances.clone() }));
        Some(first..self.rows.len())
    }

    /// The outlook of a mode on a site. `entry` is the row that led there and its cost, unless this is a start.
    fn outlook(&mut self, mode: u8, (tile, finishing): ModeSite, entry: Option<(usize, u64)>) -> Option<Outlook> {
        let [joined, plain] = self.rows_from[usize::from(mode) * self.machine.tiles + usize::from(tile)].clone();
        let is_vain = |&next: &usize| {
            entry.is_some_and(|(row, cost)| self.rows[next].is_vain_return(&self.rows[row], cost, self.covering))
        };
        let rows: Vec<usize> = match finishing {
            Some(modes) if modes.contains(mode) => return Some(Outlook { menu: FINISHED, moves: 0, mode }),
            // Here the traveller may finish after any pivot.
            Some(_) => plain.collect(),
            None => joined.filter(|next| !is_vain(next)).collect(),
        };
        let (moves, next) = (rows.len() as u8, (self.menus.len() + 1).try_into().ok()?);
        (rows.len() <= MENU_WIDTH).then(|| Outlook { menu: *self.menus.entry(rows).or_insert(next), moves, mode })
    }

    fn packed_menus(&self, tiles: usize) -> Vec<Menu> {
        let mut menus = vec![Menu::default(); self.menus.len() + 1];
        for (rows, &number) in &self.menus {
            for (packed, &row) in menus[usize::from(number)].iter_mut().zip(rows) {
                *packed = (((row * tiles) as u64) << 32).wrapping_add_signed(self.rows[row].by.offset.into());
            }
        }
        menus
    }
}

impl PivotedMove<'_> {
    /// Whether this move only undoes an `earlier` one of some cost, so that no cheapest route makes the two in a row.
    fn is_vain_return(&self, earlier: &Self, cost: u64, covering: &Covering) -> bool {
        let is_outdone = |back: Sequel| {
            let total = cost + u64::from(self.pivoting + back.cost);
            earlier
                .stances
                .iter()
                .any(|stance| u64::from(stance.cost) < total && covering.covers(stance.mode, back.mode))
        };
        self.by.offset == -earlier.by.offset
            && earlier.footing.tiles.iter().all(|&tile| self.by.sequels[usize::from(tile)].is_none_or(is_outdone))
    }
}
