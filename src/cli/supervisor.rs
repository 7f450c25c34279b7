//! Ends the process when a limit has passed and the work has not stopped by itself.
//!
//! The library polls its budget and unwinds in good order, which is the usual way to stop. But a
//! blocked read or write cannot poll, and a loop may forget to. So a thread that does nothing else
//! gives the work a moment, says what is known, and exits. The allocator wakes it in the same way.
//!
//! Starting that thread is a tenth of a short run, so it waits until there is something to say or to save. Until
//! then, Ctrl-C just ends the process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::{ExitStatus, terminal};
use crate::base::bits::Allocator;
use crate::base::error::{Error, Stop};
use crate::base::watch::{Budget, Progress, Watch};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long the work has to stop by itself.
const GRACE: Duration = Duration::from_millis(500);
/// How long each last message may take: its stream may be a full pipe.
const MESSAGE_TIME: Duration = Duration::from_millis(200);
/// Saying that memory has run out takes a little more.
const MESSAGE_BYTES: usize = 1 << 20;
/// The threads here do little, and may have to start when memory is short.
const STACK_BYTES: usize = 1 << 18;

static DUTY: OnceLock<Duty> = OnceLock::new();
static IS_SUPERVISED: AtomicBool = AtomicBool::new(false);
static IS_OUT_OF_MEMORY: AtomicBool = AtomicBool::new(false);
static PROGRESS: Mutex<Progress> = Mutex::new(Progress { best: None, bound: None });
static FLUSH: OnceLock<Box<dyn Fn(Stop) + Send + Sync>> = OnceLock::new();

/// What the thread watches, once it has been woken.
struct Duty {
    began: Instant,
    deadline: Option<Instant>,
    interrupt: Arc<AtomicBool>,
    is_asleep: Arc<AtomicBool>,
}

/// Holds the process to a budget from now on. Ctrl-C stops the work, and a second one ends the process at once.
pub fn hold_to(budget: &Budget) -> io::Result<()> {
    // The work is told at the limit itself. The rest is room for it to unwind.
    Allocator::set_ceiling(budget.memory.saturating_add(budget.memory / 8));
    let duty = DUTY.get_or_init(|| Duty {
        began: Instant::now(),
        deadline: budget.deadline,
        interrupt: Arc::clone(&budget.interrupt),
        is_asleep: Arc::new(true.into()),
    });
    for ends_at_once in [&duty.is_asleep, &duty.interrupt] {
        flag::register_conditional_shutdown(SIGINT, ExitStatus::Stopped as i32, Arc::clone(ends_at_once))?;
    }
    flag::register(SIGINT, Arc::clone(&duty.interrupt))?;
    if duty.deadline.is_some() {
        wake();
    }
    Ok(())
}

/// While this holds, nothing would bring out an answer that was left in a buffer.
pub fn is_asleep() -> bool {
    DUTY.get().is_some_and(|duty| duty.is_asleep.load(Relaxed))
}

/// Starts the thread, unless that has been done.
pub fn wake() {
    let Some(Duty { deadline, interrupt, .. }) = DUTY.get().filter(|duty| duty.is_asleep.swap(false, Relaxed)) else {
        return;
    };
    let supervise = move || {
        let mut first_noticed = None;
        loop {
            thread::sleep(POLL_INTERVAL);
            let now = Instant::now();
            let stop = match *deadline {
                _ if IS_OUT_OF_MEMORY.load(Relaxed) => end_process(Stop::Memory),
                _ if interrupt.load(Relaxed) => Stop::Interrupt,
                Some(deadline) if now >= deadline => Stop::Time,
                _ => continue,
            };
            if now >= *first_noticed.get_or_insert(now) + GRACE {
                end_process(stop);
            }
        }
    };
    // Where the system has no thread to spare, the polls still do their work.
    let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(supervise);
    IS_SUPERVISED.store(spawned.is_ok(), Relaxed);
}

/// Keeps a search's figures, to report if it has to be cut off.
pub fn remember(progress: Progress) {
    *PROGRESS.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    if DUTY.get().is_some_and(|duty| duty.began.elapsed() >= POLL_INTERVAL) {
        wake();
    }
}

/// Names what brings out the proven answers that are still in a buffer.
pub fn before_exit(flush: impl Fn(Stop) + Send + Sync + 'static) {
    let _ = FLUSH.set(Box::new(flush));
}

/// What the allocator calls when there is no more room.
pub fn out_of_memory() -> ! {
    if !IS_OUT_OF_MEMORY.swap(true, Relaxed) && !IS_SUPERVISED.load(Relaxed) {
        end_process(Stop::Memory);
    }
    // This thread may hold any lock, so the supervisor speaks for it.
    thread::sleep(GRACE);
    exit()
}

fn end_process(stop: Stop) -> ! {
    // At any other stop the work is still running, and would take this room before the message could.
    if stop == Stop::Memory {
        Allocator::set_ceiling(crate::base::bits::held_bytes().unwrap_or(0) + MESSAGE_BYTES);
    }
    if let Some(flush) = FLUSH.get() {
        briefly(move || flush(stop));
    }
    briefly(move || {
        let figures = terminal::describe(*PROGRESS.lock().unwrap_or_else(PoisonError::into_inner));
        let states = Some(Watch::latest_states()).filter(|&states| states > 0);
        if !figures.is_empty() || states.is_some() {
            terminal::say(&terminal::unproven(&figures, states));
        }
        terminal::report(&Error::Stopped(stop));
    });
    exit()
}

/// Does something that may block, and does not wait long for it.
fn briefly(work: impl FnOnce() + Send + 'static) {
    let (done, waiting) = mpsc::channel();
    let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        work();
        done.send(())
    });
    let _ = waiting.recv_timeout(MESSAGE_TIME);
}

/// Unlike the standard exit, this flushes nothing, and so cannot block.
fn exit() -> ! {
    super::toolkit::process::kill_programs();
    signal_hook::low_level::exit(ExitStatus::Stopped as i32)
}
