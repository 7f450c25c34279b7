//! The moves of a spec on one board, with their counts and headings worked out.

use super::pattern::TurnedRule;
use super::{Attempt, speculate};
use crate::base::error::Span;
use crate::base::geometry::{Heading, Headings};
use crate::language::rules::actions::{Rewrite, Stage};
use crate::language::rules::{Expr, Needs, Rules, ThingSet};
use crate::meaning::Scene;
use crate::meaning::things::{Schedule, ThingPlanes};

/// With no more things than this to act, finding their matches is quicker than looking at the board's tiles.
const FEW_ACTORS: usize = 8;

pub struct Script<'a> {
    pub schedule: Schedule<'a>,
    pub steps: Vec<ScriptStep<'a>>,
    /// For each set of headings that the schedule may allow, the moves that are not plainly alike.
    moves: Vec<(Headings, Vec<ScriptedMove<'a>>)>,
}

/// An `every`, or a choice of one match.
#[derive(PartialEq)]
pub struct ScriptStep<'a> {
    /// In the order in which they apply.
    pub patterns: Vec<TurnedRule<'a>>,
    pub is_choice: bool,
}

#[derive(PartialEq)]
pub struct ScriptedMove<'a> {
    pub routine: Routine<'a>,
    /// What it costs apart from its matches.
    pub cost: u128,
}

/// A [`Stage`] in one heading.
#[derive(PartialEq)]
pub enum Routine<'a> {
    /// An index into [`Script::steps`].
    Step(usize),
    Settle(Box<Self>, Span),
    Times(u64, Box<Self>),
    If(&'a Expr, Option<Heading>),
    Sequence(Vec<Self>),
}

impl<'a> Script<'a> {
    pub fn of(scene: &'a Scene<'a>) -> Attempt<Self> {
        let schedule = speculate(Schedule::of(scene.problem))?;
        let allowed: Vec<Headings> = match &schedule.orders {
            None => vec![Headings::EIGHT],
            Some(orders) => orders.iter().copied().collect::<Headings>().iter().map(Headings::only).collect(),
        };
        let mut script = Self { schedule, steps: Vec::new(), moves: Vec::new() };
        for allowed in allowed {
            let mut moves = Vec::new();
            for (index, action) in script.schedule.actions.actions.iter().enumerate() {
                let headings = allowed & script.schedule.action_headings(index).iter().copied().collect();
                for heading in headings.iter() {
                    let routine = script.routine(scene.problem.rules, &action.stage, heading, headings.len() > 1)?;
                    let one = ScriptedMove { routine, cost: (!action.has_cost).into() };
                    if !moves.contains(&one) {
                        moves.push(one);
                    }
                }
            }
            script.moves.push((allowed, moves));
        }
        Ok(script)
    }

    fn routine(&mut self, rules: &Rules, stage: &'a Stage, heading: Heading, may_merge: bool) -> Attempt<Routine<'a>> {
        let mut step = |rewrites: &'a [Rewrite], is_choice| {
            let mut step = ScriptStep { patterns: Vec::new(), is_choice };
            for rewrite in rewrites {
                let headings = speculate(self.schedule.rule_headings(rewrite, heading))?;
                step.patterns.extend(headings.into_iter().map(|own| TurnedRule::new(rules, rewrite, own, may_merge)));
            }
            let index = self.steps.iter().position(|known| *known == step).unwrap_or(self.steps.len());
            self.steps.extend((index == self.steps.len()).then_some(step));
            Ok(Routine::Step(index))
        };
        Ok(match stage {
            Stage::Every(rewrites) => return step(rewrites, false),
            Stage::Choice(rewrites) => return step(rewrites, true),
            Stage::Settle(inner, span) => {
                Routine::Settle(self.routine(rules, inner, heading, may_merge)?.into(), *span)
            }
            Stage::Times(count, inner, span) => {
                let count = speculate(self.schedule.count(count, *span))?;
                Routine::Times(count, self.routine(rules, inner, heading, may_merge)?.into())
            }
            Stage::If(condition) => Routine::If(condition, condition.needs().any(Needs::HEADING).then_some(heading)),
            Stage::Sequence(stages) => {
                let routines = stages.iter().map(|stage| self.routine(rules, stage, heading, may_merge));
                Routine::Sequence(routines.collect::<Attempt<_>>()?)
            }
        })
    }

    /// The moves that may be tried at some time.
    pub fn moves_at(&self, clock: u64) -> &[ScriptedMove<'a>] {
        let allowed = self.schedule.allowed(clock);
        self.moves.iter().find(|(headings, _)| *headings == allowed).map_or(&[], |(_, moves)| moves)
    }

    /// Whether the rules alone leave it open that a state has two moves.
    pub fn may_branch(&self) -> bool {
        self.moves.iter().any(|(_, moves)| moves.len() > 1) || self.steps.iter().any(|step| step.is_choice)
    }

    /// Whether there is a time at which two moves can be made, whatever the state.
    pub fn must_branch(&self) -> bool {
        let is_certain = |one: &&ScriptedMove| !self.may_drop(&one.routine);
        self.moves.iter().any(|(_, moves)| moves.iter().filter(is_certain).count() > 1)
    }

    fn may_drop(&self, routine: &Routine) -> bool {
        match routine {
            Routine::Step(step) => self.steps[*step].is_choice,
            Routine::Settle(inner, _) | Routine::Times(_, inner) => self.may_drop(inner),
            Routine::If(..) => true,
            Routine::Sequence(all) => all.iter().any(|one| self.may_drop(one)),
        }
    }

    /// Whether every match needs one of a few things, of which there never come to be more.
    pub fn has_few_actors(&self, first: &ThingPlanes) -> bool {
        let counts: Vec<usize> = first.cells.iter().map(|cells| cells.count()).collect();
        let count = |things: ThingSet| things.iter().map(|thing| counts[thing.index()]).sum::<usize>();
        let patterns = || self.steps.iter().flat_map(|step| &step.patterns);
        // A thing that some rule makes may be rare at first and common later, so the others are preferred.
        let rank = |&things: &ThingSet| (count(things) > FEW_ACTORS, patterns().any(|one| one.can_multiply(things)));
        let rarest = |pattern: &TurnedRule| pattern.anchors().into_iter().map(|(things, _)| things).min_by_key(rank);
        let actors = patterns().try_fold(0, |all, pattern| Some(all | rarest(pattern)?.0)).map(ThingSet);
        actors.is_some_and(|actors| rank(&actors) == (false, false))
    }
}

impl Routine<'_> {
    /// The steps that it repeats until they change nothing, in order, if it does nothing else.
    pub fn settled_steps(&self) -> Option<Vec<usize>> {
        match self {
            Self::Settle(inner, _) => inner.only_step().map(|step| vec![step]),
            Self::Sequence(all) => Some(all.iter().map(Self::settled_steps).collect::<Option<Vec<_>>>()?.concat()),
            Self::Step(_) | Self::Times(..) | Self::If(..) => None,
        }
    }

    pub fn only_step(&self) -> Option<usize> {
        match self {
            Self::Step(step) => Some(*step),
            Self::Sequence(all) if all.len() == 1 => all[0].only_step(),
            Self::Settle(..) | Self::Times(..) | Self::If(..) | Self::Sequence(_) => None,
        }
    }
}
