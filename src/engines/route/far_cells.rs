//! The cells after `jump to` and `from`, without a scan of the board for each move.
//!
//! In `jump to gate and same value`, `gate` is about the other cell alone, and `same value` equates something
//! of the other cell with something of the cell left. So the gates are grouped by value once, and a move
//! looks its group up. With `value <= outer.value` each group is sorted too, and a move reaches its first so many cells.
//! Where the condition bounds `row` and `col`, a move tries only the cells within those bounds.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::formula::{Formula, INFINITE};
use crate::base::bits::{ByteSet, Plane};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::base::order::sort_by_numbers;
use crate::engines::cell_range::CellRange;
use crate::engines::select::cells_holding;
use crate::engines::separate::{PlainTie, RankOrder};
use crate::language::rules::{Atom, Expr, Fingerprint, Needs, Pick, Places, TileId, Type};
use crate::meaning::{At, Scene, picked};

/// One item of a list of places.
pub struct FarCells<'a> {
    scene: &'a Scene<'a>,
    item: &'a Places,
    /// `None` leaves the item to the scene.
    lookup: Option<Lookup<'a>>,
}

/// Some cells, which may include the one that is left.
pub struct FarGroup {
    pub cells: Rc<[Place]>,
    /// Every move that finds this key finds just these cells.
    pub key: Option<i64>,
}

/// A group in order, of which a move reaches the first so many cells.
pub struct FarPrefix {
    pub key: i64,
    pub cells: RankedCells,
    pub length: usize,
}

pub type RankedCells = Rc<[(i64, Place)]>;

/// An order between the other cell and the one that is left.
struct FarOrder<'a> {
    own: Formula<'a>,
    limit: Formula<'a>,
    order: RankOrder,
    by_key: RefCell<FxHashMap<i64, RankedCells>>,
}

struct Lookup<'a> {
    pick: Pick,
    groups: Rc<FarGroups>,
    /// What groups the other cells, and which group the cell left asks for.
    keys: Vec<Formula<'a>>,
    wanted: Vec<Formula<'a>>,
    is_key_of_tile: bool,
    /// The conditions that do not read the other cell.
    of_cell_left: Formula<'a>,
    /// Those that have to be tried on each cell of the group.
    of_both: Option<Formula<'a>>,
    /// All that those say, if it is an order.
    order: Option<FarOrder<'a>>,
    is_adjacent: bool,
    /// For the row and then the column, what it has to be at least, and at most.
    limits: [[Vec<Formula<'a>>; 2]; 2],
    follows_from_tile: bool,
}

struct FarGroups {
    /// `None` if every cell is one.
    members: Option<Plane>,
    by_key: RefCell<FxHashMap<i64, Rc<[Place]>>>,
    /// A number for each pair of keys that has been met, which stands for the two.
    pairs: RefCell<FxHashMap<[i64; 2], i64>>,
    /// Whether all the groups have been listed that are not large.
    has_small: Cell<bool>,
}

impl FarGroups {
    fn has_member(&self, cell: Place) -> bool {
        self.members.as_ref().is_none_or(|members| members.contains(cell))
    }

    /// One number for the values of all the keys.
    fn key(&self, keys: &[Formula], at: &At) -> Option<i64> {
        let first = keys.first().map_or(Some(0), |key| key.value(at))?;
        keys.iter().skip(1).try_fold(first, |earlier, key| {
            let (pair, mut pairs) = ([earlier, key.value(at)?], self.pairs.borrow_mut());
            let fresh = pairs.len() as i64;
            Some(*pairs.entry(pair).or_insert(fresh))
        })
    }
}

fn is_of_other_cell(expr: &Expr) -> bool {
    !expr.needs().any(Needs::VIEWPOINT.without(Needs::CELL))
}

fn is_of_cell_left(expr: &Expr) -> bool {
    !expr.needs().any(Needs::CELL)
}

fn is_of_tile(expr: &Expr) -> bool {
    !expr.needs().any(Needs::VIEWPOINT.without(Needs::TILE))
}

/// A comparison of something about the other cell with something that is not.
fn plain_tie(condition: &Expr) -> Option<PlainTie<'_>> {
    PlainTie::between(condition, is_of_other_cell, is_of_cell_left)
}

impl<'a> FarCells<'a> {
    pub fn new(scene: &'a Scene<'a>, item: &'a Places) -> Self {
        let lookup = match item {
            Places::Matching(pick, condition) => Lookup::new(scene, *pick, condition),
            Places::At(_) => None,
        };
        Self { scene, item, lookup }
    }

    /// Whether all the cells that hold one tile find the same cells.
    pub fn follows_from_tile(&self) -> bool {
        self.lookup.as_ref().is_some_and(|lookup| lookup.follows_from_tile)
    }

    /// The cells of [`Self::group`], if they are the first of a group in some order.
    pub fn prefix(&self, from: &At) -> Option<FarPrefix> {
        self.lookup.as_ref()?.prefix(self.scene, from)
    }

    pub fn group(&self, from: &At) -> Result<FarGroup> {
        match self.lookup.as_ref().and_then(|lookup| lookup.group(self.scene, from)) {
            Some(group) => Ok(group),
            None => Ok(FarGroup { cells: self.scene.scan_for(self.item, from)?.into(), key: None }),
        }
    }
}

impl<'a> Lookup<'a> {
    fn new(scene: &'a Scene<'a>, pick: Pick, condition: &Expr) -> Option<Self> {
        let (mut of_other, mut of_left, mut of_both) = (Expr::TRUE, Expr::TRUE, Expr::TRUE);
        let (mut keys, mut wanted) = (Vec::new(), Vec::new());
        // Within a window, trying its cells is cheaper than making a group of each.
        let range = CellRange::of(condition);
        let most_keys = if range.as_ref().is_some_and(CellRange::is_closed) { 1 } else { usize::MAX };
        for part in condition.conjuncts() {
            if is_of_other_cell(part) {
                of_other = of_other.and(part.clone());
            } else if is_of_cell_left(part) {
                of_left = of_left.and(part.clone());
            } else if let Some(tie) = plain_tie(part).filter(|tie| tie.is_key() && keys.len() < most_keys) {
                keys.push(tie.own.clone());
                wanted.push(tie.limit.clone());
            } else {
                of_both = of_both.and(part.clone());
            }
        }
        let groups = scene.keep(Fingerprint::of((&of_other, &keys)), || {
            let members = (of_other != Expr::TRUE).then(|| scene.instruments.select(scene, &of_other)).transpose()?;
            Ok(FarGroups {
                members,
                by_key: RefCell::default(),
                pairs: RefCell::default(),
                has_small: Cell::new(false),
            })
        });
        let wants_by_tile = wanted
            .iter()
            .all(|wanted| wanted.at_outer().map_or_else(|| !wanted.needs().any(Needs::VIEWPOINT), is_of_tile));
        let order = plain_tie(&of_both)
            .filter(|tie| pick == Pick::Every && scene.problem.puzzle.sort_of(tie.own) == Type::Number);
        let order = order.and_then(|tie| {
            let [own, limit] = [tie.own, tie.limit].map(|side| Formula::new(scene, side));
            Some(FarOrder { own, limit, order: tie.order()?, by_key: RefCell::default() })
        });
        let range = range.filter(|_| of_both != Expr::TRUE).unwrap_or_default();
        let formulas = |limits: &Vec<Expr>| limits.iter().map(|limit| Formula::new(scene, limit)).collect();
        Some(Self {
            pick,
            limits: [0, 1].map(|axis| [&range.least[axis], &range.most[axis]].map(formulas)),
            groups: groups.ok()?,
            keys: formulas(&keys),
            wanted: formulas(&wanted),
            is_key_of_tile: keys.iter().all(is_of_tile),
            order,
            is_adjacent: !scene.problem.topology.wraps && of_both.conjuncts().contains(&&Expr::Atom(Atom::Adjacent)),
            of_cell_left: Formula::new(scene, &of_left),
            of_both: (of_both != Expr::TRUE).then(|| Formula::new(scene, &of_both)),
            follows_from_tile: wants_by_tile && of_left == Expr::TRUE && of_both == Expr::TRUE,
        })
    }

    /// `None` where some formula has no value.
    fn group(&self, scene: &Scene, from: &At) -> Option<FarGroup> {
        let within = from.enclose(*from);
        if !self.of_cell_left.holds(&within)? {
            return Some(FarGroup { cells: Rc::default(), key: None });
        }
        let key = self.groups.key(&self.wanted, &within)?;
        let mut group = FarGroup { cells: self.cells_with(scene, key)?, key: Some(key) };
        if let Some(condition) = &self.of_both {
            let mut meeting = Vec::new();
            let mut try_cell = |cell| {
                let at = from.enclose(At { heading: from.heading, ..scene.at(cell) });
                meeting.extend(condition.holds(&at)?.then_some(cell));
                Some(())
            };
            let [rows, cols] = self.window(scene, from, &within);
            scene.problem.watch.spend(group.cells.len().min(rows.len() * cols.len())).ok()?;
            if group.cells.len() <= rows.len() * cols.len() {
                group.cells.iter().copied().try_for_each(try_cell)?;
            } else {
                let cells = rows.flat_map(|row| cols.clone().map(move |col| scene.problem.shape.place(row, col)));
                for cell in cells.filter(|&cell| self.groups.has_member(cell)) {
                    if self.groups.key(&self.keys, &scene.at(cell))? == key {
                        try_cell(cell)?;
                    }
                }
            }
            group = FarGroup { cells: meeting.into(), key: None };
        }
        if self.pick != Pick::Every {
            group.cells = picked(self.pick, &group.cells).into();
        }
        Some(group)
    }

    fn prefix(&self, scene: &Scene, from: &At) -> Option<FarPrefix> {
        let (FarOrder { own, limit, order, by_key }, within) = (self.order.as_ref()?, from.enclose(*from));
        self.of_cell_left.holds(&within)?.then_some(())?;
        let (key, limit) = (self.groups.key(&self.wanted, &within)?, order.rank(limit.value(&within)?));
        let known = by_key.borrow().get(&key).cloned();
        let cells = known.or_else(|| {
            let rank = |&cell: &Place| Some((order.rank(own.value(&scene.at(cell))?), cell));
            let mut ranked: Vec<_> = self.cells_with(scene, key)?.iter().map(rank).collect::<Option<_>>()?;
            sort_by_numbers(&mut ranked, |&(rank, _)| (rank.abs_diff(i64::MIN), 0));
            Some(Rc::clone(by_key.borrow_mut().entry(key).or_insert(ranked.into())))
        })?;
        Some(FarPrefix { key, length: cells.partition_point(|&(rank, _)| order.passes(rank, limit)), cells })
    }

    /// The rows and the columns outside which no cell meets the condition.
    fn window(&self, scene: &Scene, from: &At, within: &At) -> [Range<usize>; 2] {
        let (shape, (row, col)) = (scene.problem.shape, scene.position_of(*from));
        let finite = |limit: &Formula| limit.value(within).filter(|&limit| limit != INFINITE);
        [(0, row, shape.rows as i64), (1, col, shape.cols as i64)].map(|(axis, own, size)| {
            let [top, bottom] = if self.is_adjacent { [1.max(own - 1), size.min(own + 1)] } else { [1, size] };
            let [least, most] = &self.limits[axis];
            let first = least.iter().filter_map(finite).fold(top, i64::max).min(size + 1);
            first as usize..most.iter().filter_map(finite).fold(bottom, i64::min).max(0) as usize + 1
        })
    }

    /// One pass lists all the small groups. A large one, such as that of the floor, waits until it is wanted.
    fn cells_with(&self, scene: &Scene, key: i64) -> Option<Rc<[Place]>> {
        let FarGroups { by_key, has_small, .. } = &*self.groups;
        if let Some(cells) = by_key.borrow().get(&key) {
            return Some(Rc::clone(cells));
        }
        let key_of = |tile: TileId| self.is_key_of_tile.then(|| self.groups.key(&self.keys, &At::tile(tile))).flatten();
        let is_common = |tile: &TileId| scene.counts[usize::from(*tile)] > scene.problem.shape.cell_count() / 16;
        // A key with no value may be an error, which only a pass over all the cells is sure to meet.
        let may_wait = scene.present_tiles().all(|tile| key_of(tile).is_some());
        let large: Vec<i64> =
            scene.present_tiles().filter(|tile| may_wait && is_common(tile)).filter_map(key_of).collect();
        let is_large = large.contains(&key);
        if !is_large && has_small.get() {
            return Some(Rc::default());
        }
        let is_listed = |&tile: &TileId| key_of(tile).filter(|own| large.contains(own)) == is_large.then_some(key);
        let tiles: ByteSet = scene.present_tiles().filter(is_listed).collect();
        let mut listed = FxHashMap::from_iter([(key, Vec::new())]);
        let cells = cells_holding(scene, &tiles).into_iter();
        let cells = cells.filter(|&cell| self.groups.has_member(cell));
        let keys: Vec<Option<i64>> =
            (0..scene.counts.len()).map(|tile| tiles.contains(tile as u8).then(|| key_of(tile as u8))?).collect();
        for cell in cells {
            let key = keys[usize::from(scene.tiles[cell.index()])]
                .or_else(|| self.groups.key(&self.keys, &scene.at(cell)))?;
            listed.entry(key).or_default().push(cell);
        }
        has_small.set(has_small.get() || !is_large);
        by_key.borrow_mut().extend(listed.into_iter().map(|(key, cells)| (key, cells.into())));
        by_key.borrow().get(&key).cloned()
    }
}
