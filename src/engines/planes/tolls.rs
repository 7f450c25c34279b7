//! The cost of each of a traveller's moves on every cell, as plain numbers for a search to add up.

use super::bounds::{Bounds, INFINITE};
use super::codes::heading_code;
use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::lanes::for_width;
use super::machine::Batch;
use super::pass::{Pass, PassPlaces};
use super::scope::{Scope, Standing};
use super::{Attempt, Decline};
use crate::base::bits::{Buffer, ByteSet};
use crate::base::geometry::Heading;
use crate::language::rules::{Arithmetic, Expr};
use crate::meaning::Scene;

/// The most that the terms for leaving, or those for entering, may cost. Their sum then fits in a lane of 32 bits.
const MAX_COST: i64 = (1 << 30) - 2;

/// The condition and the cost of some terms, on the cells that hold certain tiles. They read no register.
#[derive(Clone, PartialEq)]
pub struct TileTerms {
    pub tiles: ByteSet,
    pub condition: Expr,
    pub cost: Option<Expr>,
}

/// One way to make a move.
#[derive(Clone)]
pub struct MoveCase {
    /// Rows down and columns right.
    pub offset: [i64; 2],
    /// Before the move, and after it.
    pub headings: [Heading; 2],
    pub leaving: TileTerms,
    pub entering: TileTerms,
}

/// By place and move, one more than the cost of the cheapest of its cases, or of the dearest. It is 0 where none applies.
pub fn tolls(scene: &Scene, moves: &[&[MoveCase]], takes_dearest: bool) -> Attempt<Buffer<u32>> {
    let (shape, mut pass) = (scene.problem.shape, Pass::new(scene, PassPlaces::Cells));
    let Pass { compiler, scope, .. } = &mut pass;
    let (never, mut outputs) = (compiler.graph.constant(0), Vec::new());
    let mut is_unfit = never;
    for cases in moves {
        let mut toll = never;
        for case in *cases {
            let (is_allowed, own) = compiler.toll(case, scope, &mut is_unfit)?;
            let graph = &mut compiler.graph;
            let (is_first, better) =
                (graph.equals(toll, 0), graph.extreme(if takes_dearest { Op::Max } else { Op::Min }, toll, own));
            let better = graph.select(is_first, own, better);
            toll = graph.select(is_allowed, better, toll);
        }
        outputs.push(toll);
    }
    outputs.push(is_unfit);

    let count = moves.len();
    scene.problem.watch.afford(shape.place_count() * count * size_of::<u32>())?;
    let mut tolls = Buffer::<u32>::zeroed(shape.place_count() * count)?;
    tolls.warm_up(tolls.len(), || scene.problem.watch.threads() > 1);
    pass.run(&outputs, &mut |machine, batch| {
        if machine.output(count).greatest() != 0 {
            return Err(Decline::because("some cost is negative, or very large").into());
        }
        for (index, lanes) in (0..count).map(|index| (index, machine.output(index))) {
            match batch {
                Batch::Stretch { .. } => {
                    let cells = tolls[batch.place(shape, 0).index() * count..].chunks_exact_mut(count);
                    for_width!(lanes.width, T => {
                        cells.zip(lanes.items::<T>()).for_each(|(cell, &toll)| cell[index] = toll as u32);
                    });
                }
                Batch::Inputs(_) => (0..batch.lanes())
                    .for_each(|lane| tolls[batch.place(shape, lane).index() * count + index] = lanes.get(lane) as u32),
            }
        }
        Ok(())
    })?;
    Ok(tolls)
}

impl Compiler<'_> {
    /// Where a case allows its move from a cell, and there one more than the cost.
    fn toll(&mut self, case: &MoveCase, cell: &Scope, is_unfit: &mut NodeId) -> Attempt<(NodeId, NodeId)> {
        let [before, after] =
            case.headings.map(|heading| Scope { heading: self.graph.constant(heading_code(heading)), ..cell.clone() });
        let ahead = self.shifted(&before, case.offset, case.headings[1], Standing::Anywhere);
        let (is_left, is_entered) =
            (self.holds_one_of(&case.leaving.tiles, cell), self.holds_one_of(&case.entering.tiles, &ahead));
        let mut is_allowed = self.graph.and(is_left, is_entered);
        let is_free = case.leaving.cost.is_none() && case.entering.cost.is_none();
        let mut toll = self.graph.constant(1 + i64::from(is_free));
        // The rim is entered only where it has no terms, so those are always about a cell.
        for (terms, scope) in [(&case.leaving, after), (&case.entering, Scope { standing: Standing::Cell, ..ahead })] {
            is_allowed = self.narrow(&terms.condition, &scope, is_allowed)?;
            let Some(cost) = &terms.cost else { continue };
            let (cost, graph) = (self.value(cost, &scope, is_allowed)?, &mut self.graph);
            let (is_finite, zero, most) = (graph.differs(cost, INFINITE), graph.constant(0), graph.constant(MAX_COST));
            is_allowed = graph.and(is_allowed, is_finite);
            for is_beyond in [graph.less(cost, zero), graph.less(most, cost)] {
                let is_here = graph.and(is_allowed, is_beyond);
                *is_unfit = graph.or(*is_unfit, is_here);
            }
            let cost = graph.clamp(cost, Bounds::finite(0, MAX_COST));
            toll = graph.arithmetic(toll, Arithmetic::Add, cost, is_allowed);
        }
        Ok((is_allowed, toll))
    }
}
