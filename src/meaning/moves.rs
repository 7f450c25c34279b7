//! The traveller's transition function: the one definition of what a move means.
//!
//! A move has three parts. [`Scene::landings`] says where it leads, [`Scene::effect`] what the terms for
//! leaving do, and [`Scene::enter`] what the piece there does. [`Scene::transitions`] evaluates them for one
//! state. The engines call the same parts once for a tile, and keep the results in tables or clauses. Where a
//! tile is not enough, they hand compiled expressions to [`Scene::landings_by`] and [`Scene::attempt_by`].

use super::{At, Landing, Registers, Scene, StartPick};
use crate::base::error::{Diagnostic, Result, Span};
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Expr, Mover, RIM, Row, Terms, Update, apply, overflow};

/// Where the traveller is, which way it is heading, and what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub place: Place,
    pub heading: Heading,
    pub registers: Registers,
}

/// What terms do when they allow a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// `None` where no cost is written.
    pub cost: Option<i64>,
    /// What the route's cost has to stay below, if anything.
    pub before: Option<i64>,
    pub registers: Registers,
}

impl Effect {
    /// What no terms do.
    pub const fn none(registers: Registers) -> Self {
        Self { cost: None, before: None, registers }
    }

    /// The cost of a move with this effect on leaving, and that one on entering. `None` on overflow.
    pub fn total_cost(self, entering: Self) -> Option<i64> {
        match (self.cost, entering.cost) {
            (Some(first), Some(second)) => first.checked_add(second),
            (first, second) => Some(first.or(second).unwrap_or(1)),
        }
    }
}

/// A move that the terms allow, if it is in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    pub to: State,
    pub cost: i64,
    /// What the route's cost has to stay below, this move included.
    pub before: Option<i64>,
}

impl Transition {
    /// The move with these effects on leaving and on entering. `None` if their costs overflow.
    #[inline]
    pub fn new(Landing { place, heading, .. }: Landing, leaving: Effect, entering: Effect) -> Option<Self> {
        let to = State { place, heading, registers: entering.registers };
        let before = leaving.before.into_iter().chain(entering.before).min();
        Some(Self { to, cost: leaving.total_cost(entering)?, before })
    }

    /// Whether a route that has cost so much can make this move.
    #[inline]
    pub fn is_in_time(self, spent: u128) -> bool {
        self.before.is_none_or(|before| (spent as i128 + i128::from(self.cost)) < i128::from(before))
    }
}

impl Scene<'_> {
    /// The states that the traveller starts in, in the order that breaks ties. Starts on a blocking
    /// cell are dropped, and so are those on the rim that do not face a cell, and those with a register out of range.
    pub fn start_states(&self) -> impl Iterator<Item = State> {
        self.start_states_of(&self.start)
    }

    /// [`Scene::start_states`] as they would be with another choice of start.
    #[inline]
    pub fn start_states_of<'s>(&'s self, pick: &'s StartPick) -> impl Iterator<Item = State> {
        let (starts, shape) = (&self.problem.starts, self.problem.shape);
        let places = match &pick.place {
            Some(chosen) => std::slice::from_ref(chosen),
            None => &starts.places,
        };
        let holding = move |&place: &Place| Some((place, starts.registers_at(place)?));
        let facing = move |(place, registers)| {
            starts.headings(shape, place).map(move |heading| State { place, heading, registers })
        };
        places.iter().filter_map(holding).flat_map(facing).filter(|state| {
            pick.heading.is_none_or(|chosen| chosen == state.heading)
                && match self.tiles[state.place.index()] {
                    RIM => self.enters_from_rim(*state),
                    _ => !self.blocks(state.place),
                }
        })
    }

    /// Of the finishes of cheapest routes, the one with the least of these wins.
    pub fn finish_order(&self, state: State) -> (u64, u64) {
        (self.problem.place_order(state.place) as u64, state.heading.index() as u64)
    }

    /// Whether a state is a start on the rim. Whatever arrives on the rim faces away from the board.
    fn enters_from_rim(&self, state: State) -> bool {
        self.tiles[state.place.index()] == RIM && self.problem.shape.cell_ahead(state.place, state.heading).is_some()
    }

    /// Whether the `finish` statement names this state's place and heading.
    pub fn is_at_finish(&self, state: State) -> bool {
        let ends = self.problem.finishes.as_ref();
        ends.is_some_and(|ends| ends.contains(self.problem.shape, state.place, state.heading))
            && !self.enters_from_rim(state)
    }

    /// Whether the `finish` statement names this state.
    pub fn is_named_finish(&self, state: State) -> Result<bool> {
        let Some(finish) = self.problem.rules.finish.as_ref().filter(|_| self.is_at_finish(state)) else {
            return Ok(false);
        };
        finish.condition.as_ref().map_or(Ok(true), |condition| self.holds_at(condition, self.at_state(state)))
    }

    /// [`Scene::transitions`] as states and costs, whether or not they are in time.
    pub fn moves(&self, state: State, mut next: impl FnMut(State, i64)) -> Result<bool> {
        self.transitions(state, |one| next(one.to, one.cost))
    }

    /// Calls `next` with each move from a state, and says whether this state finishes, in which case
    /// it has no moves. Several moves may lead to the same state.
    pub fn transitions(&self, state: State, mut next: impl FnMut(Transition)) -> Result<bool> {
        self.problem.watch.tick()?;
        if self.is_named_finish(state)? {
            return Ok(true);
        }
        let (from, mut moved) = (self.at_state(state), false);
        apply(self.rows_at(state), |branch| -> Result<bool> {
            let mut made = false;
            self.landings(branch, &from, &mut |landing| {
                if let Some(transition) = self.attempt(&from, &branch.terms, landing)? {
                    next(transition);
                    made = true;
                }
                Ok(())
            })?;
            moved |= made;
            Ok(made)
        })?;
        Ok(!moved && self.finishes_if_stuck(state))
    }

    /// The rows that act on a state.
    pub fn rows_at(&self, state: State) -> &[Row] {
        match self.enters_from_rim(state) {
            true => self.problem.rules.straight.rows(state.heading),
            false => self.problem.rules.rows(Mover::Traveller, self.tiles[state.place.index()], state.heading),
        }
    }

    /// Whether a state finishes by having no move.
    pub fn finishes_if_stuck(&self, state: State) -> bool {
        self.problem.rules.finish.is_none() && !self.enters_from_rim(state)
    }

    /// The move to a landing, if it can be made.
    pub fn attempt(&self, from: &At, terms: &Terms, landing: Landing) -> Result<Option<Transition>> {
        let entering = |at: &At| self.effect(&self.problem.rules.piece(at.tile).terms, *at);
        self.attempt_by(from, terms, landing, |at| self.effect(terms, *at), entering)
    }

    /// [`Scene::attempt`], however the effects of the terms for leaving and of the entered piece's are worked out.
    #[inline(always)]
    pub fn attempt_by(
        &self,
        from: &At,
        terms: &Terms,
        landing: Landing,
        leaving: impl FnOnce(&At) -> Result<Option<Effect>>,
        entering: impl FnOnce(&At) -> Result<Option<Effect>>,
    ) -> Result<Option<Transition>> {
        let Landing { place, heading, enters } = landing;
        if enters && self.blocks(place) {
            return Ok(None);
        }
        let Some(leaving) = leaving(&from.heading(heading))? else { return Ok(None) };
        let entering = match enters {
            true => entering(&from.enclose(self.at(place).heading(heading)).holding(leaving.registers))?,
            false => Some(Effect::none(leaving.registers)),
        };
        let Some(entering) = entering else { return Ok(None) };
        Transition::new(landing, leaving, entering).map(Some).ok_or_else(|| overflow(terms.origin.0))
    }

    /// What the entered piece does to a move, unless it forbids it. A pivot enters nothing.
    pub fn enter(&self, leaving: Effect, entered: Option<At>) -> Result<Option<Effect>> {
        let Some(at) = entered else {
            return Ok(Some(Effect::none(leaving.registers)));
        };
        match self.problem.rules.piece(at.tile) {
            piece if piece.blocks() => Ok(None),
            piece => self.effect(&piece.terms, at.holding(leaving.registers)),
        }
    }

    /// Some registers after a `then` that is evaluated at a cell, unless one leaves its range.
    pub fn updated(&self, updates: &[Update], at: At, mut registers: Registers) -> Result<Option<Registers>> {
        for update in updates {
            let amount = self.value_at(&update.amount, at)?;
            match self.problem.registers[update.register].changed(registers, update.change, &amount) {
                Some(changed) => registers = changed,
                None => return Ok(None),
            }
        }
        Ok(Some(registers))
    }

    /// What terms do at a cell, unless they forbid the move. An infinite cost forbids it too.
    pub fn effect(&self, terms: &Terms, at: At) -> Result<Option<Effect>> {
        if let Some(condition) = &terms.condition
            && !self.holds_at(condition, at)?
        {
            return Ok(None);
        }
        let Some(registers) = self.updated(&terms.updates, at, at.registers)? else { return Ok(None) };
        let cost = match &terms.cost {
            Some(cost) => match self.cost_at(cost, at, terms.origin.0)? {
                None => return Ok(None),
                finite => finite,
            },
            None => None,
        };
        let before = terms.before.as_ref().map(|before| self.value_at(before, at)).transpose()?;
        Ok(Some(Effect { cost, before: before.and_then(|before| before.to_int()), registers }))
    }

    /// What the `cost` of a move or a rule comes to, unless that is infinite.
    pub fn cost_at(&self, cost: &Expr, at: At, span: Span) -> Result<Option<i64>> {
        let cost = self.value_at(cost, at)?.to_int();
        let Some(negative @ ..0) = cost else { return Ok(cost) };
        let (row, col) = self.problem.shape.coordinates(at.place);
        Err(Diagnostic::error("a move cannot have a negative cost")
            .label(span, format!("this costs {negative} at ({row}, {col})"))
            .hint("add a constant to every cost, or forbid the move with `if`")
            .into())
    }
}
