//! An inner program, run on pairs of a lane and a place that it visits.

use super::Attempt;
use super::bounds::Bounds;
use super::codes::{NOTHING, heading_code};
use super::compile::Compiler;
use super::graph::NodeId;
use super::lanes::Lanes;
use super::machine::{BATCH, Batch, Machine};
use super::program::{OWN_INPUTS, PlaneProgram};
use super::scope::{Scope, Standing};
use super::totals::{Totals, VisitFacts, result_bounds};
use crate::base::geometry::Heading;
use crate::base::topology::RowCol;
use crate::language::rules::{Aggregate, Expr, Fold};
use crate::meaning::Scene;

/// A function's arguments, compiled. The outputs are a [`VisitFacts`], and then whether a line stops there.
pub struct Inner {
    program: PlaneProgram,
    fold: Fold,
    has_each: bool,
    /// Those of the function's value.
    pub bounds: Bounds,
}

impl Compiler<'_> {
    pub fn inner(
        &mut self,
        aggregate: &Aggregate,
        among: &Expr,
        stop: &Expr,
        standing: Standing,
        outer: &Scope,
        needed: NodeId,
    ) -> Attempt<Inner> {
        self.depth += 1;
        let scope = outer.enclose(self.input_scope(0, standing, true));
        let outputs = self.visit(aggregate, among, &scope, needed).and_then(|visit| {
            let is_cell = self.is_cell(&scope);
            let on_cells = self.graph.and(needed, is_cell);
            Ok((self.value(stop, &scope, on_cells)?, visit.only_if(needed, &mut self.graph)))
        });
        self.depth -= 1;
        let (stop, visit) = outputs?;
        // A line of sight may cross a cell in each heading.
        let most_visits = self.scene.problem.shape.place_count() * self.scene.problem.topology.compass.len();
        let program = PlaneProgram::new(&self.graph, &[&visit.outputs()[..], &[stop]].concat(), self.depth + 1);
        // The tasks that do not read the place visited are left to an outer program.
        self.graph.due.retain(|&task| self.graph.nodes[task].depth <= self.depth);
        Ok(Inner {
            program,
            fold: aggregate.fold,
            has_each: aggregate.each.is_some(),
            bounds: result_bounds(aggregate.fold, self.graph.bounds(visit.operand), most_visits),
        })
    }
}

impl Inner {
    /// A task's own arguments, followed by what the program takes from the outer one.
    pub fn arguments(&self, own: &[NodeId]) -> Vec<NodeId> {
        [own, &self.program.captured].concat()
    }
}

pub struct CellPairs<'a> {
    machine: Machine<'a>,
    totals: Totals,
    captured: &'a [Vec<i64>],
    /// The lane of each pair that is waiting, and the program's inputs for them.
    lanes: Vec<usize>,
    inputs: Vec<Vec<i64>>,
}

impl<'a> CellPairs<'a> {
    pub fn new(
        inner: &'a Inner,
        scene: &'a Scene<'a>,
        arguments: &'a [Vec<i64>],
        lanes: usize,
        most_pairs: usize,
    ) -> Attempt<Self> {
        let captured = &arguments[arguments.len() - inner.program.captured.len()..];
        Ok(Self {
            machine: Machine::new(&inner.program, scene, most_pairs.min(BATCH))?,
            totals: Totals::new(inner.fold, inner.has_each, lanes),
            captured,
            lanes: Vec::with_capacity(most_pairs.min(BATCH)),
            inputs: (0..OWN_INPUTS + captured.len()).map(|_| Vec::with_capacity(most_pairs.min(BATCH))).collect(),
        })
    }

    /// Each lane's places must come in the order of visiting.
    #[inline]
    pub fn push(&mut self, lane: usize, (row, col): RowCol, heading: Option<Heading>) -> Attempt<()> {
        if self.lanes.len() == BATCH {
            self.flush()?;
        }
        self.lanes.push(lane);
        self.inputs[0].push(row);
        self.inputs[1].push(col);
        self.inputs[2].push(heading.map_or(NOTHING, heading_code));
        Ok(())
    }

    /// Runs the pairs that are waiting, of which there must be some, and gives whether each stops its line.
    pub fn flush(&mut self) -> Attempt<Lanes<'_>> {
        for (input, captured) in self.inputs[OWN_INPUTS..].iter_mut().zip(self.captured) {
            input.extend(self.lanes.iter().map(|&lane| captured[lane]));
        }
        self.machine.run(Batch::Inputs(&self.inputs))?;
        self.totals.add_batch(&self.machine, |pair| self.lanes[pair])?;
        self.lanes.clear();
        self.inputs.iter_mut().for_each(Vec::clear);
        Ok(self.machine.output(VisitFacts::OUTPUTS))
    }

    pub fn results(mut self) -> Attempt<Vec<i64>> {
        if !self.lanes.is_empty() {
            self.flush()?;
        }
        Ok(self.totals.results())
    }
}
