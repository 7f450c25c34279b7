//! What lies along the lines of one heading.

use std::ops::Range;

use super::layers::{BitLayout, Layer, LayerId, Layers, TILE};
use super::redo::{PendingWork, Redo};
use crate::base::bits::accelerated;
use crate::base::error::Result;
use crate::base::geometry::Heading;
use crate::base::watch::Watch;

/// A pass that finds the cells from which a line meets a target: the targets, and each cell that lets the line
/// through to such a cell. The board must not wrap.
pub struct SightPass {
    targets: LayerId,
    through: LayerId,
    heading: Heading,
    redo: Redo,
}

impl SightPass {
    pub fn new(targets: LayerId, through: LayerId, heading: Heading, output: LayerId) -> Self {
        Self { targets, through, heading, redo: Redo::new(vec![targets, through], vec![output]) }
    }

    pub fn run(&mut self, layers: &mut Layers, watch: &Watch) -> Result<()> {
        let (targets, through, (down, right)) = (self.targets, self.through, self.heading.delta());
        self.redo.run(layers, |PendingWork { layers, stale, mut outputs, time }| {
            let (layout, output) = (layers.layout, &mut *outputs[0]);
            // A tile comes after those that its lines lead into, which make it stale if they change what it sees.
            let (band_behind, column_behind) = (-down, -right * layout.bands as isize);
            let done = accelerated(
                #[inline(always)]
                || {
                    let mut done = 0;
                    for index in 0..layout.columns {
                        let column = if right > 0 { layout.columns - 1 - index } else { index };
                        let top = layout.tiles().start + column * layout.bands;
                        let mut left = top..top + layout.bands;
                        while let Some(tile) = take_stale(stale, &mut left, down > 0) {
                            let inputs = [&*layers[targets], &*layers[through], &*output];
                            let found = look(layout, inputs, tile * TILE, (down, right));
                            output.store(layout, tile, &found, time);
                            for behind in [band_behind, column_behind, band_behind + column_behind] {
                                let other = tile.wrapping_add_signed(behind);
                                stale[other] |= output.stamps[other] == time;
                            }
                            done += 1;
                        }
                    }
                    done
                },
            );
            watch.spend(8 * done)
        })
    }
}

/// The first or the last stale one of some tiles, which lose it and those that it comes after.
#[inline(always)]
fn take_stale(stale: &[bool], tiles: &mut Range<usize>, is_last: bool) -> Option<usize> {
    let mut flags = stale[tiles.clone()].iter();
    let tile = tiles.start + if is_last { flags.rposition(|&is| is)? } else { flags.position(|&is| is)? };
    *tiles = if is_last { tiles.start..tile } else { tile + 1..tiles.end };
    Some(tile)
}

/// The tile of the output that begins at a word.
#[inline(always)]
fn look(
    layout: BitLayout,
    [targets, through, output]: [&Layer; 3],
    start: usize,
    delta: (isize, isize),
) -> [u64; TILE] {
    let (down, right) = delta;
    let (targets, through) = (&targets.words[start..][..TILE], &through.words[start..][..TILE]);
    let beside = &output.words[start.wrapping_add_signed(down + right * layout.height() as isize)..][..TILE];
    let ahead = output.words[if down > 0 { start + TILE } else { start - 1 }];
    let words = [targets, through, beside];
    match right {
        0 => look_towards(words, ahead, down, |bits, _| bits, |_| 0),
        1 => look_towards(words, ahead, down, |bits, by| bits >> by, |beside| beside << 63),
        _ => look_towards(words, ahead, down, |bits, by| bits << by, |beside| beside >> 63),
    }
}

/// `pull` brings each cell the bit of one so many steps on in its word, and `cross` that from the next word.
#[inline(always)]
fn look_towards(
    [targets, through, beside]: [&[u64]; 3],
    ahead: u64,
    down: isize,
    pull: impl Fn(u64, u32) -> u64,
    cross: impl Fn(u64) -> u64,
) -> [u64; TILE] {
    let mut found = [0; TILE];
    for row in 0..TILE {
        found[row] = targets[row] | through[row] & cross(beside[row]);
    }
    match down {
        1 => carry_on(&mut found, through, ahead, |step| TILE - 1 - step, pull),
        -1 => carry_on(&mut found, through, ahead, |step| step, pull),
        // Within a word, the distance that has been looked at doubles each time.
        _ => {
            for row in 0..TILE {
                let (mut seen, mut open) = (found[row], through[row]);
                for by in [1, 2, 4, 8, 16, 32] {
                    (seen, open) = (seen | open & pull(seen, by), open & pull(open, by));
                }
                found[row] = seen;
            }
        }
    }
    found
}

/// Passes what is seen from each row to the next, in the order of `row_at`. Each would have to wait for the one
/// before it, so they are taken in pairs, which halves that chain.
#[inline(always)]
fn carry_on(
    found: &mut [u64; TILE],
    through: &[u64],
    mut ahead: u64,
    row_at: impl Fn(usize) -> usize,
    pull: impl Fn(u64, u32) -> u64,
) {
    for pair in 0..TILE / 2 {
        let (near, far) = (row_at(2 * pair), row_at(2 * pair + 1));
        let (seen, open) = (found[far] | through[far] & pull(found[near], 1), through[far] & pull(through[near], 1));
        found[near] |= through[near] & pull(ahead, 1);
        ahead = seen | open & pull(ahead, 2);
        found[far] = ahead;
    }
}
