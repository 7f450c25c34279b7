//! Dijkstra's algorithm over packed states, from the start and, if they are known, from the finishes too.
//!
//! There is no estimate here. A space that has a consistent one adds its change to the cost of each
//! move, and the search is then A*. From both ends, no route is cheaper than the two least costs that are
//! still queued, taken together; the search stops once that leaves no room below the best meeting.

use super::Packed;
use super::table::{StateTable, UNREACHED};
use crate::base::error::Error;
use crate::base::watch::Watch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

/// A space whose moves lead to states with just one member in their region, and cost less than 2^31.
pub trait PackedSpace<const K: usize, const R: usize> {
    type Error: From<Error>;

    /// Gives one of some states that finishes. If there is none, it makes `children` the list of all their moves.
    fn expand(
        &mut self,
        batch: &[Packed<K, R>],
        children: &mut Vec<Child<K, R>>,
    ) -> Result<Option<Packed<K, R>>, Self::Error>;

    /// Says which way `expand` goes from now on: backwards, it gives the moves that lead to a state. In a search from
    /// both ends it need not tell which states finish.
    fn face(&mut self, side: Direction);

    /// A state that a move leads to for the first time, with its whole region, unless it lies on no route.
    fn complete(&self, parent: &Packed<K, R>, child: &Packed<K, R>) -> Option<Packed<K, R>>;

    /// Hears that no route costs less than `least`, and how many states are stored. It may stop giving moves that
    /// lie on no route.
    fn review(&mut self, least: u64, stored: usize) -> Result<(), Self::Error>;
}

/// Where a move leads, and what it costs.
#[derive(Clone, Copy)]
pub struct Child<const K: usize, const R: usize> {
    pub state: Packed<K, R>,
    pub cost: u32,
    /// An index into the batch.
    pub parent: u32,
    /// What the space knows the move by.
    pub label: u32,
}

/// What to search between.
pub struct SearchEnds<const K: usize, const R: usize> {
    pub start: Packed<K, R>,
    /// Every finishing state, with a cost of its own. `None` to search from the start alone.
    pub finishes: Option<Vec<(Packed<K, R>, u32)>>,
    /// The costs of any two routes differ by a multiple of this.
    pub grain: u32,
    /// No move costs more.
    pub dearest: u32,
    /// How many of its lowest bits a key may use.
    pub key_bits: u32,
    pub wants_route: bool,
    /// The search gives up when it has stored this many.
    pub most_states: usize,
}

pub enum Meeting<const K: usize, const R: usize> {
    /// The least cost, and if they were wanted the states of such a route.
    Route(u64, Vec<Packed<K, R>>),
    NoRoute,
    /// There are too many states, or a cost does not fit in 32 bits.
    GaveUp,
}

/// The states that wait on one side, in a ring of buckets that is longer than the dearest move.
struct BucketRing<const K: usize, const R: usize> {
    buckets: Vec<Vec<Packed<K, R>>>,
    cost: u32,
    len: usize,
    /// Whether some state is queued twice.
    has_stale: bool,
    /// If a route is wanted: each state as it was queued, and the one before it.
    steps: Vec<[Packed<K, R>; 2]>,
}

impl<const K: usize, const R: usize> BucketRing<K, R> {
    fn new() -> Self {
        Self { buckets: vec![Vec::new(); 8], cost: 0, len: 0, has_stale: false, steps: Vec::new() }
    }

    #[inline(always)]
    fn bucket(&mut self, cost: u32) -> &mut Vec<Packed<K, R>> {
        let index = cost as usize & (self.buckets.len() - 1);
        &mut self.buckets[index]
    }

    #[inline(always)]
    fn push(&mut self, cost: u32, state: Packed<K, R>) {
        if (cost - self.cost) as usize >= self.buckets.len() {
            self.widen((cost - self.cost) as usize);
        }
        self.bucket(cost).push(state);
        self.len += 1;
    }

    #[cold]
    fn widen(&mut self, reach: usize) {
        let costs = (self.cost..).take(self.buckets.len());
        let old: Vec<_> = costs.map(|cost| (cost, std::mem::take(self.bucket(cost)))).collect();
        self.buckets.resize((reach + 1).next_power_of_two(), Vec::new());
        old.into_iter().for_each(|(cost, states)| *self.bucket(cost) = states);
    }

    /// Goes on to the least cost that is queued, and says whether there is one.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        while self.len > 0 && self.bucket(self.cost).is_empty() {
            self.cost += 1;
        }
        self.len > 0
    }

    /// The states from one back to this side's end. The last step to each is the cheapest, and was taken before any
    /// step from it.
    fn trail(&self, from: Packed<K, R>) -> Vec<Packed<K, R>> {
        let mut trail = vec![from];
        for [state, parent] in self.steps.iter().rev() {
            if trail.last() == Some(state) {
                trail.push(*parent);
            }
        }
        trail
    }
}

/// The states that are expanded together, so that their children's slots are fetched together.
const BATCH: usize = 16;
/// A slot is fetched so many children before it is read.
const FETCHED_AHEAD: usize = 32;

pub fn meet<const K: usize, const R: usize, S: PackedSpace<K, R>>(
    space: &mut S,
    ends: &SearchEnds<K, R>,
    watch: &Watch,
) -> Result<Meeting<K, R>, S::Error> {
    let fronts = [BucketRing::new(), BucketRing::new()];
    let table = StateTable::new(ends.key_bits, ends.finishes.is_some());
    let mut search = BothEnds { space, ends, table, fronts, best: None };
    for (state, cost) in ends.finishes.iter().flatten() {
        search.table.reserve(2, *cost, watch)?;
        search.reach(Direction::Backward, *state, *cost, search.table.find(state));
    }
    search.reach(Direction::Forward, ends.start, 0, search.table.find(&ends.start));
    let is_proven = search.run(watch)?;
    Ok(match search.best {
        _ if !is_proven => Meeting::GaveUp,
        None => Meeting::NoRoute,
        Some((cost, middle)) => {
            let mut route = search.fronts[0].trail(middle);
            route.reverse();
            route.extend(&search.fronts[1].trail(middle)[1..]);
            Meeting::Route(cost, route)
        }
    })
}

struct BothEnds<'a, const K: usize, const R: usize, S> {
    space: &'a mut S,
    ends: &'a SearchEnds<K, R>,
    table: StateTable<K, R>,
    fronts: [BucketRing<K, R>; 2],
    /// The cheapest route so far, and a state on it.
    best: Option<(u64, Packed<K, R>)>,
}

impl<const K: usize, const R: usize, S: PackedSpace<K, R>> BothEnds<'_, K, R, S> {
    /// Says whether `best` is proven.
    fn run(&mut self, watch: &Watch) -> Result<bool, S::Error> {
        let has_two_ends = self.ends.finishes.is_some();
        let (mut children, mut batch, mut side, mut reported) = (Vec::new(), Vec::new(), Direction::Forward, None);
        while self.fronts[0].advance() && (!has_two_ends || self.fronts[1].advance()) {
            let least = u64::from(self.fronts[0].cost) + u64::from(self.fronts[1].cost);
            if self.best.is_some_and(|(best, _)| least + u64::from(self.ends.grain) > best) {
                break;
            }
            if self.table.len > self.ends.most_states || least > u64::from(UNREACHED / 2) {
                return Ok(false);
            }
            // Only finishing a cost raises the bound, so a side keeps its turn until then.
            if reported.replace(least) != Some(least) {
                self.space.review(least, self.table.len)?;
                side = if has_two_ends && self.fronts[1].len < self.fronts[0].len {
                    Direction::Backward
                } else {
                    Direction::Forward
                };
                self.space.face(side);
            }
            let (cost, stored) = (self.fronts[side as usize].cost, self.table.len);
            self.take_batch(side, &mut batch);
            if let Some(finish) = self.space.expand(&batch, &mut children)? {
                self.best = Some((cost.into(), finish));
                return Ok(true);
            }
            watch.spend(BATCH + children.len())?;
            self.enter(side, cost, &children, &batch, watch)?;
            watch.count_states(self.table.len - stored);
        }
        Ok(true)
    }

    /// Takes some states of the least cost from a side's queue, less those that have been reached for less since.
    #[inline(always)]
    fn take_batch(&mut self, side: Direction, batch: &mut Vec<Packed<K, R>>) {
        let front = &mut self.fronts[side as usize];
        let (cost, has_stale) = (front.cost, front.has_stale);
        let bucket = front.bucket(cost);
        batch.clear();
        batch.extend(bucket.drain(bucket.len().saturating_sub(BATCH)..).rev());
        if has_stale {
            // These are likely to be the next batch.
            bucket.iter().rev().take(BATCH).for_each(|state| self.table.prefetch(state));
        }
        front.len -= batch.len();
        if has_stale {
            let mut kept = 0;
            for index in 0..batch.len() {
                batch[kept] = batch[index];
                kept += usize::from(self.table.find(&batch[kept]).1[side as usize] == cost);
            }
            batch.truncate(kept);
        }
    }

    #[inline(never)]
    fn enter(
        &mut self,
        side: Direction,
        so_far: u32,
        children: &[Child<K, R>],
        batch: &[Packed<K, R>],
        watch: &Watch,
    ) -> Result<(), Error> {
        self.table.reserve(children.len(), so_far.saturating_add(self.ends.dearest), watch)?;
        let (first, later) = children.split_at(FETCHED_AHEAD.min(children.len()));
        first.iter().for_each(|child| self.table.prefetch(&child.state));
        for (index, child) in children.iter().enumerate() {
            if let Some(coming) = later.get(index) {
                self.table.prefetch(&coming.state);
            }
            let (found @ (slot, costs), cost) = (self.table.find(&child.state), so_far + child.cost);
            if cost >= if side == Direction::Forward { costs[0] } else { costs[1] } {
                continue;
            }
            let parent = &batch[child.parent as usize];
            let state = match self.table.get(slot) {
                Some((known, _)) => Some(known),
                None => self.space.complete(parent, &child.state),
            };
            let Some(state) = state else { continue };
            self.reach(side, state, cost, found);
            if self.ends.wants_route {
                self.fronts[side as usize].steps.push([state, *parent]);
            }
        }
        Ok(())
    }

    /// Records a way to a state that is the cheapest so far.
    #[inline(always)]
    fn reach(&mut self, side: Direction, state: Packed<K, R>, cost: u32, (slot, costs): (usize, [u32; 2])) {
        let [own, other] = if side == Direction::Forward { costs } else { [costs[1], costs[0]] };
        let front = &mut self.fronts[side as usize];
        front.has_stale |= own != UNREACHED;
        front.push(cost, state);
        self.table.set(slot, &state, if side == Direction::Forward { [cost, other] } else { [other, cost] });
        let whole = u64::from(cost) + u64::from(other);
        if other != UNREACHED && self.best.is_none_or(|(best, _)| whole < best) {
            self.best = Some((whole, state));
        }
    }
}
