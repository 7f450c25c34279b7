//! Reading a source into a register.
//!
//! Where a source already has the lanes side by side, and as wide as the register's, they are not copied but *borrowed*.
//! Other sources are read through [`Bands`] if that pays, and their lanes are borrowed from there.

use super::bands::Bands;
use super::graph::Op;
use super::lanes::{Lane, Width, for_width};
use super::operations::{VECTOR, map};
use super::program::Code;
use super::source::PlaneSlice;
use crate::base::bits::{accelerated, unpack};
use crate::base::topology::{RowCol, Topology};

/// The items that are gathered at a time, and then narrowed together.
const GATHERED: usize = 128;

pub struct Loader<'a> {
    topology: Topology,
    sources: Vec<LoadedSource<'a>>,
}

struct LoadedSource<'a> {
    view: PlaneSlice<'a>,
    /// What [`PlaneSlice::items`] gives, or else nothing.
    items: (&'a [u8], usize),
    bands: Option<Bands>,
}

impl<'a> Loader<'a> {
    pub fn new(code: &Code, views: &[PlaneSlice<'a>], topology: Topology) -> Self {
        let loaded = |(source, &view): (usize, &PlaneSlice<'a>)| {
            let loads = code.instructions.iter().filter_map(|instruction| match instruction.op {
                Op::Load(loaded, [down, _]) if loaded == source => Some((down, instruction.target.width)),
                _ => None,
            });
            let bands = Bands::for_loads(view, &loads.collect::<Vec<_>>(), topology.shape);
            LoadedSource { view, items: view.items().unwrap_or_default(), bands }
        };
        Self { topology, sources: views.iter().enumerate().map(loaded).collect() }
    }

    /// Where in [`Loader::bytes`] the lanes from a position rightwards start, if they can be borrowed.
    #[inline]
    pub fn borrow(&mut self, source: usize, (row, col): RowCol, width: Width, lanes: usize) -> Option<usize> {
        let (shape, size) = (self.topology.shape, width as usize);
        let first =
            shape.checked_place(row, col).filter(|_| !self.topology.wraps && col as usize + lanes <= shape.stride())?;
        let start = match &mut self.sources[source] {
            LoadedSource { view, bands: Some(bands), .. } => bands.side_by_side(*view, first.index(), lanes, size)?,
            LoadedSource { items, .. } => (items.1 == size).then_some(first.index() * size)?,
        };
        (start + size * lanes.next_multiple_of(VECTOR) <= self.bytes(source).len()).then_some(start)
    }

    /// What is held of a source.
    #[inline(always)]
    pub fn bytes(&self, source: usize) -> &[u8] {
        let LoadedSource { items, bands, .. } = &self.sources[source];
        bands.as_ref().map_or(items.0, Bands::bytes)
    }

    /// Reads the places from a position rightwards. Part of that may be off the board, or round its edge.
    pub fn load(&mut self, source: usize, (row, mut col): RowCol, width: Width, mut out: &mut [u8]) {
        let (topology, LoadedSource { view, bands, .. }) = (self.topology, &mut self.sources[source]);
        let last_col = topology.shape.cols as i64 + i64::from(!topology.wraps);
        while !out.is_empty() {
            let position = if topology.wraps { topology.wrapped((row, col)) } else { (row, col) };
            let (view, first, alike) = match (topology.shape.checked_place(position.0, position.1), &mut *bands) {
                (None, _) => (None, 0, if col < 0 { -col as usize } else { out.len() }),
                (Some(first), None) => (Some(*view), first.index(), (last_col + 1 - position.1) as usize),
                (Some(first), Some(bands)) => {
                    let (rest, count) = bands.rest_of_band(*view, first.index());
                    (Some(rest), 0, count.min((last_col + 1 - position.1) as usize))
                }
            };
            let (now, later) = out.split_at_mut(out.len().min(alike.saturating_mul(width as usize)));
            match view {
                Some(view) => copy(view, first, width, now),
                None => now.fill(0),
            }
            (col, out) = (col + alike as i64, later);
        }
    }
}

/// Reads a source that is stored by place, from an index on.
pub fn copy(view: PlaneSlice, first: usize, width: Width, out: &mut [u8]) {
    match view.items() {
        Some((bytes, size)) if size == width as usize => out.copy_from_slice(&bytes[first * size..][..out.len()]),
        _ => for_width!(width, T => copy_as::<T>(view, first, out)),
    }
}

fn copy_as<T: Lane>(view: PlaneSlice, first: usize, out: &mut [u8]) {
    match view {
        PlaneSlice::Bytes(bytes) if size_of::<T>() != 1 => {
            map(&bytes[first..], out, |byte| T::wrapping_from(byte.into()))
        }
        PlaneSlice::Shorts(shorts) if size_of::<T>() != 2 => {
            map(&shorts[first..], out, |short| T::wrapping_from(short.into()))
        }
        PlaneSlice::Words(words) if size_of::<T>() != 4 => {
            map(&words[first..], out, |word| T::wrapping_from(word.into()))
        }
        PlaneSlice::Longs(longs) => map(&longs[first..], out, T::narrow),
        // A plane is a condition, so its lanes are bytes.
        PlaneSlice::Bits(plane) => unpack((first..).step_by(64).map(|start| plane.window(start)), out),
        _ => unreachable!("the others are copied as they are, or are not held by place"),
    }
}

/// Reads a source at any indices.
pub fn gather(view: PlaneSlice, indices: &[i64], width: Width, out: &mut [u8]) {
    let mut items = [0; GATHERED];
    for (indices, out) in indices.chunks(GATHERED).zip(out.chunks_mut(GATHERED * width as usize)) {
        gather_items(view, indices, &mut items);
        copy(PlaneSlice::Longs(&items), 0, width, out);
    }
}

fn gather_items(view: PlaneSlice, indices: &[i64], out: &mut [i64]) {
    #[inline(always)]
    fn each(indices: &[i64], out: &mut [i64], read: impl Fn(usize) -> Option<i64>) {
        for (out, &index) in out.iter_mut().zip(indices) {
            *out = read(usize::try_from(index).unwrap_or(usize::MAX)).unwrap_or(0);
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
        PlaneSlice::Steps(levels) => each(indices, out, |at| Some(levels.mark(at).into())),
        PlaneSlice::Map(slots) => {
            for (out, key) in out.iter_mut().zip(indices) {
                *out = slots.get(key).map_or(0, |&slot| slot.into());
            }
        }
        PlaneSlice::Sight(..) => unreachable!("lines of sight are stored whole before they are read out of order"),
    }
}
