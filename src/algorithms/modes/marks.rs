//! By place, the modes that are of no more use there: those that have been there, and all that they cover.
//!
//! A place's mark is `N` words. The lowest bits are its tile, so that one load serves a move, and each mode has a bit
//! above those. A search mostly waits for its marks, so the narrowest word that holds them is the fastest.

use bytemuck::Pod;
use num_traits::{AsPrimitive, PrimInt};

use super::search::{ROOM, Visit};
use super::simulation::Covering;
use super::table::{FINISHED, MoveRows};
use crate::algorithms::kernels::TileGrid;
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::Place;

/// The bits of a mark that come before those of the modes.
pub fn tile_bits(rows: &MoveRows) -> usize {
    rows.tiles.next_power_of_two().ilog2() as usize
}

pub trait MarkWord: PrimInt + Pod + From<u8> + AsPrimitive<u8> {}

impl MarkWord for u8 {}
impl MarkWord for u16 {}
impl MarkWord for u32 {}
impl MarkWord for u64 {}

pub struct ModeMarks<W, const N: usize> {
    words: Buffer<W>,
    tile_mask: u8,
    /// By mode, those that it covers, itself included.
    covers: [[W; N]; 256],
    /// By mode, just itself.
    own: [[W; N]; 256],
    /// By entry of the table, what its mode covers. It is empty if the move is refused.
    gains: Vec<[W; N]>,
}

#[inline(always)]
fn union<W: MarkWord, const N: usize>(these: [W; N], those: [W; N]) -> [W; N] {
    std::array::from_fn(|word| these[word] | those[word])
}

impl<W: MarkWord, const N: usize> ModeMarks<W, N> {
    pub fn new(grid: TileGrid, rows: &MoveRows, covering: &Covering) -> Result<Self> {
        let (none, bits, tile_bits) = ([W::zero(); N], 8 * size_of::<W>(), tile_bits(rows));
        let sets = |holds: &dyn Fn(u8, u8) -> bool| {
            let mut sets = [none; 256];
            for (one, other) in covering.pairs().filter(|&(one, other)| holds(one, other)) {
                let (set, bit) = (&mut sets[usize::from(one)], tile_bits + usize::from(other));
                set[bit / bits] = set[bit / bits] | W::one() << (bit % bits);
            }
            sets
        };
        let (covers, own) = (sets(&|one, other| covering.covers(one, other)), sets(&|one, other| one == other));
        let gains =
            rows.entries.iter().map(|to| if to.is_allowed { covers[usize::from(to.outlook.mode)] } else { none });
        grid.watch.afford(size_of::<[W; N]>() * grid.tiles.len())?;
        let mut words: Buffer<W> = Buffer::zeroed(N * grid.tiles.len())?;
        let by_place = words.as_chunks_mut::<N>().0;
        by_place.iter_mut().zip(grid.tiles).for_each(|(mark, &tile)| mark[0] = tile.into());
        rows.finish_tiles.iter().for_each(|(place, &tile)| by_place[place.index()][0] = tile.into());
        Ok(Self { words, tile_mask: ((1_u32 << tile_bits) - 1) as u8, covers, own, gains: gains.collect() })
    }

    /// Marks a mode, and all that it covers unless it is to be marked `alone`. Says whether it was new.
    #[inline(always)]
    pub fn insert(&mut self, place: Place, mode: u8, alone: bool) -> bool {
        let (mark, more) =
            (&mut self.words.as_chunks_mut().0[place.index()], if alone { &self.own } else { &self.covers });
        let known = *mark;
        *mark = union(known, more[usize::from(mode)]);
        known != *mark
    }

    /// Takes up to 64 moves of menus, to which the place left has been added. Gives a bit for each that leads to a
    /// new mode, and marks those if asked to.
    #[inline(always)]
    pub fn sift<const MARKS: bool>(&mut self, tries: &[u64]) -> u64 {
        let (by_place, gains, mut useful) = (self.words.as_chunks_mut::<N>().0, &self.gains[..], 0);
        let tile_mask = self.tile_mask;
        for &packed in tries {
            let mark = &mut by_place[packed as u32 as usize];
            let all = union(*mark, gains[(packed >> 32) as usize + usize::from(mark[0].as_() & tile_mask)]);
            useful = 2 * useful + u64::from(all != *mark);
            if MARKS {
                *mark = all;
            }
        }
        useful.reverse_bits() >> (64 - tries.len())
    }

    /// Makes the moves from some states one by one, and lists and marks those that lead to a new mode. Says how
    /// many they are, and whether one of the states finishes. It pays only if the processor can foresee its branch.
    #[inline(always)]
    pub fn advance(
        &mut self,
        rows: &MoveRows,
        visits: impl Iterator<Item = Visit>,
        found: &mut [Visit; ROOM],
    ) -> (usize, bool) {
        let (by_place, gains) = (self.words.as_chunks_mut::<N>().0, &self.gains[..]);
        let (menus, entries, tile_mask) = (&rows.menus[..], &rows.entries[..gains.len()], self.tile_mask);
        let (mut count, mut finishes) = (0, false);
        for Visit { place, outlook } in visits {
            finishes |= outlook.menu == FINISHED;
            let menu = &menus[usize::from(outlook.menu)];
            let mut take = |packed: u64| {
                let packed = packed.wrapping_add(place.0.into());
                let mark = &mut by_place[packed as u32 as usize];
                let entry = (packed >> 32) as usize + usize::from(mark[0].as_() & tile_mask);
                let all = union(*mark, gains[entry]);
                if all != *mark {
                    *mark = all;
                    found[count % ROOM] = Visit { place: Place(packed as u32), outlook: entries[entry].outlook };
                    count += 1;
                }
            };
            match outlook.moves {
                // Most menus have every step but the one back.
                3 => {
                    take(menu[0]);
                    take(menu[1]);
                    take(menu[2]);
                }
                moves => menu.iter().copied().take(moves.into()).for_each(take),
            }
        }
        (count, finishes)
    }

    /// The table's tile for the index of a place.
    #[inline(always)]
    pub fn tiles(&self) -> impl Fn(u32) -> usize {
        let (by_place, tile_mask) = (self.words.as_chunks::<N>().0, self.tile_mask);
        move |place| (by_place[place as usize][0].as_() & tile_mask).into()
    }
}
