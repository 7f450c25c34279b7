//! The state graph of a mover that holds no registers, on one board.

use std::sync::Arc;

use super::table::{Cost, Table, slot, slots, total};
use crate::base::bits::Buffer;
use crate::base::error::Error;
use crate::base::geometry::{Heading, Headings, Place, Shape};
use crate::base::watch::Watch;
use crate::engines::{Attempt, speculate};
use crate::language::rules::{Mover, RIM, TileId};
use crate::meaning::{Registers, Scene, State};

/// A place and a heading in one word, so that a move is an addition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pose(pub u32);

/// What a move adds to a [`Pose`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shift(u32);

impl Pose {
    #[inline(always)]
    pub fn new(place: Place, heading: Heading) -> Self {
        Self(place.0 << 3 | heading.index() as u32)
    }

    #[inline(always)]
    pub fn place(self) -> Place {
        Place(self.0 >> 3)
    }

    #[inline(always)]
    pub fn heading(self) -> Heading {
        Heading::from_index(self.0 as usize)
    }

    #[inline(always)]
    pub fn shifted(self, shift: Shift) -> Self {
        Self(self.0.wrapping_add(shift.0))
    }
}

impl Shift {
    /// Goes `offset` places on, and turns from one heading to another.
    #[inline(always)]
    pub fn new(offset: isize, from: Heading, to: Heading) -> Self {
        Self((8 * offset + to.index() as isize - from.index() as isize) as u32)
    }

    #[inline(always)]
    pub fn times(self, count: u32) -> Self {
        Self(self.0.wrapping_mul(count))
    }
}

impl From<State> for Pose {
    fn from(state: State) -> Self {
        Self::new(state.place, state.heading)
    }
}

impl From<Pose> for State {
    fn from(pose: Pose) -> Self {
        Self { place: pose.place(), heading: pose.heading(), registers: Registers(0) }
    }
}

/// The moves from one state.
#[derive(Clone, Copy, Default)]
pub struct Moves {
    /// The steps that can be made.
    pub steps: Headings,
    /// Those and the bumps.
    pub tried: Headings,
    pub pivots: Headings,
    /// The cost of leaving, for a mover that never forks.
    cost: Cost,
    pub finishes: bool,
}

/// The one move of a traveller that never forks.
#[derive(Clone, Copy)]
pub enum Step {
    /// The next state, and the cost of getting there.
    To(Pose, u64),
    Finish,
    /// There is no move, and this is not a finish.
    Stuck,
}

pub struct Course<'a> {
    pub table: Arc<Table>,
    pub tiles: &'a [TileId],
    pub shape: Shape,
    pub compass: Headings,
    pub watch: &'a Watch,
    /// The cells that hold a state that the `finish` statement names.
    pub finish_cells: Vec<Place>,
    /// By place, the headings that the `finish` statement names, if there is one.
    finishes: Option<Buffer<u8>>,
    /// By slot, the step that is tried first and its cost, if the table never forks.
    first_steps: Vec<Option<(Shift, Cost)>>,
    offsets: [isize; 8],
}

impl<'a> Course<'a> {
    pub fn new(scene: &'a Scene, table: Arc<Table>) -> Attempt<Self> {
        let problem = scene.problem;
        let offsets: [isize; 8] = std::array::from_fn(|index| problem.shape.offset(Heading::from_index(index)));
        let first_step = |(tile, heading)| {
            let branch = table.branches(tile, heading).first()?;
            let exit = branch.steps.iter().next()?;
            Some((Shift::new(offsets[exit.index()], heading, exit), branch.cost))
        };
        let walks = table.mover == Mover::Traveller && !table.forks;
        let mut course = Self {
            first_steps: slots(if walks { table.tile_count() } else { 0 }).map(first_step).collect(),
            table,
            tiles: &scene.tiles,
            shape: problem.shape,
            compass: problem.puzzle.compass,
            watch: problem.watch,
            finish_cells: Vec::new(),
            finishes: None,
            offsets,
        };
        if course.table.mover == Mover::Traveller {
            speculate(course.name_finishes(scene))?;
        }
        Ok(course)
    }

    fn name_finishes(&mut self, scene: &Scene) -> Result<(), Error> {
        let (Some(finish), Some(ends)) = (&scene.problem.rules.finish, &scene.problem.finishes) else {
            return Ok(());
        };
        let mut finishes = Buffer::zeroed(self.shape.place_count())?;
        for &place in ends.places.iter() {
            self.watch.tick()?;
            if finish.condition.as_ref().map_or(Ok(true), |condition| scene.holds_at(condition, scene.at(place)))? {
                finishes[place.index()] = ends.headings(self.shape, place).collect::<Headings>().0;
                self.finish_cells.extend((self.tile(place) != RIM).then_some(place));
            }
        }
        self.finishes = Some(finishes);
        Ok(())
    }

    #[inline(always)]
    pub fn tile(&self, place: Place) -> TileId {
        self.tiles[place.index()]
    }

    #[inline(always)]
    pub fn offset(&self, heading: Heading) -> isize {
        self.offsets[heading.index()]
    }

    /// The pose after a step from a place.
    #[inline(always)]
    pub fn stepped(&self, place: Place, heading: Heading) -> Pose {
        Pose::new(Place::from_index(place.index().wrapping_add_signed(self.offset(heading))), heading)
    }

    #[inline(always)]
    pub fn is_named_finish(&self, pose: Pose) -> bool {
        self.finishes.as_ref().is_some_and(|at| Headings(at[pose.place().index()]).contains(pose.heading()))
    }

    #[inline]
    pub fn moves(&self, pose: Pose) -> Moves {
        self.moves_among(pose, |place| self.tile(place))
    }

    /// The moves from a state, were the tiles as `tile_at` says.
    #[inline(always)]
    fn moves_among(&self, pose: Pose, tile_at: impl Fn(Place) -> TileId) -> Moves {
        let (place, heading, tile) = (pose.place(), pose.heading(), tile_at(pose.place()));
        let is_open = |heading: &Heading| !self.table.blockers.contains(tile_at(self.stepped(place, *heading).place()));
        let mut moves = Moves::default();
        if tile == RIM && self.shape.cell_ahead(place, heading).is_some() {
            moves.tried = Headings::only(heading);
            moves.steps = Some(heading).into_iter().filter(is_open).collect();
            return moves;
        }
        if self.is_named_finish(pose) {
            return Moves { finishes: true, ..moves };
        }
        let mut made = false;
        for branch in self.table.branches(tile, heading) {
            if !(branch.is_else && made) {
                let steps: Headings = branch.steps.iter().filter(is_open).collect();
                made = !(steps | branch.pivots).is_empty();
                moves.steps |= steps;
                moves.tried |= branch.steps;
                moves.pivots |= branch.pivots;
                moves.cost = branch.cost;
            }
        }
        moves.finishes = self.finishes.is_none() && (moves.steps | moves.pivots).is_empty();
        moves
    }

    /// The states that some steps and pivots from a place lead to.
    #[inline(always)]
    pub fn targets(&self, place: Place, steps: Headings, pivots: Headings) -> impl Iterator<Item = Pose> {
        let pivoted = pivots.iter().map(move |heading| Pose::new(place, heading));
        steps.iter().map(move |heading| self.stepped(place, heading)).chain(pivoted)
    }

    /// [`Table::passes`], quickly, for a traveller that never forks.
    #[inline(always)]
    pub fn tries_straight_first(&self, tile: TileId, heading: Heading) -> bool {
        let straight = Shift::new(self.offset(heading), heading, heading);
        self.first_steps[slot(tile, heading)].is_some_and(|(shift, _)| shift == straight)
    }

    /// The move of a traveller that never forks.
    #[inline(always)]
    pub fn step(&self, pose: Pose) -> Step {
        if let Some((shift, cost)) = self.first_steps[slot(self.tile(pose.place()), pose.heading())] {
            let next = pose.shifted(shift);
            let entered = self.tile(next.place());
            if !self.table.blockers.contains(entered) && !self.is_named_finish(pose) {
                return Step::To(next, total(cost, self.table.tolls[usize::from(entered)]));
            }
        }
        self.step_among(pose, |place| self.tile(place))
    }

    /// [`Course::step`], were the tiles as `tile_at` says.
    #[inline]
    pub fn step_among(&self, pose: Pose, tile_at: impl Fn(Place) -> TileId) -> Step {
        let (moves, place) = (self.moves_among(pose, &tile_at), pose.place());
        match self.targets(place, moves.steps, moves.pivots).next() {
            Some(next) if next.place() == place => Step::To(next, total(moves.cost, None)),
            Some(next) => Step::To(next, total(moves.cost, self.table.tolls[usize::from(tile_at(next.place()))])),
            None if moves.finishes => Step::Finish,
            None => Step::Stuck,
        }
    }
}
