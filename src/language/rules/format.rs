//! What an input file holds.

use super::{Expr, TileId, Type, Value};
use crate::base::geometry::{Place, Shape};

/// What an input file holds, in order.
#[derive(Debug, Default)]
pub struct Format {
    /// Every header value, by the index that [`super::Atom::Header`] holds.
    pub fields: Vec<HeaderField>,
    /// Every field that is read for places, with its name, by [`ReadField::index`].
    pub place_fields: Vec<(String, ReadField)>,
    /// What is read once, before the cases. These are header values only.
    pub preamble: Vec<InputStep>,
    pub cases: Cases,
    /// What is read for each case. Exactly one step is a grid, and any layers and points come after it.
    pub steps: Vec<InputStep>,
    /// The symbol of each `points` that has an `on`, and the symbol that the rows promise to hold there.
    pub beneath_points: Vec<[(TileId, u32); 2]>,
    /// Whether the rows of the grid run together on one line.
    pub is_on_one_line: bool,
    /// A line that opens with one of these reads as a blank one.
    pub comments: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct HeaderField {
    pub name: String,
    /// A number, a heading, or a list of either.
    pub sort: Type,
    /// Whether anything but the format and the limits reads it.
    pub matters: bool,
    /// The value given with `--set`, which replaces the one that is read.
    pub supplied: Option<Value>,
}

/// A field that the input gives to some places: by a layer, a side, points or a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ReadField {
    pub index: usize,
    pub sort: FieldSort,
    /// Whether it belongs to places of the rim, and to no cell.
    pub is_at_sides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldSort {
    Number,
    Heading,
    /// Of numbers.
    List,
}

impl FieldSort {
    pub fn of_word(is_heading: bool) -> Self {
        if is_heading { Self::Heading } else { Self::Number }
    }
}

impl From<FieldSort> for Type {
    fn from(sort: FieldSort) -> Self {
        match sort {
            FieldSort::Number => Self::Number,
            FieldSort::Heading => Self::Heading,
            FieldSort::List => Self::List(&Self::Number),
        }
    }
}

#[derive(Debug, Default)]
pub enum Cases {
    #[default]
    One,
    Counted(Expr),
    /// Up to a line with these words, or the end.
    Until(Vec<String>),
    ToEnd,
}

#[derive(Debug)]
pub enum InputStep {
    /// One `read` of numbers and headings: the indices of its header values.
    Read(Vec<usize>),
    /// `read list` or `read headings`: the index of its header value.
    List(usize),
    Sides(ReadField, Vec<Side>),
    /// The rows and the columns, unless the grid runs to a blank line.
    Grid {
        size: Option<[Expr; 2]>,
        layout: Layout,
    },
    Layer(ReadField, Layout),
    Points(Points),
}

#[derive(Debug)]
pub struct Points {
    pub count: Expr,
    /// The symbol, with its offset, to write on each.
    pub symbol: Option<(TileId, u32)>,
    /// The words of one point. One is its row and one its column.
    pub parts: Vec<PointPart>,
    /// The number of the first row, and of the first column.
    pub first: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointPart {
    Row,
    Col,
    Field(ReadField),
}

impl Points {
    pub fn fields(&self) -> impl Iterator<Item = ReadField> {
        self.parts.iter().filter_map(|part| if let PointPart::Field(field) = part { Some(*field) } else { None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Chars,
    Words,
    /// Nothing is read: every cell holds this symbol, at this offset.
    Filled(TileId, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["top", "bottom", "left", "right"][self as usize]
    }

    /// 0 if it has a place for each row, and 1 if for each column.
    pub fn axis(self) -> usize {
        usize::from(matches!(self, Self::Top | Self::Bottom))
    }

    /// Its places, rightwards or downwards.
    pub fn places(self, shape: Shape) -> impl ExactSizeIterator<Item = Place> {
        (1..[shape.rows, shape.cols][self.axis()] + 1).map(move |at| match self {
            Self::Top => shape.place(0, at),
            Self::Bottom => shape.place(shape.rows + 1, at),
            Self::Left => shape.place(at, 0),
            Self::Right => shape.place(at, shape.cols + 1),
        })
    }
}

impl Format {
    /// The header values that are read once, for all the cases.
    pub fn shared_fields(&self) -> impl Iterator<Item = usize> {
        self.preamble.iter().flat_map(InputStep::header_values).copied()
    }

    pub fn field_name(&self, field: ReadField) -> &str {
        &self.place_fields[field.index].0
    }

    /// The symbol that a point has to be written over, if the format says.
    pub fn beneath(&self, point: (TileId, u32)) -> Option<(TileId, u32)> {
        self.beneath_points.iter().find(|[symbol, _]| *symbol == point).map(|[_, beneath]| *beneath)
    }

    pub fn points(&self) -> impl Iterator<Item = &Points> {
        self.steps.iter().filter_map(|step| if let InputStep::Points(points) = step { Some(points) } else { None })
    }

    /// Whether an input may hold several boards.
    pub fn has_cases(&self) -> bool {
        !matches!(self.cases, Cases::One)
    }

    pub fn reads_rows(&self) -> bool {
        !matches!(self.layout(), Layout::Filled(..))
    }

    /// Whether there is anything to read that `--set` has not supplied.
    pub fn needs_input(&self) -> bool {
        self.reads_rows()
            || !matches!(self.cases, Cases::One)
            || self.fields.iter().any(|field| field.supplied.is_none())
            || self
                .steps
                .iter()
                .any(|step| matches!(step, InputStep::Points(_) | InputStep::Sides(..) | InputStep::Layer(..)))
    }

    pub fn layout(&self) -> Layout {
        self.grid().map_or(Layout::Chars, |(_, layout)| layout)
    }

    /// What stands between two rows of a board whose cells have `gap` between them.
    pub fn row_end<'a>(&self, gap: &'a str) -> &'a str {
        if self.is_on_one_line { gap } else { "\n" }
    }

    /// The grid's `R by C`, unless it runs to a blank line.
    pub fn written_size(&self) -> Option<&[Expr; 2]> {
        self.grid()?.0
    }

    fn grid(&self) -> Option<(Option<&[Expr; 2]>, Layout)> {
        self.steps.iter().find_map(|step| {
            if let InputStep::Grid { size, layout } = step { Some((size.as_ref(), *layout)) } else { None }
        })
    }
}

impl InputStep {
    pub fn header_values(&self) -> &[usize] {
        match self {
            Self::Read(fields) => fields,
            Self::List(field) => std::slice::from_ref(field),
            Self::Sides(..) | Self::Grid { .. } | Self::Layer(..) | Self::Points(_) => &[],
        }
    }
}
