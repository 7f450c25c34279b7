//! Pieces, their tables, and the one function that says what a table does.

use super::expr::Origin;
use super::{Arithmetic, Atom, Change, Expr, Jump, Jumps, NameId, Needs, Places};
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::topology::Topology;

/// Something that stands on a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub behaviour: Behaviour,
    pub emits: Headings,
    /// It may read the header and the cell, but nothing that a choice affects.
    pub price: Expr,
    pub shown: Option<String>,
    /// What stands on it in the first state.
    pub holds: Vec<super::Held>,
    /// The terms for entering.
    pub terms: Terms,
    /// The names that a cell condition knows this piece by, sorted.
    pub names: Vec<NameId>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Behaviour {
    Pass,
    Block,
    Absorb,
    Table(Box<Table>),
}

/// The rows that apply to each arriving heading, by its index. A heading with no row passes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table(pub [Vec<Row>; 8]);

/// A row of a table: each branch applies only when no move of those before it can be made.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub branches: Vec<Branch>,
    pub origin: Origin,
}

/// Moves that share their terms. Relative moves have been resolved for the arriving heading.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Branch {
    pub steps: Headings,
    pub pivots: Headings,
    pub jumps: Jumps,
    /// What follows `from`: the moves are made as if from each of these cells. Empty with no `from`.
    pub origins: Vec<Places>,
    pub terms: Terms,
}

/// A step to the next place, or a pivot within the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub heading: Heading,
    pub is_pivot: bool,
}

/// `if CONDITION cost N before N then UPDATES`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terms {
    pub condition: Option<Expr>,
    pub cost: Option<Expr>,
    pub before: Option<Expr>,
    pub updates: Vec<Update>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    pub register: usize,
    pub change: Change,
    pub amount: Expr,
}

impl Update {
    /// The new value of an integer register, whether or not that is in range.
    pub fn result(&self) -> Expr {
        let operator = match self.change {
            Change::Assign => return self.amount.clone(),
            Change::Add => Arithmetic::Add,
            Change::Subtract => Arithmetic::Subtract,
        };
        let both = [Expr::Atom(Atom::Register(self.register)), self.amount.clone()];
        Expr::Arithmetic(operator, Box::new(both), Origin::default())
    }
}

impl Terms {
    pub fn is_empty(&self) -> bool {
        self.expressions().next().is_none()
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let amounts = self.updates.iter().map(|update| &update.amount);
        self.condition.iter().chain(&self.cost).chain(&self.before).chain(amounts)
    }

    pub fn needs(&self) -> Needs {
        self.expressions().map(Expr::needs).collect()
    }
}

impl Branch {
    /// Whether it has a jump or a `from`, so that [`Branch::moves`] does not tell where it leads.
    pub fn goes_far(&self) -> bool {
        !self.jumps.is_empty() || !self.origins.is_empty()
    }

    /// The expressions that say where its jumps and its `from` lead.
    pub fn whereabouts(&self) -> impl Iterator<Item = &Expr> {
        self.jumps.iter().flat_map(Jump::expressions).chain(self.origins.iter().flat_map(Places::expressions))
    }

    /// At least 2 if it may lead to several states.
    fn most_landings(&self) -> usize {
        let origins = if self.origins.is_empty() { 1 } else { Places::most(&self.origins) };
        origins * (self.moves().count() + self.jumps.iter().map(Jump::most_landings).sum::<usize>())
    }

    /// The steps and the pivots.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        let steps = self.steps.iter().map(|heading| Move { heading, is_pivot: false });
        steps.chain(self.pivots.iter().map(|heading| Move { heading, is_pivot: true }))
    }
}

impl Move {
    /// Where this move leads from a cell.
    #[inline]
    pub fn target(self, topology: Topology, cell: Place) -> Place {
        if self.is_pivot { cell } else { topology.step(cell, self.heading) }
    }
}

/// Offers `attempt` every branch that `rows` call for. It says whether some move of the branch could
/// be made, and that decides whether an `else` applies.
/// An engine may pass rows of its own, with the branches compiled.
#[inline(always)]
pub fn apply<'a, B: 'a, E>(
    rows: &'a [impl AsRef<[B]>],
    mut attempt: impl FnMut(&'a B) -> Result<bool, E>,
) -> Result<(), E> {
    for row in rows {
        for branch in row.as_ref() {
            if attempt(branch)? {
                break;
            }
        }
    }
    Ok(())
}

impl AsRef<[Branch]> for Row {
    fn as_ref(&self) -> &[Branch] {
        &self.branches
    }
}

impl Table {
    /// The table that leaves by one step, with no terms, in the heading that `exits` gives for the arriving one.
    /// A heading for which it gives none has no row.
    pub fn from_fn(origin: Origin, exits: impl Fn(Heading) -> Option<Heading>) -> Self {
        Self(std::array::from_fn(|index| {
            let branch = |exit| Branch { steps: Headings::only(exit), ..Branch::default() };
            let row = |exit| Row { branches: vec![branch(exit)], origin };
            exits(Heading::from_index(index)).map(row).into_iter().collect()
        }))
    }

    pub fn rows(&self, heading: Heading) -> &[Row] {
        &self.0[heading.index()]
    }

    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.0.iter().flatten().flat_map(|row| &row.branches)
    }

    /// Whether something that arrives in one heading may leave in several.
    pub fn forks(&self) -> bool {
        let most_moves = |row: &Row| row.branches.iter().map(Branch::most_landings).max().unwrap_or(0);
        self.0.iter().any(|rows| rows.iter().map(most_moves).sum::<usize>() > 1)
    }

    /// Joins each heading's plain rows into one, so that tables that say the same are equal.
    pub fn normalised(mut self) -> Self {
        for rows in &mut self.0 {
            let is_plain =
                |row: &mut Row| matches!(&row.branches[..], [only] if only.terms.is_empty() && !only.goes_far());
            let joined = rows.extract_if(.., is_plain).reduce(|mut joined, row| {
                joined.branches[0].steps |= row.branches[0].steps;
                joined.branches[0].pivots |= row.branches[0].pivots;
                joined
            });
            rows.extend(joined);
        }
        self
    }

    /// This table after a quarter turn clockwise.
    pub fn turned(&self) -> Self {
        let mut turned = self.clone();
        turned.0.rotate_right(2);
        for branch in turned.0.iter_mut().flatten().flat_map(|row| &mut row.branches) {
            branch.steps = branch.steps.turned(1);
            branch.pivots = branch.pivots.turned(1);
            branch.jumps = branch.jumps.turned();
        }
        turned
    }
}

impl Piece {
    pub fn blocks(&self) -> bool {
        matches!(self.behaviour, Behaviour::Block)
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.behaviour {
            Behaviour::Table(table) => Some(table),
            Behaviour::Pass | Behaviour::Block | Behaviour::Absorb => None,
        }
    }

    /// The rows for whatever has arrived in `heading`, which follows `passing` where it passes.
    pub fn rows<'a>(&'a self, heading: Heading, passing: &'a Table) -> &'a [Row] {
        match &self.behaviour {
            Behaviour::Block | Behaviour::Absorb => &[],
            Behaviour::Table(table) if !table.rows(heading).is_empty() => table.rows(heading),
            Behaviour::Pass | Behaviour::Table(_) => passing.rows(heading),
        }
    }
}
