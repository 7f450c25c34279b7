//! Runs a program on a batch of lanes, one instruction at a time.
//!
//! A batch is small enough for all the registers to stay in the nearest cache, and large enough for the
//! cost of choosing an instruction to vanish.

use super::Attempt;
use super::graph::{Op, Task};
use super::lanes::{Lane, Lanes};
use super::program::{Instruction, Program};
use super::source::View;
use crate::algorithms::kernels::regions::Property;
use crate::base::bits::accelerated;
use crate::base::geometry::{Place, Shape};
use crate::base::topology::Topology;
use crate::language::rules::Arithmetic;
use crate::meaning::Scene;

/// The most lanes in a batch.
pub const BATCH: usize = 512;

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

pub struct Machine<'a> {
    program: &'a Program,
    scene: &'a Scene<'a>,
    /// The registers one after another, in whichever width the program needs. The other is empty.
    narrow: Vec<i32>,
    wide: Vec<i64>,
    capacity: usize,
    lanes: usize,
}

impl<'a> Machine<'a> {
    /// `most_lanes` may be more than a batch holds.
    pub fn new(program: &'a Program, scene: &'a Scene<'a>, most_lanes: usize) -> Self {
        fn registers<T: Lane>(program: &Program, capacity: usize) -> Vec<T> {
            let mut registers = vec![T::default(); program.registers * capacity];
            for &(register, value) in &program.constants {
                registers[register * capacity..][..capacity].fill(T::narrow(value));
            }
            registers
        }
        let capacity = most_lanes.min(BATCH);
        let (narrow, wide) = match program.is_wide {
            true => (Vec::new(), registers(program, capacity)),
            false => (registers(program, capacity), Vec::new()),
        };
        Self { program, scene, narrow, wide, capacity, lanes: 0 }
    }

    pub fn run(&mut self, batch: Batch) -> Attempt<()> {
        self.lanes = batch.lanes();
        self.scene.problem.watch.spend(self.lanes)?;
        match self.program.is_wide {
            true => run(self.program, self.scene, &mut self.wide, self.capacity, batch),
            false => run(self.program, self.scene, &mut self.narrow, self.capacity, batch),
        }
    }

    /// An output of the latest batch.
    #[inline]
    pub fn output(&self, index: usize) -> Lanes<'_> {
        let start = self.program.outputs[index] * self.capacity;
        match self.program.is_wide {
            true => Lanes::Wide(&self.wide[start..][..self.lanes]),
            false => Lanes::Narrow(&self.narrow[start..][..self.lanes]),
        }
    }
}

fn run<T: Lane>(program: &Program, scene: &Scene, registers: &mut [T], capacity: usize, batch: Batch) -> Attempt<()> {
    let lanes = batch.lanes();
    accelerated(
        #[inline(always)]
        || {
            for Instruction { op, operands, target } in &program.instructions {
                let (before, rest) = registers.split_at_mut(target * capacity);
                let (out, after) = rest.split_at_mut(capacity);
                let operand = inlined(
                    #[inline(always)]
                    |index: usize| match operands[index].checked_sub(target + 1) {
                        Some(later) => &after[later * capacity..][..lanes],
                        None => &before[operands[index] * capacity..][..lanes],
                    },
                );
                match op {
                    Op::Task(task) => {
                        run_task(&**task, scene, &(0..operands.len()).map(operand).collect::<Vec<_>>(), out)?
                    }
                    _ => execute(op, scene, batch, operand, &mut out[..lanes])?,
                }
            }
            Ok(())
        },
    )
}

#[inline(always)]
fn execute<'a, T: Lane + 'a>(
    op: &Op,
    scene: &Scene,
    batch: Batch,
    operand: impl Fn(usize) -> &'a [T],
    out: &mut [T],
) -> Attempt<()> {
    let shape = scene.problem.shape;
    match (op, batch) {
        (Op::Row, Batch::Stretch { row, .. }) => out.fill(T::from_finite(row as i64)),
        (Op::Col, Batch::Stretch { col, .. }) => {
            for (lane, out) in out.iter_mut().enumerate() {
                *out = T::from_finite((col + lane) as i64);
            }
        }
        (Op::Load(source, [down, right]), Batch::Stretch { row, col, .. }) => {
            load(source.view(scene)?, scene.problem.topology, (row as i64 + down, col as i64 + right), out);
        }
        (Op::Input { index, .. }, Batch::Inputs(inputs)) => map(&inputs[*index], out, T::narrow),
        (Op::Gather(source), _) => gather(source.view(scene)?, operand(0), out),
        (Op::Index, _) => {
            let number = |number: usize| T::from_finite(number as i64);
            let (last_row, stride, beyond) =
                (number(shape.rows + 1), number(shape.stride()), number(shape.place_count()));
            zip(operand(0), operand(1), out, |row, col| {
                let near = (row.max(T::default()).min(last_row), col.max(T::default()).min(stride - T::from(true)));
                if near == (row, col) { near.0 * stride + near.1 } else { beyond }
            });
        }
        (Op::Arithmetic(Arithmetic::Add), _) => zip(operand(0), operand(1), out, T::add),
        (Op::Arithmetic(Arithmetic::Subtract), _) => zip(operand(0), operand(1), out, T::sub),
        (Op::Arithmetic(Arithmetic::Multiply), _) => zip(operand(0), operand(1), out, T::mul),
        (Op::Arithmetic(Arithmetic::Divide), _) => {
            zip(operand(0), operand(1), out, |one, other| one.div_euclid(&other))
        }
        (Op::Arithmetic(Arithmetic::Remainder), _) => {
            zip(operand(0), operand(1), out, |one, other| one.rem_euclid(&other))
        }
        (Op::Min, _) => zip(operand(0), operand(1), out, T::min),
        (Op::Max, _) => zip(operand(0), operand(1), out, T::max),
        (Op::Equal, _) => zip(operand(0), operand(1), out, |one, other| (one == other).into()),
        (Op::Unequal, _) => zip(operand(0), operand(1), out, |one, other| (one != other).into()),
        (Op::Less, _) => zip(operand(0), operand(1), out, |one, other| (one < other).into()),
        (Op::AtMost, _) => zip(operand(0), operand(1), out, |one, other| (one <= other).into()),
        (Op::And, _) => zip(operand(0), operand(1), out, T::bitand),
        (Op::Or, _) => zip(operand(0), operand(1), out, T::bitor),
        (Op::Bit, _) => zip(operand(0), operand(1), out, |bits, bit| bits >> (bit & T::from(31)) & T::from(true)),
        (Op::Keep, _) => zip(operand(0), operand(1), out, |condition, kept| kept & -condition),
        (Op::Select, _) => {
            let branches = operand(1).iter().zip(operand(2));
            for ((out, &condition), (&then, &otherwise)) in out.iter_mut().zip(operand(0)).zip(branches) {
                *out = otherwise ^ ((then ^ otherwise) & -condition);
            }
        }
        (Op::Constant(_) | Op::Task(_) | Op::Row | Op::Col | Op::Load(..) | Op::Input { .. }, _) => {
            unreachable!("a program is run on the sort of batch that it was compiled for")
        }
    }
    Ok(())
}

/// An attribute can stand on a closure only where that is an argument.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}

#[inline(always)]
fn map<S: Copy, T>(source: &[S], out: &mut [T], change: impl Fn(S) -> T) {
    for (out, &item) in out.iter_mut().zip(source) {
        *out = change(item);
    }
}

#[inline(always)]
fn zip<T: Copy>(left: &[T], right: &[T], out: &mut [T], combine: impl Fn(T, T) -> T) {
    for ((out, &one), &other) in out.iter_mut().zip(left).zip(right) {
        *out = combine(one, other);
    }
}

/// Reads the places from a position rightwards. Part of that may be off the board, or round its edge.
#[inline(always)]
fn load<T: Lane>(view: View, topology: Topology, (row, mut col): (i64, i64), mut out: &mut [T]) {
    let last_col = topology.shape.cols as i64 + i64::from(!topology.wraps);
    while !out.is_empty() {
        let position = topology.wrapped((row, col));
        let first = topology.shape.checked_place(position.0, position.1);
        let alike = match first {
            Some(_) => last_col + 1 - position.1,
            None if col < 0 => -col,
            None => out.len() as i64,
        };
        let (now, later) = out.split_at_mut(out.len().min(alike as usize));
        match (first.map(Place::index), view) {
            (None, _) => now.fill(T::default()),
            (Some(first), View::Bytes(bytes)) => map(&bytes[first..], now, T::from),
            (Some(first), View::Words(words)) => map(&words[first..], now, |word| T::from_finite(word.into())),
            (Some(first), View::Shorts(shorts)) => map(&shorts[first..], now, |short| T::from_finite(short.into())),
            (Some(_), View::Regions(regions, property)) => {
                let row = regions.row(position.0 as usize, property);
                map(&row[position.1 as usize..], now, |word| T::from_finite(word.into()));
            }
            (Some(first), View::Longs(longs)) => map(&longs[first..], now, T::narrow),
            (Some(first), View::Bits(plane)) => {
                for (start, lanes) in (first..).step_by(32).zip(now.chunks_mut(32)) {
                    let bits = plane.window(start) as u32;
                    lanes.iter_mut().enumerate().for_each(|(lane, out)| *out = (bits >> lane & 1 == 1).into());
                }
            }
            (Some(_), View::Map(_)) => unreachable!("a map is not by place"),
        }
        (col, out) = (col + alike, later);
    }
}

#[inline(always)]
fn gather<T: Lane>(view: View, indices: &[T], out: &mut [T]) {
    let index = |lane: T| usize::try_from(lane.into()).unwrap_or(usize::MAX);
    match view {
        View::Bytes(bytes) => map(indices, out, |at| bytes.get(index(at)).map_or(T::default(), |&byte| byte.into())),
        View::Words(words) => {
            map(indices, out, |at| T::from_finite(words.get(index(at)).map_or(0, |&word| word.into())))
        }
        View::Longs(longs) => map(indices, out, |at| T::narrow(longs.get(index(at)).copied().unwrap_or(0))),
        View::Shorts(shorts) => {
            map(indices, out, |at| T::from_finite(shorts.get(index(at)).map_or(0, |&short| short.into())))
        }
        View::Regions(regions, Property::Label) => {
            map(indices, out, |at| T::from_finite(regions.label(index(at)).into()))
        }
        View::Regions(regions, Property::Size) => {
            map(indices, out, |at| T::from_finite(regions.sizes[regions.label(index(at)) as usize].into()));
        }
        View::Map(slots) => {
            map(indices, out, |key| T::from_finite(slots.get(&key.widen()).map_or(0, |&slot| slot.into())))
        }
        View::Bits(plane) => map(indices, out, |at| {
            plane.words().get(index(at) / 64).is_some_and(|word| word >> (index(at) % 64) & 1 == 1).into()
        }),
    }
}

/// The first operand says which lanes are needed.
#[inline(never)]
fn run_task<T: Lane>(task: &dyn Task, scene: &Scene, operands: &[&[T]], out: &mut [T]) -> Attempt<()> {
    let needed: Vec<usize> = (0..operands[0].len()).filter(|&lane| operands[0][lane] != T::default()).collect();
    out.fill(T::default());
    if !needed.is_empty() {
        let arguments: Vec<Vec<i64>> =
            operands[1..].iter().map(|operand| needed.iter().map(|&lane| operand[lane].widen()).collect()).collect();
        let results = task.run(scene, &arguments, needed.len())?;
        needed.iter().zip(results).for_each(|(&lane, result)| out[lane] = T::narrow(result));
    }
    Ok(())
}
