//! Cells from which a sweep goes on, kept by square and given out in the order of the squares.

/// The cells that are left, and those that are entered from the square behind.
pub const LEAVING: usize = 0;
const ENTERING: usize = 1;

pub struct OrderedSeeds {
    /// By square.
    pub cells: Vec<[u64; 2]>,
    /// A bit for each square that has some, and a bit for each word of those bits that is not 0.
    squares: Vec<u64>,
    words: Vec<u64>,
}

/// Clears the lowest bit of a word, or else the highest, and says which it was.
#[inline(always)]
fn pop_bit(word: &mut u64, is_rising: bool) -> Option<usize> {
    let bit = (*word != 0).then(|| if is_rising { word.trailing_zeros() } else { word.ilog2() })?;
    *word ^= 1 << bit;
    Some(bit as usize)
}

impl OrderedSeeds {
    pub fn new(squares: usize) -> Self {
        Self {
            cells: vec![[0; 2]; squares],
            squares: vec![0; squares.div_ceil(64)],
            words: vec![0; squares.div_ceil(64 * 64)],
        }
    }

    /// Adds some cells, which may be none, to a square's.
    #[inline(always)]
    pub fn add(&mut self, square: usize, kind: usize, cells: u64) {
        self.cells[square][kind] |= cells;
        self.squares[square / 64] |= u64::from(cells != 0) << (square % 64);
        self.words[square / 64 / 64] |= u64::from(cells != 0) << (square / 64 % 64);
    }

    /// Calls `visit` with each square and its cells, in rising or in falling order, and leaves none. What it returns
    /// enters the square that lies `offset` further on in that order.
    #[inline(always)]
    pub fn drain(&mut self, is_rising: bool, offset: usize, mut visit: impl FnMut(usize, [u64; 2]) -> u64) {
        for top in 0..self.words.len() {
            let top = if is_rising { top } else { self.words.len() - 1 - top };
            while let Some(word) = pop_bit(&mut self.words[top], is_rising).map(|bit| 64 * top + bit) {
                while let Some(square) = pop_bit(&mut self.squares[word], is_rising).map(|bit| 64 * word + bit) {
                    let (spilled, ahead) =
                        (visit(square, std::mem::take(&mut self.cells[square])), square.wrapping_add(offset));
                    if ahead < self.cells.len() {
                        self.add(ahead, ENTERING, spilled);
                    }
                }
            }
        }
    }
}
