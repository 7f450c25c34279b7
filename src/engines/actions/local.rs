//! How much of a state an expression reads.

use crate::base::error::Result;
use crate::language::rules::{Atom, Context, Expr, Measure, Piece, Range, Rules, Table, ThingAtom, ThingId, Value};
use crate::meaning::{At, Scene};

/// The solid things, or one mark. A cell has at most one item of a layer, if the mark has no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemLayer {
    Solid,
    Mark(ThingId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// It has one value in all states, given the bound names.
    Nothing,
    /// Only what one layer has on the current cell.
    OwnCell(ItemLayer),
    More,
}

impl ItemLayer {
    pub fn of(rules: &Rules, thing: ThingId) -> Self {
        if rules.things[thing.index()].is_mark { Self::Mark(thing) } else { Self::Solid }
    }
}

impl Reads {
    pub fn of(rules: &Rules, expr: &Expr) -> Self {
        match expr {
            Expr::Atom(Atom::Thing(atom)) => match *atom {
                ThingAtom::Is(things) | ThingAtom::Value(things, _) => {
                    Self::OwnCell(ItemLayer::of(rules, things.first()))
                }
                ThingAtom::Empty => Self::OwnCell(ItemLayer::Solid),
                ThingAtom::Values(..) => Self::More,
                ThingAtom::Bound(..) => Self::Nothing,
            },
            Expr::Has(inner) if matches!(**inner, Expr::Atom(_)) => Self::of(rules, inner),
            Expr::Not(_)
            | Expr::And(_)
            | Expr::Or(_)
            | Expr::Compare(..)
            | Expr::Arithmetic(..)
            | Expr::If(_)
            | Expr::Call(..) => expr.operands().iter().map(|part| Self::of(rules, part)).fold(Self::Nothing, Self::and),
            _ if reads_things(rules, expr) || reads_registers(expr) => Self::More,
            _ => Self::Nothing,
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            _ if self == other => self,
            _ => Self::More,
        }
    }
}

fn any_part(expr: &Expr, test: impl Fn(&Expr) -> bool) -> bool {
    let mut is_found = false;
    expr.walk(&mut |part| is_found |= test(part));
    is_found
}

fn is_about_things(atom: Atom) -> bool {
    matches!(atom, Atom::Thing(atom) if !matches!(atom, ThingAtom::Bound(..)))
}

/// Whether the things can change where light goes.
pub fn things_steer_light(rules: &Rules) -> bool {
    let branches = rules.pieces.iter().filter_map(Piece::table).flat_map(Table::branches);
    rules.things.iter().any(|thing| thing.piece.is_some())
        || branches.flat_map(|branch| branch.whereabouts()).any(|expr| expr.any_atom(&mut is_about_things))
}

/// Whether the things or the marks can change an expression.
pub fn reads_things(rules: &Rules, expr: &Expr) -> bool {
    let follows_light = |part: &Expr| {
        matches!(part, Expr::Atom(Atom::Measure(Measure::Lit | Measure::Hit)))
            || matches!(part, Expr::Aggregate(line) if matches!(line.range, Range::Sight { .. }))
    };
    expr.any_atom(&mut is_about_things) || any_part(expr, follows_light) && things_steer_light(rules)
}

pub fn reads_registers(expr: &Expr) -> bool {
    any_part(expr, |part| matches!(part, Expr::Member(..) | Expr::Atom(Atom::Register(_))))
}

pub fn reads_bound_names(expr: &Expr) -> bool {
    expr.any_atom(&mut |atom| matches!(atom, Atom::Thing(ThingAtom::Bound(..))))
}

/// Evaluates what is [`Reads::OwnCell`], supposing that the layer has this on the cell.
pub struct Supposing<'a> {
    pub scene: &'a Scene<'a>,
    pub at: At<'a>,
    /// A thing and its value.
    pub item: Option<(ThingId, i64)>,
}

impl Context for Supposing<'_> {
    fn atom(&self, atom: Atom) -> Result<Value> {
        let among = |things: crate::language::rules::ThingSet| self.item.filter(|(thing, _)| things.contains(*thing));
        Ok(match atom {
            Atom::Thing(ThingAtom::Is(things)) => Value::Bool(among(things).is_some()),
            Atom::Thing(ThingAtom::Value(things, carries)) => {
                carries.value(among(things).map_or(0, |(_, value)| value))
            }
            Atom::Thing(ThingAtom::Empty) => {
                Value::Bool(self.item.is_none() && !self.scene.problem.rules.piece(self.at.tile).blocks())
            }
            _ => self.scene.value_at(&Expr::Atom(atom), self.at)?,
        })
    }

    fn compound(&self, expr: &Expr) -> Result<Value> {
        match expr {
            Expr::Has(inner) if let Expr::Atom(Atom::Thing(ThingAtom::Value(things, _))) = **inner => {
                self.atom(Atom::Thing(ThingAtom::Is(things)))
            }
            _ => self.scene.value_at(expr, self.at),
        }
    }
}
