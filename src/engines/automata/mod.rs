//! Things whose course has no choice in it. docs/engines/automata.md has a worked example.
//!
//! The actions become a [`script`], and [`course`] plays that to its end, skipping whole cycles. Either of two
//! automata holds the state and applies the steps: [`bits`] does all the matches of a step at once, and
//! [`matches`] does them one at a time, which suits a few things on a large board.

mod bits;
mod course;
mod matches;
mod pattern;
mod record;
mod script;

use std::sync::OnceLock;

use super::{Attempt, Decline, GUARDED_EXPRESSIONS, Halt, Job, Tracer, measures, speculate};
use crate::language::features::{Feature, Features};
use crate::language::rules::{Atom, Behaviour, Expr, Measure, Needs, RIM, Range, Value};
use crate::meaning::{Reading, Scene};
use bits::BitAutomaton;
use course::{Course, CourseEnd, CourseOutcome};
pub use record::{RecordedMove, recorded_course};
use script::Script;

const BITS: &str = "automata-bits";

pub const TRACERS: &[Tracer] = &[
    Tracer {
        name: BITS,
        summary: "apply each step to whole planes of bits, where they have changed",
        understands: UNDERSTOOD,
        prepare: by_bits,
    },
    Tracer {
        name: "automata-matches",
        summary: "follow the one course that there is, changing the board in place",
        understands: UNDERSTOOD.and(Features::of(&[Feature::Run, Feature::Choice, Feature::SetRegister])),
        prepare: by_matches,
    },
];

const MEASURES: &[Measure] = {
    use Measure::*;
    &[Finishes, Distance, Length, States, Routes, BestRoutes, Loops, FinishingStates, BestFinishes, LastState]
};

/// Whatever concerns light is left to the scene.
const UNDERSTOOD: Features = {
    use Feature::*;
    let ground = Features::of(&[Diagonals, Wrap, Emit, Block, Absorb, Table, Pivot, Else, From, ChosenField])
        .and(Features::JUMPS);
    let things = Features::of(&[Things, Marks, ThingTraits, Every, Repeat, Follow, After]);
    let terms = Features::of(&[Guard, Cost, Register, RegisterStart, Heading]);
    let light = measures(&[self::Measure::Lit, self::Measure::Hit]);
    GUARDED_EXPRESSIONS.and(ground).and(things).and(terms).and(light).and(measures(MEASURES))
};

/// On fewer cells, building a circuit takes longer than finding each match.
const FEWEST_CELLS_FOR_BITS: usize = 64;
/// Where the rules might offer a choice, this many moves have to show none.
const TRIAL_MOVES: u64 = 8;

const BRANCHES: Decline = Decline::because("there is a choice of moves");
const STACKED: Decline = Decline::because("a cell has several values of one mark");

fn script<'a>(scene: &'a Scene<'a>, measure: Measure) -> Attempt<Script<'a>> {
    let problem = scene.problem;
    if problem.rules.actions.is_none() || !MEASURES.contains(&measure) {
        return Err(Halt::Unrelated);
    }
    if !problem.topology.wraps && !matches!(problem.rules.piece(RIM).behaviour, Behaviour::Block | Behaviour::Absorb) {
        return Err(Decline::because("the rim neither blocks nor absorbs").into());
    }
    let script = Script::of(scene)?;
    if script.must_branch() {
        return Err(BRANCHES.into());
    }
    if speculate(scene.thing_planes())?.stacked.0 != 0 {
        return Err(STACKED.into());
    }
    Ok(script)
}

/// Whether the rules alone show that all the tries at any one time do the same.
pub fn has_one_course(scene: &Scene) -> bool {
    Script::of(scene).is_ok_and(|script| !script.may_branch())
}

/// Whether the first few moves, too, leave it open that there is never a choice.
pub fn may_have_one_course(scene: &Scene) -> bool {
    has_one_course(scene) || by_matches(scene, Measure::Distance, false).is_ok()
}

fn by_bits<'a>(scene: &'a Scene<'a>, measure: Measure, is_forced: bool) -> Attempt<Job<'a, Reading>> {
    let script = script(scene, measure)?;
    if script.may_branch() {
        return Err(BRANCHES.into());
    }
    if !is_forced && scene.problem.shape.cell_count() < FEWEST_CELLS_FOR_BITS {
        return Err(Decline::because("the board is too small to be worth a circuit").into());
    }
    if !is_forced && script.has_few_actors(scene.thing_planes()?) {
        return Err(Decline::because("only a few things act").into());
    }
    let automaton = BitAutomaton::new(scene, &script, bits::Guesses::default(), false)?;
    Ok(Box::new(move || {
        let follow = &mut |automaton: &mut BitAutomaton<'a>| Course::new(scene, &script, automaton).follow();
        report(scene, &with_good_guesses(&script, automaton, follow)?, measure)
    }))
}

/// Does some work, and starts it again whenever it has shown a guess to be wrong.
fn with_good_guesses<'a, T>(
    script: &Script<'a>,
    mut automaton: BitAutomaton<'a>,
    work: &mut dyn FnMut(&mut BitAutomaton<'a>) -> Attempt<T>,
) -> Attempt<T> {
    loop {
        automaton = match work(&mut automaton) {
            declined @ Err(Halt::Declined(_)) => match automaton.with_better_guesses(script) {
                Some(better) => better?,
                None => return declined,
            },
            done => return done,
        };
    }
}

fn by_matches<'a>(scene: &'a Scene<'a>, measure: Measure, is_forced: bool) -> Attempt<Job<'a, Reading>> {
    let script = script(scene, measure)?;
    if script.may_branch() {
        if !is_forced && !script.has_few_actors(scene.thing_planes()?) {
            return Err(BRANCHES.into());
        }
        Course::new(scene, &script, &mut matches::MatchAutomaton::new(scene, &script)?).try_out(TRIAL_MOVES)?;
    }
    Ok(Box::new(move || {
        let mut automaton = matches::MatchAutomaton::new(scene, &script)?;
        report(scene, &Course::new(scene, &script, &mut automaton).follow()?, measure)
    }))
}

/// Gives one measure, and leaves the others with the scene.
fn report(scene: &Scene, outcome: &CourseOutcome, wanted: Measure) -> Attempt<Reading> {
    for &measure in MEASURES.iter().filter(|&&measure| measure != wanted) {
        reading(outcome, measure).into_iter().for_each(|reading| scene.record(measure, reading));
    }
    Ok(reading(outcome, wanted).ok_or(Decline::because("it has not counted that far"))?)
}

fn reading(CourseOutcome { moves, cost, end }: &CourseOutcome, measure: Measure) -> Option<Reading> {
    let last = if let CourseEnd::Finished(last) = end { Some(last) } else { None };
    let if_finished = |number: u128| last.map_or(Some(Value::Infinite), |_| number.try_into().ok().map(Value::Int));
    Some(Reading::Value(match measure {
        Measure::Finishes => Value::Bool(last.is_some()),
        Measure::Distance => if_finished(*cost)?,
        Measure::Length => if_finished((*moves).into())?,
        Measure::Routes | Measure::BestRoutes => Value::big(u8::from(last.is_some())),
        Measure::Loops => Value::Bool(matches!(end, CourseEnd::Loops)),
        Measure::States if matches!(end, CourseEnd::Loops) => return None,
        Measure::States => Value::Int((moves + 1).try_into().ok()?),
        Measure::FinishingStates | Measure::BestFinishes | Measure::LastState => {
            return Some(
                last.map_or(Reading::Situations(Vec::new()), |last| Reading::Planes(last.clone(), OnceLock::new())),
            );
        }
        _ => return None,
    }))
}

/// Whether an expression is the same in every state.
fn is_fixed(scene: &Scene, expr: &Expr) -> bool {
    let (mut is_fixed, things) = (!expr.needs().any(Needs::REGISTERS | Needs::LIGHT), &scene.problem.rules.things);
    expr.walk(&mut |part| {
        let is_sight = matches!(part, Expr::Aggregate(aggregate) if matches!(aggregate.range, Range::Sight { .. }));
        is_fixed &= !matches!(part, Expr::Atom(Atom::Thing(_)));
        is_fixed &= !is_sight || things.iter().all(|thing| thing.piece.is_none());
    });
    is_fixed
}
