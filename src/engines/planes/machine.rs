//! Runs a program on a batch of lanes, one instruction at a time.
//!
//! A batch is small enough for all the registers to stay in cache, and large enough for the
//! cost of choosing an instruction to vanish.

use std::rc::Rc;

use super::Attempt;
use super::bounds::INFINITE;
use super::graph::{LaneTask, Op};
use super::lanes::{Lane, Lanes, for_width};
use super::loads::Loader;
use super::operations;
use super::program::{Code, Instruction, LaneRegister, PlaneProgram};
use super::source::PlaneSlice;
use crate::base::geometry::{Place, Shape};
use crate::base::topology::Topology;
use crate::base::watch::Watch;
use crate::meaning::Scene;

/// The most lanes in a batch of listed places, and in any batch of a program that has tasks.
pub const BATCH: usize = 512;
/// The most lanes in a stretch.
pub const LONGEST_BATCH: usize = 4096;
/// The registers have room for a multiple of this many lanes, so that each starts on a cache line.
const LINE: usize = 64;

#[derive(Clone, Copy)]
pub enum Batch<'a> {
    /// Cells that follow one another in a row.
    Stretch { row: usize, col: usize, lanes: usize },
    /// The vector of each input. Over a board's places, the first two are their rows and columns.
    Inputs(&'a [Vec<i64>]),
}

impl Batch<'_> {
    pub fn lanes(self) -> usize {
        match self {
            Self::Stretch { lanes, .. } => lanes,
            Self::Inputs(inputs) => inputs[0].len(),
        }
    }

    #[inline]
    pub fn place(self, shape: Shape, lane: usize) -> Place {
        match self {
            Self::Stretch { row, col, .. } => shape.place(row, col + lane),
            Self::Inputs(inputs) => shape.place(inputs[0][lane] as usize, inputs[1][lane] as usize),
        }
    }
}

/// All that a program needs of a scene, apart from its tasks. Unlike a scene, it can go to another thread.
#[derive(Clone)]
pub struct Linked<'a> {
    code: &'a Code,
    /// By source.
    views: Vec<PlaneSlice<'a>>,
    topology: Topology,
    watch: &'a Watch,
}

pub struct Machine<'a> {
    linked: Linked<'a>,
    tasks: Option<(&'a Scene<'a>, &'a [Rc<dyn LaneTask>])>,
    loader: Loader<'a>,
    /// The registers one after another, from the byte `first` on.
    memory: Vec<u8>,
    first: usize,
    /// By the start of a register, the source and the byte where its lanes are instead, if it has borrowed them.
    borrowed: Vec<Option<(usize, usize)>>,
    capacity: usize,
    lanes: usize,
}

/// The registers, while one of them is being written.
struct RegisterReader<'m> {
    /// The memory on either side of that one.
    before: &'m [u8],
    after: &'m [u8],
    target: LaneRegister,
    capacity: usize,
    /// How many lanes are read.
    count: usize,
    loader: &'m Loader<'m>,
    borrowed: &'m [Option<(usize, usize)>],
}

impl<'m> RegisterReader<'m> {
    #[inline(always)]
    fn lanes(&self, LaneRegister { start, width }: LaneRegister) -> Lanes<'m> {
        let (bytes, first) =
            match (self.borrowed[start], start.checked_sub(self.target.start + self.target.width as usize)) {
                (Some((source, first)), _) => (self.loader.bytes(source), first),
                (None, None) => (self.before, start * self.capacity),
                (None, Some(later)) => (self.after, later * self.capacity),
            };
        Lanes { bytes: &bytes[first..][..width as usize * self.count], width }
    }
}

impl<'a> Linked<'a> {
    pub fn new(program: &'a PlaneProgram, scene: &'a Scene<'a>) -> Attempt<Self> {
        let views = program.sources.iter().map(|source| source.view(scene)).collect::<Attempt<_>>()?;
        Ok(Self { code: &program.code, views, topology: scene.problem.topology, watch: scene.problem.watch })
    }

    /// A machine for a program with no tasks, and batches of up to so many lanes.
    pub fn machine(self, most_lanes: usize) -> Machine<'a> {
        let capacity = most_lanes.max(1).next_multiple_of(LINE);
        let mut memory = vec![0; self.code.bytes_per_lane * capacity + LINE];
        let first = memory.as_ptr().align_offset(LINE);
        for &(LaneRegister { start, width }, value) in &self.code.constants {
            let register = &mut memory[first + start * capacity..][..width as usize * capacity];
            for_width!(width, T => {
                bytemuck::cast_slice_mut(register).fill(if value == INFINITE { T::MAX } else { T::wrapping_from(value) });
            });
        }
        let loader = Loader::new(self.code, &self.views, self.topology);
        let borrowed = vec![None; self.code.bytes_per_lane];
        Machine { linked: self, tasks: None, loader, memory, first, borrowed, capacity, lanes: 0 }
    }
}

impl<'a> Machine<'a> {
    /// For batches of up to so many lanes.
    pub fn new(program: &'a PlaneProgram, scene: &'a Scene<'a>, most_lanes: usize) -> Attempt<Self> {
        Ok(Self { tasks: Some((scene, &program.tasks)), ..Linked::new(program, scene)?.machine(most_lanes) })
    }

    pub fn run(&mut self, batch: Batch) -> Attempt<()> {
        let (Linked { code, views, topology, watch }, lanes, capacity) = (&self.linked, batch.lanes(), self.capacity);
        let padded = lanes.next_multiple_of(operations::VECTOR);
        self.lanes = lanes;
        watch.spend(lanes)?;
        for Instruction { op, operands, target } in &code.instructions {
            // An operation on registers runs on to the end of a vector, over whatever the lanes there hold.
            let count = if matches!(op, Op::Load(..) | Op::Input { .. } | Op::Gather(_) | Op::Task(_)) {
                lanes
            } else {
                padded
            };
            let (before, rest) = self.memory[self.first..].split_at_mut(target.start * capacity);
            let (out, after) = rest.split_at_mut(target.width as usize * capacity);
            let out = &mut out[..target.width as usize * count];
            if let (&Op::Load(source, [down, right]), &Batch::Stretch { row, col, .. }) = (op, &batch) {
                let position = (row as i64 + down, col as i64 + right);
                let start = self.loader.borrow(source, position, target.width, lanes);
                self.borrowed[target.start] = start.map(|start| (source, start));
                if start.is_none() {
                    self.loader.load(source, position, target.width, out);
                }
                continue;
            }
            self.borrowed[target.start] = None;
            let registers = RegisterReader {
                before,
                after,
                target: *target,
                capacity,
                count,
                loader: &self.loader,
                borrowed: &self.borrowed,
            };
            match (op, &self.tasks) {
                (&Op::Gather(source), _) => {
                    super::loads::gather(views[source], registers.lanes(operands[0]).items(), target.width, out)
                }
                (&Op::Task(task), Some((scene, tasks))) => {
                    let (needed, arguments) =
                        needed_lanes(&operands.iter().map(|&one| registers.lanes(one)).collect::<Vec<_>>());
                    out.fill(0);
                    if !needed.is_empty() {
                        let results = needed.iter().zip(tasks[task].run(scene, &arguments, needed.len())?);
                        for_width!(target.width, T => {
                            let out: &mut [T] = bytemuck::cast_slice_mut(out);
                            results.for_each(|(&lane, result)| out[lane] = T::narrow(result));
                        });
                    }
                }
                _ => {
                    let mut given = [Lanes { bytes: &[], width: target.width }; 3];
                    for (given, operand) in given.iter_mut().zip(operands.as_slice()) {
                        *given = registers.lanes(*operand);
                    }
                    operations::execute(op, topology.shape, &batch, &given, target.width, out);
                }
            }
        }
        Ok(())
    }

    /// An output of the latest batch.
    #[inline]
    pub fn output(&self, index: usize) -> Lanes<'_> {
        let LaneRegister { start, width } = self.linked.code.outputs[index];
        let bytes = match self.borrowed[start] {
            Some((source, start)) => &self.loader.bytes(source)[start..],
            None => &self.memory[self.first + start * self.capacity..],
        };
        Lanes { bytes: &bytes[..width as usize * self.lanes], width }
    }
}

/// The lanes in which a task's first operand holds, and the other operands in those lanes.
fn needed_lanes(operands: &[Lanes]) -> (Vec<usize>, Vec<Vec<i64>>) {
    let needed: Vec<usize> =
        (0..).zip(operands[0].bytes).filter(|(_, holds)| **holds != 0).map(|(lane, _)| lane).collect();
    let picked = |operand: &Lanes| for_width!(operand.width, T => needed.iter().map(|&lane| operand.items::<T>()[lane].widen()).collect());
    let arguments = operands[1..].iter().map(picked).collect();
    (needed, arguments)
}
