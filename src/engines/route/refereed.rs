//! `route-table` for a traveller with far jumps or deadlines, if nothing reads its heading and it has no registers.
//!
//! The steps go in the table as usual. Before the states of each cost move, the search drops those that have missed
//! their cell's deadline, and asks a [`Leaper`] for the jumps of the rest.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, is_named_finish};
use super::compiled::{CompiledRules, Hubs, Sharing};
use crate::algorithms::modes::{
    Deadlines, Footing, Leaper, MAX_COST, ModeMachine, ModeMove, ModeSearch, SearchExtent, Sequel,
};
use crate::base::bits::ByteSet;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, planes, speculate};
use crate::language::rules::{Branch, Expr, Mover, Needs, RIM, Terms, TileId};
use crate::meaning::{At, Effect, Registers, Scene};

const UNTABULATED: Decline =
    Decline::because("a move depends on more than the tiles and a deadline, or its cost is large");

/// By the tile that a move lands on, what comes of it.
type Sequels = Vec<Option<Sequel>>;

struct FarJumps<'a> {
    scene: &'a Scene<'a>,
    compiled: CompiledRules<'a>,
    hubs: Hubs,
    /// By tile, the rows of its table that jump, each by its index.
    jumps: Vec<Vec<(usize, Sequels)>>,
}

pub fn is_needed(scene: &Scene) -> bool {
    let rules = scene.problem.rules;
    rules.has_deadlines()
        || rules.registers.is_empty()
            && rules.branches().any(|branch| branch.jumps.iter().any(|jump| !jump.places().is_empty()))
}

pub fn search<'a>(scene: &'a Scene<'a>, scope: SearchExtent) -> Attempt<ModeSearch<'a>> {
    let (problem, rules) = (scene.problem, scene.problem.rules);
    let decline = |reason| Err(Decline::because(reason).into());
    let finishes = finishes(scene)?;
    let is_rim = |place: &Place| scene.tiles[place.index()] == RIM;
    let enters_rim = finishes.keys().any(is_rim);
    if !rules.registers.is_empty() || !Automaton::merged(scene).ignores_heading() {
        return decline("there are jumps or deadlines, and the heading or a register matters too");
    } else if scope == SearchExtent::BestRoutes {
        return decline("it does not trace jumps and deadlines back");
    } else if problem.starts.places.iter().any(is_rim) || enters_rim && rules.branches().any(Branch::goes_far) {
        return decline("a route may start on the rim, or jump to it");
    }
    let ground: Vec<TileId> = scene.ground_tiles().collect();
    let targets = ground.iter().copied().chain(enters_rim.then_some(RIM));
    let entering = targets.map(|tile| {
        let terms = Terms { before: None, ..rules.piece(tile).terms.clone() };
        Ok((tile, effect(scene, &terms, tile)?))
    });
    let entering = entering.collect::<Attempt<Vec<_>>>()?;

    let (tiles, mut jumps) = (scene.counts.len(), vec![Vec::new(); scene.counts.len()]);
    let mut machine = ModeMachine {
        modes: 1,
        tiles,
        moves: Vec::new(),
        footings: Vec::new(),
        finishes,
        leap_costs: Vec::new(),
        leap_tiles: ByteSet::default(),
    };
    for &tile in &ground {
        let mut exits = Vec::new();
        for (index, row) in rules.rows(Mover::Traveller, tile, Heading::UP).iter().enumerate() {
            let [branch] = &row.branches[..] else { return Err(UNTABULATED.into()) };
            branch.pivots.is_empty().then_some(()).ok_or(UNTABULATED)?;
            let Some(leaving) = effect(scene, &branch.terms, tile)? else { continue };
            let sequels = sequels(leaving, &entering, tiles).ok_or(UNTABULATED)?;
            for step in branch.steps.iter() {
                exits.push(index_of(&mut machine.moves, problem.shape.offset(step) as i32, &sequels));
            }
            if branch.goes_far() {
                machine.leap_costs.extend(sequels.iter().flatten().map(|sequel| u64::from(sequel.cost)));
                machine.leap_tiles.insert(tile);
                jumps[usize::from(tile)].push((index, sequels));
            }
        }
        match machine.footings.iter_mut().find(|known| known.exits[0] == exits) {
            Some(known) => known.tiles.push(tile),
            None => machine.footings.push(Footing { tiles: vec![tile], exits: vec![exits] }),
        }
    }
    machine.leap_costs.sort_unstable();
    machine.leap_costs.dedup();

    let starts: Vec<_> = scene.start_states().map(|start| (start.place, 0, 0)).collect();
    let mut search = ModeSearch::new(&scene.tiles, machine, &starts, scope)
        .ok_or(Decline::because("there are too many moves to tabulate"))?;
    search.deadlines = deadlines(scene, &ground)?;
    if jumps.iter().any(|rows| !rows.is_empty()) {
        let (compiled, hubs) = (CompiledRules::new(scene), Hubs::new(Sharing::Always));
        search.leaper = Some(RefCell::new(Box::new(FarJumps { scene, compiled, hubs, jumps })));
    }
    Ok(search)
}

/// What some terms do on any cell that holds a tile.
fn effect(scene: &Scene, terms: &Terms, tile: TileId) -> Attempt<Option<Effect>> {
    (terms.before.is_none() && terms.needs().within(Needs::TABULATED)).then_some(()).ok_or(UNTABULATED)?;
    speculate(scene.effect(terms, At::tile(tile)))
}

/// `None` if a cost is too large.
fn sequels(leaving: Effect, entering: &[(TileId, Option<Effect>)], tiles: usize) -> Option<Sequels> {
    let mut sequels = vec![None; tiles];
    for &(tile, effect) in entering {
        let Some(effect) = effect else { continue };
        let cost = leaving.total_cost(effect)?.try_into().ok().filter(|&cost| cost < MAX_COST)?;
        sequels[usize::from(tile)] = Some(Sequel { cost, mode: 0 });
    }
    Some(sequels)
}

/// The index of a move, which is added if it is new.
fn index_of(moves: &mut Vec<ModeMove>, offset: i32, sequels: &Sequels) -> usize {
    moves.iter().position(|known| known.offset == offset && known.sequels == *sequels).unwrap_or_else(|| {
        moves.push(ModeMove { offset, is_pivot: false, sequels: sequels.clone() });
        moves.len() - 1
    })
}

/// The places where the one mode finishes.
fn finishes(scene: &Scene) -> Attempt<FxHashMap<Place, ByteSet>> {
    let (compass, mut finishes) = (scene.problem.puzzle.compass, FxHashMap::default());
    for &place in scene.problem.finishes.iter().flat_map(|ends| &ends.places).filter(|&&place| !scene.blocks(place)) {
        if is_named_finish(scene, place, compass.iter(), Registers(0))? {
            finishes.insert(place, ByteSet::from_iter([0]));
        }
    }
    Ok(finishes)
}

fn deadlines(scene: &Scene, ground: &[TileId]) -> Attempt<Option<Deadlines>> {
    let deadline = |tile| scene.problem.rules.piece(tile).terms.before.as_ref();
    let timed: Vec<(TileId, &Expr)> = ground.iter().filter_map(|&tile| Some((tile, deadline(tile)?))).collect();
    let is_of_cell = |(_, before): &(TileId, &Expr)| !before.needs().any(Needs::VIEWPOINT.without(Needs::CELL));
    (deadline(RIM).is_none() && timed.iter().all(is_of_cell)).then_some(()).ok_or(UNTABULATED)?;
    let by_place = (!timed.is_empty()).then(|| planes::deadlines(scene, &timed)).transpose()?;
    Ok(by_place.map(|by_place| Deadlines { by_place, never: planes::NO_DEADLINE }))
}

impl Leaper for FarJumps<'_> {
    fn leap(&mut self, from: Place, leaps: &mut Vec<(Place, u64)>) -> Result<()> {
        let (tiles, from) = (&self.scene.tiles[..], self.scene.at(from).heading(Heading::UP));
        for (row, sequels) in &self.jumps[usize::from(from.tile)] {
            self.compiled.rows(from.tile, Heading::UP)[*row][0].landings(&from, &mut self.hubs, &mut |landing| {
                let sequel = sequels[usize::from(tiles[landing.place.index()])];
                leaps.extend(sequel.map(|sequel| (landing.place, sequel.cost.into())));
                Ok(())
            })?;
        }
        Ok(())
    }
}
