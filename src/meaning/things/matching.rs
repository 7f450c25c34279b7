//! Finding the matches of a rule in a state.

use std::cmp::Reverse;
use std::iter::Rev;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Item;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Place};
use crate::base::topology::RowCol;
use crate::language::rules::actions::{Rewrite, TermOffset};
use crate::language::rules::{Expr, RIM};
use crate::meaning::{At, Scene};

/// One way in which the left side of a rule lies on the board.
#[derive(Clone)]
pub struct Match<'a> {
    pub rewrite: &'a Rewrite,
    /// Where the first term lies.
    pub cell: Place,
    pub heading: Heading,
    /// Of the run; 0 if there is none.
    pub length: usize,
    /// By spot, what it takes.
    pub found: TakenItems,
}

type TakenItems = SmallVec<[Option<Item>; 4]>;

/// How far down and right of the first term another lies, once the pattern is turned to a heading.
#[inline]
pub fn turned((row, col): (usize, usize), heading: Heading) -> RowCol {
    let (along, across) = (heading.delta(), heading.turned(1).delta());
    let (row, col) = (row as i64, col as i64);
    (col * along.0 as i64 + row * across.0 as i64, col * along.1 as i64 + row * across.1 as i64)
}

impl Match<'_> {
    fn place_at(&self, scene: &Scene, row_and_col: (usize, usize)) -> Option<Place> {
        let topology = scene.problem.topology;
        let ((row, col), (down, right)) = (topology.position(self.cell), turned(row_and_col, self.heading));
        topology.place_at((row + down, col + right))
    }

    /// Where a term lies, unless that is beyond the rim.
    pub fn place(&self, scene: &Scene, offset: TermOffset) -> Option<Place> {
        self.place_at(scene, offset.with_run(self.length))
    }

    /// The viewpoint of a term, or of the rule's clauses on the first cell.
    pub fn at(&self, scene: &Scene, place: Place) -> Result<At<'static>> {
        Ok(scene.at(place).heading(self.heading).holding(scene.situation()?.registers))
    }

    /// Lets the scene's expressions read the names that this match binds.
    pub fn bind(&self, scene: &Scene) {
        let mut values = vec![0; self.rewrite.bound_count];
        for (spot, item) in self.rewrite.spots.iter().zip(&self.found) {
            if let Some((number, item)) = spot.take.and_then(|take| take.binds).zip(*item) {
                values[usize::from(number)] = item.value;
            }
        }
        scene.holdings.bind(&values);
    }

    /// Every place that the pattern covers, row by row, unless one is beyond the rim or is covered twice.
    pub fn places(&self, scene: &Scene) -> Option<Vec<Place>> {
        let of_run = self.rewrite.run.iter().flat_map(|run| run.col..run.col + self.length).map(|col| (0, col));
        let mut all: Vec<_> =
            self.rewrite.spots.iter().map(|spot| spot.offset.with_run(self.length)).chain(of_run).collect();
        all.sort_unstable();
        let places: Vec<Place> = all.into_iter().map(|one| self.place_at(scene, one)).collect::<Option<_>>()?;
        let is_distinct = !scene.problem.topology.wraps || FxHashSet::from_iter(&places).len() == places.len();
        is_distinct.then_some(places)
    }

    fn meets(&self, scene: &Scene, test: &Expr, place: Option<Place>) -> Result<bool> {
        place.map_or(Ok(false), |place| scene.holds_at(test, self.at(scene, place)?))
    }

    /// Whether the tests hold, and then the rule's `if`. With `is_run_tested`, the run's own test is known to hold.
    fn holds(&self, scene: &Scene, is_run_tested: bool) -> Result<bool> {
        self.bind(scene);
        for spot in &self.rewrite.spots {
            if !self.meets(scene, &spot.test, self.place(scene, spot.offset))? {
                return Ok(false);
            }
        }
        if let Some(run) = self.rewrite.run.as_ref().filter(|_| !is_run_tested) {
            for col in run.col..run.col + self.length {
                if !self.meets(scene, &run.test, self.place_at(scene, (0, col)))? {
                    return Ok(false);
                }
            }
        }
        let condition = self.rewrite.terms.condition.as_ref().unwrap_or(&Expr::TRUE);
        // Each place has just been tested, so all that can be wrong is that the pattern meets itself.
        let lies_flat = !scene.problem.topology.wraps || self.places(scene).is_some();
        Ok(lies_flat && self.meets(scene, condition, Some(self.cell))?)
    }

    /// The lengths that the run may have, longest first.
    fn lengths(&self, scene: &Scene) -> Result<Rev<RangeInclusive<usize>>> {
        let Some(run) = &self.rewrite.run else { return Ok((0..=0).rev()) };
        let (first, mut longest) = (self.place_at(scene, (0, run.col)), 0);
        while let Some(next) = self.place_at(scene, (0, run.col + longest))
            && (longest == 0 || Some(next) != first)
            && (run.reads_bound_names() || self.meets(scene, &run.test, Some(next))?)
        {
            scene.problem.watch.tick()?;
            longest += 1;
        }
        Ok((run.least..=longest).rev())
    }

    /// Each way for the takes to find something, lower values first.
    fn findings(&self, scene: &Scene) -> Result<Vec<TakenItems>> {
        let (situation, mut ways) = (scene.situation()?, vec![TakenItems::new()]);
        for spot in &self.rewrite.spots {
            let Some(place) = self.place(scene, spot.offset) else { return Ok(Vec::new()) };
            let options: TakenItems = match spot.take {
                None => TakenItems::from_elem(None, 1),
                Some(take) => {
                    situation.items_at(place).filter(|item| take.things.contains(item.thing)).map(Some).collect()
                }
            };
            scene.problem.watch.spend(ways.len() * options.len())?;
            if options.len() != 1 {
                ways = ways.iter().flat_map(|way| std::iter::repeat_n(way.clone(), options.len())).collect();
            }
            ways.iter_mut().zip(options.iter().cycle()).for_each(|(way, &option)| way.push(option));
        }
        Ok(ways)
    }
}

/// All the matches of a rule in one heading, in the order in which `every` applies them.
pub fn matches<'a>(scene: &Scene, rewrite: &'a Rewrite, heading: Heading) -> Result<Vec<Match<'a>>> {
    // Finding the run's lengths tests it, unless the test has to wait for the names that a match binds.
    let is_run_tested = rewrite.run.as_ref().is_none_or(|run| !run.reads_bound_names());
    let mut found = Vec::new();
    for cell in first_cells(scene, rewrite, heading)? {
        let mut candidate = Match { rewrite, cell, heading, length: 0, found: TakenItems::new() };
        for length in candidate.lengths(scene)? {
            candidate.length = length;
            for way in candidate.findings(scene)? {
                candidate.found = way;
                found.extend(candidate.holds(scene, is_run_tested)?.then(|| candidate.clone()));
            }
        }
    }
    Ok(found)
}

/// The cells where the first term could lie, front first and then in reading order.
fn first_cells(scene: &Scene, rewrite: &Rewrite, heading: Heading) -> Result<Vec<Place>> {
    let (situation, topology) = (scene.situation()?, scene.problem.topology);
    // A take before the run lies at a fixed distance from the first term.
    let mut before_run = rewrite.spots.iter().filter(|spot| !spot.offset.is_after_run);
    let anchor = before_run.find_map(|spot| Some((spot.take?, spot.offset)));
    let mut cells: Vec<Place> = match anchor {
        Some((take, offset)) => {
            let (down, right) = turned(offset.with_run(0), heading);
            let items = situation.things.iter().chain(&situation.marks).filter(|item| take.things.contains(item.thing));
            let firsts = items.map(|item| topology.position(item.place)).map(|(row, col)| (row - down, col - right));
            firsts
                .filter_map(|first| topology.place_at(first))
                .filter(|first| scene.tiles[first.index()] != RIM)
                .collect()
        }
        None => topology.shape.cells().collect(),
    };
    let (down, right) = turned((0, 1), heading);
    cells.sort_unstable_by_key(|&cell| {
        let (row, col) = topology.position(cell);
        (Reverse(row * down + col * right), cell)
    });
    cells.dedup();
    Ok(cells)
}
