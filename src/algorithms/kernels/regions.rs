//! Connected regions, by union-find over horizontal runs.
//!
//! A run is a stretch of a row whose cells are each joined to the next. Runs are numbered in reading
//! order, and a place finds its run by counting the runs that start before it. Two runs that touch are
//! united once, where they first meet, so the work grows with the runs and not with the cells.

use std::cell::{Ref, RefCell};

use crate::base::bits::{Buffer, Plane, accelerated, ones, window};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::base::watch::Watch;

/// Which places belong to a region, and which of them are joined.
pub struct Joins {
    pub members: Plane,
    /// The members that are joined to the next place of their row.
    pub rightwards: Plane,
    /// For each heading that leads to the row below, the members that are joined that way.
    pub downwards: Vec<(Heading, Plane)>,
    /// Joins of any other kind, such as those across an edge that wraps.
    pub others: Vec<[Place; 2]>,
}

/// Regions, numbered from 1 in the order of their first cells. One that has only places of the rim comes last.
pub struct Regions {
    shape: Shape,
    members: Plane,
    runs: Runs,
    /// By run.
    labels: Buffer<u32>,
    /// By region, how many cells it has. The first item stands for no region, and is 0.
    pub sizes: Vec<u32>,
    /// The first cell of each region that has one.
    pub firsts: Vec<Place>,
    /// For each [`Property`], the rows that were spread out last. A plane of the whole board would cost more to
    /// allocate than to fill.
    recent_rows: RefCell<[[SpreadRow; RECENT_ROWS]; 2]>,
}

const RECENT_ROWS: usize = 8;
/// The values that one store writes.
const VECTOR: usize = 8;

/// What a place can be asked about its region. It is 0 for a place that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    Label,
    Size,
}

#[derive(Default)]
struct SpreadRow {
    row: Option<usize>,
    /// By place, for the whole words that the row lies in.
    values: Vec<u32>,
}

struct Runs {
    starts: Plane,
    /// By word of `starts`, how many runs start before it.
    before: Vec<u32>,
    count: usize,
}

impl Runs {
    #[inline(always)]
    fn new(joins: &Joins) -> Self {
        let starts = joins.members.clone().difference(&joins.rightwards.pulled(-1));
        let (mut before, mut count) = (Vec::with_capacity(starts.words().len()), 0);
        for word in starts.words() {
            before.push(count);
            count += word.count_ones();
        }
        Self { starts, before, count: count as usize }
    }

    /// The run of a member.
    #[inline(always)]
    fn of(&self, place: usize) -> u32 {
        let up_to_here = self.starts.words()[place / 64] << (63 - place % 64);
        self.before[place / 64] + up_to_here.count_ones() - 1
    }
}

impl Regions {
    pub fn new(shape: Shape, joins: Joins, watch: &Watch) -> Result<Self> {
        accelerated(
            #[inline(always)]
            || {
                let runs = Runs::new(&joins);
                let labels = unite_runs(shape, &joins, &runs, watch)?;
                let Joins { members, rightwards, .. } = joins;
                let (sizes, firsts, recent_rows) = (vec![0], Vec::new(), RefCell::default());
                let mut regions = Self { shape, members, runs, labels, sizes, firsts, recent_rows };
                regions.number(&rightwards);
                Ok(regions)
            },
        )
    }

    /// Turns each run's parent into its region's number. A parent never comes after its child.
    #[inline(always)]
    fn number(&mut self, rightwards: &Plane) {
        let ends = self.members.clone().difference(rightwards);
        let (mut end_words, mut end_word, mut end_base) = (ends.words().iter(), 0, 0_usize.wrapping_sub(64));
        let mut run = 0;
        for (at, &word) in self.runs.starts.words().iter().enumerate() {
            for start in ones(word).map(|bit| 64 * at + bit) {
                while end_word == 0 {
                    (end_word, end_base) = (*end_words.next().expect("each run ends"), end_base.wrapping_add(64));
                }
                let length = end_base + end_word.trailing_zeros() as usize + 1 - start;
                end_word &= end_word - 1;

                let parent = self.labels[run] as usize;
                let label = if parent == run { self.sizes.len() as u32 } else { self.labels[parent] };
                if parent == run {
                    self.sizes.push(0);
                    self.firsts.push(Place::from_index(start));
                }
                self.labels[run] = label;
                self.sizes[label as usize] += length as u32;
                run += 1;
            }
        }
    }

    /// Takes the members of the rim, which are all in one region, out of the sizes and the order of first cells.
    pub fn set_rim_apart(&mut self, rim: &[Place]) {
        let Some(&place) = rim.first() else { return };
        let old = self.label(place.index());
        let first_cell = self.members.iter().find(|&cell| self.label(cell.index()) == old && self.shape.is_cell(cell));
        let size = self.sizes.remove(old as usize) - rim.len() as u32;
        self.firsts.remove(old as usize - 1);

        let earlier = first_cell.map_or(self.firsts.len(), |cell| self.firsts.partition_point(|&first| first < cell));
        self.sizes.insert(earlier + 1, size);
        self.firsts.splice(earlier..earlier, first_cell);
        let new = earlier as u32 + 1;
        for label in self.labels.iter_mut() {
            let without_old = *label - u32::from(*label > old);
            *label = if *label == old { new } else { without_old + u32::from(without_old >= new) };
        }
    }

    pub fn count(&self) -> usize {
        self.sizes.len() - 1
    }

    /// The region of the place with this index, or 0. Any index may be given.
    #[inline(always)]
    pub fn label(&self, place: usize) -> u32 {
        let is_member = self.members.words().get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1);
        if is_member { self.labels[self.runs.of(place) as usize] } else { 0 }
    }

    /// A property of each place of a row, from its place on the rim.
    pub fn row(&self, row: usize, property: Property) -> Ref<'_, [u32]> {
        let first = self.shape.place(row, 0).index();
        let mut recent_rows = self.recent_rows.borrow_mut();
        let spread = &mut recent_rows[property as usize][row % RECENT_ROWS];
        if spread.row.replace(row) != Some(row) {
            let words = first / 64..(first + self.shape.stride()).div_ceil(64);
            spread.values.resize(64 * words.len() + VECTOR, 0);
            accelerated(
                #[inline(always)]
                || match property {
                    Property::Label => self.spread(words, &mut spread.values, |label| label),
                    Property::Size => self.spread(words, &mut spread.values, |label| self.sizes[label as usize]),
                },
            );
        }
        drop(recent_rows);
        Ref::map(self.recent_rows.borrow(), |rows| &rows[property as usize][row % RECENT_ROWS].values[first % 64..])
    }

    /// Each run's value is written in whole vectors, past its end too, and the next run writes over that.
    #[inline(always)]
    fn spread(&self, words: std::ops::Range<usize>, values: &mut [u32], of_label: impl Fn(u32) -> u32) {
        let mut run = self.runs.before[words.start] as usize;
        let (mut from, mut value) = (0, run.checked_sub(1).map_or(0, |run| of_label(self.labels[run])));
        let mut fill_up_to = |end: usize, value: u32| {
            loop {
                values[from..from + VECTOR].fill(value);
                from += VECTOR;
                if from >= end {
                    break;
                }
            }
            from = end;
        };
        for (at, &starts) in self.runs.starts.words()[words.clone()].iter().enumerate() {
            for bit in ones(starts) {
                fill_up_to(64 * at + bit, value);
                (value, run) = (of_label(self.labels[run]), run + 1);
            }
        }
        fill_up_to(64 * words.len(), value);

        let halves: &[u32] = bytemuck::cast_slice(&self.members.words()[words]);
        for (block, half) in values.as_chunks_mut::<32>().0.iter_mut().zip(0..halves.len()) {
            let members = halves[half ^ usize::from(cfg!(target_endian = "big"))];
            for (bit, value) in (0_u32..).zip(block) {
                *value &= (members >> bit & 1).wrapping_neg();
            }
        }
    }
}

/// The parent of each run.
#[inline(always)]
fn unite_runs(shape: Shape, joins: &Joins, runs: &Runs, watch: &Watch) -> Result<Buffer<u32>> {
    watch.afford(runs.count * size_of::<u32>())?;
    let mut parents = Buffer::<u32>::zeroed(runs.count)?;
    parents.iter_mut().zip(0..).for_each(|(parent, run)| *parent = run);
    let rightwards = |at: usize| joins.rightwards.words().get(at).copied().unwrap_or(0);
    for (heading, joined) in &joins.downwards {
        let offset = shape.offset(*heading) as usize;
        let mut carry = 0;
        for (at, &word) in joined.words().iter().enumerate() {
            watch.tick()?;
            // Where both runs go on to the right, the next join would unite the same two again.
            let goes_on = word & rightwards(at) & window(rightwards, 64 * at + offset);
            for place in ones(word & !(goes_on << 1 | carry)).map(|bit| 64 * at + bit) {
                unite(&mut parents, runs.of(place), runs.of(place + offset));
            }
            carry = goes_on >> 63;
        }
    }
    for [one, other] in &joins.others {
        unite(&mut parents, runs.of(one.index()), runs.of(other.index()));
    }
    Ok(parents)
}

/// Rem's algorithm: climb from whichever side has the later parent, and hang it under the earlier one on the way.
#[inline(always)]
fn unite(parents: &mut [u32], mut one: u32, mut other: u32) {
    loop {
        let (above_one, above_other) = (parents[one as usize], parents[other as usize]);
        let (later, earlier) = if above_one > above_other { (one, other) } else { (other, one) };
        let above_later = above_one.max(above_other);
        parents[later as usize] = above_one.min(above_other);
        if (above_one == above_other) | (above_later == later) {
            return;
        }
        (one, other) = (above_later, earlier);
    }
}
