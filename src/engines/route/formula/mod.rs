//! Expressions in terms, compiled for one scene to operations on machine integers.
//!
//! A part that reads only the tile becomes a table. A part that has no operation here, such as `steps`
//! or a field, is left to the scene, and its value is kept for each place or each value of the registers.
//! Anything unusual, such as an overflow, gives no value at all, and the caller then asks the scene.
//! So a formula never has to word an error.

mod compile;
mod ramp;
mod terms;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

pub use ramp::RampAxis;
pub use terms::CompiledTerms;

use crate::base::geometry::Heading;
use crate::base::geometry::Place;
use crate::language::rules::{Arithmetic, Comparison, Expr, Fingerprint, RIM, Value};
use crate::meaning::{At, RegisterSlot, Registers, Scene};

/// How a formula writes `infinite`. A condition is 0 or 1, a heading is its index, and symbols are numbered.
pub const INFINITE: i64 = i64::MAX;
/// A missing heading, or the symbol of a place off the board.
const NOTHING: i64 = -1;

pub struct Formula<'a> {
    scene: &'a Scene<'a>,
    root: FormulaOp,
}

enum FormulaOp {
    Constant(i64),
    Coordinate(RampAxis),
    Heading,
    Register(RegisterSlot),
    Member(Box<FormulaOp>, RegisterSlot),
    Not(Box<FormulaOp>),
    And(Box<[FormulaOp; 2]>),
    Or(Box<[FormulaOp; 2]>),
    Compare(Comparison, Box<[FormulaOp; 2]>),
    Arithmetic(Arithmetic, Box<[FormulaOp; 2]>),
    If(Box<[FormulaOp; 3]>),
    Abs(Box<FormulaOp>),
    Min(Box<[FormulaOp; 2]>),
    Max(Box<[FormulaOp; 2]>),
    Outer(Box<FormulaOp>),
    Elsewhere(Box<OtherCell>),
    /// How many of these cells meet a condition.
    Count(Vec<Place>, Box<FormulaOp>),
    /// A value for each tile, and what to do for one that has none.
    ByTile(Vec<Option<i64>>, Box<FormulaOp>),
    ByPlace(Rc<PlaceValues>, Box<FormulaOp>),
    ByRegisters(RefCell<FxHashMap<Registers, i64>>, Box<FormulaOp>),
    /// Left to the scene.
    Plain(Box<Expr>),
}

/// `P.X`, where P is a step or a pair.
struct OtherCell {
    way: Way,
    inner: FormulaOp,
    /// The whole expression, for where P is off the board.
    whole: FormulaOp,
    reads_registers: bool,
}

enum Way {
    Step { heading: FormulaOp, keeps_heading: bool },
    Pair([FormulaOp; 2]),
}

/// By place: 0 until a value is known, 1 for `infinite`, and otherwise the value plus 2. Others are not kept.
struct PlaceValues(Vec<Cell<u32>>);

/// The number of each symbol that the formulas of a scene have met.
#[derive(Default)]
struct SymbolNumbers(RefCell<FxHashMap<Arc<String>, i64>>);

impl<'a> Formula<'a> {
    pub fn new(scene: &'a Scene<'a>, expr: &Expr) -> Self {
        Self { scene, root: compile::compile(scene, expr) }
    }

    /// The value at a cell or on the rim, unless only the scene can tell.
    #[inline]
    pub fn value(&self, at: &At) -> Option<i64> {
        self.root.value(self.scene, at)
    }

    #[inline]
    pub fn holds(&self, at: &At) -> Option<bool> {
        Some(self.value(at)? != 0)
    }
}

fn encode(scene: &Scene, value: &Value) -> Option<i64> {
    match value {
        Value::Int(number) => finite(*number),
        Value::Infinite => Some(INFINITE),
        Value::Bool(holds) => Some(i64::from(*holds)),
        Value::Heading(heading) => Some(heading.index() as i64),
        Value::Nothing => Some(NOTHING),
        Value::Symbol(text) => {
            let known = scene.keep(Fingerprint::default(), || Ok(SymbolNumbers::default())).ok()?;
            let mut numbers = known.0.borrow_mut();
            let next = numbers.len() as i64;
            Some(*numbers.entry(Arc::clone(text)).or_insert(next))
        }
        Value::Big(_) | Value::List(_) => None,
    }
}

/// A number, unless it would be taken for `infinite`.
#[inline(always)]
fn finite(number: i64) -> Option<i64> {
    (number != INFINITE).then_some(number)
}

#[inline(always)]
fn arithmetic(left: i64, operator: Arithmetic, right: i64) -> Option<i64> {
    let result = match operator {
        Arithmetic::Divide | Arithmetic::Remainder if right <= 0 && (right >= -1 || left == INFINITE) => return None,
        _ if left == INFINITE || right == INFINITE => return Some(INFINITE),
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide => Some(Integer::div_floor(&left, &right)),
        Arithmetic::Remainder => Some(left.mod_floor(&right)),
    };
    finite(result?)
}

impl FormulaOp {
    /// The commonest leaves take no call.
    #[inline(always)]
    fn value(&self, scene: &Scene, at: &At) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Register(slot) => finite(slot.get(at.registers)),
            _ => self.work_out(scene, at),
        }
    }

    fn work_out(&self, scene: &Scene, at: &At) -> Option<i64> {
        Some(match self {
            Self::Constant(_) | Self::Register(_) => self.value(scene, at)?,
            Self::Coordinate(RampAxis::Rows) => (at.place.0 / scene.problem.shape.stride() as u32).into(),
            Self::Coordinate(_) => (at.place.0 % scene.problem.shape.stride() as u32).into(),
            Self::Heading => at.heading.map_or(NOTHING, |heading| heading.index() as i64),
            Self::Member(number, set) => {
                set.contains(at.registers, &Value::Int(finite(number.value(scene, at)?)?)).into()
            }
            Self::Not(inner) => inner.value(scene, at)? ^ 1,
            Self::And(both) => (both[0].value(scene, at)? != 0 && both[1].value(scene, at)? != 0).into(),
            Self::Or(both) => (both[0].value(scene, at)? != 0 || both[1].value(scene, at)? != 0).into(),
            Self::Compare(comparison, both) => {
                comparison.accepts(both[0].value(scene, at)?.cmp(&both[1].value(scene, at)?)).into()
            }
            Self::Arithmetic(operator, both) => {
                arithmetic(both[0].value(scene, at)?, *operator, both[1].value(scene, at)?)?
            }
            Self::If(parts) => parts[if parts[0].value(scene, at)? != 0 { 1 } else { 2 }].value(scene, at)?,
            Self::Abs(inner) => inner.value(scene, at).filter(|&number| number > -INFINITE)?.abs(),
            Self::Min(both) => both[0].value(scene, at)?.min(both[1].value(scene, at)?),
            Self::Max(both) => both[0].value(scene, at)?.max(both[1].value(scene, at)?),
            Self::ByTile(values, otherwise) => values[usize::from(at.tile)].or_else(|| otherwise.value(scene, at))?,
            Self::ByPlace(known, inner) => known.get(at.place, || inner.value(scene, at))?,
            Self::Outer(_) | Self::Elsewhere(_) | Self::Count(..) | Self::ByRegisters(..) | Self::Plain(_) => {
                self.look_around(scene, at)?
            }
        })
    }

    /// The operations that need a large stack frame, kept apart so that the others do not pay for it.
    #[inline(never)]
    fn look_around(&self, scene: &Scene, at: &At) -> Option<i64> {
        match self {
            Self::Outer(inner) => inner.value(scene, &at.enclosing?.holding(at.registers)),
            Self::Elsewhere(other) => match other.locate(scene, at) {
                Some(there) => other.inner.value(scene, &at.enclose(there)),
                None => other.whole.value(scene, at),
            },
            Self::Count(cells, condition) => {
                scene.problem.watch.spend(cells.len()).ok()?;
                cells.iter().map(|&cell| condition.value(scene, &at.enclose(scene.at(cell)))).sum()
            }
            Self::ByRegisters(known, inner) => {
                if let Some(&value) = known.borrow().get(&at.registers) {
                    return Some(value);
                }
                let value = inner.value(scene, at)?;
                known.borrow_mut().insert(at.registers, value);
                Some(value)
            }
            Self::Plain(expr) => encode(scene, &scene.value_at(expr, *at).ok()?),
            _ => self.work_out(scene, at),
        }
    }
}

impl OtherCell {
    /// The other cell, unless it is off the board.
    #[inline(always)]
    fn locate(&self, scene: &Scene, at: &At) -> Option<At<'static>> {
        let (place, heading) = match &self.way {
            Way::Step { heading, keeps_heading } => {
                let heading = Heading::from_index(heading.value(scene, at)?.try_into().ok()?);
                let place = (at.tile != RIM).then(|| scene.problem.topology.step(at.place, heading))?;
                (place, if *keeps_heading { at.heading } else { Some(heading) })
            }
            Way::Pair([row, col]) => {
                let position = (finite(row.value(scene, at)?)?, finite(col.value(scene, at)?)?);
                (scene.problem.topology.place_at(position)?, at.heading)
            }
        };
        Some(At { heading, ..scene.at(place) }).filter(|there| there.tile != RIM)
    }
}

impl PlaceValues {
    #[inline(always)]
    fn get(&self, place: Place, work: impl FnOnce() -> Option<i64>) -> Option<i64> {
        let stored = &self.0[place.index()];
        match stored.get() {
            0 => {
                let value = work()?;
                stored.set(match value {
                    INFINITE => 1,
                    0..0xffff_fffe => value as u32 + 2,
                    _ => 0,
                });
                Some(value)
            }
            1 => Some(INFINITE),
            shifted => Some(i64::from(shifted) - 2),
        }
    }
}
