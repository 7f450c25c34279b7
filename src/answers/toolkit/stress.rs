//! Searching for an input on which a program fails, small ones first.

use std::mem::discriminant;
use std::time::Duration;

use web_time::Instant;

use super::Toolkit;
use super::case::{Case, CaseNumber, input_text};
use super::generate::{Aim, FIRST_RATION, Generator, Recipe};
use super::judge::{Mistake, Text};
use super::program::{Failure, Program, ProgramRun};
use super::shrink::shrink;
use super::totals::FileTotals;
use crate::answers::solve::Options;
use crate::base::error::{Error, Result, Stop};

/// The longest side that a board grows to, unless a size is given.
const LONGEST_SIDE: usize = 30;
/// After so many runs, one in every few aims at an edge that the spec names.
const PLAIN_RUNS: usize = 48;
const RUNS_PER_EDGE: usize = 4;
/// Shrinking settles for what it has after this long.
const SHRINKING_TIME: Duration = Duration::from_secs(30);
/// A program that timed out is shrunk under a limit of this, plus some times its usual run.
const BRIEF_LIMIT: Duration = Duration::from_millis(50);
const USUAL_RUNS_ALLOWED: u32 = 5;

pub struct Stress<'a> {
    pub toolkit: Toolkit<'a>,
    pub program: Program<'a>,
}

pub enum StressVerdict {
    /// The program passed this many runs: all that were asked for, or one for each input that could be found.
    Passed(usize),
    /// The search was stopped after the program had passed this many runs.
    Stopped(usize, Stop),
    /// The run that failed, from 1, its number of cells, and what that was shrunk to.
    Failed { run: usize, cells: usize, example: Box<CounterExample> },
}

pub struct CounterExample {
    pub cases: Vec<Case>,
    pub input: String,
    pub expected: String,
    pub run: ProgramRun,
    /// `None` if the run itself failed.
    pub mistake: Option<Mistake>,
}

impl Stress<'_> {
    pub fn search(&self, recipe: Recipe, seed: u64, runs: usize) -> Result<StressVerdict> {
        let mut generator = Generator::new(self.toolkit, Recipe { aim: Aim::Fresh, ..recipe }, seed)?;
        let mut spent = Duration::ZERO;
        for passed in 0..runs {
            let is_at_edge = passed >= PLAIN_RUNS && passed % RUNS_PER_EDGE == 0;
            let side = (2 + passed.isqrt() / 3).min(LONGEST_SIDE);
            let tried = match generator.input_and_output(side, is_at_edge) {
                Err(Error::Invalid(_)) if passed > 0 => return Ok(StressVerdict::Passed(passed)),
                generated => generated.and_then(|(cases, expected)| self.try_input(self.program, cases, expected)),
            };
            if let Err(Error::Stopped(stop)) = tried {
                return Ok(StressVerdict::Stopped(passed, stop));
            }
            match tried? {
                Ok(elapsed) => spent += elapsed,
                Err(example) => {
                    let cells = example.cells();
                    let usual = spent.checked_div(passed.try_into().unwrap_or(u32::MAX));
                    return Ok(StressVerdict::Failed {
                        run: passed + 1,
                        cells,
                        example: self.smallest(example, usual)?,
                    });
                }
            }
        }
        Ok(StressVerdict::Passed(runs))
    }

    /// How long the program took, or how it failed.
    fn try_input(
        &self,
        program: Program,
        cases: Vec<Case>,
        expected: String,
    ) -> Result<Result<Duration, Box<CounterExample>>> {
        let input = input_text(self.toolkit.puzzle(), &cases);
        let run = program.run(input.as_bytes(), expected.len(), self.toolkit.watch)?;
        let [mistake] = match run.failure.is_some() || self.toolkit.likeness.are_alike(&run.output, &expected) {
            true => [None],
            false => self.toolkit.judge(input.as_str().into(), [Text { name: "your output", text: &run.output }])?,
        };
        Ok(match run.failure.is_some() || mistake.is_some() {
            true => Err(Box::new(CounterExample { cases, input, expected, run, mistake })),
            false => Ok(run.elapsed),
        })
    }

    /// Waiting out the whole time limit at every step would take minutes, so a time-out is shrunk
    /// under a brief one, and the result has to time out under the real one too.
    fn smallest(&self, example: Box<CounterExample>, usual: Option<Duration>) -> Result<Box<CounterExample>> {
        let is_timeout = matches!(example.run.failure, Some(Failure::TimedOut(_)));
        let brief = BRIEF_LIMIT + usual.unwrap_or(BRIEF_LIMIT) * USUAL_RUNS_ALLOWED;
        if is_timeout && brief < self.program.time_limit {
            let Some(hasty) = self.shrunk(Program { time_limit: brief, ..self.program }, &example)? else {
                return Ok(example);
            };
            match self.try_input(self.program, hasty.cases, hasty.expected) {
                Ok(Err(confirmed)) => return Ok(confirmed),
                Ok(Ok(_)) | Err(Error::Stopped(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(self.shrunk(self.program, &example)?.unwrap_or(example))
    }

    /// A smaller input that fails in the same way. An interrupt ends the search, and keeps the best so far.
    fn shrunk(&self, program: Program, example: &CounterExample) -> Result<Option<Box<CounterExample>>> {
        let manner = |example: &CounterExample| example.run.failure.as_ref().map(discriminant);
        let (started, mut smallest) = (Instant::now(), None);
        let ended = shrink(self.toolkit.puzzle(), example.cases.clone(), |cases| {
            self.toolkit.watch.check()?;
            if started.elapsed() > SHRINKING_TIME {
                return Err(Error::Stopped(Stop::Time));
            }
            let Some(expected) = self.output_if_valid(cases)? else {
                return Ok(false);
            };
            match self.try_input(program, cases.to_vec(), expected)? {
                Err(smaller) if manner(&smaller) == manner(example) => {
                    smallest = Some(smaller);
                    Ok(true)
                }
                Ok(_) | Err(_) => Ok(false),
            }
        });
        match ended {
            Ok(()) | Err(Error::Stopped(_)) => Ok(smallest),
            Err(error) => Err(error),
        }
    }

    /// Refits the headers of an edited input, and solves it if it is valid and not too hard.
    fn output_if_valid(&self, cases: &mut [Case]) -> Result<Option<String>> {
        let (puzzle, count, mut output) = (self.toolkit.puzzle(), cases.len(), String::new());
        let mut totals = FileTotals::default();
        for index in 0..count {
            let position = CaseNumber { number: index + 1, cases: count };
            if !cases[index].fit(puzzle, position)
                || puzzle.format.shared_fields().any(|field| cases[index].header[field] != cases[0].header[field])
            {
                return Ok(None);
            }
            let board = cases[index].board(puzzle, position)?;
            match self.toolkit.within(FIRST_RATION, |toolkit| {
                toolkit.add_to_totals(&mut totals, &board)?;
                toolkit.appraise(&board, &Options::default())
            }) {
                Ok(Some(answers)) => output.extend(answers.into_iter().map(|answer| answer.text)),
                Ok(None) | Err(Error::Invalid(_)) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        Ok(self.toolkit.check_totals(&totals, "the input").is_ok().then_some(output))
    }
}

impl CounterExample {
    pub fn cells(&self) -> usize {
        self.cases.iter().map(|case| case.shape.cell_count()).sum()
    }

    /// The solved board of the case and the goal that went wrong, or else of the last case.
    pub fn picture(&self, toolkit: Toolkit) -> Result<String> {
        let (number, goal) =
            self.mistake.as_ref().map_or((self.cases.len(), 0), |mistake| (mistake.case, mistake.goal));
        let board = self.cases[number - 1].board(toolkit.puzzle(), CaseNumber { number, cases: self.cases.len() })?;
        let (options, mut picture) = (Options { witness: true, ..Options::default() }, String::new());
        toolkit.spec.answer(&toolkit.goals[goal], &board, &options, None, toolkit.watch, &mut |answer| {
            picture = answer.picture()?;
            Ok(())
        })?;
        Ok(picture)
    }
}
