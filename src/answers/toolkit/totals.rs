//! Holding a file to the limits that total over its cases.

use super::Toolkit;
use crate::base::error::{Diagnostic, Result};
use crate::engines::plan::Plan;
use crate::language::rules::{Arithmetic, Atom, Condition, Expr, Origin, Value};
use crate::meaning::Problem;
use crate::meaning::board::Board;

/// What each `total` of a spec comes to over the cases so far.
#[derive(Default)]
pub struct FileTotals {
    /// Empty before the first case.
    sums: Vec<Value>,
    /// The header of the latest case. A limit on a file reads only the part that all the cases share.
    header: Vec<Value>,
}

impl FileTotals {
    fn sum(&self, total: usize) -> Value {
        self.sums.get(total).cloned().unwrap_or(Value::Int(0))
    }
}

impl Toolkit<'_> {
    pub(super) fn add_to_totals(&self, totals: &mut FileTotals, board: &Board) -> Result<()> {
        if self.file_limits.is_empty() {
            return Ok(());
        }
        let plan = Plan::default();
        let problem = Problem::of_input(self.puzzle(), self.puzzle().goal_for_input(), board, self.watch, &plan);
        let (scene, all) = (problem.as_read(), self.puzzle().totals.iter().enumerate());
        let sums = all.map(|(at, total)| totals.sum(at).apply(Arithmetic::Add, &scene.value(&total.term)?, total.span));
        *totals = FileTotals { sums: sums.collect::<Result<_>>()?, header: board.header.clone() };
        Ok(())
    }

    /// Fails unless the totals of a whole file, which has a case, keep every limit.
    pub(super) fn check_totals(&self, totals: &FileTotals, file: &str) -> Result<()> {
        let puzzle = self.puzzle();
        let value = |atom| match atom {
            Atom::Total(total) => Ok(totals.sum(total)),
            Atom::Header(field) => Ok(totals.header[field].clone()),
            _ => unreachable!("the checker keeps the rest inside `total`"),
        };
        for limit in self.file_limits {
            if !limit.expr.evaluate(&value).map_err(|error| error.within(&puzzle.source))?.is_true() {
                let mut error = Diagnostic::error(format!("{file} breaks `limit {}`", puzzle.quote(limit.span)));
                for (at, total) in puzzle.totals.iter().enumerate() {
                    if limit.expr.any_atom(&mut |atom| atom == Atom::Total(at)) {
                        error = error.label(total.span, format!("its cases come to {}", puzzle.spell(&totals.sum(at))));
                    }
                }
                return Err(error.within(&puzzle.source).into());
            }
        }
        Ok(())
    }

    /// The limits on a file, as conditions on its next case: they would hold if the cases still to come
    /// were like the average so far. That leaves each of those its share, and is exact for the last.
    pub(super) fn shares(&self, totals: &FileTotals, number: usize, cases: usize) -> Vec<Condition> {
        let projected = |atom| {
            let Atom::Total(at) = atom else { return None };
            let total = &self.puzzle().totals[at];
            let apply = |left, operator, right| {
                Expr::Arithmetic(operator, Box::new([left, Expr::Constant(right)]), Origin(total.span))
            };
            let so_far = apply(total.term.clone(), Arithmetic::Add, totals.sum(at));
            Some(apply(apply(so_far, Arithmetic::Multiply, cases.into()), Arithmetic::Divide, number.into()))
        };
        self.file_limits
            .iter()
            .map(|limit| Condition { expr: limit.expr.replacing(&projected), span: limit.span })
            .collect()
    }
}
