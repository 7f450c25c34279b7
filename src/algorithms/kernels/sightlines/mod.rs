//! A total along every straight line of sight, where what a line sees depends on the tile that it starts from.
//!
//! The board is swept against the heading, a vector of lines at a time. Each line keeps, in one *layer* for each
//! sort of starting tile, what would be seen from here on. A cell reads its own layer, and then takes its place in
//! every layer with one mask and one addition. The masks and the amounts come from byte shuffles.
//!
//! In the flat board, a heading that is not sideways is a matrix whose columns are the lines: the rim between two
//! lines resets the layers. Sideways, each block is transposed first.
//!
//! The totals of a whole board would cost more to store than to work out, so they are made a *band* of places at a time.
//!
//! Where few tiles add anything, as when a line only asks whether it gets to the rim, most blocks are *quiet*: none of
//! their tiles adds, or reads or stops what the lines bring in. Those are passed over.

mod vectors;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use self::vectors::{read_rows, sweep, tiles_in, transpose};
use super::TileGrid;
use crate::base::bits::{Buffer, ones, prefetch};
use crate::base::error::Result;
use crate::base::geometry::{Heading, RIM, Shape};
use crate::base::parallel::{in_parallel, parts};

/// Every tile is below this.
pub const MOST_TILES: usize = 32;
/// The steps along its lines that a block takes.
const STEPS: usize = 64;

/// A byte or two for each of some lines.
type Vector = [u8; 64];
/// A vector for each step.
type Block = [Vector; STEPS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LineTotal {
    /// The union of bits. A layer holds eight sorts of starting tile, a bit for each.
    Any,
    Greatest,
    /// In 16 bits, which no sum overflows.
    Sum,
}

/// Tables by tile. Nothing goes on through the rim.
#[derive(Clone, Copy, Default)]
pub struct SightLayer {
    /// The bits of the layer that a line from the tile reads. Unless the tally is [`LineTotal::Any`], all or none.
    pub reads: [u8; MOST_TILES],
    /// What a line gains by entering the tile.
    pub adds: [u8; MOST_TILES],
    /// The bits of the layer whose lines go on through the tile.
    pub keeps: [u8; MOST_TILES],
}

pub struct Sightlines {
    sweep: LineSweep,
    /// By vector of lines, band and layer: the state in which the sweep enters the band. There are none sideways,
    /// or for a lone band, where each line starts from nothing.
    entries: Buffer<Vector>,
}

struct LineSweep {
    shape: Shape,
    heading: Heading,
    tally: LineTotal,
    layers: Vec<SightLayer>,
    /// Whether some tile is past the 16 that one shuffle looks up.
    has_two_pages: bool,
    /// Given if quiet blocks are to be looked for.
    blocks: Option<Arc<BlockTiles>>,
}

/// By band and then vector, the tiles of each block, for the four headings and totals of one byte.
pub struct BlockTiles(Vec<u16>);

impl BlockTiles {
    /// Every tile is below this.
    pub const MOST_TILES: usize = u16::BITS as usize;

    pub fn new(TileGrid { tiles, shape, .. }: TileGrid) -> Self {
        let (mut sets, mut block) = (Vec::new(), [[RIM; 64]; STEPS]);
        for band in tiles.chunks(STEPS * shape.stride()) {
            for first in (0..shape.stride()).step_by(size_of::<Vector>()) {
                sets.push(dispatch!(Level::new(), simd => {
                    read_rows(simd, band, first, shape.stride(), false, &mut block);
                    tiles_in(simd, &block[..band.len() / shape.stride()])
                }));
            }
        }
        Self(sets)
    }
}

/// What a sweep of one block works on.
#[repr(align(64))]
struct Scratch {
    tiles: Block,
    adds: Block,
    totals: Block,
    spare: Block,
}

impl Sightlines {
    pub fn new(
        grid: TileGrid,
        heading: Heading,
        tally: LineTotal,
        layers: Vec<SightLayer>,
        highest_tile: u8,
        blocks: Option<Arc<BlockTiles>>,
    ) -> Result<Self> {
        let sweep = LineSweep { shape: grid.shape, heading, tally, layers, has_two_pages: highest_tile >= 16, blocks };
        if sweep.is_sideways() || sweep.bands() == 1 {
            return Ok(Self { sweep, entries: Buffer::zeroed(0)? });
        }
        let (vectors, per_vector) = (sweep.width().div_ceil(sweep.lines()), sweep.bands() * sweep.layers.len());
        grid.watch.afford(vectors * per_vector * size_of::<Vector>())?;
        let mut entries = Buffer::zeroed(vectors * per_vector)?;
        let mut rest = &mut entries[..];
        let share = |part: std::ops::Range<usize>| Some((part.start, rest.split_off_mut(..part.len() * per_vector)?));
        let work = if sweep.blocks.is_some() { 0 } else { grid.shape.cell_count() };
        let jobs = parts(0..vectors, work, grid.watch).into_iter().filter_map(share).collect();
        in_parallel(jobs, |(first, entries)| sweep.find_entries(grid, first, entries))
            .into_iter()
            .collect::<Result<()>>()?;
        Ok(Self { sweep, entries })
    }

    /// The bytes of each total.
    pub fn item_size(&self) -> usize {
        self.sweep.item_size()
    }

    /// The places in a band.
    pub fn band_length(&self) -> usize {
        self.sweep.band_length().min(self.sweep.shape.place_count())
    }

    /// Writes the total of each place of a band. That of the rim is 0. `blanks` remembers which blocks of `totals` hold
    /// only zeros. It is empty while all of them do.
    pub fn fill(&self, tiles: &[u8], band: usize, blanks: &mut Vec<bool>, totals: &mut [u8]) {
        let sweep = &self.sweep;
        let (tiles, layers, bands) = (sweep.band(tiles, band), sweep.layers.len(), sweep.bands());
        let (vectors, mut states) = (sweep.width().div_ceil(sweep.lines()), vec![[0; 64]; layers]);
        let mut scratch = Scratch::new();
        blanks.resize(vectors, true);
        for count in 0..vectors {
            let vector = if sweep.is_sideways() && sweep.is_backwards() { vectors - 1 - count } else { count };
            if !sweep.is_sideways() {
                let [entry, next] = [vector, vector + 1].map(|vector| (vector * bands + band) * layers);
                match self.entries.get(entry..entry + layers) {
                    Some(entries) => states.copy_from_slice(entries),
                    None => states.fill([0; 64]),
                }
                (next..next + layers).for_each(|entry| prefetch(&self.entries, entry));
            }
            let is_quiet = sweep.is_quiet(band, vector, &states);
            let was_blank = std::mem::replace(&mut blanks[vector], is_quiet);
            if is_quiet {
                if !was_blank {
                    sweep.write_block(&[[0; 64]; STEPS], vector, totals);
                }
                continue;
            }
            let rows = sweep.read_block(tiles, vector, &mut scratch.tiles);
            let written = if sweep.is_sideways() {
                sweep.transpose(&scratch.tiles, &mut scratch.spare);
                sweep.run(&scratch.spare[..sweep.lines()], &mut states, &mut scratch.adds, Some(&mut scratch.totals));
                sweep.transpose(&scratch.totals, &mut scratch.spare);
                &scratch.spare
            } else {
                sweep.run(&scratch.tiles[..rows], &mut states, &mut scratch.adds, Some(&mut scratch.totals));
                &scratch.totals
            };
            sweep.write_block(&written[..rows], vector, totals);
        }
    }
}

/// Kept apart, so that a whole vector is never copied by a call.
#[cold]
#[inline(never)]
fn write_rest(totals: &Vector, row: &mut [u8]) {
    row.copy_from_slice(&totals[..row.len()]);
}

impl Scratch {
    fn new() -> Self {
        let empty = [[RIM; 64]; STEPS];
        Self { tiles: empty, adds: empty, totals: empty, spare: empty }
    }
}

impl LineSweep {
    fn is_sideways(&self) -> bool {
        self.heading.delta().0 == 0
    }

    /// Whether the sweep goes against reading order.
    fn is_backwards(&self) -> bool {
        self.shape.offset(self.heading) > 0
    }

    fn item_size(&self) -> usize {
        if self.tally == LineTotal::Sum { 2 } else { 1 }
    }

    /// How many a vector holds.
    fn lines(&self) -> usize {
        size_of::<Vector>() / self.item_size()
    }

    /// That of the matrix.
    fn width(&self) -> usize {
        if self.is_sideways() { self.shape.stride() } else { self.shape.offset(self.heading).unsigned_abs() }
    }

    fn band_length(&self) -> usize {
        self.width() * if self.is_sideways() { self.lines() } else { STEPS }
    }

    fn bands(&self) -> usize {
        self.shape.place_count().div_ceil(self.band_length())
    }

    fn band<'t>(&self, tiles: &'t [u8], band: usize) -> &'t [u8] {
        &tiles[band * self.band_length()..tiles.len().min((band + 1) * self.band_length())]
    }

    /// Whether a block's totals are all 0, and it leaves the layers as it finds them.
    fn is_quiet(&self, band: usize, vector: usize, states: &[Vector]) -> bool {
        let Some(blocks) = &self.blocks else { return false };
        let tiles = blocks.0[band * self.shape.stride().div_ceil(size_of::<Vector>()) + vector];
        self.layers.iter().zip(states).all(|(SightLayer { reads, adds, keeps }, state)| {
            let by_eights = bytemuck::cast::<Vector, [u64; 8]>(*state).iter().fold(0, |all, eight| all | eight);
            let brought = by_eights.to_le_bytes().iter().fold(0, |all, line| all | line);
            ones(tiles.into()).all(|tile| adds[tile] | brought & (reads[tile] | !keeps[tile]) == 0)
        })
    }

    /// Sweeps the vectors of lines from `first` on, only to note their states between the bands.
    fn find_entries(&self, grid: TileGrid, first: usize, entries: &mut [Vector]) -> Result<()> {
        let (bands, layers, mut scratch) = (self.bands(), self.layers.len(), Scratch::new());
        for count in 1..bands {
            let (band, next) =
                if self.is_backwards() { (bands - count, bands - count - 1) } else { (count - 1, count) };
            for (vector, entries) in (first..).zip(entries.chunks_mut(bands * layers)) {
                grid.watch.spend(STEPS * layers)?;
                entries.copy_within(band * layers..(band + 1) * layers, next * layers);
                let states = &mut entries[next * layers..][..layers];
                if !self.is_quiet(band, vector, states) {
                    let rows = self.read_block(self.band(grid.tiles, band), vector, &mut scratch.tiles);
                    self.run(&scratch.tiles[..rows], states, &mut scratch.adds, None);
                }
            }
        }
        Ok(())
    }

    /// Copies one vector's columns out of each row of a band, with a tile in each byte of an item. Gives the rows.
    fn read_block(&self, band: &[u8], vector: usize, block: &mut Block) -> usize {
        let (first, width, is_doubled) = (vector * self.lines(), self.width(), self.item_size() == 2);
        dispatch!(Level::new(), simd => read_rows(simd, band, first, width, is_doubled, block));
        band.len().div_ceil(width)
    }

    fn write_block(&self, block: &[Vector], vector: usize, band: &mut [u8]) {
        for (row, totals) in band.chunks_mut(self.width() * self.item_size()).zip(block) {
            prefetch(row, (vector + 2) * size_of::<Vector>());
            let row = row.get_mut(vector * size_of::<Vector>()..).unwrap_or_default();
            match row.first_chunk_mut() {
                Some(whole) => *whole = *totals,
                None => write_rest(totals, row),
            }
        }
    }

    /// Transposes the square of items that a block opens with.
    fn transpose(&self, from: &Block, to: &mut Block) {
        dispatch!(Level::new(), simd => match self.tally {
            LineTotal::Sum => transpose::<_, 8>(simd, from, to),
            LineTotal::Any | LineTotal::Greatest => transpose::<_, 16>(simd, from, to),
        });
    }

    /// Takes the layers through some steps, and writes what each cell sees if that is wanted.
    fn run(&self, tiles: &[Vector], states: &mut [Vector], adds: &mut Block, totals: Option<&mut Block>) {
        match (self.tally, self.has_two_pages) {
            (LineTotal::Any, false) => self.run_as::<{ LineTotal::Any as u8 }, false>(tiles, states, adds, totals),
            (LineTotal::Any, true) => self.run_as::<{ LineTotal::Any as u8 }, true>(tiles, states, adds, totals),
            (LineTotal::Greatest, false) => {
                self.run_as::<{ LineTotal::Greatest as u8 }, false>(tiles, states, adds, totals)
            }
            (LineTotal::Greatest, true) => {
                self.run_as::<{ LineTotal::Greatest as u8 }, true>(tiles, states, adds, totals)
            }
            (LineTotal::Sum, false) => self.run_as::<{ LineTotal::Sum as u8 }, false>(tiles, states, adds, totals),
            (LineTotal::Sum, true) => self.run_as::<{ LineTotal::Sum as u8 }, true>(tiles, states, adds, totals),
        }
    }

    fn run_as<const TALLY: u8, const TWO_PAGES: bool>(
        &self,
        tiles: &[Vector],
        states: &mut [Vector],
        adds: &mut Block,
        totals: Option<&mut Block>,
    ) {
        let (adds, totals) = (&mut adds[..tiles.len()], totals.map(|totals| &mut totals[..tiles.len()]));
        dispatch!(Level::new(), simd => {
            sweep::<_, TALLY, TWO_PAGES>(simd, &self.layers, self.is_backwards(), tiles, states, adds, totals);
        });
    }
}
