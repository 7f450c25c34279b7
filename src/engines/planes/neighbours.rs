//! A function over a cell's neighbours, or over a small window, written out once for each place.

use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::scope::{Scope, Standing};
use super::totals::{VisitFacts, identity};
use super::{Attempt, NO_LANE};
use crate::base::geometry::Heading;
use crate::language::rules::{Aggregate, Arithmetic, Connected, Expr, Fold};

impl Compiler<'_> {
    pub fn over_neighbours(&mut self, aggregate: &Aggregate, centre: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let topology = self.scene.problem.topology;
        let visits_rim = aggregate.visits_rim && !topology.wraps;
        // `each` takes the first in reading order, which the rim and wrapping make differ from cell to cell.
        if aggregate.each.is_some() && (visits_rim || topology.wraps) || visits_rim && centre.standing != Standing::Cell
        {
            return Err(NO_LANE.into());
        }
        let mut headings: Vec<Heading> = topology.distinct_headings().iter().collect();
        headings.sort_unstable_by_key(|heading| heading.delta());

        let standing = if visits_rim { Standing::Visited } else { Standing::Anywhere };
        let places: Vec<Scope> = headings.into_iter().map(|heading| self.step(centre, heading, standing)).collect();
        self.over_places(aggregate, &places, needed)
    }

    /// A function over a few places, which are in reading order. It passes over those that have stepped off the board.
    pub fn over_places(&mut self, aggregate: &Aggregate, places: &[Scope], needed: NodeId) -> Attempt<NodeId> {
        // A place with the region of a member is a member too.
        let is_told_by_key = aggregate.among == Expr::TRUE
            && matches!(&aggregate.each, Some(Expr::Connection(key)) if key.kind == Connected::Region && !key.among.mentions_rim());
        let (mut visits, always) = (Vec::<VisitFacts>::new(), self.graph.constant(1));
        for there in places {
            let is_there = if there.standing == Standing::Visited { always } else { self.is_cell(there) };
            let is_visited = self.graph.and(needed, is_there);
            let mut visit =
                self.visit(aggregate, &aggregate.among, there, is_visited)?.only_if(is_there, &mut self.graph);
            if aggregate.each.is_some() {
                let earlier = visits.iter().map(|one| (if is_told_by_key { always } else { one.is_member }, one.key));
                visit.has_operand = self.and_differs(visit.has_operand, visit.key, earlier);
            }
            visits.push(visit);
        }
        self.combine(aggregate.fold, &visits, needed)
    }

    /// Whether a condition holds and a value differs from each of some others, where those count.
    fn and_differs(&mut self, holds: NodeId, value: NodeId, others: impl Iterator<Item = (NodeId, NodeId)>) -> NodeId {
        others.fold(holds, |holds, (counts, other)| {
            let is_equal = self.graph.equal(value, other);
            let repeats = self.graph.and(counts, is_equal);
            self.graph.and_not(holds, repeats)
        })
    }

    fn combine(&mut self, fold: Fold, visits: &[VisitFacts], needed: NodeId) -> Attempt<NodeId> {
        // `max` starts from a number that no operand is below, which keeps the lanes narrow.
        let least = visits.iter().map(|visit| self.graph.bounds(visit.operand).low).fold(0, i64::min);
        let neutral = if fold == Fold::Max { least } else { identity(fold) };
        let (mut total, mut is_any) = (self.graph.constant(neutral), self.graph.constant(0));
        for (index, visit) in visits.iter().enumerate() {
            let operand = match fold {
                Fold::No => self.graph.not(visit.operand),
                Fold::Distinct => {
                    let always = self.graph.constant(1);
                    let earlier = visits[..index].iter().map(|other| (other.has_operand, other.operand));
                    self.and_differs(always, visit.operand, earlier)
                }
                _ => visit.operand,
            };
            let graph = &mut self.graph;
            let counted = graph.only_if(visit.has_operand, operand, neutral);
            is_any = graph.or(is_any, visit.has_operand);
            total = match fold {
                Fold::Count | Fold::Sum => graph.arithmetic(total, Arithmetic::Add, counted, needed),
                Fold::Product => graph.arithmetic(total, Arithmetic::Multiply, counted, needed),
                Fold::All | Fold::No | Fold::Distinct => graph.and(total, counted),
                Fold::Min => graph.extreme(Op::Min, total, counted),
                Fold::Max => graph.extreme(Op::Max, total, counted),
                Fold::List | Fold::Runs => return Err(NO_LANE.into()),
            };
        }
        Ok(if fold == Fold::Max && least < 0 { self.graph.only_if(is_any, total, 0) } else { total })
    }
}
