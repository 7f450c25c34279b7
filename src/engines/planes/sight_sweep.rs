//! Every line of sight of one heading, in one sweep from the far end.
//!
//! If the arguments read only the cell visited, a line's value follows from that of the line that starts one cell on.
//! A line may also stop at the first cell that outranks its origin, as with `until value >= outer.value`. Each cell then
//! keeps a *leap* over the cells after it that do not outrank it, and a line that passes the cell takes that leap too.

use std::rc::Rc;

use super::codes::heading_code;
use super::graph::NodeId;
use super::lanes::{Lane, for_width};
use super::pass::{Pass, PassPlaces};
use super::ranks::RankTest;
use super::scope::Scope;
use super::sight::Passage;
use super::tile_sight::Sight;
use super::totals::{add, identity, result};
use super::{Attempt, Halt, keep};
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Expr, Fingerprint, Fold, Needs, RIM};
use crate::meaning::Scene;

/// Where a line goes after its last place.
const END: u32 = u32::MAX;

struct LineTotals<'s> {
    scene: &'s Scene<'s>,
    sight: &'s Sight<'s>,
    fold: Fold,
    /// By place, the total of the lines from there in the headings that have been swept.
    totals: Vec<i64>,
    /// By place, what a line takes there. It is filled for each heading.
    operands: Vec<i64>,
}

/// The way from a place to the next that outranks it.
#[derive(Clone, Copy)]
struct SightLeap {
    to: u32,
    /// Over the place itself and those between.
    total: i64,
}

/// The function's value from every place, if a sweep can tell. Where it reads the origin, that has to be a cell.
pub fn sweep(scene: &Scene, sight: &Sight, is_from_cell: bool) -> Attempt<Option<Rc<Vec<i64>>>> {
    let Sight { aggregate, stop, headings, .. } = *sight;
    let varies = |expr: &Expr| expr.needs().any(Needs::ENCLOSING | Needs::REGISTERS);
    let is_of_origin = is_from_cell && !aggregate.needs.any(Needs::ENCLOSING | Needs::HEADING | Needs::REGISTERS);
    let ranking = RankTest::of(scene, aggregate, &[stop]).filter(|_| is_of_origin && varies(stop));
    if varies(&aggregate.among) || varies(&aggregate.body) || varies(stop) && ranking.is_none() {
        return Ok(None);
    }
    let values = keep(scene, Fingerprint::of((aggregate.id, headings)), || {
        let (places, fold) = (scene.problem.shape.place_count(), aggregate.fold);
        scene.problem.watch.afford(if ranking.is_some() { 6 } else { 2 } * size_of::<i64>() * places)?;
        let mut lines =
            LineTotals { scene, sight, fold, totals: vec![identity(fold); places], operands: vec![0; places] };
        let mut room = Default::default();
        for heading in headings.iter() {
            match &ranking {
                Some(test) => lines.sweep_by_rank(heading, test, &mut room)?,
                None => lines.sweep(heading)?,
            }
        }
        Ok(Vec::from_iter(lines.totals.into_iter().map(|total| result(fold, total))))
    });
    match values {
        // What is at fault may lie on no line that is asked for.
        Err(Halt::Declined(_)) => Ok(None),
        values => values.map(Some),
    }
}

/// The total over two sets of places.
#[inline(always)]
fn merge(fold: Fold, one: i64, other: i64) -> Attempt<i64> {
    match fold {
        Fold::No => Ok(one & other),
        Fold::Max => Ok(one.max(other)),
        _ => add(fold, one, other),
    }
}

/// Leaps from a place up to the first whose rank stops the line, or to the end.
#[inline(always)]
fn follow(
    fold: Fold,
    first: u32,
    ranks: &[i64],
    leaps: &[SightLeap],
    stops: impl Fn(i64) -> bool,
) -> Attempt<SightLeap> {
    let mut leap = SightLeap { to: first, total: identity(fold) };
    while leap.to != END && !stops(ranks[leap.to as usize]) {
        let further = leaps[leap.to as usize];
        leap = SightLeap { total: merge(fold, leap.total, further.total)?, ..further };
    }
    Ok(leap)
}

/// Writes a number for each place of a pass where a condition holds.
fn note_each(
    pass: &Pass,
    [holds, number]: [NodeId; 2],
    by_place: &mut [i64],
    change: &dyn Fn(i64) -> Attempt<i64>,
) -> Attempt<()> {
    let shape = pass.compiler.scene.problem.shape;
    pass.run(&[holds, number], &mut |machine, batch| {
        let numbers = machine.output(1);
        for_width!(numbers.width, T => {
            let numbers = numbers.items::<T>();
            machine.output(0).each_true(#[inline(always)] |lane| {
                by_place[batch.place(shape, lane).index()] = change(numbers[lane].widen())?;
                Ok(())
            })
        })
    })
}

impl<'s> LineTotals<'s> {
    fn pass(&self, places: PassPlaces<'s>, heading: Heading) -> Pass<'s> {
        let mut pass = Pass::new(self.scene, places);
        pass.scope = Scope { heading: pass.compiler.graph.constant(heading_code(heading)), ..pass.scope.clone() };
        pass
    }

    fn note_operands(&mut self, heading: Heading) -> Attempt<()> {
        let (aggregate, fold) = (self.sight.aggregate, self.fold);
        let mut pass = self.pass(PassPlaces::of(aggregate.visits_rim), heading);
        let visit = pass.compiler.visit(aggregate, &aggregate.among, &pass.scope, pass.always)?;
        self.operands.fill(identity(fold));
        note_each(&pass, [visit.has_operand, visit.operand], &mut self.operands, &|operand| {
            add(fold, identity(fold), operand)
        })
    }

    /// Each place from the far end, with what becomes of a line there and the place that a line from it enters.
    #[inline(always)]
    fn places(&self, heading: Heading) -> impl Iterator<Item = (usize, Passage, u32)> + use<'s> {
        let (shape, tiles, passages) = (self.scene.problem.shape, &self.scene.tiles[..], self.sight.passages);
        let offset = shape.offset(heading);
        (0..shape.place_count()).map(move |count| {
            let place = if offset > 0 { shape.place_count() - 1 - count } else { count };
            let (tile, next) = (tiles[place], place.wrapping_add_signed(offset));
            // From the rim, a line has to enter a cell.
            let is_open = tiles.get(next).is_some_and(|&ahead| tile != RIM || ahead != RIM);
            (place, passages[usize::from(tile)], if is_open { next as u32 } else { END })
        })
    }

    fn sweep(&mut self, heading: Heading) -> Attempt<()> {
        self.note_operands(heading)?;
        let (fold, mut pass) = (self.fold, self.pass(PassPlaces::Cells, heading));
        let stops = pass.compiler.value(self.sight.stop, &pass.scope, pass.always)?;
        let stopping = pass.select(&[stops])?.remove(0);
        // Each operand becomes the total of a line that enters its place, from there on.
        for (place, passage, next) in self.places(heading) {
            let seen = self.operands.get(next as usize).copied().unwrap_or(identity(fold));
            self.totals[place] = merge(fold, self.totals[place], seen)?;
            match passage {
                Passage::Unseen => self.operands[place] = identity(fold),
                Passage::Through if !stopping.contains(Place::from_index(place)) => {
                    self.operands[place] = merge(fold, self.operands[place], seen)?;
                }
                Passage::Through | Passage::Last => {}
            }
        }
        Ok(())
    }

    fn sweep_by_rank(
        &mut self,
        heading: Heading,
        test: &RankTest,
        room: &mut ([Vec<i64>; 2], Vec<SightLeap>),
    ) -> Attempt<()> {
        self.note_operands(heading)?;
        let (fold, mut pass, (by_place, leaps)) = (self.fold, self.pass(PassPlaces::Cells, heading), room);
        let beside = pass.scope.enclose(pass.scope.clone());
        for (expr, numbers) in [test.own, test.limit].into_iter().zip(by_place.iter_mut()) {
            let number = pass.compiler.value(expr, &beside, pass.always)?;
            numbers.resize(self.totals.len(), 0);
            note_each(&pass, [pass.always, number], numbers, &|number| Ok(test.order.rank(number)))?;
        }
        // In this order, the ranks that stop a line come first.
        let [ranks, limits] = &*by_place;
        leaps.resize(self.totals.len(), SightLeap { to: END, total: 0 });
        for (place, passage, next) in self.places(heading) {
            if self.scene.tiles[place] != RIM {
                let line = follow(fold, next, ranks, leaps, |rank| test.order.passes(rank, limits[place]))?;
                let last = self.operands.get(line.to as usize).copied().unwrap_or(identity(fold));
                self.totals[place] = merge(fold, self.totals[place], merge(fold, line.total, last)?)?;
            }
            let onward = match passage {
                Passage::Through => follow(fold, next, ranks, leaps, |rank| rank < ranks[place])?,
                Passage::Unseen | Passage::Last => SightLeap { to: END, total: identity(fold) },
            };
            if passage == Passage::Unseen {
                self.operands[place] = identity(fold);
            }
            leaps[place] = SightLeap { total: merge(fold, self.operands[place], onward.total)?, ..onward };
            self.scene.problem.watch.tick()?;
        }
        Ok(())
    }
}
