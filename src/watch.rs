//! Limits on time and memory, interrupts, and the progress of a long search.
//!
//! Nothing here runs by itself: long loops call [`Watch::check`], so a short run pays for no thread.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result, Stop};
use crate::limits::DEFAULT_MEMORY_LIMIT;

/// How often memory is measured and progress is shown.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// Smaller allocations are left for the next poll to notice.
const SMALL_ALLOCATION: usize = 16 << 20;

/// How far a search has come. Neither figure is a proven answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The value of the best solution so far, or the solutions counted so far.
    pub best: Option<i64>,
    /// No solution is better than this.
    pub bound: Option<i64>,
}

type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// The resources that solving may use.
#[derive(Clone)]
pub struct Budget {
    /// When to give up.
    pub deadline: Option<Instant>,
    /// How many bytes the whole process may hold.
    pub memory: usize,
    /// How many threads may work at once; by default, one for each core.
    pub threads: Option<usize>,
    /// Raising this flag stops the work.
    pub interrupt: Arc<AtomicBool>,
    /// Called many times a second while a search runs.
    pub observer: Option<Observer>,
}

impl Default for Budget {
    fn default() -> Self {
        let interrupt = Arc::default();
        Self { deadline: None, memory: DEFAULT_MEMORY_LIMIT, threads: None, interrupt, observer: None }
    }
}

/// Holds one piece of work to a [`Budget`].
pub struct Watch {
    budget: Budget,
    started: Instant,
    /// Microseconds from `started` to the latest poll.
    polled: AtomicU64,
    /// Memory may be freed again, but a search that has begun to unwind must keep unwinding.
    out_of_memory: AtomicBool,
    progress: Mutex<Progress>,
    /// How many more checks may pass, if they are rationed.
    ration: Option<AtomicI64>,
}

impl Watch {
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            started: Instant::now(),
            polled: AtomicU64::new(0),
            out_of_memory: AtomicBool::new(false),
            progress: Mutex::default(),
            ration: None,
        }
    }

    /// A watch on one thread that also stops the work after this many checks. Unlike a deadline,
    /// that happens at the same point on every run.
    pub fn rationed(&self, checks: i64) -> Self {
        Self { ration: Some(checks.into()), ..Self::new(Budget { threads: Some(1), ..self.budget.clone() }) }
    }

    /// Fails once the work must stop. It reads the clock, so call it every few thousand steps.
    pub fn check(&self) -> Result<()> {
        let now = Instant::now();
        if self.budget.interrupt.load(Relaxed) {
            return Err(Error::Stopped(Stop::Interrupt));
        }
        let is_spent = self.ration.as_ref().is_some_and(|left| left.fetch_sub(1, Relaxed) <= 0);
        if is_spent || self.budget.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Error::Stopped(Stop::Time));
        }
        let elapsed = now - self.started;
        if elapsed >= Duration::from_micros(self.polled.load(Relaxed)) + POLL_INTERVAL {
            self.polled.store(elapsed.as_micros() as u64, Relaxed);
            self.out_of_memory.fetch_or(!self.has_room_for(0), Relaxed);
            if let Some(observer) = &self.budget.observer {
                observer(self.progress());
            }
        }
        match self.out_of_memory.load(Relaxed) {
            true => Err(Error::Stopped(Stop::Memory)),
            false => Ok(()),
        }
    }

    /// [`Watch::check`] for a loop that counts its steps: most calls return at once.
    #[inline]
    pub fn tick(&self, step: usize) -> Result<()> {
        if step % 4096 == 4095 { self.check() } else { Ok(()) }
    }

    /// Fails if allocating this many more bytes would pass the memory limit.
    pub fn afford(&self, bytes: usize) -> Result<()> {
        let is_small = bytes < SMALL_ALLOCATION.min(self.budget.memory / 4);
        match is_small || self.has_room_for(bytes) {
            true => Ok(()),
            false => Err(Error::Stopped(Stop::Memory)),
        }
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        used.saturating_add(bytes) <= self.budget.memory
    }

    /// How many threads may work at once. Asking the system takes a while: ask only for large jobs.
    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.budget.threads.unwrap_or_else(cores)
    }

    /// Records how far the search has come, in the terms of the goal.
    pub fn report(&self, progress: Progress) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }

    pub fn progress(&self) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Watch {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}
