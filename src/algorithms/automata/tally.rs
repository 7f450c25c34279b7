//! Counting the eight neighbours of each cell of a strip.
//!
//! Each three cells of a row are added up once, and then the three rows less the middle cell.

use super::layers::TILE;

/// The words in the widest vector.
pub(super) const VECTOR: usize = 8;
/// The sums of rows begin so far above a strip, which keeps their loads aligned.
pub(super) const ROWS_ABOVE: usize = VECTOR / 2;

/// A rule that holds only where the count is one of a pair, `2 * pair` or one more, and there depends only on
/// which it is and on the cell itself. It is applied as the count is made, which spares storing the digits.
#[derive(Clone, Copy)]
pub(super) struct CountRule {
    /// From 1 to 3.
    pub pair: usize,
    /// By the cell, and then by whether the count is odd.
    pub holds: [[bool; 2]; 2],
}

/// The two digits of the sum of each three cells side by side, from [`ROWS_ABOVE`] a strip to as far below it.
pub(super) struct RowSums<'a> {
    lows: [&'a [u64]; 3],
    highs: [&'a [u64]; 3],
    /// The strip itself.
    own: &'a [u64],
}

impl<'a> RowSums<'a> {
    /// From three columns of words, side by side. The sums are kept in `lows` and `highs`.
    #[inline(always)]
    pub fn new([left, own, right]: [&'a [u64]; 3], lows: &'a mut [u64], highs: &'a mut [u64]) -> Self {
        add_across(left, own, right, lows, highs);
        // Hiding the offsets keeps the compiler from trading plain loads for slower shuffles.
        let [above, middle, below] = std::hint::black_box([ROWS_ABOVE - 1, ROWS_ABOVE, ROWS_ABOVE + 1]);
        let (lows, highs) = (&*lows, &*highs);
        Self {
            lows: [&lows[above..], &lows[middle..], &lows[below..]],
            highs: [&highs[above..], &highs[middle..], &highs[below..]],
            own: &own[ROWS_ABOVE..],
        }
    }

    /// Calls `visit` with the index of each of so many words, its cells, and the four digits of their counts.
    #[inline(always)]
    fn each(&self, len: usize, mut visit: impl FnMut(usize, u64, [u64; 4])) {
        let ([low_above, low, low_below], [high_above, high, high_below]) = (self.lows, self.highs);
        let (lows, own) = ([&low_above[..len], &low[..len], &low_below[..len]], &self.own[..len]);
        let highs = [&high_above[..len], &high[..len], &high_below[..len]];
        for at in 0..len {
            let beside = (lows[1][at] ^ own[at], highs[1][at] & (lows[1][at] | !own[at]));
            let (one, carry) = add(lows[0][at], lows[2][at], beside.0);
            let (two, four) = add(highs[0][at], highs[2][at], beside.1);
            visit(at, own[at], [one, two ^ carry, four ^ (two & carry), four & two & carry]);
        }
    }

    #[inline(always)]
    pub fn write_digits<const HAS_EIGHTS: bool>(
        &self,
        ones: &mut [u64],
        twos: &mut [u64],
        fours: &mut [u64],
        eights: &mut [u64],
    ) {
        let len = ones.len() / TILE * TILE;
        let (twos, fours, eights) = (&mut twos[..len], &mut fours[..len], &mut eights[..len]);
        self.each(
            len,
            #[inline(always)]
            |at, _, [one, two, four, eight]| {
                (ones[at], twos[at], fours[at]) = (one, two, four);
                if HAS_EIGHTS {
                    eights[at] = eight;
                }
            },
        );
    }

    #[inline(always)]
    pub fn write_rule(&self, CountRule { pair, holds: [bare, held] }: CountRule, out: &mut [u64]) {
        let all_if = |holds: bool| u64::from(holds).wrapping_neg();
        let (even, odd) = ([bare[0], bare[0] ^ held[0]], [bare[0] ^ bare[1], bare[0] ^ bare[1] ^ held[0] ^ held[1]]);
        let masks = [even[0], even[1], odd[0], odd[1], pair & 1 == 0, pair & 2 == 0];
        // Hiding them keeps the compiler from making a loop for each case.
        let [always, if_held, if_odd, if_both, no_two, no_four] = std::hint::black_box(masks.map(all_if));
        self.each(
            out.len() / TILE * TILE,
            #[inline(always)]
            |at, own, [one, two, four, _]| {
                let within_pair = always ^ own & if_held ^ one & (if_odd ^ own & if_both);
                out[at] = within_pair & (two ^ no_two) & (four ^ no_four);
            },
        );
    }
}

#[inline(always)]
fn add_across(left: &[u64], own: &[u64], right: &[u64], lows: &mut [u64], highs: &mut [u64]) {
    let len = own.len() / VECTOR * VECTOR;
    let (left, right, lows, highs) = (&left[..len], &right[..len], &mut lows[..len], &mut highs[..len]);
    for at in 0..len {
        (lows[at], highs[at]) = add(own[at] << 1 | left[at] >> 63, own[at] >> 1 | right[at] << 63, own[at]);
    }
}

/// The low and the high digit of a sum of three bits.
#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}
