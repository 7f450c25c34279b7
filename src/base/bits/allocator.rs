//! Counting the memory that the process holds, so that a limit holds whatever the code does.
//!
//! A program that installs [`Allocator`] counts every allocation before it is made. One that would
//! pass the ceiling, or that the system refuses, calls the program's own handler instead of aborting.

#![allow(unsafe_code, reason = "an allocator's interface is unsafe")]

use std::alloc::{GlobalAlloc, Layout, System};

use super::held::{claim, release, set_ceiling};

/// What the system's allocator spends on each block, beyond the bytes that were asked for.
const BLOCK_OVERHEAD: usize = 16;

/// The system's allocator, with a count. It calls this function when there is no more room.
pub struct Allocator(pub fn() -> !);

impl Allocator {
    /// Sets the most bytes that the process may hold from now on.
    pub fn set_ceiling(bytes: usize) {
        set_ceiling(bytes);
    }

    #[inline]
    fn counted(&self, bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let address = if claim(bytes) { allocate() } else { std::ptr::null_mut() };
        if address.is_null() { (self.0)() } else { address }
    }

    /// [`Allocator::counted`], for a block that will be filled from its start. One of zeros may be used sparsely.
    #[inline]
    fn for_filling(&self, bytes: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let address = self.counted(bytes, allocate);
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        super::heap::advise_if_large(address, bytes);
        address
    }
}

// SAFETY: every call goes to the system's allocator with the arguments that it came with.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.for_filling(layout.size() + BLOCK_OVERHEAD, || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.counted(layout.size() + BLOCK_OVERHEAD, || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        release(layout.size());
        self.for_filling(size, || unsafe { System.realloc(address, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        release(layout.size() + BLOCK_OVERHEAD);
        unsafe { System.dealloc(address, layout) }
    }
}
