//! Proving that one end of a register is never worse than the other.
//!
//! With more fuel, the traveller can make every move that it could with less, at no greater cost, and
//! still has more afterwards. So a search need not enter a state if it has already settled one that differs
//! only in having more fuel. The proof goes by the form of the terms: each must only rise, or only fall,
//! with the register.

use super::bounds::bounds;
use super::counter::CounterRegister;
use crate::base::order::sort_by_numbers;
use crate::language::rules::{Arithmetic, AtFinish, Atom, Comparison, Expr, FinishPick, Function, Goal, Terms, Update};
use crate::meaning::{RegisterSlot, Registers, Scene};

#[derive(Clone, Copy, Debug)]
pub struct Dominance {
    slot: RegisterSlot,
    mask: u64,
    more_is_better: bool,
}

impl Dominance {
    /// A state that finishes goes no further. A search that `only_finishes` loses nothing if a better state stops
    /// where a worse one goes on, but one that has to reach every cell does.
    pub fn prove(scene: &Scene, only_finishes: bool) -> Option<Self> {
        Self::prove_such_that(scene, only_finishes, &|_| true)
    }

    /// For a search of the finishing states. Each `highest` and `lowest` of the goal has to favour the better state too.
    pub fn for_extremes(scene: &Scene) -> Option<Self> {
        let favours = |claim: &MonotoneClaim, extreme: &AtFinish| match extreme.pick {
            FinishPick::Highest => !claim.trend(&extreme.inner).may_fall,
            FinishPick::Lowest | FinishPick::Finally => !claim.trend(&extreme.inner).may_rise,
        };
        // A dead end would reward the traveller for a move that it cannot afford.
        scene.problem.rules.finish.as_ref()?;
        let extremes = extremes_of(scene.problem.goal);
        Self::prove_such_that(scene, false, &|claim| extremes.iter().all(|extreme| favours(claim, extreme)))
    }

    fn prove_such_that(scene: &Scene, only_finishes: bool, test: &dyn Fn(&MonotoneClaim) -> bool) -> Option<Self> {
        let slots = &scene.problem.registers;
        let is_apt = |slot: &RegisterSlot| !slot.is_set && (1..u32::MAX.into()).contains(&slot.high.abs_diff(slot.low));
        let mut candidates: Vec<usize> = (0..slots.len()).filter(|&register| is_apt(&slots[register])).collect();
        sort_by_numbers(&mut candidates, |&register| (u64::MAX - u64::from(slots[register].width), 0));
        let mut claims = candidates
            .into_iter()
            .flat_map(|register| [false, true].map(|more| MonotoneClaim { scene, register, more }));
        let is_counter =
            |claim: &MonotoneClaim| !claim.more && is_plain(scene) && CounterRegister::prove(scene).is_some();
        let proven = claims.find(|claim| test(claim) && (claim.holds(only_finishes) || is_counter(claim)))?;
        let slot = slots[proven.register];
        Some(Self { slot, mask: slot.mask(), more_is_better: proven.more })
    }

    /// How good the register's value is, from 1 for the worst.
    #[inline(always)]
    pub fn merit(self, registers: Registers) -> u32 {
        let stored = ((registers.0 & self.mask) >> self.slot.shift) as u32;
        if self.more_is_better { stored + 1 } else { u32::MAX - stored }
    }

    /// The bits of all the other registers.
    #[inline(always)]
    pub fn others(self, registers: Registers) -> u64 {
        registers.0 & !self.mask
    }
}

/// Each `highest` and `lowest` that a goal evaluates or prints.
pub fn extremes_of(goal: &Goal) -> Vec<&AtFinish> {
    let mut extremes = Vec::new();
    for expr in goal.evaluated() {
        expr.walk(&mut |part| {
            extremes.extend(if let Expr::AtFinish(extreme) = part { Some(&**extreme) } else { None })
        });
    }
    extremes
}

/// Whether the rules have nothing that [`CounterRegister`] does not look at.
fn is_plain(scene: &Scene) -> bool {
    let rules = scene.problem.rules;
    !rules.has_deadlines() && rules.branches().all(|branch| !branch.goes_far())
}

/// Which ways an expression may change as the register gets better. False is less than true.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Trend {
    may_rise: bool,
    may_fall: bool,
}

impl Trend {
    const LEVEL: Self = Self { may_rise: false, may_fall: false };
    const ANY: Self = Self { may_rise: true, may_fall: true };

    fn reversed(self) -> Self {
        Self { may_rise: self.may_fall, may_fall: self.may_rise }
    }

    fn and(self, other: Self) -> Self {
        Self { may_rise: self.may_rise || other.may_rise, may_fall: self.may_fall || other.may_fall }
    }
}

/// That `more` of a register, or else less, is never worse.
struct MonotoneClaim<'a> {
    scene: &'a Scene<'a>,
    register: usize,
    more: bool,
}

impl MonotoneClaim<'_> {
    fn holds(&self, only_finishes: bool) -> bool {
        let rules = self.scene.problem.rules;
        let finish_allows = match &rules.finish {
            // A dead end would reward the traveller for a move that it cannot afford. So would an `else`.
            None => !only_finishes,
            Some(finish) => finish
                .condition
                .iter()
                .map(|condition| self.trend(condition))
                .all(|trend| !trend.may_fall && (only_finishes || !trend.may_rise)),
        };
        let tables = || rules.pieces.iter().filter_map(|piece| piece.table()).chain([&rules.moves]);
        finish_allows
            && tables().flat_map(|table| table.0.iter().flatten()).all(|row| row.branches.len() == 1)
            && rules.branches().flat_map(|branch| branch.whereabouts()).all(|expr| self.trend(expr) == Trend::LEVEL)
            && rules.terms().all(|terms| self.holds_of(terms))
    }

    fn holds_of(&self, Terms { condition, cost, before, updates, origin: _ }: &Terms) -> bool {
        condition.iter().chain(before).all(|expr| !self.trend(expr).may_fall)
            && cost.iter().all(|cost| !self.trend(cost).may_rise)
            && updates.iter().all(|update| self.keeps_order(update))
    }

    /// Whether the better state stays the better, and stays in range if the worse one does.
    fn keeps_order(&self, update: &Update) -> bool {
        if update.register != self.register {
            return self.trend(&update.amount) == Trend::LEVEL;
        }
        let (result, slot) = (update.result(), self.scene.problem.registers[self.register]);
        let (trend, [low, high]) = (self.trend(&result), bounds(self.scene, &result));
        trend == Trend::LEVEL
            || match self.more {
                true => !trend.may_fall && high <= slot.high.into(),
                false => !trend.may_rise && low >= slot.low.into(),
            }
    }

    fn trend(&self, expr: &Expr) -> Trend {
        let is_level = |expr: &Expr| !expr.any_atom(&mut |atom| atom == Atom::Register(self.register));
        let together =
            |operands: &[Expr]| operands.iter().map(|operand| self.trend(operand)).fold(Trend::LEVEL, Trend::and);
        let difference = |left: &Expr, right: &Expr| self.trend(left).and(self.trend(right).reversed());
        let is_scale = |factor: &Expr| is_level(factor) && bounds(self.scene, factor)[0] >= 0;
        match expr {
            _ if is_level(expr) => Trend::LEVEL,
            Expr::Atom(_) => Trend { may_rise: self.more, may_fall: !self.more },
            Expr::Not(inner) => self.trend(inner).reversed(),
            Expr::And(both) | Expr::Or(both) | Expr::Arithmetic(Arithmetic::Add, both, _) => together(&both[..]),
            Expr::Call(Function::Min | Function::Max, arguments, _) => together(arguments),
            Expr::If(parts) if is_level(&parts[0]) => together(&parts[1..]),
            Expr::Arithmetic(Arithmetic::Subtract, both, _)
            | Expr::Compare(Comparison::Greater | Comparison::AtLeast, both) => difference(&both[0], &both[1]),
            Expr::Compare(Comparison::Less | Comparison::AtMost, both) => difference(&both[1], &both[0]),
            Expr::Arithmetic(Arithmetic::Multiply, both, _) if both.iter().any(is_scale) => together(&both[..]),
            Expr::Arithmetic(Arithmetic::Divide, both, _) if is_scale(&both[1]) => self.trend(&both[0]),
            _ => Trend::ANY,
        }
    }
}
