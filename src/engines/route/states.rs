//! The general method: a search over places and modes that takes every traveller.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Mode};
use super::counter::Counter;
use super::dijkstra::{Graph, Node, Trail, cheapest, checked_cost};
use super::reading;
use crate::algorithms::search::Queue;
use crate::base::bits::Plane;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Decline, Halt, Job};
use crate::language::rules::{Arithmetic, Atom, Expr, Fold, Measure, Mover, Needs, RIM, Value};
use crate::meaning::{At, Reading, Scene, State, count_state};

/// Bytes of marks for all modes together. Past this, the modes are too many and too sparse.
const MAX_MARK_BYTES: usize = 1 << 30;

pub fn prepare<'a>(scene: &'a Scene<'a>, measure: Measure, _forced: bool) -> Attempt<Job<'a, Reading>> {
    let merged = || States::new(Automaton::merged(scene));
    Ok(match measure {
        Measure::Distance => Box::new(move || Ok(reading(measure, merged().distance()?))),
        Measure::Finishes => Box::new(move || Ok(reading(measure, merged().explore(false, None)?))),
        Measure::Visited => Box::new(move || {
            let mut cells = Plane::empty(scene.problem.shape);
            merged().explore(false, Some(&mut cells))?;
            Ok(Reading::Cells(cells))
        }),
        Measure::OnBestRoute => Box::new(move || merged().on_best_route().map(Reading::Cells)),
        Measure::BestRoute => Box::new(|| best_route(scene).map(Reading::Route)),
        _ => return Err(Halt::Unrelated),
    })
}

/// The graph of the traveller's states.
pub struct States<'a> {
    automaton: Automaton<'a>,
    /// The places that the finish names, if there is one.
    finishes: Option<Plane>,
    /// The only cells that may be entered.
    confines: Option<&'a Plane>,
    /// Whether less of the only register is never worse.
    has_counter: bool,
    /// With a counter: by heading and place, the complement of its least settled value. Otherwise:
    /// by mode, a bit for each settled place. Each list is empty until it is needed.
    marks: Vec<Vec<u32>>,
    mark_bytes: usize,
    /// Whether a cost might be negative in some state, which tables cannot rule out.
    has_unchecked_costs: bool,
    /// The moves of an untabulated state.
    moves: Vec<(State, i64)>,
}

impl<'a> States<'a> {
    pub fn new(automaton: Automaton<'a>) -> Self {
        let (scene, problem) = (automaton.scene, automaton.scene.problem);
        let has_registers = !problem.registers.is_empty();
        Self {
            automaton,
            finishes: problem.finishes.as_ref().map(|ends| super::plane_of(scene, &ends.places)),
            confines: None,
            has_counter: has_registers && Counter::prove(scene).is_some(),
            marks: Vec::new(),
            mark_bytes: 0,
            has_unchecked_costs: has_unchecked_costs(scene),
            moves: Vec::new(),
        }
    }

    pub fn start(&mut self, state: State) -> Node {
        let mode = match self.automaton.scene.tiles[state.place.index()] {
            RIM => Mode::entering(state.heading),
            _ => self.automaton.mode(state.heading, state.registers),
        };
        Node { place: state.place, mode }
    }

    #[inline]
    fn state(&self, Node { place, mode }: Node) -> State {
        State { place, heading: mode.heading(), registers: self.automaton.registers(mode) }
    }

    /// Calls `next` with every move from a node, and says whether the node finishes.
    #[inline(always)]
    pub fn follow(&mut self, node: Node, mut next: impl FnMut(&Self, Node, u64)) -> Attempt<bool> {
        let scene = self.automaton.scene;
        let tiles = &scene.tiles[..];
        self.automaton.tabulate(node.mode, tiles[node.place.index()])?;
        let Some(exits) = self.automaton.exits(node.mode, tiles[node.place.index()]) else {
            return self.evaluate(node, next);
        };
        let may_finish = self.finishes.as_ref().is_some_and(|places| places.contains(node.place));
        if may_finish && scene.is_named_finish(self.state(node))? {
            return Ok(true);
        }
        let mut is_stuck = true;
        for &exit in exits {
            let place = Place(node.place.0.wrapping_add_signed(exit.offset));
            if let Some(outcome) = self.automaton.outcome(exit, tiles[place.index()]) {
                is_stuck = false;
                next(self, Node { place, mode: outcome.mode }, outcome.cost);
            }
        }
        Ok(is_stuck && self.finishes.is_none())
    }

    /// [`States::follow`] where the terms have to be evaluated on the spot.
    #[inline(never)]
    fn evaluate(&mut self, node: Node, mut next: impl FnMut(&Self, Node, u64)) -> Attempt<bool> {
        let mut moves = std::mem::take(&mut self.moves);
        let finishes = self.automaton.scene.moves(self.state(node), |state, cost| moves.push((state, cost)))?;
        for (state, cost) in moves.drain(..) {
            let tile = self.automaton.scene.tiles[state.place.index()];
            let mode = self.automaton.arrival(tile, state.heading, state.registers);
            next(self, Node { place: state.place, mode }, cost.unsigned_abs());
        }
        self.moves = moves;
        Ok(finishes)
    }

    /// Which list of marks holds a node, where, and the mark that says it is settled.
    #[inline(always)]
    fn locate(&self, Node { place, mode }: Node) -> (usize, usize, u32) {
        match self.has_counter {
            true => (
                mode.heading().index() + 8 * usize::from(mode != Mode::entering(mode.heading())),
                place.index(),
                !(self.automaton.registers(mode).0 as u32),
            ),
            false => (mode.index(), place.index() / 32, 1 << (place.0 % 32)),
        }
    }

    #[cold]
    fn allocate(&mut self, list: usize) -> Attempt<()> {
        let problem = self.automaton.scene.problem;
        let len = problem.shape.place_count().div_ceil(if self.has_counter { 1 } else { 32 });
        self.mark_bytes += 4 * len;
        if self.mark_bytes > MAX_MARK_BYTES && !self.has_counter {
            return Err(Decline::because("the registers take too many values for a board of this size").into());
        }
        problem.watch.afford(4 * len)?;
        self.marks.resize_with(self.marks.len().max(list + 1), Vec::new);
        self.marks[list] = vec![0; len];
        Ok(())
    }

    fn search(&mut self, trail: Option<&mut Trail>) -> Attempt<Option<u64>> {
        let scene = self.automaton.scene;
        let starts: Vec<_> = scene.start_states().map(|state| (self.start(state), 0)).collect();
        cheapest(self, &starts, scene.problem, trail)
    }

    fn distance(&mut self) -> Attempt<Option<u64>> {
        match !self.has_counter && costs_follow_from_place(self.automaton.scene) {
            true => self.explore(true, None),
            false => self.search(None),
        }
    }

    /// Takes the first way into each state, and gives a number if a finish is among them. If it
    /// `weighs` the moves, that is the cost of the way. Given `visited`, it adds every cell there is.
    fn explore(&mut self, weighs: bool, mut visited: Option<&mut Plane>) -> Attempt<Option<u64>> {
        let scene = self.automaton.scene;
        let mut found: Vec<_> = scene.start_states().map(|state| (self.start(state), 0)).collect();
        let (mut queue, mut key, mut least, mut states) = (Queue::new(), 0, None, 0);
        loop {
            for (node, cost) in found.drain(..) {
                if !self.is_settled(node) {
                    self.settle(node)?;
                    // Whoever has spent least goes first, so that few states are outdone later.
                    let spent = self.has_counter.then(|| self.automaton.registers(node.mode).0);
                    queue.push(spent.unwrap_or(key + if weighs { cost } else { 1 }), node);
                }
            }
            let Some((next_key, node)) = queue.pop() else { return Ok(least) };
            key = checked_cost(next_key)?;
            count_state(scene.problem, &mut states)?;
            if let Some(cells) = visited.as_mut().filter(|_| scene.tiles[node.place.index()] != RIM) {
                cells.insert(node.place);
            }
            if self.expand(node, |next, cost| found.push((next, cost)))? {
                least = least.or(Some(key));
                if visited.is_none() && !(weighs && self.may_fail()) {
                    return Ok(least);
                }
            }
        }
    }

    fn on_best_route(&mut self) -> Attempt<Plane> {
        let (scene, mut trail) = (self.automaton.scene, Trail::default());
        self.search(Some(&mut trail))?;
        let places = trail.on_best_route().map(|id| trail.node(id).place);
        let cells: Vec<Place> = places.filter(|place| scene.tiles[place.index()] != RIM).collect();
        Ok(super::plane_of(scene, &cells))
    }
}

impl Graph for States<'_> {
    #[inline(always)]
    fn expand(&mut self, node: Node, mut next: impl FnMut(Node, u64)) -> Attempt<bool> {
        self.follow(
            node,
            #[inline(always)]
            |states, node, cost| {
                let is_rim = || states.automaton.scene.tiles[node.place.index()] == RIM;
                if !states.is_settled(node)
                    && states.confines.is_none_or(|cells| cells.contains(node.place) || is_rim())
                {
                    next(node, cost);
                }
            },
        )
    }

    #[inline(always)]
    fn is_settled(&self, node: Node) -> bool {
        let (list, index, mark) = self.locate(node);
        let found = self.marks.get(list).and_then(|marks| marks.get(index));
        found.is_some_and(|&found| if self.has_counter { found >= mark } else { found & mark != 0 })
    }

    #[inline(always)]
    fn settle(&mut self, node: Node) -> Attempt<()> {
        let (list, index, mark) = self.locate(node);
        if self.marks.get(list).is_none_or(Vec::is_empty) {
            self.allocate(list)?;
        }
        let found = &mut self.marks[list][index];
        *found = if self.has_counter { mark.max(*found) } else { mark | *found };
        Ok(())
    }

    fn may_fail(&self) -> bool {
        self.has_unchecked_costs || self.automaton.met_error
    }
}

/// A negative cost anywhere would make an early answer wrong, so then the search has to see every state.
fn has_unchecked_costs(scene: &Scene) -> bool {
    !scene.problem.rules.terms().filter_map(|terms| terms.cost.as_ref()).all(|cost| is_never_negative(scene, cost))
}

/// A sufficient test, from the form of a number.
fn is_never_negative(scene: &Scene, number: &Expr) -> bool {
    let (problem, zero) = (scene.problem, Value::Int(0));
    match number {
        _ if number.needs().within(Needs::HEADER) => scene.value(number).is_ok_and(|value| value >= zero),
        _ if number.needs().within(Needs::HEADER | Needs::TILE | Needs::PIECES) => {
            scene.present_tiles().all(|tile| scene.value_at(number, At::tile(tile)).is_ok_and(|value| value >= zero))
        }
        Expr::Atom(Atom::Row | Atom::Col) => true,
        Expr::Atom(Atom::Register(register)) => problem.registers[*register].low >= 0,
        Expr::Atom(Atom::Value { .. }) => problem.puzzle.legend.symbols.iter().all(|symbol| symbol.text.value(0) >= 0),
        Expr::Aggregate(aggregate) => aggregate.fold == Fold::Count,
        Expr::Arithmetic(operator, both, _) => {
            *operator != Arithmetic::Subtract && both.iter().all(|operand| is_never_negative(scene, operand))
        }
        _ => false,
    }
}

/// Whether all moves into a place cost the same, so that the first to be tried is on a cheapest way.
fn costs_follow_from_place(scene: &Scene) -> bool {
    let (rules, compass) = (scene.problem.rules, scene.problem.puzzle.compass);
    scene.present_tiles().chain([RIM]).all(|tile| {
        let rows = compass.iter().flat_map(|heading| rules.rows(Mover::Traveller, tile, heading));
        rows.flat_map(|row| &row.branches).all(|branch| branch.terms.cost.is_none() && branch.pivots.is_empty())
            && rules.piece(tile).terms.cost.as_ref().is_none_or(|cost| !cost.needs().any(Needs::REGISTERS))
    })
}

/// The route that wins ties. That takes every heading apart, but only on the cells of cheapest
/// routes, which a faster method finds first.
fn best_route(scene: &Scene) -> Attempt<Vec<State>> {
    let (mut states, mut trail) = (States::new(Automaton::exact(scene)), Trail::default());
    states.confines = Some(scene.marked(Measure::OnBestRoute)?);
    states.search(Some(&mut trail))?;

    let mut finishes = std::mem::take(&mut trail.finishes);
    finishes.sort_by_key(|&id| (scene.problem.place_order(trail.node(id).place), trail.node(id).mode.heading()));
    trail.finishes = finishes;
    let onward = trail.onward();
    let starts: Vec<Node> = scene.start_states().map(|state| states.start(state)).collect();
    let ranks: FxHashMap<Node, usize> = starts.into_iter().zip(0..).collect();
    let leading = (0..onward.len() as u32).filter(|&id| onward[id as usize].is_some());
    let first = leading.filter_map(|id| Some((ranks.get(&trail.node(id))?, id))).min().map(|(_, id)| id);
    let route = std::iter::successors(first, |&id| onward[id as usize].filter(|&next| next != id));
    Ok(route.map(|id| states.state(trail.node(id))).collect())
}
