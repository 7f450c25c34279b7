//! One pass of a program over the board, or over a list of places.

use super::Attempt;
use super::compile::Compiler;
use super::graph::NodeId;
use super::machine::{BATCH, Batch, Machine};
use super::program::Program;
use super::scope::{Scope, Standing};
use crate::base::bits::{Plane, straddle};
use crate::base::geometry::Place;
use crate::meaning::Scene;

/// Shorter rows are listed several to a batch.
const SHORTEST_STRETCH: usize = 24;

#[derive(Clone, Copy)]
pub enum Places<'a> {
    Cells,
    /// The cells, then the rim.
    CellsAndRim,
    /// Cells only.
    Listed(&'a [Place]),
}

pub struct Pass<'a> {
    pub compiler: Compiler<'a>,
    /// The place of each lane.
    pub scope: Scope,
    /// The condition that holds in every lane.
    pub always: NodeId,
    places: Places<'a>,
}

impl<'a> Places<'a> {
    pub fn of(visits_rim: bool) -> Self {
        if visits_rim { Self::CellsAndRim } else { Self::Cells }
    }

    fn are_stretches(self, scene: &Scene) -> bool {
        matches!(self, Self::Cells) && scene.problem.shape.cols >= SHORTEST_STRETCH
    }
}

impl<'a> Pass<'a> {
    pub fn new(scene: &'a Scene<'a>, places: Places<'a>) -> Self {
        let mut compiler = Compiler::new(scene);
        let scope = match places {
            _ if places.are_stretches(scene) => compiler.stretch_scope(),
            Places::CellsAndRim if !scene.problem.topology.wraps => compiler.input_scope(0, Standing::Visited, false),
            Places::Cells | Places::CellsAndRim | Places::Listed(_) => compiler.input_scope(0, Standing::Cell, false),
        };
        Self { always: compiler.graph.constant(1), compiler, scope, places }
    }

    /// Hands over the machine after each batch, in order.
    pub fn run(&self, outputs: &[NodeId], take: &mut dyn FnMut(&Machine, Batch) -> Attempt<()>) -> Attempt<()> {
        let scene = self.compiler.scene;
        let (shape, program) = (scene.problem.shape, Program::new(&self.compiler.graph, outputs, 0));
        let mut machine = Machine::new(&program, scene, shape.place_count());
        let mut run = |batch: Batch| machine.run(batch).and_then(|()| take(&machine, batch));
        if self.places.are_stretches(scene) {
            // Stretches of equal length leave no short one at the end of each row.
            let length = shape.cols.div_ceil(shape.cols.div_ceil(BATCH)).next_multiple_of(32);
            let stretches =
                |row| (1..=shape.cols).step_by(length).map(move |col| (row, col, length.min(shape.cols + 1 - col)));
            return (1..=shape.rows)
                .flat_map(stretches)
                .try_for_each(|(row, col, lanes)| run(Batch::Stretch { row, col, lanes }));
        }

        let cells = (1..=shape.rows).flat_map(|row| (1..=shape.cols).map(move |col| (row, col)));
        let mut positions: Box<dyn Iterator<Item = (usize, usize)>> = match self.places {
            Places::Cells => Box::new(cells),
            Places::CellsAndRim => {
                Box::new(cells.chain(scene.problem.topology.rim().map(|place| shape.coordinates(place))))
            }
            Places::Listed(places) => Box::new(places.iter().map(|&place| shape.coordinates(place))),
        };
        loop {
            let (rows, cols): (Vec<i64>, Vec<i64>) =
                positions.by_ref().take(BATCH).map(|(row, col)| (row as i64, col as i64)).unzip();
            if rows.is_empty() {
                return Ok(());
            }
            run(Batch::Inputs(&[rows, cols]))?;
        }
    }

    /// The places where each of some conditions holds.
    pub fn select(&self, conditions: &[NodeId]) -> Attempt<Vec<Plane>> {
        let shape = self.compiler.scene.problem.shape;
        let mut planes = vec![Plane::empty(shape); conditions.len()];
        self.run(conditions, &mut |machine, batch| {
            for (index, plane) in planes.iter_mut().enumerate() {
                match batch {
                    Batch::Stretch { .. } => machine.output(index).each_word(|lane, word| {
                        let shares = straddle(batch.place(shape, lane).index(), word.into());
                        shares
                            .into_iter()
                            .filter(|&(_, bits)| bits != 0)
                            .for_each(|(at, bits)| plane.words_mut()[at] |= bits);
                    }),
                    Batch::Inputs(_) => machine.output(index).each_true(|lane| {
                        plane.insert(batch.place(shape, lane));
                        Ok(())
                    })?,
                }
            }
            Ok(())
        })?;
        Ok(planes)
    }
}
