//! Planes of bits that remember where they have changed.
//!
//! A word holds 64 cells of a row, and the words are stored column by column. So the row above is the word
//! before, and 64 words in a row of memory are a square of the board: a **tile**. A margin of [`REACH`] lies
//! round the cells. It is clear, or on a board that wraps it is a copy of the far side.

use std::cell::Cell;
use std::ops::{Index, Range};
use std::rc::Rc;

use crate::base::bits::{Buffer, Plane, accelerated, straddle, window};
use crate::base::error::Result;
use crate::base::geometry::Shape;

/// The words in a tile.
pub(super) const TILE: usize = 64;
/// How many rows and columns away a cell may read.
pub const REACH: usize = 4;
/// A layer that has changed nearly everywhere this often in a row is compared only once in so many writes.
const RESTLESS_STREAK: u32 = 2;
const WRITES_PER_COMPARISON: u32 = 16;
/// A layer is rare if at most one tile in this many can see any of it.
const RARITY: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(usize);

/// Where the bits of a board lie. Clear tiles surround those that it covers, so no read needs a test.
#[derive(Clone, Copy)]
pub(super) struct BitLayout {
    shape: Shape,
    /// The tiles in a column, and the columns that the board covers.
    pub bands: usize,
    pub columns: usize,
}

#[derive(Clone)]
pub struct Layer {
    /// Stays the same as the bits change.
    pub(super) serial: u64,
    pub(super) words: Buffer<u64>,
    /// By tile, the last time that a bit within reach of it changed.
    pub(super) stamps: Vec<u64>,
    /// How many tiles the latest write has stamped as changed, and how many writes in a row have done so for most.
    tiles_changed: usize,
    streak: u32,
    /// The last time that any bit changed, and the last that all were taken to.
    pub(super) changed: u64,
    pub(super) all_changed: u64,
    /// The tile where it last differed from another layer, which is the first place to look next time.
    differed: Cell<usize>,
}

/// The layers of one board.
pub struct Layers {
    pub(super) layout: BitLayout,
    pub(super) wraps: bool,
    /// By tile, whether it has nothing but cells.
    pub(super) is_inner: Vec<bool>,
    all: Vec<Rc<Layer>>,
    /// The words of a layer that was replaced. Clearing them is quicker than asking for fresh pages.
    spare: Option<Buffer<u64>>,
    time: u64,
}

impl LayerId {
    pub const CLEAR: Self = Self(0);
    /// Every cell, and none of the margin.
    pub const BOARD: Self = Self(1);
}

impl BitLayout {
    /// The distance between two words, one beside the other.
    pub fn height(self) -> usize {
        self.bands * TILE
    }

    /// The tiles that the board covers.
    pub fn tiles(self) -> Range<usize> {
        self.bands + 1..(self.columns + 1) * self.bands + 1
    }

    pub fn tile_count(self) -> usize {
        (self.columns + 2) * self.bands + 2
    }

    /// The word in a column of words that holds a row, where the margin's first row is 0.
    fn word(self, column: usize, row: usize) -> usize {
        self.tiles().start * TILE + column * self.height() + row
    }

    /// Calls `visit` for each word that holds places, a tile at a time. It gets the word's index, that of its
    /// first place, how many bits come before that place, and which bits are places.
    #[inline(always)]
    fn each_word(self, mut visit: impl FnMut(usize, usize, usize, u64)) {
        let (rows, stride) = (self.shape.rows + 2, self.shape.stride());
        for top in (0..rows).step_by(TILE) {
            for column in 0..(stride + REACH - 1).div_ceil(64) {
                let (col, skipped) = if column == 0 { (0, REACH - 1) } else { (64 * column + 1 - REACH, 0) };
                let places = u64::MAX >> 64_usize.saturating_sub(stride - col) << skipped;
                for row in top..rows.min(top + TILE) {
                    visit(self.word(column, row + REACH - 1), row * stride + col, skipped, places);
                }
            }
        }
    }
}

/// Where some bits of a tile lie: the columns of those near its top, of them all, and of those near its bottom.
struct TileEdges([u64; 3]);

impl TileEdges {
    /// `None` if there are no bits in any row.
    #[inline(always)]
    fn of(bits: impl Fn(usize) -> u64) -> Option<Self> {
        let among = |rows: Range<usize>| rows.fold(0, |all, row| all | bits(row));
        let anywhere = among(0..TILE);
        if anywhere == 0 { None } else { Some(Self([among(0..REACH), anywhere, among(TILE - REACH..TILE)])) }
    }

    /// Gives a value to each tile that has some of the bits within reach.
    #[inline(always)]
    fn mark<T: Copy>(self, layout: BitLayout, tile: usize, by_tile: &mut [T], value: T) {
        let (left, right) = (!(u64::MAX << REACH), !(u64::MAX >> REACH));
        for (middle, seen) in [(tile - layout.bands, left), (tile, u64::MAX), (tile + layout.bands, right)] {
            for (own, bits) in by_tile[middle - 1..][..3].iter_mut().zip(self.0) {
                *own = if bits & seen != 0 { value } else { *own };
            }
        }
    }
}

impl Layer {
    /// Replaces a tile, and stamps each tile that can see the difference.
    #[inline(always)]
    pub(super) fn store(&mut self, layout: BitLayout, tile: usize, new: &[u64], time: u64) {
        let (old, new) = (&mut self.words[tile * TILE..][..TILE], &new[..TILE]);
        if let Some(edges) = TileEdges::of(|row| old[row] ^ new[row]) {
            old.copy_from_slice(new);
            (self.changed, self.tiles_changed) = (time, self.tiles_changed + 1);
            edges.mark(layout, tile, &mut self.stamps, time);
        }
    }

    /// To be called before a pass writes the layer.
    pub(super) fn begin_write(&mut self, layout: BitLayout) {
        let has_mostly_changed = 4 * std::mem::take(&mut self.tiles_changed) >= 3 * layout.tiles().len();
        self.streak = if has_mostly_changed { self.streak.wrapping_add(1) } else { 0 };
    }

    /// Whether so much of the layer keeps changing that it is a waste of time to find out which tiles do.
    #[inline(always)]
    pub(super) fn is_restless(&self) -> bool {
        self.streak >= RESTLESS_STREAK && !self.streak.is_multiple_of(WRITES_PER_COMPARISON)
    }

    /// Takes it that every bit has changed, once so many more tiles have been written.
    #[inline(always)]
    pub(super) fn stamp_all(&mut self, tiles: usize, time: u64) {
        (self.changed, self.all_changed, self.tiles_changed) = (time, time, self.tiles_changed + tiles);
    }

    /// Copies each edge of the board to the margin beyond the opposite one.
    pub(super) fn wrap(&mut self, layout: BitLayout, time: u64) {
        let Shape { rows, cols } = layout.shape;
        let mut set = |words: &mut [u64], at: usize, word: u64| {
            if std::mem::replace(&mut words[at], word) != word {
                self.changed = time;
                for middle in [at / TILE - layout.bands, at / TILE, at / TILE + layout.bands] {
                    self.stamps[middle - 1..=middle + 1].fill(time);
                }
            }
        };
        let (words, edge) = (&mut self.words[..], !(u64::MAX << REACH));
        for row in REACH..REACH + rows {
            for (from, to) in [(cols, 0), (REACH, REACH + cols)] {
                let bits = window(|column| words[layout.word(column, row)], from) & edge;
                for ((column, share), (_, mask)) in straddle(to, bits).into_iter().zip(straddle(to, edge)) {
                    let at = layout.word(column, row);
                    set(words, at, words[at] & !mask | share);
                }
            }
        }
        for top in (0..layout.columns).flat_map(|column| (0..REACH).map(move |row| layout.word(column, row))) {
            set(words, top, words[top + rows]);
            set(words, top + rows + REACH, words[top + REACH]);
        }
    }

    /// Whether no bit has ever been set in a layer that a pass writes.
    pub fn is_untouched(&self) -> bool {
        self.changed == 0
    }
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.words.as_chunks::<TILE>().0, other.words.as_chunks::<TILE>().0);
        let first = self.differed.get().max(other.differed.get()).saturating_sub(1);
        let differing = (first..ours.len()).chain(0..first).find(|&tile| ours[tile] != theirs[tile]);
        differing.inspect(|&tile| [self, other].iter().for_each(|layer| layer.differed.set(tile))).is_none()
    }
}

impl Eq for Layer {}

impl Layers {
    /// A board that wraps has to be at least [`REACH`] long each way.
    pub fn new(shape: Shape, wraps: bool) -> Result<Self> {
        let (bands, columns) = ((shape.rows + 2 * REACH).div_ceil(TILE), (shape.cols + 2 * REACH).div_ceil(64));
        let layout = BitLayout { shape, bands, columns };
        let mut layers = Self { layout, wraps, is_inner: Vec::new(), all: Vec::new(), spare: None, time: 0 };
        let (clear, mut board) = (layers.blank()?, layers.blank()?);
        for column in 0..columns {
            let is_cell = |bit: &usize| (REACH..REACH + shape.cols).contains(&(64 * column + bit));
            let cells = (0..64).filter(is_cell).fold(0, |cells, bit| cells | 1 << bit);
            board.words[layout.word(column, REACH)..][..shape.rows].fill(cells);
        }
        layers.is_inner = board.words.chunks(TILE).map(|tile| tile[0] & tile[TILE - 1] == u64::MAX).collect();
        layers.all = vec![Rc::new(clear), Rc::new(board)];
        Ok(layers)
    }

    /// A time later than any before.
    pub(super) fn now(&mut self) -> u64 {
        self.time += 1;
        self.time
    }

    pub(super) fn blank(&mut self) -> Result<Layer> {
        let (tiles, serial) = (self.layout.tile_count(), self.now());
        self.spare.iter_mut().for_each(|words| words.fill(0));
        let words = self.spare.take().map_or_else(|| Buffer::zeroed(tiles * TILE), Ok)?;
        Ok(Layer {
            serial,
            words,
            stamps: vec![0; tiles],
            tiles_changed: 0,
            streak: 0,
            changed: 0,
            all_changed: 0,
            differed: Cell::new(0),
        })
    }

    /// A new layer, which starts clear.
    pub fn add(&mut self) -> LayerId {
        self.all.push(Rc::clone(&self[LayerId::CLEAR]));
        LayerId(self.all.len() - 1)
    }

    pub fn put(&mut self, id: LayerId, layer: Rc<Layer>) {
        if let Some(unused) = Rc::into_inner(std::mem::replace(&mut self.all[id.0], layer)) {
            self.spare = Some(unused.words);
        }
    }

    /// Gives a layer the places of a plane. Where the board does not wrap, they may be on the rim.
    pub fn fill(&mut self, id: LayerId, plane: &Plane) -> Result<()> {
        let mut layer = self.blank()?;
        let words = &mut layer.words[..];
        self.layout.each_word(|at, place, skipped, places| words[at] = plane.window(place) << skipped & places);
        if self.wraps {
            layer.wrap(self.layout, self.time);
        }
        self.put(id, Rc::new(layer));
        Ok(())
    }

    /// By tile, whether a bit of a layer is within its reach, if that is so for few of them.
    pub fn tiles_near_if_rare(&self, id: LayerId) -> Option<Rc<[bool]>> {
        let (layout, tiles) = (self.layout, self[id].words.as_chunks::<TILE>().0);
        let mut is_near = vec![false; layout.tile_count()];
        for tile in layout.tiles() {
            if let Some(edges) = TileEdges::of(|row| tiles[tile][row]) {
                edges.mark(layout, tile, &mut is_near, true);
            }
        }
        let near = layout.tiles().filter(|&tile| is_near[tile]).count();
        (near * RARITY <= layout.tiles().len()).then(|| is_near.into())
    }

    /// The cells of a layer.
    pub fn plane(&self, id: LayerId) -> Plane {
        let (mut plane, words, board) = (Plane::empty(self.layout.shape), &self[id].words, &self[LayerId::BOARD].words);
        self.layout.each_word(|at, place, skipped, _| plane.insert_window(place, (words[at] & board[at]) >> skipped));
        plane
    }

    /// How many cells a layer has.
    pub fn count(&self, id: LayerId) -> u64 {
        accelerated(
            #[inline(always)]
            || {
                let mut count = 0;
                for (word, board) in self[id].words.iter().zip(&*self[LayerId::BOARD].words) {
                    count += u64::from((word & board).count_ones());
                }
                count
            },
        )
    }
}

impl Index<LayerId> for Layers {
    type Output = Rc<Layer>;
    fn index(&self, id: LayerId) -> &Rc<Layer> {
        &self.all[id.0]
    }
}
