//! Operators and functions on terms.

use super::draft::Draft;
use super::limits::{NO_CIRCUIT, TOO_LARGE, product};
use super::term::Term;
use super::total::Total;
use crate::algorithms::sat::{Lit, MAX_MODEL_SIZE};
use crate::base::error::{Result, Span};
use crate::engines::Attempt;
use crate::language::rules::{Arithmetic, Comparison, Function, Value};

/// The most combinations of its arguments' values for which a function is tabulated.
const MAX_COMBINATIONS: usize = 1 << 16;

impl Draft<'_> {
    pub fn arithmetic(&mut self, operator: Arithmetic, both: [Term; 2], span: Span) -> Attempt<Term> {
        let [left, right] = &both;
        let mut total = Total::default();
        match (operator, left, right) {
            (_, Term::Known(left), Term::Known(right)) => {
                return left.apply(operator, right, span).map(Term::Known).map_err(|_| NO_CIRCUIT.into());
            }
            (Arithmetic::Add | Arithmetic::Subtract, ..) => {
                self.add_to(&mut total, 1, Lit::TRUE, left)?;
                self.add_to(&mut total, if operator == Arithmetic::Add { 1 } else { -1 }, Lit::TRUE, right)?;
            }
            (Arithmetic::Multiply, Term::Known(Value::Int(factor)), other)
            | (Arithmetic::Multiply, other, Term::Known(Value::Int(factor))) => {
                self.add_to(&mut total, *factor, Lit::TRUE, other)?
            }
            (Arithmetic::Multiply, Term::Total(_), _) | (Arithmetic::Multiply, _, Term::Total(_)) => {
                total = self.multiply(left, right)?
            }
            (Arithmetic::Remainder, Term::Total(sum), Term::Known(Value::Int(2))) if sum.infinite == Lit::FALSE => {
                let sum = self.total(left)?;
                return Ok(self.remainder_by_two(&sum));
            }
            (_, Term::Total(_), Term::Known(Value::Int(divisor))) if *divisor != 0 => {
                total = self.divide(operator, left, *divisor)?
            }
            _ => return self.tabulate(&both, &|values| values[0].apply(operator, &values[1], span)),
        }
        Ok(total.into())
    }

    fn multiply(&mut self, left: &Term, right: &Term) -> Attempt<Total> {
        let (left, right) = (self.total(left)?, self.total(right)?);
        if left.terms.len().saturating_mul(right.terms.len()) > MAX_MODEL_SIZE / 4 {
            return Err(TOO_LARGE.into());
        }
        let mut total = Total { infinite: self.or([left.infinite, right.infinite]), ..Total::default() };
        for (weight, lit) in left.with_constant() {
            self.check()?;
            for (others, other) in right.with_constant() {
                total.add(product(weight, others)?, self.model.and([lit, other]))?;
            }
        }
        Ok(total)
    }

    /// The floored quotient or the remainder: the only pair with `dividend = divisor * quotient + remainder`.
    fn divide(&mut self, operator: Arithmetic, dividend: &Term, divisor: i64) -> Attempt<Total> {
        let (mut rest, divisor) = (self.total(dividend)?, product(divisor, 1)?);
        let ordered = |[one, other]: [i64; 2]| [one.min(other), one.max(other)];
        let quotients = rest.range()?.map(|end| num_integer::div_floor(end, divisor));
        let quotient = Total::unknown(ordered(quotients), &mut self.model);
        let remainder = Total::unknown(ordered([0, divisor - divisor.signum()]), &mut self.model);
        for (factor, part) in [(-divisor, &quotient), (-1, &remainder)] {
            part.with_constant().try_for_each(|(weight, lit)| rest.add(product(factor, weight)?, lit))?;
        }
        self.model.at_least(&rest.terms, -rest.constant);
        self.model.at_most(&rest.terms, -rest.constant);
        Ok(Total { infinite: rest.infinite, ..if operator == Arithmetic::Divide { quotient } else { remainder } })
    }

    pub fn call(&mut self, function: Function, arguments: &[Term], span: Span) -> Attempt<Term> {
        let is_wide = arguments.iter().any(|argument| matches!(argument, Term::Total(_)));
        match (function, arguments) {
            (Function::Size, [Term::List(items)]) => Ok(Self::size(items)?.into()),
            (Function::Sorted, [Term::List(items)]) => self.sorted(items),
            (Function::Item, [Term::List(items), index]) => self.item(items, index),
            (Function::Abs, [number]) if is_wide => {
                let negated = self.arithmetic(Arithmetic::Subtract, [Term::int(0), number.clone()], span)?;
                self.either(Comparison::AtLeast, number, &negated)
            }
            (Function::Min, [one, other]) if is_wide => self.either(Comparison::AtMost, one, other),
            (Function::Max, [one, other]) if is_wide => self.either(Comparison::AtLeast, one, other),
            _ => self.tabulate(arguments, &|values| (function.row().apply)(values, span)),
        }
    }

    /// The first of two numbers if it compares so with the second, and otherwise the second.
    pub(super) fn either(&mut self, comparison: Comparison, one: &Term, other: &Term) -> Attempt<Term> {
        let is_first = self.compare(comparison, one, other)?;
        self.select(vec![(is_first, one.clone()), (!is_first, other.clone())])
    }

    /// Applies a function to every combination of its arguments' values.
    pub(super) fn tabulate(&mut self, arguments: &[Term], apply: &dyn Fn(&[Value]) -> Result<Value>) -> Attempt<Term> {
        let mut combinations = vec![(Vec::new(), Lit::TRUE)];
        for argument in arguments {
            let cases = self.cases(argument)?;
            if combinations.len() * cases.options.len() > MAX_COMBINATIONS {
                return Err(NO_CIRCUIT.into());
            }
            let mut longer = Vec::new();
            for (values, taken) in &combinations {
                self.step()?;
                for (value, lit) in &cases.options {
                    longer.push(([&values[..], std::slice::from_ref(value)].concat(), self.and([*taken, *lit])));
                }
            }
            combinations = longer;
        }
        let possible = combinations.iter().filter(|(_, taken)| *taken != Lit::FALSE);
        let options = possible.map(|(values, taken)| apply(values).map(|value| (value, *taken)));
        Ok(self.one_of(options.collect::<Result<_>>().map_err(|_| NO_CIRCUIT)?))
    }
}
