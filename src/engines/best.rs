//! Gathers the outcome of a search from the solutions that it meets.

use num_bigint::BigInt;

use crate::base::watch::Progress;
use crate::language::rules::{Question, Value};
use crate::meaning::{Config, Outcome, Problem, Request};

/// The best solution so far, one that ties with it, and the number of solutions. The first of equals wins.
pub struct Best<'a> {
    problem: &'a Problem<'a>,
    request: &'a Request<'a>,
    outcome: Outcome,
    solutions: BigInt,
}

impl<'a> Best<'a> {
    pub fn new(problem: &'a Problem<'a>, request: &'a Request<'a>) -> Self {
        Self { problem, request, outcome: Outcome::default(), solutions: BigInt::ZERO }
    }

    /// Takes a solution with this score, and says whether it was kept.
    pub fn offer(&mut self, score: Value, config: impl FnOnce() -> Config) -> bool {
        let question = &self.problem.goal.question;
        if self.outcome.answer.as_ref().is_none_or(|best| question.prefers(&score, best)) {
            let config = config();
            let winner = (self.request.witness || self.request.rival).then(|| config.clone());
            self.request.keep(config);
            self.problem.watch.report(Progress { best: score.to_int(), bound: None });
            self.outcome = Outcome { answer: Some(score), winner, rival: None };
            return true;
        }
        let is_rival = self.lacks_rival() && self.outcome.answer == Some(score);
        if is_rival {
            self.outcome.rival = Some(config());
        }
        is_rival
    }

    /// Takes some solutions that all have this score, and the first of them.
    pub fn add(&mut self, score: Value, solutions: BigInt, first: impl FnOnce() -> Config) {
        if matches!(self.problem.goal.question, Question::Count) {
            self.count(solutions);
        } else {
            self.offer(score, first);
        }
    }

    pub fn count(&mut self, solutions: impl Into<BigInt>) {
        self.solutions += solutions.into();
    }

    fn lacks_rival(&self) -> bool {
        self.request.rival && self.outcome.rival.is_none()
    }

    /// Whether no other solution can change the outcome.
    pub fn is_final(&self) -> bool {
        let is_unbeatable = matches!(
            (&self.problem.goal.question, &self.outcome.answer),
            (Question::Find, Some(_)) | (Question::Maximize(_), Some(Value::Infinite))
        );
        is_unbeatable && !self.lacks_rival()
    }

    pub fn outcome(self) -> Outcome {
        match matches!(self.problem.goal.question, Question::Count) {
            true => Outcome { answer: Some(Value::big(self.solutions)), ..Outcome::default() },
            false => self.outcome,
        }
    }
}
