//! Huge pages for the heap, once the work has turned out to be large.
//!
//! A large board needs many arrays of a few hundred kilobytes. Each is too small for a huge page of its own, and glibc
//! would map each afresh, at a fault for every 4 KB. Together that is up to a fifth of a run. A small run is left
//! alone, since it would only pay for clearing a huge page.

#![allow(unsafe_code, reason = "calls to the system's allocator, and advice on pages")]

use std::hint::black_box;
use std::sync::Once;

use super::buffer::HUGE_PAGE;
use super::held::held_bytes;

const ROOM: usize = 4 * HUGE_PAGE;

/// Does nothing after the first call, or in a program that has an allocator of its own.
pub fn expect_large_work() {
    static ONCE: Once = Once::new();
    if held_bytes().is_some() {
        ONCE.call_once(advise_top_of_heap);
    }
}

fn advise_top_of_heap() {
    // SAFETY: no block is read or written, and the advice is about a range within one.
    unsafe {
        // Once glibc has had a block of some size back, it takes smaller ones from the heap.
        libc::free(black_box(libc::malloc(ROOM + HUGE_PAGE)));
        let block = libc::malloc(ROOM);
        if !block.is_null() {
            let head = block.cast::<u8>().align_offset(HUGE_PAGE);
            libc::madvise(block.byte_add(head), ROOM - HUGE_PAGE, libc::MADV_HUGEPAGE);
            // The head is kept and never touched, so that later blocks begin on the first huge page.
            black_box(libc::realloc(block, head + 1));
        }
    }
}
