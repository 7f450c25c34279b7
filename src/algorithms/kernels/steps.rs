//! The fewest steps to every cell, by breadth-first search from many sources at once.
//!
//! One array says both where the search may go and how far it has come, so a step touches one cache line.
//! It has 16 bits to a place until the steps outgrow that.

use bytemuck::Pod;

use crate::base::bits::{Buffer, Plane, accelerated};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::topology::Topology;
use crate::base::watch::Watch;

/// By place: 0 if it cannot be entered, [`Steps::unreached`] if it can and was not, and otherwise the steps plus one.
pub enum Marks {
    Short(Buffer<u16>),
    Long(Buffer<u32>),
}

pub struct Steps {
    pub marks: Marks,
    /// No place that was reached has a greater mark.
    pub most: u32,
}

/// Where steps may go.
pub struct Ways {
    /// The cells that can be entered in some heading.
    pub open: Plane,
    /// By the index of a heading, the cells that can be entered that way. Empty if the heading makes no difference.
    pub by_heading: Vec<Plane>,
}

trait Mark: Pod + Ord + Into<u32> + TryFrom<u32> {
    const UNREACHED: Self;
}

impl Mark for u16 {
    const UNREACHED: Self = Self::MAX;
}

impl Mark for u32 {
    /// Above the steps on any board, and still a modest number.
    const UNREACHED: Self = 1 << 30;
}

impl Steps {
    /// `layers` are the places that are known to be no steps away, and one step away. Only cells are stepped from.
    pub fn new(topology: Topology, ways: &Ways, layers: [Vec<Place>; 2], watch: &Watch) -> Result<Self> {
        let places = 64 * ways.open.words().len();
        watch.afford(places * size_of::<u16>())?;
        let mut short = Buffer::<u16>::zeroed(places)?;
        mark_open(&ways.open, &mut short);
        let mut search = Search { topology, ways, layers, mark: 0, front: Vec::new(), width: 0, spare: Vec::new() };
        if search.run(&mut short, watch)? {
            return Ok(Self { marks: Marks::Short(short), most: search.mark });
        }
        watch.afford(places * size_of::<u32>())?;
        let mut long = Buffer::<u32>::zeroed(places)?;
        for (long, &short) in long.iter_mut().zip(short.iter()) {
            *long = if short == u16::UNREACHED { u32::UNREACHED } else { short.into() };
        }
        drop(short);
        search.run(&mut long, watch)?;
        Ok(Self { marks: Marks::Long(long), most: search.mark })
    }

    pub fn unreached(&self) -> u32 {
        match self.marks {
            Marks::Short(_) => u16::UNREACHED.into(),
            Marks::Long(_) => u32::UNREACHED,
        }
    }

    /// The steps to a place, if any lead there.
    pub fn to(&self, place: Place) -> Option<u32> {
        let mark = match &self.marks {
            Marks::Short(marks) => marks[place.index()].into(),
            Marks::Long(marks) => marks[place.index()],
        };
        mark.checked_sub(1).filter(|_| mark != self.unreached())
    }
}

fn mark_open(open: &Plane, marks: &mut [u16]) {
    accelerated(
        #[inline(always)]
        || {
            for (block, word) in marks.as_chunks_mut::<64>().0.iter_mut().zip(open.words()) {
                for (quarter, marks) in block.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                    let bits = (word >> (16 * quarter)) as u16;
                    for (bit, mark) in marks.iter_mut().enumerate() {
                        *mark = if bits & 1 << bit != 0 { u16::UNREACHED } else { 0 };
                    }
                }
            }
        },
    );
}

struct Search<'a> {
    topology: Topology,
    ways: &'a Ways,
    layers: [Vec<Place>; 2],
    /// That of the current layer.
    mark: u32,
    /// The first `width` are the current layer. The rest is room to write without a branch.
    front: Vec<u32>,
    width: usize,
    spare: Vec<u32>,
}

impl Search<'_> {
    /// False if it stopped because the marks ran out.
    fn run<M: Mark>(&mut self, marks: &mut [M], watch: &Watch) -> Result<bool> {
        let (topology, by_heading) = (self.topology, &self.ways.by_heading);
        let is_plain = topology.compass == Headings::FOUR && !topology.wraps && by_heading.is_empty();
        let stride = topology.shape.stride();
        while self.width > 0 || (self.mark as usize) < self.layers.len() {
            let Some(mark) = M::try_from(self.mark + 1).ok().filter(|&mark| mark < M::UNREACHED) else {
                return Ok(false);
            };
            watch.spend(self.width)?;
            if is_plain {
                self.advance(marks, mark, |from| [from - stride, from - 1, from + 1, from + stride]);
            } else {
                self.advance(marks, mark, |from| {
                    // A step that is not allowed leads back, where there is nothing new.
                    [0, 1, 2, 3, 4, 5, 6, 7].map(Heading::from_index).map(|heading| {
                        let to = topology.step(Place::from_index(from), heading);
                        let is_allowed = by_heading.get(heading.index()).is_none_or(|cells| cells.contains(to));
                        if is_allowed && topology.compass.contains(heading) { to.index() } else { from }
                    })
                });
            }
            if let Some(known) = self.layers.get_mut(self.mark as usize).map(std::mem::take) {
                self.add(&known, marks, mark);
            }
            self.mark += 1;
        }
        Ok(true)
    }

    /// Adds the places that have not been reached to the current layer.
    fn add<M: Mark>(&mut self, places: &[Place], marks: &mut [M], mark: M) {
        self.front.truncate(self.width);
        for &place in places {
            if marks[place.index()] == M::UNREACHED || marks[place.index()] == M::zeroed() {
                marks[place.index()] = mark;
                self.front.extend(self.topology.shape.is_cell(place).then_some(place.0));
            }
        }
        self.width = self.front.len();
    }

    #[inline(always)]
    fn advance<M: Mark, const N: usize>(&mut self, marks: &mut [M], mark: M, neighbours: impl Fn(usize) -> [usize; N]) {
        if self.spare.len() < N * self.width {
            self.spare.resize(2 * N * self.width, 0);
        }
        let (next, mut width) = (&mut self.spare[..], 0);
        for &from in &self.front[..self.width] {
            for to in neighbours(from as usize) {
                let known = marks[to];
                marks[to] = known.min(mark);
                next[width] = to as u32;
                width += usize::from(known == M::UNREACHED);
            }
        }
        std::mem::swap(&mut self.front, &mut self.spare);
        self.width = width;
    }
}
