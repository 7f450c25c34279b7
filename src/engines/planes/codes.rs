//! Values as the numbers that stand for them in a lane.

use std::cell::RefCell;

use super::bounds::INFINITE;
use super::{Attempt, NO_LANE};
use crate::base::geometry::Heading;
use crate::language::rules::{Fingerprint, Type, Value};
use crate::meaning::Scene;

/// The code of a missing heading, and of the symbol off the board.
pub const NOTHING: i64 = 0;
/// A cell's symbol is its number in the legend, plus this many times its offset.
pub const SYMBOLS: i64 = 256;

/// The symbols that a spec writes and no cell can hold. Their codes count down from -1.
#[derive(Default)]
struct Strangers(RefCell<Vec<Value>>);

pub fn heading_code(heading: Heading) -> i64 {
    heading.index() as i64 + 1
}

pub fn heading_of(code: i64) -> Option<Heading> {
    (1..=8).contains(&code).then(|| Heading::from_index(code as usize - 1))
}

pub fn encode(scene: &Scene, value: &Value) -> Attempt<i64> {
    Ok(match value {
        // A count of routes never overflows, which a lane cannot promise.
        Value::Big(_) | Value::List(_) | Value::Int(INFINITE) => return Err(NO_LANE.into()),
        Value::Int(number) => *number,
        Value::Infinite => INFINITE,
        Value::Bool(holds) => (*holds).into(),
        Value::Heading(heading) => heading_code(*heading),
        Value::Nothing => NOTHING,
        Value::Symbol(text) => match scene.problem.board.texts.find(&scene.problem.puzzle.legend, text) {
            Some((symbol, offset)) => i64::from(symbol) + SYMBOLS * i64::from(offset),
            None => {
                let strangers = scene.keep(Fingerprint::default(), || Ok(Strangers::default()))?;
                let mut strangers = strangers.0.borrow_mut();
                let index = strangers.iter().position(|known| known == value).unwrap_or_else(|| {
                    strangers.push(value.clone());
                    strangers.len() - 1
                });
                -1 - index as i64
            }
        },
    })
}

pub fn decode(scene: &Scene, code: i64, sort: Type) -> Attempt<Value> {
    Ok(match sort {
        _ if code == INFINITE => Value::Infinite,
        Type::Number => Value::Int(code),
        Type::Condition => Value::Bool(code != 0),
        Type::Heading => heading_of(code).map_or(Value::Nothing, Value::Heading),
        Type::Symbol if code == NOTHING => Value::Nothing,
        Type::Symbol if code < 0 => {
            scene.keep(Fingerprint::default(), || Ok(Strangers::default()))?.0.borrow()[(-1 - code) as usize].clone()
        }
        Type::Symbol => {
            let glyph = ((code % SYMBOLS) as u8, (code / SYMBOLS) as u32);
            Value::symbol(scene.problem.board.texts.spell(&scene.problem.puzzle.legend, glyph))
        }
        Type::List(_) | Type::Mixed { .. } => return Err(NO_LANE.into()),
    })
}
