//! `{board: E}`, straight from lanes to text.

use std::io::Write;
use std::ops::Range;

use super::bounds::INFINITE;
use super::codes::decode;
use super::compile::Compiler;
use super::digits::{self, CHUNK, ShortText};
use super::graph::NodeId;
use super::lanes::{Lane, Lanes, for_width};
use super::pass::{Pass, PassPlaces};
use super::program::PlaneProgram;
use super::scope::Scope;
use super::{Attempt, NO_LANE};
use crate::base::bits::{Numbers, accelerated};
use crate::language::rules::{Expr, Needs, Type};
use crate::meaning::{EarlyText, Scene};

/// The types that a branch may have. A lane says which by its index here.
const SORTS: [Type; 4] = [Type::Number, Type::Condition, Type::Heading, Type::Symbol];
/// The most values whose texts are kept for the next cell that has them.
const MOST_KEPT: i64 = 1 << 15;

/// Fewer numbers than this are not worth spelling side by side.
const FEWEST_NUMBERS: usize = 12;
/// A piece of this many bytes is handed over while it is in cache, and fits in a pipe.
const PIECE: usize = 40 << 10;

pub fn print_cells(scene: &Scene, expr: &Expr, gap: &str, early: EarlyText) -> Attempt<String> {
    let (shape, mut pass) = (scene.problem.shape, Pass::new(scene, PassPlaces::Cells));
    let [sort, value] = printed(&mut pass.compiler, expr, &pass.scope, pass.always)?;
    let (is_one_sort, bounds) = (pass.compiler.graph.as_constant(sort).is_some(), pass.compiler.graph.bounds(value));
    let low = bounds.low.max(-MOST_KEPT / 2);
    let kept = if is_one_sort {
        bounds.high.saturating_sub(low).clamp(0, MOST_KEPT.min(shape.cell_count() as i64)) + 1
    } else {
        0
    };
    let widest = bounds.high.unsigned_abs().checked_ilog10().unwrap_or(0).min(7) as usize + 2;
    let are_numbers = pass.compiler.graph.as_constant(sort).is_some_and(|sort| SORTS[sort as usize] == Type::Number);
    let program = PlaneProgram::new(&pass.compiler.graph, &[sort, value], 0);
    // A task may decline on any cell, and so may a value that is not a number.
    let early = early.filter(|_| are_numbers && program.tasks.is_empty());
    let length = if early.is_some() { 0 } else { shape.cell_count() * (widest + gap.len()) + shape.rows };
    let text = Vec::with_capacity(length + 2 * digits::ROOM);
    let keeps_all = low == bounds.low && bounds.high.saturating_sub(low) < kept;
    // A chunk with one value that has not been met is written slowly, so small numbers are spelled beforehand.
    let known =
        (low..low + kept).map(|number| (keeps_all && are_numbers).then(|| ShortText::of_number(number, gap))?);
    let (kept, spelling) = (known.chain([None]).map(Option::unwrap_or_default).collect(), digits::Spelling::new());
    let mut writer = CellPrinter { scene, gap, are_numbers, keeps_all, low, kept, spelling, text };

    let row_end = scene.problem.puzzle.format.row_end(gap);
    let mut col = 0;
    pass.run_program(&program, &mut |machine, batch| {
        if let Some(hand_over) = early.filter(|_| writer.text.len() >= PIECE) {
            let piece = std::mem::replace(&mut writer.text, Vec::with_capacity(2 * PIECE));
            hand_over(String::from_utf8(piece).expect("numbers are text"))?;
        }
        let (sorts, mut first) = (machine.output(0), 0);
        while first < batch.lanes() {
            let lanes = first..batch.lanes().min(first + CHUNK.min(shape.cols - col));
            (first, col) = (lanes.end, (col + lanes.len()) % shape.cols);
            let values = machine.output(1);
            if !for_width!(values.width, T => writer.write_together(&values.items::<T>()[lanes.clone()])) {
                writer.write_one_by_one(values, sorts, lanes)?;
            }
            if col == 0 {
                writer.text.truncate(writer.text.len() - gap.len());
                writer.text.extend_from_slice(row_end.as_bytes());
            }
        }
        Ok(())
    })?;
    writer.text.truncate(writer.text.len() - row_end.len());
    String::from_utf8(writer.text).map_err(|_| NO_LANE.into())
}

/// The values that [`print_cells`] would print, if all are numbers.
pub fn number_cells(scene: &Scene, expr: &Expr) -> Attempt<Numbers> {
    let (shape, mut pass) = (scene.problem.shape, Pass::new(scene, PassPlaces::Cells));
    let [sort, value] = printed(&mut pass.compiler, expr, &pass.scope, pass.always)?;
    pass.compiler.graph.as_constant(sort).filter(|&sort| SORTS[sort as usize] == Type::Number).ok_or(NO_LANE)?;
    let (mut numbers, mut cells) = (Numbers::empty(shape), shape.cells());
    pass.run(&[value], &mut |machine, batch| {
        let values = machine.output(0);
        for (lane, cell) in (0..batch.lanes()).zip(&mut cells) {
            match values.get(lane) {
                INFINITE => {}
                i64::MIN => return Err(NO_LANE.into()),
                number => numbers.set(cell, number),
            }
        }
        Ok(())
    })?;
    Ok(numbers)
}

struct CellPrinter<'a> {
    scene: &'a Scene<'a>,
    /// A space, or nothing.
    gap: &'a str,
    are_numbers: bool,
    /// Whether there is room to keep the text of every finite value.
    keeps_all: bool,
    /// The texts of the values from `low` up, each with its gap, once they have been met. The last stands for all other values.
    low: i64,
    kept: Vec<ShortText>,
    spelling: Box<digits::Spelling>,
    text: Vec<u8>,
}

impl CellPrinter<'_> {
    /// Writes up to a chunk of values, unless some are unusual.
    fn write_together<T: Lane>(&mut self, values: &[T]) -> bool {
        let (spelling, count) = (&mut *self.spelling, values.len());
        if count < FEWEST_NUMBERS || !as_short_numbers(values, &mut spelling.numbers) {
            return false;
        } else if self.keeps_all {
            return spelling.append_from(count, self.low as i32, &self.kept, &mut self.text);
        } else if self.are_numbers {
            spelling.append(count, self.gap.bytes().next(), &mut self.text);
        }
        self.are_numbers
    }

    fn write_one_by_one(&mut self, values: Lanes, sorts: Lanes, lanes: Range<usize>) -> Attempt<()> {
        let others = self.kept.len() - 1;
        for lane in lanes {
            let (code, sort) = (values.get(lane), SORTS[sorts.get(lane) as usize]);
            let slot = usize::try_from(code.wrapping_sub(self.low)).map_or(others, |slot| slot.min(others));
            let known = Some(self.kept[slot]).filter(|kept| kept.is_known());
            let short = match known.or_else(|| ShortText::of_number(code, self.gap).filter(|_| sort == Type::Number)) {
                Some(short) => short,
                None if sort == Type::Number && code != INFINITE && slot == others => {
                    write!(self.text, "{code}{}", self.gap).expect("a vector takes any bytes");
                    continue;
                }
                None => {
                    let spelled = self.scene.problem.puzzle.spell(&decode(self.scene, code, sort)?) + self.gap;
                    let Some(short) = ShortText::of(&spelled) else {
                        self.text.extend_from_slice(spelled.as_bytes());
                        continue;
                    };
                    short
                }
            };
            self.kept[slot] = if slot < others { short } else { ShortText::default() };
            short.append_to(&mut self.text);
        }
        Ok(())
    }
}

/// Copies some lanes, and says whether all of them are finite and short.
fn as_short_numbers<T: Lane>(values: &[T], numbers: &mut [i32]) -> bool {
    let (least, greatest) = accelerated(
        #[inline(always)]
        || {
            let (mut least, mut greatest) = (T::zero(), T::zero());
            for (number, &value) in numbers.iter_mut().zip(values) {
                (*number, least, greatest) = (value.into() as i32, least.min(value), greatest.max(value));
            }
            (least, greatest)
        },
    );
    digits::SHORT.contains(&least.widen()) && digits::SHORT.contains(&greatest.widen())
}

/// The index of an expression's type among [`SORTS`], and its value. The branches of an `if` may differ in type.
fn printed(compiler: &mut Compiler, expr: &Expr, scope: &Scope, needed: NodeId) -> Attempt<[NodeId; 2]> {
    let Expr::If(parts) = expr else {
        let sort = match expr.needs().any(Needs::VIEWPOINT) {
            true => compiler.scene.problem.puzzle.sort_of(expr),
            false => super::speculate(compiler.scene.value(expr))?.sort(),
        };
        let sort = SORTS.iter().position(|&known| known == sort).ok_or(NO_LANE)?;
        return Ok([compiler.graph.constant(sort as i64), compiler.value(expr, scope, needed)?]);
    };
    let holds = compiler.value(&parts[0], scope, needed)?;
    let fails = compiler.graph.not(holds);
    let (if_holds, if_fails) = (compiler.graph.and(needed, holds), compiler.graph.and(needed, fails));
    let (then, otherwise) =
        (printed(compiler, &parts[1], scope, if_holds)?, printed(compiler, &parts[2], scope, if_fails)?);
    Ok([0, 1].map(|index| compiler.graph.select(holds, then[index], otherwise[index])))
}
