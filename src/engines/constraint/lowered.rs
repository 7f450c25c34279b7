//! A goal as a finished model, and the way to put a question to it.

use std::sync::{LazyLock, Mutex, PoisonError};

use super::board::Choices;
use super::circuit::{Draft, NEEDS_WHOLE_RANGE, NO_CIRCUIT};
use super::lower::Lowering;
use crate::algorithms::sat::{Lit, ModelSearch, Optimiser, Solution};
use crate::base::error::Error;
use crate::engines::{Attempt, Decline, Halt};
use crate::language::rules::{Atom, Expr, Question};
use crate::meaning::{At, Problem};

/// A wide range of numbers is first tried up to here, or up to the greatest value on the board.
const LEAST_CAP: i64 = 12;

pub struct Lowered<'a> {
    pub problem: &'a Problem<'a>,
    pub choices: Choices<'a>,
    pub draft: Draft<'a>,
    /// The conditions that are checked on each candidate, with the literal that asks for each and the options that it reads.
    checked: Vec<(Lit, &'a Expr, Vec<Lit>)>,
    pub without: Option<Optimiser>,
}

impl<'a> Lowered<'a> {
    pub fn new(mut lowering: Lowering<'a>) -> Attempt<Self> {
        lowering.finish()?;
        let Lowering { problem, choices, draft, unlowered, .. } = lowering;
        if !unlowered.is_empty() && !choices.fields.capped.is_empty() {
            return Err(NEEDS_WHOLE_RANGE.into());
        }
        let checked =
            unlowered.into_iter().map(|(selector, expr)| (selector, expr, choices.options_read_by(expr))).collect();
        Ok(Self { problem, choices, draft, checked, without: None })
    }

    /// Puts a question to the model, narrowed by some more clauses.
    pub fn ask<T>(&self, narrowing: &[Vec<Lit>], question: impl FnOnce(ModelSearch) -> T) -> Attempt<T> {
        let (mut question, mut reply) = (Some(question), None);
        self.with_search(narrowing, &mut |search| reply = question.take().map(|question| question(search)))?;
        Ok(reply.expect("the question has been put"))
    }

    /// The body of [`Self::ask`], which is compiled once for all questions.
    fn with_search(&self, narrowing: &[Vec<Lit>], question: &mut dyn FnMut(ModelSearch)) -> Attempt<()> {
        let (lazy, checked, choices, problem) = (&self.draft.lazy, &self.checked, &self.choices, self.problem);
        let failure = Mutex::new(None);
        let check = |candidate: &Solution| {
            let scene = problem.scene(&choices.config(candidate));
            for (selector, expr, options) in checked.iter().filter(|(selector, ..)| candidate.holds(*selector)) {
                match scene.holds_at(expr, At::NOWHERE) {
                    Ok(true) => {}
                    Ok(false) => {
                        return vec![
                            options
                                .iter()
                                .chain([selector])
                                .filter(|&&lit| candidate.holds(lit))
                                .map(|&lit| !lit)
                                .collect(),
                        ];
                    }
                    Err(error) => {
                        *failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
                        // The empty clause ends the search.
                        return vec![Vec::new()];
                    }
                }
            }
            Vec::new()
        };
        let cuts = |candidate: &Solution| match lazy.cuts(candidate) {
            cuts if cuts.is_empty() && !checked.is_empty() => check(candidate),
            cuts => cuts,
        };
        let narrowed = narrowing.iter().any(|clause| !clause.contains(&Lit::TRUE)).then(|| {
            let mut model = self.draft.model.clone();
            narrowing.iter().for_each(|clause| model.clause(clause.iter().copied()));
            model
        });
        let search = ModelSearch::new(narrowed.as_ref().unwrap_or(&self.draft.model), problem.watch);
        let is_lazy = !lazy.is_empty() || !checked.is_empty();
        let variables = self.draft.model.variable_count();
        let ranks = LazyLock::new(|| choices.ranks(variables));
        let ranks = |variable: usize| ranks[variable];
        question(ModelSearch { lazy: is_lazy.then_some(&cuts), ranks: Some(&ranks), without: self.without, ..search });
        match failure.into_inner().unwrap_or_else(PoisonError::into_inner) {
            None => Ok(()),
            // Enumeration may have its answer before it comes to that configuration.
            Some(Error::Invalid(_)) if !matches!(problem.goal.question, Question::FindAll) => Err(NO_CIRCUIT.into()),
            Some(error) => Err(error.into()),
        }
    }

    /// Whether a solution takes an option that stands for many numbers, and so may be none.
    pub fn is_capped(&self, solution: &Solution) -> bool {
        self.choices.fields.capped.iter().any(|&lit| solution.holds(lit))
    }

    /// Whether the numbers beyond the cap could matter.
    pub fn may_pass_cap(&self) -> Attempt<bool> {
        let capped = &self.choices.fields.capped;
        Ok(!capped.is_empty() && self.ask(std::slice::from_ref(capped), |search| search.find())??.is_some())
    }

    /// Leaves only the solutions within the cap. On those the model is exact.
    pub fn keep_within_cap(&mut self) {
        self.choices.fields.capped.iter().for_each(|&lit| self.draft.model.clause([!lit]));
    }
}

/// Does some work with wide ranges of numbers cut short. While it gives `None`, the cap rises.
pub fn with_rising_cap<T>(problem: &Problem, mut work: impl FnMut(Option<i64>) -> Attempt<Option<T>>) -> Attempt<T> {
    let mut cap = first_cap(problem);
    loop {
        cap = match work(cap) {
            Ok(Some(done)) => return Ok(done),
            Ok(None) => cap.and_then(|cap| cap.checked_mul(3)).filter(|cap| cap.checked_mul(2).is_some()),
            Err(Halt::Declined(Decline { reason, .. })) if reason == NEEDS_WHOLE_RANGE.reason && cap.is_some() => None,
            Err(halt) => return Err(halt),
        };
    }
}

pub fn first_cap(problem: &Problem) -> Option<i64> {
    let mut ranges = problem.open_fields.iter().flat_map(|open| &open.ranges);
    if !ranges.any(|(_, [_, high])| *high > 2 * LEAST_CAP) || problem.rules.chooses_start() {
        return None;
    }
    let (scene, value) = (problem.as_read(), Expr::Atom(Atom::Value { by_place: true }));
    let values = problem.shape.cells().filter_map(|cell| scene.value_at(&value, scene.at(cell)).ok()?.to_int());
    Some(values.fold(LEAST_CAP, i64::max)).filter(|cap| cap.checked_mul(2).is_some())
}
