//! Sharing one pass over a large board among threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::watch::Watch;

/// A thread takes about as long to start as a quick pass takes over a tenth of this many cells.
const CELLS_FOR_A_THREAD: usize = 1 << 18;

/// Cuts a range of rows, or of anything else, into a part for each thread that so many cells are worth.
pub fn parts(whole: Range<usize>, cells: usize, watch: &Watch) -> Vec<Range<usize>> {
    let worth = (cells / CELLS_FOR_A_THREAD).min(whole.len());
    let count = if worth > 1 { worth.min(watch.threads()).max(1) } else { 1 };
    let boundary = |part: usize| whole.start + (whole.len() as u64 * part as u64 / count as u64) as usize;
    (0..count).map(|part| boundary(part)..boundary(part + 1)).collect()
}

/// Does each job on a thread of its own, and gives the results in order. A lone job needs no thread.
pub fn in_parallel<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    let count = jobs.len();
    if count < 2 {
        return jobs.into_iter().map(work).collect();
    }
    let waiting = Mutex::new(jobs.into_iter().enumerate());
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let serve = || std::iter::from_fn(next).map(|(index, job)| (index, work(job))).collect::<Vec<_>>();
    let mut results = std::thread::scope(|scope| {
        // Where the system has no thread to spare, the others do the work.
        let helpers: Vec<_> = (1..count).flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, serve)).collect();
        let mut results = serve();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_cached_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
