//! Looking at an input without solving it.

use super::{Options, Spec};
use crate::answers::render::{Screen, explain, explain_why};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::engines::plan::Plan;
use crate::meaning::Problem;
use crate::meaning::board::Input;

/// One goal on one board, before any work is done on it.
pub struct Prospect<'a> {
    problem: &'a Problem<'a>,
    plan: &'a Plan,
    is_rival_sought: bool,
}

impl Prospect<'_> {
    /// Which method would answer it, and why the others would not, as `puzzler explain` prints it.
    pub fn explanation(&self) -> Result<String> {
        explain(self.problem, self.plan, self.is_rival_sought)
    }

    /// If it has no solution, some conditions and cells that cannot hold together.
    pub fn conflict(&self) -> Result<String> {
        self.conflict_on(Screen::default())
    }

    pub(crate) fn conflict_on(&self, screen: Screen) -> Result<String> {
        explain_why(self.problem, self.plan, screen)
    }
}

impl Spec {
    /// Fails unless the input can be read, meets every `expect`, and gives each goal a meaning. It solves nothing.
    pub fn check<'a>(&self, input: impl Into<Input<'a>>, options: &Options) -> Result<()> {
        self.inspect(input, options, |_| Ok(()))
    }

    /// Fails if the options name a goal or a method that does not exist.
    pub fn check_options(&self, options: &Options) -> Result<()> {
        self.chosen_goals(options.goal.as_deref())?;
        Plan::new(options.method.as_deref()).map(drop)
    }

    /// Hands `sink` each goal on each board of an input, unsolved.
    ///
    /// ```
    /// let spec = puzzler::Spec::bundled("light-up").unwrap();
    /// spec.inspect(".4.\n", &puzzler::Options::default(), |prospect| {
    ///     assert!(prospect.explanation()?.contains("constraint"));
    ///     assert!(prospect.conflict()?.contains("(1, 2)"));
    ///     Ok(())
    /// })?;
    /// # Ok::<(), puzzler::Error>(())
    /// ```
    pub fn inspect<'a>(
        &self,
        input: impl Into<Input<'a>>,
        options: &Options,
        mut sink: impl FnMut(&Prospect) -> Result<()>,
    ) -> Result<()> {
        let (goals, plan) = (self.chosen_goals(options.goal.as_deref())?, Plan::new(options.method.as_deref())?);
        let watch = Watch::new(options.budget.clone());
        self.each_board(input.into(), options.bare, &watch, |board| {
            goals.iter().try_for_each(|goal| {
                let problem = Problem::of_input(&self.puzzle, goal, board, &watch, &plan).bind()?;
                sink(&Prospect { problem: &problem, plan: &plan, is_rival_sought: options.unique })
            })
        })
    }
}
