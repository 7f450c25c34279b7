//! The count of the memory that the process holds. It is kept only where the allocator is installed.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);
static CEILING: AtomicUsize = AtomicUsize::new(usize::MAX);
static IS_INSTALLED: AtomicBool = AtomicBool::new(false);

/// The bytes that the process holds, if it counts them with the allocator.
pub fn held_bytes() -> Option<usize> {
    IS_INSTALLED.load(Relaxed).then(|| HELD.load(Relaxed))
}

/// Counts some more bytes, unless that would pass the ceiling.
#[inline]
pub(super) fn claim(bytes: usize) -> bool {
    let fits = HELD.fetch_add(bytes, Relaxed).saturating_add(bytes) <= CEILING.load(Relaxed);
    if !fits {
        release(bytes);
    }
    fits
}

#[inline]
pub(super) fn release(bytes: usize) {
    HELD.fetch_sub(bytes, Relaxed);
}

pub(super) fn set_ceiling(bytes: usize) {
    CEILING.store(bytes, Relaxed);
    IS_INSTALLED.store(true, Relaxed);
}
