//! Functions over cells, such as `count(A: B)`.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Atom, Expr, Facing, Fold, Needs, Type};
use crate::base::error::Span;

/// Stands for the structure of an expression. A definition is written out at each use, and the copies
/// share this, so that a scene works their value out once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(structure: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        structure.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// A fold of `body` over the cells of a range that meet `among`.
#[derive(Clone, Debug)]
pub struct Aggregate {
    pub id: Fingerprint,
    pub fold: Fold,
    pub range: Range,
    /// True where none is written.
    pub among: Expr,
    /// Of the cells that have this, only the first with each value takes part.
    pub each: Option<Expr>,
    /// True where none is written.
    pub body: Expr,
    /// The type of the result.
    pub sort: Type,
    /// Whether the places of the rim are visited too.
    pub visits_rim: bool,
    /// What the aggregate as a whole depends on.
    pub needs: Needs,
    pub span: Span,
}

/// The cells that a function visits. All but the first supply a heading.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Range {
    Board,
    /// `among` has an operand that only the enclosing cell's neighbours can meet.
    Neighbours,
    /// `along`. The headings are about the enclosing cell, and `stop` is about the cell visited.
    Sight {
        headings: Vec<Facing>,
        stop: Expr,
    },
    /// `along route`.
    Route,
}

/// An aggregate as it is written.
pub struct Arguments {
    /// [`Range::Board`] narrows to [`Range::Neighbours`] where it can.
    pub range: Range,
    pub among: Expr,
    pub each: Option<Expr>,
    pub body: Expr,
}

impl Aggregate {
    pub fn new(fold: Fold, arguments: Arguments, sort: Type, span: Span) -> Self {
        let Arguments { mut range, among, each, body } = arguments;
        let is_adjacency = |part: &&Expr| matches!(part, Expr::Atom(atom) if atom.is_adjacency());
        if range == Range::Board && among.conjuncts().iter().any(is_adjacency) {
            range = Range::Neighbours;
        }
        let id = Fingerprint::of((fold, &range, &among, &each, &body));
        let mut made =
            Self { id, fold, range, among, each, body, sort, visits_rim: false, needs: Needs::NOTHING, span };
        made.visits_rim = made.mentions_rim();
        made.needs = made.inner_needs().seen_from_without() | made.range.needs() | Needs::BOARD;
        made
    }

    fn mentions_rim(&self) -> bool {
        let is_sight = matches!(self.range, Range::Sight { .. });
        self.about_visited().any(|part| part.mentions(&|atom| atom == Atom::Rim || atom.is_side_field() && !is_sight))
    }

    /// The expressions that are evaluated at the cells visited.
    pub fn about_visited(&self) -> impl Iterator<Item = &Expr> {
        let stop = if let Range::Sight { stop, .. } = &self.range { Some(stop) } else { None };
        [&self.among, &self.body].into_iter().chain(&self.each).chain(stop)
    }

    /// What is needed at the cells visited.
    pub fn inner_needs(&self) -> Needs {
        self.about_visited().map(Expr::needs).collect()
    }

    /// Whether `(A: B)` means the same as `(A and B)`.
    pub fn has_filter(&self) -> bool {
        matches!(self.fold, Fold::Count | Fold::No) && self.each.is_none()
    }

    /// The conditions that may be tested in any order, as long as one of them rules the cell out.
    pub fn unordered_conditions(&self) -> Vec<&Expr> {
        let parts = [&self.among].into_iter().chain(self.has_filter().then_some(&self.body));
        parts.filter(|_| self.inner_needs().any(Needs::ENCLOSING)).flat_map(Expr::conjuncts).collect()
    }

    pub(super) fn parts(&self) -> Vec<&Expr> {
        self.about_visited().chain(self.range.headings().iter().filter_map(Facing::expr)).collect()
    }

    pub(super) fn with_parts(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Self {
        let range = match &self.range {
            Range::Board | Range::Neighbours => Range::Board,
            Range::Route => Range::Route,
            Range::Sight { headings, stop } => {
                let changed =
                    |facing: &Facing| facing.expr().map_or(Facing::Inward, |expr| Facing::Along(change(expr)));
                Range::Sight { headings: headings.iter().map(changed).collect(), stop: change(stop) }
            }
        };
        let (among, body) = (change(&self.among), change(&self.body));
        let arguments = Arguments { range, among, body, each: self.each.as_ref().map(change) };
        Self::new(self.fold, arguments, self.sort, self.span)
    }

    /// Whether it visits just the cells that meet `among`, each once, and gives them no heading.
    pub fn is_over_board(&self) -> bool {
        self.range == Range::Board && self.each.is_none() && !self.visits_rim
    }
}

impl Range {
    fn headings(&self) -> &[Facing] {
        if let Self::Sight { headings, .. } = self { headings } else { &[] }
    }

    fn needs(&self) -> Needs {
        match self {
            Self::Board | Self::Neighbours => Needs::NOTHING,
            Self::Sight { headings, .. } => {
                Needs::PLACE | Needs::PIECES | headings.iter().filter_map(Facing::expr).map(Expr::needs).collect()
            }
            Self::Route => Needs::TRAVELLER,
        }
    }
}

impl PartialEq for Aggregate {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Hash for Aggregate {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl From<Aggregate> for Expr {
    fn from(aggregate: Aggregate) -> Self {
        Self::Aggregate(Box::new(aggregate))
    }
}
