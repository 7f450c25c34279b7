//! The vector code for one block: reading it, transposing it and sweeping it.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, mask8x64, u8x16, u8x64, u16x8, u16x32};

use super::{Block, LineTotal, MOST_TILES, SightLayer, Vector};
use crate::base::bits::prefetch;
use crate::base::geometry::RIM;

/// Past the end of a row it reads the next, whose totals are never kept.
#[inline(always)]
pub fn read_rows<S: Simd>(simd: S, band: &[u8], first: usize, width: usize, is_doubled: bool, block: &mut Block) {
    for (row, out) in block.iter_mut().take(band.len().div_ceil(width)).enumerate() {
        let start = row * width + first;
        // The processor does not foresee so many streams.
        prefetch(band, start + 192);
        let tiles = match band.get(start..start + 64) {
            Some(whole) => u8x64::from_slice(simd, whole),
            None => u8x64::load_array(simd, padded(band.get(start..).unwrap_or_default())),
        };
        if is_doubled { tiles.zip_low(tiles) } else { tiles }.store_array(out);
    }
}

#[cold]
fn padded(tiles: &[u8]) -> Vector {
    let mut vector = [RIM; 64];
    vector[..tiles.len()].copy_from_slice(tiles);
    vector
}

/// A bit for each tile that some rows hold. The tiles are below 16.
#[inline(always)]
pub fn tiles_in<S: Simd>(simd: S, rows: &[Vector]) -> u16 {
    let mut bytes = [0; 2];
    for (half, byte) in bytes.iter_mut().enumerate() {
        let bits = u8x64::block_splat(u8x16::from_fn(simd, |tile| (1_u16 << tile).to_le_bytes()[half]));
        let mut met = u8x64::splat(simd, 0);
        for row in rows {
            met |= bits.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, row));
        }
        *byte = met.as_slice().iter().fold(0, |all, lane| all | lane);
    }
    u16::from_le_bytes(bytes)
}

/// Takes the layers through the steps of a block. `adds` is room to work in.
#[inline(always)]
pub fn sweep<S: Simd, const TALLY: u8, const TWO_PAGES: bool>(
    simd: S,
    layers: &[SightLayer],
    is_backwards: bool,
    tiles: &[Vector],
    states: &mut [Vector],
    adds: &mut [Vector],
    mut totals: Option<&mut [Vector]>,
) {
    totals.iter_mut().for_each(|totals| totals.fill([0; 64]));
    let mut first = 0;
    // The amounts are most often the same in every layer.
    for alike in layers.chunk_by(|one, other| one.adds == other.adds) {
        let table = TileTable::<S, TWO_PAGES>::new(simd, &alike[0].adds);
        let low_bytes = u16x32::splat(simd, if TALLY == LineTotal::Sum as u8 { 0xff } else { 0xffff }).to_bytes();
        for (add, tiles) in adds.iter_mut().zip(tiles) {
            (table.look_up(u8x64::load_array_ref(simd, tiles)) & low_bytes).store_array(add);
        }
        // Two layers at a time share their loads and stores.
        let ((pairs, odd), (paired_states, odd_state)) =
            (alike.as_chunks::<2>(), states[first..first + alike.len()].as_chunks_mut::<2>());
        for (layers, states) in pairs.iter().zip(paired_states) {
            sweep_layers::<S, TALLY, TWO_PAGES, 2>(
                simd,
                layers,
                is_backwards,
                tiles,
                states,
                adds,
                totals.as_deref_mut(),
            );
        }
        if let (Some(layers), Some(states)) = (odd.first_chunk(), odd_state.first_chunk_mut()) {
            sweep_layers::<S, TALLY, TWO_PAGES, 1>(
                simd,
                layers,
                is_backwards,
                tiles,
                states,
                adds,
                totals.as_deref_mut(),
            );
        }
        first += alike.len();
    }
    for total in totals.filter(|_| TALLY == LineTotal::Any as u8).unwrap_or_default() {
        u8x64::load_array_ref(simd, total).min(1).store_array(total);
    }
}

#[inline(always)]
fn sweep_layers<S: Simd, const TALLY: u8, const TWO_PAGES: bool, const N: usize>(
    simd: S,
    layers: &[SightLayer; N],
    is_backwards: bool,
    tiles: &[Vector],
    states: &mut [Vector; N],
    adds: &[Vector],
    totals: Option<&mut [Vector]>,
) {
    let mut tables = [[TileTable::<S, TWO_PAGES>::new(simd, &layers[0].reads); 2]; N];
    let mut seen = [u8x64::splat(simd, 0); N];
    for layer in 0..N {
        tables[layer] = [TileTable::new(simd, &layers[layer].reads), TileTable::new(simd, &layers[layer].keeps)];
        seen[layer] = u8x64::load_array_ref(simd, &states[layer]);
    }
    let (steps, adds) = (tiles.len(), &adds[..tiles.len()]);
    let (mut step, change) = if is_backwards { (steps.wrapping_sub(1), usize::MAX) } else { (0, 1) };
    let mut totals = totals.map(|totals| &mut totals[..steps]);
    while step < steps {
        let (here, amount) = (u8x64::load_array_ref(simd, &tiles[step]), u8x64::load_array_ref(simd, &adds[step]));
        if let Some(totals) = &mut totals {
            let mut total = u8x64::load_array_ref(simd, &totals[step]);
            for layer in 0..N {
                total = read::<S, TALLY>(total, seen[layer], tables[layer][0].look_up(here));
            }
            total.store_array(&mut totals[step]);
        }
        for layer in 0..N {
            seen[layer] = add::<S, TALLY>(seen[layer] & tables[layer][1].look_up(here), amount);
        }
        step = step.wrapping_add(change);
    }
    for layer in 0..N {
        seen[layer].store_array(&mut states[layer]);
    }
}

/// Takes some bits of a layer into the totals, which have none there yet.
#[inline(always)]
fn read<S: Simd, const TALLY: u8>(totals: u8x64<S>, seen: u8x64<S>, bits: u8x64<S>) -> u8x64<S> {
    match TALLY == LineTotal::Any as u8 {
        true => totals | seen & bits,
        false => mask8x64::from_vector(bits.bitcast::<i8x64<S>>()).select(seen, totals),
    }
}

#[inline(always)]
fn add<S: Simd, const TALLY: u8>(seen: u8x64<S>, amount: u8x64<S>) -> u8x64<S> {
    if TALLY == LineTotal::Any as u8 {
        seen | amount
    } else if TALLY == LineTotal::Greatest as u8 {
        seen.max(amount)
    } else {
        (seen.bitcast::<u16x32<S>>() + amount.bitcast::<u16x32<S>>()).to_bytes()
    }
}

/// A table by tile, in pages of 16.
#[derive(Clone, Copy)]
struct TileTable<S: Simd, const TWO_PAGES: bool>([u8x64<S>; 2]);

impl<S: Simd, const TWO_PAGES: bool> TileTable<S, TWO_PAGES> {
    #[inline(always)]
    fn new(simd: S, table: &[u8; MOST_TILES]) -> Self {
        let (first, second) = (u8x16::from_slice(simd, &table[..16]), u8x16::from_slice(simd, &table[16..]));
        Self([u8x64::block_splat(first), u8x64::block_splat(second)])
    }

    #[inline(always)]
    fn look_up(&self, tiles: u8x64<S>) -> u8x64<S> {
        if !TWO_PAGES {
            return self.0[0].swizzle_dyn_within_blocks(tiles);
        }
        let (is_first, index) = ((tiles & 15).simd_eq(tiles), tiles & 15);
        is_first.select(self.0[0].swizzle_dyn_within_blocks(index), self.0[1].swizzle_dyn_within_blocks(index))
    }
}

/// Transposes by small squares of `N` items, which are 16 bytes wide. Each takes a few perfect shuffles.
#[inline(always)]
pub fn transpose<S: Simd, const N: usize>(simd: S, from: &Block, to: &mut Block) {
    for down in 0..4 {
        for across in 0..4 {
            let mut rows = [u8x16::splat(simd, 0); N];
            for (row, vector) in rows.iter_mut().zip(&from[N * down..]) {
                *row = u8x16::from_slice(simd, &vector[16 * across..][..16]);
            }
            rows = shuffle(shuffle(shuffle(rows)));
            if N == 16 {
                rows = shuffle(rows);
            }
            for (row, vector) in rows.iter().zip(&mut to[N * across..]) {
                row.store_slice(&mut vector[16 * down..][..16]);
            }
        }
    }
}

#[inline(always)]
fn shuffle<S: Simd, const N: usize>(rows: [u8x16<S>; N]) -> [u8x16<S>; N] {
    let mut shuffled = rows;
    for at in 0..N / 2 {
        (shuffled[2 * at], shuffled[2 * at + 1]) = if N == 16 {
            rows[at].interleave(rows[at + N / 2])
        } else {
            let (low, high) = rows[at].bitcast::<u16x8<S>>().interleave(rows[at + N / 2].bitcast::<u16x8<S>>());
            (low.to_bytes(), high.to_bytes())
        };
    }
    shuffled
}
