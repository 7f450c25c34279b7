//! A rule in one heading, and finding its matches on the board.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::board::{Content, ItemToken, TokenBoard};
use super::formula::{FormulaInputs, StateFormula};
use crate::base::geometry::{Heading, Place};
use crate::engines::Attempt;
use crate::language::rules::actions::Rewrite;
use crate::language::rules::{Expr, RIM};
use crate::meaning::things::turned;
use crate::meaning::{At, Scene};

pub struct CompiledRewrite<'a> {
    pub rewrite: &'a Rewrite,
    pub heading: Heading,
    /// By spot.
    tests: Vec<StateFormula<'a>>,
    /// Its test, and whether that reads the bound names.
    run: Option<(StateFormula<'a>, bool)>,
    /// By put.
    pub values: Vec<Option<StateFormula<'a>>>,
    condition: StateFormula<'a>,
    pub cost: Option<StateFormula<'a>>,
    pub amounts: Vec<StateFormula<'a>>,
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
pub struct PutDown {
    pub token: ItemToken,
    pub vanishes: bool,
}

/// The matches of one step. The ranges of each are into the other lists.
#[derive(Default)]
pub struct Matches<'a> {
    pub found: Vec<Found<'a>>,
    pub lifted: Vec<ItemToken>,
    pub landings: Vec<PutDown>,
    pub amounts: Vec<i64>,
    first_cells: Vec<Place>,
    /// The places from the first cell on, as far as they have been asked for.
    pub line: Vec<Place>,
}

/// One match as it is being put together.
pub struct Attempted {
    pub length: usize,
    /// By spot.
    pub places: SmallVec<[Place; 8]>,
    pub taken: SmallVec<[Content; 8]>,
    pub bound: SmallVec<[i64; 4]>,
}

impl Matches<'_> {
    pub fn clear(&mut self) {
        self.found.clear();
        self.lifted.clear();
        self.landings.clear();
        self.amounts.clear();
    }
}

impl<'a> CompiledRewrite<'a> {
    pub fn new(scene: &Scene, rewrite: &'a Rewrite, heading: Heading) -> Self {
        let formula = |expr: &'a Expr| StateFormula::of(scene, expr);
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
    pub fn find(&self, board: &TokenBoard, matches: &mut Matches<'a>) -> Attempt<()> {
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

    fn list_first_cells(&self, board: &TokenBoard, cells: &mut Vec<Place>) {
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
    pub fn place(&self, scene: &Scene, line: &mut Vec<Place>, (row, col): (usize, usize)) -> Option<Place> {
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

    pub fn at(&self, board: &TokenBoard, place: Place) -> At<'static> {
        board.scene.at(place).heading(self.heading)
    }

    fn lengths(&self, board: &TokenBoard, line: &mut Vec<Place>) -> Attempt<Range<usize>> {
        let Some((run, (test, reads_names))) = self.rewrite.run.as_ref().zip(self.run.as_ref()) else {
            return Ok(0..1);
        };
        let mut longest = 0;
        while let Some(next) = self.place(board.scene, line, (0, run.col + longest))
            && (*reads_names || test.holds(FormulaInputs { board, bound: &[] }, &self.at(board, next))?)
        {
            longest += 1;
        }
        board.scene.problem.watch.spend(longest)?;
        Ok(run.least..longest + 1)
    }

    /// Tries what each take from `spot` on can find.
    fn fill(
        &self,
        board: &TokenBoard,
        attempted: &mut Attempted,
        spot: usize,
        matches: &mut Matches<'a>,
    ) -> Attempt<()> {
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
        board: &TokenBoard,
        Attempted { length, places, bound, .. }: &Attempted,
        line: &[Place],
    ) -> Attempt<bool> {
        let reader = FormulaInputs { board, bound };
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
}
