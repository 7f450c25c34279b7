//! A puzzle as it is set, with nothing solved.

use super::figure::Figure;
use super::{Screen, Window, svg};
use crate::answers::solve::{Options, Spec};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::engines::plan::Plan;
use crate::meaning::Problem;
use crate::meaning::board::Input;

/// One board of an input, unsolved and ready to print.
pub struct Blank<'a> {
    pub(crate) figure: Figure<'a>,
}

impl Blank<'_> {
    /// The board in plain text, at most 120 columns wide.
    pub fn picture(&self) -> String {
        Screen::default().draw(&self.figure, Window::WHOLE)
    }

    /// The board as an SVG document.
    pub fn svg(&self) -> String {
        svg::of_figure(&self.figure)
    }
}

impl Spec {
    /// Hands `sink` each board of an input, drawn by the rules of [`Options::goal`], or else of the first goal.
    ///
    /// ```
    /// let spec = puzzler::Spec::bundled("light-up").unwrap();
    /// let mut pages = Vec::new();
    /// spec.blanks("...\n.4.\n...\n", &puzzler::Options::default(), |blank| {
    ///     pages.push(blank.svg());
    ///     Ok(())
    /// })?;
    /// assert!(pages[0].contains(">4</text>"));
    /// # Ok::<(), puzzler::Error>(())
    /// ```
    pub fn blanks<'a>(
        &self,
        input: impl Into<Input<'a>>,
        options: &Options,
        mut sink: impl FnMut(&Blank) -> Result<()>,
    ) -> Result<()> {
        let goal = &self.chosen_goals(options.goal.as_deref())?[0];
        let (watch, plan) = (Watch::new(options.budget.clone()), Plan::new(options.method.as_deref())?);
        self.each_board(input.into(), options.bare, &watch, |board| {
            let problem = Problem::of_input(&self.puzzle, goal, board, &watch, &plan).bind()?;
            sink(&Blank { figure: Figure::blank(&problem) })
        })
    }
}
