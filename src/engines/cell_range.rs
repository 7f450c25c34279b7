//! The rectangle that a condition keeps a cell within, as in `abs(row - outer.row) <= 2 and col < outer.col`.

use crate::language::rules::{Arithmetic, Atom, Comparison, Expr, Function, Needs, Origin, Value};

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

fn apply(left: &Expr, operator: Arithmetic, right: &Expr) -> Expr {
    Expr::Arithmetic(operator, Box::new([left.clone(), right.clone()]), Origin::default())
}

fn is_never_negative(expr: &Expr) -> bool {
    match expr {
        Expr::Call(Function::Abs, ..) => true,
        Expr::Arithmetic(Arithmetic::Add, both, _) => both.iter().all(is_never_negative),
        _ => false,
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
            Comparison::Equal => return self.bound(own, true, limit) & self.bound(own, false, limit),
            Comparison::Unequal => return false,
            Comparison::Less | Comparison::AtMost => (is_left, *comparison == Comparison::Less),
            Comparison::Greater | Comparison::AtLeast => (!is_left, *comparison == Comparison::Greater),
        };
        let one = Expr::Constant(Value::Int(1));
        let inner = apply(limit, if is_upper { Arithmetic::Subtract } else { Arithmetic::Add }, &one);
        self.bound(own, is_upper, if is_strict { &inner } else { limit })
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
            Expr::Call(Function::Abs, inner, _) if is_upper => {
                self.bound(&inner[0], true, limit) & self.bound(&inner[0], false, &apply(&Expr::ZERO, Subtract, limit))
            }
            Expr::Call(Function::Max, both, _) if is_upper => {
                self.bound(&both[0], true, limit) & self.bound(&both[1], true, limit)
            }
            _ => false,
        }
    }
}
