//! The state that the parts of the lowering share, and the goal as a whole.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::choices::Choices;
use super::distance::Distance;
use super::network::Cycles;
use super::numbers::Total;
use super::residual::Residuals;
use super::sight::Sight;
use super::traveller::Travels;
use crate::algorithms::sat::{Lit, MAX_MODEL_SIZE, Model, Search, Solution, TooLarge};
use crate::base::error::Span;
use crate::base::geometry::Place;
use crate::base::watch::Watch;
use crate::engines::{Attempt, Decline, Halt, speculate};
use crate::language::rules::{Atom, Expr, Fingerprint, Measure, Question, Value};
use crate::meaning::{At, Problem, Scene};

pub const TOO_LARGE: Decline = Decline::because("the constraints would be too many");
pub const TOO_HEAVY: Decline = Decline::because("the numbers are too large for constraints");

/// A cell with a choice takes up a dozen literals before much is said about it.
const MAX_OPEN_CELLS: usize = MAX_MODEL_SIZE / 12;

const STEPS_PER_CHECK: usize = 1024;

/// What may be spent on turning a network into a circuit, where lazy cuts would do as well.
const MAX_PAIRS: usize = 20_000;
/// And where they would not: with them, solutions are counted one by one, and `loops` is unknown.
const MAX_PAIRS_IF_NEEDED: usize = 1_000_000;

/// A model, with the constraints that are added only when a candidate breaks them.
#[derive(Default)]
pub struct Draft {
    pub model: Model,
    pub cycles: Vec<Cycles>,
    pub distance: Option<Distance>,
    /// The most pairs of edges that eliminating a network may join.
    pub max_pairs: usize,
    steps: usize,
}

impl Draft {
    /// Counts a step of work, and now and then fails if the work must stop or the model is too large.
    #[inline]
    pub fn step(&mut self, watch: &Watch) -> Attempt<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_CHECK) { self.check(watch) } else { Ok(()) }
    }

    pub fn check(&self, watch: &Watch) -> Attempt<()> {
        watch.check()?;
        self.model.check_size().map_err(|excess| match excess {
            TooLarge::Size => TOO_LARGE.into(),
            TooLarge::Weights => TOO_HEAVY.into(),
        })
    }

    /// Puts a question to the model, narrowed by some more clauses.
    pub fn ask<T>(&self, watch: &Watch, narrowing: &[Vec<Lit>], question: impl FnOnce(Search) -> T) -> T {
        let cuts = |candidate: &Solution| {
            let mut cuts = Vec::new();
            self.cycles.iter().for_each(|cycles| cycles.cut(candidate, &mut cuts));
            self.distance.iter().for_each(|distance| distance.cut(candidate, &mut cuts));
            cuts
        };
        let narrowed = narrowing.iter().any(|clause| !clause.contains(&Lit::TRUE)).then(|| {
            let mut model = self.model.clone();
            narrowing.iter().for_each(|clause| model.clause(clause.iter().copied()));
            model
        });
        let is_lazy = !self.cycles.is_empty() || self.distance.is_some();
        question(Search { model: narrowed.as_ref().unwrap_or(&self.model), lazy: is_lazy.then_some(&cuts), watch })
    }
}

/// A goal on its way to a model. Light and the traveller are lowered when first asked about.
pub struct Lowering<'a> {
    pub problem: &'a Problem<'a>,
    /// Evaluates whatever no choice affects.
    pub scene: Scene<'a>,
    pub choices: Choices<'a>,
    pub draft: Draft,
    pub sight: Option<Sight>,
    pub travels: Option<Travels>,
    /// The literals of the disjunctions being built, innermost last.
    pub stack: Vec<Lit>,
    /// Literals that no solution has true while their cell is hit.
    pub shy: Vec<(Place, Lit)>,
    pub marks: FxHashMap<(usize, Place), Lit>,
    /// Of comparisons and aggregates that are the same wherever they are evaluated, by their address.
    pub verdicts: FxHashMap<*const Expr, Lit>,
    /// By aggregate, like the next.
    pub residuals: FxHashMap<Fingerprint, Rc<Residuals>>,
    /// Only of aggregates that are the same wherever they are evaluated.
    pub totals: FxHashMap<Fingerprint, Rc<Total>>,
}

/// The model's cost is the goal's objective times `sign`, in the solutions where that is finite.
#[derive(Clone, Copy)]
pub struct Objective {
    pub sign: i64,
    pub infinite: Lit,
}

impl<'a> Lowering<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Attempt<Self> {
        let cells = problem.shape.cell_count();
        if cells > MAX_MODEL_SIZE || cells > MAX_OPEN_CELLS && problem.open_cells().count() > MAX_OPEN_CELLS {
            return Err(TOO_LARGE.into());
        }
        let needs_circuits = matches!(problem.goal.question, Question::Count)
            || problem
                .goal
                .expressions()
                .any(|(expr, _)| expr.any_atom(&mut |atom| atom == Atom::Measure(Measure::Loops)));
        let mut draft =
            Draft { max_pairs: if needs_circuits { MAX_PAIRS_IF_NEEDED } else { MAX_PAIRS }, ..Draft::default() };
        Ok(Self {
            problem,
            scene: problem.as_read(),
            choices: Choices::new(problem, &mut draft.model)?,
            draft,
            sight: None,
            travels: None,
            stack: Vec::new(),
            shy: Vec::new(),
            marks: FxHashMap::default(),
            verdicts: FxHashMap::default(),
            residuals: FxHashMap::default(),
            totals: FxHashMap::default(),
        })
    }

    /// Adds the quotas, the conditions and the objective.
    pub fn goal(&mut self) -> Attempt<Option<Objective>> {
        let goal = self.problem.goal;
        for quota in &self.problem.quotas {
            let (terms, least, most) = self.choices.quota(quota);
            self.draft.model.at_least(&terms, least);
            self.draft.model.at_most(&terms, most);
        }
        for condition in &goal.conditions {
            self.require(&condition.expr, true, At::NOWHERE).map_err(blame(condition.span))?;
        }
        if let Some(sight) = &mut self.sight {
            sight.forbid_hits(&self.shy, &self.choices, &mut self.draft, self.problem.watch)?;
        }
        let sign = if matches!(goal.question, Question::Maximize(_)) { -1 } else { 1 };
        let infinite = goal.question.objective().map(|objective| self.charge(objective, sign));
        let infinite = infinite.transpose().map_err(blame(goal.span))?;
        self.draft.check(self.problem.watch)?;
        Ok(infinite.map(|infinite| Objective { sign, infinite }))
    }

    pub fn step(&mut self) -> Attempt<()> {
        self.draft.step(self.problem.watch)
    }

    /// The value of an expression that no choice affects.
    pub fn fixed(&self, expr: &Expr, at: At) -> Attempt<Value> {
        speculate(self.scene.value_at(expr, at))
    }

    /// The light, with what it takes to ask it about a cell.
    #[inline]
    pub fn light(&mut self) -> Attempt<(&mut Sight, &Choices<'a>, &mut Model, &mut Vec<Lit>)> {
        let sight = match &mut self.sight {
            Some(sight) => sight,
            empty => empty.insert(Sight::new(self.problem, &self.choices, &mut self.draft)?),
        };
        Ok((sight, &self.choices, &mut self.draft.model, &mut self.stack))
    }
}

/// Gives a span to a refusal that has none.
pub fn blame(span: Span) -> impl Fn(Halt) -> Halt {
    move |halt| match halt {
        Halt::Declined(decline @ Decline { span: None, .. }) => Decline { span: Some(span), ..decline }.into(),
        other => other,
    }
}

/// Declines an expression with a measure that has no lowering.
pub fn check_measures(expr: &Expr, span: Span) -> Attempt<()> {
    let mut reason = None;
    expr.any_atom(&mut |atom| {
        reason = match atom {
            Atom::Measure(Measure::Routes) => Some("constraints do not count routes"),
            Atom::Measure(Measure::OnBestRoute) | Atom::End(..) => Some("constraints do not follow the cheapest route"),
            _ => None,
        };
        reason.is_some()
    });
    reason.map_or(Ok(()), |reason| Err(Decline::at(span, reason).into()))
}
