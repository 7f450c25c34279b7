//! The transition function with formulas in place of expressions, for the moves that no table by tile can hold.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::far_cells::FarCells;
use super::formula::{CompiledTerms, Formula, INFINITE};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Branch, Expr, Jump, Mover, Needs, Places, Row, TileId, overflow};
use crate::meaning::{At, Effect, Landing, Registers, Scene, State, Transition};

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
    offsets: Vec<[(&'a Expr, Formula<'a>); 2]>,
    pub targets: Vec<FarCells<'a>>,
    origins: Vec<FarCells<'a>>,
    /// Whether its moves to far cells do the same from every cell of a tile, and decide nothing else.
    has_hubs: bool,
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
}

/// All that a move to a group depends on: the item of the table by its address, the group, and the state but for its place.
type HubUse = (usize, i64, TileId, Option<Heading>, Registers);

struct FirstUse {
    spent: u64,
    /// The cell that it left, if that is in the group.
    left_out: Option<Place>,
}

impl Hubs {
    pub fn new(sharing: Sharing) -> Self {
        Self { sharing, spent: 0, first_uses: FxHashMap::default() }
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
        for row in self.rows(from.tile, state.heading) {
            for branch in row {
                let (before, mut leaving) = (found.len(), None);
                branch
                    .landings(&from, hubs, &mut |landing| self.attempt(branch, &from, landing, &mut leaving, found))?;
                if found.len() > before {
                    break;
                }
            }
        }
        Ok(found.len() > first)
    }

    /// `known` is the effect of leaving, once an earlier move of the branch has worked it out.
    #[inline(always)]
    fn attempt(
        &self,
        branch: &CompiledBranch,
        from: &At,
        landing: Landing,
        known: &mut Option<Option<Effect>>,
        found: &mut Vec<Transition>,
    ) -> Result<()> {
        let entered = self.scene.at(landing.place).heading(landing.heading);
        let terms = self.entering(entered.tile);
        if terms.is_none() && landing.enters {
            return Ok(());
        }
        if known.is_none() || branch.reads_heading {
            *known = Some(branch.terms.effect(&from.heading(landing.heading))?);
        }
        let Some(Some(leaving)) = *known else { return Ok(()) };
        let entering = match terms.filter(|_| landing.enters) {
            Some(terms) => terms.effect(&from.enclose(entered).holding(leaving.registers))?,
            None => Some(Effect::none(leaving.registers)),
        };
        if let Some(entering) = entering {
            found.push(
                Transition::new(landing, leaving, entering).ok_or_else(|| overflow(branch.branch.terms.origin.0))?,
            );
        }
        Ok(())
    }
}

impl<'a> CompiledBranch<'a> {
    fn new(scene: &'a Scene<'a>, row: &Row, branch: &'a Branch) -> Self {
        let (rules, needs) = (scene.problem.rules, branch.terms.needs());
        let far = |items: &'a [Places]| items.iter().map(|item| FarCells::new(scene, item));
        let (mut offsets, mut targets) = (Vec::new(), Vec::new());
        for jump in branch.jumps.iter() {
            match jump {
                Jump::By(both) => offsets.push(both.each_ref().map(|number| (number, Formula::new(scene, number)))),
                Jump::To(items) => targets.extend(far(items)),
            }
        }
        // A move that a hub leaves out must not be missed by an `else`, or make its state look like a dead end.
        let has_hubs = branch.goes_far()
            && row.branches.len() == 1
            && !needs.any(Needs::PLACE)
            && !rules.pieces.iter().any(|piece| piece.terms.needs().any(Needs::ENCLOSING));
        let (terms, origins) = (CompiledTerms::new(scene, &branch.terms), far(&branch.origins).collect());
        Self { scene, branch, terms, reads_heading: needs.any(Needs::HEADING), offsets, targets, origins, has_hubs }
    }

    /// [`Scene::landings`], less those that the hubs can spare.
    #[inline(always)]
    pub fn landings(&self, from: &At, hubs: &mut Hubs, visit: &mut impl FnMut(Landing) -> Result<()>) -> Result<()> {
        if self.origins.is_empty() {
            return self.landings_as_if(from, false, hubs, visit);
        }
        for origins in &self.origins {
            self.each_far_cell(origins, from, hubs, |origin| {
                let as_if = At { heading: from.heading, ..self.scene.at(origin).holding(from.registers) };
                self.landings_as_if(
                    &as_if,
                    true,
                    &mut Hubs::new(Sharing::Never),
                    &mut (visit as &mut dyn FnMut(_) -> _),
                )
            })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn landings_as_if(
        &self,
        from: &At,
        is_elsewhere: bool,
        hubs: &mut Hubs,
        visit: &mut impl FnMut(Landing) -> Result<()>,
    ) -> Result<()> {
        let topology = self.scene.problem.topology;
        for one in self.branch.moves() {
            let enters = is_elsewhere || !one.is_pivot;
            visit(Landing { place: one.target(topology, from.place), heading: one.heading, enters })?;
        }
        let heading = from.heading.unwrap_or(Heading::UP);
        let mut land = |place| visit(Landing { place, heading, enters: true });
        for [down, right] in &self.offsets {
            let offset = self.number(down, from)?.zip(self.number(right, from)?);
            offset.and_then(|offset| topology.jump(from.place, offset)).map_or(Ok(()), &mut land)?;
        }
        self.targets.iter().try_for_each(|targets| self.each_far_cell(targets, from, hubs, &mut land))
    }

    /// A jump's number, unless it is infinite.
    #[inline(always)]
    fn number(&self, (expr, formula): &(&Expr, Formula), from: &At) -> Result<Option<i64>> {
        match formula.value(from) {
            Some(number) => Ok((number != INFINITE).then_some(number)),
            None => Ok(self.scene.value_at(expr, *from)?.to_int()),
        }
    }

    fn each_far_cell(
        &self,
        far: &FarCells,
        from: &At,
        hubs: &mut Hubs,
        visit: impl FnMut(Place) -> Result<()>,
    ) -> Result<()> {
        let group = far.group(from)?;
        let is_other = |&cell: &Place| cell != from.place;
        if let Some(key) = group.key.filter(|_| self.has_hubs && hubs.sharing != Sharing::Never) {
            let this_use = (std::ptr::from_ref(far).addr(), key, from.tile, from.heading, from.registers);
            match hubs.first_uses.get(&this_use) {
                Some(first) if hubs.sharing == Sharing::Always || hubs.spent > first.spent => {
                    return first.left_out.into_iter().filter(is_other).try_for_each(visit);
                }
                Some(_) => {}
                None => {
                    let left_out = group.cells.binary_search(&from.place).ok().map(|_| from.place);
                    hubs.first_uses.insert(this_use, FirstUse { spent: hubs.spent, left_out });
                }
            }
        }
        self.scene.problem.watch.spend(group.cells.len())?;
        group.cells.iter().copied().filter(is_other).try_for_each(visit)
    }
}
