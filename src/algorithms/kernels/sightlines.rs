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

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x64, mask8x64, u8x16, u8x64, u16x8, u16x32};

use super::TileGrid;
use crate::base::bits::{Buffer, prefetch};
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
pub enum Tally {
    /// The union of bits. A layer holds eight sorts of starting tile, a bit for each.
    Any,
    Greatest,
    /// In 16 bits, which no sum overflows.
    Sum,
}

/// Tables by tile. Nothing goes on through the rim.
#[derive(Clone, Copy, Default)]
pub struct Layer {
    /// The bits of the layer that a line from the tile reads. Unless the tally is [`Tally::Any`], all or none.
    pub reads: [u8; MOST_TILES],
    /// What a line gains by entering the tile.
    pub adds: [u8; MOST_TILES],
    /// The bits of the layer whose lines go on through the tile.
    pub keeps: [u8; MOST_TILES],
}

pub struct Sightlines {
    sweep: Sweep,
    /// By vector of lines, band and layer: the state in which the sweep enters the band. Sideways there are none.
    entries: Buffer<Vector>,
}

struct Sweep {
    shape: Shape,
    heading: Heading,
    tally: Tally,
    layers: Vec<Layer>,
    /// Whether some tile is past the 16 that one shuffle looks up.
    has_two_pages: bool,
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
    pub fn new(grid: TileGrid, heading: Heading, tally: Tally, layers: Vec<Layer>, highest_tile: u8) -> Result<Self> {
        let sweep = Sweep { shape: grid.shape, heading, tally, layers, has_two_pages: highest_tile >= 16 };
        if sweep.is_sideways() {
            return Ok(Self { sweep, entries: Buffer::zeroed(0)? });
        }
        let (vectors, per_vector) = (sweep.width().div_ceil(sweep.lines()), sweep.bands() * sweep.layers.len());
        grid.watch.afford(vectors * per_vector * size_of::<Vector>())?;
        let mut entries = Buffer::zeroed(vectors * per_vector)?;
        let mut rest = &mut entries[..];
        let share = |part: std::ops::Range<usize>| Some((part.start, rest.split_off_mut(..part.len() * per_vector)?));
        let jobs = parts(0..vectors, grid.shape.cell_count(), grid.watch).into_iter().filter_map(share).collect();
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

    /// Writes the total of each place of a band. That of the rim is 0.
    pub fn fill(&self, tiles: &[u8], band: usize, totals: &mut [u8]) {
        let sweep = &self.sweep;
        let (tiles, size, layers) = (sweep.band(tiles, band), sweep.item_size(), sweep.layers.len());
        let (totals, mut scratch) = (&mut totals[..size * tiles.len()], Scratch::new());
        let (vectors, mut states) = (sweep.width().div_ceil(sweep.lines()), vec![[0; 64]; layers]);
        for count in 0..vectors {
            let vector = if sweep.is_sideways() && sweep.is_backwards() { vectors - 1 - count } else { count };
            let rows = sweep.read_block(tiles, vector, &mut scratch.tiles);
            if sweep.is_sideways() {
                sweep.transpose(&scratch.tiles, &mut scratch.spare);
                sweep.run(&scratch.spare[..sweep.lines()], &mut states, &mut scratch.adds, Some(&mut scratch.totals));
                sweep.transpose(&scratch.totals, &mut scratch.spare);
                sweep.write_block(&scratch.spare[..rows], vector, totals);
            } else {
                states.copy_from_slice(&self.entries[(vector * sweep.bands() + band) * layers..][..layers]);
                let next = ((vector + 1) * sweep.bands() + band) * layers;
                (next..next + layers).for_each(|entry| prefetch(&self.entries, entry));
                sweep.run(&scratch.tiles[..rows], &mut states, &mut scratch.adds, Some(&mut scratch.totals));
                sweep.write_block(&scratch.totals[..rows], vector, totals);
            }
        }
    }
}

impl Scratch {
    fn new() -> Self {
        let empty = [[RIM; 64]; STEPS];
        Self { tiles: empty, adds: empty, totals: empty, spare: empty }
    }
}

impl Sweep {
    fn is_sideways(&self) -> bool {
        self.heading.delta().0 == 0
    }

    /// Whether the sweep goes against reading order.
    fn is_backwards(&self) -> bool {
        self.shape.offset(self.heading) > 0
    }

    fn item_size(&self) -> usize {
        if self.tally == Tally::Sum { 2 } else { 1 }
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

    /// Sweeps the vectors of lines from `first` on, only to note their states between the bands.
    fn find_entries(&self, grid: TileGrid, first: usize, entries: &mut [Vector]) -> Result<()> {
        let (bands, layers, mut scratch) = (self.bands(), self.layers.len(), Scratch::new());
        for count in 1..bands {
            let (band, next) =
                if self.is_backwards() { (bands - count, bands - count - 1) } else { (count - 1, count) };
            for (vector, entries) in (first..).zip(entries.chunks_mut(bands * layers)) {
                grid.watch.spend(STEPS * layers)?;
                entries.copy_within(band * layers..(band + 1) * layers, next * layers);
                let rows = self.read_block(self.band(grid.tiles, band), vector, &mut scratch.tiles);
                self.run(&scratch.tiles[..rows], &mut entries[next * layers..][..layers], &mut scratch.adds, None);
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
                None => row.copy_from_slice(&totals[..row.len()]),
            }
        }
    }

    /// Transposes the square of items that a block opens with.
    fn transpose(&self, from: &Block, to: &mut Block) {
        dispatch!(Level::new(), simd => match self.tally {
            Tally::Sum => transpose::<_, 8>(simd, from, to),
            Tally::Any | Tally::Greatest => transpose::<_, 16>(simd, from, to),
        });
    }

    /// Takes the layers through some steps, and writes what each cell sees if that is wanted.
    fn run(&self, tiles: &[Vector], states: &mut [Vector], adds: &mut Block, totals: Option<&mut Block>) {
        match (self.tally, self.has_two_pages) {
            (Tally::Any, false) => self.run_as::<{ Tally::Any as u8 }, false>(tiles, states, adds, totals),
            (Tally::Any, true) => self.run_as::<{ Tally::Any as u8 }, true>(tiles, states, adds, totals),
            (Tally::Greatest, false) => self.run_as::<{ Tally::Greatest as u8 }, false>(tiles, states, adds, totals),
            (Tally::Greatest, true) => self.run_as::<{ Tally::Greatest as u8 }, true>(tiles, states, adds, totals),
            (Tally::Sum, false) => self.run_as::<{ Tally::Sum as u8 }, false>(tiles, states, adds, totals),
            (Tally::Sum, true) => self.run_as::<{ Tally::Sum as u8 }, true>(tiles, states, adds, totals),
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

/// Past the end of a row it reads the next, whose totals are never kept.
#[inline(always)]
fn read_rows<S: Simd>(simd: S, band: &[u8], first: usize, width: usize, is_doubled: bool, block: &mut Block) {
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

#[inline(always)]
fn sweep<S: Simd, const TALLY: u8, const TWO_PAGES: bool>(
    simd: S,
    layers: &[Layer],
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
        let table = Table::<S, TWO_PAGES>::new(simd, &alike[0].adds);
        let low_bytes = u16x32::splat(simd, if TALLY == Tally::Sum as u8 { 0xff } else { 0xffff }).to_bytes();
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
    for total in totals.filter(|_| TALLY == Tally::Any as u8).unwrap_or_default() {
        u8x64::load_array_ref(simd, total).min(1).store_array(total);
    }
}

#[inline(always)]
fn sweep_layers<S: Simd, const TALLY: u8, const TWO_PAGES: bool, const N: usize>(
    simd: S,
    layers: &[Layer; N],
    is_backwards: bool,
    tiles: &[Vector],
    states: &mut [Vector; N],
    adds: &[Vector],
    totals: Option<&mut [Vector]>,
) {
    let mut tables = [[Table::<S, TWO_PAGES>::new(simd, &layers[0].reads); 2]; N];
    let mut seen = [u8x64::splat(simd, 0); N];
    for layer in 0..N {
        tables[layer] = [Table::new(simd, &layers[layer].reads), Table::new(simd, &layers[layer].keeps)];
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
    match TALLY == Tally::Any as u8 {
        true => totals | seen & bits,
        false => mask8x64::from_vector(bits.bitcast::<i8x64<S>>()).select(seen, totals),
    }
}

#[inline(always)]
fn add<S: Simd, const TALLY: u8>(seen: u8x64<S>, amount: u8x64<S>) -> u8x64<S> {
    if TALLY == Tally::Any as u8 {
        seen | amount
    } else if TALLY == Tally::Greatest as u8 {
        seen.max(amount)
    } else {
        (seen.bitcast::<u16x32<S>>() + amount.bitcast::<u16x32<S>>()).to_bytes()
    }
}

/// A table by tile, in pages of 16.
#[derive(Clone, Copy)]
struct Table<S: Simd, const TWO_PAGES: bool>([u8x64<S>; 2]);

impl<S: Simd, const TWO_PAGES: bool> Table<S, TWO_PAGES> {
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
fn transpose<S: Simd, const N: usize>(simd: S, from: &Block, to: &mut Block) {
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
