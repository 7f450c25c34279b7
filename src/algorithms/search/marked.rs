//! Dijkstra's algorithm for a space that keeps its own marks, and the record of its cheapest routes.
//!
//! Unlike [`super::cheapest_first`] it numbers no states and stores no costs: a state is settled when it
//! first leaves the queue, and later copies are dropped. So a state can take one bit, and a space may
//! also count a state as settled because a better one is.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Id, Queue, StateSpace};

/// A space that remembers which states are settled. Its `expand` may leave those out.
pub trait MarkedSpace: StateSpace<State: Copy + Eq + Hash> {
    fn is_settled(&self, state: Self::State) -> bool;

    fn settle(&mut self, state: Self::State) -> Result<(), Self::Error>;

    /// Hears of each state before it is expanded, with its least cost and the number of states that wait.
    /// This is where a space polls its watch, and refuses a cost that could overflow.
    fn arrive(&mut self, state: Self::State, cost: u64, waiting: usize) -> Result<(), Self::Error>;

    /// Whether to go on after the least cost is known.
    fn must_see_all(&self) -> bool {
        false
    }
}

/// The least cost of a route from the starts, each of which has a cost of its own.
#[inline(always)]
pub fn least_cost<S: MarkedSpace>(
    space: &mut S,
    starts: &[(S::State, u64)],
    mut ways: Option<&mut CheapestWays<S::State>>,
) -> Result<Option<u64>, S::Error> {
    let mut queue = Queue::new();
    starts.iter().for_each(|&(state, cost)| queue.push(cost, (state, NOTHING)));
    let (mut least, mut id) = (None, 0);
    while let Some((cost, (state, from))) = queue.pop() {
        let is_answered = least.is_some_and(|least| cost > least || ways.is_none());
        if is_answered && !space.must_see_all() {
            break;
        }
        match &mut ways {
            Some(ways) => {
                if !ways.add(space, state, cost, from)? {
                    continue;
                }
            }
            None if space.is_settled(state) => continue,
            None => space.settle(state)?,
        }
        space.arrive(state, cost, queue.len())?;
        if space.expand(&state, |next, step| queue.push(cost + step, (next, id)))? && !is_answered {
            least = Some(cost);
            ways.iter_mut().for_each(|ways| ways.finishes.push(id));
        }
        id += 1;
    }
    Ok(least)
}

/// In place of an id: what comes before a start, or after the last link.
const NOTHING: Id = Id::MAX;

/// One of the ways in which a state is reached at its least cost.
#[derive(Clone, Copy)]
struct Link {
    from: Id,
    /// The next way, as an index into [`CheapestWays::ties`].
    more: u32,
}

/// Every cheapest way to every state met. A state's id is its rank in the order of settling.
pub struct CheapestWays<S> {
    states: Vec<(S, Link)>,
    ties: Vec<Link>,
    /// The finishes of least cost.
    pub finishes: Vec<Id>,
    /// The states of the latest cost. They are settled only when it rises, so that ties still arrive.
    latest: FxHashMap<S, Id>,
    latest_cost: u64,
}

impl<S> Default for CheapestWays<S> {
    fn default() -> Self {
        Self {
            states: Vec::new(),
            ties: Vec::new(),
            finishes: Vec::new(),
            latest: FxHashMap::default(),
            latest_cost: 0,
        }
    }
}

impl<S: Copy + Eq + Hash> CheapestWays<S> {
    /// Records a way to a state, and says whether it is the first.
    #[inline(always)]
    fn add<M: MarkedSpace<State = S>>(
        &mut self,
        space: &mut M,
        state: S,
        cost: u64,
        from: Id,
    ) -> Result<bool, M::Error> {
        if cost != std::mem::replace(&mut self.latest_cost, cost) {
            let count = self.latest.len();
            self.states[self.states.len() - count..].iter().try_for_each(|&(state, _)| space.settle(state))?;
            self.latest.clear();
            self.latest.shrink_to(4 * count + 64);
        }
        if space.is_settled(state) {
            return Ok(false);
        }
        match self.latest.entry(state) {
            Entry::Vacant(vacant) => {
                vacant.insert(self.states.len() as Id);
                self.states.push((state, Link { from, more: NOTHING }));
                Ok(true)
            }
            Entry::Occupied(known) => {
                let first = &mut self.states[*known.get() as usize].1;
                self.ties.push(Link { from, more: first.more });
                first.more = self.ties.len() as u32 - 1;
                Ok(false)
            }
        }
    }

    pub fn state(&self, id: Id) -> S {
        self.states[id as usize].0
    }

    /// The states that come just before one on its cheapest ways.
    pub fn before(&self, id: Id) -> impl Iterator<Item = Id> {
        let links = std::iter::successors(Some(&self.states[id as usize].1), |link| self.ties.get(link.more as usize));
        links.map(|link| link.from).filter(|&from| from != NOTHING)
    }

    /// Follows every cheapest route back from its finish. Gives, by id, the next state on the way to
    /// the earliest of [`CheapestWays::finishes`] that can be had. A finish is followed by itself.
    pub fn onward(&self) -> Vec<Option<Id>> {
        let (mut onward, mut pending) = (vec![None; self.states.len()], Vec::new());
        for &finish in &self.finishes {
            onward[finish as usize] = Some(finish);
            pending.push(finish);
            while let Some(id) = pending.pop() {
                for earlier in self.before(id) {
                    if onward[earlier as usize].is_none() {
                        onward[earlier as usize] = Some(id);
                        pending.push(earlier);
                    }
                }
            }
        }
        onward
    }

    /// The states that lie on a cheapest route.
    pub fn on_best_route(&self) -> impl Iterator<Item = Id> {
        (0..).zip(self.onward()).filter_map(|(id, next)| next.and(Some(id)))
    }
}
