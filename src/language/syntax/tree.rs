//! The syntax tree: a spec as written, with spans.

use std::cmp::Ordering;

pub use super::actions::{
    StageKind, WrittenAction, WrittenHeld, WrittenPattern, WrittenRewrite, WrittenSpot, WrittenStage,
};
use crate::base::error::Span;

/// A piece of text and where it stands: a name, or the inside of a quoted symbol or string.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub statements: Vec<Statement>,
    /// The text of whatever could not be parsed. Names in it may well be declared there.
    pub unparsed: Vec<String>,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Title(Word),
    Input(Vec<InputItem>),
    Cells(Vec<LegendLine>),
    Piece(Word, Vec<Trait>),
    Headings(Word),
    Spell(Vec<(Word, Word)>),
    Moves(Vec<TableRow>),
    Register {
        name: Word,
        is_set: bool,
        range: Expression,
        first: Option<Expression>,
    },
    Expect(Expression, Option<WrittenTemplate>),
    Limit(Expression),
    Require(Expression),
    Definition(Word, Expression),
    Start(Endpoint),
    Finish(Endpoint),
    Place {
        count: Option<Expression>,
        options: Vec<PieceOption>,
        on: Expression,
    },
    Choose {
        name: Word,
        domain: Expression,
        on: Option<Expression>,
    },
    Goal(Box<WrittenGoal>),
    Things(Vec<Word>, Option<PieceOption>),
    Marks(Vec<Word>),
    Action(Box<WrittenAction>),
    Follow(Vec<Word>),
    /// The `finish` of a spec with actions.
    Ending {
        after: Option<Expression>,
        condition: Option<Expression>,
    },
}

#[derive(Debug)]
pub struct InputItem {
    pub kind: InputKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum InputKind {
    /// Each name, and whether it is read as a heading.
    Read(Vec<(Word, bool)>),
    /// `read list`, or with `true`, `read headings`.
    ReadList(Word, bool),
    /// A `read` or a `read list`, and the sides after its `at`.
    AtSides(Box<InputKind>, Vec<Word>),
    Grid {
        size: Option<[Expression; 2]>,
        contents: GridContents,
        is_on_one_line: bool,
    },
    Layer(Word, GridContents),
    Points(WrittenPoints),
    Cases(CaseCount, Vec<InputItem>),
    Comments(Word),
}

#[derive(Debug)]
pub struct WrittenPoints {
    pub count: Expression,
    pub symbol: Option<Word>,
    /// The symbol after `on`.
    pub beneath: Option<Word>,
    /// Each name after `as`, and whether it is read as a heading.
    pub parts: Vec<(Word, bool)>,
    /// The number after `from`.
    pub first: Option<Word>,
}

#[derive(Debug)]
pub enum CaseCount {
    Counted(Expression),
    Until(Word),
    ToEnd,
}

#[derive(Debug)]
pub enum GridContents {
    Chars,
    Words,
    Filled(Word),
}

/// A line of the legend.
#[derive(Debug)]
pub struct LegendLine {
    /// None for the rim.
    pub symbols: Vec<Symbols>,
    pub kind: Word,
    pub chooses: bool,
    pub options: Vec<PieceOption>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Symbols {
    /// A symbol, with the other end if it starts a range.
    Plain(Word, Option<Word>),
    Pattern(Vec<WrittenSymbolPart>, Span),
}

#[derive(Debug)]
pub enum WrittenSymbolPart {
    Text(String),
    /// A field's name, and whether it is read as a heading.
    Hole(Word, bool),
}

#[derive(Debug)]
pub struct PieceOption {
    pub rotations: bool,
    pub traits: Vec<Trait>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Trait {
    pub kind: TraitKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum TraitKind {
    Named(Word),
    Table(Vec<TableRow>),
    Emit(Vec<Word>),
    Price(Expression),
    Shown(Word),
    Holds(Vec<WrittenHeld>),
    If(Expression),
    Cost(Expression),
    Before(Expression),
    Then(Vec<(Word, Change, Expression)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Assign,
    Add,
    Subtract,
}

#[derive(Debug)]
pub struct TableRow {
    /// Empty if the row serves every heading.
    pub headings: Vec<Word>,
    pub both_ways: bool,
    pub branches: Vec<TableBranch>,
    pub span: Span,
}

#[derive(Debug)]
pub struct TableBranch {
    pub moves: Vec<(MoveWord, Word)>,
    pub jumps: Vec<TableJump>,
    /// What follows `from`, if anything.
    pub origins: Vec<(Pick, Expression)>,
    /// Only `if`, `cost`, `before` and `then`.
    pub terms: Vec<Trait>,
}

#[derive(Debug)]
pub enum TableJump {
    By { rotations: bool, offset: Expression },
    To(Vec<(Pick, Expression)>),
}

/// The word, if any, before a move's direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveWord {
    Plain,
    Turn,
    Pivot,
}

/// What follows `start at` or `finish at`.
#[derive(Debug)]
pub struct Endpoint {
    pub any_place: bool,
    pub places: Vec<(Pick, Expression)>,
    pub any_heading: bool,
    pub headings: Vec<Word>,
    pub condition: Option<Expression>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Every,
    First,
    Last,
}

#[derive(Debug)]
pub struct WrittenGoal {
    pub name: Word,
    pub with: Vec<Statement>,
    pub question: WrittenQuestion,
    pub condition: Option<Expression>,
    pub prints: Option<WrittenTemplate>,
    pub fallback: Option<WrittenTemplate>,
}

#[derive(Debug)]
pub enum WrittenQuestion {
    Value(Expression),
    Minimize(Expression),
    Maximize(Expression),
    Count,
    Find,
    FindAll,
}

#[derive(Debug)]
pub struct WrittenTemplate {
    pub parts: Vec<WrittenTemplatePart>,
    pub span: Span,
}

#[derive(Debug)]
pub enum WrittenTemplatePart {
    Text(String),
    Hole(Expression),
    /// `{board: E}`.
    Cells(Expression),
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

impl Expression {
    /// Stands for text whose error has been reported.
    pub fn invalid(span: Span) -> Self {
        Self { kind: ExpressionKind::Invalid, span }
    }
}

#[derive(Debug)]
pub enum ExpressionKind {
    /// Something that has been reported already.
    Invalid,
    Number(i64),
    Symbol(String),
    /// A word, or a phrase such as `on best route`.
    Name(String),
    /// `(row, col)`.
    Pair(Box<[Expression; 2]>),
    /// `P.X`.
    Dot(Box<[Expression; 2]>),
    /// `L[I]`.
    Index(Box<[Expression; 2]>),
    Call(Box<Call>),
    /// The condition, and the two branches.
    If(Box<[Expression; 3]>),
    Has(Box<Expression>),
    Same(Box<Expression>),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
}

/// A function's name and all that stands in its brackets.
#[derive(Debug)]
pub struct Call {
    pub name: Word,
    /// What follows `each`.
    pub each: Option<Expression>,
    pub along: Option<Along>,
    /// The first argument. After `each` or `along` it is the filter, which may be left out.
    pub first: Option<Expression>,
    /// What follows a colon.
    pub body: Option<Expression>,
    /// What follows commas.
    pub others: Vec<Expression>,
}

#[derive(Debug)]
pub struct Along {
    pub headings: Vec<Word>,
    pub stop: Option<Expression>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    In,
    Range,
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// Whether it holds when the left side is less, when it is equal, and when it is greater.
    pub fn acceptance(self) -> [bool; 3] {
        [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| self.accepts(order))
    }

    /// The comparison that says the same with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }

    /// The comparison that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// Whether the comparison holds between two values that are in this order.
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}
