//! Many rounds of the same rolls.
//!
//! After a roll, all that there is to know is how many things each lane has. Those numbers soon differ little
//! from round to round, so each roll hands the next only its differences from the round before. A round then
//! costs as much as the things that have not settled, and the rounds end when the state comes round again.

use rustc_hash::FxHashMap;

use crate::base::bits::{Buffer, ByteSet, Plane};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place, Shape};
use crate::base::watch::Watch;

/// How many changes are remembered at first. If they show no cycle, the search starts again with twice as many.
const FIRST_HISTORY: usize = 1 << 24;

/// The lanes of one roll. Its **slots** are the cells, lane by lane, in the order in which they fill. An obstacle
/// is the last slot of the lane before it, and is never filled.
struct RollLanes {
    /// By lane, the slot after its things: as it is, and as the next roll knows it.
    levels: Vec<[u32; 2]>,
    /// By slot, the next roll's lane through that cell. One more follows the last.
    crossings: Vec<u32>,
}

/// Calls `visit` with each slot's number, the index of its place, and its lane.
#[inline(always)]
fn each_slot(is_floor: &[u8], shape: Shape, heading: Heading, mut visit: impl FnMut(usize, usize, usize)) {
    let (rows, cols, back) = (shape.rows, shape.cols, shape.offset(heading.opposite()));
    let ((lines, length), mut lane) = (if heading.delta().1 == 0 { (cols, rows) } else { (rows, cols) }, 0);
    for line in 1..=lines {
        let (row, col) = [(1, line), (line, cols), (rows, line), (line, 1)][heading.quarter()];
        let mut place = shape.place(row, col).index();
        for slot in (line - 1) * length..line * length {
            visit(slot, place, lane);
            lane += usize::from(is_floor[place] == 0);
            place = place.wrapping_add_signed(back);
        }
        lane += 1;
    }
}

impl RollLanes {
    /// `lane_at` has the next roll's lane at each place, and is left with this one's.
    fn new(is_floor: &[u8], obstacles: usize, shape: Shape, heading: Heading, lane_at: &mut [u32]) -> Self {
        let mut levels = vec![[0; 2]; obstacles + shape.rows.max(shape.cols) + 1];
        let (mut crossings, mut latest) = (vec![0; shape.cell_count() + 1], (0, 0));
        each_slot(is_floor, shape, heading, |slot, place, lane| {
            latest = (lane, std::hint::select_unpredictable(lane == latest.0, latest.1, slot as u32));
            levels[lane] = [latest.1; 2];
            crossings[slot] = std::mem::replace(&mut lane_at[place], lane as u32);
        });
        Self { levels, crossings }
    }

    /// `changes` names a lane once for each thing that it gained or lost. Those that do not cancel become the
    /// changes of the next roll. `note` is told how many slots have been filled or emptied, and one that may be next.
    #[inline(always)]
    fn hand_on(&mut self, next: &mut Self, changes: &mut Vec<u32>, mut note: impl FnMut(usize, u32)) {
        let (levels, next_levels, crossings) = (&mut self.levels[..], &mut next.levels[..], &self.crossings[..]);
        let (lanes, mut kept) = (&mut changes[..], 0);
        for index in 0..lanes.len() {
            let [level, known] = &mut levels[lanes[index] as usize];
            let (sign, slot) =
                (i32::from(*level > *known) - i32::from(*level < *known), *known - u32::from(*level < *known));
            *known = known.wrapping_add_signed(sign);
            let crossing = crossings[slot as usize];
            let level = &mut next_levels[crossing as usize][0];
            *level = level.wrapping_add_signed(sign);
            lanes[kept] = crossing;
            note(kept, slot);
            kept += usize::from(sign != 0);
        }
        changes.truncate(kept);
    }
}

/// The slots of the last roll that each round filled or emptied, since some round.
#[derive(Default)]
struct History {
    flipped: Vec<u32>,
    /// By round, how long the list was after it.
    ends: Vec<usize>,
    hash: u64,
    rounds_by_hash: FxHashMap<u64, usize>,
}

impl History {
    /// Ends a round, and gives an earlier one that left the same state.
    fn end_round(&mut self, slots: usize) -> Option<usize> {
        let mixed = |&slot: &u32| {
            let product = u128::from(u64::from(slot) ^ 0x9e37_79b9_7f4a_7c15) * 0xd1b5_4a32_d192_ed03;
            (product >> 64) as u64 ^ product as u64
        };
        let latest = &self.flipped[self.ends.last().copied().unwrap_or(0)..];
        self.hash = latest.iter().map(mixed).fold(self.hash, |hash, slot| hash ^ slot);
        self.ends.push(self.flipped.len());
        let alike = self.rounds_by_hash.insert(self.hash, self.ends.len() - 1)?;
        (!self.flipped_since(alike, slots).contains(&true)).then_some(alike)
    }

    /// By slot, whether it is not as it was after a round.
    fn flipped_since(&self, round: usize, slots: usize) -> Vec<bool> {
        let mut differs = vec![false; slots];
        self.flipped[self.ends[round]..].iter().for_each(|&slot| differs[slot as usize] ^= true);
        differs
    }
}

/// [`super::roll`], for at least one round of at least two rolls.
pub fn roll_by_lanes(
    things: &Plane,
    floor: &Plane,
    shape: Shape,
    round: &[Heading],
    rounds: u64,
    watch: &Watch,
) -> Result<Plane> {
    watch.afford(size_of::<u32>() * shape.place_count() * (2 * round.len() + 1))?;
    let mut lane_at = Buffer::<u32>::zeroed(shape.place_count())?;
    let is_floor: Vec<u8> = (0..shape.place_count()).map(|at| floor.contains(Place::from_index(at)).into()).collect();
    each_slot(&is_floor, shape, round[0], |_, place, lane| lane_at[place] = lane as u32);
    let (last, slots, obstacles) = (round.len() - 1, shape.cell_count(), shape.cell_count() - floor.count());
    let lanes = |&heading: &Heading| RollLanes::new(&is_floor, obstacles, shape, heading, &mut lane_at);
    let mut rolls: Vec<RollLanes> = round.iter().rev().map(lanes).collect();
    rolls.reverse();
    let first_lanes: Vec<u32> = things.iter().map(|place| lane_at[place.index()]).collect();
    first_lanes.iter().for_each(|&lane| rolls[0].levels[lane as usize][0] += 1);

    let (mut changes, mut history, mut most_history) = (first_lanes.clone(), History::default(), FIRST_HISTORY);
    let mut to_flip = vec![false; slots];
    for done in 1..=rounds {
        watch.spend(changes.len() + 1)?;
        for index in 0..last {
            let [this, next] = rolls.get_disjoint_mut([index, index + 1]).expect("they differ");
            this.hand_on(next, &mut changes, |_, _| {});
        }
        let ([this, next], known) = (rolls.get_disjoint_mut([last, 0]).expect("they differ"), history.flipped.len());
        history.flipped.resize(known + changes.len(), 0);
        let flipped = &mut history.flipped[known..];
        this.hand_on(next, &mut changes, |index, slot| flipped[index] = slot);
        history.flipped.truncate(known + changes.len());
        if done == 1 {
            // From now on the first roll gets what the last one leaves, in place of the things as they were given.
            first_lanes.iter().for_each(|&lane| next.levels[lane as usize][0] -= 1);
            changes.extend(&first_lanes);
        }
        if let Some(alike) = history.end_round(slots) {
            let period = (history.ends.len() - 1 - alike) as u64;
            to_flip = history.flipped_since(alike + ((rounds - done) % period) as usize, slots);
            break;
        }
        if history.flipped.len() > most_history {
            history = History::default();
            most_history *= if watch.afford(most_history.saturating_mul(16)).is_ok() { 2 } else { 1 };
        }
    }

    let (mut is_filled, levels) = (vec![0; shape.place_count()], &rolls[last].levels);
    each_slot(&is_floor, shape, round[last], |slot, place, lane| {
        is_filled[place] = u8::from((slot < levels[lane][1] as usize) != to_flip[slot]);
    });
    Ok(Plane::matching(&is_filled, &ByteSet::from_iter([1])))
}
