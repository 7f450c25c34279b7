//! What each place does to light, and the light that leaves the places that redirect it.
//!
//! A cell is *clear* if every tile that it may take lets all light straight through. Any other
//! place is a *junction*. Only junctions are nodes of the light's network.

use rustc_hash::FxHashMap;

use super::choices::Choices;
use crate::algorithms::sat::Lit;
use crate::base::bits::Plane;
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::engines::Attempt;
use crate::engines::constraint::circuit::{Draft, Network, ROOT, apply, guard};
use crate::language::rules::{Mover, Rules, TileId};
use crate::meaning::Problem;

/// What a tile may do, or any of a cell's tiles.
#[derive(Clone, Copy, Default)]
struct Traits {
    diverts: bool,
    emits: Headings,
}

impl Traits {
    fn of(rules: &Rules, tile: TileId, compass: Headings) -> Self {
        let passes = |heading| rules.exits(Mover::Light, tile, heading) == Ok(Headings::only(heading));
        Self { diverts: !compass.iter().all(passes), emits: rules.piece(tile).emits }
    }

    fn union(self, other: Self) -> Self {
        Self { diverts: self.diverts | other.diverts, emits: self.emits | other.emits }
    }
}

/// Light at a junction. It is leaving, or else it has arrived or pivoted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Beam {
    place: Place,
    heading: Heading,
    is_leaving: bool,
}

pub struct Optics {
    shape: Shape,
    by_tile: Vec<Traits>,
    by_place: Vec<Traits>,
    /// The cells that may emit, in reading order.
    pub emitters: Vec<Place>,
    /// Light that has come to a junction and is sent on in a heading.
    pub relayed: FxHashMap<(Place, Heading), Lit>,
}

impl Optics {
    pub fn new(problem: &Problem, choices: &Choices, draft: &mut Draft) -> Attempt<Self> {
        let (rules, compass) = (problem.rules, problem.puzzle.compass);
        let by_tile: Vec<Traits> =
            (0..rules.tiles.len()).map(|tile| Traits::of(rules, tile as TileId, compass)).collect();
        let traits = |tile: TileId| by_tile[usize::from(tile)];
        let mut by_place: Vec<Traits> = problem.board.symbols().iter().copied().map(traits).collect();
        // Light leaves a junction again only if that has a table, or an option that passes.
        let mut relays = problem.possible_tiles().any(|tile| rules.piece(tile).table().is_some());
        for &cell in &choices.open {
            let mut options = choices.options(cell).iter().map(|&(tile, _)| traits(tile));
            let all = options.clone().fold(Traits::default(), Traits::union);
            relays |= all.diverts && options.any(|option| !option.diverts);
            by_place[cell.index()] = all;
        }
        let emitting = (0..rules.tiles.len()).map(|tile| tile as TileId).filter(|&tile| !traits(tile).emits.is_empty());
        let symbols = emitting.map(|tile| rules.tile(tile).symbol).collect();
        let candidates = Plane::matching(problem.board.symbols(), &symbols);
        let emitters = candidates.iter().filter(|cell| !by_place[cell.index()].emits.is_empty()).collect();
        let mut optics = Self { shape: problem.shape, by_tile, by_place, emitters, relayed: FxHashMap::default() };
        if relays {
            optics.relay(problem, choices, draft)?;
        }
        Ok(optics)
    }

    pub fn is_clear(&self, place: Place) -> bool {
        !self.by_place[place.index()].diverts
    }

    /// The headings in which a place may emit.
    pub fn emits(&self, place: Place) -> Headings {
        self.by_place[place.index()].emits
    }

    /// Pushes literals of which one holds exactly when the place emits in one of the headings.
    #[inline]
    pub fn push_emitting(&self, place: Place, headings: Headings, choices: &Choices, out: &mut Vec<Lit>) {
        if !(self.emits(place) & headings).is_empty() {
            choices.push_taking(place, |tile| !(self.by_tile[usize::from(tile)].emits & headings).is_empty(), out);
        }
    }

    /// [`Self::push_emitting`] for a heading and for its opposite, each to its own list. Says whether the two are alike.
    #[inline]
    pub fn push_both_ways(&self, place: Place, forward: Heading, choices: &Choices, out: [&mut Vec<Lit>; 2]) -> bool {
        let (headings, [behind, ahead]) = ([forward.opposite(), forward], out);
        let either_way = Headings::only(headings[0]) | Headings::only(headings[1]);
        let sent = |tile: TileId| self.by_tile[usize::from(tile)].emits & either_way;
        if let &[(one, _), (other, lit)] = choices.options(place)
            && sent(one).is_empty()
            && sent(other) == either_way
        {
            behind.push(lit);
            ahead.push(lit);
            return true;
        }
        let starts = (behind.len(), ahead.len());
        self.push_emitting(place, Headings::only(headings[0]), choices, behind);
        self.push_emitting(place, Headings::only(headings[1]), choices, ahead);
        behind[starts.0..] == ahead[starts.1..]
    }

    /// Pushes literals of which one holds exactly when light leaves a junction in a heading.
    pub fn push_leaving(&self, junction: Place, heading: Heading, choices: &Choices, out: &mut Vec<Lit>) {
        self.push_emitting(junction, Headings::only(heading), choices, out);
        if let Some(&relayed) = self.relayed.get(&(junction, heading)) {
            out.push(relayed);
        }
    }

    /// The next junction in a heading, or an earlier cell that may emit in one of `headings`.
    #[inline]
    pub fn next_stop(&self, place: Place, heading: Heading, headings: Headings) -> Place {
        let (mut index, offset) = (place.index(), self.shape.offset(heading));
        loop {
            index = index.wrapping_add_signed(offset);
            let Traits { diverts, emits } = self.by_place[index];
            if diverts | !(emits & headings).is_empty() {
                return Place::from_index(index);
            }
        }
    }

    /// Follows all light through the junctions.
    fn relay(&mut self, problem: &Problem, choices: &Choices, draft: &mut Draft) -> Attempt<()> {
        let mut network = self.sources(choices, draft)?;
        while let Some((node, Beam { place, heading, is_leaving })) = network.unexplored() {
            draft.step()?;
            if is_leaving {
                let place = self.next_stop(place, heading, Headings::NONE);
                network.link(node, Beam { place, heading, is_leaving: false }, Lit::TRUE, 0)?;
                continue;
            }
            for &(tile, taken) in choices.options(place) {
                apply(problem.rules.rows(Mover::Light, tile, heading), |one, _, earlier, made| {
                    let ahead = self.shape.step(place, one.heading);
                    made.push(if one.is_pivot { Lit::TRUE } else { choices.passable(ahead, &mut draft.model) });
                    // A bump is sent on as well: it hits what it meets, and goes no further.
                    let tried = guard([taken, Lit::TRUE], earlier, &mut draft.model);
                    network.link(node, Beam { place, heading: one.heading, is_leaving: !one.is_pivot }, tried, 0)
                })?;
            }
        }
        let reach = network.reach(draft)?;
        let leaving = network.keys.iter().zip(&reach.reached[1..]).filter(|(beam, _)| beam.is_leaving);
        self.relayed = leaving.map(|(beam, &lit)| ((beam.place, beam.heading), lit)).collect();
        Ok(())
    }

    /// A network with just the light that comes to a junction straight from an emitter.
    fn sources(&self, choices: &Choices, draft: &mut Draft) -> Attempt<Network<Beam>> {
        let (mut network, mut sent) = (Network::new(), Vec::new());
        for &last in &self.emitters {
            for heading in self.emits(last).iter() {
                draft.step()?;
                let junction = self.next_stop(last, heading, Headings::only(heading));
                if self.is_clear(junction) {
                    continue;
                }
                let mut place = last;
                self.push_emitting(place, Headings::only(heading), choices, &mut sent);
                while self.is_clear(place) {
                    place = self.shape.step(place, heading.opposite());
                    self.push_emitting(place, Headings::only(heading), choices, &mut sent);
                }
                network.link(
                    ROOT,
                    Beam { place: junction, heading, is_leaving: false },
                    draft.model.or(sent.drain(..)),
                    0,
                )?;
            }
        }
        Ok(network)
    }
}
