//! A small number for each cell, as one bit of a circuit for each binary digit.

use std::collections::VecDeque;

use super::circuit::{Bit, Circuit};
use super::layers::LayerId;

/// The number is `low` more than what the digits spell, and is at most `high`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sliced {
    pub low: i64,
    pub high: i64,
    /// Lowest first.
    pub digits: Vec<Bit>,
}

impl Sliced {
    /// No number is further from 0, so that no product of two overflows.
    pub const LARGEST: i64 = 1 << 30;

    pub fn constant(number: i64) -> Self {
        Self { low: number, high: number, digits: Vec::new() }
    }

    /// 1 where a bit holds, and otherwise 0.
    pub fn of(bit: Bit) -> Self {
        match bit {
            Bit::FALSE | Bit::TRUE => Self::constant((bit == Bit::TRUE).into()),
            _ => Self { low: 0, high: 1, digits: vec![bit] },
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_small(&self) -> bool {
        -Self::LARGEST <= self.low && self.high <= Self::LARGEST
    }

    /// How many digits the numbers of a range take.
    pub fn width(low: i64, high: i64) -> usize {
        (u64::BITS - high.abs_diff(low).leading_zeros()) as usize
    }
}

impl Circuit {
    /// How many of the eight neighbours are in a layer.
    pub fn neighbours_in(&mut self, layer: LayerId) -> Sliced {
        Sliced { low: 0, high: 8, digits: self.tally(layer) }
    }

    /// The sum of some numbers, each times a factor.
    pub fn sum(&mut self, terms: &[(i64, &Sliced)]) -> Sliced {
        let ends = terms.iter().map(|(factor, number)| (factor * number.low, factor * number.high));
        let (low, high) = ends.fold((0, 0), |(low, high), (one, other)| (low + one.min(other), high + one.max(other)));
        self.sum_within(terms, low, high)
    }

    /// [`Circuit::sum`], right only where it lies in a range.
    pub fn sum_within(&mut self, terms: &[(i64, &Sliced)], low: i64, high: i64) -> Sliced {
        let width = Sliced::width(low, high);
        let mut columns = vec![VecDeque::new(); width + 1];
        let mut add = |weight: i64, bit: Bit| {
            (0..width).filter(|place| weight >> place & 1 == 1).for_each(|place| columns[place].push_back(bit));
        };
        let mut constant = -low;
        for (factor, number) in terms {
            constant += factor * number.low;
            for (place, &digit) in number.digits.iter().enumerate() {
                // To subtract a digit, add its opposite and take its weight away.
                let weight = factor << place;
                constant += weight.min(0);
                add(weight.abs(), if weight < 0 { self.not(digit) } else { digit });
            }
        }
        add(constant, Bit::TRUE);
        let mut digits = Vec::new();
        for place in 0..width {
            while columns[place].len() > 1 {
                let added = [(); 3].map(|()| columns[place].pop_front().unwrap_or(Bit::FALSE));
                columns[place].push_back(self.gate(&added, |row| row.count_ones() % 2 == 1));
                columns[place + 1].push_back(self.gate(&added, |row| row.count_ones() >= 2));
            }
            digits.push(columns[place].pop_front().unwrap_or(Bit::FALSE));
        }
        Sliced { low, high, digits }
    }

    /// Long multiplication, unless the product may be too large.
    pub fn product(&mut self, one: &Sliced, other: &Sliced) -> Option<Sliced> {
        let corners = [one.low * other.low, one.low * other.high, one.high * other.low, one.high * other.high];
        let (low, high) = (corners.into_iter().min()?, corners.into_iter().max()?);
        if -low.min(-high) > Sliced::LARGEST {
            return None;
        }
        let rows: Vec<Sliced> =
            other.digits.iter().map(|&digit| self.choose(digit, one, &Sliced::constant(0))).collect();
        let weighted = rows.iter().enumerate().map(|(place, row)| (1 << place, row));
        Some(self.sum_within(&weighted.chain([(other.low, one)]).collect::<Vec<_>>(), low, high))
    }

    /// Long division by a positive number: the quotient, rounded down, and the remainder.
    pub fn divided(&mut self, number: &Sliced, divisor: i64) -> [Sliced; 2] {
        let (low, high) = (number.low.div_euclid(divisor), number.high.div_euclid(divisor));
        // Counted from the multiple of the divisor just below its range, the number is never negative.
        let digits = self.sum_within(&[(1, number)], low * divisor, number.high).digits;
        let mut rest = Sliced { low: 0, high: number.high - low * divisor, digits };
        let mut quotient = vec![Bit::FALSE; Sliced::width(low, high)];
        for (place, digit) in quotient.iter_mut().enumerate().rev() {
            let multiple = divisor << place;
            *digit = self.at_least(&rest, multiple);
            rest = self.sum_within(&[(1, &rest), (-multiple, &Sliced::of(*digit))], 0, multiple - 1);
        }
        [Sliced { low, high, digits: quotient }, rest]
    }

    pub fn at_least(&mut self, number: &Sliced, least: i64) -> Bit {
        if least <= number.low || least > number.high {
            return Bit::constant(least <= number.low);
        }
        let digits = number.digits.iter().enumerate();
        digits.fold(Bit::TRUE, |so_far, (place, &digit)| match (least - number.low) >> place & 1 {
            1 => self.and(so_far, digit),
            _ => self.or(so_far, digit),
        })
    }

    pub fn equals(&mut self, number: &Sliced, wanted: i64) -> Bit {
        let is_possible = Bit::constant((number.low..=number.high).contains(&wanted));
        number.digits.iter().enumerate().fold(is_possible, |so_far, (place, &digit)| {
            match (wanted - number.low) >> place & 1 {
                1 => self.and(so_far, digit),
                _ => self.and_not(so_far, digit),
            }
        })
    }

    /// [`Circuit::select`] for numbers.
    pub fn choose(&mut self, condition: Bit, then: &Sliced, otherwise: &Sliced) -> Sliced {
        if let Bit::TRUE | Bit::FALSE = condition {
            return if condition == Bit::TRUE { then } else { otherwise }.clone();
        }
        let (low, high) = (then.low.min(otherwise.low), then.high.max(otherwise.high));
        let [then, otherwise] = [then, otherwise].map(|number| self.sum_within(&[(1, number)], low, high).digits);
        let digits = then.into_iter().zip(otherwise).map(|(one, other)| self.select(condition, one, other)).collect();
        Sliced { low, high, digits }
    }

    /// The item of a table that some digits spell. Where it has none, the result may be anything.
    pub fn look_up(&mut self, digits: &[Bit], table: &[Option<i64>]) -> Sliced {
        let Some((&highest, rest)) = digits.split_last() else { return Sliced::constant(table[0].unwrap_or(0)) };
        let (lower, upper) = table.split_at(table.len() / 2);
        match [lower, upper].map(|half| half.iter().any(Option::is_some)) {
            [_, false] => self.look_up(rest, lower),
            [false, _] => self.look_up(rest, upper),
            [true, true] => {
                let [otherwise, then] = [lower, upper].map(|half| self.look_up(rest, half));
                self.choose(highest, &then, &otherwise)
            }
        }
    }
}
