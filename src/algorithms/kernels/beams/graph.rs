//! The state graph of a mover that holds no registers, on one board.

use std::sync::Arc;

use super::pose::{Pose, PoseShift};
use super::table::{Cost, MoveTable, slot, slots, total};
use crate::algorithms::kernels::{TileGrid, side_by_side};
use crate::base::bits::Buffer;
use crate::base::error::Result;
use crate::base::geometry::{Heading, Headings, Place, RIM, Shape};
use crate::base::watch::Watch;

/// The moves from one state.
#[derive(Clone, Copy, Default)]
pub struct OpenMoves {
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
pub enum NextMove {
    /// The next state, and the cost of getting there.
    To(Pose, u64),
    Finish,
    /// There is no move, and this is not a finish.
    Stuck,
}

/// A table of moves, applied to a board.
pub struct PoseGraph<'a> {
    pub table: Arc<MoveTable>,
    pub tiles: &'a [u8],
    pub shape: Shape,
    pub compass: Headings,
    pub watch: &'a Watch,
    /// The cells that hold a state that is named as a finish.
    pub finish_cells: Vec<Place>,
    /// By place, the headings that finish there, if finishes are named.
    finishes: Option<Buffer<u8>>,
    /// By slot, the step that is tried first and its cost, if the table never forks.
    first_steps: Vec<Option<(PoseShift, Cost)>>,
    offsets: [isize; 8],
}

impl<'a> PoseGraph<'a> {
    /// The graph in which every state with no move finishes.
    pub fn new(TileGrid { tiles, shape, watch }: TileGrid<'a>, table: Arc<MoveTable>) -> Self {
        let offsets: [isize; 8] = std::array::from_fn(|index| shape.offset(Heading::from_index(index)));
        let first_step = |(tile, heading)| {
            let branch = table.branches(tile, heading).first()?;
            let exit = branch.steps.iter().next()?;
            Some((PoseShift::new(offsets[exit.index()], heading, exit), branch.cost))
        };
        let walks = !table.is_light && !table.forks;
        let first_steps = slots(if walks { table.tile_count() } else { 0 }).map(first_step).collect();
        let compass = table.compass;
        Self { table, tiles, shape, compass, watch, finish_cells: Vec::new(), finishes: None, first_steps, offsets }
    }

    /// The graph in which just these states finish.
    pub fn finishing_at(mut self, named: impl Iterator<Item = Result<(Place, Headings)>>) -> Result<Self> {
        let mut finishes = Buffer::zeroed(self.shape.place_count())?;
        for finish in named {
            let (place, headings) = finish?;
            if !headings.is_empty() {
                finishes[place.index()] = headings.0;
                self.finish_cells.extend((self.tile(place) != RIM).then_some(place));
            }
        }
        Ok(Self { finishes: Some(finishes), ..self })
    }

    /// Does two things, side by side if the board has at least this many places and a thread is to be had.
    pub fn join<A: Send, B>(
        &self,
        places: usize,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B,
    ) -> (A, B) {
        if self.tiles.len() < places || self.watch.threads() < 2 {
            return (first(), second());
        }
        side_by_side(first, second)
    }

    #[inline(always)]
    pub fn tile(&self, place: Place) -> u8 {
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
    pub fn moves(&self, pose: Pose) -> OpenMoves {
        self.moves_among(pose, |place| self.tile(place))
    }

    /// The moves from a state, were the tiles as `tile_at` says.
    #[inline(always)]
    fn moves_among(&self, pose: Pose, tile_at: impl Fn(Place) -> u8) -> OpenMoves {
        let (place, heading, tile) = (pose.place(), pose.heading(), tile_at(pose.place()));
        let is_open = |heading: &Heading| !self.table.blockers.contains(tile_at(self.stepped(place, *heading).place()));
        let mut moves = OpenMoves::default();
        if tile == RIM && self.shape.cell_ahead(place, heading).is_some() {
            moves.tried = Headings::only(heading);
            moves.steps = Some(heading).into_iter().filter(is_open).collect();
            return moves;
        }
        if self.is_named_finish(pose) {
            return OpenMoves { finishes: true, ..moves };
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

    /// [`MoveTable::passes`], quickly, for a traveller that never forks.
    #[inline(always)]
    pub fn tries_straight_first(&self, tile: u8, heading: Heading) -> bool {
        let straight = PoseShift::new(self.offset(heading), heading, heading);
        self.first_steps[slot(tile, heading)].is_some_and(|(shift, _)| shift == straight)
    }

    /// The move of a traveller that never forks.
    #[inline(always)]
    pub fn step(&self, pose: Pose) -> NextMove {
        if let Some((shift, cost)) = self.first_steps[slot(self.tile(pose.place()), pose.heading())] {
            let next = pose.shifted(shift);
            let entered = self.tile(next.place());
            if !self.table.blockers.contains(entered) && !self.is_named_finish(pose) {
                return NextMove::To(next, total(cost, self.table.tolls[usize::from(entered)]));
            }
        }
        self.step_among(pose, |place| self.tile(place))
    }

    /// [`PoseGraph::step`], were the tiles as `tile_at` says.
    #[inline]
    pub fn step_among(&self, pose: Pose, tile_at: impl Fn(Place) -> u8) -> NextMove {
        let (moves, place) = (self.moves_among(pose, &tile_at), pose.place());
        match self.targets(place, moves.steps, moves.pivots).next() {
            Some(next) if next.place() == place => NextMove::To(next, total(moves.cost, None)),
            Some(next) => NextMove::To(next, total(moves.cost, self.table.tolls[usize::from(tile_at(next.place()))])),
            None if moves.finishes => NextMove::Finish,
            None => NextMove::Stuck,
        }
    }
}
