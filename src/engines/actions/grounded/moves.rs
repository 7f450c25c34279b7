//! The operators of one direction, as masks that are filed under the facts that they start from.

use std::ops::Range;

use super::encoding::{Home, StateEncoding, anchor};
use super::frozen::Frozen;
use super::model::{FactId, GroundOperator};
use super::picked::{AT_ONCE, PickedTags, TagPicking};
use super::study::Study;
use crate::algorithms::search::{Packed, Words};
use crate::base::bits::ones;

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
pub struct Masks<const K: usize, const R: usize> {
    /// Those bits of the key must be as `expected`.
    tested: Words<K>,
    expected: Words<K>,
    kept: Words<K>,
    set: Words<K>,
    /// Where the walker ends.
    end: Words<R>,
    pub cost: u32,
    /// The number that its anchor has afterwards, if that is in a list.
    pub number: u32,
}

/// The operators that are filed under one fact.
pub struct File<const C: usize> {
    /// The cells of the fact itself.
    pub cells: Words<C>,
    /// The tags of those that need no cell filled, in groups of [`AT_ONCE`].
    groups: Range<u32>,
    /// The tags of the others, in the order of the first cell that each needs filled, and all those cells.
    guarded: Range<u32>,
    guard: Words<C>,
}

/// An operator's place in the order of filing is its **tag**.
#[derive(Default)]
pub struct PackedMoves<const K: usize, const C: usize, const R: usize> {
    /// By tag.
    rooms: Vec<Room<C, R>>,
    pub masks: Vec<Masks<K, R>>,
    guard_cells: Vec<u16>,
    /// By tag, the operator's index in the model.
    pub sources: Vec<usize>,
    /// Whether some operator asks more of a key than the fact that it is filed under.
    tests_keys: bool,
    has_guards: bool,
    pub frozen: Option<Frozen<C>>,
    /// By fact, and then one for the operators that need none.
    pub files: Vec<File<C>>,
}

/// Where an operator is filed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Filing {
    file: usize,
    guard_cell: Option<usize>,
    /// Its index in the model.
    source: usize,
}

/// The operators that a search has to try, in order.
fn filings(study: &Study, encoding: &StateEncoding, operators: &[GroundOperator]) -> Vec<Filing> {
    let mut filings = Vec::with_capacity(operators.len());
    for (source, operator) in operators.iter().enumerate() {
        // A cell that no thing can be on has no bit, and comes first.
        let guard_cell = operator.filled.iter().map(|cell| encoding.cell_bits[cell.index()]).min();
        if guard_cell != Some(None) && study.walker.as_ref().is_none_or(|walker| !walker.is_own_step(operator)) {
            let file = anchor(study, operator).map_or(study.model.facts.len(), |fact| fact as usize);
            filings.push(Filing { file, guard_cell: guard_cell.flatten(), source });
        }
    }
    filings.sort_unstable();
    filings
}

impl<const C: usize, const R: usize> Room<C, R> {
    #[inline(always)]
    fn is_there(&self, occupied: Words<C>, region: Words<R>) -> bool {
        (R == 0 || region.meets(self.stand)) & ((occupied & self.watched) == self.filled)
    }
}

impl<const K: usize, const R: usize> Masks<K, R> {
    /// The state that the operator leads to.
    #[inline(always)]
    pub fn apply(&self, key: Words<K>) -> Packed<K, R> {
        Packed { key: key & self.kept | self.set, region: self.end }
    }
}

impl<const K: usize, const C: usize, const R: usize> PackedMoves<K, C, R> {
    /// The operators as they are, or turned round.
    pub fn of(study: &Study, encoding: &StateEncoding, is_inverse: bool) -> Self {
        let model = &study.model;
        let inverses = if is_inverse { model.inverses() } else { Vec::new() };
        let operators = if is_inverse { &inverses } else { &model.operators };
        let may_stay =
            |fact: FactId| if is_inverse { model.first.contains(&fact) } else { study.can_finish[fact as usize] };
        let frozen = study.pairs.as_ref().map(|_| Frozen::of(study, encoding, operators, may_stay));
        let (mut moves, partners) = (Self { frozen, ..Self::default() }, dead_partners::<K>(study, encoding));
        let filings = filings(study, encoding, operators);
        let mut rest = &filings[..];
        for file in 0..=model.facts.len() {
            let (first, mut guard) = (moves.rooms.len(), Words::NONE);
            let mut ends = [0; 2];
            for (end, is_guarded) in ends.iter_mut().zip([false, true]) {
                while let Some((filing, later)) = rest.split_first()
                    && (filing.file, filing.guard_cell.is_some()) == (file, is_guarded)
                {
                    moves.add(study, encoding, &operators[filing.source], filing, &partners);
                    (guard, rest) = (guard | Words::of(filing.guard_cell), later);
                }
                *end = moves.rooms.len() as u32;
                moves.fill_group();
            }
            let cells = if file < model.facts.len() { model.solid_cells(file as FactId) } else { &[] };
            let groups = (first / AT_ONCE) as u32..ends[0].div_ceil(AT_ONCE as u32);
            let guarded = groups.end * AT_ONCE as u32..ends[1];
            moves.files.push(File { cells: encoding.cells(cells), groups, guarded, guard });
        }
        moves
    }

    /// Completes the last group with operators that never apply.
    fn fill_group(&mut self) {
        let (len, Some(&last)) = (self.rooms.len().next_multiple_of(AT_ONCE), self.masks.last()) else { return };
        self.rooms.resize(len, Room { watched: Words::NONE, filled: !Words::NONE, stand: Words::NONE });
        self.masks.resize(len, last);
        self.guard_cells.resize(len, 0);
        self.sources.resize(len, 0);
    }

    /// Picks the operators that are filed under some facts and apply, but for their residues.
    #[inline(always)]
    pub fn pick(&self, facts: &[FactId], state: &Packed<K, R>, occupied: Words<C>, picked: &mut PickedTags) {
        let (files, groups, mut picking) = (&self.files[..], self.rooms.as_chunks::<AT_ONCE>().0, picked.begin());
        for file in facts.iter().map(|&fact| &files[fact as usize]) {
            for group in file.groups.clone() {
                let mut members = 0;
                for room in groups[group as usize].iter().rev() {
                    members = 2 * members + u64::from(room.is_there(occupied, state.region));
                }
                picking.add(group, members);
            }
        }
        if self.has_guards {
            for file in facts.iter().map(|&fact| &files[fact as usize]) {
                self.pick_guarded(file, occupied, state.region, &mut picking);
            }
        }
        picking.end();
        if self.tests_keys {
            picked.retain(
                #[inline(always)]
                |tag| (state.key & self.masks[tag].tested) == self.masks[tag].expected,
            );
        }
    }

    /// Tries just the guarded operators whose first cell is filled.
    #[inline(always)]
    fn pick_guarded(&self, file: &File<C>, occupied: Words<C>, region: Words<R>, picking: &mut TagPicking) {
        let (start, filled) = (file.guarded.start as usize, (occupied & file.guard).0);
        let cells = &self.guard_cells[start..file.guarded.end as usize];
        for word in ones((0..C).fold(0, |words, word| words | u64::from(filled[word] != 0) << word)) {
            for cell in ones(filled[word]).map(|bit| (64 * word + bit) as u16) {
                let mut tag = start + cells.partition_point(|&other| other < cell);
                while cells.get(tag - start) == Some(&cell) {
                    let applies = self.rooms[tag].is_there(occupied, region);
                    picking.add((tag / AT_ONCE) as u32, u64::from(applies) << (tag % AT_ONCE));
                    tag += 1;
                }
            }
        }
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
        filing: &Filing,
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

        let anchor = filing.file as FactId;
        let after = operator.changes.iter().find(|(from, _)| *from == Some(anchor)).and_then(|(_, to)| *to);
        let home = encoding.homes.get(after.unwrap_or(anchor) as usize);
        let number = if let Some(&Home::Listed(number)) = home { number as u32 } else { 0 };
        let (tested, cost) = (needed | absent | fatal, study.seen_cost(&study.model.operators[filing.source]) as u32);
        self.masks.push(Masks { tested, expected, kept: !cleared, set, end, cost, number });
        self.tests_keys |= tested != if home.is_some() { encoding.test(anchor).0 } else { Words::NONE };
        self.has_guards |= filing.guard_cell.is_some();
        self.guard_cells.push(filing.guard_cell.unwrap_or(0) as u16);
        self.sources.push(filing.source);
    }
}
