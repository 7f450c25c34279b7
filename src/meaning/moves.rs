//! The edges of the state graph: what light and the traveller do next.

use std::convert::Infallible;

use super::{At, Registers, Scene};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::{Heading, Place};
use crate::language::rules::{Move, Mover, RIM, Terms, Value, apply, overflow};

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
    pub registers: Registers,
}

impl Effect {
    /// The cost of a move with this effect on leaving, and that one on entering. `None` on overflow.
    pub fn total_cost(self, entering: Self) -> Option<i64> {
        match (self.cost, entering.cost) {
            (Some(first), Some(second)) => first.checked_add(second),
            (first, second) => Some(first.or(second).unwrap_or(1)),
        }
    }
}

impl Scene<'_> {
    pub fn blocks(&self, place: Place) -> bool {
        self.problem.rules.piece(self.tiles[place.index()]).blocks()
    }

    /// Calls `next` with each move of light that has arrived in a cell, and the place that the move
    /// leads to. A step is reported even if it is a bump.
    pub fn light_moves(&self, cell: Place, heading: Heading, mut next: impl FnMut(Move, Place)) {
        let rows = self.problem.rules.rows(Mover::Light, self.tiles[cell.index()], heading);
        let Ok(()) = apply::<Infallible>(rows, |one, _| {
            let place = if one.is_pivot { cell } else { self.problem.topology.step(cell, one.heading) };
            next(one, place);
            Ok(!self.blocks(place))
        });
    }

    /// The states that the traveller starts in, in the order that breaks ties. Starts on a blocking
    /// cell are dropped, and so are those on the rim that do not face a cell.
    pub fn start_states(&self) -> impl Iterator<Item = State> {
        let (starts, shape) = (&self.problem.starts, self.problem.shape);
        let places = match &self.start.place {
            Some(chosen) => std::slice::from_ref(chosen),
            None => &starts.places,
        };
        let at = move |&place: &Place| {
            starts.headings(shape, place).map(move |heading| State { place, heading, registers: Registers(0) })
        };
        places.iter().flat_map(at).filter(|state| {
            self.start.heading.is_none_or(|chosen| chosen == state.heading)
                && match self.tiles[state.place.index()] {
                    RIM => self.enters_from_rim(*state),
                    _ => !self.blocks(state.place),
                }
        })
    }

    /// Whether a state is a start on the rim. Whatever arrives on the rim faces away from the board.
    fn enters_from_rim(&self, state: State) -> bool {
        self.tiles[state.place.index()] == RIM && self.problem.shape.cell_ahead(state.place, state.heading).is_some()
    }

    /// Whether the `finish` statement names this state.
    pub fn is_named_finish(&self, state: State) -> Result<bool> {
        let (Some(finish), Some(ends)) = (&self.problem.rules.finish, &self.problem.finishes) else {
            return Ok(false);
        };
        if !ends.contains(self.problem.shape, state.place, state.heading) || self.enters_from_rim(state) {
            return Ok(false);
        }
        finish.condition.as_ref().map_or(Ok(true), |condition| self.holds_at(condition, self.at_state(state)))
    }

    /// Calls `next` with the state after each move and that move's cost, and says whether this state
    /// finishes, in which case it has no moves. Several moves may lead to the same state.
    pub fn moves(&self, state: State, mut next: impl FnMut(State, i64)) -> Result<bool> {
        self.problem.watch.tick()?;
        if self.is_named_finish(state)? {
            return Ok(true);
        }
        let rules = self.problem.rules;
        let from_rim = self.enters_from_rim(state);
        let rows = match from_rim {
            true => rules.straight.rows(state.heading),
            false => rules.rows(Mover::Traveller, self.tiles[state.place.index()], state.heading),
        };
        let mut moved = false;
        apply(rows, |one, terms| -> Result<bool> {
            let made = self.attempt(state, one, terms)?.map(|(after, cost)| next(after, cost));
            moved |= made.is_some();
            Ok(made.is_some())
        })?;
        Ok(rules.finish.is_none() && !moved && !from_rim)
    }

    /// The state after a move and the move's cost, if it can be made.
    fn attempt(&self, state: State, one: Move, terms: &Terms) -> Result<Option<(State, i64)>> {
        let place = if one.is_pivot { state.place } else { self.problem.topology.step(state.place, one.heading) };
        if !one.is_pivot && self.blocks(place) {
            return Ok(None);
        }
        let from = self.at_state(state);
        let Some(leaving) = self.effect(terms, from.heading(one.heading))? else {
            return Ok(None);
        };
        let at = from.enclose(self.at(place).heading(one.heading)).holding(leaving.registers);
        let entering = match one.is_pivot {
            true => Some(Effect { cost: None, ..leaving }),
            false => self.effect(&self.problem.rules.piece(at.tile).terms, at)?,
        };
        let Some(entering) = entering else {
            return Ok(None);
        };
        let cost = leaving.total_cost(entering).ok_or_else(|| overflow(terms.origin.0))?;
        Ok(Some((State { place, heading: one.heading, registers: entering.registers }, cost)))
    }

    /// What terms do at a cell, unless they forbid the move. An infinite cost forbids it too.
    pub fn effect(&self, terms: &Terms, at: At) -> Result<Option<Effect>> {
        if let Some(condition) = &terms.condition
            && !self.holds_at(condition, at)?
        {
            return Ok(None);
        }
        let mut registers = at.registers;
        for update in &terms.updates {
            let amount = self.value_at(&update.amount, at)?;
            match self.problem.registers[update.register].changed(registers, update.change, &amount) {
                Some(changed) => registers = changed,
                None => return Ok(None),
            }
        }
        let cost = match terms.cost.as_ref().map(|cost| self.value_at(cost, at)).transpose()? {
            None => None,
            Some(Value::Int(cost @ 0..)) => Some(cost),
            Some(Value::Infinite) => return Ok(None),
            Some(cost) => {
                let (row, col) = self.problem.shape.coordinates(at.place);
                let label = format!("this costs {} at ({row}, {col})", self.problem.puzzle.spell(&cost));
                let error = Diagnostic::error("a move cannot have a negative cost").label(terms.origin.0, label);
                return Err(error.hint("add a constant to every cost, or forbid the move with `if`").into());
            }
        };
        Ok(Some(Effect { cost, registers }))
    }
}
