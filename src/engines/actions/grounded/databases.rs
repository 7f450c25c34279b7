//! The pattern databases of [`Pebbles`], and the board that IDA* walks with them.

use std::collections::BTreeMap;

use super::pebbles::Pebbles;
use crate::algorithms::search::Descent;
use crate::base::bits::{Buffer, ones};
use crate::base::error::Result;
use crate::base::watch::Watch;

const UNREACHED: u8 = u8::MAX;

impl Pebbles<'_> {
    /// Groups of things whose homes lie close together, since those get in one another's way.
    fn groups(&self, size: usize) -> Vec<Vec<usize>> {
        let (mut left, mut groups): (Vec<usize>, _) = ((0..self.homes.len()).collect(), Vec::new());
        left.sort_by_key(|&thing| self.homes[thing]);
        while !left.is_empty() {
            let mut group = vec![left.remove(0)];
            while group.len() < size && !left.is_empty() {
                let touches =
                    |thing: usize, member: &usize| self.neighbours[self.homes[thing]] >> self.homes[*member] & 1 == 1;
                let remoteness = |&at: &usize| {
                    let touched = group.iter().filter(|member| touches(left[at], member)).count();
                    (std::cmp::Reverse(touched), group.iter().position(|member| touches(left[at], member)))
                };
                let nearest = (0..left.len()).min_by_key(remoteness).unwrap_or(0);
                group.push(left.remove(nearest));
            }
            groups.push(group);
        }
        groups
    }

    /// Fills a group's database, by a breadth-first search from its homes. Steps beyond 254 count as 254.
    ///
    /// An index has some bits for each member's cell, and the search keeps a bit for each index. One member's
    /// step then shifts 64 placements at once.
    fn tabulate(&self, group: &[usize], table: &mut [u8], watch: &Watch) -> Result<()> {
        let (bits, mask) = (self.bits() as usize, (1 << self.bits()) - 1);
        let shifts = || (0..group.len()).map(|member| member * bits);
        let strides: Vec<Stride> = shifts().flat_map(|shift| self.strides(shift)).collect();
        let words = table.len().div_ceil(64);
        // A shift that moves nothing may point a word past either end.
        let (mut seen, mut front, mut next) = (vec![0_u64; words], Vec::new(), vec![0_u64; words + 2]);
        let home: usize = group.iter().zip(shifts()).map(|(&thing, shift)| self.homes[thing] << shift).sum();
        next[1 + home / 64] = 1 << (home % 64);
        table.fill(UNREACHED);
        for steps in (0..UNREACHED - 1).chain(std::iter::repeat(UNREACHED - 1)) {
            watch.spend(words)?;
            for (at, (reached, seen)) in next[1..].iter_mut().zip(&mut seen).enumerate() {
                let mut fresh = std::mem::take(reached) & !*seen;
                *seen |= fresh;
                for bit in ones(fresh) {
                    let index = 64 * at + bit;
                    let add = |(all, twice): (u64, u64), cell: u64| (all | cell, twice | all & cell);
                    let overlaps = shifts().map(|shift| 1 << (index >> shift & mask)).fold((0, 0), add).1 != 0;
                    table[index] = steps;
                    fresh ^= u64::from(overlaps) << bit;
                }
                front.extend((fresh != 0).then_some((at, fresh)));
            }
            if front.is_empty() {
                break;
            }
            for Stride { sources, words, bits } in &strides {
                for &(at, fresh) in &front {
                    let moved = fresh & sources[at & (sources.len() - 1)];
                    if moved != 0 {
                        let to = (1 + at).wrapping_add_signed(*words);
                        next[to] |= moved << bits;
                        next[to + 1] |= moved >> 1 >> (63 - bits);
                    }
                }
            }
            front.clear();
        }
        Ok(())
    }

    /// The steps of the member whose cell is at a shift in the index, by how far they go.
    fn strides(&self, shift: usize) -> Vec<Stride> {
        let cells = 1_usize << self.bits();
        let mut by_distance = BTreeMap::<isize, u64>::new();
        for from in 0..cells {
            ones(self.neighbours[from])
                .for_each(|to| *by_distance.entry(to as isize - from as isize).or_default() |= 1 << from);
        }
        let stride = |(distance, from): (isize, u64)| {
            let is_source = |index: usize| from >> (index >> shift & (cells - 1)) & 1;
            let word = |at: usize| match shift {
                6.. => is_source(64 * at).wrapping_neg(),
                _ => (0..64).map(|bit| is_source(64 * at + bit) << bit).sum(),
            };
            let sources = (0..(cells << shift).div_ceil(64)).map(word).collect();
            Stride {
                sources,
                words: (distance << shift).div_euclid(64),
                bits: (distance << shift).rem_euclid(64) as u32,
            }
        };
        by_distance.into_iter().map(stride).collect()
    }
}

/// Steps that all add the same to an index: so many words and bits.
struct Stride {
    /// The indices that can take one, as a pattern of words that repeats.
    sources: Vec<u64>,
    words: isize,
    bits: u32,
}

/// The groups as they stand on the board, or on its mirror image.
struct View {
    /// By cell of the board, the cell that it is here.
    image: [u8; 64],
    /// By cell of the board, its thing's group, and the shift of that thing's cell in the group's index.
    occupants: [(u8, u8); 64],
    /// By group, where its placement is in the tables, and what is there.
    entries: [(u32, u32); 64],
}

/// The board as the search has it now.
pub struct Walk {
    neighbours: [u64; 64],
    views: [View; 2],
    tables: Buffer<u8>,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub hole: u8,
    /// Where the hole was a step ago.
    pub before: u8,
    /// By view.
    estimates: [u16; 2],
}

impl View {
    /// Each thing plays the part of the one whose home is the image of its own.
    fn new(pebbles: &Pebbles, image: [u8; 64], groups: &[Vec<usize>], tables: &[u8]) -> Self {
        let (mut view, bits) =
            (Self { image, occupants: [(0, 0); 64], entries: [(0, 0); 64] }, pebbles.bits() as usize);
        for (number, group) in groups.iter().enumerate() {
            let mut index = number * (tables.len() / groups.len());
            for (member, &part) in group.iter().enumerate() {
                let player = pebbles.homes.iter().position(|&home| usize::from(image[home]) == pebbles.homes[part]);
                let start = pebbles.starts[player.unwrap_or(part)];
                view.occupants[start] = (number as u8, (member * bits) as u8);
                index += usize::from(image[start]) << (member * bits);
            }
            view.entries[number] = (index as u32, tables[index].into());
        }
        view
    }

    /// The estimate after a step, and the group's entry then.
    #[inline(always)]
    fn after(&self, tables: &[u8], estimate: u16, from: usize, hole: usize) -> (u32, (u32, u32)) {
        let (group, shift) = self.occupants[from];
        let (index, steps) = self.entries[usize::from(group) % 64];
        let next = index ^ u32::from(self.image[from] ^ self.image[hole]) << shift;
        let left = u32::from(tables[next as usize]);
        (u32::from(estimate) - steps + left, (next, left))
    }

    /// Moves a thing, gives its group an entry, and returns the one before.
    #[inline(always)]
    fn step(&mut self, from: usize, to: usize, entry: (u32, u32)) -> (u32, u32) {
        self.occupants[to] = self.occupants[from];
        std::mem::replace(&mut self.entries[usize::from(self.occupants[to].0) % 64], entry)
    }
}

impl Walk {
    /// `None` if some group cannot get home even alone.
    pub fn new(pebbles: &Pebbles, size: usize, watch: &Watch) -> Result<Option<(Self, Node)>> {
        let (groups, bits) = (pebbles.groups(size), pebbles.bits() as usize);
        let span = 1 << (size * bits);
        watch.afford(span * (groups.len() + 1))?;
        let mut tables = Buffer::zeroed(span * groups.len())?;
        for (number, group) in groups.iter().enumerate() {
            pebbles.tabulate(group, &mut tables[number * span..][..1 << (group.len() * bits)], watch)?;
        }
        let views = [std::array::from_fn(|cell| cell as u8), pebbles.mirror]
            .map(|image| View::new(pebbles, image, &groups, &tables));
        let can_get_home = views.iter().flat_map(|view| view.entries).all(|(_, steps)| steps != u32::from(UNREACHED));
        let estimates = views.each_ref().map(|view| view.entries.iter().map(|&(_, steps)| steps as u16).sum());
        let hole = pebbles.hole(&pebbles.starts) as u8;
        Ok(can_get_home.then_some((
            Self { neighbours: pebbles.neighbours, views, tables },
            Node { hole, before: hole, estimates },
        )))
    }
}

impl Descent for Walk {
    type Node = Node;

    #[inline(always)]
    fn estimate(node: Node) -> u32 {
        node.estimates[0].max(node.estimates[1]).into()
    }

    #[inline(always)]
    fn each_move(
        &mut self,
        node: Node,
        allowance: u32,
        mut visit: impl FnMut(&mut Self, Node, u32) -> bool,
    ) -> Option<u32> {
        let (hole, mut excess) = (usize::from(node.hole) % 64, u32::MAX);
        for from in ones(self.neighbours[hole] & !(1 << node.before)).map(|from| from % 64) {
            let (plain, plain_entry) = self.views[0].after(&self.tables, node.estimates[0], from, hole);
            let (mirrored, mirrored_entry) = self.views[1].after(&self.tables, node.estimates[1], from, hole);
            if plain.max(mirrored) >= allowance {
                excess = excess.min(plain.max(mirrored) + 1 - allowance);
                continue;
            }
            let before = [self.views[0].step(from, hole, plain_entry), self.views[1].step(from, hole, mirrored_entry)];
            if visit(self, Node { hole: from as u8, before: node.hole, estimates: [plain as u16, mirrored as u16] }, 1)
            {
                return None;
            }
            self.views[0].step(hole, from, before[0]);
            self.views[1].step(hole, from, before[1]);
        }
        Some(excess)
    }
}
