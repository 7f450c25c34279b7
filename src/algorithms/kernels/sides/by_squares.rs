//! The cheapest path, a square of 8 by 8 cells at a time.
//!
//! This is Dijkstra's algorithm on sets of cells. All that leave their cells at one cost and in one heading are first
//! carried straight on for as long as that is free. Each other way out of the cells so entered is then a mask, and adds
//! to the batch of a later cost, or of the same one.

use super::ordered_seeds::{LEAVING, OrderedSeeds};
use super::{Approach, CrossingTable, Grain, SidePath, opposite};
use crate::algorithms::kernels::TileGrid;
use crate::algorithms::kernels::squares::{LEFT_COLUMN, Seed, SeedQueue, Squares};
use crate::base::bits::{Buffer, ByteSet, accelerated};
use crate::base::error::Result;
use crate::base::geometry::Heading;

/// A square's first four words are, by quarter, the places that have not been left in that heading. The
/// next holds the sinks, and the rest hold the cells of some sets of tiles.
const SINKS: usize = 4;
const MAX_SETS: usize = 7;
type SideSquare = [u64; SINKS + 1 + MAX_SETS];

/// By quarter: how far a word rotates for a step, and the cells from which a step leaves the square.
const ROTATIONS: [u32; 4] = [56, 1, 8, 63];
const FAR_EDGES: [u64; 4] = [0xff, LEFT_COLUMN << 7, 0xff << 56, LEFT_COLUMN];

/// How a cell came to be left, as the quarter turns from that heading to the one before. No path turns back.
const FROM_SOURCE: usize = 2;

/// The cells that are left at one cost, by quarter and by how that came about.
type ArrivalBatch = [[SeedQueue; 4]; 4];

/// A way to leave some cells.
struct WayOut {
    quarter: usize,
    /// An index into the table's surcharges, of which the first is 0.
    level: usize,
    /// The word of a square that holds the cells.
    word: usize,
}

/// A table of crossings, as sets of tiles.
pub struct SquareSearch<'a> {
    table: &'a CrossingTable,
    sets: Vec<ByteSet>,
    /// By the quarter of arrival, the word of the cells that are crossed straight for nothing, and the other ways.
    straight: [usize; 4],
    ways: [Vec<WayOut>; 4],
}

/// Some cells after a step: those that stay in their square, and those that come into the next one.
#[inline(always)]
fn stepped(cells: u64, quarter: usize) -> [u64; 2] {
    let (rotation, edge) = (ROTATIONS[quarter], FAR_EDGES[quarter]);
    [(cells & !edge).rotate_left(rotation), (cells & edge).rotate_right(7 * rotation % 64)]
}

impl<'a> SquareSearch<'a> {
    /// `None` if the table tells too many sets of tiles apart.
    pub fn new(table: &'a CrossingTable) -> Option<Self> {
        let mut search = Self { table, sets: Vec::new(), straight: [0; 4], ways: Default::default() };
        for (arrival, quarter) in (0..16).map(|pair| (pair / 4, pair % 4)) {
            for level in 0..table.surcharges.len() {
                let tiles =
                    (0..=u8::MAX).zip(&table.ways).filter(|(_, ways)| ways[arrival].contains(&(quarter, level)));
                let set: ByteSet = tiles.map(|(tile, _)| tile).collect();
                if (quarter, level) == (arrival, 0) {
                    search.straight[arrival] = search.word_for(set)?;
                } else if set != ByteSet::default() {
                    let word = search.word_for(set)?;
                    search.ways[arrival].push(WayOut { quarter, level, word });
                }
            }
        }
        Some(search)
    }

    fn word_for(&mut self, set: ByteSet) -> Option<usize> {
        if !self.sets.contains(&set) {
            self.sets.push(set);
        }
        self.sets.iter().position(|&own| own == set).filter(|&index| index < MAX_SETS).map(|index| SINKS + 1 + index)
    }

    /// A cheapest path from a source to the place of a sink. It may have a needless loop.
    pub fn cheapest_path(
        &self,
        grid: TileGrid,
        [sources, sinks]: [&[Approach]; 2],
        grain: Grain,
        wants_crossings: bool,
    ) -> Result<Option<SidePath>> {
        let sets: [ByteSet; MAX_SETS] = std::array::from_fn(|index| self.sets.get(index).copied().unwrap_or_default());
        let mut squares = Squares::new(grid, sets.each_ref(), |[a, b, c, d, e, f, g]| {
            [u64::MAX, u64::MAX, u64::MAX, u64::MAX, 0, a, b, c, d, e, f, g]
        })?;
        for sink in sinks {
            let (square, bit) = squares.locate(sink.place);
            squares.words[square][SINKS] |= 1 << bit;
        }
        let mut first = ArrivalBatch::default();
        for source in sources {
            let (square, bit) = squares.locate(source.behind(grid.shape));
            squares.words[square][source.heading.quarter()] |= 1 << bit;
            first[source.heading.quarter()][FROM_SOURCE].push(Seed::new(square, 1 << bit));
        }
        let origins = Buffer::zeroed(if wants_crossings { 4 * squares.words.len() } else { 0 })?;
        let offsets = [squares.stride.wrapping_neg(), 1, squares.stride, usize::MAX];
        let (seeds, mut swept) = (OrderedSeeds::new(squares.words.len()), SeedQueue::default());
        swept.with_room(squares.words.len());
        let mut front = SquareFront { squares, origins, offsets, seeds, swept, grain };
        let found = accelerated(
            #[inline(always)]
            || self.search(grid, &mut front, first),
        )?;
        Ok(found.map(|(surcharge, quarter)| {
            let is_entered = |sink: &&Approach| {
                let (square, bit) = front.squares.locate(sink.place);
                let mut swept = front.swept.slots[..front.swept.len].iter();
                swept.any(|seed| seed.square as usize == square && seed.cells >> bit & 1 == 1)
            };
            let last = sinks.iter().filter(|_| wants_crossings).find(is_entered);
            let last = last.map(|sink| Approach { place: sink.place, heading: Heading::from_quarter(quarter) });
            let mut path = SidePath { surcharge, crossings: Vec::new() };
            last.into_iter().for_each(|last| front.retrace(grid, last, &mut path));
            path
        }))
    }

    /// The least cost of entering a sink, and the quarter in which that is done.
    #[inline(always)]
    fn search(&self, grid: TileGrid, front: &mut SquareFront, first: ArrivalBatch) -> Result<Option<(i64, usize)>> {
        // The queue holds the numbers of batches. Each cost fills one batch for each surcharge.
        let (mut queue, mut due, mut spare) = (self.table.queue(), Vec::new(), Vec::new());
        let mut batches = vec![first];
        queue.push(0, 0);
        while let Some(cost) = queue.pop_all(&mut due) {
            let mut by_level = vec![due[0]];
            for &other in &due[1..] {
                let [batch, more] = batches.get_disjoint_mut([due[0], other]).expect("a batch is queued once");
                batch
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(more.as_flattened_mut())
                    .for_each(|(all, more)| all.append(more));
                spare.push(other);
            }
            while by_level.len() < self.table.surcharges.len() {
                by_level.push(spare.pop().unwrap_or(batches.len()));
                batches.resize_with(batches.len().max(by_level[by_level.len() - 1] + 1), ArrivalBatch::default);
            }
            let waiting =
                |batch: &ArrivalBatch| batch.iter().position(|queues| queues.iter().any(|queue| queue.len > 0));
            while let Some(arrival) = waiting(&batches[due[0]]) {
                if front.sweep(arrival, self.straight[arrival], &mut batches[due[0]][arrival]) {
                    return Ok(Some((cost.cast_signed(), arrival)));
                }
                grid.watch.spend(1 + front.swept.len)?;
                for way in self.ways[arrival].iter().filter(|_| front.swept.len > 0) {
                    front.leave(way, &mut batches[by_level[way.level]][way.quarter][(arrival + 4 - way.quarter) % 4]);
                }
            }
            for (level, batch) in by_level.into_iter().enumerate() {
                if waiting(&batches[batch]).is_some() { queue.push(level, batch) } else { spare.push(batch) }
            }
        }
        Ok(None)
    }
}

struct SquareFront {
    squares: Squares<{ size_of::<SideSquare>() / 8 }>,
    /// By quarter and square, two words for the bits of how each cell came to be left. Empty if not wanted.
    origins: Buffer<[u64; 2]>,
    /// By quarter, what a step adds to the index of a square.
    offsets: [usize; 4],
    seeds: OrderedSeeds,
    /// The cells that the latest sweep entered. It has room for every square.
    swept: SeedQueue,
    grain: Grain,
}

impl SquareFront {
    /// Leaves the cells of some queues in one heading, and goes straight on. True on entering a sink.
    #[inline(always)]
    fn sweep(&mut self, quarter: usize, straight: usize, queues: &mut [SeedQueue; 4]) -> bool {
        self.gather(quarter, queues);
        match quarter {
            0 => self.sweep_gathered::<0>(straight),
            1 => self.sweep_gathered::<1>(straight),
            2 => self.sweep_gathered::<2>(straight),
            _ => self.sweep_gathered::<3>(straight),
        }
    }

    /// Empties some queues into one seed for each square, and notes how each of its cells came to be left.
    #[inline(always)]
    fn gather(&mut self, quarter: usize, queues: &mut [SeedQueue; 4]) {
        let origins = self.origins.get_mut(quarter * self.squares.words.len()..).unwrap_or_default();
        for origin in [FROM_SOURCE, 1, 3, 0] {
            for seed in &queues[origin].slots[..std::mem::take(&mut queues[origin].len)] {
                let at = seed.square as usize;
                if let Some([low, high]) = origins.get_mut(at) {
                    let new = seed.cells & self.squares.words[at][quarter] & !self.seeds.cells[at][LEAVING];
                    *low |= new * (origin as u64 & 1);
                    *high |= new * (origin as u64 >> 1);
                }
                self.seeds.add(at, LEAVING, seed.cells);
            }
        }
    }

    /// Takes the squares in the order of the heading, so that what spills into one joins its own seed.
    #[inline(always)]
    fn sweep_gathered<const QUARTER: usize>(&mut self, straight: usize) -> bool {
        let (words, offset, rotation) = (&mut self.squares.words[..], self.offsets[QUARTER], ROTATIONS[QUARTER]);
        let (swept, mut count, mut sinks) = (&mut self.swept.slots[..], 0, 0);
        // Where a path over sides is exact, nothing is gained by crossing a side the other way.
        let closes_way_back = if self.grain == Grain::Side { u64::MAX } else { 0 };
        self.seeds.drain(matches!(QUARTER, 1 | 2), offset, |at, [leaving, entering]| {
            let square = &mut words[at];
            let (leaving, passing) = (leaving & square[QUARTER], square[straight] & square[QUARTER]);
            let (mut entered, mut enterable) = (entering | stepped(leaving, QUARTER)[0], stepped(passing, QUARTER)[0]);
            for times in [1, 2, 4] {
                entered |= enterable & entered.rotate_left(times * rotation % 64);
                enterable &= enterable.rotate_left(times * rotation % 64);
            }
            let left = leaving | entered & passing;
            square[QUARTER] &= !left;
            square[QUARTER ^ 2] &= !(entered & closes_way_back);
            sinks |= entered & square[SINKS];
            swept[count] = Seed::new(at, entered);
            count += usize::from(entered != 0);
            stepped(left, QUARTER)[1]
        });
        self.swept.len = count;
        sinks != 0
    }

    /// Queues those of the swept cells that can be left by one way.
    #[inline(always)]
    fn leave(&self, way: &WayOut, queue: &mut SeedQueue) {
        // Bounding the two indices here spares the loop their tests.
        let (word, quarter) = (way.word.min(SINKS + MAX_SETS), way.quarter % 4);
        let (words, mut len) = (&self.squares.words[..], queue.len);
        let slots = queue.with_room(len + self.swept.len);
        for seed in &self.swept.slots[..self.swept.len] {
            let square = &words[seed.square as usize];
            let cells = seed.cells & square[word] & square[quarter];
            slots[len] = Seed { cells, ..*seed };
            len += usize::from(cells != 0);
        }
        queue.len = len;
    }

    /// Lists the crossings that led to an arrival, from the last to the first.
    fn retrace(&self, grid: TileGrid, mut arrival: Approach, path: &mut SidePath) {
        loop {
            let ((square, bit), quarter) = (self.squares.locate(arrival.behind(grid.shape)), arrival.heading.quarter());
            let [low, high] =
                self.origins[quarter * self.squares.words.len() + square].map(|bits| (bits >> bit & 1) as usize);
            if low + 2 * high == FROM_SOURCE {
                return;
            }
            arrival = Approach { place: arrival.behind(grid.shape), heading: arrival.heading.turned(low + 2 * high) };
            path.crossings.push((arrival.place, [opposite(arrival.heading.quarter()), quarter]));
        }
    }
}
