//! The rectangle that a condition keeps a cell within, as in `abs(row - outer.row) <= 2 and col < outer.col`.

use crate::base::geometry::Place;
use crate::language::rules::{Arithmetic, Atom, Comparison, Expr, Function, Needs, Origin, Value};
use crate::meaning::{At, Scene};

/// What a cell's row and column have to be at least, and at most. None of it reads the cell itself.
/// A cell within the window still has to meet the condition, so a bound may be loose.
#[derive(Default)]
pub struct CellRange {
    /// For the row, then the column.
    pub least: [Vec<Expr>; 2],
    pub most: [Vec<Expr>; 2],
    /// What the exact bounds were worked out from.
    pub terms: Vec<Expr>,
    /// The operands of the condition's `and` that the bounds do not say exactly.
    pub rest: Vec<Expr>,
}

pub fn reads_own_cell(expr: &Expr) -> bool {
    expr.needs().any(Needs::CELL | Needs::HEADING)
}

pub fn reads_outer(expr: &Expr) -> bool {
    expr.needs().any(Needs::ENCLOSING)
}

/// How much a value grows when both cells move a row down, and when both move a column right. `None` if that varies.
fn drift(expr: &Expr) -> Option<[i64; 2]> {
    const NONE: [i64; 2] = [0; 2];
    let plus = |[rows, cols]: [i64; 2], factor: i64, [more_rows, more_cols]: [i64; 2]| {
        Some([rows.checked_add(more_rows.checked_mul(factor)?)?, cols.checked_add(more_cols.checked_mul(factor)?)?])
    };
    let shared = |one: &Expr, other: &Expr| drift(one).filter(|&own| Some(own) == drift(other));
    match (expr, expr.operands()) {
        _ if !expr.needs().any(Needs::VIEWPOINT) => Some(NONE),
        _ if let Some(inner) = expr.at_outer() => drift(inner).filter(|_| !reads_outer(inner)),
        (Expr::Atom(Atom::Row), _) => Some([1, 0]),
        (Expr::Atom(Atom::Col), _) => Some([0, 1]),
        (Expr::Arithmetic(Arithmetic::Add, ..), [one, other]) => plus(drift(one)?, 1, drift(other)?),
        (Expr::Arithmetic(Arithmetic::Subtract, ..), [one, other]) => plus(drift(one)?, -1, drift(other)?),
        (
            Expr::Arithmetic(Arithmetic::Multiply, ..),
            [Expr::Constant(Value::Int(factor)), other] | [other, Expr::Constant(Value::Int(factor))],
        ) => plus(NONE, *factor, drift(other)?),
        (Expr::Compare(..), [one, other]) => shared(one, other).map(|_| NONE),
        (Expr::Call(Function::Min | Function::Max, ..), [one, other]) => shared(one, other),
        (_, []) => None,
        (_, operands) => operands.iter().all(is_of_offset).then_some(NONE),
    }
}

/// Whether an expression reads nothing of the cell and the enclosing one but how far apart they are.
pub fn is_of_offset(expr: &Expr) -> bool {
    drift(expr) == Some([0; 2]) && !expr.can_be_missing() && !expr.needs().any(Needs::REGISTERS)
}

fn apply(left: &Expr, operator: Arithmetic, right: &Expr) -> Expr {
    left.clone().arithmetic(operator, right.clone())
}

fn is_never_negative(expr: &Expr) -> bool {
    match expr {
        Expr::Call(Function::Abs, ..) => true,
        Expr::Arithmetic(Arithmetic::Add, both, _) => both.iter().all(is_never_negative),
        Expr::Arithmetic(Arithmetic::Multiply, both, _) => both[0] == both[1],
        _ => false,
    }
}

/// A number that no integer's size can pass if its square does not pass this one.
fn root_of(square: &Expr) -> Option<Expr> {
    match square {
        Expr::Constant(Value::Int(square)) => Some(Expr::Constant(Value::Int(square.max(&0).isqrt()))),
        Expr::Arithmetic(Arithmetic::Multiply, both, _) if both[0] == both[1] => {
            Some(Expr::Call(Function::Abs, [both[0].clone()].into(), Origin::default()))
        }
        Expr::Arithmetic(Arithmetic::Subtract, both, _) if both[1] == Expr::Constant(Value::Int(1)) => {
            root_of(&both[0])
        }
        _ => None,
    }
}

impl CellRange {
    pub fn of(among: &Expr) -> Option<Self> {
        let mut window = Self::default();
        for part in among.conjuncts() {
            let terms = window.terms.len();
            if !window.take(part) {
                window.terms.truncate(terms);
                window.rest.push(part.clone());
            }
        }
        window.least.iter().chain(&window.most).any(|bounds| !bounds.is_empty()).then_some(window)
    }

    /// The first and the last row as seen from an enclosing cell, and likewise the columns. They may lie far off the
    /// board, since a bound with no value says nothing.
    pub fn edges(&self, scene: &Scene, outer: At) -> [[i64; 2]; 2] {
        let value = |bound: &Expr| scene.value_at(bound, outer.enclose(outer)).ok()?.to_int();
        [0, 1].map(|axis| {
            let first = self.least[axis].iter().filter_map(value).fold(i64::MIN + 1, i64::max);
            [first, self.most[axis].iter().filter_map(value).fold(i64::MAX, i64::min).max(i64::MIN + 1)]
        })
    }

    /// The cells within the edges, in reading order.
    pub fn cells(&self, scene: &Scene, outer: At) -> impl Iterator<Item = Place> + use<> {
        let (shape, [[top, bottom], [left, right]]) = (scene.problem.shape, self.edges(scene, outer));
        let (rows, cols) = (top.max(1)..=bottom.min(shape.rows as i64), left.max(1)..=right.min(shape.cols as i64));
        rows.flat_map(move |row| cols.clone().map(move |col| shape.place(row as usize, col as usize)))
    }

    /// Whether it is bounded on all four sides.
    pub fn is_closed(&self) -> bool {
        self.least.iter().chain(&self.most).all(|bounds| !bounds.is_empty())
    }

    /// Takes what follows from a condition, and says whether that is all that it says.
    fn take(&mut self, condition: &Expr) -> bool {
        let Expr::Compare(comparison, both) = condition else { return false };
        let (own, limit, is_left) = match both.each_ref().map(reads_own_cell) {
            [true, false] => (&both[0], &both[1], true),
            [false, true] => (&both[1], &both[0], false),
            _ => return false,
        };
        self.terms.push(limit.clone());
        let (is_upper, is_strict) = match comparison {
            Comparison::Equal if self.bound_factors(own, limit) => return false,
            Comparison::Equal => return self.bound(own, true, limit) & self.bound(own, false, limit),
            Comparison::Unequal => return false,
            Comparison::Less | Comparison::AtMost => (is_left, *comparison == Comparison::Less),
            Comparison::Greater | Comparison::AtLeast => (!is_left, *comparison == Comparison::Greater),
        };
        let inner = apply(limit, if is_upper { Arithmetic::Subtract } else { Arithmetic::Add }, &Expr::ONE);
        self.bound(own, is_upper, if is_strict { &inner } else { limit })
    }

    /// No factor is larger than a product that is not 0, as in a knight's `abs(down * right) == 2`. Says whether it is one.
    fn bound_factors(&mut self, own: &Expr, product: &Expr) -> bool {
        let own = if let Expr::Call(Function::Abs, inner, _) = own { &inner[0] } else { own };
        let (Expr::Arithmetic(Arithmetic::Multiply, factors, _), Expr::Constant(Value::Int(1..))) = (own, product)
        else {
            return false;
        };
        factors.iter().for_each(|factor| _ = self.bound_size(factor, product));
        true
    }

    fn bound_size(&mut self, own: &Expr, limit: &Expr) -> bool {
        self.bound(own, true, limit) & self.bound(own, false, &apply(&Expr::ZERO, Arithmetic::Subtract, limit))
    }

    /// Takes what follows for the row or the column from a bound on an expression, and says whether that is exact.
    fn bound(&mut self, own: &Expr, is_upper: bool, limit: &Expr) -> bool {
        use Arithmetic::{Add, Subtract};
        match own {
            Expr::Atom(atom @ (Atom::Row | Atom::Col)) => {
                let bounds = if is_upper { &mut self.most } else { &mut self.least };
                bounds[usize::from(*atom == Atom::Col)].push(limit.clone());
                true
            }
            Expr::Arithmetic(operator @ (Add | Subtract), both, _) => {
                self.terms.extend(both.iter().filter(|part| !reads_own_cell(part)).cloned());
                match (operator, both.each_ref().map(reads_own_cell)) {
                    (Add, [true, false]) => self.bound(&both[0], is_upper, &apply(limit, Subtract, &both[1])),
                    (Add, [false, true]) => self.bound(&both[1], is_upper, &apply(limit, Subtract, &both[0])),
                    (Subtract, [true, false]) => self.bound(&both[0], is_upper, &apply(limit, Add, &both[1])),
                    (Subtract, [false, true]) => self.bound(&both[1], !is_upper, &apply(&both[0], Subtract, limit)),
                    _ => {
                        for part in both.iter().filter(|_| is_upper && is_never_negative(own)) {
                            self.bound(part, true, limit);
                        }
                        false
                    }
                }
            }
            Expr::Call(Function::Abs, inner, _) if is_upper => self.bound_size(&inner[0], limit),
            Expr::Arithmetic(Arithmetic::Multiply, both, _) if is_upper && both[0] == both[1] => {
                root_of(limit).into_iter().for_each(|root| _ = self.bound_size(&both[0], &root));
                false
            }
            Expr::Call(Function::Max, both, _) if is_upper => {
                self.bound(&both[0], true, limit) & self.bound(&both[1], true, limit)
            }
            _ => false,
        }
    }
}
