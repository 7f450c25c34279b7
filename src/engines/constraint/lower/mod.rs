//! Evaluates a goal once for all configurations.
//!
//! This mirrors the reference evaluator, with a [`Term`] where that has a value. Expressions nest, so
//! the methods of [`Lowering`] call one another; each file has those for one family of expressions.

mod aggregates;
mod conditions;
mod connections;
mod cost;
mod goal;
mod lines;
mod members;
mod sizes;
mod traveller;
mod values;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{Choices, Light, Planner, Travels, VisitPlan};
use super::circuit::{Draft, RegionLayout, StepGraph, TOO_LARGE, Term};
use crate::algorithms::sat::{Lit, MAX_MODEL_SIZE};
use crate::base::error::{Error, Result, Span};
use crate::base::geometry::{Heading, Place};
use crate::engines::{Attempt, Decline, Halt};
use crate::language::rules::{Aggregate, Atom, Expr, Fingerprint, Measure, Needs, Question, Value};
use crate::meaning::{At, Problem, Scene};

/// A cell with a choice takes up a dozen literals before much is said about it.
const MAX_OPEN_CELLS: usize = MAX_MODEL_SIZE / 12;

/// What may be spent on turning a network into a circuit, where lazy cuts would do as well.
const MAX_PAIRS: usize = 20_000;
/// And where they would not: with them, solutions are counted one by one, and `loops` is unknown.
const MAX_PAIRS_IF_NEEDED: usize = 1_000_000;

/// The places from which an expression has one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ValueScope {
    Everywhere,
    Group(u32),
    Place(Place, Option<Heading>),
}

/// Names a division into regions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RegionsId {
    Parts(usize),
    Connection(Fingerprint),
}

/// A goal on its way to a model. Light, the traveller and regions are lowered when first asked about.
pub struct Lowering<'a> {
    pub problem: &'a Problem<'a>,
    /// Evaluates whatever no choice affects.
    scene: Scene<'a>,
    pub choices: Choices<'a>,
    pub draft: Draft<'a>,
    /// The conditions that have no circuit, each with the literal under which it must hold.
    pub unlowered: Vec<(Lit, &'a Expr)>,
    planner: Planner,
    /// The literals of the disjunctions being built, innermost last.
    stack: Vec<Lit>,

    light: Option<Light>,
    /// Literals that no solution has true while their cell is hit.
    unhit: Vec<(Place, Lit)>,
    marks: FxHashMap<(usize, Place), Lit>,
    travels: Option<Travels>,
    regions: Vec<RegionLayout>,
    region_indices: FxHashMap<RegionsId, usize>,
    /// The indices of those that are required to be connected.
    connected: Vec<usize>,
    /// By index in `regions`: each node in the order of visiting, with whether it is the first of its region.
    leaders: FxHashMap<usize, Rc<[(usize, Lit)]>>,
    /// By field and place, the most links that the conditions allow.
    most_links: FxHashMap<usize, Vec<usize>>,
    steps: FxHashMap<Fingerprint, StepGraph>,

    /// By field and place, each number that has been read.
    numbers: Vec<Vec<Option<Term>>>,
    /// The values of functions over cells.
    values: FxHashMap<(Fingerprint, ValueScope), Term>,
    /// Whether a function has a member, or a comparison holds.
    verdicts: FxHashMap<(Fingerprint, ValueScope), Lit>,
    /// The functions that have been required to hold, or to fail.
    required: FxHashSet<(Fingerprint, ValueScope, bool)>,
    /// The functions whose candidates have all been made sources.
    sourced: FxHashSet<Fingerprint>,
}

impl<'a> Lowering<'a> {
    /// A wide range of chosen numbers is cut short after `cap`.
    pub fn new(problem: &'a Problem<'a>, cap: Option<i64>) -> Attempt<Self> {
        let cells = problem.shape.cell_count();
        if cells > MAX_MODEL_SIZE || cells > MAX_OPEN_CELLS && problem.open_cells().count() > MAX_OPEN_CELLS {
            return Err(TOO_LARGE.into());
        }
        let asks_of_loops = |(expr, _): (&Expr, Span)| expr.any_atom(&mut |atom| atom == Atom::Measure(Measure::Loops));
        let needs_circuits =
            matches!(problem.goal.question, Question::Count) || problem.goal.expressions().any(asks_of_loops);
        let mut draft = Draft::new(problem.watch, if needs_circuits { MAX_PAIRS_IF_NEEDED } else { MAX_PAIRS });
        let chosen = match problem.rules.chooses_pieces() {
            true => Needs::CONFIGURATION,
            false => Needs::CONFIGURATION.without(Needs::PIECES),
        };
        let mut lowering = Self {
            problem,
            scene: problem.as_read(),
            choices: Choices::new(problem, cap, &mut draft.model)?,
            draft,
            unlowered: Vec::new(),
            planner: Planner::new(chosen),
            stack: Vec::new(),
            light: None,
            unhit: Vec::new(),
            marks: FxHashMap::default(),
            travels: None,
            regions: Vec::new(),
            region_indices: FxHashMap::default(),
            connected: Vec::new(),
            leaders: FxHashMap::default(),
            most_links: FxHashMap::default(),
            steps: FxHashMap::default(),
            numbers: vec![Vec::new(); problem.open_fields.len()],
            values: FxHashMap::default(),
            verdicts: FxHashMap::default(),
            required: FxHashSet::default(),
            sourced: FxHashSet::default(),
        };
        lowering.add_parts();
        Ok(lowering)
    }

    /// The value of an expression that no choice affects.
    fn fixed(&self, expr: &Expr, at: At) -> Attempt<Value> {
        ahead_of_need(self.scene.value_at(expr, at))
    }

    fn plan(&mut self, aggregate: &Aggregate) -> Rc<VisitPlan> {
        self.planner.plan(aggregate, &self.scene, &self.choices)
    }

    /// Lowers the light, unless that has been done.
    fn lower_light(&mut self) -> Attempt<()> {
        if self.light.is_none() {
            self.light = Some(Light::new(self.problem, &self.choices, &mut self.draft)?);
        }
        Ok(())
    }
}

/// An error in what is evaluated here may be one that no configuration meets.
fn ahead_of_need<T>(result: Result<T>) -> Attempt<T> {
    result.map_err(
        |error| if matches!(error, Error::Invalid(_)) { super::circuit::NO_CIRCUIT.into() } else { error.into() },
    )
}

/// Gives a span to a refusal that has none.
pub fn blame(span: Span) -> impl Fn(Halt) -> Halt {
    move |halt| match halt {
        Halt::Declined(decline @ Decline { span: None, .. }) => Decline { span: Some(span), ..decline }.into(),
        other => other,
    }
}
