//! The value of an expression in all configurations at once, and the ways between its forms.

use std::rc::Rc;

use super::cases::{ValueCases, sort_by_value};
use super::draft::Draft;
use super::limits::{NEEDS_WHOLE_RANGE, NO_CIRCUIT, bounded, product};
use super::total::Total;
use crate::algorithms::sat::Lit;
use crate::engines::Attempt;
use crate::language::rules::Value;

/// The most values for which a weighted sum is turned into cases.
const MAX_SUM_CASES: usize = 1024;

#[derive(Clone)]
pub enum Term {
    /// The same in every configuration.
    Known(Value),
    Truth(Lit),
    Cases(Rc<ValueCases>),
    /// A chosen number whose last case stands for that value and all above it. What is said of that case may let
    /// through too much, so a solution that takes it is not to be trusted.
    Capped(Rc<ValueCases>),
    Total(Rc<Total>),
    List(Rc<[GuardedValue]>),
}

/// A value that takes part where a literal holds.
pub type GuardedValue = (Lit, Term);

impl From<Lit> for Term {
    fn from(lit: Lit) -> Self {
        match lit {
            Lit::TRUE | Lit::FALSE => Self::Known(Value::Bool(lit == Lit::TRUE)),
            _ => Self::Truth(lit),
        }
    }
}

impl From<Total> for Term {
    fn from(total: Total) -> Self {
        match total.infinite {
            Lit::TRUE => Self::Known(Value::Infinite),
            Lit::FALSE if total.terms.is_empty() && total.numbers.is_empty() => Self::int(total.constant),
            _ => Self::Total(Rc::new(total)),
        }
    }
}

impl Term {
    pub const fn int(number: i64) -> Self {
        Self::Known(Value::Int(number))
    }

    /// The literal of a condition.
    pub fn truth(&self) -> Lit {
        match self {
            Self::Known(value) => value.is_true().into(),
            Self::Truth(lit) => *lit,
            Self::Cases(cases) => cases.is(&Value::Bool(true)),
            Self::Capped(_) | Self::Total(_) | Self::List(_) => unreachable!("the checker has seen to the types"),
        }
    }

    pub fn to_int(&self) -> Option<i64> {
        if let Self::Known(value) = self { value.to_int() } else { None }
    }
}

impl Draft<'_> {
    /// The term with these options, in any order and with repeats. Exactly one of their literals must hold.
    pub fn one_of(&mut self, mut options: Vec<(Value, Lit)>) -> Term {
        options.retain(|option| self.settled(option.1) != Lit::FALSE);
        sort_by_value(&mut options);
        let same_values: Vec<_> = options.chunk_by(|one, other| one.0 == other.0).collect();
        match same_values[..] {
            // No configuration is left, so any value will do.
            [] => Term::int(0),
            [only] => Term::Known(only[0].0.clone()),
            _ => {
                let merge = |same: &[(Value, Lit)]| (same[0].0.clone(), self.or(same.iter().map(|option| option.1)));
                let merged = same_values.into_iter().map(merge).collect();
                Term::Cases(self.new_cases(merged))
            }
        }
    }

    /// Anything but a list that varies, as cases.
    pub fn cases(&mut self, term: &Term) -> Attempt<Rc<ValueCases>> {
        match term {
            Term::Known(value) => Ok(self.new_cases(vec![(value.clone(), Lit::TRUE)])),
            Term::Truth(lit) => Ok(self.new_cases(vec![(Value::Bool(false), !*lit), (Value::Bool(true), *lit)])),
            Term::Cases(cases) => Ok(Rc::clone(cases)),
            Term::Capped(_) => Err(NEEDS_WHOLE_RANGE.into()),
            Term::Total(total) => self.cases_of_total(total).and_then(|term| self.cases(&term)),
            Term::List(_) => Err(NO_CIRCUIT.into()),
        }
    }

    fn cases_of_total(&mut self, total: &Total) -> Attempt<Term> {
        if let ([], [(weight, number)], Lit::FALSE) = (&total.terms[..], &total.numbers[..], total.infinite) {
            return self.scaled(number, *weight, total.constant);
        }
        let total = self.flattened(total)?;
        total.range()?;
        let mut sums = vec![total.constant];
        for &(weight, _) in &total.terms {
            sums.extend(sums.clone().iter().map(|sum| sum + weight));
            sums.sort_unstable();
            sums.dedup();
            if sums.len() > MAX_SUM_CASES {
                return Err(NO_CIRCUIT.into());
            }
        }
        let (mut options, mut beyond) = (vec![(Value::Infinite, total.infinite)], Lit::FALSE);
        for &sum in sums.iter().rev() {
            let reached = self.reaches(&total, sum)?;
            self.clause([!beyond, reached]);
            options.push((Value::Int(sum), self.and([reached, !beyond, !total.infinite])));
            beyond = reached;
        }
        Ok(self.one_of(options))
    }

    /// `weight * number + constant`.
    pub(super) fn scaled(&mut self, number: &Rc<ValueCases>, weight: i64, constant: i64) -> Attempt<Term> {
        if (weight, constant) == (1, 0) {
            return Ok(Term::Cases(Rc::clone(number)));
        }
        let scale =
            |(value, lit): &(Value, Lit)| Ok((Value::Int(product(weight, bounded(value.to_int())?)? + constant), *lit));
        Ok(self.one_of(number.options.iter().map(scale).collect::<Attempt<_>>()?))
    }

    /// Holds when the value is that of the option with this index, or a later one.
    pub(super) fn rung(&mut self, cases: &ValueCases, index: usize) -> Lit {
        let options = &cases.options;
        match index {
            0 => return Lit::TRUE,
            _ if index >= options.len() => return Lit::FALSE,
            1 => return !options[0].1,
            _ if index + 1 == options.len() => return options[index].1,
            _ => {}
        }
        let ladder = cases.ladder.get_or_init(|| {
            let mut ladder = vec![Lit::FALSE; options.len() + 1];
            for index in (2..options.len()).rev() {
                ladder[index] = self.or([options[index].1, ladder[index + 1]]);
                self.clause([!ladder[index], !options[index - 1].1]);
            }
            self.clause([!ladder[2], !options[0].1]);
            self.clause([ladder[2], options[1].1, options[0].1]);
            ladder
        });
        ladder[index]
    }

    /// A total with its numbers written out as terms: one for each step from a value to the next.
    pub fn flattened(&mut self, total: &Total) -> Attempt<Total> {
        let mut flat = Total { numbers: Vec::new(), terms: total.terms.clone(), ..*total };
        for (weight, number) in &total.numbers {
            let mut below = 0;
            for (index, value) in number.values().enumerate() {
                let value = bounded(value.to_int())?;
                let rung = self.rung(number, index);
                flat.add(product(*weight, value - below)?, self.settled(rung))?;
                below = value;
            }
        }
        Ok(flat)
    }

    /// Holds when the finite part of a flattened total is at least `bound`.
    pub fn reaches(&mut self, total: &Total, bound: i64) -> Attempt<Lit> {
        let [least, most] = total.range()?;
        let lightest = total.terms.iter().map(|term| term.0.abs()).min().unwrap_or(0);
        let gains = total.terms.iter().map(|&(weight, lit)| if weight > 0 { lit } else { !lit });
        Ok(match () {
            _ if bound <= least || bound > most => (bound <= least).into(),
            _ if bound <= least + lightest => self.or(gains),
            _ if bound > most - lightest => self.and(gains),
            _ => self.model.reaches(&total.terms, bound - total.constant),
        })
    }

    /// Adds `weight` times a number to a total, in the solutions where `guard` holds. A condition is 1 or 0.
    pub fn add_to(&mut self, total: &mut Total, weight: i64, guard: Lit, term: &Term) -> Attempt<()> {
        match term {
            _ if guard == Lit::FALSE => {}
            Term::Known(Value::Infinite) => total.infinite = self.or([total.infinite, guard]),
            Term::Known(Value::Bool(holds)) => total.add(if *holds { weight } else { 0 }, guard)?,
            Term::Known(value) => total.add(product(weight, bounded(value.to_int())?)?, guard)?,
            Term::Truth(lit) => total.add(weight, self.and([guard, *lit]))?,
            Term::Cases(cases) if cases.values().all(|value| value.to_int().is_some()) => {
                let number = Total { numbers: vec![(1, Rc::clone(cases))], ..Total::default() };
                self.add_total(total, weight, guard, &number)?;
            }
            Term::Cases(cases) => {
                for (value, lit) in &cases.options {
                    let taken = self.and([guard, *lit]);
                    self.add_to(total, weight, taken, &Term::Known(value.clone()))?;
                }
            }
            Term::Total(other) => self.add_total(total, weight, guard, other)?,
            Term::Capped(_) => return Err(NEEDS_WHOLE_RANGE.into()),
            Term::List(_) => unreachable!("the checker has seen to the types"),
        }
        Ok(())
    }

    fn add_total(&mut self, total: &mut Total, weight: i64, guard: Lit, other: &Total) -> Attempt<()> {
        if guard != Lit::TRUE && !other.numbers.is_empty() {
            let flat = self.flattened(other)?;
            return self.add_total(total, weight, guard, &flat);
        }
        for (own, lit) in other.with_constant() {
            total.add(product(weight, own)?, if guard == Lit::TRUE { lit } else { self.and([guard, lit]) })?;
        }
        for (own, number) in other.numbers.iter().filter(|_| weight != 0) {
            total.numbers.push((product(weight, *own)?, Rc::clone(number)));
        }
        if other.infinite != Lit::FALSE {
            let infinite = self.and([guard, other.infinite]);
            total.infinite = self.or([total.infinite, infinite]);
        }
        Ok(())
    }

    /// A number as a flattened total.
    pub fn total(&mut self, term: &Term) -> Attempt<Total> {
        let mut total = Total::default();
        self.add_to(&mut total, 1, Lit::TRUE, term)?;
        self.flattened(&total)
    }

    /// The value of the one item whose literal holds.
    pub fn select(&mut self, mut items: Vec<GuardedValue>) -> Attempt<Term> {
        items.retain(|item| self.settled(item.0) != Lit::FALSE);
        let any = |test: fn(&Term) -> bool| items.iter().any(|item| test(&item.1));
        if let [(_, only)] = &items[..] {
            Ok(only.clone())
        } else if any(|term| matches!(term, Term::Truth(_) | Term::Known(Value::Bool(_)))) {
            let ways: Vec<Lit> = items.iter().map(|(taken, term)| self.and([*taken, term.truth()])).collect();
            Ok(self.or(ways).into())
        } else if any(|term| matches!(term, Term::Total(_))) {
            let mut total = Total::default();
            items.iter().try_for_each(|(taken, term)| self.add_to(&mut total, 1, *taken, term))?;
            Ok(total.into())
        } else if any(|term| matches!(term, Term::List(_) | Term::Known(Value::List(_)))) {
            let mut joined = Vec::new();
            for (taken, list) in &items {
                joined.extend(
                    self.items(list)?.iter().map(|(present, item)| (self.and([*taken, *present]), item.clone())),
                );
            }
            Ok(Term::List(joined.into()))
        } else {
            let mut options = Vec::new();
            for (taken, term) in &items {
                options.extend(
                    self.cases(term)?.options.iter().map(|(value, lit)| (value.clone(), self.and([*taken, *lit]))),
                );
            }
            Ok(self.one_of(options))
        }
    }
}
