//! Running a front until it finishes, on two threads if it is long.
//!
//! A band depends only on richer ones. So a second thread can take the poorer half, with marks of
//! its own, and follow a few levels behind the first, which hands it the cells that spill over.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::RationedWalk;
use super::front::{Front, VisitMark};
use crate::algorithms::kernels::side_by_side;
use crate::base::bits::Plane;
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::base::watch::Watch;

/// How many cells are entered between looks at the watch, and between handovers.
pub const STRETCH: usize = 1 << 16;
/// How many stretches pass before a second thread is worth its start.
const STRETCHES_ALONE: usize = 4;
/// How many stretches the first thread may be ahead.
const MAX_LEAD: usize = 8;

/// Cells for the richest band of some levels.
#[derive(Default)]
struct Handover {
    cells: Vec<u32>,
    /// Each of those levels, and how many of the cells it takes.
    shares: Vec<(u32, u32)>,
    /// Nothing more will come for the levels before this one.
    horizon: u32,
}

/// How a front is known to have finished.
enum FinishTest {
    Cell(usize),
    Any(Plane),
}

enum FrontState {
    Finished(u32),
    Empty,
    Going,
}

struct Runner<'a, M, const TOWARD: usize, const AWAY: usize> {
    front: Front<M, TOWARD, AWAY>,
    /// The number of the next level.
    level: u32,
    target: &'a FinishTest,
    watch: &'a Watch,
    stretch: usize,
}

/// What is left of a handover.
#[derive(Default)]
struct PendingHandover<'a> {
    cells: &'a [u32],
    shares: &'a [(u32, u32)],
}

/// The first level that holds a finish.
pub fn search<M: VisitMark, const TOWARD: usize, const AWAY: usize>(
    front: Front<M, TOWARD, AWAY>,
    walk: &RationedWalk,
) -> Result<Option<u32>> {
    let target = match walk.finishes[..] {
        [only] => FinishTest::Cell(only.index()),
        _ => FinishTest::Any(walk.finish_plane()),
    };
    let (watch, starts) = (walk.grid.watch, walk.start_cells());
    let (stretch, alone) = if walk.shares_early { (16, 1) } else { (STRETCH, STRETCHES_ALONE) };
    let mut runner = Runner { front, level: 0, target: &target, watch, stretch };
    let (mut inflow, mut threads) = (PendingHandover { cells: &starts, shares: &[(0, starts.len() as u32)] }, None);
    for stretches in 1.. {
        match runner.run(u32::MAX, &mut inflow, &mut Handover::default())? {
            FrontState::Finished(level) => return Ok(Some(level)),
            FrontState::Empty => break,
            FrontState::Going => {}
        }
        if stretches >= alone
            && runner.front.level.bands.len() > 1
            && *threads.get_or_insert_with(|| watch.threads()) > 1
        {
            return runner.share();
        }
    }
    Ok(None)
}

impl<M: VisitMark, const TOWARD: usize, const AWAY: usize> Runner<'_, M, TOWARD, AWAY> {
    fn share(mut self) -> Result<Option<u32>> {
        self.watch.afford(size_of_val(&self.front.marks[..]))?;
        let follower = Runner { front: self.front.split_off(self.front.level.bands.len().div_ceil(2))?, ..self };
        let (sender, receiver) = sync_channel(MAX_LEAD);
        let (followed, led) = side_by_side(move || follower.follow(&receiver), || self.lead(sender));
        Ok(led?.into_iter().chain(followed?).min())
    }

    fn lead(mut self, sender: SyncSender<Handover>) -> Result<Option<u32>> {
        loop {
            let mut handover = Handover::default();
            let status = self.run(u32::MAX, &mut PendingHandover::default(), &mut handover)?;
            handover.horizon = if let FrontState::Empty = status { u32::MAX } else { self.level };
            let is_followed = sender.send(handover).is_ok();
            match status {
                FrontState::Finished(level) => return Ok(Some(level)),
                FrontState::Going if is_followed => {}
                _ => return Ok(None),
            }
        }
    }

    fn follow(mut self, receiver: &Receiver<Handover>) -> Result<Option<u32>> {
        for Handover { cells, shares, horizon } in receiver {
            let mut inflow = PendingHandover { cells: &cells, shares: &shares };
            while self.level < horizon {
                match self.run(horizon, &mut inflow, &mut Handover::default())? {
                    FrontState::Finished(level) => return Ok(Some(level)),
                    FrontState::Empty => self.level = horizon,
                    FrontState::Going => {}
                }
            }
        }
        Ok(None)
    }

    /// Advances for a stretch, or up to the horizon.
    #[inline(never)]
    fn run(&mut self, horizon: u32, inflow: &mut PendingHandover, outflow: &mut Handover) -> Result<FrontState> {
        self.watch.check()?;
        let is_reached = |marks: &[M], cells: &[u32]| match self.target {
            FinishTest::Cell(cell) => marks[*cell].into() > 1,
            FinishTest::Any(finishes) => cells.iter().any(|&cell| finishes.contains(Place(cell))),
        };
        let mut entered = 0;
        while entered < self.stretch && self.level < horizon {
            let mut handed = &[][..];
            if let [(level, count), later @ ..] = inflow.shares
                && *level == self.level
            {
                (handed, inflow.cells) = inflow.cells.split_at(*count as usize);
                inflow.shares = later;
            }
            let Some(spilled) = self.front.advance(handed, is_reached) else {
                return Ok(FrontState::Finished(self.level));
            };
            if !spilled.is_empty() {
                outflow.cells.extend(spilled);
                outflow.shares.push((self.level, spilled.len() as u32));
            }
            self.level += 1;
            if self.front.level.bands.is_empty() && inflow.cells.is_empty() {
                return Ok(FrontState::Empty);
            }
            entered += 1 + self.front.level.cells().len();
        }
        Ok(FrontState::Going)
    }
}
