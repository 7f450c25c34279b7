//! Many short lists in one allocation.

use std::ops::{Index, IndexMut, Range};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lists<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The items of every list, one list after another.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where a list lies among [`Self::items`].
    #[inline]
    pub fn span(&self, list: usize) -> Range<usize> {
        let start = if list == 0 { 0 } else { self.ends[list - 1] };
        start as usize..self.ends[list] as usize
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    pub fn pop(&mut self) {
        self.ends.pop();
        self.items.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator + Clone {
        (0..self.len()).map(|list| &self[list])
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts `(list, item)` pairs into `count` lists, keeping their order within each.
    pub fn collect(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut ends = vec![0u32; count];
        pairs.clone().for_each(|(list, _)| ends[list] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut items = vec![T::default(); total as usize];
        pairs.for_each(|(list, item)| {
            items[ends[list] as usize] = item;
            ends[list] += 1;
        });
        Self { items, ends }
    }
}

impl<T: Copy> Lists<T> {
    /// For each of `count` keys, the lists that hold an item with that key.
    pub fn inverse(&self, count: usize, key: impl Fn(T) -> usize + Copy) -> Lists<u32> {
        let pairs = self.iter().zip(0..).flat_map(|(items, list)| items.iter().map(move |&item| (key(item), list)));
        Lists::collect(count, pairs)
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.span(list)]
    }
}

impl<T> IndexMut<usize> for Lists<T> {
    #[inline]
    fn index_mut(&mut self, list: usize) -> &mut [T] {
        let span = self.span(list);
        &mut self.items[span]
    }
}
