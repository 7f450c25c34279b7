//! `{board: E}`, straight from lanes to text.

use std::ops::Range;

use super::codes::decode;
use super::compile::Compiler;
use super::digits::{self, CHUNK};
use super::graph::NodeId;
use super::lanes::{Lane, Lanes, for_width};
use super::pass::{Pass, PassPlaces};
use super::scope::Scope;
use super::{Attempt, NO_LANE};
use crate::base::bits::{accelerated, roomy_bytes};
use crate::language::rules::{Expr, Needs, Type};
use crate::meaning::Scene;

/// The types that a branch may have. A lane says which by its index here.
const SORTS: [Type; 4] = [Type::Number, Type::Condition, Type::Heading, Type::Symbol];
/// The most values whose texts are kept for the next cell that has them.
const MOST_KEPT: i64 = 1 << 15;

/// Fewer numbers than this are not worth spelling side by side.
const FEWEST_NUMBERS: usize = 12;

/// A short text and the gap after it, from the lowest byte. The highest is their length.
type Short = u64;

pub fn print_cells(scene: &Scene, expr: &Expr, gap: &str) -> Attempt<String> {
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
    let text = roomy_bytes(shape.cell_count() * (widest + gap.len()) + shape.rows + size_of::<Short>() * (CHUNK + 1));
    let are_numbers = pass.compiler.graph.as_constant(sort).is_some_and(|sort| SORTS[sort as usize] == Type::Number);
    let keeps_all = low == bounds.low && bounds.high.saturating_sub(low) < kept;
    let (kept, spelling) = (vec![0; kept as usize + 1], digits::Spelling::new());
    let mut writer = CellPrinter { scene, gap, are_numbers, keeps_all, low, kept, spelling, text };

    let row_end = scene.problem.puzzle.format.row_end(gap);
    let mut col = 0;
    pass.run(&[sort, value], &mut |machine, batch| {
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

struct CellPrinter<'a> {
    scene: &'a Scene<'a>,
    /// A space, or nothing.
    gap: &'a str,
    are_numbers: bool,
    /// Whether there is room to keep the text of every finite value.
    keeps_all: bool,
    /// The texts of the values from `low` up, or 0 for one that has not been met. The last stands for all other values.
    low: i64,
    kept: Vec<Short>,
    spelling: Box<digits::Spelling>,
    text: Vec<u8>,
}

impl CellPrinter<'_> {
    /// Writes up to a chunk of values, unless some are unusual.
    fn write_together<T: Lane>(&mut self, values: &[T]) -> bool {
        let is_spelled = values.len() >= FEWEST_NUMBERS
            && (self.keeps_all || self.are_numbers)
            && as_short_numbers(values, &mut self.spelling.numbers)
            && self.spell(values.len());
        if is_spelled {
            self.spelling.append_to(values.len(), &mut self.text);
        }
        is_spelled
    }

    /// Finds the texts of the first numbers of the spelling, if it can.
    fn spell(&mut self, count: usize) -> bool {
        let digits::Spelling { words, lengths, numbers, .. } = &mut *self.spelling;
        if !self.keeps_all {
            self.spelling.spell(count, self.gap.bytes().next());
            return true;
        }
        let (kept, low, mut shortest) = (&self.kept[..], self.low as i32, u32::MAX);
        for (word, &number) in words.iter_mut().zip(&numbers[..count]) {
            *word = kept[(number.wrapping_sub(low) as u32 as usize).min(kept.len() - 1)];
        }
        accelerated(
            #[inline(always)]
            || {
                for (length, word) in lengths.iter_mut().zip(&words[..count]) {
                    *length = (word >> 56) as u32;
                    shortest = shortest.min(*length);
                }
                shortest > 0
            },
        )
    }

    fn write_one_by_one(&mut self, values: Lanes, sorts: Lanes, lanes: Range<usize>) -> Attempt<()> {
        let others = self.kept.len() - 1;
        for lane in lanes {
            let (code, sort) = (values.get(lane), SORTS[sorts.get(lane) as usize]);
            let slot = usize::try_from(code.wrapping_sub(self.low)).map_or(others, |slot| slot.min(others));
            let short = match (self.kept[slot], code) {
                (0, 0..1_000_000) if sort == Type::Number => short_number(code as u64, self.gap),
                (0, _) => {
                    let spelled = self.scene.problem.puzzle.spell(&decode(self.scene, code, sort)?) + self.gap;
                    let Some(short) = short_text(&spelled) else {
                        self.text.extend_from_slice(spelled.as_bytes());
                        continue;
                    };
                    short
                }
                (known, _) => known,
            };
            self.kept[slot] = if slot < others { short } else { 0 };
            let end = self.text.len() + (short >> 56) as usize;
            self.text.extend_from_slice(&short.to_le_bytes());
            self.text.truncate(end);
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

fn short_text(text: &str) -> Option<Short> {
    let mut short = [0; 8];
    short[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
    short[7] = text.len() as u8;
    Some(Short::from_le_bytes(short))
}

/// A number of up to six digits. They are shifted in from the last, so that the first ends up lowest.
#[inline]
fn short_number(mut number: u64, gap: &str) -> Short {
    let (mut bytes, mut length) = (gap.bytes().next().map_or(0, u64::from), gap.len() as u64);
    loop {
        (bytes, length) = (bytes << 8 | (u64::from(b'0') + number % 10), length + 1);
        number /= 10;
        if number == 0 {
            return bytes | length << 56;
        }
    }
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
