//! The actions, compiled for each of their headings.

use super::formula::StateFormula;
use super::rule::CompiledRewrite;
use crate::base::geometry::Heading;
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::actions::{PutSource, Rewrite, Stage};
use crate::language::rules::{Expr, RIM, ThingSet};
use crate::meaning::Scene;
use crate::meaning::things::Schedule;

/// A `repeat N` that holds a choice is written out, and so may make no more choices than this in one move.
const MOST_CHOICES: usize = 8;

pub enum Operation<'a> {
    Every(Vec<CompiledRewrite<'a>>),
    /// `repeat every X empty -> empty X`, which moves each as far as it can go.
    Slide(ThingSet, Heading),
    Settle(Vec<Self>),
    Times(u64, Vec<Self>),
    If(StateFormula<'a>),
}

/// The parts of a move, in order.
pub enum MovePart<'a> {
    Choice(Vec<CompiledRewrite<'a>>),
    Certain(Operation<'a>),
}

/// An action in one heading.
pub struct TurnedAction<'a> {
    pub heading: Heading,
    pub parts: Vec<MovePart<'a>>,
    /// What it costs beside its matches.
    pub cost: u64,
}

pub struct StepProgram<'a> {
    pub recipes: Vec<TurnedAction<'a>>,
    pub finish: StateFormula<'a>,
    pub creates_things: bool,
}

struct StepCompiler<'c, 'a> {
    scene: &'c Scene<'c>,
    schedule: &'c Schedule<'a>,
    heading: Heading,
    has_joined: bool,
}

impl<'a> StepProgram<'a> {
    pub fn of(scene: &Scene, schedule: &Schedule<'a>) -> Attempt<Self> {
        let has_joined = scene.problem.rules.pieces.iter().flat_map(|piece| &piece.holds).any(|held| held.is_joined);
        let mut recipes = Vec::new();
        for (index, action) in schedule.actions.actions.iter().enumerate() {
            for &heading in schedule.action_headings(index) {
                let mut parts = Vec::new();
                StepCompiler { scene, schedule, heading, has_joined }.add_parts(&action.stage, &mut parts)?;
                recipes.push(TurnedAction { heading, parts, cost: (!action.has_cost).into() });
            }
        }
        let mut puts = schedule.actions.rewrites().into_iter().flat_map(|rewrite| &rewrite.puts);
        let finish = schedule.actions.ending.as_ref().map_or(&Expr::FALSE, |ending| &ending.condition);
        let creates_things = puts.any(|put| matches!(put.source, PutSource::New(_)));
        Ok(Self { recipes, finish: StateFormula::of(scene, finish), creates_things })
    }
}

impl<'a> StepCompiler<'_, 'a> {
    fn add_parts(&self, stage: &'a Stage, parts: &mut Vec<MovePart<'a>>) -> Attempt<()> {
        match stage {
            Stage::Choice(rewrites) => parts.push(MovePart::Choice(self.rules(rewrites)?)),
            Stage::Sequence(stages) => stages.iter().try_for_each(|stage| self.add_parts(stage, parts))?,
            Stage::Times(count, inner, span) if inner.first_choice().is_some() => {
                let count = speculate(self.schedule.count(count, *span))?;
                for round in 0..count {
                    self.add_parts(inner, parts)?;
                    if parts.iter().filter(|part| matches!(part, MovePart::Choice(_))).count().max(round as usize)
                        > MOST_CHOICES
                    {
                        return Err(Decline::at(*span, "a move makes too many choices").into());
                    }
                }
            }
            _ => parts.extend(self.operations(stage)?.into_iter().map(MovePart::Certain)),
        }
        Ok(())
    }

    /// A stage that holds no choice.
    fn operations(&self, stage: &'a Stage) -> Attempt<Vec<Operation<'a>>> {
        Ok(match stage {
            Stage::Choice(rewrites) | Stage::Every(rewrites) => vec![Operation::Every(self.rules(rewrites)?)],
            Stage::Settle(inner, _) => {
                let inner = self.operations(inner)?;
                vec![self.as_slide(&inner).unwrap_or(Operation::Settle(inner))]
            }
            Stage::Times(count, inner, span) => {
                vec![Operation::Times(speculate(self.schedule.count(count, *span))?, self.operations(inner)?)]
            }
            Stage::If(condition) => vec![Operation::If(StateFormula::of(self.scene, condition))],
            Stage::Sequence(stages) => stages
                .iter()
                .map(|stage| self.operations(stage))
                .collect::<Attempt<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
        })
    }

    fn rules(&self, rewrites: &'a [Rewrite]) -> Attempt<Vec<CompiledRewrite<'a>>> {
        let mut rules = Vec::new();
        for rewrite in rewrites {
            let headings = speculate(self.schedule.rule_headings(rewrite, self.heading))?;
            rules.extend(headings.into_iter().map(|heading| CompiledRewrite::new(self.scene, rewrite, heading)));
        }
        Ok(rules)
    }

    /// Things in one line keep their order, so however the steps are timed, each ends where it would going alone
    /// after those in front of it.
    fn as_slide(&self, repeated: &[Operation]) -> Option<Operation<'a>> {
        let [Operation::Every(rules)] = repeated else { return None };
        let [CompiledRewrite { rewrite, heading, .. }] = &rules[..] else { return None };
        let problem = self.scene.problem;
        let (things, towards) = rewrite.as_slide(*heading, !problem.rules.piece(RIM).blocks())?;
        (!self.has_joined && !problem.topology.wraps).then_some(Operation::Slide(things, towards))
    }
}
