//! A function whose A bounds `row` and `col` visits only the cells between those bounds.
//!
//! A small window at a fixed offset from the enclosing cell is written out, as neighbours are.

use super::Attempt;
use super::bounds::Bounds;
use super::codes::NOTHING;
use super::compile::{Compiler, MOST_PARTS};
use super::graph::{LaneTask, NodeId, Op};
use super::groups::reads_own_cell;
use super::pairs::{CellPairs, Inner};
use super::scope::{Scope, Standing, Whereabouts};
use crate::language::rules::{Aggregate, Arithmetic, Atom, Comparison, Expr, Fold, Function, Origin};
use crate::meaning::Scene;

/// The most rows or columns from the enclosing cell to a place that is written out.
const FURTHEST_OFFSET: u64 = 100;

/// What a cell's row and column have to be at least, and at most. None of it reads the cell itself.
/// A cell within the window still has to meet A, so a bound may be loose.
#[derive(Default)]
pub struct CellRange {
    /// For the row, then the column.
    least: [Vec<Expr>; 2],
    most: [Vec<Expr>; 2],
}

fn apply(left: &Expr, operator: Arithmetic, right: &Expr) -> Expr {
    Expr::Arithmetic(operator, Box::new([left.clone(), right.clone()]), Origin::default())
}

fn is_never_negative(expr: &Expr) -> bool {
    match expr {
        Expr::Call(Function::Abs, ..) => true,
        Expr::Arithmetic(Arithmetic::Add, both, _) => both.iter().all(is_never_negative),
        _ => false,
    }
}

impl CellRange {
    pub fn of(among: &Expr) -> Option<Self> {
        let mut window = Self::default();
        for part in among.conjuncts() {
            let Expr::Compare(comparison, both) = part else { continue };
            for (own, other, is_left) in [(&both[0], &both[1], true), (&both[1], &both[0], false)] {
                let sides: &[bool] = match comparison {
                    _ if reads_own_cell(other) => &[],
                    Comparison::Equal => &[true, false],
                    Comparison::Less | Comparison::AtMost => &[is_left],
                    Comparison::Greater | Comparison::AtLeast => &[!is_left],
                    Comparison::Unequal => &[],
                };
                sides.iter().for_each(|&is_upper| window.bound(own, is_upper, other));
            }
        }
        window.least.iter().chain(&window.most).any(|bounds| !bounds.is_empty()).then_some(window)
    }

    /// Whether it is bounded on all four sides.
    pub fn is_closed(&self) -> bool {
        self.least.iter().chain(&self.most).all(|bounds| !bounds.is_empty())
    }

    /// Takes what follows for the row or the column from a bound on an expression.
    fn bound(&mut self, own: &Expr, is_upper: bool, limit: &Expr) {
        use Arithmetic::{Add, Subtract};
        match own {
            Expr::Atom(atom @ (Atom::Row | Atom::Col)) => {
                let bounds = if is_upper { &mut self.most } else { &mut self.least };
                bounds[usize::from(*atom == Atom::Col)].push(limit.clone());
            }
            Expr::Arithmetic(operator @ (Add | Subtract), both, _) => {
                match (operator, both.each_ref().map(reads_own_cell)) {
                    (Add, [true, false]) => self.bound(&both[0], is_upper, &apply(limit, Subtract, &both[1])),
                    (Add, [false, true]) => self.bound(&both[1], is_upper, &apply(limit, Subtract, &both[0])),
                    (Subtract, [true, false]) => self.bound(&both[0], is_upper, &apply(limit, Add, &both[1])),
                    (Subtract, [false, true]) => self.bound(&both[1], !is_upper, &apply(&both[0], Subtract, limit)),
                    _ if is_upper && is_never_negative(own) => {
                        both.iter().for_each(|part| self.bound(part, true, limit))
                    }
                    _ => {}
                }
            }
            Expr::Call(Function::Abs, inner, _) if is_upper => {
                self.bound(&inner[0], true, limit);
                self.bound(&inner[0], false, &apply(&Expr::ZERO, Subtract, limit));
            }
            Expr::Call(Function::Max, both, _) if is_upper => {
                both.iter().for_each(|part| self.bound(part, true, limit))
            }
            _ => {}
        }
    }
}

impl Compiler<'_> {
    pub fn over_window(
        &mut self,
        aggregate: &Aggregate,
        window: &CellRange,
        outer: &Scope,
        needed: NodeId,
    ) -> Attempt<NodeId> {
        if let Some(places) = self.fixed_window(aggregate, window, outer, needed)? {
            return self.over_places(aggregate, &places, needed);
        }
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
        let inner = self.inner(aggregate, &aggregate.among, &Expr::FALSE, Standing::Cell, outer, needed)?;
        let (arguments, bounds) = (inner.arguments(&edges), inner.bounds);
        Ok(self.graph.task(OverWindow(inner), needed, &arguments, bounds))
    }

    /// The places of a window, if it is worth writing out.
    fn fixed_window(
        &mut self,
        aggregate: &Aggregate,
        window: &CellRange,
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
        let largest = match self.graph.as_constant(needed) {
            // These compare each place with all the others.
            _ if aggregate.each.is_some() || aggregate.fold == Fold::Distinct => 25,
            Some(1) => 2500,
            // Every lane pays for every place, however few are needed.
            _ => 121,
        };
        if area > largest.min(self.scene.problem.shape.cell_count()) {
            return Ok(None);
        }
        let heading = self.graph.constant(NOTHING);
        let place = |rows: i64, cols: i64| {
            let spot = Whereabouts::Offset([down + rows, right + cols]);
            outer.enclose(Scope { spot, standing: Standing::Anywhere, heading, step: None, outer: None })
        };
        let offsets = spans[0].clone().flat_map(|rows| spans[1].clone().map(move |cols| (rows, cols)));
        let places: Vec<Scope> = offsets.map(|(rows, cols)| place(rows, cols)).collect();
        // One place is tried, to see how large the whole would grow. Nothing uses it, so it never runs.
        let before = self.parts;
        self.visit(aggregate, &aggregate.among, &place(0, 0), needed)?;
        Ok((self.parts + (self.parts - before) * area < MOST_PARTS / 2).then_some(places))
    }
}

/// Its own arguments are the first and the last row, and likewise the columns.
struct OverWindow(Inner);

impl LaneTask for OverWindow {
    fn run(&self, scene: &Scene, arguments: &[Vec<i64>], lanes: usize) -> Attempt<Vec<i64>> {
        let mut pairs =
            CellPairs::new(&self.0, scene, arguments, lanes, lanes.saturating_mul(scene.problem.shape.cell_count()))?;
        let window = |lane: usize| [0, 1, 2, 3].map(|edge| arguments[edge][lane]);
        for (lane, [top, bottom, left, right]) in (0..lanes).map(window).enumerate() {
            for row in top..=bottom {
                (left..=right).try_for_each(|col| pairs.push(lane, (row, col), None))?;
            }
        }
        pairs.results()
    }
}
