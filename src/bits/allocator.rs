//! An allocator that ends the process in good order when the system has no more memory.
//!
//! The memory limit is polled, so under a tight cap one large table can outrun it, and Rust's answer
//! to a failed allocation is to abort.

#![allow(unsafe_code, reason = "an allocator's interface is unsafe")]

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, which calls this function instead of failing. It must not allocate.
pub struct Allocator(pub fn() -> !);

impl Allocator {
    #[inline]
    fn checked(&self, address: *mut u8) -> *mut u8 {
        if address.is_null() { (self.0)() } else { address }
    }
}

// SAFETY: every call goes to the system's allocator with the arguments that it came with.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.checked(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.checked(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.checked(unsafe { System.realloc(address, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        unsafe { System.dealloc(address, layout) }
    }
}
