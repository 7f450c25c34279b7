//! Dijkstra's algorithm over packed states, from the start and, if they are known, from the finishes too.
//!
//! There is no estimate here. A space that has a consistent one adds its change to the cost of each
//! move, and the search is then A*. From both ends, no route is cheaper than the two least costs that are
//! still queued, taken together; the search stops once that leaves no room below the best meeting.

use rustc_hash::FxHashMap;

use super::table::{Table, UNREACHED};
use super::{Packed, Words};
use crate::base::bits::accelerated;
use crate::base::error::Error;
use crate::base::watch::Watch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Forward,
    Backward,
}

/// Where a move leads. Its region has just the member that the move ends on.
#[derive(Clone, Copy)]
pub struct Child<const K: usize, const R: usize> {
    pub state: Packed<K, R>,
    pub cost: u32,
    /// For the space's own use.
    pub tag: u32,
}

/// A list that is filled with no branch: each candidate is written, and counted only if it is wanted.
#[derive(Default)]
pub struct Children<const K: usize, const R: usize> {
    items: Vec<Child<K, R>>,
    pub len: usize,
}

impl<const K: usize, const R: usize> Children<K, R> {
    /// Room for this many more. Add to `len` those that are kept.
    #[inline(always)]
    pub fn spare(&mut self, count: usize) -> &mut [Child<K, R>] {
        if self.items.len() < self.len + count {
            let blank = Child { state: Packed { key: Words::NONE, region: Words::NONE }, cost: 0, tag: 0 };
            self.items.resize(2 * (self.len + count), blank);
        }
        &mut self.items[self.len..]
    }

    #[inline(always)]
    pub fn since(&mut self, first: usize) -> &mut [Child<K, R>] {
        &mut self.items[first..self.len]
    }
}

pub trait PackedSpace<const K: usize, const R: usize> {
    type Error: From<Error>;

    /// Adds the moves from a state, or backwards those to it. Says whether it finishes, and then adds none.
    /// That is asked only of a search from the start alone.
    fn expand(&self, state: &Packed<K, R>, side: Side, children: &mut Children<K, R>) -> Result<bool, Self::Error>;

    /// A child that is new, with its whole region, unless it lies on no route.
    fn complete(&self, child: &Child<K, R>, side: Side) -> Option<Packed<K, R>>;

    /// Hears that no route costs less than this.
    fn report(&self, least: u64);
}

/// What to search between.
pub struct Ends<const K: usize, const R: usize> {
    pub start: Packed<K, R>,
    /// Every finishing state, with a cost of its own. `None` to search from the start alone.
    pub finishes: Option<Vec<(Packed<K, R>, u32)>>,
    /// The costs of any two routes differ by a multiple of this.
    pub grain: u32,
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
struct Front<const K: usize, const R: usize> {
    buckets: Vec<Vec<Packed<K, R>>>,
    cost: u32,
    len: usize,
    /// Whether some state is queued twice.
    has_stale: bool,
    parents: FxHashMap<Packed<K, R>, Packed<K, R>>,
}

impl<const K: usize, const R: usize> Front<K, R> {
    fn new() -> Self {
        Self { buckets: vec![Vec::new(); 8], cost: 0, len: 0, has_stale: false, parents: FxHashMap::default() }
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

    /// The states from one back to this side's end.
    fn trail(&self, from: Packed<K, R>) -> impl Iterator<Item = Packed<K, R>> {
        std::iter::successors(Some(from), |state| self.parents.get(state).copied())
    }
}

/// The states that are expanded together, so that their children's slots are fetched together.
const BATCH: usize = 8;

pub fn meet<const K: usize, const R: usize, S: PackedSpace<K, R>>(
    space: &S,
    ends: &Ends<K, R>,
    watch: &Watch,
) -> Result<Meeting<K, R>, S::Error> {
    let fronts = [Front::new(), Front::new()];
    let mut search = BothEnds { space, ends, table: Table::new(), fronts, best: None };
    for (state, cost) in ends.finishes.iter().flatten() {
        search.table.reserve(2, watch)?;
        search.reach(Side::Backward, *state, *cost, search.table.find(state));
    }
    search.reach(Side::Forward, ends.start, 0, search.table.find(&ends.start));
    let is_proven = accelerated(
        #[inline(always)]
        || search.run(watch),
    )?;
    Ok(match search.best {
        _ if !is_proven => Meeting::GaveUp,
        None => Meeting::NoRoute,
        Some((cost, middle)) => {
            let mut route: Vec<_> = search.fronts[0].trail(middle).collect();
            route.reverse();
            route.extend(search.fronts[1].trail(middle).skip(1));
            Meeting::Route(cost, route)
        }
    })
}

struct BothEnds<'a, const K: usize, const R: usize, S> {
    space: &'a S,
    ends: &'a Ends<K, R>,
    table: Table<K, R>,
    fronts: [Front<K, R>; 2],
    /// The cheapest route so far, and a state on it.
    best: Option<(u64, Packed<K, R>)>,
}

impl<const K: usize, const R: usize, S: PackedSpace<K, R>> BothEnds<'_, K, R, S> {
    /// Says whether `best` is proven.
    #[inline(always)]
    fn run(&mut self, watch: &Watch) -> Result<bool, S::Error> {
        let has_two_ends = self.ends.finishes.is_some();
        let (mut children, mut parents, mut side, mut reported) =
            (Children::default(), Vec::new(), Side::Forward, None);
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
                self.space.report(least);
                side = if has_two_ends && self.fronts[1].len < self.fronts[0].len {
                    Side::Backward
                } else {
                    Side::Forward
                };
            }
            let front = &mut self.fronts[side as usize];
            let cost = front.cost;
            children.len = 0;
            parents.clear();
            for _ in 0..BATCH {
                let Some(state) = front.bucket(cost).pop() else { break };
                front.len -= 1;
                if front.has_stale && self.table.find(&state).1[side as usize] < cost {
                    continue;
                }
                let first = children.len;
                if self.space.expand(&state, side, &mut children)? {
                    self.best = Some((cost.into(), state));
                    return Ok(true);
                }
                children.since(first).iter().for_each(|child| self.table.prefetch(&child.state));
                parents.push((children.len, state));
            }
            watch.spend(BATCH + children.len)?;
            self.table.reserve(children.len, watch)?;
            self.enter(side, cost, children.since(0), &parents);
        }
        Ok(true)
    }

    /// Each parent comes with where its children end.
    #[inline(always)]
    fn enter(&mut self, side: Side, so_far: u32, children: &[Child<K, R>], parents: &[(usize, Packed<K, R>)]) {
        for (index, child) in children.iter().enumerate() {
            let (cost, found @ (slot, costs)) = (so_far + child.cost, self.table.find(&child.state));
            if cost >= costs[side as usize] {
                continue;
            }
            let state =
                if costs == [UNREACHED; 2] { self.space.complete(child, side) } else { Some(self.table.state(slot)) };
            let Some(state) = state else { continue };
            self.reach(side, state, cost, found);
            if self.ends.wants_route {
                let (_, parent) = parents[parents.partition_point(|(end, _)| *end <= index)];
                self.fronts[side as usize].parents.insert(state, parent);
            }
        }
    }

    /// Records a way to a state that is the cheapest so far.
    #[inline(always)]
    fn reach(&mut self, side: Side, state: Packed<K, R>, cost: u32, (slot, costs): (usize, [u32; 2])) {
        let [own, other] = if side == Side::Forward { costs } else { [costs[1], costs[0]] };
        let front = &mut self.fronts[side as usize];
        front.has_stale |= own != UNREACHED;
        front.push(cost, state);
        self.table.set(slot, &state, if side == Side::Forward { [cost, other] } else { [other, cost] });
        let whole = u64::from(cost) + u64::from(other);
        if other != UNREACHED && self.best.is_none_or(|(best, _)| whole < best) {
            self.best = Some((whole, state));
        }
    }
}
