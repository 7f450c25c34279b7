//! The traveller's states as a network.

use super::Lowering;
use crate::algorithms::sat::Lit;
use crate::base::geometry::Heading;
use crate::engines::constraint::board::Travels;
use crate::engines::constraint::circuit::{Network, ROOT, TOO_HEAVY, Term, apply, guard};
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{Expr, Measure, Move, Mover, Needs, RIM, Terms, TileId};
use crate::meaning::{At, Effect, Registers, State};

/// One way for a move to turn out.
struct MoveOutcome {
    state: State,
    possible: Lit,
    cost: i64,
}

impl Lowering<'_> {
    pub(super) fn measure_traveller(&mut self, measure: Measure) -> Attempt<Term> {
        self.lower_traveller()?;
        let travels = self.travels.as_mut().expect("the traveller has just been lowered");
        match measure {
            Measure::Finishes => Ok(travels.finishes(&mut self.draft).into()),
            Measure::Loops => Ok(travels.loops(&mut self.draft)?.into()),
            _ => travels.distance(&mut self.draft),
        }
    }

    /// Explores the traveller's states, unless that has been done.
    pub(super) fn lower_traveller(&mut self) -> Attempt<()> {
        if self.travels.is_some() {
            return Ok(());
        }
        let (mut network, mut finishes) = (self.starts()?, Vec::new());
        while let Some((node, state)) = network.unexplored() {
            self.draft.step()?;
            let stops = self.add_moves(node, state, &mut network)?;
            finishes.extend((stops != Lit::FALSE).then_some((node, stops)));
        }
        self.travels = Some(Travels::new(network, finishes, &mut self.draft)?);
        Ok(())
    }

    /// A network with just the states that some start pick begins in.
    fn starts(&mut self) -> Attempt<Network<State>> {
        let (starts, shape) = (&self.problem.starts, self.problem.shape);
        let mut network = Network::new();
        for (index, picked) in self.choices.start.options().enumerate() {
            let pick = self.choices.picks[index];
            for &place in pick.place.as_ref().map_or(&starts.places[..], std::slice::from_ref) {
                for heading in
                    starts.headings(shape, place).filter(|&heading| pick.heading.is_none_or(|chosen| chosen == heading))
                {
                    self.draft.step()?;
                    let possible = match shape.is_cell(place) {
                        true => self.choices.passable(place, &mut self.draft.model),
                        false => shape.cell_ahead(place, heading).is_some().into(),
                    };
                    let state = self.representative(State { place, heading, registers: Registers(0) });
                    network.link(ROOT, state, self.draft.model.and([picked, possible]), 0)?;
                }
            }
        }
        Ok(network)
    }

    /// Headings that make no difference in a cell share one node, which keeps a walker's network small.
    fn representative(&self, state: State) -> State {
        let (problem, options) = (self.problem, self.choices.options(state.place));
        let is_alike = |&heading: &Heading| {
            let has_same_rows = |&(tile, _): &(TileId, Lit)| {
                let rows = |heading| problem.rules.rows(Mover::Traveller, tile, heading);
                tile != RIM && rows(heading) == rows(state.heading)
            };
            options.iter().all(has_same_rows)
                && self.is_named_finish(State { heading, ..state }) == self.is_named_finish(state)
        };
        let heading = problem.puzzle.compass.iter().take_while(|&heading| heading < state.heading).find(is_alike);
        State { heading: heading.unwrap_or(state.heading), ..state }
    }

    /// Whether the `finish` statement names a state, its condition aside.
    fn is_named_finish(&self, state: State) -> bool {
        self.problem.finishes.as_ref().is_some_and(|ends| ends.contains(self.problem.shape, state.place, state.heading))
    }

    /// Adds the edges out of a state. The literal holds if the state finishes.
    fn add_moves(&mut self, node: usize, state: State, network: &mut Network<State>) -> Attempt<Lit> {
        let (rules, shape, State { place, heading, registers }) = (self.problem.rules, self.problem.shape, state);
        let from_rim = !shape.is_cell(place) && shape.cell_ahead(place, heading).is_some();
        let stops = match rules.finish.as_ref().filter(|_| !from_rim && self.is_named_finish(state)) {
            Some(finish) => {
                let condition = finish.condition.as_ref().unwrap_or(&Expr::TRUE);
                self.literal(condition, self.scene.at(place).holding(registers))?
            }
            None => Lit::FALSE,
        };
        let options: Vec<_> = self
            .choices
            .options(place)
            .iter()
            .copied()
            .filter(|&(tile, _)| from_rim || !rules.piece(tile).blocks())
            .collect();
        let first_edge = network.edges.len();
        for &(tile, taken) in options.iter().filter(|_| stops != Lit::TRUE) {
            // The traveller is never on a blocking tile, so the only other one goes without saying.
            let applies = self.draft.model.and([!stops, if options.len() == 1 { Lit::TRUE } else { taken }]);
            let rows =
                if from_rim { rules.straight.rows(heading) } else { rules.rows(Mover::Traveller, tile, heading) };
            apply(rows, |one, terms, earlier, made| {
                for MoveOutcome { state, possible, cost } in
                    self.landings(At { place, ..At::tile(tile) }.holding(registers), one, terms)?
                {
                    made.push(possible);
                    let guard = guard([applies, possible], earlier, &mut self.draft.model);
                    network.link(node, self.representative(state), guard, cost)?;
                }
                Ok(())
            })?;
        }
        if rules.finish.is_some() || from_rim {
            return Ok(stops);
        }
        Ok(!self.draft.model.or(network.edges[first_edge..].iter().map(|edge| edge.guard)))
    }

    /// The ways in which a move can be made, which differ by the tile that it enters.
    fn landings(&mut self, from: At, one: Move, terms: &Terms) -> Attempt<Vec<MoveOutcome>> {
        let (rules, heading) = (self.problem.rules, one.heading);
        let place = one.target(self.problem.topology, from.place);
        let entered: Vec<_> = match one.is_pivot {
            true => vec![(None, Lit::TRUE)],
            false => {
                let open = self.choices.options(place).iter().copied().filter(|&(tile, _)| !rules.piece(tile).blocks());
                open.map(|(tile, taken)| (Some(tile), taken)).collect()
            }
        };
        let mut landings: Vec<MoveOutcome> = Vec::new();
        let Some((leaves, leaving)) = (if entered.is_empty() { None } else { self.effect(terms, from)? }) else {
            return Ok(landings);
        };
        let is_uniform = entered.iter().all(|&(tile, _)| tile.is_some_and(|tile| rules.piece(tile).terms.is_empty()));
        let entered =
            if is_uniform { vec![(None, self.choices.passable(place, &mut self.draft.model))] } else { entered };
        for (tile, taken) in entered {
            let effect = match tile {
                Some(tile) => {
                    self.effect(&rules.piece(tile).terms, At { place, ..At::tile(tile) }.holding(leaving.registers))?
                }
                None => Some((Lit::TRUE, Effect::none(leaving.registers))),
            };
            if let Some((enters, entering)) = effect {
                let cost = leaving.total_cost(entering).ok_or(TOO_HEAVY)?;
                let possible = self.draft.model.and([leaves, taken, enters]);
                landings.push(MoveOutcome {
                    state: State { place, heading, registers: entering.registers },
                    possible,
                    cost,
                });
            }
        }
        Ok(landings)
    }

    /// What terms do on a tile, and the condition on which they allow the move at all.
    fn effect(&mut self, terms: &Terms, at: At) -> Attempt<Option<(Lit, Effect)>> {
        if !looks_beyond_tile(terms.needs()) {
            return Ok(speculate(self.scene.effect(terms, at))?.map(|effect| (Lit::TRUE, effect)));
        }
        let rest = Terms { condition: None, ..terms.clone() };
        if looks_beyond_tile(rest.needs()) {
            return Err(Decline::at(
                terms.origin.0,
                "a cost or an update reads light, a chosen field or the pieces on other cells",
            )
            .into());
        }
        Ok(match self.literal(terms.condition.as_ref().unwrap_or(&Expr::TRUE), at)? {
            Lit::FALSE => None,
            allowed => speculate(self.scene.effect(&rest, at))?.map(|effect| (allowed, effect)),
        })
    }
}

/// Whether a value may depend on a choice other than that of the cell's own tile.
fn looks_beyond_tile(needs: Needs) -> bool {
    needs.any(Needs::LIGHT | Needs::CHOSEN) || needs.any(Needs::PIECES) && needs.any(Needs::BOARD)
}
