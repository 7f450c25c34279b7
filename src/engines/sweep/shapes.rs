//! `place N` of a few pieces that have to be `connected`.
//!
//! Each shape is grown from its first cell in reading order, as Redelmeier counted polyominoes. A cell beside the shape is
//! offered once: if it is passed over, nothing that grows from that shape may take it. So no shape comes twice.

use super::cell_sums::require_local;
use super::inputs::{GoalInput, GoalInputs};
use super::placing::{ExactPlacement, OwnCellInputs};
use super::region_folds::RegionFold;
use super::scorer::{Candidate, Scorer};
use crate::base::error::Result;
use crate::base::geometry::{Headings, Place, Shape};
use crate::engines::{Attempt, Decline, Halt, Job, speculate};
use crate::language::rules::{Connection, Expr, Needs, Question, TileId};
use crate::meaning::{Outcome, Problem, Request, Scene, StartPick};

/// With four headings and with eight, the most pieces. They make a few thousand shapes for each cell.
const MOST_PIECES: [usize; 2] = [8, 6];
/// The readings of so few cells then add up safely.
const MAX_CHANGE: u64 = 1 << 56;

pub fn prepare<'a>(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Attempt<Job<'a, Outcome>> {
    let placing = ExactPlacement::of(problem, 2..=usize::MAX)?;
    let inputs = GoalInputs::among(problem.goal.expressions().collect(), Needs::CONFIGURATION);
    let inputs = inputs.map_err(|_| Halt::Unrelated)?;
    let mut connections = inputs.list.iter().enumerate().filter_map(|(index, input)| match input {
        GoalInput::Connected(regions) => Some((index, *regions)),
        GoalInput::Atom(_) | GoalInput::Cells(_) => None,
    });
    let (Some((connected, regions)), None) = (connections.next(), connections.next()) else {
        return Err(Halt::Unrelated);
    };
    let decline = |reason| Err(Decline::because(reason).into());
    if placing.count > MOST_PIECES[usize::from(problem.puzzle.compass == Headings::EIGHT)] {
        return decline("so many pieces make too many shapes");
    } else if placing.options != 1 || matches!(problem.goal.question, Question::FindAll) {
        return decline("it takes one sort of piece, and does not list solutions");
    } else if inputs.concern_traveller(problem.rules) {
        return decline("the goal concerns the traveller as well as the pieces");
    }
    inputs.aggregates().try_for_each(|(_, aggregate)| require_local(aggregate, Needs::CONFIGURATION, &[]))?;
    require_one_shape(&problem.as_read(), regions, &placing)?;
    Ok(Box::new(move || {
        let (scene, picks) = (problem.as_read(), [StartPick::default()]);
        let own_cell = OwnCellInputs::new(&scene, &inputs, &Vec::from_iter(inputs.aggregates()), &placing)?;
        let mut growth = ShapeGrowth::new(&scene, &placing, &own_cell, Scorer::new(&scene, &inputs, request, &picks))?;
        growth.readings[connected] = 1;
        for first in placing.cells.iter() {
            if !growth.scorer.is_final() {
                growth.grow_from(first)?;
            }
        }
        Ok(growth.scorer.outcome()?)
    }))
}

/// Declines unless the goal requires outright that the placed pieces, and nothing else, are connected.
fn require_one_shape(scene: &Scene, regions: &Connection, placing: &ExactPlacement) -> Attempt<()> {
    let mut required = scene.problem.goal.conditions.iter().flat_map(|condition| condition.expr.conjuncts());
    // This declines unless each cell's own piece says whether it is a member.
    RegionFold::counting(regions)?;
    let members_in = |scene: &Scene| speculate(scene.instruments.select(scene, &regions.among));
    let is_one_shape = required.any(|part| matches!(part, Expr::Connection(own) if **own == *regions))
        && regions.step == Expr::TRUE
        && members_in(scene)?.count() == 0
        && placing.cells.clone().difference(&members_in(&placing.everywhere(0))?).count() == 0;
    let decline = Decline::at(regions.span, "this does not say that the placed pieces make one shape");
    if is_one_shape { Ok(()) } else { Err(decline.into()) }
}

struct ShapeGrowth<'a> {
    shape: Shape,
    compass: Headings,
    size: usize,
    scorer: Scorer<'a>,
    /// By place, the tile that a piece makes of it, as long as it is still to be offered.
    unoffered: Vec<Option<TileId>>,
    /// Place by place, what a piece there adds to each reading.
    changes: Vec<i64>,
    /// The shape so far, its readings, and the cells that have been offered to it.
    placed: Vec<(Place, TileId)>,
    readings: Vec<i64>,
    offered: Vec<(Place, TileId)>,
}

impl<'a> ShapeGrowth<'a> {
    fn new(scene: &Scene, placing: &ExactPlacement, own_cell: &OwnCellInputs, scorer: Scorer<'a>) -> Attempt<Self> {
        let (shape, as_read) = (scene.problem.shape, &own_cell.as_read);
        scene.problem.watch.afford(shape.place_count() * size_of_val(&as_read[..]))?;
        let (mut unoffered, mut changes) =
            (vec![None; shape.place_count()], vec![0; shape.place_count() * as_read.len()]);
        for cell in placing.cells.iter() {
            let (tile, own) =
                (placing.tile(scene.tiles[cell.index()], 0), &mut changes[cell.index() * as_read.len()..]);
            unoffered[cell.index()] = Some(tile);
            own[..as_read.len()].copy_from_slice(as_read);
            own_cell.add(cell, 0, tile, own)?;
            for (change, before) in own.iter_mut().zip(as_read) {
                let is_modest = change.unsigned_abs().max(before.unsigned_abs()) < MAX_CHANGE;
                *change -= is_modest.then_some(before).ok_or(Decline::because("a sum is too large"))?;
            }
        }
        let (compass, size, readings) = (scene.problem.puzzle.compass, placing.count, as_read.clone());
        Ok(Self { shape, compass, size, scorer, unoffered, changes, placed: Vec::new(), readings, offered: Vec::new() })
    }

    /// Scores every shape that begins on a cell. No later shape takes that cell.
    fn grow_from(&mut self, first: Place) -> Result<()> {
        self.offered.clear();
        self.offer(first);
        self.grow(0)
    }

    fn offer(&mut self, cell: Place) {
        self.offered.extend(self.unoffered[cell.index()].take().map(|tile| (cell, tile)));
    }

    fn add_changes(&mut self, cell: Place, sign: i64) {
        let changes = &self.changes[cell.index() * self.readings.len()..];
        self.readings.iter_mut().zip(changes).for_each(|(reading, change)| *reading += sign * change);
    }

    /// Adds in turn each cell that is on offer from this index on.
    fn grow(&mut self, next: usize) -> Result<()> {
        let end = self.offered.len();
        for index in next..end {
            let (cell, tile) = self.offered[index];
            self.placed.push((cell, tile));
            self.add_changes(cell, 1);
            if self.placed.len() == self.size {
                self.scorer.offer(Candidate { pick: 0, placed: &self.placed }, &self.readings)?;
            } else {
                self.compass.iter().for_each(|heading| self.offer(self.shape.step(cell, heading)));
                self.grow(index + 1)?;
                self.offered.drain(end..).for_each(|(cell, tile)| self.unoffered[cell.index()] = Some(tile));
            }
            self.add_changes(cell, -1);
            self.placed.pop();
        }
        Ok(())
    }
}
