//! Expressions, compiled to read the board directly.
//!
//! Every value is an integer: a condition is 0 or 1, and a heading is as a thing carries it. Whatever has no such
//! form, or meets an error, is left to the scene, which evaluates it on a copy of the state.

use std::cell::{Cell, OnceCell};

use num_integer::Integer;

use super::board::{Content, TokenBoard};
use super::fold::Folded;
use crate::engines::actions::local::{Reads, reads_bound_names};
use crate::engines::{Attempt, Decline, speculate};
use crate::language::rules::{
    Arithmetic, Atom, Carries, Comparison, Expr, Function, Locator, Needs, RIM, ThingAtom, ThingSet, Type, Value,
};
use crate::meaning::{At, Scene};

pub const INFINITE: i64 = i64::MAX;
const UNKNOWN: i64 = i64::MIN;
/// On a larger board, a table by place would cost more than it saves.
const MOST_TABULATED: usize = 1 << 20;

pub struct StateFormula<'a> {
    expr: &'a Expr,
    node: FormulaNode<'a>,
}

pub enum FormulaNode<'a> {
    Constant(i64),
    /// What no state changes, worked out for each tile or each place when it is first asked for.
    ByTile(&'a Expr, Box<[Cell<i64>]>),
    ByPlace(&'a Expr, OnceCell<Box<[Cell<i64>]>>),
    Fixed(&'a Expr),
    InScene(&'a Expr),
    Thing(ThingSet),
    ThingValue(ThingSet),
    Mark(ThingSet),
    MarkValue(ThingSet),
    Empty,
    Bound(usize),
    Register(usize),
    Member(Box<Self>, usize),
    Heading,
    Not(Box<Self>),
    If(Box<[Self; 3]>),
    Compare(Comparison, Box<[Self; 2]>),
    Arithmetic(Arithmetic, Box<[Self; 2]>),
    Abs(Box<Self>),
    Extreme(Function, Box<[Self; 2]>),
    Opposite(Box<Self>),
    Outer(Box<Self>),
    Step {
        heading_and_inner: Box<[Self; 2]>,
        keeps_heading: bool,
        is_false_off_board: bool,
    },
    Fold(Box<Folded<'a>>),
}

/// What a formula reads, besides the cell.
#[derive(Clone, Copy)]
pub struct FormulaInputs<'r, 'a> {
    pub board: &'r TokenBoard<'a>,
    pub bound: &'r [i64],
}

fn encoded(value: &Value) -> Option<i64> {
    match value {
        Value::Bool(holds) => Some((*holds).into()),
        Value::Infinite => Some(INFINITE),
        _ => Carries::held(value).filter(|&number| number != INFINITE && number != UNKNOWN),
    }
}

impl<'a> StateFormula<'a> {
    pub fn of(scene: &Scene, expr: &'a Expr) -> Self {
        Self { expr, node: FormulaNode::of(scene, expr) }
    }

    pub fn is_true(&self) -> bool {
        matches!(self.node, FormulaNode::Constant(1))
    }

    #[inline]
    pub fn value(&self, reader: FormulaInputs, at: &At) -> Attempt<i64> {
        self.node.value(reader, at).map_or_else(|| self.by_scene(reader, at), Ok)
    }

    #[inline]
    pub fn holds(&self, reader: FormulaInputs, at: &At) -> Attempt<bool> {
        Ok(self.is_true() || self.value(reader, at)? == 1)
    }

    #[cold]
    fn by_scene(&self, FormulaInputs { board, bound }: FormulaInputs, at: &At) -> Attempt<i64> {
        board.view().holdings.bind(bound);
        let value = speculate(board.view().value_at(self.expr, at.holding(board.registers)))?;
        encoded(&value).ok_or(Decline::because("a number is too large").into())
    }
}

impl<'a> FormulaNode<'a> {
    pub fn of(scene: &Scene, expr: &'a Expr) -> Self {
        let needs = expr.needs();
        if Reads::of(scene.problem.rules, expr) != Reads::Nothing || reads_bound_names(expr) {
            return Self::compiled(scene, expr).unwrap_or(Self::InScene(expr));
        }
        let constant = (!needs.any(Needs::VIEWPOINT)).then(|| encoded(&scene.value(expr).ok()?)).flatten();
        match constant {
            Some(constant) => Self::Constant(constant),
            None if needs.any(Needs::HEADING | Needs::ENCLOSING) => {
                Self::compiled(scene, expr).unwrap_or(Self::Fixed(expr))
            }
            None if !needs.any(Needs::PLACE) => Self::ByTile(expr, vec![Cell::new(UNKNOWN); scene.counts.len()].into()),
            None if scene.tiles.len() <= MOST_TABULATED => Self::ByPlace(expr, OnceCell::new()),
            None => Self::Fixed(expr),
        }
    }

    fn compiled(scene: &Scene, expr: &'a Expr) -> Option<Self> {
        let one = |part: &'a Expr| Self::of(scene, part);
        let two = |first: &'a Expr, second: &'a Expr| Box::new([one(first), one(second)]);
        let is_mark = |things: ThingSet| scene.problem.rules.things[things.first().index()].is_mark;
        let is_there = |things| if is_mark(things) { Self::Mark(things) } else { Self::Thing(things) };
        let is_coded =
            |part| matches!(scene.problem.puzzle.sort_of(part), Type::Number | Type::Condition | Type::Heading);
        Some(match expr {
            Expr::Atom(Atom::Thing(atom)) => match *atom {
                ThingAtom::Is(things) => is_there(things),
                ThingAtom::Value(things, _) if is_mark(things) => Self::MarkValue(things),
                ThingAtom::Value(things, _) => Self::ThingValue(things),
                ThingAtom::Empty => Self::Empty,
                ThingAtom::Bound(number, _) => Self::Bound(number.into()),
                ThingAtom::Values(..) => return None,
            },
            Expr::Has(inner) if let Expr::Atom(Atom::Thing(ThingAtom::Value(things, _))) = **inner => is_there(things),
            Expr::Atom(Atom::Register(register)) => Self::Register(*register),
            Expr::Atom(Atom::Heading) => Self::Heading,
            Expr::Member(number, set) => Self::Member(Box::new(one(number)), *set),
            Expr::Not(inner) => Self::Not(Box::new(one(inner))),
            Expr::And(both) => Self::If(Box::new([one(&both[0]), one(&both[1]), Self::Constant(0)])),
            Expr::Or(both) => Self::If(Box::new([one(&both[0]), Self::Constant(1), one(&both[1])])),
            Expr::If(parts) => Self::If(Box::new(parts.each_ref().map(one))),
            Expr::Compare(comparison, both) if is_coded(&both[0]) => {
                Self::Compare(*comparison, two(&both[0], &both[1]))
            }
            Expr::Arithmetic(operator, both, _) => Self::Arithmetic(*operator, two(&both[0], &both[1])),
            Expr::Call(Function::Abs, number, _) => Self::Abs(Box::new(one(&number[0]))),
            Expr::Call(function @ (Function::Min | Function::Max), both, _) => {
                Self::Extreme(*function, two(&both[0], &both[1]))
            }
            Expr::Call(Function::Opposite, heading, _) => Self::Opposite(Box::new(one(&heading[0]))),
            Expr::Elsewhere(there) => match &there.place {
                Locator::Outer => Self::Outer(Box::new(one(&there.inner))),
                Locator::Step { heading, keeps_heading } => Self::Step {
                    heading_and_inner: two(heading, &there.inner),
                    keeps_heading: *keeps_heading,
                    is_false_off_board: there.is_false_off_board(),
                },
                Locator::Pair(_) | Locator::End(_) => return None,
            },
            Expr::Aggregate(aggregate) => Self::Fold(Box::new(Folded::of(scene, aggregate)?)),
            _ => return None,
        })
    }

    /// `None` if the scene has to take the whole expression.
    pub fn value(&self, reader: FormulaInputs, at: &At) -> Option<i64> {
        let FormulaInputs { board, bound } = reader;
        let scene = board.scene;
        let content = || if at.tile == RIM { Content::NONE } else { board.cells.get(at.place) };
        let mark = |things: &ThingSet| {
            let here = if at.tile == RIM { &[] } else { board.marks_at(at.place) };
            here.iter().map(|token| token.content()).find(|content| content.is_among(*things))
        };
        let fixed = |expr| encoded(&scene.value_at(expr, *at).ok()?);
        let tabulated = |expr, kept: &Cell<i64>| {
            if kept.get() == UNKNOWN {
                kept.set(fixed(expr)?);
            }
            Some(kept.get())
        };
        let finite = |node: &Self| node.value(reader, at).filter(|&number| number != INFINITE);
        Some(match self {
            Self::Constant(constant) => *constant,
            Self::ByTile(expr, _) | Self::ByPlace(expr, _) if at.tile == RIM => fixed(expr)?,
            Self::ByTile(expr, table) => tabulated(expr, &table[usize::from(at.tile)])?,
            Self::ByPlace(expr, table) => tabulated(
                expr,
                &table.get_or_init(|| vec![Cell::new(UNKNOWN); scene.tiles.len()].into())[at.place.index()],
            )?,
            Self::Fixed(expr) => fixed(expr)?,
            Self::InScene(expr) => {
                board.view().holdings.bind(bound);
                encoded(&board.view().value_at(expr, at.holding(board.registers)).ok()?)?
            }
            Self::Thing(things) => content().is_among(*things).into(),
            Self::ThingValue(things) => {
                Some(content()).filter(|content| content.is_among(*things)).map_or(0, Content::value)
            }
            Self::Mark(things) => mark(things).is_some().into(),
            Self::MarkValue(things) => mark(things).map_or(0, Content::value),
            Self::Empty => (content() == Content::NONE && !scene.problem.rules.piece(at.tile).blocks()).into(),
            Self::Bound(number) => bound[*number],
            Self::Register(register) => {
                Some(scene.problem.registers[*register].get(board.registers)).filter(|&held| held != INFINITE)?
            }
            Self::Member(number, set) => {
                scene.problem.registers[*set].contains(board.registers, &Value::Int(finite(number)?)).into()
            }
            Self::Heading => at.heading.map_or(0, |heading| heading.index() as i64 + 1),
            Self::Not(inner) => 1 - inner.value(reader, at)?,
            Self::If(parts) => parts[if parts[0].value(reader, at)? == 1 { 1 } else { 2 }].value(reader, at)?,
            Self::Compare(comparison, both) => {
                comparison.accepts(both[0].value(reader, at)?.cmp(&both[1].value(reader, at)?)).into()
            }
            Self::Arithmetic(operator, both) => applied(finite(&both[0])?, *operator, finite(&both[1])?)?,
            Self::Abs(number) => finite(number)?.checked_abs().filter(|&number| number != INFINITE)?,
            Self::Extreme(Function::Min, both) => both[0].value(reader, at)?.min(both[1].value(reader, at)?),
            Self::Extreme(_, both) => both[0].value(reader, at)?.max(both[1].value(reader, at)?),
            Self::Opposite(heading) => (Some(heading.value(reader, at)?).filter(|&code| code > 0)? + 3) % 8 + 1,
            Self::Outer(inner) => inner.value(reader, at.enclosing?)?,
            Self::Step { heading_and_inner, keeps_heading, is_false_off_board } => {
                let [heading, inner] = &**heading_and_inner;
                let heading =
                    Carries::Heading.value(heading.value(reader, at)?).to_heading().filter(|_| at.tile != RIM)?;
                let there = scene.at(scene.problem.topology.step(at.place, heading));
                if there.tile == RIM && *is_false_off_board {
                    return Some(0);
                }
                let there = if there.tile == RIM { scene.at_position(scene.position_of(there)) } else { there };
                inner.value(
                    reader,
                    &at.enclose(At { heading: if *keeps_heading { at.heading } else { Some(heading) }, ..there }),
                )?
            }
            Self::Fold(folded) => folded.value(reader, at)?,
        })
    }
}

pub fn applied(left: i64, operator: Arithmetic, right: i64) -> Option<i64> {
    let result = match operator {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide => (right > 0).then(|| Integer::div_floor(&left, &right)),
        Arithmetic::Remainder => (right > 0).then(|| left.mod_floor(&right)),
    };
    result.filter(|&number| number != INFINITE)
}
