//! Numbers as weighted sums of literals. A condition counts as 1 or 0.

use std::rc::Rc;

use super::lowering::{Lowering, TOO_HEAVY, TOO_LARGE};
use super::residual::Residual;
use crate::algorithms::sat::{Lit, MAX_MODEL_SIZE, MAX_TOTAL_WEIGHT, Model};
use crate::base::bits::ByteSet;
use crate::engines::{Attempt, Decline};
use crate::language::rules::{Aggregate, Arithmetic, Atom, Expr, Fold, Measure, Needs, Range, TileId, Value};
use crate::meaning::At;

/// A constant plus the weights of the true literals, unless `infinite` holds.
pub struct Total {
    pub constant: i64,
    pub terms: Vec<(i64, Lit)>,
    pub infinite: Lit,
    /// This is the objective, so a condition may go straight to the model as a soft clause.
    is_cost: bool,
}

impl Default for Total {
    fn default() -> Self {
        Self { constant: 0, terms: Vec::new(), infinite: Lit::FALSE, is_cost: false }
    }
}

impl Total {
    /// Holds when the finite part is at least `bound`.
    pub fn reaches(&self, bound: i64, model: &mut Model) -> Lit {
        match self.terms[..] {
            [] => (self.constant >= bound).into(),
            _ => model.reaches(&self.terms, bound - self.constant),
        }
    }

    fn add_term(&mut self, weight: i64, lit: Lit) -> Attempt<()> {
        if lit == Lit::TRUE {
            self.constant = bounded(self.constant.checked_add(weight))?;
        } else if lit != Lit::FALSE && weight != 0 {
            self.terms.push((weight, lit));
        }
        if self.terms.len() > MAX_MODEL_SIZE { Err(TOO_LARGE.into()) } else { Ok(()) }
    }

    /// Adds `weight` times another total, in the solutions where `guard` holds.
    fn add_total(&mut self, other: &Self, weight: i64, guard: Lit, model: &mut Model) -> Attempt<()> {
        for (own, lit) in other.with_constant() {
            self.add_term(product(weight, own)?, model.and([guard, lit]))?;
        }
        let infinite = model.and([guard, other.infinite]);
        self.allow_infinite(infinite, model);
        Ok(())
    }

    fn allow_infinite(&mut self, infinite: Lit, model: &mut Model) {
        if infinite != Lit::FALSE {
            self.infinite = model.or([self.infinite, infinite]);
        }
    }

    fn with_constant(&self) -> impl Iterator<Item = (i64, Lit)> {
        self.terms.iter().copied().chain([(self.constant, Lit::TRUE)])
    }

    /// Bounds on the finite part.
    fn range(&self) -> Attempt<[i64; 2]> {
        let end = |pick: fn(i64, i64) -> i64| {
            self.terms.iter().try_fold(self.constant, |end, term| bounded(end.checked_add(pick(term.0, 0))))
        };
        Ok([end(i64::min)?, end(i64::max)?])
    }

    /// A new number, free to be anything from `least` to `most`.
    fn unknown([least, most]: [i64; 2], model: &mut Model) -> Self {
        let terms = binary(most - least, model);
        model.at_most(&terms, most - least);
        Self { constant: least, terms, ..Self::default() }
    }
}

/// New variables for the bits of a number up to `most`, each with its weight.
pub fn binary(most: i64, model: &mut Model) -> Vec<(i64, Lit)> {
    (0..i64::BITS - most.leading_zeros()).map(|bit| (1 << bit, model.variable())).collect()
}

/// Numbers are kept well inside 64 bits, so that adding or subtracting a few needs no check.
pub fn bounded(number: Option<i64>) -> Attempt<i64> {
    Ok(number.filter(|number| (-MAX_TOTAL_WEIGHT..=MAX_TOTAL_WEIGHT).contains(number)).ok_or(TOO_HEAVY)?)
}

fn product(left: i64, right: i64) -> Attempt<i64> {
    bounded(left.checked_mul(right))
}

impl Lowering<'_> {
    /// Makes `sign` times a number the model's cost. The literal holds where the number is infinite.
    pub fn charge(&mut self, number: &Expr, sign: i64) -> Attempt<Lit> {
        let mut cost = Total { is_cost: true, ..Total::default() };
        self.add(number, sign, At::NOWHERE, &mut cost)?;
        let model = &mut self.draft.model;
        for (weight, lit) in cost.with_constant() {
            model.add_cost(weight.min(0));
            model.soft_clause([if weight < 0 { lit } else { !lit }], weight.abs());
        }
        Ok(cost.infinite)
    }

    fn total(&mut self, number: &Expr, at: At) -> Attempt<Total> {
        let mut total = Total::default();
        self.add(number, 1, at, &mut total)?;
        Ok(total)
    }

    /// Adds `weight` times a number to a total.
    pub fn add(&mut self, number: &Expr, weight: i64, at: At, total: &mut Total) -> Attempt<()> {
        let part = match number {
            Expr::Constant(Value::Int(amount)) => return total.add_term(product(weight, *amount)?, Lit::TRUE),
            _ if !number.needs().any(Needs::CONFIGURATION) => {
                return self.add_fixed(number, weight, Lit::TRUE, at, total);
            }
            Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), both, _) => {
                self.add(&both[0], weight, at, total)?;
                return self.add(&both[1], if *operator == Arithmetic::Add { weight } else { -weight }, at, total);
            }
            Expr::Arithmetic(Arithmetic::Multiply, both, _) => return self.add_product(both, weight, at, total),
            Expr::Arithmetic(operator, both, _) => Rc::new(self.divide(*operator, both, at)?),
            Expr::Atom(Atom::Price) => return self.add_prices(weight, total),
            Expr::Atom(Atom::Measure(Measure::Distance)) => self.distance()?,
            Expr::Aggregate(aggregate) if matches!(aggregate.fold, Fold::Count | Fold::Sum) => {
                if total.is_cost || varies(aggregate) {
                    return self.add_cells(aggregate, weight, at, total);
                }
                self.tally(aggregate, at)?
            }
            condition => return self.add_condition(condition, weight, at, total),
        };
        total.add_total(&part, weight, Lit::TRUE, &mut self.draft.model)
    }

    /// Adds a number that no choice affects, in the solutions where `guard` holds.
    fn add_fixed(&mut self, number: &Expr, weight: i64, guard: Lit, at: At, total: &mut Total) -> Attempt<()> {
        let amount = match self.fixed(number, at)? {
            Value::Infinite => {
                total.allow_infinite(guard, &mut self.draft.model);
                0
            }
            Value::Bool(holds) => holds.into(),
            Value::Heading(heading) => heading.index() as i64,
            finite => bounded(finite.to_int())?,
        };
        total.add_term(product(weight, amount)?, guard)
    }

    fn add_condition(&mut self, condition: &Expr, weight: i64, at: At, total: &mut Total) -> Attempt<()> {
        if !total.is_cost {
            return total.add_term(weight, self.literal(condition, at)?);
        }
        let start = self.stack.len();
        self.push_disjuncts(condition, weight < 0, at)?;
        self.draft.model.soft_clause(self.stack.drain(start..), weight.abs());
        total.add_term(weight.min(0), Lit::TRUE)
    }

    /// A `count` or a `sum`, or how many cells break an `all` or a `no`.
    pub fn tally(&mut self, aggregate: &Aggregate, at: At) -> Attempt<Rc<Total>> {
        if let Some(known) = self.totals.get(&aggregate.id) {
            return Ok(Rc::clone(known));
        }
        let mut total = Total::default();
        self.add_cells(aggregate, 1, at, &mut total)?;
        let total = Rc::new(total);
        if !varies(aggregate) {
            self.totals.insert(aggregate.id, Rc::clone(&total));
        }
        Ok(total)
    }

    fn add_cells(&mut self, aggregate: &Aggregate, weight: i64, at: At, total: &mut Total) -> Attempt<()> {
        if total.is_cost && aggregate.range == Range::Board && self.charge_darkness(aggregate, weight, total)? {
            return Ok(());
        }
        self.for_each_cell(aggregate, at, |lowering, Residual { test, amount }, at| match amount {
            None => lowering.add_condition(test, weight, at, total),
            Some(Expr::Constant(Value::Int(amount))) => {
                lowering.add_condition(test, product(weight, *amount)?, at, total)
            }
            Some(amount) => match lowering.literal(test, at)? {
                Lit::FALSE => Ok(()),
                Lit::TRUE => lowering.add(amount, weight, at, total),
                guard => {
                    let amount = lowering.total(amount, at)?;
                    total.add_total(&amount, weight, guard, &mut lowering.draft.model)
                }
            },
        })
    }

    /// Charges a count in one tight pass, if all it does is favour light on the cells of some symbols.
    fn charge_darkness(&mut self, aggregate: &Aggregate, weight: i64, total: &mut Total) -> Attempt<bool> {
        let lit = Expr::Atom(Atom::Measure(Measure::Lit));
        let favoured = if weight < 0 { lit } else { Expr::Not(Box::new(lit)) };
        let (mut symbols, mut cells) = (ByteSet::default(), 0);
        for (symbol, residual) in
            self.residuals(aggregate).iter().enumerate().filter(|(_, residual)| !residual.is_absent())
        {
            if residual.test != favoured || residual.amount.is_some() {
                return Ok(false);
            }
            symbols.insert(symbol as TileId);
            cells += self.problem.board.counts[symbol] as i64;
        }
        total.add_term(product(weight, cells)?.min(0), Lit::TRUE)?;
        self.light()?;
        let sight = self.sight.as_mut().expect("the light has just been lowered");
        sight.charge_darkness(self.problem, &symbols, weight.abs(), &self.choices, &mut self.draft)?;
        Ok(true)
    }

    fn add_prices(&mut self, weight: i64, total: &mut Total) -> Attempt<()> {
        let rules = self.problem.rules;
        for place in self.problem.shape.cells() {
            self.step()?;
            for option in 0..self.choices.options(place).len() {
                let (tile, taken) = self.choices.options(place)[option];
                self.add_fixed(&rules.piece(tile).price, weight, taken, At { place, ..At::tile(tile) }, total)?;
            }
        }
        Ok(())
    }

    fn add_product(&mut self, factors: &[Expr; 2], weight: i64, at: At, total: &mut Total) -> Attempt<()> {
        let is_fixed = |factor: &Expr| !factor.needs().any(Needs::CONFIGURATION);
        let [first, second] = if is_fixed(&factors[1]) { [&factors[1], &factors[0]] } else { factors.each_ref() };
        let first = self.total(first, at)?;
        total.allow_infinite(first.infinite, &mut self.draft.model);
        if first.terms.is_empty() {
            return self.add(second, product(weight, first.constant)?, at, total);
        }
        let second = self.total(second, at)?;
        if first.terms.len().saturating_mul(second.terms.len()) > MAX_MODEL_SIZE / 4 {
            return Err(TOO_LARGE.into());
        }
        for (own, lit) in first.with_constant() {
            self.draft.check(self.problem.watch)?;
            total.add_total(&second, product(weight, own)?, lit, &mut self.draft.model)?;
        }
        Ok(())
    }

    /// The floored quotient or the remainder: the only pair with `dividend = divisor * quotient + remainder`.
    fn divide(&mut self, operator: Arithmetic, [dividend, divisor]: &[Expr; 2], at: At) -> Attempt<Total> {
        let (mut rest, divisor) = (self.total(dividend, at)?, self.total(divisor, at)?);
        if !divisor.terms.is_empty() || divisor.infinite != Lit::FALSE || divisor.constant == 0 {
            return Err(Decline::because("a divisor depends on a choice, or is 0 or infinite").into());
        }
        let (model, divisor) = (&mut self.draft.model, divisor.constant);
        let ordered = |[one, other]: [i64; 2]| [one.min(other), one.max(other)];
        let quotients = rest.range()?.map(|end| num_integer::div_floor(end, divisor));
        let quotient = Total::unknown(ordered(quotients), model);
        let remainder = Total::unknown(ordered([0, divisor - divisor.signum()]), model);
        rest.add_total(&quotient, -divisor, Lit::TRUE, model)?;
        rest.add_total(&remainder, -1, Lit::TRUE, model)?;
        model.at_least(&rest.terms, -rest.constant);
        model.at_most(&rest.terms, -rest.constant);
        Ok(Total { infinite: rest.infinite, ..if operator == Arithmetic::Divide { quotient } else { remainder } })
    }
}

/// Whether an aggregate's value depends on where it is evaluated.
fn varies(aggregate: &Aggregate) -> bool {
    aggregate.needs.any(Needs::PLACE | Needs::REGISTERS)
}
