//! The library's front door: a [`Spec`] reads an [`Input`] and gives an [`Answer`] for each goal.

mod answer;
mod chosen;
mod expect;
mod forced;
mod inspect;
mod print;
mod things;
mod typed;

use std::cell::RefCell;
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

pub use answer::{Answer, GoalKind, Status};
pub use chosen::{OPEN, drawn_scene, link_glyph, side_bits};
pub use expect::{broken, check_expectations, culprit, first_aggregate, notable, notable_cells};
pub use forced::{choose_otherwise, listing_best, with_answer};
pub use inspect::Prospect;
pub use print::{as_lines, board_gap, drawn_cell, fill, goal_text, prints_solution};
pub use things::{drawn_situation, drawn_with_things};
pub use typed::{AnswerValue, RouteStep};

use crate::base::error::{Diagnostic, Error, Result, Source};
use crate::base::limits::MAX_SPEC_BYTES;
use crate::base::watch::{Budget, Progress, Watch};
use crate::engines::plan::Plan;
use crate::language::features::{Feature, Features, Uses};
use crate::language::rules::{Goal, Puzzle, Question, Value};
use crate::meaning::board::{Board, Input, Reader, decoded, without_pauses};
use crate::meaning::{Config, Outcome, Problem, Request, Restriction};

/// The name and the text of each spec in `specs/`.
const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// A parsed and checked spec. It can be shared between threads and run on any number of inputs.
#[derive(Debug)]
pub struct Spec {
    pub(crate) puzzle: Puzzle,
}

/// How to run a spec. The default answers every goal by the fastest method that applies.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Answer only the goal with this name.
    pub goal: Option<String>,
    /// Try this one of [`crate::methods`] first; `reference` means plain enumeration.
    pub method: Option<String>,
    /// The input holds one grid, with no header.
    pub bare: bool,
    /// Find out whether each solution, or each optimum, is the only one.
    pub unique: bool,
    /// Print only what all the solutions, or all the optima, share, and `?` for the rest.
    pub forced: bool,
    /// Keep the winning configuration even if the goal does not print it.
    pub witness: bool,
    /// End each `find all` after this many solutions.
    pub max_solutions: Option<usize>,
    /// Limits on time, memory and threads.
    pub budget: Budget,
    /// Takes the first of a long text while the rest is being made. The answer then holds only that rest.
    pub(crate) early_text: Option<TextSink>,
}

type TextSink = Arc<dyn Fn(String) -> Result<()> + Send + Sync>;

pub fn too_large(name: &str) -> Error {
    let error = Diagnostic::error(format!("{name} is too large to be a spec"));
    error.hint(format!("a spec has at most {MAX_SPEC_BYTES} bytes")).into()
}

/// A spec's text as messages count its lines. A lone carriage return becomes a line feed, so no offset moves.
pub fn spec_source(name: &str, text: &str) -> Arc<Source> {
    let lines: Vec<String> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
    Arc::new(Source { name: name.to_owned(), text: lines.join("\r\n"), origin: (1, 1) })
}

impl Spec {
    /// Parses and checks the text of a spec. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::read(name, text.as_bytes(), &[])
    }

    /// Reads a spec in UTF-8, or in UTF-16 with a byte-order mark. Each setting is the name of a
    /// definition or a header value, and the value that replaces its own.
    pub fn read(name: &str, bytes: impl Read, settings: &[(String, String)]) -> Result<Self> {
        let mut text = Vec::new();
        let read =
            decoded(without_pauses(bytes, &Watch::default())).take(MAX_SPEC_BYTES as u64 + 1).read_to_end(&mut text);
        read.map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
        if text.len() > MAX_SPEC_BYTES {
            return Err(too_large(name));
        }
        let source = spec_source(name, &String::from_utf8_lossy(&text));
        Ok(Self { puzzle: crate::language::check::check(source, settings)? })
    }

    /// The name and the text of each spec that comes with puzzler, in order of name.
    pub fn catalogue() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUNDLED.iter().copied()
    }

    /// The spec of the catalogue with this name.
    pub fn bundled(name: &str) -> Option<Self> {
        Self::parse(name, Self::catalogue().find(|(known, _)| *known == name)?.1).ok()
    }

    /// The title given with `puzzle`.
    pub fn title(&self) -> Option<&str> {
        self.puzzle.title.as_deref()
    }

    /// The text that it was parsed from.
    pub fn text(&self) -> &str {
        &self.puzzle.source.text
    }

    /// Whether it reads anything. If the settings give its whole header and it reads no grid, it does not.
    pub fn needs_input(&self) -> bool {
        self.puzzle.format.needs_input()
    }

    /// The names of the goals, as written.
    pub fn goals(&self) -> impl Iterator<Item = &str> {
        self.puzzle.goals.iter().map(|goal| goal.name.as_str())
    }

    /// The features of the language that the goals use, out of [`Spec::all_features`].
    #[doc(hidden)]
    pub fn features(&self) -> Vec<&'static str> {
        let used = self.puzzle.goals.iter().fold(Features::default(), |all, goal| {
            let mut uses = Uses::of_goal(&self.puzzle, goal);
            goal.printed().for_each(|expr| uses.expression(expr, goal.span));
            all.and(uses.features())
        });
        Feature::all().filter(|&feature| used.contains(feature)).map(Feature::words).collect()
    }

    #[doc(hidden)]
    pub fn all_features() -> impl Iterator<Item = &'static str> {
        Feature::all().map(Feature::words)
    }

    /// Where the spec is valid and yet unlikely to mean what it says, as when a name is never used.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.puzzle.warnings
    }

    /// What a judge expects for this input: every goal of every case.
    pub fn solve<'a>(&self, input: impl Into<Input<'a>>) -> Result<String> {
        let mut output = String::new();
        self.run(input, &Options::default(), |answer| {
            output.push_str(answer.text());
            Ok(())
        })?;
        Ok(output)
    }

    /// Hands `sink` each answer as soon as it is proven. A search that is stopped hands over what it
    /// has, as [`Status::Stopped`], and then this fails with [`Error::Stopped`].
    pub fn run<'a>(
        &self,
        input: impl Into<Input<'a>>,
        options: &Options,
        sink: impl FnMut(&Answer) -> Result<()>,
    ) -> Result<()> {
        self.run_recovering(input.into(), options, sink, Err)
    }

    /// [`Spec::run`], which goes on to the next case if `recover` passes over the error of one.
    pub(crate) fn run_recovering(
        &self,
        input: Input,
        options: &Options,
        mut sink: impl FnMut(&Answer) -> Result<()>,
        recover: impl FnMut(Error) -> Result<()>,
    ) -> Result<()> {
        let goals = self.chosen_goals(options.goal.as_deref())?;
        let watch = Watch::new(options.budget.clone());
        let visit = |board: &Board| {
            goals.iter().try_for_each(|goal| self.answer(goal, board, options, None, &watch, &mut sink))
        };
        self.each_board_recovering(input, options.bare, &watch, visit, recover)
    }

    /// An error whose labels point into this spec.
    pub(crate) fn place(&self, error: Error) -> Error {
        error.within(&self.puzzle.source)
    }

    /// The goal with this name, or all of them.
    pub(crate) fn chosen_goals(&self, name: Option<&str>) -> Result<&[Goal]> {
        let Some(name) = name else {
            return Ok(&self.puzzle.goals);
        };
        let goal = self.puzzle.goals.iter().find(|goal| goal.name == name);
        goal.map(std::slice::from_ref).ok_or_else(|| {
            let error = Diagnostic::error(format!("{} has no goal called `{name}`", self.puzzle.source.name));
            error
                .hint(format!("its goals are: {}", self.goals().collect::<Vec<_>>().join(", ")))
                .suggest(name, self.goals())
                .into()
        })
    }

    /// Visits each board of an input that meets every `expect`. Errors come back naming their case.
    pub(crate) fn each_board(
        &self,
        input: Input,
        bare: bool,
        watch: &Watch,
        visit: impl FnMut(&Board) -> Result<()>,
    ) -> Result<()> {
        self.each_board_recovering(input, bare, watch, visit, Err)
    }

    /// `recover` is given the errors of boards that were read whole: the next case can still be found.
    fn each_board_recovering(
        &self,
        input: Input,
        bare: bool,
        watch: &Watch,
        mut visit: impl FnMut(&Board) -> Result<()>,
        mut recover: impl FnMut(Error) -> Result<()>,
    ) -> Result<()> {
        let puzzle = &self.puzzle;
        let mut reader = Reader::new(puzzle, input, bare, watch);
        loop {
            let board = match reader.next_board().map_err(|error| error.within(&puzzle.source)) {
                Ok(Some(board)) => board,
                Ok(None) => return Ok(()),
                Err(error) if reader.can_go_on => {
                    recover(error)?;
                    continue;
                }
                Err(error) => return Err(error),
            };
            check_expectations(puzzle, &board, watch).and_then(|()| visit(&board)).or_else(|error| {
                let is_about_spec = matches!(&error, Error::Invalid(all) if all.iter().any(|one| one.source.is_none()));
                let error =
                    if puzzle.format.has_cases() { error.prefixed(&format!("case {}", board.case)) } else { error };
                recover(if is_about_spec { error.prefixed(&board.file).within(&puzzle.source) } else { error })
            })?;
        }
    }

    /// Answers one goal on one board.
    pub(crate) fn answer(
        &self,
        goal: &Goal,
        board: &Board,
        options: &Options,
        restriction: Option<Restriction>,
        watch: &Watch,
        sink: &mut dyn FnMut(&Answer) -> Result<()>,
    ) -> Result<()> {
        let shown = (options.forced && goal.rules.has_choices()).then(|| forced::showing_one(goal));
        let (goal, plan) = (shown.as_ref().unwrap_or(goal), Plan::new(options.method.as_deref())?);
        let problem = &Problem { restriction, ..Problem::of_input(&self.puzzle, goal, board, watch, &plan) }.bind()?;
        let is_listing = matches!(goal.question, Question::Count | Question::FindAll);
        let answer = |status, outcome, text| Answer {
            problem,
            plan: &plan,
            status,
            outcome,
            text,
            is_rival_sought: options.unique,
            open_cells: None,
        };

        let listing = RefCell::new((print::Listing::default(), sink));
        let first_two = RefCell::new(Vec::new());
        let most = options.max_solutions.unwrap_or(usize::MAX);
        let each = |config: &Config| {
            let (listing, sink) = &mut *listing.borrow_mut();
            first_two.borrow_mut().extend((listing.count < 2).then(|| config.clone()));
            if listing.count >= most.max(1) {
                return Ok(ControlFlow::Break(()));
            }
            let (text, count) = (listing.add(problem, config)?, listing.count);
            let outcome = Outcome { answer: Some(count.into()), winner: Some(config.clone()), rival: None };
            sink(&answer(Status::Listed, outcome, text))?;
            // Whether the first is the only one is known only by looking for a second.
            let is_done = count >= most && !(options.unique && count == 1);
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        let incumbent = Mutex::default();
        let witness = options.witness || options.unique || prints_solution(goal);
        let request = Request {
            witness,
            rival: options.unique && !is_listing,
            forced: false,
            each: &each,
            incumbent: &incumbent,
        };

        watch.report(Progress::default());
        watch.forget_states();
        let solved = plan.solve(problem, &request);
        let solved = solved.and_then(|outcome| with_examples(problem, options, &request, outcome));
        let (listing, sink) = listing.into_inner();
        let mut outcome = match solved {
            Err(Error::Stopped(stop)) => {
                let winner = incumbent.into_inner().unwrap_or_else(PoisonError::into_inner);
                let text = if listing.count > 0 { "\n" } else { "" };
                sink(&answer(Status::Stopped, Outcome { winner, ..Outcome::default() }, text.to_owned()))?;
                return Err(Error::Stopped(stop));
            }
            other => other?,
        };
        let mut open_cells = None;
        let text = if listing.count > 0 {
            outcome.answer = Some(Value::from(listing.count));
            let mut first_two = first_two.into_inner().into_iter();
            (outcome.winner, outcome.rival) = (first_two.next(), first_two.next());
            "\n".to_owned()
        } else if let (Some(_), Some(winner), Some(best)) = (&shown, &outcome.winner, &outcome.answer)
            && *best != Value::Infinite
        {
            let by_enumeration = options.method.as_deref() == Some(super::REFERENCE);
            let (text, open) = forced::shared_text(problem, winner, best, by_enumeration)?;
            open_cells = Some(open);
            text
        } else {
            print::goal_text(problem, &outcome, options.early_text.as_deref().map(|sink| sink as _))?
        };
        let status = if outcome.answer.is_some() { Status::Solved } else { Status::NoSolution };
        sink(&Answer { open_cells, ..answer(status, outcome, text) })
    }
}

/// Counting keeps no solution. This finds one to show, or two to tell apart, where they are wanted.
fn with_examples(problem: &Problem, options: &Options, request: &Request, counted: Outcome) -> Result<Outcome> {
    let exceeds = |count| matches!(problem.goal.question, Question::Count) && counted.answer > Some(Value::Int(count));
    let rival = options.unique && exceeds(1);
    if !(rival || options.witness && exceeds(0)) {
        return Ok(counted);
    }
    let goal = Goal { question: Question::Find, ..problem.goal.clone() };
    let plan = Plan::new(options.method.as_deref())?;
    let unbound = Problem::of_input(problem.puzzle, &goal, problem.board, problem.watch, &plan);
    let finding = Problem { restriction: problem.restriction, ..unbound }.bind()?;
    match plan.solve(&finding, &Request { witness: true, rival, ..*request }) {
        // The count is proven, with or without an example.
        Err(Error::Stopped(_)) => Ok(counted),
        found => Ok(Outcome { answer: counted.answer, ..found? }),
    }
}
