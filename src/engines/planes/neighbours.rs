//! A function over a cell's neighbours, or over a small window, written out once for each place.

use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::scope::{Scope, Standing};
use super::totals::{VisitFacts, identity};
use super::{Attempt, NO_LANE};
use crate::base::geometry::Heading;
use crate::language::rules::{Aggregate, Arithmetic, Fold};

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
        let mut visits: Vec<VisitFacts> = Vec::new();
        for there in places {
            let is_there =
                if there.standing == Standing::Visited { self.graph.constant(1) } else { self.is_cell(there) };
            let is_visited = self.graph.and(needed, is_there);
            let mut visit = self.visit(aggregate, &aggregate.among, there, is_visited)?;
            if aggregate.each.is_some() {
                let is_first =
                    self.differs_from(visit.key, visits.iter().map(|earlier| (earlier.is_member, earlier.key)));
                visit.has_operand = self.graph.and(visit.has_operand, is_first);
            }
            visits.push(visit);
        }
        self.combine(aggregate.fold, &visits, needed)
    }

    /// Whether a value differs from each of some others, where those count.
    fn differs_from(&mut self, value: NodeId, others: impl Iterator<Item = (NodeId, NodeId)>) -> NodeId {
        let mut is_repeated = self.graph.constant(0);
        for (counts, other) in others {
            let is_equal = self.graph.equal(value, other);
            let repeats = self.graph.and(counts, is_equal);
            is_repeated = self.graph.or(is_repeated, repeats);
        }
        self.graph.not(is_repeated)
    }

    fn combine(&mut self, fold: Fold, visits: &[VisitFacts], needed: NodeId) -> Attempt<NodeId> {
        // `max` starts from a number that no operand is below, which keeps the lanes narrow.
        let least = visits.iter().map(|visit| self.graph.bounds(visit.operand).low).fold(0, i64::min);
        let neutral = if fold == Fold::Max { least } else { identity(fold) };
        let (mut total, mut is_any) = (self.graph.constant(neutral), self.graph.constant(0));
        for (index, visit) in visits.iter().enumerate() {
            let operand = match fold {
                Fold::No => self.graph.not(visit.operand),
                Fold::Distinct => self.differs_from(
                    visit.operand,
                    visits[..index].iter().map(|other| (other.has_operand, other.operand)),
                ),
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
