//! Parts, `region`, `connected` and `steps`. A node of their graphs is the index of a place.

use std::rc::Rc;

use super::{Lowering, RegionsId, ValueScope, ahead_of_need};
use crate::algorithms::sat::Lit;
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::Attempt;
use crate::engines::constraint::circuit::{NO_CIRCUIT, RegionLayout, StepGraph, Term, Total};
use crate::language::rules::{Aggregate, Atom, Comparison, Connected, Connection, Domain, Expr, RIM, Value};
use crate::meaning::At;

impl Lowering<'_> {
    pub(super) fn add_parts(&mut self) {
        for (field, open) in self.problem.open_fields.iter().enumerate() {
            if matches!(self.problem.rules.chosen[field].domain, Domain::Parts) {
                let places = (0..self.problem.shape.place_count()).map(Place::from_index);
                let sides = open.sides.iter().zip(self.choices.fields.sides(field));
                let edges: Vec<_> =
                    sides.map(|(side, &joined)| (side.cells[0].index(), side.cells[1].index(), joined)).collect();
                let parts =
                    RegionLayout::new(places.map(|place| open.cells.contains(place).into()).collect(), &edges, true);
                parts.require_division(&mut self.draft);
                self.region_indices.insert(RegionsId::Parts(field), self.regions.len());
                self.regions.push(parts);
            }
        }
    }

    /// The index in `regions` of a part, a `region` or a `connected`.
    pub(super) fn regions_of(&mut self, expr: &Expr) -> Attempt<usize> {
        let connection = match expr {
            Expr::Atom(Atom::Chosen(field)) => return Ok(self.region_indices[&RegionsId::Parts(*field)]),
            Expr::Connection(connection) => connection,
            _ => return Err(NO_CIRCUIT.into()),
        };
        let id = RegionsId::Connection(connection.id);
        if !self.region_indices.contains_key(&id) {
            let regions = self.lower_regions(connection)?;
            self.region_indices.insert(id, self.regions.len());
            self.regions.push(regions);
        }
        Ok(self.region_indices[&id])
    }

    pub(super) fn require_connected(&mut self, condition: &Expr) -> Attempt<()> {
        let (index, topology) = (self.regions_of(condition)?, self.problem.topology);
        self.regions[index].demand_connected(&mut self.draft);
        if self.draft.excuses.is_empty() && !topology.wraps && topology.compass == Headings::FOUR {
            for &other in &self.connected {
                self.regions[index].forbid_crossing(&self.regions[other], topology.shape, &mut self.draft);
            }
            self.connected.push(index);
        }
        Ok(())
    }

    /// By place, whether it meets the first argument.
    fn connection_members(&mut self, connection: &Connection) -> Attempt<Vec<Lit>> {
        let (topology, with_rim) = (self.problem.topology, connection.among.mentions_rim());
        let mut members = vec![Lit::FALSE; topology.shape.place_count()];
        for place in topology.shape.cells().chain(topology.rim().filter(|_| with_rim)) {
            self.draft.step()?;
            members[place.index()] = self.literal(&connection.among, self.scene.at(place))?;
        }
        Ok(members)
    }

    fn allows_step(&mut self, connection: &Connection, from: Place, heading: Heading, to: Place) -> Attempt<Lit> {
        self.literal(&connection.step, self.scene.at(from).enclose(self.scene.at(to).heading(heading)))
    }

    fn lower_regions(&mut self, connection: &Connection) -> Attempt<RegionLayout> {
        let (topology, symbols) = (self.problem.topology, self.problem.board.symbols());
        let mut members = self.connection_members(connection)?;
        let (mut edges, headings) = (Vec::with_capacity(2 * members.len()), topology.distinct_headings());
        let is_always_open = connection.step == Expr::TRUE;
        for cell in topology.shape.cells().filter(|cell| members[cell.index()] != Lit::FALSE) {
            self.draft.step()?;
            for heading in headings.iter() {
                let next = topology.step(cell, heading);
                if members[next.index()] == Lit::FALSE || next <= cell && symbols[next.index()] != RIM {
                    continue;
                }
                let mut step =
                    if is_always_open { Lit::TRUE } else { self.allows_step(connection, cell, heading, next)? };
                if step != Lit::FALSE && !is_always_open {
                    // On a narrow board that wraps, the way back need not be the opposite heading.
                    let mut backs = headings.iter().filter(|_| topology.wraps);
                    let back = backs.find(|&back| topology.step(next, back) == cell).unwrap_or(heading.opposite());
                    let returns = self.allows_step(connection, next, back, cell)?;
                    step = self.draft.and([step, returns]);
                }
                edges.push((cell.index(), next.index(), step));
            }
        }
        // The places of the rim are joined through one more node.
        let rim: Vec<usize> = topology.rim().map(Place::index).filter(|&node| members[node] != Lit::FALSE).collect();
        if !rim.is_empty() {
            edges.extend(rim.iter().map(|&node| (node, members.len(), Lit::TRUE)));
            members.push(self.draft.or(rim.iter().map(|&node| members[node])));
        }
        let mut regions = RegionLayout::new(members, &edges, false);
        if let Expr::Atom(Atom::Link(field)) = connection.step {
            let most_links = self.most_links.get(&field).into_iter().flatten().filter(|_| rim.is_empty());
            regions.degrees.iter_mut().zip(most_links).for_each(|(degree, &most)| *degree = most.min(*degree));
        }
        Ok(regions)
    }

    fn lower_steps(&mut self, connection: &Connection) -> Attempt<()> {
        if self.steps.contains_key(&connection.id) {
            return Ok(());
        }
        let (topology, sources) = (self.problem.topology, self.connection_members(connection)?);
        let mut entries = vec![Vec::new(); sources.len()];
        for from in topology.shape.cells().chain(topology.rim().filter(|place| sources[place.index()] != Lit::FALSE)) {
            self.draft.step()?;
            for (heading, to) in
                topology.neighbours(topology.position(from)).filter(|&(_, to)| topology.shape.is_cell(to))
            {
                let step = self.allows_step(connection, from, heading, to)?;
                entries[to.index()].extend((step != Lit::FALSE).then_some((from.index(), step)));
            }
        }
        self.steps.insert(connection.id, StepGraph::new(sources, entries));
        Ok(())
    }

    pub(super) fn connection(&mut self, expr: &Expr, connection: &Connection, at: At) -> Attempt<Term> {
        match (connection.kind, self.scene.place_of(at)) {
            (Connected::Region, _) => self.region_number(expr, at),
            (Connected::IsOne, _) => {
                let key = (connection.id, ValueScope::Everywhere);
                if !self.verdicts.contains_key(&key) {
                    let regions = self.regions_of(expr)?;
                    self.verdicts.insert(key, self.regions[regions].is_connected(&mut self.draft)?);
                }
                Ok(self.verdicts[&key].into())
            }
            (Connected::Steps, None) => Ok(Term::Known(Value::Infinite)),
            (Connected::Steps, Some(place)) => {
                let key = (connection.id, ValueScope::Place(place, None));
                if !self.values.contains_key(&key) {
                    self.lower_steps(connection)?;
                    let steps = self.steps.get_mut(&connection.id).ok_or(NO_CIRCUIT)?;
                    self.values.insert(key, steps.count(place.index(), &mut self.draft)?);
                }
                Ok(self.values[&key].clone())
            }
        }
    }

    /// The number of a place's region: how many regions begin no later than it does.
    pub(super) fn region_number(&mut self, region: &Expr, at: At) -> Attempt<Term> {
        let (regions, Some(place)) = (self.regions_of(region)?, self.scene.place_of(at)) else {
            return Ok(Term::int(0));
        };
        let (mut number, mut is_ahead) = (Total::default(), self.regions[regions].members[place.index()]);
        for &(node, is_leader) in self.leaders(regions)?.iter() {
            number.add(1, self.draft.and([is_leader, is_ahead]))?;
            let joined = self.regions[regions].joined(node, place.index(), &mut self.draft)?;
            is_ahead = if node == place.index() { Lit::FALSE } else { self.draft.and([is_ahead, !joined]) };
        }
        Ok(number.into())
    }

    fn leaders(&mut self, index: usize) -> Attempt<Rc<[(usize, Lit)]>> {
        if !self.leaders.contains_key(&index) {
            let (topology, regions) = (self.problem.topology, &mut self.regions[index]);
            let mut leaders: Vec<(usize, Lit)> = Vec::new();
            for node in topology.shape.cells().chain(topology.rim()).map(Place::index) {
                if regions.members[node] != Lit::FALSE {
                    let joins = leaders.iter().map(|&(earlier, _)| regions.joined(earlier, node, &mut self.draft));
                    let joins: Vec<Lit> = joins.collect::<Attempt<_>>()?;
                    leaders.push((node, !self.draft.or(joins.into_iter().chain([!regions.members[node]]))));
                }
            }
            self.leaders.insert(index, leaders.into());
        }
        Ok(Rc::clone(&self.leaders[&index]))
    }

    /// The places that may be in the region of `outer`, in the order of visiting, each with whether it is.
    ///
    /// If only a few candidates matter, such as the clues, they are the sources of the labels.
    pub(super) fn region_around(
        &mut self,
        aggregate: &Aggregate,
        region: &Expr,
        candidates: Option<&[Place]>,
        outer: At,
    ) -> Attempt<Vec<(Place, Lit)>> {
        let index = self.regions_of(region)?;
        let regions = &mut self.regions[index];
        let Some(node) =
            self.scene.place_of(outer).map(Place::index).filter(|&node| regions.members[node] != Lit::FALSE)
        else {
            return Ok(Vec::new());
        };
        let labels = match candidates.filter(|_| !regions.is_source(node)) {
            Some(candidates) => {
                if !self.sourced.contains(&aggregate.id) {
                    candidates
                        .iter()
                        .try_for_each(|cell| regions.labels_of(cell.index(), &mut self.draft).map(drop))?;
                    self.sourced.insert(aggregate.id);
                }
                regions.sources_at(node).to_vec()
            }
            None => regions.labels_of(node, &mut self.draft)?.to_vec(),
        };
        let is_place = |&(node, _): &(usize, Lit)| node < self.problem.shape.place_count();
        let mut places: Vec<_> =
            labels.into_iter().filter(is_place).map(|(node, label)| (Place::from_index(node), label)).collect();
        let order = |&(place, _): &(Place, Lit)| {
            if aggregate.visits_rim { self.problem.place_order(place) } else { place.index() }
        };
        if !places.is_sorted_by_key(order) {
            places.sort_by_cached_key(order);
        }
        Ok(places)
    }

    /// What is left of an expression once each fixed `P.` before it has been followed, and where that leads.
    fn followed<'e>(&self, expr: &'e Expr, at: At) -> Attempt<(&'e Expr, Option<Place>)> {
        match expr {
            Expr::Elsewhere(elsewhere) if self.is_fixed_place(&elsewhere.place) => {
                match ahead_of_need(self.scene.locate(elsewhere, &at))? {
                    Some(there) => self.followed(&elsewhere.inner, there),
                    None => Ok((expr, None)),
                }
            }
            _ => Ok((expr, self.scene.place_of(at))),
        }
    }

    /// Two regions compared for equality, or `steps` with a fixed number, need no numbers of their own.
    pub(super) fn compare_connections(
        &mut self,
        comparison: Comparison,
        [left, right]: &[Expr; 2],
        at: At,
    ) -> Attempt<Option<Lit>> {
        let mut innermost = left;
        while let Expr::Elsewhere(elsewhere) = innermost {
            innermost = &elsewhere.inner;
        }
        let is_steps = matches!(innermost, Expr::Connection(connection) if connection.kind == Connected::Steps);
        if !is_steps && !self.planner.is_region(innermost, &self.scene) || self.planner.is_fixed(innermost) {
            return Ok(None);
        }
        let [less, equal, greater] = comparison.acceptance();
        let is_like_equal = match self.followed(left, at)? {
            (Expr::Connection(connection), Some(place)) if is_steps && self.planner.is_fixed(right) => {
                let bound = self.fixed(right, at)?;
                self.lower_steps(connection)?;
                let steps = self.steps.get_mut(&connection.id).ok_or(NO_CIRCUIT)?;
                let mut at_most =
                    |less: i64| match bound.to_int().map(|bound| usize::try_from(bound.saturating_sub(less))) {
                        Some(Ok(count)) => steps.within(place.index(), count, &mut self.draft),
                        Some(Err(_)) => Ok(Lit::FALSE),
                        None if less > 0 => steps.reaches(place.index(), &mut self.draft),
                        None => Ok(Lit::TRUE),
                    };
                let at_least = if less == equal { Lit::TRUE } else { !at_most(1)? };
                let at_most = if equal == greater { Lit::TRUE } else { at_most(0)? };
                self.draft.and([at_least, at_most])
            }
            (region, one) if !is_steps && less == greater && std::ptr::eq(region, innermost) => {
                let (same, other) = self.followed(right, at)?;
                if same != region {
                    return Ok(None);
                }
                let index = self.regions_of(region)?;
                let regions = &mut self.regions[index];
                let [has, also_has] =
                    [one, other].map(|place| place.map_or(Lit::FALSE, |place| regions.members[place.index()]));
                let joined = one.zip(other).map_or(Ok(Lit::FALSE), |(one, other)| {
                    regions.joined(other.index(), one.index(), &mut self.draft)
                })?;
                let neither = self.draft.and([!has, !also_has]);
                self.draft.or([joined, neither])
            }
            _ => return Ok(None),
        };
        Ok(Some(if equal { is_like_equal } else { !is_like_equal }))
    }
}
