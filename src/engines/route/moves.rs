//! The moves from any node: from the automaton's tables where it has them, and otherwise from formulas.

use std::cell::OnceCell;

use super::automaton::{Automaton, Node};
use super::compiled::{CompiledRules, Hubs, Sharing};
use super::formula::Formula;
use crate::algorithms::search::StateSpace;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::engines::{Attempt, Halt};
use crate::language::rules::RIM;
use crate::meaning::{State, Transition};

/// The traveller's transition function, on nodes.
pub struct NodeMoves<'a> {
    pub automaton: Automaton<'a>,
    pub hubs: Hubs,
    /// The only cells that may be entered.
    pub confines: Option<&'a Plane>,
    /// The places that the finish names, if there is one.
    pub finishes: Option<Plane>,
    finish_condition: OnceCell<Formula<'a>>,
    compiled: Option<CompiledRules<'a>>,
    found: Vec<Transition>,
}

impl<'a> NodeMoves<'a> {
    pub fn new(automaton: Automaton<'a>, sharing: Sharing) -> Self {
        let problem = automaton.scene.problem;
        Self {
            automaton,
            hubs: Hubs::new(sharing),
            confines: None,
            finishes: problem.finishes.as_ref().map(|ends| Plane::of(problem.shape, &ends.places)),
            finish_condition: OnceCell::new(),
            compiled: None,
            found: Vec::new(),
        }
    }

    pub fn node(&mut self, State { place, heading, registers }: State) -> Node {
        Node { place, mode: self.automaton.arrival(self.automaton.scene.tiles[place.index()], heading, registers) }
    }

    /// The node of each start, in the order that breaks ties.
    pub fn starts(&mut self) -> Vec<Node> {
        self.automaton.scene.start_states().map(|state| self.node(state)).collect()
    }

    /// Calls `next` with every move from a node that is in time after [`Hubs::spent`], and says whether the node finishes.
    #[inline(always)]
    pub fn follow(&mut self, node: Node, mut next: impl FnMut(&Automaton, Node, u64)) -> Result<bool> {
        if self.finishes.as_ref().is_some_and(|places| places.contains(node.place))
            && self.is_named_finish(self.automaton.state(node))?
        {
            return Ok(true);
        }
        let (tiles, confines) = (&self.automaton.scene.tiles[..], self.confines);
        let is_allowed =
            |place: Place| confines.is_none_or(|cells| cells.contains(place) || tiles[place.index()] == RIM);
        let tile = tiles[node.place.index()];
        self.automaton.tabulate(node.mode, tile);
        let tables = self.automaton.tables();
        let Some(exits) = tables.exits(node.mode, tile) else {
            let finishes = self.evaluate(node)?;
            let spent = self.hubs.spent.into();
            for one in self.found.iter().filter(|one| one.is_in_time(spent) && is_allowed(one.to.place)) {
                let State { place, heading, registers } = one.to;
                let mode = self.automaton.arrival(tiles[place.index()], heading, registers);
                next(&self.automaton, Node { place, mode }, one.cost.unsigned_abs());
            }
            return Ok(finishes);
        };
        let mut is_stuck = true;
        for &exit in exits {
            let place = tables.target(exit, node.place);
            if let Some(outcome) = tables.outcome(exit, tiles[place.index()]) {
                is_stuck = false;
                if is_allowed(place) {
                    next(&self.automaton, Node { place, mode: outcome.mode }, outcome.cost);
                }
            }
        }
        Ok(is_stuck && self.finishes.is_none())
    }

    #[inline(never)]
    pub fn is_named_finish(&self, state: State) -> Result<bool> {
        let scene = self.automaton.scene;
        if !scene.is_at_finish(state) {
            return Ok(false);
        }
        let condition = scene.problem.rules.finish.as_ref().and_then(|finish| finish.condition.as_ref());
        let formula = condition.map(|condition| self.finish_condition.get_or_init(|| Formula::new(scene, condition)));
        formula
            .and_then(|formula| formula.holds(&scene.at_state(state)))
            .map_or_else(|| scene.is_named_finish(state), Ok)
    }

    /// Lists the moves from a node that has no tables, and says whether it finishes for want of any.
    #[inline(never)]
    fn evaluate(&mut self, node: Node) -> Result<bool> {
        let (scene, state) = (self.automaton.scene, self.automaton.state(node));
        self.found.clear();
        if scene.tiles[state.place.index()] == RIM {
            return scene.transitions(state, |one| self.found.push(one));
        }
        let compiled = self.compiled.get_or_insert_with(|| CompiledRules::new(scene));
        Ok(!compiled.transitions(state, &mut self.hubs, &mut self.found)? && scene.finishes_if_stuck(state))
    }
}

impl StateSpace for NodeMoves<'_> {
    type State = Node;
    type Error = Halt;

    #[inline(always)]
    fn expand(&mut self, &node: &Node, mut next: impl FnMut(Node, u64)) -> Attempt<bool> {
        Ok(self.follow(node, |_, node, cost| next(node, cost))?)
    }
}
