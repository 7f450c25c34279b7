//! Demands on a total.
//!
//! In general a total gets a lower and an upper bound. That says little about numbers that must all
//! differ: two digits that add up to 4 are 1 and 3, though 2 is within the bounds. So for those, the
//! sets of values that have the right total are listed, and one of them is chosen.

use std::rc::Rc;

use super::cases::ValueCases;
use super::draft::Draft;
use super::limits::bounded;
use super::total::Total;
use crate::algorithms::sat::Lit;
use crate::engines::Attempt;
use crate::language::rules::{Comparison, Value};

/// Sets are listed only from this many values, and only if there are this few of them.
const MAX_VALUES: usize = 16;
const MAX_SETS: usize = 200;

impl Draft<'_> {
    /// Demands that a finite total compare so with 0. The comparison is not `!=`.
    pub(super) fn demand_sum(&mut self, comparison: Comparison, total: Total) -> Attempt<()> {
        let weight = total.numbers.first().map_or(0, |number| number.0);
        let is_plain =
            weight.abs() == 1 && total.terms.is_empty() && total.numbers.iter().all(|number| number.0 == weight);
        if is_plain && comparison == Comparison::Equal && self.excuses.is_empty() {
            self.waiting_sums
                .push((total.numbers.into_iter().map(|number| number.1).collect(), -total.constant * weight));
            return Ok(());
        }
        let condition = self.unexcused();
        self.bound(condition, comparison, &total)
    }

    fn bound(&mut self, condition: Lit, comparison: Comparison, total: &Total) -> Attempt<()> {
        let flat;
        let total = if total.numbers.is_empty() {
            total
        } else {
            flat = self.flattened(total)?;
            &flat
        };
        let [less, equal, greater] = comparison.acceptance();
        let (tie, margin) = (-total.constant, i64::from(!equal));
        if !less {
            self.model.at_least_if(condition, &total.terms, tie + margin);
        }
        if !greater {
            self.model.at_most_if(condition, &total.terms, tie - margin);
        }
        Ok(())
    }

    /// Adds the sums that have been waiting.
    pub fn finish_sums(&mut self) -> Attempt<()> {
        for (numbers, sum) in std::mem::take(&mut self.waiting_sums) {
            self.step()?;
            if !self.choose_set(&numbers, sum)? {
                let numbers = numbers.into_iter().map(|number| (1, number)).collect();
                self.bound(Lit::TRUE, Comparison::Equal, &Total { constant: -sum, numbers, ..Total::default() })?;
            }
        }
        Ok(())
    }

    /// Says whether the numbers all differ and have few enough sets of values.
    fn choose_set(&mut self, numbers: &[Rc<ValueCases>], sum: i64) -> Attempt<bool> {
        let differs_from_earlier =
            |(index, number): (usize, &Rc<ValueCases>)| numbers[..index].iter().all(|other| number.differs_from(other));
        if numbers.len() > MAX_VALUES || !numbers.iter().enumerate().all(differs_from_earlier) {
            return Ok(false);
        }
        let values = numbers.iter().flat_map(|number| number.values()).map(|value| bounded(value.to_int()));
        let mut values: Vec<i64> = values.collect::<Attempt<_>>()?;
        values.sort_unstable();
        values.dedup();
        let mut sets = Vec::new();
        if values.len() <= MAX_VALUES {
            push_sets(&values, numbers.len(), sum.into(), 0, &mut sets);
        }
        if values.len() > MAX_VALUES || sets.len() > MAX_SETS {
            return Ok(false);
        }
        let taken: Vec<Lit> =
            sets.iter().map(|_| if sets.len() == 1 { Lit::TRUE } else { self.model.variable() }).collect();
        self.clause(taken.iter().copied());
        for (index, value) in values.into_iter().map(Value::Int).enumerate() {
            let holders = numbers.iter().map(|number| number.is(&value));
            let sets_where = |is_in: bool| {
                sets.iter().zip(&taken).filter(move |(set, _)| (*set >> index & 1 == 1) == is_in).map(|(_, &lit)| lit)
            };
            let is_used = if sets_where(false).next().is_none() { Lit::TRUE } else { self.or(sets_where(true)) };
            sets_where(false).for_each(|lit| self.clause([!lit, !is_used]));
            holders.clone().for_each(|holder| self.clause([!holder, is_used]));
            self.clause(holders.chain([!is_used]));
        }
        Ok(true)
    }
}

/// Adds each way to extend `set` by `size` of the values, which rise, so that they add up to `sum`. A set has a bit for each index.
fn push_sets(values: &[i64], size: usize, sum: i128, set: u32, sets: &mut Vec<u32>) {
    let total = |values: &[i64]| values.iter().map(|&value| i128::from(value)).sum::<i128>();
    if size > values.len() || sum < total(&values[..size]) || sum > total(&values[values.len() - size..]) {
        return;
    }
    match values.split_last() {
        Some((&last, rest)) if size > 0 => {
            push_sets(rest, size - 1, sum - i128::from(last), set | 1 << rest.len(), sets);
            push_sets(rest, size, sum, set, sets);
        }
        _ => sets.push(set),
    }
}
