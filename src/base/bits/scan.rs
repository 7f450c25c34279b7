//! Carrying a number along every line of a flat board at once.

use super::accelerated;

/// Visits each item after the one that lies `offset` on from it. `visit` is given what it returned
/// for that one (0 if there is none), the item, and the byte at the item's index.
#[inline(always)]
pub fn scan(items: &mut [u32], bytes: &[u8], offset: isize, visit: impl Fn(u32, &mut u32, u8) -> u32) {
    let visit = |ahead, (item, &byte): (&mut u32, &u8)| visit(ahead, item, byte);
    match offset {
        -1 => _ = items.iter_mut().zip(bytes).fold(0, visit),
        1 => _ = items.iter_mut().zip(bytes).rfold(0, visit),
        _ => accelerated(
            #[inline(always)]
            || {
                let width = offset.unsigned_abs();
                let (mut aheads, mut rows) = (vec![0; width], items.chunks_mut(width).zip(bytes.chunks(width)));
                while let Some((items, bytes)) = if offset < 0 { rows.next() } else { rows.next_back() } {
                    for (ahead, place) in aheads.iter_mut().zip(items.iter_mut().zip(bytes)) {
                        *ahead = visit(*ahead, place);
                    }
                }
            },
        ),
    }
}
