//! Reading a source into a register.
//!
//! Some sources are never held whole, and work out a *band* of places when asked. Each machine keeps as many of the
//! latest bands as its program's loads span, so a pass in reading order makes each band once.
//!
//! Where a source already has the lanes side by side, and as wide as the register's, they are not copied but *borrowed*.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::graph::Op;
use super::lanes::{Lane, Width, for_width};
use super::machine::LONGEST_BATCH;
use super::operations::{VECTOR, map};
use super::program::Code;
use super::source::PlaneSlice;
use crate::algorithms::kernels::regions;
use crate::base::bits::{Buffer, Plane, accelerated};
use crate::base::topology::{RowCol, Topology};

pub struct Loader {
    topology: Topology,
    /// By source, if it comes in bands.
    bands: Vec<Option<Bands>>,
}

struct Bands {
    /// The places in each, and the bytes for each place.
    length: usize,
    item_size: usize,
    /// The band that each slot holds. A band's slot is its number modulo their count.
    held: Vec<Option<usize>>,
    slots: Buffer<u32>,
    by_run: Box<regions::ByRun>,
}

impl Loader {
    pub fn new(code: &Code, views: &[PlaneSlice], topology: Topology) -> Self {
        let bands = |(source, view): (usize, &PlaneSlice)| {
            let (length, item_size) = match view {
                PlaneSlice::Regions(..) => (regions::BAND, size_of::<u32>()),
                PlaneSlice::Sight(lines, _) => (lines.band_length(), lines.item_size()),
                _ => return None,
            };
            let offsets = code.instructions.iter().filter_map(|instruction| match instruction.op {
                Op::Load(loaded, [down, _]) if loaded == source => Some(down),
                _ => None,
            });
            let count = match offsets.clone().max()? - offsets.clone().min()? {
                _ if offsets.count() == 1 && length > LONGEST_BATCH => 1,
                rows => ((rows as usize + 1) * topology.shape.stride()).div_ceil(length) + 1,
            };
            let slots = Buffer::modest((count * length * item_size).div_ceil(size_of::<u32>()));
            Some(Bands { length, item_size, held: vec![None; count], slots, by_run: Box::new([0; _]) })
        };
        Self { topology, bands: views.iter().enumerate().map(bands).collect() }
    }

    /// Where in [`Loader::bytes`] the lanes from a position rightwards start, if they can be borrowed.
    #[inline]
    pub fn borrow(
        &mut self,
        source: usize,
        view: PlaneSlice,
        (row, col): RowCol,
        width: Width,
        lanes: usize,
    ) -> Option<usize> {
        let (shape, size) = (self.topology.shape, width as usize);
        let first = shape
            .checked_place(row, col)
            .filter(|_| !self.topology.wraps && col as usize + lanes <= shape.stride())?
            .index();
        let start = match &mut self.bands[source] {
            None if view.items()?.1 == size => first * size,
            Some(bands) if bands.item_size == size => {
                let (first_band, last_band) = (first / bands.length, (first + lanes - 1) / bands.length);
                let slot = first_band % bands.held.len();
                (slot + last_band - first_band < bands.held.len()).then_some(())?;
                (first_band..=last_band).for_each(|band| _ = bands.get(view, band));
                (slot * bands.length + first % bands.length) * size
            }
            _ => return None,
        };
        (start + size * lanes.next_multiple_of(VECTOR) <= self.bytes(source, view).len()).then_some(start)
    }

    /// What is held of a source.
    #[inline]
    pub fn bytes<'a>(&'a self, source: usize, view: PlaneSlice<'a>) -> &'a [u8] {
        match &self.bands[source] {
            Some(bands) => cast_slice(&bands.slots),
            None => view.items().map_or(&[], |(bytes, _)| bytes),
        }
    }

    /// Reads the places from a position rightwards. Part of that may be off the board, or round its edge.
    pub fn load(&mut self, source: usize, view: PlaneSlice, (row, mut col): RowCol, width: Width, mut out: &mut [u8]) {
        let (topology, size) = (self.topology, width as usize);
        let last_col = topology.shape.cols as i64 + i64::from(!topology.wraps);
        while !out.is_empty() {
            let position = if topology.wraps { topology.wrapped((row, col)) } else { (row, col) };
            let (view, first, alike) =
                match (topology.shape.checked_place(position.0, position.1), &mut self.bands[source]) {
                    (None, _) => (None, 0, if col < 0 { -col as usize } else { out.len() }),
                    (Some(first), None) => (Some(view), first.index(), (last_col + 1 - position.1) as usize),
                    (Some(first), Some(bands)) => {
                        let (band, first) = (first.index() / bands.length, first.index() % bands.length);
                        let alike = (bands.length - first).min((last_col + 1 - position.1) as usize);
                        (Some(bands.get(view, band)), first, alike)
                    }
                };
            let (now, later) = out.split_at_mut(out.len().min(alike.saturating_mul(size)));
            match view {
                Some(view) => for_width!(width, T => copy::<T>(view, first, now)),
                None => now.fill(0),
            }
            (col, out) = (col + alike as i64, later);
        }
    }
}

impl Bands {
    fn get(&mut self, view: PlaneSlice, band: usize) -> PlaneSlice<'_> {
        let (slot, size) = (band % self.held.len(), self.length * self.item_size);
        let items: &mut [u8] = &mut cast_slice_mut(&mut self.slots)[slot * size..][..size];
        if self.held[slot].replace(band) != Some(band) {
            match view {
                PlaneSlice::Regions(regions, property) => {
                    regions.fill(property, band, &mut self.by_run, cast_slice_mut(items))
                }
                PlaneSlice::Sight(lines, tiles) => lines.fill(tiles, band, items),
                _ => unreachable!("no other source comes in bands"),
            }
        }
        match self.item_size {
            1 => PlaneSlice::Bytes(items),
            2 => PlaneSlice::Shorts(cast_slice(items)),
            _ => PlaneSlice::Words(cast_slice(items)),
        }
    }
}

fn copy<T: Lane>(view: PlaneSlice, first: usize, out: &mut [u8]) {
    match view {
        PlaneSlice::Bytes(bytes) => map(&bytes[first..], out, |byte| T::wrapping_from(byte.into())),
        PlaneSlice::Shorts(shorts) => map(&shorts[first..], out, |short| T::wrapping_from(short.into())),
        PlaneSlice::Words(words) => map(&words[first..], out, |word| T::wrapping_from(word.into())),
        PlaneSlice::Longs(longs) => map(&longs[first..], out, T::narrow),
        PlaneSlice::Bits(plane) => copy_bits(plane, first, out),
        PlaneSlice::Regions(..) | PlaneSlice::Sight(..) | PlaneSlice::Map(_) => {
            unreachable!("these are not held by place")
        }
    }
}

/// A plane is a condition, so its lanes are bytes.
fn copy_bits(plane: &Plane, first: usize, out: &mut [u8]) {
    dispatch!(Level::new(), simd => {
        for (start, out) in (first..).step_by(64).zip(out.chunks_mut(64)) {
            let lanes = mask8x64::from_bitmask(simd, plane.window(start)).select(u8x64::splat(simd, 1), u8x64::splat(simd, 0));
            match out.first_chunk_mut() {
                Some(whole) => lanes.store_array(whole),
                None => out.copy_from_slice(&lanes.as_slice()[..out.len()]),
            }
        }
    });
}

/// Reads a source at any indices.
pub fn gather(view: PlaneSlice, indices: &[i64], width: Width, out: &mut [u8]) {
    for_width!(width, T => gather_as::<T>(view, indices, cast_slice_mut(out)));
}

fn gather_as<T: Lane>(view: PlaneSlice, indices: &[i64], out: &mut [T]) {
    #[inline(always)]
    fn each<T: Lane>(indices: &[i64], out: &mut [T], read: impl Fn(usize) -> Option<i64>) {
        for (out, &index) in out.iter_mut().zip(indices) {
            *out = T::narrow(read(usize::try_from(index).unwrap_or(usize::MAX)).unwrap_or(0));
        }
    }
    match view {
        PlaneSlice::Bytes(bytes) => each(indices, out, |at| Some((*bytes.get(at)?).into())),
        PlaneSlice::Shorts(shorts) => each(indices, out, |at| Some((*shorts.get(at)?).into())),
        PlaneSlice::Words(words) => each(indices, out, |at| Some((*words.get(at)?).into())),
        PlaneSlice::Longs(longs) => each(indices, out, |at| longs.get(at).copied()),
        PlaneSlice::Bits(plane) => each(indices, out, |at| Some((plane.words().get(at / 64)? >> (at % 64) & 1) as i64)),
        PlaneSlice::Regions(regions, property) => accelerated(
            #[inline(always)]
            || {
                each(
                    indices,
                    out,
                    #[inline(always)]
                    |at| Some(regions.property(property, at).into()),
                )
            },
        ),
        PlaneSlice::Map(slots) => {
            for (out, key) in out.iter_mut().zip(indices) {
                *out = T::wrapping_from(slots.get(key).map_or(0, |&slot| slot.into()));
            }
        }
        PlaneSlice::Sight(..) => unreachable!("lines of sight are stored whole before they are read out of order"),
    }
}
