//! The methods for things and actions. docs/engines/actions.md has a worked example, and the proofs.
//!
//! [`grounded`] is for actions that each choose one match, on a small board. It writes every match out
//! ahead of time, and learns from those what can be left out of the search. [`stepwise`] takes any
//! actions, and runs their compiled steps on one board in place.

mod grounded;
mod local;
mod routes;
mod stepwise;

use super::Tracer;
use crate::base::watch::Progress;
use crate::language::features::{Feature, Features};
use crate::language::rules::{Atom, Expr, Fold, Measure};
use crate::meaning::Scene;

pub const TRACERS: &[Tracer] = &[
    Tracer {
        name: "actions-grounded",
        summary: "write out every match, and search packed states with the prunings that those allow",
        understands: COMMON.and(Features::of(&[Feature::Choice])),
        prepare: grounded::prepare,
    },
    Tracer {
        name: "actions-stepwise",
        summary: "run the compiled steps on each state, and search the states by cost",
        understands: COMMON.and(Features::of(&[
            Feature::Choice,
            Feature::Every,
            Feature::Repeat,
            Feature::Follow,
            Feature::After,
        ])),
        prepare: stepwise::prepare,
    },
];

/// The ground, the patterns and the measures that every method here understands, and every expression:
/// what a method has no quicker way for, the scene evaluates.
const COMMON: Features = {
    use Feature::*;
    let things =
        [Diagonals, Wrap, Things, Marks, Joined, ThingTraits, Run, Guard, Cost, Register, SetRegister, RegisterStart];
    let ground = [Emit, Block, Absorb, Table, Pivot, Else, From];
    let values = [
        Price,
        Coordinates,
        Adjacent,
        Conditional,
        Function,
        Symbols,
        Heading,
        Outer,
        AnotherPlace,
        Has,
        Each,
        Sight,
        RimVisit,
        Region,
        Connected,
        ReadField,
        ChosenField,
        Steps,
    ];
    Features::of(&things)
        .and(Features::of(&ground).and(Features::JUMPS))
        .and(Features::of(&values))
        .and(FOLDS)
        .and(MEASURES)
};

const FOLDS: Features = {
    let (mut all, mut rest) = (Features::of(&[]), Fold::ALL);
    while let [fold, others @ ..] = rest {
        (all, rest) = (all.and(Features::of(&[Feature::Fold(*fold)])), others);
    }
    all
};

const MEASURES: Features = {
    use Measure::*;
    let mut all = Features::of(&[]);
    let mut rest: &[Measure] = &[
        Lit,
        Hit,
        Finishes,
        Distance,
        Length,
        Routes,
        BestRoutes,
        Loops,
        States,
        FinishingStates,
        BestFinishes,
        BestPlay,
        LastState,
    ];
    while let [measure, others @ ..] = rest {
        (all, rest) = (all.and(Features::of(&[Feature::Measure(*measure)])), others);
    }
    all
};

/// Whether a measure is about the routes of things. Light is the business of other methods.
fn is_of_things(scene: &Scene, measure: Measure) -> bool {
    scene.problem.rules.actions.is_some() && !matches!(measure, Measure::Lit | Measure::Hit)
}

/// Says how far a search has come, where the goal is the distance itself.
fn report_least_cost(scene: &Scene, least: i64) {
    let problem = scene.problem;
    if !problem.has_choices()
        && problem.goal.question.objective() == Some(&Expr::Atom(Atom::Measure(Measure::Distance)))
    {
        problem.watch.report(Progress { best: None, bound: Some(least) });
    }
}
