//! Checked expressions, with every definition written out.

use std::hash::{Hash, Hasher};

use super::{Aggregate, AtFinish, Atom, Connection, Elsewhere, Function, Needs, Value};
use crate::base::error::{Result, Span};
use crate::language::syntax::{Arithmetic, Comparison};

/// Where something stands in the spec. It takes no part in equality, so equal rules compare equal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin(pub Span);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Origin {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// A well-typed expression. Parts that are constant have been folded into [`Expr::Constant`].
///
/// Some forms are written out in others: `any(A)` is `count(A) > 0`, and `same X` is
/// `has X and outer.(has X) and X == outer.X`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Expr {
    Constant(Value),
    Atom(Atom),
    Not(Box<Expr>),
    /// The second operand is evaluated only if the first does not decide.
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    /// `-x` is `0 - x`.
    Arithmetic(Arithmetic, Box<[Expr; 2]>, Origin),
    /// The condition and the two branches, of which only one is evaluated.
    If(Box<[Expr; 3]>),
    Call(Function, Box<[Expr]>, Origin),
    /// Whether a number is in the set register with this index.
    Member(Box<Expr>, usize),
    /// Whether the current place has something that [`Expr::can_be_missing`].
    Has(Box<Expr>),
    Elsewhere(Box<Elsewhere>),
    Aggregate(Box<Aggregate>),
    Connection(Box<Connection>),
    AtFinish(Box<AtFinish>),
}

/// Supplies the parts of an expression that operators alone cannot compute.
pub trait Context {
    fn atom(&self, atom: Atom) -> Result<Value>;
    /// The value of an expression that is neither an atom nor an operator, such as a function over cells.
    fn compound(&self, expr: &Expr) -> Result<Value>;
}

/// The context of an expression that has only operators and atoms.
impl<F: Fn(Atom) -> Result<Value>> Context for F {
    fn atom(&self, atom: Atom) -> Result<Value> {
        self(atom)
    }

    fn compound(&self, _: &Expr) -> Result<Value> {
        unreachable!("the checker keeps the board and the registers out of the input's format")
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl Expr {
    pub const TRUE: Self = Self::Constant(Value::Bool(true));
    pub const FALSE: Self = Self::Constant(Value::Bool(false));
    pub const ZERO: Self = Self::Constant(Value::Int(0));
    pub const ONE: Self = Self::Constant(Value::Int(1));

    /// Both conditions, leaving out one that is plainly true.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant(Value::Bool(true)), only) | (only, Self::Constant(Value::Bool(true))) => only,
            (first, second) => Self::And(Box::new([first, second])),
        }
    }

    pub fn all_of<'a>(conditions: impl IntoIterator<Item = &'a Self>) -> Self {
        conditions.into_iter().cloned().fold(Self::TRUE, Self::and)
    }

    pub fn or(self, other: Self) -> Self {
        Self::Or(Box::new([self, other]))
    }

    pub fn compare(self, comparison: Comparison, other: Self) -> Self {
        Self::Compare(comparison, Box::new([self, other]))
    }

    /// An operation that stands nowhere in the spec.
    pub fn arithmetic(self, operator: Arithmetic, other: Self) -> Self {
        Self::Arithmetic(operator, Box::new([self, other]), Origin::default())
    }

    /// The condition `has X`, with this as X.
    pub fn is_had(&self) -> Self {
        if self.can_be_missing() { Self::Has(Box::new(self.clone())) } else { Self::TRUE }
    }

    pub fn evaluate(&self, context: &impl Context) -> Result<Value> {
        let holds = |condition: &Self| condition.evaluate(context).map(|value| value.is_true());
        Ok(match self {
            Self::Constant(value) => value.clone(),
            Self::Atom(atom) => context.atom(*atom)?,
            Self::Not(inner) => Value::Bool(!holds(inner)?),
            Self::And(both) => Value::Bool(holds(&both[0])? && holds(&both[1])?),
            Self::Or(both) => Value::Bool(holds(&both[0])? || holds(&both[1])?),
            Self::Compare(comparison, both) => {
                let order = both[0].evaluate(context)?.cmp(&both[1].evaluate(context)?);
                Value::Bool(comparison.accepts(order))
            }
            Self::Arithmetic(operator, both, Origin(span)) => {
                both[0].evaluate(context)?.apply(*operator, &both[1].evaluate(context)?, *span)?
            }
            Self::If(parts) => parts[if holds(&parts[0])? { 1 } else { 2 }].evaluate(context)?,
            Self::Call(function, arguments, Origin(span)) => {
                let values = arguments.iter().map(|argument| argument.evaluate(context));
                (function.row().apply)(&values.collect::<Result<Vec<_>>>()?, *span)?
            }
            Self::Member(..)
            | Self::Has(_)
            | Self::Elsewhere(_)
            | Self::Aggregate(_)
            | Self::Connection(_)
            | Self::AtFinish(_) => context.compound(self)?,
        })
    }

    /// The expressions directly inside this one that are about the same cell as it.
    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Not(inner) | Self::Member(inner, _) | Self::Has(inner) => std::slice::from_ref(inner),
            Self::And(both) | Self::Or(both) | Self::Compare(_, both) | Self::Arithmetic(_, both, _) => &both[..],
            Self::If(parts) => &parts[..],
            Self::Call(_, arguments, _) => arguments,
            Self::Constant(_)
            | Self::Atom(_)
            | Self::Elsewhere(_)
            | Self::Aggregate(_)
            | Self::Connection(_)
            | Self::AtFinish(_) => &[],
        }
    }

    /// All the expressions directly inside this one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let about_other_cells = match self {
            Self::Elsewhere(elsewhere) => elsewhere.parts(),
            Self::Aggregate(aggregate) => aggregate.parts(),
            Self::Connection(connection) => vec![&connection.among, &connection.step],
            Self::AtFinish(at_finish) => vec![&at_finish.inner],
            Self::Constant(_) | Self::Atom(_) | Self::Not(_) | Self::And(_) | Self::Or(_) => Vec::new(),
            Self::Compare(..) | Self::Arithmetic(..) | Self::If(_) | Self::Call(..) => Vec::new(),
            Self::Member(..) | Self::Has(_) => Vec::new(),
        };
        self.operands().iter().chain(about_other_cells)
    }

    /// Calls `visit` with this expression and with each one inside it, at any depth.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.parts().for_each(|part| part.walk(visit));
    }

    pub fn needs(&self) -> Needs {
        let of_operands = || self.operands().iter().map(Self::needs).collect();
        match self {
            Self::Atom(atom) => atom.needs(),
            Self::Elsewhere(elsewhere) => elsewhere.needs,
            Self::Aggregate(aggregate) => aggregate.needs,
            Self::Connection(connection) => connection.needs,
            Self::AtFinish(at_finish) => at_finish.needs(),
            Self::Member(..) => Needs::REGISTERS | of_operands(),
            Self::Constant(_) | Self::Not(_) | Self::And(_) | Self::Or(_) | Self::Has(_) => of_operands(),
            Self::Compare(..) | Self::Arithmetic(..) | Self::If(_) | Self::Call(..) => of_operands(),
        }
    }

    /// Whether some atom anywhere inside passes the test.
    pub fn any_atom(&self, test: &mut impl FnMut(Atom) -> bool) -> bool {
        matches!(self, Self::Atom(atom) if test(*atom)) || self.parts().any(|part| part.any_atom(test))
    }

    /// Whether some atom that is about the current cell passes the test. The manual calls that *mentioning* it.
    pub fn mentions(&self, test: &impl Fn(Atom) -> bool) -> bool {
        matches!(self, Self::Atom(atom) if test(*atom)) || self.operands().iter().any(|part| part.mentions(test))
    }

    pub fn mentions_rim(&self) -> bool {
        self.mentions(&|atom| atom == Atom::Rim)
    }

    /// The X of `outer.X`.
    pub fn at_outer(&self) -> Option<&Self> {
        let Self::Elsewhere(elsewhere) = self else { return None };
        (elsewhere.place == super::Locator::Outer).then_some(&elsewhere.inner)
    }

    /// The X of `X == outer.X`, which is how `same X` is written out.
    pub fn compared_with_outer(&self) -> Option<&Self> {
        let Self::Compare(Comparison::Equal, sides) = self else { return None };
        let [one, other] = &**sides;
        [(one, other), (other, one)].into_iter().find_map(|(here, there)| there.at_outer().filter(|it| *it == here))
    }

    /// Whether some places do not have this, so that `has` may ask.
    pub fn can_be_missing(&self) -> bool {
        matches!(self, Self::Atom(atom) if atom.can_be_missing())
            || matches!(self, Self::Connection(connection) if connection.kind == super::Connected::Region)
            || matches!(self, Self::Elsewhere(elsewhere) if elsewhere.inner.can_be_missing())
    }

    /// A copy in which each atom that `replacement` has something for gives way to that.
    pub fn replacing(&self, replacement: &impl Fn(Atom) -> Option<Self>) -> Self {
        match self {
            Self::Atom(atom) => replacement(*atom).unwrap_or(Self::Atom(*atom)),
            _ => self.with_parts(&mut |part| part.replacing(replacement)),
        }
    }

    /// A copy in which each of the [`Expr::parts`] has been changed.
    pub fn with_parts(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        let mut both = |both: &[Self; 2]| Box::new([change(&both[0]), change(&both[1])]);
        match self {
            Self::Constant(_) | Self::Atom(_) => self.clone(),
            Self::And(parts) => Self::And(both(parts)),
            Self::Or(parts) => Self::Or(both(parts)),
            Self::Compare(comparison, parts) => Self::Compare(*comparison, both(parts)),
            Self::Arithmetic(operator, parts, origin) => Self::Arithmetic(*operator, both(parts), *origin),
            Self::Not(inner) => Self::Not(Box::new(change(inner))),
            Self::If(parts) => Self::If(Box::new(parts.each_ref().map(change))),
            Self::Call(function, arguments, origin) => {
                Self::Call(*function, arguments.iter().map(change).collect(), *origin)
            }
            Self::Member(number, set) => Self::Member(Box::new(change(number)), *set),
            Self::Has(inner) => Self::Has(Box::new(change(inner))),
            Self::Elsewhere(old) => old.with_parts(change).into(),
            Self::Aggregate(old) => old.with_parts(change).into(),
            Self::Connection(old) => Connection::new(old.kind, change(&old.among), change(&old.step), old.span).into(),
            Self::AtFinish(old) => Self::AtFinish(Box::new(AtFinish { inner: change(&old.inner), ..**old })),
        }
    }

    /// The conditions that `and` joins, left to right.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::And(both) => both.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }
}
