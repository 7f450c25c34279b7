//! One pass of a program over the board, or over a list of places.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Attempt;
use super::bounds::Bounds;
use super::compile::Compiler;
use super::graph::{NodeId, Op};
use super::machine::{BATCH, Batch, LONGEST_BATCH, Linked, Machine};
use super::program::PlaneProgram;
use super::scope::{Scope, Standing};
use super::source::{ByIdentity, PlaneSource};
use crate::algorithms::kernels::regions::{Property, Regions};
use crate::base::bits::Plane;
use crate::base::geometry::{Place, Shape};
use crate::base::parallel::{in_parallel, parts};
use crate::meaning::Scene;

/// Shorter rows are listed several to a batch.
const SHORTEST_STRETCH: usize = 12;
/// What the registers of a stretch may take, to stay in the second cache. Longer batches gain more than the first would.
const REGISTER_BYTES: usize = 320 << 10;
/// The rows that a thread takes. Lines of sight are swept in bands of as many.
const ROWS_AT_A_TIME: usize = 64;
/// The input that holds the number of a region, after the row and the column of its first cell.
const REGION_INPUT: usize = 2;

#[derive(Clone, Copy)]
pub enum PassPlaces<'a> {
    Cells,
    /// The cells, then the rim.
    CellsAndRim,
    /// Cells only.
    Listed(&'a [Place]),
    /// The first cell of each region. Where that lies is found only if the program asks.
    Firsts(&'a ByIdentity<Arc<Regions>>),
}

pub struct Pass<'a> {
    pub compiler: Compiler<'a>,
    /// The place of each lane.
    pub scope: Scope,
    /// The condition that holds in every lane.
    pub always: NodeId,
    places: PassPlaces<'a>,
}

type OnBatch<'t> = &'t mut dyn FnMut(&Machine, Batch) -> Attempt<()>;

impl<'a> PassPlaces<'a> {
    pub fn of(visits_rim: bool) -> Self {
        if visits_rim { Self::CellsAndRim } else { Self::Cells }
    }

    fn are_stretches(self, scene: &Scene) -> bool {
        matches!(self, Self::Cells) && scene.problem.shape.cols >= SHORTEST_STRETCH
    }
}

impl<'a> Pass<'a> {
    pub fn new(scene: &'a Scene<'a>, places: PassPlaces<'a>) -> Self {
        let mut compiler = Compiler::new(scene);
        let scope = match places {
            _ if places.are_stretches(scene) => compiler.stretch_scope(),
            PassPlaces::CellsAndRim if !scene.problem.topology.wraps => {
                compiler.input_scope(0, Standing::Visited, false)
            }
            _ => compiler.input_scope(0, Standing::Cell, false),
        };
        if let PassPlaces::Firsts(regions) = places {
            let bounds = Bounds::finite(1, regions.count().max(1) as i64);
            let label = compiler.graph.node(Op::Input { depth: 0, index: REGION_INPUT }, &[], bounds);
            let position = compiler.position(&scope);
            compiler.given = Some((PlaneSource::Regions(regions.clone(), Property::Label), position, label));
        }
        Self { always: compiler.graph.constant(1), compiler, scope, places }
    }

    /// Hands over the machine after each batch, in order.
    pub fn run(&self, outputs: &[NodeId], take: OnBatch) -> Attempt<()> {
        self.run_program(&PlaneProgram::new(&self.compiler.graph, outputs, 0), take)
    }

    /// Gathers something from the batches in any order. Each thread has a total of its own, and they are all returned.
    pub fn run_in_parts<T: Send>(
        &self,
        outputs: &[NodeId],
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Machine, Batch) -> Attempt<()> + Sync,
    ) -> Attempt<Vec<T>> {
        let (scene, program) = (self.compiler.scene, PlaneProgram::new(&self.compiler.graph, outputs, 0));
        let shape = scene.problem.shape;
        if !self.places.are_stretches(scene) || !program.tasks.is_empty() {
            let mut total = empty();
            self.run_program(&program, &mut |machine, batch| add(&mut total, machine, batch))?;
            return Ok(vec![total]);
        }
        let (linked, length) = (Linked::new(&program, scene)?, stretch_length(&program, shape));
        // Each thread takes the next rows as it gets to them, so one that starts late holds up nobody.
        let next_row = AtomicUsize::new(0);
        let totals = in_parallel(parts(0..shape.rows, shape.cell_count(), scene.problem.watch), |_| {
            let (mut total, mut machine) = (empty(), linked.clone().machine(length));
            let count = (shape.rows / 8).clamp(1, ROWS_AT_A_TIME);
            for first in
                std::iter::repeat_with(|| next_row.fetch_add(count, Relaxed)).take_while(|&row| row <= shape.rows)
            {
                let rows = first.max(1)..(first + count).min(shape.rows + 1);
                run_stretches(&mut machine, rows, shape, length, &mut |machine, batch| {
                    add(&mut total, machine, batch)
                })?;
            }
            Ok(total)
        });
        totals.into_iter().collect()
    }

    /// [`Pass::run`], for a program that has been assembled.
    pub fn run_program(&self, program: &PlaneProgram, take: OnBatch) -> Attempt<()> {
        let (scene, shape) = (self.compiler.scene, self.compiler.scene.problem.shape);
        if self.places.are_stretches(scene) {
            let length = stretch_length(program, shape);
            return run_stretches(&mut Machine::new(program, scene, length)?, 1..shape.rows + 1, shape, length, take);
        }
        let listed = match self.places {
            PassPlaces::CellsAndRim => scene.problem.topology.rim().collect(),
            PassPlaces::Firsts(regions) if program.reads_input(0) || program.reads_input(1) => regions.firsts(),
            PassPlaces::Cells | PassPlaces::Listed(_) | PassPlaces::Firsts(_) => Vec::new(),
        };
        let (cells, listed, count) = match self.places {
            PassPlaces::Cells | PassPlaces::CellsAndRim => {
                (shape.cell_count(), &listed[..], shape.cell_count() + listed.len())
            }
            PassPlaces::Listed(places) => (0, places, places.len()),
            PassPlaces::Firsts(regions) => (0, &listed[..], regions.count_with_cells()),
        };
        let mut machine = Machine::new(program, scene, count.min(BATCH))?;
        let (mut inputs, mut cell) = ([(); 3].map(|()| Vec::new()), (1, 0));
        for first in (0..count).step_by(BATCH) {
            let ([rows, cols, numbers], lanes) = (&mut inputs, first..count.min(first + BATCH));
            numbers.clear();
            numbers.extend(lanes.clone().map(|lane| lane as i64 + 1));
            rows.resize(lanes.len(), 0);
            cols.resize(lanes.len(), 0);
            for ((row, col), lane) in rows.iter_mut().zip(cols).zip(first..cells + listed.len()) {
                cell = match lane.checked_sub(cells) {
                    Some(index) => shape.coordinates(listed[index]),
                    None if cell.1 == shape.cols => (cell.0 + 1, 1),
                    None => (cell.0, cell.1 + 1),
                };
                (*row, *col) = (cell.0 as i64, cell.1 as i64);
            }
            machine.run(Batch::Inputs(&inputs))?;
            take(&machine, Batch::Inputs(&inputs))?;
        }
        Ok(())
    }

    /// The places where each of some conditions holds.
    pub fn select(&self, conditions: &[NodeId]) -> Attempt<Vec<Plane>> {
        let shape = self.compiler.scene.problem.shape;
        let empty = || conditions.iter().map(|_| Plane::empty(shape)).collect::<Vec<_>>();
        let shares = self.run_in_parts(conditions, empty, |planes, machine, batch| {
            for (index, plane) in planes.iter_mut().enumerate() {
                match batch {
                    Batch::Stretch { row, col, .. } => {
                        let first = shape.place(row, col).index();
                        machine.output(index).words().for_each(|(lane, word)| plane.insert_window(first + lane, word));
                    }
                    Batch::Inputs(_) => machine.output(index).each_true(|lane| {
                        plane.insert(batch.place(shape, lane));
                        Ok(())
                    })?,
                }
            }
            Ok(())
        })?;
        let unite =
            |all: Vec<Plane>, share: Vec<Plane>| all.into_iter().zip(&share).map(|(all, own)| all.union(own)).collect();
        Ok(shares.into_iter().reduce(unite).unwrap_or_default())
    }
}

/// Stretches of equal length leave no short one at the end of each row.
fn stretch_length(program: &PlaneProgram, shape: Shape) -> usize {
    let longest = if program.tasks.is_empty() { LONGEST_BATCH } else { BATCH };
    let fitting = (REGISTER_BYTES / program.code.bytes_per_lane.max(1) / 64 * 64).clamp(BATCH, longest);
    shape.cols.div_ceil(shape.cols.div_ceil(fitting)).next_multiple_of(64)
}

fn run_stretches(machine: &mut Machine, rows: Range<usize>, shape: Shape, length: usize, take: OnBatch) -> Attempt<()> {
    for row in rows {
        for col in (1..=shape.cols).step_by(length) {
            let batch = Batch::Stretch { row, col, lanes: length.min(shape.cols + 1 - col) };
            machine.run(batch)?;
            take(machine, batch)?;
        }
    }
    Ok(())
}
