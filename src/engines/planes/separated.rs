//! A function over pairs of cells that [`crate::engines::separate`] can take apart.

use super::Attempt;
use super::bounds::INFINITE;
use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::scope::{Scope, Standing};
use crate::engines::separate::{Combination, Conclusion, Separated, Separator, separated};
use crate::language::rules::{Aggregate, Arithmetic, Atom, Expr};

impl Compiler<'_> {
    pub fn over_parts(&mut self, aggregate: &Aggregate, outer: &Scope, needed: NodeId) -> Attempt<Option<NodeId>> {
        let problem = self.scene.problem;
        // On a narrow board that wraps, one cell may be a neighbour twice.
        if problem.topology.wraps
            && [&aggregate.among, &aggregate.body].iter().any(|part| part.mentions(&Atom::is_adjacency))
        {
            return Ok(None);
        }
        let separator = Separator { puzzle: problem.puzzle, is_safe: &mut |expr| self.is_safe(expr, outer) };
        let Some((parts, conclusion)) = separated(separator, aggregate, problem.shape.cell_count()) else {
            return Ok(None);
        };
        let total = self.combination(&parts, outer, needed)?;
        let zero = self.graph.constant(0);
        Ok(Some(match conclusion {
            Conclusion::Same => total,
            Conclusion::Negated => {
                let has_cells = self.graph.differs(total, INFINITE);
                let least = self.graph.only_if(has_cells, total, 0);
                self.graph.arithmetic(zero, Arithmetic::Subtract, least, needed)
            }
            Conclusion::IsZero => self.graph.equal(total, zero),
            Conclusion::IsPositive => self.graph.less(zero, total),
        }))
    }

    /// Whether an expression has a value at every cell visited, and those values have a finite sum in any order.
    pub fn is_safe(&mut self, expr: &Expr, outer: &Scope) -> bool {
        let (tasks, always) = (self.graph.tasks.len(), self.graph.constant(1));
        self.depth += 1;
        let scope = outer.enclose(self.input_scope(0, Standing::Cell, true));
        let value = self.as_trial(|this| this.value(expr, &scope, always));
        self.depth -= 1;
        let most = INFINITE / 2 / self.scene.problem.shape.cell_count() as i64;
        let bounds = value.ok().filter(|_| self.graph.tasks.len() == tasks).map(|value| self.graph.bounds(value));
        bounds.is_some_and(|bounds| bounds.low >= -most && bounds.top() <= most)
    }

    fn combination(&mut self, parts: &Separated, outer: &Scope, needed: NodeId) -> Attempt<NodeId> {
        match parts {
            Separated::Function(function) => self.value(function, outer, needed),
            Separated::OfOuter(number) => self.value(number, &outer.enclose(outer.clone()), needed),
            Separated::Both(combination, both) => {
                let (one, other) =
                    (self.combination(&both[0], outer, needed)?, self.combination(&both[1], outer, needed)?);
                Ok(match *combination {
                    Combination::Arithmetic(operator) => self.graph.arithmetic(one, operator, other, needed),
                    Combination::Least => self.graph.extreme(Op::Min, one, other),
                })
            }
        }
    }
}
