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
    pair: usize,
    /// Which of these the result is an exclusive or of: a constant, the cell, an odd count, and both. Each is all ones or none.
    terms: [u64; 4],
}

impl CountRule {
    /// `holds` is given whether the cell is set, and the count.
    pub fn of(holds: impl Fn(bool, usize) -> bool) -> Option<Self> {
        let mut pairs = (0..=8).filter(|&count| holds(false, count) || holds(true, count)).map(|count| count / 2);
        let pair = pairs.next().filter(|&pair| (1..=3).contains(&pair) && pairs.all(|other| other == pair))?;
        let [bare, set] = [false, true].map(|own| [holds(own, 2 * pair), holds(own, 2 * pair + 1)]);
        let terms = [bare[0], bare[0] ^ set[0], bare[0] ^ bare[1], bare[0] ^ bare[1] ^ set[0] ^ set[1]];
        Some(Self { pair, terms: terms.map(|is_there| u64::from(is_there).wrapping_neg()) })
    }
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
        let one = std::hint::black_box(1);
        let [above, middle, below] = [ROWS_ABOVE - one, ROWS_ABOVE, ROWS_ABOVE + one];
        let (lows, highs) = (&*lows, &*highs);
        Self {
            lows: [&lows[above..], &lows[middle..], &lows[below..]],
            highs: [&highs[above..], &highs[middle..], &highs[below..]],
            own: &own[ROWS_ABOVE..],
        }
    }

    /// Calls `visit` with the index of each of so many words, its cells, and their counts as four bits that are
    /// worth 1, 2, 2 and 4.
    #[inline(always)]
    fn each(&self, len: usize, mut visit: impl FnMut(usize, u64, [u64; 4])) {
        let ([low_above, low, low_below], [high_above, high, high_below]) = (self.lows, self.highs);
        let (lows, own) = ([&low_above[..len], &low[..len], &low_below[..len]], &self.own[..len]);
        let highs = [&high_above[..len], &high[..len], &high_below[..len]];
        for at in 0..len {
            let beside = (lows[1][at] ^ own[at], highs[1][at] & (lows[1][at] | !own[at]));
            let (one, carry) = add(lows[0][at], lows[2][at], beside.0);
            let (two, four) = add(highs[0][at], highs[2][at], beside.1);
            visit(at, own[at], [one, two, carry, four]);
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
            |at, _, [one, two, carry, four]| {
                (ones[at], twos[at], fours[at]) = (one, two ^ carry, four ^ (two & carry));
                if HAS_EIGHTS {
                    eights[at] = four & two & carry;
                }
            },
        );
    }

    #[inline(always)]
    pub fn write_rule(&self, rule: &CountRule, out: &mut [u64]) {
        let no_four = u64::from(rule.pair == 1).wrapping_neg();
        match rule.pair {
            2 => self.write_within(rule, out, |two, carry, four| !(two ^ carry) & (two ^ four)),
            _ => self.write_within(rule, out, |two, carry, four| (two ^ carry) & (four ^ no_four)),
        }
    }

    #[inline(always)]
    fn write_within(&self, rule: &CountRule, out: &mut [u64], is_in_pair: impl Fn(u64, u64, u64) -> u64) {
        let [always, if_set, if_odd, if_both] = rule.terms;
        self.each(
            out.len() / TILE * TILE,
            #[inline(always)]
            |at, own, [one, two, carry, four]| {
                out[at] = is_in_pair(two, carry, four) & (always ^ own & if_set ^ one & (if_odd ^ own & if_both));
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
