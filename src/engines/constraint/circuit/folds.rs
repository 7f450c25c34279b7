//! The functions over cells, on items that may or may not take part.

use std::rc::Rc;

use super::cases::sort_by_value;
use super::draft::Draft;
use super::term::{GuardedValue, Term};
use super::total::Total;
use crate::algorithms::sat::Lit;
use crate::base::error::Span;
use crate::engines::Attempt;
use crate::language::rules::{Arithmetic, Comparison, Value};

/// A weighted sum with more terms than this is compared as it is, and not by its cases.
const MAX_TERMS_FOR_CASES: usize = 8;

fn has_few_cases(item: &GuardedValue) -> bool {
    match &item.1 {
        Term::Known(_) | Term::Truth(_) | Term::Cases(_) | Term::Capped(_) => true,
        Term::Total(total) => total.terms.len() + total.numbers.len() <= MAX_TERMS_FOR_CASES,
        Term::List(_) => false,
    }
}

impl Draft<'_> {
    /// Each value, in rising order, with a literal for each item that may take part and have it.
    fn holders(&mut self, items: &[GuardedValue]) -> Attempt<Vec<(Value, Lit)>> {
        let mut holders = Vec::with_capacity(items.len());
        for (present, term) in items {
            self.step()?;
            match term {
                Term::Known(value) => holders.push((value.clone(), *present)),
                Term::Cases(cases) if *present == Lit::TRUE => holders.extend_from_slice(&cases.options),
                _ => holders.extend(
                    self.cases(term)?.options.iter().map(|(value, lit)| (value.clone(), self.and([*present, *lit]))),
                ),
            }
        }
        sort_by_value(&mut holders);
        Ok(holders)
    }

    /// For each two items, a literal that holds when both take part and are equal.
    fn clashes(&mut self, items: &[GuardedValue]) -> Attempt<Vec<Lit>> {
        let mut clashes = Vec::new();
        for (index, (present, term)) in items.iter().enumerate() {
            for (also_present, other) in &items[..index] {
                self.step()?;
                let equal = self.equal(term, other)?;
                clashes.push(self.and([*present, *also_present, equal]));
            }
        }
        Ok(clashes)
    }

    pub fn distinct(&mut self, items: &[GuardedValue]) -> Attempt<Lit> {
        let mut repeats = Vec::new();
        if items.iter().all(has_few_cases) {
            for same in self.holders(items)?.chunk_by(|one, other| one.0 == other.0) {
                let mut count = Total::default();
                same.iter().try_for_each(|holder| count.add(1, holder.1))?;
                repeats.push(self.reaches(&count, 2)?);
            }
        } else {
            repeats = self.clashes(items)?;
        }
        Ok(!self.or(repeats))
    }

    /// With as many items as values, each value is also demanded to occur.
    pub fn demand_distinct(&mut self, items: &[GuardedValue]) -> Attempt<()> {
        if !items.iter().all(has_few_cases) {
            self.clashes(items)?.into_iter().for_each(|clash| self.demand([!clash]));
            return Ok(());
        }
        let (holders, condition) = (self.holders(items)?, self.unexcused());
        let by_value = holders.chunk_by(|one, other| one.0 == other.0);
        let certain = items.iter().filter(|item| item.0 == Lit::TRUE);
        let (values, needed) = (by_value.clone().count(), certain.clone().count());
        if needed > values {
            self.demand([]);
        }
        for same in by_value.filter(|same| same.len() > 1 || needed >= values) {
            let lits = same.iter().map(|holder| holder.1);
            match (condition, lits.clone().position(|lit| lit == Lit::TRUE)) {
                (_, Some(holder)) => {
                    lits.enumerate().filter(|(index, _)| *index != holder).for_each(|(_, lit)| self.demand([!lit]))
                }
                (Lit::TRUE, None) => {
                    let mut open: Vec<Lit> =
                        lits.map(|lit| self.settled(lit)).filter(|&lit| lit != Lit::FALSE).collect();
                    self.clause(open.iter().copied().chain([(needed < values).into()]));
                    self.at_most_one(&mut open);
                }
                _ => self.model.at_most_if(condition, &lits.map(|lit| (1, lit)).collect::<Vec<_>>(), 1),
            }
        }
        let numbers = certain.filter_map(|item| if let Term::Cases(cases) = &item.1 { Some(cases) } else { None });
        self.note_distinct(numbers);
        Ok(())
    }

    /// The least item, or the greatest. With no item it is `default`.
    pub fn extreme(&mut self, comparison: Comparison, items: &[GuardedValue], default: Value) -> Attempt<Term> {
        if !items.iter().all(has_few_cases) {
            let (mut best, mut is_begun) = (Term::Known(default), Lit::FALSE);
            for (present, term) in items {
                let beats = self.compare(comparison, term, &best)?;
                let leads = self.or([!is_begun, beats]);
                let is_best = self.and([*present, leads]);
                best = self.select(vec![(is_best, term.clone()), (!is_best, best)])?;
                is_begun = self.or([is_begun, *present]);
                self.check()?;
            }
            return Ok(best);
        }
        let mut holders = self.holders(items)?;
        if comparison == Comparison::Greater {
            holders.reverse();
        }
        let (mut options, mut is_beaten) = (Vec::new(), Lit::FALSE);
        for same in holders.chunk_by(|one, other| one.0 == other.0) {
            let occurs = self.or(same.iter().map(|holder| holder.1));
            options.push((same[0].0.clone(), self.and([occurs, !is_beaten])));
            is_beaten = self.or([is_beaten, occurs]);
        }
        options.push((default, !is_beaten));
        Ok(self.one_of(options))
    }

    pub fn product(&mut self, items: &[GuardedValue], span: Span) -> Attempt<Term> {
        let mut product = Term::int(1);
        for (present, term) in items {
            let factor = self.select(vec![(*present, term.clone()), (!*present, Term::int(1))])?;
            product = self.tabulate(&[product, factor], &|both| both[0].apply(Arithmetic::Multiply, &both[1], span))?;
        }
        Ok(product)
    }

    /// The lengths of the stretches of items that hold. Each stands where its stretch ends.
    pub fn runs(&mut self, items: &[GuardedValue]) -> Attempt<Term> {
        // By length, whether the latest stretch is that long so far.
        let mut lengths = vec![Lit::TRUE];
        let mut runs = Vec::new();
        for (present, holds) in
            items.iter().map(|(present, term)| (*present, term.truth())).chain([(Lit::TRUE, Lit::FALSE)])
        {
            self.check()?;
            let (goes_on, ends) = (self.and([present, holds]), self.and([present, !holds]));
            let length = self.one_of(lengths.iter().enumerate().map(|(length, &lit)| (length.into(), lit)).collect());
            runs.push((self.and([ends, !lengths[0]]), length));
            let grown: Vec<Lit> = lengths.iter().map(|&lit| self.and([goes_on, lit])).collect();
            lengths.push(Lit::FALSE);
            for (length, arrives) in lengths.iter_mut().zip([ends].into_iter().chain(grown)) {
                let stays = self.and([!present, *length]);
                *length = self.or([stays, arrives]);
            }
        }
        runs.retain(|run| run.0 != Lit::FALSE);
        Ok(Term::List(Rc::from(runs)))
    }
}
