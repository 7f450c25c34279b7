//! The expressions that look at another place, or follow the ways between places.

use std::hash::{Hash, Hasher};

use super::{Atom, End, Expr, Fingerprint, NameId, Needs, Type};
use crate::base::error::Span;

/// `P.X`.
#[derive(Clone, Debug)]
pub struct Elsewhere {
    pub place: Locator,
    pub inner: Expr,
    /// The type of X.
    pub sort: Type,
    pub needs: Needs,
}

/// The P of `P.X`. Its expressions are about the current cell.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Locator {
    Outer,
    /// One step in a heading. That becomes X's heading, unless the current one is kept.
    Step {
        heading: Expr,
        keeps_heading: bool,
    },
    Pair([Expr; 2]),
    End(End),
}

impl Elsewhere {
    pub fn new(place: Locator, inner: Expr, sort: Type) -> Self {
        let of_inner = inner.needs();
        let kept_heading = of_inner.implies(Needs::HEADING, Needs::HEADING);
        let needs = match &place {
            Locator::Outer => of_inner.seen_from_within(),
            Locator::Step { heading, .. } => of_inner.seen_from_without() | Needs::PLACE | heading.needs(),
            Locator::Pair([row, col]) => of_inner.seen_from_without() | kept_heading | row.needs() | col.needs(),
            Locator::End(_) => of_inner.of_no_cell() | Needs::TRAVELLER,
        };
        Self { place, inner, sort, needs: needs | Needs::BOARD }
    }

    /// Whether this is false, without a look at X, where P is off the board.
    pub fn is_false_off_board(&self) -> bool {
        let moves = |place: &Locator| matches!(place, Locator::Step { .. } | Locator::Pair(_));
        let goes_on = matches!(&self.inner, Expr::Elsewhere(next) if moves(&next.place));
        let is_about_rim = |atom: Atom| matches!(atom, Atom::Rim | Atom::Piece(NameId::BLOCK)) || atom.is_side_field();
        self.sort == Type::Condition && moves(&self.place) && !goes_on && !self.inner.mentions(&is_about_rim)
    }

    pub(super) fn parts(&self) -> Vec<&Expr> {
        match &self.place {
            Locator::Outer | Locator::End(_) => vec![&self.inner],
            Locator::Step { heading, .. } => vec![heading, &self.inner],
            Locator::Pair([row, col]) => vec![row, col, &self.inner],
        }
    }

    pub(super) fn with_parts(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Self {
        let place = match &self.place {
            Locator::Outer | Locator::End(_) => self.place.clone(),
            &Locator::Step { ref heading, keeps_heading } => Locator::Step { heading: change(heading), keeps_heading },
            Locator::Pair(both) => Locator::Pair(both.each_ref().map(&mut *change)),
        };
        Self::new(place, change(&self.inner), self.sort)
    }
}

/// `region`, `connected` or `steps`. Its arguments need no enclosing cell, so it is worked out once for a scene.
#[derive(Clone, Debug)]
pub struct Connection {
    /// `region` and `connected` with the same arguments share this.
    pub id: Fingerprint,
    pub kind: Connected,
    /// The cells of the regions, or those that the steps start from.
    pub among: Expr,
    /// About the cell entered, with `outer` for the cell left.
    pub step: Expr,
    pub needs: Needs,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connected {
    Region,
    /// `connected`: there is at most one region.
    IsOne,
    Steps,
}

impl Connection {
    pub fn new(kind: Connected, among: Expr, step: Expr, span: Span) -> Self {
        let id = Fingerprint::of((kind == Connected::Steps, &among, &step));
        let own_cell = if kind == Connected::IsOne { Needs::NOTHING } else { Needs::PLACE };
        let needs = (among.needs() | step.needs()).of_no_cell() | Needs::BOARD | own_cell;
        Self { id, kind, among, step, needs, span }
    }
}

/// `highest(E)`, `lowest(E)` or `finally(E)`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct AtFinish {
    pub pick: FinishPick,
    /// About a finishing state: its cell, heading and registers.
    pub inner: Expr,
    /// Whether the state is one of things. That has no cell or heading, so E keeps the current ones.
    pub is_of_things: bool,
    pub origin: super::Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FinishPick {
    Highest,
    Lowest,
    /// Where the cheapest routes end.
    Finally,
}

impl AtFinish {
    pub fn needs(&self) -> Needs {
        self.inner.needs().without(if self.is_of_things { Needs::REGISTERS } else { Needs::VIEWPOINT })
            | Needs::TRAVELLER
    }
}

impl PartialEq for Elsewhere {
    fn eq(&self, other: &Self) -> bool {
        (&self.place, &self.inner) == (&other.place, &other.inner)
    }
}

impl Hash for Elsewhere {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.place, &self.inner).hash(state);
    }
}

impl PartialEq for Connection {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.kind) == (other.id, other.kind)
    }
}

impl Hash for Connection {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.id, self.kind).hash(state);
    }
}

impl From<Elsewhere> for Expr {
    fn from(elsewhere: Elsewhere) -> Self {
        // What reads no cell needs no enclosing one either, and may be evaluated without any.
        match elsewhere.place == Locator::Outer && !elsewhere.needs.any(Needs::ENCLOSING) {
            true => elsewhere.inner,
            false => Self::Elsewhere(Box::new(elsewhere)),
        }
    }
}

impl From<Connection> for Expr {
    fn from(connection: Connection) -> Self {
        Self::Connection(Box::new(connection))
    }
}
