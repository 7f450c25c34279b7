//! The packed states of a study, and the moves between them.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use smallvec::SmallVec;

use super::encoding::StateEncoding;
use super::flood::Strides;
use super::model::{FactId, Residue};
use super::moves::{OperatorTags, PackedMoves};
use super::study::Study;
use super::trios::{self, Trios};
use crate::algorithms::search::{Direction, Packed, PackedSpace, StateSpace, Words};
use crate::engines::actions::report_least_cost;
use crate::engines::{Attempt, Halt, speculate};
use crate::meaning::{At, Registers, Scene};

/// What it is worth to evaluate something in a state, beside the step that a move takes.
const STEPS_FOR_A_VIEW: usize = 128;

pub struct Space<'s, const K: usize, const C: usize, const R: usize> {
    pub study: &'s Study<'s>,
    pub encoding: &'s StateEncoding,
    /// Forwards, and backwards if the search goes from both ends.
    pub moves: Vec<PackedMoves<K, C, R>>,
    /// The bits of a key that are each a fact, and those facts.
    loose: Words<K>,
    by_bit: Vec<FactId>,
    side: Direction,
    offer_room: RefCell<Vec<u32>>,
    strides: Strides<R>,
    /// What the trios take, until they have been worked out.
    placements: Option<Vec<FactId>>,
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
    pub fn new(study: &'s Study<'s>, encoding: &'s StateEncoding) -> Self {
        let directions = if study.finishes.is_some() { &[false, true][..] } else { &[false] };
        let (model, tests) = (&study.model, study.forced_facts().into_iter().map(|fact| encoding.test(fact)));
        Self {
            required: tests.fold((Words::NONE, Words::NONE), |all, test| (all.0 | test.0, all.1 | test.1)),
            study,
            encoding,
            moves: directions.iter().map(|&is_inverse| PackedMoves::of(study, encoding, is_inverse)).collect(),
            loose: Words::of((0..encoding.by_bit.len()).filter(|&bit| encoding.by_bit[bit].is_some())),
            by_bit: encoding.by_bit.iter().map(|fact| fact.unwrap_or(0)).collect(),
            side: Direction::Forward,
            offer_room: RefCell::new(OperatorTags::room(model.operators.len())),
            strides: Strides::of(study, encoding),
            placements: trios::placements(study),
            walker: study
                .walker
                .as_ref()
                .and_then(|walker| walker.among(&study.model, study.model.first.iter().copied())),
            hidden_cost: study.potential(study.model.first.iter().copied()) - study.last_potential(),
        }
    }

    /// Calls `visit` with each fact of a state, and whether it is in a list.
    #[inline(always)]
    fn each_fact(&self, key: Words<K>, mut visit: impl FnMut(FactId, bool)) {
        for slot in &self.encoding.slots {
            visit(self.encoding.fact_in(slot, key), slot.list.is_some());
        }
        for (at, &word) in (key & self.loose).0.iter().enumerate() {
            for bit in crate::base::bits::ones(word) {
                visit(self.by_bit[64 * at + bit], false);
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

    /// A fact that one key has and another lacks, if they have no lists.
    #[inline(always)]
    fn arrival(&self, before: Words<K>, after: Words<K>) -> Option<FactId> {
        let loose = (after & !before & self.loose).first().map(|bit| self.by_bit[bit]);
        loose.or_else(|| {
            let slot = self.encoding.slots.iter().find(|slot| slot.field.get(before ^ after) != 0)?;
            Some(self.encoding.fact_in(slot, after))
        })
    }

    pub fn cell_of(&self, walker: FactId) -> Words<R> {
        self.encoding.cells(self.study.model.solid_cells(walker))
    }

    pub fn registers(&self, key: Words<K>) -> Registers {
        Registers(self.encoding.registers.get(key))
    }

    /// All the cells that the walker can reach from some.
    pub fn flood(&self, region: Words<R>, key: Words<K>) -> Words<R> {
        self.strides.flood(region, !self.occupied(key).resized())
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
        self.study.scene.problem.watch.spend(STEPS_FOR_A_VIEW)?;
        let (view, at) = (self.view(key), At::NOWHERE.holding(self.registers(key)));
        self.study.target.rest.iter().try_fold(true, |holds, part| Ok(holds && speculate(view.holds_at(part, at))?))
    }

    #[inline(never)]
    fn is_stable(&self, state: &Packed<K, R>) -> Attempt<bool> {
        let mut is_stable = true;
        self.each_move(state, |after, _, _| is_stable &= after == *state)?;
        Ok(is_stable)
    }

    /// Calls `visit` with the state after each move, its cost, and its operator's tag.
    #[inline(always)]
    pub fn each_move(&self, state: &Packed<K, R>, mut visit: impl FnMut(Packed<K, R>, u32, usize)) -> Attempt<()> {
        let (moves, occupied) = (&self.moves[self.side as usize], self.occupied(state.key));
        let (room, view) = (&mut self.offer_room.borrow_mut()[..], OnceCell::new());
        let has_residues = !self.study.model.residues.is_empty();
        // A list has to be put in order after a move, so each thing in one takes a turn alone, before all the others.
        for turn in 0..=self.encoding.listed.len() {
            let (listed, mut offer) = (self.encoding.listed.get(turn), OperatorTags::new(room));
            if let Some(slot) = listed {
                moves.offer(self.encoding.fact_in(slot, state.key) as usize, occupied, &mut offer);
            } else {
                self.each_fact(
                    state.key,
                    #[inline(always)]
                    |fact, is_listed| {
                        if !is_listed {
                            moves.offer(fact as usize, occupied, &mut offer);
                        }
                    },
                );
                moves.offer(moves.files.len() - 1, occupied, &mut offer);
            }
            for tag in moves.accept(state, occupied, offer).iter().map(|&tag| tag as usize) {
                let (mut after, cost) = moves.apply(tag, state.key);
                if let Some(slot) = listed {
                    after.key = slot.relisted(after.key, moves.numbers[tag]);
                }
                if has_residues {
                    let Some(key) = self.with_residue(tag, state.key, after.key, &view)? else { continue };
                    after.key = key;
                }
                visit(after, cost, tag);
            }
        }
        Ok(())
    }

    /// The key after a move once its residue has changed the registers, unless that forbids the move.
    #[inline(never)]
    fn with_residue(
        &self,
        tag: usize,
        before: Words<K>,
        after: Words<K>,
        view: &OnceCell<Box<Scene<'s>>>,
    ) -> Attempt<Option<Words<K>>> {
        let (model, field) = (&self.study.model, self.encoding.registers);
        let Some(residue) = model.operators[self.moves[0].sources[tag]].residue else { return Ok(Some(after)) };
        let residue = &model.residues[residue as usize];
        let scene = if residue.reads_things { view.get_or_init(|| self.view(before).into()) } else { self.study.scene };
        let registers = speculate(residue.apply(scene, self.registers(before)))?;
        Ok(registers.map(|registers| after & !field.mask() | field.holding(registers.0)))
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

impl<const K: usize, const C: usize, const R: usize> StateSpace for Space<'_, K, C, R> {
    type State = Packed<K, R>;
    type Error = Halt;

    #[inline(always)]
    fn expand(&mut self, state: &Packed<K, R>, mut next: impl FnMut(Packed<K, R>, u64)) -> Attempt<bool> {
        let may_finish = self.moves.len() == 1 && (state.key & self.required.0) == self.required.1;
        if may_finish && self.meets_finish(state.key)? || self.study.target.is_stability && self.is_stable(state)? {
            return Ok(true);
        }
        self.each_move(
            state,
            #[inline(always)]
            |after, cost, _| next(after, cost.into()),
        )?;
        Ok(false)
    }
}

impl<const K: usize, const C: usize, const R: usize> PackedSpace<K, R> for Space<'_, K, C, R> {
    fn face(&mut self, side: Direction) {
        self.side = side;
    }

    #[inline(always)]
    fn complete(&self, parent: &Packed<K, R>, child: &Packed<K, R>) -> Option<Packed<K, R>> {
        let frozen = self.moves[self.side as usize].frozen.as_ref();
        if R == 0 && frozen.is_none() {
            return Some(*child);
        }
        let occupied = self.occupied(child.key);
        if let Some((frozen, arrived)) = frozen.zip(self.arrival(parent.key, child.key))
            && frozen.is_hemmed_in(arrived, occupied)
            && frozen.is_dead(&self.facts(child.key))
        {
            return None;
        }
        Some(Packed { region: self.strides.flood_again(child.region, !occupied.resized(), parent.region), ..*child })
    }

    /// The trios are worked out once the search has cost about as much as they do.
    fn review(&mut self, least: u64, stored: usize) -> Attempt<()> {
        report_least_cost(self.study.scene, (least as i64 + self.hidden_cost).max(0) / self.study.scale);
        let due = self.placements.take_if(|facts| R > 0 && (self.study.is_eager || stored > facts.len().pow(2)));
        if let Some((facts, walker)) = due.zip(self.walker) {
            let trios = Trios::of(self.study, self.encoding, facts, &self.strides, self.cell_of(walker))?;
            for (moves, side) in self.moves.iter_mut().zip([Direction::Forward, Direction::Backward]) {
                moves.forbid(|operator| trios.fatal(side, operator));
            }
        }
        Ok(())
    }
}
