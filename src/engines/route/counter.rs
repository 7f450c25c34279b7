//! Proving that a register only counts what is spent, without trying each of its values.
//!
//! Such a register makes one state *dominate* another: in the same place and heading, whoever has
//! spent less can make every move that the other can, at the same cost, and still has spent less.
//!
//! If terms are linear in the register, each comparison in them changes its verdict near one value
//! only. Between those landmarks nothing changes, so trying the landmarks tries everything.

use crate::language::rules::{Arithmetic, Atom, Change, Expr, Mover, Needs, RIM, Terms, TileId, Update};
use crate::meaning::{At, Registers, Scene};

/// What terms ask of the counter: they allow the values below `limit`, and add `spend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Toll {
    pub spend: u64,
    pub limit: u64,
}

/// The proof that less is never worse. A spec with no register has a counter with one value.
pub struct CounterRegister {
    /// How many values there are.
    pub size: u64,
    /// By tile, the toll for entering it.
    pub entering: Vec<Toll>,
    pub leaving_is_free: bool,
}

impl CounterRegister {
    pub fn prove(scene: &Scene) -> Option<Self> {
        let rules = scene.problem.rules;
        let size = match scene.problem.registers[..] {
            [] => 1,
            [only] if !only.is_set => only.high.abs_diff(only.low) + 1,
            _ => return None,
        };
        // A state that finishes goes no further, so finishing must not favour either state.
        if rules.finish.as_ref()?.condition.as_ref().is_some_and(reads_counter) || size > u32::MAX.into() {
            return None;
        }
        let free = Toll { spend: 0, limit: size };
        let mut counter = Self { size, entering: vec![free; rules.tiles.len()], leaving_is_free: true };
        for tile in scene.present_tiles().chain([RIM]) {
            counter.entering[usize::from(tile)] = toll(scene, &rules.piece(tile).terms, tile, size)?;
            let headings = scene.problem.puzzle.compass.iter();
            for row in headings.flat_map(|heading| rules.rows(Mover::Traveller, tile, heading)) {
                // An `else` rewards the traveller for a move that it cannot afford.
                let [branch] = &row.branches[..] else { return None };
                counter.leaving_is_free &= toll(scene, &branch.terms, tile, size)? == free;
            }
        }
        Some(counter)
    }
}

fn reads_counter(expr: &Expr) -> bool {
    expr.needs().any(Needs::REGISTERS)
}

fn toll(scene: &Scene, terms: &Terms, tile: TileId, size: u64) -> Option<Toll> {
    if terms.updates.is_empty() && !terms.needs().any(Needs::REGISTERS) {
        return Some(Toll { spend: 0, limit: size });
    }
    let rule = Terms { cost: None, ..terms.clone() };
    if terms.cost.as_ref().is_some_and(reads_counter) || !rule.needs().within(Needs::TABULATED) || tile == RIM {
        return None;
    }
    let spend = match &terms.updates[..] {
        [] => 0,
        [update] => spending(scene, update, tile)?,
        _ => return None,
    };
    let mut landmarks = vec![0, i128::from(size) - 1, i128::from(size) - i128::from(spend)];
    if let Some(condition) = &rule.condition {
        find_landmarks(scene, condition, tile, &mut landmarks)?;
    }
    let nearby = landmarks.iter().flat_map(|&landmark| landmark - 1..=landmark + 1);
    let (mut limit, mut last_allowed) = (size, None);
    for value in nearby.filter_map(|value| u64::try_from(value).ok()).filter(|&value| value < size) {
        match scene.effect(&rule, At::tile(tile).holding(Registers(value))).ok()? {
            None => limit = limit.min(value),
            Some(_) => last_allowed = last_allowed.max(Some(value)),
        }
    }
    (last_allowed < Some(limit)).then_some(Toll { spend, limit })
}

/// What an update adds, if that is always the same and not negative.
fn spending(scene: &Scene, update: &Update, tile: TileId) -> Option<u64> {
    let counter = scene.problem.registers[update.register];
    let added = match (update.change, line(scene, &update.amount, tile)?) {
        (Change::Add, (0, amount)) => amount,
        (Change::Subtract, (0, amount)) => -amount,
        (Change::Assign, (1, first)) => first - i128::from(counter.low),
        _ => return None,
    };
    added.try_into().ok()
}

/// Adds the values near which a condition may change. Fails if it is not made of linear comparisons.
fn find_landmarks(scene: &Scene, condition: &Expr, tile: TileId, landmarks: &mut Vec<i128>) -> Option<()> {
    match condition {
        _ if !reads_counter(condition) => Some(()),
        Expr::Not(_) | Expr::And(_) | Expr::Or(_) => {
            condition.parts().try_for_each(|part| find_landmarks(scene, part, tile, landmarks))
        }
        Expr::Compare(_, sides) => {
            let (left, right) = (line(scene, &sides[0], tile)?, line(scene, &sides[1], tile)?);
            landmarks.extend((right.1 - left.1).checked_div(left.0 - right.0));
            Some(())
        }
        _ => None,
    }
}

/// The slope of a linear expression, and its value where the counter starts.
fn line(scene: &Scene, expr: &Expr, tile: TileId) -> Option<(i128, i128)> {
    let value =
        |stored| Some(i128::from(scene.value_at(expr, At::tile(tile).holding(Registers(stored))).ok()?.to_int()?));
    is_linear(expr).then_some(())?;
    Some((value(1)? - value(0)?, value(0)?))
}

fn is_linear(expr: &Expr) -> bool {
    match expr {
        Expr::Atom(Atom::Register(_)) => true,
        Expr::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, both, _) => both.iter().all(is_linear),
        Expr::Arithmetic(Arithmetic::Multiply, both, _) => {
            both.iter().all(is_linear) && !both.iter().all(reads_counter)
        }
        _ => !reads_counter(expr),
    }
}
