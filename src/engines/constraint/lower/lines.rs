//! `along`: the places that a line of sight may enter, each with the literal that says it does.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::algorithms::sat::Lit;
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::Attempt;
use crate::engines::constraint::board::VisitPlan;
use crate::engines::constraint::circuit::{NO_CIRCUIT, Network, ROOT, apply, guard};
use crate::language::rules::{Aggregate, Expr, Facing, Mover, RIM, Range};
use crate::meaning::At;

/// A place that is entered in a heading, and the literal that says it is.
type Sighting = (Place, Heading, Lit);

/// One `along`, from one origin.
struct LoweredLine<'l> {
    origin: At<'l>,
    stop: &'l Expr,
    /// The first place in each heading.
    starts: Vec<Sighting>,
}

impl Lowering<'_> {
    pub(super) fn in_sight(
        &mut self,
        aggregate: &Aggregate,
        plan: &VisitPlan,
        origin: At,
        enough: Option<usize>,
    ) -> Attempt<Vec<Sighting>> {
        let Range::Sight { headings, stop } = &aggregate.range else { return Ok(Vec::new()) };
        let line = LoweredLine { starts: self.line_starts(headings, origin)?, origin, stop };
        let is_distinct = line.starts.iter().map(|start| start.1).collect::<Headings>().len() == line.starts.len();
        if is_distinct && self.problem.rules.pieces.iter().all(|piece| piece.table().is_none()) {
            return self.follow_straight(&line, aggregate, plan, enough);
        }
        match self.follow_fixed_turns(&line)? {
            Some(sightings) => Ok(sightings),
            None if aggregate.fold.is_ordered() || aggregate.each.is_some() => Err(NO_CIRCUIT.into()),
            None => self.follow_every_way(&line),
        }
    }

    fn line_starts(&mut self, facings: &[Facing], origin: At) -> Attempt<Vec<Sighting>> {
        let (topology, mut headings) = (self.problem.topology, Vec::new());
        for facing in facings {
            match facing {
                Facing::Along(Expr::Constant(heading)) => {
                    headings.extend(heading.to_heading().map(|heading| (heading, Lit::TRUE)))
                }
                Facing::Along(expr) => {
                    let heading = self.term(expr, origin)?;
                    headings.extend(
                        self.draft
                            .cases(&heading)?
                            .options
                            .iter()
                            .filter_map(|(value, lit)| Some((value.to_heading()?, *lit))),
                    );
                }
                Facing::Inward => {
                    let inward =
                        self.scene.place_of(origin).map_or(Headings::NONE, |place| topology.shape.inward(place));
                    headings.extend(inward.iter().map(|heading| (heading, Lit::TRUE)));
                }
            }
        }
        let start = |(heading, taken)| {
            let first = topology.place_at(topology.ahead(self.scene.position_of(origin), heading))?;
            // From off the board a line has to enter a cell.
            (origin.tile != RIM || self.scene.tiles[first.index()] != RIM).then_some((first, heading, taken))
        };
        Ok(headings.into_iter().filter_map(start).collect())
    }

    /// Holds unless a line ends after entering a place.
    fn goes_on(&mut self, line: &LoweredLine, place: Place, heading: Heading) -> Attempt<Lit> {
        let at = line.origin.enclose(self.scene.at(place).heading(heading));
        Ok(if at.tile == RIM { Lit::FALSE } else { !self.literal(line.stop, at)? })
    }

    /// With nothing to turn it, a line is a chain. Only the places that may take part get a gate.
    fn follow_straight(
        &mut self,
        line: &LoweredLine,
        aggregate: &Aggregate,
        plan: &VisitPlan,
        enough: Option<usize>,
    ) -> Attempt<Vec<Sighting>> {
        let (mut sightings, mut needed) = (Vec::new(), Vec::new());
        let is_filtered = plan.has_fixed_test && plan.each.is_none();
        for &(first, heading, taken) in &line.starts {
            let (mut place, mut left) = (first, enough.filter(|_| is_filtered).unwrap_or(usize::MAX));
            needed.clear();
            needed.push(taken);
            while left > 0 {
                self.draft.step()?;
                let at = line.origin.enclose(self.scene.at(place).heading(heading));
                let passable = self.choices.passable(place, &mut self.draft.model);
                if passable == Lit::FALSE || at.tile == RIM && !aggregate.visits_rim {
                    break;
                }
                needed.push(passable);
                if !is_filtered || self.fixed(&plan.residual(at.tile).test, at)?.is_true() {
                    let seen = self.draft.and(needed.drain(..));
                    needed.push(seen);
                    sightings.push((place, heading, seen));
                    left -= 1;
                }
                let is_absorbed = |&(tile, _): &(u8, Lit)| {
                    self.problem.rules.rows(Mover::Light, tile, heading).is_empty()
                        && !self.problem.rules.piece(tile).blocks()
                };
                let absorbed = self.draft.or(self
                    .choices
                    .options(place)
                    .iter()
                    .filter(|option| is_absorbed(option))
                    .map(|option| option.1));
                let goes_on = [!absorbed, self.goes_on(line, place, heading)?];
                if goes_on.contains(&Lit::FALSE) {
                    break;
                }
                needed.extend(goes_on);
                place = self.problem.topology.step(place, heading);
                if place == first {
                    break;
                }
            }
        }
        Ok(sightings)
    }

    /// Follows a line in order, if no choice turns it and no choice decides which way comes first to a place.
    fn follow_fixed_turns(&mut self, line: &LoweredLine) -> Attempt<Option<Vec<Sighting>>> {
        let (rules, mut sightings) = (self.problem.rules, Vec::new());
        let (mut met, mut is_certain) = (FxHashSet::default(), true);
        for &(first, heading, taken) in &line.starts {
            let mut pending = VecDeque::from([(first, heading, false, taken)]);
            while let Some((place, heading, is_pivot, arrives)) = pending.pop_front() {
                self.draft.step()?;
                let passable = self.choices.passable(place, &mut self.draft.model);
                let mut alive = self.draft.and([arrives, passable]);
                is_certain &= alive == Lit::TRUE || alive == Lit::FALSE;
                if alive == Lit::FALSE || !met.insert((place, heading, is_pivot)) {
                    if alive != Lit::FALSE && !is_certain {
                        return Ok(None);
                    }
                    continue;
                }
                if !is_pivot {
                    sightings.push((place, heading, alive));
                    let goes_on = self.goes_on(line, place, heading)?;
                    alive = self.draft.and([alive, goes_on]);
                }
                let open = self
                    .choices
                    .options(place)
                    .iter()
                    .filter(|(tile, _)| !rules.piece(*tile).blocks() && alive != Lit::FALSE);
                let mut tables = open.map(|&(tile, _)| rules.rows(Mover::Light, tile, heading));
                let Some(rows) = tables.next() else { continue };
                if tables.any(|other| other != rows) || rows.iter().any(|row| row.branches.len() > 1) {
                    return Ok(None);
                }
                for one in rows.iter().flat_map(|row| &row.branches).flat_map(|branch| branch.moves()) {
                    let next = (one.target(self.problem.topology, place), one.heading, one.is_pivot, alive);
                    if one.is_pivot { pending.push_front(next) } else { pending.push_back(next) }
                }
            }
        }
        Ok(Some(sightings))
    }

    /// Any line at all, as a network. That loses the order of its places.
    fn follow_every_way(&mut self, line: &LoweredLine) -> Attempt<Vec<Sighting>> {
        let mut network = Network::new();
        for &(first, heading, taken) in &line.starts {
            let passable = self.choices.passable(first, &mut self.draft.model);
            network.link(ROOT, (first, heading, false), self.draft.and([taken, passable]), 0)?;
        }
        while let Some((node, (place, heading, is_pivot))) = network.unexplored() {
            self.draft.step()?;
            let goes_on = if is_pivot { Lit::TRUE } else { self.goes_on(line, place, heading)? };
            for &(tile, taken) in self.choices.options(place).iter().filter(|_| goes_on != Lit::FALSE) {
                apply(self.problem.rules.rows(Mover::Light, tile, heading), |one, _, earlier, made| {
                    let next = one.target(self.problem.topology, place);
                    let passable = self.choices.passable(next, &mut self.draft.model);
                    made.push(passable);
                    let tried = guard([taken, goes_on], earlier, &mut self.draft.model);
                    network.link(node, (next, one.heading, one.is_pivot), self.draft.and([tried, passable]), 0)
                })?;
            }
        }
        let reach = network.reach(&mut self.draft)?;
        let entered = network.keys.iter().zip(&reach.reached[1..]).filter(|((.., is_pivot), _)| !is_pivot);
        Ok(entered.map(|(&(place, heading, _), &seen)| (place, heading, seen)).collect())
    }
}
