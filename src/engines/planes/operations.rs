//! The operations that read nothing but registers, as loops that the compiler turns into vector code.

use bytemuck::cast_slice_mut;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use super::graph::Op;
use super::lanes::{Lane, Lanes, Width, for_width};
use super::machine::Batch;
use crate::base::bits::accelerated;
use crate::base::geometry::Shape;
use crate::language::rules::Arithmetic;

/// An operation that [`is_total`] runs on a multiple of this many lanes.
pub const VECTOR: usize = 32;

/// Whether an operation may be run on lanes that hold anything at all.
#[inline]
pub fn is_total(op: &Op) -> bool {
    !matches!(
        op,
        Op::Load(..)
            | Op::Input { .. }
            | Op::Gather(_)
            | Op::Task(_)
            | Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder)
    )
}

/// The operands have the widths that [`super::program`] chose for the operation, and the result has `width`.
#[inline]
pub fn execute(
    op: &Op,
    shape: Shape,
    batch: &Batch,
    [first, second, third]: &[Lanes; 3],
    width: Width,
    out: &mut [u8],
) {
    // A loop for each width of the first operand.
    macro_rules! pairwise {
        (|$one:ident, $other:ident| $result:expr) => {
            for_width!(first.width, T => zip(first.items(), second.items(), out, |$one: T, $other: T| $result))
        };
    }
    match (op, batch) {
        (Op::Row, &Batch::Stretch { row, .. }) => {
            for_width!(width, T => cast_slice_mut(out).fill(T::wrapping_from(row as i64)))
        }
        (Op::Col, &Batch::Stretch { col, .. }) => for_width!(width, T => count_up(T::wrapping_from(col as i64), out)),
        (Op::Input { index, .. }, Batch::Inputs(inputs)) => {
            for_width!(width, T => map(&inputs[*index], out, T::narrow))
        }
        (Op::Convert { may_be_infinite }, _) => {
            for_width!(first.width, S => for_width!(width, T => convert::<S, T>(first.items(), out, *may_be_infinite)));
        }
        (Op::Index, _) if width == Width::Word => index::<i32>(shape, first.items(), second.items(), out),
        (Op::Index, _) => index::<i64>(shape, first.items(), second.items(), out),
        (Op::Arithmetic(Arithmetic::Add), _) => pairwise!(|one, other| one.wrapping_add(other)),
        (Op::Arithmetic(Arithmetic::Subtract), _) => pairwise!(|one, other| one.wrapping_sub(other)),
        (Op::Arithmetic(Arithmetic::Multiply), _) if first.width < width => {
            zip(first.items(), second.items(), out, |one: i32, other: i32| i64::from(one) * i64::from(other));
        }
        (Op::Arithmetic(Arithmetic::Multiply), _) => pairwise!(|one, other| one.wrapping_mul(other)),
        (Op::Arithmetic(Arithmetic::Divide), _) => match width {
            Width::Long => zip(first.items(), second.items(), out, i64::div_euclid),
            _ => zip(first.items(), second.items(), out, |one, other| divide(one, other).0),
        },
        (Op::Arithmetic(Arithmetic::Remainder), _) => match width {
            Width::Long => zip(first.items(), second.items(), out, i64::rem_euclid),
            _ => zip(first.items(), second.items(), out, |one, other| divide(one, other).1),
        },
        (Op::Min, _) => pairwise!(|one, other| one.min(other)),
        (Op::Max, _) => pairwise!(|one, other| one.max(other)),
        (Op::Equal, _) => pairwise!(|one, other| u8::from(one == other)),
        (Op::Unequal, _) => pairwise!(|one, other| u8::from(one != other)),
        (Op::Less, _) => pairwise!(|one, other| u8::from(one < other)),
        (Op::AtMost, _) => pairwise!(|one, other| u8::from(one <= other)),
        (Op::And, _) => zip(first.bytes, second.bytes, out, |one, other| one & other),
        (Op::Or, _) => zip(first.bytes, second.bytes, out, |one, other| one | other),
        (Op::Shuffle(table), _) => shuffle(table, first.bytes, out),
        (Op::Keep, _) => {
            for_width!(width, T => zip(first.items(), second.items(), out, |holds: i8, kept: T| kept & mask::<T>(holds)));
        }
        (Op::Select, _) => for_width!(width, T => select::<T>(first.items(), second.items(), third.items(), out)),
        (Op::Constant(_) | Op::Task(_) | Op::Row | Op::Col | Op::Load(..) | Op::Gather(_) | Op::Input { .. }, _) => {
            unreachable!("a program is run on the sort of batch that it was compiled for")
        }
    }
}

#[inline(never)]
pub fn map<S: Copy, T: bytemuck::Pod>(source: &[S], out: &mut [u8], change: impl Fn(S) -> T) {
    accelerated(
        #[inline(always)]
        || {
            for (out, &item) in cast_slice_mut(out).iter_mut().zip(source) {
                *out = change(item);
            }
        },
    );
}

#[inline(never)]
fn zip<A: Copy, B: Copy, T: bytemuck::Pod>(left: &[A], right: &[B], out: &mut [u8], combine: impl Fn(A, B) -> T) {
    accelerated(
        #[inline(always)]
        || {
            for ((out, &one), &other) in cast_slice_mut(out).iter_mut().zip(left).zip(right) {
                *out = combine(one, other);
            }
        },
    );
}

/// All ones where a condition holds.
#[inline(always)]
fn mask<T: Lane>(holds: i8) -> T {
    T::zero().wrapping_sub(&T::wrapping_from(holds.into()))
}

#[inline(never)]
fn select<T: Lane>(conditions: &[i8], then: &[T], otherwise: &[T], out: &mut [u8]) {
    let out: &mut [T] = cast_slice_mut(out);
    accelerated(
        #[inline(always)]
        || {
            for ((out, &holds), (&then, &otherwise)) in out.iter_mut().zip(conditions).zip(then.iter().zip(otherwise)) {
                *out = otherwise ^ ((then ^ otherwise) & mask(holds));
            }
        },
    );
}

fn count_up<T: Lane>(mut next: T, out: &mut [u8]) {
    accelerated(
        #[inline(always)]
        || {
            for out in cast_slice_mut(out) {
                (*out, next) = (next, next.wrapping_add(&T::one()));
            }
        },
    );
}

fn convert<S: Lane, T: Lane>(lanes: &[S], out: &mut [u8], may_be_infinite: bool) {
    let finite = |lane: S| T::wrapping_from(lane.into());
    match may_be_infinite {
        _ if size_of::<S>() == size_of::<T>() => unreachable!("a value is converted to another width"),
        true => map(lanes, out, |lane| if lane == S::max_value() { T::max_value() } else { finite(lane) }),
        false => map(lanes, out, finite),
    }
}

fn index<T: Lane>(shape: Shape, rows: &[T], cols: &[T], out: &mut [u8]) {
    let [last_row, stride, beyond] =
        [shape.rows + 1, shape.stride(), shape.place_count()].map(|n| T::wrapping_from(n as i64));
    zip(rows, cols, out, move |row, col| {
        let near = (row.max(T::zero()).min(last_row), col.max(T::zero()).min(stride - T::one()));
        if (near.0 == row) & (near.1 == col) { near.0 * stride + near.1 } else { beyond }
    });
}

/// The quotient, rounded down, and the remainder, for a positive divisor. Vectors can divide only floats.
#[inline(always)]
fn divide(dividend: i32, divisor: i32) -> (i32, i32) {
    /// Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let nearest = (f64::from(dividend) / f64::from(divisor) + ROUNDER).to_bits() as i32;
    let rest = dividend.wrapping_sub(nearest.wrapping_mul(divisor));
    if rest < 0 { (nearest - 1, rest + divisor) } else { (nearest, rest) }
}

fn shuffle(table: &[u8; 32], indices: &[u8], out: &mut [u8]) {
    dispatch!(Level::new(), simd => {
        let table = u8x32::load_array_ref(simd, table);
        for (out, indices) in out.as_chunks_mut().0.iter_mut().zip(indices.as_chunks().0) {
            table.swizzle_dyn(u8x32::load_array_ref(simd, indices)).store_array(out);
        }
    });
}
