//! The `before` of each cell, as plain numbers for a search to compare with.

use super::bounds::{Bounds, INFINITE};
use super::lanes::Width;
use super::loads::copy;
use super::machine::Batch;
use super::pass::{Pass, PassPlaces};
use super::source::PlaneSlice;
use super::{Attempt, NO_LANE};
use crate::base::bits::Buffer;
use crate::base::geometry::Headings;
use crate::language::rules::{Expr, TileId};
use crate::meaning::Scene;

/// Stands for `infinite`. Every other deadline is well below it.
pub const NO_DEADLINE: u32 = 1 << 30;

/// By place, the value of its tile's expression, or 0 if that is less. Other places have none.
pub fn deadlines(scene: &Scene, by_tile: &[(TileId, &Expr)]) -> Attempt<Buffer<u32>> {
    let (shape, mut pass) = (scene.problem.shape, Pass::new(scene, PassPlaces::Cells));
    let Pass { compiler, scope, .. } = &mut pass;
    let mut value = compiler.graph.constant(INFINITE);
    for alike in by_tile.chunk_by(|one, other| one.1 == other.1) {
        let is_timed = compiler.holds_one_of(&alike.iter().map(|&(tile, _)| tile).collect(), scope);
        let own = compiler.value(alike[0].1, scope, is_timed)?;
        (compiler.graph.bounds(own).high < i64::from(NO_DEADLINE / 2)).then_some(()).ok_or(NO_LANE)?;
        value = compiler.graph.select(is_timed, own, value);
    }
    let value = compiler.graph.clamp(value, Bounds::finite(0, NO_DEADLINE.into()));
    scene.problem.watch.afford(shape.place_count() * size_of::<u32>())?;
    let mut deadlines = Buffer::<u32>::zeroed(shape.place_count())?;
    shape.rim(Headings::EIGHT).for_each(|place| deadlines[place.index()] = NO_DEADLINE);
    pass.run(&[value], &mut |machine, batch| {
        let values = machine.output(0);
        match batch {
            Batch::Stretch { row, col, lanes } => {
                let cells = &mut deadlines[shape.place(row, col).index()..][..lanes];
                copy(PlaneSlice::of_lanes(values), 0, Width::Word, bytemuck::cast_slice_mut(cells));
            }
            Batch::Inputs(_) => (0..batch.lanes())
                .for_each(|lane| deadlines[batch.place(shape, lane).index()] = values.get(lane) as u32),
        }
        Ok(())
    })?;
    Ok(deadlines)
}
