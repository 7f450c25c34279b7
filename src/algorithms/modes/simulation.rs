//! Which modes make others needless.
//!
//! A mode *covers* another if it can answer each of the other's moves with one that goes the same way, costs no more,
//! and leads to a mode that again covers the other's. Having broken two walls covers having broken three, and holding
//! keys a and b covers holding a. Once a search has been on a cell in one mode, it has no use for a later arrival in
//! a mode that this covers.
//!
//! The relation is found from the automaton alone: every pair is assumed, and those that fail are struck out until
//! none does.

use rustc_hash::FxHashSet;

use super::{ModeMachine, ModeMove, SearchExtent, Sequel};

/// By two modes, whether the first covers the second.
pub struct Covering {
    modes: usize,
    holds: Vec<bool>,
}

impl Covering {
    pub fn of(machine: &ModeMachine, scope: SearchExtent) -> Self {
        let modes = machine.modes;
        let mut covering = Self { modes, holds: vec![true; modes * modes] };
        for finishing in machine.finishes.values().collect::<FxHashSet<_>>() {
            for (one, other) in covering.pairs() {
                // To finish is to stop, which is no better if the search has to go everywhere.
                let (own, others) = (finishing.contains(one), finishing.contains(other));
                *covering.pair(one, other) &= own == others || own && scope != SearchExtent::Everywhere;
            }
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (one, other) in covering.pairs() {
                if one != other && covering.covers(one, other) && !covering.answers_all(machine, one, other) {
                    *covering.pair(one, other) = false;
                    has_changed = true;
                }
            }
        }
        covering
    }

    /// Every two modes, the last first. They are numbered as they are met, so the later mostly decide about the earlier.
    pub fn pairs(&self) -> impl Iterator<Item = (u8, u8)> + use<> {
        let modes = (0..self.modes as u8).rev();
        modes.clone().flat_map(move |one| modes.clone().map(move |other| (one, other)))
    }

    pub fn covers(&self, one: u8, other: u8) -> bool {
        self.holds[usize::from(one) * self.modes + usize::from(other)]
    }

    fn pair(&mut self, one: u8, other: u8) -> &mut bool {
        &mut self.holds[usize::from(one) * self.modes + usize::from(other)]
    }

    fn answers_all(&self, machine: &ModeMachine, one: u8, other: u8) -> bool {
        machine.footings.iter().all(|footing| {
            let is_answered = |theirs| machine.exits(footing, one).any(|ours| self.answers(ours, theirs));
            machine.exits(footing, other).all(is_answered)
        })
    }

    fn answers(&self, ours: &ModeMove, theirs: &ModeMove) -> bool {
        let is_as_good = |ours: Sequel, theirs: Sequel| ours.cost <= theirs.cost && self.covers(ours.mode, theirs.mode);
        ours.offset == theirs.offset
            && (ours.sequels.iter().zip(&theirs.sequels))
                .all(|(ours, theirs)| theirs.is_none_or(|theirs| ours.is_some_and(|ours| is_as_good(ours, theirs))))
    }
}
