//! The choices of a problem, as the groups of a model.

use crate::bits::ByteSet;
use crate::error::Result;
use crate::geometry::Place;
use crate::graph::{Config, Problem, Quota, Slots, StartPick};
use crate::rules::TileId;
use crate::sat::{Group, Lit, Model, Solution};

pub struct Choices<'a> {
    problem: &'a Problem<'a>,
    pub picks: Vec<StartPick>,
    /// Chooses among `picks`.
    pub start: Group,
    pub slots: Slots,
    /// The tiles that some cell with a choice may take.
    pub offered: ByteSet,
    /// By place, one more than its slot, or 0 where there is no choice.
    numbers: Vec<u32>,
    /// By number. The first has a single option.
    groups: Vec<Group>,
}

impl<'a> Choices<'a> {
    /// The groups are made in the order of `find all`.
    pub fn new(problem: &'a Problem<'a>, model: &mut Model) -> Result<Self> {
        let (picks, slots) = (problem.start_picks(), problem.slots());
        let start = model.group(picks.len());
        let mut numbers = vec![0; problem.shape.place_count()];
        let mut groups = Vec::with_capacity(slots.places.len() + 1);
        let mut offered = ByteSet::default();
        groups.push(model.group(1));
        for (cell, tiles) in slots.iter() {
            problem.watch.tick(groups.len())?;
            numbers[cell.index()] = groups.len() as u32;
            groups.push(model.group(tiles.len()));
            tiles.iter().for_each(|&tile| offered.insert(tile));
        }
        Ok(Self { problem, picks, start, slots, offered, numbers, groups })
    }

    /// The tiles that a place may hold.
    pub fn tiles(&self, place: Place) -> &[TileId] {
        match self.numbers[place.index()] {
            0 => std::slice::from_ref(&self.problem.board.symbols()[place.index()]),
            number => self.slots.options(number as usize - 1),
        }
    }

    pub fn group(&self, place: Place) -> Group {
        self.groups[self.numbers[place.index()] as usize]
    }

    /// Each tile that a place may hold, with the literal that says it does.
    pub fn options(&self, place: Place) -> impl Iterator<Item = (TileId, Lit)> {
        self.tiles(place).iter().copied().zip(self.group(place).options())
    }

    /// Pushes literals of which one holds exactly when the place's tile passes the test.
    pub fn push_taking(&self, place: Place, test: impl Fn(TileId) -> bool, out: &mut Vec<Lit>) {
        let (start, mut always) = (out.len(), true);
        for (tile, lit) in self.options(place) {
            if test(tile) { out.push(lit) } else { always = false }
        }
        if always {
            out.truncate(start);
            out.push(Lit::TRUE);
        }
    }

    /// Holds unless the place blocks.
    pub fn passable(&self, place: Place, model: &mut Model) -> Lit {
        let blocking = self.options(place).filter(|&(tile, _)| self.problem.rules.piece(tile).blocks());
        !model.or(blocking.map(|(_, lit)| lit))
    }

    /// The sum that a quota bounds, with its least and its greatest value.
    pub fn quota(&self, quota: &Quota) -> (Vec<(i64, Lit)>, i64, i64) {
        let options = quota.cells.iter().flat_map(|cell| self.options(cell));
        let placed = options.filter(|&(tile, _)| self.problem.rules.tile(tile).placement == Some(quota.placement));
        let bound = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        (placed.map(|(_, lit)| (1, lit)).collect(), bound(quota.least), bound(quota.most))
    }

    pub fn config(&self, solution: &Solution) -> Config {
        let taken = self.slots.iter().zip(&self.groups[1..]);
        let tiles = taken.map(|((cell, tiles), &group)| (cell, tiles[solution.choice(group)]));
        self.problem.config(tiles, self.picks[solution.choice(self.start)])
    }
}
