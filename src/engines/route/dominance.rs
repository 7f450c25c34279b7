//! Proving that one end of a register is never worse than the other.
//!
//! With more fuel, the traveller can make every move that it could with less, at no greater cost, and
//! still has more afterwards. So a search need not enter a state if it has already settled one that differs
//! only in having more fuel. The proof goes by the form of the terms: each must only rise, or only fall,
//! with the register.
//!
//! With `then coins += value`, more coins are better only until a move would take them out of their range. Such a
//! range is usually ample, so a search may rely on the proof up to a *ceiling*, and give up if some state passes that.

use super::bounds::bounds;
use super::counter::CounterRegister;
use crate::base::order::sort_by_numbers;
use crate::language::rules::{
    Arithmetic, AtFinish, Atom, Comparison, Expr, FinishPick, Function, Goal, Measure, Terms, Update, Value,
};
use crate::meaning::{RegisterSlot, Registers, Scene};

#[derive(Clone, Copy, Debug)]
pub struct Dominance {
    slot: RegisterSlot,
    mask: u64,
    more_is_better: bool,
    /// The greatest merit at which the proof holds, unless it holds at all of them.
    pub ceiling: Option<u32>,
}

impl Dominance {
    /// Under which a search for a measure may drop states. One with no ceiling is preferred.
    pub fn for_measure(scene: &Scene, measure: Measure) -> Option<Self> {
        let extremes = if measure == Measure::FinishingStates {
            // A dead end would reward the traveller for a move that it cannot afford.
            scene.problem.rules.finish.as_ref()?;
            extremes_of(scene.problem.goal)
        } else {
            Vec::new()
        };
        // A state that finishes goes no further. A search for the first finish loses nothing if a better state stops
        // where a worse one goes on, but one that has to reach every cell or every finish does.
        let only_finishes = !matches!(measure, Measure::Visited | Measure::Arrival | Measure::FinishingStates);
        let slots = &scene.problem.registers;
        let is_apt = |slot: &RegisterSlot| !slot.is_set && (1..u32::MAX.into()).contains(&slot.high.abs_diff(slot.low));
        let mut candidates: Vec<usize> = (0..slots.len()).filter(|&register| is_apt(&slots[register])).collect();
        sort_by_numbers(&mut candidates, |&register| (u64::MAX - u64::from(slots[register].width), 0));
        let claims = candidates
            .into_iter()
            .flat_map(|register| [false, true].map(|more| MonotoneClaim { scene, register, more }))
            .filter(|claim| extremes.iter().all(|extreme| claim.is_favoured_by(extreme)));
        let mut with_ceiling = None;
        for claim in claims {
            let (slot, holds) = (slots[claim.register], claim.holds(only_finishes));
            let proven = Self { slot, mask: slot.mask(), more_is_better: claim.more, ceiling: None };
            let is_counter = || !claim.more && is_plain(scene) && CounterRegister::prove(scene).is_some();
            if holds && claim.after_updates(&Expr::Atom(Atom::Register(claim.register))).is_some() || is_counter() {
                return Some(proven);
            }
            with_ceiling = with_ceiling.or_else(|| holds.then(|| proven.with_ceiling(&claim))?);
        }
        with_ceiling
    }

    /// Finds by bisection how good a state may be, with no move from it that takes the register past its better end.
    fn with_ceiling(self, claim: &MonotoneClaim) -> Option<Self> {
        let RegisterSlot { low, high, .. } = self.slot;
        let stored = |rank: i64| if self.more_is_better { rank } else { high - low - rank };
        let constant = |number: i64| Expr::Constant(Value::Int(number));
        // A move has two sets of terms: for leaving, and for entering.
        let is_safe = |rank: i64| {
            claim
                .after_updates(&constant(low + stored(rank)))
                .and_then(|once| claim.after_updates(&constant(once)))
                .is_some()
        };
        let (mut safe, mut too_good) = (is_safe(0).then_some(0)?, high - low + 1);
        while too_good - safe > 1 {
            let middle = safe.midpoint(too_good);
            *(if is_safe(middle) { &mut safe } else { &mut too_good }) = middle;
        }
        Some(Self { ceiling: Some(self.merit(Registers((stored(safe) as u64) << self.slot.shift))), ..self })
    }

    /// Whether a search that may go in any order does well to take the best states first. Where moves gain, the best
    /// state so far is likely to be outdone.
    pub fn puts_best_first(&self) -> bool {
        self.ceiling.is_none()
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

    /// Whether the better state stays the better.
    fn keeps_order(&self, update: &Update) -> bool {
        if update.register != self.register {
            return self.trend(&update.amount) == Trend::LEVEL;
        }
        let trend = self.trend(&update.result());
        if self.more { !trend.may_fall } else { !trend.may_rise }
    }

    /// The best that the register can be after one set of terms, if it was some number before. `None` if that may be
    /// out of range. An update that does not read the register treats all states alike, and is left out.
    fn after_updates(&self, before: &Expr) -> Option<i64> {
        let updates = self.scene.problem.rules.terms().flat_map(|terms| &terms.updates);
        let results = updates.filter(|update| update.register == self.register).map(Update::result);
        let held = |atom| (atom == Atom::Register(self.register)).then(|| before.clone());
        let results = results.filter(|result| self.trend(result) != Trend::LEVEL).map(|result| result.replacing(&held));
        let ends = results.chain([before.clone()]).map(|result| bounds(self.scene, &result)[usize::from(self.more)]);
        let best = i64::try_from(if self.more { ends.max() } else { ends.min() }?).ok()?;
        let slot = self.scene.problem.registers[self.register];
        (slot.low..=slot.high).contains(&best).then_some(best)
    }

    fn is_favoured_by(&self, extreme: &AtFinish) -> bool {
        match extreme.pick {
            FinishPick::Highest => !self.trend(&extreme.inner).may_fall,
            FinishPick::Lowest | FinishPick::Finally => !self.trend(&extreme.inner).may_rise,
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
