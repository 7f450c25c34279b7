//! Uniting runs into regions.
//!
//! Most runs touch just one run of the row above, and simply join its *patch*. One that touches none opens a new
//! patch. Only a run that touches several has patches to unite, so union-find and its unpredictable branches are rare.
//! The rest is short loops with no branch on the board. Each thread takes some rows, and the seams are united last.

use std::ops::Range;

use super::{Joins, Runs};
use crate::base::bits::{Buffer, Plane, accelerated, ones};
use crate::base::error::Result;
use crate::base::geometry::Shape;
use crate::base::parallel::{in_parallel, parts};
use crate::base::watch::Watch;

/// The words that each loop takes in turn, while their runs are in the nearest cache.
const CHUNK: usize = 32;
const MOST_RUNS: usize = 64 * CHUNK;

pub struct Labelling {
    /// By run.
    pub patches: Buffer<u32>,
    /// By patch, its region.
    pub labels: Buffer<u32>,
    /// By region.
    pub sizes: Buffer<u32>,
    pub count: usize,
}

/// Some whole rows, and their share of each array. Their patches are numbered from one past their first run.
struct RowShare<'a> {
    places: Range<usize>,
    first_run: u32,
    patches: &'a mut [u32],
    parents: &'a mut [u32],
    sizes: &'a mut [u32],
}

pub fn number(shape: Shape, joins: &Joins, runs: &Runs, watch: &Watch) -> Result<Labelling> {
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
        RowShare { places, first_run, patches, parents, sizes }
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
    Ok(Labelling { patches, labels: parents, sizes, count })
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

/// The words of a chunk, cut down to a part's own places.
struct Chunk {
    members: [u64; CHUNK],
    ends: [u64; CHUNK],
    /// The ends of the runs, one row up.
    upper_ends: [u64; CHUNK],
    /// The places where a run first touches each run above it.
    touches: [u64; CHUNK],
    /// How many of the part's runs end before the chunk, and before the places one row up from it.
    runs_before: [u32; 2],
}

impl RowShare<'_> {
    /// Gives the numbers of the patches that it opened.
    fn label(self, stride: usize, joins: &Joins, runs: &Runs, watch: &Watch) -> Result<Range<u32>> {
        let (mut meetings, mut lengths) = ([[0; 2]; MOST_RUNS], [0; MOST_RUNS]);
        let first_patch = self.first_run + 1;
        let (mut carry, mut latest, mut unended, mut next_patch) = (0, [u32::MAX, 0], 0, first_patch);
        for start in (self.places.start / 64 * 64..self.places.end).step_by(64 * CHUNK) {
            watch.spend(8 * CHUNK)?;
            let chunk = accelerated(
                #[inline(always)]
                || self.chunk(start, stride, joins, runs, &mut carry),
            );
            let met = accelerated(
                #[inline(always)]
                || link(&chunk, &mut latest, self.patches, &mut meetings),
            );
            let ended = accelerated(
                #[inline(always)]
                || measure(&chunk, &mut unended, &mut lengths),
            );
            let ended_runs = chunk.runs_before[0] as usize..chunk.runs_before[0] as usize + ended;
            let opened = next_patch..assign_patches(self.patches, ended_runs.clone(), next_patch);
            next_patch = opened.end;
            self.parents[(opened.start - first_patch) as usize..]
                .iter_mut()
                .zip(opened)
                .for_each(|(to, own)| *to = own);
            add_lengths(&self.patches[ended_runs], &lengths[..ended], first_patch, self.sizes);
            unite_patches(&mut meetings[..met], self.patches, first_patch, self.parents);
        }
        Ok(first_patch..next_patch)
    }

    /// `carry` says whether the latest two runs that touch go on doing so.
    #[inline(always)]
    fn chunk(&self, start: usize, stride: usize, joins: &Joins, runs: &Runs, carry: &mut u64) -> Chunk {
        let above = start as isize - stride as isize;
        let (mut members, mut ends) =
            (words_from(&joins.members, start as isize), words_from(&runs.ends, start as isize));
        let (upper_ends, mut touches) = (words_from(&runs.ends, above), words_from(&joins.downwards, above));
        let lower_places = self.places.start + stride..self.places.end;
        if start < lower_places.start || start + 64 * CHUNK > lower_places.end {
            for (at, start) in (start..).step_by(64).take(CHUNK).enumerate() {
                members[at] &= within(&self.places, start);
                ends[at] &= within(&self.places, start);
                touches[at] &= within(&lower_places, start);
            }
        }
        for at in 0..CHUNK {
            // Where both runs go on to the right, the next join is between the same two.
            let goes_on = touches[at] & !upper_ends[at] & !ends[at];
            touches[at] &= !(goes_on << 1 | std::mem::replace(carry, goes_on >> 63));
        }
        let runs_before = [start.max(self.places.start), above.max(0) as usize]
            .map(|place| runs.of(place).wrapping_sub(self.first_run));
        Chunk { members, ends, upper_ends, touches, runs_before }
    }
}

/// The words of a chunk from any index on.
#[inline(always)]
fn words_from(plane: &Plane, start: isize) -> [u64; CHUNK] {
    let (mut words, shift) = ([0; CHUNK], start.rem_euclid(64));
    match plane.words().get((start >> 6) as usize..).and_then(<[u64]>::first_chunk::<{ CHUNK + 1 }>) {
        Some(whole) => (0..CHUNK).for_each(|at| words[at] = whole[at] >> shift | whole[at + 1] << 1 << (63 - shift)),
        None => (0..CHUNK).for_each(|at| words[at] = window_at(plane, start + 64 * at as isize)),
    }
    words
}

/// Gives each run, in place of its patch, one more than a run that it touches above. Lists the pairs of upper runs
/// that one run touches, and says how many they are. `latest` is the last run that touched one, and its link.
#[inline(always)]
fn link(chunk: &Chunk, latest: &mut [u32; 2], links: &mut [u32], meetings: &mut [[u32; 2]; MOST_RUNS]) -> usize {
    let ([mut lowers, mut uppers], mut met) = (chunk.runs_before, 0);
    let [mut last_lower, mut last_link] = *latest;
    for at in 0..CHUNK {
        let (ends, upper_ends, mut touches) = (chunk.ends[at], chunk.upper_ends[at], chunk.touches[at]);
        while touches != 0 {
            let earlier = !touches & (touches - 1);
            touches &= touches - 1;
            let lower = lowers + (ends & earlier).count_ones();
            let link = uppers.wrapping_add((upper_ends & earlier).count_ones() + 1);
            links[lower as usize] = link;
            meetings[met % MOST_RUNS] = [last_link, link];
            met += usize::from(lower == last_lower);
            (last_lower, last_link) = (lower, link);
        }
        (lowers, uppers) = (lowers + ends.count_ones(), uppers.wrapping_add(upper_ends.count_ones()));
    }
    *latest = [last_lower, last_link];
    met
}

/// Lists the lengths of the runs that end in a chunk, and says how many they are. `unended` is the length so far of
/// a run that goes on from one chunk into the next.
#[inline(always)]
fn measure(chunk: &Chunk, unended: &mut u32, lengths: &mut [u32; MOST_RUNS]) -> usize {
    let (mut passed, mut measured, mut ended) = (*unended, 0, 0);
    for at in 0..CHUNK {
        let (members, mut ends) = (chunk.members[at], chunk.ends[at]);
        while ends != 0 {
            let up_to_end = passed + (members & (ends ^ (ends - 1))).count_ones();
            ends &= ends - 1;
            lengths[ended % MOST_RUNS] = up_to_end - std::mem::replace(&mut measured, up_to_end);
            ended += 1;
        }
        passed += members.count_ones();
    }
    *unended = passed - measured;
    ended
}

/// Turns the links of some runs into patches. Given the next patch to open, it gives the one that is next after that.
#[inline(never)]
fn assign_patches(patches: &mut [u32], runs: Range<usize>, mut next: u32) -> u32 {
    let patches = &mut patches[..runs.end];
    for run in runs {
        let link = std::mem::replace(&mut patches[run], next) as usize;
        patches[run] = patches[link.wrapping_sub(1).min(run)];
        next += u32::from(link == 0);
    }
    next
}

#[inline(never)]
fn add_lengths(patches: &[u32], lengths: &[u32], first_patch: u32, sizes: &mut [u32]) {
    // A load waits until the places of all earlier stores are known, so several places are loaded together.
    let ((fours, rest), (four_lengths, other_lengths)) = (patches.as_chunks::<4>(), lengths.as_chunks::<4>());
    let mut add = |(patch, &length): (u32, &u32)| sizes[(patch - first_patch) as usize] += length;
    fours.iter().zip(four_lengths).for_each(|(&four, lengths)| four.into_iter().zip(lengths).for_each(&mut add));
    rest.iter().copied().zip(other_lengths).for_each(add);
}

/// Each meeting is a pair of links.
#[inline(never)]
fn unite_patches(meetings: &mut [[u32; 2]], patches: &[u32], first_patch: u32, parents: &mut [u32]) {
    for pair in meetings.iter_mut() {
        *pair = [patches[pair[0] as usize - 1], patches[pair[1] as usize - 1]];
    }
    for &mut [one, other] in meetings {
        unite(parents, first_patch, one, other);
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
