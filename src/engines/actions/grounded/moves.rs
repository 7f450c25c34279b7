//! The operators of one direction, as masks that are filed under the facts that they start from.

use super::encoding::{Encoding, Home, anchor};
use super::frozen::Frozen;
use super::model::{FactId, Operator};
use super::study::Study;
use crate::algorithms::search::{Child, Children, Packed, Words};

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

pub struct Moves<const K: usize, const C: usize, const R: usize> {
    /// A child's tag is its operator's place in these two.
    rooms: Vec<Room<C, R>>,
    masks: Vec<Masks<K, R>>,
    /// By mask, its operator's index in the model.
    pub sources: Vec<usize>,
    /// By mask, the number that its anchor has afterwards, if that is in a list.
    pub numbers: Vec<u64>,
    /// By mask, the fact that its anchor becomes, or else something that is no fact.
    pub arrivals: Vec<FactId>,
    pub frozen: Option<Frozen<C>>,
    /// By fact, and then one for the operators that need none.
    pub files: Vec<File<C>>,
}

impl<const K: usize, const C: usize, const R: usize> Moves<K, C, R> {
    /// The operators as they are, or turned round.
    pub fn of(study: &Study, encoding: &Encoding, is_inverse: bool) -> Self {
        let model = &study.model;
        let inverses: Vec<Operator> =
            model.operators.iter().filter(|_| is_inverse).map(|one| model.inverse(one)).collect();
        let operators = if is_inverse { &inverses } else { &model.operators };
        let is_searched = |operator: &Operator| {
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
            arrivals: Vec::new(),
            frozen,
        };
        for &(anchor, _, index) in &filed {
            let (operator, cost) = (&operators[index], study.seen_cost(&model.operators[index]) as u32);
            let after =
                operator.changes.iter().find(|(from, _)| *from == Some(anchor as FactId)).and_then(|(_, to)| *to);
            let home = encoding.homes.get(after.map_or(anchor, |fact| fact as usize));
            moves.numbers.push(if let Some(Home::Listed(number)) = home { *number } else { 0 });
            moves.add(study, encoding, operator, cost, &partners);
            moves.sources.push(index);
            moves.arrivals.push(after.unwrap_or(FactId::MAX));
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

    /// Adds a child, with nothing but its tag, for each operator in a file that the cells have room for.
    #[inline(always)]
    pub fn offer(&self, file: usize, state: &Packed<K, R>, occupied: Words<C>, children: &mut Children<K, R>) {
        let file = &self.files[file];
        let end = if occupied.meets(file.guard) { file.end } else { file.guarded };
        let (all, mut count) = (&self.rooms[file.start as usize..end as usize], 0);
        let spare = children.spare(all.len());
        for (tag, room) in (file.start..).zip(all) {
            spare[count].tag = tag;
            let can_stand = R == 0 || state.region.meets(room.stand);
            count += usize::from(can_stand & ((occupied & room.watched) == room.filled));
        }
        children.len += count;
    }

    /// Fills in the children that were offered from `first` on, and keeps those whose operator applies, but for its residue.
    #[inline(always)]
    pub fn apply(&self, state: &Packed<K, R>, children: &mut Children<K, R>, first: usize) {
        let (offered, mut count) = (children.since(first), 0);
        for index in 0..offered.len() {
            let tag = offered[index].tag;
            let masks = &self.masks[tag as usize];
            let key = state.key & masks.kept | masks.set;
            offered[count] = Child { state: Packed { key, region: masks.end }, cost: masks.cost, tag };
            count += usize::from((state.key & masks.tested) == masks.expected);
        }
        children.len = first + count;
    }
}

/// By fact, the bits of the facts that no route has together with it.
fn dead_partners<const K: usize>(study: &Study, encoding: &Encoding) -> Vec<Words<K>> {
    let Some(pairs) = &study.pairs else { return Vec::new() };
    let bits = || encoding.by_bit.iter().enumerate().filter_map(|(bit, fact)| Some((bit, (*fact)?)));
    let partners = |fact| Words::of(bits().filter(|&(_, other)| !pairs.has(fact, other)).map(|(bit, _)| bit));
    (0..study.model.facts.len() as FactId).map(partners).collect()
}

impl<const K: usize, const C: usize, const R: usize> Moves<K, C, R> {
    fn add(&mut self, study: &Study, encoding: &Encoding, operator: &Operator, cost: u32, dead_partners: &[Words<K>]) {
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
