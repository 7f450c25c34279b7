//! The rules of an `every` as a circuit.
//!
//! Each pattern gets one bit, which holds on the first cell of each match that is applied. Whether a match fits
//! depends only on the bits of the earlier matches that overlap it. Most overlaps are impossible, since two
//! patterns want different things on one cell. Where a pattern can overlap itself, its bit reads its own layer
//! further to the front, and is worked out again until it stays the same.

use super::expressions::MatchScope;
use super::guesses::{Guessed, Surprise};
use super::lowering::{BitLowering, Shift};
use super::passes::{Account, BitPass, Charge, Passes};
use super::state::ThingLayers;
use crate::algorithms::automata::{Bit, Gates, LayerId, REACH, Sliced};
use crate::engines::automata::pattern::TurnedRule;
use crate::engines::{Attempt, Decline};
use crate::language::rules::actions::{Put, PutSource, TermOffset};
use crate::language::rules::{Behaviour, Carries, Change, Comparison, Expr, RIM, ThingAtom, ThingId, ThingSet};

/// Where a pattern lies, as seen from its first cell.
struct Footprint<'a> {
    pattern: TurnedRule<'a>,
    /// By spot, which solid things may be there. [`NO_THING`] stands for none.
    occupants: Vec<(Shift, u128)>,
    /// What it takes, and does not just put back.
    lifts: Vec<(Shift, ThingSet)>,
    /// What it puts down, with the things that each may be.
    puts: Vec<(Shift, ThingSet, &'a Put)>,
    /// Where a match is applied.
    applied: Bit,
}

const NO_THING: u128 = 1 << 64;

/// What an earlier match may have done to a cell.
#[derive(Clone, Copy)]
enum Deed {
    Lifted(ThingSet),
    Filled,
}

/// One thing coming down, at the cell where it lands.
struct Arrival {
    thing: ThingId,
    lands: Bit,
    /// Clear where it does not land.
    digits: Vec<Bit>,
}

fn shift_of(pattern: TurnedRule, offset: TermOffset) -> Shift {
    let (down, right) = pattern.offset(offset, 0);
    [down as isize, right as isize]
}

fn scope_at(pattern: TurnedRule, shift: Shift) -> MatchScope<'static> {
    MatchScope { shift, heading: Some(pattern.heading), ..MatchScope::default() }
}

fn minus(one: Shift, other: Shift) -> Shift {
    [one[0] - other[0], one[1] - other[1]]
}

impl<'a> Footprint<'a> {
    fn of(pattern: TurnedRule<'a>, solids: ThingSet) -> Self {
        let (rewrite, mut occupants, mut lifts) = (pattern.rewrite, Vec::new(), Vec::new());
        for (index, spot) in rewrite.spots.iter().enumerate() {
            let is_empty = pattern.conditions_at(index).contains(&&ThingAtom::Empty.into());
            let needed = pattern.needed_at(index).filter(|things| things.0 & solids.0 != 0);
            let allowed = needed.fold(if is_empty { NO_THING } else { u128::MAX }, |all, set| all & u128::from(set.0));
            occupants.push((shift_of(pattern, spot.offset), allowed));
            lifts.extend(spot.take.filter(|_| !rewrite.keeps(index, 0)).map(|take| (occupants[index].0, take.things)));
        }
        let things_of = |put: &Put| match put.source {
            PutSource::Spot(spot) => {
                rewrite.spots[spot].take.filter(|_| !rewrite.keeps(spot, 0)).map(|take| take.things)
            }
            PutSource::New(thing) => Some(ThingSet::only(thing)),
        };
        let puts =
            rewrite.puts.iter().filter_map(|put| Some((shift_of(pattern, put.offset), things_of(put)?, put))).collect();
        Self { pattern, occupants, lifts, puts, applied: Bit::FALSE }
    }

    /// Whether another pattern can match too, with its first cell so far from this one's.
    fn can_overlap(&self, other: &Self, apart: Shift) -> bool {
        let agree = |&(own, ours): &(Shift, u128)| {
            other.occupants.iter().all(|&(shift, theirs)| shift != minus(own, apart) || ours & theirs != 0)
        };
        self.occupants.iter().all(agree)
    }

    /// Whether a match of this same pattern, so far away, is applied first.
    fn comes_first(&self, [down, right]: Shift) -> bool {
        let ahead = self.pattern.heading.delta();
        (-(down * ahead.0 + right * ahead.1), down, right) < (0, 0, 0)
    }
}

impl<'a> BitLowering<'_, 'a> {
    pub fn step(mut self, patterns: &[TurnedRule<'a>], shows_applied: bool) -> Attempt<Passes> {
        let (mut footprints, mut arrivals, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for &pattern in patterns {
            let mut own = Footprint::of(pattern, self.scene.problem.rules.solid_things());
            if own.occupants.iter().any(|(shift, _)| shift.iter().any(|far| far.unsigned_abs() > REACH)) {
                return Err(Decline::at(pattern.rewrite.span, "a pattern is too long").into());
            }
            let matches = self.matches(&own)?;
            self.resolve(&mut own, matches, &footprints)?;
            self.put_down(&own, &mut arrivals)?;
            self.charge(&own, &mut outputs)?;
            if shows_applied {
                let layer = self.output(own.applied, &mut outputs);
                self.passes.applied.push(layer);
            }
            footprints.push(own);
        }
        for thing in (0..self.state.things.len()).map(|index| ThingId(index as u8)) {
            self.next_state(thing, &footprints, &arrivals, &mut outputs);
        }
        for (bit, surprise) in std::mem::take(&mut self.alarms).into_iter().filter(|&(bit, _)| bit != Bit::FALSE) {
            let known = self.passes.alarms.iter().find(|&&(_, own)| own == surprise).map(|&(layer, _)| layer);
            match outputs.iter_mut().find(|(layer, _)| Some(*layer) == known) {
                Some((_, others)) => *others = self.circuit.or(*others, bit),
                None => {
                    let layer = self.output(bit, &mut outputs);
                    self.passes.alarms.push((layer, surprise));
                }
            }
        }
        self.passes.all.push(BitPass::Gates(Gates::new(&mut self.circuit, &outputs)));
        Ok(self.passes)
    }

    /// A new layer that the last pass writes.
    fn output(&mut self, bit: Bit, outputs: &mut Vec<(LayerId, Bit)>) -> LayerId {
        let layer = self.state.layers.add();
        outputs.push((layer, bit));
        layer
    }

    /// Where the left side matches, and nothing would land on a `block`. It binds the rule's names.
    fn matches(&mut self, own: &Footprint) -> Attempt<Bit> {
        let (pattern, mut all) = (own.pattern, Vec::new());
        let spots = || pattern.rewrite.spots.iter().map(|spot| (spot, shift_of(pattern, spot.offset)));
        self.bound = vec![Sliced::constant(0); pattern.rewrite.bound_count];
        for (take, shift) in spots().filter_map(|(spot, shift)| Some((spot.take?, shift))) {
            let is_there = self.is_there(take.things);
            all.push(self.shifted(is_there, shift));
            if let Some(name) = take.binds {
                self.bound[usize::from(name)] = self.thing(ThingAtom::Value(take.things, Carries::Number), shift)?;
            }
        }
        let problem = self.scene.problem;
        for (spot, shift) in spots() {
            let is_target = own.puts.iter().any(|&(target, ..)| target == shift);
            let mut holds = self.condition(&spot.test, scope_at(pattern, shift))?;
            if is_target && spot.test != ThingAtom::Empty.into() {
                let is_open = self.ground(|ground| *ground != Behaviour::Block)?;
                let is_open = self.shifted(is_open, shift);
                holds = self.circuit.and(holds, is_open);
            }
            if spot.take.is_none() {
                let on_cell = self.or_off_board(Sliced::of(holds), shift, 0);
                holds = self.circuit.at_least(&on_cell, 1);
                let may_be_rim = shift != [0, 0] && !(is_target && problem.rules.piece(RIM).blocks());
                if may_be_rim && self.off_board(&spot.test, scope_at(pattern, shift))? == 1 {
                    let is_rim = self.is_rim(shift)?;
                    holds = self.circuit.or(holds, is_rim);
                }
            }
            all.push(holds);
        }
        all.push(
            self.condition(pattern.rewrite.terms.condition.as_ref().unwrap_or(&Expr::TRUE), scope_at(pattern, [0, 0]))?,
        );
        Ok(all.into_iter().fold(Bit::TRUE, |so_far, holds| self.circuit.and(so_far, holds)))
    }

    /// Works out which of the matches fit.
    fn resolve(&mut self, own: &mut Footprint, matches: Bit, earlier: &[Footprint]) -> Attempt<()> {
        let (solids, layer) = (self.scene.problem.rules.solid_things(), self.state.layers.add());
        own.applied = self.circuit.load(layer);
        let (mut fits, mut reads_itself) = (matches, false);
        for &(shift, things) in &own.lifts {
            let is_gone = self.done_earlier(Deed::Lifted(things), shift, own, earlier, &mut reads_itself);
            fits = self.circuit.and_not(fits, is_gone);
        }
        for &(shift, ..) in own.puts.iter().filter(|(_, things, _)| things.0 & solids.0 != 0) {
            let is_vacated = own.lifts.iter().any(|&(lifted, things)| lifted == shift && things.0 & solids.0 != 0);
            if !is_vacated && !own.occupants.contains(&(shift, NO_THING)) {
                let is_gone = self.done_earlier(Deed::Lifted(solids), shift, own, earlier, &mut reads_itself);
                let was_there = self.is_there(solids);
                let was_there = self.shifted(was_there, shift);
                let stays = self.circuit.and_not(was_there, is_gone);
                fits = self.circuit.and_not(fits, stays);
            }
            let is_filled = self.done_earlier(Deed::Filled, shift, own, earlier, &mut reads_itself);
            if is_filled != Bit::FALSE {
                let keeps = self.ground(|ground| *ground != Behaviour::Absorb)?;
                let keeps = self.shifted(keeps, shift);
                let is_filled = self.circuit.and(is_filled, keeps);
                fits = self.circuit.and_not(fits, is_filled);
            }
        }
        match (reads_itself, self.scene.problem.topology.wraps) {
            (false, _) => own.applied = fits,
            (true, false) => {
                self.passes.all.push(BitPass::Fixpoint(Gates::new(&mut self.circuit, &[(layer, fits)]), layer))
            }
            (true, true) => {
                let reason = "matches can compete across the edge of a board that wraps";
                return Err(Decline::at(own.pattern.rewrite.span, reason).into());
            }
        }
        Ok(())
    }

    /// Whether a match that comes before one of `own` did something to the place so far from its first cell.
    fn done_earlier(
        &mut self,
        deed: Deed,
        at: Shift,
        own: &Footprint,
        earlier: &[Footprint],
        reads_itself: &mut bool,
    ) -> Bit {
        let (solids, mut is_done) = (self.scene.problem.rules.solid_things(), Bit::FALSE);
        for (other, is_itself) in earlier.iter().map(|other| (other, false)).chain([(own, true)]) {
            let (places, wanted): (Vec<(Shift, ThingSet)>, _) = match deed {
                Deed::Lifted(things) => (other.lifts.clone(), things),
                Deed::Filled => (other.puts.iter().map(|&(shift, things, _)| (shift, things)).collect(), solids),
            };
            for (shift, _) in places.into_iter().filter(|(_, things)| things.0 & wanted.0 != 0) {
                let apart = minus(at, shift);
                if own.can_overlap(other, apart)
                    && (!is_itself || own.comes_first(apart) || apart != [0, 0] && self.scene.problem.topology.wraps)
                {
                    let applied = self.shifted(other.applied, apart);
                    is_done = self.circuit.or(is_done, applied);
                    *reads_itself |= is_itself;
                }
            }
        }
        is_done
    }

    fn put_down(&mut self, own: &Footprint, arrivals: &mut Vec<Arrival>) -> Attempt<()> {
        let keeps = self.ground(|ground| *ground != Behaviour::Absorb)?;
        for &(shift, things, put) in &own.puts {
            let given = put.value.as_ref().map(|value| self.number(value, scope_at(own.pattern, shift))).transpose()?;
            for thing in things.iter() {
                let (mut moves, mut value) = (own.applied, Sliced::constant(0));
                if let PutSource::Spot(spot) = put.source {
                    let (from, held) = (own.occupants[spot].0, self.value_of(thing));
                    value = self.shifted_number(&held, from);
                    if things != ThingSet::only(thing) {
                        let is_this = self.is_there(ThingSet::only(thing));
                        let is_this = self.shifted(is_this, from);
                        moves = self.circuit.and(moves, is_this);
                    }
                }
                let digits = self.held_digits(thing, given.as_ref().unwrap_or(&value), moves);
                let mut land = |bit| {
                    let arrives = self.circuit.and(moves, bit);
                    let arrives = self.shifted(arrives, minus([0, 0], shift));
                    self.circuit.and(arrives, keeps)
                };
                arrivals.push(Arrival {
                    thing,
                    lands: land(Bit::TRUE),
                    digits: digits.into_iter().map(land).collect(),
                });
            }
        }
        Ok(())
    }

    /// The digits that a thing holds for a value. Where it `is_given` one out of range, an alarm goes off.
    fn held_digits(&mut self, thing: ThingId, value: &Sliced, is_given: Bit) -> Vec<Bit> {
        let (Sliced { low, high, .. }, guessed) = (self.value_of(thing), Guessed::ValueOf(thing));
        for (comparison, end, surprise) in
            [(Comparison::Less, low, Surprise::Below(guessed)), (Comparison::Greater, high, Surprise::Above(guessed))]
        {
            let is_beyond = self.compared(value, comparison, &Sliced::constant(end));
            self.alarms.push((self.circuit.and(is_given, is_beyond), surprise));
        }
        self.circuit.sum_within(&[(1, value)], low, high).digits
    }

    /// Has the matches counted, for the cost and the registers.
    fn charge(&mut self, own: &Footprint, outputs: &mut Vec<(LayerId, Bit)>) -> Attempt<()> {
        let terms = &own.pattern.rewrite.terms;
        let updates =
            terms.updates.iter().map(|update| (Account::Register(update.register, update.change), &update.amount));
        for (account, amount) in updates.chain(terms.cost.iter().map(|cost| (Account::Cost, cost))) {
            let amount = self.number(amount, scope_at(own.pattern, [0, 0]))?;
            let is_assigned = matches!(account, Account::Register(_, Change::Assign));
            if if is_assigned { amount.as_constant().is_none() } else { amount.low < 0 } {
                return Err(Decline::at(terms.origin.0, "the order of the matches may matter to an amount").into());
            }
            let digits = amount.digits.iter().enumerate().map(|(digit, &bit)| (1 << digit, bit));
            for (amount, bit) in digits.chain((is_assigned || amount.low != 0).then_some((amount.low, Bit::TRUE))) {
                let is_charged = self.circuit.and(own.applied, bit);
                let cells = self.output(is_charged, outputs);
                self.passes.charges.push(Charge { account, amount, cells });
            }
        }
        Ok(())
    }

    /// Adds the layers of a thing that the step can change.
    fn next_state(
        &mut self,
        thing: ThingId,
        all: &[Footprint],
        arrivals: &[Arrival],
        outputs: &mut Vec<(LayerId, Bit)>,
    ) {
        let (mut is_there, mut value) = (self.is_there(ThingSet::only(thing)), self.value_of(thing));
        for own in all {
            for &(shift, _) in own.lifts.iter().filter(|(_, things)| things.contains(thing)) {
                let is_lifted = self.shifted(own.applied, minus([0, 0], shift));
                is_there = self.circuit.and_not(is_there, is_lifted);
                value.digits.iter_mut().for_each(|digit| *digit = self.circuit.and_not(*digit, is_lifted));
            }
        }
        for Arrival { lands, digits, .. } in arrivals.iter().filter(|arrival| arrival.thing == thing) {
            if self.scene.problem.rules.things[thing.index()].is_mark {
                let differs = self.compared(&value, Comparison::Unequal, &Sliced { digits: digits.clone(), ..value });
                let meets = self.circuit.and(is_there, *lands);
                self.alarms.push((self.circuit.and(meets, differs), Surprise::Stacked));
            }
            is_there = self.circuit.or(is_there, *lands);
            value.digits.iter_mut().zip(digits).for_each(|(digit, &new)| *digit = self.circuit.or(*digit, new));
        }
        let ThingLayers { cells, value: held } = &self.state.things[thing.index()];
        let next = std::iter::once((*cells, is_there)).chain(held.digits.iter().copied().zip(value.digits));
        outputs.extend(next.filter(|&(layer, bit)| self.circuit.as_layer(bit) != Some(layer)));
    }
}
