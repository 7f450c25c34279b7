//! The packed states of a study, and the moves between them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::encoding::StateEncoding;
use super::flood::Strides;
use super::model::{FactId, Residue};
use super::moves::PackedMoves;
use super::picked::PickedTags;
use super::study::Study;
use super::trios::{self, Trios};
use crate::algorithms::search::{Child, Direction, Packed, PackedSpace, Words};
use crate::base::bits::{accelerated, ones};
use crate::engines::actions::report_least_cost;
use crate::engines::{Attempt, Halt, speculate};
use crate::meaning::things::Situation;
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
    /// Room for the facts of a state, and for the operators that apply to it.
    spare: (Vec<FactId>, PickedTags),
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
        let mut moves = Vec::new();
        for &is_inverse in directions {
            moves.push(PackedMoves::of(study, encoding, is_inverse));
        }
        let most_tags = moves.iter().map(|moves| moves.masks.len()).max().unwrap_or(0);
        Self {
            required: tests.fold((Words::NONE, Words::NONE), |all, test| (all.0 | test.0, all.1 | test.1)),
            study,
            encoding,
            moves,
            loose: Words::of((0..encoding.by_bit.len()).filter(|&bit| encoding.by_bit[bit].is_some())),
            by_bit: encoding.by_bit.iter().map(|fact| fact.unwrap_or(0)).collect(),
            side: Direction::Forward,
            spare: (vec![0; model.facts.len() + 1], PickedTags::new(most_tags)),
            strides: Strides::of(study, encoding),
            placements: trios::placements(study),
            walker: study
                .walker
                .as_ref()
                .and_then(|walker| walker.among(&study.model, study.model.first.iter().copied())),
            hidden_cost: study.potential(study.model.first.iter().copied()) - study.last_potential(),
        }
    }

    /// Goes through the facts of a state. Those in a list come first.
    #[inline(always)]
    fn fold_facts<T>(&self, key: Words<K>, mut folded: T, mut add: impl FnMut(T, FactId) -> T) -> T {
        let (numbered, by_bit) = (&self.encoding.numbered[..], &self.by_bit[..]);
        for slot in &self.encoding.slots {
            folded = add(folded, numbered[slot.index(key)]);
        }
        for (at, &word) in (key & self.loose).0.iter().enumerate() {
            for bit in ones(word) {
                folded = add(folded, by_bit[64 * at + bit]);
            }
        }
        folded
    }

    /// Writes out the facts of a state, and gives how many there are and the cells that they cover.
    #[inline(never)]
    fn unpack(&self, key: Words<K>, facts: &mut [FactId]) -> (usize, Words<C>) {
        let files = &self.moves[0].files[..];
        self.fold_facts(key, (0, Words::NONE), |(count, occupied), fact| {
            facts[count] = fact;
            (count + 1, occupied | files[fact as usize].cells)
        })
    }

    pub fn facts(&self, key: Words<K>) -> Things {
        let mut facts = Things::new();
        self.fold_facts(key, (), |(), fact| facts.push(fact));
        facts
    }

    #[inline(always)]
    pub fn occupied(&self, key: Words<K>) -> Words<C> {
        let files = &self.moves[0].files[..];
        self.fold_facts(key, Words::NONE, |occupied, fact| occupied | files[fact as usize].cells)
    }

    /// A fact that one key has and another lacks, if they have no lists.
    #[inline(always)]
    fn arrival(&self, before: Words<K>, after: Words<K>) -> Option<FactId> {
        let loose = (after & !before & self.loose).first().map(|bit| self.by_bit[bit]);
        loose.or_else(|| {
            let slot = self.encoding.slots.iter().find(|slot| slot.field.get(before ^ after) != 0)?;
            Some(self.encoding.numbered[slot.index(after)])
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

    pub fn situation(&self, key: Words<K>, walker: Option<FactId>) -> Situation {
        let mut facts = self.facts(key);
        facts.extend(walker);
        self.study.model.situation(&facts, self.registers(key))
    }

    fn view(&self, key: Words<K>) -> Scene<'s> {
        self.study.scene.in_situation(Arc::new(self.situation(key, None)), self.study.scene.instruments)
    }

    fn meets_finish(&self, key: Words<K>) -> Attempt<bool> {
        let target = &self.study.target;
        for tally in &target.tallies {
            let of_walker = self.walker.map_or(0, |fact| tally.weights[fact as usize]);
            let total = self.fold_facts(key, of_walker, |total, fact| total + tally.weights[fact as usize]);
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

    fn is_stable(&mut self, state: &Packed<K, R>) -> Attempt<bool> {
        Ok(self.children_of(state)?.iter().all(|child| child.state == *state))
    }

    pub fn children_of(&mut self, state: &Packed<K, R>) -> Attempt<Vec<Child<K, R>>> {
        let mut children = Vec::new();
        self.list_children(std::slice::from_ref(state), &mut children)?;
        Ok(children)
    }

    /// Fills an empty list with the moves from some states. Each is labelled with its operator's tag.
    #[inline(never)]
    fn list_children(&mut self, batch: &[Packed<K, R>], children: &mut Vec<Child<K, R>>) -> Attempt<()> {
        let (mut facts, mut picked) = std::mem::take(&mut self.spare);
        // Long keys are rare, and not worth a copy of this code for each kind of processor.
        if const { K == 1 } {
            accelerated(
                #[inline(always)]
                || self.add_children(batch, &mut facts, &mut picked, children),
            );
        } else {
            self.add_children(batch, &mut facts, &mut picked, children);
        }
        self.spare = (facts, picked);
        if self.study.model.residues.is_empty() { Ok(()) } else { self.apply_residues(batch, children) }
    }

    #[inline(always)]
    fn add_children(
        &self,
        batch: &[Packed<K, R>],
        facts: &mut [FactId],
        picked: &mut PickedTags,
        children: &mut Vec<Child<K, R>>,
    ) {
        let moves = &self.moves[self.side as usize];
        for (parent, &state) in (0..).zip(batch) {
            let (count, occupied) = self.unpack(state.key, facts);
            facts[count] = moves.files.len() as FactId - 1;
            // A list has to be put in order after a move, so each thing in one takes a turn alone, before all the others.
            for turn in 0..=self.encoding.listed {
                let list = self.encoding.slots.get(turn).and_then(|slot| slot.taken_out(state.key));
                let own = &facts[turn..=if list.is_some() { turn } else { count }];
                moves.pick(own, &state, occupied, picked);
                picked.for_each(
                    #[inline(always)]
                    |tag| {
                        let masks = &moves.masks[tag];
                        let mut after = masks.apply(state.key);
                        if let Some(list) = list {
                            after.key = list.put_back(after.key, masks.number.into());
                        }
                        children.push(Child { state: after, cost: masks.cost, parent, label: tag as u32 });
                    },
                );
            }
        }
    }

    /// Lets the residues change the registers, and drops the moves that they forbid.
    fn apply_residues(&self, batch: &[Packed<K, R>], children: &mut Vec<Child<K, R>>) -> Attempt<()> {
        let (model, field, mut kept) = (&self.study.model, self.encoding.registers, 0);
        let (mut view, mut viewed) = (None, 0);
        for index in 0..children.len() {
            let mut child = children[index];
            if let Some(residue) = model.operators[self.moves[0].sources[child.label as usize]].residue {
                let (residue, before) = (&model.residues[residue as usize], batch[child.parent as usize].key);
                if std::mem::replace(&mut viewed, child.parent) != child.parent {
                    view = None;
                }
                let scene =
                    if residue.reads_things { view.get_or_insert_with(|| self.view(before)) } else { self.study.scene };
                let Some(registers) = speculate(residue.apply(scene, self.registers(before)))? else { continue };
                child.state.key = child.state.key & !field.mask() | field.holding(registers.0);
            }
            children[kept] = child;
            kept += 1;
        }
        children.truncate(kept);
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

    fn expand(&mut self, batch: &[Packed<K, R>], children: &mut Vec<Child<K, R>>) -> Attempt<Option<Packed<K, R>>> {
        for state in batch {
            let may_finish = self.moves.len() == 1 && (state.key & self.required.0) == self.required.1;
            if may_finish && self.meets_finish(state.key)? || self.study.target.is_stability && self.is_stable(state)? {
                return Ok(Some(*state));
            }
        }
        children.clear();
        self.list_children(batch, children).map(|()| None)
    }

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
