//! The pairs of facts that no route has together. Planners know this as h-squared.
//!
//! A pair is marked if the first state has it, or an operator could bring it about from facts whose pairs
//! are all marked. By induction every pair of every state that can be reached is marked. The same, with the
//! operators turned round and from the facts that may finish, marks every pair of a state that can still finish.

use super::model::{FactId, GroundModel, GroundOperator};
use crate::base::bits::ones;
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::engines::actions::local::ItemLayer;

/// A symmetric matrix of bits, with a fact's own bit set if it can hold at all.
#[derive(Clone, PartialEq)]
pub struct FactPairs {
    width: usize,
    words: Vec<u64>,
}

impl FactPairs {
    fn none(facts: usize) -> Self {
        let width = facts.div_ceil(64);
        Self { width, words: vec![0; width * facts] }
    }

    pub fn has(&self, one: FactId, other: FactId) -> bool {
        self.row(one)[other as usize / 64] >> (other % 64) & 1 == 1
    }

    fn row(&self, fact: FactId) -> &[u64] {
        &self.words[fact as usize * self.width..][..self.width]
    }

    fn add(&mut self, one: FactId, other: FactId) {
        for (row, col) in [(one, other), (other, one)] {
            self.words[row as usize * self.width + col as usize / 64] |= 1 << (col % 64);
        }
    }

    pub fn has_all(&self, facts: impl Iterator<Item = FactId> + Clone) -> bool {
        facts.clone().all(|one| facts.clone().all(|other| self.has(one, other)))
    }

    /// The pairs that a state on a route from the first state to a finish may have.
    pub fn on_routes(model: &GroundModel, can_finish: &[bool], places: usize, watch: &Watch) -> Result<Self> {
        let mut first = Self::none(model.facts.len());
        model.first.iter().for_each(|&one| model.first.iter().for_each(|&other| first.add(one, other)));
        let mut covering = vec![0; places * first.width];
        for fact in 0..model.facts.len() {
            for cell in model.solid_cells(fact as FactId) {
                covering[cell.index() * first.width + fact / 64] |= 1 << (fact % 64);
            }
        }
        let reached = first.closed(&model.operators, None, &covering, watch)?;

        let mut last = Self::none(model.facts.len());
        let finishing = || (0..).zip(can_finish).filter(|(_, can)| **can).map(|(fact, _)| fact);
        finishing().for_each(|one| {
            finishing().filter(|&other| reached.has(one, other)).for_each(|other| last.add(one, other))
        });
        let turned = |operator| {
            let mut inverse = model.inverse(operator);
            // A mark that was put down may have been there already.
            let is_mark = |fact: &FactId| model.sorts[model.sort_of(*fact)].layer != ItemLayer::Solid;
            inverse.changes.iter_mut().for_each(|(from, _)| *from = from.filter(|fact| !is_mark(fact)));
            inverse
        };
        last.closed(&model.operators.iter().map(turned).collect::<Vec<_>>(), Some(&reached), &covering, watch)
    }

    /// Marks all that the operators can bring about, among the pairs of `within`.
    fn closed(
        mut self,
        operators: &[GroundOperator],
        within: Option<&Self>,
        covering: &[u64],
        watch: &Watch,
    ) -> Result<Self> {
        let width = self.width;
        let (mut known, mut bystanders) = (vec![0; width], vec![0; width]);
        let facts = self.words.len().checked_div(width).unwrap_or(0) as FactId;
        (0..facts).filter(|&fact| self.has(fact, fact)).for_each(|fact| known[fact as usize / 64] |= 1 << (fact % 64));
        let mut order: Vec<&GroundOperator> = operators.iter().collect();
        order.retain(|operator| within.is_none_or(|within| within.has_all(operator.results())));
        loop {
            watch.spend(order.len() * width)?;
            let mut has_grown = false;
            for operator in &order {
                if !self.has_all(operator.needs.iter().copied()) {
                    continue;
                }
                bystanders.copy_from_slice(&known);
                for &need in &operator.needs {
                    bystanders.iter_mut().zip(self.row(need)).for_each(|(word, row)| *word &= row);
                }
                for cell in &operator.free {
                    bystanders.iter_mut().zip(&covering[cell.index() * width..]).for_each(|(word, on)| *word &= !on);
                }
                operator.removed().for_each(|gone| bystanders[gone as usize / 64] &= !(1 << (gone % 64)));
                operator.added().for_each(|new| bystanders[new as usize / 64] |= 1 << (new % 64));
                for new in operator.added() {
                    known[new as usize / 64] |= 1 << (new % 64);
                    for (at, word) in bystanders.iter().enumerate() {
                        let fresh = word & !self.row(new)[at] & within.map_or(u64::MAX, |within| within.row(new)[at]);
                        has_grown |= fresh != 0;
                        ones(fresh).for_each(|bit| self.add(new, (64 * at + bit) as FactId));
                    }
                }
            }
            if !has_grown {
                return Ok(self);
            }
            // News travels along the order, so that takes turns in each direction.
            order.reverse();
        }
    }
}
