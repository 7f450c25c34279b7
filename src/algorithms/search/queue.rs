//! A priority queue for keys that never fall below the last one taken: a radix heap in base 64.
//!
//! An item lies at the highest digit in which its key differs from the last, and moves down as that
//! catches up. With small costs it hardly moves at all, and huge costs need no other queue.

const DIGIT_BITS: u32 = 6;
const BASE: usize = 1 << DIGIT_BITS;

pub struct Queue<T> {
    last: u64,
    len: usize,
    /// By level, the digits whose bucket holds something.
    occupied: Vec<u64>,
    /// By level, then digit.
    buckets: Vec<Vec<(u64, T)>>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Queue<T> {
    pub fn new() -> Self {
        Self { last: 0, len: 0, occupied: Vec::new(), buckets: Vec::new() }
    }

    /// Empties the queue and keeps its memory. Keys may start from 0 again.
    pub fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.occupied.fill(0);
        (self.last, self.len) = (0, 0);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, item: T) {
        self.len += 1;
        self.file(key, item);
    }

    #[inline(always)]
    fn file(&mut self, key: u64, item: T) {
        let level = ((key ^ self.last) | 1).ilog2() / DIGIT_BITS;
        let (digit, level) = ((key >> (level * DIGIT_BITS)) as usize % BASE, level as usize);
        if level >= self.occupied.len() {
            self.occupied.resize(level + 1, 0);
            self.buckets.resize_with((level + 1) * BASE, Vec::new);
        }
        self.occupied[level] |= 1 << digit;
        self.buckets[level * BASE + digit].push((key, item));
    }

    /// An item with the least key; of those, one that came late.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, T)> {
        loop {
            let level = self.occupied.iter().position(|&digits| digits != 0)?;
            let index = level * BASE + self.occupied[level].trailing_zeros() as usize;
            let bucket = &mut self.buckets[index];
            if level > 0 && bucket.len() > 1 {
                self.spread(level, index);
                continue;
            }
            let (key, item) = bucket.pop()?;
            self.occupied[level] &= !(u64::from(bucket.is_empty()) << (index % BASE));
            (self.last, self.len) = (key, self.len - 1);
            return Some((key, item));
        }
    }

    /// Replaces `batch` by all the items with the least key, in the order that they came, and gives that key.
    pub fn pop_all(&mut self, batch: &mut Vec<(u64, T)>) -> Option<u64> {
        loop {
            let level = self.occupied.iter().position(|&digits| digits != 0)?;
            let index = level * BASE + self.occupied[level].trailing_zeros() as usize;
            if level > 0 && self.buckets[index].len() > 1 {
                self.spread(level, index);
                continue;
            }
            batch.clear();
            std::mem::swap(batch, &mut self.buckets[index]);
            self.occupied[level] &= !(1 << (index % BASE));
            (self.last, self.len) = (batch[0].0, self.len - batch.len());
            return Some(self.last);
        }
    }

    /// Moves the first bucket of the lowest level that holds any to the levels below.
    fn spread(&mut self, level: usize, index: usize) {
        let mut items = std::mem::take(&mut self.buckets[index]);
        self.occupied[level] &= !(1 << (index % BASE));
        self.last = items.iter().map(|(key, _)| *key).min().unwrap_or(self.last);
        items.drain(..).for_each(|(key, item)| self.file(key, item));
        self.buckets[index] = items;
    }
}
