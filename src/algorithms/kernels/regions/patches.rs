//! Uniting runs into regions.
//!
//! Most runs touch just one run of the row above, and simply join its *patch*. One that touches none opens a new
//! patch. Only a run that touches several has patches to unite, so union-find and its unpredictable branches are rare.
//! The rest is short loops with no branch on the board. Each thread takes some rows, and the seams are united last.

use std::ops::Range;

use super::{Joins, Runs, below};
use crate::base::bits::{Buffer, Plane, accelerated, ones};
use crate::base::error::Result;
use crate::base::geometry::Shape;
use crate::base::parallel::{in_parallel, parts};
use crate::base::watch::Watch;

/// The words that each loop takes in turn, while their runs are in the nearest cache.
const CHUNK: usize = 32;
const MOST_RUNS: usize = 64 * CHUNK;

pub struct Numbered {
    /// By run.
    pub patches: Buffer<u32>,
    /// By patch, its region.
    pub labels: Buffer<u32>,
    /// By region.
    pub sizes: Buffer<u32>,
    pub count: usize,
}

/// Some whole rows, and their share of each array. Their patches are numbered from one past their first run.
struct Part<'a> {
    places: Range<usize>,
    first_run: u32,
    patches: &'a mut [u32],
    parents: &'a mut [u32],
    sizes: &'a mut [u32],
}

pub fn number(shape: Shape, joins: &Joins, runs: &Runs, watch: &Watch) -> Result<Numbered> {
    let (run_count, stride) = (runs.of(shape.place_count()) as usize, shape.stride());
    watch.afford(3 * run_count * size_of::<u32>())?;
    // There are far fewer patches than runs, and the pages that they do not reach cost nothing.
    let (mut patches, mut parents, mut sizes) =
        (Buffer::zeroed(run_count)?, Buffer::zeroed(run_count + 1)?, Buffer::zeroed(run_count + 1)?);
    let rows = parts(0..shape.rows + 2, shape.cell_count(), watch);
    let mut rests = [&mut patches[..], &mut parents[1..], &mut sizes[1..]];
    let share = |rows: &Range<usize>| {
        let places = rows.start * stride..rows.end * stride;
        let (first_run, end) = (runs.of(places.start), runs.of(places.end));
        let [patches, parents, sizes] =
            rests.each_mut().map(|rest| rest.split_off_mut(..(end - first_run) as usize).unwrap_or_default());
        Part { places, first_run, patches, parents, sizes }
    };
    let opened = in_parallel(rows.iter().map(share).collect(), |part| part.label(stride, joins, runs, watch));
    let opened = opened.into_iter().collect::<Result<Vec<_>>>()?;

    let mut join = |one: usize, other: usize| {
        unite(&mut parents, 0, patches[runs.of(one) as usize], patches[runs.of(other) as usize]);
    };
    for rows in &rows[1..] {
        let above = (rows.start - 1) * stride..rows.start * stride;
        for start in above.clone().step_by(64) {
            let joined = joins.downwards.window(start) & within(&above, start);
            ones(joined).for_each(|bit| join(start + bit, start + bit + stride));
        }
    }
    for (heading, joined) in &joins.diagonals {
        let (sideways, offset) = (heading.delta().1, shape.offset(*heading) as usize);
        for (at, &word) in joined.words().iter().enumerate().filter(|(_, word)| **word != 0) {
            watch.tick()?;
            // Most diagonal joins follow from two others.
            let near = |plane, offset| window_at(plane, 64 * at as isize + offset);
            let down_first = near(&joins.downwards, 0) & near(&joins.rightwards, stride as isize + sideways.min(0));
            let down_last = near(&joins.rightwards, sideways.min(0)) & near(&joins.downwards, sideways);
            ones(word & !down_first & !down_last).for_each(|bit| join(64 * at + bit, 64 * at + bit + offset));
        }
    }
    joins.others.iter().for_each(|[one, other]| join(one.index(), other.index()));

    let count = number_patches(opened, &mut parents, &mut sizes);
    Ok(Numbered { patches, labels: parents, sizes, count })
}

/// Turns each patch's parent into its region's number, and sums the sizes by region. A parent never comes after its
/// child, and no region's number is above that of its first patch.
fn number_patches(opened: Vec<Range<u32>>, parents: &mut [u32], sizes: &mut [u32]) -> usize {
    let mut count = 0;
    for patch in opened.iter().cloned().flatten() {
        let parent = parents[patch as usize];
        count += u32::from(parent == patch);
        parents[patch as usize] = count;
        parents[patch as usize] = parents[parent as usize];
    }
    for patch in opened.into_iter().flatten() {
        let size = std::mem::take(&mut sizes[patch as usize]);
        sizes[parents[patch as usize] as usize] += size;
    }
    count as usize
}

/// The 64 bits of a plane from an index on, with zeros beyond both ends.
#[inline(always)]
fn window_at(plane: &Plane, start: isize) -> u64 {
    plane.window(start.max(0) as usize).unbounded_shl((-start).clamp(0, 64) as u32)
}

/// Which of the 64 places from `start` on lie in a range.
#[inline(always)]
fn within(places: &Range<usize>, start: usize) -> u64 {
    let from = |place: usize| u64::MAX.unbounded_shl(place.saturating_sub(start).min(64) as u32);
    from(places.start) & !from(places.end)
}

/// Where one chunk leaves off, and the next goes on.
#[derive(Clone, Copy, Default)]
struct Progress {
    /// The latest two runs that touch, counted from 1 within the part.
    upper: u32,
    lower: u32,
    /// Whether those go on touching in the next word.
    carry: u64,
    /// How many members have been passed, and how many of those are in runs that have ended.
    members: u32,
    measured: u32,
    /// How many runs have a patch, and how many patches there are.
    runs: usize,
    patches: u32,
}

impl Part<'_> {
    /// Gives the numbers of the patches that it opened.
    fn label(mut self, stride: usize, joins: &Joins, runs: &Runs, watch: &Watch) -> Result<Range<u32>> {
        let (mut progress, first_patch) = (Progress::default(), self.first_run + 1);
        let (mut meetings, mut lengths) = ([[0; 2]; MOST_RUNS], [0; MOST_RUNS]);
        let end = self.places.end.div_ceil(64);
        accelerated(
            #[inline(always)]
            || {
                for first in (self.places.start / 64..end).step_by(CHUNK) {
                    watch.spend(8 * CHUNK)?;
                    let words = first..end.min(first + CHUNK);
                    let met = self.link(words.clone(), stride, joins, runs, &mut progress, &mut meetings);
                    let ended = self.measure(words, joins, runs, &mut progress, &mut lengths);
                    self.assign_patches(&lengths[..ended], &mut progress);
                    for pair in &mut meetings[..met] {
                        *pair = [self.patches[pair[0] as usize - 1], self.patches[pair[1] as usize - 1]];
                    }
                    for &[one, other] in &meetings[..met] {
                        unite(self.parents, first_patch, one, other);
                    }
                }
                Ok(first_patch..first_patch + progress.patches)
            },
        )
    }

    /// Gives each run, in place of its patch, a run that it touches above. Lists the pairs of upper runs that one
    /// run touches, and says how many they are.
    #[inline(always)]
    fn link(
        &mut self,
        words: Range<usize>,
        stride: usize,
        joins: &Joins,
        runs: &Runs,
        progress: &mut Progress,
        meetings: &mut [[u32; 2]; MOST_RUNS],
    ) -> usize {
        let (lower_places, mut met) = (self.places.start + stride..self.places.end, 0);
        let Progress { upper: mut last_upper, lower: mut last_lower, mut carry, .. } = *progress;
        for at in words {
            let above = 64 * at as isize - stride as isize;
            let joined = window_at(&joins.downwards, above) & within(&lower_places, 64 * at);
            let (upper_ends, lower_ends) = (window_at(&runs.ends, above), runs.ends.words()[at]);
            // Where both runs go on to the right, the next join is between the same two.
            let goes_on = joined & !upper_ends & !lower_ends;
            let touches = joined & !(goes_on << 1 | carry);
            carry = goes_on >> 63;
            let [first_upper, first_lower] =
                [runs.of(above.max(0) as usize), runs.before[at]].map(|run| (run + 1).wrapping_sub(self.first_run));
            for bit in ones(touches) {
                let upper = first_upper.wrapping_add(below(upper_ends, bit).count_ones());
                let lower = first_lower.wrapping_add(below(lower_ends, bit).count_ones());
                self.patches[lower as usize - 1] = upper;
                meetings[met % MOST_RUNS] = [last_upper, upper];
                met += usize::from(lower == last_lower);
                (last_upper, last_lower) = (upper, lower);
            }
        }
        (progress.upper, progress.lower, progress.carry) = (last_upper, last_lower, carry);
        met
    }

    /// Lists the lengths of the runs that end in some words, and says how many they are.
    #[inline(always)]
    fn measure(
        &self,
        words: Range<usize>,
        joins: &Joins,
        runs: &Runs,
        progress: &mut Progress,
        lengths: &mut [u32; MOST_RUNS],
    ) -> usize {
        let (Progress { members: mut passed, mut measured, .. }, mut ended) = (*progress, 0);
        for at in words {
            let own = within(&self.places, 64 * at);
            let members = joins.members.words()[at] & own;
            for bit in ones(runs.ends.words()[at] & own) {
                let up_to_end = passed + below(members, bit).count_ones() + 1;
                lengths[ended % MOST_RUNS] = up_to_end - std::mem::replace(&mut measured, up_to_end);
                ended += 1;
            }
            passed += members.count_ones();
        }
        (progress.members, progress.measured) = (passed, measured);
        ended
    }

    /// Turns the links of the next runs into patches, and adds their lengths to those.
    #[inline(always)]
    fn assign_patches(&mut self, lengths: &[u32], progress: &mut Progress) {
        let (first_patch, runs) = (self.first_run + 1, progress.runs..progress.runs + lengths.len());
        let mut next = first_patch + progress.patches;
        for run in runs.clone() {
            let link = std::mem::replace(&mut self.patches[run], next) as usize;
            self.patches[run] = self.patches[link.wrapping_sub(1).min(run)];
            next += u32::from(link == 0);
        }
        let opened = &mut self.parents[progress.patches as usize..(next - first_patch) as usize];
        opened.iter_mut().zip(first_patch + progress.patches..).for_each(|(parent, patch)| *parent = patch);
        for (&patch, &length) in self.patches[runs.clone()].iter().zip(lengths) {
            self.sizes[(patch - first_patch) as usize] += length;
        }
        (progress.runs, progress.patches) = (runs.end, next - first_patch);
    }
}

/// Rem's algorithm: climb from whichever side has the later parent, and hang it under the earlier one on the way.
/// `parents` starts with that of the patch `first`.
#[inline(always)]
fn unite(parents: &mut [u32], first: u32, mut one: u32, mut other: u32) {
    loop {
        let (above_one, above_other) = (parents[(one - first) as usize], parents[(other - first) as usize]);
        let (later, earlier) = if above_one > above_other { (one, other) } else { (other, one) };
        let above_later = above_one.max(above_other);
        parents[(later - first) as usize] = above_one.min(above_other);
        if (above_one == above_other) | (above_later == later) {
            return;
        }
        (one, other) = (above_later, earlier);
    }
}
