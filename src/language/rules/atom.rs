//! The expressions that have no parts.

use super::{KindId, Measure, NameId, Needs, ReadField, ThingAtom, Type};
use crate::language::builtins::Subject;

/// An expression with no parts, whose value comes from the board or from a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Likewise its symbol.
    Symbol {
        by_place: bool,
    },
    /// A field that the input gives.
    Field(ReadField),
    Adjacent,
    /// The cell's number, or that of its part, in the chosen field with this index.
    Chosen(usize),
    /// Whether the cell is linked to the enclosing one, in the chosen field with this index.
    Link(usize),
    Heading,
    Price,
    Measure(Measure),
    Thing(ThingAtom),
    /// The commonest uses of `start.X` and `finish.X`; infinite where there is no route.
    End(End, EndPart),
}

/// An end of the cheapest route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Start,
    Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EndPart {
    Row,
    Col,
    Value,
    Heading,
}

impl Atom {
    /// The type. It is a number for `answer` and for header values, whose true types the spec gives.
    pub fn sort(self) -> Type {
        match self {
            Self::Solvable | Self::Kind(_) | Self::Piece(_) | Self::Rim | Self::Adjacent => Type::Condition,
            Self::Heading | Self::End(_, EndPart::Heading) => Type::Heading,
            Self::Symbol { .. } => Type::Symbol,
            Self::Thing(atom) => atom.sort(),
            Self::Chosen(_) => Type::Number,
            Self::Link(_) => Type::Condition,
            Self::Field(field) => field.sort.into(),
            Self::Header(_) | Self::Rows | Self::Cols | Self::Case | Self::Answer | Self::Total(_) => Type::Number,
            Self::Register(_) | Self::Row | Self::Col | Self::Value { .. } | Self::Price | Self::End(..) => {
                Type::Number
            }
            Self::Measure(measure) => match measure.row().subject {
                Subject::Board(sort) | Subject::Cell(sort) => sort,
                Subject::States => unreachable!("no word stands for states"),
            },
        }
    }

    pub fn needs(self) -> Needs {
        match self {
            Self::Header(_) | Self::Rows | Self::Cols | Self::Case => Needs::HEADER,
            Self::Answer | Self::Solvable => Needs::ANSWER,
            Self::Total(_) => Needs::TOTALS,
            Self::Register(_) => Needs::REGISTERS,
            Self::Kind(_) | Self::Rim | Self::Value { by_place: false } | Self::Symbol { by_place: false } => {
                Needs::TILE
            }
            Self::Piece(_) => Needs::TILE | Needs::PIECES,
            Self::Row | Self::Col | Self::Value { by_place: true } | Self::Symbol { by_place: true } => Needs::PLACE,
            Self::Field(_) => Needs::PLACE,
            Self::Adjacent => Needs::PLACE | Needs::OUTER,
            Self::Chosen(_) => Needs::PLACE | Needs::CHOSEN,
            Self::Link(_) => Needs::PLACE | Needs::OUTER | Needs::CHOSEN,
            Self::Heading => Needs::HEADING,
            Self::Thing(atom) => atom.needs(),
            Self::Price => Needs::BOARD | Needs::PIECES,
            Self::Measure(measure) => match measure.row().subject {
                Subject::Cell(_) => measure.row().traces | Needs::PLACE,
                Subject::Board(_) | Subject::States => measure.row().traces,
            },
            Self::End(..) => Needs::TRAVELLER,
        }
    }

    /// Whether some places do not have it, so that `has` may ask.
    pub fn can_be_missing(self) -> bool {
        matches!(self, Self::Chosen(_) | Self::Field(_) | Self::Thing(ThingAtom::Value(..)))
    }

    /// Whether it is a field of the rim, so that a function that mentions it visits the rim.
    pub fn is_side_field(self) -> bool {
        matches!(self, Self::Field(field) if field.is_at_sides)
    }

    /// Whether it is a condition that only a neighbour of the enclosing cell can meet.
    pub fn is_adjacency(self) -> bool {
        matches!(self, Self::Adjacent | Self::Link(_))
    }
}
