//! `{board: E}`, straight from lanes to text.

use std::ops::Range;

use super::bounds::INFINITE;
use super::codes::decode;
use super::compile::Compiler;
use super::digits::{self, CHUNK};
use super::graph::NodeId;
use super::lanes::{Lane, Lanes, for_width};
use super::pass::{Pass, PassPlaces};
use super::scope::Scope;
use super::{Attempt, NO_LANE};
use crate::base::bits::{Numbers, accelerated, roomy_bytes};
use crate::language::rules::{Expr, Needs, Type};
use crate::meaning::Scene;

/// The types that a branch may have. A lane says which by its index here.
const SORTS: [Type; 4] = [Type::Number, Type::Condition, Type::Heading, Type::Symbol];
/// The most values whose texts are kept for the next cell that has them.
const MOST_KEPT: i64 = 1 << 15;

/// Fewer numbers than this are not worth spelling side by side.
const FEWEST_NUMBERS: usize = 12;

/// A short text and the gap after it. The last byte is their length.
type Short = [u8; 8];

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
    let text = roomy_bytes(shape.cell_count() * (widest + gap.len()) + shape.rows + size_of::<Short>());
    let are_numbers = pass.compiler.graph.as_constant(sort).is_some_and(|sort| SORTS[sort as usize] == Type::Number);
    let keeps_all = low == bounds.low && bounds.high.saturating_sub(low) < kept;
    let mut writer =
        CellPrinter { scene, gap, are_numbers, keeps_all, low, kept: vec![Short::default(); kept as usize], text };

    let row_end = scene.problem.puzzle.format.row_end(gap);
    let mut col = 0;
    pass.run(&[sort, value], &mut |machine, batch| {
        let (sorts, mut first) = (machine.output(0), 0);
        while first < batch.lanes() {
            let lanes = first..batch.lanes().min(first + CHUNK.min(shape.cols - col));
            (first, col) = (lanes.end, (col + lanes.len()) % shape.cols);
            let values = machine.output(1);
            for_width!(values.width, T => writer.write(values.items::<T>(), sorts, lanes)?);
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
    /// The texts of the values from `low` up that have been met.
    low: i64,
    kept: Vec<Short>,
    text: Vec<u8>,
}

impl CellPrinter<'_> {
    fn write<T: Lane>(&mut self, values: &[T], sorts: Lanes, lanes: Range<usize>) -> Attempt<()> {
        if self.keeps_all && append_kept(&values[lanes.clone()], self.low, &self.kept, &mut self.text) {
            return Ok(());
        }
        if !self.keeps_all && self.are_numbers && lanes.len() >= FEWEST_NUMBERS {
            let mut numbers = [0; CHUNK];
            if accelerated(
                #[inline(always)]
                || as_short_numbers(&values[lanes.clone()], &mut numbers),
            ) {
                digits::append(&numbers[..lanes.len()], self.gap.bytes().next(), &mut self.text);
                return Ok(());
            }
        }
        // Filling a buffer of fixed size is quicker than growing the text for each cell.
        let (mut buffer, mut length) = ([0; size_of::<Short>() * (CHUNK + 1)], 0);
        for lane in lanes {
            let code = values[lane].widen();
            let slot = usize::try_from(code.wrapping_sub(self.low)).ok().and_then(|index| self.kept.get_mut(index));
            let short = match slot {
                Some(known) if known[7] > 0 => *known,
                slot => {
                    let sort = SORTS[sorts.get(lane) as usize];
                    let short = match code {
                        0..1_000_000 if sort == Type::Number => short_number(code as u64, self.gap),
                        _ => {
                            let spelled = self.scene.problem.puzzle.spell(&decode(self.scene, code, sort)?) + self.gap;
                            let Some(short) = short_text(&spelled) else {
                                self.text.extend_from_slice(&buffer[..std::mem::take(&mut length)]);
                                self.text.extend_from_slice(spelled.as_bytes());
                                continue;
                            };
                            short
                        }
                    };
                    slot.into_iter().for_each(|slot| *slot = short);
                    short
                }
            };
            buffer[length..length + size_of::<Short>()].copy_from_slice(&short);
            length += usize::from(short[7]);
        }
        self.text.extend_from_slice(&buffer[..length]);
        Ok(())
    }
}

/// Adds the texts of up to a chunk of values, if all of them have been kept.
fn append_kept<T: Lane>(values: &[T], low: i64, kept: &[Short], text: &mut Vec<u8>) -> bool {
    let (mut shorts, mut buffer) = ([Short::default(); CHUNK], [0; size_of::<Short>() * (CHUNK + 1)]);
    for (short, &value) in shorts.iter_mut().zip(values) {
        let index = usize::try_from(value.widen().wrapping_sub(low)).ok();
        match index.and_then(|index| kept.get(index)) {
            Some(&known) if known[7] > 0 => *short = known,
            _ => return false,
        }
    }
    let mut length = 0;
    for &four in &shorts.as_chunks::<4>().0[..values.len().div_ceil(4)] {
        for short in four {
            buffer[length % (size_of::<Short>() * CHUNK)..][..size_of::<Short>()].copy_from_slice(&short);
            length += usize::from(short[7]);
        }
    }
    text.extend_from_slice(&buffer[..length]);
    true
}

/// Copies some lanes, and says whether all of them are finite and short.
#[inline(always)]
fn as_short_numbers<T: Lane>(values: &[T], numbers: &mut [i32]) -> bool {
    let (mut least, mut greatest) = (T::zero(), T::zero());
    for (number, &value) in numbers.iter_mut().zip(values) {
        (*number, least, greatest) = (value.into() as i32, least.min(value), greatest.max(value));
    }
    digits::SHORT.contains(&least.widen()) && digits::SHORT.contains(&greatest.widen())
}

fn short_text(text: &str) -> Option<Short> {
    let mut short = Short::default();
    short[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
    short[7] = text.len() as u8;
    Some(short)
}

/// A number of up to six digits. They are shifted in from the last, so that the first ends up lowest.
#[inline]
fn short_number(mut number: u64, gap: &str) -> Short {
    let (mut bytes, mut length) = (gap.bytes().next().map_or(0, u64::from), gap.len() as u64);
    loop {
        (bytes, length) = (bytes << 8 | (u64::from(b'0') + number % 10), length + 1);
        number /= 10;
        if number == 0 {
            return (bytes | length << 56).to_le_bytes();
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
