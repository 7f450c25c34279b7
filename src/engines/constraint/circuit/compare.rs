//! Comparisons of terms: as a literal, or demanded outright, which takes fewer clauses.

use std::rc::Rc;

use super::cases::ValueCases;
use super::draft::{Definition, Draft};
use super::limits::NEEDS_WHOLE_RANGE;
use super::term::Term;
use super::total::Total;
use crate::algorithms::sat::Lit;
use crate::engines::Attempt;
use crate::language::rules::{Comparison, Value};

/// A comparison of numbers, in the form that suits it best.
enum Sides {
    Terms([Term; 2]),
    /// The left side less the right, and for each side whether it is infinite.
    Difference(Total, [Lit; 2]),
}

impl Draft<'_> {
    pub fn equal(&mut self, left: &Term, right: &Term) -> Attempt<Lit> {
        self.compare(Comparison::Equal, left, right)
    }

    pub fn compare(&mut self, comparison: Comparison, left: &Term, right: &Term) -> Attempt<Lit> {
        let [less, equal, greater] = comparison.acceptance();
        let as_asked = |is_equal: Lit| if equal { is_equal } else { !is_equal };
        Ok(match (left, right) {
            (Term::Known(left), Term::Known(right)) => comparison.accepts(left.cmp(right)).into(),
            (Term::Truth(_), _) | (_, Term::Truth(_)) => as_asked(!self.differ(left.truth(), right.truth())),
            (Term::List(_), _) | (_, Term::List(_)) => as_asked(self.equal_lists(left, right)?),
            (Term::Total(_), _) | (_, Term::Total(_)) => match self.sides(left, right)? {
                Sides::Terms([left, right]) => self.compare(comparison, &left, &right)?,
                Sides::Difference(difference, infinite) => self.compare_with_zero(comparison, &difference, infinite)?,
            },
            (Term::Known(_), _) => self.compare(comparison.mirrored(), right, left)?,
            (Term::Capped(cases), Term::Known(value)) if cases.values().next_back().is_some_and(|cap| cap <= value) => {
                return Err(NEEDS_WHOLE_RANGE.into());
            }
            (Term::Cases(cases) | Term::Capped(cases), Term::Known(value)) if less == greater => {
                as_asked(cases.is(value))
            }
            (Term::Cases(cases) | Term::Capped(cases), Term::Known(value)) => {
                let high = self.rung(
                    cases,
                    cases.options.partition_point(|option| comparison.accepts(option.0.cmp(value)) == less),
                );
                if less { !high } else { high }
            }
            (Term::Cases(left), Term::Cases(right)) => match comparison {
                Comparison::Equal | Comparison::Unequal => as_asked(self.equal_cases(left, right, None)),
                Comparison::Less => self.less(left, right),
                Comparison::Greater => self.less(right, left),
                Comparison::AtLeast => !self.less(left, right),
                Comparison::AtMost => !self.less(right, left),
            },
            (Term::Capped(capped), Term::Cases(other) | Term::Capped(other))
            | (Term::Cases(other), Term::Capped(capped)) => {
                if less != greater {
                    return Err(NEEDS_WHOLE_RANGE.into());
                }
                as_asked(self.equal_cases(capped, other, capped.values().next_back()))
            }
        })
    }

    /// Two values that are both at least `cap` may be equal or not.
    fn equal_cases(&mut self, left: &ValueCases, right: &ValueCases, cap: Option<&Value>) -> Lit {
        if left.id == right.id || left.differs_from(right) {
            return (left.id == right.id).into();
        }
        self.define(Definition::Equal([left.id.min(right.id), left.id.max(right.id)]), |draft, equal| {
            let is_exact = |option: &&(Value, Lit)| cap.is_none_or(|cap| option.0 < *cap);
            for (value, lit) in left.options.iter().filter(is_exact) {
                draft.clause([equal, !*lit, !right.is(value)]);
            }
            for [one, other] in [[left, right], [right, left]] {
                one.options
                    .iter()
                    .filter(is_exact)
                    .for_each(|(value, lit)| draft.clause([!equal, !*lit, other.is(value)]));
                let large = other.options.iter().filter(|option| !is_exact(option)).map(|option| option.1);
                for (_, lit) in one.options.iter().filter(|option| !is_exact(option)) {
                    draft.clause(large.clone().chain([!equal, !*lit]));
                }
            }
        })
    }

    fn less(&mut self, left: &ValueCases, right: &ValueCases) -> Lit {
        let differs = left.differs_from(right);
        if differs && left.id > right.id {
            return !self.less(right, left);
        }
        self.define(Definition::Less([left.id, right.id]), |draft, less| {
            for (index, value) in left.values().enumerate() {
                let [at_least, above] = [index, index + 1].map(|index| draft.rung(left, index));
                let right_above = draft.rung(right, right.options.partition_point(|option| option.0 <= *value));
                let right_at_least = draft.rung(right, right.options.partition_point(|option| option.0 < *value));
                draft.clause([less, above, !if differs { right_at_least } else { right_above }]);
                draft.clause([!less, !at_least, right_above]);
            }
        })
    }

    /// One or two numbers with cases are compared as such, which propagates each value and not only the bounds.
    fn sides(&mut self, left: &Term, right: &Term) -> Attempt<Sides> {
        let mut difference = Total::default();
        self.add_to(&mut difference, 1, Lit::TRUE, left)?;
        let left = std::mem::replace(&mut difference.infinite, Lit::FALSE);
        self.add_to(&mut difference, -1, Lit::TRUE, right)?;
        let infinite = [left, std::mem::replace(&mut difference.infinite, Lit::FALSE)];
        let is_plain = difference.terms.is_empty() && infinite == [Lit::FALSE; 2];
        Ok(match &difference.numbers[..] {
            [(weight, only)] if is_plain => {
                Sides::Terms([self.scaled(only, *weight, 0)?, Term::int(-difference.constant)])
            }
            [(weight, one), (others, other)] if is_plain => {
                Sides::Terms([self.scaled(one, *weight, 0)?, self.scaled(other, -others, -difference.constant)?])
            }
            _ => Sides::Difference(difference, infinite),
        })
    }

    fn compare_with_zero(
        &mut self,
        comparison: Comparison,
        difference: &Total,
        [left, right]: [Lit; 2],
    ) -> Attempt<Lit> {
        let difference = self.flattened(difference)?;
        let [less, equal, greater] = comparison.acceptance();
        let mut at_least = Lit::TRUE;
        if less != equal {
            let finitely = self.reaches(&difference, 0)?;
            let both_finite = self.and([!right, finitely]);
            at_least = self.or([left, both_finite]);
        }
        let mut more = Lit::FALSE;
        if equal != greater {
            let finitely = self.reaches(&difference, 1)?;
            let beyond = self.or([left, finitely]);
            more = self.and([!right, beyond]);
        }
        let is_like_equal = self.and([at_least, !more]);
        Ok(if equal { is_like_equal } else { !is_like_equal })
    }

    pub fn demand_comparison(&mut self, comparison: Comparison, left: &Term, right: &Term) -> Attempt<()> {
        let holds = match (left, right) {
            (Term::Cases(left), Term::Cases(right)) if comparison == Comparison::Unequal => {
                left.options.iter().for_each(|(value, lit)| self.demand([!*lit, !right.is(value)]));
                self.note_distinct([left, right]);
                return Ok(());
            }
            (Term::Total(_), _) | (_, Term::Total(_)) => match self.sides(left, right)? {
                Sides::Terms([left, right]) => return self.demand_comparison(comparison, &left, &right),
                Sides::Difference(difference, [Lit::FALSE, Lit::FALSE]) if comparison != Comparison::Unequal => {
                    return self.demand_sum(comparison, difference);
                }
                Sides::Difference(difference, infinite) => self.compare_with_zero(comparison, &difference, infinite)?,
            },
            _ => self.compare(comparison, left, right)?,
        };
        self.demand([holds]);
        Ok(())
    }

    /// Remembers that some values have just been demanded to differ, if nothing excuses that.
    pub(super) fn note_distinct<'c>(&mut self, all: impl IntoIterator<Item = &'c Rc<ValueCases>>) {
        if self.excuses.is_empty() {
            let set = self.fresh_id();
            all.into_iter().for_each(|cases| cases.distinct_sets.borrow_mut().push(set));
        }
    }
}
