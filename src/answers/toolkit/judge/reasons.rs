//! Saying what is wrong with an output.

use super::drawing::{DrawnAs, DrawnBoards};
use super::output::{Likeness, Output, OutputCursor};
use super::pattern::{Interpretation, Lattice, OutputPattern, TemplateSlot};
use crate::answers::solve::{culprit, drawn_scene};
use crate::answers::wording::{counted, cropped};
use crate::base::error::{Diagnostic, Result};
use crate::base::geometry::Place;
use crate::meaning::Problem;

/// Longer text is cut short in a message.
const LONGEST_QUOTE: usize = 60;

/// The sort of thing that is wrong with an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It ends too soon, or goes on too long.
    Length,
    /// Other text had to stand here.
    Text,
    /// It describes no solution that is as good as the best, though other text than ours might have.
    Meaning,
}

pub type Reason = (Flaw, Diagnostic);

fn quote(line: &str) -> String {
    if line.is_empty() { "an empty line".to_owned() } else { format!("`{}`", cropped(line, LONGEST_QUOTE)) }
}

impl Output<'_> {
    /// Why the output does not go on with some text, which is the end of a goal's unless `goes_on`.
    pub(super) fn difference(&self, mut cursor: OutputCursor, expected: &str, goes_on: bool) -> Reason {
        let (mut at, mut matched) = (cursor.position(), 0);
        for letter in expected.chars() {
            let Some(next) = self.step(cursor, letter).filter(|next| next.at.is_some()) else { break };
            (cursor, at, matched) = (next, next.position(), matched + letter.len_utf8());
        }
        let (rest, is_over) = (&expected[matched..], self.is_over(at));
        let (opening, found, wanted) = match self.likeness {
            Likeness::Lines => {
                (self.file.line_start(at), self.file.rest_of_line(at), rest.split('\n').next().unwrap_or_default())
            }
            Likeness::Tokens => {
                let opening = self.file.text[..at].trim_end_matches(|letter: char| !letter.is_whitespace()).len();
                let [found, wanted] = [&self.file.text[at..], rest].map(|text| text.split(char::is_whitespace).next());
                (opening, found.unwrap_or_default(), wanted.unwrap_or_default())
            }
        };
        let (same, more) = (&self.file.text[opening..at], if goes_on && wanted == rest { "…" } else { "" });
        let wanted = quote(format!("{same}{wanted}{more}").trim_end());
        if is_over && same.is_empty() {
            return self.ends_before(&wanted);
        }
        let error =
            Diagnostic::error(format!("expected {wanted}, but found {}", quote(format!("{same}{found}").trim_end())));
        (Flaw::Text, self.file.point(error, at..at + found.len(), "it differs from here"))
    }

    fn ends_before(&self, wanted: &str) -> Reason {
        (Flaw::Length, Diagnostic::error(format!("{} ends where {wanted} is expected", self.file.name)))
    }

    /// Why the output should have ended at a cursor.
    pub(super) fn surplus(&self, cursor: OutputCursor) -> Reason {
        let start = self.file.text.len() - self.file.text[cursor.solid..].trim_start().len();
        let error = Diagnostic::error("the output goes on after the last answer");
        (Flaw::Length, self.point_at_rest(error, start, "left over"))
    }

    /// Why the output, from a cursor on, should not say that there is no solution.
    pub(super) fn denial(&self, cursor: OutputCursor, example: &str) -> Reason {
        let opening = quote(example.lines().next().unwrap_or_default());
        let error = Diagnostic::error("there is a solution").hint(format!("a right output opens with {opening}"));
        (Flaw::Meaning, self.point_at_rest(error, cursor.position(), "this says that there is none"))
    }

    pub(super) fn unprinted(&self, cursor: OutputCursor) -> Reason {
        let error = Diagnostic::error("no solution that is as good as the best prints this");
        (Flaw::Meaning, self.point_at_rest(error, cursor.position(), "from here"))
    }

    /// Puts a label on the rest of a line.
    fn point_at_rest(&self, error: Diagnostic, at: usize, label: &str) -> Diagnostic {
        self.file.point(error, at..at + self.file.rest_of_line(at).len(), label)
    }

    /// Why the output cannot be read as a pattern at all.
    pub(super) fn misfit(&self, lattice: &Lattice) -> Result<Reason> {
        let ((slot, cursor), pattern) = (lattice.furthest(), lattice.pattern);
        let (at, slots) = (cursor.position(), &pattern.slots);
        let wanted = match slots.get(slot) {
            None => return Ok(self.difference(OutputCursor { at: Some(cursor.solid), ..cursor }, "\n", false)),
            // The white space before this slot is what is missing.
            Some(_) if cursor.at.is_none() => {
                let is_gap = |slot: &&TemplateSlot| matches!(slot, TemplateSlot::Text(text) if text.ends_with(char::is_whitespace));
                let gap = match slots[..slot].iter().rfind(is_gap) {
                    Some(TemplateSlot::Text(text)) if pattern.width.is_none() => &text[text.trim_end().len()..],
                    _ => " ",
                };
                return Ok(self.difference(OutputCursor { at: Some(at), ..cursor }, gap, true));
            }
            Some(TemplateSlot::Text(text)) => return Ok(self.difference(cursor, text, slot + 1 < slots.len())),
            Some(TemplateSlot::Cell(cell)) => return Ok(self.misprint(pattern, *cell, at)),
            Some(&TemplateSlot::Hole(hole, cell)) => {
                let place = cell.map(|cell| format!(" for the cell at {:?}", pattern.problem.shape.coordinates(cell)));
                pattern.described(&pattern.holes[hole], cell)? + &place.unwrap_or_default()
            }
        };
        if self.is_over(at) {
            return Ok(self.ends_before(&wanted));
        }
        let found = self.file.rest_of_line(at);
        let error = Diagnostic::error(format!("expected {wanted}, but found {}", quote(found)));
        Ok((Flaw::Text, self.point_at_rest(error, at, "here")))
    }

    fn misprint(&self, pattern: &OutputPattern, cell: Place, at: usize) -> Reason {
        let (row, col) = pattern.problem.shape.coordinates(cell);
        if self.is_over(at) {
            return self.ends_before(&format!("the cell at ({row}, {col})"));
        }
        let mut options = Vec::new();
        for (mark, text) in pattern.marks(cell) {
            let option = match mark {
                DrawnAs::Links(_) => "its links, padded to match".to_owned(),
                DrawnAs::Things => "a symbol".to_owned(),
                DrawnAs::Shown(_) | DrawnAs::Number(_) | DrawnAs::Symbol { .. } => format!("'{text}'"),
            };
            options.extend((!options.contains(&option)).then_some(option));
        }
        options.extend(pattern.drawn_range(cell).map(|[low, high]| format!("a number from {low} to {high}")));
        let error = Diagnostic::error(format!("the cell at ({row}, {col}) can only be {}", options.join(" or ")));
        let label = if self.file.rest_of_line(at).is_empty() { "the line ends here" } else { "this is something else" };
        (Flaw::Meaning, self.file.point(error, at..self.file.text.ceil_char_boundary(at + 1), label))
    }

    /// Why a route that has been replayed up to a cursor, and has not finished, goes no further.
    pub(super) fn stuck(&self, cursor: OutputCursor, gap: &str, moves: usize, whereabouts: &str) -> Reason {
        let next = self.after(cursor, if moves > 0 { gap } else { "" }).and_then(|next| next.at);
        let made = counted(moves, "move");
        let (error, bytes, label) = match next.filter(|&next| !self.file.rest_of_line(next).is_empty()) {
            Some(next) => {
                let error = format!("after {made} the route cannot go on like this{whereabouts}");
                (error, next..self.file.text.ceil_char_boundary(next + 1), "no such move can be made")
            }
            None => (
                format!("after {made} the route has not finished{whereabouts}"),
                cursor.solid..cursor.solid,
                "it ends here",
            ),
        };
        (Flaw::Meaning, self.file.point(Diagnostic::error(error), bytes, label))
    }
}

impl Interpretation<'_> {
    /// Why the board is no solution. Whatever it leaves open, such as the start, takes its first option.
    pub(super) fn broken_rule(&self, picture: &DrawnBoards) -> Result<Reason> {
        let problem = self.pattern.problem;
        let Problem { puzzle, rules, shape, .. } = problem;
        if let cell @ Some(_) = picture.disputed_cell() {
            return Ok(self.about_board("the boards differ".to_owned(), cell, "a later one has another piece here"));
        }
        let unknown = || self.about_board("no solution is drawn like this".to_owned(), None, "the board starts here");
        let scene = match picture.config() {
            Ok(config) => problem.scene(&config),
            Err(None) => return Ok(unknown()),
            Err(cell) => {
                return Ok(self.about_board("two cells disagree about their link".to_owned(), cell, "this is one"));
            }
        };
        if !rules.chosen.is_empty() && self.output.after(self.start_of_board(), &drawn_scene(&scene)).is_none() {
            return Ok(unknown());
        }
        let (span, (cell, label)) = match scene.broken_condition()? {
            Some(condition) => (Some(condition.span), culprit(&scene, condition)?),
            // With every condition met, the number of placed pieces must be wrong.
            None => {
                let mut demands = rules.placements.iter().flat_map(|placement| &placement.demands);
                let only = demands.find(|demand| demand.count.is_some()).filter(|_| problem.quotas.len() == 1);
                (only.map(|demand| demand.span), (None, "it has the wrong number of pieces".to_owned()))
            }
        };
        let rule = span.map_or("a `place` statement".to_owned(), |span| format!("`{}`", puzzle.quote(span)));
        let place = cell.map(|cell| format!(" at {:?}", shape.coordinates(cell)));
        Ok(self.about_board(format!("the board breaks {rule}{}", place.unwrap_or_default()), cell, &label))
    }

    fn start_of_board(&self) -> OutputCursor {
        self.path[self.pattern.slots.iter().position(|slot| matches!(slot, TemplateSlot::Cell(_))).unwrap_or(0)]
    }

    /// Points at a cell, or else at the start of the board.
    pub(super) fn about_board(&self, message: String, cell: Option<Place>, label: &str) -> Reason {
        let bytes = self.bytes_of(cell.unwrap_or(self.pattern.problem.shape.place(1, 1)));
        (Flaw::Meaning, self.output.file.point(Diagnostic::error(message), bytes, label))
    }
}
