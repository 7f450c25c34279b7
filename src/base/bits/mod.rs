//! Flat storage and the vector code over it.
//!
//! Vector instructions are chosen at run time, with a portable fallback, so a plain build is as
//! fast as one for the machine at hand. All the crate's `unsafe` is in `buffer`, `heap` and `allocator`.

#[cfg(feature = "cli")]
mod allocator;
mod buffer;
mod bytes;
#[cfg(all(target_os = "linux", target_env = "gnu", feature = "cli"))]
mod heap;
mod held;
mod numbers;
mod plane;
mod scan;
mod short_words;
mod transpose;

#[cfg(feature = "cli")]
pub use allocator::Allocator;
pub use buffer::{Buffer, prefetch};
pub use bytes::{ByteSet, Translation, unpack};
pub use held::held_bytes;
pub use numbers::Numbers;
pub use plane::{Plane, ones};
pub use scan::scan;
pub use short_words::ShortWords;
pub use transpose::{straddle, transpose, window};

/// Runs `work` compiled for AVX2 and bit counts, if this processor has them. Copies for the levels above and below
/// would double the size of such code, and gain little.
///
/// That reaches only inlined code: mark the closure, and whatever hot it calls, `#[inline(always)]`.
#[inline(always)]
pub fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}
