//! Formulas for the transition function to use in place of expressions, for the moves that no table by tile can hold.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::far_cells::{FarCells, FarPrefix};
use super::formula::{CompiledTerms, Formula, INFINITE};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Branch, Jump, Mover, Needs, Places, Row, TileId, apply};
use crate::meaning::{At, BranchReader, FarList, Landing, Registers, Scene, State, Transition};

/// Each table and each piece's terms, compiled when first needed.
pub struct CompiledRules<'a> {
    scene: &'a Scene<'a>,
    /// By piece, its terms for entering; `None` if it blocks.
    entering: Vec<OnceCell<Option<CompiledTerms<'a>>>>,
    /// By piece, then heading.
    rows: Vec<OnceCell<Vec<Vec<CompiledBranch<'a>>>>>,
}

pub struct CompiledBranch<'a> {
    scene: &'a Scene<'a>,
    pub branch: &'a Branch,
    terms: CompiledTerms<'a>,
    reads_heading: bool,
    jumps: Vec<CompiledJump<'a>>,
    origins: Vec<FarCells<'a>>,
    /// Whether its moves to far cells do the same from every cell of a tile, and decide nothing else.
    has_hubs: bool,
}

struct CompiledJump<'a> {
    numbers: Vec<Formula<'a>>,
    places: Vec<FarCells<'a>>,
}

/// A branch within one search, which remembers the hubs that it has used.
struct BranchInSearch<'a, 'b> {
    compiled: &'b CompiledBranch<'a>,
    hubs: RefCell<&'b mut Hubs>,
}

/// Which moves to far cells a search can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// It wants every move.
    Never,
    /// It goes cheapest first, and wants every cheapest way to a state.
    WhenDearer,
    /// It goes cheapest first, or ignores costs, and wants one way to a state.
    Always,
}

/// Makes each group of far cells a hub. The first move to a group reaches all its cells but the one that it
/// leaves, so a later move need only reach that one. A thousand teleporters then take two thousand moves, not a million.
pub struct Hubs {
    pub sharing: Sharing,
    /// The cost of the state that is being expanded.
    pub spent: u64,
    first_uses: FxHashMap<HubUse, FirstUse>,
    prefixes: FxHashMap<HubUse, ReachedPrefix>,
}

/// All that a move to a group depends on: the item of the table by its address, the group, and the state but for its place.
type HubUse = (usize, i64, TileId, Option<Heading>, Registers);

struct FirstUse {
    spent: u64,
    /// The cell that it left, if that is in the group.
    left_out: Option<Place>,
}

/// How many cells of a group in order the earlier moves have reached, but for one that such a move left.
#[derive(Default)]
struct ReachedPrefix {
    length: usize,
    left_out: Option<usize>,
}

fn hub_use(item: &FarCells, key: i64, from: &At) -> HubUse {
    (std::ptr::from_ref(item).addr(), key, from.tile, from.heading, from.registers)
}

impl Hubs {
    pub fn new(sharing: Sharing) -> Self {
        Self { sharing, spent: 0, first_uses: FxHashMap::default(), prefixes: FxHashMap::default() }
    }

    /// If an earlier move to this group can stand for this one, the cell that it did not reach, if any.
    fn unreached(&mut self, item: &FarCells, key: i64, cells: &[Place], from: &At) -> Option<Option<Place>> {
        if self.sharing == Sharing::Never {
            return None;
        }
        let this_use = hub_use(item, key, from);
        if let Some(first) = self.first_uses.get(&this_use) {
            return (self.sharing == Sharing::Always || self.spent > first.spent).then_some(first.left_out);
        }
        let left_out = cells.binary_search(&from.place).ok().map(|_| from.place);
        self.first_uses.insert(this_use, FirstUse { spent: self.spent, left_out });
        None
    }

    /// The cells that a move reaches and no earlier one has, if the item's groups are in order.
    fn unreached_in_order(&mut self, item: &FarCells, from: &At) -> Option<Vec<Place>> {
        let FarPrefix { key, cells, length } = (self.sharing == Sharing::Always).then(|| item.prefix(from))??;
        let reached = self.prefixes.entry(hub_use(item, key, from)).or_default();
        let mut unreached = Vec::new();
        for index in reached.left_out.take_if(|index| *index < length).into_iter().chain(reached.length..length) {
            match cells[index].1 {
                cell if cell == from.place => reached.left_out = Some(index),
                cell => unreached.push(cell),
            }
        }
        reached.length = reached.length.max(length);
        Some(unreached)
    }
}

impl<'a> CompiledRules<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        fn unset<T>(count: usize) -> Vec<OnceCell<T>> {
            std::iter::repeat_with(OnceCell::new).take(count).collect()
        }
        let pieces = scene.problem.rules.pieces.len();
        Self { scene, entering: unset(pieces), rows: unset(8 * pieces) }
    }

    #[inline]
    pub fn rows(&self, tile: TileId, heading: Heading) -> &[Vec<CompiledBranch<'a>>] {
        let (scene, rules) = (self.scene, self.scene.problem.rules);
        self.rows[8 * rules.tile(tile).piece + heading.index()].get_or_init(|| {
            let compile =
                |row: &'a Row| row.branches.iter().map(|branch| CompiledBranch::new(scene, row, branch)).collect();
            rules.rows(Mover::Traveller, tile, heading).iter().map(compile).collect()
        })
    }

    /// The terms for entering a tile, unless it blocks.
    #[inline]
    pub fn entering(&self, tile: TileId) -> Option<&CompiledTerms<'a>> {
        let rules = self.scene.problem.rules;
        let compile =
            || (!rules.piece(tile).blocks()).then(|| CompiledTerms::new(self.scene, &rules.piece(tile).terms));
        self.entering[rules.tile(tile).piece].get_or_init(compile).as_ref()
    }

    /// Adds the moves from a state on a cell that does not finish by its name, and says whether it has any.
    pub fn transitions(&self, state: State, hubs: &mut Hubs, found: &mut Vec<Transition>) -> Result<bool> {
        let (from, first) = (self.scene.at_state(state), found.len());
        let entering = |at: &At| self.entering(at.tile).map_or(Ok(None), |terms| terms.effect(at));
        apply(self.rows(from.tile, state.heading), |compiled: &CompiledBranch| -> Result<bool> {
            let (before, mut known) = (found.len(), None);
            compiled.landings(&from, hubs, &mut |landing| {
                // The moves of a branch leave alike, unless its terms read the heading.
                let leaving = |at: &At| match known {
                    Some(effect) if !compiled.reads_heading => Ok(effect),
                    _ => compiled.terms.effect(at).inspect(|&effect| known = Some(effect)),
                };
                found.extend(self.scene.attempt_by(&from, &compiled.branch.terms, landing, leaving, entering)?);
                Ok(())
            })?;
            Ok(found.len() > before)
        })?;
        Ok(found.len() > first)
    }
}

impl<'a> CompiledBranch<'a> {
    fn new(scene: &'a Scene<'a>, row: &Row, branch: &'a Branch) -> Self {
        let (rules, needs) = (scene.problem.rules, branch.terms.needs());
        let far = |items: &'a [Places]| items.iter().map(|item| FarCells::new(scene, item));
        let compile = |jump: &'a Jump| CompiledJump {
            numbers: jump.numbers().iter().map(|number| Formula::new(scene, number)).collect(),
            places: far(jump.places()).collect(),
        };
        let jumps = branch.jumps.iter().map(compile).collect();
        // A move that a hub leaves out must not be missed by an `else`, or make its state look like a dead end.
        let has_hubs = branch.goes_far()
            && row.branches.len() == 1
            && !needs.any(Needs::PLACE)
            && !rules.pieces.iter().any(|piece| piece.terms.needs().any(Needs::ENCLOSING));
        let (terms, origins) = (CompiledTerms::new(scene, &branch.terms), far(&branch.origins).collect());
        Self { scene, branch, terms, reads_heading: needs.any(Needs::HEADING), jumps, origins, has_hubs }
    }

    /// Each item of each `jump to`.
    pub fn targets(&self) -> impl Iterator<Item = &FarCells<'a>> + Clone {
        self.jumps.iter().flat_map(|jump| &jump.places)
    }

    /// [`Scene::landings`], less those that the hubs can spare.
    #[inline(always)]
    pub fn landings(&self, from: &At, hubs: &mut Hubs, visit: &mut impl FnMut(Landing) -> Result<()>) -> Result<()> {
        self.scene.landings_by(&BranchInSearch { compiled: self, hubs: RefCell::new(hubs) }, from, visit)
    }
}

impl BranchReader for BranchInSearch<'_, '_> {
    #[inline(always)]
    fn branch(&self) -> &Branch {
        self.compiled.branch
    }

    #[inline(always)]
    fn number(&self, jump: usize, number: usize, from: &At) -> Result<Option<i64>> {
        match self.compiled.jumps[jump].numbers[number].value(from) {
            Some(number) => Ok((number != INFINITE).then_some(number)),
            None => Ok(self.compiled.scene.value_at(&self.branch().jumps[jump].numbers()[number], *from)?.to_int()),
        }
    }

    fn far_cells(&self, list: FarList, from: &At, mut visit: impl FnMut(Place) -> Result<()>) -> Result<()> {
        let CompiledBranch { scene, jumps, origins, has_hubs, .. } = self.compiled;
        // After a `from`, the jump does not start at the state's own cell, so it cannot be a hub's first use.
        let (items, has_hubs) = match list {
            FarList::Origins => (origins, *has_hubs),
            FarList::OfJump(jump) => (&jumps[jump].places, *has_hubs && origins.is_empty()),
        };
        for item in items {
            let in_order = has_hubs.then(|| self.hubs.borrow_mut().unreached_in_order(item, from)).flatten();
            if let Some(cells) = in_order {
                scene.problem.watch.spend(cells.len())?;
                cells.into_iter().try_for_each(&mut visit)?;
                continue;
            }
            let group = item.group(from)?;
            let key = group.key.filter(|_| has_hubs);
            let unreached = key.and_then(|key| self.hubs.borrow_mut().unreached(item, key, &group.cells, from));
            let cells = unreached.as_ref().map_or(&group.cells[..], Option::as_slice);
            scene.problem.watch.spend(cells.len())?;
            cells.iter().copied().filter(|&cell| cell != from.place).try_for_each(&mut visit)?;
        }
        Ok(())
    }
}
