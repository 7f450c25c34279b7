//! What a cell of `{board}` may look like, and which choices a printed board leaves open.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use super::output::{Output, OutputCursor};
use super::pattern::OutputPattern;
use crate::answers::solve::{drawn_cell, link_glyph};
use crate::base::geometry::{Heading, Headings, Place};
use crate::base::order::sort_by_numbers;
use crate::language::rules::{Domain, TileId, Value};
use crate::meaning::{Choice, Config, Problem};

/// Digits in a chosen number.
const MOST_DIGITS: usize = 19;

/// Why a cell is drawn as it is, in the order in which `{board}` tries them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DrawnAs {
    Shown(TileId),
    Links(Headings),
    Number(i64),
    /// Its symbol. `has_value` says that a lone link would not show.
    Symbol {
        has_value: bool,
    },
    /// What things have left there, which says nothing about a choice.
    Things,
}

/// One way to read a printed cell.
#[derive(Clone, Copy)]
pub struct Drawn {
    pub mark: DrawnAs,
    /// On a board with links, whether its padding is one.
    pub links_right: bool,
}

impl OutputPattern<'_> {
    /// The lowest and the highest number that a cell may be drawn as.
    pub fn drawn_range(&self, cell: Place) -> Option<[i64; 2]> {
        let open = self.problem.open_fields.first().filter(|open| open.cells.contains(cell))?;
        match self.problem.rules.chosen[0].domain {
            Domain::Numbers(_) => Some(open.ranges[open.ranges.partition_point(|(other, _)| *other < cell)].1),
            Domain::Parts => Some([1, self.problem.shape.cell_count() as i64]),
            Domain::Links => None,
        }
    }

    /// The texts, numbers aside, that a cell may be drawn as.
    pub fn marks(&self, cell: Place) -> Vec<(DrawnAs, Cow<'_, str>)> {
        let problem = self.problem;
        if !problem.rules.things.is_empty() {
            return self.symbols().iter().map(|text| (DrawnAs::Things, text.into())).collect();
        }
        let (shown, plain): (Vec<_>, Vec<_>) =
            problem.options_at(cell).partition(|&tile| problem.rules.piece(tile).shown.is_some());
        let mut marks: Vec<_> =
            shown.into_iter().map(|tile| (DrawnAs::Shown(tile), drawn_cell(problem, cell, tile))).collect();
        let Some(&tile) = plain.first() else { return marks };
        let has_value = self.scene.cell_value(self.scene.at(cell)) != Value::Int(0);
        if self.drawn_range(cell).is_none() {
            marks.push((DrawnAs::Symbol { has_value }, drawn_cell(problem, cell, tile)));
        }
        let mut fields = problem.rules.chosen.iter().zip(&problem.open_fields);
        if fields.any(|(field, open)| matches!(field.domain, Domain::Links) && open.cells.contains(cell)) {
            let all = (1..=Headings::FOUR.0).map(Headings).filter(|&links| links & Headings::FOUR == links);
            let drawn = all.filter(|links| links.len() > 1 || !has_value);
            marks.extend(drawn.map(|links| (DrawnAs::Links(links), link_glyph(links).into())));
        }
        marks
    }

    /// On a board with links, each width that its widest cell may have.
    pub fn widths(&self) -> Vec<Option<usize>> {
        let problem = self.problem;
        if problem.rules.link_fields() == 0 || !problem.rules.things.is_empty() {
            return vec![None];
        }
        let (mut least, mut most) = (0, 0);
        for cell in problem.shape.cells() {
            let mut widths: Vec<usize> = self.marks(cell).iter().map(|(_, text)| text.width()).collect();
            widths.extend(self.drawn_range(cell).into_iter().flatten().flat_map(|end| [1, end.to_string().len()]));
            least = least.max(widths.iter().copied().min().unwrap_or(0));
            most = most.max(widths.iter().copied().max().unwrap_or(0));
        }
        (least..=most).map(Some).collect()
    }

    /// Hands over each way to draw a cell that the output goes on with, and the cursor after it.
    pub fn each_drawing(
        &self,
        cell: Place,
        output: Output,
        from: OutputCursor,
        mut take: impl FnMut(Drawn, OutputCursor),
    ) {
        let ends_row = self.problem.shape.coordinates(cell).1 == self.problem.shape.cols;
        let mut offer = |mark, text: &str| {
            let Some(end) = output.after(from, text) else { return };
            let Some(width) = self.width else { return take(Drawn { mark, links_right: false }, end) };
            let Some(spare) = width.checked_sub(text.width()) else { return };
            let spaces = if ends_row { String::new() } else { " ".repeat(spare + 1) };
            for (links_right, padding) in [(false, spaces), (true, "─".repeat(spare + 1))] {
                let agrees = !matches!(mark, DrawnAs::Links(links) if links.contains(Heading::RIGHT) != links_right);
                if let Some(end) = output.after(end, &padding).filter(|_| agrees) {
                    take(Drawn { mark, links_right }, end);
                }
            }
        };
        self.marks(cell).iter().for_each(|(mark, text)| offer(*mark, text));
        for (_, digits) in output.numbers(from, MOST_DIGITS) {
            match (digits.parse(), self.drawn_range(cell)) {
                _ if !self.problem.rules.things.is_empty() => offer(DrawnAs::Things, digits),
                (Ok(number), Some([low, high])) if (low..=high).contains(&number) => {
                    offer(DrawnAs::Number(number), digits)
                }
                _ => {}
            }
        }
    }
}

/// The boards of one reading. A solution that prints them makes only the choices that this allows.
pub struct DrawnBoards<'a> {
    problem: &'a Problem<'a>,
    /// Each way to read each cell, with its slot, in order of cell and then of slot.
    drawn: Vec<(Place, usize, Drawn)>,
}

impl<'a> DrawnBoards<'a> {
    pub fn new(problem: &'a Problem<'a>, mut drawn: Vec<(Place, usize, Drawn)>) -> Self {
        sort_by_numbers(&mut drawn, |&(cell, slot, _)| (cell.0.into(), slot as u64));
        Self { problem, drawn }
    }

    fn of_cell(&self, cell: Place) -> &[(Place, usize, Drawn)] {
        let rest = &self.drawn[self.drawn.partition_point(|(other, ..)| *other < cell)..];
        &rest[..rest.partition_point(|(other, ..)| *other == cell)]
    }

    /// The number that a cell is drawn as, if it can be read in no other way.
    fn number(&self, cell: Place) -> Option<i64> {
        let mut marks = self.of_cell(cell).iter().map(|(.., drawn)| drawn.mark);
        match marks.next()? {
            first @ DrawnAs::Number(number) => marks.all(|mark| mark == first).then_some(number),
            _ => None,
        }
    }

    pub fn allows(&self, cell: Place, choice: Choice) -> bool {
        let mut boards = self.of_cell(cell).chunk_by(|one, other| one.1 == other.1);
        boards.all(|ways| ways.iter().any(|&(.., drawn)| self.permits(drawn, cell, choice)))
    }

    fn permits(&self, Drawn { mark, links_right }: Drawn, cell: Place, choice: Choice) -> bool {
        let rules = self.problem.rules;
        match (choice, mark) {
            (_, DrawnAs::Things) => true,
            (Choice::Tile(tile), DrawnAs::Shown(shown)) => tile == shown,
            (Choice::Tile(tile), _) => rules.piece(tile).shown.is_none(),
            (Choice::Number { field: 0, number }, DrawnAs::Number(drawn)) => number == drawn,
            (Choice::Number { .. }, _) => true,
            (Choice::Join { field, heading, is_joined }, _) if matches!(rules.chosen[field].domain, Domain::Links) => {
                let is_drawn = match mark {
                    _ if heading == Heading::RIGHT => links_right,
                    DrawnAs::Links(links) => links.contains(heading),
                    DrawnAs::Symbol { has_value: false } => false,
                    _ => return true,
                };
                // A stroke may belong to another field of links.
                is_joined == is_drawn || is_drawn && rules.link_fields() > 1
            }
            (Choice::Join { field: 0, heading, is_joined }, DrawnAs::Number(part)) => {
                self.number(self.problem.topology.step(cell, heading)).is_none_or(|other| is_joined == (other == part))
            }
            (Choice::Join { .. }, _) => true,
        }
    }

    /// The first cell that the boards draw with different pieces.
    pub fn disputed_cell(&self) -> Option<Place> {
        self.problem.open_cells().iter().find(|&cell| self.tile(cell).is_none())
    }

    fn tile(&self, cell: Place) -> Option<TileId> {
        self.problem.options_at(cell).find(|&tile| self.allows(cell, Choice::Tile(tile)))
    }

    /// The configuration that is drawn, with the first of any pieces and starts that are left open. Fails
    /// with a cell that is drawn joined to one that is not joined to it, or with `None` if a field does not show.
    pub fn config(&self) -> Result<Config, Option<Place>> {
        let problem = self.problem;
        let mut chosen = Vec::new();
        for (field, open) in problem.open_fields.iter().enumerate() {
            let numbers = open.ranges.iter().map(|&(cell, [low, high])| {
                self.number(cell).filter(|_| field == 0).or((low == high).then_some(low)).ok_or(None)
            });
            let joins = open.sides.iter().map(|side| {
                let allows = |is_joined| {
                    self.allows(side.cells[0], Choice::Join { field, heading: side.heading, is_joined })
                        && self
                            .allows(side.cells[1], Choice::Join { field, heading: side.heading.opposite(), is_joined })
                };
                match [false, true].map(allows) {
                    [false, false] => Err(Some(side.cells[0])),
                    [true, true] => Err(None),
                    [_, is_joined] => Ok(is_joined),
                }
            });
            chosen.push(match problem.rules.chosen[field].domain {
                Domain::Numbers(_) => problem.field_of_numbers(field, numbers.collect::<Result<Vec<_>, _>>()?),
                Domain::Links | Domain::Parts => problem.field_of_joins(field, joins.collect::<Result<Vec<_>, _>>()?),
            });
        }
        let cells = problem.open_cells();
        let tiles = cells.iter().filter_map(|cell| Some((cell, self.tile(cell)?)));
        let pieces = problem.config(tiles, problem.start_picks().first().copied().unwrap_or_default());
        Ok(Config { chosen: chosen.into(), ..pieces })
    }
}
