//! The board as lines of bits, laid out so that a straight run is a range of bits on any axis.
//!
//! A step adds a fixed offset to a place's index. Read the places as a matrix of that width, and
//! each column is a line of travel. That holds for diagonals too, where one column strings several
//! together with the rim between them. The matrix is transposed in *bands* of 64 rows, so a word holds
//! 64 places of one line, and the next word holds the line beside it.

use super::pose::PoseShift;
use crate::base::bits::{Buffer, ByteSet, Plane, prefetch, straddle, transpose, window};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place, Shape};

/// Words, each for 64 places in a line: where a beam must stop, and the trails where one has been.
pub struct LineWords {
    /// The stops of a word, then its one or two trails.
    parts: Buffer<u64>,
    /// How many parts a word has.
    pitch: usize,
}

impl LineWords {
    /// A word's stops, and its trail for one lane.
    #[inline(always)]
    pub fn get(&mut self, index: usize, lane: &HeadingSpan) -> (u64, &mut u64) {
        (self.parts[index * self.pitch], &mut self.parts[index * self.pitch + usize::from(lane.trail)])
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize, lane: &HeadingSpan) {
        prefetch(&self.parts, index * self.pitch);
        prefetch(&self.parts, index * self.pitch + usize::from(lane.trail));
    }

    #[inline(always)]
    pub fn either_trail(&self, index: usize) -> u64 {
        self.parts[index * self.pitch + 1] | self.parts[(index + 1) * self.pitch - 1]
    }

    pub fn clear_trails(&mut self) {
        self.parts.chunks_exact_mut(self.pitch).for_each(|word| (word[1], word[self.pitch - 1]) = (0, 0));
    }
}

/// Where one heading's lines lie among the words.
#[derive(Clone, Copy, Default)]
pub struct HeadingSpan {
    /// `2^64 / width`, rounded up; 0 for the board's rows, which are lines as they stand.
    reciprocal: u64,
    /// The distance between two places that are one step apart, and between two words of a line.
    pub width: u32,
    /// The rows in a band: fewer than 64 if the matrix has no more.
    height: u32,
    /// The position of the first place.
    base: u32,
    /// One step straight on.
    pub shift: PoseShift,
    /// Whether travel is towards lower positions.
    pub is_backward: bool,
    /// The part of a word that holds its trail.
    trail: u8,
}

impl HeadingSpan {
    fn new(shape: Shape, heading: Heading, first_word: usize, trails: usize) -> Self {
        let offset = shape.offset(heading);
        let width = offset.unsigned_abs();
        Self {
            reciprocal: (u64::MAX / width as u64).wrapping_add(1),
            width: width as u32,
            height: if width == 1 { 1 } else { shape.place_count().div_ceil(width).min(64) as u32 },
            base: 64 * first_word as u32,
            shift: PoseShift::new(offset, heading, heading),
            is_backward: offset < 0,
            trail: if offset < 0 { trails as u8 } else { 1 },
        }
    }

    /// A place's row in the matrix.
    #[inline(always)]
    pub fn row(&self, place: Place) -> u32 {
        ((u128::from(place.0) * u128::from(self.reciprocal)) >> 64) as u32
    }

    /// The index of a place's bit.
    #[inline(always)]
    pub fn position(&self, place: Place) -> u32 {
        let row = self.row(place);
        self.base + (row & !63) * self.width + (place.0 - row * self.width) * self.height + (row & 63)
    }

    /// The places in a band, over 64. That is also the most words that it takes.
    fn band_words(&self, shape: Shape) -> usize {
        if self.width == 1 { shape.stride() } else { self.width as usize }
    }

    /// Calls `add` with indices of words and bits to set in them, so as to lay out one band's places.
    #[inline(always)]
    fn lay_band(&self, first_word: usize, places: &[u64], mut add: impl FnMut(usize, u64)) {
        let (width, height, first) = (self.width as usize, self.height as usize, self.base as usize / 64 + first_word);
        if width == 1 {
            return places.iter().enumerate().for_each(|(at, &bits)| add(first + at, bits));
        }
        let read = |row, col| window(|at| places.get(at).copied().unwrap_or(0), row * width + col);
        transpose(height, width, read, |col, _, bits| match height {
            64 => add(first + col, bits),
            _ => straddle(col * height, bits).into_iter().for_each(|(at, part)| add(first + at, part)),
        });
    }
}

pub struct BitLines {
    pub words: LineWords,
    /// By heading.
    pub lanes: [HeadingSpan; 8],
    pub compass: Headings,
    shape: Shape,
}

/// One heading of each axis: the rows', the columns', then the diagonals'.
pub fn axes(compass: Headings) -> impl DoubleEndedIterator<Item = Heading> {
    [2, 4, 3, 5].map(Heading::from_index).into_iter().filter(move |&heading| compass.contains(heading))
}

impl BitLines {
    /// Lines with no trails, where `stops` gives the tiles at which a beam stops along an axis.
    /// Each axis has two trails, one for each direction, or one for both.
    pub fn new(
        shape: Shape,
        compass: Headings,
        tiles: &[u8],
        trails: usize,
        stops: impl Fn(Heading) -> ByteSet,
    ) -> Result<Self> {
        let (mut lanes, mut word_count) = ([HeadingSpan::default(); 8], 0);
        for axis in axes(compass) {
            for heading in [axis, axis.opposite()] {
                lanes[heading.index()] = HeadingSpan::new(shape, heading, word_count, trails);
            }
            let HeadingSpan { width, height, .. } = lanes[axis.index()];
            let padded = tiles.len().next_multiple_of((width * height) as usize);
            word_count += padded.div_ceil(64) + 1;
        }
        let pitch = 1 + trails;
        let mut parts = Buffer::<u64>::zeroed(word_count * pitch)?;
        let stops: Vec<_> = axes(compass).map(|axis| (lanes[axis.index()], stops(axis))).collect();
        let (target, mut marks) = (&mut parts[..], vec![0; tiles.len().div_ceil(64).min(shape.stride() + 1)]);
        // All axes go through the board together, so that its tiles are fetched once.
        for band in 0..tiles.len().div_ceil(64 * (shape.stride() - 1)) {
            for (lane, set) in &stops {
                let band_words = lane.band_words(shape);
                if let Some(tiles) = tiles.chunks(64 * band_words).nth(band) {
                    let marks = &mut marks[..tiles.len().div_ceil(64)];
                    set.mark(tiles, marks);
                    lane.lay_band(band * band_words, marks, |at, bits| target[at * pitch] |= bits);
                }
            }
        }
        Ok(Self { words: LineWords { parts, pitch }, lanes, compass, shape })
    }

    /// Some places, laid out as the words are.
    pub fn lay(&self, places: &Plane) -> Buffer<u64> {
        let mut laid = Buffer::modest(self.words.parts.len() / self.words.pitch);
        for lane in axes(self.compass).map(|axis| &self.lanes[axis.index()]) {
            let band_words = lane.band_words(self.shape);
            for (band, places) in places.words().chunks(band_words).enumerate() {
                lane.lay_band(band * band_words, places, |at, bits| laid[at] |= bits);
            }
        }
        laid
    }

    /// The places that some trail covers, but for the stops along rows whose tile is not kept.
    pub fn covered(&self, tiles: &[u8], kept: &ByteSet) -> Plane {
        let (mut plane, words) = (Plane::empty(self.shape), &self.words);
        let covered = plane.words_mut();
        for lane in axes(self.compass).skip(1).map(|axis| self.lanes[axis.index()]) {
            let (width, height) = (lane.width as usize, lane.height as usize);
            for (band, covered) in covered.chunks_mut(width).enumerate() {
                let first = lane.base as usize / 64 + band * width;
                let read = |col: usize, _| match height {
                    64 => words.either_trail(first + col),
                    _ => window(|at| words.either_trail(first + at), col * height),
                };
                transpose(width, height, read, |row, col, bits| {
                    for (at, part) in straddle(row * width + col, bits) {
                        covered.get_mut(at).into_iter().for_each(|word| *word |= part);
                    }
                });
            }
        }
        for ((bits, word), tiles) in covered.iter_mut().zip(words.parts.chunks_exact(words.pitch)).zip(tiles.chunks(64))
        {
            *bits |= word[1] | word[words.pitch - 1];
            if *bits & word[0] != 0 {
                let mut members = [0];
                kept.mark(tiles, &mut members);
                *bits &= members[0];
            }
        }
        plane
    }

    /// Whether a beam has arrived at a place in a heading.
    #[inline(always)]
    pub fn has_trail(&self, place: Place, heading: Heading) -> bool {
        let lane = &self.lanes[heading.index()];
        let position = lane.position(place);
        self.words.parts[position as usize / 64 * self.words.pitch + usize::from(lane.trail)] >> (position % 64) & 1
            == 1
    }
}
