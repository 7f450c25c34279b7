//! Zeroed arrays that sit on huge pages when large, since page faults dominate a first pass.
//!
//! The `unsafe` here keeps the address of the items beside their owner, so that indexing a buffer
//! costs what indexing a slice does, asks for huge pages, and asks the processor to prefetch.

#![allow(unsafe_code, reason = "a raw address, advice on pages and a prefetch")]

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::MmapMut;

use super::held::{claim, release};
use crate::base::error::{Error, Result, Stop};

pub(super) const HUGE_PAGE: usize = 2 << 20;
/// A huge page counts in full as soon as it is touched, so it must hold this many bytes.
const WORTH_A_HUGE_PAGE: usize = HUGE_PAGE / 4;
const CACHE_LINE: usize = 64;

/// A fixed-length array that starts as zeros, at the start of a cache line.
pub struct Buffer<T> {
    /// Lies within `memory`.
    items: NonNull<[T]>,
    memory: BufferMemory,
}

enum BufferMemory {
    Heap(#[expect(dead_code, reason = "it only owns the items")] Vec<u8>),
    Mapped(Arc<MmapMut>),
}

impl<T: Pod> Buffer<T> {
    /// Fails if the system has no room.
    pub fn zeroed(len: usize) -> Result<Self> {
        Self::on_pages(len, true)
    }

    /// Room of which little may be used. A page that is never written costs nothing. It aborts if there is no room.
    pub fn sparse(len: usize) -> Self {
        Self::on_pages(len, false).unwrap_or_else(|_| Self::on_heap(len))
    }

    fn on_pages(len: usize, wants_huge: bool) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes < WORTH_A_HUGE_PAGE || cfg!(target_family = "wasm") {
            return Ok(Self::on_heap(len));
        }
        #[cfg(all(target_os = "linux", target_env = "gnu", feature = "cli"))]
        super::heap::expect_large_work();
        let mut mapping =
            MmapMut::map_anon(bytes.saturating_add(2 * HUGE_PAGE)).map_err(|_| Error::Stopped(Stop::Memory))?;
        let start = mapping.as_ptr().align_offset(HUGE_PAGE);
        if !claim(bytes) {
            return Err(Error::Stopped(Stop::Memory));
        }
        if wants_huge {
            // Only a hint: without it the buffer is slower and just as correct.
            #[cfg(target_os = "linux")]
            let _ = mapping.advise_range(
                memmap2::Advice::HugePage,
                start,
                (bytes + HUGE_PAGE - WORTH_A_HUGE_PAGE) / HUGE_PAGE * HUGE_PAGE,
            );
        }
        let items = bytemuck::cast_slice_mut(&mut mapping[start..start + bytes]).into();
        Ok(Self { items, memory: BufferMemory::Mapped(Arc::new(mapping)) })
    }

    /// Has another thread ask the system for the pages of the first items, if they are many and `has_thread` agrees.
    /// Clearing fresh pages takes about as long as filling them.
    pub fn warm_up(&self, items: usize, has_thread: impl FnOnce() -> bool) {
        let pages = items.min(self.len()) * size_of::<T>() / HUGE_PAGE;
        let BufferMemory::Mapped(mapping) = &self.memory else { return };
        if !(cfg!(target_os = "linux") && pages > 2 && has_thread()) {
            return;
        }
        let (start, mapping) = (mapping.as_ptr().align_offset(HUGE_PAGE), Arc::downgrade(mapping));
        // The first page is wanted at once. Whatever fails here only leaves the pages to be fetched as usual.
        let fetch = move || (1..pages).try_for_each(|page| populate(&*mapping.upgrade()?, start + page * HUGE_PAGE));
        let _ = std::thread::Builder::new().spawn(fetch);
    }

    /// For a size that is small beside the board's. Like a vector, it aborts if there is no room.
    pub fn modest(len: usize) -> Self {
        Self::zeroed(len).unwrap_or_else(|_| Self::on_heap(len))
    }

    pub fn copy_of(items: &[T]) -> Result<Self> {
        let mut buffer = Self::zeroed(items.len())?;
        buffer.copy_from_slice(items);
        Ok(buffer)
    }

    fn on_heap(len: usize) -> Self {
        if len == 0 {
            return Self { items: NonNull::from(&mut [][..]), memory: BufferMemory::Heap(Vec::new()) };
        }
        let bytes = len.saturating_mul(size_of::<T>());
        let mut memory = vec![0_u8; bytes.saturating_add(CACHE_LINE)];
        let start = memory.as_ptr().align_offset(CACHE_LINE);
        let items = bytemuck::cast_slice_mut(&mut memory[start..start + bytes]).into();
        Self { items, memory: BufferMemory::Heap(memory) }
    }
}

#[cfg(target_os = "linux")]
fn populate(mapping: &MmapMut, start: usize) -> Option<()> {
    mapping.advise_range(memmap2::Advice::PopulateWrite, start, HUGE_PAGE).ok()
}

#[cfg(not(target_os = "linux"))]
fn populate(_: &MmapMut, _: usize) -> Option<()> {
    None
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items live as long as the buffer, which alone refers to them.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the buffer is borrowed exclusively.
        unsafe { self.items.as_mut() }
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if let BufferMemory::Mapped(_) = self.memory {
            release(self.items.len() * size_of::<T>());
        }
    }
}

// SAFETY: a buffer owns its items, as a box does.
unsafe impl<T: Send> Send for Buffer<T> {}
// SAFETY: a shared buffer gives only shared access to its items.
unsafe impl<T: Sync> Sync for Buffer<T> {}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::modest(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq> Eq for Buffer<T> {}

impl<T: fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

/// Asks for an item to be fetched into the cache, so that several fetches can overlap.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_as_zeros_and_keeps_what_is_written() {
        for len in [0, 1, WORTH_A_HUGE_PAGE / 4 - 1, WORTH_A_HUGE_PAGE / 4, HUGE_PAGE / 4 + 1] {
            let mut buffer = Buffer::<u32>::zeroed(len).unwrap();
            assert_eq!(*buffer, vec![0; len]);
            buffer.iter_mut().zip(0..).for_each(|(item, at)| *item = at);
            assert!(buffer.clone().iter().copied().eq(0..len as u32));
        }
    }

    #[test]
    fn refuses_more_than_the_address_space() {
        assert!(Buffer::<u64>::zeroed(usize::MAX).is_err());
    }
}
