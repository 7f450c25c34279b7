//! Checked expressions, with every definition written out.

use std::ops::BitOr;

use super::{KindId, NameId, Value};
use crate::base::error::{Result, Span};
use crate::language::syntax::{Arithmetic, Comparison, End, Field, Fold};

/// Where something stands in the spec. It takes no part in equality, so equal rules compare equal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin(pub Span);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A well-typed expression. Parts that are constant have been folded into [`Expr::Constant`].
#[derive(Clone, Debug, PartialEq)]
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
    /// Whether a number is in the set register with this index.
    Member(Box<Expr>, usize),
    Aggregate(Box<Aggregate>),
}

/// An expression with no parts, whose value comes from the board or from a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    /// The header value with this index.
    Header(usize),
    Rows,
    Cols,
    Case,
    Answer,
    /// In a `limit`: every goal has a solution.
    Solvable,
    /// In a limit on a file: the `total` with this index.
    Total(usize),
    /// The integer register with this index.
    Register(usize),
    Kind(KindId),
    Piece(NameId),
    Rim,
    Row,
    Col,
    /// A cell's value follows from its tile, unless some symbol is a whole range.
    Value {
        by_place: bool,
    },
    Adjacent,
    Mark(Mark),
    Price,
    Finishes,
    Distance,
    Routes,
    Loops,
    /// `start.X` or `finish.X`; infinite where there is no route.
    End(End, Field),
}

/// What light or the traveller leaves on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Lit,
    Hit,
    Visited,
    OnBestRoute,
}

/// `count`, `all`, `no` or `sum` of `body` over the cells that meet `among`.
#[derive(Clone, Debug, PartialEq)]
pub struct Aggregate {
    /// Unique within a spec; a scene keeps the value under it.
    pub id: usize,
    pub fold: Fold,
    pub among: Expr,
    /// True where none is written.
    pub body: Expr,
    /// What the aggregate as a whole depends on.
    pub needs: Needs,
    /// Whether only the neighbours of the enclosing cell can meet `among`.
    pub over_neighbours: bool,
    pub span: Span,
}

impl Aggregate {
    pub fn new(id: usize, fold: Fold, among: Expr, body: Expr, span: Span) -> Self {
        let inner = among.needs() | body.needs();
        let own_cell = Needs::TILE | Needs::PLACE | Needs::ADJACENT;
        let enclosing = if inner.any(Needs::ADJACENT) { Needs::PLACE } else { Needs::NOTHING };
        let needs = Needs(inner.0 & !own_cell.0) | Needs::BOARD | enclosing;
        let over_neighbours = among.conjuncts().contains(&&Expr::Atom(Atom::Adjacent));
        Self { id, fold, among, body, needs, over_neighbours, span }
    }
}

/// What the value of an expression depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs(u16);

impl Needs {
    pub const NOTHING: Self = Self(0);
    /// The tile on the current cell: its kind, value or piece.
    pub const TILE: Self = Self(1);
    /// Which cell the current one is, beyond its tile.
    pub const PLACE: Self = Self(1 << 1);
    /// Where the current cell is from the enclosing one.
    pub const ADJACENT: Self = Self(1 << 2);
    pub const REGISTERS: Self = Self(1 << 3);
    /// Header values, the board's size or the case's number.
    pub const HEADER: Self = Self(1 << 4);
    /// Other cells, through an aggregate.
    pub const BOARD: Self = Self(1 << 5);
    /// Which piece stands on the current cell or any other; `price` too.
    pub const PIECES: Self = Self(1 << 6);
    pub const LIGHT: Self = Self(1 << 7);
    pub const TRAVELLER: Self = Self(1 << 8);
    pub const ANSWER: Self = Self(1 << 9);
    /// Every case of a file.
    pub const TOTALS: Self = Self(1 << 10);

    /// All that a choice can change.
    pub const CONFIGURATION: Self = Self::PIECES.with(Self::LIGHT).with(Self::TRAVELLER);
    /// All that an expression may need and still be tabulated by tile and registers for one board.
    pub const TABULATED: Self = Self::TILE.with(Self::PIECES).with(Self::REGISTERS).with(Self::HEADER);

    pub const fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub const fn any(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub const fn within(self, allowed: Self) -> bool {
        self.0 & !allowed.0 == 0
    }
}

impl BitOr for Needs {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

impl Atom {
    pub fn is_condition(self) -> bool {
        use Atom::{Adjacent, Finishes, Kind, Loops, Mark, Piece, Rim, Solvable};
        matches!(self, Solvable | Kind(_) | Piece(_) | Rim | Adjacent | Mark(_) | Finishes | Loops)
    }

    pub fn needs(self) -> Needs {
        match self {
            Self::Header(_) | Self::Rows | Self::Cols | Self::Case => Needs::HEADER,
            Self::Answer | Self::Solvable => Needs::ANSWER,
            Self::Total(_) => Needs::TOTALS,
            Self::Register(_) => Needs::REGISTERS,
            Self::Kind(_) | Self::Rim | Self::Value { by_place: false } => Needs::TILE,
            Self::Piece(_) => Needs::TILE | Needs::PIECES,
            Self::Row | Self::Col | Self::Value { by_place: true } => Needs::PLACE,
            Self::Adjacent => Needs::PLACE | Needs::ADJACENT,
            Self::Mark(Mark::Lit | Mark::Hit) => Needs::PLACE | Needs::LIGHT,
            Self::Mark(Mark::Visited | Mark::OnBestRoute) => Needs::PLACE | Needs::TRAVELLER,
            Self::Price => Needs::BOARD | Needs::PIECES,
            Self::Finishes | Self::Distance | Self::Routes | Self::Loops | Self::End(..) => Needs::TRAVELLER,
        }
    }
}

/// Supplies the parts of an expression that operators alone cannot compute.
pub trait Context {
    fn atom(&self, atom: Atom) -> Result<Value>;
    fn is_member(&self, number: &Value, register: usize) -> bool;
    fn aggregate(&self, aggregate: &Aggregate) -> Result<Value>;
}

/// The context of an expression that has only operators and atoms.
impl<F: Fn(Atom) -> Result<Value>> Context for F {
    fn atom(&self, atom: Atom) -> Result<Value> {
        self(atom)
    }

    fn is_member(&self, _: &Value, _: usize) -> bool {
        unreachable!("the checker keeps registers to terms")
    }

    fn aggregate(&self, _: &Aggregate) -> Result<Value> {
        unreachable!("the checker keeps aggregates out of the input's format")
    }
}

impl Expr {
    pub const TRUE: Self = Self::Constant(Value::Bool(true));
    pub const ZERO: Self = Self::Constant(Value::Int(0));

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
            Self::Member(number, set) => Value::Bool(context.is_member(&number.evaluate(context)?, *set)),
            Self::Aggregate(aggregate) => context.aggregate(aggregate)?,
        })
    }

    /// The expressions directly inside this one.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let pair = match self {
            Self::Constant(_) | Self::Atom(_) => [None, None],
            Self::Not(inner) | Self::Member(inner, _) => [Some(&**inner), None],
            Self::And(both) | Self::Or(both) | Self::Compare(_, both) | Self::Arithmetic(_, both, _) => {
                both.each_ref().map(Some)
            }
            Self::Aggregate(aggregate) => [Some(&aggregate.among), Some(&aggregate.body)],
        };
        pair.into_iter().flatten()
    }

    pub fn needs(&self) -> Needs {
        let of_parts = || self.parts().map(Self::needs).fold(Needs::NOTHING, BitOr::bitor);
        match self {
            Self::Atom(atom) => atom.needs(),
            Self::Aggregate(aggregate) => aggregate.needs,
            Self::Member(..) => Needs::REGISTERS | of_parts(),
            _ => of_parts(),
        }
    }

    /// Whether some atom anywhere inside passes the test.
    pub fn mentions(&self, test: &mut impl FnMut(Atom) -> bool) -> bool {
        match self {
            Self::Atom(atom) => test(*atom),
            _ => self.parts().any(|part| part.mentions(test)),
        }
    }

    /// A copy in which each atom that `replacement` has something for gives way to that.
    pub fn replacing(&self, replacement: &impl Fn(Atom) -> Option<Self>) -> Self {
        let one = |part: &Self| part.replacing(replacement);
        let both = |both: &[Self; 2]| Box::new(both.each_ref().map(one));
        match self {
            Self::Constant(_) => self.clone(),
            Self::Atom(atom) => replacement(*atom).unwrap_or(Self::Atom(*atom)),
            Self::Not(inner) => Self::Not(Box::new(one(inner))),
            Self::And(parts) => Self::And(both(parts)),
            Self::Or(parts) => Self::Or(both(parts)),
            Self::Compare(comparison, parts) => Self::Compare(*comparison, both(parts)),
            Self::Arithmetic(operator, parts, origin) => Self::Arithmetic(*operator, both(parts), *origin),
            Self::Member(number, set) => Self::Member(Box::new(one(number)), *set),
            Self::Aggregate(old) => {
                Self::Aggregate(Box::new(Aggregate::new(old.id, old.fold, one(&old.among), one(&old.body), old.span)))
            }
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
