//! Functions over cells, one cell at a time.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::language::builtins::Folding;
use crate::language::rules::{Aggregate, Atom, Expr, Facing, RIM, Range, ThingAtom, Value};
use crate::meaning::{At, Scene};

pub fn fold(scene: &Scene, aggregate: &Aggregate, outer: At) -> Result<Value> {
    fold_among(scene, aggregate, outer, None)
}

/// [`fold`], perhaps with some cells, in reading order, outside which there is known to be no member.
pub fn fold_among(scene: &Scene, aggregate: &Aggregate, outer: At, cells: Option<&[Place]>) -> Result<Value> {
    let mut folding = Folding::new(aggregate.fold, aggregate.span);
    let has_operand = if aggregate.fold.row().skips_missing { aggregate.body.is_had() } else { Expr::TRUE };
    each_member_among(scene, aggregate, outer, cells, &mut |at| match scene.holds_at(&has_operand, at)? {
        true => folding.add(scene.value_at(&aggregate.body, at)?),
        false => Ok(()),
    })?;
    Ok(folding.finish())
}

type CellVisitor<'v> = &'v mut dyn FnMut(At) -> Result<()>;

/// Visits, in order, the places that a function's A stands for.
pub fn each_member(scene: &Scene, aggregate: &Aggregate, outer: At, visit: CellVisitor) -> Result<()> {
    each_member_among(scene, aggregate, outer, None, visit)
}

fn each_member_among(
    scene: &Scene,
    aggregate: &Aggregate,
    outer: At,
    cells: Option<&[Place]>,
    visit: CellVisitor,
) -> Result<()> {
    let key = aggregate.each.as_ref().map(|key| (key, key.is_had()));
    let mut seen = BTreeSet::new();
    let mut try_cell = |at: At| {
        let is_member = scene.holds_at(&aggregate.among, at)?
            && match &key {
                Some((key, is_had)) => scene.holds_at(is_had, at)? && seen.insert(scene.value_at(key, at)?),
                None => true,
            };
        if is_member { visit(at) } else { Ok(()) }
    };
    let mut offer = |at: At| try_cell(at).or_else(|error| scene.excuse(error, &aggregate.unordered_conditions(), at));
    let mut offer_all = |cells: &[Place]| cells.iter().try_for_each(|&cell| offer(outer.enclose(scene.at(cell))));
    if let Some(cells) = cells {
        return offer_all(cells);
    }
    // Where the first condition is that some thing be there, no other cell of the board can be a member.
    if let (Range::Board, Some(situation)) = (&aggregate.range, scene.holdings.given())
        && let Some(Expr::Atom(Atom::Thing(ThingAtom::Is(things)))) = aggregate.among.conjuncts().first()
    {
        return offer_all(&situation.cells_of(*things));
    }
    each_in_range(scene, aggregate, outer, &mut offer)
}

/// Visits, in order, the places of a function's range, whether or not they meet its `among`.
pub fn each_in_range(scene: &Scene, aggregate: &Aggregate, outer: At, visit: CellVisitor) -> Result<()> {
    let topology = scene.problem.topology;
    let mut offer = |place: Place, heading: Option<Heading>| match scene.at(place) {
        at if at.tile == RIM && !aggregate.visits_rim => Ok(()),
        at => visit(outer.enclose(At { heading, ..at })),
    };
    match &aggregate.range {
        Range::Board => {
            let rim = aggregate.visits_rim.then(|| topology.rim()).into_iter().flatten();
            topology.shape.cells().chain(rim).try_for_each(|place| offer(place, None))
        }
        Range::Neighbours => {
            let mut neighbours: Vec<_> = topology.neighbours(scene.position_of(outer)).collect();
            neighbours.sort_unstable_by_key(|&(_, place)| scene.problem.place_order(place));
            neighbours.into_iter().try_for_each(|(heading, place)| offer(place, Some(heading)))
        }
        Range::Sight { headings, stop } => {
            let stops = |place, heading| scene.holds_at(stop, outer.enclose(scene.at(place).heading(heading)));
            each_in_sight(scene, headings, outer, stops, |place, heading| offer(place, Some(heading)))
        }
        Range::Route => scene.best_route()?.iter().try_for_each(|state| offer(state.place, Some(state.heading))),
    }
}

/// Follows light from a place, heading by heading and nearest first, and visits each place that it enters.
fn each_in_sight(
    scene: &Scene,
    facings: &[Facing],
    origin: At,
    stops: impl Fn(Place, Heading) -> Result<bool>,
    mut visit: impl FnMut(Place, Heading) -> Result<()>,
) -> Result<()> {
    let topology = scene.problem.topology;
    let mut seen = FxHashSet::default();
    for heading in sight_headings(scene, facings, origin)? {
        let first = topology.place_at(topology.ahead(scene.position_of(origin), heading));
        // From off the board a line has to enter a cell.
        let first = first.filter(|place| origin.tile != RIM || scene.tiles[place.index()] != RIM);
        let mut pending: VecDeque<_> = first.map(|place| (place, heading, false)).into_iter().collect();
        while let Some(arrival @ (place, heading, is_pivot)) = pending.pop_front() {
            scene.problem.watch.tick()?;
            if scene.piece_for_light(place)?.blocks() || !seen.insert(arrival) {
                continue;
            }
            if !is_pivot {
                visit(place, heading)?;
                if scene.tiles[place.index()] == RIM || stops(place, heading)? {
                    continue;
                }
            }
            // A pivot enters no cell, so what follows it is as near as the cell's other neighbours.
            scene.light_moves(place, heading, |one, next| match one.is_pivot {
                true => pending.push_front((next, one.heading, true)),
                false => pending.push_back((next, one.heading, false)),
            })?;
        }
    }
    Ok(())
}

/// The headings of an `along`, as written.
pub fn sight_headings(scene: &Scene, facings: &[Facing], origin: At) -> Result<Vec<Heading>> {
    let mut headings = Vec::new();
    for facing in facings {
        match facing {
            Facing::Along(expr) => headings.extend(scene.value_at(expr, origin)?.to_heading()),
            Facing::Inward => {
                headings.extend(
                    scene.place_of(origin).map_or(Headings::NONE, |place| scene.problem.shape.inward(place)).iter(),
                );
            }
        }
    }
    Ok(headings)
}
