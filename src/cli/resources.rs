//! The options that limit time, memory and threads, and the signals that stop the work.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{container, supervisor};
use crate::base::error::{Error, Result};
use crate::base::limits::DEFAULT_MEMORY_LIMIT;
use crate::base::watch::Budget;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct ResourceArgs {
    /// Give up after this long, and exit 3
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Give up on reaching this much memory, such as 512M or 8G, and exit 3 [default: 4G, or less in a container]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<usize>,
    /// Use at most this many threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("give a positive number of seconds, such as 2.5")
}

fn size(text: &str) -> Result<usize, &'static str> {
    const ADVICE: &str = "give a size with its unit, such as 512M or 8G";
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit_bytes: u32 = match unit.trim_end_matches('B').trim_end_matches('I') {
        "K" => 1 << 10,
        "M" => 1 << 20,
        "G" => 1 << 30,
        _ => return Err(ADVICE),
    };
    let number: f64 = number.trim().parse().map_err(|_| ADVICE)?;
    let bytes = (number * f64::from(unit_bytes)) as usize;
    if bytes > 0 { Ok(bytes) } else { Err(ADVICE) }
}

impl ResourceArgs {
    /// The budget that the options ask for. From here on the process is held to it.
    pub fn budget(&self) -> Result<Budget> {
        self.budget_for_short_run().inspect(|_| supervisor::wake())
    }

    /// [`ResourceArgs::budget`], for a caller that buffers nothing while the supervisor is asleep.
    pub fn budget_for_short_run(&self) -> Result<Budget> {
        let budget = Budget {
            deadline: self.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            memory: self.memory_limit.unwrap_or_else(default_memory_limit),
            threads: self.threads.map(usize::from),
            observer: Some(Arc::new(supervisor::remember)),
            ..Budget::default()
        };
        supervisor::hold_to(&budget).map_err(|error| Error::Fault(format!("cannot catch Ctrl-C: {error}")))?;
        Ok(budget)
    }
}

/// The peak may pass the limit by a quarter, and must still fit in the container.
fn default_memory_limit() -> usize {
    let in_container = container::memory_limit("/".as_ref()).map(|bytes| bytes / 4 * 3);
    in_container.into_iter().chain(address_space_limit()).fold(DEFAULT_MEMORY_LIMIT, usize::min)
}

/// Threads and the allocator take address space that they never touch, so the limit is well below the cap.
fn address_space_limit() -> Option<usize> {
    #[cfg(unix)]
    if let Some(cap) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return usize::try_from(cap / 5 * 2).ok();
    }
    None
}

/// A budget that is interrupted by any signal that asks us to stop. The user's program is in a group
/// of its own, which such a signal does not reach, so we have to live long enough to kill it.
pub fn budget_for_programs() -> Result<Budget> {
    let budget = Budget::default();
    let signals = signal_hook::consts::TERM_SIGNALS.iter().copied();
    #[cfg(unix)]
    let signals = signals.chain([signal_hook::consts::SIGHUP]).filter(|&signal| !is_ignored(signal));
    for signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&budget.interrupt))
            .map_err(|error| Error::Fault(format!("cannot catch signal {signal}: {error}")))?;
    }
    Ok(budget)
}

/// Whether we were started with a signal turned off, as `nohup` does. Catching it would turn it on.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills that in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
