//! Choosing a case's size and header values: draw them, and draw again whatever a broken condition reads.

use super::Generator;
use crate::answers::toolkit::case::{Case, CaseNumber, frame_claims, reads_field};
use crate::base::error::{Diagnostic, Error, Result};
use crate::base::geometry::Shape;
use crate::base::limits::MAX_CELLS;
use crate::language::rules::{Cases, Condition, Expr, Needs, Type, Value};
use crate::meaning::board::Board;

const MOST_TRIES: usize = 2000;
/// After this many tries, sizes are also drawn near the numbers in the broken condition.
const PLAIN_TRIES: usize = 10;
const USUAL_CASES: usize = 3;

impl Generator<'_> {
    /// A case with no cells yet, whose sides are at most about `side` long if the conditions allow.
    pub(super) fn header(&mut self, side: usize, later: Option<(&Case, CaseNumber)>) -> Result<(Case, CaseNumber)> {
        let fields = self.toolkit.puzzle().format.fields.len();
        let header = (0..fields).map(|field| self.field(field, side)).collect();
        let mut case = Case::blank(header, Shape { rows: 1, cols: 1 });
        let mut broken: Option<Condition> = None;
        for attempt in 0..MOST_TRIES {
            let hints = broken.as_ref().filter(|_| attempt >= PLAIN_TRIES).map_or(Vec::new(), |it| numbers(&it.expr));
            // The conditions may want a larger board, or a smaller.
            let reach = if attempt >= PLAIN_TRIES && attempt % 2 == 1 {
                self.rng.usize(1..=side)
            } else {
                side + attempt / 100
            };
            let Some(position) = self.frame(&mut case, reach, &hints, later) else {
                case.header = (0..fields).map(|field| self.field(field, side)).collect();
                continue;
            };
            let Some(condition) = self.broken_by_header(&case, position) else {
                return Ok((case, position));
            };
            for field in (0..fields).filter(|&field| reads_field(&condition.expr, field)) {
                case.header[field] = self.field(field, side + attempt / 10);
            }
            broken = Some(condition);
        }
        Err(self.no_header(broken.as_ref()))
    }

    /// The first condition on the header alone that a case breaks.
    pub(super) fn broken_by_header(&mut self, case: &Case, position: CaseNumber) -> Option<Condition> {
        self.share_totals(position);
        let is_broken = |condition: &&Condition| {
            condition.expr.needs().within(Needs::HEADER)
                && !case.evaluate(&condition.expr, position.number).is_some_and(|value| value.is_true())
        };
        self.conditions.iter().find(is_broken).cloned()
    }

    /// Draws a size and a number of cases.
    fn frame(
        &mut self,
        case: &mut Case,
        side: usize,
        hints: &[i64],
        later: Option<(&Case, CaseNumber)>,
    ) -> Option<CaseNumber> {
        let format = &self.toolkit.puzzle().format;
        let position = match (later, &format.cases) {
            (Some((_, position)), _) => position,
            (None, Cases::One) => CaseNumber { number: 1, cases: 1 },
            (None, _) => {
                CaseNumber { number: 1, cases: self.recipe.cases.unwrap_or_else(|| self.amount(USUAL_CASES, hints)) }
            }
        };
        case.shape =
            self.recipe.size.unwrap_or_else(|| Shape { rows: self.side(side, hints), cols: self.side(side, hints) });
        self.fit_frame(case, position, later.map(|(first, _)| first))
    }

    /// Takes the size and the number of cases nearest to those given that the header can express.
    /// A later case has the preamble of the first.
    pub(super) fn fit_frame(
        &self,
        case: &mut Case,
        mut position: CaseNumber,
        first: Option<&Case>,
    ) -> Option<CaseNumber> {
        let format = &self.toolkit.puzzle().format;
        case.settle(format, &frame_claims(format, case.shape, position.cases), position.number);
        if let Some(first) = first {
            format.shared_fields().for_each(|field| case.header[field] = first.header[field].clone());
        } else if let Cases::Counted(count) = &format.cases {
            position.cases = case.amount(count, 0)?;
        }
        if let Some([rows, cols]) = format.written_size() {
            case.shape = Shape { rows: case.amount(rows, position.number)?, cols: case.amount(cols, position.number)? };
        }
        let cells = case.shape.rows.saturating_mul(case.shape.cols);
        let has_room = format
            .points()
            .all(|points| case.amount(&points.count, position.number).is_some_and(|count| count <= cells));
        let is_as_asked = self.recipe.size.is_none_or(|size| size == case.shape)
            && self.recipe.cases.is_none_or(|cases| cases == position.cases);
        (has_room && is_as_asked && position.cases > 0 && (1..=MAX_CELLS).contains(&cells)).then_some(position)
    }

    /// Mostly in the upper half of the range, since thin boards have few answers.
    fn side(&mut self, longest: usize, hints: &[i64]) -> usize {
        let side = self.amount(longest, hints);
        if side < longest / 2 && self.rng.u8(..8) > 0 { longest + 1 - side } else { side }
    }

    fn amount(&mut self, most: usize, hints: &[i64]) -> usize {
        let hint = self.rng.choice(hints).filter(|_| self.rng.bool()).and_then(|&hint| usize::try_from(hint).ok());
        (hint.unwrap_or(1) + self.rng.usize(..most)).clamp(1, MAX_CELLS)
    }

    /// Mostly a small number, and now and then one at the edge of a condition.
    fn field(&mut self, field: usize, side: usize) -> Value {
        let puzzle = self.toolkit.puzzle();
        let about = &puzzle.format.fields[field];
        if let Some(supplied) = &about.supplied {
            return supplied.clone();
        }
        match about.sort {
            Type::List(&sort) => {
                let length = self.rng.usize(1..=if sort == Type::Heading { 2 * side * side } else { side });
                Value::list((0..length).map(|_| self.word(field, sort, side)).collect())
            }
            sort => self.word(field, sort, side),
        }
    }

    fn word(&mut self, field: usize, sort: Type, side: usize) -> Value {
        if sort == Type::Heading {
            return self.any_heading();
        }
        let conditions = self.conditions.iter().filter(|condition| reads_field(&condition.expr, field));
        let edges: Vec<i64> = conditions.flat_map(|condition| numbers(&condition.expr)).collect();
        match self.rng.choice(edges).filter(|_| self.rng.u8(..6) == 0) {
            Some(edge) => Value::Int(edge.saturating_add(self.rng.i64(-1..=1))),
            None => self.rng.usize(1..=side).min(self.rng.usize(1..=side)).into(),
        }
    }

    /// The case as a board, once its header has been refitted to its cells.
    pub(super) fn board(&self, case: &mut Case, position: CaseNumber) -> Result<Board> {
        let (puzzle, before) = (self.toolkit.puzzle(), case.header.clone());
        match case.fit(puzzle, position)
            && puzzle.format.shared_fields().all(|field| case.header[field] == before[field])
        {
            true => case.board(puzzle, position),
            false => Err(Diagnostic::error("no header could describe the board").into()),
        }
    }

    fn no_header(&self, broken: Option<&Condition>) -> Error {
        let source = &self.toolkit.puzzle().source;
        let size =
            self.recipe.size.map(|Shape { rows, cols }| format!(" of {rows} by {cols} cells")).unwrap_or_default();
        let error = Diagnostic::error(format!("cannot make a valid input{size}"));
        let error = match broken {
            Some(condition) => error
                .label(condition.span, "no header that was tried meets this")
                .hint("`--set NAME=VALUE` fixes a header value, and `--no-limits` ignores every `limit`"),
            None => error.hint("the header cannot give that size or number of cases; is the board meant to be square?"),
        };
        error.within(source).into()
    }
}

/// The numbers that are written in an expression.
pub fn numbers(expr: &Expr) -> Vec<i64> {
    match expr {
        Expr::Constant(value) => value.to_int().into_iter().collect(),
        _ => expr.parts().flat_map(numbers).collect(),
    }
}
