//! The operators of one direction, as masks that are filed under the facts that they start from.

use super::encoding::{Home, StateEncoding, anchor};
use super::frozen::Frozen;
use super::model::{FactId, GroundOperator};
use super::study::Study;
use crate::algorithms::search::{Packed, Words};

/// What an operator asks of the cells. `C` words hold a set of cells, and `R` the walker's region: as many, or none.
#[derive(Clone, Copy)]
struct Room<const C: usize, const R: usize> {
    /// Of these cells, just the filled ones must have things.
    watched: Words<C>,
    filled: Words<C>,
    /// Where the walker must be able to stand.
    stand: Words<R>,
}

/// What an operator asks of a key of `K` words, and does to it.
#[derive(Clone, Copy)]
struct Masks<const K: usize, const R: usize> {
    /// Those bits of the key must be as `expected`.
    tested: Words<K>,
    expected: Words<K>,
    kept: Words<K>,
    set: Words<K>,
    /// Where the walker ends.
    end: Words<R>,
    cost: u32,
}

/// The operators that are filed under one fact.
#[derive(Clone)]
pub struct File<const C: usize> {
    start: u32,
    /// From here on they need a thing on one of `guard`'s cells.
    guarded: u32,
    end: u32,
    guard: Words<C>,
    /// The cells of the fact itself.
    pub cells: Words<C>,
}

/// The tags of the operators that may apply to a state. It is filled and thinned out with no branch on what it holds.
pub struct OperatorTags<'a> {
    tags: &'a mut [u32],
    len: usize,
}

impl<'a> OperatorTags<'a> {
    const AT_ONCE: u32 = 8;

    /// Room for any offer among so many operators.
    pub fn room(operators: usize) -> Vec<u32> {
        vec![0; operators + Self::AT_ONCE as usize]
    }

    #[inline(always)]
    pub fn new(room: &'a mut [u32]) -> Self {
        Self { tags: room, len: 0 }
    }

    #[inline(always)]
    fn add(&mut self, mut start: u32, end: u32) {
        loop {
            let room = &mut self.tags[self.len..][..Self::AT_ONCE as usize];
            room.iter_mut().zip(0..).for_each(|(tag, offset)| *tag = start + offset);
            self.len += (end - start).min(Self::AT_ONCE) as usize;
            start += Self::AT_ONCE;
            if start >= end {
                return;
            }
        }
    }

    #[inline(always)]
    fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let (tags, mut kept) = (&mut self.tags[..self.len], 0);
        for index in 0..tags.len() {
            let tag = tags[index];
            tags[kept] = tag;
            kept += usize::from(keeps(tag as usize));
        }
        self.len = kept;
    }
}

pub struct PackedMoves<const K: usize, const C: usize, const R: usize> {
    /// By tag, which is an operator's place in the order of filing.
    rooms: Vec<Room<C, R>>,
    masks: Vec<Masks<K, R>>,
    /// By tag, the operator's index in the model.
    pub sources: Vec<usize>,
    /// By tag, the number that its anchor has afterwards, if that is in a list.
    pub numbers: Vec<u64>,
    /// Whether some operator asks more of a key than the fact that it is filed under.
    tests_keys: bool,
    pub frozen: Option<Frozen<C>>,
    /// By fact, and then one for the operators that need none.
    pub files: Vec<File<C>>,
}

impl<const K: usize, const C: usize, const R: usize> PackedMoves<K, C, R> {
    /// The operators as they are, or turned round.
    pub fn of(study: &Study, encoding: &StateEncoding, is_inverse: bool) -> Self {
        let model = &study.model;
        let inverses: Vec<GroundOperator> =
            model.operators.iter().filter(|_| is_inverse).map(|one| model.inverse(one)).collect();
        let operators = if is_inverse { &inverses } else { &model.operators };
        let is_searched = |operator: &GroundOperator| {
            operator.filled.iter().all(|cell| encoding.cell_bits[cell.index()].is_some())
                && study.walker.as_ref().is_none_or(|walker| !walker.is_own_step(operator))
        };
        let filed = operators.iter().enumerate().filter(|(_, one)| is_searched(one)).map(|(index, one)| {
            (anchor(study, one).map_or(model.facts.len(), |fact| fact as usize), !one.filled.is_empty(), index)
        });
        let mut filed: Vec<(usize, bool, usize)> = filed.collect();
        filed.sort_unstable();

        let may_stay =
            |fact: FactId| if is_inverse { model.first.contains(&fact) } else { study.can_finish[fact as usize] };
        let frozen = study.pairs.as_ref().map(|_| Frozen::of(study, encoding, operators, may_stay));
        let partners = dead_partners::<K>(study, encoding);
        let mut moves = Self {
            rooms: Vec::with_capacity(filed.len()),
            masks: Vec::with_capacity(filed.len()),
            sources: Vec::new(),
            numbers: Vec::new(),
            files: Vec::new(),
            tests_keys: false,
            frozen,
        };
        for &(anchor, _, index) in &filed {
            let (operator, cost) = (&operators[index], study.seen_cost(&model.operators[index]) as u32);
            let after =
                operator.changes.iter().find(|(from, _)| *from == Some(anchor as FactId)).and_then(|(_, to)| *to);
            let home = encoding.homes.get(after.map_or(anchor, |fact| fact as usize));
            moves.numbers.push(if let Some(Home::Listed(number)) = home { *number } else { 0 });
            moves.add(study, encoding, operator, cost, &partners);
            let implied = if anchor < model.facts.len() { encoding.test(anchor as FactId).0 } else { Words::NONE };
            moves.tests_keys |= moves.masks.last().is_some_and(|masks| masks.tested != implied);
            moves.sources.push(index);
        }
        let mut end = 0;
        for fact in 0..=model.facts.len() {
            let [plain, guarded] = [false, true].map(|group| {
                let start = end;
                end += filed[start..].iter().take_while(|one| (one.0, one.1) == (fact, group)).count();
                start..end
            });
            let guard = moves.rooms[guarded.clone()].iter().fold(Words::NONE, |all, room| all | room.filled);
            let cells =
                if fact < model.facts.len() { encoding.cells(model.solid_cells(fact as FactId)) } else { Words::NONE };
            moves.files.push(File {
                start: plain.start as u32,
                guarded: guarded.start as u32,
                end: end as u32,
                guard,
                cells,
            });
        }
        moves
    }

    /// Offers the operators of a file.
    #[inline(always)]
    pub fn offer(&self, file: usize, occupied: Words<C>, offer: &mut OperatorTags) {
        let file = &self.files[file];
        offer.add(file.start, if occupied.meets(file.guard) { file.end } else { file.guarded });
    }

    /// The tags of the offered operators that apply, but for their residues.
    #[inline(always)]
    pub fn accept<'o>(&self, state: &Packed<K, R>, occupied: Words<C>, mut offer: OperatorTags<'o>) -> &'o [u32] {
        let (rooms, masks) = (&self.rooms[..], &self.masks[..]);
        offer.retain(
            #[inline(always)]
            |tag| {
                let room = &rooms[tag];
                (R == 0 || state.region.meets(room.stand)) & ((occupied & room.watched) == room.filled)
            },
        );
        if self.tests_keys {
            offer.retain(
                #[inline(always)]
                |tag| (state.key & masks[tag].tested) == masks[tag].expected,
            );
        }
        &offer.tags[..offer.len]
    }

    /// The state that an operator leads to, and its cost.
    #[inline(always)]
    pub fn apply(&self, tag: usize, key: Words<K>) -> (Packed<K, R>, u32) {
        let masks = &self.masks[tag];
        (Packed { key: key & masks.kept | masks.set, region: masks.end }, masks.cost)
    }

    /// Makes each operator refuse the keys that have some bits, which are given by its index in the model.
    pub fn forbid(&mut self, fatal: impl Fn(usize) -> Words<K>) {
        self.masks.iter_mut().zip(&self.sources).for_each(|(masks, &index)| masks.tested = masks.tested | fatal(index));
        self.tests_keys = true;
    }
}

/// By fact, the bits of the facts that no route has together with it.
fn dead_partners<const K: usize>(study: &Study, encoding: &StateEncoding) -> Vec<Words<K>> {
    let Some(pairs) = &study.pairs else { return Vec::new() };
    let bits = || encoding.by_bit.iter().enumerate().filter_map(|(bit, fact)| Some((bit, (*fact)?)));
    let partners = |fact| Words::of(bits().filter(|&(_, other)| !pairs.has(fact, other)).map(|(bit, _)| bit));
    (0..study.model.facts.len() as FactId).map(partners).collect()
}

impl<const K: usize, const C: usize, const R: usize> PackedMoves<K, C, R> {
    fn add(
        &mut self,
        study: &Study,
        encoding: &StateEncoding,
        operator: &GroundOperator,
        cost: u32,
        dead_partners: &[Words<K>],
    ) {
        let join = |(mask, value): (Words<K>, Words<K>), fact| {
            let (more, ones) = encoding.test(fact);
            (mask | more, value | ones)
        };
        let none = (Words::NONE, Words::NONE);
        let (needed, expected) = operator.needs.iter().copied().fold(none, join);
        let absent = operator.absent.iter().copied().fold(none, join).0;
        let (cleared, set) = (operator.removed().fold(none, join).0, operator.added().fold(none, join).1);
        let fatal = operator
            .added()
            .filter_map(|fact| dead_partners.get(fact as usize))
            .fold(Words::NONE, |all, bits| all | *bits);
        let walker_among = |facts: &mut dyn Iterator<Item = FactId>| {
            let own = study.walker.as_ref().and_then(|walker| walker.among(&study.model, facts));
            own.map_or(Words::NONE, |fact| encoding.cells(study.model.solid_cells(fact)))
        };
        let filled = encoding.cells(&operator.filled);
        let (stand, end) = (walker_among(&mut operator.needs.iter().copied()), walker_among(&mut operator.results()));
        self.rooms.push(Room { watched: encoding.cells(&operator.free) | filled, filled, stand });
        self.masks.push(Masks { tested: needed | absent | fatal, expected, kept: !cleared, set, end, cost });
    }
}
