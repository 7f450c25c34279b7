//! Huge pages for the heap, since a fault for every 4 KB can be a fifth of a large run.
//!
//! A large block gets pages of its own. A large board also needs many arrays of a few hundred kilobytes, and those
//! share some. A small run is left alone, since it would only pay for clearing a huge page.

#![allow(unsafe_code, reason = "calls to the system's allocator, and advice on pages")]

use std::hint::black_box;
use std::sync::Once;

use super::buffer::HUGE_PAGE;
use super::held::held_bytes;

const SMALL_PAGE: usize = 4 << 10;
const SHARED_ROOM: usize = 4 * HUGE_PAGE;

/// Asks for huge pages for a block that has just been allocated, if it is sure to span one.
#[inline]
pub fn advise_if_large(block: *mut u8, bytes: usize) {
    if bytes >= 2 * HUGE_PAGE {
        // Advice on only a part of a mapping would split it, and it could then grow only by being copied.
        let before = block.addr() % SMALL_PAGE;
        // SAFETY: the advice changes the contents of no page.
        unsafe { libc::madvise(block.wrapping_sub(before).cast(), before + bytes, libc::MADV_HUGEPAGE) };
    }
}

/// Does nothing after the first call, or in a program that has an allocator of its own.
pub fn expect_large_work() {
    static ONCE: Once = Once::new();
    if held_bytes().is_some() {
        ONCE.call_once(advise_top_of_heap);
    }
}

fn advise_top_of_heap() {
    // SAFETY: no block is read or written, or used after it has been given back.
    unsafe {
        // Once glibc has had a block of some size back, it takes smaller ones from the heap.
        libc::free(black_box(libc::malloc(SHARED_ROOM + HUGE_PAGE)));
        let block = libc::malloc(SHARED_ROOM).cast::<u8>();
        if !block.is_null() {
            advise_if_large(block, SHARED_ROOM);
            // The head is kept and never touched, so that later blocks begin on the first huge page.
            black_box(libc::realloc(block.cast(), block.align_offset(HUGE_PAGE) + 1));
        }
    }
}
