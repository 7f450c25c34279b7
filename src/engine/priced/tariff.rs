//! The objective as a sum of charges, one for each cell, that depend only on the piece there.

use crate::engine::{Attempt, Decline, Halt};
use crate::error::{Error, Result};
use crate::graph::{At, Problem, Scene};
use crate::limits::MAX_CELLS;
use crate::rules::{Aggregate, Arithmetic, Atom, Condition, Expr, Fold, Needs, Piece, Question, RIM, TileId, Value};

/// With charges no larger than this, no sum over a board comes near overflow.
const MAX_CHARGE: i64 = i64::MAX / 16 / MAX_CELLS as i64;

const NOT_A_SUM: Decline = Decline::because("the objective is not a weighted sum of prices and counts of pieces");
const TOO_LARGE: Decline = Decline::because("a price is infinite or too large");

/// The part of the objective that choices affect. Lower charges are better, whatever the goal.
pub struct Tariff<'a> {
    terms: Vec<(i64, Term<'a>)>,
    /// Whether a charge follows from the tile, on every board with these symbols and tables.
    pub is_by_tile: bool,
}

enum Term<'a> {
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

impl<'a> Tariff<'a> {
    /// The tariff of a goal that asks only that the traveller finishes, as cheaply as it can.
    pub fn of(problem: &Problem<'a>) -> Attempt<Self> {
        check_shape(problem)?;
        let mut tariff = Self { terms: Vec::new(), is_by_tile: true };
        if let Some(objective) = problem.goal.question.objective() {
            tariff.add(&problem.as_read(), objective, sign(problem))?;
        }
        Ok(tariff)
    }

    fn add(&mut self, scene: &Scene, expr: &'a Expr, weight: i64) -> Attempt<()> {
        match expr {
            _ if is_settled(expr) => {}
            Expr::Atom(Atom::Price) => {
                let is_tabulated = |piece: &Piece| piece.price.needs().within(Needs::TABULATED);
                self.is_by_tile &= scene.problem.rules.pieces.iter().all(is_tabulated);
                self.terms.push((weight, Term::Price));
            }
            Expr::Aggregate(total) if matches!(total.fold, Fold::Count | Fold::Sum) => {
                let needs = total.among.needs() | total.body.needs();
                if !reads_one_piece(needs) || needs.any(Needs::ADJACENT) {
                    return Err(Decline { span: Some(total.span), ..NOT_A_SUM }.into());
                }
                self.is_by_tile &= needs.within(Needs::TILE | Needs::PIECES);
                self.terms.push((weight, Term::Total(total)));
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
    pub fn quote(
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
                Term::Price => scene.value_at(&scene.problem.rules.piece(at.tile).price, at),
                Term::Total(total) => share(scene, total, at),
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
    Ok(match scene.value_at(&total.body, at)? {
        Value::Bool(counts) => Value::Int(counts.into()),
        amount => amount,
    })
}

fn check_shape(problem: &Problem) -> Attempt<()> {
    let goal = problem.goal;
    let is_finishes = |condition: &Condition| condition.expr == Expr::Atom(Atom::Finishes);
    let wants_one = matches!(goal.question, Question::Minimize(_) | Question::Maximize(_) | Question::Find);
    if !wants_one || !goal.conditions.iter().any(is_finishes) {
        return Err(Halt::Unrelated);
    }
    if let Some(other) = goal.conditions.iter().find(|condition| !is_finishes(condition)) {
        return Err(Decline::at(other.span, "a solution has to do more than finish").into());
    }
    if !reads_one_piece(problem.rules.needs) {
        return Err(Decline::because("a move depends on the light or on the pieces of other cells").into());
    }
    let mut demands = problem.rules.placements.iter().flat_map(|placement| &placement.demands);
    match demands.find(|demand| demand.count.is_some()) {
        Some(demand) => Err(Decline::at(demand.span, "an exact number of pieces is placed").into()),
        None => Ok(()),
    }
}

fn is_settled(expr: &Expr) -> bool {
    !expr.needs().any(Needs::CONFIGURATION)
}

/// Whether the only choice that can affect a value is the piece on the current cell.
fn reads_one_piece(needs: Needs) -> bool {
    let reads_all_pieces = needs.any(Needs::PIECES) && needs.any(Needs::BOARD);
    !reads_all_pieces && !needs.any(Needs::LIGHT | Needs::TRAVELLER)
}

fn sign(problem: &Problem) -> i64 {
    if matches!(problem.goal.question, Question::Maximize(_)) { -1 } else { 1 }
}

fn scaled(amount: &Value, weight: i64) -> Attempt<i64> {
    let product = amount.to_int().and_then(|amount| amount.checked_mul(weight));
    Ok(product.filter(|product| (-MAX_CHARGE..=MAX_CHARGE).contains(product)).ok_or(TOO_LARGE)?)
}

/// The goal's answer for a solution that is charged `excess` more than the board as read.
pub fn answer(problem: &Problem, excess: i64) -> Attempt<Value> {
    let Some(objective) = problem.goal.question.objective() else {
        return Ok(Value::Bool(true));
    };
    let as_read = speculate(problem.as_read().value(objective))?.to_int();
    let answer = as_read.and_then(|as_read| as_read.checked_add(sign(problem) * excess));
    Ok(Value::Int(answer.ok_or(TOO_LARGE)?))
}

/// For a value that enumeration may never ask for, so that its error may not be the goal's.
pub fn speculate<T>(result: Result<T>) -> Attempt<T> {
    result.map_err(|error| match error {
        Error::Stopped(_) => error.into(),
        _ => Decline::because("a price or a move cannot be evaluated in some configuration").into(),
    })
}
