//! Distinct things that step into the one free cell of a graph: IDA* with additive pattern databases.
//!
//! The things are split into groups. A group's [`database`] holds, for each placement of its things and of the
//! hole, the fewest steps of those things that bring them home. The other things are dropped, so the hole passes
//! through them for nothing. A step moves a thing of one group, so those numbers add up to a lower bound.

mod database;
mod space;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::search::Deepened;
use crate::base::bits::ones;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// A board of at most 64 cells, of which all but one have a thing.
pub struct Pebbles {
    /// By cell, the cells that a thing can step to, and back from.
    pub neighbours: Vec<u64>,
    /// By cell, its image under a symmetry of the steps that keeps the hole's home. It may leave every cell as it is.
    pub mirror: Vec<usize>,
    /// By thing, its cell at first and at the finish.
    pub starts: Vec<usize>,
    pub homes: Vec<usize>,
}

impl Pebbles {
    /// The cell that none of some things is on.
    pub fn hole(&self, cells: &[usize]) -> usize {
        (0..self.neighbours.len()).find(|cell| !cells.contains(cell)).unwrap_or(0)
    }

    /// The sizes of group, from one whose databases cost next to nothing to one for which each takes up to 64 MB.
    pub fn group_sizes(&self) -> RangeInclusive<usize> {
        match self.neighbours.len() {
            ..=16 => 3..=6,
            17..=32 => 3..=4,
            _ => 2..=3,
        }
    }

    /// How many placements the databases for groups of a size hold.
    pub fn placements(&self, size: usize) -> u64 {
        let of_one: u64 = (0..size).map(|placed| (self.neighbours.len() - placed) as u64).product();
        of_one * (self.homes.len() / size) as u64
    }

    /// [`super::search::deepen`] with groups of a size. A route is given by the cells of the hole.
    pub fn search(&self, size: usize, least: u64, most_states: u64, watch: &Watch) -> Result<Deepened<usize>> {
        if self.has_wrong_parity() {
            return Ok(Deepened::NoRoute);
        }
        let search = match self.neighbours.len() {
            ..=16 => space::search::<u16, 16, 1>,
            17..=32 => space::search::<u32, 32, 3>,
            _ => space::search::<u64, 64, 7>,
        };
        search(self, &self.groups(size), least, most_states, watch)
    }

    /// Whether parity rules a route out. Each step swaps the hole with a thing. If the cells take two colours, it
    /// changes the hole's colour too, so the parity of the swaps that sort the board is that of the hole's way.
    fn has_wrong_parity(&self) -> bool {
        let cells = self.neighbours.len();
        let (mut layer, mut colours) = (1_u64 << self.hole(&self.starts), [0_u64; 2]);
        for colour in (0..2).cycle().take(2 * cells) {
            colours[colour] |= layer;
            layer = ones(layer).fold(0, |next, cell| next | self.neighbours[cell]);
        }
        let mut bound_for: Vec<usize> = vec![self.hole(&self.homes); cells];
        self.starts.iter().zip(&self.homes).for_each(|(&start, &home)| bound_for[start] = home);
        let inversions = (0..cells).flat_map(|late| (0..late).map(move |early| (early, late)));
        let parity = inversions.filter(|&(early, late)| bound_for[early] > bound_for[late]).count() % 2;
        colours[parity] >> self.hole(&self.homes) & 1 == 0
    }

    /// Groups of things whose homes lie close together, since those get in one another's way. One grows round
    /// the hole's home, where the last steps are made. It is the only one that may be smaller, and it comes last.
    fn groups(&self, size: usize) -> Vec<Vec<usize>> {
        let (hole, mut groups) = (self.hole(&self.homes), Vec::new());
        let mut left: Vec<usize> = (0..self.homes.len()).collect();
        left.sort_by_cached_key(|&thing| self.homes[thing].abs_diff(hole));
        while let Some(&first) = left.first() {
            let mut cells = vec![if groups.is_empty() { hole } else { self.homes[first] }];
            let mut group = Vec::from_iter((!groups.is_empty()).then(|| left.remove(0)));
            while group.is_empty() || !left.len().is_multiple_of(size) {
                let remoteness = |&at: &usize| {
                    let touches = |cell: &usize| self.neighbours[self.homes[left[at]]] >> cell & 1 == 1;
                    (Reverse(cells.iter().filter(|cell| touches(cell)).count()), cells.iter().position(touches))
                };
                let nearest = left.remove((0..left.len()).min_by_key(remoteness).unwrap_or(0));
                group.push(nearest);
                cells.push(self.homes[nearest]);
            }
            groups.push(group);
        }
        groups.reverse();
        groups
    }
}
