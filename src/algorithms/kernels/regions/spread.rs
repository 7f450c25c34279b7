//! Giving each place of a band the value of its run.
//!
//! Eight places hold at most eight runs, so one shuffle picks their values, 16 bits at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u16x8, u16x32};

use super::{BAND, below};

/// A value for each run of a band, and room to read a whole word's past the last.
const RUNS: usize = BAND + 96;
/// The values, and then their halves.
pub const ROOM: usize = 2 * RUNS;

/// By which of eight places end a run, the shuffle that gives each its run's value.
static ORDERS: [[u8; 16]; 256] = {
    let (mut table, mut at) = ([[0; 16]; 256], 0_usize);
    while at < 256 * 16 {
        let (ends, byte) = (at / 16, at % 16);
        table[ends][byte] = (2 * (ends & ((1 << (byte / 2)) - 1)).count_ones() as usize + byte % 2) as u8;
        at += 1;
    }
    table
};

/// By which of eight places are members, all ones for those.
static MASKS: [[u16; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = u16::MAX * ((at / 8) >> (at % 8) & 1) as u16;
        at += 1;
    }
    table
};

/// `room` opens with the values of so many runs. A place that is no member gets 0.
pub fn spread(members: &[u64], ends: &[u64], runs: usize, room: &mut [u32], items: &mut [u8]) {
    let (values, halves) = room.split_at_mut(RUNS);
    let (lows, highs) = bytemuck::cast_slice_mut::<u32, u16>(halves).split_at_mut(RUNS);
    dispatch!(Level::new(), simd => {
        let pairs = bytemuck::cast_slice::<u32, u16>(&values[..runs.next_multiple_of(32)]).as_chunks::<64>().0;
        for (pairs, (lows, highs)) in pairs.iter().zip(lows.as_chunks_mut().0.iter_mut().zip(highs.as_chunks_mut().0)) {
            let (low, high) = u16x32::from_slice(simd, &pairs[..32]).deinterleave(u16x32::from_slice(simd, &pairs[32..]));
            low.store_array(lows);
            high.store_array(highs);
        }
        match items.len() / BAND {
            1 => spread_as::<_, 1>(simd, members, ends, [lows, highs], items),
            2 => spread_as::<_, 2>(simd, members, ends, [lows, highs], items),
            _ => spread_as::<_, 4>(simd, members, ends, [lows, highs], items),
        }
    });
}

#[inline(always)]
fn spread_as<S: Simd, const SIZE: usize>(
    simd: S,
    members: &[u64],
    ends: &[u64],
    halves: [&[u16]; 2],
    items: &mut [u8],
) {
    let mut run = 0;
    for ((&members, &ends), items) in members.iter().zip(ends).zip(items.chunks_exact_mut(64 * SIZE)) {
        let (lows, highs) = (&halves[0][run..][..72], &halves[1][run..][..72]);
        for eight in 0..8 {
            let order = u8x16::load_array_ref(simd, &ORDERS[usize::from(ends.to_le_bytes()[eight])]);
            let mask = u16x8::load_array_ref(simd, &MASKS[usize::from(members.to_le_bytes()[eight])]);
            let (ended, items) =
                (below(ends, 8 * eight).count_ones() as usize, &mut items[8 * SIZE * eight..][..8 * SIZE]);
            let low = u16x8::from_slice(simd, &lows[ended..][..8]).swizzle_dyn(order) & mask;
            if SIZE == 1 {
                items.copy_from_slice(&low.narrow(low).as_slice()[..8]);
            } else if SIZE == 2 {
                low.to_bytes().store_slice(items);
            } else {
                let (first, second) =
                    low.interleave(u16x8::from_slice(simd, &highs[ended..][..8]).swizzle_dyn(order) & mask);
                first.to_bytes().store_slice(&mut items[..16]);
                second.to_bytes().store_slice(&mut items[16..]);
            }
        }
        run += ends.count_ones() as usize;
    }
}
