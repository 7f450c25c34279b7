//! The packed states of a study, and the moves between them.

use std::cell::OnceCell;
use std::sync::Arc;

use smallvec::SmallVec;

use super::encoding::{Encoding, Slot};
use super::model::{FactId, Residue};
use super::moves::Moves;
use super::study::Study;
use crate::algorithms::search::{Child, Children, Packed, PackedSpace, Side, Words};
use crate::engines::actions::report_least_cost;
use crate::engines::{Attempt, Halt, speculate};
use crate::meaning::{At, Registers, Scene};

pub struct Space<'s, const K: usize, const C: usize, const R: usize> {
    pub study: &'s Study<'s>,
    pub encoding: &'s Encoding,
    /// Forwards, and backwards if the search goes from both ends.
    pub moves: Vec<Moves<K, C, R>>,
    /// The bits of a key that are each a fact, and those facts.
    loose: Words<K>,
    by_bit: Vec<FactId>,
    /// For each distance between bits that the walker can step, the lower bit of each such step.
    strides: SmallVec<[(u32, Words<R>); 4]>,
    /// Some bits of a key, and what they are in every finishing state.
    required: (Words<K>, Words<K>),
    /// The walker's fact in the first state.
    pub walker: Option<FactId>,
    /// A route's cost, times the study's scale, is this much more than the search sees.
    pub hidden_cost: i64,
}

/// The facts of a state: those of the slots, in their order, and then the others.
pub type Things = SmallVec<[FactId; 32]>;

impl<'s, const K: usize, const C: usize, const R: usize> Space<'s, K, C, R> {
    pub fn new(study: &'s Study<'s>, encoding: &'s Encoding) -> Self {
        let directions = if study.finishes.is_some() { &[false, true][..] } else { &[false] };
        let mut strides: SmallVec<[(u32, Words<R>); 4]> = SmallVec::new();
        for (low, stride) in super::walker_steps(study, encoding) {
            if strides.iter().all(|(known, _)| *known != stride) {
                strides.push((stride, Words::NONE));
            }
            strides
                .iter_mut()
                .filter(|(known, _)| *known == stride)
                .for_each(|(_, lows)| *lows = *lows | Words::of([low]));
        }
        let most_at_finish = study.finishes.iter().flatten().map(|facts| study.potential(facts.iter().copied())).max();
        let (model, mut options) = (&study.model, vec![Vec::new(); study.model.sorts.len()]);
        (0..)
            .zip(&study.can_finish)
            .filter(|(_, can)| **can)
            .for_each(|(fact, _)| options[model.sort_of(fact)].push(fact));
        let forced = options
            .iter()
            .enumerate()
            .filter(|(sort, facts)| study.conserved[*sort] && facts.len() == model.sorts[*sort].count);
        let tests = forced.flat_map(|(_, facts)| facts).map(|&fact| encoding.test(fact));
        Self {
            required: tests.fold((Words::NONE, Words::NONE), |all, test| (all.0 | test.0, all.1 | test.1)),
            study,
            encoding,
            moves: directions.iter().map(|&is_inverse| Moves::of(study, encoding, is_inverse)).collect(),
            loose: Words::of((0..encoding.by_bit.len()).filter(|&bit| encoding.by_bit[bit].is_some())),
            by_bit: encoding.by_bit.iter().map(|fact| fact.unwrap_or(0)).collect(),
            strides,
            walker: study
                .walker
                .as_ref()
                .and_then(|walker| walker.among(&study.model, study.model.first.iter().copied())),
            hidden_cost: study.potential(study.model.first.iter().copied()) - most_at_finish.unwrap_or(0),
        }
    }

    /// Calls `visit` with each fact of a state, and its slot if it has one.
    #[inline(always)]
    fn each_fact(&self, key: Words<K>, mut visit: impl FnMut(FactId, Option<&Slot>)) {
        for slot in &self.encoding.slots {
            visit(self.encoding.numbered[slot.base + slot.field.get(key) as usize], Some(slot));
        }
        for (at, &word) in (key & self.loose).0.iter().enumerate() {
            for bit in crate::base::bits::ones(word) {
                visit(self.by_bit[64 * at + bit], None);
            }
        }
    }

    pub fn facts(&self, key: Words<K>) -> Things {
        let mut facts = Things::new();
        self.each_fact(key, |fact, _| facts.push(fact));
        facts
    }

    #[inline(always)]
    pub fn occupied(&self, key: Words<K>) -> Words<C> {
        let (files, mut occupied) = (&self.moves[0].files[..], Words::NONE);
        self.each_fact(
            key,
            #[inline(always)]
            |fact, _| occupied = occupied | files[fact as usize].cells,
        );
        occupied
    }

    pub fn registers(&self, key: Words<K>) -> Registers {
        Registers(self.encoding.registers.get(key))
    }

    /// All the cells that the walker can reach from some.
    #[inline(always)]
    pub fn flood(&self, mut region: Words<R>, occupied: Words<C>) -> Words<R> {
        let free = !occupied.resized();
        let spread = |region: Words<R>, &(stride, lows): &(u32, Words<R>)| {
            region | ((region & lows).raised(stride) | region.lowered(stride) & lows) & free
        };
        loop {
            let grown = match &self.strides[..] {
                [along, across] => spread(spread(region, along), across),
                strides => strides.iter().fold(region, spread),
            };
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    fn view(&self, key: Words<K>) -> Scene<'s> {
        let (scene, situation) = (self.study.scene, self.study.model.situation(self.facts(key), self.registers(key)));
        scene.in_situation(Arc::new(situation), scene.instruments)
    }

    #[inline(always)]
    fn meets_finish(&self, key: Words<K>) -> Attempt<bool> {
        let target = &self.study.target;
        for tally in &target.tallies {
            let mut total = self.walker.map_or(0, |fact| tally.weights[fact as usize]);
            self.each_fact(
                key,
                #[inline(always)]
                |fact, _| total += tally.weights[fact as usize],
            );
            if !(tally.low..=tally.high).contains(&total) {
                return Ok(false);
            }
        }
        if target.rest.is_empty() { Ok(!target.is_stability) } else { self.meets_rest(key) }
    }

    #[inline(never)]
    fn meets_rest(&self, key: Words<K>) -> Attempt<bool> {
        let (view, at) = (self.view(key), At::NOWHERE.holding(self.registers(key)));
        self.study.target.rest.iter().try_fold(true, |holds, part| Ok(holds && speculate(view.holds_at(part, at))?))
    }

    /// Evaluates the residues of the children from `first` on, and drops those that they forbid.
    #[inline(never)]
    fn apply_residues(&self, state: &Packed<K, R>, children: &mut Children<K, R>, first: usize) -> Attempt<()> {
        let (model, view, mut kept) = (&self.study.model, OnceCell::new(), 0);
        let all = children.since(first);
        for index in 0..all.len() {
            let mut child = all[index];
            let operator = &model.operators[self.moves[0].sources[child.tag as usize]];
            if let Some(residue) = operator.residue.map(|residue| &model.residues[residue as usize]) {
                let scene =
                    if residue.reads_things { view.get_or_init(|| self.view(state.key)) } else { self.study.scene };
                let Some(registers) = speculate(residue.apply(scene, self.registers(state.key)))? else { continue };
                let field = self.encoding.registers;
                child.state.key = child.state.key & !field.mask() | field.holding(registers.0);
            }
            all[kept] = child;
            kept += 1;
        }
        children.len = first + kept;
        Ok(())
    }
}

impl Residue<'_> {
    /// The registers after the match, unless it is forbidden.
    fn apply(&self, scene: &Scene, before: Registers) -> crate::Result<Option<Registers>> {
        scene.holdings.bind(&self.bound);
        for (condition, at) in &self.conditions {
            if !scene.holds_at(condition, at.holding(before))? {
                return Ok(None);
            }
        }
        scene.updated(&self.terms.updates, self.first_cell.holding(before), before)
    }
}

impl<const K: usize, const C: usize, const R: usize> PackedSpace<K, R> for Space<'_, K, C, R> {
    type Error = Halt;

    #[inline(always)]
    fn expand(&self, state: &Packed<K, R>, side: Side, children: &mut Children<K, R>) -> Attempt<bool> {
        if self.moves.len() == 1 && (state.key & self.required.0) == self.required.1 && self.meets_finish(state.key)? {
            return Ok(true);
        }
        let (moves, occupied, first) = (&self.moves[side as usize], self.occupied(state.key), children.len);
        // The children up to here are filled in. Those of a thing in a list are put in order at once.
        let mut applied = first;
        self.each_fact(
            state.key,
            #[inline(always)]
            |fact, slot| {
                let Some(slot @ Slot { list: Some(list), .. }) = slot else {
                    return moves.offer(fact as usize, state, occupied, children);
                };
                moves.apply(state, children, applied);
                let start = children.len;
                moves.offer(fact as usize, state, occupied, children);
                moves.apply(state, children, start);
                for child in children.since(start) {
                    child.state.key = slot.relisted(child.state.key, *list, moves.numbers[child.tag as usize]);
                }
                applied = children.len;
            },
        );
        moves.offer(moves.files.len() - 1, state, occupied, children);
        moves.apply(state, children, applied);
        if !self.study.model.residues.is_empty() {
            self.apply_residues(state, children, first)?;
        }
        let is_stable =
            self.study.target.is_stability && children.since(first).iter().all(|child| child.state == *state);
        children.len = if is_stable { first } else { children.len };
        Ok(is_stable)
    }

    #[inline(always)]
    fn complete(&self, &Child { state, tag, .. }: &Child<K, R>, side: Side) -> Option<Packed<K, R>> {
        let moves = &self.moves[side as usize];
        if R == 0 && moves.frozen.is_none() {
            return Some(state);
        }
        let occupied = self.occupied(state.key);
        let frozen = moves.frozen.as_ref().filter(|frozen| frozen.is_hemmed_in(moves.arrivals[tag as usize], occupied));
        if frozen.is_some_and(|frozen| frozen.is_dead(&self.facts(state.key))) {
            return None;
        }
        Some(if R == 0 { state } else { Packed { region: self.flood(state.region, occupied), ..state } })
    }

    fn report(&self, least: u64) {
        report_least_cost(self.study.scene, (least as i64 + self.hidden_cost).max(0) / self.study.scale);
    }
}
