//! What a search is asked for, and what it gives back.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::Config;
use crate::base::error::Result;
use crate::language::rules::Value;

/// What is wanted of a search, beyond the answer.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The winning configuration.
    pub witness: bool,
    /// A second configuration that is as good as the first, if there is one. It implies `witness`,
    /// and is never asked of `count solutions` or `find all`.
    pub rival: bool,
    /// The method was asked for by name, and should not decline for speed's sake.
    pub forced: bool,
    /// For `find all`: takes each solution in order, and says whether to go on.
    pub each: &'a dyn Fn(&Config) -> Result<ControlFlow<()>>,
    /// The best solution so far, to show if the search is stopped.
    pub incumbent: &'a Mutex<Option<Config>>,
}

impl Request<'_> {
    /// Keeps a solution to show if the search is stopped. Its value goes to the watch.
    pub fn keep(&self, config: Config) {
        *self.incumbent.lock().unwrap_or_else(PoisonError::into_inner) = Some(config);
    }
}

/// What a search proved.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The objective's best value, true for `find`, or the count of solutions as a [`Value::Big`].
    /// `None` if there is no solution, except that a count is then 0. `find all` leaves it out.
    pub answer: Option<Value>,
    /// Among equally good solutions, one with the first start of [`super::Problem::start_picks`].
    /// Whenever it is given, it is replayed.
    pub winner: Option<Config>,
    pub rival: Option<Config>,
}
