//! Finding every fact and every match that could ever come up.
//!
//! Facts are taken up in the order that they are found, starting with the first state's. Each is tried in
//! every take that it suits, together with the facts before it, as if no thing were ever in another's way.
//! What such a match puts down is a fact too. So no state that can be reached has any other.

use smallvec::{SmallVec, smallvec};

use super::model::{CoveredCells, Fact, FactId, Facts, GroundModel, Sort};
use super::operator::Deferred;
use super::pattern::{GroundPattern, Tests, patterns};
use crate::base::geometry::{Heading, Place};
use crate::base::topology::{RowCol, Topology};
use crate::engines::actions::local::ItemLayer;
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::actions::PutSource;
use crate::language::rules::{RIM, ThingId, ThingSet};
use crate::meaning::things::{Schedule, turned};
use crate::meaning::{At, Scene};

const MOST_SORTS: usize = 256;
const MOST_FACTS: usize = 1 << 13;
/// Ways to fill a pattern's takes that may be tried.
const MOST_TRIES: usize = 1 << 19;
const TOO_MANY: Decline = Decline::because("there are too many matches to write out");

pub struct Grounder<'a> {
    pub scene: &'a Scene<'a>,
    pub topology: Topology,
    pub model: GroundModel<'a>,
    /// By place, the facts that cover it and have been taken up.
    pub covering: Vec<Facts>,
    /// The tests that wait until all the facts are known.
    pub deferred: Vec<Deferred<'a>>,
    /// The things that some rule creates or gives a value, so that a sort's count may grow.
    multiplying: ThingSet,
    has_joined: bool,
    tries: usize,
}

/// A pattern as it lies on the board.
pub struct LaidPattern<'p, 'a> {
    pub pattern: &'p GroundPattern<'a>,
    pub heading: Heading,
    pub first: RowCol,
    pub length: usize,
    /// By spot.
    pub places: CoveredCells,
    pub run: SmallVec<[Place; 16]>,
    /// By spot, the fact that it takes.
    pub taken: SmallVec<[Option<FactId>; 4]>,
}

pub fn ground<'a>(scene: &'a Scene<'a>, schedule: &Schedule<'a>) -> Attempt<GroundModel<'a>> {
    let (topology, patterns) = (scene.problem.topology, patterns(scene.problem.rules, schedule)?);
    let mut multiplying = ThingSet::default();
    for (rewrite, put) in patterns.iter().flat_map(|one| one.rewrite.puts.iter().map(|put| (one.rewrite, put))) {
        multiplying.0 |= match put.source {
            PutSource::New(thing) => ThingSet::only(thing).0,
            PutSource::Spot(spot) => {
                rewrite.spots[spot].take.filter(|_| put.value.is_some()).map_or(0, |take| take.things.0)
            }
        };
    }
    let covering = vec![Facts::new(); topology.shape.place_count()];
    let (model, deferred) = Default::default();
    let mut grounder =
        Grounder { scene, topology, model, covering, deferred, multiplying, has_joined: false, tries: 0 };
    grounder.add_first_state()?;
    for pattern in &patterns {
        grounder.match_without_takes(pattern)?;
    }
    let mut next = 0;
    while let Some(Fact { cells, .. }) = grounder.model.facts.get(next as usize) {
        cells.iter().for_each(|cell| grounder.covering[cell.index()].push(next));
        patterns.iter().try_for_each(|pattern| grounder.match_fact(pattern, next))?;
        next += 1;
    }
    grounder.settle_deferred()?;
    if grounder.has_joined {
        // A joined thing is matched at each of its cells.
        grounder.model.operators.sort_unstable();
        grounder.model.operators.dedup();
    }
    Ok(grounder.model)
}

impl<'a> Grounder<'a> {
    fn add_first_state(&mut self) -> Attempt<()> {
        let situation = speculate(self.scene.situation())?;
        self.model.first_registers = situation.registers;
        self.has_joined = situation.things.iter().any(|item| item.bonds != 0);
        if self.has_joined && self.topology.wraps {
            return Err(Decline::because("joined things move on a board that wraps").into());
        }
        for &item in situation.things.iter().chain(&situation.marks) {
            let (body, (row, col)) = (situation.body(self.topology, item), self.topology.position(item.place));
            if body[0] == item {
                let offsets = body.iter().map(|part| (self.topology.position(part.place), part.bonds));
                let shape: Vec<_> = offsets.map(|(own, bonds)| ((own.0 - row, own.1 - col), bonds)).collect();
                let sort = self.sort(item.thing, item.value, &shape)?;
                let fact = self.fact(sort, body.iter().map(|part| part.place).collect())?;
                self.model.sorts[sort].count += 1;
                self.model.first.push(fact);
            }
        }
        Ok(())
    }

    pub fn sort(&mut self, thing: ThingId, value: i64, shape: &[(RowCol, u8)]) -> Attempt<usize> {
        let (sorts, layer) = (&mut self.model.sorts, ItemLayer::of(self.scene.problem.rules, thing));
        if let Some(known) =
            sorts.iter().position(|sort| (sort.thing, sort.value, &sort.shape[..]) == (thing, value, shape))
        {
            return Ok(known);
        }
        if layer != ItemLayer::Solid && value != 0 {
            return Err(Decline::because("marks have values").into());
        }
        sorts.push(Sort { thing, layer, value, shape: shape.into(), count: 0, fact_at: vec![0; self.covering.len()] });
        if sorts.len() > MOST_SORTS { Err(TOO_MANY.into()) } else { Ok(sorts.len() - 1) }
    }

    pub fn fact(&mut self, sort: usize, cells: CoveredCells) -> Attempt<FactId> {
        let known = &mut self.model.sorts[sort].fact_at[cells[0].index()];
        if *known == 0 {
            self.model.facts.push(Fact { sort, cells });
            *known = self.model.facts.len() as FactId;
        }
        if self.model.facts.len() > MOST_FACTS { Err(TOO_MANY.into()) } else { Ok(*known - 1) }
    }

    /// Whether a spot takes one fact in particular. A thing that is only tested may be any.
    pub fn takes_fact(&self, pattern: &GroundPattern, spot: usize, length: usize) -> bool {
        let take = pattern.rewrite.spots[spot].take;
        take.is_some_and(|take| {
            take.binds.is_some() || take.is_mark || self.has_joined || !pattern.rewrite.keeps(spot, length)
        })
    }

    fn place(&self, first: RowCol, row_and_col: (usize, usize), heading: Heading) -> Option<Place> {
        let (down, right) = turned(row_and_col, heading);
        self.topology.place_at((first.0 + down, first.1 + right))
    }

    pub fn at(&self, place: Place, heading: Heading) -> At<'static> {
        self.scene.at(place).heading(heading)
    }

    /// Whether a place could meet some tests, for all that its ground says.
    fn could_meet(&self, tests: &Tests, place: Option<Place>, heading: Heading) -> Attempt<bool> {
        let Some(place) = place.filter(|&place| !(tests.is_empty && self.scene.blocks(place))) else {
            return Ok(false);
        };
        for test in &tests.fixed {
            if !speculate(self.scene.holds_at(test, self.at(place, heading)))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn match_without_takes(&mut self, pattern: &GroundPattern<'a>) -> Attempt<()> {
        // Beyond the pattern's own width, a longer run puts nothing more back where it was.
        let mut lengths = pattern.rewrite.run.as_ref().map_or(0..=0, |run| run.least..=pattern.tests.len() + 1);
        if lengths.all(|length| (0..pattern.tests.len()).any(|spot| self.takes_fact(pattern, spot, length))) {
            return Ok(());
        }
        for cell in self.topology.shape.cells() {
            for &heading in &pattern.headings {
                self.match_lengths(pattern, heading, self.topology.position(cell), None)?;
            }
        }
        Ok(())
    }

    fn match_fact(&mut self, pattern: &GroundPattern<'a>, fact: FactId) -> Attempt<()> {
        let Fact { sort, cells } = &self.model.facts[fact as usize];
        let (thing, cells) = (self.model.sorts[*sort].thing, cells.clone());
        for (index, spot) in pattern.rewrite.spots.iter().enumerate() {
            for &cell in cells.iter().filter(|_| spot.take.is_some_and(|take| take.things.contains(thing))) {
                let (row, col) = self.topology.position(cell);
                for &heading in &pattern.headings {
                    let (down, right) = turned(spot.offset.with_run(0), heading);
                    if self.has_partners(pattern, heading, (row - down, col - right), (index, fact)) {
                        self.match_lengths(pattern, heading, (row - down, col - right), Some((index, fact)))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether each take that has to have the same value as this one, on its side of the run, can find a fact.
    fn has_partners(
        &self,
        pattern: &GroundPattern,
        heading: Heading,
        first: RowCol,
        (spot, fact): (usize, FactId),
    ) -> bool {
        let (spots, value) = (&pattern.rewrite.spots, |fact| self.model.sorts[self.model.sort_of(fact)].value);
        let partners =
            pattern.equal_values.iter().filter(|pair| pair.contains(&spot)).map(|pair| pair[0] + pair[1] - spot);
        partners.filter(|&other| spots[other].offset.is_after_run == spots[spot].offset.is_after_run).all(|other| {
            let place = self.place(first, spots[other].offset.with_run(0), heading);
            let suits = |&its: &FactId| {
                value(its) == value(fact) && (its != fact || other >= spot) && self.can_coexist(its, fact)
            };
            place.is_some_and(|place| self.covering[place.index()].iter().any(suits))
        })
    }

    fn can_coexist(&self, one: FactId, other: FactId) -> bool {
        let (model, sort) = (&self.model, &self.model.sorts[self.model.sort_of(one)]);
        let is_lone =
            model.sort_of(one) == model.sort_of(other) && sort.count == 1 && !self.multiplying.contains(sort.thing);
        one == other || !is_lone && !model.solid_cells(one).iter().any(|cell| model.solid_cells(other).contains(cell))
    }

    /// Tries each length of the run. `origin` is where the first term lies if that is 0, and the pinned spot stays put.
    fn match_lengths(
        &mut self,
        pattern: &GroundPattern<'a>,
        heading: Heading,
        origin: RowCol,
        pinned: Option<(usize, FactId)>,
    ) -> Attempt<()> {
        let (rewrite, shape) = (pattern.rewrite, self.topology.shape);
        let grows_backwards = pinned.is_some_and(|(spot, _)| rewrite.spots[spot].offset.is_after_run);
        let taken = smallvec![None; rewrite.spots.len()];
        let mut layout = LaidPattern {
            pattern,
            heading,
            first: origin,
            length: 0,
            places: CoveredCells::new(),
            run: SmallVec::new(),
            taken,
        };
        for length in 0..=rewrite.run.as_ref().map_or(0, |_| shape.cell_count() + 1) {
            let (down, right) = turned((0, if grows_backwards { length } else { 0 }), heading);
            (layout.first, layout.length) = ((origin.0 - down, origin.1 - right), length);
            if let Some(run) = rewrite.run.as_ref().filter(|_| length > 0) {
                let newest =
                    self.place(layout.first, (0, run.col + if grows_backwards { 0 } else { length - 1 }), heading);
                if !self.could_meet(&pattern.run, newest, heading)? || layout.run.first().copied() == newest {
                    break;
                }
                layout.run.extend(newest);
            }
            let takes = |spot| self.takes_fact(pattern, spot, length);
            let is_due = pinned.map_or_else(|| !(0..rewrite.spots.len()).any(takes), |(spot, _)| takes(spot));
            if is_due && rewrite.run.as_ref().is_none_or(|run| length >= run.least) && self.lay_out(&mut layout)? {
                self.fill_takes(&mut layout, 0, pinned)?;
            }
        }
        Ok(())
    }

    /// Finds the places of the spots, and says whether the ground allows a match there.
    fn lay_out(&self, layout: &mut LaidPattern) -> Attempt<bool> {
        let LaidPattern { pattern, heading, first, length, .. } = *layout;
        self.scene.problem.watch.tick()?;
        let first_cell = self.topology.place_at(first).filter(|cell| self.scene.tiles[cell.index()] != RIM);
        layout.places.clear();
        for (spot, tests) in pattern.rewrite.spots.iter().zip(&pattern.tests) {
            let place = self.place(first, spot.offset.with_run(length), heading);
            if !self.could_meet(tests, place, heading)? {
                return Ok(false);
            }
            layout.places.extend(place);
        }
        let all = || layout.places.iter().chain(&layout.run);
        let repeats =
            self.topology.wraps && all().enumerate().any(|(at, place)| all().take(at).any(|other| other == place));
        Ok(!repeats && self.could_meet(&pattern.condition, first_cell, heading)?)
    }

    /// Tries each fact in each take from `spot` on. The pinned spot is the first to have its fact, so that
    /// no match is found twice.
    fn fill_takes(
        &mut self,
        layout: &mut LaidPattern<'_, 'a>,
        spot: usize,
        pinned: Option<(usize, FactId)>,
    ) -> Attempt<()> {
        let Some(written) = layout.pattern.rewrite.spots.get(spot) else { return self.add_operator(layout) };
        layout.taken[spot] = None;
        let Some(take) = written.take.filter(|_| self.takes_fact(layout.pattern, spot, layout.length)) else {
            return self.fill_takes(layout, spot + 1, pinned);
        };
        for index in 0..self.covering[layout.places[spot].index()].len() {
            let fact = self.covering[layout.places[spot].index()][index];
            let sort = |fact| &self.model.sorts[self.model.sort_of(fact)];
            let is_due = pinned.is_none_or(|(own, newest)| spot > own || (spot == own) == (fact == newest));
            let earlier = || layout.taken[..spot].iter().enumerate().filter_map(|(at, other)| Some((at, (*other)?)));
            let is_equated =
                |at| layout.pattern.equal_values.iter().any(|pair| *pair == [at, spot] || *pair == [spot, at]);
            let suits = |(at, other)| {
                (sort(other).value == sort(fact).value || !is_equated(at)) && self.can_coexist(fact, other)
            };
            if is_due && take.things.contains(sort(fact).thing) && earlier().all(suits) {
                self.tries += 1;
                if self.tries > MOST_TRIES {
                    return Err(TOO_MANY.into());
                }
                layout.taken[spot] = Some(fact);
                self.fill_takes(layout, spot + 1, pinned)?;
            }
        }
        Ok(())
    }
}
