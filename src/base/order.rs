//! Sorting that shares its code. Each use of the standard sorts with a key of its own takes ten kilobytes of the program.
//! `sort_by_cached_key` is shared too, among all keys of one type, so most lists are sorted by a `usize`.

/// Sorts by a pair of numbers, and keeps the order of equals. It is for lists whose sorting takes little of a run.
pub fn sort_by_numbers<T>(items: &mut Vec<T>, key: impl Fn(&T) -> (u64, u64)) {
    let mut ranked: Vec<_> = items.iter().map(key).zip(0..).collect();
    sort_ranked(&mut ranked);
    let mut old: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(ranked.iter().filter_map(|&(_, index)| old[index].take()));
}

#[inline(never)]
fn sort_ranked(ranked: &mut [((u64, u64), usize)]) {
    ranked.sort_unstable();
}
