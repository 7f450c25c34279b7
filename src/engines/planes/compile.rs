//! From an expression to a graph of operations on lanes.
//!
//! Both branches of an `if`, and both sides of an `and`, are worked out in every lane. Only a task can
//! fail or cost much, so each is told which lanes enumeration would have evaluated it in.

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::codes::{encode, heading_code, heading_of};
use super::graph::{NodeId, Op, OpGraph};
use super::scope::{Scope, Standing, Whereabouts};
use super::source::PlaneSource;
use super::{Attempt, Halt, NO_LANE, speculate};
use crate::base::geometry::Heading;
use crate::language::rules::{
    Aggregate, Arithmetic, Atom, Comparison, Elsewhere, Expr, Fold, Function, Locator, Needs, Range, Type,
};
use crate::meaning::Scene;

/// Functions over neighbours are written out, so a nest of them grows quickly.
pub const MOST_PARTS: usize = 200_000;

pub struct Compiler<'a> {
    pub scene: &'a Scene<'a>,
    pub graph: OpGraph,
    /// How many inner programs are being compiled, one within another.
    pub depth: usize,
    /// The bounds of the sources that have been measured.
    pub known_bounds: FxHashMap<PlaneSource, Bounds>,
    /// A source whose item at some row and column is an input, so that it need not be read there.
    pub given: Option<(PlaneSource, [NodeId; 2], NodeId)>,
    /// How many expressions have been compiled.
    pub parts: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene, graph: OpGraph::default(), depth: 0, known_bounds: FxHashMap::default(), given: None, parts: 0 }
    }

    /// The value of an expression in the lanes that are `needed`. What has no vector form is left to the reference evaluator.
    pub fn value(&mut self, expr: &Expr, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err(Halt::Unrelated);
        }
        let due = self.graph.due.len();
        match self.vector(expr, scope, needed) {
            Err(Halt::Declined(_)) => {
                self.graph.due.truncate(due);
                self.lane_by_lane(expr, scope, needed)
            }
            compiled => compiled,
        }
    }

    /// Compiles something only to look at it. Its tasks do not run.
    pub fn as_trial<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let due = self.graph.due.len();
        let compiled = compile(self);
        self.graph.due.truncate(due);
        compiled
    }

    /// Those of the lanes that are `needed` in which a condition holds.
    pub fn narrow(&mut self, condition: &Expr, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let holds = self.value(condition, scope, needed)?;
        Ok(self.graph.and(needed, holds))
    }

    /// [`Compiler::value`], but it declines unless the outermost operation has a vector form.
    pub fn vector(&mut self, expr: &Expr, scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let needs = expr.needs();
        if !needs.any(Needs::VIEWPOINT) {
            let code = encode(self.scene, &speculate(self.scene.value(expr))?)?;
            return Ok(self.graph.constant(code));
        }
        if let Some(tabulated) = self.by_tile(expr, needs, scope) {
            return Ok(tabulated);
        }
        Ok(match expr {
            Expr::Atom(Atom::Thing(atom)) => self.thing(*atom, scope, needed)?,
            Expr::Atom(Atom::Value { .. }) if scope.standing == Standing::Visited => {
                let (is_cell, on_board) =
                    (self.is_cell(scope), Scope { standing: Standing::Anywhere, ..scope.clone() });
                let is_rim = self.graph.not(is_cell);
                let on_rim = self.graph.and(needed, is_rim);
                let (own, of_rim) = (self.value(expr, &on_board, needed)?, self.lane_by_lane(expr, scope, on_rim)?);
                self.graph.select(is_cell, own, of_rim)
            }
            Expr::Atom(atom) => self.atom(*atom, scope)?,
            Expr::Has(inner) => self.has(inner, scope, needed)?,
            Expr::Not(inner) => {
                let inner = self.value(inner, scope, needed)?;
                self.graph.not(inner)
            }
            Expr::And(both) => self.conditional([&both[0], &both[1], &Expr::FALSE], scope, needed)?,
            Expr::Or(both) => self.conditional([&both[0], &Expr::TRUE, &both[1]], scope, needed)?,
            Expr::If(parts) => self.conditional(parts.each_ref(), scope, needed)?,
            Expr::Compare(comparison, both) => self.compare(*comparison, both, scope, needed)?,
            Expr::Arithmetic(operator, both, _) => {
                let (left, right) = (self.value(&both[0], scope, needed)?, self.value(&both[1], scope, needed)?);
                self.graph.arithmetic(left, *operator, right, needed)
            }
            Expr::Call(Function::Contains, both, _) => self.has_mark(&both[0], &both[1], scope, needed)?,
            Expr::Call(function, arguments, _) => self.call(*function, arguments, scope, needed)?,
            Expr::Elsewhere(elsewhere) => {
                let there = self.locate(elsewhere, scope, needed)?;
                let is_seen =
                    if elsewhere.is_false_off_board() { self.is_cell(&there) } else { self.graph.constant(1) };
                let needed = self.graph.and(needed, is_seen);
                let inner = self.value(&elsewhere.inner, &there, needed)?;
                self.graph.only_if(is_seen, inner, 0)
            }
            Expr::Aggregate(aggregate) => self.aggregate(aggregate, scope, needed)?,
            Expr::Connection(connection) => self.connection(connection, scope)?,
            Expr::AtFinish(at_finish) => self.at_last(at_finish, scope)?,
            Expr::Constant(_) | Expr::Member(..) => return Err(NO_LANE.into()),
        })
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: [&Expr; 3],
        scope: &Scope,
        needed: NodeId,
    ) -> Attempt<NodeId> {
        let holds = self.value(condition, scope, needed)?;
        if let Some(holds) = self.graph.as_constant(holds) {
            return self.value(if holds == 1 { then } else { otherwise }, scope, needed);
        }
        let fails = self.graph.not(holds);
        let (if_holds, if_fails) = (self.graph.and(needed, holds), self.graph.and(needed, fails));
        // What follows `rim or` is about a cell.
        let [where_holds, where_fails] = [true, false].map(|holds| match scope.standing {
            Standing::Visited if rules_out_rim(condition, holds) => Scope { standing: Standing::Cell, ..scope.clone() },
            _ => scope.clone(),
        });
        let (first, second) =
            (self.value(then, &where_holds, if_holds)?, self.value(otherwise, &where_fails, if_fails)?);
        let is_condition = self.graph.bounds(second) == Bounds::CONDITION;
        Ok(if *then == Expr::TRUE && is_condition {
            self.graph.or(holds, second)
        } else {
            self.graph.select(holds, first, second)
        })
    }

    fn compare(&mut self, comparison: Comparison, both: &[Expr; 2], scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let is_order = !matches!(comparison, Comparison::Equal | Comparison::Unequal);
        // The codes of symbols are not in the order of their texts.
        if is_order && both.iter().any(|side| self.scene.problem.puzzle.sort_of(side) == Type::Symbol) {
            return Err(NO_LANE.into());
        }
        if let (Comparison::Greater | Comparison::Equal, [Expr::Aggregate(count), zero]) = (comparison, both)
            && count.fold == Fold::Count
            && *zero == Expr::ZERO
            && let Some(is_none) = self.has_none(count, scope, needed)?
        {
            return Ok(if comparison == Comparison::Equal { is_none } else { self.graph.not(is_none) });
        }
        let (left, right) = (self.value(&both[0], scope, needed)?, self.value(&both[1], scope, needed)?);
        let graph = &mut self.graph;
        Ok(match comparison {
            Comparison::Equal => graph.equal(left, right),
            Comparison::Unequal => {
                let equal = graph.equal(left, right);
                graph.not(equal)
            }
            Comparison::Less => graph.less(left, right),
            Comparison::Greater => graph.less(right, left),
            Comparison::AtMost => graph.at_most(left, right),
            Comparison::AtLeast => graph.at_most(right, left),
        })
    }

    /// Whether a count is 0, where that is easier to tell than the count.
    fn has_none(&mut self, count: &Aggregate, outer: &Scope, needed: NodeId) -> Attempt<Option<NodeId>> {
        // `any` along a line takes a bit, where a count would take sixteen.
        match self.sees_none(count, outer, needed)? {
            None => self.over_parts(&Aggregate { fold: Fold::No, ..count.clone() }, outer, needed),
            seen => Ok(seen),
        }
    }

    fn call(&mut self, function: Function, arguments: &[Expr], scope: &Scope, needed: NodeId) -> Attempt<NodeId> {
        let values: Vec<NodeId> =
            arguments.iter().map(|argument| self.value(argument, scope, needed)).collect::<Attempt<_>>()?;
        match (function, &values[..]) {
            (Function::Min, &[one, other]) => Ok(self.graph.extreme(Op::Min, one, other)),
            (Function::Max, &[one, other]) => Ok(self.graph.extreme(Op::Max, one, other)),
            (Function::Abs, &[number]) => {
                let zero = self.graph.constant(0);
                let negated = self.graph.arithmetic(zero, Arithmetic::Subtract, number, needed);
                Ok(self.graph.extreme(Op::Max, number, negated))
            }
            (Function::Opposite, &[heading]) => {
                Ok(self.by_heading(heading, 0, |heading| heading_code(heading.opposite())))
            }
            _ => Err(NO_LANE.into()),
        }
    }

    /// A number for each heading, and another for a missing one.
    fn by_heading(&mut self, heading: NodeId, missing: i64, number: impl Fn(Heading) -> i64) -> NodeId {
        let table: Vec<i64> = (0..=8).map(|code| heading_of(code).map_or(missing, &number)).collect();
        self.look_up(table, heading)
    }

    /// Where the X of `P.X` is evaluated.
    pub fn locate(&mut self, elsewhere: &Elsewhere, from: &Scope, needed: NodeId) -> Attempt<Scope> {
        let (position, heading) = match &elsewhere.place {
            Locator::Outer => return Ok(from.outer.as_deref().ok_or(NO_LANE)?.clone()),
            Locator::End(_) => return Err(NO_LANE.into()),
            Locator::Pair([row, col]) => {
                ([self.value(row, from, needed)?, self.value(col, from, needed)?], from.heading)
            }
            Locator::Step { heading, keeps_heading } => {
                let towards = self.value(heading, from, needed)?;
                let heading = if *keeps_heading { from.heading } else { towards };
                if let Some(towards) = self.graph.as_constant(towards).and_then(heading_of) {
                    return Ok(Scope { heading, ..self.step(from, towards, Standing::Anywhere) });
                }
                let [row, col] = self.position(from);
                let far = super::bounds::INFINITE;
                let down = self.by_heading(towards, far, |heading| heading.delta().0 as i64);
                let right = self.by_heading(towards, far, |heading| heading.delta().1 as i64);
                let position = [(row, down), (col, right)]
                    .map(|(from, by)| self.graph.arithmetic(from, Arithmetic::Add, by, needed));
                let is_heading = self.graph.bounds(towards).top() <= 8;
                (if is_heading { position } else { return Err(NO_LANE.into()) }, heading)
            }
        };
        // Later steps add to these, which must not overflow. Nothing infinite can be wrapped.
        let wraps = self.scene.problem.topology.wraps;
        let is_tame = |bounds: Bounds| {
            bounds.low > i64::MIN / 2 && bounds.high < i64::MAX / 2 && !(wraps && bounds.may_be_infinite)
        };
        if !position.iter().all(|&number| is_tame(self.graph.bounds(number))) {
            return Err(NO_LANE.into());
        }
        let spot = Whereabouts::Computed(self.wrapped(position));
        let standing = if wraps { Standing::Cell } else { Standing::Anywhere };
        Ok(from.enclose(Scope { spot, standing, heading, step: None, outer: None }))
    }

    fn aggregate(&mut self, aggregate: &Aggregate, outer: &Scope, needed: NodeId) -> Attempt<NodeId> {
        match &aggregate.range {
            _ if aggregate.fold.is_ordered() => Err(NO_LANE.into()),
            Range::Neighbours => self.over_neighbours(aggregate, outer, needed),
            Range::Board if let Some(value) = self.over_parts(aggregate, outer, needed)? => Ok(value),
            Range::Board => self.over_group(aggregate, outer, needed),
            Range::Sight { headings, stop } => self.over_sight(aggregate, headings, stop, outer, needed),
            Range::Route => Err(NO_LANE.into()),
        }
    }
}

/// Whether a place where a condition holds, or fails, must be a cell.
fn rules_out_rim(condition: &Expr, holds: bool) -> bool {
    match condition {
        Expr::Atom(Atom::Rim) => !holds,
        Expr::Not(inner) => rules_out_rim(inner, !holds),
        Expr::And(both) if holds => both.iter().any(|part| rules_out_rim(part, true)),
        Expr::Or(both) if !holds => both.iter().any(|part| rules_out_rim(part, false)),
        _ => false,
    }
}
