//! The latest stretches of a source, as lanes.
//!
//! Some sources are never held whole, and work out a *band* of places when asked. Others are held in another width than
//! their lanes have, and are converted a band at a time. A machine keeps as many of the latest bands as its program's loads
//! span, so a pass in reading order makes each band once, however many neighbours read it.

use bytemuck::cast_slice_mut;

use super::lanes::{Lanes, Width};
use super::loads::copy;
use super::machine::LONGEST_BATCH;
use super::operations::VECTOR;
use super::source::PlaneSlice;
use crate::algorithms::kernels::regions::BAND;
use crate::base::bits::Buffer;
use crate::base::geometry::Shape;

pub struct Bands {
    shape: Shape,
    /// The places in each, and the width of their items.
    length: usize,
    width: Width,
    /// A band's slot is its number modulo this. The slots after those repeat the first, so that the bands of
    /// a stretch always lie side by side.
    ring: usize,
    /// The band that each slot holds.
    held: Vec<Option<usize>>,
    slots: Buffer<u8>,
    /// Room for a source to work in.
    words: Vec<u32>,
    /// By slot, the blocks that lines of sight have left blank.
    blanks: Vec<Vec<bool>>,
}

impl Bands {
    /// For a source that is loaded from so many rows down, into lanes of these widths. `None` if it is better read directly.
    pub fn for_loads(view: PlaneSlice, loads: &[(i64, Width)], shape: Shape) -> Option<Self> {
        let (&(_, width), downs) = (loads.first()?, loads.iter().map(|&(down, _)| down));
        let is_converted = view.items().is_none_or(|(_, size)| size != width as usize) && width != Width::Long;
        let (length, width) = match view {
            PlaneSlice::Regions(..) => (BAND, width),
            PlaneSlice::Steps(_) => (shape.stride(), width),
            PlaneSlice::Sight(lines, _) => {
                (lines.band_length(), if lines.item_size() == 1 { Width::Byte } else { Width::Short })
            }
            PlaneSlice::Longs(_) | PlaneSlice::Map(_) => return None,
            _ => (loads.len() > 2 && is_converted && shape.place_count() > BAND).then_some((BAND, width))?,
        };
        let rows = (downs.clone().max()? - downs.min()?) as usize + 1;
        let ring = match length.is_multiple_of(shape.stride()) && rows == 1 {
            true => 1,
            false => (rows * shape.stride()).min(shape.place_count()).div_ceil(length) + 1,
        };
        let is_repeated = !matches!(view, PlaneSlice::Steps(_) | PlaneSlice::Sight(..));
        let count = ring + if is_repeated { shape.stride().min(LONGEST_BATCH).div_ceil(length) } else { 0 };
        let slots = Buffer::modest((count * length + VECTOR) * width as usize);
        let (held, blanks) = (vec![None; count], vec![Vec::new(); count]);
        Some(Self { shape, length, width, ring, held, slots, words: Vec::new(), blanks })
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.slots
    }

    /// Where in [`Bands::bytes`] the items of some places start, if they lie side by side and have this size.
    #[inline]
    pub fn side_by_side(&mut self, view: PlaneSlice, first: usize, count: usize, size: usize) -> Option<usize> {
        let (first_band, skipped) = (first / self.length, first % self.length);
        let first_slot = first_band % self.ring;
        let start = first_slot * self.length + skipped;
        (size == self.width as usize && start + count <= self.held.len() * self.length).then_some(())?;
        let mut later = 0;
        while later * self.length < skipped + count {
            if self.held[first_slot + later] != Some(first_band + later) {
                self.fill(view, first_slot + later, first_band + later);
            }
            later += 1;
        }
        Some(start * size)
    }

    /// The items from a place to the end of its band, and how many they are.
    pub fn rest_of_band(&mut self, view: PlaneSlice, first: usize) -> (PlaneSlice<'_>, usize) {
        let (count, size) = (self.length - first % self.length, self.width as usize);
        let start = self.side_by_side(view, first, count, size).expect("one band lies in one slot");
        (PlaneSlice::of_lanes(Lanes { bytes: &self.slots[start..][..count * size], width: self.width }), count)
    }

    #[inline(never)]
    fn fill(&mut self, view: PlaneSlice, slot: usize, band: usize) {
        let (size, first) = (self.length * self.width as usize, band * self.length);
        let twin = [slot.wrapping_sub(self.ring), slot + self.ring]
            .into_iter()
            .find(|&twin| self.held.get(twin) == Some(&Some(band)));
        self.held[slot] = Some(band);
        if let Some(twin) = twin {
            return self.slots.copy_within(twin * size..(twin + 1) * size, slot * size);
        }
        let items = &mut self.slots[slot * size..][..size];
        match view {
            PlaneSlice::Regions(regions, property) => regions.fill(property, band, &mut self.words, items),
            PlaneSlice::Sight(lines, tiles) => lines.fill(tiles, band, &mut self.blanks[slot], items),
            PlaneSlice::Steps(levels) if self.width == Width::Word => levels.write_row(band, cast_slice_mut(items)),
            PlaneSlice::Steps(levels) => {
                self.words.resize(self.length, 0);
                levels.write_row(band, &mut self.words);
                copy(PlaneSlice::Words(&self.words), 0, self.width, items);
            }
            _ => {
                let count = self.length.min(self.shape.place_count() - first);
                copy(view, first, self.width, &mut items[..count * self.width as usize]);
            }
        }
    }
}
