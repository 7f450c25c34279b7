//! Lists whose items may or may not be there.

use std::rc::Rc;

use super::draft::Draft;
use super::limits::NO_CIRCUIT;
use super::term::{GuardedValue, Term};
use super::total::Total;
use crate::algorithms::sat::Lit;
use crate::engines::Attempt;
use crate::language::rules::{Comparison, Value};

impl Draft<'_> {
    pub(super) fn items(&self, list: &Term) -> Attempt<Rc<[GuardedValue]>> {
        match list {
            Term::List(items) => Ok(Rc::clone(items)),
            Term::Known(Value::List(items)) => {
                Ok(items.iter().map(|item| (Lit::TRUE, Term::Known(item.clone()))).collect())
            }
            _ => Err(NO_CIRCUIT.into()),
        }
    }

    pub(super) fn size(items: &[GuardedValue]) -> Attempt<Total> {
        let mut size = Total::default();
        items.iter().try_for_each(|item| size.add(1, item.0))?;
        Ok(size)
    }

    /// The list without its gaps: the item with index k is there when the list has more than k.
    fn packed(&mut self, items: &mut dyn Iterator<Item = &GuardedValue>) -> Attempt<Vec<GuardedValue>> {
        // By index: whether so many items have been there so far, and the items that may land on it.
        let (mut counts, mut landings) = (vec![Lit::TRUE], Vec::<Vec<GuardedValue>>::new());
        for (present, term) in items {
            self.check()?;
            landings.push(Vec::new());
            let mut arrives = Lit::FALSE;
            for (count, landed) in counts.iter_mut().zip(&mut landings) {
                let (lands, stays) = (self.and([*count, *present]), self.and([*count, !*present]));
                landed.extend((lands != Lit::FALSE).then(|| (lands, term.clone())));
                *count = self.or([stays, arrives]);
                arrives = lands;
            }
            counts.push(arrives);
        }
        let mut packed = Vec::new();
        for mut landed in landings.into_iter().filter(|landed| !landed.is_empty()) {
            let is_short = self.or(counts[..=packed.len()].iter().copied());
            // Where there is no item, any value of the right type will do.
            landed[0].0 = self.or([landed[0].0, is_short]);
            packed.push((!is_short, self.select(landed)?));
        }
        Ok(packed)
    }

    pub(super) fn equal_lists(&mut self, left: &Term, right: &Term) -> Attempt<Lit> {
        let (left, right) = (self.items(left)?, self.items(right)?);
        let (left, right) = (self.packed(&mut left.iter())?, self.packed(&mut right.iter())?);
        let surplus = left.iter().skip(right.len()).chain(right.iter().skip(left.len()));
        let mut differences: Vec<Lit> = surplus.map(|item| item.0).collect();
        for ((present, one), (also_present, other)) in left.iter().zip(&right) {
            let equal = self.equal(one, other)?;
            differences.extend([self.differ(*present, *also_present), self.and([*present, !equal])]);
        }
        Ok(!self.or(differences))
    }

    /// `L[I]`, if every index that it may have is in range.
    pub(super) fn item(&mut self, items: &[GuardedValue], index: &Term) -> Attempt<Term> {
        let mut ways = Vec::new();
        for (index, taken) in &self.cases(index)?.options {
            let index = index.to_int().filter(|&index| index != 0).ok_or(NO_CIRCUIT)?;
            let packed =
                if index > 0 { self.packed(&mut items.iter())? } else { self.packed(&mut items.iter().rev())? };
            match usize::try_from(index.unsigned_abs() - 1).ok().and_then(|offset| packed.get(offset)) {
                Some((Lit::TRUE, item)) => ways.push((*taken, item.clone())),
                _ => return Err(NO_CIRCUIT.into()),
            }
        }
        self.select(ways)
    }

    /// For each value in rising order, as many copies as there are items that have it.
    pub(super) fn sorted(&mut self, items: &[GuardedValue]) -> Attempt<Term> {
        let mut values = Vec::new();
        for (_, term) in items {
            values.extend(self.cases(term)?.values().cloned());
        }
        values.sort_unstable();
        values.dedup();
        let mut sorted = Vec::new();
        for value in values.into_iter().map(Term::Known) {
            self.check()?;
            let mut count = Total::default();
            for (present, term) in items {
                let equal = self.compare(Comparison::Equal, term, &value)?;
                count.add(1, self.and([*present, equal]))?;
            }
            for copy in 1..=count.range()?[1] {
                sorted.push((self.reaches(&count, copy)?, value.clone()));
            }
        }
        Ok(Term::List(sorted.into()))
    }
}
