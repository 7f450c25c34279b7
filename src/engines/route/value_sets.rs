//! Which values of one wide register can be held on each cell, as a set of bits.
//!
//! `then total += value` moves every value by the same amount, so it shifts the whole set at once. In general
//! a [`Formula::ramp`] along the register tells for how many values the terms do alike, and each such stretch is
//! one shift. This is the table of reachable sums that a contestant would write.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Node};
use super::compiled::Sharing;
use super::formula::{Formula, INFINITE, RampAxis};
use super::moves::NodeMoves;
use super::reading;
use super::states::{goal_sees_final_heading, lasting_dominance};
use crate::base::bits::{ones, straddle, window};
use crate::engines::{Attempt, Decline, Job, speculate};
use crate::language::rules::{Atom, Branch, Expr, Measure, Needs, Terms, Update};
use crate::meaning::{At, Reading, RegisterSlot, Registers, Scene, State};

/// With fewer bits than this in the register, a search of the states one by one does as well.
const MIN_WIDTH: u32 = 7;
const MAX_WIDTH: u32 = 24;
/// That search is also faster if each state that is found takes more words than this.
const MAX_WORK_PER_STATE: usize = 16;
const NO_VALUE: Decline = Decline::because("an expression has no value somewhere");

/// Bit `i` stands for the register's low end plus `i`. The words past the last are 0.
type ValueSet = Vec<u64>;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let rules = scene.problem.rules;
    let widths = if forced { 0..=MAX_WIDTH } else { MIN_WIDTH..=MAX_WIDTH };
    let slot = match scene.problem.registers[..] {
        [only] if !only.is_set && widths.contains(&only.width) => only,
        _ => return Err(Decline::because("the registers are not one number with many values").into()),
    };
    let costs = rules.terms().filter_map(|terms| terms.cost.as_ref());
    if costs.chain(rules.branches().flat_map(Branch::whereabouts)).any(|expr| expr.needs().any(Needs::REGISTERS)) {
        return Err(Decline::because("a cost or a jump reads the register").into());
    }
    if rules.finish.is_none() || !forced && lasting_dominance(scene, measure).is_some() {
        return Err(Decline::because("routes end at dead ends, or only the best value matters").into());
    }
    Ok(Box::new(move || {
        let states = finishing_states(scene, slot, measure == Measure::Finishes, forced)?;
        Ok(if measure == Measure::Finishes {
            reading(measure, states.first().map(|_| 0))
        } else {
            Reading::States(states)
        })
    }))
}

fn finishing_states<'a>(
    scene: &'a Scene<'a>,
    slot: RegisterSlot,
    one_will_do: bool,
    forced: bool,
) -> Attempt<Vec<State>> {
    let automaton = if goal_sees_final_heading(scene) { Automaton::exact(scene) } else { Automaton::merged(scene) };
    let (mut moves, mut sets) = (NodeMoves::new(automaton, Sharing::Never), Sets::default());
    let (mut shifts, mut finishing) = (FxHashMap::default(), Vec::new());
    let mut shifted = |terms: &Terms, at: At, values: &ValueSet| {
        let shift = shifts.entry(std::ptr::from_ref(terms)).or_insert_with(|| ValueShift::new(scene, terms));
        shift.apply(slot, at, values).ok_or(NO_VALUE)
    };
    for start in scene.start_states() {
        let mut values = ValueSet::new();
        insert(&mut values, start.registers.0 as usize, 1);
        sets.add(moves.node(State { registers: Registers(0), ..start }), &values);
    }
    let mut credit = if forced { usize::MAX / 2 } else { 1 << 20 };
    while let Some((node, mut values)) = sets.take() {
        let (state, work) = (moves.automaton.state(node), values.len());
        let found: usize = values.iter().map(|word| word.count_ones() as usize).sum();
        credit = (credit + MAX_WORK_PER_STATE * found)
            .checked_sub(work)
            .ok_or(Decline::because("few values come together"))?;
        scene.problem.watch.spend(work + 1)?;
        for (at, word) in values.iter_mut().enumerate().filter(|_| scene.is_at_finish(state)) {
            for bit in ones(*word) {
                let holding = State { registers: Registers((64 * at + bit) as u64), ..state };
                if moves.is_named_finish(holding)? {
                    finishing.push(holding);
                    *word ^= 1 << bit;
                }
            }
        }
        if one_will_do && !finishing.is_empty() {
            break;
        }
        let from = scene.at_state(state);
        for branch in scene.rows_at(state).iter().flat_map(|row| &row.branches) {
            let mut landings = Vec::new();
            speculate(scene.landings(branch, &from, &mut |landing| {
                landings.extend((!landing.enters || !scene.blocks(landing.place)).then_some(landing));
                Ok(())
            }))?;
            for landing in landings {
                let mut after = shifted(&branch.terms, from.heading(landing.heading), &values)?;
                let entered = from.enclose(scene.at(landing.place).heading(landing.heading));
                let terms = &scene.problem.rules.piece(entered.tile).terms;
                if landing.enters && !terms.is_empty() {
                    after = shifted(terms, entered, &after)?;
                }
                sets.add(moves.node(State { place: landing.place, heading: landing.heading, ..state }), &after);
            }
        }
    }
    Ok(finishing)
}

/// Adds some bits to a set, the lowest of them at `first`.
fn insert(values: &mut ValueSet, first: usize, bits: u64) {
    for (at, word) in straddle(first, bits).into_iter().filter(|&(_, word)| word != 0) {
        values.resize(values.len().max(at + 1), 0);
        values[at] |= word;
    }
}

/// The least member from `first` on.
fn next_member(values: &ValueSet, first: usize) -> Option<usize> {
    let word_at = |at: usize| if at == first / 64 { values[at] & u64::MAX << (first % 64) } else { values[at] };
    (first / 64..values.len()).find(|&at| word_at(at) != 0).map(|at| 64 * at + word_at(at).trailing_zeros() as usize)
}

/// By node, the values that have come there, and those of them that have not yet gone on.
#[derive(Default)]
struct Sets {
    by_node: FxHashMap<Node, (ValueSet, ValueSet)>,
    waiting: VecDeque<Node>,
}

impl Sets {
    fn add(&mut self, node: Node, values: &ValueSet) {
        let (known, fresh) = self.by_node.entry(node).or_default();
        known.resize(known.len().max(values.len()), 0);
        if values.iter().zip(&*known).all(|(value, known)| value & !known == 0) {
            return;
        }
        self.waiting.extend(fresh.is_empty().then_some(node));
        fresh.resize(known.len(), 0);
        for ((known, fresh), value) in known.iter_mut().zip(fresh).zip(values) {
            *fresh |= value & !*known;
            *known |= value;
        }
    }

    fn take(&mut self) -> Option<(Node, ValueSet)> {
        let node = self.waiting.pop_front()?;
        Some((node, std::mem::take(&mut self.by_node.get_mut(&node)?.1)))
    }
}

/// What some terms do to a set of values.
struct ValueShift<'a> {
    condition: Formula<'a>,
    cost: Formula<'a>,
    /// The register's new value.
    result: Formula<'a>,
}

impl<'a> ValueShift<'a> {
    fn new(scene: &'a Scene<'a>, terms: &Terms) -> Self {
        let unchanged = Expr::Atom(Atom::Register(0));
        Self {
            condition: Formula::new(scene, terms.condition.as_ref().unwrap_or(&Expr::TRUE)),
            cost: Formula::new(scene, terms.cost.as_ref().unwrap_or(&Expr::ZERO)),
            result: Formula::new(scene, &terms.updates.first().map_or(unchanged, Update::result)),
        }
    }

    /// `None` where some formula has no value, or the cost is negative.
    fn apply(&self, slot: RegisterSlot, at: At, values: &ValueSet) -> Option<ValueSet> {
        let (mut after, mut first, size) = (ValueSet::new(), 0, (slot.high - slot.low) as usize + 1);
        while let Some(member) = next_member(values, first) {
            let at = at.holding(Registers(member as u64));
            let condition = self.condition.ramp(RampAxis::Registers, &at)?;
            first = member + condition.length as usize;
            if condition.value == 0 || self.cost.value(&at).filter(|&cost| cost >= 0)? == INFINITE {
                continue;
            }
            let result = self.result.ramp(RampAxis::Registers, &at)?;
            let length = if matches!(result.slope, 0 | 1) { result.length.min(condition.length) } else { 1 };
            first = (member + length as usize).min(64 * values.len());
            // The members that stay in range, counted from this one.
            let (target, count) =
                (result.value.saturating_sub(slot.low), if result.slope == 1 { first - member } else { 1 });
            let kept = target.saturating_neg().max(0)..(size as i64).saturating_sub(target).min(count as i64);
            for skip in kept.clone().step_by(64) {
                let bits = window(|at| values.get(at).copied().unwrap_or(0), member + skip as usize);
                let wanted = !u64::MAX.unbounded_shl((kept.end - skip).min(64) as u32);
                insert(&mut after, (target + skip) as usize, bits & wanted);
            }
        }
        Some(after)
    }
}
