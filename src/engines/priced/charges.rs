//! The objective as a sum of charges, one for each cell, that depend only on the piece there.

use super::objective::{PriceGoal, TOO_LARGE, is_settled};
use crate::base::error::Result;
use crate::base::limits::MAX_CELLS;
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Aggregate, Arithmetic, Atom, Expr, Fold, Needs, Piece, RIM, TileId, Value};
use crate::meaning::{At, Problem, Scene};

/// With charges no larger than this, no sum over a board comes near overflow.
const MAX_CHARGE: i64 = i64::MAX / 16 / MAX_CELLS as i64;

const NOT_A_SUM: Decline = Decline::because("the objective is not a weighted sum of prices and counts of pieces");

/// The part of the objective that choices affect. Lower charges are better, whatever the goal.
pub struct CellCharges<'a> {
    pub goal: PriceGoal<'a>,
    terms: Vec<(i64, ChargeTerm<'a>)>,
    /// Whether a charge follows from the tile, on every board with these symbols and tables.
    pub is_by_tile: bool,
}

enum ChargeTerm<'a> {
    Price,
    Total(&'a Aggregate),
}

/// A piece that a cell may take.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub tile: TileId,
    /// How much more it is charged than the cell's cheapest piece.
    pub surcharge: i64,
}

impl<'a> CellCharges<'a> {
    /// The charges for a goal that asks only that the traveller finishes, as cheaply as it can.
    pub fn of(problem: &'a Problem<'a>) -> Attempt<Self> {
        let goal = PriceGoal::of(problem)?;
        if !reads_one_piece(problem.rules.needs) {
            return Err(Decline::because("a move depends on the light or on the pieces of other cells").into());
        }
        let mut demands = problem.rules.placements.iter().flat_map(|placement| &placement.demands);
        if let Some(demand) = demands.find(|demand| demand.count.is_some()) {
            return Err(Decline::at(demand.span, "an exact number of pieces is placed").into());
        }
        let mut charges = Self { goal, terms: Vec::new(), is_by_tile: true };
        if let Some(objective) = charges.goal.objective {
            charges.add(&problem.as_read(), objective, charges.goal.sign)?;
        }
        Ok(charges)
    }

    fn add(&mut self, scene: &Scene, expr: &'a Expr, weight: i64) -> Attempt<()> {
        match expr {
            _ if is_settled(expr) => {}
            Expr::Atom(Atom::Price) => {
                let is_tabulated = |piece: &Piece| piece.price.needs().within(Needs::TABULATED);
                self.is_by_tile &= scene.problem.rules.pieces.iter().all(is_tabulated);
                self.terms.push((weight, ChargeTerm::Price));
            }
            Expr::Aggregate(total) if total.is_over_board() && matches!(total.fold, Fold::Count | Fold::Sum) => {
                let needs = total.among.needs() | total.body.needs();
                if !reads_one_piece(needs) || needs.any(Needs::ENCLOSING) {
                    return Err(Decline { span: Some(total.span), ..NOT_A_SUM }.into());
                }
                self.is_by_tile &= needs.within(Needs::TILE | Needs::PIECES);
                self.terms.push((weight, ChargeTerm::Total(total)));
            }
            Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), both, _) => {
                self.add(scene, &both[0], weight)?;
                self.add(scene, &both[1], if *operator == Arithmetic::Add { weight } else { -weight })?;
            }
            Expr::Arithmetic(Arithmetic::Multiply, both, _) => {
                let settled = both.iter().position(is_settled).ok_or(NOT_A_SUM)?;
                self.is_by_tile &= both[settled].needs() == Needs::NOTHING;
                let factor = speculate(scene.value(&both[settled]))?;
                self.add(scene, &both[1 - settled], scaled(&factor, weight)?)?;
            }
            _ => return Err(NOT_A_SUM.into()),
        }
        Ok(())
    }

    /// Appends an offer for each of a cell's tiles, and gives the charge of the cheapest less that of
    /// the cell as read.
    pub fn list_offers(
        &self,
        scene: &Scene,
        cell: At,
        tiles: impl Iterator<Item = TileId>,
        offers: &mut Vec<Offer>,
    ) -> Attempt<i64> {
        let first = offers.len();
        for tile in tiles {
            offers.push(Offer { tile, surcharge: self.charge(scene, At { tile, ..cell })? });
        }
        let offers = &mut offers[first..];
        let least = offers.iter().map(|offer| offer.surcharge).min().unwrap_or(0);
        offers.iter_mut().for_each(|offer| offer.surcharge -= least);
        Ok(least - self.charge(scene, cell)?)
    }

    fn charge(&self, scene: &Scene, at: At) -> Attempt<i64> {
        let mut charge = 0;
        // The rim is no cell, and nothing is evaluated on it.
        for (weight, term) in self.terms.iter().filter(|_| at.tile != RIM) {
            let amount = match term {
                ChargeTerm::Price => scene.value_at(&scene.problem.rules.piece(at.tile).price, at),
                ChargeTerm::Total(total) => share(scene, total, at),
            };
            charge += scaled(&speculate(amount)?, *weight)?;
        }
        scaled(&Value::Int(charge), 1)
    }
}

/// What one cell adds to a count or a sum.
fn share(scene: &Scene, total: &Aggregate, at: At) -> Result<Value> {
    if !scene.holds_at(&total.among, at)? {
        return Ok(Value::Int(0));
    }
    let body = scene.value_at(&total.body, at)?;
    Ok(if total.fold == Fold::Count { Value::Int(body.is_true().into()) } else { body })
}

/// Whether the only choice that can affect a value is the piece on the current cell.
fn reads_one_piece(needs: Needs) -> bool {
    let reads_all_pieces = needs.any(Needs::PIECES) && needs.any(Needs::BOARD);
    !reads_all_pieces && !needs.any(Needs::LIGHT | Needs::TRAVELLER)
}

fn scaled(amount: &Value, weight: i64) -> Attempt<i64> {
    let product = amount.to_int().and_then(|amount| amount.checked_mul(weight));
    Ok(product.filter(|product| (-MAX_CHARGE..=MAX_CHARGE).contains(product)).ok_or(TOO_LARGE)?)
}
