//! A few solutions that show every way in which all the solutions differ.

use std::ops::ControlFlow;

use super::lower::Lowering;
use super::lowered::{Lowered, with_rising_cap};
use super::scope::{UNDERSTOOD, admit_goal, check_measures};
use crate::base::geometry::Place;
use crate::engines::Attempt;
use crate::engines::plan::admit;
use crate::language::features::Uses;
use crate::language::rules::{Expr, Value};
use crate::meaning::{At, Config, Problem};

/// What an expression comes to in one solution, at a cell if it is about one.
pub struct SeenValue<'a> {
    pub expr: &'a Expr,
    pub cell: Option<Place>,
    pub value: Value,
}

/// Solutions among which each choice varies, and each claim fails, if it does so among all solutions.
pub fn spread(problem: &Problem, claims: &[SeenValue]) -> Attempt<Vec<Config>> {
    admit_goal(problem)?;
    for same in claims.chunk_by(|one, other| std::ptr::eq(one.expr, other.expr)) {
        let mut uses = Uses::default();
        uses.expression(same[0].expr, problem.goal.prints.span);
        admit(&uses, UNDERSTOOD)?;
        check_measures(problem, same[0].expr, problem.goal.prints.span)?;
    }
    with_rising_cap(problem, |cap| {
        let mut lowering = Lowering::new(problem, cap)?;
        lowering.require_goal()?;
        let (scene, mut watched) = (problem.as_read(), lowering.choices.all_options());
        for SeenValue { expr, cell, value } in claims {
            watched.push(lowering.has_value(expr, value, cell.map_or(At::NOWHERE, |cell| scene.at(cell)))?);
        }
        let mut lowered = Lowered::new(lowering)?;
        if lowered.may_pass_cap()? {
            return Ok(None);
        }
        lowered.keep_within_cap();
        let mut configs = Vec::new();
        let visit = |solution: &_| {
            configs.push(lowered.choices.config(solution));
            ControlFlow::Continue(())
        };
        lowered.ask(&[], |search| search.vary(&watched, visit))??;
        Ok(Some(configs))
    })
}
