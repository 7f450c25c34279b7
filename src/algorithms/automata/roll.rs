//! Rolling things as far as they go.
//!
//! A **lane** is a stretch of floor between two obstacles. After a roll, the things of each lane fill its front.
//! So it is enough to count them, which is done for 64 lines at once, with a word for each binary digit.

use super::lanes::roll_by_lanes;
use crate::base::bits::{Plane, transpose};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Shape};
use crate::base::watch::Watch;

/// From this many rounds, it pays to list the lanes.
const MANY_ROUNDS: u64 = 24;

/// Where some things lie after one or more rounds of rolls, each in one of the four headings. They are on the floor.
pub fn roll(
    things: &Plane,
    floor: &Plane,
    shape: Shape,
    round: &[Heading],
    rounds: u64,
    watch: &Watch,
) -> Result<Plane> {
    if rounds >= MANY_ROUNDS && round.len() > 1 {
        return roll_by_lanes(things, floor, shape, round, rounds, watch);
    }
    let rounds = if round.len() == 1 { 1 } else { rounds };
    let first = roll_once(things, floor, shape, round[0], watch)?;
    let mut later = (0..rounds).flat_map(|_| round).skip(1);
    later.try_fold(first, |things, &heading| roll_once(&things, floor, shape, heading, watch))
}

fn roll_once(things: &Plane, floor: &Plane, shape: Shape, heading: Heading, watch: &Watch) -> Result<Plane> {
    let (mut rolled, mut counts, (down, right)) = (Plane::empty(shape), Vec::new(), heading.delta());
    let (lines, length) = if right == 0 { (shape.cols, shape.rows) } else { (shape.rows, shape.cols) };
    let index = |row: usize, col: usize| shape.place(row + 1, col + 1).index();
    for first in (0..lines).step_by(64) {
        watch.spend(length)?;
        // A word has a cell from each of these lines.
        let count = 64.min(lines - first);
        let [mut things, mut floor] = [things, floor].map(|plane| {
            if right == 0 {
                return (0..length).map(|row| plane.window(index(row, first)) & u64::MAX >> (64 - count)).collect();
            }
            let mut words = vec![0; length];
            transpose(
                count,
                length,
                |row, col| plane.window(index(first + row, col)),
                |col, _, bits| words[col] = bits,
            );
            words
        });
        let is_backwards = down + right > 0;
        if is_backwards {
            things.reverse();
            floor.reverse();
        }
        roll_to_start(&mut things, &floor, &mut counts);
        if is_backwards {
            things.reverse();
        }
        if right == 0 {
            things.iter().enumerate().for_each(|(row, &bits)| rolled.insert_window(index(row, first), bits));
        } else {
            transpose(
                length,
                count,
                |col, _| things[col],
                |row, col, bits| rolled.insert_window(index(first + row, col), bits),
            );
        }
    }
    Ok(rolled)
}

/// Counts the things of each lane from its back, and lays as many down from its front.
fn roll_to_start(things: &mut [u64], floor: &[u64], counts: &mut Vec<u64>) {
    let most_digits = things.len().ilog2() as usize + 1;
    counts.clear();
    counts.resize(things.len() * most_digits, 0);
    let (mut count, mut digits) = ([0; u32::BITS as usize], 0);
    for (at, at_front) in counts.chunks_exact_mut(most_digits).enumerate().rev() {
        let (mut carry, goes_on) = (things[at], if at > 0 { floor[at - 1] } else { 0 });
        for (digit, kept) in count[..digits].iter_mut().zip(&mut *at_front) {
            let sum = *digit ^ carry;
            (carry, *digit, *kept) = (*digit & carry, sum & goes_on, sum & !goes_on);
        }
        if carry != 0 {
            (count[digits], at_front[digits]) = (carry & goes_on, carry & !goes_on);
            digits += 1;
        }
    }
    for (things, at_front) in things.iter_mut().zip(counts.chunks_exact(most_digits)) {
        *things = count[..digits].iter().zip(at_front).fold(0, |any, (left, new)| any | left | new);
        let mut borrow = *things;
        for (digit, new) in count[..digits].iter_mut().zip(at_front) {
            let left = *digit | new;
            (borrow, *digit) = (!left & borrow, left ^ borrow);
        }
    }
}
