//! The operations that read nothing but registers, as loops that the compiler turns into vector code.

use bytemuck::{Pod, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use super::graph::Op;
use super::lanes::{Lane, Lanes, Width, for_width};
use super::loads::copy;
use super::machine::Batch;
use super::source::PlaneSlice;
use crate::base::bits::accelerated;
use crate::base::geometry::Shape;
use crate::language::rules::Arithmetic;

/// An operation runs on a multiple of this many lanes. Those past the batch may hold anything at all.
pub const VECTOR: usize = 32;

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
    // Likewise, for a result that is twice as wide as the operands.
    macro_rules! widening {
        ($operator:ident) => {
            match first.width {
                Width::Byte => {
                    zip(first.items(), second.items(), out, |one: i8, other: i8| i16::from(one).$operator(other.into()))
                }
                Width::Short => zip(first.items(), second.items(), out, |one: i16, other: i16| {
                    i32::from(one).$operator(other.into())
                }),
                _ => zip(first.items(), second.items(), out, |one: i32, other: i32| {
                    i64::from(one).$operator(other.into())
                }),
            }
        };
    }
    match (op, batch) {
        (Op::Row, &Batch::Stretch { row, .. }) => {
            for_width!(width, T => cast_slice_mut(out).fill(T::wrapping_from(row as i64)))
        }
        (Op::Col, &Batch::Stretch { col, .. }) => for_width!(width, T => count_up::<T>(col as i64, out)),
        (Op::Input { index, .. }, Batch::Inputs(inputs)) => copy(PlaneSlice::Longs(&inputs[*index]), 0, width, out),
        (Op::Convert { may_be_infinite }, _) => {
            for_width!(first.width, S => for_width!(width, T => convert::<S, T>(first.items(), out, *may_be_infinite)));
        }
        (Op::Index, _) if width == Width::Word => index::<i32>(shape, first.items(), second.items(), out),
        (Op::Index, _) => index::<i64>(shape, first.items(), second.items(), out),
        (Op::Arithmetic(Arithmetic::Add), _) if first.width < width => widening!(wrapping_add),
        (Op::Arithmetic(Arithmetic::Add), _) => pairwise!(|one, other| one.wrapping_add(other)),
        (Op::Arithmetic(Arithmetic::Subtract), _) => pairwise!(|one, other| one.wrapping_sub(other)),
        (Op::Arithmetic(Arithmetic::Multiply), _) if first.width < width => widening!(wrapping_mul),
        (Op::Arithmetic(Arithmetic::Multiply), _) => pairwise!(|one, other| one.wrapping_mul(other)),
        (Op::Arithmetic(Arithmetic::Divide), _) => match width {
            Width::Long => zip(first.items(), second.items(), out, |one: i64, other: i64| one.div_euclid(other.max(1))),
            _ => zip(first.items(), second.items(), out, |one, other| divide(one, other).0),
        },
        (Op::Arithmetic(Arithmetic::Remainder), _) => match width {
            Width::Long => zip(first.items(), second.items(), out, |one: i64, other: i64| one.rem_euclid(other.max(1))),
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

/// The whole vectors of some lanes.
#[inline(always)]
fn vectors<T>(lanes: &[T]) -> &[[T; VECTOR]] {
    lanes.as_chunks().0
}

/// Makes each vector of a register from those of some others. A loop over whole vectors needs no code for a remainder.
#[inline(always)]
fn each_vector<T: Pod, Given: Copy>(
    out: &mut [u8],
    given: impl Iterator<Item = Given>,
    lane: impl Fn(Given, usize) -> T,
) {
    let out = cast_slice_mut::<u8, T>(out).as_chunks_mut::<VECTOR>().0;
    accelerated(
        #[inline(always)]
        || {
            for (out, given) in out.iter_mut().zip(given) {
                let mut made = [T::zeroed(); VECTOR];
                for (at, made) in made.iter_mut().enumerate() {
                    *made = lane(given, at);
                }
                *out = made;
            }
        },
    );
}

/// Unlike the other loops, this takes any number of lanes.
#[inline(never)]
pub fn map<S: Copy, T: Pod>(source: &[S], out: &mut [u8], change: impl Fn(S) -> T) {
    each_vector(out, vectors(source).iter(), |items, at| change(items[at]));
    let out: &mut [T] = cast_slice_mut(out);
    for at in out.len() / VECTOR * VECTOR..out.len() {
        // This keeps the compiler from making vector code for the last few.
        out[at] = change(std::hint::black_box(source[at]));
    }
}

#[inline(never)]
fn zip<A: Copy, B: Copy, T: Pod>(left: &[A], right: &[B], out: &mut [u8], combine: impl Fn(A, B) -> T) {
    each_vector(out, vectors(left).iter().zip(vectors(right)), |(left, right), at| combine(left[at], right[at]));
}

/// All ones where a condition holds.
#[inline(always)]
fn mask<T: Lane>(holds: i8) -> T {
    T::zero().wrapping_sub(&T::wrapping_from(holds.into()))
}

#[inline(never)]
fn select<T: Lane>(conditions: &[i8], then: &[T], otherwise: &[T], out: &mut [u8]) {
    let given = vectors(conditions).iter().zip(vectors(then).iter().zip(vectors(otherwise)));
    each_vector(out, given, |(holds, (then, otherwise)), at| {
        otherwise[at] ^ ((then[at] ^ otherwise[at]) & mask(holds[at]))
    });
}

#[inline(never)]
fn count_up<T: Lane>(first: i64, out: &mut [u8]) {
    let firsts = (first..).step_by(VECTOR).map(T::wrapping_from);
    each_vector(out, firsts, |first, at| first.wrapping_add(&T::wrapping_from(at as i64)));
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
    if rest < 0 { (nearest.wrapping_sub(1), rest.wrapping_add(divisor)) } else { (nearest, rest) }
}

fn shuffle(table: &[u8; 32], indices: &[u8], out: &mut [u8]) {
    dispatch!(Level::new(), simd => {
        let table = u8x32::load_array_ref(simd, table);
        for (out, indices) in out.as_chunks_mut().0.iter_mut().zip(indices.as_chunks().0) {
            table.swizzle_dyn(u8x32::load_array_ref(simd, indices)).store_array(out);
        }
    });
}
