//! Making valid inputs for any spec, from its format, its legend, `expect` and `limit`.
//!
//! A case is made in stages: a header that keeps the conditions on the header, cells and fields
//! painted at random, repairs for the conditions on the cells, and perhaps a solution planted. Then it is solved,
//! and drawn again if it is still invalid or its answer is dull. Last, some cells are moved about
//! while that makes the answer larger, since random boards mostly have small ones.
//!
//! Nothing depends on the clock: solving is rationed by steps, so a seed always gives the same input.

mod design;
mod edge;
mod fields;
mod header;
mod improve;
mod levels;
mod mend;
mod palette;
mod plant;
mod repair;
mod rooms;
mod terrain;
mod unique;

use std::cell::Cell;
use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use terrain::Terrain;

use super::case::{Case, CaseNumber, input_text};
use super::limits::asks_for_solution;
use super::totals::FileTotals;
use super::{Solved, Toolkit};
use crate::answers::optional;
use crate::answers::solve::Options;
use crate::base::error::{Diagnostic, Error, Result, Stop};
use crate::base::geometry::Shape;
use crate::base::limits::MAX_CELLS;
use crate::language::rules::{Cases, Condition, Goal, Question, Value};
use crate::meaning::board::Board;
use levels::{DULL_LEVELS, LEVEL_RATION, LevelKit, TOO_HARD_LEVELS};
use palette::Palette;

/// The checks of its watch that solving one board may take before it counts as too hard.
pub const FIRST_RATION: i64 = 20_000;
/// The checks that may go, for one case, on passing over dull boards, and again on a climb that was not asked for.
const SPARE_RATION: i64 = 1000;
/// The longest side of a board whose size is left open.
const USUAL_SIDES: std::ops::RangeInclusive<usize> = 6..=12;
/// The boards that are drawn for one case: as many as make this many cells, within the bounds below.
const MOST_CELLS_DRAWN: usize = 100_000_000;
const DRAWS: [usize; 2] = [20, 3000];
/// The valid boards that may be passed over for their dull answers.
const DULL_DRAWS: usize = 40;
/// The cells that may be solved, in all, for the sake of a livelier answer.
const MOST_CELLS_TRIED: usize = 20_000;

/// What to make. Whatever is left open varies from one input to the next.
#[derive(Clone, Default)]
pub struct Recipe {
    pub size: Option<Shape>,
    pub cases: Option<usize>,
    pub terrain: Option<Terrain>,
    /// Kinds or symbols, each with its weight.
    pub mix: Vec<(String, f64)>,
    pub aim: Aim,
    /// The clues of a pencil puzzle look the same after a half turn.
    pub is_symmetric: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Aim {
    /// An answer that is seldom trivial.
    #[default]
    Varied,
    /// An input that has not been made before, quickly, and with its answer.
    Fresh,
    /// Exactly one solution.
    Unique,
    /// A large answer, after this many steps of climbing.
    Hard(usize),
}

pub struct Generator<'a> {
    toolkit: Toolkit<'a>,
    recipe: Recipe,
    palette: Palette,
    /// If a player picks the moves, and the recipe does not say how to paint.
    levels: Option<LevelKit>,
    /// Every `expect` and `limit` that takes no solving, split at its `and`s. The last are the
    /// current case's share of each limit on a file.
    conditions: Vec<Condition>,
    /// Of the cases of the current input that have been made.
    totals: FileTotals,
    rng: Rng,
    /// Boards with longer sides than this have proved too hard.
    ceiling: usize,
    ration: i64,
    /// The checks that all the solving so far has taken.
    spent: Cell<i64>,
    /// The hashes of the inputs that have been made.
    seen: FxHashSet<u64>,
}

/// A valid case, and its answers unless they were too hard to find and nothing needs them.
struct SampledCase {
    case: Case,
    answers: Option<Vec<Solved>>,
}

/// An invalid board is only a step that failed.
fn unless_invalid<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    optional(result).map(Option::flatten)
}

impl SampledCase {
    /// The last goal's answer, if that is a finite number.
    fn height(&self) -> Option<&Value> {
        self.answers.as_ref()?.last()?.number()
    }
}

impl Toolkit<'_> {
    /// Does some work, or gives `None` if it takes more than its ration.
    pub(super) fn within<T>(&self, ration: i64, work: impl FnOnce(Toolkit) -> Result<T>) -> Result<Option<T>> {
        match work(Toolkit { watch: &self.watch.rationed(ration), ..*self }) {
            Err(Error::Stopped(Stop::Time)) => self.watch.check().map(|()| None),
            done => done.map(Some),
        }
    }
}

impl<'a> Generator<'a> {
    pub fn new(toolkit: Toolkit<'a>, recipe: Recipe, seed: u64) -> Result<Self> {
        let puzzle = toolkit.puzzle();
        if recipe.size.is_some_and(|size| size.rows.saturating_mul(size.cols) > MAX_CELLS) {
            let error = Diagnostic::error("a board of that size is too large");
            return Err(error.hint(format!("a board has at most {MAX_CELLS} cells")).into());
        }
        if recipe.cases.is_some_and(|cases| cases > 1) && matches!(puzzle.format.cases, Cases::One) {
            let error = Diagnostic::error(format!("an input of {} holds one case", puzzle.source.name));
            return Err(error.hint("`--count` and `--out` write many files").into());
        }
        let expected = puzzle.expectations.iter().map(|expectation| &expectation.condition);
        let split = |whole: &'a Condition| {
            whole.expr.conjuncts().into_iter().map(|part| Condition { expr: part.clone(), span: whole.span })
        };
        let conditions = expected.chain(toolkit.limits).flat_map(split).filter(|part| !asks_for_solution(&part.expr));
        let conditions = conditions.chain(toolkit.shares(&FileTotals::default(), 1, 1));
        let palette = Palette::new(puzzle, &recipe.mix)?;
        let levels = LevelKit::of(puzzle, toolkit.goals, palette.ground);
        Ok(Self {
            toolkit,
            palette,
            ration: if levels.is_some() { LEVEL_RATION } else { FIRST_RATION },
            levels: levels.filter(|_| recipe.mix.is_empty() && recipe.terrain.is_none()),
            recipe,
            conditions: conditions.collect(),
            totals: FileTotals::default(),
            rng: Rng::with_seed(seed),
            ceiling: usize::MAX,
            spent: Cell::new(0),
            seen: FxHashSet::default(),
        })
    }

    /// The text of an input.
    pub fn input(&mut self) -> Result<String> {
        let side = self.rng.usize(USUAL_SIDES);
        let cases: Vec<Case> = self.samples(side, false)?.into_iter().map(|sample| sample.case).collect();
        Ok(input_text(self.toolkit.puzzle(), &cases))
    }

    /// An input whose boards have sides of about this length at most, and what a judge expects for it.
    /// If it is to be at an edge, one case is pushed there, whatever size that takes.
    pub(super) fn input_and_output(&mut self, side: usize, is_at_edge: bool) -> Result<(Vec<Case>, String)> {
        let (cases, answers): (_, Vec<_>) =
            self.samples(side, is_at_edge)?.into_iter().map(|one| (one.case, one.answers)).unzip();
        Ok((cases, answers.into_iter().flatten().flatten().map(|answer| answer.text).collect()))
    }

    fn samples(&mut self, side: usize, is_at_edge: bool) -> Result<Vec<SampledCase>> {
        self.totals = FileTotals::default();
        let edge = if is_at_edge { self.edge_sample(side)? } else { None };
        // At an edge there may be very many cases.
        let side = if edge.is_some() { side.min(edge::TINY_SIDE) } else { side };
        let (first, position) = edge.map_or_else(|| self.sample(side, None), Ok)?;
        let mut samples = vec![first];
        for number in 2..=position.cases {
            if !self.toolkit.file_limits.is_empty() {
                let latest = samples[number - 2]
                    .case
                    .board(self.toolkit.puzzle(), CaseNumber { number: number - 1, ..position })?;
                self.toolkit.add_to_totals(&mut self.totals, &latest)?;
            }
            let (sample, _) = self.sample(side, Some((&samples[0].case, CaseNumber { number, ..position })))?;
            samples.push(sample);
        }
        Ok(samples)
    }

    /// Makes the conditions those of the case at a position.
    fn share_totals(&mut self, position: CaseNumber) {
        self.conditions.truncate(self.conditions.len() - self.toolkit.file_limits.len());
        self.conditions.extend(self.toolkit.shares(&self.totals, position.number, position.cases));
    }

    /// Every `expect`, and the limits that take no solving.
    fn check_input(&self, board: &Board) -> Result<()> {
        self.toolkit.check_input(board)?;
        self.check_shares(board)
    }

    fn check_shares(&self, board: &Board) -> Result<()> {
        let limits = &self.conditions[self.conditions.len() - self.toolkit.file_limits.len()..];
        if limits.is_empty() { Ok(()) } else { Toolkit { limits, ..self.toolkit }.check_some_limits(board, None) }
    }

    /// Draws boards until one will do. A later case is given the first, whose preamble it shares.
    fn sample(&mut self, mut side: usize, later: Option<(&Case, CaseNumber)>) -> Result<(SampledCase, CaseNumber)> {
        if self.recipe.aim == Aim::Unique {
            match self.design(later)? {
                Some(designed) => return Ok(designed),
                // Random symbols among chosen fields may well have one solution, and are still no puzzle.
                None if self.recipe.is_symmetric
                    || self.toolkit.goals.iter().all(|goal| !goal.rules.chosen.is_empty()) =>
                {
                    let error = Diagnostic::error("cannot design a puzzle with exactly one solution");
                    return Err(error
                        .hint("another `--size` or `--seed` may help, and the goal has to be one `find`")
                        .into());
                }
                None => {}
            }
        }
        let cells = self.recipe.size.map_or(1, Shape::cell_count);
        let mut patience = match self.recipe.aim {
            Aim::Fresh => self.rng.usize(..=2),
            _ if self.levels.is_some() => DULL_LEVELS.min(MOST_CELLS_TRIED / cells + 2),
            _ if self.rng.u8(..8) == 0 => 0,
            _ => DULL_DRAWS.min(MOST_CELLS_TRIED / cells + 2),
        };
        // A level that has no route is no use, however long it takes to find one that has.
        let last_check = self.spent.get() + SPARE_RATION * if self.levels.is_some() { 10 } else { 1 };
        let mut too_hard = 0;
        let mut best: Result<(SampledCase, CaseNumber)> =
            Err(Diagnostic::error("every board is too hard to solve").into());
        for draw in 1..=(MOST_CELLS_DRAWN / cells).clamp(DRAWS[0], DRAWS[1]) {
            self.toolkit.watch.check()?;
            let (blank, position) = self.roomy_header(side.min(self.ceiling), later)?;
            self.share_totals(position);
            let longest = blank.shape.rows.max(blank.shape.cols);
            match self.draw(blank, position) {
                Ok(Some(sample)) => {
                    let is_dull = self.is_dull(&sample);
                    if !is_dull || best.as_ref().ok().is_none_or(|(best, _)| sample.height() > best.height()) {
                        best = Ok((sample, position));
                    }
                    if !is_dull || patience == 0 || self.spent.get() > last_check {
                        break;
                    }
                    patience -= 1;
                    let may_grow = self.recipe.aim != Aim::Fresh && self.levels.is_none();
                    side += usize::from(may_grow && draw % 3 == 0 && side < *USUAL_SIDES.end());
                }
                Ok(None) if self.levels.is_some() && too_hard + 1 < TOO_HARD_LEVELS => too_hard += 1,
                Ok(None) if self.recipe.size.is_none() && (2..=self.ceiling).contains(&longest) => {
                    (self.ceiling, too_hard) = (longest - 1, 0)
                }
                Ok(None) => self.ration = self.ration.saturating_mul(2),
                Err(refusal @ Error::Invalid(_)) => {
                    // Perhaps there is no room for all that the spec asks for.
                    side += usize::from(draw % 8 == 0 && side < *USUAL_SIDES.end());
                    best = best.or(Err(refusal));
                }
                Err(error) => return Err(error),
            }
        }
        let (sample, position) = best.map_err(|refusal| self.gave_up(&refusal))?;
        self.share_totals(position);
        let sample = match self.recipe.aim {
            Aim::Hard(steps) => self.harden(sample, position, steps)?,
            Aim::Varied if self.recipe.terrain.is_none() => self.enliven(sample, position)?,
            _ => sample,
        };
        Ok((sample, position))
    }

    /// Fills a blank case. Fails if it turns out invalid, and gives `None` if it is too hard.
    fn draw(&mut self, mut case: Case, position: CaseNumber) -> Result<Option<SampledCase>> {
        self.fill(&mut case, position)?;
        if self.recipe.aim == Aim::Unique {
            return self.make_unique(case, position);
        }
        if !self.is_new(&case) {
            return Err(Diagnostic::error("it has been made before").into());
        }
        let answers = self.appraise(&mut case, position)?;
        let is_level = self.levels.is_some() && self.recipe.size.is_none();
        let needs_answers = self.recipe.aim != Aim::Varied || is_level || self.toolkit.limits_solvability();
        Ok((answers.is_some() || !needs_answers).then_some(SampledCase { case, answers }))
    }

    fn fill(&mut self, case: &mut Case, position: CaseNumber) -> Result<()> {
        let puzzle = self.toolkit.puzzle();
        // A program under stress should meet crowded boards too.
        match self.levels.as_ref().filter(|_| self.recipe.aim != Aim::Fresh || self.rng.bool()) {
            Some(kit) => kit.paint(puzzle, case, &mut self.rng),
            None => self.palette.paint(puzzle, case, position.number, self.recipe.terrain, &mut self.rng),
        }
        self.paint_fields(case, position)?;
        self.repair(case, position)?;
        self.plant(case, position)
    }

    /// Remembers a case. It is old only if inputs have to be fresh, and it is the whole of an earlier one.
    fn is_new(&mut self, case: &Case) -> bool {
        let puzzle = self.toolkit.puzzle();
        let is_alone = self.recipe.aim == Aim::Fresh && matches!(puzzle.format.cases, Cases::One);
        !is_alone || self.seen.insert(FxBuildHasher.hash_one(input_text(puzzle, std::slice::from_ref(case))))
    }

    /// Refits the header and solves the case. Fails if it is invalid, and gives `None` if it is too hard.
    fn appraise(&self, case: &mut Case, position: CaseNumber) -> Result<Option<Vec<Solved>>> {
        let board = self.board(case, position)?;
        self.check_shares(&board)?;
        let options = Options { unique: self.recipe.aim == Aim::Unique, ..Options::default() };
        self.toolkit.within(self.ration, |toolkit| {
            let answers = toolkit.appraise(&board, &options);
            self.spent.set(self.spent.get() + self.ration - toolkit.watch.checks_left().unwrap_or(0));
            answers
        })
    }

    fn is_dull(&self, sample: &SampledCase) -> bool {
        let is_dull = |(goal, answer): (&Goal, &Solved)| match &answer.value {
            Some(Value::Infinite) => !matches!(goal.question, Question::Maximize(_)),
            Some(value) => value.to_int().is_some_and(|number| (0..=1).contains(&number)),
            // Whether there is a solution is all that some puzzles ask.
            None => !matches!(goal.question, Question::Find),
        };
        self.toolkit.goals.iter().zip(sample.answers.iter().flatten()).any(is_dull)
    }

    fn gave_up(&self, refusal: &Error) -> Error {
        let reason = match refusal {
            Error::Invalid(all) => all.first().map_or("", Diagnostic::message),
            _ => "",
        };
        let error = Diagnostic::error(format!("cannot make a valid input; in the last try, {reason}"));
        error.hint("another `--size`, `--mix` or `--layout` may help").into()
    }
}
