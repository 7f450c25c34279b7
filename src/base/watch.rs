//! Limits on time and memory, interrupts, and the progress of a long search.
//!
//! This is the library's cooperative budget: work calls [`Watch::tick`] for each step, and the watch
//! looks at the clock once in a few thousand. The steps are counted for the thread, not by each loop,
//! so many short loops inside one another are noticed like one long one.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

// This is the standard clock everywhere but in a browser, where that one panics.
use web_time::Instant;

use crate::base::bits::held_bytes;
use crate::base::error::{Error, Result, Stop};
use crate::base::limits::DEFAULT_MEMORY_LIMIT;

/// How often memory is measured and progress is shown.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// Smaller allocations are left for the next poll to notice.
const SMALL_ALLOCATION: usize = 16 << 20;
/// The changes of progress that the observer hears of at once.
const PROMPT_REPORTS: u64 = 64;
const STEPS_PER_CHECK: usize = 4096;
/// What a call of [`Watch::check`] takes from an allowance, for the uncounted work that led up to it.
const STEPS_FOR_CHECKING: usize = 256;
/// The allowance while no attempt is under way.
const UNLIMITED: i64 = i64::MAX;

static LATEST_STATES: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// The steps that this thread has taken since it last checked a watch.
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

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
    /// How many bytes the process may grow by while the work runs.
    pub memory: usize,
    /// How many threads may work at once; by default, one for each core.
    pub threads: Option<usize>,
    /// Raising this flag stops the work.
    pub interrupt: Arc<AtomicBool>,
    /// Called many times a second while a search runs, and soon after each of its first improvements.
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
    /// The least resident memory that has been measured. That much is taken to be the host program's own.
    baseline: AtomicUsize,
    progress: Mutex<Progress>,
    /// How many times the progress has changed.
    reports: AtomicU64,
    /// How many states of things have been searched for the current answer.
    states: AtomicU64,
    /// How many more checks may pass, if they are rationed.
    ration: Option<AtomicI64>,
    /// The steps that are left to the current [`Watch::attempt`].
    allowance: AtomicI64,
}

impl Watch {
    pub fn new(budget: Budget) -> Self {
        let watch = Self {
            budget,
            started: Instant::now(),
            polled: AtomicU64::new(0),
            out_of_memory: AtomicBool::new(false),
            baseline: AtomicUsize::new(usize::MAX),
            progress: Mutex::default(),
            reports: AtomicU64::new(0),
            states: AtomicU64::new(0),
            ration: None,
            allowance: AtomicI64::new(UNLIMITED),
        };
        // Beside the default limit, what is allocated before the first poll is not worth a system call.
        if watch.budget.memory < DEFAULT_MEMORY_LIMIT {
            watch.has_room_for(0);
        }
        watch
    }

    /// A watch on one thread that also stops the work after this many checks. Unlike a deadline,
    /// that happens at the same point on every run.
    pub fn rationed(&self, checks: i64) -> Self {
        STEPS.set(0);
        Self { ration: Some(checks.into()), ..Self::new(Budget { threads: Some(1), ..self.budget.clone() }) }
    }

    /// How many of its checks a rationed watch has left.
    pub fn checks_left(&self) -> Option<i64> {
        self.ration.as_ref().map(|left| left.load(Relaxed))
    }

    /// Runs some work on one thread, and stops it once it has taken about this many steps. Gives what it
    /// returned, and whether it was stopped for that reason. The same work stops at the same point on every run.
    pub fn attempt<T>(&self, steps: u64, work: impl FnOnce() -> T) -> (T, bool) {
        if self.is_attempting() {
            return (work(), false);
        }
        self.allowance.store(steps.min(UNLIMITED as u64 - 1) as i64, Relaxed);
        let result = work();
        (result, self.allowance.swap(UNLIMITED, Relaxed) < 0)
    }

    fn is_attempting(&self) -> bool {
        self.allowance.load(Relaxed) != UNLIMITED
    }

    /// Fails once the work must stop. It reads the clock, so call it every few thousand steps.
    #[cold]
    pub fn check(&self) -> Result<()> {
        self.check_after(STEPS_FOR_CHECKING)
    }

    /// [`Watch::check`], after so many steps that have not been counted.
    pub fn check_counting(&self, steps: usize) -> Result<()> {
        self.check_after(STEPS_FOR_CHECKING + steps)
    }

    #[cold]
    fn check_after(&self, steps: usize) -> Result<()> {
        let now = Instant::now();
        if self.budget.interrupt.load(Relaxed) {
            return Err(Error::Stopped(Stop::Interrupt));
        }
        let is_spent = self.ration.as_ref().is_some_and(|left| left.fetch_sub(1, Relaxed) <= 0);
        let is_overdrawn = self.is_attempting() && self.allowance.fetch_sub(steps as i64, Relaxed) < steps as i64;
        if is_spent || is_overdrawn || self.budget.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Error::Stopped(Stop::Time));
        }
        let elapsed = now - self.started;
        if elapsed >= Duration::from_micros(self.polled.load(Relaxed)) + POLL_INTERVAL {
            self.polled.store(elapsed.as_micros() as u64, Relaxed);
            self.out_of_memory.fetch_or(!self.has_room_for(0), Relaxed);
            self.tell_observer();
        }
        match self.out_of_memory.load(Relaxed) {
            true => Err(Error::Stopped(Stop::Memory)),
            false => Ok(()),
        }
    }

    fn tell_observer(&self) {
        if let Some(observer) = &self.budget.observer {
            observer(self.progress());
        }
    }

    /// Counts one small step of work, and checks the budget once in a few thousand.
    #[inline]
    pub fn tick(&self) -> Result<()> {
        self.spend(1)
    }

    /// [`Watch::tick`] for work that is worth this many steps, such as a row of cells.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        let total = STEPS.get() + steps;
        let is_due = total >= STEPS_PER_CHECK;
        STEPS.set(if is_due { 0 } else { total });
        if is_due { self.check_after(total) } else { Ok(()) }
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
        let used = held_bytes().unwrap_or_else(|| self.resident_growth());
        used.saturating_add(bytes) <= self.budget.memory
    }

    /// The library has no allocator of its own to count with, so it asks the system.
    fn resident_growth(&self) -> usize {
        let resident = resident_bytes();
        resident.saturating_sub(self.baseline.fetch_min(resident, Relaxed))
    }

    /// How many threads may work at once. Asking the system takes a while: ask only for large jobs.
    pub fn threads(&self) -> usize {
        if cfg!(target_family = "wasm") || self.is_attempting() {
            return 1;
        }
        // Asking the system reads several files.
        static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
        let cores = || *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.budget.threads.unwrap_or_else(cores)
    }

    /// Records how far the search has come, in the terms of the goal.
    pub fn report(&self, progress: Progress) {
        let previous = std::mem::replace(&mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner), progress);
        // A count changes millions of times, and is left to the next poll.
        if previous != progress && self.reports.fetch_add(1, Relaxed) < PROMPT_REPORTS {
            self.tell_observer();
        }
    }

    /// Records that a search has met so many more states of things.
    #[inline]
    pub fn count_states(&self, more: usize) {
        LATEST_STATES.store(self.states.fetch_add(more as u64, Relaxed) + more as u64, Relaxed);
    }

    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }

    /// Starts the count of states again, for another answer.
    pub fn forget_states(&self) {
        self.states.store(0, Relaxed);
        LATEST_STATES.store(0, Relaxed);
    }

    /// [`Watch::states`] of the watch that counted last, for a process that has to end before its work has unwound.
    #[cfg(feature = "cli")]
    pub fn latest_states() -> u64 {
        LATEST_STATES.load(Relaxed)
    }

    pub fn progress(&self) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

#[cfg(target_arch = "wasm32")]
fn resident_bytes() -> usize {
    const PAGE: usize = 1 << 16;
    std::arch::wasm32::memory_size(0).saturating_mul(PAGE)
}

impl Default for Watch {
    fn default() -> Self {
        Self::new(Budget::default())
    }
}

impl Watch {
    /// [`Watch::attempt`] for work that may fail. Gives `None` if it was stopped, and the steps that it took.
    pub fn metered<T>(&self, steps: u64, work: impl FnOnce() -> Result<T>) -> Result<(Option<T>, u64)> {
        let ((result, left), is_overdue) = self.attempt(steps, || (work(), self.allowance.load(Relaxed)));
        let taken = steps.saturating_sub(left.max(0) as u64);
        match result {
            Err(Error::Stopped(Stop::Time)) if is_overdue => Ok((None, taken)),
            result => Ok((Some(result?), taken)),
        }
    }
}
