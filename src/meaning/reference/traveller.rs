//! The traveller's measures, on the graph of every state that it can reach.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::limits::MAX_STATES;
use crate::base::watch::Watch;
use crate::language::rules::{Fingerprint, RIM, Value, overflow};
use crate::meaning::{Registers, Scene, State, count_state, too_many_states};

/// By state; `None` where there is no way.
type Distances = Vec<Option<u128>>;

/// For each state by its number, the states at the other end of its edges, and their costs.
struct Edges {
    starts: Vec<usize>,
    ends: Vec<(u32, i64)>,
}

impl Edges {
    fn state_count(&self) -> usize {
        self.starts.len() - 1
    }

    fn from(&self, state: usize) -> impl Iterator<Item = (usize, i64)> {
        self.ends[self.starts[state]..self.starts[state + 1]].iter().map(|&(next, cost)| (next as usize, cost))
    }

    fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.ends.iter().for_each(|&(next, _)| starts[next as usize] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let mut ends = vec![(0, 0); self.ends.len()];
        for state in 0..self.state_count() {
            for (next, cost) in self.from(state) {
                starts[next] -= 1;
                ends[starts[next]] = (state as u32, cost);
            }
        }
        Self { starts, ends }
    }

    /// The least cost of reaching each state from the sources. 128 bits cannot overflow.
    fn distances(&self, sources: impl Iterator<Item = usize>, watch: &Watch) -> Result<Distances> {
        let mut settled = vec![None; self.state_count()];
        let mut queue: BinaryHeap<_> = sources.map(|state| Reverse((0, state))).collect();
        while let Some(Reverse((distance, state))) = queue.pop() {
            watch.tick()?;
            if settled[state].is_none() {
                settled[state] = Some(distance);
                let open = self.from(state).filter(|&(next, _)| settled[next].is_none());
                queue.extend(open.map(|(next, cost)| Reverse((distance + cost as u128, next))));
            }
        }
        Ok(settled)
    }

    /// The kept states, each before all that it leads to; `None` if they hold a cycle.
    fn in_order(&self, is_kept: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
        let kept = || (0..self.state_count()).filter(|&state| is_kept(state));
        let mut waiting = vec![0_u32; self.state_count()];
        kept().flat_map(|state| self.from(state)).for_each(|(next, _)| waiting[next] += 1);
        let mut order: Vec<usize> = kept().filter(|&state| waiting[state] == 0).collect();
        let mut done = 0;
        while let Some(&state) = order.get(done) {
            for (next, _) in self.from(state).filter(|&(next, _)| is_kept(next)) {
                waiting[next] -= 1;
                order.extend((waiting[next] == 0).then_some(next));
            }
            done += 1;
        }
        (order.len() == kept().count()).then_some(order)
    }
}

/// For each state its number plus one, or 0 until it is met.
struct StateNumbers {
    /// By place and heading, for the states whose registers are as they started.
    fresh: Vec<u32>,
    headings: usize,
    others: FxHashMap<State, u32>,
}

impl StateNumbers {
    fn new(scene: &Scene) -> Result<Self> {
        let headings = scene.problem.puzzle.compass.len();
        // Not on huge pages: a beam may touch few of them.
        let count = scene.problem.shape.place_count() * headings;
        scene.problem.watch.afford(count * size_of::<u32>())?;
        let fresh = vec![0; count];
        Ok(Self { fresh, headings, others: FxHashMap::default() })
    }

    fn of(&mut self, state: State) -> &mut u32 {
        match state.registers {
            Registers(0) => {
                &mut self.fresh[state.place.index() * self.headings + state.heading.index() * self.headings / 8]
            }
            _ => self.others.entry(state).or_default(),
        }
    }
}

pub struct Graph {
    /// The starts come first, in the order that breaks ties.
    states: Vec<State>,
    start_count: usize,
    finishes: Vec<usize>,
    edges: Edges,
}

/// The cells of the states that can be reached, and whether one finishes. That takes no edges.
pub fn roam(scene: &Scene) -> Result<(Plane, bool)> {
    let (mut numbers, mut cells) = (StateNumbers::new(scene)?, Plane::empty(scene.problem.shape));
    let (mut pending, mut count, mut finishes) = (Vec::from_iter(scene.start_states()), 0, false);
    while let Some(state) = pending.pop() {
        if std::mem::replace(numbers.of(state), 1) == 0 {
            count_state(scene.problem, &mut count)?;
            if count.is_power_of_two() {
                scene.problem.watch.afford(size_of::<[State; 4]>() * numbers.others.len())?;
            }
            if scene.tiles[state.place.index()] != RIM {
                cells.insert(state.place);
            }
            finishes |= scene.moves(state, |next, _| pending.push(next))?;
        }
    }
    Ok((cells, finishes))
}

impl Graph {
    pub fn of(scene: &Scene) -> Result<Rc<Self>> {
        scene.keep(Fingerprint::default(), || Self::explore(scene))
    }

    pub fn loops(&self) -> bool {
        self.edges.in_order(|_| true).is_none()
    }

    pub fn finishing_states(&self) -> Vec<State> {
        self.finishes.iter().map(|&state| self.states[state]).collect()
    }

    fn explore(scene: &Scene) -> Result<Self> {
        let watch = scene.problem.watch;
        let mut states: Vec<State> = scene.start_states().collect();
        let mut numbers = StateNumbers::new(scene)?;
        states.iter().zip(1..).for_each(|(&state, number)| *numbers.of(state) = number);
        let (start_count, mut finishes) = (states.len(), Vec::new());
        let mut edges = Edges { starts: vec![0], ends: Vec::new() };
        let mut moves = Vec::new();
        while let Some(&state) = states.get(edges.state_count()) {
            watch.tick()?;
            if states.len() > MAX_STATES {
                return Err(too_many_states(scene.problem));
            }
            if edges.state_count().is_power_of_two() {
                // Before the next such moment the tables will have doubled.
                watch.afford(128 * states.len() + 32 * edges.ends.len())?;
            }
            if scene.moves(state, |next, cost| moves.push((next, cost)))? {
                finishes.push(edges.state_count());
            }
            // A route is a sequence of states, so two moves to one state are one edge.
            moves.sort_unstable();
            moves.dedup_by_key(|(next, _)| *next);
            for (next, cost) in moves.drain(..) {
                let number = numbers.of(next);
                if *number == 0 {
                    states.push(next);
                    *number = states.len() as u32;
                }
                edges.ends.push((*number - 1, cost));
            }
            edges.starts.push(edges.ends.len());
        }
        Ok(Self { states, start_count, finishes, edges })
    }

    fn cells(&self, scene: &Scene, states: impl IntoIterator<Item = usize>) -> Plane {
        let mut cells = Plane::empty(scene.problem.shape);
        let places = states.into_iter().map(|state| self.states[state].place);
        places.filter(|place| scene.tiles[place.index()] != RIM).for_each(|cell| cells.insert(cell));
        cells
    }

    /// The least cost from each state to a finish, and the first start from which it is least.
    fn costs_to_finish(&self, scene: &Scene) -> Result<(Distances, Option<(u128, usize)>)> {
        let left = self.edges.reversed().distances(self.finishes.iter().copied(), scene.problem.watch)?;
        let best = (0..self.start_count).filter_map(|start| Some((left[start]?, start))).min();
        Ok((left, best))
    }

    pub fn distance(&self, scene: &Scene) -> Result<Value> {
        match self.costs_to_finish(scene)?.1 {
            Some((least, _)) => i64::try_from(least).map(Value::Int).map_err(|_| overflow(scene.problem.goal.span)),
            None => Ok(Value::Infinite),
        }
    }

    pub fn on_best_routes(&self, scene: &Scene) -> Result<Plane> {
        let (left, best) = self.costs_to_finish(scene)?;
        let spent = self.edges.distances(0..self.start_count, scene.problem.watch)?;
        let is_on = |&state: &usize| Some(spent[state]? + left[state]? == best?.0);
        Ok(self.cells(scene, (0..self.states.len()).filter(|state| is_on(state) == Some(true))))
    }

    pub fn best_route(&self, scene: &Scene) -> Result<Vec<State>> {
        let (left, Some((_, start))) = self.costs_to_finish(scene)? else {
            return Ok(Vec::new());
        };
        let mut previous = vec![None; self.states.len()];
        previous[start] = Some(start);
        let mut queue = VecDeque::from([start]);
        while let Some(state) = queue.pop_front() {
            for (next, cost) in self.edges.from(state) {
                if previous[next].is_none() && left[next].map(|rest| rest + cost as u128) == left[state] {
                    previous[next] = Some(state);
                    queue.push_back(next);
                }
            }
        }
        let reached = self.finishes.iter().copied().filter(|&finish| previous[finish].is_some());
        let finish = reached
            .min_by_key(|&finish| (scene.problem.place_order(self.states[finish].place), self.states[finish].heading));
        let backwards = std::iter::successors(finish, |&state| previous[state].filter(|_| state != start));
        let mut route: Vec<State> = backwards.map(|state| self.states[state]).collect();
        route.reverse();
        Ok(route)
    }

    /// A cycle matters only among the states that lead to a finish.
    pub fn routes(&self, scene: &Scene) -> Result<Value> {
        let (left, _) = self.costs_to_finish(scene)?;
        let Some(order) = self.edges.in_order(|state| left[state].is_some()) else {
            return Ok(Value::Infinite);
        };
        let mut ways = vec![BigUint::ZERO; self.states.len()];
        ways[..self.start_count].fill(1_u8.into());
        let mut total = BigUint::ZERO;
        for state in order {
            scene.problem.watch.tick()?;
            let here = std::mem::take(&mut ways[state]);
            self.edges.from(state).filter(|&(next, _)| left[next].is_some()).for_each(|(next, _)| ways[next] += &here);
            if self.finishes.binary_search(&state).is_ok() {
                total += here;
            }
        }
        Ok(Value::big(total))
    }
}
