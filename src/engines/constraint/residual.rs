//! What is left of an aggregate once a cell's symbol is known.
//!
//! Kinds, values and header values are folded away once for each symbol, not once for each cell.
//! Most symbols are left with a constant, and their cells are never visited.

use std::rc::Rc;

use super::lowering::Lowering;
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::language::rules::{Aggregate, Atom, Expr, Fold, Needs, RIM, Range, TileId, Value};
use crate::meaning::At;

const FALSE: Expr = Expr::Constant(Value::Bool(false));

/// By symbol.
pub type Residuals = Vec<Residual>;

pub struct Residual {
    /// Whether the cell takes part: in `all` as an exception, and otherwise as a member.
    pub test: Expr,
    /// What the cell adds to a `sum`.
    pub amount: Option<Expr>,
}

impl Residual {
    pub fn is_absent(&self) -> bool {
        matches!(self.test, Expr::Constant(Value::Bool(false)))
    }
}

impl Lowering<'_> {
    pub fn residuals(&mut self, aggregate: &Aggregate) -> Rc<Residuals> {
        if let Some(known) = self.residuals.get(&aggregate.id) {
            return Rc::clone(known);
        }
        let residual = |(symbol, &count): (usize, &usize)| {
            let fold = |expr| self.fold(expr, symbol as TileId, aggregate.range == Range::Neighbours);
            let among = if count == 0 { FALSE } else { fold(&aggregate.among) };
            match aggregate.fold {
                _ if among == FALSE => Residual { test: among, amount: None },
                Fold::Sum => Residual { test: among, amount: Some(fold(&aggregate.body)) },
                Fold::All => Residual { test: and(among, not(fold(&aggregate.body))), amount: None },
                Fold::Count | Fold::No => Residual { test: and(among, fold(&aggregate.body)), amount: None },
                other => unreachable!("the gate keeps {other:?} out"),
            }
        };
        let residuals: Rc<Residuals> = Rc::new(self.problem.board.counts.iter().enumerate().map(residual).collect());
        self.residuals.insert(aggregate.id, Rc::clone(&residuals));
        residuals
    }

    /// Visits the cells that may take part in an aggregate evaluated at `outer`.
    pub fn for_each_cell(
        &mut self,
        aggregate: &Aggregate,
        outer: At,
        mut visit: impl FnMut(&mut Self, &Residual, At) -> Attempt<()>,
    ) -> Attempt<()> {
        let residuals = self.residuals(aggregate);
        let (shape, symbols) = (self.problem.shape, self.problem.board.symbols());
        let mut visit_cell = |lowering: &mut Self, place: Place| {
            let tile = symbols[place.index()];
            let residual = &residuals[usize::from(tile)];
            if residual.is_absent() {
                return Ok(());
            }
            lowering.step()?;
            visit(lowering, residual, outer.enclose(At { place, ..At::tile(tile) }))
        };
        if aggregate.range == Range::Board {
            return shape.cells().try_for_each(|cell| visit_cell(self, cell));
        }
        // No cell has the rim's symbol, so the rim is absent.
        let ahead = |heading| match outer.tile {
            RIM => shape.cell_ahead(outer.place, heading),
            _ => Some(shape.step(outer.place, heading)),
        };
        let mut neighbours = self.problem.puzzle.compass.iter().filter_map(ahead);
        neighbours.try_for_each(|cell| visit_cell(self, cell))
    }

    /// An expression as it stands on any cell with this symbol.
    fn fold(&self, expr: &Expr, symbol: TileId, is_adjacent: bool) -> Expr {
        // A part with no value is kept: it may never be asked for.
        if expr.needs().within(Needs::TILE | Needs::HEADER | Needs::BOARD)
            && let Ok(value) = self.scene.value_at(expr, At::tile(symbol))
        {
            return Expr::Constant(value);
        }
        let fold = |part: &Expr| self.fold(part, symbol, is_adjacent);
        match expr {
            Expr::Atom(Atom::Adjacent) if is_adjacent => Expr::TRUE,
            Expr::Atom(Atom::Piece(name)) => {
                let rules = self.problem.rules;
                let is_named = |tile| rules.piece(tile).names.contains(name);
                let mut others = self.problem.possible_tiles().filter(|&tile| self.choices.offered.contains(tile));
                match others.any(|tile| rules.tile(tile).symbol == symbol && is_named(tile) != is_named(symbol)) {
                    true => expr.clone(),
                    false => Expr::Constant(Value::Bool(is_named(symbol))),
                }
            }
            Expr::Not(inner) => not(fold(inner)),
            Expr::And(both) => and(fold(&both[0]), fold(&both[1])),
            Expr::Or(both) => not(and(not(fold(&both[0])), not(fold(&both[1])))),
            Expr::Compare(comparison, both) => Expr::Compare(*comparison, Box::new(both.each_ref().map(fold))),
            Expr::Arithmetic(operator, both, origin) => {
                Expr::Arithmetic(*operator, Box::new(both.each_ref().map(fold)), *origin)
            }
            _ => expr.clone(),
        }
    }
}

fn not(condition: Expr) -> Expr {
    match condition {
        Expr::Constant(value) => Expr::Constant(Value::Bool(!value.is_true())),
        Expr::Not(inner) => *inner,
        other => Expr::Not(Box::new(other)),
    }
}

fn and(first: Expr, second: Expr) -> Expr {
    match (first, second) {
        (Expr::Constant(value), other) | (other, Expr::Constant(value)) => {
            if value.is_true() {
                other
            } else {
                FALSE
            }
        }
        (first, second) => Expr::And(Box::new([first, second])),
    }
}
