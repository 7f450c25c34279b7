//! The search with one queue of cells, and a byte for each place.
//!
//! An entry holds its own level, so nothing happens between two levels, however few cells they have. A cell's open
//! neighbours are queued with one vector store, and only after the next cell has been looked at: a processor may not
//! start a load until it knows where the earlier stores go.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::{Extent, OnNotable, Orders, Wave, WaveLevels, Ways};
use crate::base::bits::{Buffer, Plane, accelerated, ones, prefetch};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::base::watch::Watch;

/// In the order of the places that they lead to. Bit `i` of a place says that it can still be entered by step `i`.
const STEPS: [Heading; 4] = [Heading::UP, Heading::LEFT, Heading::RIGHT, Heading::DOWN];
const OPEN: u8 = 0x0f;
const NOTABLE: u8 = 0x80;

/// An entry is a place in its low half, and a level in its high half.
const NEXT_LEVEL: u64 = 1 << 32;
/// Marks the rival's entries. They come before the others of their level.
const RIVAL: u64 = 1 << 63;
const FIRST_ROOM: usize = 1024;

struct CellQueue {
    places: Buffer<u8>,
    stride: usize,
    /// For each set of steps, what they add to an entry.
    changes: [[u64; 4]; 16],
    /// Those from `head` to `tail` are waiting.
    entries: Vec<u64>,
    head: usize,
    tail: usize,
    /// The latest entry that was taken.
    last: u64,
}

fn level_of(entry: u64) -> u32 {
    ((entry & !RIVAL) / NEXT_LEVEL) as u32
}

pub fn search(shape: Shape, ways: Ways, wave: Wave, watch: &Watch, visit: OnNotable) -> Result<Extent> {
    let is_directed = !ways.by_heading.is_empty();
    let places = as_bytes(ways, watch)?;
    let mut changes = [[0; 4]; 16];
    for (steps, changes) in (0..).zip(&mut changes) {
        let change = |step: usize| NEXT_LEVEL.wrapping_add_signed(shape.offset(STEPS[step]) as i64);
        changes.iter_mut().zip(ones(steps)).for_each(|(to, step)| *to = change(step));
    }
    let mut queue =
        CellQueue { places, stride: shape.stride(), changes, entries: Vec::new(), head: 0, tail: 0, last: 0 };
    wave.rival.iter().flat_map(|rival| &rival.cells).for_each(|&cell| queue.enter(cell, RIVAL));
    wave.starts.iter().for_each(|&cell| queue.enter(cell, 0));

    let mut noted = wave.notes_levels.then(|| WaveLevels::room(shape, watch)).transpose()?;
    let (mut orders, levels) = (Orders::default(), noted.as_deref_mut().unwrap_or_default());
    // An entry of a notable cell is taken up again once the caller has seen it.
    let mut is_seen = false;
    while queue.head < queue.tail {
        queue.make_room();
        let before = queue.head;
        let is_at_notable = match is_directed {
            true => queue.spread::<true>(levels, is_seen),
            false => queue.spread::<false>(levels, is_seen),
        };
        watch.spend(queue.head - before)?;
        is_seen = false;
        if is_at_notable {
            let entry = queue.entries[queue.head];
            let (cell, level) = (Place(entry as u32), level_of(entry));
            is_seen = visit(cell, level.into(), &mut orders)?;
            levels.get_mut(cell.index()).into_iter().for_each(|known| *known = level + 1);
            (queue.last, queue.head) = (entry, queue.head + usize::from(!is_seen || orders.stop));
            if orders.stop {
                queue.visit_rest_of_level(level, &mut orders, visit)?;
                return Ok(Extent { last_level: level, is_complete: false, levels: noted.map(WaveLevels::ByPlace) });
            }
            for cell in orders.cells.drain(..) {
                if queue.places[cell.index()] & OPEN != 0 {
                    queue.enter(cell, u64::from(level + 1) * NEXT_LEVEL);
                }
            }
        }
    }
    let is_complete = accelerated(|| queue.places.iter().fold(0, |all, place| all | place)) & OPEN == 0;
    Ok(Extent { last_level: level_of(queue.last), is_complete, levels: noted.map(WaveLevels::ByPlace) })
}

fn as_bytes(Ways { open, by_heading, notable }: Ways, watch: &Watch) -> Result<Buffer<u8>> {
    watch.afford(64 * open.words().len())?;
    let mut places = Buffer::zeroed(64 * open.words().len())?;
    let mut add = |cells: &Plane, bits: u8| {
        dispatch!(Level::new(), simd => {
            for (places, &word) in places.as_chunks_mut::<64>().0.iter_mut().zip(cells.words()) {
                let known = u8x64::load_array_ref(simd, places);
                mask8x64::from_bitmask(simd, word).select(known | bits, known).store_array(places);
            }
        });
    };
    match by_heading.is_empty() {
        true => add(&open, OPEN),
        false => (0..).zip(STEPS).for_each(|(step, heading)| add(&by_heading[heading.index()], 1 << step)),
    }
    notable.iter().flat_map(Plane::iter).for_each(|cell| places[cell.index()] |= NOTABLE);
    Ok(places)
}

/// Writes the entries that a set of steps lead to, and gives the new tail.
#[inline(always)]
fn queue_steps(entries: &mut [u64], tail: usize, from: u64, changes: &[[u64; 4]; 16], steps: usize) -> usize {
    let mut reached = changes[steps % 16];
    reached.iter_mut().for_each(|change| *change = from.wrapping_add(*change));
    entries[tail..][..4].copy_from_slice(&reached);
    tail + steps.count_ones() as usize
}

impl CellQueue {
    /// Enters a cell whether or not it is open. `stamp` is the rest of its entry.
    fn enter(&mut self, cell: Place, stamp: u64) {
        if self.tail == self.entries.len() {
            self.make_room();
        }
        self.places[cell.index()] &= NOTABLE;
        self.entries[self.tail] = stamp | u64::from(cell.0);
        self.tail += 1;
    }

    /// Moves the entries to the front if they have come near the end.
    fn make_room(&mut self) {
        if self.tail + FIRST_ROOM / 4 > self.entries.len() {
            self.entries.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
            let roomy = if self.tail < 1 << 16 { 4 * self.tail } else { self.tail * 3 / 2 };
            self.entries.resize(self.entries.len().max(roomy + FIRST_ROOM), 0);
        }
    }

    /// Goes on from the entries until they or the room run out, or else up to a notable cell, and says if it was that.
    /// `is_seen` lets the first entry pass even so.
    fn spread<const IS_DIRECTED: bool>(&mut self, levels: &mut [u32], is_seen: bool) -> bool {
        accelerated(
            #[inline(always)]
            || match levels.is_empty() {
                true => self.spread_noting::<IS_DIRECTED>(is_seen, |_| {}),
                false => {
                    let (levels, two_rows) = (&mut *levels, 2 * self.stride);
                    self.spread_noting::<IS_DIRECTED>(is_seen, move |entry| {
                        prefetch(levels, (entry as u32 as usize).wrapping_sub(two_rows));
                        prefetch(levels, entry as u32 as usize + two_rows);
                        if entry & RIVAL == 0 {
                            levels[entry as u32 as usize] = (entry / NEXT_LEVEL) as u32 + 1;
                        }
                    })
                }
            },
        )
    }

    #[inline(always)]
    fn spread_noting<const IS_DIRECTED: bool>(&mut self, is_seen: bool, mut note: impl FnMut(u64)) -> bool {
        let stride = self.stride as u32 as usize;
        assert!(stride > 1, "a board has a frame");
        let (places, entries, changes) = (&mut self.places[..], &mut self.entries[..], &self.changes);
        let (mut head, mut tail, mut last) = (self.head, self.tail, self.last);
        let (passed, room) = (if is_seen { head } else { usize::MAX }, entries.len() - 2 * STEPS.len());
        // The steps from `last` that have been made, and not yet queued.
        let mut made = 0;
        let is_at_notable = loop {
            if head == tail {
                tail = queue_steps(entries, tail, last, changes, std::mem::take(&mut made));
            }
            if head == tail || tail >= room {
                break false;
            }
            let entry = entries[head];
            let near = &mut places[(entry as u32).wrapping_sub(stride as u32) as usize..][..2 * stride + 1];
            if near[stride] & NOTABLE != 0 && entry & RIVAL == 0 && head != passed {
                break true;
            }
            let targets = [0, stride - 1, stride + 1, 2 * stride];
            let states = [near[targets[0]], near[targets[1]], near[targets[2]], near[targets[3]]];
            for step in 0..4 {
                let stays_open = IS_DIRECTED && states[step] >> step & 1 == 0;
                near[targets[step]] = states[step] & if stays_open { u8::MAX } else { NOTABLE };
            }
            note(entry);
            tail = queue_steps(entries, tail, last, changes, made);
            made = usize::from(states[0] & 1 | states[1] & 2 | states[2] & 4 | states[3] & 8);
            (last, head) = (entry, head + 1);
        };
        (self.head, self.tail, self.last) = (head, queue_steps(entries, tail, last, changes, made), last);
        is_at_notable
    }

    /// A search that is stopped still shows the caller all the notable cells of its last level.
    fn visit_rest_of_level(&self, level: u32, orders: &mut Orders, visit: OnNotable) -> Result<()> {
        for &entry in self.entries[self.head..self.tail].iter().take_while(|&&entry| level_of(entry) == level) {
            if self.places[entry as u32 as usize] & NOTABLE != 0 {
                visit(Place(entry as u32), level.into(), orders)?;
            }
        }
        Ok(())
    }
}
