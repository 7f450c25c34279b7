//! Why a circuit may be refused.

use crate::algorithms::sat::MAX_TOTAL_WEIGHT;
use crate::engines::{Attempt, Decline};

pub const TOO_LARGE: Decline = Decline::because("the constraints would be too many");
pub const TOO_HEAVY: Decline = Decline::because("the numbers are too large for constraints");
/// A condition that is refused for this reason is checked on each candidate instead.
pub const NO_CIRCUIT: Decline = Decline::because("an expression has too many values, or in some configuration none");
/// The goal is lowered again, with no number capped.
pub const NEEDS_WHOLE_RANGE: Decline = Decline::because("a chosen number is needed in full");

/// Numbers are kept well inside 64 bits, so that adding or subtracting a few needs no check.
pub fn bounded(number: Option<i64>) -> Attempt<i64> {
    Ok(number.filter(|number| (-MAX_TOTAL_WEIGHT..=MAX_TOTAL_WEIGHT).contains(number)).ok_or(TOO_HEAVY)?)
}

pub fn product(left: i64, right: i64) -> Attempt<i64> {
    bounded(left.checked_mul(right))
}
