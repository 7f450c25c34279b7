//! `{board: E}`, straight from lanes to text.

use super::bounds::INFINITE;
use super::codes::decode;
use super::compile::Compiler;
use super::graph::NodeId;
use super::lanes::Lanes;
use super::pass::{Pass, Places};
use super::scope::Scope;
use super::{Attempt, NO_LANE};
use crate::language::rules::{Expr, Needs, Type};
use crate::meaning::Scene;

/// The types that a branch may have. A lane says which by its index here.
const SORTS: [Type; 4] = [Type::Number, Type::Condition, Type::Heading, Type::Symbol];
/// The most values whose texts are kept for the next cell that has them.
const MOST_PREPARED: i64 = 1 << 15;

/// A short text and the gap after it. The last byte is their length, or 0 if they do not fit.
type Prepared = [u8; 8];

pub fn print_cells(scene: &Scene, expr: &Expr, gap: &str) -> Attempt<String> {
    let (shape, mut pass) = (scene.problem.shape, Pass::new(scene, Places::Cells));
    let [sort, value] = printed(&mut pass.compiler, expr, &pass.scope, pass.always)?;
    let spell = |sort: i64, code| {
        Ok::<_, super::Halt>(scene.problem.puzzle.spell(&decode(scene, code, SORTS[sort as usize])?) + gap)
    };

    let row_end = scene.problem.puzzle.format.row_end(gap);
    let (only_sort, bounds) = (pass.compiler.graph.as_constant(sort), pass.compiler.graph.bounds(value));
    let low = bounds.low.max(-MOST_PREPARED / 2);
    let count = bounds.high.saturating_sub(low).saturating_add(1).min(MOST_PREPARED).min(shape.cell_count() as i64);
    let mut prepared: Vec<Prepared> = vec![[0; 8]; if only_sort.is_some() { count.max(0) as usize } else { 0 }];

    let widest = if only_sort == Some(0) {
        bounds.high.unsigned_abs().checked_ilog10().unwrap_or(0).min(7) as usize + 2
    } else {
        1
    };
    let mut text = Vec::with_capacity(shape.cell_count() * (widest + gap.len()) + shape.rows + 8);
    pass.run(&[sort, value], &mut |machine, batch| {
        let (sorts, values) = (machine.output(0), machine.output(1));
        let mut lane = 0;
        while lane < batch.lanes() {
            let (_, col) = shape.coordinates(batch.place(shape, lane));
            let end = batch.lanes().min(lane + shape.cols + 1 - col);
            let ends_row = end - lane == shape.cols + 1 - col;
            while lane < end {
                lane += copy_prepared(values, lane..end, low, &prepared, &mut text);
                if lane == end {
                    break;
                }
                let (sort, code) = (sorts.get(lane), values.get(lane));
                let start = text.len();
                match SORTS[sort as usize] == Type::Number && code != INFINITE {
                    true => [itoa::Buffer::new().format(code), gap]
                        .iter()
                        .for_each(|part| text.extend_from_slice(part.as_bytes())),
                    false => text.extend_from_slice(spell(sort, code)?.as_bytes()),
                }
                if let Some(slot) =
                    index(code, low).and_then(|index| prepared.get_mut(index)).filter(|_| text.len() - start < 8)
                {
                    slot[..text.len() - start].copy_from_slice(&text[start..]);
                    slot[7] = (text.len() - start) as u8;
                }
                lane += 1;
            }
            if ends_row {
                text.truncate(text.len() - gap.len());
                text.extend_from_slice(row_end.as_bytes());
            }
        }
        Ok(())
    })?;
    text.truncate(text.len() - row_end.len());
    String::from_utf8(text).map_err(|_| NO_LANE.into())
}

#[inline(always)]
fn index(code: i64, low: i64) -> Option<usize> {
    usize::try_from(code.checked_sub(low)?).ok()
}

/// Copies the texts of some lanes, up to the first that has none prepared, and says how many that was.
fn copy_prepared(
    values: Lanes,
    lanes: std::ops::Range<usize>,
    low: i64,
    prepared: &[Prepared],
    text: &mut Vec<u8>,
) -> usize {
    for (done, lane) in lanes.clone().enumerate() {
        match index(values.get(lane), low).and_then(|index| prepared.get(index)) {
            Some(short) if short[7] > 0 => {
                // Copying all eight bytes and cutting back is quicker than copying a varying number.
                let end = text.len() + usize::from(short[7]);
                text.extend_from_slice(short);
                text.truncate(end);
            }
            _ => return done,
        }
    }
    lanes.len()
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
