//! The general method: a search over places and modes that takes every traveller.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Node};
use super::bounds::may_have_negative_costs;
use super::compiled::Sharing;
use super::dominance::{Dominance, extremes_of};
use super::exits::{Entered, ExitTables};
use super::marks::Settled;
use super::moves::NodeMoves;
use super::{checked_cost, reading};
use crate::algorithms::search::{CheapestWays, MarkedSpace, Queue, StateSpace, least_cost};
use crate::base::bits::{Numbers, Plane};
use crate::base::order::sort_by_numbers;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Expr, Measure, Mover, Needs, RIM};
use crate::meaning::{Reading, Scene, State, count_state};

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, _forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    Ok(search_for(scene, measure, lasting_dominance(scene, measure)))
}

/// The same search, where only a register's ceiling stands in the way of dominance.
pub fn prepare_below_ceiling<'a>(scene: &'a Scene<'a>, measure: Measure, _forced: bool) -> Attempt<Job<'a, Reading>> {
    super::require_traveller(measure)?;
    let dominance = Dominance::for_measure(scene, measure).filter(|dominance| dominance.ceiling.is_some());
    dominance.ok_or(Decline::because("no register only gains towards its better end"))?;
    Ok(search_for(scene, measure, dominance))
}

pub fn lasting_dominance(scene: &Scene, measure: Measure) -> Option<Dominance> {
    Dominance::for_measure(scene, measure).filter(|dominance| dominance.ceiling.is_none())
}

fn search_for<'a>(scene: &'a Scene<'a>, measure: Measure, dominance: Option<Dominance>) -> Job<'a, Reading> {
    Box::new(move || {
        let shape = scene.problem.shape;
        let (weight, record) = match measure {
            Measure::Distance => (Weight::Cost, SearchNotes::Nothing),
            Measure::Bottleneck => (Weight::Dearest, SearchNotes::Nothing),
            Measure::Finishes => (Weight::Free, SearchNotes::Nothing),
            Measure::Visited => (Weight::Free, SearchNotes::Cells(Plane::empty(shape))),
            Measure::Arrival => (Weight::Cost, SearchNotes::Costs(Numbers::empty(shape))),
            Measure::FinishingStates => (Weight::Free, SearchNotes::Finishes(Vec::new())),
            Measure::OnBestRoute => return on_best_route(scene).map(Reading::Cells),
            Measure::BestRoute => return best_route(scene).map(Reading::Route),
            _ => return Err(Halt::Unrelated),
        };
        let sees_headings = measure == Measure::FinishingStates && goal_sees_final_heading(scene);
        let automaton = if sees_headings { Automaton::exact(scene) } else { Automaton::merged(scene) };
        let mut space = NodeSpace::new(automaton, Sharing::Always, weight, record, dominance);
        let least = space.search()?;
        Ok(match space.record {
            SearchNotes::Nothing => reading(measure, least),
            SearchNotes::Cells(cells) => Reading::Cells(cells),
            SearchNotes::Costs(costs) => Reading::Numbers(costs),
            SearchNotes::Finishes(states) => Reading::States(states),
        })
    })
}

/// What a search goes by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Weight {
    /// The sum of the moves' costs.
    Cost,
    /// The cost of the dearest move.
    Dearest,
    /// Nothing: any order will do.
    Free,
}

/// What a search notes of the states that it meets. With anything to note, it goes on to the last of them.
enum SearchNotes {
    Nothing,
    Cells(Plane),
    Costs(Numbers),
    Finishes(Vec<State>),
}

/// The traveller's nodes, with the marks of one search.
struct NodeSpace<'a> {
    moves: NodeMoves<'a>,
    settled: Settled<'a>,
    weight: Weight,
    record: SearchNotes,
    count: usize,
    may_have_negative_costs: bool,
}

impl<'a> NodeSpace<'a> {
    fn new(
        mut automaton: Automaton<'a>,
        sharing: Sharing,
        weight: Weight,
        record: SearchNotes,
        dominance: Option<Dominance>,
    ) -> Self {
        let (scene, rules) = (automaton.scene, automaton.scene.problem.rules);
        // A state whose moves a hub has left out would look like a dead end.
        let seeks_dead_ends =
            rules.finish.is_none() && matches!(record, SearchNotes::Nothing | SearchNotes::Finishes(_));
        let weight = if rules.has_deadlines() { Weight::Cost } else { weight };
        let notes_cells = matches!(record, SearchNotes::Cells(_) | SearchNotes::Costs(_));
        let is_ranked = scene.problem.registers.len() == 1 && weight != Weight::Dearest && !notes_cells;
        automaton.ranking = dominance.filter(|_| is_ranked);
        Self {
            moves: NodeMoves::new(automaton, if seeks_dead_ends { Sharing::Never } else { sharing }),
            settled: Settled::new(scene.problem, dominance),
            weight,
            record,
            count: 0,
            may_have_negative_costs: weight != Weight::Free && may_have_negative_costs(scene),
        }
    }

    fn starts(&mut self) -> Vec<(Node, u64)> {
        self.moves.starts().into_iter().map(|node| (node, 0)).collect()
    }

    /// The least weight of a route.
    fn search(&mut self) -> Attempt<Option<u64>> {
        let (starts, scene) = (self.starts(), self.moves.automaton.scene);
        match self.weight == Weight::Free || costs_follow_from_place(scene) {
            true => self.search_by_first_ways(starts),
            false => least_cost(self, &starts, None),
        }
    }

    /// [`least_cost`] where all the moves into a node weigh the same. The first of them to be tried is then on a
    /// cheapest way, so no node is queued twice.
    fn search_by_first_ways(&mut self, mut offers: Vec<(Node, u64)>) -> Attempt<Option<u64>> {
        let (mut queue, mut batch, mut fresh) = (Queue::new(), Vec::new(), Vec::new());
        let (mut so_far, mut least) = (0, None);
        self.admit(&mut offers, &mut fresh)?;
        loop {
            // The fresh nodes of one place weigh the same, so only the best of them is needed.
            for (node, step) in fresh.drain(..) {
                if !self.settled.outdoes(&self.moves.automaton, node) {
                    self.check_ceiling(node)?;
                    queue.push(so_far + step, node);
                }
            }
            let Some(cost) = queue.pop_all(&mut batch) else { return Ok(least) };
            so_far = checked_cost(cost)?;
            let mut rest = &batch[..];
            while let [(_, node), later @ ..] = self.expand_by_merit(rest, &mut fresh)? {
                rest = later;
                self.arrive(*node, cost, 0)?;
                if self.expand(node, |next, step| offers.push((next, step)))? {
                    least = least.or(Some(cost));
                }
                if least.is_some() && !self.must_see_all() {
                    return Ok(least);
                }
                self.admit(&mut offers, &mut fresh)?;
            }
        }
    }

    #[inline(always)]
    fn check_ceiling(&self, node: Node) -> Attempt<()> {
        let Some(dominance @ Dominance { ceiling: Some(ceiling), .. }) = self.settled.dominance else { return Ok(()) };
        match dominance.merit(self.moves.automaton.registers(node.mode)) <= ceiling {
            true => Ok(()),
            false => Err(Decline::because("a register comes near the end of its range").into()),
        }
    }

    /// Settles those of some nodes that are new, and moves them to the fresh ones.
    #[inline(always)]
    fn admit(&mut self, offers: &mut Vec<(Node, u64)>, fresh: &mut Vec<(Node, u64)>) -> Attempt<()> {
        for (node, step) in offers.drain(..) {
            if !self.is_settled(node) {
                self.settle(node)?;
                fresh.push((node, step));
            }
        }
        Ok(())
    }

    /// Expands the first of some nodes by [`admit_better`], if that applies, and gives the rest.
    #[inline(always)]
    fn expand_by_merit<'n>(
        &mut self,
        nodes: &'n [(u64, Node)],
        fresh: &mut Vec<(Node, u64)>,
    ) -> Attempt<&'n [(u64, Node)]> {
        let (automaton, problem) = (&self.moves.automaton, self.moves.automaton.scene.problem);
        let (Some(ranking), Some(finishes)) = (automaton.ranking, &self.moves.finishes) else { return Ok(nodes) };
        let lost_from = |node: Node| {
            (self.weight == Weight::Free && ranking.puts_best_first())
                .then(|| ranking.merit(automaton.registers(node.mode)))
        };
        let done = admit_better(automaton.tables(), finishes, self.settled.merits(), nodes, lost_from, fresh);
        if let Some(others) = done.checked_sub(1) {
            self.count += others;
            problem.watch.spend(others)?;
            count_state(problem, &mut self.count)?;
        }
        Ok(&nodes[done..])
    }

    /// Every cheapest way to each node, as far as the cheapest finishes.
    fn cheapest_ways(
        automaton: Automaton<'a>,
        confines: Option<&'a Plane>,
    ) -> Attempt<(NodeMoves<'a>, CheapestWays<Node>)> {
        let dominance = lasting_dominance(automaton.scene, Measure::OnBestRoute);
        let mut space = Self::new(automaton, Sharing::WhenDearer, Weight::Cost, SearchNotes::Nothing, dominance);
        space.moves.confines = confines;
        let (starts, mut ways) = (space.starts(), CheapestWays::default());
        least_cost(&mut space, &starts, Some(&mut ways))?;
        Ok((space.moves, ways))
    }
}

impl StateSpace for NodeSpace<'_> {
    type State = Node;
    type Error = Halt;

    #[inline(always)]
    fn expand(&mut self, &node: &Node, mut next: impl FnMut(Node, u64)) -> Attempt<bool> {
        let (settled, weight, spent) = (&self.settled, self.weight, self.moves.hubs.spent);
        let finishes = self.moves.follow(
            node,
            #[inline(always)]
            |automaton, to, cost| {
                if settled.contains(automaton, to) {
                    return;
                }
                let step = match (weight, settled.dominance.filter(Dominance::puts_best_first)) {
                    (Weight::Cost, _) => cost,
                    (Weight::Dearest, _) => cost.saturating_sub(spent),
                    (Weight::Free, None) => 1,
                    // The best states go first, so that few are outdone later.
                    (Weight::Free, Some(dominance)) => {
                        let merit = |node: Node| dominance.merit(automaton.registers(node.mode));
                        merit(node).saturating_sub(merit(to)).into()
                    }
                };
                next(to, step);
            },
        )?;
        if finishes && let SearchNotes::Finishes(states) = &mut self.record {
            states.push(self.moves.automaton.state(node));
        }
        Ok(finishes)
    }
}

impl MarkedSpace for NodeSpace<'_> {
    #[inline(always)]
    fn is_settled(&self, node: Node) -> bool {
        self.settled.contains(&self.moves.automaton, node)
    }

    #[inline(always)]
    fn settle(&mut self, node: Node) -> Attempt<()> {
        Ok(self.settled.insert(&self.moves.automaton, node)?)
    }

    #[inline(always)]
    fn arrive(&mut self, node @ Node { place, .. }: Node, cost: u64, _: usize) -> Attempt<()> {
        self.check_ceiling(node)?;
        let scene = self.moves.automaton.scene;
        self.moves.hubs.spent = checked_cost(cost)?;
        match &mut self.record {
            SearchNotes::Nothing | SearchNotes::Finishes(_) => {}
            _ if scene.tiles[place.index()] == RIM => {}
            SearchNotes::Cells(cells) => cells.insert(place),
            SearchNotes::Costs(costs) if costs.get(place).is_none() => costs.set(place, cost.cast_signed()),
            SearchNotes::Costs(_) => {}
        }
        Ok(count_state(scene.problem, &mut self.count)?)
    }

    #[inline(always)]
    fn must_see_all(&self) -> bool {
        let may_fail = self.may_have_negative_costs || self.weight != Weight::Free && self.moves.automaton.met_error;
        may_fail || !matches!(self.record, SearchNotes::Nothing)
    }
}

/// Settles and lists each move from some nodes that betters the merit on its place. It stops at a node that may finish,
/// or for which the tables or the merits are not ready, and says how many came before that. A move weighs its cost, or
/// the merit that it loses if `lost_from` gives its node's.
#[inline(never)]
fn admit_better(
    tables: ExitTables,
    finishes: &Plane,
    merits: [&mut [u32]; 8],
    nodes: &[(u64, Node)],
    lost_from: impl Fn(Node) -> Option<u32>,
    fresh: &mut Vec<(Node, u64)>,
) -> usize {
    for (done, &(_, node)) in nodes.iter().enumerate() {
        let exits = tables.exits(node.mode, tables.board[node.place.index()]);
        let Some(exits) = exits.filter(|_| !finishes.contains(node.place)) else { return done };
        let own = lost_from(node);
        for &exit in exits {
            let place = tables.target(exit, node.place);
            let Entered { cost, mode, merit } = tables.outcome_or_refusal(exit, tables.board[place.index()]);
            match merits[mode.heading().index()].get_mut(place.index()) {
                Some(best) if merit > *best => *best = merit,
                None if merit > 0 => return done,
                Some(_) | None => continue,
            }
            fresh.push((Node { place, mode }, own.map_or(cost, |own| own.saturating_sub(merit).into())));
        }
    }
    nodes.len()
}

/// Whether some `highest` or `lowest` reads the heading.
pub fn goal_sees_final_heading(scene: &Scene) -> bool {
    extremes_of(scene.problem.goal).iter().any(|extreme| extreme.inner.needs().any(Needs::HEADING))
}

/// Whether all moves into a place cost the same, so that the first to be tried is on a cheapest way.
fn costs_follow_from_place(scene: &Scene) -> bool {
    let (rules, compass) = (scene.problem.rules, scene.problem.puzzle.compass);
    let is_of_place = |cost: &Expr| !cost.needs().any(Needs::VIEWPOINT.without(Needs::CELL));
    scene.present_tiles().chain([RIM]).all(|tile| {
        let rows = compass.iter().flat_map(|heading| rules.rows(Mover::Traveller, tile, heading));
        rows.flat_map(|row| &row.branches).all(|branch| branch.terms.cost.is_none() && branch.pivots.is_empty())
            && rules.piece(tile).terms.cost.as_ref().is_none_or(is_of_place)
    })
}

fn on_best_route(scene: &Scene) -> Attempt<Plane> {
    let (_, ways) = NodeSpace::cheapest_ways(Automaton::merged(scene), None)?;
    let places = ways.on_best_route().map(|id| ways.state(id).place);
    let mut cells = Plane::empty(scene.problem.shape);
    places.filter(|place| scene.tiles[place.index()] != RIM).for_each(|cell| cells.insert(cell));
    Ok(cells)
}

/// The route that wins ties. That takes every heading apart, but only on the cells of cheapest
/// routes, which a faster method finds first.
fn best_route(scene: &Scene) -> Attempt<Vec<State>> {
    let confines = scene.marked(Measure::OnBestRoute)?;
    let (mut moves, mut ways) = NodeSpace::cheapest_ways(Automaton::exact(scene), Some(confines))?;
    let mut finishes = std::mem::take(&mut ways.finishes);
    sort_by_numbers(&mut finishes, |&id| scene.finish_order(moves.automaton.state(ways.state(id))));
    ways.finishes = finishes;

    let onward = ways.onward();
    let ranks: FxHashMap<Node, usize> = moves.starts().into_iter().zip(0..).collect();
    let leading = (0..onward.len() as u32).filter(|&id| onward[id as usize].is_some());
    let first = leading.filter_map(|id| Some((ranks.get(&ways.state(id))?, id))).min().map(|(_, id)| id);
    let route = std::iter::successors(first, |&id| onward[id as usize].filter(|&next| next != id));
    Ok(route.map(|id| moves.automaton.state(ways.state(id))).collect())
}
