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

    pub fn into_items(self) -> Vec<T> {
        self.items
    }

    /// Where a list lies among [`Self::items`].
    #[inline]
    pub fn span(&self, list: usize) -> Range<usize> {
        let start = if list == 0 { 0 } else { self.ends[list - 1] };
        start as usize..self.ends[list] as usize
    }

    /// Makes room for so many more lists and items.
    pub fn reserve(&mut self, lists: usize, items: usize) {
        self.ends.reserve(lists);
        self.items.reserve(items);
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
        let mut builder = ListsBuilder::new(count);
        pairs.clone().for_each(|(list, _)| builder.expect(list));
        let mut builder = builder.reserve();
        pairs.for_each(|(list, item)| builder.put(list, item));
        builder.finish()
    }
}

/// Builds lists in two passes: one that says which list each item is for, and one that gives the items.
pub struct ListsBuilder<T> {
    items: Vec<T>,
    /// By list, first its length and then where its next item goes.
    ends: Vec<u32>,
}

impl<T: Copy + Default> ListsBuilder<T> {
    pub fn new(count: usize) -> Self {
        Self { items: Vec::new(), ends: vec![0; count] }
    }

    #[inline]
    pub fn expect(&mut self, list: usize) {
        self.ends[list] += 1;
    }

    /// Ends the first pass.
    pub fn reserve(mut self) -> Self {
        let mut total = 0;
        for end in &mut self.ends {
            total += std::mem::replace(end, total);
        }
        Self { items: vec![T::default(); total as usize], ..self }
    }

    #[inline]
    pub fn put(&mut self, list: usize, item: T) {
        self.items[self.ends[list] as usize] = item;
        self.ends[list] += 1;
    }

    pub fn finish(self) -> Lists<T> {
        Lists { items: self.items, ends: self.ends }
    }
}

impl<T: Copy> Lists<T> {
    /// Drops from the last list the items that fail a test, and returns what is left.
    #[inline]
    pub fn thin_last(&mut self, keep: impl Fn(T) -> bool) -> &[T] {
        let (last, span) = (self.len() - 1, self.span(self.len() - 1));
        let first_gap = span.start + self.items[span.start..].iter().take_while(|&&item| keep(item)).count();
        let mut end = first_gap;
        for index in first_gap..span.end {
            self.items[end] = self.items[index];
            end += usize::from(keep(self.items[end]));
        }
        self.items.truncate(end);
        self.ends[last] = end as u32;
        &self.items[span.start..]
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
