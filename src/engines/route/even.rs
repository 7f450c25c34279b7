//! The facts that the methods which go level by level start from: nothing reads the heading, and every move costs the same.

use super::automaton::Automaton;
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Branch, Mover, Needs, RIM, Terms, TileId};
use crate::meaning::{At, Effect, Registers, Scene};

/// On a smaller board, proving facts takes longer than the general search.
pub const MIN_CELLS: usize = 256;
/// No route's cost can overflow below this.
const MAX_COST: i64 = 1 << 20;

pub struct EvenMoves<'a> {
    scene: &'a Scene<'a>,
    /// The tiles that do not block.
    pub ground: Vec<TileId>,
    pub cost: u64,
}

impl<'a> EvenMoves<'a> {
    /// The rim's cost matters only if a route may finish there.
    pub fn prove(scene: &'a Scene<'a>, forced: bool) -> Attempt<Self> {
        let (problem, rules) = (scene.problem, scene.problem.rules);
        let decline = |reason| Err(Decline::because(reason).into());
        if !forced && problem.shape.cell_count() < MIN_CELLS {
            return decline("the board is small");
        }
        let is_cell = |&place: &Place| scene.tiles[place.index()] != RIM;
        if !problem.starts.places.iter().all(is_cell) {
            return decline("a route may start on the rim");
        }
        let mut expressions =
            rules.terms().flat_map(Terms::expressions).chain(rules.branches().flat_map(Branch::whereabouts));
        if !Automaton::merged(scene).ignores_heading() || expressions.any(|expr| expr.needs().any(Needs::HEADING)) {
            return decline("the moves depend on the heading");
        }
        if rules.terms().any(|terms| terms.needs().any(Needs::ENCLOSING)) {
            return decline("some terms read the cell left");
        }
        let ground: Vec<TileId> = scene.ground_tiles().collect();
        if ground
            .iter()
            .any(|&tile| rules.rows(Mover::Traveller, tile, Heading::UP).iter().any(|row| row.branches.len() > 1))
        {
            return decline("a table has an `else`");
        }
        let mut even = Self { scene, ground, cost: 0 };
        even.cost = even.only_cost(problem.finishes.as_ref().is_some_and(|ends| !ends.places.iter().all(is_cell)))?;
        Ok(even)
    }

    /// The moves from a tile.
    pub fn branches(&self, tile: TileId) -> impl Iterator<Item = &'a Branch> + Clone + use<'a> {
        self.scene.problem.rules.rows(Mover::Traveller, tile, Heading::UP).iter().flat_map(|row| &row.branches)
    }

    fn only_cost(&self, enters_rim: bool) -> Attempt<u64> {
        const UNEVEN: Decline = Decline::because("the moves do not all have one small cost");
        let written = |terms: &Terms, tile| -> Attempt<Effect> {
            let cost = terms.cost.as_ref().map(|cost| -> Attempt<i64> {
                let is_of_tile = !cost.needs().any(Needs::VIEWPOINT.without(Needs::TILE));
                is_of_tile.then_some(()).ok_or(UNEVEN)?;
                let cost = speculate(self.scene.value_at(cost, At::tile(tile)))?.to_int();
                Ok(cost.filter(|cost| (0..MAX_COST).contains(cost)).ok_or(UNEVEN)?)
            });
            Ok(Effect { cost: cost.transpose()?, ..Effect::none(Registers(0)) })
        };
        let (mut leaving, mut entering) =
            (Vec::new(), Vec::from_iter(enters_rim.then_some(Effect::none(Registers(0)))));
        for &tile in &self.ground {
            entering.push(written(&self.scene.problem.rules.piece(tile).terms, tile)?);
            for branch in self.branches(tile) {
                leaving.push(written(&branch.terms, tile)?);
            }
        }
        leaving.dedup();
        let mut costs = leaving.iter().flat_map(|left| entering.iter().map(|&entered| left.total_cost(entered)));
        let first = costs.next().flatten().ok_or(Decline::because("there is no move to make"))?;
        Ok(costs.all(|cost| cost == Some(first)).then_some(first.unsigned_abs()).ok_or(UNEVEN)?)
    }
}
