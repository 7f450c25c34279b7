//! Which bits of a key hold which facts, and which bit of a set of cells is which cell.
//!
//! A sort with one thing takes a field that numbers its placement. Any other takes a bit for each placement,
//! or, if that makes the key longer, a field for each thing, kept in order.

use super::model::{FactId, GroundOperator};
use super::study::Study;
use crate::algorithms::search::Words;
use crate::base::geometry::Place;

/// Some bits within one word of a key.
#[derive(Clone, Copy, Default)]
pub struct Field {
    word: usize,
    shift: u32,
    width: u32,
    /// The greatest number that it holds.
    ones: u64,
}

impl Field {
    fn new(word: usize, shift: u32, width: u32) -> Self {
        Self { word, shift, width, ones: !u64::MAX.unbounded_shl(width) }
    }

    #[inline(always)]
    pub fn get<const K: usize>(self, key: Words<K>) -> u64 {
        key.0[self.word % K].wrapping_shr(self.shift) & self.ones
    }

    /// The key that has this number here, and nothing else.
    #[inline(always)]
    pub fn holding<const K: usize>(self, number: u64) -> Words<K> {
        let mut key = Words::NONE;
        key.0[self.word % K] = number.wrapping_shl(self.shift);
        key
    }

    #[inline(always)]
    pub fn mask<const K: usize>(self) -> Words<K> {
        self.holding(self.ones)
    }
}

/// Where a fact is kept.
#[derive(Clone, Copy)]
pub enum Home {
    /// It is dead, or the walker's.
    Nowhere,
    Bit(usize),
    Number(Field, u64),
    /// As this number, in one of its sort's fields.
    Listed(u64),
}

/// The field of one thing.
#[derive(Clone, Copy)]
pub struct ThingField {
    pub field: Field,
    /// Where its sort's facts begin in [`StateEncoding::numbered`].
    pub base: usize,
    /// If its sort has several things, the field of them all, and how many come before it.
    pub list: Option<(Field, u32)>,
}

#[derive(Default)]
pub struct StateEncoding {
    /// By fact.
    pub homes: Vec<Home>,
    /// Those that are in a list come first.
    pub slots: Vec<ThingField>,
    pub listed: usize,
    pub numbered: Vec<FactId>,
    /// By bit of a key, the fact that has it to itself.
    pub by_bit: Vec<Option<FactId>>,
    pub registers: Field,
    /// By place, its bit in a set of cells, if a thing can be there.
    pub cell_bits: Vec<Option<usize>>,
    pub cell_count: usize,
    /// By word of a key, how many of its bits are in fields.
    used: Vec<u32>,
}

const LONGEST_LIST: usize = 6;

/// The needed fact under which an operator is filed: one of the rarest sort, and one that changes if possible.
pub fn anchor(study: &Study, operator: &GroundOperator) -> Option<FactId> {
    let model = &study.model;
    let candidates = operator
        .needs
        .iter()
        .copied()
        .filter(|&fact| study.walker.as_ref().is_none_or(|own| own.sort != model.sort_of(fact)));
    candidates.min_by_key(|&fact| {
        let sort = model.sort_of(fact);
        (!study.conserved[sort], model.sorts[sort].count, operator.removed().all(|gone| gone != fact))
    })
}

impl StateEncoding {
    pub fn of(study: &Study) -> Self {
        let plain = Self::with_lists(study, false);
        let listed = (plain.key_words() > 1).then(|| Self::with_lists(study, true));
        let mut encoding = listed.filter(|listed| listed.key_words() < plain.key_words()).unwrap_or(plain);
        encoding.number_cells(study);
        encoding
    }

    pub fn key_words(&self) -> usize {
        self.used.len().max(self.by_bit.len().div_ceil(64)).max(1)
    }

    /// How many of a key's lowest bits are in use.
    pub fn key_bits(&self) -> u32 {
        self.used.last().map_or(0, |last| 64 * (self.used.len() as u32 - 1) + last)
    }

    fn with_lists(study: &Study, allows_lists: bool) -> Self {
        let model = &study.model;
        let mut encoding = Self { homes: vec![Home::Nowhere; model.facts.len()], ..Self::default() };
        encoding.registers = encoding.field(study.scene.problem.registers.iter().map(|slot| slot.width).sum());
        // A field can be tested for one fact at a time, and a list only by going through it.
        let mut most_things =
            vec![
                if allows_lists && study.pairs.is_none() && study.finishes.is_none() { LONGEST_LIST } else { 1 };
                model.sorts.len()
            ];
        for operator in &model.operators {
            let anchor = if allows_lists { anchor(study, operator) } else { None };
            for &fact in operator.needs.iter().filter(|&&fact| Some(fact) != anchor) {
                most_things[model.sort_of(fact)] = most_things[model.sort_of(fact)].min(1);
            }
            operator.absent.iter().for_each(|&fact| most_things[model.sort_of(fact)] = 0);
        }
        let mut live = vec![Vec::new(); model.sorts.len()];
        (0..).zip(&study.is_live).filter(|(_, is)| **is).for_each(|(fact, _)| live[model.sort_of(fact)].push(fact));
        let mut loose = Vec::new();
        for (sort, facts) in
            live.into_iter().enumerate().filter(|(sort, _)| study.walker.as_ref().is_none_or(|own| own.sort != *sort))
        {
            let (count, width) = (model.sorts[sort].count, facts.len().next_power_of_two().ilog2());
            match study.conserved[sort] && (1..=most_things[sort]).contains(&count) && count as u32 * width <= 64 {
                true => encoding.add_fields(&facts, count as u32, width),
                false => loose.extend(facts),
            }
        }
        for fact in loose {
            let Field { word, shift, .. } = encoding.field(1);
            let bit = 64 * word + shift as usize;
            encoding.by_bit.resize(encoding.by_bit.len().max(bit + 1), None);
            (encoding.by_bit[bit], encoding.homes[fact as usize]) = (Some(fact), Home::Bit(bit));
        }
        encoding
    }

    fn field(&mut self, width: u32) -> Field {
        let word = self.used.iter().position(|used| used + width <= 64).unwrap_or(self.used.len());
        self.used.resize(self.used.len().max(word + 1), 0);
        self.used[word] += width;
        Field::new(word, self.used[word] - width, width)
    }

    fn add_fields(&mut self, facts: &[FactId], count: u32, width: u32) {
        let (whole, base) = (self.field(count * width), self.numbered.len());
        for index in 0..count {
            let field = Field::new(whole.word, whole.shift + index * width, width);
            let at = if count > 1 { self.listed } else { self.slots.len() };
            self.slots.insert(at, ThingField { field, base, list: (count > 1).then_some((whole, index)) });
            self.listed += usize::from(count > 1);
        }
        for (number, &fact) in (0..).zip(facts) {
            self.homes[fact as usize] = if count == 1 { Home::Number(whole, number) } else { Home::Listed(number) };
        }
        self.numbered.extend(facts);
    }

    /// For a walker the bits keep the board's geometry, less its unused rows and columns, so that a step is a shift.
    fn number_cells(&mut self, study: &Study) {
        let shape = study.scene.problem.shape;
        let mut is_used = vec![false; shape.place_count()];
        let live = (0..).zip(&study.is_live).filter(|(_, is)| **is);
        live.flat_map(|(fact, _)| study.model.solid_cells(fact)).for_each(|cell| is_used[cell.index()] = true);
        let used = || (0..is_used.len()).filter(|&index| is_used[index]).map(Place::from_index);
        self.cell_bits = vec![None; is_used.len()];
        let (mut rows, mut cols): (Vec<usize>, Vec<usize>) = used().map(|cell| shape.coordinates(cell)).unzip();
        for lines in [&mut rows, &mut cols] {
            lines.sort_unstable();
            lines.dedup();
        }
        let mut first = None;
        for (dense, cell) in used().enumerate() {
            let (row, col) = shape.coordinates(cell);
            let spread =
                rows.partition_point(|&other| other < row) * cols.len() + cols.partition_point(|&other| other < col);
            let bit = if study.walker.is_some() { spread - *first.get_or_insert(spread) } else { dense };
            (self.cell_bits[cell.index()], self.cell_count) = (Some(bit), bit + 1);
        }
    }

    pub fn cells<const C: usize>(&self, cells: &[Place]) -> Words<C> {
        Words::of(cells.iter().filter_map(|cell| self.cell_bits[cell.index()]))
    }

    /// The bits that say whether a fact holds, and what they are if it does. None, for a fact in a list.
    pub fn test<const K: usize>(&self, fact: FactId) -> (Words<K>, Words<K>) {
        match self.homes[fact as usize] {
            Home::Nowhere | Home::Listed(_) => (Words::NONE, Words::NONE),
            Home::Bit(bit) => (Words::of([bit]), Words::of([bit])),
            Home::Number(field, number) => (field.mask(), field.holding(number)),
        }
    }

    /// The key of some facts, with the registers at 0.
    pub fn key<const K: usize>(&self, facts: &[FactId]) -> Words<K> {
        let mut key = facts.iter().fold(Words::NONE, |key, &fact| key | self.test(fact).1);
        let number = |&fact: &FactId| match self.homes[fact as usize] {
            Home::Listed(number) if facts.contains(&fact) => Some(number),
            Home::Nowhere | Home::Bit(_) | Home::Number(..) | Home::Listed(_) => None,
        };
        for (slot, number) in self.slots.iter().zip(self.numbered.iter().filter_map(number)) {
            key = key | slot.field.holding(number);
        }
        key
    }
}

/// A list that one thing has been taken out of.
#[derive(Clone, Copy)]
pub struct ShortList {
    whole: Field,
    /// The field that the thing had.
    own: Field,
    others: u64,
}

impl ThingField {
    /// Where the thing's fact is in [`StateEncoding::numbered`].
    #[inline(always)]
    pub fn index<const K: usize>(&self, key: Words<K>) -> usize {
        self.base + self.field.get(key) as usize
    }

    #[inline(always)]
    pub fn taken_out<const K: usize>(&self, key: Words<K>) -> Option<ShortList> {
        let (whole, index) = self.list?;
        let (list, at) = (whole.get(key), index * self.field.width);
        let others = list & ((1 << at) - 1) | (list >> at >> self.field.width) << at;
        Some(ShortList { whole, own: self.field, others })
    }
}

impl ShortList {
    /// A key in which the thing is back in the list with a new number, and the list is in order.
    #[inline(always)]
    pub fn put_back<const K: usize>(&self, key: Words<K>, number: u64) -> Words<K> {
        let (Self { whole, own: Field { width, ones, .. }, others }, mut split, mut at) = (*self, 0, 0);
        while at + width < whole.width {
            split += width * u32::from(others >> at & ones < number);
            at += width;
        }
        let lower = others & ((1 << split) - 1);
        key & !whole.mask() | whole.holding(lower | number << split | (others ^ lower) << width)
    }
}
