//! Finding the matches of a step, and keeping those that fit, in the order that the language gives.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::reader::StateReader;
use crate::base::geometry::Place;
use crate::base::topology::RowCol;
use crate::engines::automata::pattern::TurnedRule;
use crate::engines::automata::{Attempt, BRANCHES, Decline, speculate};
use crate::language::rules::actions::PutSource;
use crate::language::rules::{Behaviour, Carries, Change, Expr, RIM, ThingId, ThingSet, Value};
use crate::meaning::things::turned;
use crate::meaning::{At, Registers};

const NO_VALUE: Decline = Decline::because("a value or a cost is in error");
const ORDER_MATTERS: Decline = Decline::because("the headings may change the registers in different ways");

pub struct AnchoredRule<'a> {
    pattern: TurnedRule<'a>,
    anchors: Vec<(ThingSet, RowCol)>,
    is_run_bound: bool,
}

/// What the matches of one step do. It is kept from step to step for the sake of its memory.
#[derive(Default)]
pub struct Edits {
    pub taken: Vec<(ThingId, Place)>,
    pub put: Vec<(ThingId, Place, i64)>,
    pub registers: Registers,
    pub cost: u128,
    claims: FxHashSet<Reservation>,
    /// How many of the things taken and put are among the claims. A lone match needs none.
    claimed: (usize, usize),
    firsts: Vec<RowCol>,
    cells: Vec<Place>,
    candidate: Lie,
}

#[derive(PartialEq, Eq, Hash)]
enum Reservation {
    Taken(ThingId, Place),
    Filled(Place),
}

/// A way in which a pattern may lie.
#[derive(Default)]
struct Lie {
    first: RowCol,
    length: usize,
    /// By spot, its place and what it takes.
    spots: Vec<(Place, Option<(ThingId, i64)>)>,
    bound: Vec<i64>,
}

/// One rule in one state.
#[derive(Clone, Copy)]
struct Matcher<'m, 'a> {
    reader: &'m StateReader<'a>,
    rule: &'m AnchoredRule<'m>,
}

impl<'a> AnchoredRule<'a> {
    pub fn new(&pattern: &TurnedRule<'a>) -> Self {
        let is_run_bound = pattern.rewrite.run.as_ref().is_some_and(|run| run.reads_bound_names());
        Self { pattern, anchors: pattern.anchors(), is_run_bound }
    }
}

impl Edits {
    /// Works out a step without changing the state, and says how many matches it applies.
    pub fn gather(&mut self, reader: &StateReader, rules: &[AnchoredRule], is_choice: bool) -> Attempt<usize> {
        self.taken.clear();
        self.put.clear();
        self.claims.clear();
        (self.registers, self.cost, self.claimed) = (reader.board.planes.registers, 0, (0, 0));
        let mut applied = 0;
        for rule in rules {
            let matcher = Matcher { reader, rule };
            matcher.list_firsts(&mut self.cells, &mut self.firsts);
            for index in 0..self.firsts.len() {
                reader.scene.problem.watch.tick()?;
                self.candidate.first = self.firsts[index];
                for length in matcher.lengths(self.candidate.first)?.rev() {
                    self.candidate.length = length;
                    if !matcher.matches(&mut self.candidate)? {
                        continue;
                    }
                    // The first match may be all that keeps this one from fitting.
                    if is_choice && applied > 0 {
                        return Err(BRANCHES.into());
                    }
                    applied += usize::from(self.apply(matcher)?);
                }
            }
        }
        Ok(applied)
    }

    /// Applies the candidate if it fits.
    fn apply(&mut self, matcher: Matcher) -> Attempt<bool> {
        let solids = matcher.reader.solids;
        self.claims.extend(self.taken[self.claimed.0..].iter().map(|&(thing, cell)| Reservation::Taken(thing, cell)));
        let filled = self.put[self.claimed.1..].iter().filter(|(thing, ..)| solids.contains(*thing));
        self.claims.extend(filled.map(|&(_, cell, _)| Reservation::Filled(cell)));
        self.claimed = (self.taken.len(), self.put.len());
        let fits = self.carry(matcher)? && self.pay(matcher)?;
        if !fits {
            self.taken.truncate(self.claimed.0);
            self.put.truncate(self.claimed.1);
        }
        Ok(fits)
    }

    /// Lifts the candidate's things and puts them down, and says whether there is room.
    fn carry(&mut self, matcher: Matcher) -> Attempt<bool> {
        let (StateReader { scene, board, solids, .. }, pattern) = (matcher.reader, matcher.rule.pattern);
        let (Lie { first, length, spots, bound }, mut fits) = (&self.candidate, true);
        let is_kept = |spot| pattern.rewrite.keeps(spot, *length);
        for (spot, &(cell, found)) in spots.iter().enumerate() {
            if let Some((thing, _)) = found.filter(|_| !is_kept(spot)) {
                fits &= !self.claims.contains(&Reservation::Taken(thing, cell));
                self.taken.push((thing, cell));
            }
        }
        for put in &pattern.rewrite.puts {
            let (thing, own) = match put.source {
                PutSource::Spot(spot) if is_kept(spot) => continue,
                PutSource::Spot(spot) => spots[spot].1.ok_or(NO_VALUE)?,
                PutSource::New(thing) => (thing, 0),
            };
            let place = matcher.place(*first, put.offset.with_run(*length)).ok_or(NO_VALUE)?;
            let value = match &put.value {
                Some(value) => Carries::held(&matcher.value(value, place, bound)?).ok_or(NO_VALUE)?,
                None => own,
            };
            let tile = scene.tiles[place.index()];
            let has_gone = |(other, _)| {
                self.taken[self.claimed.0..].contains(&(other, place))
                    || self.claims.contains(&Reservation::Taken(other, place))
            };
            let is_free = || {
                board.planes.find(*solids, place).is_none_or(has_gone)
                    && !self.claims.contains(&Reservation::Filled(place))
            };
            let ground = &scene.problem.rules.piece(tile).behaviour;
            fits &= !matches!(ground, Behaviour::Block) && (!solids.contains(thing) || tile == RIM || is_free());
            self.put.extend((!matches!(ground, Behaviour::Absorb)).then_some((thing, place, value)));
        }
        Ok(fits)
    }

    /// Changes the registers and adds the cost, unless one leaves its range or the cost is infinite.
    fn pay(&mut self, matcher: Matcher) -> Attempt<bool> {
        let (problem, TurnedRule { rewrite, is_any_heading, .. }) =
            (matcher.reader.scene.problem, matcher.rule.pattern);
        let (Lie { first, bound, .. }, mut registers) = (&self.candidate, self.registers);
        let cell = problem.shape.place(first.0 as usize, first.1 as usize);
        for update in &rewrite.terms.updates {
            let amount = matcher.value(&update.amount, cell, bound)?;
            let is_negative = update.change != Change::Assign && amount < Value::Int(0);
            match problem.registers[update.register].changed(registers, update.change, &amount) {
                changed if is_any_heading && (changed.is_none() || is_negative) => return Err(ORDER_MATTERS.into()),
                Some(changed) => registers = changed,
                None => return Ok(false),
            }
        }
        match rewrite.terms.cost.as_ref().map_or(Ok(Value::Int(0)), |cost| matcher.value(cost, cell, bound))? {
            Value::Int(cost @ 0..) => (self.registers, self.cost) = (registers, self.cost + cost as u128),
            Value::Infinite => return Ok(false),
            _ => return Err(NO_VALUE.into()),
        }
        Ok(true)
    }
}

impl Matcher<'_, '_> {
    /// The place of a row and a column of the pattern, unless that is beyond the rim.
    #[inline]
    fn place(self, (row, col): RowCol, within: (usize, usize)) -> Option<Place> {
        let (down, right) = turned(within, self.rule.pattern.heading);
        let (topology, position) = (self.reader.scene.problem.topology, (row + down, col + right));
        match topology.is_cell(position) {
            true => Some(topology.shape.place(position.0 as usize, position.1 as usize)),
            false => topology.place_at(position),
        }
    }

    fn value(self, expr: &Expr, place: Place, bound: &[i64]) -> Attempt<Value> {
        let at: At = self.reader.scene.at(place).heading(self.rule.pattern.heading);
        speculate(self.reader.value(expr, at.holding(self.reader.board.planes.registers), bound))
    }

    #[inline]
    fn meets(self, test: &Expr, place: Option<Place>, bound: &[i64]) -> Attempt<bool> {
        match (place, test) {
            (None, _) => Ok(false),
            (Some(_), Expr::Constant(holds)) => Ok(holds.is_true()),
            (Some(place), _) => Ok(self.value(test, place, bound)?.is_true()),
        }
    }

    /// Where the first term could lie, front first and then in reading order.
    fn list_firsts(self, cells: &mut Vec<Place>, firsts: &mut Vec<RowCol>) {
        let (board, topology) = (self.reader.board, self.reader.scene.problem.topology);
        let anchor = self.rule.anchors.iter().min_by_key(|(things, _)| board.count(*things));
        cells.clear();
        match anchor {
            Some(&(things, _)) => board.list(things, cells),
            None => cells.extend(topology.shape.cells()),
        }
        let (down, right) = anchor.map_or((0, 0), |&(_, offset)| offset);
        let anchors = cells.iter().map(|&cell| topology.position(cell));
        firsts.clear();
        firsts.extend(
            anchors.map(|(row, col)| topology.wrapped((row - down, col - right))).filter(|&at| topology.is_cell(at)),
        );
        let (down, right) = turned((0, 1), self.rule.pattern.heading);
        firsts.sort_unstable_by_key(|&(row, col)| (Reverse(row * down + col * right), row, col));
    }

    /// The lengths that the run may have.
    fn lengths(self, first: RowCol) -> Attempt<std::ops::Range<usize>> {
        let Some(run) = &self.rule.pattern.rewrite.run else { return Ok(0..1) };
        let (start, mut longest) = (self.place(first, (0, run.col)), 0);
        while let Some(next) = self.place(first, (0, run.col + longest))
            && (longest == 0 || Some(next) != start)
            && (self.rule.is_run_bound || self.meets(&run.test, Some(next), &[])?)
        {
            longest += 1;
        }
        self.reader.scene.problem.watch.spend(longest)?;
        Ok(run.least..longest + 1)
    }

    /// Whether the left side lies as a candidate says. If so, the candidate is given what it finds.
    fn matches(self, Lie { first, length, spots, bound }: &mut Lie) -> Attempt<bool> {
        let (rewrite, first, length) = (self.rule.pattern.rewrite, *first, *length);
        spots.clear();
        bound.resize(rewrite.bound_count, 0);
        for spot in &rewrite.spots {
            let Some(place) = self.place(first, spot.offset.with_run(length)) else { return Ok(false) };
            let found = spot.take.and_then(|take| self.reader.board.planes.find(take.things, place));
            match (spot.take, found) {
                (Some(_), None) => return Ok(false),
                (Some(take), Some((_, value))) => {
                    take.binds.into_iter().for_each(|name| bound[usize::from(name)] = value)
                }
                (None, _) => {}
            }
            spots.push((place, found));
        }
        for (spot, &(place, _)) in rewrite.spots.iter().zip(&*spots) {
            if !self.meets(&spot.test, Some(place), bound)? {
                return Ok(false);
            }
        }
        let of_run =
            || rewrite.run.iter().flat_map(|run| run.col..run.col + length).map(|col| self.place(first, (0, col)));
        if let Some(run) = rewrite.run.as_ref().filter(|_| self.rule.is_run_bound) {
            for place in of_run() {
                if !self.meets(&run.test, place, bound)? {
                    return Ok(false);
                }
            }
        }
        // Only a pattern as long as a side can come round to itself.
        let topology = self.reader.scene.problem.topology;
        if topology.wraps && spots.len() + length > topology.shape.rows.min(topology.shape.cols) {
            let (mut places, mut seen) =
                (spots.iter().map(|&(place, _)| Some(place)).chain(of_run()), FxHashSet::default());
            if !places.all(|place| seen.insert(place)) {
                return Ok(false);
            }
        }
        self.meets(rewrite.terms.condition.as_ref().unwrap_or(&Expr::TRUE), self.place(first, (0, 0)), bound)
    }
}
