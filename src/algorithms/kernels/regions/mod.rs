//! Connected regions, by horizontal runs.
//!
//! A run is a stretch of a row whose cells are each joined to the next. Runs are numbered in reading order, and a
//! place finds its run by counting the runs that end before it. [`patches`] gives each run a *patch*, and unites the
//! patches into regions. Nothing is stored for each place: a band of places is spread out from its runs when asked for.

mod patches;
mod spread;

use crate::base::bits::{Buffer, Plane, accelerated, ones, unpack};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::base::watch::Watch;

/// The places that are spread out at a time.
pub const BAND: usize = 1024;

/// Which places belong to a region, and which of them are joined.
pub struct Joins {
    pub members: Plane,
    /// The members that are joined to the next place of their row.
    pub rightwards: Plane,
    /// The members that are joined to the place below.
    pub downwards: Plane,
    /// For each diagonal heading that leads to the row below, the members that are joined that way.
    pub diagonals: Vec<(Heading, Plane)>,
    /// Joins of any other kind, such as those across an edge that wraps.
    pub others: Vec<[Place; 2]>,
}

/// Regions, numbered from 1 in the order of their first cells. One that has only places of the rim comes last.
pub struct Regions {
    shape: Shape,
    members: Plane,
    downwards: Plane,
    runs: Runs,
    /// By run, its patch.
    patches: Buffer<u32>,
    /// By patch, its region.
    labels: Buffer<u32>,
    /// By region, and then spare room.
    sizes: Buffer<u32>,
    count: usize,
    /// How many members there are, those of the rim included.
    pub member_count: usize,
    /// Set by a caller who knows that any two neighbours in one region are joined. Only then may a border be asked for.
    pub joins_all_neighbours: bool,
}

/// What a place can be asked about its region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// These two are 0 for a place that has no region.
    Label,
    Size,
    /// 1 if the label differs from that of the next place to the right, or below.
    RightBorder,
    LowerBorder,
}

struct Runs {
    /// The last place of each.
    ends: Plane,
    /// By word of `ends`, how many runs end before it, and lastly how many there are.
    before: Buffer<u32>,
}

/// The bits of a word that lie below one of them.
#[inline(always)]
fn below(word: u64, bit: usize) -> u64 {
    word & !(u64::MAX << bit)
}

impl Runs {
    fn new(joins: &Joins) -> Result<Self> {
        let ends = joins.members.clone().difference(&joins.rightwards);
        let (mut before, mut count) = (Buffer::zeroed(ends.words().len() + 1)?, 0);
        accelerated(
            #[inline(always)]
            || {
                for (word, after) in ends.words().iter().zip(&mut before[1..]) {
                    count += word.count_ones();
                    *after = count;
                }
            },
        );
        Ok(Self { ends, before })
    }

    /// How many runs end before a place, which may be one past the last. For a member, that is its run.
    #[inline(always)]
    fn of(&self, place: usize) -> u32 {
        let word = self.ends.words().get(place / 64).copied().unwrap_or(0);
        self.before[place / 64] + below(word, place % 64).count_ones()
    }
}

impl Regions {
    pub fn new(shape: Shape, joins: Joins, watch: &Watch) -> Result<Self> {
        let runs = Runs::new(&joins)?;
        let patches::Labelling { patches, labels, sizes, count } = patches::number(shape, &joins, &runs, watch)?;
        Ok(Self {
            shape,
            member_count: joins.members.count(),
            members: joins.members,
            downwards: joins.downwards,
            joins_all_neighbours: false,
            runs,
            patches,
            labels,
            sizes,
            count,
        })
    }

    /// Whether these are the regions of some joins, given that they were made with no others than right and down.
    pub fn are_those_of(&self, joins: &Joins) -> bool {
        let mut words = self.members.words().iter().zip(self.runs.ends.words()).zip(joins.rightwards.words());
        (&self.members, &self.downwards) == (&joins.members, &joins.downwards)
            && words.all(|((members, ends), rightwards)| members ^ ends == *rightwards)
    }

    /// Takes the members of the rim, which are all in one region, out of the sizes and the order of first cells.
    pub fn set_rim_apart(&mut self, rim: &[Place]) {
        let Some(&place) = rim.first() else { return };
        let old = self.label(place.index());
        let earlier = self.cell_runs().map(|(_, label)| label).take_while(|&label| label != old).max().unwrap_or(0);
        let new = earlier + u32::from(earlier < old);
        self.sizes[old as usize] -= rim.len() as u32;
        match new < old {
            true => self.sizes[new as usize..=old as usize].rotate_right(1),
            false => self.sizes[old as usize..=new as usize].rotate_left(1),
        }
        for label in self.labels.iter_mut().filter(|label| **label >= old.min(new)) {
            let without_old = *label - u32::from(*label > old);
            *label = if *label == old { new } else { without_old + u32::from(without_old >= new) };
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// How many regions have a cell.
    pub fn count_with_cells(&self) -> usize {
        self.count - usize::from(self.count > 0 && self.sizes[self.count] == 0)
    }

    /// By region, how many cells it has. The first item stands for no region, and is 0.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes[..=self.count]
    }

    pub fn members(&self) -> &Plane {
        &self.members
    }

    /// The first cell of each region that has one.
    pub fn firsts(&self) -> Vec<Place> {
        let mut firsts = Vec::with_capacity(self.count);
        self.cell_runs().for_each(|(first, label)| firsts.extend((label as usize > firsts.len()).then_some(first)));
        firsts
    }

    /// The first place and the region of each run that is not on the rim.
    fn cell_runs(&self) -> impl Iterator<Item = (Place, u32)> {
        let mut carry = 0;
        let words = self.members.words().iter().zip(self.runs.ends.words()).enumerate();
        let starts = words.flat_map(move |(at, (&members, &ends))| {
            let continued = (members ^ ends) << 1 | std::mem::replace(&mut carry, (members ^ ends) >> 63);
            ones(members & !continued).map(move |bit| Place::from_index(64 * at + bit))
        });
        let labels = self.patches.iter().map(|&patch| self.labels[patch as usize]);
        starts.zip(labels).filter(|&(first, _)| self.shape.is_cell(first))
    }

    /// The region of the place with this index, or 0. Any index may be given.
    #[inline(always)]
    pub fn label(&self, place: usize) -> u32 {
        let is_member = self.members.words().get(place / 64).is_some_and(|word| word >> (place % 64) & 1 == 1);
        if is_member { self.labels[self.patches[self.runs.of(place) as usize] as usize] } else { 0 }
    }

    #[inline(always)]
    pub fn property(&self, property: Property, place: usize) -> u32 {
        match property {
            Property::Label => self.label(place),
            Property::Size => self.sizes[self.label(place) as usize],
            Property::RightBorder => (self.label(place) != self.label(place.saturating_add(1))).into(),
            Property::LowerBorder => {
                (self.label(place) != self.label(place.saturating_add(self.shape.stride()))).into()
            }
        }
    }

    /// Writes a property of each place of a band, in items of 1, 2 or 4 bytes. `room` is to work in.
    pub fn fill(&self, property: Property, band: usize, room: &mut Vec<u32>, items: &mut [u8]) {
        let words = band * BAND / 64..self.members.words().len().min((band + 1) * BAND / 64);
        let (members, ends) = (&self.members.words()[words.clone()], &self.runs.ends.words()[words.clone()]);
        if let Property::RightBorder | Property::LowerBorder = property {
            let border = |(at, (members, ends)): (usize, (&u64, &u64))| match property {
                Property::RightBorder => (members | self.members.window(64 * at + 1)) & !(members ^ ends),
                _ => (members | self.members.window(64 * at + self.shape.stride())) & !self.downwards.words()[at],
            };
            return unpack(words.zip(members.iter().zip(ends)).map(border), items);
        }
        // The last run may end in a later band.
        let runs =
            self.runs.before[words.start] as usize..self.patches.len().min(self.runs.before[words.end] as usize + 1);
        room.resize(spread::ROOM, 0);
        let (labels, sizes, patches) = (&self.labels[..], &self.sizes[..], &self.patches[runs]);
        let by_run = room.iter_mut().zip(patches);
        match property {
            Property::Label => by_run.for_each(|(value, &patch)| *value = labels[patch as usize]),
            _ => by_run.for_each(|(value, &patch)| *value = sizes[labels[patch as usize] as usize]),
        }
        spread::spread(members, ends, patches.len(), room, items);
    }
}
