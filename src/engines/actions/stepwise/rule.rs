//! A rule in one heading, and finding its matches on the board.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::board::{Board, Content, Token};
use super::formula::{Formula, INFINITE, Reader};
use crate::base::geometry::{Heading, Headings, Place};
use crate::engines::{Attempt, Decline};
use crate::language::rules::actions::{PutSource, Rewrite};
use crate::language::rules::{Behaviour, Expr, RIM};
use crate::meaning::things::turned;
use crate::meaning::{At, Scene};

pub struct Rule<'a> {
    pub rewrite: &'a Rewrite,
    pub heading: Heading,
    /// By spot.
    tests: Vec<Formula<'a>>,
    /// Its test, and whether that reads the bound names.
    run: Option<(Formula<'a>, bool)>,
    /// By put.
    values: Vec<Option<Formula<'a>>>,
    condition: Formula<'a>,
    cost: Option<Formula<'a>>,
    amounts: Vec<Formula<'a>>,
    is_one_row: bool,
}

/// A match, with all that it would do worked out on the state as it was.
pub struct Found<'a> {
    pub rewrite: &'a Rewrite,
    pub lifted: Range<usize>,
    pub landings: Range<usize>,
    /// By update.
    pub amounts: Range<usize>,
    pub cost: u64,
}

/// An item where it is put down.
#[derive(Clone, Copy)]
pub struct Landing {
    pub token: Token,
    pub vanishes: bool,
}

/// The matches of one step. The ranges of each are into the other lists.
#[derive(Default)]
pub struct Matches<'a> {
    pub found: Vec<Found<'a>>,
    pub lifted: Vec<Token>,
    pub landings: Vec<Landing>,
    pub amounts: Vec<i64>,
    first_cells: Vec<Place>,
    line: Vec<Place>,
}

/// One match as it is being put together.
struct Attempted {
    length: usize,
    /// By spot.
    places: SmallVec<[Place; 8]>,
    taken: SmallVec<[Content; 8]>,
    bound: SmallVec<[i64; 4]>,
}

impl Matches<'_> {
    pub fn clear(&mut self) {
        self.found.clear();
        self.lifted.clear();
        self.landings.clear();
        self.amounts.clear();
    }
}

impl<'a> Rule<'a> {
    pub fn new(scene: &Scene, rewrite: &'a Rewrite, heading: Heading) -> Self {
        let formula = |expr: &'a Expr| Formula::of(scene, expr);
        Self {
            rewrite,
            heading,
            tests: rewrite.spots.iter().map(|spot| formula(&spot.test)).collect(),
            run: rewrite.run.as_ref().map(|run| (formula(&run.test), run.reads_bound_names())),
            values: rewrite.puts.iter().map(|put| put.value.as_ref().map(formula)).collect(),
            condition: formula(rewrite.terms.condition.as_ref().unwrap_or(&Expr::TRUE)),
            cost: rewrite.terms.cost.as_ref().map(formula),
            amounts: rewrite.terms.updates.iter().map(|update| formula(&update.amount)).collect(),
            is_one_row: !rewrite.has_several_rows(),
        }
    }

    /// Adds the matches, in an order that gives `every` its meaning.
    pub fn find(&self, board: &Board, matches: &mut Matches<'a>) -> Attempt<()> {
        let mut first_cells = std::mem::take(&mut matches.first_cells);
        self.list_first_cells(board, &mut first_cells);
        board.scene.problem.watch.spend(1 + first_cells.len())?;
        let spots = self.rewrite.spots.len();
        let (places, taken, bound) =
            (smallvec![Place(0); spots], smallvec![Content::NONE; spots], smallvec![0; self.rewrite.bound_count]);
        let mut attempted = Attempted { length: 0, places, taken, bound };
        for &first in &first_cells {
            matches.line.clear();
            matches.line.push(first);
            for length in self.lengths(board, &mut matches.line)?.rev() {
                attempted.length = length;
                self.fill(board, &mut attempted, 0, matches)?;
            }
        }
        matches.first_cells = first_cells;
        Ok(())
    }

    fn list_first_cells(&self, board: &Board, cells: &mut Vec<Place>) {
        let topology = board.scene.problem.topology;
        cells.clear();
        let anchor = self
            .rewrite
            .spots
            .iter()
            .find_map(|spot| spot.take.zip((!spot.offset.is_after_run).then_some(spot.offset)));
        if let Some((take, offset)) = anchor {
            let tokens = if take.is_mark { &board.marks } else { &board.things };
            let places = tokens.iter().filter(|token| token.content().is_among(take.things)).map(|token| token.place());
            match turned(offset.with_run(0), self.heading) {
                (0, 0) => cells.extend(places),
                (down, right) => {
                    let firsts =
                        places.map(|place| topology.position(place)).map(|(row, col)| (row - down, col - right));
                    cells.extend(
                        firsts
                            .filter_map(|first| topology.place_at(first))
                            .filter(|first| board.scene.tiles[first.index()] != RIM),
                    );
                }
            }
            cells.dedup();
        } else {
            cells.extend(topology.shape.cells());
        }
        // Matches in different lines cannot meet, so then any order will do that has each line front first.
        let has_joined = || board.things.iter().any(|token| token.content().is_joined());
        if cells.len() > 1 && (!self.is_one_row || topology.wraps || !self.amounts.is_empty() || has_joined()) {
            let (down, right) = turned((0, 1), self.heading);
            cells.sort_by_cached_key(|&cell| {
                let (row, col) = topology.position(cell);
                (Reverse(row * down + col * right), cell)
            });
        } else if topology.shape.offset(self.heading) > 0 {
            cells.reverse();
        }
    }

    /// The place of a term, unless that is beyond the rim or comes round to the first cell again.
    #[inline(always)]
    fn place(&self, scene: &Scene, line: &mut Vec<Place>, (row, col): (usize, usize)) -> Option<Place> {
        let topology = &scene.problem.topology;
        if !self.is_one_row {
            let (first, (down, right)) = (topology.position(line[0]), turned((row, col), self.heading));
            return topology.place_at((first.0 + down, first.1 + right));
        }
        while line.len() <= col {
            let last = line.last().copied().filter(|last| scene.tiles[last.index()] != RIM)?;
            line.push(Some(topology.step(last, self.heading)).filter(|&next| next != line[0])?);
        }
        Some(line[col])
    }

    fn at(&self, board: &Board, place: Place) -> At<'static> {
        board.scene.at(place).heading(self.heading)
    }

    fn lengths(&self, board: &Board, line: &mut Vec<Place>) -> Attempt<Range<usize>> {
        let Some((run, (test, reads_names))) = self.rewrite.run.as_ref().zip(self.run.as_ref()) else {
            return Ok(0..1);
        };
        let mut longest = 0;
        while let Some(next) = self.place(board.scene, line, (0, run.col + longest))
            && (*reads_names || test.holds(Reader { board, bound: &[] }, &self.at(board, next))?)
        {
            longest += 1;
        }
        board.scene.problem.watch.spend(longest)?;
        Ok(run.least..longest + 1)
    }

    /// Tries what each take from `spot` on can find.
    fn fill(&self, board: &Board, attempted: &mut Attempted, spot: usize, matches: &mut Matches<'a>) -> Attempt<()> {
        for (index, written) in self.rewrite.spots.iter().enumerate().skip(spot) {
            let Some(place) = self.place(board.scene, &mut matches.line, written.offset.with_run(attempted.length))
            else {
                return Ok(());
            };
            attempted.places[index] = place;
            let Some(take) = written.take else { continue };
            let note = |attempted: &mut Attempted, content: Content| {
                attempted.taken[index] = content;
                take.binds.into_iter().for_each(|number| attempted.bound[usize::from(number)] = content.value());
            };
            if take.is_mark {
                for token in board.marks_at(place).iter().filter(|token| token.content().is_among(take.things)) {
                    board.scene.problem.watch.tick()?;
                    note(attempted, token.content());
                    self.fill(board, attempted, index + 1, matches)?;
                }
                return Ok(());
            }
            let content = board.cells.get(place);
            if !content.is_among(take.things) {
                return Ok(());
            }
            note(attempted, content);
        }
        if self.holds(board, attempted, &matches.line)? { self.record(board, attempted, matches) } else { Ok(()) }
    }

    fn holds(
        &self,
        board: &Board,
        Attempted { length, places, bound, .. }: &Attempted,
        line: &[Place],
    ) -> Attempt<bool> {
        let reader = Reader { board, bound };
        for (test, &place) in self.tests.iter().zip(places) {
            if !test.holds(reader, &self.at(board, place))? {
                return Ok(false);
            }
        }
        if let Some((run, (test, true))) = self.rewrite.run.as_ref().zip(self.run.as_ref()) {
            for &place in line.iter().skip(run.col).take(*length) {
                if !test.holds(reader, &self.at(board, place))? {
                    return Ok(false);
                }
            }
        }
        let repeats = !self.is_one_row && (1..places.len()).any(|at| places[..at].contains(&places[at]));
        Ok(!repeats && self.condition.holds(reader, &self.at(board, line[0]))?)
    }

    /// Adds a match, unless it could not fit in any step.
    fn record(&self, board: &Board, attempted: &Attempted, matches: &mut Matches<'a>) -> Attempt<()> {
        let (lifted, landings, amounts) = (matches.lifted.len(), matches.landings.len(), matches.amounts.len());
        let (reader, at) = (Reader { board, bound: &attempted.bound }, self.at(board, matches.line[0]));
        let can_land = self.carry(board, attempted, matches)?;
        let cost = self.cost.as_ref().filter(|_| can_land).map_or(Ok(0), |cost| cost.value(reader, &at))?;
        if !can_land || cost == INFINITE {
            matches.lifted.truncate(lifted);
            matches.landings.truncate(landings);
            return Ok(());
        }
        for amount in &self.amounts {
            matches.amounts.push(amount.value(reader, &at)?);
        }
        matches.found.push(Found {
            rewrite: self.rewrite,
            lifted: lifted..matches.lifted.len(),
            landings: landings..matches.landings.len(),
            amounts: amounts..matches.amounts.len(),
            cost: u64::try_from(cost).map_err(|_| Decline::because("a cost is negative"))?,
        });
        Ok(())
    }

    /// Lists what a match lifts and where it all lands, and says whether the ground and the match itself allow that.
    fn carry(&self, board: &Board, attempted: &Attempted, matches: &mut Matches) -> Attempt<bool> {
        let (rewrite, scene, length) = (self.rewrite, board.scene, attempted.length);
        let mut targets: SmallVec<[Option<(Place, Content)>; 8]> = smallvec![None; rewrite.spots.len()];
        let first_landing = matches.landings.len();
        for (put, value) in rewrite.puts.iter().zip(&self.values) {
            let Some(place) = self.place(scene, &mut matches.line, put.offset.with_run(length)) else {
                return Ok(false);
            };
            let mut content = match put.source {
                PutSource::Spot(spot) => attempted.taken[spot],
                PutSource::New(thing) => Content::new(thing, 0, Headings::NONE)?,
            };
            if let Some(value) = value {
                content = content
                    .with_value(value.value(Reader { board, bound: &attempted.bound }, &self.at(board, place))?)?;
            }
            match put.source {
                PutSource::Spot(spot) => targets[spot] = Some((place, content)),
                PutSource::New(_) if land(scene, content.at(place), &mut matches.landings) => {}
                PutSource::New(_) => return Ok(false),
            }
        }
        let mut bodies: SmallVec<[(Token, Option<(Shift, i64)>, bool); 2]> = SmallVec::new();
        for spot in (0..rewrite.spots.len()).filter(|&spot| rewrite.spots[spot].take.is_some()) {
            let (token, is_kept) = (attempted.taken[spot].at(attempted.places[spot]), rewrite.keeps(spot, length));
            if token.content().is_joined() {
                let (head, fate) = (
                    body(board, token)[0],
                    targets[spot].map(|(to, new)| (shift(scene, token.place(), to), new.value())),
                );
                match bodies.iter_mut().find(|(other, ..)| *other == head) {
                    Some((_, other, _)) if *other != fate => return Ok(false),
                    Some((.., was_kept)) => *was_kept &= is_kept,
                    None => bodies.push((head, fate, is_kept)),
                }
            } else if !is_kept {
                matches.lifted.push(token);
                if targets[spot].is_some_and(|(place, content)| !land(scene, content.at(place), &mut matches.landings))
                {
                    return Ok(false);
                }
            }
        }
        for &(head, fate, _) in bodies.iter().filter(|(.., is_kept)| !is_kept) {
            if !carry_body(board, head, fate, matches)? {
                return Ok(false);
            }
        }
        let landings = &matches.landings[first_landing..];
        let is_solid =
            |landing: &&Landing| !scene.problem.rules.things[landing.token.content().thing().index()].is_mark;
        let places = || landings.iter().filter(is_solid).map(|landing| landing.token.place());
        Ok(bodies.is_empty() || places().enumerate().all(|(at, place)| places().take(at).all(|other| other != place)))
    }
}

/// Rows down and columns right.
type Shift = (i64, i64);

fn shift(scene: &Scene, from: Place, to: Place) -> Shift {
    let topology = scene.problem.topology;
    let (from, to) = (topology.position(from), topology.position(to));
    topology.wrapped((to.0 - from.0, to.1 - from.1))
}

/// Adds a landing, unless it is on a `block`.
#[inline(always)]
fn land(scene: &Scene, token: Token, landings: &mut Vec<Landing>) -> bool {
    let ground = &scene.problem.rules.piece(scene.tiles[token.place().index()]).behaviour;
    landings.push(Landing { token, vanishes: matches!(ground, Behaviour::Absorb) });
    !matches!(ground, Behaviour::Block)
}

/// Every cell of a joined thing, sorted.
fn body(board: &Board, token: Token) -> SmallVec<[Token; 8]> {
    let (mut body, mut done): (SmallVec<[Token; 8]>, _) = (smallvec![token], 0);
    while let Some(&part) = body.get(done) {
        for heading in part.content().bonds().iter() {
            let place = board.scene.problem.topology.step(part.place(), heading);
            let next = board.cells.get(place).at(place);
            body.extend((!body.contains(&next)).then_some(next));
        }
        done += 1;
    }
    body.sort_unstable();
    body
}

/// Lifts a joined thing, and lands it after a shift and with a value, if it has those.
fn carry_body(board: &Board, head: Token, fate: Option<(Shift, i64)>, matches: &mut Matches) -> Attempt<bool> {
    let (scene, first, parts) = (board.scene, matches.landings.len(), body(board, head));
    matches.lifted.extend_from_slice(&parts);
    let Some(((down, right), value)) = fate else { return Ok(true) };
    for part in parts {
        let (row, col) = scene.problem.topology.position(part.place());
        let Some(place) = scene.problem.topology.place_at((row + down, col + right)) else {
            let is_rim_open = !scene.problem.rules.piece(RIM).blocks();
            return if is_rim_open {
                Err(Decline::because("a joined thing lands beyond the rim").into())
            } else {
                Ok(false)
            };
        };
        if !land(scene, part.content().with_value(value)?.at(place), &mut matches.landings) {
            return Ok(false);
        }
    }
    let vanishes = matches.landings[first..].iter().any(|landing| landing.vanishes);
    matches.landings[first..].iter_mut().for_each(|landing| landing.vanishes = vanishes);
    Ok(true)
}
