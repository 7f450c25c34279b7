//! A chosen start. One search from all starts at once finds the nearest; for any other goal, one
//! search back from the finishes gives the distance of every start.

use rustc_hash::FxHashMap;

use super::{minimizes_distance, nearest, require_distance_goal, require_forks};
use crate::algorithms::search::Queue;
use crate::base::limits::MAX_STATES;
use crate::engines::best::Best;
use crate::engines::route::automaton::Automaton;
use crate::engines::route::dijkstra::{Node, checked_cost};
use crate::engines::route::reading;
use crate::engines::route::states::States;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::Measure;
use crate::meaning::{Config, Outcome, Problem, Request, Scene, StartPick, count_state};

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let start = problem.rules.start.as_ref().filter(|start| start.chooses_place).ok_or(Halt::Unrelated)?;
    require_distance_goal(problem)?;
    if problem.rules.chooses_pieces() {
        return Err(Decline::because("pieces are chosen too").into());
    }
    require_forks(problem, request)?;
    Ok(Box::new(move || {
        let scene = problem.as_read();
        if minimizes_distance(problem)
            && let Some(first) = scene.best_route()?.first()
        {
            let pick = StartPick { place: Some(first.place), heading: start.chooses_heading.then_some(first.heading) };
            match nearest(problem, request, starting(pick)) {
                Err(Halt::Declined(_)) => {}
                outcome => return outcome,
            }
        }
        score_every_start(&scene, request)
    }))
}

fn starting(start: StartPick) -> Config {
    Config { start, ..Config::default() }
}

fn score_every_start(scene: &Scene, request: &Request) -> Attempt<Outcome> {
    let problem = scene.problem;
    let mut states = States::new(Automaton::merged(scene));
    let graph = Reversed::explore(&mut states, scene)?;
    let distances = graph.distances(problem)?;
    let (mut best, mut scores) = (Best::new(problem, request), FxHashMap::default());
    for pick in problem.start_picks() {
        problem.watch.tick()?;
        let picked = problem.scene(&starting(pick));
        let distance = picked.start_states().filter_map(|state| distances[graph.id(states.start(state))]).min();
        let score = scores.entry(distance).or_insert_with(|| {
            [Measure::Distance, Measure::Finishes]
                .into_iter()
                .for_each(|measure| picked.record(measure, reading(measure, distance)));
            picked.score()
        });
        if let Some(score) = score.clone()? {
            best.add(score, 1.into(), || starting(pick));
        }
    }
    Ok(best.outcome())
}

/// A move into a state, in a list of them.
struct Arrival {
    from: u32,
    /// The one before it in the list.
    earlier: u32,
    cost: u64,
}

/// Every state that some start reaches, with the moves that lead to it.
#[derive(Default)]
struct Reversed {
    /// By mode and place, one more than the state's id.
    ids: Vec<Vec<u32>>,
    /// By id, the node and its last arrival.
    nodes: Vec<(Node, u32)>,
    arrivals: Vec<Arrival>,
    finishes: Vec<u32>,
}

impl Reversed {
    fn explore(states: &mut States, scene: &Scene) -> Attempt<Self> {
        let (mut graph, mut moves, mut from) = (Self::default(), Vec::new(), 0);
        for state in scene.start_states() {
            graph.add(states.start(state), scene.problem)?;
        }
        while let Some(&(node, _)) = graph.nodes.get(from) {
            if states.follow(node, |_, next, cost| moves.push((next, cost)))? {
                graph.finishes.push(from as u32);
            }
            for (next, cost) in moves.drain(..) {
                let id = graph.add(next, scene.problem)?;
                let earlier = std::mem::replace(&mut graph.nodes[id].1, graph.arrivals.len() as u32);
                graph.arrivals.push(Arrival { from: from as u32, earlier, cost });
            }
            count_state(scene.problem, &mut from)?;
        }
        Ok(graph)
    }

    fn id(&self, node: Node) -> usize {
        self.ids[node.mode.index()][node.place.index()] as usize - 1
    }

    fn add(&mut self, node: Node, problem: &Problem) -> Attempt<usize> {
        let (mode, places) = (node.mode.index(), problem.shape.place_count());
        if self.ids.get(mode).is_none_or(Vec::is_empty) {
            if mode / 8 * places > MAX_STATES {
                return Err(Decline::because("the registers take too many values for a board of this size").into());
            }
            problem.watch.afford(4 * places)?;
            self.ids.resize_with(self.ids.len().max(mode + 1), Vec::new);
            self.ids[mode] = vec![0; places];
        }
        if self.ids[mode][node.place.index()] == 0 {
            self.nodes.push((node, u32::MAX));
            self.ids[mode][node.place.index()] = self.nodes.len() as u32;
        }
        Ok(self.id(node))
    }

    /// By id, the least cost of going on to a finish.
    fn distances(&self, problem: &Problem) -> Attempt<Vec<Option<u64>>> {
        let (mut distances, mut queue, mut settled) = (vec![None; self.nodes.len()], Queue::new(), 0);
        self.finishes.iter().for_each(|&id| queue.push(0, id));
        while let Some((cost, id)) = queue.pop() {
            if distances[id as usize].is_some() {
                continue;
            }
            distances[id as usize] = Some(checked_cost(cost)?);
            count_state(problem, &mut settled)?;
            let arrival = |index: u32| self.arrivals.get(index as usize);
            let arrivals = std::iter::successors(arrival(self.nodes[id as usize].1), |later| arrival(later.earlier));
            for arrival in arrivals.filter(|arrival| distances[arrival.from as usize].is_none()) {
                queue.push(cost + arrival.cost, arrival.from);
            }
        }
        Ok(distances)
    }
}
