//! Moves that go further than a neighbour. Only this file and the checker know one kind of jump from another.
//!
//! A jump leads to each of its [`Jump::places`], and to the [`Jump::landing`] that its [`Jump::numbers`] give.

use super::{Arithmetic, Expr, Origin, Places, Value};
use crate::base::error::Result;
use crate::base::geometry::Place;
use crate::base::topology::Topology;

/// A move that keeps the heading, and passes over whatever lies between.
#[derive(Clone, Debug, PartialEq)]
pub enum Jump {
    /// So many rows down and columns right. `stay` is two zeros.
    By([Expr; 2]),
    /// To each of some cells, but the one that is left.
    To(Vec<Places>),
}

/// Each kind is a feature of its own, so a method declines a kind that it has not named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JumpKind {
    By,
    To,
}

impl JumpKind {
    pub const ALL: &[Self] = &[Self::By, Self::To];

    /// What follows "it does not understand".
    pub fn words(self) -> &'static str {
        match self {
            Self::By => "jumps",
            Self::To => "`jump to`",
        }
    }
}

/// Distinct jumps, as written. Their order makes no difference to equality.
#[derive(Clone, Debug, Default)]
pub struct Jumps(Vec<Jump>);

impl Jump {
    /// This jump after a quarter turn clockwise. Places on the board do not turn.
    pub fn turned(&self) -> Self {
        match self {
            Self::By([down, right]) => Self::By([right.clone(), negated(down)]),
            Self::To(_) => self.clone(),
        }
    }

    pub fn kind(&self) -> JumpKind {
        match self {
            Self::By(_) => JumpKind::By,
            Self::To(_) => JumpKind::To,
        }
    }

    /// The numbers that it works out at the cell left.
    pub fn numbers(&self) -> &[Expr] {
        match self {
            Self::By(both) => both,
            Self::To(_) => &[],
        }
    }

    /// The cells that it names.
    pub fn places(&self) -> &[Places] {
        match self {
            Self::By(_) => &[],
            Self::To(places) => places,
        }
    }

    /// Where its numbers lead from a place. `number` gives each by its index, unless that one is infinite.
    #[inline(always)]
    pub fn landing(
        &self,
        topology: Topology,
        from: Place,
        number: impl Fn(usize) -> Result<Option<i64>>,
    ) -> Result<Option<Place>> {
        Ok(match self {
            Self::By(_) => number(0)?.zip(number(1)?).and_then(|offset| topology.jump(from, offset)),
            Self::To(_) => None,
        })
    }

    /// The rows down and the columns right, if it goes as far from every cell.
    pub fn offset(&self) -> Option<&[Expr; 2]> {
        match self {
            Self::By(both) => Some(both),
            Self::To(_) => None,
        }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.numbers().iter().chain(self.places().iter().flat_map(Places::expressions))
    }

    /// How many cells it may lead to, where 2 stands for any more than one.
    pub fn most_landings(&self) -> usize {
        match self {
            Self::By(_) => 1,
            Self::To(places) => Places::most(places),
        }
    }
}

/// Two negations cancel, so that four quarter turns give the same jump again.
fn negated(number: &Expr) -> Expr {
    match number {
        Expr::Constant(Value::Int(number)) if *number != i64::MIN => Expr::Constant(Value::Int(-number)),
        Expr::Arithmetic(Arithmetic::Subtract, both, _) if both[0] == Expr::ZERO => both[1].clone(),
        _ => Expr::Arithmetic(Arithmetic::Subtract, Box::new([Expr::ZERO, number.clone()]), Origin::default()),
    }
}

impl std::ops::Deref for Jumps {
    type Target = [Jump];

    fn deref(&self) -> &[Jump] {
        &self.0
    }
}

impl Extend<Jump> for Jumps {
    fn extend<I: IntoIterator<Item = Jump>>(&mut self, jumps: I) {
        for jump in jumps {
            if !self.contains(&jump) {
                self.0.push(jump);
            }
        }
    }
}

impl Jumps {
    pub fn turned(&self) -> Self {
        Self(self.iter().map(Jump::turned).collect())
    }
}

impl PartialEq for Jumps {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|jump| other.contains(jump))
    }
}
