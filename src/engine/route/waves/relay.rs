//! Running a front until it finishes, on two threads if it is long.
//!
//! A band depends only on richer ones. So a second thread can take the poorer half, with marks of
//! its own, and follow behind: the first passes it the cells that spill over, and never waits.

use std::sync::mpsc::{Receiver, Sender, channel};

use fearless_simd::{Level, dispatch};

use super::Walk;
use super::front::{Front, Mark};
use crate::bits::Plane;
use crate::error::Result;
use crate::geometry::Place;
use crate::watch::Watch;

/// How many cells are entered between looks at the watch, and between messages.
const STRETCH: usize = 1 << 15;
/// How many stretches pass before a second thread is worth its start.
const STRETCHES_ALONE: usize = 8;

/// The cells that spilled over, each with its level, up to the level `before`.
struct Handover {
    cells: Vec<(u64, u32)>,
    before: u64,
}

/// How a front is known to have finished.
enum Goal {
    Cell(usize),
    Any(Plane),
}

enum Status {
    Finished(u64),
    Empty,
    Going,
}

struct Runner<'a, M, const TOWARD: usize, const AWAY: usize> {
    front: Front<M, TOWARD, AWAY>,
    /// The number of the next level.
    level: u64,
    goal: &'a Goal,
    watch: &'a Watch,
}

/// The first level that holds a finish.
pub fn search<M: Mark, const TOWARD: usize, const AWAY: usize>(
    front: Front<M, TOWARD, AWAY>,
    walk: &Walk,
) -> Result<Option<u64>> {
    let goal = match walk.finishes[..] {
        [only] => Goal::Cell(only.index()),
        _ => Goal::Any(walk.finish_plane()),
    };
    let watch = walk.scene.problem.watch;
    let mut runner = Runner { front, level: 0, goal: &goal, watch };
    // Asked for by name, the method shows all its parts on any board.
    let (stretch, alone) = if walk.forced { (16, 1) } else { (STRETCH, STRETCHES_ALONE) };
    let mut threads = None;
    for stretches in 1.. {
        match runner.run(stretch, u64::MAX, &mut &[][..], &mut Vec::new())? {
            Status::Finished(level) => return Ok(Some(level)),
            Status::Empty => break,
            Status::Going => {}
        }
        let bands = runner.front.level.bands.len();
        if stretches >= alone && bands > 1 && *threads.get_or_insert_with(|| watch.threads()) > 1 {
            watch.afford(size_of_val(&runner.front.marks[..]))?;
            let follower = Runner { front: runner.front.split_off(bands / 2)?, ..runner };
            let (sender, receiver) = channel();
            return std::thread::scope(|scope| {
                let followed = scope.spawn(move || follower.follow(&receiver));
                let led = runner.lead(sender, stretch);
                let followed = followed.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                Ok(led?.into_iter().chain(followed?).min())
            });
        }
    }
    Ok(None)
}

impl<M: Mark, const TOWARD: usize, const AWAY: usize> Runner<'_, M, TOWARD, AWAY> {
    fn lead(mut self, sender: Sender<Handover>, stretch: usize) -> Result<Option<u64>> {
        loop {
            let mut cells = Vec::new();
            let status = self.run(stretch, u64::MAX, &mut &[][..], &mut cells)?;
            let before = if let Status::Empty = status { u64::MAX } else { self.level };
            let is_followed = sender.send(Handover { cells, before }).is_ok();
            match status {
                Status::Finished(level) => return Ok(Some(level)),
                Status::Going if is_followed => {}
                _ => return Ok(None),
            }
        }
    }

    fn follow(mut self, receiver: &Receiver<Handover>) -> Result<Option<u64>> {
        for Handover { cells, before } in receiver {
            let mut inflow = &cells[..];
            while self.level < before {
                match self.run(STRETCH, before, &mut inflow, &mut Vec::new())? {
                    Status::Finished(level) => return Ok(Some(level)),
                    Status::Empty => self.level = before,
                    Status::Going => {}
                }
            }
        }
        Ok(None)
    }

    /// Advances through about `stretch` cells, or up to the level `before`.
    #[inline(never)]
    fn run(
        &mut self,
        stretch: usize,
        before: u64,
        inflow: &mut &[(u64, u32)],
        outflow: &mut Vec<(u64, u32)>,
    ) -> Result<Status> {
        self.watch.check()?;
        let (front, goal) = (&mut self.front, self.goal);
        let is_reached = |marks: &[M], cells: &[u32]| match goal {
            Goal::Cell(cell) => marks[*cell].into() > 1,
            Goal::Any(finishes) => cells.iter().any(|&cell| finishes.contains(Place(cell))),
        };
        let mut entered = 0;
        dispatch!(Level::new(), simd => {
            while entered < stretch && self.level < before {
                while let Some((_, cell)) = inflow.first().filter(|(level, _)| *level == self.level) {
                    front.spilled.push(*cell);
                    *inflow = &inflow[1..];
                }
                if front.advance(simd, is_reached) {
                    return Ok(Status::Finished(self.level));
                }
                while let Some(cell) = front.spilled.pop() {
                    outflow.push((self.level, cell));
                }
                self.level += 1;
                if front.level.cells.is_empty() && inflow.is_empty() {
                    return Ok(Status::Empty);
                }
                entered += 1 + front.level.cells.len();
            }
            Ok(Status::Going)
        })
    }
}
