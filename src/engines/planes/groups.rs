//! A function over the whole board that depends on the enclosing cell, such as `count(same row: star)`.
//!
//! Its A is split at each `and`. An equality between something about the cell visited and something about
//! the enclosing one is a *key*: one pass sorts the board into groups, and each enclosing cell looks its
//! group up. If nothing else reads the enclosing cell, that pass folds each group too. If the rest only
//! compares the two cells, each group is put in order. Otherwise only the group's members are visited, or the cells of
//! a window, if the rest of A bounds `row` and `col`.

use std::rc::Rc;

use super::bounds::Bounds;
use super::compile::Compiler;
use super::graph::{LaneTask, NodeId, OpGraph};
use super::pairs::{CellPairs, Inner};
use super::pass::{Pass, PassPlaces};
use super::ranks::{RankTest, RankedMembers};
use super::scope::{Scope, Standing};
use super::slots::{KeyNumbering, KeySlots, offset_within};
use super::source::{ByIdentity, PlaneSource};
use super::stencils::StencilParts;
use super::totals::{Totals, VisitFacts, identity, result};
use super::{Attempt, NO_LANE};
use crate::base::bits::accelerated;
use crate::base::geometry::Place;
use crate::base::lists::Lists;
use crate::engines::cell_range::{CellRange, reads_outer, reads_own_cell};
use crate::engines::separate::PlainTie;
use crate::language::rules::{Aggregate, Arithmetic, Atom, Connected, Connection, Expr, Fold};
use crate::meaning::Scene;

/// The operands of A's `and`, by what they read.
#[derive(Default)]
struct SortedOperands<'e> {
    /// Only the cell visited.
    filters: Vec<&'e Expr>,
    /// Only the enclosing cell.
    gates: Vec<&'e Expr>,
    /// The two sides of each equality between one of those and the other.
    keys: Vec<[&'e Expr; 2]>,
    /// Both, in any other way.
    mixed: Vec<&'e Expr>,
    /// All that those say, if it only puts the two cells in order.
    ranking: Option<RankTest<'e>>,
}

fn all_of(conditions: &[&Expr]) -> Expr {
    Expr::all_of(conditions.iter().copied())
}

impl<'e> SortedOperands<'e> {
    fn of(among: &'e Expr) -> Self {
        let mut split = Self::default();
        for part in among.conjuncts().into_iter().filter(|&part| *part != Expr::TRUE) {
            match PlainTie::of(part).filter(PlainTie::is_key) {
                _ if !reads_outer(part) => split.filters.push(part),
                _ if !reads_own_cell(part) => split.gates.push(part),
                Some(key) => split.keys.push([key.own, key.limit]),
                None => split.mixed.push(part),
            }
        }
        split
    }
}

/// The groups of a board.
struct Groups {
    /// The bounds of each key. Several keys are packed into one number.
    keys: Vec<Bounds>,
    slots: KeySlots,
    contents: GroupContents,
}

enum GroupContents {
    /// By slot, the function's value.
    Folded(PlaneSource, Bounds),
    Ranked(Rc<RankedMembers>),
    /// By slot, its places in order.
    Members(Rc<Lists<Place>>),
}

impl Compiler<'_> {
    pub fn over_group(&mut self, aggregate: &Aggregate, outer: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let aggregate = &with_filter_in_a(aggregate);
        let mut split = SortedOperands::of(&aggregate.among);
        let window = CellRange::of(&aggregate.among).filter(|window| window.is_closed() || split.keys.is_empty());
        let suits_window = |test: &RankTest| {
            let is_rectangle_sum = matches!(test.own, Expr::Atom(Atom::Row | Atom::Col))
                && !matches!(aggregate.fold, Fold::Min | Fold::Max);
            window.as_ref().is_some_and(|window| window.is_closed() || is_rectangle_sum)
        };
        split.ranking = RankTest::of(self.scene, aggregate, &split.mixed).filter(|test| !suits_window(test));
        // Nothing that is compiled here reads the cell visited, so any place can stand in for it.
        let beside = outer.enclose(outer.clone());
        let is_open = self.value(&all_of(&split.gates), &beside, needed)?;
        let needed = self.graph.and(needed, is_open);
        let is_folded = split.mixed.is_empty() && !aggregate.each.iter().chain([&aggregate.body]).any(reads_outer);

        let has_pairs = !is_folded && split.ranking.is_none();
        let stencil = (has_pairs && split.keys.is_empty())
            .then(|| StencilParts::of(aggregate, all_of(&split.filters), all_of(&split.mixed)))
            .flatten();
        let value = match window {
            Some(window) if has_pairs && !aggregate.visits_rim => {
                self.over_window(aggregate, &window, stencil.as_ref(), outer, needed)?
            }
            _ if let Some(value) = self.over_stencil(aggregate, stencil.as_ref(), outer, needed)? => value,
            _ => {
                let groups = groups(self.scene, aggregate, &split, is_folded)?;
                let keys =
                    split.keys.iter().map(|[_, key]| self.value(key, &beside, needed)).collect::<Attempt<Vec<_>>>()?;
                let (is_within, key) = pack(&keys, &groups.keys, &mut self.graph).ok_or(NO_LANE)?;
                let slot = groups.slots.of(key, &mut self.graph);
                let slot = self.graph.only_if(is_within, slot, 0);
                match &groups.contents {
                    GroupContents::Folded(values, bounds) => self.graph.gather(values.clone(), slot, *bounds),
                    GroupContents::Ranked(ranked) => {
                        let limit = self.value(split.ranking.as_ref().ok_or(NO_LANE)?.limit, &beside, needed)?;
                        self.graph.task(Rc::clone(ranked), needed, &[slot, limit], ranked.bounds)
                    }
                    GroupContents::Members(members) => {
                        let standing = if aggregate.visits_rim { Standing::Visited } else { Standing::Cell };
                        let inner =
                            self.inner(aggregate, &all_of(&split.mixed), &Expr::FALSE, standing, outer, needed)?;
                        let (arguments, bounds) = (inner.arguments(&[slot]), inner.bounds);
                        self.graph.task(OverMembers { inner, members: Rc::clone(members) }, needed, &arguments, bounds)
                    }
                }
            }
        };
        // A cell outside every region looks up slot 0, so the gate that `same` brings decides nothing.
        let is_sized = size_of_region(aggregate, &split).is_some()
            && split.gates.iter().all(|gate| says_is_had(gate, split.keys[0][1]));
        Ok(if is_sized {
            value
        } else {
            self.graph.only_if(is_open, value, result(aggregate.fold, identity(aggregate.fold)))
        })
    }
}

/// `count(A: B)` is `count(A and B)`, and there the keys and the window of B are seen too.
fn with_filter_in_a(aggregate: &Aggregate) -> Aggregate {
    match aggregate.has_filter() && reads_outer(&aggregate.body) {
        true => Aggregate {
            among: aggregate.among.clone().and(aggregate.body.clone()),
            body: Expr::TRUE,
            ..aggregate.clone()
        },
        false => aggregate.clone(),
    }
}

/// The region whose cells a function counts, if it is `count(same REGION)` and no more.
fn size_of_region<'e>(aggregate: &Aggregate, split: &SortedOperands<'e>) -> Option<&'e Connection> {
    let [[region @ Expr::Connection(connection), _]] = split.keys[..] else { return None };
    let is_plain_count = aggregate.fold == Fold::Count && aggregate.is_over_board() && aggregate.body == Expr::TRUE;
    let is_whole =
        connection.kind == Connected::Region && split.filters == [&region.is_had()] && split.mixed.is_empty();
    (is_plain_count && is_whole).then_some(connection)
}

/// Whether a gate is `outer.(has X)`, for a key that is `outer.X`.
fn says_is_had(gate: &Expr, key: &Expr) -> bool {
    matches!((gate, key), (Expr::Elsewhere(gate), Expr::Elsewhere(key)) if gate.place == key.place && gate.inner == key.inner.is_had())
}

/// Several keys as one number, and whether each is within its bounds. `None` if they do not fit.
fn pack(keys: &[NodeId], bounds: &[Bounds], graph: &mut OpGraph) -> Option<(NodeId, NodeId)> {
    let (mut is_within, mut packed, mut size) = (graph.constant(1), graph.constant(0), 1_i64);
    if let &[only] = keys {
        return Some((is_within, only));
    }
    for (&key, &bounds) in keys.iter().zip(bounds) {
        let (is_this_within, offset) = offset_within(key, bounds, graph);
        let (scaled, always) = (graph.with_constant(offset, Arithmetic::Multiply, size), graph.constant(1));
        size = size.checked_mul(bounds.size()?)?;
        (is_within, packed) =
            (graph.and(is_within, is_this_within), graph.arithmetic(packed, Arithmetic::Add, scaled, always));
    }
    Some((is_within, packed))
}

fn groups(scene: &Scene, aggregate: &Aggregate, split: &SortedOperands, is_folded: bool) -> Attempt<Rc<Groups>> {
    super::keep(scene, aggregate.id, || match size_of_region(aggregate, split) {
        Some(connection) => {
            let regions = super::connect::regions(scene, connection)?;
            let labels = Bounds::finite(1, regions.count().max(1) as i64);
            let largest = accelerated(|| regions.sizes().iter().copied().fold(0, u32::max));
            let contents =
                GroupContents::Folded(PlaneSource::Sizes(ByIdentity(regions)), Bounds::finite(0, largest.into()));
            Ok(Groups { keys: vec![labels], slots: KeySlots::Labels, contents })
        }
        None => sort_into_groups(scene, aggregate, split, is_folded),
    })
}

fn sort_into_groups(scene: &Scene, aggregate: &Aggregate, split: &SortedOperands, is_folded: bool) -> Attempt<Groups> {
    let (shape, mut pass) = (scene.problem.shape, Pass::new(scene, PassPlaces::of(aggregate.visits_rim)));
    let Pass { compiler, scope, always, .. } = &mut pass;
    let filter = all_of(&split.filters);
    let visit = match is_folded || split.ranking.is_some() {
        true => compiler.visit(aggregate, &filter, scope, *always)?,
        false => VisitFacts {
            is_member: compiler.narrow(&filter, scope, *always)?,
            key: *always,
            has_operand: *always,
            operand: *always,
        },
    };
    let keys =
        split.keys.iter().map(|[key, _]| compiler.value(key, scope, visit.is_member)).collect::<Attempt<Vec<_>>>()?;
    let bounds: Vec<Bounds> = keys.iter().map(|&key| compiler.graph.bounds(key)).collect();
    let (_, key) = pack(&keys, &bounds, &mut compiler.graph).ok_or(NO_LANE)?;
    let mut numbering = KeyNumbering::new(compiler.graph.bounds(key), shape.cell_count());
    let rank = split.ranking.iter().map(|test| compiler.value(test.own, scope, visit.is_member)).next().transpose()?;
    let outputs = [&visit.outputs()[..], &[key], rank.as_slice()].concat();

    let contents = if is_folded {
        let mut totals = Totals::new(aggregate.fold, aggregate.each.is_some(), numbering.count());
        let mut keys = Vec::new();
        pass.run(&outputs, &mut |machine, _| {
            machine.output(VisitFacts::OUTPUTS).widen_into(&mut keys);
            totals.add_batch(machine, |lane| numbering.slot(keys[lane]))
        })?;
        let values = totals.results();
        let bounds = Bounds::of(values.iter().copied());
        GroupContents::Folded(PlaneSource::Table(ByIdentity::new(values)), bounds)
    } else if let Some(test) = &split.ranking {
        let mut members = Vec::new();
        pass.run(&outputs, &mut |machine, _| {
            let [has_operand, operand, key, rank] = [2, 3, 4, 5].map(|index| machine.output(index));
            has_operand.each_true(|lane| {
                members.push((numbering.slot(key.get(lane)), rank.get(lane), operand.get(lane)));
                Ok(())
            })
        })?;
        GroupContents::Ranked(Rc::new(RankedMembers::new(test, aggregate.fold, members, numbering.count())?))
    } else {
        let mut members = Vec::new();
        pass.run(&outputs, &mut |machine, batch| {
            machine.output(0).each_true(|lane| {
                members.push((
                    numbering.slot(machine.output(VisitFacts::OUTPUTS).get(lane)) as u32,
                    batch.place(shape, lane),
                ));
                Ok(())
            })
        })?;
        GroupContents::Members(Rc::new(Lists::collect(
            numbering.count(),
            members.iter().map(|&(slot, place)| (slot as usize, place)),
        )))
    };
    Ok(Groups { keys: bounds, slots: numbering.finish(), contents })
}

/// Its own argument is the slot of each lane.
struct OverMembers {
    inner: Inner,
    members: Rc<Lists<Place>>,
}

impl LaneTask for OverMembers {
    fn run(&self, scene: &Scene, arguments: &[Vec<i64>], lanes: usize) -> Attempt<Vec<i64>> {
        let of_slot = |slot: i64| &self.members[slot as usize];
        let mut pairs = CellPairs::new(
            &self.inner,
            scene,
            arguments,
            lanes,
            arguments[0].iter().map(|&slot| of_slot(slot).len()).sum(),
        )?;
        for (lane, &slot) in arguments[0].iter().enumerate() {
            for &place in of_slot(slot) {
                pairs.push(lane, scene.problem.topology.position(place), None)?;
            }
        }
        pairs.results()
    }
}
