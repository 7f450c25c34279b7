//! The objective as soft clauses. A condition that it counts needs no gate of its own.

use super::Lowering;
use crate::algorithms::sat::Lit;
use crate::base::bits::ByteSet;
use crate::engines::Attempt;
use crate::engines::constraint::board::Residual;
use crate::engines::constraint::circuit::{Term, Total, product};
use crate::language::rules::{Aggregate, Arithmetic, Atom, Expr, Fold, Measure, Needs, RIM, TileId, Value};
use crate::meaning::At;

impl Lowering<'_> {
    /// Makes `sign` times a number the model's cost. The literal holds where the number is infinite.
    pub fn charge_objective(&mut self, number: &Expr, sign: i64) -> Attempt<Lit> {
        let mut rest = Total::default();
        self.charge(number, sign, At::NOWHERE, &mut rest)?;
        let (rest, model) = (self.draft.flattened(&rest)?, &mut self.draft.model);
        for (weight, lit) in rest.with_constant() {
            model.add_cost(weight.min(0));
            model.soft_clause([if weight < 0 { lit } else { !lit }], weight.abs());
        }
        Ok(rest.infinite)
    }

    /// Charges `weight` times a number. What is not charged at once is added to `rest`.
    fn charge(&mut self, number: &Expr, weight: i64, at: At, rest: &mut Total) -> Attempt<()> {
        match number {
            _ if self.planner.is_fixed(number) => {}
            Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), both, _) => {
                self.charge(&both[0], weight, at, rest)?;
                return self.charge(&both[1], if *operator == Arithmetic::Add { weight } else { -weight }, at, rest);
            }
            Expr::Arithmetic(Arithmetic::Multiply, both, _) => {
                for (factor, other) in [(&both[0], &both[1]), (&both[1], &both[0])] {
                    if self.planner.is_fixed(factor)
                        && let Value::Int(factor) = self.fixed(factor, at)?
                    {
                        return self.charge(other, product(weight, factor)?, at, rest);
                    }
                }
            }
            Expr::Aggregate(aggregate) if matches!(aggregate.fold, Fold::Count | Fold::Sum) => {
                return self.charge_cells(aggregate, weight, at, rest);
            }
            _ => {}
        }
        let term = self.term(number, at)?;
        self.draft.add_to(rest, weight, Lit::TRUE, &term)
    }

    fn charge_cells(&mut self, aggregate: &Aggregate, weight: i64, at: At, rest: &mut Total) -> Attempt<()> {
        if self.charge_darkness(aggregate, weight, rest)? {
            return Ok(());
        }
        self.for_each_member(
            aggregate,
            at,
            None,
            &mut |lowering, guard, Residual { test, amount, .. }, at| match amount {
                None if guard == Lit::TRUE => lowering.charge_condition(test, weight, at, rest),
                Some(Expr::Constant(Value::Int(amount))) if guard == Lit::TRUE => {
                    lowering.charge_condition(test, product(weight, *amount)?, at, rest)
                }
                _ => {
                    let passes = lowering.literal(test, at)?;
                    match (lowering.draft.and([guard, passes]), amount) {
                        (Lit::FALSE, _) => Ok(()),
                        (Lit::TRUE, Some(amount)) => lowering.charge(amount, weight, at, rest),
                        (present, _) => {
                            let amount =
                                amount.as_ref().map_or(Ok(Term::int(1)), |amount| lowering.term(amount, at))?;
                            lowering.draft.add_to(rest, weight, present, &amount)
                        }
                    }
                }
            },
        )
    }

    fn charge_condition(&mut self, condition: &Expr, weight: i64, at: At, rest: &mut Total) -> Attempt<()> {
        let start = self.stack.len();
        self.push_disjuncts(condition, weight < 0, at)?;
        self.draft.model.soft_clause(self.stack.drain(start..), weight.abs());
        rest.add(weight.min(0), Lit::TRUE)
    }

    /// Charges a count in one tight pass, if all it does is favour light on the cells of some symbols.
    fn charge_darkness(&mut self, aggregate: &Aggregate, weight: i64, rest: &mut Total) -> Attempt<bool> {
        if !aggregate.is_over_board() || aggregate.needs.any(Needs::VIEWPOINT) {
            return Ok(false);
        }
        let (plan, lit) = (self.plan(aggregate), Expr::Atom(Atom::Measure(Measure::Lit)));
        let favoured = if weight < 0 { lit } else { Expr::Not(Box::new(lit)) };
        let (mut symbols, mut cells) = (ByteSet::default(), 0);
        for (symbol, &count) in self.problem.board.counts.iter().enumerate() {
            let (symbol, residual) = (symbol as TileId, plan.residual(symbol as TileId));
            if symbol == RIM || count == 0 || residual.is_absent() {
                continue;
            }
            if residual.test != favoured || residual.amount.is_some() {
                return Ok(false);
            }
            symbols.insert(symbol);
            cells += count as i64;
        }
        if cells > 0 {
            rest.add(product(weight, cells)?.min(0), Lit::TRUE)?;
            self.lower_light()?;
        }
        for light in self.light.iter_mut().filter(|_| cells > 0) {
            light.charge_darkness(self.problem, &symbols, weight.abs(), &self.choices, &mut self.draft)?;
        }
        Ok(true)
    }
}
