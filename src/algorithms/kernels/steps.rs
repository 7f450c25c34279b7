//! The fewest steps to every cell, by breadth-first search from many sources at once.

use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::topology::Topology;
use crate::base::watch::Watch;

pub struct Steps {
    /// By place, the steps plus one, or 0 where no step leads.
    pub stored: Buffer<u32>,
    /// The greatest of those.
    pub most: u32,
}

impl Steps {
    /// `entries` has, by place, the headings in which it may be entered, as the bits of [`Headings`].
    /// `layers` are the places known to be no steps away, and one step away. Only cells are stepped from.
    pub fn new(topology: Topology, mut entries: Buffer<u8>, layers: [Vec<Place>; 2], watch: &Watch) -> Result<Self> {
        watch.afford(entries.len() * size_of::<u32>())?;
        let mut search =
            Search { stored: Buffer::zeroed(entries.len())?, most: 0, front: Vec::new(), width: 0, spare: Vec::new() };
        let mut layers = layers.into_iter();
        loop {
            match layers.next() {
                Some(known) => search.add(&known, &mut entries, topology),
                None if search.width == 0 => break,
                None => {}
            }
            watch.spend(search.width)?;
            let offset = |heading| topology.shape.offset(heading) as usize;
            if topology.wraps {
                let step = |from: usize, heading| topology.step(Place::from_index(from), heading).index();
                let headings = [0, 1, 2, 3, 4, 5, 6, 7].map(Heading::from_index);
                search.advance(&mut entries, headings.map(|heading| (heading, heading)), step);
            } else if topology.compass == Headings::FOUR {
                let headings = [Heading::UP, Heading::LEFT, Heading::RIGHT, Heading::DOWN];
                search.advance(&mut entries, headings.map(|heading| (heading, offset(heading))), usize::wrapping_add);
            } else {
                let headings = [0, 1, 2, 3, 4, 5, 6, 7].map(Heading::from_index);
                search.advance(&mut entries, headings.map(|heading| (heading, offset(heading))), usize::wrapping_add);
            }
        }
        Ok(Self { stored: search.stored, most: search.most })
    }
}

struct Search {
    stored: Buffer<u32>,
    /// How many layers have been stepped from.
    most: u32,
    /// The first `width` are the current layer. The rest is room to write without a branch.
    front: Vec<u32>,
    width: usize,
    spare: Vec<u32>,
}

impl Search {
    /// Adds the places that are not yet reached to the current layer.
    fn add(&mut self, places: &[Place], entries: &mut [u8], topology: Topology) {
        self.front.truncate(self.width);
        for &place in places {
            let is_new = self.most == 0 || entries[place.index()] != 0;
            if is_new && topology.shape.is_cell(place) {
                self.front.push(place.0);
            } else if is_new {
                self.stored[place.index()] = 1;
            }
            entries[place.index()] = 0;
        }
        self.width = self.front.len();
    }

    #[inline(always)]
    fn advance<const N: usize, W: Copy>(
        &mut self,
        entries: &mut [u8],
        ways: [(Heading, W); N],
        step: impl Fn(usize, W) -> usize,
    ) {
        if self.spare.len() < N * self.width {
            self.spare.resize(2 * N * self.width, 0);
        }
        self.most += 1;
        let (stored, next, mut width) = (&mut self.stored[..], &mut self.spare[..], 0);
        for &from in &self.front[..self.width] {
            stored[from as usize] = self.most;
            for (heading, way) in ways {
                let to = step(from as usize, way);
                let enters = entries[to] >> heading.index() & 1;
                entries[to] &= enters.wrapping_sub(1);
                next[width] = to as u32;
                width += usize::from(enters);
            }
        }
        std::mem::swap(&mut self.front, &mut self.spare);
        self.width = width;
    }
}
