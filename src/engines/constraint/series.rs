//! Files of many boards that differ only in their givens: ground once, solve many.
//!
//! A condition that reads nothing of a board but its size and its header is the same for all of them, and is lowered
//! once. If the other conditions only settle options, a board is just a few assumptions on that model.

use std::sync::{Mutex, PoisonError};

use super::lower::Lowering;
use super::lowered::{Lowered, first_cap};
use crate::algorithms::sat::Backtracker;
use crate::base::bits::ByteSet;
use crate::base::geometry::Shape;
use crate::engines::Attempt;
use crate::language::rules::{Atom, Behaviour, Condition, Expr, Needs, Question, RIM, Range, Value};
use crate::meaning::{Config, OpenField, Problem};

/// What some boards have in common.
struct Series {
    shape: Shape,
    header: Vec<Value>,
    open_fields: Vec<OpenField>,
    /// Each of the goal's, with whether it is the same on every board.
    conditions: Vec<(Expr, bool)>,
    /// Of the common conditions, once a board has needed it. The inner `None` says that they do not suit one.
    backtracker: Option<Option<Backtracker>>,
}

impl Series {
    fn new(problem: &Problem) -> Self {
        let conditions = problem.goal.conditions.iter().map(|it| (it.expr.clone(), is_common(problem, &it.expr)));
        Self {
            shape: problem.shape,
            header: problem.board.header.clone(),
            open_fields: problem.open_fields.clone(),
            conditions: conditions.collect(),
            backtracker: None,
        }
    }

    fn holds(&self, problem: &Problem) -> bool {
        self.shape == problem.shape
            && self.header == problem.board.header
            && self.open_fields == problem.open_fields
            && self.conditions.iter().map(|it| &it.0).eq(problem.goal.conditions.iter().map(|it| &it.expr))
    }

    /// The common conditions, or the others.
    fn select<'a>(&self, problem: &Problem<'a>, are_common: bool) -> Vec<&'a Condition> {
        let all = problem.goal.conditions.iter().zip(&self.conditions);
        all.filter(|(_, known)| known.1 == are_common).map(|(condition, _)| condition).collect()
    }

    fn solutions(&mut self, problem: &Problem, wanted: usize) -> Attempt<Option<Vec<Config>>> {
        let own = self.select(problem, false);
        // A function over cells inside another seldom comes to mere givens, and is slow to lower twice.
        let is_nested = |condition: &&Condition| condition.expr.parts().any(|part| part.needs().any(Needs::BOARD));
        if matches!(self.backtracker, Some(None)) || own.iter().any(is_nested) {
            return Ok(None);
        }
        let mut lowering = Lowering::new(problem, None)?;
        let variables = lowering.draft.model.variable_count();
        lowering.require_some(&own)?;
        lowering.finish()?;
        let model = &lowering.draft.model;
        let has_only_options = model.variable_count() == variables && lowering.unlowered.is_empty();
        let Some(givens) = model.facts().filter(|_| has_only_options) else { return Ok(None) };
        if self.backtracker.is_none() {
            self.backtracker = Some(common_model(problem, &self.select(problem, true))?);
        }
        let Some(Some(backtracker)) = &mut self.backtracker else { return Ok(None) };
        let found = backtracker.solutions(givens, wanted, problem.watch)?;
        Ok(found.map(|found| found.iter().map(|solution| lowering.choices.config(solution)).collect()))
    }
}

fn common_model(problem: &Problem, conditions: &[&Condition]) -> Attempt<Option<Backtracker>> {
    let mut lowering = Lowering::new(problem, None)?;
    lowering.require_some(conditions)?;
    let is_plain = lowering.unlowered.is_empty() && lowering.draft.lazy.is_empty();
    Ok(Backtracker::new(Lowered::new(lowering)?.draft.model).filter(|_| is_plain))
}

/// Whether a condition is the same on all boards of one size, header and choices.
fn is_common(problem: &Problem, condition: &Expr) -> bool {
    use Atom::{Adjacent, Chosen, Col, Cols, Header, Heading, Link, Rim, Row, Rows};
    let mut has_sight = false;
    condition
        .walk(&mut |part| has_sight |= matches!(part, Expr::Aggregate(it) if matches!(it.range, Range::Sight { .. })));
    let bends_sight = |symbol| symbol != RIM && problem.rules.piece(symbol).behaviour != Behaviour::Pass;
    let is_hidden = has_sight && problem.puzzle.legend.cell_symbols().any(|(symbol, _)| bends_sight(symbol));
    !is_hidden
        && !condition.any_atom(&mut |atom| {
            !matches!(atom, Header(_) | Rows | Cols | Row | Col | Rim | Adjacent | Heading | Chosen(_) | Link(_))
        })
}

/// Up to so many solutions of a later board of a file. `None` if the board has to be lowered by itself.
///
/// What it gives does not depend on the boards before.
pub fn solutions(problem: &Problem, wanted: usize) -> Attempt<Option<Vec<Config>>> {
    let rules = problem.rules;
    let is_apt = problem.board.case > 1
        && matches!(problem.goal.question, Question::Find)
        && problem.restriction.is_none()
        && !rules.chooses_pieces()
        && rules.start.is_none()
        && first_cap(problem).is_none();
    if !is_apt {
        return Ok(None);
    }
    // It is taken out while in use, so that threads that share the spec do not wait for one another.
    let shelf = rules.memo.get(ByteSet::default(), Vec::new(), Mutex::<Option<Series>>::default);
    let kept = shelf.lock().unwrap_or_else(PoisonError::into_inner).take();
    let mut series = kept.filter(|series| series.holds(problem)).unwrap_or_else(|| Series::new(problem));
    let found = series.solutions(problem, wanted);
    *shelf.lock().unwrap_or_else(PoisonError::into_inner) = Some(series);
    found
}
