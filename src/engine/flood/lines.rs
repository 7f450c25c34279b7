//! The board as lines of bits, laid out so that a straight run is a range of bits on any axis.
//!
//! A step adds a fixed offset to a place's index. Read the places as a matrix of that width, and
//! each column is a line of travel, so the transposed matrix has its lines side by side. That holds
//! for diagonals too, where one column strings several together with the rim between them.

use super::course::Shift;
use crate::bits::{Buffer, ByteSet, Plane, transpose, window};
use crate::error::Result;
use crate::geometry::{Heading, Headings, Place, Shape};
use crate::rules::TileId;

/// For 64 places in a line: where a beam must stop, then where one has been, in each direction.
pub type Word = [u64; 3];

pub const STOPS: usize = 0;

/// Where one heading's lines lie among the words.
#[derive(Clone, Copy, Default)]
pub struct Lane {
    /// The distance between two places that are one step apart.
    pub width: usize,
    /// The length of a line.
    height: usize,
    /// `2^64 / width`, rounded up.
    reciprocal: u64,
    /// `width * height - 1`.
    wrap: usize,
    /// The position of the first place.
    base: usize,
    /// Whether travel is towards lower positions.
    pub is_backward: bool,
    /// One step straight on.
    pub shift: Shift,
}

impl Lane {
    fn new(shape: Shape, heading: Heading, base: usize) -> Self {
        let offset = shape.offset(heading);
        let width = offset.unsigned_abs();
        let height = if width == 1 { 1 } else { shape.place_count().div_ceil(width) };
        let reciprocal = (u64::MAX / width as u64).wrapping_add(1);
        Self {
            width,
            height,
            reciprocal,
            wrap: width * height - 1,
            base,
            is_backward: offset < 0,
            shift: Shift::new(offset, heading, heading),
        }
    }

    /// The index of a place's bit: `place % width * height + place / width`, without dividing.
    #[inline(always)]
    pub fn position(&self, place: Place) -> usize {
        let row = ((u128::from(place.0) * u128::from(self.reciprocal)) >> 64) as usize;
        place.index().wrapping_mul(self.height).wrapping_sub(row.wrapping_mul(self.wrap)).wrapping_add(self.base)
    }

    /// The part of a [`Word`] that holds this heading's trail.
    #[inline(always)]
    pub fn trail(&self) -> usize {
        1 + usize::from(self.is_backward)
    }
}

pub struct Lines {
    pub words: Buffer<Word>,
    /// By heading.
    pub lanes: [Lane; 8],
    shape: Shape,
    compass: Headings,
}

/// One heading of each axis, the rows' first.
pub fn axes(compass: Headings) -> impl DoubleEndedIterator<Item = Heading> {
    (2..6).map(Heading::from_index).filter(move |&heading| compass.contains(heading))
}

impl Lines {
    /// Lines with no trails, where `stops` gives the tiles at which a beam stops along an axis.
    pub fn new(shape: Shape, compass: Headings, tiles: &[TileId], stops: impl Fn(Heading) -> ByteSet) -> Result<Self> {
        let (mut lanes, mut word_count) = ([Lane::default(); 8], 0);
        for axis in axes(compass) {
            for heading in [axis, axis.opposite()] {
                lanes[heading.index()] = Lane::new(shape, heading, 64 * word_count);
            }
            word_count += (shape.place_count() + lanes[axis.index()].width).div_ceil(64) + 1;
        }
        let mut lines = Self { words: Buffer::zeroed(word_count)?, lanes, shape, compass };
        let (mut plane, mut marked) = (Plane::empty(shape), None);
        for axis in axes(compass) {
            let set = stops(axis);
            if marked.replace(set) != Some(set) {
                set.mark(tiles, plane.words_mut());
            }
            lines.set_stops(lanes[axis.index()], plane.words());
        }
        Ok(lines)
    }

    fn set_stops(&mut self, Lane { width, height, base, .. }: Lane, stops: &[u64]) {
        let words = &mut self.words[base / 64..];
        if width == 1 {
            return words.iter_mut().zip(stops).for_each(|(word, &bits)| word[STOPS] = bits);
        }
        let read = |row, col| window(|at| stops.get(at).copied().unwrap_or(0), row * width + col);
        transpose(height, width, read, |col, row, bits| {
            for (at, part) in straddle(col * height + row, bits) {
                words[at][STOPS] |= part;
            }
        });
    }

    /// The places that some trail covers, rim and blocking cells included.
    pub fn covered(&self) -> Plane {
        let mut plane = Plane::empty(self.shape);
        let covered = plane.words_mut();
        for Lane { width, height, base, .. } in axes(self.compass).map(|axis| self.lanes[axis.index()]) {
            let words = &self.words[base / 64..];
            if width == 1 {
                covered.iter_mut().zip(words).for_each(|(bits, word)| *bits = either_trail(word));
                continue;
            }
            let read = |col, row| window(|at| either_trail(&words[at]), col * height + row);
            transpose(width, height, read, |row, col, bits| {
                for (at, part) in straddle(row * width + col, bits) {
                    if let Some(word) = covered.get_mut(at) {
                        *word |= part;
                    }
                }
            });
        }
        plane
    }

    /// Whether a beam has arrived at a place in a heading.
    #[inline(always)]
    pub fn has_trail(&self, place: Place, heading: Heading) -> bool {
        let lane = &self.lanes[heading.index()];
        let position = lane.position(place);
        self.words[position / 64][lane.trail()] >> (position % 64) & 1 == 1
    }
}

#[inline(always)]
pub fn either_trail(word: &Word) -> u64 {
    word[1] | word[2]
}

/// The two words that 64 bits from `start` on fall in, each with its share of them.
#[inline(always)]
fn straddle(start: usize, bits: u64) -> [(usize, u64); 2] {
    let pair = u128::from(bits) << (start % 64);
    [(start / 64, pair as u64), (start / 64 + 1, (pair >> 64) as u64)]
}
