//! Things and marks, and the expressions that ask about them.

use super::{Expr, Needs, Type, Value};
use crate::base::geometry::Heading;

/// An index into [`super::Rules::things`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThingId(pub u8);

/// Some solid things, or one mark: a bit for each [`ThingId`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ThingSet(pub u64);

/// What a `thing` or a `mark` statement declares.
#[derive(Clone, Debug)]
pub struct Thing {
    pub name: String,
    pub is_mark: bool,
    pub carries: Carries,
    /// What light meets in place of the ground, as an index into [`super::Rules::pieces`].
    pub piece: Option<usize>,
    pub shown: Option<String>,
}

/// The type of a thing's value. A state holds either as an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Carries {
    #[default]
    Number,
    /// Held as its index plus one, so that a thing that was given no value has no heading.
    Heading,
}

/// One item of a piece's `holds`.
#[derive(Clone, Debug, PartialEq)]
pub struct Held {
    pub thing: ThingId,
    /// It may read the header and the cell.
    pub value: Option<Expr>,
    pub is_joined: bool,
}

/// An expression with no parts that reads a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ThingAtom {
    /// One of these is on the cell.
    Is(ThingSet),
    /// Its value, which for a mark is the least.
    Value(ThingSet, Carries),
    /// The list of a mark's values on the cell.
    Values(ThingId, Carries),
    Empty,
    /// The value that a pattern has bound to the name with this number.
    Bound(u8, Carries),
}

impl ThingId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl ThingSet {
    pub fn only(thing: ThingId) -> Self {
        Self(1 << thing.0)
    }

    pub fn contains(self, thing: ThingId) -> bool {
        self.0 >> thing.0 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = ThingId> + Clone {
        crate::base::bits::ones(self.0).map(|index| ThingId(index as u8))
    }

    /// The first member. A set that the checker made has one.
    pub fn first(self) -> ThingId {
        ThingId(self.0.trailing_zeros() as u8)
    }
}

impl super::Rules {
    /// The things that are not marks.
    pub fn solid_things(&self) -> ThingSet {
        let solid = self.things.iter().enumerate().filter(|(_, thing)| !thing.is_mark);
        ThingSet(solid.map(|(index, _)| 1 << index).sum())
    }
}

impl Carries {
    pub fn sort(self) -> Type {
        match self {
            Self::Number => Type::Number,
            Self::Heading => Type::Heading,
        }
    }

    /// The value that a state holds as this integer.
    pub fn value(self, held: i64) -> Value {
        match (self, held) {
            (Self::Number, _) => Value::Int(held),
            (Self::Heading, 0) => Value::Nothing,
            (Self::Heading, _) => Value::Heading(Heading::from_index(held as usize - 1)),
        }
    }

    /// The integer that a state holds for a value, unless that is infinite or too large.
    pub fn held(value: &Value) -> Option<i64> {
        let heading = value.to_heading().map(|heading| heading.index() as i64 + 1);
        heading.or_else(|| value.to_int()).or_else(|| matches!(value, Value::Nothing).then_some(0))
    }
}

impl ThingAtom {
    pub fn sort(self) -> Type {
        match self {
            Self::Is(_) | Self::Empty => Type::Condition,
            Self::Value(_, carries) | Self::Bound(_, carries) => carries.sort(),
            Self::Values(_, Carries::Number) => Type::List(&Type::Number),
            Self::Values(_, Carries::Heading) => Type::List(&Type::Heading),
        }
    }

    /// Pieces fill the first state. A bound name is like a register: it changes within one scene.
    pub fn needs(self) -> Needs {
        match self {
            Self::Is(_) | Self::Value(..) | Self::Values(..) | Self::Empty => Needs::PLACE | Needs::PIECES,
            Self::Bound(..) => Needs::REGISTERS,
        }
    }
}

impl From<ThingAtom> for Expr {
    fn from(atom: ThingAtom) -> Self {
        Self::Atom(super::Atom::Thing(atom))
    }
}
