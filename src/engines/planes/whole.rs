//! A function over the board that depends on no enclosing cell.

use super::codes::decode;
use super::machine::{Batch, Machine};
use super::pass::{Pass, PassPlaces};
use super::slots::KeyNumbering;
use super::source::ByIdentity;
use super::totals::{Totals, VisitFacts, result_bounds};
use super::{Attempt, NO_LANE, connect, speculate};
use crate::base::geometry::Place;
use crate::language::builtins::Folding;
use crate::language::rules::{Aggregate, Connected, Expr, Fold, Type, Value};
use crate::meaning::Scene;

pub fn fold(scene: &Scene, aggregate: &Aggregate) -> Attempt<Value> {
    if let Some(farthest) = connect::farthest(scene, aggregate)? {
        return Ok(farthest);
    }
    let Some(key) = aggregate.each.as_ref().filter(|_| !aggregate.visits_rim) else {
        return fold_over(scene, aggregate, PassPlaces::of(aggregate.visits_rim));
    };
    // The operand is often dear, so it is worked out only for the first cell with each key.
    let fold_firsts =
        |count: usize, firsts: PassPlaces| match aggregate.fold == Fold::Count && aggregate.body == Expr::TRUE {
            true => Ok(count.into()),
            false => fold_over(scene, &Aggregate { among: Expr::TRUE, each: None, ..aggregate.clone() }, firsts),
        };
    match key {
        Expr::Connection(region) if region.kind == Connected::Region && aggregate.among == Expr::TRUE => {
            let regions = ByIdentity(connect::regions(scene, region)?);
            fold_firsts(regions.count_with_cells(), PassPlaces::Firsts(&regions))
        }
        _ => {
            let firsts = first_of_each(scene, &aggregate.among, key)?;
            fold_firsts(firsts.len(), PassPlaces::Listed(&firsts))
        }
    }
}

fn first_of_each(scene: &Scene, among: &Expr, key: &Expr) -> Attempt<Vec<Place>> {
    let (shape, mut pass) = (scene.problem.shape, Pass::new(scene, PassPlaces::Cells));
    let (is_member, key) = pass.compiler.member(among, Some(key), &pass.scope, pass.always)?;
    let mut numbering = KeyNumbering::new(pass.compiler.graph.bounds(key), shape.cell_count());
    let (mut is_met, mut firsts) = (vec![false; numbering.count()], Vec::new());
    pass.run(&[is_member, key], &mut |machine, batch| {
        let keys = machine.output(1);
        machine.output(0).each_true(|lane| {
            let slot = numbering.slot(keys.get(lane));
            is_met.resize(is_met.len().max(slot + 1), false);
            if !std::mem::replace(&mut is_met[slot], true) {
                firsts.push(batch.place(shape, lane));
            }
            Ok(())
        })
    })?;
    Ok(firsts)
}

fn fold_over(scene: &Scene, aggregate: &Aggregate, places: PassPlaces) -> Attempt<Value> {
    let mut pass = Pass::new(scene, places);
    let visit = pass.compiler.visit(aggregate, &aggregate.among, &pass.scope, pass.always)?;
    let total = match aggregate.fold {
        Fold::List | Fold::Runs if aggregate.each.is_some() => return Err(NO_LANE.into()),
        Fold::List | Fold::Runs => return in_order(&pass, aggregate, &visit),
        fold => match aggregate.each.is_none().then(|| reduce(&mut pass, fold, &visit)).flatten() {
            Some(total) => total?,
            None => {
                let mut totals = Totals::new(fold, aggregate.each.is_some(), 1);
                pass.run(&visit.outputs(), &mut |machine, _| totals.add_batch(machine, |_| 0))?;
                totals.results()[0]
            }
        },
    };
    decode(scene, total, aggregate.sort)
}

/// The folds that take a whole vector at a time.
fn reduce(pass: &mut Pass, fold: Fold, visit: &VisitFacts) -> Option<Attempt<i64>> {
    let places = pass.compiler.scene.problem.shape.place_count();
    let graph = &mut pass.compiler.graph;
    let bounds = graph.bounds(visit.operand);
    let (operand, neutral) = match fold {
        Fold::Sum if result_bounds(fold, bounds, places).may_be_infinite => return None,
        Fold::Count | Fold::Sum | Fold::No => (visit.operand, 0),
        Fold::All => (graph.not(visit.operand), 0),
        Fold::Min => (visit.operand, super::bounds::INFINITE),
        Fold::Max => (visit.operand, bounds.low.min(0)),
        Fold::Product | Fold::Distinct | Fold::List | Fold::Runs => return None,
    };
    let counted = graph.only_if(visit.has_operand, operand, neutral);
    // Only where operands may be negative does the greatest of none, which is 0, need telling apart.
    let is_any = if neutral < 0 { visit.has_operand } else { pass.always };
    let merge = |(total, has_any): (i64, bool), (more, has_more): (i64, bool)| match fold {
        Fold::Min => (total.min(more), true),
        Fold::Max => (total.max(more), has_any || has_more),
        _ => (total + more, true),
    };
    let add = |totals: &mut (i64, bool), machine: &Machine, _: Batch| {
        let own = match fold {
            Fold::Min => machine.output(0).least(),
            Fold::Max => machine.output(0).greatest(),
            _ => machine.output(0).sum(),
        };
        *totals = merge(*totals, (own, totals.1 || machine.output(1).greatest() == 1));
        Ok(())
    };
    let shares = pass.run_in_parts(&[counted, is_any], || (neutral, false), add);
    Some(shares.map(|shares| match (fold, shares.into_iter().fold((neutral, false), merge)) {
        (Fold::All | Fold::No, (total, _)) => (total == 0).into(),
        (Fold::Max, (_, false)) => 0,
        (_, (total, _)) => total,
    }))
}

fn in_order(pass: &Pass, aggregate: &Aggregate, visit: &VisitFacts) -> Attempt<Value> {
    let scene = pass.compiler.scene;
    let sort = match (aggregate.fold, aggregate.sort) {
        (Fold::List, Type::List(item)) => *item,
        _ => Type::Condition,
    };
    let mut folding = Folding::new(aggregate.fold, aggregate.span);
    pass.run(&[visit.has_operand, visit.operand], &mut |machine, _| {
        machine.output(0).each_true(|lane| speculate(folding.add(decode(scene, machine.output(1).get(lane), sort)?)))
    })?;
    Ok(folding.finish())
}
