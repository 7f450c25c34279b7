//! What has no vector form, handed to the scene one lane at a time.

use super::bounds::Bounds;
use super::codes::{encode, heading_of};
use super::compile::Compiler;
use super::graph::{LaneTask, NodeId};
use super::program::OWN_INPUTS;
use super::scope::{Scope, Standing};
use super::{Attempt, NO_LANE, speculate};
use crate::language::rules::{Expr, Needs, Type, Value};
use crate::meaning::{At, Scene};

/// Its arguments are the row, the column and the heading of each scope, outermost first.
struct LaneByLane {
    expr: Expr,
    standings: Vec<Standing>,
}

impl Compiler<'_> {
    pub fn lane_by_lane(&mut self, expr: &Expr, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let bounds = match self.scene.problem.puzzle.sort_of(expr) {
            _ if expr.needs().any(Needs::REGISTERS) => return Err(NO_LANE.into()),
            Type::List(_) | Type::Mixed { .. } => return Err(NO_LANE.into()),
            Type::Condition => Bounds::CONDITION,
            Type::Heading if !expr.needs().any(Needs::TRAVELLER) => Bounds::finite(0, 8),
            Type::Number | Type::Heading | Type::Symbol => Bounds::UNKNOWN,
        };
        let chain = std::iter::successors(Some(scope), |scope| scope.outer.as_deref());
        let mut chain: Vec<&Scope> = chain.take(1 + expr.needs().reach()).collect();
        chain.reverse();
        let mut arguments = Vec::new();
        for scope in &chain {
            arguments.extend(self.position(scope));
            arguments.push(scope.heading);
        }
        let task = LaneByLane { expr: expr.clone(), standings: chain.iter().map(|scope| scope.standing).collect() };
        Ok(self.graph.task(task, needed, &arguments, bounds))
    }
}

impl LaneTask for LaneByLane {
    fn run(&self, scene: &Scene, arguments: &[Vec<i64>], lanes: usize) -> Attempt<Vec<i64>> {
        (0..lanes).map(|lane| encode(scene, &self.value(scene, arguments, lane, 0, &At::NOWHERE)?)).collect()
    }
}

impl LaneByLane {
    /// Builds the scopes from this level inwards, and evaluates in the last.
    fn value(&self, scene: &Scene, arguments: &[Vec<i64>], lane: usize, level: usize, outer: &At) -> Attempt<Value> {
        let Some(&standing) = self.standings.get(level) else {
            return speculate(scene.value_at(&self.expr, *outer));
        };
        let [row, col, heading] = [0, 1, 2].map(|index| arguments[OWN_INPUTS * level + index][lane]);
        let at = At { heading: heading_of(heading), ..scene.at_position((row, col)) };
        let at = if standing == Standing::Visited { At { off_board: None, ..at } } else { at };
        self.value(scene, arguments, lane, level + 1, &outer.enclose(at))
    }
}
