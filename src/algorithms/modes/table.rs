//! The automaton, laid out so that a move is one look-up with no branch.
//!
//! A *menu* lists the moves that are worth trying from a cell. Each move has a row, which gives for the tile ahead the
//! cost, the mode, and the menu there. So the menu can depend on how the cell was entered, which is used twice.
//!
//! - Pivots are joined to the step that follows them, so that only steps make states.
//! - A step back to the cell just left is dropped if the traveller could have had a mode as good there for less.
//!   In a corridor that leaves one move.

use rustc_hash::FxHashMap;

use super::simulation::Covering;
use super::{Footing, ModeMachine, ModeMove, Sequel};

/// The most moves on a menu.
pub const MENU_WIDTH: usize = 8;
/// A larger table would take longer to make than it saves.
const MAX_ENTRIES: usize = 1 << 17;

/// The moves from a cell. Each is its row's start in [`MoveRows::entries`], times 2^32, plus its offset. Adding a
/// place to that gives the row and the place ahead.
#[derive(Clone, Copy, Default)]
pub struct Menu {
    pub moves: [u64; MENU_WIDTH],
    pub len: usize,
}

/// What comes of a move onto one tile.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Entry {
    pub cost: u32,
    pub menu: u16,
    pub mode: u8,
    /// The mode's bit in its byte of a set, or 0 if the move is refused.
    pub bit: u8,
}

const REFUSED: Entry = Entry { cost: 0, menu: 0, mode: u8::MAX, bit: 0 };

/// The whole menus of a mode on a tile.
#[derive(Clone, Copy, Default)]
pub struct WholeMenus {
    pub usual: u16,
    /// With each pivot as a move of its own, since the traveller may finish after any.
    pub on_finish: u16,
}

pub struct MoveRows {
    /// The first is empty.
    pub menus: Vec<Menu>,
    pub entries: Vec<Entry>,
    /// By mode, then tile.
    whole_menus: Vec<WholeMenus>,
    tiles: usize,
}

/// A move, after some pivots.
struct Row<'a> {
    by: &'a ModeMove,
    pivoting: u32,
    footing: &'a Footing,
    /// The modes that could have been had on the cell that it leaves, each with its cost.
    stances: Vec<Sequel>,
}

struct Builder<'a> {
    machine: &'a ModeMachine,
    rows: Vec<Row<'a>>,
    /// Each menu as indices into `rows`, and its number.
    menus: FxHashMap<Vec<usize>, u16>,
}

impl MoveRows {
    /// `None` if some cell has too many moves, or the table would be too large.
    pub fn new(machine: &ModeMachine, covering: &Covering) -> Option<Self> {
        let tiles = machine.tiles;
        let mut builder = Builder { machine, rows: Vec::new(), menus: FxHashMap::from_iter([(Vec::new(), 0)]) };
        let (mut whole_menus, mut usual_rows) =
            (vec![WholeMenus::default(); machine.modes * tiles], vec![0..0; machine.modes * tiles]);
        for (footing, mode) in machine.footings.iter().flat_map(|own| (0..machine.modes).map(move |mode| (own, mode))) {
            let plain = builder.add_plain_rows(footing, mode as u8);
            let usual = builder.add_joined_rows(footing, mode as u8).unwrap_or(plain.clone());
            let whole = WholeMenus { usual: builder.menu(usual.clone())?, on_finish: builder.menu(plain)? };
            for slot in footing.tiles.iter().map(|&tile| mode * tiles + usize::from(tile)) {
                (whole_menus[slot], usual_rows[slot]) = (whole, usual.clone());
            }
        }
        (builder.rows.len() * tiles <= MAX_ENTRIES).then_some(())?;

        let mut entries = Vec::new();
        for (row, tile) in (0..builder.rows.len()).flat_map(|row| (0..tiles).map(move |tile| (row, tile))) {
            let Some(Sequel { cost, mode }) = builder.rows[row].by.sequels[tile] else {
                entries.push(REFUSED);
                continue;
            };
            let (rows, cost) = (&builder.rows, builder.rows[row].pivoting + cost);
            let onward = usual_rows[usize::from(mode) * tiles + tile].clone();
            let useful: Vec<_> = onward.filter(|&next| !rows[next].is_vain_return(&rows[row], cost, covering)).collect();
            entries.push(Entry { cost, menu: builder.menu(useful)?, mode, bit: 1 << (mode % 8) });
        }
        let mut menus = vec![Menu::default(); builder.menus.len()];
        for (rows, &number) in &builder.menus {
            let menu = &mut menus[usize::from(number)];
            for (packed, &row) in menu.moves.iter_mut().zip(rows) {
                *packed = (((row * tiles) as u64) << 32).wrapping_add_signed(builder.rows[row].by.offset.into());
            }
            menu.len = rows.len();
        }
        Some(Self { menus, entries, whole_menus, tiles })
    }

    pub fn whole_menus(&self, mode: u8, tile: u8) -> WholeMenus {
        self.whole_menus[usize::from(mode) * self.tiles + usize::from(tile)]
    }

    /// The costs of the moves that can be made, each with the tile that it lands on.
    pub fn costs(&self) -> impl Iterator<Item = (usize, u32)> + Clone {
        let made = self.entries.iter().enumerate().filter(|(_, entry)| entry.bit != 0);
        made.map(|(index, entry)| (index % self.tiles, entry.cost))
    }
}

impl<'a> Builder<'a> {
    fn menu(&mut self, rows: impl IntoIterator<Item = usize>) -> Option<u16> {
        let (rows, next) = (Vec::from_iter(rows), self.menus.len().try_into().ok()?);
        (rows.len() <= MENU_WIDTH).then(|| *self.menus.entry(rows).or_insert(next))
    }

    fn add_plain_rows(&mut self, footing: &'a Footing, mode: u8) -> std::ops::Range<usize> {
        let (first, stances) = (self.rows.len(), vec![Sequel { cost: 0, mode }]);
        let row = |by| Row { by, pivoting: 0, footing, stances: stances.clone() };
        self.rows.extend(self.machine.exits(footing, mode).map(row));
        first..self.rows.len()
    }

    /// Adds the steps that follow any number of pivots, if there is a pivot and they fit on a menu.
    fn add_joined_rows(&mut self, footing: &'a Footing, mode: u8) -> Option<std::ops::Range<usize>> {
        let (machine, first) = (self.machine, self.rows.len());
        machine.exits(footing, mode).any(|by| by.offset == 0).then_some(())?;
        let (mut stances, mut offers) = (Vec::<Sequel>::new(), vec![Sequel { cost: 0, mode }]);
        while let Some(stance) = offers.iter().copied().min_by_key(|offer| offer.cost) {
            stances.push(stance);
            let pivots = machine.exits(footing, stance.mode).filter(|by| by.offset == 0);
            let sequels = pivots.filter_map(|by| by.sequels[usize::from(footing.tiles[0])]);
            offers.extend(sequels.map(|sequel| Sequel { cost: stance.cost + sequel.cost, ..sequel }));
            offers.retain(|offer| stances.iter().all(|known| known.mode != offer.mode));
        }
        let steps = stances.iter().flat_map(|stance| {
            machine.exits(footing, stance.mode).filter(|by| by.offset != 0).map(|by| (by, stance.cost))
        });
        (steps.clone().count() <= MENU_WIDTH).then_some(())?;
        self.rows.extend(steps.map(|(by, pivoting)| Row { by, pivoting, footing, stances: stances.clone() }));
        Some(first..self.rows.len())
    }
}

impl Row<'_> {
    /// Whether this move only undoes an `earlier` one of some cost, so that no cheapest route makes the two in a row.
    fn is_vain_return(&self, earlier: &Self, cost: u32, covering: &Covering) -> bool {
        let is_outdone = |back: Sequel| {
            let total = u64::from(cost) + u64::from(self.pivoting + back.cost);
            earlier.stances.iter().any(|stance| u64::from(stance.cost) < total && covering.covers(stance.mode, back.mode))
        };
        self.by.offset == -earlier.by.offset
            && earlier.footing.tiles.iter().all(|&tile| self.by.sequels[usize::from(tile)].is_none_or(is_outdone))
    }
}
