//! The checker. An output is right if it has our lines, white space at their ends aside.
//!
//! Where a goal prints a board, another board may be right too. The goal is then solved again with
//! each cell held to the pieces that are drawn as printed. The board is right if that gives the same
//! answer, and the rest of the text is compared with what that solution prints.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{Solved, Toolkit};
use crate::board::{Board, Input};
use crate::error::{Diagnostic, Result, Source};
use crate::geometry::Place;
use crate::graph::{Config, Problem};
use crate::plan::Plan;
use crate::rules::{Goal, Layout, Question, Template, TemplatePart, TileId, Value};
use crate::solve::{Options, culprit, drawn_cell, fill};

/// Longer text is cut short in a message.
const LONGEST_QUOTE: usize = 60;

/// A file's name and its text.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Text<'_> {
    /// Puts a label on some bytes within one line.
    pub(super) fn point(&self, error: Diagnostic, bytes: Range<usize>, label: &str) -> Diagnostic {
        let start = self.text[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
        let line = self.text[start..].split('\n').next().unwrap_or_default();
        let origin = (1 + self.text[..start].matches('\n').count(), 1);
        let source = Arc::new(Source { name: self.name.to_owned(), text: line.to_owned(), origin });
        error.label((bytes.start - start..line.len().min(bytes.end - start)).into(), label).within(&source)
    }
}

/// Whether two outputs differ only in white space at the ends of their lines and at their ends.
pub fn same_lines(one: &str, other: &str) -> bool {
    one.trim_end().lines().map(str::trim_end).eq(other.trim_end().lines().map(str::trim_end))
}

/// Where an output first goes wrong, and how.
pub struct Mistake {
    pub diagnostic: Diagnostic,
    /// Whether the mistake is in a printed board, where other text than ours might have been right.
    pub is_in_board: bool,
    pub case: usize,
    /// An index into [`Toolkit::goals`].
    pub goal: usize,
}

/// The part of an output that has not been judged yet.
#[derive(Clone, Copy)]
struct Unread<'a> {
    file: Text<'a>,
    at: usize,
}

impl<'a> Unread<'a> {
    /// Where the next line starts, and its text. Past the end every line is empty.
    fn line(&mut self) -> (usize, &'a str) {
        let (start, line) = (self.at, self.file.text[self.at..].split_inclusive('\n').next().unwrap_or_default());
        self.at += line.len();
        (start, line.trim_end())
    }

    /// Takes as many lines as a text has, or says how the first that differs does.
    fn take(&mut self, expected: &str) -> Result<(), Diagnostic> {
        for wanted in expected.lines().map(str::trim_end) {
            let is_over = self.file.text[self.at..].trim_start().is_empty();
            let (start, line) = self.line();
            if line != wanted && is_over {
                return Err(Diagnostic::error(format!("{} ends where {} is expected", self.file.name, quote(wanted))));
            } else if line != wanted {
                let error = Diagnostic::error(format!("expected {}, but found {}", quote(wanted), quote(line)));
                let same = line.chars().zip(wanted.chars()).take_while(|(one, other)| one == other);
                let first = start + same.map(|(letter, _)| letter.len_utf8()).sum::<usize>();
                return Err(self.file.point(error, first..start + line.len(), "it differs from here"));
            }
        }
        Ok(())
    }

    fn surplus(mut self) -> Option<Diagnostic> {
        self.at = self.file.text.len() - self.file.text[self.at..].trim_start().len();
        let (start, line) = self.line();
        let error = Diagnostic::error("the output goes on after the last answer");
        (!line.is_empty()).then(|| self.file.point(error, start..start + line.len(), "left over"))
    }
}

fn quote(line: &str) -> String {
    match line.char_indices().nth(LONGEST_QUOTE) {
        _ if line.is_empty() => "an empty line".to_owned(),
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None => format!("`{line}`"),
    }
}

impl Toolkit<'_> {
    /// Whether more than one output may be right.
    pub fn prints_board(&self) -> bool {
        self.goals.iter().any(|goal| board_part(goal).is_some())
    }

    /// The first mistake in an output, if there is one. A bad input is an error instead.
    pub fn judge(&self, input: Input, output: Text) -> Result<Option<Mistake>> {
        let (mut unread, mut mistake, mut case) = (Unread { file: output, at: 0 }, None, 1);
        self.spec.each_board(input, false, self.watch, |board| {
            case = board.case;
            for goal in 0..self.goals.len() {
                if mistake.is_none() {
                    mistake = self.judge_goal(goal, board, &mut unread)?;
                }
            }
            Ok(())
        })?;
        let goal = self.goals.len() - 1;
        Ok(mistake.or_else(|| Some(Mistake { diagnostic: unread.surplus()?, is_in_board: false, case, goal })))
    }

    fn judge_goal(&self, index: usize, board: &Board, unread: &mut Unread) -> Result<Option<Mistake>> {
        let (goal, start) = (&self.goals[index], *unread);
        let ours = self.solve(goal, board, &Options::default(), None)?;
        let Err(difference) = unread.take(&ours.text) else {
            return Ok(None);
        };
        let mistake = |diagnostic, is_in_board| Mistake { diagnostic, is_in_board, case: board.case, goal: index };
        let plan = Plan::default();
        let problem = Problem::of_input(self.puzzle(), goal, board, self.watch, &plan).bind()?;
        let Some(opening) = text_before_board(&problem, &ours)? else {
            return Ok(Some(mistake(difference, false)));
        };
        *unread = start;
        Ok(match Printed::read(&problem, start, &opening) {
            Ok(printed) => self.judge_board(&printed, &ours, unread)?.map(|error| mistake(error, true)),
            Err(Some(misprint)) => Some(mistake(misprint, true)),
            Err(None) => Some(mistake(difference, false)),
        })
    }

    fn judge_board(&self, printed: &Printed, ours: &Solved, unread: &mut Unread) -> Result<Option<Diagnostic>> {
        let Problem { puzzle, goal, board, .. } = printed.problem;
        let theirs = self.solve(goal, board, &Options::default(), Some(&|cell, tile| printed.shows(cell, tile)))?;
        Ok(match (&theirs.value, &ours.value) {
            (None, _) => Some(printed.broken_rule()?),
            (Some(value), Some(best)) if value != best => {
                let (value, best) = (puzzle.spell(value), puzzle.spell(best));
                let error = Diagnostic::error(format!("this board gives {value}, but the best gives {best}"));
                Some(printed.point(error, None, "the board starts here"))
            }
            _ => unread.take(&theirs.text).err(),
        })
    }
}

/// Which part of a goal's template is the board, if it prints one that it has chosen.
fn board_part(goal: &Goal) -> Option<usize> {
    let chooses = matches!(goal.question, Question::Find | Question::Minimize(_) | Question::Maximize(_));
    goal.prints.parts.iter().position(|part| matches!(part, TemplatePart::Board)).filter(|_| chooses)
}

/// What a goal prints before its board, if it prints a board that it has chosen.
fn text_before_board(problem: &Problem, ours: &Solved) -> Result<Option<String>> {
    let prints = &problem.goal.prints;
    let Some(board) = board_part(problem.goal) else {
        return Ok(None);
    };
    let mut scene = problem.scene(ours.winner.as_ref().unwrap_or(&Config::default()));
    scene.answer = Some(ours.value.clone().unwrap_or(Value::Infinite));
    fill(&Template { parts: prints.parts[..board].to_vec(), span: prints.span }, &scene).map(Some)
}

/// A board in an output, each of whose cells shows something that the cell may hold.
struct Printed<'a> {
    problem: &'a Problem<'a>,
    file: Text<'a>,
    /// By place, a tile that is drawn as the cell is, and where in the file that is.
    cells: Vec<(TileId, Range<usize>)>,
}

impl<'a> Printed<'a> {
    /// Fails with the cell that is wrong, or with nothing if the text does not look like a board.
    fn read(problem: &'a Problem<'a>, mut unread: Unread<'a>, opening: &str) -> Result<Self, Option<Diagnostic>> {
        let mut printed = Self { problem, file: unread.file, cells: vec![(0, 0..0); problem.shape.place_count()] };
        for _ in opening.matches('\n') {
            unread.line();
        }
        let mut indent = opening.rsplit('\n').next().unwrap_or_default().chars().count();
        for row in 1..=problem.shape.rows {
            let (start, line) = unread.line();
            let skipped: usize = line.chars().take(std::mem::take(&mut indent)).map(char::len_utf8).sum();
            printed.read_row(row, start + skipped..start + line.len())?;
        }
        Ok(printed)
    }

    fn read_row(&mut self, row: usize, bytes: Range<usize>) -> Result<(), Option<Diagnostic>> {
        let (problem, line) = (self.problem, &self.file.text[bytes.clone()]);
        let is_words = problem.puzzle.format.layout() == Layout::Words;
        let mut rest = line;
        for cell in problem.shape.row(row).map(Place::from_index) {
            rest = rest.strip_prefix(' ').filter(|_| is_words).unwrap_or(rest);
            let at = bytes.end - rest.len();
            // The end of a line has been trimmed, so a cell that is drawn as a space may be missing.
            let fits = |drawn: &str| rest.starts_with(drawn) || rest.is_empty() && drawn.trim().is_empty();
            let options = problem.options_at(cell).map(|tile| (tile, drawn_cell(problem, cell, tile)));
            let fitting =
                options.filter(|(_, drawn)| fits(drawn)).map(|(tile, drawn)| (drawn.len().min(rest.len()), tile));
            let Some((length, tile)) = fitting.max_by_key(|&(length, tile)| (length, std::cmp::Reverse(tile))) else {
                let width = if is_words { line.split(' ').count() } else { line.chars().count() };
                return Err((width == problem.shape.cols).then(|| self.misprint(cell, at)));
            };
            self.cells[cell.index()] = (tile, at..at + length);
            rest = &rest[length..];
        }
        Ok(())
    }

    fn misprint(&self, cell: Place, at: usize) -> Diagnostic {
        let mut options: Vec<Cow<str>> = Vec::new();
        for drawn in self.problem.options_at(cell).map(|tile| drawn_cell(self.problem, cell, tile)) {
            options.extend((!options.contains(&drawn)).then_some(drawn));
        }
        let (row, col) = self.problem.shape.coordinates(cell);
        let error = Diagnostic::error(format!("the cell at ({row}, {col}) can only be '{}'", options.join("' or '")));
        self.file.point(error, at..self.file.text.ceil_char_boundary(at + 1), "this is something else")
    }

    fn shows(&self, cell: Place, tile: TileId) -> bool {
        drawn_cell(self.problem, cell, tile) == drawn_cell(self.problem, cell, self.cells[cell.index()].0)
    }

    /// Why the board is no solution. Whatever it leaves open, such as the start, takes its first option.
    fn broken_rule(&self) -> Result<Diagnostic> {
        let Problem { puzzle, rules, shape, .. } = self.problem;
        let tiles = shape.cells().map(|cell| (cell, self.cells[cell.index()].0));
        let config = self.problem.config(tiles, self.problem.start_picks().first().copied().unwrap_or_default());
        let scene = self.problem.scene(&config);
        let (span, (cell, label)) = match scene.broken_condition()? {
            Some(condition) => (Some(condition.span), culprit(&scene, condition)?),
            // With every condition met, the number of placed pieces must be wrong.
            None => {
                let mut demands = rules.placements.iter().flat_map(|placement| &placement.demands);
                let only = demands.find(|demand| demand.count.is_some()).filter(|_| self.problem.quotas.len() == 1);
                (only.map(|demand| demand.span), (None, "it has the wrong number of pieces".to_owned()))
            }
        };
        let rule = span.map_or("a `place` statement".to_owned(), |span| format!("`{}`", puzzle.quote(span)));
        let place = cell.map(|cell| shape.coordinates(cell)).map(|(row, col)| format!(" at ({row}, {col})"));
        let error = Diagnostic::error(format!("the board breaks {rule}{}", place.unwrap_or_default()));
        Ok(self.point(error, cell, &label))
    }

    fn point(&self, error: Diagnostic, cell: Option<Place>, label: &str) -> Diagnostic {
        let (_, bytes) = &self.cells[cell.unwrap_or(self.problem.shape.place(1, 1)).index()];
        self.file.point(error, bytes.clone(), label)
    }
}
