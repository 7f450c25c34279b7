//! The fast methods. Each is an optimisation of the reference evaluator, and may decline.
//!
//! A [`Tracer`] takes one measurement of one configuration. A [`Search`] answers a goal that has
//! choices. Both work in two steps, so that `explain` can ask without waiting: `prepare` looks at
//! the tables and the board and returns a [`Job`], or the reason why not; the job does the work.
//! An engine is correct if it gives what enumeration gives wherever enumeration meets no error, and
//! never gives a wrong number where it does.

pub mod actions;
pub mod automata;
mod best;
mod cell_range;
pub mod constraint;
mod enumerate;
pub mod estimate;
pub mod flood;
pub mod greedy;
mod lists;
pub mod normalise;
pub mod plan;
pub mod planes;
pub mod priced;
mod replay;
pub mod route;
pub mod select;
mod separate;
pub mod sweep;

pub use automata::{RecordedMove, has_one_course, may_have_one_course, recorded_course};

use crate::algorithms::kernels::TileGrid;
use crate::base::error::{Error, Result, Span};
use crate::language::features::{Feature, Features};
use crate::language::rules::{Fold, Measure};
pub use crate::meaning::{Outcome, Request};
use crate::meaning::{Problem, Reading, Scene};

/// Why a method does not apply, in plain words that follow "declined, because".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decline {
    pub reason: &'static str,
    /// What the method does not understand, if that is the reason.
    pub feature: Option<Feature>,
    /// The part of the spec that is the cause.
    pub span: Option<Span>,
}

impl Decline {
    pub const fn because(reason: &'static str) -> Self {
        Self { reason, feature: None, span: None }
    }

    pub const fn at(span: Span, reason: &'static str) -> Self {
        Self { reason, feature: None, span: Some(span) }
    }
}

impl std::fmt::Display for Decline {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.reason)?;
        self.feature.map_or(Ok(()), |feature| write!(formatter, " {}", feature.words()))
    }
}

/// Why a method gave no result.
#[derive(Clone, Debug)]
pub enum Halt {
    /// The next method takes over. A job may decline too, unless it has listed a solution.
    Declined(Decline),
    /// The measure or the question is not this method's business at all.
    Unrelated,
    Failed(Error),
}

impl From<Decline> for Halt {
    fn from(decline: Decline) -> Self {
        Self::Declined(decline)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub type Attempt<T> = Result<T, Halt>;

/// Turns an error in the spec into a refusal. It is for what is evaluated ahead of need, which
/// enumeration might never evaluate.
fn speculate<T>(result: Result<T>) -> Attempt<T> {
    result.map_err(|error| match error {
        Error::Invalid(_) => Decline::because("an expression has no value somewhere").into(),
        other => other.into(),
    })
}

pub type Job<'a, T> = Box<dyn FnOnce() -> Attempt<T> + 'a>;

/// A way to measure one configuration.
pub struct Tracer {
    /// What `--engine` calls it.
    pub name: &'static str,
    /// What it does, as a phrase for `explain`.
    pub summary: &'static str,
    /// It is asked only for these measures, and only under rules that use no other feature.
    pub understands: Features,
    /// The flag says that the method was asked for by name, and should not decline for speed's sake.
    pub prepare: for<'a> fn(&'a Scene<'a>, Measure, bool) -> Attempt<Job<'a, Reading>>,
}

/// A way to answer a goal that has choices.
pub struct Search {
    /// What `--engine` calls it.
    pub name: &'static str,
    /// What it does, as a phrase for `explain`.
    pub summary: &'static str,
    /// It is asked only about goals that use no other feature.
    pub understands: Features,
    pub effort: SearchEffort,
    /// Whether it can be asked for [`Request::rival`].
    pub finds_rivals: bool,
    /// Whether it honours [`Problem::restriction`].
    pub takes_restrictions: bool,
    pub prepare: for<'a> fn(&'a Problem<'a>, &'a Request<'a>) -> Attempt<Job<'a, Outcome>>,
}

/// What a search that has accepted a goal may come to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchEffort {
    Polynomial,
    Exponential,
    /// It is soon over, but may well get stuck and leave the goal to the next search.
    BoundedTry,
}

/// The expressions that a method understands if it leaves their values to the scene, and asks their
/// `Needs` before it reuses a value on another cell or in another configuration.
const GUARDED_EXPRESSIONS: Features = {
    use Feature::{
        AnotherPlace, Conditional, Connected, Each, Function, Has, Outer, Region, RimVisit, Sight, Steps, Symbols,
    };
    let forms =
        [Conditional, Function, Symbols, Outer, AnotherPlace, Has, Each, Sight, RimVisit, Region, Connected, Steps];
    let folds = [
        Feature::Fold(Fold::Product),
        Feature::Fold(Fold::Min),
        Feature::Fold(Fold::Max),
        Feature::Fold(Fold::Distinct),
        Feature::Fold(Fold::List),
        Feature::Fold(Fold::Runs),
    ];
    Features::COUNTING.and(Features::of(&[Feature::ReadField])).and(Features::of(&forms)).and(Features::of(&folds))
};

/// The features that stand for some measures.
const fn measures(all: &[Measure]) -> Features {
    match all {
        [] => Features::of(&[]),
        [first, rest @ ..] => Features::of(&[Feature::Measure(*first)]).and(measures(rest)),
    }
}

/// A scene's board, as a kernel takes it.
fn tile_grid<'a>(scene: &'a Scene) -> TileGrid<'a> {
    TileGrid { tiles: &scene.tiles, shape: scene.problem.shape, watch: scene.problem.watch }
}
