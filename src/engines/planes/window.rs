//! A function whose A bounds `row` and `col` visits only the cells between those bounds.
//!
//! A small window at a fixed offset from the enclosing cell is written out, as neighbours are. A sum or an extreme over
//! large ones is read from a table.

use super::Attempt;
use super::bounds::Bounds;
use super::codes::NOTHING;
use super::compile::{Compiler, MOST_PARTS};
use super::graph::{LaneTask, NodeId, Op};
use super::pairs::{CellPairs, Inner};
use super::pass::{Pass, PassPlaces};
use super::program::PlaneProgram;
use super::rectangles::CellShare;
use super::scope::{Scope, Standing, Whereabouts};
use super::stencils::StencilParts;
use crate::engines::cell_range::CellRange;
use crate::language::rules::{Aggregate, Expr, Fold};
use crate::meaning::Scene;

/// The most rows or columns from the enclosing cell to a place that is written out.
const FURTHEST_OFFSET: u64 = 100;

/// The most places that are written out. Every lane pays for every place, however few are needed.
const MOST_PLACES: usize = 2500;
const MOST_PLACES_FOR_FEW_LANES: usize = 121;
/// Visiting a place from one lane takes about as long as writing it out for this many.
const LANES_FOR_A_VISIT: usize = 32;
/// The most places that are written out where a table could serve instead.
const MOST_PLACES_WITHOUT_TABLE: usize = 400;
/// Arithmetic on numbers no further from 0 can be rearranged without overflow.
const TAME: i64 = 1 << 40;

impl Compiler<'_> {
    pub fn over_window(
        &mut self,
        aggregate: &Aggregate,
        window: &CellRange,
        stencil: Option<&StencilParts>,
        outer: &Scope,
        needed: NodeId,
    ) -> Attempt<NodeId> {
        let beside = outer.enclose(outer.clone());
        let mut share = CellShare::of(aggregate, &window.rest);
        for term in window.terms.iter().filter(|_| share.is_some()).collect::<Vec<_>>() {
            let term = self.as_trial(|this| this.value(term, &beside, needed))?;
            let bounds = self.graph.bounds(term);
            share = share.filter(|_| bounds.low >= -TAME && bounds.top() <= TAME);
        }
        let most_places = if share.is_some() || stencil.is_some() { MOST_PLACES_WITHOUT_TABLE } else { usize::MAX };
        if let Some(places) = self.as_trial(|this| this.fixed_window(aggregate, window, most_places, outer, needed))? {
            return self.over_places(aggregate, &places, needed);
        }
        if let Some(value) = self.over_stencil(aggregate, stencil.filter(|_| share.is_none()), outer, needed)? {
            return Ok(value);
        }
        let edges = self.edges(window, outer, needed)?;
        let inner = self.inner(aggregate, &aggregate.among, &Expr::FALSE, Standing::Cell, outer, needed)?;
        let (arguments, bounds) = (inner.arguments(&edges), inner.bounds);
        Ok(self.graph.task(OverWindow { inner, share }, needed, &arguments, bounds))
    }

    /// The first and the last row of a window, and likewise the columns.
    pub fn edges(&mut self, window: &CellRange, outer: &Scope, needed: NodeId) -> Attempt<Vec<NodeId>> {
        let (shape, beside) = (self.scene.problem.shape, outer.enclose(outer.clone()));
        let mut edges = Vec::new();
        for (axis, size) in [shape.rows as i64, shape.cols as i64].into_iter().enumerate() {
            for (bounds, widest, tighter) in [(&window.least[axis], 1, Op::Max), (&window.most[axis], size, Op::Min)] {
                let mut edge = self.graph.constant(widest);
                for bound in bounds {
                    // Arithmetic on `infinite` cannot be undone, so a bound that comes to it says nothing.
                    let bound = self.value(bound, &beside, needed)?;
                    let is_finite = self.graph.differs(bound, super::bounds::INFINITE);
                    let near = self.graph.clamp(bound, Bounds::finite(0, size + 1));
                    let bound = self.graph.only_if(is_finite, near, widest);
                    edge = self.graph.extreme(tighter, edge, bound);
                }
                edges.push(edge);
            }
        }
        Ok(edges)
    }

    /// The places of a window, if it is worth writing out.
    fn fixed_window(
        &mut self,
        aggregate: &Aggregate,
        window: &CellRange,
        most_places: usize,
        outer: &Scope,
        needed: NodeId,
    ) -> Attempt<Option<Vec<Scope>>> {
        let (Whereabouts::Offset([down, right]), false) = (outer.spot, self.scene.problem.topology.wraps) else {
            return Ok(None);
        };
        let (position, beside) = (self.position(outer), outer.enclose(outer.clone()));
        let mut spans = Vec::new();
        for (axis, &own) in position.iter().enumerate() {
            let mut offsets = |bounds: &[Expr]| -> Attempt<Vec<i64>> {
                let bounds =
                    bounds.iter().map(|bound| self.value(bound, &beside, needed)).collect::<Attempt<Vec<_>>>()?;
                let fixed = bounds.into_iter().filter_map(|bound| self.graph.fixed_difference(bound, own));
                Ok(fixed.filter(|offset| offset.unsigned_abs() <= FURTHEST_OFFSET).collect())
            };
            let (least, most) =
                (offsets(&window.least[axis])?.into_iter().max(), offsets(&window.most[axis])?.into_iter().min());
            let Some((least, most)) = least.zip(most) else { return Ok(None) };
            spans.push(least..=most);
        }
        let area: usize = spans.iter().map(|span| span.clone().count()).product();
        // These compare each place with all the others.
        let largest = if aggregate.each.is_some() || aggregate.fold == Fold::Distinct { 25 } else { most_places };
        if area > largest.min(MOST_PLACES).min(self.scene.problem.shape.cell_count())
            || area > MOST_PLACES_FOR_FEW_LANES && !self.is_often(needed)?
        {
            return Ok(None);
        }
        let heading = self.graph.constant(NOTHING);
        let place = |rows: i64, cols: i64| {
            let spot = Whereabouts::Offset([down + rows, right + cols]);
            outer.enclose(Scope { spot, standing: Standing::Anywhere, heading, step: None, outer: None })
        };
        let offsets = spans[0].clone().flat_map(|rows| spans[1].clone().map(move |cols| (rows, cols)));
        let places: Vec<Scope> = offsets.map(|(rows, cols)| place(rows, cols)).collect();
        // One place is tried, to see how large the whole would grow.
        let before = self.parts;
        self.visit(aggregate, &aggregate.among, &place(0, 0), needed)?;
        Ok((self.parts + (self.parts - before) * area < MOST_PARTS / 2).then_some(places))
    }

    /// Whether a condition on the cells of a stretch holds on enough of the board to write a large window out.
    fn is_often(&self, condition: NodeId) -> Attempt<bool> {
        if let Some(holds) = self.graph.as_constant(condition) {
            return Ok(holds == 1);
        }
        let (shape, mut count) = (self.scene.problem.shape, 0);
        if self.depth == 0 {
            let program = PlaneProgram::with_tasks(&self.graph, &[condition], &[], 0);
            Pass::new(self.scene, PassPlaces::Cells).run_program(&program, &mut |machine, _| {
                count += machine.output(0).sum() as usize;
                Ok(())
            })?;
        }
        Ok(LANES_FOR_A_VISIT * count >= shape.cell_count())
    }
}

/// Its own arguments are the first and the last row, and likewise the columns.
struct OverWindow {
    inner: Inner,
    share: Option<CellShare>,
}

impl LaneTask for OverWindow {
    fn run(&self, scene: &Scene, arguments: &[Vec<i64>], lanes: usize) -> Attempt<Vec<i64>> {
        let window = |lane: usize| [0, 1, 2, 3].map(|edge| arguments[edge][lane]);
        if let Some(share) = &self.share
            && let Some(totals) = share.values(scene, (0..lanes).map(window))?
        {
            return Ok(totals);
        }
        let most_pairs = lanes.saturating_mul(scene.problem.shape.cell_count());
        let mut pairs = CellPairs::new(&self.inner, scene, arguments, lanes, most_pairs)?;
        for (lane, [top, bottom, left, right]) in (0..lanes).map(window).enumerate() {
            for row in top..=bottom {
                (left..=right).try_for_each(|col| pairs.push(lane, (row, col), None))?;
            }
        }
        pairs.results()
    }
}
