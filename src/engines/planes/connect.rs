//! `region`, `connected` and `steps`: A and STEP become planes of bits, which the kernels then search.

use std::rc::Rc;
use std::sync::{Arc, PoisonError};

use super::bounds::{Bounds, INFINITE};
use super::compile::Compiler;
use super::graph::NodeId;
use super::pass::{Pass, PassPlaces};
use super::scope::{Scope, Standing};
use super::source::{ByIdentity, PlaneSource};
use super::{Attempt, NO_LANE, speculate};
use crate::algorithms::kernels::regions::{Joins, Property, Regions};
use crate::algorithms::kernels::steps::Steps;
use crate::algorithms::kernels::wavefront::Ways;
use crate::base::bits::Plane;
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::select::select;
use crate::language::rules::{Aggregate, Comparison, Connected, Connection, Expr, Fold, Locator, Needs, RIM, Value};
use crate::meaning::{At, Scene};

/// The regions of a smaller board are found again by each goal.
const FEWEST_SHARED_CELLS: usize = 1 << 12;

impl Compiler<'_> {
    pub fn connection(&mut self, connection: &Connection, scope: &Scope) -> Attempt<NodeId> {
        if connection.kind == Connected::Steps {
            let steps = steps(self.scene, connection)?;
            let marks = Bounds::finite(0, steps.most.into());
            let mark = self.read(PlaneSource::Steps(ByIdentity(steps)), marks, scope);
            return Ok(self.unstored(mark, INFINITE));
        }
        let regions = regions(self.scene, connection)?;
        let bounds = Bounds::finite(0, regions.count() as i64);
        Ok(self.read(PlaneSource::Regions(ByIdentity(regions), Property::Label), bounds, scope))
    }

    /// Whether a place has a region. That is far cheaper to read than which.
    pub fn has_region(&mut self, region: &Connection, scope: &Scope) -> Attempt<NodeId> {
        let regions = regions(self.scene, region)?;
        if region.among.mentions_rim() {
            return self.plane(PlaneSource::Members(ByIdentity(regions)), scope);
        }
        let is_cell = self.is_cell(scope);
        if regions.member_count == self.scene.problem.shape.cell_count() {
            return Ok(is_cell);
        }
        let is_member = self.plane(PlaneSource::Members(ByIdentity(regions)), scope)?;
        self.graph.imply(is_member, is_cell);
        Ok(is_member)
    }
}

pub fn value(scene: &Scene, connection: &Connection, at: At) -> Attempt<Value> {
    let place = scene.place_of(at);
    Ok(match connection.kind {
        Connected::IsOne => Value::Bool(regions(scene, connection)?.count() <= 1),
        Connected::Region => {
            Value::Int(regions(scene, connection)?.label(place.map_or(usize::MAX, Place::index)).into())
        }
        Connected::Steps => {
            let steps = steps(scene, connection)?;
            place.and_then(|place| steps.to(place)).map_or(Value::Infinite, |steps| Value::Int(steps.into()))
        }
    })
}

/// The cells that meet A, and the places of the rim that do.
fn members(scene: &Scene, connection: &Connection) -> Attempt<(Plane, Vec<Place>)> {
    let topology = scene.problem.topology;
    if topology.distinct_headings() != topology.compass {
        return Err(NO_LANE.into());
    }
    let mut rim = Vec::new();
    for place in connection.among.mentions_rim().then(|| topology.rim()).into_iter().flatten() {
        rim.extend(speculate(scene.holds_at(&connection.among, scene.at(place)))?.then_some(place));
    }
    Ok((speculate(select(scene, &connection.among))?, rim))
}

fn allows(scene: &Scene, step: &Expr, from: Place, heading: Heading, to: Place) -> Attempt<bool> {
    speculate(scene.holds_at(step, scene.at(from).enclose(scene.at(to).heading(heading))))
}

/// The steps from places of the rim onto the board that STEP allows.
fn steps_inward(scene: &Scene, step: &Expr, rim: &[Place]) -> Attempt<Vec<(Place, Heading, Place)>> {
    let (topology, mut found) = (scene.problem.topology, Vec::new());
    for &place in rim {
        for (heading, cell) in topology.neighbours(topology.position(place)) {
            let is_allowed = scene.tiles[cell.index()] != RIM && allows(scene, step, place, heading, cell)?;
            found.extend(is_allowed.then_some((place, heading, cell)));
        }
    }
    Ok(found)
}

#[expect(clippy::redundant_allocation, reason = "the scene shares the `Rc`, and the board the `Arc`")]
pub fn regions(scene: &Scene, connection: &Connection) -> Attempt<Rc<Arc<Regions>>> {
    super::keep(scene, connection.id, || {
        let (topology, step) = (scene.problem.topology, &connection.step);
        let (mut members, rim) = members(scene, connection)?;
        let onwards: Vec<Heading> = topology.compass.iter().filter(|heading| heading.delta() > (0, 0)).collect();
        let mut others: Vec<[Place; 2]> = rim.windows(2).map(|pair| [pair[0], pair[1]]).collect();
        for (place, heading, cell) in steps_inward(scene, step, &rim)? {
            others.extend(
                (members.contains(cell) && allows(scene, step, cell, heading.opposite(), place)?)
                    .then_some([place, cell]),
            );
        }

        let mut joined = Vec::new();
        for (&heading, allowed) in onwards.iter().zip(allowed_both_ways(scene, connection, &onwards)?) {
            if topology.wraps {
                let edge = topology
                    .shape
                    .rim(Headings::EIGHT)
                    .filter_map(|place| topology.shape.cell_ahead(place, heading.opposite()));
                let is_allowed = |&cell: &Place| allowed.as_ref().is_none_or(|allowed| allowed.contains(cell));
                let across = edge.filter(is_allowed).map(|cell| [cell, topology.step(cell, heading)]);
                others.extend(across.filter(|both| both.iter().all(|&cell| members.contains(cell))));
            }
            let pairs = members.pulled(topology.shape.offset(heading)).intersection(&members);
            joined.push((heading, allowed.iter().fold(pairs, Plane::intersection)));
        }
        let [rightwards, downwards] = [Heading::RIGHT, Heading::DOWN].map(|wanted| {
            joined.remove(joined.iter().position(|(heading, _)| *heading == wanted).expect("every compass has these")).1
        });
        rim.iter().for_each(|&place| members.insert(place));
        let joins = Joins { members, rightwards, downwards, diagonals: joined, others };
        labelled(scene, joins, &rim, rim.is_empty() && !topology.wraps && is_sameness(step))
    })
}

/// The regions of some joins. Goals often ask about the same regions, so those of a board as read are left for the next.
fn labelled(scene: &Scene, joins: Joins, rim: &[Place], joins_all_neighbours: bool) -> Attempt<Arc<Regions>> {
    let problem = scene.problem;
    let is_plain = rim.is_empty() && joins.diagonals.is_empty() && joins.others.is_empty();
    let is_shared = is_plain && !problem.rules.chooses_pieces() && problem.shape.cell_count() >= FEWEST_SHARED_CELLS;
    let keepsake = || problem.board.keepsake.lock().unwrap_or_else(PoisonError::into_inner);
    let earlier = is_shared.then(|| keepsake().take()).flatten().and_then(|kept| kept.downcast::<Regions>().ok());
    let regions =
        match earlier.filter(|old| old.joins_all_neighbours == joins_all_neighbours && old.are_those_of(&joins)) {
            Some(earlier) => earlier,
            None => {
                let mut regions = Regions::new(problem.shape, joins, problem.watch)?;
                regions.set_rim_apart(rim);
                regions.joins_all_neighbours = joins_all_neighbours;
                Arc::new(regions)
            }
        };
    if is_shared {
        *keepsake() = Some(regions.clone());
    }
    Ok(regions)
}

/// Whether STEP only asks that some things be the same on both cells. It then holds between any two neighbours of a region.
fn is_sameness(step: &Expr) -> bool {
    step.conjuncts().into_iter().all(|part| match part {
        Expr::Compare(Comparison::Equal, both) if let [own, Expr::Elsewhere(left)] = &**both => {
            left.place == Locator::Outer
                && left.inner == *own
                && !own.needs().any(Needs::VIEWPOINT.without(Needs::CELL))
        }
        _ => *part == Expr::TRUE,
    })
}

/// For each heading, the cells from which STEP holds that way and back. `None` where it always does.
fn allowed_both_ways(scene: &Scene, connection: &Connection, headings: &[Heading]) -> Attempt<Vec<Option<Plane>>> {
    if connection.step == Expr::TRUE {
        return Ok(vec![None; headings.len()]);
    }
    let mut pass = Pass::new(scene, PassPlaces::Cells);
    let Pass { compiler, scope, always, .. } = &mut pass;
    let is_member = compiler.value(&connection.among, scope, *always)?;
    let mut conditions = Vec::new();
    for &heading in headings {
        let there = compiler.step(scope, heading, Standing::Anywhere);
        let is_cell = compiler.is_cell(&there);
        let is_pair = compiler.graph.and(is_member, is_cell);
        // Off the board it makes no difference what STEP comes to.
        let there = Scope { standing: Standing::Cell, ..there };
        let is_pair = compiler.narrow(&connection.among, &there, is_pair)?;
        let back = compiler.graph.constant(super::codes::heading_code(heading.opposite()));
        let back = there.enclose(Scope { heading: back, step: Some(heading.opposite()), ..scope.clone() });
        let holds_there = compiler.value(&connection.step, &there, is_pair)?;
        let needed = compiler.graph.and(is_pair, holds_there);
        let holds_back = compiler.value(&connection.step, &back, needed)?;
        conditions.push(compiler.graph.and(holds_there, holds_back));
    }
    Ok(pass.select(&conditions)?.into_iter().map(Some).collect())
}

fn steps(scene: &Scene, connection: &Connection) -> Attempt<Rc<Steps>> {
    super::keep(scene, connection.id, || {
        let (topology, step) = (scene.problem.topology, &connection.step);
        let (sources, rim) = members(scene, connection)?;
        let first = steps_inward(scene, step, &rim)?.into_iter().map(|(_, _, cell)| cell).collect();
        let layers = [sources.iter().chain(rim).collect(), first];
        Ok(Steps::new(topology, ways(scene, step)?, layers, scene.problem.watch)?)
    })
}

/// `max(A: steps(FROM: STEP))` where every cell that a step can enter meets A. That is the last level of the search,
/// so the steps to each cell need not be written down.
pub fn farthest(scene: &Scene, aggregate: &Aggregate) -> Attempt<Option<Value>> {
    let (Fold::Max, Expr::Connection(connection)) = (aggregate.fold, &aggregate.body) else { return Ok(None) };
    let is_by_tile = aggregate.among.needs().within(Needs::TABULATED);
    if connection.kind != Connected::Steps
        || !aggregate.is_over_board()
        || !is_by_tile
        || connection.among.mentions_rim()
    {
        return Ok(None);
    }
    let ((sources, _), ways) = (members(scene, connection)?, ways(scene, &connection.step)?);
    let wanted = speculate(select(scene, &aggregate.among))?;
    let mut words = wanted.words().iter().zip(ways.open.words()).zip(sources.words());
    if words.clone().any(|((wanted, open), sources)| open & !sources & !wanted != 0) {
        return Ok(None);
    } else if words.any(|((wanted, open), sources)| wanted & !sources & !open != 0) {
        return Ok(Some(Value::Infinite));
    }
    let starts: Vec<Place> = sources.iter().collect();
    drop((wanted, sources));
    let extent = Steps::extent(scene.problem.topology, ways, &starts, scene.problem.watch)?;
    Ok(extent.map(|extent| if extent.is_complete { Value::Int(extent.last_level.into()) } else { Value::Infinite }))
}

fn ways(scene: &Scene, step: &Expr) -> Attempt<Ways> {
    let topology = scene.problem.topology;
    if !step.needs().any(Needs::ENCLOSING | Needs::HEADING) {
        return Ok(Ways { open: speculate(select(scene, step))?, by_heading: Vec::new(), notable: None });
    }
    let mut pass = Pass::new(scene, PassPlaces::Cells);
    let Pass { compiler, scope, .. } = &mut pass;
    let mut conditions = Vec::new();
    for heading in Headings::EIGHT.iter() {
        if !topology.compass.contains(heading) {
            conditions.push(compiler.graph.constant(0));
            continue;
        }
        let from = compiler.step(scope, heading.opposite(), Standing::Anywhere);
        let is_cell = compiler.is_cell(&from);
        let code = compiler.graph.constant(super::codes::heading_code(heading));
        let here = Scope { standing: Standing::Cell, ..from }.enclose(Scope {
            heading: code,
            step: Some(heading),
            ..scope.clone()
        });
        conditions.push(compiler.value(step, &here, is_cell)?);
    }
    let by_heading = pass.select(&conditions)?;
    Ok(Ways { open: by_heading.iter().fold(Plane::empty(topology.shape), Plane::union), by_heading, notable: None })
}
