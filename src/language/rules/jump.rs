//! Moves that go further than a neighbour.

use super::{Arithmetic, Expr, Origin, Places, Value};

/// A move that keeps the heading, and passes over whatever lies between.
#[derive(Clone, Debug, PartialEq)]
pub enum Jump {
    /// So many rows down and columns right. `stay` is two zeros.
    By([Expr; 2]),
    /// To each of some cells, but the one that is left.
    To(Vec<Places>),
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

    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::By(both) => both.iter().collect(),
            Self::To(places) => places.iter().flat_map(Places::expressions).collect(),
        }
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
