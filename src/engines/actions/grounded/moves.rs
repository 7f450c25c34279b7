//! The operators of one direction, as masks that are filed under the facts that they start from.

use super::encoding::{Encoding, Home, anchor};
use super::model::{FactId, Operator};
use super::study::Study;
use crate::algorithms::search::{Child, Children, Packed, Words};

/// `K` words hold a key, `C` a set of cells, and `R` the walker's region: as many as `C`, or none.
#[derive(Clone, Copy)]
pub struct Masks<const K: usize, const C: usize, const R: usize> {
    /// Of these cells, just the filled ones must have things.
    watched: Words<C>,
    filled: Words<C>,
    /// Those bits of the key must be as `expected`.
    tested: Words<K>,
    expected: Words<K>,
    kept: Words<K>,
    set: Words<K>,
    /// Where the walker must be able to stand, and where it ends.
    stand: Words<R>,
    end: Words<R>,
    cost: u32,
    /// Its place in [`Moves::masks`].
    tag: u32,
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
    pub masks: Vec<Masks<K, C, R>>,
    /// By mask, its operator's index in the model.
    pub sources: Vec<usize>,
    /// By mask, the number that its anchor has afterwards, if that is in a list.
    pub numbers: Vec<u64>,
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

        let partners = dead_partners::<K>(study, encoding);
        let mut moves = Self {
            masks: Vec::with_capacity(filed.len()),
            sources: Vec::new(),
            numbers: Vec::new(),
            files: Vec::new(),
        };
        for (tag, &(anchor, _, index)) in (0..).zip(&filed) {
            let (operator, cost) = (&operators[index], study.seen_cost(&model.operators[index]) as u32);
            let after =
                operator.changes.iter().find(|(from, _)| *from == Some(anchor as FactId)).and_then(|(_, to)| *to);
            let home = encoding.homes.get(after.map_or(anchor, |fact| fact as usize));
            moves.numbers.push(if let Some(Home::Listed(number)) = home { *number } else { 0 });
            moves.masks.push(Masks { cost, tag, ..Masks::of(study, encoding, operator, &partners) });
            moves.sources.push(index);
        }
        let mut end = 0;
        for fact in 0..=model.facts.len() {
            let [plain, guarded] = [false, true].map(|group| {
                let start = end;
                end += filed[start..].iter().take_while(|one| (one.0, one.1) == (fact, group)).count();
                start..end
            });
            let guard = moves.masks[guarded.clone()].iter().fold(Words::NONE, |all, masks| all | masks.filled);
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

    /// Adds a child for each operator in a file that applies, but for its residue.
    #[inline(always)]
    pub fn offer(&self, file: usize, state: &Packed<K, R>, occupied: Words<C>, children: &mut Children<K, R>) {
        let file = &self.files[file];
        let end = if occupied.meets(file.guard) { file.end } else { file.guarded };
        let (all, mut count) = (&self.masks[file.start as usize..end as usize], 0);
        let spare = children.spare(all.len());
        for masks in all {
            let key = state.key & masks.kept | masks.set;
            spare[count] = Child { state: Packed { key, region: masks.end }, cost: masks.cost, tag: masks.tag };
            let has_room = (occupied & masks.watched) == masks.filled;
            let can_stand = R == 0 || state.region.meets(masks.stand);
            count += usize::from(has_room & can_stand & ((state.key & masks.tested) == masks.expected));
        }
        children.len += count;
    }
}

/// By fact, the bits of the facts that no route has together with it.
fn dead_partners<const K: usize>(study: &Study, encoding: &Encoding) -> Vec<Words<K>> {
    let Some(pairs) = &study.pairs else { return Vec::new() };
    let bits = || encoding.by_bit.iter().enumerate().filter_map(|(bit, fact)| Some((bit, (*fact)?)));
    let partners = |fact| Words::of(bits().filter(|&(_, other)| !pairs.has(fact, other)).map(|(bit, _)| bit));
    (0..study.model.facts.len() as FactId).map(partners).collect()
}

impl<const K: usize, const C: usize, const R: usize> Masks<K, C, R> {
    fn of(study: &Study, encoding: &Encoding, operator: &Operator, dead_partners: &[Words<K>]) -> Self {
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
        Self {
            watched: encoding.cells(&operator.free) | filled,
            filled,
            tested: needed | absent | fatal,
            expected,
            kept: !cleared,
            set,
            stand: walker_among(&mut operator.needs.iter().copied()),
            end: walker_among(&mut operator.results()),
            cost: 0,
            tag: 0,
        }
    }
}
