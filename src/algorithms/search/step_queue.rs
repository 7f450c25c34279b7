//! A priority queue for a search whose moves have few distinct costs, which gives all the cheapest items at once.
//!
//! What is queued at one of those costs beyond the present stays in order by itself. So each cost has a plain line,
//! and no item is ever sorted or moved.

use std::collections::VecDeque;

struct Line<T> {
    /// What its items cost beyond the batch that queued them.
    step: u64,
    items: Vec<T>,
    /// How many items at the front have been given out, and how many have been put in groups.
    taken: usize,
    grouped: usize,
    /// The cost of each group that waits, and how many items it has.
    groups: VecDeque<(u64, usize)>,
}

pub struct StepQueue<T> {
    now: u64,
    lines: Vec<Line<T>>,
}

impl<T: Copy> StepQueue<T> {
    /// Takes the costs of moves, in rising order. The present cost starts at 0.
    pub fn new(steps: impl IntoIterator<Item = u64>) -> Self {
        let line = |step| Line { step, items: Vec::new(), taken: 0, grouped: 0, groups: VecDeque::new() };
        Self { now: 0, lines: steps.into_iter().map(line).collect() }
    }

    /// Adds an item that costs more than the latest batch by the step with this index.
    #[inline(always)]
    pub fn push(&mut self, step: usize, item: T) {
        self.lines[step].items.push(item);
    }

    /// The list that [`StepQueue::push`] adds to. It is only to be added to.
    #[inline(always)]
    pub fn line(&mut self, step: usize) -> &mut Vec<T> {
        &mut self.lines[step].items
    }

    /// Takes the latest batch to be of this cost. Nothing may be waiting.
    pub fn skip_to(&mut self, cost: u64) {
        self.now = cost;
    }

    /// Replaces `batch` by all the cheapest items, in the order that they came, and gives their cost.
    #[inline]
    pub fn pop_all(&mut self, batch: &mut Vec<T>) -> Option<u64> {
        let mut least = u64::MAX;
        for line in &mut self.lines {
            if line.grouped < line.items.len() {
                line.groups.push_back((self.now + line.step, line.items.len() - line.grouped));
                line.grouped = line.items.len();
            }
            least = line.groups.front().map_or(least, |&(cost, _)| cost.min(least));
        }
        self.now = (least != u64::MAX).then_some(least)?;
        batch.clear();
        // Of the groups that fall due together, the dearer were queued earlier.
        for line in self.lines.iter_mut().rev() {
            while let Some((_, count)) = line.groups.pop_front_if(|group| group.0 == least) {
                line.take(count, batch);
            }
        }
        Some(least)
    }
}

impl<T: Copy> Line<T> {
    #[inline]
    fn take(&mut self, count: usize, batch: &mut Vec<T>) {
        if count == self.items.len() && batch.is_empty() {
            std::mem::swap(&mut self.items, batch);
            self.grouped = 0;
            return;
        }
        batch.extend_from_slice(&self.items[self.taken..][..count]);
        self.taken += count;
        if 2 * self.taken >= self.items.len() {
            self.items.drain(..self.taken);
            self.grouped -= std::mem::take(&mut self.taken);
        }
    }
}
