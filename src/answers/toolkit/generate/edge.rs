//! Cases at the edges that a spec itself names, where programs go wrong and random boards seldom land.
//!
//! An ordinary header is drawn, and then some of its numbers are pushed to the furthest value that the
//! conditions allow. The board is thin, tiny or as large as its limits. One that is not large is then
//! climbed: toward a larger answer, or until a cheapest route takes a register to its end.

use super::header::numbers;
use super::improve::Height;
use super::unless_invalid;
use super::{Generator, SampledCase};
use crate::answers::toolkit::case::{Case, CaseNumber, frame_claims, is_free_number, reads_field};
use crate::base::error::Result;
use crate::base::geometry::Shape;
use crate::language::rules::{Cases, Expr, Needs, Value};

/// Cells in a whole input. Past this a search would test a program's speed, and be slow itself.
const MOST_CELLS: usize = 4000;
/// Boards reach their limits only once ordinary ones have sides this long, so that a small failure comes first.
const SIDE_BEFORE_LARGE: usize = 7;
pub const TINY_SIDE: usize = 4;
/// A thin board is at most this long, or else twice the largest number that a register counts to.
const THIN_LENGTHS: [usize; 2] = [16, 200];
/// Boards that are drawn for one header before it is given up.
const DRAWS: usize = 8;
/// Steps of climbing for each cell, and in all.
const CLIMB: [usize; 2] = [16, 300];

#[derive(Clone, Copy, PartialEq, Eq)]
enum EdgeCase {
    /// As few rows, or as few columns, as there may be.
    Thin,
    Tiny,
    /// A side, or both, at its limit.
    Large,
}

/// A number of the header.
#[derive(Clone, Copy)]
enum Dial {
    Rows,
    Cols,
    Cases,
    Field(usize),
}

impl Generator<'_> {
    /// The first case of an input, unless no new one came of this try.
    pub(super) fn edge_sample(&mut self, side: usize) -> Result<Option<(SampledCase, CaseNumber)>> {
        let form = match self.rng.u8(..12) {
            0 if side >= SIDE_BEFORE_LARGE => EdgeCase::Large,
            ..6 => EdgeCase::Thin,
            _ => EdgeCase::Tiny,
        };
        let mut header = self.header(TINY_SIDE.min(side), None)?;
        self.push_fields(&mut header);
        if self.recipe.cases.is_none() && self.rng.u8(..8) == 0 {
            self.push(&mut header, Dial::Cases, true);
        }
        if self.recipe.size.is_none() {
            self.push_sides(&mut header, form);
            // A header value may be bounded by the size.
            self.push_fields(&mut header);
        }
        let (blank, position) = header;
        self.share_totals(position);
        for _ in 0..DRAWS {
            let mut case = blank.clone();
            let answers = match self.fill(&mut case, position).and_then(|()| self.appraise(&mut case, position)) {
                Ok(None) => break,
                appraised => unless_invalid(appraised)?,
            };
            if answers.is_some() {
                let mut sample = SampledCase { case, answers };
                if form != EdgeCase::Large && self.recipe.terrain.is_none() {
                    sample = self.climb_to_edge(sample, position)?;
                }
                return Ok(self.is_new(&sample.case).then_some((sample, position)));
            }
        }
        Ok(None)
    }

    fn push_fields(&mut self, header: &mut (Case, CaseNumber)) {
        let format = &self.toolkit.puzzle().format;
        let claims = frame_claims(format, header.0.shape, header.1.cases);
        for field in 0..format.fields.len() {
            let is_free = is_free_number(format, field) && !claims.iter().any(|(expr, _)| reads_field(expr, field));
            if is_free && self.rng.bool() {
                let is_upward = self.rng.u8(..4) > 0;
                self.push(header, Dial::Field(field), is_upward);
            }
        }
    }

    fn push_sides(&mut self, header: &mut (Case, CaseNumber), form: EdgeCase) {
        let mut sides = [Dial::Rows, Dial::Cols];
        self.rng.shuffle(&mut sides);
        match form {
            EdgeCase::Tiny => {}
            EdgeCase::Thin => {
                let registers = self.toolkit.goals.iter().flat_map(|goal| &goal.rules.registers);
                let ends =
                    registers.flat_map(|register| &register.range).filter(|end| end.needs().within(Needs::HEADER));
                let reach = ends.filter_map(|end| header.0.amount(end, 1)).max().unwrap_or(0);
                let length = self.rng.usize(2..=reach.saturating_mul(2).clamp(THIN_LENGTHS[0], THIN_LENGTHS[1]));
                self.turn(header, sides[0], (1..=length as i64).rev());
                self.push(header, sides[1], false);
            }
            EdgeCase::Large if self.rng.bool() => {
                self.push(header, sides[1], false);
                self.push(header, sides[0], true);
            }
            EdgeCase::Large => sides.into_iter().for_each(|side| self.push(header, side, true)),
        }
    }

    /// Takes a number to the highest or the lowest value, of those that some condition compares with.
    fn push(&mut self, header: &mut (Case, CaseNumber), dial: Dial, is_upward: bool) {
        let mut values = vec![1];
        for condition in &self.conditions {
            if !matches!(dial, Dial::Field(field) if !reads_field(&condition.expr, field)) {
                values.extend(numbers(&condition.expr));
                operands(&condition.expr, &header.0, &mut values);
            }
        }
        let mut values: Vec<i64> =
            values.iter().flat_map(|&value| [value.saturating_sub(1), value, value.saturating_add(1)]).collect();
        // Where nothing bounds a value from below, it is taken to be a count of something.
        let lowest = if values.iter().any(|&value| value < 0) { i64::MIN } else { 1 };
        values.retain(|&value| value >= lowest);
        values.sort_unstable();
        values.dedup();
        if is_upward {
            values.reverse();
        }
        self.turn(header, dial, values.into_iter());
    }

    /// Gives a number the first of some values with which the header is still valid.
    fn turn(&mut self, header: &mut (Case, CaseNumber), dial: Dial, values: impl Iterator<Item = i64>) {
        let has_cases = !matches!(self.toolkit.puzzle().format.cases, Cases::One);
        for value in values {
            let (mut case, mut position) = header.clone();
            let Shape { rows, cols } = case.shape;
            let amount = usize::try_from(value).ok().filter(|amount| (1..=MOST_CELLS).contains(amount));
            match (dial, amount) {
                (Dial::Field(field), _) => case.header[field] = Value::Int(value),
                (Dial::Rows, Some(rows)) => case.shape = Shape { rows, cols },
                (Dial::Cols, Some(cols)) => case.shape = Shape { rows, cols },
                (Dial::Cases, Some(cases)) if has_cases => position.cases = cases,
                _ => continue,
            }
            let Some(position) = self.fit_frame(&mut case, position, None) else { continue };
            let cells = |case: &Case, position: CaseNumber| case.shape.cell_count() * position.cases;
            let is_modest = cells(&case, position) <= MOST_CELLS.max(cells(&header.0, header.1));
            if is_modest && self.broken_by_header(&case, position).is_none() {
                *header = (case, position);
                return;
            }
        }
    }

    fn climb_to_edge(&mut self, sample: SampledCase, position: CaseNumber) -> Result<SampledCase> {
        let goal = self.rng.usize(..self.toolkit.goals.len());
        let rules = &self.toolkit.goals[goal].rules;
        let height = match rules.registers.len() {
            count @ 1.. if rules.start.is_some() && self.rng.bool() => Height::Register(goal, self.rng.usize(..count)),
            _ => Height::Answer(goal),
        };
        if self.rng.u8(..4) == 0 || height == Height::Answer(goal) && !self.has_number(goal) {
            return Ok(sample);
        }
        let steps = (CLIMB[0] * sample.case.cells.len()).min(CLIMB[1]);
        let peak = self.climb(sample, position, steps, height, Some(self.palette.changes()))?;
        if self.rng.u8(..3) == 0 { self.step_over(peak, position) } else { Ok(peak) }
    }
}

/// Adds what each side of each comparison comes to, where the header alone says.
fn operands(expr: &Expr, case: &Case, values: &mut Vec<i64>) {
    if let Expr::Compare(_, both) = expr {
        let known = both.iter().filter(|side| side.needs().within(Needs::HEADER));
        values.extend(known.filter_map(|side| case.evaluate(side, 1)?.to_int()));
    }
    expr.parts().for_each(|part| operands(part, case, values));
}
