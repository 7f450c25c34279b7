//! Actions: the rules that change a state, with their patterns taken apart.

use super::{Atom, Expr, Terms, ThingAtom, ThingId, ThingSet};
use crate::base::error::Span;
use crate::base::geometry::Heading;

/// How the things of a goal move, and when they have finished.
#[derive(Clone, Debug)]
pub struct Actions {
    /// At least one.
    pub actions: Vec<Action>,
    pub follow: Option<Follow>,
    pub ending: Option<Ending>,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: Option<String>,
    /// No choice affects them.
    pub headings: Vec<Expr>,
    pub stage: Stage,
    /// Whether some rule has a `cost`. If none has, a move costs 1.
    pub has_cost: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Follow {
    /// These headings, over and over.
    Rotation(Vec<Expr>),
    /// The headings of this list, once each.
    List(Expr),
}

/// `finish [after N] [if CONDITION]`.
#[derive(Clone, Debug)]
pub struct Ending {
    pub after: Option<Expr>,
    /// True where none is written.
    pub condition: Expr,
    pub span: Span,
}

/// What the manual calls a step of an action.
#[derive(Clone, Debug)]
pub enum Stage {
    /// One match that fits.
    Choice(Vec<Rewrite>),
    Every(Vec<Rewrite>),
    /// `repeat` with no count: until the state stays the same.
    Settle(Box<Stage>, Span),
    Times(Expr, Box<Stage>, Span),
    If(Expr),
    Sequence(Vec<Stage>),
}

/// A rule. A match checks that every take is there, binds their names, and then evaluates the rest in order.
#[derive(Clone, Debug)]
pub struct Rewrite {
    /// Its place among all the rules of the spec, as written.
    pub number: usize,
    /// The terms of the left side, less the run, in reading order.
    pub spots: Vec<Spot>,
    pub run: Option<Run>,
    pub puts: Vec<Put>,
    /// Empty if it takes the move's heading. `heading` in them is the move's.
    pub headings: Vec<Expr>,
    pub terms: Terms,
    /// How many names it binds.
    pub bound_count: usize,
    pub span: Span,
}

/// Where a term lies in a pattern that heads right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TermOffset {
    pub row: usize,
    /// Not counting the run.
    pub col: usize,
    pub is_after_run: bool,
}

#[derive(Clone, Debug)]
pub struct Spot {
    pub offset: TermOffset,
    pub take: Option<Take>,
    /// About the term's cell. It is true for `_`, and for a take that asks for no value.
    pub test: Expr,
}

/// A thing or a mark on the left side.
#[derive(Clone, Copy, Debug)]
pub struct Take {
    pub things: ThingSet,
    pub is_mark: bool,
    /// The number under which its value is bound. A value that has to equal something is bound too.
    pub binds: Option<u8>,
}

#[derive(Clone, Debug)]
pub struct Run {
    /// How many terms come before it.
    pub col: usize,
    /// 0 or 1.
    pub least: usize,
    pub test: Expr,
}

/// A thing or a mark on the right side.
#[derive(Clone, Debug)]
pub struct Put {
    pub offset: TermOffset,
    pub source: PutSource,
    /// About the cell where it is put.
    pub value: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PutSource {
    /// What was taken at this index of [`Rewrite::spots`].
    Spot(usize),
    New(ThingId),
}

impl TermOffset {
    /// The row and the column, from 0, in a match whose run has this length.
    pub fn with_run(self, length: usize) -> (usize, usize) {
        (self.row, self.col + if self.is_after_run { length } else { 0 })
    }
}

impl Rewrite {
    pub fn has_several_rows(&self) -> bool {
        self.spots.iter().any(|spot| spot.offset.row > 0)
    }

    /// What the right side does with the take at an index of [`Rewrite::spots`]. `None` if it is removed.
    pub fn put_of(&self, spot: usize) -> Option<&Put> {
        self.puts.iter().find(|put| put.source == PutSource::Spot(spot))
    }

    /// Whether the take at an index is put back as it was, and so is only tested.
    pub fn keeps(&self, spot: usize, length: usize) -> bool {
        let from = self.spots[spot].offset.with_run(length);
        self.put_of(spot).is_some_and(|put| put.value.is_none() && put.offset.with_run(length) == from)
    }

    /// If all that the rule does in a heading is move a thing to the empty cell beside it: which things, and which way.
    /// They then leave the board if and only if the rim is open.
    pub fn as_slide(&self, heading: Heading, is_rim_open: bool) -> Option<(ThingSet, Heading)> {
        let Self { spots, run: None, puts, terms, .. } = self else { return None };
        let &[Put { offset, source: PutSource::Spot(from), value: None }] = &puts[..] else { return None };
        let is_pair = spots.iter().map(|spot| (spot.offset.row, spot.offset.col)).eq([(0, 0), (0, 1)]);
        let (mover, target) = is_pair.then(|| (&spots[from], &spots[1 - from]))?;
        let take = mover.take.filter(|take| !take.is_mark && mover.test == Expr::TRUE)?;
        let is_open = target.take.is_none() && target.test == ThingAtom::Empty.into() && offset == target.offset;
        // A rule's first term lies on a cell, so `empty X -> X empty` stops short of a rim that would take the thing.
        let stops_at_open_rim = from == 1 && is_rim_open;
        (is_open && terms.is_empty() && !stops_at_open_rim)
            .then_some((take.things, if from == 0 { heading } else { heading.opposite() }))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let tests = self.spots.iter().map(|spot| &spot.test).chain(self.run.iter().map(|run| &run.test));
        let values = self.puts.iter().filter_map(|put| put.value.as_ref());
        tests.chain(values).chain(&self.headings).chain(self.terms.expressions())
    }
}

impl Run {
    pub fn reads_bound_names(&self) -> bool {
        self.test.any_atom(&mut |atom| matches!(atom, Atom::Thing(ThingAtom::Bound(..))))
    }
}

impl Stage {
    /// Calls `visit` with this stage and each one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Choice(_) | Self::Every(_) | Self::If(_) => {}
            Self::Settle(inner, _) | Self::Times(_, inner, _) => inner.walk(visit),
            Self::Sequence(stages) => stages.iter().for_each(|stage| stage.walk(visit)),
        }
    }

    /// The rules in this stage, at any depth, as written.
    pub fn rewrites(&self) -> Vec<&Rewrite> {
        let mut all = Vec::new();
        self.walk(&mut |stage| {
            if let Self::Choice(rewrites) | Self::Every(rewrites) = stage {
                all.extend(rewrites);
            }
        });
        all
    }

    /// The first rule that is a choice.
    pub fn first_choice(&self) -> Option<&Rewrite> {
        let mut first = None;
        self.walk(&mut |stage| {
            if let Self::Choice(rewrites) = stage {
                first = first.or(rewrites.first());
            }
        });
        first
    }
}

impl Actions {
    /// Every rule, by its number.
    pub fn rewrites(&self) -> Vec<&Rewrite> {
        self.actions.iter().flat_map(|action| action.stage.rewrites()).collect()
    }
}
