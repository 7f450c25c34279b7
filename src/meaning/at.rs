//! Where an expression is evaluated, and how `P.X` moves from there.

use super::{Registers, Scene, State};
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::base::topology::{RowCol, Topology};
use crate::language::rules::{Elsewhere, End, Locator, RIM, TileId};

#[derive(Clone, Copy, Debug)]
pub struct At<'a> {
    /// Off the board it may mean nothing: ask [`Scene::place_of`].
    pub place: Place,
    pub tile: TileId,
    pub registers: Registers,
    /// The heading by which the place was reached.
    pub heading: Option<Heading>,
    /// What `outer` and `adjacent` refer to.
    pub enclosing: Option<&'a At<'a>>,
    /// Where a step or a pair has led, if that is not a cell.
    pub off_board: Option<RowCol>,
}

impl At<'_> {
    /// For an expression that is about no cell.
    pub const NOWHERE: Self = Self::tile(RIM);

    /// Any cell that holds a tile, for an expression within [`crate::language::rules::Needs::TABULATED`].
    pub const fn tile(tile: TileId) -> Self {
        Self { place: Place(0), tile, registers: Registers(0), heading: None, enclosing: None, off_board: None }
    }

    pub const fn holding(self, registers: Registers) -> Self {
        Self { registers, ..self }
    }

    pub const fn heading(self, heading: Heading) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// Another place, as seen from within this one.
    pub const fn enclose<'a>(&'a self, inner: At<'a>) -> At<'a> {
        At { enclosing: Some(self), registers: self.registers, ..inner }
    }
}

impl Scene<'_> {
    pub fn at(&self, place: Place) -> At<'static> {
        At { place, ..At::tile(self.tiles[place.index()]) }
    }

    pub fn at_state(&self, state: State) -> At<'static> {
        self.at(state.place).holding(state.registers).heading(state.heading)
    }

    /// Where a step or a pair leads.
    pub fn at_position(&self, position: RowCol) -> At<'static> {
        let topology = self.problem.topology;
        match topology.place_at(position).map(|place| self.at(place)) {
            Some(at) if at.tile != RIM => at,
            at => At { off_board: Some(position), ..at.unwrap_or(At::NOWHERE) },
        }
    }

    /// The cell or the place of the rim, unless this is further off.
    pub fn place_of(&self, at: At) -> Option<Place> {
        at.off_board.map_or(Some(at.place), |position| self.problem.topology.place_at(position))
    }

    pub fn position_of(&self, at: At) -> RowCol {
        at.off_board.unwrap_or_else(|| self.problem.topology.position(at.place))
    }

    /// Where the X of `P.X` is evaluated. `None` for an end of a route, if there is no route.
    pub fn locate<'a>(&self, elsewhere: &Elsewhere, from: &'a At<'a>) -> Result<Option<At<'a>>> {
        let (position, heading) = match &elsewhere.place {
            Locator::Outer => return Ok(from.enclosing.map(|outer| outer.holding(from.registers))),
            Locator::End(end) => return Ok(self.route_end(*end)?.map(|state| self.at_state(state))),
            Locator::Step { heading, keeps_heading } => {
                let heading = self.value_at(heading, *from)?.to_heading();
                let ahead = heading.map(|heading| self.problem.topology.ahead(self.position_of(*from), heading));
                (ahead.unwrap_or((Topology::FAR, Topology::FAR)), if *keeps_heading { from.heading } else { heading })
            }
            Locator::Pair([row, col]) => {
                let coordinate = |expr| self.value_at(expr, *from).map(|value| value.to_int().unwrap_or(Topology::FAR));
                ((coordinate(row)?, coordinate(col)?), from.heading)
            }
        };
        Ok(Some(from.enclose(At { heading, ..self.at_position(position) })))
    }

    /// The first or the last state of the cheapest route. A lone start needs no route.
    pub fn route_end(&self, end: End) -> Result<Option<State>> {
        let mut starts = self.start_states();
        let lone_start = starts.next().filter(|_| starts.next().is_none());
        Ok(match (end, lone_start) {
            (End::Start, Some(lone)) => Some(lone),
            (End::Start, None) => self.best_route()?.first().copied(),
            (End::Finish, _) => self.best_route()?.last().copied(),
        })
    }
}
